"""Handlers of `escape`, `board` and `launch` (H2), and of `heal` (H3)."""

from collections.abc import Callable
from typing import Any

import msgspec

from wreckoner.dice import parse
from wreckoner.encounter.handlers import roster
from wreckoner.engine import deployment, people, turn_order
from wreckoner.engine.clock import DEFAULT_TURN_STATE
from wreckoner.engine.commands import BoardCommand, Command, EscapeCommand, HealCommand, LaunchCommand
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import ESCAPED
from wreckoner.engine.events import OccupantBoarded, OccupantEscaped
from wreckoner.engine.game import Game
from wreckoner.engine.sheet import OccupantRecord, Sheet, UnitLinks
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import DESTROYED, Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import get_distance
from wreckoner.validation.fields import MAX_NAME_LENGTH
from wreckoner.validation.name_matching import normalize_name


def _create_unit(state: EncounterState, machine: Unit, sheet: Sheet, name: str) -> Unit:
    """Return a unit named `name`, prefixed with `machine.name` if `name` is already in use."""
    allocator = roster.NameAllocator(unit.name for unit in state.units)
    name = f"{machine.name} {name}"[:MAX_NAME_LENGTH] if allocator.is_name_used(name) else name
    return state.game.create_unit(allocator.allocate_name(name, is_numbered=False), sheet)


def _inherit_real_dice(state: EncounterState, source: Unit, destination: Unit) -> None:
    if source.name in state.real_dice and destination.name not in state.real_dice:
        state.real_dice = [*state.real_dice, destination.name]


def _add_exited_unit(context: RuleContext, machine: Unit, unit: Unit, unit_id: str) -> None:
    """Add `unit`, which exited `machine`, to the encounter. Every exit from a machine calls this."""
    is_id_taken = any(other.id == unit_id for other in context.state.units)
    unit.id, unit.links = "" if is_id_taken else unit_id, UnitLinks(origin_id=machine.id)
    unit.side, unit.hidden, unit.revealed = machine.side, machine.hidden, machine.revealed
    unit.position = 0
    roster.insert_unit_after(context, unit, after=machine)
    if machine.position:
        deployment.place_unit_near_hex(context, unit, machine.position, machine.facing)


def handle_escape(context: RuleContext, command: EscapeCommand) -> None:
    machine = context.state.find_unit(command.target, Unit)
    if machine.is_person:
        raise Refusal("on_foot", "{unit} is on foot already. Name a machine.", unit=machine.name)
    names = machine.get_part_names("person")
    indexes = [machine.get_occupant_index(name) for name in command.who] or [
        index for index, name in enumerate(names) if people.is_aboard(machine, name)
    ]
    for index in dict.fromkeys(indexes or [0]):
        # A rule or a format 1 file can put a person outside without a unit. Naming them creates it.
        if not command.who or people.find_occupant_unit(context.state, machine, names[index]):
            people.require_aboard(machine, index)
        _remove_occupant(context, machine, index)
    machine.spend_turn_budget(actions=int(0 in indexes))  # the pilot's action


def _remove_occupant(context: RuleContext, machine: Unit, index: int) -> None:
    state, game = context.state, context.state.game
    records = people.list_occupant_records(machine)
    record = records[index]
    previous_sheet = msgspec.json.decode(record.sheet, type=game.sheet_type) if record.sheet else None
    sheet = game.people.create_person_sheet(machine, index, previous_sheet)
    person = _create_unit(state, machine, sheet, record.unit_name or record.name)
    if record.state:
        person.load_state(msgspec.json.decode(record.state, type=game.unit_state_type))
        person.shift_timers(state.round - record.round)
        person.set_turn_state(DEFAULT_TURN_STATE)
    context.emit_event(OccupantEscaped(other=machine.name, unit=person.name))
    context.begin_event_group()
    hp = game.people.get_hit_points(machine, index)[0]
    _add_exited_unit(context, machine, person, record.id)
    _inherit_real_dice(state, machine, person)
    game.people.set_hit_points(context, person, 0, hp)
    game.people.leave_machine(context, machine, index, person)
    if people.is_aboard(machine, record.name):
        context.apply_effect(machine, ESCAPED, record.name)
    if record.sheet or record.id != person.id:
        records[index] = OccupantRecord(record.name, person.id)
        people.store_occupant_records(machine, records)
    if game.on_unit_edited is not None:
        game.on_unit_edited(context, machine)
    context.end_event_group()


