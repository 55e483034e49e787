"""Reachable hexes and minimum-cost paths for a unit with unrestricted turning (M8, M9).

`blocked` lists the hexes that only a flier can traverse (operational enemies), and `pass_through` the hexes
that any unit can traverse (allies and wrecks). A move cannot end in a hex of either collection. Neither
collection may contain the moving unit's own hex.
"""

from collections.abc import Sequence
from typing import Final

from wreckoner.geometry.grid import Grid
from wreckoner.geometry.hexes import FACING_OFFSETS, get_distance, get_sextant, get_vector
from wreckoner.geometry.movement import (
    UNLIMITED_COST,
    BucketQueue,
    Path,
    StepTable,
    can_end_move,
    can_enter_cell,
    get_impassable_hexes,
    get_step_cost,
)

MAX_CACHED_HEX_COUNT: Final = 400_000
_CACHE_ENTRY_OVERHEAD: Final = 8  # The memory of a key and an empty dictionary, in hexes.
_GOLDEN_RATIO_16_BIT: Final = 40503
_CLOCKWISE_FIRST: Final = [1, 0, 2, 5, 3, 4]
_COUNTERCLOCKWISE_FIRST: Final = [0, 1, 5, 2, 4, 3]


class ReachableSet:
    """The result of a search from `start`. `costs` is cached and must not be modified.

    `costs` contains every enterable hex, including `start` and the hexes in which a move cannot end.
    """

    def __init__(
        self,
        grid: Grid,
        start: int,
        mode: int,
        costs: dict[int, int],
        blocked: Sequence[int],
        pass_through: Sequence[int],
    ) -> None:
        self.start: Final = start
        self.costs: Final = costs
        self._grid: Final = grid
        self._mode: Final = mode
        self._blocked: Final = blocked
        self._pass_through: Final = pass_through

    def can_end_at(self, index: int) -> bool:
        return index in self.costs and can_end_move(self._grid, index, self._blocked, self._pass_through)

    def get_destinations(self, min_step_count: int = 0) -> dict[int, int]:
        """Return the cost of each legal destination, except `start`, with at least `min_step_count` steps."""
        if min_step_count > 1:
            step_counts = {self.start: 0}
            for index in self.sort_hexes_by_cost():
                step_counts[index] = step_counts[self.get_predecessor(index)] + 1
            costs = self.get_destinations()
            return {index: cost for index, cost in costs.items() if step_counts[index] >= min_step_count}
        return {
            index: cost
            for index, cost in self.costs.items()
            if cost and can_end_move(self._grid, index, self._blocked, self._pass_through)
        }

    def sort_hexes_by_cost(self) -> list[int]:
        """Return the keys of `costs` except `start`, ordered so that each hex follows its predecessor."""
        return sorted(self.costs, key=self.costs.__getitem__)[1:]

    def get_predecessor(self, index: int) -> int:
        """Return the hex before `index` on its path. `index` is a key of `costs` other than `start`.

        A straight line mixes steps in two facings. Ties are broken by comparing their ratio with a
        low-discrepancy sequence, which spreads both evenly along the path. The choice does not depend on the
        destination, so the predecessors form one tree, from which a client can draw any path.
        """
        facing, step_count, clockwise_step_count = get_sextant(self.start, index)
        distance = step_count + clockwise_step_count
        threshold = distance * _GOLDEN_RATIO_16_BIT & 0xFFFF
        is_clockwise_first = clockwise_step_count << 16 > threshold * distance
        for rotation in _CLOCKWISE_FIRST if is_clockwise_first else _COUNTERCLOCKWISE_FIRST:
            previous = index - FACING_OFFSETS[(facing + rotation) % 6]
            previous_cost = self.costs.get(previous, -1)
            if previous_cost >= 0:
                step_cost = get_step_cost(self._grid, previous, index, self._mode)
                if step_cost and previous_cost + step_cost == self.costs[index]:
                    return previous
        raise KeyError(index)

    def get_path(self, destination: int) -> Path | None:
        """Return the minimum-cost path to `destination`, or None if the move cannot end at `destination`."""
        if not self.can_end_at(destination):
            return None
        hexes = [destination]
        while hexes[-1] != self.start:
            hexes.append(self.get_predecessor(hexes[-1]))
        hexes.reverse()
        return Path(hexes, self.costs[destination])


def find_reachable(
    grid: Grid,
    start: int,
    mode: int,
    max_cost: int,
    blocked: Sequence[int] = (),
    pass_through: Sequence[int] = (),
    allow_one_step: bool = False,
) -> ReachableSet:
    """Return the hexes reachable within `max_cost`. With `allow_one_step`, one step may exceed it (M8)."""
    impassable = [
        index for index in get_impassable_hexes(mode, blocked) if get_distance(start, index) <= max_cost
    ]
    costs = _get_costs(grid, start, mode, max_cost, impassable, False)
    if allow_one_step:
        extra_costs = {
            start + offset: cost
            for offset, cost in StepTable(grid, mode).get_steps(start)
            if cost > max_cost and start + offset not in blocked
        }
        if extra_costs:
            costs = costs | extra_costs
    return ReachableSet(grid, start, mode, costs, blocked, pass_through)


