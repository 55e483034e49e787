import math
from itertools import pairwise
from random import Random

import pytest
from support.grids import (
    MODES,
    QUARRY,
    create_clear_grid,
    create_random_grid,
    get_center,
    get_naive_neighbor,
    get_naive_step_cost,
)

from wreckoner.geometry.grid import WALL, Grid, parse_grid
from wreckoner.geometry.hexes import format_hex, get_distance, parse_hex
from wreckoner.geometry.movement import FLIER, GROUND_VEHICLE, VESSEL, WALKER
from wreckoner.geometry.pathfinding import (
    MAX_CACHED_HEX_COUNT,
    find_path,
    find_path_to_adjacent,
    find_reachable,
    get_distance_field,
)
from wreckoner.geometry.vehicle_paths import find_vehicle_reachable

ORIGIN = parse_hex("1,1")


def get_named_costs(reachable):
    return {format_hex(index): cost for index, cost in reachable.get_destinations().items()}


def find_naive_costs(grid, start, mode, blocked=()):
    costs, pending = {start: 0}, [start]
    for index in pending:
        for facing in range(6):
            neighbor = get_naive_neighbor(index, facing)
            cost = get_naive_step_cost(grid, index, neighbor, mode, blocked)
            if cost and costs[index] + cost < costs.get(neighbor, math.inf):
                costs[neighbor] = costs[index] + cost
                pending.append(neighbor)
    return costs


def assert_path_is_legal(grid, path, start, mode, blocked):
    steps = list(pairwise(path.hexes))
    assert path.hexes[0] == start
    assert all(get_distance(*step) == 1 for step in steps)
    assert sum(get_naive_step_cost(grid, *step, mode, blocked) for step in steps) == path.cost


def create_scenario(seed, mode):
    random = Random(seed)
    grid = create_random_grid(random, mode)
    hexes = [index for index in grid.get_hexes() if grid.get_cell(index).terrain is not WALL]
    start, *units = random.sample(hexes, 5)
    return random, grid, start, units[:2], units[2:], set(hexes) - set(units)


def test_m8_a_step_costs_its_terrain_plus_the_levels_climbed():
    costs = get_named_costs(find_reachable(QUARRY, parse_hex("3,1"), WALKER, 10))
    assert [costs.get(name) for name in ("3,3", "2,4", "7,1", "8,7", "3,2", "1,7")] == [
        3,
        6,
        6,
        9,
        None,
        None,
    ]


@pytest.mark.parametrize(("level", "expected"), [(2, {"1,2": 3}), (-2, {"1,2": 1}), (3, {}), (-3, {})])
def test_m8_a_step_changes_at_most_two_levels(level, expected):
    assert get_named_costs(find_reachable(parse_grid(".\n.", f"0\n{level}"), ORIGIN, WALKER, 9)) == expected


def test_m8_a_path_crosses_allied_but_not_enemy_hexes_and_ends_in_an_empty_hex():
    grid, units = create_clear_grid(1, 3), [parse_hex("1,2")]
    assert get_named_costs(find_reachable(grid, ORIGIN, WALKER, 9, pass_through=units)) == {"1,3": 2}
    assert get_named_costs(find_reachable(grid, ORIGIN, WALKER, 9, blocked=units)) == {}


def test_m8_one_legal_step_may_exceed_the_movement():
    grid = parse_grid(".#\nT.\n..")
    reachable = find_reachable(grid, ORIGIN, WALKER, 1, allow_one_step=True)
    assert get_named_costs(reachable) == {"1,2": 3}
    assert reachable.get_path(parse_hex("1,2")).get_final_facing(0) == 3
    assert get_named_costs(find_reachable(grid, ORIGIN, WALKER, 1)) == {}
    vehicle = find_vehicle_reachable(parse_grid(".\nr\n."), ORIGIN, 3, GROUND_VEHICLE, 1, allow_one_step=True)
    assert get_named_costs(vehicle) == {"1,1": 0, "1,2": 2}


