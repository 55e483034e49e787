"""Executes one command on an encounter state, and records its events and answers."""

from collections.abc import Callable, Mapping
from functools import cache
from random import Random
from typing import Any, cast

import msgspec

from wreckoner.encounter import commands, fog, outcome, party, spelling
from wreckoner.encounter.handlers import auto, maps, movement, people, roster, settings, turns, unit_edits
from wreckoner.encounter.input_resolver import InputRequired, InputResolver
from wreckoner.encounter.log import condense_events
from wreckoner.encounter.recording_context import RecordingContext
from wreckoner.encounter.storage.records import InputOptions, JournalEntry, PendingCommand, UnitVisibility
from wreckoner.engine import events as ev
from wreckoner.engine import message_templates
from wreckoner.engine.commands import Command, get_command_name
from wreckoner.engine.context import RuleContext
from wreckoner.engine.game import Game
from wreckoner.engine.sheet_input import convert_sheet_parts
from wreckoner.engine.sight import has_fog
from wreckoner.engine.sightings import NO_SIGHTING, ObserverSet
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal, quote_input
from wreckoner.validation.name_matching import suggest_name
from wreckoner.validation.structs import parse_struct

Handler = Callable[[RuleContext, Any], None]
COMMON_HANDLERS: dict[type[Command], Handler] = {
    **auto.HANDLERS,
    **people.HANDLERS,
    **maps.HANDLERS,
    **movement.HANDLERS,
    commands.AddUnitsCommand: roster.add_units,
    commands.BringUnitsCommand: roster.bring_units,
    commands.RemoveUnitCommand: roster.remove_unit,
    commands.RenameUnitCommand: roster.rename_unit,
    commands.SetPartyCommand: party.set_party,
    commands.SetFieldsCommand: unit_edits.set_values,
    commands.AddEffectCommand: unit_edits.add_effect,
    commands.ClearEffectCommand: unit_edits.clear_effect,
    commands.InitiativeCommand: turns.handle_initiative,
    commands.NextTurnCommand: turns.handle_next_turn,
    commands.DelayCommand: turns.handle_delay,
    commands.WithdrawCommand: turns.handle_withdraw,
    commands.ReturnCommand: turns.handle_return,
    commands.WaitCommand: turns.handle_wait,
    commands.SetSceneCommand: settings.set_scene,
    commands.SetRulingCommand: settings.set_rulings,
    commands.SetHouseRulesCommand: settings.set_house_rules,
    commands.SetRealDiceCommand: settings.set_real_dice,
}
# These act on the journal, not on the encounter state.
JOURNAL_COMMANDS: tuple[type[Command], ...] = (
    commands.UndoCommand,
    commands.RedoCommand,
    commands.AnswerCommand,
    commands.CancelCommand,
    commands.AmendCommand,
)


@cache
def get_command_types(game: Game) -> dict[str, type[Command]]:
    """Return the command types that `game` supports, by name."""
    return {
        get_command_name(command): command
        for command in (*game.plans, *game.commands, *COMMON_HANDLERS, *JOURNAL_COMMANDS)
        if people.is_command_supported(game, command)
    }


def get_command_type(game: Game, name: str) -> type[Command]:
    commands_by_name = get_command_types(game)
    if name not in commands_by_name:
        raise Refusal(
            "unknown_command",
            "{name:quote} is not a command in {game}. {suggestion}",
            name=name,
            game=game.id,
            suggestion=suggest_name(name, commands_by_name),
        )
    return commands_by_name[name]


def parse_command(game: Game, raw: Mapping[str, Any]) -> Command:
    """Validate `raw` as the command that its `command` key names."""
    command_type = get_command_type(game, str(raw.get("command", "")))
    return parse_struct(command_type, convert_sheet_parts(game, command_type, raw))


def _handle_command(context: RuleContext, command: Command) -> None:
    game, command_type = context.state.game, type(command)
    if command_type in game.plans:
        game.plans[command_type](context.state, command).run(context)
    else:
        {**COMMON_HANDLERS, **game.commands, **game.calculators}[command_type](context, command)


