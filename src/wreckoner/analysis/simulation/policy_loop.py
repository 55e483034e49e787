"""Runs fights in which each turn is resolved with the policy of the `auto` command."""

from collections.abc import Callable

from wreckoner.analysis.sampling_context import SamplingContext
from wreckoner.analysis.simulation.combatants import Combatant
from wreckoner.analysis.simulation.fight_loop import NO_PROVIDED_SCORES, FightRunner
from wreckoner.analysis.simulation.options import FightOptions
from wreckoner.encounter import fog
from wreckoner.encounter.handlers.auto import TurnRunner
from wreckoner.engine.context import RuleContext
from wreckoner.engine.sight import has_fog
from wreckoner.engine.state import EncounterState
from wreckoner.engine.turns import start_turn_order
from wreckoner.engine.unit import Unit


class PolicyFightRunner(FightRunner):
    def __init__(self, state: EncounterState, options: FightOptions) -> None:
        super().__init__(state, options)
        self.turn_runner = TurnRunner(RuleContext(state), None, options.range)
        self.initial_sightings = state.sightings
        self.has_fog = has_fog(state)
        self.on_turn: Callable[[Unit, Unit | None], None] | None = None

    def observe_turns(self, on_turn: Callable[[Unit, Unit | None], None]) -> None:
        self.on_turn = on_turn

    def reset_fight(self, context: SamplingContext) -> None:
        context.accepts_choices = context.reports_wrecks = True
        self.turn_runner.context = context
        self.state.sightings = self.initial_sightings
        self.reset_state()
        if self.needs_initiative_roll:
            markers = fog.create_markers(self.state)
            start_turn_order(context, NO_PROVIDED_SCORES)
            fog.update_sightings(self.state, markers)

    def run_fight(self, context: SamplingContext) -> int:
        state = self.state
        round_number, round_limit = state.round, state.round + self.max_rounds
        while state.round < round_limit and self.active_side_count > 1:
            round_number = state.round
            if self.on_turn is not None:
                self.on_turn(state.units[state.turn], None)
            self._play_turn()
        return round_number

    def _play_turn(self) -> None:
        state, turn_runner = self.state, self.turn_runner
        if self.has_fog:
            markers = fog.create_markers(state)
            turn_runner.play_current_turn()
            fog.update_sightings(state, markers)
        else:
            turn_runner.play_current_turn()
        for _, plan in turn_runner.plans:
            self.attack_count += plan.attack_count
        turn_runner.plans.clear()
        for combatant in self.combatants:
            if combatant.is_active == combatant.unit.is_incapacitated():
                self._toggle_combatant(combatant)

    def _toggle_combatant(self, combatant: Combatant) -> None:
        """Invert `combatant.is_active`. Reactivation occurs, for example, when a timed shutdown ends."""
        unit, side = combatant.unit, combatant.side
        combatant.is_active = not combatant.is_active
        side.active_count += 1 if combatant.is_active else -1
        self.active_side_count = len([other for other in self.sides if other.active_count])
        if unit.position and not combatant.is_active:  # counted now, because a wreck can coast on
            key = (unit.side, unit.position)
            self.fall_counts[key] = self.fall_counts.get(key, 0) + 1


def create_runner(state: EncounterState, options: FightOptions) -> FightRunner:
    """Return the runner for `state`, to which `scenario.prepare_state` has been applied."""
    return PolicyFightRunner(state, options) if state.sides.policies else FightRunner(state, options)
