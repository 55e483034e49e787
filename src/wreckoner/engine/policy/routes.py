"""Candidate destinations and their legal moves, for a unit without turning limits."""

from functools import lru_cache
from typing import Final

from wreckoner.engine.map_rules import Mobility, Move
from wreckoner.engine.movement import can_run, get_remaining_allowance
from wreckoner.engine.occupancy import Occupancy
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.geometry.grid import WALL, Grid
from wreckoner.geometry.hexes import FACING_OFFSETS, INDEX_BITS, get_direction, get_distance, get_line_offsets
from wreckoner.geometry.movement import FLIER, UNLIMITED_COST, Path, StepTable
from wreckoner.geometry.pathfinding import find_path, find_reachable, get_distance_field

UNREACHABLE: Final = UNLIMITED_COST
MAX_SEARCH_COST: Final = 20  # a longer move is considered only along a distance field
MAX_CACHED_SEARCH_COUNT: Final = 4000
MAX_CACHED_PATH_COUNT: Final = 50_000
FIELD_COST_LIMITS: Final = (64, 256, UNLIMITED_COST)


class Destination:
    """A hex in which a move can end. `move` is None if its path has not been computed."""

    def __init__(self, index: int, cost: int, step_count: int, is_run: bool, move: Move | None) -> None:
        self.index: Final = index
        self.cost: Final = cost
        self.step_count: Final = step_count
        self.is_run: Final = is_run
        self.move: Final = move


class DestinationSample:
    """The cost of every hex near a start on an empty map, and a sample of them as `destinations`."""

    def __init__(self, costs: dict[int, int], destinations: list[Destination]) -> None:
        self.costs: Final = costs
        self.destinations: Final = destinations


