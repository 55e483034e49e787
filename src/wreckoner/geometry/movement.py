"""Movement modes and the cost of a step (M8, M9)."""

from collections.abc import Sequence
from typing import Final

from wreckoner.geometry.grid import HEAVY_COVER, WALL, WATER, Cell, Grid
from wreckoner.geometry.hexes import FACING_OFFSETS, get_direction

WALKER: Final = 0
FLIER: Final = 1
GROUND_VEHICLE: Final = 2
VESSEL: Final = 3
MODE_NAMES: Final = ("walk", "fly", "drive", "sail")

MAX_LEVEL_CHANGE: Final = 2
MAX_STEP_COST: Final = 5
UNLIMITED_COST: Final = 1_000_000

# Every cached step list shares these (offset, cost) pairs, indexed by facing and cost.
_STEPS: Final = [[(offset, cost) for cost in range(MAX_STEP_COST + 1)] for offset in FACING_OFFSETS]


class Path:
    """A sequence of adjacent `hexes`, including the start, and its total `cost`."""

    def __init__(self, hexes: list[int], cost: int) -> None:
        self.hexes: Final = hexes
        self.cost: Final = cost

    def get_final_facing(self, initial_facing: int) -> int:
        """Return the direction of the last step (M8), or `initial_facing` if the path has no step."""
        return get_direction(self.hexes[-2], self.hexes[-1]) if len(self.hexes) > 1 else initial_facing


def can_enter_cell(cell: Cell, mode: int) -> bool:
    """Return whether a unit with movement `mode` can occupy the terrain of `cell`."""
    terrain = cell.terrain
    if mode == VESSEL:
        return terrain is WATER
    if mode == GROUND_VEHICLE and (terrain is WATER or terrain is HEAVY_COVER):
        return False
    return terrain is not WALL


def get_step_cost(grid: Grid, start: int, end: int, mode: int) -> int:
    """Return the cost of the step from `start` to the adjacent hex `end`, or 0 if it is illegal."""
    start_cell, end_cell = grid.find_cell(start), grid.find_cell(end)
    if start_cell is None or end_cell is None:
        return 0
    if mode == FLIER:
        return 1
    climb = end_cell.elevation - start_cell.elevation
    if abs(climb) > MAX_LEVEL_CHANGE or not can_enter_cell(end_cell, mode):
        return 0
    return end_cell.terrain.entry_cost + max(climb, 0)


def can_end_move(grid: Grid, index: int, blocked: Sequence[int], pass_through: Sequence[int]) -> bool:
    """Return whether a move can end in the entered hex `index`: the hex is unoccupied and is not a wall."""
    return index not in blocked and index not in pass_through and grid.get_cell(index).terrain is not WALL


def get_impassable_hexes(mode: int, blocked: Sequence[int]) -> Sequence[int]:
    """Return the hexes of `blocked` that `mode` cannot pass through: a flier ignores units (M9)."""
    return () if mode == FLIER else blocked


class StepTable:
    """The legal steps out of each hex, or into each hex if `is_reversed`, cached on the grid."""

    def __init__(self, grid: Grid, mode: int, is_reversed: bool = False) -> None:
        self._grid: Final = grid
        self._mode: Final = mode
        self._is_reversed: Final = is_reversed
        self._cache: Final = grid.step_caches.setdefault(2 * mode + int(is_reversed), {})

    def get_steps(self, index: int) -> list[tuple[int, int]]:
        """Return the offset to the adjacent hex, and the cost, of each legal step."""
        steps = self._cache.get(index)
        if steps is None:
            steps = []
            for facing in range(6):
                neighbor = index + FACING_OFFSETS[facing]
                start, end = (neighbor, index) if self._is_reversed else (index, neighbor)
                cost = get_step_cost(self._grid, start, end, self._mode)
                if cost:
                    steps.append(_STEPS[facing][cost])
            self._cache[index] = steps
        return steps


class BucketQueue:
    """A priority queue for small non-negative integer priorities. `buckets[priority]` lists the items."""

    def __init__(self, first_item: int) -> None:
        self.buckets: Final[list[list[int]]] = [[first_item]]

    def push_item(self, item: int, priority: int) -> None:
        buckets = self.buckets
        while len(buckets) <= priority:
            buckets.append([])
        buckets[priority].append(item)