def get_distance_field(grid: Grid, goal: int, mode: int, max_cost: int) -> dict[int, int]:
    """Return the cached, read-only path cost from each hex to `goal`, up to `max_cost`, ignoring units."""
    return _get_costs(grid, goal, mode, max_cost, [], True)


def find_path(
    grid: Grid,
    start: int,
    goal: int,
    mode: int,
    max_cost: int = UNLIMITED_COST,
    blocked: Sequence[int] = (),
    pass_through: Sequence[int] = (),
) -> Path | None:
    """Return the same path to `goal` as `find_reachable`, using a goal-directed search, or None."""
    if not can_end_move(grid, goal, blocked, pass_through) or not can_enter_cell(grid.get_cell(goal), mode):
        return None
    costs = _run_a_star_search(
        grid, start, goal, 0, [goal], mode, max_cost, get_impassable_hexes(mode, blocked)
    )
    return ReachableSet(grid, start, mode, costs, blocked, pass_through).get_path(goal)


def find_path_to_adjacent(
    grid: Grid,
    start: int,
    target: int,
    mode: int,
    max_cost: int = UNLIMITED_COST,
    blocked: Sequence[int] = (),
    pass_through: Sequence[int] = (),
) -> Path | None:
    """Return the minimum-cost path to an unoccupied hex adjacent to `target`, or None (M10, M14).

    The path ends at the first such hex and never enters `target`, even for a flier.
    Ties in cost are broken by the smallest distance from `start`.
    """
    if get_distance(start, target) == 1:
        return Path([start], 0)
    goals = [
        index
        for index in grid.get_neighbors(target)
        if can_end_move(grid, index, blocked, pass_through) and can_enter_cell(grid.get_cell(index), mode)
    ]
    if not goals:
        return None
    impassable = [target, *get_impassable_hexes(mode, blocked)]
    costs = _run_a_star_search(grid, start, target, 1, goals, mode, max_cost, impassable)
    candidates: list[tuple[int, int, int]] = []
    for goal in goals:
        if goal in costs:
            x, y = get_vector(start, goal)
            candidates.append((costs[goal], 3 * x * x + y * y, goal))
    if not candidates:
        return None
    return ReachableSet(grid, start, mode, costs, blocked, pass_through).get_path(min(candidates)[2])


def _get_costs(
    grid: Grid, start: int, mode: int, max_cost: int, impassable: list[int], is_reversed: bool
) -> dict[int, int]:
    key = (start, mode, max_cost, int(is_reversed), *sorted(impassable))
    costs = grid.search_cache.get(key)
    if costs is None:
        costs = _run_dijkstra_search(StepTable(grid, mode, is_reversed), start, max_cost, impassable)
        if grid.search_cache_hex_count >= MAX_CACHED_HEX_COUNT:
            grid.search_cache.clear()
            grid.search_cache_hex_count = 0
        grid.search_cache[key] = costs
        grid.search_cache_hex_count += len(costs) + len(impassable) + _CACHE_ENTRY_OVERHEAD
    return costs


def _run_dijkstra_search(
    table: StepTable, start: int, max_cost: int, impassable: list[int]
) -> dict[int, int]:
    """Run Dijkstra's algorithm. An `impassable` hex starts with a cost that no path can improve on."""
    costs = dict.fromkeys(impassable, -1)
    costs[start] = 0
    queue = BucketQueue(start)
    cost = 0
    while cost < len(queue.buckets) and cost < max_cost:
        for index in queue.buckets[cost]:
            if costs[index] != cost:
                continue
            for offset, step_cost in table.get_steps(index):
                neighbor, total = index + offset, cost + step_cost
                if total < costs.get(neighbor, max_cost + 1):
                    costs[neighbor] = total
                    queue.push_item(neighbor, total)
        cost += 1
    for index in impassable:
        if index != start:
            costs.pop(index, None)
    return costs


def _run_a_star_search(
    grid: Grid,
    start: int,
    center: int,
    radius: int,
    goals: list[int],
    mode: int,
    max_cost: int,
    impassable: Sequence[int],
) -> dict[int, int]:
    """Run A* towards `goals`, which are `radius` steps from `center`.

    The last bucket is processed completely, so every hex on every cheapest path has its exact cost.
    """
    table = StepTable(grid, mode)
    excluded = set(impassable)
    costs = {start: 0}
    queue = BucketQueue(start)
    start_distance = get_distance(start, center)
    priority = 0  # The estimated total cost, minus the estimate at `start`.
    is_goal_reached = False
    while priority < len(queue.buckets) and not is_goal_reached:
        bucket = queue.buckets[priority]
        while bucket:
            index = bucket.pop()
            cost = costs[index]
            if cost + get_distance(index, center) - start_distance != priority:
                continue
            if index in goals:
                is_goal_reached = True
                continue
            for offset, step_cost in table.get_steps(index):
                neighbor, total = index + offset, cost + step_cost
                if total < costs.get(neighbor, max_cost + 1) and neighbor not in excluded:
                    estimate = total + get_distance(neighbor, center)
                    if estimate - radius <= max_cost:
                        costs[neighbor] = total
                        queue.push_item(neighbor, estimate - start_distance)
        priority += 1
    return costs
