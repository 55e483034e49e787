"""The `debrief` and `adopt` commands.

The campaign stores the last imported outcome of each encounter, and applies only the difference from that
outcome. The outcome and its effects are committed in one transaction, and the encounter is never modified.
"""

from collections import Counter
from contextlib import nullcontext

from msgspec.structs import replace

from wreckoner.campaign import deployment, units
from wreckoner.campaign.commands import AdoptCommand, DebriefCommand
from wreckoner.campaign.context import CampaignContext
from wreckoner.campaign.fight_results import FightResults
from wreckoner.campaign.merging import merge_units
from wreckoner.campaign.records import FightDetails, FormerMember, Member, ServiceRecord
from wreckoner.campaign.state import create_member, restore_unit
from wreckoner.encounter import Encounter
from wreckoner.encounter.handlers import settings
from wreckoner.encounter.handlers.roster import NameAllocator
from wreckoner.encounter.status import build_unit_status
from wreckoner.engine.clock import format_count
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import ESCAPED
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal, VersionConflictError, format_name_list


def _read_results(context: CampaignContext, file: str) -> FightResults:
    if context.encounter is None and not file:
        fights = [fight for fight in context.state.fights.values() if fight.path]
        is_repeat = fights and not context.company.deployments
        fight = fights[-1] if is_repeat else deployment.find_open_fight(context.state)
        file = str(context.directory / fight.path)
    with nullcontext(context.encounter) if context.encounter else Encounter.open(file) as encounter:
        if encounter.game is not context.game:
            raise Refusal(
                "game_mismatch",
                "That encounter is {origin} and the campaign is {game}. Choose another.",
                origin=encounter.game.id,
                game=context.game.id,
            )
        results = FightResults(encounter)
    if context.required_encounter_revision not in ("", results.revision):
        raise VersionConflictError(
            "encounter_changed",
            "The encounter has changed since the preview, so nothing was applied. Preview it again.",
        )
    context.encounter_revision = results.revision
    return results


def _list_changes(context: CampaignContext, before: Unit, after: Unit) -> list[str]:
    game, state = context.game, context.state.create_encounter_state([after])
    old_values, new_values = (
        {g.label: g.value for g in units.list_gauges(game, unit, build_unit_status(state, unit))}
        for unit in (before, after)
    )
    old_labels, new_labels = (
        Counter(effect.label for effect in unit.effects if effect.kind != ESCAPED.id)
        for unit in (before, after)
    )
    old_crew, new_crew = (units.get_occupants(game, unit) for unit in (before, after))
    old_availability, availability = units.get_availability(before), units.get_availability(after)
    return [
        *([f"renamed {after.name}"] if after.name != before.name else []),
        *([availability] if availability != old_availability and not after.is_person else []),
        *(f"{k} {old_values[k]:,} → {v:,}" for k, v in new_values.items() if old_values.get(k, v) != v),
        *(new_labels - old_labels).elements(),
        *(f"no longer {label}" for label in (old_labels - new_labels).elements()),
        *(f"{person.name} is aboard" for id, person in new_crew.items() if id not in old_crew),
        *(
            f"{p.name} is dead"
            for id, p in new_crew.items()
            if not p.hp and (id not in old_crew or old_crew[id].hp)
        ),
    ]