def execute_command(
    state: EncounterState,
    command: Command,
    input_options: InputOptions,
    rng: Random,
    handler: Handler = _handle_command,
) -> JournalEntry | PendingCommand:
    """Run `command`, mutating `state`. Discard `state` unless the result is a `JournalEntry`."""
    context = RecordingContext(state, InputResolver(input_options, rng))
    visibilities = {unit.name: _get_unit_visibility(state, unit) for unit in state.units}
    markers, state.is_player_command = fog.create_markers(state), bool(input_options.sender_id)
    start_round, question = state.round, None
    previous_sides, previous_outcome = party.get_sides_by_unit_id(state), outcome.get_outcome(state)
    previous_turn_key = auto.get_turn_key(state)
    outcome.record_fight_start(state)
    spelling.check_choice_ids(state, input_options.choose)
    if isinstance(command, commands.AddUnitsCommand) and command.side:
        spelling.check_side_name(state, command.side)
    try:
        handler(context, command)
        new_units = [unit for unit in state.units if unit.name not in visibilities]
        spelling.check_house_unit_names(state, new_units)
        if isinstance(command, commands.AddUnitsCommand):
            spelling.check_sheet_tables(state, new_units)
        context.emit_state_changes()
        state.sides = party.update_sides(state.sides, previous_sides, party.get_sides_by_unit_id(state))
        auto.play_automatic_sides(context, command, previous_turn_key)
        outcome.emit_outcome_change(context, previous_outcome)
        context.input_resolver.require_dice_consumed()
        for choice in context.input_resolver.unused_choices.values():
            context.log_message(message_templates.UNUSED_CHOICE, None, choice=quote_input(choice)[1:-1])
    except InputRequired as input_required:
        question = input_required.question
    if question is None:  # a pending command can be cancelled, so it must reveal nothing
        fog.update_sightings(state, markers)
    _update_visibilities(state, visibilities)
    events = condense_events(context.events)
    cast_names = [name for event in events for name in ev.iterate_unit_names(event)]
    cast_names += [name for name, visibility in visibilities.items() if visibility.previous_observers]
    entry = JournalEntry(
        round=_get_entry_round(events, start_round),
        command=msgspec.to_builtins(command),
        answers=context.input_resolver.recorded_answers,
        events=cast(list[ev.AnyEvent], events),
        cast={name: visibilities[name] for name in cast_names if name in visibilities},
        ask=input_options.ask,
        hit=context.hit,
        critical=context.critical,
    )
    if question is None:
        return entry
    remaining_options = msgspec.structs.replace(
        input_options,
        dice=list(context.input_resolver.supplied_dice),
        given=_collect_replay_answers(input_options, entry),
    )
    return PendingCommand(entry=entry, script=remaining_options, question=question)


def _get_entry_round(events: list[ev.Event], start_round: int) -> int:
    """Return the round of the first automatic turn in `events`, or else of the turn that `events` start."""
    round_number = start_round
    for event in events:
        if isinstance(event, ev.MessageLogged) and event.key == message_templates.AUTO_TURN.key:
            break
        if isinstance(event, ev.TurnBegan):
            round_number = max(round_number, event.round)
    return round_number


def _collect_replay_answers(input_options: InputOptions, entry: JournalEntry) -> list[Any]:
    """Return `entry.answers`, followed by the unconsumed answers in `input_options.given`."""
    used_ids = {id(answer) for answer in entry.answers}
    return [*entry.answers, *(answer for answer in input_options.given if id(answer) not in used_ids)]


def _get_unit_visibility(state: EncounterState, unit: Unit) -> UnitVisibility:
    observers = state.sightings.get(unit.id, NO_SIGHTING).observers
    return UnitVisibility(unit.side, unit.hidden, unit.revealed, unit.id, observers)


def _update_visibilities(state: EncounterState, visibilities: dict[str, UnitVisibility]) -> None:
    """Update the pre-command `visibilities` from `state`. Entries of removed units are unchanged."""
    observers_by_id = {visibility.id: visibility.observers for visibility in visibilities.values()}
    for unit in state.units:
        visibility = _get_unit_visibility(state, unit)
        if (
            unit.id not in observers_by_id
            and unit.position
            and unit.id not in state.sightings
            and has_fog(state)
        ):
            # A pending command has put it on the map, so its observers are not known yet.
            visibility = msgspec.structs.replace(visibility, observers=ObserverSet((unit.side,)))
        if observers_by_id.get(unit.id, visibility.observers) != visibility.observers:
            visibility = msgspec.structs.replace(visibility, previous_observers=observers_by_id[unit.id])
        visibilities[unit.name] = visibility
