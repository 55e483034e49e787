"""Handlers of automatic play: the `auto` command, the turns of automatic sides, and plan previews."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from wreckoner.encounter import outcome
from wreckoner.encounter.auto_commands import AutoCommand, SetBehaviorCommand
from wreckoner.encounter.commands import InitiativeCommand
from wreckoner.encounter.handlers.turns import emit_turn_began
from wreckoner.encounter.recording_context import RecordingContext
from wreckoner.engine import message_templates, turns
from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.event_formatting import format_event, format_value
from wreckoner.engine.events import FieldChanged, MessageLogged
from wreckoner.engine.map_rules import Move
from wreckoner.engine.policy.plan import TurnPlan
from wreckoner.engine.policy.player import AutoPlayer, PreviewContext
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import format_hex
from wreckoner.validation.name_matching import normalize_name, resolve_name

type TurnKey = tuple[int, int, str]


class PlannedTurn(msgspec.Struct, kw_only=True):
    """The plan of one automatic turn.

    `path` is the move before the attack and `path_after` the move after it. Both include the start hex.
    """

    unit: str
    behavior: str
    text: str
    path: list[str] = []
    target: str | None = None
    weapons: list[str] = []
    at: str = ""  # the section of a called shot
    path_after: list[str] = []
    withdraws: bool = False


class AutoPreview(msgspec.Struct, kw_only=True):
    """The turns that `auto` would play. Every turn after the first assumes that attacks deal 0 damage."""

    version: int = 0
    turns: list[PlannedTurn]


class TurnRunner:
    """Runs automatic turns. `behavior` overrides each side's policy; `distance` is passed to `AutoPlayer`."""

    def __init__(
        self, context: RuleContext, behavior: str | None = None, distance: int | None = None
    ) -> None:
        self.context = context
        self.behavior = behavior or ""
        self.player = AutoPlayer(context.state, distance)
        self.plans: list[tuple[Unit, TurnPlan]] = []

    def play_unit(self, unit: Unit) -> None:
        state = self.context.state
        was_player_command, state.is_player_command = state.is_player_command, False
        self.plans.append((unit, self.player.play_turn(self.context, unit, self.behavior)))
        state.is_player_command = was_player_command

    def play_unit_out_of_turn(self, unit: Unit) -> None:
        """Run a full turn for `unit` outside the turn order (T4), without advancing the clock."""
        turns.reset_spending(unit)
        self.play_unit(unit)

    def play_current_turn(self) -> None:
        """Run the turns of the acting units, then advance the turn unless their actions ended the fight."""
        state = self.context.state
        was_over = outcome.get_outcome(state).is_over
        for unit in turns.list_acting_units(state):
            if not unit.is_incapacitated() and (was_over or not outcome.get_outcome(state).is_over):
                self.play_unit(unit)
        if was_over or not outcome.get_outcome(state).is_over:
            self.end_turn()

    def end_turn(self) -> None:
        turns.advance_turn(self.context)
        emit_turn_began(self.context)

    def play_sides(self, sides: list[str]) -> None:
        """Run turns while the acting unit's side is in `sides`, for at most one round."""
        state = self.context.state
        start_time = state.get_turn_time()
        end_time = replace(start_time, round=start_time.round + 1)
        while (
            _get_turn_side(state) in sides
            and state.get_turn_time() < end_time
            and not outcome.get_outcome(state).is_over
        ):
            self.play_current_turn()

    def run_command(self, command: AutoCommand) -> None:
        state = self.context.state
        if not state.units:
            raise Refusal("no_units", "The encounter has no units to play. Add some first.")
        if outcome.get_outcome(state).is_over or len(state.sides.names) < 2:
            raise Refusal(
                "no_enemies", "Only one side can fight, so there is no turn to play. Add an enemy first."
            )
        if _is_side_name(state, command.target):
            self._play_named_sides([resolve_name(command.target, state.sides.names, "side")])
        elif command.target:
            self._play_named_unit(state.find_unit(command.target, Unit))
        elif command.side:
            self._play_named_sides([resolve_name(command.side, state.sides.names, "side")])
        elif command.enemies:
            self._play_named_sides([side for side in state.sides.names if side != state.party])
        else:
            self.play_current_turn()

    def _play_named_unit(self, unit: Unit) -> None:
        state = self.context.state
        if unit.is_incapacitated():
            raise Refusal(
                "unit_cannot_play",
                "{unit} cannot play: {reason}. Name another unit.",
                unit=unit.name,
                reason=unit.get_action_blocker(),
            )
        acting_units = turns.list_acting_units(state)
        if acting_units == [unit]:
            self.play_current_turn()
        elif unit in acting_units:
            self.play_unit(unit)
        else:
            self.play_unit_out_of_turn(unit)

    def _play_named_sides(self, sides: list[str]) -> None:
        state = self.context.state
        units = [unit for unit in state.units if unit.side in sides and not unit.is_incapacitated()]
        if not units:
            raise Refusal(
                "side_cannot_play", "No unit of {sides:list} can fight. Name another side.", sides=sides
            )
        if _get_turn_side(state) in sides:
            self.play_sides(sides)
        elif turns.has_turn_order(state):
            raise Refusal(
                "not_sides_turn",
                "It is {unit}'s turn, not that of {sides:list}. End it with {next:command}, "
                "or name one unit to play it out of turn.",
                unit=state.units[state.turn].name,
                sides=sides,
            )
        else:
            for unit in units:
                if not unit.is_incapacitated() and not outcome.get_outcome(state).is_over:
                    self.play_unit_out_of_turn(unit)


