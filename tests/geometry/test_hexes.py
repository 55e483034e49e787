import math
import pickle

import pytest
from support.grids import QUARRY, create_clear_grid, get_center, get_naive_neighbor

from wreckoner.errors import Refusal
from wreckoner.geometry.grid import Grid, load_grid, parse_grid
from wreckoner.geometry.hexes import (
    FACING_NAMES,
    format_hex,
    get_arc,
    get_direction,
    get_distance,
    get_neighbor,
    get_slant_distance,
    parse_facing,
    parse_hex,
)


def get_bearing(start, end):
    (start_x, start_y), (end_x, end_y) = get_center(start), get_center(end)
    return round(math.degrees(math.atan2((end_x - start_x) * math.sqrt(3) / 2, start_y - end_y)), 6)


@pytest.mark.parametrize(
    ("name", "expected"), [("3,3", "3,2 4,2 4,3 3,4 2,3 2,2"), ("4,3", "4,2 5,3 5,4 4,4 3,4 3,3")]
)
def test_m1_even_columns_are_half_a_hex_lower(name, expected):
    assert FACING_NAMES == ["n", "ne", "se", "s", "sw", "nw"]
    assert [format_hex(get_neighbor(parse_hex(name), facing)) for facing in range(6)] == expected.split()


@pytest.mark.parametrize("name", ["1,1", "200,1", "1,200", "200,200"])
def test_m1_a_hex_name_round_trips(name):
    assert format_hex(parse_hex(name)) == name


@pytest.mark.parametrize("name", ["", "3", "0,1", "1,201", "-1,2", "a,b", "1,2,3", "²,1", "9" * 5000 + ",1"])
def test_an_invalid_hex_name_is_refused(name):
    with pytest.raises(Refusal, match="COLUMN,ROW"):
        parse_hex(name)


def test_a_facing_is_parsed_in_either_case_or_refused():
    assert parse_facing(" SW") == 4
    with pytest.raises(Refusal, match="n, ne, se, s, sw, nw"):
        parse_facing("e")


@pytest.mark.parametrize(
    ("terrain", "elevation", "message"),
    [
        (" \n", "", "terrain is empty"),
        ("." * 201, "", "200 by 200"),
        (".\n" * 201, "", "200 by 200"),
        (". .\n. x", "", "terrain row 2, column 2"),
        ("...\n..", "", "terrain row 2, column 3"),
        ("..\n..", "0 0", "elevation row 2"),
        ("..\n..", "0 0\n0 0 0", "elevation row 2, column 3"),
        ("..\n..", "0 1.5\n0 0", "elevation row 1, column 2"),
    ],
)
def test_m1_an_invalid_grid_is_refused_by_row_and_column(terrain, elevation, message):
    with pytest.raises(Refusal, match=message):
        parse_grid(terrain, elevation)


def test_a_hex_outside_the_grid_is_refused_with_the_valid_range():
    with pytest.raises(Refusal, match=r"9,1 is outside the map.*8,7"):
        QUARRY.get_cell(parse_hex("9,1"))


def test_equal_rows_share_a_grid_and_a_pickle_has_no_caches():
    assert load_grid(("..",), ()) is parse_grid(". .")
    grid = Grid(QUARRY.terrain_rows, QUARRY.elevation_rows)
    pickled = pickle.dumps(grid)
    assert grid.get_cell(parse_hex("1,7")).elevation == 3
    assert pickle.dumps(grid) == pickled
    assert pickle.loads(pickled).elevation_rows == QUARRY.elevation_rows


@pytest.mark.parametrize("name", ["1,1", "4,5", "5,2", "8,7"])
def test_m2_distance_and_discs_equal_a_breadth_first_search(name):
    center = parse_hex(name)
    visited, frontier = set(), {center}
    for radius in range(12):
        assert all(get_distance(center, index) == radius for index in frontier)
        visited |= frontier
        assert QUARRY.get_disc(center, radius) == sorted(visited & set(QUARRY.get_hexes()))
        frontier = {get_naive_neighbor(index, facing) for index in frontier for facing in range(6)} - visited
    assert len(QUARRY.get_disc(center, 10**9)) == 56


def test_m2_distance_spans_the_largest_grid():
    assert get_distance(parse_hex("1,1"), parse_hex("8,7")) == 10
    assert get_distance(parse_hex("1,1"), parse_hex("200,200")) == 299


def test_m2_a_height_difference_gives_the_hypotenuse_rounded_down():
    assert (get_slant_distance(300, -400), get_slant_distance(50, 50)) == (500, 70)


def test_a_ray_ends_at_its_length_or_at_the_border():
    assert list(map(format_hex, QUARRY.get_ray(parse_hex("1,1"), 2, 3))) == ["2,1", "3,2", "4,2"]
    assert list(map(format_hex, QUARRY.get_ray(parse_hex("2,5"), 3, 10**9))) == ["2,6", "2,7"]


@pytest.mark.parametrize(("attacker", "expected"), [("5,3", "front"), ("4,4", "flank"), ("3,5", "behind")])
def test_m6_a_line_exactly_between_two_arcs_favors_the_target(attacker, expected):
    assert get_arc(parse_hex("3,3"), 0, parse_hex(attacker)) == expected


@pytest.mark.parametrize("name", ["7,7", "8,7"])
def test_m6_arcs_and_directions_equal_trigonometry(name):
    center = parse_hex(name)
    for index in set(create_clear_grid(14, 14).get_hexes()) - {center}:
        bearing = get_bearing(center, index)
        assert get_direction(center, index) == (bearing + 30) // 60 % 6
        for facing in range(6):
            angle = abs((bearing - 60 * facing + 180) % 360 - 180)
            expected = "front" if angle <= 90 else "flank" if angle <= 150 else "behind"
            assert get_arc(center, facing, index) == expected
