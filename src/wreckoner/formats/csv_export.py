"""Writes numeric reports as CSV."""

import csv
import io
import re
from collections.abc import Iterable

from wreckoner.formats.parsing.cells import escape_cell


def write_csv(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """Return `rows` as UTF-8 CSV, with text escaped so that a spreadsheet does not evaluate it."""

    def format_cell(value: str | float | None) -> str:
        if isinstance(value, str):  # an integer sweep value is left unescaped, so that it can be plotted
            return value if re.fullmatch("0|[1-9][0-9]{0,8}", value) else escape_cell(value)
        return "" if value is None else str(round(value, 6))

    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(format_cell, row) for row in rows)
    return buffer.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark
