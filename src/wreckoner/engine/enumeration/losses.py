"""The distribution of the points that a `PointPool` has lost, along each path of an enumeration.

A damage roll branches once for each band of losses that the rule treats alike and each region of the pool
that can result, instead of once for each total. A region is an interval between the pool's thresholds.
A set of losses is a bit mask, in which bit `n` stands for a total loss of `n` points.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, Final

from wreckoner.engine.enumeration.branches import Branches
from wreckoner.engine.point_pool import PointPool

MAX_TOTAL_LOSS: Final = 1 << 17  # limits the size of a bit mask


class LossRangeError(Exception):
    """Raised when a total loss is outside 0 to `MAX_TOTAL_LOSS`, which requires per-value enumeration."""


class LossBand:
    """The outcomes of a damage roll that are equivalent for a rule, stored as three parallel lists."""

    def __init__(self) -> None:
        self.totals: list[int] = []
        self.losses: list[int] = []
        self.probabilities: list[float] = []


def build_bands(rolls: LossBand, boundaries: Sequence[int]) -> list[LossBand]:
    """Partition `rolls` by loss. Each of the ascending `boundaries` starts a band."""
    bands: dict[int, LossBand] = {}
    for index, loss in enumerate(rolls.losses):
        band_index = bisect_right(boundaries, loss)
        band = bands.get(band_index)
        if band is None:
            band = bands[band_index] = LossBand()
        band.totals.append(rolls.totals[index])
        band.losses.append(loss)
        band.probabilities.append(rolls.probabilities[index])
    return list(bands.values())


class LossRegions:
    """The regions of a pool that starts with `initial_points`, as intervals of its total loss."""

    def __init__(self, pool: PointPool | None) -> None:
        self.initial_points = 0 if pool is None else pool.get_points()
        thresholds = () if pool is None else pool.thresholds
        losses = [self.initial_points - threshold for threshold in thresholds]
        self.starts = sorted({0, *[loss for loss in losses if 0 < loss <= MAX_TOTAL_LOSS]})
        self.ends = [*self.starts[1:], MAX_TOTAL_LOSS + 1]  # exclusive
        stops_at_zero = pool is not None and pool.stops_at_zero
        # A larger total loss is clamped to this. Without clamping, it is out of range.
        self.max_loss = self.initial_points if stops_at_zero else MAX_TOTAL_LOSS + 1

    def get_region(self, total_loss: int) -> int:
        return bisect_right(self.starts, total_loss) - 1

    def shift_mask(self, mask: int, loss: int) -> int:
        """Return the mask of total losses produced by adding `loss` to each total loss in `mask`."""
        max_loss = self.max_loss
        highest = mask.bit_length() - 1 + loss
        if min(highest, max_loss) > MAX_TOTAL_LOSS:
            raise LossRangeError
        if highest <= max_loss:
            return mask << loss
        return ((mask << min(loss, max_loss)) & ((1 << max_loss) - 1)) | (1 << max_loss)

    def unshift_mask(self, mask: int, band: LossBand) -> int:
        """Return the mask of total losses that become a member of `mask` after adding a loss in `band`."""
        if mask >> self.max_loss:
            mask |= -1 << self.max_loss  # every larger sum is clamped to `max_loss`
        origins = 0
        for loss in band.losses:
            origins |= mask >> min(loss, self.max_loss)
        return origins

    def restrict_mask(self, mask: int, region: int) -> int:
        if region + 1 < len(self.starts):
            mask &= (1 << self.ends[region]) - 1
        return mask >> self.starts[region] << self.starts[region]


class LossNode:
    """The set `mask` of total losses, all in `region`, that are possible after a path's damage rolls.

    The node adds a loss from `band` to `parent`. If `band` is None, a rule has set the pool to the value
    in `mask`. If `parent` is None, the node starts a step. Paths with equal damage rolls share nodes.
    """

    def __init__(
        self, regions: LossRegions, parent: LossNode | None, band: LossBand | None, mask: int
    ) -> None:
        self.regions = regions
        self.parent = parent
        self.band = band
        self.mask = mask
        self.region = regions.get_region(mask.bit_length() - 1)
        self._origin_mask = 0
        self._branch_cache: dict[object, Branches] = {}
        self._constant_children: dict[int, LossNode] = {}
        self._distribution: dict[int, float] | None = None

    def get_origin_mask(self) -> int:
        """Return the total losses at the start of the step from which this node can be reached."""
        if not self._origin_mask:
            node, mask = self, self.mask
            while node.parent is not None:
                mask = node.parent.mask & (
                    -1 if node.band is None else self.regions.unshift_mask(mask, node.band)
                )
                node = node.parent
            self._origin_mask = mask
        return self._origin_mask

    def get_constant_child(self, points: int) -> LossNode:
        """Return the node that follows this one if a rule sets the pool to `points`."""
        child = self._constant_children.get(points)
        if child is None:
            total_loss = self.regions.initial_points - points
            if not 0 <= total_loss <= MAX_TOTAL_LOSS:
                raise LossRangeError
            child = self._constant_children[points] = LossNode(self.regions, self, None, 1 << total_loss)
        return child

    def get_roll_branches(self, bands: list[LossBand]) -> Branches:
        """Return a branch for each pair of a band in `bands` and a region reachable through that band.

        A branch's probability is stored in its node. The branch's answer is the node and one example: the
        points before the roll, the total rolled, and the points after the roll.
        """
        branches = self._branch_cache.get(bands[0])
        if branches is None:
            branches = self._branch_cache[bands[0]] = tuple(
                [
                    (self._create_example(child, band), 1.0)
                    for band in bands
                    for child in self._create_children(band)
                ]
            )
        return branches

    def get_band_branches(self, boundaries: Sequence[int] | None) -> Branches:
        """Split this node at `boundaries` of its latest loss, or at every loss if `boundaries` is None.

        A branch's answer is a node and one example of that loss.
        """
        parent, band = self.parent, self.band
        assert parent is not None and band is not None
        branches = self._branch_cache.get(boundaries)
        if branches is None:
            bands = build_bands(band, sorted(band.losses) if boundaries is None else boundaries)
            branches = self._branch_cache[boundaries] = tuple(
                [
                    ((self if len(bands) == 1 else child, part.losses[0]), 1.0)
                    for part in bands
                    for child in parent._create_children(part)
                    if child.region == self.region
                ]
            )
        return branches

    def _create_children(self, band: LossBand) -> list[LossNode]:
        regions, mask = self.regions, 0
        for loss in band.losses:
            mask |= regions.shift_mask(self.mask, loss)
        masks = [regions.restrict_mask(mask, region) for region in range(self.region, len(regions.starts))]
        return [LossNode(regions, self, band, region_mask) for region_mask in masks if region_mask]

    def _create_example(self, child: LossNode, band: LossBand) -> tuple[Any, ...]:
        """Return `child` with an example of its largest total loss, so that overkill is never missed."""
        regions, loss_after = self.regions, child.mask.bit_length() - 1
        for index in range(len(band.losses) - 1, -1, -1):
            loss_before = loss_after - band.losses[index]
            if loss_after == regions.max_loss:  # clamped, so any larger sum is an example too
                loss_before = max(loss_before, self.mask.bit_length() - 1)
            if loss_before >= 0 and self.mask >> loss_before & 1:
                initial_points = regions.initial_points
                return child, initial_points - loss_before, band.totals[index], initial_points - loss_after
        raise AssertionError("The mask of `child` has a total loss that `band` cannot produce.")

    def get_distribution(self) -> dict[int, float]:
        """Return the joint probability of each total loss and this node's rolls, given a root loss of 0."""
        if self._distribution is None:
            self._distribution = self._compute_distribution()
        return self._distribution

    def _compute_distribution(self) -> dict[int, float]:
        parent, band, regions = self.parent, self.band, self.regions
        if parent is None or band is None:
            return {
                self.mask.bit_length() - 1: 1.0 if parent is None else sum(parent.get_distribution().values())
            }
        start, end, max_loss = regions.starts[self.region], regions.ends[self.region], regions.max_loss
        distribution: dict[int, float] = {}
        for loss_before, probability in parent.get_distribution().items():
            for index, loss in enumerate(band.losses):
                total_loss = loss_before + loss if loss_before + loss < max_loss else max_loss
                if start <= total_loss < end:
                    distribution[total_loss] = (
                        distribution.get(total_loss, 0.0) + probability * band.probabilities[index]
                    )
        return distribution
