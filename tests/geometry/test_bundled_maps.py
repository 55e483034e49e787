from importlib.resources import files

import pytest
import yaml

from wreckoner.geometry.grid import parse_grid
from wreckoner.geometry.hexes import encode_hex, get_column
from wreckoner.geometry.movement import GROUND_VEHICLE, VESSEL, WALKER, can_enter_cell
from wreckoner.geometry.pathfinding import find_reachable

MAPS = [
    pytest.param(entry, id=f"{game}: {entry['name']}")
    for game in ("swn", "d20", "ddp")
    for entry in yaml.safe_load((files("wreckoner") / "rules" / game / "maps.yaml").read_text())
]


@pytest.mark.parametrize("entry", MAPS)
def test_a_bundled_map_is_connected_and_fair_between_west_and_east(entry):
    assert list(entry) == ["name", "description", "scale", "terrain", "elevation"]
    grid = parse_grid(entry["terrain"], entry["elevation"])
    is_sea = entry["terrain"].count("~") > grid.column_count * grid.row_count / 2
    for mode in [VESSEL] if is_sea else [WALKER, GROUND_VEHICLE]:
        hexes = [index for index in grid.get_hexes() if can_enter_cell(grid.get_cell(index), mode)]
        edge_hexes = {index for index in hexes if get_column(index) in (1, grid.column_count)}
        crossing_costs = []
        for column, far_column in ((1, grid.column_count), (grid.column_count, 1)):
            costs = find_reachable(grid, encode_hex(column, grid.row_count // 2), mode, 1000).costs
            assert edge_hexes <= costs.keys()
            assert len(costs) >= 0.98 * len(hexes)
            crossing_costs.append(
                min(costs[index] for index in edge_hexes if get_column(index) == far_column)
            )
        assert max(crossing_costs) <= 1.1 * min(crossing_costs)
