"""Handlers of the commands that change the turn order or advance the clock."""

from collections.abc import Collection

from wreckoner.encounter.commands import (
    DelayCommand,
    InitiativeCommand,
    NextTurnCommand,
    ReturnCommand,
    WaitCommand,
    WithdrawCommand,
)
from wreckoner.engine import deployment, message_templates, movement, turn_order, turns
from wreckoner.engine import events as ev
from wreckoner.engine.context import RuleContext
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal


def _require_units(context: RuleContext) -> None:
    if not context.state.units:
        raise Refusal("no_units", "The encounter has no units to take turns. Add some first.")


def emit_turn_began(context: RuleContext) -> None:
    state = context.state
    if state.units:
        context.emit_event(ev.TurnBegan(state.round, unit=state.units[state.turn].name))


def emit_initiative(context: RuleContext, units: Collection[Unit]) -> None:
    """Log the position and the score of each of `units`."""
    selected_units = set(units)
    is_partial = len(selected_units) < len(context.state.units)
    for position, unit in enumerate(context.state.units, 1):
        if unit in selected_units:
            context.emit_event(
                ev.InitiativeAssigned(position, unit.initiative or 0, individual=is_partial, unit=unit.name)
            )


def handle_initiative(context: RuleContext, command: InitiativeCommand) -> None:
    _require_units(context)
    state = context.state
    scores_by_name = dict.fromkeys(command.roll) | command.scores
    scores = {state.find_unit(name, Unit): score for name, score in scores_by_name.items()}
    is_partial = bool(scores) and turns.has_turn_order(state)
    context.log_message(message_templates.INITIATIVE, None)
    context.begin_event_group()
    if is_partial:
        emit_initiative(context, turn_order.rescore_units(context, scores))
        context.end_event_group()
        return
    if turns.has_turn_order(state):
        turn_order.reroll_turn_order(context)
    else:
        group_scores = turn_order.resolve_group_scores(state, scores)
        turns.start_turn_order(
            context, {unit: score for unit, score in group_scores.items() if score is not None}
        )
    emit_initiative(context, state.units)
    context.end_event_group()
    emit_turn_began(context)


def handle_next_turn(context: RuleContext, command: NextTurnCommand) -> None:
    _require_units(context)
    turns.advance_turn(context)
    emit_turn_began(context)


def handle_delay(context: RuleContext, command: DelayCommand) -> None:
    _require_units(context)
    state = context.state
    unit, anchors = state.units[state.turn], turn_order.list_delay_anchors(state)
    anchor = state.find_unit(command.after, Unit) if command.after else None
    if not turns.list_acting_units(state):
        raise Refusal(
            "no_turn_to_delay", "{unit} cannot use this turn. End it with {next:command}.", unit=unit.name
        )
    if not anchors:
        raise Refusal(
            "no_later_turn",
            "No other unit has a pending turn before the next turn of {unit}. "
            "Act now, or end the turn with {next:command}.",
            unit=unit.name,
        )
    if anchor is not None and anchor not in anchors:
        raise Refusal(
            "invalid_delay_target",
            "{unit} can delay only until after a unit whose turn is still to come, and {other}'s is not. "
            "Name one of: {names:list}.",
            unit=unit.name,
            other=anchor.name,
            names=[candidate.name for candidate in anchors],
        )
    anchor = anchor or anchors[-1]
    context.emit_event(ev.TurnDelayed(anchor.name, unit=unit.name))
    turn_order.delay_turn(context, anchor)
    emit_turn_began(context)


def handle_withdraw(context: RuleContext, command: WithdrawCommand) -> None:
    unit = context.state.find_unit(command.target, Unit)
    withdrawal = "surrendered" if command.surrendered else "withdrawn"
    if unit.turn_state.withdrawal == withdrawal:
        raise Refusal(
            "already_withdrawn",
            "{unit} has {withdrawal} already. Use {return:command} to bring it back.",
            unit=unit.name,
            withdrawal=withdrawal,
        )
    movement.withdraw_unit(context, unit, command.surrendered)


def handle_return(context: RuleContext, command: ReturnCommand) -> None:
    unit = context.state.find_unit(command.target, Unit)
    if not unit.withdrawn:
        raise Refusal("not_withdrawn", "{unit} has not withdrawn. Name a unit that has.", unit=unit.name)
    turn_state = unit.turn_state
    turns.update_turn_state(unit, withdrawal="", exit_hex=0, exit_facing=0)
    context.emit_event(ev.UnitRejoined(unit=unit.name))
    if turn_state.exit_hex and not unit.position:
        deployment.place_unit_near_hex(context, unit, turn_state.exit_hex, turn_state.exit_facing)


def handle_wait(context: RuleContext, command: WaitCommand) -> None:
    duration = context.roll_duration(command.time, None)
    if duration is None or duration.unit == "action":
        raise Refusal(
            "invalid_wait_unit",
            "Wait in rounds, minutes, hours or days. Use {next:command} to pass one turn.",
        )
    round_count = duration.to_rounds(context.state.game.round_seconds)
    context.emit_event(ev.ClockAdvanced(str(duration)))
    turns.advance_rounds(context, round_count)
    emit_turn_began(context)
