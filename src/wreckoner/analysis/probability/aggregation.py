"""Run a plan along every path, or along sampled paths, and aggregate the final states."""

from collections.abc import Callable
from contextlib import ExitStack

from msgspec.msgpack import encode
from msgspec.structs import replace

from wreckoner.analysis.probability.preset_choices import PresetChoices
from wreckoner.analysis.probability.weights import (
    TOTAL_INDEX,
    OutcomeIndex,
    OutcomeKey,
    StateWeights,
    Trace,
)
from wreckoner.analysis.sampling_context import TracingSamplingContext
from wreckoner.engine.context import RuleContext
from wreckoner.engine.enumeration.branches import UNREAD_CONDITION, OutcomeProbabilities
from wreckoner.engine.enumeration.budget import WorkBudget
from wreckoner.engine.enumeration.enumerating_context import EnumeratingContext
from wreckoner.engine.enumeration.losses import LossNode, LossRegions
from wreckoner.engine.game import IMPACT_ALL, Plan
from wreckoner.engine.point_pool import PointPool
from wreckoner.engine.sheet import UnitState
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit

# A unit's points lost outside the pool, its state, whether its pilot is hurt and killed, and its conditions.
FinalState = tuple[int, str, bool, bool, tuple[str, ...]]
Step = Callable[[RuleContext], object]


class UnitTotals:
    """The probability distributions of the final state and the point loss of `unit`."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.initial_points = unit.get_hit_points()
        self.initial_pilot_points = unit.get_pilot_hit_points()
        self.final_states: dict[FinalState, float] = {}
        self.damage: dict[int, float] = {}
        self.conditions: dict[str, float] = {}

    def get_final_state(self, pool_loss: int) -> FinalState:
        unit = self.unit
        pilot_points = unit.get_pilot_hit_points()
        return (
            self.initial_points - unit.get_hit_points() - pool_loss,
            unit.get_operational_state(),
            pilot_points < self.initial_pilot_points,
            pilot_points <= 0,
            tuple(unit.get_conditions()),
        )

    def add_final_state(self, final_state: FinalState, probability: float) -> None:
        self.final_states[final_state] = self.final_states.get(final_state, 0.0) + probability
        for name in final_state[4]:
            self.add_condition(name, probability)

    def add_condition(self, name: str, probability: float) -> None:
        if probability:
            self.conditions[name] = self.conditions.get(name, 0.0) + probability

    def add_damage(self, points: int, probability: float) -> None:
        if probability:
            self.damage[points] = self.damage.get(points, 0.0) + probability


# A reported unit, a path's loss node and final state, its ended conditions, and its unread save.
PathResult = tuple[UnitTotals, LossNode, FinalState, tuple[str, ...], OutcomeProbabilities | None]


class MergedState:
    """The unit states shared by all paths with one state key. `root` is the pool's loss node."""

    def __init__(self, unit_states: list[UnitState], root: LossNode, mask: int) -> None:
        self.unit_states = unit_states
        self.root = root
        self.mask = mask  # the total losses of `root` that are possible in this state


