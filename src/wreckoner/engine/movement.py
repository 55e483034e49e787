"""Plans and applies moves on the map (M8, M9). Planning ignores units that are unseen by the mover."""

from collections.abc import Sequence
from typing import Final

from msgspec.structs import replace

from wreckoner.engine import message_templates
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import UnitMoved, UnitWithdrew
from wreckoner.engine.map_rules import Mobility, Move, StraightPath
from wreckoner.engine.occupancy import Occupancy, index_units_by_hex
from wreckoner.engine.state import EncounterState
from wreckoner.engine.turns import update_turn_state
from wreckoner.engine.unit import Unit
from wreckoner.geometry.grid import WALL
from wreckoner.geometry.hexes import (
    FACING_NAMES,
    format_hex,
    get_direction,
    get_distance,
    get_neighbor,
    get_turn_count,
)
from wreckoner.geometry.movement import (
    FLIER,
    UNLIMITED_COST,
    get_step_cost,
)
from wreckoner.geometry.pathfinding import ReachableSet, find_path, find_path_to_adjacent, find_reachable
from wreckoner.geometry.vehicle_paths import VehiclePath, VehicleReachableSet, find_vehicle_reachable
from wreckoner.validation.name_matching import resolve_name

EXIT_COST: Final = 1  # of the step off the map


def list_mobilities(state: EncounterState, unit: Unit, name: str = "") -> list[Mobility]:
    """Return the mobilities of `unit`, default first, or only the mobility named `name` if given."""
    mobilities = state.game.map_rules.list_mobilities(state, unit)
    if not name:
        return mobilities
    names = [mobility.name for mobility in mobilities]
    return [mobilities[names.index(resolve_name(name, names, "mode", f" for {unit.name}"))]]


def get_move_blocker(unit: Unit, mobility: Mobility) -> str:
    """Return the reason that `unit` cannot use `mobility`, or an empty string if there is none."""
    return unit.get_action_blocker() if unit.is_incapacitated() else mobility.blocker


def can_move(state: EncounterState, unit: Unit) -> bool:
    """Return whether `unit` is on the map and can move or turn."""
    return bool(unit.position) and any(
        not get_move_blocker(unit, mobility) for mobility in list_mobilities(state, unit)
    )


def can_run(state: EncounterState, unit: Unit, mobility: Mobility) -> bool:
    return mobility.run_allowance > 0 and (
        unit.turn_state.has_run or unit.get_turn_budget(state.rulings).actions > 0
    )


def get_remaining_allowance(unit: Unit, mobility: Mobility, run: bool = False) -> int:
    turn_state = unit.turn_state
    allowance = mobility.allowance
    if run or turn_state.has_run:
        allowance = max(allowance, mobility.run_allowance)
    return max(0, allowance - turn_state.movement_spent)


def get_movement_left(state: EncounterState, unit: Unit) -> int:
    """Return the remaining allowance of `unit` in hexes, in its fastest usable mobility, with no new run."""
    mobilities = [
        mobility for mobility in list_mobilities(state, unit) if not get_move_blocker(unit, mobility)
    ]
    return max([get_remaining_allowance(unit, mobility) for mobility in mobilities], default=0)


def select_cheapest_move(moves: Sequence[Move | None]) -> Move | None:
    """Return the first lowest-cost move in `moves` (M8), or None if there is no move."""
    cheapest_move: Move | None = None
    for move in moves:
        if move is not None and (cheapest_move is None or move.cost < cheapest_move.cost):
            cheapest_move = move
    return cheapest_move


