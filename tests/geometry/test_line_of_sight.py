from fractions import Fraction
from random import Random

import pytest
from support.grids import QUARRY, create_random_grid, get_center

from wreckoner.geometry import line_of_sight
from wreckoner.geometry.grid import Grid, parse_grid
from wreckoner.geometry.hexes import encode_hex, get_distance, parse_hex
from wreckoner.geometry.line_of_sight import find_blocking_hex, get_cover, has_line_of_sight


def measure_line(grid, start_name, end_name):
    start, end = parse_hex(start_name), parse_hex(end_name)
    return has_line_of_sight(grid, start, end), get_cover(grid, start, end)


def measure_naive_line(grid, start, end):
    """Assign each sample point to the nearest centres, in exact fractions."""
    (start_x, start_y), (end_x, end_y) = get_center(start), get_center(end)
    low, high = sorted(grid.get_cell(index).elevation for index in (start, end))
    is_clear, cover = True, grid.get_cell(end).terrain.cover
    distance = get_distance(start, end)
    for step in range(1, distance):
        fraction = Fraction(step, distance)
        x, y = start_x + (end_x - start_x) * fraction, start_y + (end_y - start_y) * fraction
        nearby = [encode_hex(int(x) + right, int(y) + down) for right in (0, 1) for down in (-1, 0, 1)]
        squares = {
            index: 3 * (get_center(index)[0] - x) ** 2 + 4 * (get_center(index)[1] - y) ** 2
            for index in nearby
        }
        nearest = [index for index in nearby if squares[index] == min(squares.values())]
        is_blocking, point_cover = min(
            (
                cell.elevation + 2 * (cell.terrain.symbol == "#") > high,
                cell.terrain.cover * (cell.elevation >= low),
            )
            for cell in map(grid.get_cell, filter(grid.contains_hex, nearest))
        )
        is_clear, cover = is_clear and not is_blocking, max(cover, point_cover)
    return is_clear, cover


@pytest.mark.parametrize(
    ("upper", "lower", "expected"),
    [("#", ".", (True, 0)), ("#", "T", (True, 4)), ("T", "t", (True, 2)), ("#", "#", (False, 0))],
)
def test_m3_the_lesser_obstacle_counts_on_an_edge(upper, lower, expected):
    for first, second in ((upper, lower), (lower, upper)):
        assert measure_line(parse_grid(f".{first}.\n.{second}."), "1,2", "3,2") == expected


@pytest.mark.parametrize(("terrain", "start", "end"), [(".X.", "1,1", "3,1"), ("....\n..X.", "2,2", "4,2")])
def test_m3_a_hex_beyond_the_border_never_counts(terrain, start, end):
    assert measure_line(parse_grid(terrain.replace("X", "#")), start, end) == (False, 0)
    assert measure_line(parse_grid(terrain.replace("X", "T")), end, start) == (True, 4)


def test_m3_m4_m5_the_quarry_has_its_reference_values():
    assert not measure_line(QUARRY, "1,1", "8,7")[0]
    assert measure_line(QUARRY, "2,1", "4,1") == (True, 0)
    assert not measure_line(QUARRY, "6,5", "8,5")[0]
    assert measure_line(QUARRY, "5,1", "5,5") == (True, 2)
    assert measure_line(QUARRY, "5,3", "5,6")[1] == 0
    assert measure_line(QUARRY, "7,1", "7,7")[0]


@pytest.mark.parametrize(
    ("symbol", "levels", "expected"),
    [(".", "010", False), (".", "110", True), ("#", "101", False), ("#", "002", True)],
)
def test_m4_a_hex_blocks_only_if_its_top_is_higher_than_both_ends(symbol, levels, expected):
    assert measure_line(parse_grid(f".\n{symbol}\n.", "\n".join(levels)), "1,1", "1,3")[0] is expected


def test_m4_nothing_blocks_a_line_to_or_from_an_aircraft():
    assert has_line_of_sight(QUARRY, parse_hex("6,5"), parse_hex("8,5"), either_is_airborne=True)


@pytest.mark.parametrize(("levels", "expected"), [("000", 4), ("100", 4), ("101", 2)])
def test_m5_cover_is_the_maximum_and_omits_hexes_lower_than_both_ends(levels, expected):
    assert measure_line(parse_grid("T\nT\nt", "\n".join(levels)), "1,1", "1,3")[1] == expected


def test_m5_only_a_target_on_the_ground_has_cover():
    grid, start, end = parse_grid(".\nT\nt", "0\n0\n1"), parse_hex("1,1"), parse_hex("1,3")
    assert get_cover(grid, start, end) == 4
    assert get_cover(grid, start, end, attacker_is_airborne=True) == 2
    assert get_cover(grid, start, end, target_is_airborne=True) == 0


@pytest.mark.parametrize("seed", range(12))
def test_sight_is_symmetric_and_equals_the_naive_implementation(seed):
    random = Random(seed)
    grid = create_random_grid(random, max_size=12)
    for _ in range(60):
        start, end = random.choices(grid.get_hexes(), k=2)
        expected = measure_naive_line(grid, start, end)
        assert (has_line_of_sight(grid, start, end), get_cover(grid, start, end)) == expected
        assert has_line_of_sight(Grid(grid.terrain_rows, grid.elevation_rows), end, start) == expected[0]
        assert (find_blocking_hex(grid, start, end) is None) == expected[0]


def test_the_line_cache_is_bounded():
    grid = Grid(QUARRY.terrain_rows)
    grid.line_cache.update(dict.fromkeys(range(line_of_sight.MAX_CACHED_PAIR_COUNT), 0))
    assert not measure_line(grid, "6,5", "8,5")[0]
    assert len(grid.line_cache) == 1
