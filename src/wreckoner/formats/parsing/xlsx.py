"""Writes rows as an xlsx workbook."""

import io

import openpyxl
from openpyxl.styles import Font

from wreckoner.formats.parsing.cells import format_column_letter


def write_workbook(rows: list[list[str]]) -> bytes:
    """Return `rows` as xlsx. Every column has the text format, so that no input is converted to a date."""
    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Roster", "A2"
    for row in rows:
        sheet.append([cell or None for cell in row])
    for index, column in enumerate(sheet.iter_cols()):
        layout = sheet.column_dimensions[format_column_letter(index)]
        layout.width = min(40, 2 + max(len(str(cell.value or "")) for cell in column))
        layout.number_format = "@"
        column[0].font = Font(bold=True)
        for cell in column:
            cell.number_format = "@"
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()
