"""Paths for a vehicle, which turns one hexside at a time after a straight run (M11)."""

from collections.abc import Sequence
from typing import Final

from wreckoner.geometry.grid import Grid
from wreckoner.geometry.hexes import FACING_OFFSETS, INDEX_BITS, get_turn_count
from wreckoner.geometry.movement import BucketQueue, Path, StepTable, can_end_move, get_impassable_hexes

# A search state packs, from the lowest bit: the hex, the facing, the hexes to go before the next turn is
# allowed, and the hexes to go before the move can end. A score packs the cost above the number of turns.
_INDEX_MASK: Final = (1 << INDEX_BITS) - 1
_TURN_DELAY_SHIFT: Final = INDEX_BITS + 3
_END_DELAY_SHIFT: Final = _TURN_DELAY_SHIFT + 16
_TURN_DELAY_MASK: Final = 0xFFFF
_COST_SHIFT: Final = 20
_TURN_COUNT_MASK: Final = (1 << _COST_SHIFT) - 1
_POSE_MASK: Final = (1 << _TURN_DELAY_SHIFT) - 1  # the hex and the facing

# The number of states grows with the cube of the least distance. Past this one, detours are not searched.
MAX_DETOUR_STEP_COUNT: Final = 16


class VehiclePath(Path):
    """A path with the vehicle's final `facing`, and its `straight_run`, capped at the turn interval."""

    def __init__(self, hexes: list[int], cost: int, facing: int, straight_run: int) -> None:
        super().__init__(hexes, cost)
        self.facing: Final = facing
        self.straight_run: Final = straight_run


class VehicleReachableSet:
    """The result of `find_vehicle_reachable`."""

    def __init__(self, turn_interval: int) -> None:
        self.turn_interval: Final = turn_interval
        self.scores: Final[dict[int, int]] = {}
        self.predecessors: Final[dict[int, int]] = {}
        self.end_states: Final[dict[int, list[int]]] = {}  # By hex, in order of cost.

    def get_destinations(self) -> dict[int, int]:
        """Return the cost of each legal destination hex, which can include the start hex."""
        return {index: self.scores[states[0]] >> _COST_SHIFT for index, states in self.end_states.items()}

    def get_final_facings(self, destination: int) -> list[int]:
        """Return the facings with which the move can end at `destination`."""
        return [facing for facing in range(6) if self._find_end_state(destination, facing) >= 0]

    def get_path(self, destination: int, facing: int | None = None) -> VehiclePath | None:
        """Return the cheapest path, with the fewest turns, that ends at `destination` with `facing`."""
        state = self._find_end_state(destination, facing)
        if state < 0:
            return None
        cost = self.scores[state] >> _COST_SHIFT
        last_facing = _get_facing(state)
        final_facing = last_facing if facing is None else facing
        straight_run = self.turn_interval - _get_turn_delay(state) if final_facing == last_facing else 0
        hexes: list[int] = []
        while state >= 0:
            hexes.append(state & _INDEX_MASK)
            state = self.predecessors.get(state, -1)
        hexes.reverse()
        return VehiclePath(hexes, cost, final_facing, straight_run)

    def _find_end_state(self, destination: int, facing: int | None) -> int:
        """Return the state with the lowest score, counting a final turn, or -1."""
        best_state = best_score = -1
        for state in self.end_states.get(destination, []):
            turn_count = 0 if facing is None else get_turn_count(_get_facing(state), facing)
            score = self.scores[state] + turn_count
            is_legal = turn_count == 0 or (turn_count == 1 and _get_turn_delay(state) == 0)
            if is_legal and (best_state < 0 or score < best_score):
                best_state, best_score = state, score
        return best_state


