"""Terrain types, and the immutable grid of terrain and elevation."""

import re
from functools import lru_cache
from typing import Final

from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import (
    MAX_GRID_SIZE,
    encode_hex,
    format_hex,
    get_column,
    get_neighbor,
    get_row,
)

MAX_ELEVATION: Final = 999
_ELEVATION_PATTERN: Final = re.compile(r"[-+]?[0-9]{1,3}")


class Terrain:
    """A terrain type. `entry_cost` is 0 if impassable; `height` is in levels above the ground elevation."""

    def __init__(self, symbol: str, name: str, entry_cost: int, cover: int = 0, height: int = 0) -> None:
        self.symbol: Final = symbol
        self.name: Final = name
        self.entry_cost: Final = entry_cost
        self.cover: Final = cover
        self.height: Final = height


CLEAR: Final = Terrain(".", "clear", 1)
ROUGH: Final = Terrain("r", "rough", 2)
LIGHT_COVER: Final = Terrain("t", "light cover", 2, cover=2)
HEAVY_COVER: Final = Terrain("T", "heavy cover", 3, cover=4)
WATER: Final = Terrain("~", "water", 2)
WALL: Final = Terrain("#", "wall", 0, height=2)
TERRAIN_BY_SYMBOL: Final = {
    terrain.symbol: terrain for terrain in (CLEAR, ROUGH, LIGHT_COVER, HEAVY_COVER, WATER, WALL)
}


class Cell:
    """The terrain and elevation of one hex."""

    def __init__(self, terrain: Terrain, elevation: int) -> None:
        self.terrain: Final = terrain
        self.elevation: Final = elevation


