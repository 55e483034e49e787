"""The commands that add, change and dispose of units between fights."""

from typing import Literal

from msgspec.structs import replace

from wreckoner.campaign import commands, parts, stores, units
from wreckoner.campaign.context import CampaignContext
from wreckoner.campaign.records import PARTY_SIDE, FormerMember
from wreckoner.campaign.state import create_member
from wreckoner.encounter import carryover, executor, log, party, summaries
from wreckoner.encounter.commands import AddUnitsCommand
from wreckoner.encounter.handlers import people as people_handlers
from wreckoner.encounter.handlers import roster as roster_handlers
from wreckoner.encounter.recording_context import RecordingContext
from wreckoner.encounter.storage.records import InputOptions, JournalEntry
from wreckoner.engine.commands import BoardCommand, Command, EscapeCommand
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import FightEnded, FightResumed
from wreckoner.engine.sides import Sides
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal, format_name_list
from wreckoner.validation.name_matching import resolve_name


def _store_roster(context: CampaignContext, encounter_state: EncounterState) -> None:
    """Update the roster from `encounter_state`.

    Units whose side is not `PARTY_SIDE` are stored as enemies.
    """
    state, rule_context = context.state, RuleContext(encounter_state)
    remaining_ids = state.members.keys() - {unit.id for unit in encounter_state.units}
    for unit in encounter_state.units:
        member = create_member(units.reset_unit(rule_context, unit), unit.side != PARTY_SIDE)
        if member != state.members.get(unit.id):
            state.require_undeployed(unit.id)
            state.members[unit.id] = member
    for unit_id in remaining_ids:
        state.require_undeployed(unit_id)
        state.delete_member(unit_id)
    context.company.jobs = [job for job in context.company.jobs if not state.members[job.unit_id].is_enemy]
    state.settings.rulings, state.settings.house = encounter_state.rulings, encounter_state.house


def _create_roster_state(context: CampaignContext) -> EncounterState:
    state = context.state.create_encounter_state(context.state.restore_units())
    state.sides = party.update_sides(Sides(), {}, party.get_sides_by_unit_id(state))
    state.departed_names = [former.name for former in context.company.former_members.values()]
    return state


def run_encounter_command(context: CampaignContext, command: Command) -> None:
    """Run one of an encounter's commands, such as `set` or `heal`, on the roster."""
    state, resolver = _create_roster_state(context), context.input_resolver
    input_options = InputOptions(dice=list(resolver.supplied_dice))
    resolver.supplied_dice.clear()
    entry = executor.execute_command(state, command, input_options, resolver.rng)
    assert isinstance(entry, JournalEntry)  # nothing is prompted for
    resolver.recorded_answers += entry.answers
    events = [event for event in entry.events if not isinstance(event, FightEnded | FightResumed)]
    _store_roster(context, state)
    context.result.lines = log.build_log_lines(context.game, events)
    context.result.summary = summaries.summarize_entry(context.game, events)


def add_members(context: CampaignContext, command: commands.AddMembersCommand) -> None:
    game, state = context.game, _create_roster_state(context)
    specs = [roster_handlers.parse_unit_spec(item) for item in command.sheets]
    sheets = [roster_handlers.resolve_sheet(game, spec.sheet, context.result.notes) for spec in specs]
    file_sides = [spec.side or sheet.placement.side for spec, sheet in zip(specs, sheets, strict=True)]
    # Of several sides in one file, the party is chosen as in an encounter, and the others are kept enemies.
    party_side = party.update_sides(Sides(), {}, {side: side for side in file_sides if side}).party
    specs = [
        replace(spec, sheet=sheet, side=command.enemy or (PARTY_SIDE if side in ("", party_side) else side))
        for spec, sheet, side in zip(specs, sheets, file_sides, strict=True)
    ]
    add_command = AddUnitsCommand(sheets=specs, name=command.name, count=command.count)
    roster_handlers.add_units(RecordingContext(state, context.input_resolver), add_command)
    new_units = [unit for unit in state.units if unit.id not in context.state.members]
    _store_roster(context, state)
    for unit in new_units:
        if unit.side == PARTY_SIDE:
            context.pay("purchase", unit.name, command.cost)
        else:
            context.report(f"{unit.name} is kept as an enemy, on the side {unit.side}")
    context.set_summary(f"Added {format_name_list(unit.name for unit in new_units)}")
    stores.report_skipped_payment(context, command.cost)


def _find_person(context: CampaignContext, state: EncounterState, input_text: str) -> tuple[Unit, str]:
    """Return the party unit that is or contains the person `input_text`, and that person's resolved name."""
    matches: dict[str, list[Unit]] = {}
    for unit in state.units:
        if unit.side == PARTY_SIDE and (unit.is_person or carryover.has_seats(context.game, unit)):
            for person in units.get_occupants(context.game, unit).values():
                matches.setdefault(person.name, []).append(unit)
    name = resolve_name(input_text, matches, "person")
    matching_units = [unit for unit in matches[name] if unit.is_person] or matches[name]
    if len(matching_units) > 1:
        raise Refusal(
            "ambiguous_person",
            "{person:quote} is aboard each of {units:list}. Use {campaign-escape:command} on one first.",
            person=name,
            units=[unit.name for unit in matching_units],
        )
    return matching_units[0], name


