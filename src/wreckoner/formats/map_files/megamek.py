"""Reads a MegaMek `.board` file."""

import re
from typing import Final

from wreckoner.engine.map_spec import MapSpec
from wreckoner.errors import Message, Refusal, ValidationError
from wreckoner.formats.parsing.text_input import locate_error, locate_line_error
from wreckoner.geometry.grid import (
    CLEAR,
    HEAVY_COVER,
    LIGHT_COVER,
    MAX_ELEVATION,
    ROUGH,
    WALL,
    WATER,
    Terrain,
)
from wreckoner.geometry.hexes import MAX_GRID_SIZE

SIZE_LINE_PATTERN: Final = re.compile(r"(?im)^[ \t]*size[ \t]+([0-9]{1,9})[ \t]+([0-9]{1,9})[ \t]*(?:#.*)?$")
_HEX_LINE_PATTERN: Final = re.compile(r'hex\s+([0-9]{4,6})\s+(\S+)(?:\s+(?:"([^"]*)"|([^\s"#]+))(?:\s.*)?)?')
_FEATURE_PATTERN: Final = re.compile(r"(\w+)\s*:\s*(-?[0-9]{1,9}|\*)(?:\s*:.*)?")
_ROUGH_FEATURES: Final = ("rough", "rubble", "swamp", "mud")
Coordinates = tuple[int, int]  # column and row


def read_board(name: str, text: str) -> MapSpec:
    """Return the map in `text`. Lines other than `size`, `hex` and `end` are ignored."""
    size = _parse_size(name, text)
    cells: dict[Coordinates, tuple[Terrain, int]] = {}
    next_coordinates = (1, 1)
    for line_number, raw_line in enumerate(text.split("\n"), 1):
        line = raw_line.strip().casefold()
        keyword = "".join(line.split(maxsplit=1)[:1])
        if keyword == "end":
            break
        if keyword != "hex":
            continue
        try:
            (column, row), cell = _parse_hex_line(line, size, next_coordinates)
            if (column, row) in cells:
                raise _create_hex_error(
                    column, row, Message("duplicate_hex", "it is listed twice. Keep one.")
                )
        except Refusal as refusal:
            raise ValidationError([locate_line_error(name, line_number, refusal)]) from None
        cells[column, row] = cell
        next_coordinates = (column + 1, row) if column < size[0] else (1, row + 1)
    rows = [[(column, row) for column in range(1, size[0] + 1)] for row in range(1, size[1] + 1)]
    if missing := [coordinates for row in rows for coordinates in row if coordinates not in cells]:
        template = "it has no hex line ({count:,} missing in all). Add each, or correct the size line."
        error = _create_hex_error(*missing[0], Message("missing_hex", template, count=len(missing)))
        raise ValidationError([locate_error(name, error)])
    return MapSpec(
        terrain=["".join(cells[coordinates][0].symbol for coordinates in row) for row in rows],
        elevation=[" ".join(str(cells[coordinates][1]) for coordinates in row) for row in rows],
    )


def _parse_size(name: str, text: str) -> Coordinates:
    match = SIZE_LINE_PATTERN.search(text)
    if match is None or not all(1 <= int(count) <= MAX_GRID_SIZE for count in match.groups()):
        raise Refusal(
            "invalid_board_size",
            "{name}: a board needs a line 'size COLUMNS ROWS', with each count from 1 to {limit}.",
            name=name,
            limit=MAX_GRID_SIZE,
        )
    return int(match[1]), int(match[2])


def _create_hex_error(column: int, row: int, error: Message) -> Refusal:
    return Refusal(
        "invalid_board_hex", "row {row}, column {column}: {error}", row=row, column=column, error=error
    )


def _parse_hex_line(
    line: str, size: Coordinates, next_coordinates: Coordinates
) -> tuple[Coordinates, tuple[Terrain, int]]:
    match = _HEX_LINE_PATTERN.fullmatch(line)
    if match is None:
        template = 'expected hex CCRR ELEVATION "TERRAIN" "THEME", but found {line:quote}.'
        raise _create_hex_error(*next_coordinates, Message("invalid_hex_line", template, line=line))
    column, row = _parse_label(match[1], size, next_coordinates)
    if not re.fullmatch(r"[-+]?[0-9]{1,3}", match[2]):
        template = "{text:quote} is not a level. Enter an integer from -{limit} to {limit}."
        error = Message("invalid_board_elevation", template, text=match[2], limit=MAX_ELEVATION)
        raise _create_hex_error(column, row, error)
    levels: dict[str, int] = {}
    for feature in filter(None, map(str.strip, (match[3] or match[4] or "").split(";"))):
        if (feature_match := _FEATURE_PATTERN.fullmatch(feature)) is None:
            template = "{text:quote} is not a terrain. Write type:level, such as woods:1."
            raise _create_hex_error(column, row, Message("invalid_board_terrain", template, text=feature))
        levels[feature_match[1]] = int(feature_match[2].replace("*", "1"))
    return (column, row), (_convert_terrain(levels), int(match[2]))


def _parse_label(label: str, size: Coordinates, next_coordinates: Coordinates) -> Coordinates:
    """Split `label` into a column and a row. A five-digit label has two possible splits."""
    readings = [
        (int(label[:digit_count]), int(label[digit_count:]))
        for digit_count in (2, 3)
        if len(label) - digit_count in (2, 3)
    ]
    valid_readings = [
        (column, row) for column, row in readings if 1 <= column <= size[0] and 1 <= row <= size[1]
    ]
    if next_coordinates in valid_readings:
        return next_coordinates
    if len(valid_readings) == 1:
        return valid_readings[0]
    if valid_readings:
        error = Message(
            "ambiguous_hex_label", "{label} can name two hexes. List hexes row by row.", label=label
        )
    else:
        template = "it is outside the board of {columns} by {rows}. Correct the label or the size line."
        error = Message("hex_outside_board", template, columns=size[0], rows=size[1])
    raise _create_hex_error(*readings[0], error)


def _convert_terrain(levels: dict[str, int]) -> Terrain:
    """Return the terrain for a hex's feature `levels`. The first matching rule applies."""
    if "building" in levels:
        return WALL
    if levels.get("water", 0) >= 1 and "bridge" not in levels:
        return WATER
    if (foliage_level := max(levels.get("woods", 0), levels.get("jungle", 0))) >= 1:
        return LIGHT_COVER if foliage_level == 1 else HEAVY_COVER
    return ROUGH if any(feature in levels for feature in _ROUGH_FEATURES) else CLEAR
