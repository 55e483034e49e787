"""Grids for the geometry tests, and naive implementations that share no arithmetic with the real ones."""

from fractions import Fraction

from wreckoner.geometry.grid import parse_grid
from wreckoner.geometry.hexes import encode_hex, get_column, get_row
from wreckoner.geometry.movement import FLIER, GROUND_VEHICLE, VESSEL, WALKER

MODES = [WALKER, FLIER, GROUND_VEHICLE, VESSEL]
QUARRY = parse_grid(
    "........\n..#.....\n....t...\n.T......\n......#.\n.....r#.\n........",
    "0 0 0 0 0 0 2 0\n0 0 0 0 0 0 1 0\n" + "0 0 0 0 0 0 0 0\n" * 4 + "3 0 0 0 0 0 0 0",
)


def create_clear_grid(column_count, row_count):
    return parse_grid(("." * column_count + "\n") * row_count)


def create_random_grid(random, mode=WALKER, max_size=9):
    column_count, row_count = random.randint(3, max_size), random.randint(3, max_size)
    symbols = "~~~~~~~.#" if mode == VESSEL else "......rtT~#"
    levels = ["0"] * 8 + ["-1", "1", "1", "2", "3"]
    return parse_grid(
        "\n".join("".join(random.choices(symbols, k=column_count)) for _ in range(row_count)),
        "\n".join(" ".join(random.choices(levels, k=column_count)) for _ in range(row_count)),
    )


def get_center(index):
    """Return the hex center as (x in columns, y in rows). A column is sqrt(3) / 2 rows wide."""
    return get_column(index), get_row(index) + Fraction(1 - get_column(index) % 2, 2)


def get_naive_neighbor(index, facing):
    column, row = get_column(index), get_row(index)
    upper_row = row - column % 2
    return encode_hex(
        column + [0, 1, 1, 0, -1, -1][facing],
        [row - 1, upper_row, upper_row + 1, row + 1, upper_row + 1, upper_row][facing],
    )


def get_naive_step_cost(grid, start, end, mode, blocked=()):
    """Return the cost of a step, or None if it is illegal."""
    if not grid.contains_hex(end):
        return None
    if mode == FLIER:
        return 1
    symbol = grid.get_cell(end).terrain.symbol
    climb = grid.get_cell(end).elevation - grid.get_cell(start).elevation
    allowed_symbols = {WALKER: ".rtT~", GROUND_VEHICLE: ".rt", VESSEL: "~"}[mode]
    if symbol not in allowed_symbols or abs(climb) > 2 or end in blocked:
        return None
    return {".": 1, "r": 2, "t": 2, "T": 3, "~": 2}[symbol] + max(climb, 0)