class Grid:
    """An immutable map, built in constant time from rows that `parse_grid` has validated.

    A terrain row has one symbol for each hex. An elevation row has integers separated by spaces, and
    `elevation_rows` is empty on a flat map. Rows are decoded on first use. A cache entry is complete before
    it is stored and is never modified, so threads can share a grid.
    """

    def __init__(self, terrain_rows: tuple[str, ...], elevation_rows: tuple[str, ...] = ()) -> None:
        self.terrain_rows: Final = terrain_rows
        self.elevation_rows: Final = elevation_rows
        self.column_count: Final = len(terrain_rows[0])
        self.row_count: Final = len(terrain_rows)
        self._cells: Final[dict[int, Cell]] = {}
        self._elevation_tokens: Final[dict[int, list[str]]] = {}
        # Filled and bounded by line_of_sight, movement and pathfinding, respectively.
        self.line_cache: Final[dict[int, int]] = {}
        self.step_caches: Final[dict[int, dict[int, list[tuple[int, int]]]]] = {}
        self.search_cache: Final[dict[tuple[int, ...], dict[int, int]]] = {}
        self.search_cache_hex_count = 0

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the rows without the caches."""
        return load_grid, (self.terrain_rows, self.elevation_rows)

    def contains_hex(self, index: int) -> bool:
        return 1 <= get_column(index) <= self.column_count and 1 <= get_row(index) <= self.row_count

    def find_cell(self, index: int) -> Cell | None:
        """Return the cell at `index`, or None if it is outside the grid."""
        cell = self._cells.get(index)
        if cell is None and self.contains_hex(index):
            column, row = get_column(index) - 1, get_row(index) - 1
            cell = Cell(TERRAIN_BY_SYMBOL[self.terrain_rows[row][column]], self._read_elevation(column, row))
            self._cells[index] = cell
        return cell

    def get_cell(self, index: int) -> Cell:
        """Return the cell at `index`, or raise `Refusal` if it is outside the grid."""
        cell = self.find_cell(index)
        if cell is None:
            raise Refusal(
                "hex_outside_map",
                "Hex {hex} is outside the map. Enter a hex from 1,1 to {column_count},{row_count}.",
                hex=format_hex(index),
                column_count=self.column_count,
                row_count=self.row_count,
            )
        return cell

    def get_hexes(self) -> list[int]:
        """Return every hex, row by row."""
        return [
            encode_hex(column, row)
            for row in range(1, self.row_count + 1)
            for column in range(1, self.column_count + 1)
        ]

    def get_neighbors(self, index: int) -> list[int]:
        """Return the adjacent hexes on the grid, clockwise from north."""
        neighbors = [get_neighbor(index, facing) for facing in range(6)]
        return [neighbor for neighbor in neighbors if self.contains_hex(neighbor)]

    def get_disc(self, center: int, radius: int) -> list[int]:
        """Return the hexes on the grid at most `radius` steps from `center`, column by column."""
        center_column = get_column(center)
        center_y = 2 * get_row(center) - (center_column & 1)  # In half rows.
        hexes: list[int] = []
        last_column = min(self.column_count, center_column + radius)
        for column in range(max(1, center_column - radius), last_column + 1):
            half_height = 2 * radius - abs(column - center_column)
            first_row = max(1, (center_y - half_height + 1) >> 1)
            last_row = min(self.row_count, (center_y + half_height + 1) >> 1)
            hexes.extend(range(encode_hex(column, first_row), encode_hex(column, last_row) + 1))
        return hexes

    def get_ray(self, start: int, facing: int, length: int) -> list[int]:
        """Return the `length` hexes straight ahead of `start`, or fewer if the ray leaves the grid."""
        hexes: list[int] = []
        index = get_neighbor(start, facing)
        while len(hexes) < length and self.contains_hex(index):
            hexes.append(index)
            index = get_neighbor(index, facing)
        return hexes

    def _read_elevation(self, column_index: int, row_index: int) -> int:
        if not self.elevation_rows:
            return 0
        tokens = self._elevation_tokens.get(row_index)
        if tokens is None:
            tokens = self.elevation_rows[row_index].split()
            self._elevation_tokens[row_index] = tokens
        return int(tokens[column_index])


@lru_cache(maxsize=8)
def load_grid(terrain_rows: tuple[str, ...], elevation_rows: tuple[str, ...]) -> Grid:
    """Return the shared Grid for validated rows, so that its caches persist between commands."""
    return Grid(terrain_rows, elevation_rows)


def parse_grid(terrain: str, elevation: str = "") -> Grid:
    """Validate the `terrain` and `elevation` text of a map file. An error names the row and the column."""
    terrain_rows = tuple("".join(line.split()) for line in terrain.splitlines() if line.strip())
    if not terrain_rows:
        raise Refusal(
            "empty_terrain", "terrain is empty. Enter a line for each row, with a character for each hex."
        )
    column_count, row_count = len(terrain_rows[0]), len(terrain_rows)
    if max(column_count, row_count) > MAX_GRID_SIZE:
        raise Refusal(
            "map_too_large",
            "terrain has {column_count:,} columns and {row_count:,} rows. The maximum is {limit} by {limit}.",
            column_count=column_count,
            row_count=row_count,
            limit=MAX_GRID_SIZE,
        )
    for row, symbols in enumerate(terrain_rows, 1):
        _validate_row_length("terrain", row, len(symbols), column_count)
        for column, symbol in enumerate(symbols, 1):
            if symbol not in TERRAIN_BY_SYMBOL:
                raise Refusal(
                    "unknown_terrain",
                    "terrain row {row}, column {column}: {symbol:quote} is not a terrain type. "
                    "Enter one of {symbols}",
                    row=row,
                    column=column,
                    symbol=symbol,
                    symbols=" ".join(TERRAIN_BY_SYMBOL),
                )
    return load_grid(terrain_rows, _parse_elevation(elevation, column_count, row_count))


def _parse_elevation(elevation: str, column_count: int, row_count: int) -> tuple[str, ...]:
    lines = [line for line in elevation.splitlines() if line.strip()]
    if lines and len(lines) != row_count:
        raise Refusal(
            "elevation_row_count",
            "elevation row {row}: the row count is {count}, but must equal that of terrain, {expected}.",
            row=min(len(lines), row_count) + 1,
            count=len(lines),
            expected=row_count,
        )
    rows: list[str] = []
    for row, line in enumerate(lines, 1):
        tokens = line.split()
        _validate_row_length("elevation", row, len(tokens), column_count)
        for column, token in enumerate(tokens, 1):
            if _ELEVATION_PATTERN.fullmatch(token) is None:
                raise Refusal(
                    "invalid_elevation",
                    "elevation row {row}, column {column}: {text:quote} is not a level. "
                    "Enter an integer from -{limit} to {limit}.",
                    row=row,
                    column=column,
                    text=token,
                    limit=MAX_ELEVATION,
                )
        rows.append(" ".join(tokens))
    return tuple(rows)


def _validate_row_length(field_name: str, row: int, length: int, column_count: int) -> None:
    if length != column_count:
        raise Refusal(
            "map_row_length",
            "{name} row {row}, column {column}: the row's length is {length}, "
            "but must equal that of terrain row 1, {expected}.",
            name=field_name,
            row=row,
            column=min(length, column_count) + 1,
            length=length,
            expected=column_count,
        )