def test_m8_a_path_over_clear_ground_stays_near_the_straight_line():
    start = parse_hex("21,21")
    reachable = find_reachable(create_clear_grid(41, 41), start, WALKER, 20)
    origin_x, origin_y = get_center(start)
    for goal in reachable.get_destinations():
        centers = map(get_center, reachable.get_path(goal).hexes)
        points = [complex((x - origin_x) * math.sqrt(3) / 2, y - origin_y) for x, y in centers]
        assert max(abs((point / points[-1]).imag) for point in points) * abs(points[-1]) < 1.5


def test_m9_a_flier_ignores_terrain_levels_and_units_but_cannot_end_on_a_wall():
    grid = parse_grid(".\n#\n.\nT", "0\n0\n0\n9")
    assert get_named_costs(find_reachable(grid, ORIGIN, FLIER, 3, [parse_hex("1,3")])) == {"1,4": 3}


@pytest.mark.parametrize(("mode", "expected"), [(WALKER, ".rtT~"), (GROUND_VEHICLE, ".rt"), (VESSEL, "~")])
def test_m9_a_ground_vehicle_avoids_water_and_heavy_cover_and_a_vessel_needs_water(mode, expected):
    goal = parse_hex("1,2")
    assert [key for key in ".rtT~#" if find_path(parse_grid(f".\n{key}"), ORIGIN, goal, mode)] == [*expected]


def test_m10_a_charge_ends_on_the_near_side_of_its_target():
    grid, start, target = create_clear_grid(5, 30), parse_hex("3,1"), parse_hex("3,22")
    path = find_path_to_adjacent(grid, start, target, WALKER, 20)
    assert list(map(format_hex, path.hexes)) == [f"3,{row}" for row in range(1, 22)]
    assert find_path_to_adjacent(grid, start, target, WALKER, 19) is None


@pytest.mark.parametrize("mode", [WALKER, FLIER])
def test_m10_a_charge_never_passes_through_its_target(mode):
    friends = [parse_hex("1,2")]
    assert not find_path_to_adjacent(create_clear_grid(1, 5), ORIGIN, parse_hex("1,3"), mode, 9, (), friends)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(15))
def test_costs_and_paths_equal_the_naive_search(seed, mode):
    random, grid, start, blocked, friends, empty_hexes = create_scenario(seed, mode)
    max_cost = random.randint(0, 14)
    costs = find_naive_costs(grid, start, mode, blocked)
    expected = {index: cost for index, cost in costs.items() if cost <= max_cost and index in empty_hexes}
    find_reachable(grid, start, mode, max_cost)  # A cached search without units must not be reused.
    reachable = find_reachable(grid, start, mode, max_cost, blocked, friends)
    assert reachable.get_destinations() | {start: 0} == expected
    for goal in set(grid.get_hexes()) - {start}:
        path = find_path(grid, start, goal, mode, max_cost, blocked, friends)
        assert (path and path.cost) == expected.get(goal)
        if path:
            assert path.hexes == reachable.get_path(goal).hexes
            assert_path_is_legal(grid, path, start, mode, blocked)
    for target in blocked:
        path = find_path_to_adjacent(grid, start, target, mode, max_cost, blocked, friends)
        adjacent_costs = [cost for index, cost in expected.items() if get_distance(index, target) == 1]
        if path:
            assert_path_is_legal(grid, path, start, mode, blocked)
            assert target not in path.hexes
            assert get_distance(path.hexes[-1], target) == 1
        if mode != FLIER:  # The naive flier can pass over the target.
            assert (path and path.cost) == min(adjacent_costs, default=None)
    field = get_distance_field(grid, blocked[0], mode, 1000)
    assert field.get(start) == find_naive_costs(grid, start, mode).get(blocked[0])