def _is_side_name(state: EncounterState, name: str) -> bool:
    """Return whether `name` equals the normalized name of a side and of no unit."""
    key = normalize_name(name)
    return key in map(normalize_name, state.sides.names) and all(
        normalize_name(unit.name) != key for unit in state.units
    )


def _get_turn_side(state: EncounterState) -> str:
    return state.units[state.turn].side


def handle_auto(context: RuleContext, command: AutoCommand) -> None:
    TurnRunner(context, command.behavior).run_command(command)


def set_behavior(context: RuleContext, command: SetBehaviorCommand) -> None:
    state = context.state
    if not state.units:
        raise Refusal("no_sides", "The encounter has no sides yet. Add units first.")
    side = resolve_name(command.side, state.sides.names, "side")
    policy = state.sides.get_policy(side)
    values = {name: getattr(command, name) for name in policy.__struct_fields__}
    changes = {name: value for name, value in values.items() if value is not None}
    if not changes:
        raise Refusal(
            "no_behavior_change",
            "{side} has the behaviour {behavior}. To change it, name one, or give {withdraw_at:field} "
            "or {automatic:field}.",
            side=side,
            behavior=policy.behavior,
        )
    for name, value in changes.items():
        label = f"{side} {name.replace('_', ' ')}"
        context.emit_event(FieldChanged(label, format_value(getattr(policy, name)), format_value(value)))
    state.sides = replace(state.sides, policies={**state.sides.policies, side: replace(policy, **changes)})


def get_turn_key(state: EncounterState) -> TurnKey | None:
    """Return a key that identifies the current turn, or None if `state` has no units."""
    return (state.round, state.pass_index, state.units[state.turn].id) if state.units else None


def play_automatic_sides(context: RecordingContext, command: Command, previous_key: TurnKey | None) -> None:
    """Run the turns of automatic sides if `command` advanced the turn to a unit of such a side."""
    state = context.state
    sides = [side for side, policy in state.sides.policies.items() if policy.automatic]
    if not sides or not state.units or previous_key is None:
        return
    if isinstance(command, InitiativeCommand | SetBehaviorCommand):
        is_due = turns.has_turn_order(state)
    else:
        is_due = get_turn_key(state) != previous_key
    if is_due:
        TurnRunner(context).play_sides(sides)
        context.emit_state_changes()


def _format_path(move: Move | None) -> list[str]:
    return [] if move is None or len(move.hexes) == 1 else [format_hex(index) for index in move.hexes]


def build_preview(state: EncounterState, command: AutoCommand) -> AutoPreview:
    """Return the plan of `command`, or raise `Refusal`. This mutates `state`, so pass a copy."""
    runner = TurnRunner(PreviewContext(state), command.behavior)
    runner.run_command(command)
    planned_turns = []
    for unit, plan in runner.plans:
        behavior = command.behavior or state.sides.get_policy(unit.side).behavior
        target = None if plan.target is None else plan.target.name
        values: dict[str, str | int] = {**plan.format_values(), "behavior": behavior}
        event = MessageLogged(message_templates.AUTO_TURN.key, target or "", values, unit=unit.name)
        planned_turns.append(
            PlannedTurn(
                unit=unit.name,
                behavior=behavior,
                text=format_event(state.game, event)[0],
                path=_format_path(plan.move),
                target=target,
                weapons=plan.weapon_names,
                at=plan.section,
                path_after=_format_path(plan.final_move),
                withdraws=plan.is_withdrawal(),
            )
        )
    return AutoPreview(turns=planned_turns)


HANDLERS: dict[type[Command], Callable[[RuleContext, Any], None]] = {
    AutoCommand: handle_auto,
    SetBehaviorCommand: set_behavior,
}
