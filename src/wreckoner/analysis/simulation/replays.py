"""Converts one simulated fight to an encounter with a log.

The fight is simulated again with roll logging. Each turn is then executed as a command with the logged rolls.
"""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

from wreckoner.analysis.simulation.batches import Batch
from wreckoner.analysis.simulation.dice_streams import LoggingContext, PairedContext, RollRoutingContext
from wreckoner.analysis.simulation.policy_loop import create_runner
from wreckoner.analysis.source import AnalysisSource, restore_source_state
from wreckoner.encounter import Encounter, executor
from wreckoner.encounter.auto_commands import AutoCommand
from wreckoner.encounter.commands import InitiativeCommand, NextTurnCommand
from wreckoner.encounter.handlers.auto import TurnRunner
from wreckoner.encounter.handlers.turns import emit_turn_began, handle_initiative
from wreckoner.encounter.storage.records import InputOptions, JournalEntry
from wreckoner.encounter.storage.snapshot import create_snapshot
from wreckoner.engine import turns
from wreckoner.engine.clock import TurnTime
from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit


class RecordedTurn(NamedTuple):
    time: TurnTime
    unit: str
    target: str  # empty if a behaviour chooses it
    roll_index: int  # of the turn's first roll in `RecordedFight.rolls`


class RecordedFight(NamedTuple):
    turns: list[RecordedTurn]
    rolls: list[int]  # the total of each group of dice
    final_state: EncounterState


class ReplayDivergedError(RuntimeError):
    """Raised when live play and the simulator produce different results, which indicates a bug."""


def record_fight(batch: Batch) -> RecordedFight:
    """Simulate `batch`, and return its last fight."""
    state = restore_source_state(batch.snapshot)
    runner, last_index = create_runner(state, batch.options), batch.start_index + batch.fight_count - 1
    context: RollRoutingContext
    if batch.is_paired:
        context = PairedContext(state, batch.seed)
    else:
        context = LoggingContext(state, (batch.seed, batch.index))
        runner.run_fights(context, batch.start_index, batch.fight_count - 1)
    fight = RecordedFight([], [], state)

    def record_turn(unit: Unit, target: Unit | None) -> None:
        target_name = "" if target is None else target.name
        fight.turns.append(RecordedTurn(state.get_turn_time(), unit.name, target_name, len(fight.rolls)))

    context.roll_log = fight.rolls
    runner.observe_turns(record_turn)
    runner.run_fights(context, last_index, 1)
    return fight


def _play_turn(distance: int | None, context: RuleContext, _: Command) -> None:
    TurnRunner(context, None, distance).play_current_turn()


def _clear_incapacitated_unit_actions(state: EncounterState) -> None:
    """Set the action counts of incapacitated units in `state` to 0, as `Combatant.eliminate` does."""
    for unit in state.units:
        if unit.is_incapacitated():
            unit.actions_left = unit.actions_per_round = 0


def _skip_turns(end_time: TurnTime, context: RuleContext, _: Command) -> None:
    state = context.state
    context.accepts_choices = False
    _clear_incapacitated_unit_actions(state)
    if state.get_turn_time() < end_time:
        while state.get_turn_time() < end_time:
            turns.skip_turn(context)
            _clear_incapacitated_unit_actions(state)
        emit_turn_began(context)


def _play_attack(
    turn: RecordedTurn, end_time: TurnTime, distance: int | None, context: RuleContext, command: Command
) -> None:
    state = context.state
    units_by_name = {unit.name: unit for unit in state.units}
    context.accepts_choices = False
    state.game.attack_automatically(context, units_by_name[turn.unit], units_by_name[turn.target], distance)
    _skip_turns(end_time, context, command)


def _start_fight(end_time: TurnTime, context: RuleContext, command: Command) -> None:
    if isinstance(command, InitiativeCommand):
        handle_initiative(context, command)
    if not context.state.sides.policies:
        _skip_turns(end_time, context, command)


def _summarize_units(state: EncounterState) -> list[tuple[object, ...]]:
    return [
        (
            unit.name,
            unit.position,
            unit.get_operational_state(),
            unit.get_pilot_hit_points(),
            None if unit.is_incapacitated() else unit.get_hit_points(),  # see `RuleContext.reports_wrecks`
        )
        for unit in state.units
    ]


class _ReplayWriter(Encounter):
    def append_command(
        self,
        state: EncounterState,
        command: Command,
        handler: Callable[[RuleContext, Command], None],
        rolls: list[int],
    ) -> None:
        """Run `handler` on `state` with `rolls`, and record it as `command`."""
        with self._open_journal(write=True) as journal:
            before = journal.read_snapshot()
            entry = executor.execute_command(state, command, InputOptions(dice=rolls), Random(0), handler)
            assert isinstance(entry, JournalEntry)
            if [answer.value for answer in entry.answers if answer.dice] != rolls:
                raise ReplayDivergedError(f"{command!r} needed more than its {len(rolls)} recorded rolls")
            if entry.events:
                journal.append_entry(entry, before, create_snapshot(state))
                journal.finish_command(None, entry.number)


def build_replay(batch: Batch) -> Encounter:
    """Return an encounter in memory whose log is the last fight of `batch`."""
    fight, state, distance = record_fight(batch), restore_source_state(batch.snapshot), batch.options.range
    roll_indexes = [*(turn.roll_index for turn in fight.turns), len(fight.rolls)]
    times = [*(turn.time for turn in fight.turns), fight.final_state.get_turn_time()]
    writer = _ReplayWriter._create(state.game.id, None, None, batch.snapshot)
    first_command = NextTurnCommand() if turns.has_turn_order(state) else InitiativeCommand()
    writer.append_command(
        state, first_command, partial(_start_fight, times[0]), fight.rolls[: roll_indexes[0]]
    )
    for turn, end_time, end_index in zip(fight.turns, times[1:], roll_indexes[1:], strict=True):
        handler = (
            partial(_play_attack, turn, end_time, distance) if turn.target else partial(_play_turn, distance)
        )
        writer.append_command(state, AutoCommand(), handler, fight.rolls[turn.roll_index : end_index])
    if _summarize_units(state) != _summarize_units(fight.final_state):
        raise ReplayDivergedError("the replay's final state differs from the simulated fight's")
    return writer


def copy_background(origin: AnalysisSource, replay: Encounter) -> None:
    """Copy the map's background image from `origin` to `replay`, because snapshots omit images."""
    battle_map = replay.world(()).battle_map
    if isinstance(origin, Encounter) and battle_map is not None and battle_map.spec.background is not None:
        replay.store_image(*origin.read_image(battle_map.spec.background.image))


def rewind_replay(replay: Encounter) -> None:
    """Undo every log entry, so that each `redo` replays one turn."""
    for entry in replay.get_entries(last=1):
        for _ in range(entry.number):
            replay.undo()