class MovePlanner:
    """Searches the moves of `unit` with one `mobility`. Results exclude interruption by unseen units.

    If `is_unlimited` is true, the search ignores the allowance and the turning limits.
    """

    def __init__(
        self, occupancy: Occupancy, unit: Unit, mobility: Mobility, run: bool, is_unlimited: bool = False
    ) -> None:
        self.occupancy: Final = occupancy
        self.mobility: Final = mobility
        self.max_cost: Final = (
            UNLIMITED_COST if is_unlimited else get_remaining_allowance(unit, mobility, run)
        )
        self.turns_freely: Final = is_unlimited or not mobility.turn_interval
        self.min_step_count: Final = 0 if is_unlimited else mobility.min_step_count
        self.empty_move: Final = Move(mobility, [unit.position], 0, unit.facing, unit.straight_run, run)
        self._allows_one_step: Final = not unit.turn_state.movement_spent

    def search_freely(self, move: Move) -> ReachableSet:
        """Return the hexes reachable from the end of `move`, for a unit without turning limits."""
        occupancy = self.occupancy
        return find_reachable(
            occupancy.grid,
            move.hexes[-1],
            self.mobility.mode,
            self.max_cost - move.cost,
            occupancy.blocked,
            occupancy.pass_through,
            self._allows_one_step and not move.cost,
        )

    def search_vehicle(self, move: Move, is_final: bool = True) -> VehicleReachableSet:
        """Return the set that a vehicle can reach from the end of `move`.

        Unless `is_final` is true, ignore `min_step_count` and the `occupancy.pass_through` hexes.
        """
        occupancy, mobility = self.occupancy, self.mobility
        return find_vehicle_reachable(
            occupancy.grid,
            move.hexes[-1],
            move.facing,
            mobility.mode,
            self.max_cost - move.cost,
            self.min_step_count - (len(move.hexes) - 1) if is_final else 0,
            mobility.turn_interval,
            move.straight_run,
            occupancy.blocked,
            occupancy.pass_through if is_final else [],
            self._allows_one_step and not move.cost,
        )

    def get_destinations(self) -> dict[int, int]:
        """Return the cost of each other hex in which the move can end."""
        if self.turns_freely:
            return self.search_freely(self.empty_move).get_destinations(self.min_step_count)
        costs = self.search_vehicle(self.empty_move).get_destinations()
        costs.pop(self.empty_move.hexes[0], None)
        return costs

    def list_turn_facings(self) -> list[int]:
        """Return the facings to which the unit can rotate without leaving its hex."""
        move = self.empty_move
        return [facing for facing in range(6) if self._can_turn(move, facing)]

    def _can_turn(self, move: Move, facing: int) -> bool:
        turn_count = get_turn_count(move.facing, facing)
        is_turn_due = move.straight_run >= self.mobility.turn_interval
        return self.turns_freely or turn_count == 0 or (turn_count == 1 and is_turn_due)

    def find_move(self, waypoints: Sequence[int], facing: int | None, leave: bool = False) -> Move | None:
        """Return the lowest-cost move through `waypoints`, or None if there is no legal move.

        If `waypoints` is empty, the move is a rotation or an exit from the map.
        """
        move = self.empty_move
        if not waypoints and not leave:
            if facing is None or facing == move.facing:
                return move
            return _extend_move(move, move.hexes, 0, facing, 0) if self._can_turn(move, facing) else None
        for index, waypoint in enumerate(waypoints):
            is_final = index == len(waypoints) - 1 and not leave
            extended_move = self._add_leg(move, waypoint, facing if is_final else None, is_final)
            if extended_move is None:
                return None
            move = extended_move
        return self._add_exit(move) if leave else move

    def _add_leg(self, move: Move, goal: int, facing: int | None, is_final: bool) -> Move | None:
        if not self.turns_freely:
            return _add_cheapest_path(move, [self.search_vehicle(move, is_final).get_path(goal, facing)])
        occupancy, mode, start = self.occupancy, self.mobility.mode, move.hexes[-1]
        max_cost = self.max_cost - move.cost
        if self._allows_one_step and not move.cost and get_distance(start, goal) == 1:
            max_cost = max(max_cost, get_step_cost(occupancy.grid, start, goal, mode))
        blocked = occupancy.blocked if is_final or mode != FLIER else []
        pass_through = occupancy.pass_through if is_final else []
        path = find_path(occupancy.grid, start, goal, mode, max_cost, blocked, pass_through)
        if path is None or (is_final and len(move.hexes) + len(path.hexes) - 2 < self.min_step_count):
            return None
        final_facing = path.get_final_facing(move.facing) if facing is None else facing
        return _extend_move(move, path.hexes, path.cost, final_facing, 0)

    def _add_exit(self, move: Move) -> Move | None:
        """Extend `move` by the cheapest path off the map."""
        max_cost = max(self.max_cost, EXIT_COST if self._allows_one_step else 0) - EXIT_COST
        leg = self._find_free_exit(move) if self.turns_freely else self._find_vehicle_exit(move)
        if leg is None or leg.cost > max_cost:
            return None
        return replace(leg, cost=leg.cost + EXIT_COST, leaves_map=True)

    def _list_exits(self, hexes: list[int]) -> list[tuple[int, int]]:
        """Return a (hex, facing) pair for each facing that exits the map from a border hex in `hexes`."""
        grid = self.occupancy.grid
        return [
            (index, facing)
            for index in hexes
            for facing in range(6)
            if not grid.contains_hex(get_neighbor(index, facing))
        ]

    def _find_free_exit(self, move: Move) -> Move | None:
        reachable = self.search_freely(move)
        for index, facing in self._list_exits([reachable.start, *reachable.sort_hexes_by_cost()]):
            leg = self._add_leg(move, index, facing, False)
            if leg is not None:
                return leg
        return None

    def _find_vehicle_exit(self, move: Move) -> Move | None:
        reachable = self.search_vehicle(move, False)
        exits = self._list_exits(list(reachable.end_states))
        return _add_cheapest_path(move, [reachable.get_path(index, facing) for index, facing in exits])

    def find_approach(self, target: int) -> Move | None:
        """Return the lowest-cost move to a hex adjacent to `target` that does not cross the hex of `target`.

        A vehicle ends the move facing `target`.
        """
        move, occupancy, mode = self.empty_move, self.occupancy, self.mobility.mode
        grid, start = occupancy.grid, move.hexes[0]
        if self.turns_freely:
            blocked, pass_through = occupancy.blocked, occupancy.pass_through
            path = find_path_to_adjacent(grid, start, target, mode, self.max_cost, blocked, pass_through)
            if path is None:
                return self._find_single_step(target)
            return _extend_move(move, path.hexes, path.cost, path.get_final_facing(move.facing), 0)
        reachable = self.search_vehicle(move, False)
        paths = [
            reachable.get_path(index, get_direction(index, target))
            for index in grid.get_neighbors(target)
            if occupancy.can_end_at(index)
        ]
        return _add_cheapest_path(move, [path for path in paths if path and target not in path.hexes])

    def _find_single_step(self, target: int) -> Move | None:
        move = self.empty_move
        for index in self.occupancy.grid.get_neighbors(move.hexes[0]):
            if get_distance(index, target) == 1 and self.occupancy.can_end_at(index):
                step = self._add_leg(move, index, None, False)
                if step is not None:
                    return step
        return None