def assign_pilot(context: CampaignContext, command: commands.AssignCommand) -> None:
    game, state = context.game, _create_roster_state(context)
    machine = state.find_unit(context.state.find_party_member(command.target).name, Unit)
    (source_unit, name), rule_context = (
        _find_person(context, state, command.person),
        RecordingContext(state, context.input_resolver),
    )

    def disembark_person(unit: Unit, person_name: str) -> Unit:
        previous_units = {*state.units}
        people_handlers.handle_escape(rule_context, EscapeCommand(target=unit.name, who=[person_name]))
        return next(other for other in state.units if other not in previous_units)

    pilot_name = machine.get_part_names("person")[0]
    if source_unit is machine and name == pilot_name:
        raise Refusal(
            "pilot_unchanged", "{person} is the pilot of {unit} already.", person=name, unit=machine.name
        )
    person = source_unit if source_unit.is_person else disembark_person(source_unit, name)
    if person.get_pilot_hit_points() <= 0:
        raise Refusal("person_dead", "{person} is at 0 HP. Use {campaign-heal:command} first.", person=name)
    if units.get_pilot_id(game, machine):
        former_pilot = disembark_person(machine, pilot_name)
        if not units.is_dead(former_pilot):
            context.report(f"{former_pilot.name} is now without a machine")
    people_handlers.handle_board(rule_context, BoardCommand(person=person.name, target=machine.name))
    if machine.is_pilot_outside():  # a former crew member returns to their own position
        raise Refusal(
            "crew_position",
            "{person} has another position on the sheet of {unit}. Assign someone else.",
            person=name,
            unit=machine.name,
        )
    if not source_unit.is_person and source_unit.is_pilot_outside():
        context.report(f"{source_unit.name} is now without a pilot")
    _store_roster(context, state)
    context.set_summary(f"{name} is the pilot of {machine.name}")


def _remove_roster_unit(
    context: CampaignContext, unit_id: str, fate: Literal["sold", "stripped", "removed"]
) -> None:
    state, member = context.state, context.state.members[unit_id]
    state.require_undeployed(unit_id)
    if fate != "removed":
        encounter_state = _create_roster_state(context)
        machine = encounter_state.find_unit(member.name, Unit)
        if machine.is_person:
            raise Refusal(
                "not_a_machine", "{unit} is a person. Use {campaign-remove:command}.", unit=member.name
            )
        for person in carryover.release_survivors(encounter_state, machine):
            context.report(f"{person.name} is now without a machine")
        _store_roster(context, encounter_state)
    for person_id, occupant in units.get_occupants(context.game, state.restore_unit(unit_id)).items():
        if not occupant.hp and person_id != unit_id and not member.is_enemy:
            context.company.former_members[person_id] = FormerMember(
                occupant.name, "dead", context.company.time
            )
    state.delete_member(unit_id)
    context.company.former_members[unit_id] = FormerMember(
        member.name, fate, context.company.time, member.is_enemy
    )


def remove_member(context: CampaignContext, command: commands.RemoveMemberCommand) -> None:
    (member,) = context.state.find_members([command.target])
    _remove_roster_unit(context, member.id, "removed")
    context.set_summary(f"Removed {member.name}")


def strip_machine(context: CampaignContext, command: commands.StripCommand) -> None:
    state, member = context.state, context.state.find_party_member(command.target)
    unit = state.restore_unit(member.id)
    encounter_state = state.create_encounter_state([unit])
    _remove_roster_unit(context, member.id, "stripped")
    names = [
        parts.stock_part(context.company, encounter_state, unit, p)
        for p in stores.iterate_parts(state.game, unit)
    ]
    context.set_summary(
        f"Stripped {member.name} for {format_name_list(filter(None, names)) or 'nothing intact'}"
    )


def sell_item(context: CampaignContext, command: commands.SellCommand) -> None:
    state, company = context.state, context.company
    unit_ids = {member.name: id for id, member in state.members.items() if not member.is_enemy}
    name = resolve_name(
        command.item, dict.fromkeys([*(i.name for i in company.stores), *unit_ids]), "item or unit"
    )
    is_item = any(item.name == name for item in company.stores)
    available_count = stores.count_stock(company, name) if is_item else 1
    if command.count > available_count:
        raise Refusal(
            "too_few_items", "There are {count:,} of {item}. Sell fewer.", count=available_count, item=name
        )
    price = stores.get_price(state.settings, name) if command.price is None and is_item else command.price
    if price is None and company.credits is not None:
        raise Refusal("price_required", "{item} has no price. Give {price:field}.", item=name)
    if is_item:
        stores.remove_stock(company, name, command.count)
    else:
        _remove_roster_unit(context, unit_ids[name], "sold")
    description = f"{command.count:,} × {name}" if is_item else name
    context.record_transaction("sale", description, command.count * (price or 0))
    context.set_summary(f"Sold {description}")
    stores.report_skipped_payment(context, command.price)