def find_vehicle_reachable(
    grid: Grid,
    start: int,
    facing: int,
    mode: int,
    max_cost: int,
    min_step_count: int = 0,
    turn_interval: int = 1,
    straight_run: int = 0,
    blocked: Sequence[int] = (),
    pass_through: Sequence[int] = (),
    allow_one_step: bool = False,
    max_turn_count: int = _TURN_COUNT_MASK,
) -> VehicleReachableSet:
    """Search the moves of at least `min_step_count` hexes that cost at most `max_cost`.

    The vehicle can turn after `turn_interval` straight hexes (at least 1), of which it has already covered
    `straight_run`. A small `max_turn_count` finds a subset of the legal moves in much less time.
    If `min_step_count` exceeds `MAX_DETOUR_STEP_COUNT`, a move that wastes distance may need waypoints.
    The remaining parameters are those of `pathfinding.find_reachable`.
    """
    turn_interval = min(max(turn_interval, 1), _TURN_DELAY_MASK)
    reachable = VehicleReachableSet(turn_interval)
    scores = reachable.scores
    table = StepTable(grid, mode)
    excluded = set(get_impassable_hexes(mode, blocked))
    first_state = _pack_state(start, facing, max(turn_interval - straight_run, 0), max(min_step_count, 0))
    scores[first_state] = 0
    queue = BucketQueue(first_state)
    is_exhaustive = min_step_count <= MAX_DETOUR_STEP_COUNT
    expanded_delays: dict[int, int] = {}  # the least turn delay expanded, by the rest of the state
    cost = 0
    while cost < len(queue.buckets):
        for state in queue.buckets[cost]:
            score = scores[state]
            if score >> _COST_SHIFT != cost:
                continue
            index, heading = state & _INDEX_MASK, _get_facing(state)
            turn_delay, end_delay = _get_turn_delay(state), state >> _END_DELAY_SHIFT
            if turn_interval > 2 or not is_exhaustive:
                # A state is no better than one that cost no more, and can turn as soon.
                key = (
                    state & _POSE_MASK
                    | (end_delay if is_exhaustive else min(end_delay, 1)) << _END_DELAY_SHIFT
                )
                delay = turn_delay if is_exhaustive else min(turn_delay, 1)
                is_initial_run = score & _TURN_COUNT_MASK == 0
                if expanded_delays.get(key, turn_interval + 1) <= delay and not is_initial_run:
                    continue
                expanded_delays[key] = delay
            can_turn = turn_delay == 0 and score & _TURN_COUNT_MASK < max_turn_count
            if end_delay == 0:
                if index in reachable.end_states:
                    reachable.end_states[index].append(state)
                elif can_end_move(grid, index, blocked, pass_through):
                    reachable.end_states[index] = [state]
            for offset, step_cost in table.get_steps(index):
                total = cost + step_cost
                if total > max_cost and not (allow_one_step and cost == 0):
                    continue
                next_score = score + (step_cost << _COST_SHIFT)
                if offset == FACING_OFFSETS[heading]:
                    next_facing, next_delay = heading, max(turn_delay - 1, 0)
                elif can_turn and offset == FACING_OFFSETS[heading - 1]:
                    next_facing, next_delay, next_score = (heading + 5) % 6, turn_interval - 1, next_score + 1
                elif can_turn and offset == FACING_OFFSETS[heading - 5]:
                    next_facing, next_delay, next_score = (heading + 1) % 6, turn_interval - 1, next_score + 1
                else:
                    continue
                next_state = _pack_state(index + offset, next_facing, next_delay, max(end_delay - 1, 0))
                previous_score = scores.get(next_state, -1)
                if (previous_score < 0 or next_score < previous_score) and index + offset not in excluded:
                    scores[next_state] = next_score
                    reachable.predecessors[next_state] = state
                    if previous_score >> _COST_SHIFT != total:
                        queue.push_item(next_state, total)
        cost += 1
    return reachable


def _pack_state(index: int, facing: int, turn_delay: int, end_delay: int) -> int:
    return index | facing << INDEX_BITS | turn_delay << _TURN_DELAY_SHIFT | end_delay << _END_DELAY_SHIFT


def _get_facing(state: int) -> int:
    return state >> INDEX_BITS & 7


def _get_turn_delay(state: int) -> int:
    return state >> _TURN_DELAY_SHIFT & _TURN_DELAY_MASK