class PathAggregator:
    """Aggregates results for the first `reported_count` of `units`. The plan must change no other units."""

    def __init__(
        self, state: EncounterState, units: list[Unit], reported_count: int, preset_choices: PresetChoices
    ) -> None:
        self.state = state
        self.units = units
        self.preset_choices = preset_choices
        self.unit_totals = [UnitTotals(unit) for unit in units[:reported_count]]
        self.run_count = 0
        self._initial_states = [unit.dump_state() for unit in units]
        self._exit_stack = ExitStack()
        self._outcome_index = OutcomeIndex()
        self._outcome_totals: dict[int, float] = {}
        self._extracted_outcome_sets: dict[tuple[str, ...], OutcomeProbabilities] = {}

    def get_outcome_probabilities(self) -> dict[OutcomeKey, float]:
        return {
            key: self._outcome_totals.get(index, 0.0) for key, index in self._outcome_index.indexes.items()
        }

    def _restore_units(self, unit_states: list[UnitState]) -> None:
        for index, unit in enumerate(self.units):
            unit.load_state(unit_states[index])

    def enumerate_paths(self, plan: Plan[RuleContext], budget: int, pool: PointPool | None) -> PathAggregator:
        """Enumerate the paths of `plan`, then restore the unit states.

        Raise `BudgetExceededError` or `LossRangeError` if a limit is exceeded.
        If `pool` is given, only the pool's unit may be reported.
        """
        try:
            self._enumerate_steps(plan, budget, pool)
        finally:
            self._exit_stack.close()
            self._restore_units(self._initial_states)
        return self

    def _enumerate_steps(self, plan: Plan[RuleContext], budget: int, pool: PointPool | None) -> None:
        context = EnumeratingContext(self.state, self.preset_choices)
        context.subject, context.min_impact_scope, context.pool = plan.target, plan.min_impact_scope, pool
        if pool is not None:
            pool.applies_lesser_rows = plan.min_impact_scope < IMPACT_ALL
        has_preset_rows = self.preset_choices.has_preset_rows(self.state.get_tables(plan.target))
        steps = plan.steps if plan.steps and not has_preset_rows else (plan.run,)
        states = [MergedState(self._initial_states, LossNode(LossRegions(pool), None, None, 1), 1)]
        weights = StateWeights()
        for index, step in enumerate(steps):
            context.set_remaining_step_count(len(steps) - index - 1)
            work_budget = WorkBudget(budget, self.run_count, len(states))
            if context.is_last_step:
                self._enumerate_last_step(context, step, states, weights, work_budget)
            else:
                states, weights = self._enumerate_step(context, step, states, weights, work_budget)

    def _run_path(
        self, context: EnumeratingContext, step: Step, state: MergedState, work_budget: WorkBudget
    ) -> LossNode:
        """Run `step` from `state` along the current path of `context`, and return the path's loss node."""
        self.run_count += 1
        if self.run_count > work_budget.next_check_run:
            work_budget.check_budget(self.run_count, context.estimate_progress())
        self._restore_units(state.unit_states)
        context.reset_run()
        context.set_loss_node(state.root, state.mask)
        step(context)
        return context.get_loss_node()

    def _enumerate_step(
        self,
        context: EnumeratingContext,
        step: Step,
        states: list[MergedState],
        weights: StateWeights,
        work_budget: WorkBudget,
    ) -> tuple[list[MergedState], StateWeights]:
        """Return the merged states after `step`, and their weights."""
        successors: list[MergedState] = []
        indexes_by_key: dict[object, int] = {}
        roots: dict[int, LossNode] = {}  # by region; the states in one region share their loss nodes
        transitions_by_state: list[dict[LossNode, dict[int, dict[Trace, float]]]] = []
        for state in states:
            transitions: dict[LossNode, dict[int, dict[Trace, float]]] = {}
            has_next_path = True
            while has_next_path:
                node = self._run_path(context, step, state, work_budget)
                if node not in transitions:
                    transitions[node] = {}
                    if node.region not in roots:
                        roots[node.region] = LossNode(node.regions, None, None, node.mask)
                    roots[node.region].mask |= node.mask
                self._extract_unread_conditions(context)
                key = (node.region, self._build_state_key(context.pool))
                index = indexes_by_key.setdefault(key, len(successors))
                if index == len(successors):
                    successors.append(
                        MergedState([unit.dump_state() for unit in self.units], roots[node.region], 0)
                    )
                successors[index].mask |= node.mask
                traces = transitions[node].setdefault(index, {})
                trace = (context.hit, context.critical, context.outcome_sets)
                if trace not in traces:
                    self._outcome_index.get_trace_outcomes(trace)
                traces[trace] = traces.get(trace, 0.0) + context.probabilities[-1]
                has_next_path = context.advance_path()
            transitions_by_state.append(transitions)
            work_budget.completed_state_count += 1
        if len(successors) == 1 and successors[0].root.mask == 1 and not self._outcome_index.indexes:
            return successors, weights  # nothing random has happened yet

        from wreckoner.analysis.probability.weight_matrices import MatrixWeights, limit_blas_threads

        if not isinstance(weights, MatrixWeights):
            self._exit_stack.enter_context(limit_blas_threads())
            weights = MatrixWeights.create_initial()
        successor_roots = [successor.root for successor in successors]
        return successors, weights.apply_step(transitions_by_state, successor_roots, self._outcome_index)

    def _extract_unread_conditions(self, context: EnumeratingContext) -> None:
        """Record conditions that no later step reads as outcomes, to exclude them from the state key."""
        names = () if context.pool is None else context.pool.extract_unread_conditions()
        if names:
            if names not in self._extracted_outcome_sets:
                self._extracted_outcome_sets[names] = OutcomeProbabilities(
                    UNREAD_CONDITION, dict.fromkeys(names, 1.0)
                )
            context.outcome_sets += (self._extracted_outcome_sets[names],)

    def _build_state_key(self, pool: PointPool | None) -> object:
        """Return a key for the units' current states, ignoring the ids and causes of effects."""
        if pool is not None:
            return pool.build_state_key()
        return encode(
            [
                (
                    replace(state, effects=(), last_effect=0),
                    [(effect.kind, effect.part, effect.amount, effect.mods) for effect in state.effects],
                )
                for state in [unit.dump_state() for unit in self.units]
            ]
        )

    def _enumerate_last_step(
        self,
        context: EnumeratingContext,
        step: Step,
        states: list[MergedState],
        weights: StateWeights,
        work_budget: WorkBudget,
    ) -> None:
        self._outcome_totals = dict(enumerate(weights.get_outcome_totals()))
        # For each reported unit, loss node and loss outside the pool: the factor of each state's weights.
        damage_factors: dict[tuple[UnitTotals, LossNode, int], dict[int, float]] = {}
        for state_index, state in enumerate(states):
            traces_by_node, results = self._collect_results(context, step, state, work_budget)
            nodes = list(traces_by_node)
            joint_by_node = dict(
                zip(nodes, weights.compute_joint_probabilities(state_index, nodes), strict=True)
            )
            for node, traces in traces_by_node.items():
                self._add_outcomes(traces, joint_by_node[node])
            for result, probability in results.items():
                totals, node, final_state, _, _ = result
                if node_probability := joint_by_node[node][TOTAL_INDEX]:
                    totals.add_final_state(final_state, probability * node_probability)
                    self._add_unread_conditions(result, probability, joint_by_node[node])
                    factors = damage_factors.setdefault((totals, node, final_state[0]), {})
                    factors[state_index] = factors.get(state_index, 0.0) + probability
        for (totals, node, other_loss), factors in damage_factors.items():
            for pool_loss, probability in weights.compute_loss_distribution(node, factors).items():
                totals.add_damage(other_loss + pool_loss, probability)

    def _collect_results(
        self, context: EnumeratingContext, step: Step, state: MergedState, work_budget: WorkBudget
    ) -> tuple[dict[LossNode, dict[Trace, float]], dict[PathResult, float]]:
        """Return the trace and result probabilities of `step`, excluding the loss nodes' probabilities."""
        traces_by_node: dict[LossNode, dict[Trace, float]] = {}
        results: dict[PathResult, float] = {}
        has_next_path = True
        while has_next_path:
            node = self._run_path(context, step, state, work_budget)
            probability = context.probabilities[-1]
            pool_loss = node.regions.initial_points - context.pool_points
            ended_conditions = () if context.pool is None else context.pool.list_ended_conditions()
            for totals in self.unit_totals:
                final_state = totals.get_final_state(pool_loss)
                result = (totals, node, final_state, ended_conditions, context.unread_save_outcomes)
                results[result] = results.get(result, 0.0) + probability
            traces = traces_by_node.setdefault(node, {})
            trace = (context.hit, context.critical, context.outcome_sets)
            traces[trace] = traces.get(trace, 0.0) + probability
            has_next_path = context.advance_path()
        work_budget.completed_state_count += 1
        return traces_by_node, results

    def _add_unread_conditions(
        self, result: PathResult, probability: float, joint_probabilities: list[float]
    ) -> None:
        """Add the conditions recorded as outcomes, except those present or ended in `result`."""
        totals, _, final_state, ended_conditions, save_outcomes = result
        for name, index in self._outcome_index.condition_indexes.items():
            if name not in final_state[4] and name not in ended_conditions:
                prior_probability = joint_probabilities[index] if index < len(joint_probabilities) else 0.0
                failure_probability = (
                    0.0 if save_outcomes is None else save_outcomes.probabilities.get(name, 0.0)
                )
                new_probability = (joint_probabilities[TOTAL_INDEX] - prior_probability) * failure_probability
                totals.add_condition(name, probability * (prior_probability + new_probability))

    def _add_outcomes(self, traces: dict[Trace, float], joint_probabilities: list[float]) -> None:
        """Add the first occurrence in the command of each outcome in `traces`."""
        totals, total_probability = self._outcome_totals, joint_probabilities[TOTAL_INDEX]
        for trace, probability in traces.items():
            for index, conditional_probability in self._outcome_index.get_trace_outcomes(trace):
                prior_probability = joint_probabilities[index] if index < len(joint_probabilities) else 0.0
                totals[index] = (
                    totals.get(index, 0.0)
                    + (total_probability - prior_probability) * probability * conditional_probability
                )

    def sample_paths(self, plan: Plan[RuleContext], sample_count: int) -> PathAggregator:
        context = TracingSamplingContext(self.state, self.preset_choices, 0)
        context.subject = plan.target
        trace_counts: dict[Trace, int] = {}
        final_state_counts: dict[tuple[UnitTotals, FinalState], int] = {}
        for _ in range(sample_count):
            self._restore_units(self._initial_states)
            context.reset_run()
            plan.run(context)
            for totals in self.unit_totals:
                key = (totals, totals.get_final_state(0))
                final_state_counts[key] = final_state_counts.get(key, 0) + 1
            trace = (context.hit, context.critical, context.outcome_sets)
            trace_counts[trace] = trace_counts.get(trace, 0) + 1
        self.run_count = sample_count
        self._add_outcomes({trace: count / sample_count for trace, count in trace_counts.items()}, [1.0])
        for (totals, final_state), count in final_state_counts.items():
            totals.add_final_state(final_state, count / sample_count)
            totals.add_damage(final_state[0], count / sample_count)
        self._restore_units(self._initial_states)
        return self
