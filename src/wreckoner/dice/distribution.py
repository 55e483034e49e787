"""Exact distributions and means. The cost is estimated from the syntax tree before any computation."""

from math import fsum, isqrt

from wreckoner.dice.limits import MAX_STEPS, MAX_TOTALS
from wreckoner.dice.syntax_tree import BinaryOperationNode, ExpressionNode, Group, format_expression
from wreckoner.dice.weights import (
    Weights,
    combine_weights,
    compute_sum_weights,
    convolve,
    estimate_convolution_steps,
    estimate_sum_steps,
)
from wreckoner.errors import Refusal


def compute_outcomes(node: ExpressionNode) -> tuple[tuple[int, float], ...]:
    _require_within_limits(node, [node])
    weights = _compute_weights(node)
    total_weight = fsum(weights.values())
    return tuple([(total, weights[total] / total_weight) for total in sorted(weights)])


def compute_mean(node: ExpressionNode) -> float:
    _require_within_limits(node, _list_distribution_nodes(node))
    return _compute_node_mean(node)


def _has_simple_mean(node: ExpressionNode) -> bool:
    if isinstance(node, BinaryOperationNode):
        return node.symbol != "/"
    return not isinstance(node, Group) or node.kept_count == node.count


def _list_distribution_nodes(node: ExpressionNode) -> list[ExpressionNode]:
    if not _has_simple_mean(node):
        return [node]
    return (
        _list_distribution_nodes(node.left) + _list_distribution_nodes(node.right)
        if isinstance(node, BinaryOperationNode)
        else []
    )


def _compute_node_mean(node: ExpressionNode) -> float:
    if not _has_simple_mean(node):
        weights = _compute_weights(node)
        return fsum(total * weight for total, weight in weights.items()) / fsum(weights.values())
    if isinstance(node, BinaryOperationNode):
        # Adding zero turns the -0.0 of a product into 0.0.
        return float(node.apply(_compute_node_mean(node.left), _compute_node_mean(node.right))) + 0.0
    return (node.low + node.high) / 2


def _compute_weights(node: ExpressionNode) -> Weights:
    if isinstance(node, Group):
        if node.kept_count < node.count:
            return _compute_pool_weights(node)
        return dict(enumerate(compute_sum_weights(node.count, node.sides), node.low))
    if not isinstance(node, BinaryOperationNode):
        return {node.low: 1.0}
    left, right = _compute_weights(node.left), _compute_weights(node.right)
    if not _is_convolution_faster(node, len(left) * len(right)):
        return combine_weights(node.apply, left, right)
    left_totals = range(node.left.low, node.left.high + 1)
    right_totals = range(node.right.low, node.right.high + 1)[:: 1 if node.symbol == "+" else -1]
    sums = convolve(
        [left.get(left_total, 0.0) for left_total in left_totals],
        [right.get(right_total, 0.0) for right_total in right_totals],
    )
    # A zero weight may be an impossible total or an underflow, so outcomes are counted separately.
    outcome_counts = convolve(
        [(left_total in left) / len(left) for left_total in left_totals],
        [(right_total in right) / len(right) for right_total in right_totals],
    )
    return {node.low + offset: weight for offset, weight in enumerate(sums) if outcome_counts[offset]}


def _compute_pool_weights(group: Group) -> Weights:
    from icepool import Die  # type: ignore[import-untyped]

    die = Die(range(1, group.sides + 1))  # a new instance, so that icepool's caches are freed with it
    pool = (die.highest if group.keeps_highest else die.lowest)(group.count, group.kept_count)
    total_weight = pool.denominator()
    return {total: outcome_count / total_weight for total, outcome_count in pool.items()}


def _estimate_pool_steps(group: Group) -> int:
    """Return an upper bound fitted to the timings of icepool, which has a fast path for keeping one die."""
    count, sides, kept_count = group.count, group.sides, group.kept_count
    if kept_count == 1:
        return sides * (15 + isqrt((count * sides.bit_length()) ** 3) // 5000)
    selection_steps = sides**2 * kept_count * (3 * kept_count + kept_count**2 // 20 + count)
    return selection_steps + count**2 * (2 + sides // 6)


def _estimate_operation_steps(node: BinaryOperationNode) -> int:
    return 2 * estimate_convolution_steps(node.left.span, node.right.span) + 3 * node.span


def _is_convolution_faster(node: BinaryOperationNode, pair_count: int) -> bool:
    return node.symbol in "+-" and _estimate_operation_steps(node) < pair_count


def _estimate_cost(node: ExpressionNode) -> tuple[int, int]:
    """Return upper bounds on the total count and the step count of `_compute_weights(node)`."""
    if isinstance(node, Group):
        if node.kept_count < node.count:
            return node.span, _estimate_pool_steps(node)
        return node.span, estimate_sum_steps(node.count, node.sides)
    if not isinstance(node, BinaryOperationNode):
        return 1, 0
    left_count, left_steps = _estimate_cost(node.left)
    right_count, right_steps = _estimate_cost(node.right)
    pair_count = left_count * right_count
    total_count = min(pair_count, node.span)
    steps = _estimate_operation_steps(node) if _is_convolution_faster(node, pair_count) else pair_count
    return total_count, left_steps + right_steps + steps + total_count


def _require_within_limits(node: ExpressionNode, subtrees: list[ExpressionNode]) -> None:
    costs = [_estimate_cost(subtree) for subtree in subtrees]
    if any(totals > MAX_TOTALS for totals, _ in costs) or sum(steps for _, steps in costs) > MAX_STEPS:
        raise Refusal(
            "dice_work_limit",
            "Dice {dice:quote}: the exact odds pass the work limit of {max_totals:,} totals or "
            "{max_steps:,} steps; use fewer or smaller dice. They can still be rolled.",
            dice=format_expression(node),
            max_totals=MAX_TOTALS,
            max_steps=MAX_STEPS,
        )