def test_work_does_not_depend_on_the_size_of_the_grid():
    def count_expanded_hexes(size):
        grid, start, goal = Grid(("." * size,) * size), parse_hex("15,15"), parse_hex("22,20")
        find_reachable(grid, start, WALKER, 5)
        find_path(grid, start, goal, WALKER)
        find_path_to_adjacent(grid, start, goal, WALKER)
        return sum(map(len, grid.step_caches.values()))

    assert count_expanded_hexes(30) == count_expanded_hexes(200) < 100


def test_the_search_cache_is_bounded():
    grid = Grid(("...",))
    find_reachable(grid, ORIGIN, WALKER, 1)
    grid.search_cache_hex_count = MAX_CACHED_HEX_COUNT
    find_reachable(grid, ORIGIN, WALKER, 2)
    assert len(grid.search_cache) == 1


def test_m11_a_vehicle_turns_one_hexside_after_its_straight_run():
    reachable = find_vehicle_reachable(create_clear_grid(9, 9), parse_hex("5,1"), 3, GROUND_VEHICLE, 3, 0, 2)
    assert get_named_costs(reachable) == {"5,1": 0, "5,2": 1, "5,3": 2, "5,4": 3, "4,3": 3, "6,3": 3}
    assert reachable.get_final_facings(parse_hex("5,2")) == [3]
    assert reachable.get_final_facings(parse_hex("5,3")) == [2, 3, 4]
    assert reachable.get_path(parse_hex("5,3"), 2).straight_run == 0
    assert reachable.get_path(parse_hex("6,3")).straight_run == 1


def test_max_turn_count_limits_the_vehicle_search():
    grid, start = create_clear_grid(9, 9), parse_hex("5,1")
    for max_turn_count, expected_count in ((0, 4), (1, 10), (2, 12)):
        reachable = find_vehicle_reachable(grid, start, 3, GROUND_VEHICLE, 3, max_turn_count=max_turn_count)
        assert len(reachable.get_destinations()) == expected_count


def test_m11_a_move_has_a_least_and_a_greatest_distance():
    reachable = find_vehicle_reachable(create_clear_grid(1, 9), ORIGIN, 3, GROUND_VEHICLE, 5, 3)
    assert get_named_costs(reachable) == {"1,4": 3, "1,5": 4, "1,6": 5}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(15))
def test_m11_vehicle_costs_equal_an_enumeration_of_every_move(seed, mode):
    random, grid, start, blocked, friends, empty_hexes = create_scenario(seed, mode)
    facing, min_step_count = random.randrange(6), random.randint(0, 3)
    interval, initial_run, max_cost = random.randint(1, 2), random.randint(0, 2), 7
    moves = [((start,), facing, initial_run, 0)]
    for hexes, heading, run, cost in moves:
        if run >= interval:
            moves += [(hexes, (heading + turn) % 6, 0, cost) for turn in (-1, 1)]
        ahead = get_naive_neighbor(hexes[-1], heading)
        step_cost = get_naive_step_cost(grid, hexes[-1], ahead, mode, blocked)
        if step_cost and cost + step_cost <= max_cost:
            moves.append(((*hexes, ahead), heading, run + 1, cost + step_cost))
    legal_moves = {
        (hexes, heading, min(run, interval), cost)
        for hexes, heading, run, cost in moves
        if len(hexes) > min_step_count and hexes[-1] in empty_hexes
    }
    by_cost = sorted(legal_moves, key=lambda move: -move[3])
    expected = {(hexes[-1], heading): cost for hexes, heading, _, cost in by_cost}
    reachable = find_vehicle_reachable(
        grid, start, facing, mode, max_cost, min_step_count, interval, initial_run, blocked, friends
    )
    assert reachable.get_destinations() == {hexes[-1]: cost for hexes, _, _, cost in by_cost}
    for index in grid.get_hexes():
        for heading in range(6):
            path = reachable.get_path(index, heading)
            assert (path and path.cost) == expected.get((index, heading))
            assert not path or (tuple(path.hexes), path.facing, path.straight_run, path.cost) in legal_moves
