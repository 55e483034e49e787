"""The `RuleContext` of exact odds. It enumerates every answer, and the rule is rerun for each path."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from wreckoner.dice import Dice, create_dice
from wreckoner.engine.checks import Check, Choice
from wreckoner.engine.clock import Duration, parse_duration
from wreckoner.engine.context import CompositeCheck, RuleContext
from wreckoner.engine.enumeration import branches
from wreckoner.engine.enumeration.branches import UNREAD_CONDITION, Branches, OutcomeProbabilities
from wreckoner.engine.enumeration.budget import BudgetExceededError
from wreckoner.engine.enumeration.choices import DefaultChoices
from wreckoner.engine.enumeration.losses import LossBand, LossNode, build_bands
from wreckoner.engine.game import IMPACT_ALL, IMPACT_LATER_ATTACKS, IMPACT_NONE
from wreckoner.engine.state import EncounterState
from wreckoner.engine.tables import Row, Table
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal

MAX_PATH_DEPTH: Final = 60  # a longer path indicates a loop in the tables, which cannot be enumerated


class EnumeratingContext(RuleContext):
    def __init__(self, state: EncounterState, preset_choices: DefaultChoices) -> None:
        super().__init__(state)
        self.preset_choices = preset_choices
        self.is_last_step = True  # if True, effects on later attacks need no branches
        self.min_impact_scope = IMPACT_LATER_ATTACKS  # of the rows that are applied before the last step
        self.outcome_sets: tuple[OutcomeProbabilities, ...] = ()
        self.unread_save_outcomes: OutcomeProbabilities | None = None  # also in `outcome_sets`
        self.answers: list[Any] = []
        self.probabilities: list[float] = [1.0]  # of reaching each roll; the last is the whole path's
        self.branch_stack: list[Branches] = []
        self.branch_indexes: list[int] = []
        self.cursor = 0
        self.path_length = 0
        self.pool_points = 0  # the value that the pool has after the latest `roll_loss`
        self._loss_node: LossNode | None = None
        self._loss_mask = 0  # the possible total losses at the start of the run; 0 if all of the root's are
        self._unread_save_cache: dict[tuple[str, Dice, int], OutcomeProbabilities] = {}
        self._band_cache: dict[object, list[LossBand]] = {}
        self._row_branch_cache: dict[tuple[Table, str, bool], Branches] = {}
        self._independent_outcome_cache: dict[tuple[str, int, str], OutcomeProbabilities] = {}

    def set_remaining_step_count(self, step_count: int) -> None:
        self.is_last_step = step_count == 0
        if self.pool is not None:
            self.pool.remaining_step_count = step_count

    def set_loss_node(self, root: LossNode, mask: int) -> None:
        """Start a run at `root`, restricted to the total losses in `mask`. The pool must be in its region."""
        self._loss_node, self._loss_mask = root, 0 if mask == root.mask else mask
        if self.pool is not None:
            self.pool_points = self.pool.get_points()

    def get_loss_node(self) -> LossNode:
        """Return the `LossNode` of the current path, including any value that a rule assigned to the pool."""
        node, pool = self._loss_node, self.pool
        assert node is not None
        if pool is not None and pool.get_points() != self.pool_points:
            self.pool_points = pool.get_points()
            node = self._loss_node = node.get_constant_child(self.pool_points)
        return node

    def reset_run(self) -> None:
        """Prepare to run the rule along the current path."""
        self.cursor = self.depth = 0
        self.hit = self.critical = False
        self.outcome_sets, self.unread_save_outcomes = (), None
        # The choices before the last replayed answer were recorded in an earlier run.
        self.accepts_choices = not self.path_length or bool(self.preset_choices.provided)
        if self.preset_choices.used_table_ids:
            self.preset_choices.used_table_ids.clear()

    def advance_path(self) -> bool:
        """Advance to the next path. Return False if all paths have been enumerated."""
        level = self.path_length - 1
        while level >= 0:
            alternatives, index = self.branch_stack[level], self.branch_indexes[level] + 1
            if index < len(alternatives):
                self.branch_indexes[level] = index
                self.answers[level], probability = alternatives[index]
                self.probabilities[level + 1] = self.probabilities[level] * probability
                self.path_length = level + 1
                return True
            del (
                self.branch_stack[level],
                self.branch_indexes[level],
                self.answers[level],
                self.probabilities[level + 1],
            )
            level -= 1
        self.path_length = 0
        return False

    def estimate_progress(self) -> float:
        """Return the fraction of paths before the current one, assuming subtrees of equal size."""
        fraction = 0.0
        for index in reversed(range(self.path_length)):
            fraction = (self.branch_indexes[index] + fraction) / len(self.branch_stack[index])
        return fraction

    def _replay_answer(self) -> Any:
        cursor = self.cursor
        self.cursor = cursor + 1
        if cursor + 1 == self.path_length:
            self.accepts_choices = True
        return self.answers[cursor]

    def _push_branches(self, alternatives: Branches) -> Any:
        if self.path_length >= MAX_PATH_DEPTH:
            raise BudgetExceededError
        answer, probability = alternatives[0]
        self.branch_stack.append(alternatives)
        self.branch_indexes.append(0)
        self.answers.append(answer)
        self.probabilities.append(self.probabilities[-1] * probability)
        self.cursor = self.path_length = self.path_length + 1
        return answer

    def _branch_on_total(self, dice: Dice, boundaries: tuple[int, ...] | None) -> int:
        """Branch on each total of `dice`, or on each band between `boundaries`. Return the first total."""
        try:
            total: int = self._push_branches(
                dice.get_outcomes() if boundaries is None else branches.build_band_branches(dice, boundaries)
            )
        except Refusal:
            raise BudgetExceededError from None
        return total

    def roll(self, label: str, dice: Dice, unit: Unit | None) -> int:
        total: int = (
            self._replay_answer() if self.cursor < self.path_length else self._branch_on_total(dice, None)
        )
        return total

    def roll_amount(self, label: str, dice: Dice, unit: Unit | None, thresholds: tuple[int, ...] = ()) -> int:
        if self.cursor < self.path_length or not self.is_last_step:
            return self.roll(label, dice, unit)
        return self._branch_on_total(dice, (1, *thresholds))

    def roll_loss(self, dice: Dice, compute_loss: Callable[[int], int], boundaries: tuple[int, ...]) -> int:
        answer: tuple[LossNode, int, int, int] = (
            self._replay_answer()
            if self.cursor < self.path_length
            else self._push_loss_branches(
                self.get_loss_node().get_roll_branches(self._get_bands(dice, compute_loss, boundaries))
            )
        )
        self._loss_node, points_before, total, self.pool_points = answer
        assert self.pool is not None
        self.pool.set_points(points_before)
        return total

    def _push_loss_branches(self, alternatives: Branches) -> Any:
        """Push each branch in `alternatives` whose loss node is reachable from the current state."""
        if self._loss_mask and len(alternatives) > 1:
            reachable = []
            for branch in alternatives:
                node: LossNode = branch[0][0]
                if node.get_origin_mask() & self._loss_mask:
                    reachable.append(branch)
            alternatives = tuple(reachable)
        return self._push_branches(alternatives)

    def _get_bands(
        self, dice: Dice, compute_loss: Callable[[int], int], boundaries: tuple[int, ...]
    ) -> list[LossBand]:
        try:
            outcomes = dice.get_outcomes()
        except Refusal:
            raise BudgetExceededError from None
        losses = [compute_loss(total) for total, _ in outcomes]
        key = (dice, tuple(losses), boundaries)
        bands = self._band_cache.get(key)
        if bands is None:
            rolls = LossBand()
            rolls.totals, rolls.losses = [total for total, _ in outcomes], losses
            rolls.probabilities = [probability for _, probability in outcomes]
            bands = self._band_cache[key] = build_bands(rolls, boundaries)
        return bands

    def resolve_loss(self, loss: int, boundaries: Sequence[int] | None) -> int:
        node = self.get_loss_node()
        if node.band is None:  # the pool's value is known, so `loss` is exact
            return loss
        answer: tuple[LossNode, int] = (
            self._replay_answer()
            if self.cursor < self.path_length
            else self._push_loss_branches(node.get_band_branches(boundaries))
        )
        self._loss_node = answer[0]
        return answer[1]

    def roll_unread_save(self, save: Check, condition: str) -> bool:
        key = (condition, save.dice, save.required_roll)
        outcome_set = self._unread_save_cache.get(key)
        if outcome_set is None:
            failure_probability = sum(
                [
                    probability
                    for total, probability in save.dice.get_outcomes()
                    if total < save.required_roll
                ],
                0.0,
            )
            outcome_set = OutcomeProbabilities(UNREAD_CONDITION, {condition: failure_probability})
            self._unread_save_cache[key] = outcome_set
        self.unread_save_outcomes = outcome_set
        self.outcome_sets += (outcome_set,)
        return True

    def roll_margin(self, check: Check, unit: Unit | None, thresholds: Sequence[int]) -> int:
        if self.cursor < self.path_length:
            natural: int = self._replay_answer()
        else:
            natural = self._branch_on_total(
                check.dice, tuple([check.required_roll + boundary for boundary in thresholds])
            )
        return natural - check.required_roll

    def roll_check_result(self, check: Check, unit: Unit | None) -> int:
        if self.cursor < self.path_length:
            return check.get_result(self._replay_answer())
        return check.get_result(
            self._branch_on_total(
                check.dice, (check.required_roll, max(check.required_roll, check.critical_threshold))
            )
        )

    def roll_check(self, check: Check, unit: Unit | None) -> bool:
        natural: int = (
            self._replay_answer()
            if self.cursor < self.path_length
            else self._branch_on_total(check.dice, (check.required_roll,))
        )
        return natural >= check.required_roll

    def roll_unbranched_check(self, check: Check, unit: Unit | None) -> bool:
        return True

    def roll_final_check(self, check: Check, unit: Unit | None) -> bool:
        return self.is_last_step or self.roll_check(check, unit)

    def resolve_composite_check(self, composite_check: CompositeCheck, unit: Unit) -> int:
        result: int = (
            self._replay_answer()
            if self.cursor < self.path_length
            else self._push_branches(self._enumerate_check_results(composite_check, unit))
        )
        return result

    def _enumerate_check_results(self, composite_check: CompositeCheck, unit: Unit) -> Branches:
        nested_context = EnumeratingContext(self.state, self.preset_choices)
        results: dict[int, float] = {}
        has_next_path = True
        while has_next_path:
            nested_context.cursor = 0
            result = composite_check.roll_result(nested_context, unit)
            results[result] = results.get(result, 0.0) + nested_context.probabilities[-1]
            has_next_path = nested_context.advance_path()
        return tuple(results.items())

    def roll_percentile(self, label: str, percent: int, unit: Unit | None) -> bool:
        total: int = (
            self._replay_answer()
            if self.cursor < self.path_length
            else self._branch_on_total(create_dice(1, 100), (percent + 1,))
        )
        return total <= percent

    def roll_independent_chance(self, label: str, percent: int, unit: Unit) -> bool:
        key = (label, percent, unit.name)
        outcome_set = self._independent_outcome_cache.get(key)
        if outcome_set is None:
            outcome_set = self._independent_outcome_cache[key] = OutcomeProbabilities(
                unit.name, {label: min(max(percent, 0), 100) / 100}
            )
        self.outcome_sets += (outcome_set,)
        return False

    def roll_duration(self, text: str, unit: Unit | None) -> Duration | None:
        if not text:
            return None
        dice, time_unit = parse_duration(text)
        return Duration(dice.low, time_unit)

    def roll_table_row(self, table: Table, unit: Unit | None) -> Row:
        preset_row = self.preset_choices.take_preset_row(table) if self.preset_choices.provided else None
        branch: tuple[Row, OutcomeProbabilities] = (
            self._replay_answer()
            if self.cursor < self.path_length
            else self._push_branches(self._get_row_branches(table, unit, preset_row))
        )
        self.outcome_sets += (branch[1],)
        return branch[0]

    def _get_row_branches(self, table: Table, unit: Unit | None, preset_row: Row | None) -> Branches:
        name = "" if unit is None else unit.name
        if preset_row is not None:
            outcomes = OutcomeProbabilities(name, {branches.format_row_name(table, preset_row): 1.0})
            return (((preset_row, outcomes), 1.0),)
        key = (table, name, self.is_last_step)
        if key not in self._row_branch_cache:
            min_impact_scope = IMPACT_ALL if self.is_last_step else self.min_impact_scope
            has_modifying_parts = unit is not None and unit.has_modifying_parts
            if has_modifying_parts and self.pool is not None:
                has_modifying_parts = self.pool.has_relevant_parts()
            tables, depth = self.state.get_tables(unit), branches.MAX_LINK_DEPTH
            if self.preset_choices.provided:  # any row may lead to a preset choice
                min_impact_scope, depth = IMPACT_NONE, 0
            self._row_branch_cache[key] = branches.build_row_branches(
                self.state.game, tables, table, name, min_impact_scope, has_modifying_parts, depth
            )
        return self._row_branch_cache[key]

    def resolve_choice(self, choice: Choice, unit: Unit | None) -> str:
        if self.accepts_choices or choice.allows_multiple:  # the default bystanders may be ignored
            return self.preset_choices.resolve_choice(choice)
        return choice.default
