"""Rows of text cells, from delimited text or a worksheet."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wreckoner.errors import Message, Refusal
from wreckoner.formats.parsing.text_input import MAX_COLUMN_COUNT, MAX_ROW_COUNT


class GridRow(NamedTuple):
    number: int  # as the spreadsheet displays it
    cells: list[str]
    cell_errors: Mapping[int, Message] = {}  # by column index, why the cell's value is unusable
    inherited_columns: frozenset[int] = frozenset()  # cells that are merged with the cell above
    is_hidden: bool = False

    def get_cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class Grid(NamedTuple):
    name: str  # the location that messages give
    rows: list[GridRow]  # without the empty ones
    has_decimal_comma: bool = False
    worksheet: str = ""
    # For each row number and first column of a horizontal merge, its last column.
    column_spans: Mapping[tuple[int, int], int] = {}
    hidden_columns: frozenset[int] = frozenset()


def require_row_count(name: str, row_count: int) -> None:
    if row_count > MAX_ROW_COUNT:
        raise Refusal(
            "too_many_rows",
            "{name}: it has over {max_row_count:,} rows. Split it into smaller files.",
            name=name,
            max_row_count=MAX_ROW_COUNT,
        )


def collect_rows(name: str, rows: Iterable[GridRow]) -> list[GridRow]:
    """Return the non-empty rows, without surrounding whitespace or trailing empty cells."""
    collected = []
    for row in rows:
        cells = row.cells
        cells[:] = [cell.strip(" \t\n\xa0\u200b\u2060") for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMN_COUNT:
            raise Refusal(
                "too_many_columns",
                "{name}, row {number}: over {max_column_count} columns. Remove some.",
                name=name,
                number=row.number,
                max_column_count=MAX_COLUMN_COUNT,
            )
        if cells:
            collected.append(row)
            require_row_count(name, len(collected))
    return collected
