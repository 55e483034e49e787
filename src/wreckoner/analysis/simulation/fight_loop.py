"""Runs one encounter repeatedly from its current state. `FightRunner` units attack without moving."""

from collections.abc import Callable
from typing import Final

from wreckoner.analysis.reports import NotableFight
from wreckoner.analysis.sampling_context import SamplingContext
from wreckoner.analysis.simulation.combatants import Combatant, Side, TargetPool, create_combatants
from wreckoner.analysis.simulation.dice_streams import PairedContext
from wreckoner.analysis.simulation.options import FightOptions
from wreckoner.analysis.simulation.totals import SimulationTotals
from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.engine.turns import IDLE_TURN_STATE, has_turn_order, skip_turn, start_turn_order
from wreckoner.engine.unit import Unit

NO_PROVIDED_SCORES: Final[dict[Unit, int]] = {}


class FightRunner:
    def __init__(self, state: EncounterState, options: FightOptions) -> None:
        self.state = state
        self.distance: int | None = options.range
        self.max_rounds: int = options.max_rounds
        self.tactic: str = options.tactic
        self.attack_automatically = state.game.attack_automatically
        self.needs_initiative_roll = not has_turn_order(state)
        self.initial_order = state.units.copy()
        self.initial_clock = (state.round, state.pass_index, state.turn, state.next_expiry_round)
        self.has_initial_overrides = state.has_pass_overrides
        self.combatants = create_combatants(state, options.range)
        self.combatants_by_unit = {combatant.unit: combatant for combatant in self.combatants}
        self.sides: list[Side] = list(dict.fromkeys([combatant.side for combatant in self.combatants]))
        self.target_pools: list[TargetPool] = list(
            dict.fromkeys([pool for combatant in self.combatants for pool in combatant.enemy_pools])
        )
        # With one pool for each of two sides, a hit damages only a target that its pool has already chosen.
        self.do_hits_reorder_targets = self.tactic == "focus" and len(self.target_pools) > 2
        self.active_side_count = 0
        self.attack_count = 0
        self.fall_counts: dict[tuple[str, int], int] = {}  # by side and hex

    def observe_turns(self, on_turn: Callable[[Unit, Unit | None], None]) -> None:
        """Call `on_turn` before each turn, with the unit and its target if that is already chosen."""
        attack_automatically = self.attack_automatically

        def observe_attack(context: RuleContext, unit: Unit, target: Unit, distance: int | None) -> int:
            on_turn(unit, target)
            return attack_automatically(context, unit, target, distance)

        self.attack_automatically = observe_attack

    def run_fights(self, context: SamplingContext, start_index: int, fight_count: int) -> SimulationTotals:
        paired_context = context if isinstance(context, PairedContext) else None
        fights_by_round_count: dict[int, int] = {}
        notable_fights: dict[str, NotableFight] = {}
        max_round_count, min_fraction, max_win_fraction, max_loss_fraction = 0, 1e9, -1e9, -1e9
        party = self.state.party
        self.attack_count = no_survivor_count = 0
        self.fall_counts = {}
        for side in self.sides:
            side.win_count = 0
        for index in range(start_index, start_index + fight_count):
            if paired_context is not None:
                paired_context.start_fight(index)
            self.reset_fight(context)
            round_count = self.run_fight(context) - self.initial_clock[0] + 1
            fights_by_round_count[round_count] = fights_by_round_count.get(round_count, 0) + 1
            winner: Side | None = None
            hit_points = 0
            for combatant in self.combatants:
                combatant.record_result()
                if combatant.is_active:
                    winner = combatant.side
                    hit_points += combatant.unit.get_hit_points()
            if winner is None:
                no_survivor_count += 1
            elif self.active_side_count == 1:
                winner.win_count += 1
                fraction = hit_points / (winner.initial_hit_points or 1)
                if fraction < min_fraction:
                    min_fraction = fraction
                    notable_fights["closest"] = NotableFight(index + 1, winner.name, round_count, fraction)
                if winner.name == party:
                    if fraction > max_win_fraction:
                        max_win_fraction = fraction
                        notable_fights["best_win"] = NotableFight(index + 1, party, round_count, fraction)
                elif fraction > max_loss_fraction:
                    max_loss_fraction = fraction
                    notable_fights["worst_loss"] = NotableFight(index + 1, winner.name, round_count, fraction)
                if round_count > max_round_count:
                    max_round_count = round_count
                    notable_fights["longest"] = NotableFight(index + 1, winner.name, round_count, fraction)
                continue
            if "unresolved" not in notable_fights:
                notable_fights["unresolved"] = NotableFight(index + 1, None, round_count, 0.0)
        return SimulationTotals(
            fight_count,
            self.attack_count,
            {side.name: side.win_count for side in self.sides},
            no_survivor_count,
            fights_by_round_count,
            [combatant.flush_totals() for combatant in self.combatants],
            self.fall_counts,
            notable_fights,
        )

    def reset_state(self) -> None:
        state = self.state
        state.units = self.initial_order.copy()
        state.round, state.pass_index, state.turn, state.next_expiry_round = self.initial_clock
        state.has_pass_overrides = self.has_initial_overrides
        for combatant in self.combatants:
            combatant.reset_unit()
        self.active_side_count = 0
        for side in self.sides:
            side.active_count, side.volley_count = side.initial_count, 0
            if side.active_count:
                self.active_side_count += 1

    def reset_fight(self, context: SamplingContext) -> None:
        self.reset_state()
        if len(self.combatants) > 2:
            for combatant in self.combatants:
                combatant.tie_break = context.draw_uniform()
        for pool in self.target_pools:
            pool.reset_targets(self.tactic)
        if self.needs_initiative_roll:
            start_turn_order(context, NO_PROVIDED_SCORES)

    def run_fight(self, context: SamplingContext) -> int:
        """Run until one side remains or `max_rounds` is reached. Return the number of the last round."""
        state, distance, attack_automatically = self.state, self.distance, self.attack_automatically
        turn_order = [self.combatants_by_unit[unit] for unit in state.units]
        round_limit = state.round + self.max_rounds
        while state.round < round_limit:
            combatant = turn_order[state.turn]
            unit = combatant.unit
            if (
                unit.actions_left
                and not unit.is_stalled
                and (unit.turn_state is IDLE_TURN_STATE or not unit.turn_state.actions_spent)
            ):
                target = combatant.targets.focus_target
                if target is None:
                    target = combatant.targets.choose_target(context, self.tactic)
                if attack_count := attack_automatically(context, unit, target.unit, distance):
                    self.attack_count += attack_count
                    combatant.side.volley_count += 1
                    if context.hit:
                        context.hit = False
                        if target.unit.is_incapacitated():
                            if self._eliminate_combatant(target) < 2:
                                return state.round
                        elif self.do_hits_reorder_targets:
                            target.update_priority()
            round_number = state.round
            if skip_turn(context) and self._review_combatants() < 2:
                return round_number
        return round_limit - 1

    def _review_combatants(self) -> int:
        """Update combatants after non-attack damage, such as fire. Return the active side count."""
        for combatant in self.combatants:
            if combatant.is_active:
                if combatant.unit.is_incapacitated():
                    self._eliminate_combatant(combatant)
                elif len(self.combatants) > 2:
                    combatant.update_priority()
        return self.active_side_count

    def _eliminate_combatant(self, combatant: Combatant) -> int:
        """Eliminate `combatant` and return the active side count."""
        combatant.eliminate()
        combatant.side.active_count -= 1
        if not combatant.side.active_count:
            self.active_side_count -= 1
        return self.active_side_count
