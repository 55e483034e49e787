"""Candidate moves for a vehicle, which turns one hexside at a time after a straight run (M11)."""

from typing import Final

from wreckoner.engine.map_rules import Move
from wreckoner.engine.movement import MovePlanner
from wreckoner.engine.policy.routes import UNREACHABLE, Destination, Navigator
from wreckoner.geometry.hexes import FACING_OFFSETS, get_turn_count
from wreckoner.geometry.movement import get_step_cost

LOOKAHEAD_TURN_COUNT: Final = 4  # a pose with no path through this many turn intervals is a dead end
SAMPLE_INTERVAL: Final = 3
MAX_CACHED_LOOKAHEAD_COUNT: Final = 100_000
FOLLOW_FIELD: Final = -1  # the value of `heading` that selects the distance field
STRAIGHT_ONLY: Final = [0]
ALL_TURNS: Final = [0, 1, 5]


class VehicleNavigator(Navigator):
    """Simulates one path for each heading, in time linear in the allowance, and excludes dead ends."""

    def get_lookahead(self, index: int, facing: int, straight_run: int, depth: int) -> list[int]:
        """Return the hexes in which a vehicle with this pose can be after `depth` more turn intervals."""
        if not depth:
            return [index]
        interval: int = self.mobility.turn_interval
        key = ((((interval << 16 | straight_run) << 18 | index) << 3 | facing) << 3 | depth) << 2 | self.mode
        lookahead = self.cache.lookaheads.get(key)
        if lookahead is None:
            hexes: set[int] = set()
            for turn in ALL_TURNS if straight_run >= interval else STRAIGHT_ONLY:
                heading = (facing + turn) % 6
                step_count = interval if turn else interval - straight_run or 1
                end = self._find_straight_run_end(index, heading, step_count)
                if end:
                    hexes.update(self.get_lookahead(end, heading, interval, depth - 1))
            if len(self.cache.lookaheads) >= MAX_CACHED_LOOKAHEAD_COUNT:
                self.cache.lookaheads.clear()
            lookahead = self.cache.lookaheads[key] = sorted(hexes)
        return lookahead

    def _find_straight_run_end(self, index: int, heading: int, step_count: int) -> int:
        """Return the hex `step_count` steps ahead, or 0 if terrain blocks a step."""
        offset = FACING_OFFSETS[heading]
        for _ in range(step_count):
            if not get_step_cost(self.grid, index, index + offset, self.mode):
                return 0
            index += offset
        return index

    def estimate_cost(self, destination: Destination, field: dict[int, int]) -> int:
        """Add the lookahead cost, so that a pose that faces away from the goal of `field` costs more."""
        move = destination.move
        if move is None:
            return UNREACHABLE
        cost = UNREACHABLE
        for index in self.get_lookahead(
            destination.index, move.facing, move.straight_run, LOOKAHEAD_TURN_COUNT
        ):
            cost = min(cost, field.get(index, UNREACHABLE))
        return min(UNREACHABLE - 1, cost + field.get(destination.index, UNREACHABLE))

    def list_destinations(self, enemy_hexes: list[int]) -> list[Destination]:
        destinations: dict[int, Destination] = {}
        for heading in range(6):
            for destination in self._sample_path(heading, {}, enemy_hexes):
                destinations.setdefault(destination.index, destination)
        return list(destinations.values())

    def list_direct_destinations(self, goal: int) -> list[Destination]:
        return []

    def create_recovery_move(self) -> Move | None:
        """Turn clockwise in place, or move one hex forward if `straight_run` does not allow a turn."""
        if not self.allows_one_step or self.list_destinations([]):
            return None
        unit, planner = self.unit, MovePlanner(self.occupancy, self.unit, self.mobility, False)
        if unit.straight_run >= self.mobility.turn_interval:
            return None if self.min_step_count else planner.find_move([], (unit.facing + 1) % 6)
        ahead = unit.position + FACING_OFFSETS[unit.facing]
        if self.min_step_count > 1 or not get_step_cost(self.grid, unit.position, ahead, self.mode):
            return None
        return planner.find_move([ahead], None)

    def list_continuations(self, destination: Destination) -> list[Destination]:
        return []

    def follow_distance_field(self, field: dict[int, int], run: bool) -> list[Destination]:
        return self._sample_path(FOLLOW_FIELD, field, [])

    def _sample_path(self, heading: int, field: dict[int, int], enemy_hexes: list[int]) -> list[Destination]:
        """Sample the hexes of the legal path that deviates least from `heading`."""
        unit, interval = self.unit, self.mobility.turn_interval
        hexes, cost, facing, straight_run = [unit.position], 0, unit.facing, unit.straight_run
        destinations: list[Destination] = []
        last_end_state = (0, 0, 0, 0)  # the length, cost, facing and straight run at the last legal end
        while True:
            index, best_facing, best_step_cost, best_score = hexes[-1], -1, 0, 2 * UNREACHABLE
            for turn in ALL_TURNS if straight_run >= interval else STRAIGHT_ONLY:
                next_facing = (facing + turn) % 6
                next_index = index + FACING_OFFSETS[next_facing]
                score = (
                    field.get(next_index, UNREACHABLE)
                    if heading == FOLLOW_FIELD
                    else get_turn_count(next_facing, heading)
                )
                if score < best_score and next_index not in self.blocked_hexes:
                    step_cost = get_step_cost(self.grid, index, next_index, self.mode)
                    next_run = 1 if turn else min(interval, straight_run + 1)
                    if step_cost and self.get_lookahead(
                        next_index, next_facing, next_run, LOOKAHEAD_TURN_COUNT
                    ):
                        best_facing, best_step_cost, best_score = next_facing, step_cost, score
            is_free_step = self.allows_one_step and not cost
            if best_facing < 0 or (cost + best_step_cost > self.max_cost and not is_free_step):
                break
            straight_run = min(interval, straight_run + 1) if best_facing == facing else 1
            facing, cost, index = best_facing, cost + best_step_cost, index + FACING_OFFSETS[best_facing]
            step_count = len(hexes)
            hexes.append(index)
            if step_count >= self.min_step_count and self.can_end_at(index):
                last_end_state = (len(hexes), cost, facing, straight_run)
                if (
                    not destinations
                    or heading == FOLLOW_FIELD
                    or step_count == destinations[-1].step_count + SAMPLE_INTERVAL * len(destinations)
                    or index + FACING_OFFSETS[facing] in enemy_hexes
                ):
                    destinations.append(self._create_destination(hexes, last_end_state))
        if destinations and destinations[-1].step_count != last_end_state[0] - 1:
            destinations.append(self._create_destination(hexes, last_end_state))
        return destinations

    def _create_destination(self, hexes: list[int], end_state: tuple[int, int, int, int]) -> Destination:
        length, cost, facing, straight_run = end_state
        move = Move(self.mobility, hexes[:length], cost, facing, straight_run)
        return Destination(hexes[length - 1], cost, length - 1, False, move)