def _require_boardable(person: Unit, machine: Unit) -> None:
    if not person.is_person:
        raise Refusal(
            "not_a_person", "{unit} is not a person. Name the person, then the machine.", unit=person.name
        )
    if machine.is_person:
        raise Refusal("not_a_machine", "{unit} is a person. Name a machine to board.", unit=machine.name)
    if machine.get_operational_state() == DESTROYED:
        raise Refusal("unit_destroyed", "{unit} is destroyed. Name another machine.", unit=machine.name)


def handle_board(context: RuleContext, command: BoardCommand) -> None:
    state, game = context.state, context.state.game
    person, machine = state.find_unit(command.person, Unit), state.find_unit(command.target, Unit)
    _require_boardable(person, machine)
    is_empty = not people.list_occupant_ids(machine)
    if person.side != machine.side and not is_empty:
        raise Refusal(
            "hostile_machine",
            "{machine} has occupants of another side. Use {escape:command} on them, or change a side.",
            machine=machine.name,
        )
    if person.position and machine.position and get_distance(person.position, machine.position) > 1:
        raise Refusal(
            "not_adjacent",
            "{person} is not beside {machine}. Use {move:command} or {place:command} first.",
            person=person.name,
            machine=machine.name,
        )
    context.emit_event(OccupantBoarded(other=machine.name, unit=person.name))
    context.begin_event_group()
    people.pin_occupant_ids(machine)
    index = game.people.enter_machine(context, machine, person)
    records = people.list_occupant_records(machine)
    name = records[index].name
    sheet_json, state_json = (
        msgspec.json.encode(part).decode() for part in (person.base_sheet, person.dump_state())
    )
    records[index] = OccupantRecord(name, person.id, person.name, sheet_json, state_json, state.round)
    people.store_occupant_records(machine, records)
    other_names = {record.name for record in records} - {name}
    machine.set_effects(tuple(e for e in machine.effects if e.kind != ESCAPED.id or e.part in other_names))
    game.people.set_hit_points(context, machine, index, game.people.get_hit_points(person, 0)[0])
    machine.side = person.side
    _inherit_real_dice(state, person, machine)
    if person.name not in state.sides.names:
        state.real_dice = [name for name in state.real_dice if name != person.name]
    machine.spend_turn_budget(actions=int(index == 0))
    if game.on_unit_edited is not None:
        game.on_unit_edited(context, machine)
    context.end_event_group()
    turn_order.remove_from_turn_order(context, person)


def handle_launch(context: RuleContext, command: LaunchCommand) -> None:
    state = context.state
    machine, release_craft = state.find_unit(command.target, Unit), state.game.people.release_craft
    assert release_craft is not None  # otherwise the game has no such command

    def add_craft(sheet: Sheet) -> Unit:
        craft = _create_unit(state, machine, sheet, sheet.name)
        _add_exited_unit(context, machine, craft, "")
        return craft

    release_craft(context, machine, command.craft, add_craft)


def _find_patient(state: EncounterState, command: HealCommand) -> tuple[Unit, int]:
    """Return the unit and occupant index for `command.target`, a unit name or a unique occupant name."""
    key = normalize_name(command.target)
    matches = {
        unit.name: (unit, index)
        for unit in state.units
        for index, name in enumerate(unit.get_part_names("person"))
        if normalize_name(name) == key and people.is_aboard(unit, name)
    }
    if not matches or command.who or any(normalize_name(unit.name) == key for unit in state.units):
        unit = state.find_unit(command.target, Unit)
        return unit, unit.get_occupant_index(command.who) if command.who else 0
    if len(matches) > 1:
        raise Refusal(
            "ambiguous_person",
            "{person:quote} is aboard each of {units:list}. Name the unit.",
            person=command.target,
            units=list(matches),
        )
    return next(iter(matches.values()))


def handle_heal(context: RuleContext, command: HealCommand) -> None:
    unit, index = _find_patient(context.state, command)
    people.require_aboard(unit, index)
    hp, max_hp = context.state.game.people.get_hit_points(unit, index)
    if hp >= max_hp:
        raise Refusal(
            "not_wounded",
            "{person} has all {hp:,} hit points. For a machine's own, use {repair:command}.",
            person=unit.name if unit.is_person else unit.get_part_names("person")[index],
            hp=hp,
        )
    dice = parse(command.amount)
    amount = dice.low if dice.is_flat else context.roll("Healing", dice, None)
    people.heal_occupant(context, unit, index, max(0, amount))


def is_command_supported(game: Game, command_type: type[Command]) -> bool:
    return command_type is not LaunchCommand or game.people.release_craft is not None


HANDLERS: dict[type[Command], Callable[[RuleContext, Any], None]] = {
    EscapeCommand: handle_escape,
    BoardCommand: handle_board,
    HealCommand: handle_heal,
    LaunchCommand: handle_launch,
}
