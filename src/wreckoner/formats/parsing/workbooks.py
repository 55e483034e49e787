"""Reads the displayed cell values of xlsx, xls and ods workbooks."""

import io
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from wreckoner.errors import Message, Refusal, quote_input
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.cells import format_number
from wreckoner.formats.parsing.grid import Grid, GridRow, collect_rows
from wreckoner.formats.parsing.worksheet_layouts import WorksheetLayout, read_layouts, require_cell_count

_DATE_ERROR = Message(
    "date_cell", "the spreadsheet has made this a date or a time. Format the cell as text and type it again."
)


def read_workbook(name: str, data: bytes, notes: list[str]) -> list[Grid]:
    """Return each visible worksheet that is not empty."""
    text_input.require_size(name, data)
    try:
        return list(_read_grids(name, data, notes))
    except Refusal:
        raise
    except Exception:  # zipfile, expat and the workbook readers share no narrower base class
        raise Refusal(
            "unreadable_workbook",
            "{name}: the workbook is damaged or has a password. Save it again as xlsx or CSV.",
            name=name,
        ) from None


def _read_grids(name: str, data: bytes, notes: list[str]) -> Iterator[Grid]:
    layouts = read_layouts(name, data)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for metadata in workbook.sheets_metadata:
        label = f"{name}, sheet {quote_input(metadata.name)}" if len(workbook.sheet_names) > 1 else name
        if metadata.visible != SheetVisibleEnum.Visible:
            notes.append(f"{label}: ignored, since it is hidden.")
            continue
        layout = layouts[metadata.name]
        sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=not layout.has_merged_ranges)
        if not layout.has_merged_ranges:
            layout.merged_ranges = sheet.merged_cell_ranges
        spans = {(top + 1, left): right for (top, left), (_, right) in layout.merged_ranges if right > left}
        if rows := collect_rows(label, _read_rows(label, sheet, layout)):
            hidden_columns = frozenset(layout.hidden_columns)
            yield Grid(
                label, rows, worksheet=metadata.name, column_spans=spans, hidden_columns=hidden_columns
            )


def _read_rows(label: str, sheet: CalamineSheet, layout: WorksheetLayout) -> Iterator[GridRow]:
    """Yield each row, repeating the value of a vertically merged cell in every row that it spans."""
    values: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    errors: defaultdict[int, dict[int, Message]] = defaultdict(dict)
    for (row, column), message in layout.cell_errors.items():
        values += [[] for _ in range(row + 1 - len(values))]
        values[row] += [""] * (column + 1 - len(values[row]))
        values[row][column], errors[row][column] = "?", message
    inherited: defaultdict[int, set[int]] = defaultdict(set)
    require_cell_count(label, sum(min(end[0], len(values)) - start[0] for start, end in layout.merged_ranges))
    for (top, column), (bottom, _) in layout.merged_ranges:
        for row in range(top + 1, min(bottom + 1, len(values))):
            if column < min(len(values[top]), len(values[row])):
                values[row][column] = values[top][column]
                inherited[row].add(column)
    for index, row_values in enumerate(values):
        cells = [value if type(value) is str else _format_value(value) for value in row_values]
        cell_errors = errors.get(index, {})
        if not {str, float}.issuperset(map(type, row_values)):
            dates = [column for column, v in enumerate(row_values) if isinstance(v, date | time | timedelta)]
            cell_errors |= dict.fromkeys(dates, _DATE_ERROR)
        if any(cells):
            is_hidden = index in layout.hidden_rows
            yield GridRow(index + 1, cells, cell_errors, frozenset(inherited.get(index, ())), is_hidden)


def _format_value(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet displays 15 significant digits.
        return str(int(value)) if value.is_integer() else format_number(float(f"{value:.15g}"))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value.value if isinstance(value, CellError) else str(value)