class RouteCache:
    """A cache of searches that depend only on `grid`.

    Entries are never mutated, so threads can share them.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid: Final = grid
        self.lookaheads: Final[dict[int, list[int]]] = {}  # filled by `vehicle_routes`
        self._destination_samples: Final[dict[int, DestinationSample]] = {}
        self._cover_scores: Final[dict[int, int]] = {}
        self._paths: Final[dict[int, Path]] = {}

    def get_path(self, start: int, goal: int, mode: int, max_cost: int) -> Path | None:
        """Return the cheapest path on an empty map, if it costs at most `max_cost`."""
        key = (start << INDEX_BITS | goal) << 2 | mode
        path = self._paths.get(key)
        if path is None:
            path = find_path(self.grid, start, goal, mode, max_cost)
            if path is None:
                return None
            if len(self._paths) >= MAX_CACHED_PATH_COUNT:
                self._paths.clear()
            self._paths[key] = path
        return path if path.cost <= max_cost else None

    def get_destination_sample(self, start: int, mode: int, max_cost: int) -> DestinationSample:
        key = start << 8 | max_cost << 2 | mode
        sample = self._destination_samples.get(key)
        if sample is None:
            if len(self._destination_samples) >= MAX_CACHED_SEARCH_COUNT:
                self._destination_samples.clear()
            sample = self._destination_samples[key] = self._sample_hexes(start, mode, max_cost)
        return sample

    def _sample_hexes(self, start: int, mode: int, max_cost: int) -> DestinationSample:
        """Keep the hex with the most cover in each of six directions and three bands of cost."""
        costs = find_reachable(self.grid, start, mode, max_cost, (), (), True).costs
        best_scores, best_hexes = [-1] * 18, [0] * 18
        for index, cost in costs.items():
            cover_score = self._get_cover_score(index)
            if cost and cover_score >= 0:
                band = 0 if 4 * cost <= max_cost + 2 else 1 if 3 * cost <= 2 * max_cost else 2
                bucket, score = 6 * band + get_direction(start, index), 4 * cover_score + cost
                if score > best_scores[bucket]:
                    best_scores[bucket], best_hexes[bucket] = score, index
        return DestinationSample(
            costs,
            [Destination(i, costs[i], get_distance(start, i), False, None) for i in best_hexes if i],
        )

    def _get_cover_score(self, index: int) -> int:
        """Return a score for the cover in the hex `index` and adjacent obstacles, or -1 for a wall."""
        score = self._cover_scores.get(index)
        if score is None:
            cell = self.grid.get_cell(index)
            has_obstacle, nearby_cover = False, 0
            for offset in FACING_OFFSETS:
                neighbor = self.grid.find_cell(index + offset)
                if neighbor is not None:
                    has_obstacle = (
                        has_obstacle or neighbor.elevation + neighbor.terrain.height > cell.elevation
                    )
                    nearby_cover = max(nearby_cover, neighbor.terrain.cover)
            score = (
                -1 if cell.terrain is WALL else 2 * cell.terrain.cover + nearby_cover // 2 + 3 * has_obstacle
            )
            self._cover_scores[index] = score
        return score


@lru_cache(maxsize=4)
def get_route_cache(grid: Grid) -> RouteCache:
    return RouteCache(grid)


class Navigator:
    """The moves of `unit` by `mobility` in this turn, given the positions of the known units."""

    def __init__(self, state: EncounterState, unit: Unit, occupancy: Occupancy, mobility: Mobility) -> None:
        self.unit: Final = unit
        self.occupancy: Final = occupancy
        self.mobility: Final = mobility
        self.grid: Final[Grid] = occupancy.grid
        self.mode: Final[int] = mobility.mode
        self.min_step_count: Final[int] = mobility.min_step_count
        self.max_cost: Final = get_remaining_allowance(unit, mobility)
        self.max_run_cost: Final = (
            get_remaining_allowance(unit, mobility, True) if can_run(state, unit, mobility) else 0
        )
        self.allows_one_step: Final[bool] = not unit.turn_state.movement_spent
        self.cache: Final[RouteCache] = get_route_cache(self.grid)
        self.steps: Final = StepTable(self.grid, self.mode)
        self.blocked_hexes: Final[set[int]] = set() if self.mode == FLIER else set(occupancy.blocked)
        # The hexes in which no move can end, including those to which `create_move` found no path.
        self.excluded_hexes: Final[set[int]] = {*occupancy.blocked, *occupancy.pass_through}
        self.origin: Final = Destination(unit.position, 0, 0, False, None)

    def can_end_at(self, index: int) -> bool:
        return index not in self.excluded_hexes and self.grid.get_cell(index).terrain is not WALL

    def get_distance_field(self, goal: int) -> dict[int, int]:
        """Return the cost to `goal` by hex on an empty map. The unit's hex is absent if there is no path."""
        field: dict[int, int] = {}
        for limit in FIELD_COST_LIMITS:
            if get_distance(self.unit.position, goal) < limit:
                field = get_distance_field(self.grid, goal, self.mode, limit)
                if self.unit.position in field:
                    break
        return field

    def estimate_cost(self, destination: Destination, field: dict[int, int]) -> int:
        """Return the cost from `destination` to the goal of `field`."""
        return field.get(destination.index, UNREACHABLE)

    def _get_destination_sample(self, start: int) -> DestinationSample:
        return self.cache.get_destination_sample(start, self.mode, min(self.max_cost, MAX_SEARCH_COST))

    def list_destinations(self, enemy_hexes: list[int]) -> list[Destination]:
        """Return a sample of the hexes reachable without a run, including all adjacent to `enemy_hexes`."""
        start = self.unit.position
        sample = self._get_destination_sample(start)
        destinations = sample.destinations.copy()
        for enemy_hex in enemy_hexes:
            for offset in FACING_OFFSETS:
                index = enemy_hex + offset
                cost = sample.costs.get(index, 0)
                if cost and self.can_end_at(index):
                    destinations.append(Destination(index, cost, get_distance(start, index), False, None))
        return [
            destination
            for destination in destinations
            if destination.index not in self.excluded_hexes
            and destination.step_count >= self.min_step_count
            and (destination.cost <= self.max_cost or self.allows_one_step)
        ]

    def list_direct_destinations(self, goal: int) -> list[Destination]:
        """Return the furthest hex in reach on the straight line to `goal`, if there is one."""
        start = self.unit.position
        costs, offsets = self._get_destination_sample(start).costs, get_line_offsets(start, goal)
        for step_count in range(min(len(offsets) // 2, self.max_cost), max(0, self.min_step_count - 1), -1):
            index = start + offsets[2 * step_count - 1]
            cost = costs.get(index, UNREACHABLE)
            if cost <= self.max_cost and self.can_end_at(index):
                return [Destination(index, cost, step_count, False, None)]
        return []

    def create_recovery_move(self) -> Move | None:
        """Return a move toward exiting a dead end, or None if the unit is not in a dead end."""
        return None

    def list_continuations(self, destination: Destination) -> list[Destination]:
        """Return a sample of second moves. `cost` and `step_count` are measured from `destination`."""
        max_cost = self.max_cost - destination.cost
        if max_cost <= 0:
            return []
        return [
            continuation
            for continuation in self._get_destination_sample(destination.index).destinations
            if continuation.cost <= max_cost and continuation.index not in self.excluded_hexes
        ]

    def follow_distance_field(self, field: dict[int, int], run: bool) -> list[Destination]:
        """Return the hexes in reach along a cheapest path to the goal of `field`, around known enemies."""
        destinations: list[Destination] = []
        index, cost, step_count = self.unit.position, 0, 0
        max_cost = max(self.max_cost, self.max_run_cost if run else 0)
        while True:
            best_index = best_step_cost = 0
            remaining_cost, best_total = field.get(index, UNREACHABLE), UNREACHABLE
            for offset, step_cost in self.steps.get_steps(index):
                next_cost = field.get(index + offset, UNREACHABLE)
                if (
                    next_cost < remaining_cost
                    and next_cost + step_cost < best_total
                    and index + offset not in self.blocked_hexes
                ):
                    best_index, best_step_cost, best_total = index + offset, step_cost, next_cost + step_cost
            is_free_step = self.allows_one_step and not step_count
            if not best_index or (cost + best_step_cost > max_cost and not is_free_step):
                return destinations
            index, cost, step_count = best_index, cost + best_step_cost, step_count + 1
            if step_count >= self.min_step_count and self.can_end_at(index):
                is_run = cost > self.max_cost and not is_free_step
                destinations.append(Destination(index, cost, step_count, is_run, None))

    def create_move(self, destination: Destination, previous: Move | None = None) -> Move | None:
        """Return the move to `destination`, after `previous` if given. Exclude the hex if it has no path."""
        if destination.move is not None:
            return destination.move
        start, min_step_count = self.unit.position, self.min_step_count
        max_cost = self.max_run_cost if destination.is_run else self.max_cost
        if previous is not None:
            start, min_step_count, max_cost = previous.hexes[-1], 0, max_cost - previous.cost
        elif self.allows_one_step and destination.step_count == 1:
            max_cost = max(max_cost, destination.cost)
        path = self.cache.get_path(start, destination.index, self.mode, max_cost)
        if path is not None and not self.blocked_hexes.isdisjoint(path.hexes):
            path = find_path(self.grid, start, destination.index, self.mode, max_cost, self.occupancy.blocked)
        if path is None or len(path.hexes) <= min_step_count:
            self.excluded_hexes.add(destination.index)
            return None
        return Move(
            self.mobility, path.hexes.copy(), path.cost, path.get_final_facing(0), 0, destination.is_run
        )
