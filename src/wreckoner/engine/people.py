"""Occupants and person units: their ids, escape (H2) and healing (H3)."""

from collections.abc import Iterable
from hashlib import blake2s
from typing import Final

from msgspec.structs import replace

from wreckoner.engine.clock import Duration
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import ESCAPED, Effect
from wreckoner.engine.events import PointsRestored
from wreckoner.engine.rulings import get_rest_ruling
from wreckoner.engine.sheet import OccupantRecord
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import UnitStatus
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal

DERIVED_ID_BYTES: Final = 8
ONE_DAY: Final = Duration(1, "day")


def derive_id(parent_id: str, key: str | int) -> str:
    return blake2s(f"{parent_id}/{key}".encode(), digest_size=DERIVED_ID_BYTES).hexdigest()


def list_occupant_records(unit: Unit) -> list[OccupantRecord]:
    """Return a record for each person on the sheet of `unit`, pilot first, whether aboard or not."""
    stored_records = {record.name: record for record in unit.links.occupants}
    return [
        stored_records.get(name)
        or OccupantRecord(name, unit.id if unit.is_person else derive_id(unit.id, index))
        for index, name in enumerate(unit.get_part_names("person"))
    ]


def store_occupant_records(unit: Unit, records: Iterable[OccupantRecord]) -> None:
    unit.links = replace(unit.links, occupants=tuple(records))


def pin_occupant_ids(machine: Unit) -> None:
    """Store every occupant's id. Call this before reordering occupants, since default ids use the index."""
    store_occupant_records(machine, list_occupant_records(machine))


def is_aboard(unit: Unit, name: str) -> bool:
    return not unit.has_effect(ESCAPED, name)


def register_new_occupant(context: RuleContext, machine: Unit, index: int, name: str) -> None:
    """Record that a person called `name` replaces occupant `index`. Call this before changing the sheet.

    The id is kept only if the occupant is aboard and has the same name, as when a pilot gains a level.
    """
    records = list_occupant_records(machine)
    previous = records[index]
    if previous.name != name or not is_aboard(machine, name):
        records[index] = OccupantRecord(name, derive_id(previous.id, f"{name}/{machine.last_effect_id}"))
        store_occupant_records(machine, records)
    for effect in machine.get_effects(ESCAPED, previous.name):
        context.remove_effect(machine, effect, "over")


def require_aboard(unit: Unit, index: int) -> None:
    name = unit.get_part_names("person")[index]
    if not is_aboard(unit, name):
        raise Refusal(
            "not_aboard",
            "{person} is out of {machine} already. Name their own unit, or use {board:command}.",
            person=name,
            machine=unit.name,
        )


def find_occupant_unit(state: EncounterState, machine: Unit, name: str) -> Unit | None:
    """Return the unit that is, or holds, the person called `name` on the sheet of `machine`."""
    person_id = next((record.id for record in list_occupant_records(machine) if record.name == name), "")
    return next((unit for unit in state.units if person_id in list_occupant_ids(unit)), None)


def require_clearable_effect(state: EncounterState, unit: Unit, effect: Effect) -> None:
    """Raise `Refusal` if clearing the escape `effect` would duplicate a person who is in the encounter."""
    if effect.kind == ESCAPED.id and (occupant_unit := find_occupant_unit(state, unit, effect.part)):
        raise Refusal(
            "person_is_unit",
            "{person} is in the encounter as {unit}. Use {board:command} to put them back aboard.",
            person=effect.part,
            unit=occupant_unit.name,
        )


def list_occupant_ids(unit: Unit) -> list[str]:
    return [record.id for record in list_occupant_records(unit) if is_aboard(unit, record.name)]


def populate_occupant_status(status: UnitStatus, unit: Unit) -> None:
    status.is_person, status.origin_id = unit.is_person, unit.links.origin_id
    status.occupant_ids = list_occupant_ids(unit)
    status.pilot_id = status.occupant_ids[0] if is_aboard(unit, unit.get_part_names("person")[0]) else ""
    status.has_boarded_pilot = bool(list_occupant_records(unit)[0].sheet)
    if unit.is_person:
        status.shape = "person"


def find_controlled_unit(units: Iterable[UnitStatus], unit_id: str, pilot_id: str = "") -> UnitStatus | None:
    """Return the unit that contains the person `pilot_id`, falling back to the unit `unit_id`.

    `pilot_id` defaults to the first pilot of `unit_id`, or to `unit_id` if that unit is a person.
    A machine that another person has boarded is never returned.
    """
    person_ids = {pilot_id} if pilot_id else {unit_id, derive_id(unit_id, 0)}
    original_unit = None
    for unit in units:
        if not person_ids.isdisjoint(unit.occupant_ids):
            return unit
        if unit.id == unit_id and not unit.has_boarded_pilot:
            original_unit = unit
    return original_unit


def heal_occupant(context: RuleContext, unit: Unit, index: int, amount: int) -> None:
    """Restore up to `amount` hit points to occupant `index`. A person unit is its own occupant 0."""
    people_rules = context.state.game.people
    hp, max_hp = people_rules.get_hit_points(unit, index)
    if (restored := min(amount, max_hp - hp)) >= 0:
        name = "" if unit.is_person else unit.get_part_names("person")[index]
        context.emit_event(PointsRestored(restored, hp + restored, name, unit=unit.name))
        people_rules.set_hit_points(context, unit, index, hp + restored)


def _list_resting_occupants(state: EncounterState, unit: Unit) -> list[tuple[int, int, int]]:
    """Return the index, HP and maximum HP of each wounded occupant above 0 HP, unless `unit` is at risk."""
    game = state.game
    if game.has_ongoing_effects is not None and game.has_ongoing_effects(state, unit):
        return []
    occupants = [
        (index, *game.people.get_hit_points(unit, index))
        for index, name in enumerate(unit.get_part_names("person"))
        if is_aboard(unit, name)
    ]
    return [(index, hp, max_hp) for index, hp, max_hp in occupants if 0 < hp < max_hp]


def apply_rest(context: RuleContext, round_count: int) -> None:
    """Heal for each whole day in `round_count` rounds (H3). Partial days accumulate until HP changes."""
    state = context.state
    ruling = get_rest_ruling(state.game.id)
    percent, rounds_per_day = int(state.get_ruling(ruling)), ONE_DAY.to_rounds(state.game.round_seconds)
    for unit in state.units if percent else ():
        if not (occupants := _list_resting_occupants(state, unit)):
            continue
        is_uninterrupted = unit.links.rest_hp == sum(hp for _, hp, _ in occupants)
        rested_rounds = round_count + (unit.links.rest_rounds if is_uninterrupted else 0)
        day_count, remaining_rounds = divmod(rested_rounds, rounds_per_day)
        for index, _, max_hp in occupants if day_count else ():
            context.cite_ruling(ruling)
            heal_occupant(context, unit, index, day_count * max(1, max_hp * percent // 100))
        rest_hp = sum(hp for _, hp, _ in _list_resting_occupants(state, unit))
        unit.links = replace(unit.links, rest_rounds=remaining_rounds if rest_hp else 0, rest_hp=rest_hp)
