"""Line of sight and cover (M3, M4, M5)."""

from typing import Final

from wreckoner.geometry.grid import MAX_ELEVATION, Cell, Grid
from wreckoner.geometry.hexes import INDEX_BITS, get_line_offsets

MAX_CACHED_PAIR_COUNT: Final = 200_000
NO_SIGHT: Final = -1

# An obstacle is an integer: its cover, plus _BLOCKING if it blocks. Integer order is then the order of M3.
_COVER_MASK: Final = 7
_BLOCKING: Final = 8
_OUTSIDE_GRID: Final = 16
_AIRCRAFT_ELEVATION: Final = 2 * MAX_ELEVATION


def has_line_of_sight(grid: Grid, start: int, end: int, either_is_airborne: bool = False) -> bool:
    """Return whether no hex between `start` and `end` blocks sight (M4). The result is symmetric."""
    return either_is_airborne or _get_line_obstacle(grid, start, end) < _BLOCKING


def get_cover(
    grid: Grid,
    attacker: int,
    target: int,
    attacker_is_airborne: bool = False,
    target_is_airborne: bool = False,
) -> int:
    """Return the cover of `target` (M5), even if sight is blocked. An airborne target has none."""
    if target_is_airborne:
        return 0
    cell = grid.get_cell(target)
    if attacker_is_airborne:
        obstacle = _trace_line(grid, attacker, target, cell.elevation, _AIRCRAFT_ELEVATION)
    else:
        obstacle = _get_line_obstacle(grid, attacker, target)
    return max(cell.terrain.cover, obstacle & _COVER_MASK)


def get_visible_cover(
    grid: Grid, attacker: int, target: int, attacker_is_airborne: bool, target_is_airborne: bool
) -> int:
    """Return `get_cover`, or `NO_SIGHT` if there is no line of sight, with one trace of the line."""
    if attacker_is_airborne or target_is_airborne:
        return get_cover(grid, attacker, target, attacker_is_airborne, target_is_airborne)
    obstacle = _get_line_obstacle(grid, attacker, target)
    if obstacle >= _BLOCKING:
        return NO_SIGHT
    return max(grid.get_cell(target).terrain.cover, obstacle)


def find_blocking_hex(grid: Grid, start: int, end: int) -> int | None:
    """Return the hex nearest to `start` that blocks sight of `end`, or None if there is a line of sight."""
    high = max(grid.get_cell(start).elevation, grid.get_cell(end).elevation)
    offsets = get_line_offsets(start, end)
    for position in range(0, len(offsets), 2):
        first, second = start + offsets[position], start + offsets[position + 1]
        if _get_point_obstacle(grid, first, second, high, high) >= _BLOCKING:
            return first if grid.contains_hex(first) else second
    return None


def _get_line_obstacle(grid: Grid, start: int, end: int) -> int:
    key = start << INDEX_BITS | end if start < end else end << INDEX_BITS | start
    obstacle = grid.line_cache.get(key, -1)
    if obstacle < 0:
        first, second = grid.get_cell(start).elevation, grid.get_cell(end).elevation
        obstacle = _trace_line(grid, start, end, min(first, second), max(first, second))
        if len(grid.line_cache) >= MAX_CACHED_PAIR_COUNT:
            grid.line_cache.clear()
        grid.line_cache[key] = obstacle
    return obstacle


def _trace_line(grid: Grid, start: int, end: int, low: int, high: int) -> int:
    """Return the combined obstacle value from `start` to `end`, with endpoint elevations `low` and `high`."""
    offsets = get_line_offsets(start, end)
    blocking = cover = 0
    for position in range(0, len(offsets), 2):
        obstacle = _get_point_obstacle(
            grid, start + offsets[position], start + offsets[position + 1], low, high
        )
        if obstacle:
            blocking |= obstacle & _BLOCKING
            cover = max(cover, obstacle & _COVER_MASK)
    return blocking | cover


def _get_point_obstacle(grid: Grid, first: int, second: int, low: int, high: int) -> int:
    obstacle = _get_cell_obstacle(grid.find_cell(first), low, high)
    if obstacle and second != first:
        return min(obstacle, _get_cell_obstacle(grid.find_cell(second), low, high))
    return obstacle


def _get_cell_obstacle(cell: Cell | None, low: int, high: int) -> int:
    if cell is None:
        return _OUTSIDE_GRID
    cover = cell.terrain.cover if cell.elevation >= low else 0
    return cover | _BLOCKING if cell.elevation + cell.terrain.height > high else cover