def _extend_move(move: Move, hexes: list[int], cost: int, facing: int, straight_run: int) -> Move:
    return Move(move.mobility, move.hexes + hexes[1:], move.cost + cost, facing, straight_run, move.is_run)


def _add_cheapest_path(move: Move, paths: Sequence[VehiclePath | None]) -> Move | None:
    best_path: VehiclePath | None = None
    for path in paths:
        if path is not None and (best_path is None or path.cost < best_path.cost):
            best_path = path
    if best_path is None:
        return None
    return _extend_move(move, best_path.hexes, best_path.cost, best_path.facing, best_path.straight_run)


def plan_approach(
    state: EncounterState,
    unit: Unit,
    target: Unit,
    run: bool = False,
    force: bool = False,
) -> Move | None:
    """Return the lowest-cost move to a hex adjacent to `target` (M10, M14), or None if unreachable.

    `force` overrides the unit's condition and, if there is still no legal move, the unit's allowance.
    """
    occupancy = Occupancy(state, unit)
    mobilities = [
        mobility for mobility in list_mobilities(state, unit) if force or not get_move_blocker(unit, mobility)
    ]
    move: Move | None = None
    for is_unlimited in [False, True] if force else [False]:
        planners = [MovePlanner(occupancy, unit, mobility, run, is_unlimited) for mobility in mobilities]
        move = select_cheapest_move([planner.find_approach(target.position) for planner in planners])
        if move is not None:
            break
    return None if move is None else occupancy.interrupt_move(move)


