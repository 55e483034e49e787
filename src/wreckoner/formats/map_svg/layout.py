"""The SVG coordinates of hexes. Every centre and corner is an integer, and the map starts at 0,0."""

from collections.abc import Iterable
from typing import Final

from wreckoner.geometry.grid import Grid
from wreckoner.geometry.hexes import FACING_OFFSETS, get_column, get_row

COLUMN_STEP: Final = 45
ROW_STEP: Final = 52
HEX_RADIUS: Final = 30
MARGIN: Final = 26  # contains the column and row numbers
# By facing: the corner at which that side starts, and the path command that draws it clockwise.
_CORNER_OFFSETS: Final = ((-15, -26), (15, -26), (30, 0), (15, 26), (-15, 26), (-30, 0))
_SIDE_COMMANDS: Final = ("h30", "l15 26", "l-15 26", "h-30", "l-15-26", "l15-26")


def get_center(index: int) -> tuple[int, int]:
    """Return the centre of the hex at `index`."""
    column = get_column(index)
    return COLUMN_STEP * (column - 1) + HEX_RADIUS, ROW_STEP * get_row(index) - column % 2 * ROW_STEP // 2


def get_map_size(grid: Grid) -> tuple[int, int]:
    """Return the width and height of the hexes, without the margin."""
    return COLUMN_STEP * (grid.column_count - 1) + 2 * HEX_RADIUS, ROW_STEP * grid.row_count + ROW_STEP // 2


def get_view_box(grid: Grid) -> tuple[int, int, int, int]:
    width, height = get_map_size(grid)
    return -MARGIN, -MARGIN, width + 2 * MARGIN, height + 2 * MARGIN


def _format_side_start(index: int, facing: int) -> str:
    (x, y), (x_offset, y_offset) = get_center(index), _CORNER_OFFSETS[facing]
    return f"M{x + x_offset} {y + y_offset}"


def format_sides(sides: Iterable[tuple[int, int]]) -> str:
    """Return path data that draws each of `sides`, which are pairs of a hex index and a facing."""
    return "".join(_format_side_start(index, facing) + _SIDE_COMMANDS[facing] for index, facing in sides)


def format_outline(hexes: Iterable[int]) -> str:
    """Return path data for the boundary of the union of `hexes`. Its length is linear in the perimeter."""
    region = set(hexes)
    visited_hexes: set[int] = set()  # those whose north side is drawn; every loop has a north side
    commands: list[str] = []
    for start in sorted(region):
        if start in visited_hexes or start + FACING_OFFSETS[0] in region:
            continue
        commands.append(_format_side_start(start, 0))
        index, facing = start, 0
        while facing or index not in visited_hexes:
            if not facing:
                visited_hexes.add(index)
            commands.append(_SIDE_COMMANDS[facing])
            neighbor = index + FACING_OFFSETS[(facing + 1) % 6]
            index, facing = (neighbor, (facing - 1) % 6) if neighbor in region else (index, (facing + 1) % 6)
        commands[-1] = "z"
    return "".join(commands)
