"""Extracts the results of an encounter: the returning units, their states, kills and repair costs."""

from collections import Counter
from collections.abc import Container, Sequence

from wreckoner.campaign import units
from wreckoner.campaign.records import ENEMY_SIDE, PARTY_SIDE, FightDetails, Member, ServiceRecord
from wreckoner.campaign.reports import DebriefReport
from wreckoner.campaign.state import create_member
from wreckoner.encounter import Encounter, carryover, outcome
from wreckoner.encounter.storage.records import JournalEntry
from wreckoner.engine import events as ev
from wreckoner.engine import people
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import ESCAPED
from wreckoner.engine.unit import DESTROYED, OPERATIONAL, Unit
from wreckoner.errors import Refusal
from wreckoner.validation.name_matching import resolve_name


def _is_defeated(unit: Unit) -> bool:
    """Return whether `unit` has surrendered, or is incapacitated and has not withdrawn."""
    return unit.turn_state.withdrawal == "surrendered" or (unit.is_incapacitated() and not unit.withdrawn)


def _is_out_of_action(unit: Unit) -> bool:
    return unit.get_operational_state() != OPERATIONAL or unit.get_pilot_hit_points() <= 0


def find_last_attackers(entries: Sequence[JournalEntry]) -> dict[str, str]:
    """Map each unit id to the id of the last enemy unit that damaged the unit while it was operational."""
    attacker_ids: dict[str, str] = {}
    down_ids: set[str] = set()
    for entry in entries:
        attacker = None
        for event in entry.events:
            subject = entry.cast.get(event.unit)
            if isinstance(event, ev.AttackDeclared | ev.RoundEnded):
                attacker = subject
            elif subject is None:
                continue
            elif isinstance(event, ev.StateChanged):
                (down_ids.discard if event.state == OPERATIONAL else down_ids.add)(subject.id)
            elif isinstance(event, ev.DamageTaken) and event.amount and subject.id not in down_ids:
                if attacker is not None and attacker.side != subject.side:
                    attacker_ids[subject.id] = attacker.id
                elif entry.command["command"] == "hit":
                    attacker_ids.pop(subject.id, None)
    return attacker_ids