class OutcomeApplier:
    """Applies the difference between two outcomes of one fight to the roster."""

    def __init__(self, context: CampaignContext, results: FightResults, details: FightDetails) -> None:
        self.context, self.state, self.results, self.details = context, context.state, results, details
        self._rule_context = RuleContext(self.state.create_encounter_state())
        self._names = NameAllocator(())

    def apply(self, previous: dict[str, Member], outcome: dict[str, Member]) -> None:
        members = self.state.members
        for id in [id for id in previous if id not in outcome and id in members]:
            self._remove_member(members[id])
        renamed_ids = {id for id, new in outcome.items() if id in previous and previous[id].name != new.name}
        self._names = NameAllocator(member.name for id, member in members.items() if id not in renamed_ids)
        for id, new in outcome.items():
            if new == previous.get(id):
                continue
            if id in members:
                self._update_member(previous.get(id, members[id]), new, members[id], id in renamed_ids)
            elif id in previous:
                self._update_absent_member(previous[id], new)
            else:
                self._add_member(new)
        self._require_unique_people()

    def _remove_member(self, member: Member) -> None:
        results, company = self.results, self.context.company
        was_deployed = member.id in self.details.party_ids or member.id in self.details.enemy_ids
        if was_deployed and member.id not in results.history.arrivals:
            return  # the encounter was undone to before the deployment
        self.state.require_undeployed(member.id)
        self.state.delete_member(member.id)
        if was_deployed and member.id not in results.passenger_ids:
            company.former_members[member.id] = FormerMember(
                member.name, "defeated", company.time, member.is_enemy
            )
        if member.id not in results.passenger_ids:
            self.context.report(f"{member.name} leaves the roster")

    def _add_member(self, member: Member) -> None:
        member = self.state.members[member.id] = replace(
            member, name=self._names.allocate_name(member.name, False)
        )
        self.context.company.former_members.pop(member.id, None)
        unit = restore_unit(self.state.game, member)
        role = "joins the roster"
        if member.is_enemy:
            role = "is kept for a return"
        elif member.id in self.details.salvaged_ids:
            role = "is salvaged" + " as a wreck" * (units.get_availability(unit) == "destroyed")
        elif unit.is_person and member.id not in self.details.party_ids + self.details.kept_ids:
            role = "is dead" if units.is_dead(unit) else "returns on foot"
        damage = units.list_damage(self.state.game, unit, build_unit_status(self._rule_context.state, unit))
        self.context.report(f"{member.name} {role}" + (f": {', '.join(damage)}" if damage else ""))

    def _update_member(self, base: Member, new: Member, current: Member, is_renamed: bool) -> None:
        self.state.require_undeployed(current.id)
        base_unit, unit, current_unit = (restore_unit(self.state.game, m) for m in (base, new, current))
        if (current.sheet, current.state) != (base.sheet, base.state):
            unit = merge_units(self._rule_context, base_unit, unit, current_unit)
        unit.name = self._names.allocate_name(new.name, False) if is_renamed else current.name
        is_enemy = current.is_enemy if new.is_enemy == base.is_enemy else new.is_enemy
        self.state.members[unit.id] = create_member(unit, is_enemy)
        changes = _list_changes(self.context, current_unit, unit)
        if is_enemy != current.is_enemy:
            changes.insert(0, "captured by the enemy" if is_enemy else "now the party's")
            self.context.company.jobs = [job for job in self.context.company.jobs if job.unit_id != unit.id]
        if changes:
            self.context.report(f"{current.name}: {', '.join(changes)}")

    def _update_absent_member(self, base: Member, new: Member) -> None:
        """Apply a person's HP change from `base` to `new` to the roster machine that the person occupies."""
        game = self.state.game
        for machine in self.state.restore_units():
            if person := units.get_occupants(game, machine).get(new.id):
                self.state.require_undeployed(machine.id)
                old_hp, new_hp = (restore_unit(game, member).get_pilot_hit_points() for member in (base, new))
                hp = min(person.max_hp, max(0, person.hp + new_hp - old_hp))
                game.people.set_hit_points(self._rule_context, machine, person.index_on_sheet, hp)
                self.state.store_unit(machine)
                self.context.report(f"{person.name} ({machine.name}): HP {person.hp:,} → {hp:,}")
                return
        self.context.report(
            f"{new.name} is no longer on the roster, so its changes are ignored", tone="quiet"
        )

    def _require_unique_people(self) -> None:
        unit_names_by_person_id: dict[str, str] = {}
        for unit in self.state.restore_units():
            for id, person in units.get_occupants(self.state.game, unit).items():
                if unit_names_by_person_id.setdefault(id, unit.name) != unit.name:
                    raise Refusal(
                        "crew_conflict",
                        "{person} would be in both {first} and {second}, because they moved both in the "
                        "campaign and in the encounter. Undo one of the two changes.",
                        person=person.name,
                        first=unit_names_by_person_id[id],
                        second=unit.name,
                    )


def _update_service(
    context: CampaignContext, details: FightDetails, service: dict[str, ServiceRecord]
) -> None:
    totals, empty_record = context.company.service, ServiceRecord()
    for id in {**details.service, **service}:
        total, old, new = (records.get(id, empty_record) for records in (totals, details.service, service))
        totals[id] = ServiceRecord(
            total.fights + new.fights - old.fights, total.kills + new.kills - old.kills
        )
        if new.kills != old.kills and id in context.state.members:
            context.report(
                f"{context.state.members[id].name}: {format_count(new.kills, 'kill')} in this fight"
            )
    details.service = service


