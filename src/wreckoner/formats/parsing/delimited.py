"""Parses CSV and other delimited text."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from wreckoner.engine.input_fields import NAME_ALIASES, normalize_input_key
from wreckoner.errors import Refusal
from wreckoner.formats.parsing.grid import Grid, GridRow, collect_rows
from wreckoner.formats.parsing.text_input import HEADER_SEARCH_ROW_COUNT, sanitize_name

DELIMITERS = ",;\t|"
NAME_HEADERS = frozenset(map(normalize_input_key, ("name", *NAME_ALIASES)))


def detect_delimiter(text: str) -> str | None:
    """Return the delimiter that splits a line with a name header into the most cells."""
    lines = (line for line in io.StringIO(text) if line.strip(DELIMITERS + '" \n'))
    widths = {
        delimiter: len(cells)
        for line in reversed(list(islice(lines, HEADER_SEARCH_ROW_COUNT)))
        for delimiter in DELIMITERS
        if len(cells := line[:20_000].split(delimiter)) > 1
        if NAME_HEADERS.intersection(map(normalize_input_key, cells))
    }
    return max(widths, key=lambda delimiter: widths[delimiter], default=None)


def is_delimited(suffix: str, text: str) -> bool:
    """Return whether `text` is delimited, based on `suffix` or, if that is ambiguous, on a header row."""
    if suffix in (".csv", ".tsv", ".tab", ".yaml", ".yml", ".json"):
        return suffix in (".csv", ".tsv", ".tab")
    return not text.lstrip().startswith(("{", "[", "- ")) and detect_delimiter(text) is not None


def read_delimited(name: str, text: str) -> Grid:
    delimiter = detect_delimiter(text) or max(DELIMITERS, key=text.count)

    def iterate_rows() -> Iterator[GridRow]:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                if any(cells):
                    yield GridRow(number, cells)
        except csv.Error as error:
            raise Refusal(
                "invalid_csv",
                "{name}, row {row}: not valid CSV ({cause}). Close each quoted cell, and write a quote "
                'inside one as "".',
                name=name,
                row=number + 1,
                cause=sanitize_name(error),
            ) from None

    return Grid(name, collect_rows(name, iterate_rows()), has_decimal_comma=delimiter == ";")