class FightResults:
    """The results of one version of an encounter. A removed unit has its state at its removal."""

    def __init__(self, encounter: Encounter) -> None:
        with encounter.read_transaction():
            self.id, self.state, self.history = encounter.id, encounter.world(), encounter.read_history()
            self.revision = encounter.revision
        self.game, self.path = self.state.game, encounter.path
        state = self.state
        self.winner = outcome.get_outcome(state).winner or ""
        for unit in state.units:
            unit.shift_timers(1 - state.round)
        all_units = [*state.units, *self.history.departures.values()]
        self.passenger_ids = {id for u in all_units if not u.is_person for id in people.list_occupant_ids(u)}
        state.units = [unit for unit in all_units if unit.id not in self.passenger_ids]
        state.round, state.pass_index, state.turn, state.battle_map = 1, 0, 0, None
        for unit in state.units:
            unit.position = 0
        self.units = {unit.id: unit for unit in state.units}
        self._down_ids = {id for id, unit in self.units.items() if _is_out_of_action(unit)}
        self._context = RuleContext(state)
        self.party_ids: set[str] = set()

    def create_member(self, unit: Unit, is_enemy: bool) -> Member:
        unit = units.reset_unit(self._context, unit)
        if not is_enemy:
            unit.side, unit.hidden, unit.revealed = PARTY_SIDE, False, False
        elif unit.side == PARTY_SIDE:
            unit.side = ENEMY_SIDE
        return create_member(unit, is_enemy)

    def find_party(self, details: FightDetails) -> None:
        """Set `party_ids` to the roster's units, their original occupants and their launched craft."""
        arrivals = self.history.arrivals
        seed_ids = {
            *details.party_ids,
            *(id for id in details.kept_ids if self._is_ally(id)),
        } & arrivals.keys()
        person_ids = {id for unit_id in seed_ids for id in people.list_occupant_ids(arrivals[unit_id])}
        for id, unit in self.units.items():
            has_party_occupants = not person_ids.isdisjoint(people.list_occupant_ids(unit))
            is_captured = (
                not has_party_occupants
                and unit.side != self.state.party
                and bool(people.list_occupant_ids(unit) and people.list_occupant_records(unit)[0].sheet)
            )
            is_launched = unit.links.origin_id in seed_ids and unit.side == self.state.party
            if has_party_occupants or is_launched or (id in seed_ids and not is_captured):
                self.party_ids.add(id)

    def _is_ally(self, unit_id: str) -> bool:
        return unit_id in self.units and self.units[unit_id].side == self.state.party

    def _can_salvage(self, unit: Unit) -> bool:
        return not unit.is_person and _is_defeated(unit)

    def _can_keep(self, unit: Unit) -> bool:
        return unit.get_operational_state() != DESTROYED and not units.is_dead(unit)

    def choose_units(self, details: FightDetails, salvage: Sequence[str], keep: Sequence[str]) -> None:
        """Record the units named in `salvage` and `keep` in `details`, overriding their earlier choices."""
        ids_by_name = {unit.name: id for id, unit in reversed(self.units.items())}
        salvaged_ids, kept_ids = (
            [ids_by_name[resolve_name(name, ids_by_name, "unit", " in the encounter")] for name in names]
            for names in (salvage, keep)
        )
        for unit in map(self.units.__getitem__, salvaged_ids):
            if unit.id in kept_ids:
                raise Refusal(
                    "salvaged_and_kept", "{unit} is named twice. Salvage it or keep it.", unit=unit.name
                )
            if not self._can_salvage(unit) and unit.id not in details.party_ids:
                raise Refusal(
                    "not_salvageable",
                    "{unit} is not a machine that is out of action or has surrendered. "
                    "Use {keep:field} for an enemy who got away.",
                    unit=unit.name,
                )
        for unit in map(self.units.__getitem__, kept_ids):
            if not self._can_keep(unit):
                raise Refusal(
                    "cannot_return", "{unit} is destroyed or dead, so it cannot return.", unit=unit.name
                )
        details.salvaged_ids = [
            id for id in dict.fromkeys(details.salvaged_ids + salvaged_ids) if id not in kept_ids
        ]
        details.kept_ids = [id for id in dict.fromkeys(details.kept_ids + kept_ids) if id not in salvaged_ids]

    def list_options(self, members: Container[str]) -> DebriefReport:
        other_units = [unit for id, unit in self.units.items() if id not in members]
        return DebriefReport(
            salvage_options=[unit.name for unit in other_units if self._can_salvage(unit)],
            keep_options=[
                unit.name for unit in other_units if not _is_defeated(unit) and self._can_keep(unit)
            ],
        )

    def collect_members(self, details: FightDetails) -> dict[str, Member]:
        """Return the resulting roster members by id.

        The surviving crew of a wreck become separate members.
        """
        members: dict[str, Member] = {}
        salvaged_ids, kept_ids = set(details.salvaged_ids), set(details.kept_ids)
        roster_ids = {*details.enemy_ids, *details.party_ids}
        for id, unit in self.units.items():
            survivors: list[Unit] = []
            if id in self.party_ids:
                if unit.get_operational_state() == DESTROYED:
                    survivors = carryover.release_survivors(self.state, unit)
                members |= {u.id: self.create_member(u, is_enemy=False) for u in (unit, *survivors)}
            elif id in salvaged_ids and self._can_salvage(unit):
                for person in units.get_occupants(self.game, unit).values():
                    if carryover.has_seats(self.game, unit):
                        self._context.apply_effect(unit, ESCAPED, person.name)
                members[id] = self.create_member(unit, is_enemy=False)
            elif self._can_keep(unit) and (id in kept_ids or (id in roster_ids and not _is_defeated(unit))):
                members[id] = self.create_member(unit, is_enemy=True)
        return members

    def count_service(self, details: FightDetails) -> dict[str, ServiceRecord]:
        """Return a `ServiceRecord` of 1 fight and the kill count for each party machine and person, by id."""
        arrivals, kill_counts = self.history.arrivals, Counter[str]()
        starting_ids = [id for id in (*details.party_ids, *details.enemy_ids) if id in arrivals]
        ids = {
            *starting_ids,
            *(id for unit_id in starting_ids for id in people.list_occupant_ids(arrivals[unit_id])),
        }
        ids |= self.party_ids
        for victim_id, attacker_id in find_last_attackers(self.history.entries).items():
            attacker = self.units.get(attacker_id)
            if victim_id in self._down_ids and attacker_id in ids:
                pilot_id = people.list_occupant_records(attacker)[0].id if attacker else attacker_id
                kill_counts.update({attacker_id, pilot_id} & ids)
        return {id: ServiceRecord(1, kill_counts[id]) for id in sorted(ids)}

    def sum_repair_bills(self) -> int:
        return sum(
            event.credits or 0
            for entry in self.history.entries
            for event in entry.events
            if isinstance(event, ev.RepairBilled) and entry.cast[event.unit].id in self.party_ids
        )