def _create_details(context: CampaignContext, results: FightResults, is_adoption: bool) -> FightDetails:
    """Return the details of an encounter that the campaign did not deploy, or whose deployment was undone."""
    members, details = context.state.members, FightDetails()
    for id, unit in results.history.arrivals.items():
        if id in members:
            (details.enemy_ids if members[id].is_enemy else details.party_ids).append(id)
        elif is_adoption and results.units.get(id, unit).side == results.state.party:
            was_removed = id in results.history.departures and id not in results.passenger_ids
            details.party_ids += [] if was_removed else [id]
    if not details.party_ids:
        raise Refusal(
            "no_campaign_units",
            "That encounter has no party."
            if is_adoption
            else "That encounter has no campaign units. To add its party, use {campaign-adopt:command}.",
        )
    return details


def _adopt_rules(context: CampaignContext, results: FightResults) -> None:
    state = context.state.create_encounter_state()
    rulings = state.rulings.copy()
    settings.inherit_rules(RuleContext(state), results.state)
    for id, value in state.rulings.items():
        if value != rulings[id]:
            context.report(f"Ruling {id} = {value}")
    if state.house != context.state.settings.house:
        context.report("House rules adopted")
    context.state.settings.rulings, context.state.settings.house = state.rulings, state.house


def debrief_fight(context: CampaignContext, command: DebriefCommand | AdoptCommand) -> None:
    state, results = context.state, _read_results(context, command.file)
    fight, is_adoption = state.fights.get(results.id), isinstance(command, AdoptCommand)
    details = (
        state.read_fight_details(results.id) if fight else _create_details(context, results, is_adoption)
    )
    is_new_adoption = is_adoption and fight is None
    if is_new_adoption and not state.fights:
        _adopt_rules(context, results)
    fight = fight or deployment.register_fight(context, results.id, results.path)
    was_debriefed = fight.is_debriefed
    deployment.release_units(state, fight.id)
    results.choose_units(details, command.salvage, command.keep)
    results.find_party(details)
    service, outcome = results.count_service(details), results.collect_members(details)
    previous = {
        id: results.create_member(unit, state.members[id].is_enemy)
        for id, unit in results.history.arrivals.items()
        if id in state.members and id not in details.outcome and (not was_debriefed or id in outcome)
    } | details.outcome
    if is_new_adoption:  # a later fight, adopted earlier, already includes this one's damage
        for id in [id for id in previous if id in outcome and previous[id].state != state.members[id].state]:
            previous[id] = outcome[id]
            context.report(f"{state.members[id].name} keeps its state from the roster", tone="quiet")
    if not was_debriefed:  # a unit that was sold since a recall stays sold
        previous |= {id: outcome[id] for id in context.company.former_members if id in outcome}
    OutcomeApplier(context, results, details).apply(previous, outcome)
    _update_service(context, details, service)
    billed_credits = results.sum_repair_bills()
    if not is_new_adoption:
        context.record_transaction(
            "repairs", f"Repairs in {fight.name}", details.billed_credits - billed_credits
        )
    details.outcome, details.billed_credits = outcome, billed_credits
    fight.is_debriefed, fight.winner = True, results.winner
    fight.path = context.get_stored_path(results.path) or fight.path
    state.store_fight(fight, details)
    _report_debrief(context, results, fight.name, was_debriefed, is_new_adoption)
    context.result.fight = fight


def _report_debrief(
    context: CampaignContext, results: FightResults, name: str, is_repeat: bool, is_adoption: bool
) -> None:
    if is_repeat and not context.result.lines and not context.has_transactions():
        context.set_summary(f"Nothing has changed in {name} since its last debrief")
    else:
        context.set_summary(f"{'Adopted' if is_adoption else 'Debrief of'} {name}")
    options = context.result.debrief = results.list_options(
        context.state.members.keys() | context.company.former_members.keys()
    )
    if options.salvage_options:
        context.report(f"Can be salvaged: {format_name_list(options.salvage_options)}", tone="quiet")
    if options.keep_options:
        context.report(f"Can be kept: {format_name_list(options.keep_options)}", tone="quiet")
    context.result.notes += settings.list_rule_differences(
        results.state, context.state.create_encounter_state()
    )
