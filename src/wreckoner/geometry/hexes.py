"""Hex indices, facings, distances, arcs and lines (M1, M2, M3, M6).

A hex is an integer index that packs its axial coordinates: `q`, the column, and `r`, which increases to the
south. An index is the same on every grid, and a translation is an integer addition. Saved units hold indices.
"""

import re
from math import floor, hypot
from typing import Final

from wreckoner.errors import Refusal

MAX_GRID_SIZE: Final = 200
INDEX_BITS: Final = 18  # Every hex on a grid has an index below 1 << INDEX_BITS.
_R_BITS: Final = 10
_R_MASK: Final = 1023
_R_BIAS: Final = 512
_Q_STRIDE: Final = 1024

# A facing is an index into these lists, clockwise from north.
FACING_NAMES: Final = ["n", "ne", "se", "s", "sw", "nw"]
FACING_OFFSETS: Final = [-1, _Q_STRIDE - 1, _Q_STRIDE, 1, 1 - _Q_STRIDE, -_Q_STRIDE]

FRONT: Final = "front"
FLANK: Final = "flank"
BEHIND: Final = "behind"

MAX_CACHED_LINE_COUNT: Final = 4096
_LINE_CACHE: Final[dict[int, list[int]]] = {}
_HEX_NAME_PATTERN: Final = re.compile(r"\s*([0-9]{1,3})\s*,\s*([0-9]{1,3})\s*")


def encode_hex(column: int, row: int) -> int:
    """Return the index of the hex at the 1-based `column` and `row`."""
    return column * _Q_STRIDE + row - ((column + 1) >> 1) + _R_BIAS


def get_column(index: int) -> int:
    return index >> _R_BITS


def get_row(index: int) -> int:
    return (index & _R_MASK) - _R_BIAS + (((index >> _R_BITS) + 1) >> 1)


def format_hex(index: int) -> str:
    return f"{get_column(index)},{get_row(index)}"


def format_hex_count(count: int) -> str:
    return f"{count:,} {'hex' if count == 1 else 'hexes'}"


def is_hex_name(text: str) -> bool:
    """Return whether `text` has the form `COLUMN,ROW`."""
    return _HEX_NAME_PATTERN.fullmatch(text) is not None


def parse_hex(name: str) -> int:
    """Return the index of the hex named `COLUMN,ROW`."""
    match = _HEX_NAME_PATTERN.fullmatch(name)
    if match is not None:
        column, row = int(match[1]), int(match[2])
        if 1 <= column <= MAX_GRID_SIZE and 1 <= row <= MAX_GRID_SIZE:
            return encode_hex(column, row)
    raise Refusal(
        "invalid_hex",
        "{name:quote} is not a hex. Enter COLUMN,ROW, each from 1 to {limit}, such as 3,4.",
        name=name,
        limit=MAX_GRID_SIZE,
    )


def parse_facing(name: str) -> int:
    normalized_name = name.strip().lower()
    if normalized_name not in FACING_NAMES:
        raise Refusal(
            "invalid_facing",
            "{name:quote} is not a facing. Enter one of {names:list}.",
            name=name,
            names=FACING_NAMES,
        )
    return FACING_NAMES.index(normalized_name)


def get_neighbor(index: int, facing: int) -> int:
    """Return the adjacent hex in the direction `facing`, which may be outside the grid."""
    return index + FACING_OFFSETS[facing]


def get_turn_count(first_facing: int, second_facing: int) -> int:
    """Return the number of hexsides between two facings, from 0 to 3."""
    clockwise_count = (second_facing - first_facing) % 6
    return min(clockwise_count, 6 - clockwise_count)


def get_distance(start: int, end: int) -> int:
    """Return the minimum number of steps between two hex indices (M2)."""
    delta_q = (end >> _R_BITS) - (start >> _R_BITS)
    delta_r = (end & _R_MASK) - (start & _R_MASK)
    return (abs(delta_q) + abs(delta_r) + abs(delta_q + delta_r)) >> 1


def get_slant_distance(horizontal_distance: float, height_difference: float) -> int:
    """Return the hypotenuse, rounded down (M2). Both arguments have the same unit of length."""
    return floor(hypot(horizontal_distance, height_difference))


def get_vector(start: int, end: int) -> tuple[int, int]:
    """Return the vector between two centres: x in columns to the east, y in half rows to the south.

    A column is sqrt(3) half rows wide, so x terms have a weight of 3 in a dot product.
    """
    x = (end >> _R_BITS) - (start >> _R_BITS)
    return x, 2 * ((end & _R_MASK) - (start & _R_MASK)) + x


def get_arc(target: int, facing: int, attacker: int) -> str:
    """Return the arc of the unit at `target`, which has `facing`, that contains `attacker` (M6)."""
    x, y = get_vector(target, attacker)
    facing_x, facing_y = get_vector(target, get_neighbor(target, facing))
    dot_product = 3 * x * facing_x + y * facing_y
    if dot_product >= 0:
        return FRONT
    # The angle's tangent is sqrt(3) * cross product / dot product, and tan(150 degrees) is -1 / sqrt(3).
    return FLANK if 3 * abs(x * facing_y - y * facing_x) >= -dot_product else BEHIND


def get_sextant(start: int, end: int) -> tuple[int, int, int]:
    """Decompose the vector to `end` into a facing, steps in that facing, and steps in the next clockwise."""
    q = (end >> _R_BITS) - (start >> _R_BITS)
    r = (end & _R_MASK) - (start & _R_MASK)
    for facing in range(6):
        if q >= 0 and q + r < 0:
            return facing, -q - r, q
        q, r = q + r, -q  # Rotate one hexside counterclockwise.
    return 0, 0, 0


def get_direction(start: int, end: int) -> int:
    """Return the facing nearest to the bearing of `end`: clockwise on a tie, north if `end` is `start`."""
    facing, step_count, clockwise_step_count = get_sextant(start, end)
    return (facing + 1) % 6 if 0 < step_count <= clockwise_step_count else facing


def get_line_offsets(start: int, end: int) -> list[int]:
    """Return two offsets from `start` for each sample point of the line to `end` (M3), as a flat list.

    The two are equal unless the point is on an edge. The list is cached: do not modify it.
    """
    offsets = _LINE_CACHE.get(end - start)
    if offsets is not None:
        return offsets
    facing, step_count, clockwise_step_count = get_sextant(start, end)
    distance = step_count + clockwise_step_count
    forward = FACING_OFFSETS[facing]
    sideways = FACING_OFFSETS[(facing + 1) % 6] - forward
    offsets = []
    for step in range(1, distance):
        # The point is step * clockwise_step_count / distance hexes sideways. Round a half down, then up.
        numerator = 2 * step * clockwise_step_count + distance
        offsets.append(step * forward + (numerator - 1) // (2 * distance) * sideways)
        offsets.append(step * forward + numerator // (2 * distance) * sideways)
    if len(_LINE_CACHE) >= MAX_CACHED_LINE_COUNT:
        _LINE_CACHE.clear()
    _LINE_CACHE[end - start] = offsets
    return offsets
