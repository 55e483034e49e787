"""Renders the map as text. A hex is two lines high, so that even columns can be offset by one line."""

import os
import shutil
from collections.abc import Iterator
from itertools import batched, groupby
from string import ascii_uppercase
from typing import Final, NamedTuple

import click

from wreckoner.cli.output import style_text
from wreckoner.formats.map_export import VisibleMap, VisibleToken, describe_terrain, describe_visible_token
from wreckoner.geometry.grid import TERRAIN_BY_SYMBOL, Cell, Grid
from wreckoner.geometry.hexes import encode_hex, get_column, get_row, parse_facing, parse_hex

ROW_LABEL_WIDTH: Final = 4
MAX_CELL_WIDTH: Final = 3
WINDOW_RADIUS: Final = 10  # in hexes
FACING_ARROWS: Final = "↑↗↘↓↙↖"
# Colors are indexes into the terminal's palette of 256.
_SIDE_COLORS: Final = (81, 210, 147, 149, 221, 212)
_GROUND_COLORS: Final = (233, 235, 237, 239, 241)  # by level, from -1
_TERRAIN_COLORS: Final = {"r": (223, 94), "t": (157, 28), "T": (120, 22), "~": (117, 24), "#": (16, 248)}
# A unit's label never equals a terrain symbol.
_LABEL_LETTERS: Final = ascii_uppercase.replace("T", "")


class _Glyph(NamedTuple):
    text: str
    foreground: int | None = None
    background: int | None = None

    def format_text(self) -> str:
        if self.background is None or os.environ.get("NO_COLOR"):
            return self.text
        return click.style(self.text, fg=self.foreground, bg=self.background)


def _get_cell_glyph(cell: Cell) -> _Glyph:
    level = cell.elevation
    level_text = str(level or "") if -9 <= level <= 99 else "++" if level > 0 else "--"
    ground_color = _GROUND_COLORS[min(max(level + 1, 0), len(_GROUND_COLORS) - 1)]
    symbol = cell.terrain.symbol
    return _Glyph(symbol + level_text, *_TERRAIN_COLORS.get(symbol, (250, ground_color)))


def _get_token_glyph(index: int, token: VisibleToken) -> _Glyph:
    """Return a label such as `A` or `BC`, and then the facing, `x` for a wreck, or `?` for a marker."""
    appearance = token.appearance
    prefix_index, letter_index = divmod(index, len(_LABEL_LETTERS))
    prefix = _LABEL_LETTERS[(prefix_index - 1) % len(_LABEL_LETTERS)] if prefix_index else ""
    suffix = "x" if appearance.state == "destroyed" else FACING_ARROWS[parse_facing(appearance.facing)]
    text = prefix + _LABEL_LETTERS[letter_index] + ("?" if appearance.is_last_seen else suffix)
    return _Glyph(text, 16, _SIDE_COLORS[appearance.side_index % len(_SIDE_COLORS)])


def _format_panel(
    grid: Grid, token_glyphs: dict[int, _Glyph], columns: tuple[int, ...], rows: range, column_width: int
) -> Iterator[str]:
    for parity in (1, 0):
        labels = "".join(f"{column:<{2 * column_width}}" for column in columns if column % 2 == parity)
        indent = ROW_LABEL_WIDTH + column_width * (columns[0] % 2 != parity)
        yield style_text((" " * indent + labels).rstrip(), "quiet")
    lines = [[_Glyph(" ")] * (column_width * len(columns) + 1) for _ in range(2 * len(rows) + 1)]
    texts: list[tuple[int, int, _Glyph]] = []
    for row in rows:
        for column in columns:
            index = encode_hex(column, row)
            x, y = column_width * (column - columns[0]), 2 * (row - rows[0]) + 1 - column % 2
            glyph = _get_cell_glyph(grid.get_cell(index))
            for line in lines[y : y + 2]:
                line[x : x + column_width] = [glyph._replace(text=" ")] * column_width
            texts.append((x, y, token_glyphs.get(index, glyph)))
    for x, y, glyph in texts:  # a long text extends over the blank lower line of the next column
        lines[y][x : x + len(glyph.text)] = [glyph._replace(text=character) for character in glyph.text]
    for y, line in enumerate(lines):
        label = str(rows[y // 2]) if y % 2 == 0 and y // 2 < len(rows) else ""
        runs = (
            _Glyph("".join(glyph.text for glyph in run), *colors).format_text()
            for colors, run in groupby(line, key=lambda glyph: (glyph.foreground, glyph.background))
        )
        yield (style_text(f"{label:>{ROW_LABEL_WIDTH - 1}} ", "quiet") + "".join(runs)).rstrip()


def _crop_range(numbers: range, center: int) -> range:
    return range(max(numbers.start, center - WINDOW_RADIUS), min(numbers.stop, center + WINDOW_RADIUS + 1))


def format_map(visible_map: VisibleMap, center: int | None = None) -> Iterator[str]:
    """Yield the map, or the region around the hex `center`, in terminal-width panels, then a legend."""
    battle_map, tokens, name = visible_map
    grid, spec = battle_map.grid, battle_map.spec
    columns, rows = range(1, grid.column_count + 1), range(1, grid.row_count + 1)
    if center is not None:
        columns, rows = _crop_range(columns, get_column(center)), _crop_range(rows, get_row(center))
    size = f" · {grid.column_count} by {grid.row_count} hexes of {spec.scale}"
    yield style_text(name or "Map", bold=True) + style_text(size, "quiet")
    glyphs = [_get_token_glyph(index, token) for index, token in enumerate(tokens)]
    # A unit replaces a last-seen marker in the same hex.
    pairs = sorted(zip(tokens, glyphs, strict=True), key=lambda pair: not pair[0].appearance.is_last_seen)
    token_glyphs = {parse_hex(token.position): glyph for token, glyph in pairs}
    available_width = shutil.get_terminal_size().columns - ROW_LABEL_WIDTH - 1
    column_width = MAX_CELL_WIDTH if MAX_CELL_WIDTH * len(columns) <= available_width else MAX_CELL_WIDTH - 1
    for panel_columns in batched(columns, max(2, available_width // column_width), strict=False):
        yield from _format_panel(grid, token_glyphs, panel_columns, rows, column_width)
        yield ""
    for token, glyph in zip(tokens, glyphs, strict=True):
        description = describe_visible_token(token, battle_map.length_unit)
        yield (
            f"{'▶' if token.appearance.has_turn else ' '} {glyph.format_text()} {token.position:<7} "
            + style_text(description)
            + style_text(f" · {token.side}", "quiet")
        )
    if tokens:
        yield ""
    for symbol, terrain in TERRAIN_BY_SYMBOL.items():
        if any(symbol in row for row in grid.terrain_rows):
            swatch = _get_cell_glyph(Cell(terrain, 0)).format_text()
            yield f"  {swatch} {terrain.name}" + style_text(f": {describe_terrain(terrain)}", "quiet")
    yield style_text("A number is the elevation. Even columns are half a row lower.", "quiet")
