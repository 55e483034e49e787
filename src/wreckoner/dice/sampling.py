"""Batch sampling of dice expressions for the simulator."""

import numpy as np
from numpy.typing import NDArray

from wreckoner.dice.syntax_tree import BinaryOperationNode, ExpressionNode, Group

_MAX_BATCH_DICE = 1 << 20  # bounds memory, whatever the size of the group
_MULTINOMIAL_DICE_PER_SIDE = 20  # above this, sampling face counts is faster than sampling each die


def sample_totals(
    node: ExpressionNode, generator: np.random.Generator, sample_count: int
) -> NDArray[np.int64]:
    if isinstance(node, BinaryOperationNode):
        left = sample_totals(node.left, generator, sample_count)
        combined: NDArray[np.int64] = node.apply(left, sample_totals(node.right, generator, sample_count))
        return combined
    totals = np.full(sample_count, node.low, dtype=np.int64)
    if isinstance(node, Group):
        batch_size = _MAX_BATCH_DICE // node.count
        for start in range(0, sample_count, batch_size):
            totals[start : start + batch_size] = _sample_group(
                node, generator, min(batch_size, sample_count - start)
            )
    return totals


def _sample_group(group: Group, generator: np.random.Generator, sample_count: int) -> NDArray[np.int64]:
    if group.kept_count == group.count > _MULTINOMIAL_DICE_PER_SIDE * group.sides:
        face_counts = generator.multinomial(
            group.count, np.full(group.sides, 1 / group.sides), size=sample_count
        )
        return np.asarray(face_counts @ np.arange(1, group.sides + 1), dtype=np.int64)
    faces = generator.integers(1, group.sides + 1, size=(group.count, sample_count), dtype=np.int32)
    if group.kept_count < group.count:
        faces.sort(axis=0)
        faces = faces[-group.kept_count :] if group.keeps_highest else faces[: group.kept_count]
    return np.asarray(faces.sum(axis=0, dtype=np.int64))