def apply_move(context: RuleContext, unit: Unit, move: Move) -> None:
    """Move `unit`, and spend its movement. The first move of a run also spends its action."""
    unit.position, unit.facing, unit.straight_run = move.hexes[-1], move.facing, move.straight_run
    turn_state = unit.turn_state
    unit.turn_state = replace(
        turn_state,
        actions_spent=turn_state.actions_spent + int(move.is_run and not turn_state.has_run),
        movement_spent=turn_state.movement_spent + move.cost,
        step_count=turn_state.step_count + len(move.hexes) - 1,
        has_run=turn_state.has_run or move.is_run,
    )
    if context.records_events and (len(move.hexes) > 1 or not move.leaves_map):
        path, facing = [format_hex(index) for index in move.hexes], FACING_NAMES[move.facing]
        context.emit_event(
            UnitMoved(path, facing, move.cost, move.is_run, move.obstacle is not None, unit=unit.name)
        )
    if move.obstacle is not None:
        context.log_message(
            message_templates.MOVE_INTERRUPTED, move.obstacle, unit, hex=format_hex(move.obstacle.position)
        )
    on_move = context.state.game.map_rules.on_move
    if on_move is not None:
        on_move(context, unit, move)
    if move.leaves_map:
        _leave_map(context, unit)


def vacate_hex(unit: Unit) -> None:
    """Remove the withdrawing `unit` from the map, and record the hex to restore if it rejoins."""
    if unit.position:
        update_turn_state(unit, exit_hex=unit.position, exit_facing=unit.facing)
        unit.position = 0


def withdraw_unit(context: RuleContext, unit: Unit, surrenders: bool) -> None:
    """Mark `unit` as withdrawn (T5), and remove it from the map unless `surrenders` is true."""
    update_turn_state(unit, withdrawal="surrendered" if surrenders else "withdrawn")
    if not surrenders:
        vacate_hex(unit)
    if context.records_events:
        context.emit_event(UnitWithdrew(surrenders, unit=unit.name))


def _leave_map(context: RuleContext, unit: Unit) -> None:
    unit.facing = (unit.facing + 3) % 6  # it would return facing into the map
    vacate_hex(unit)
    update_turn_state(unit, withdrawal=unit.turn_state.withdrawal or "withdrawn")
    if context.records_events:
        context.emit_event(UnitWithdrew(unit=unit.name))


def trace_straight_path(state: EncounterState, unit: Unit, facing: int, hex_count: int) -> StraightPath:
    """Return the path along `facing` for `hex_count` hexes, up to a wall or a unit at the same height (M13).

    A step that is impassable in the movement mode of `unit`, such as a cliff or a shore, counts as a wall.
    """
    battle_map, rules = state.require_map(), state.game.map_rules
    grid, units_by_hex = battle_map.grid, index_units_by_hex(state)
    altitude, mode = rules.get_altitude(unit), list_mobilities(state, unit)[0].mode
    is_airborne = rules.is_airborne(unit)
    hexes: list[int] = []
    previous, obstacle_hex = unit.position, 0
    obstacle_unit: Unit | None = None
    for index in grid.get_ray(unit.position, facing, hex_count):
        other = units_by_hex.get(index)
        if other is not None and abs(rules.get_altitude(other) - altitude) < battle_map.scale:
            obstacle_hex, obstacle_unit = index, other
            break
        if not is_airborne and (
            grid.get_cell(index).terrain is WALL or not get_step_cost(grid, previous, index, mode)
        ):
            obstacle_hex = index
            break
        hexes.append(index)
        previous = index
    leaves_map = not obstacle_hex and len(hexes) < hex_count
    while (
        hexes and not leaves_map and (hexes[-1] in units_by_hex or grid.get_cell(hexes[-1]).terrain is WALL)
    ):
        hexes.pop()
    return StraightPath(hexes, obstacle_hex, obstacle_unit, leaves_map)


def apply_straight_path(context: RuleContext, unit: Unit, path: StraightPath) -> None:
    """Move `unit` along `path` at no cost. The caller resolves any collision."""
    if path.hexes:
        hexes = [unit.position, *path.hexes]
        unit.position, unit.facing = hexes[-1], get_direction(hexes[-2], hexes[-1])
        if context.records_events:
            names = [format_hex(index) for index in hexes]
            context.emit_event(UnitMoved(names, FACING_NAMES[unit.facing], unit=unit.name))
    if path.leaves_map:
        _leave_map(context, unit)
