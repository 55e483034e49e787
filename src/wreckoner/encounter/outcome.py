"""Logs the end of a fight (T6)."""

from msgspec.structs import replace

from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import FightEnded, FightResumed
from wreckoner.engine.sides import FightOutcome, get_fight_outcome
from wreckoner.engine.state import EncounterState
from wreckoner.engine.turns import has_turn_order


def get_outcome(state: EncounterState) -> FightOutcome:
    return get_fight_outcome(state.sides, (unit.side for unit in state.units if not unit.is_incapacitated()))


def record_fight_start(state: EncounterState) -> None:
    """Set `Sides.has_fought` once setup has ended with 2 or more sides.

    Before that, removing a side is not a victory.
    """
    if state.sides.has_fought or len(state.sides.names) < 2:
        return
    has_time_passed = (state.round, state.pass_index, state.turn) != (1, 0, 0)
    if has_time_passed or has_turn_order(state) or any(unit.is_incapacitated() for unit in state.units):
        state.sides = replace(state.sides, has_fought=True)


def emit_outcome_change(context: RuleContext, previous_outcome: FightOutcome) -> None:
    state = context.state
    outcome = get_outcome(state)
    if outcome == previous_outcome or not state.units:
        return
    if outcome.is_over:
        survivors = [unit.name for unit in state.units if not unit.is_incapacitated()]
        context.emit_event(FightEnded(outcome.winner or "", survivors))
    else:
        context.emit_event(FightResumed())
