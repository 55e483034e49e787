"""Escapes, unescapes and formats the text of one spreadsheet cell."""

import re
from decimal import Decimal

from wreckoner.errors import Refusal

_BLANKS = r"[-–—]+|n/a"
_ERRORS = r"#(?:ref!|value!|name\?|div/0!|n/a|num!|null!|spill!|error!|calc!)"
_DATE_WORDS = (
    "january|february|march|april|june|july|august|september|october|november|december|"
    "jan|feb|mar|apr|may|jun|jul|aug|sept|sep|oct|nov|dec|"
    "(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun"
)
# A superset of what a spreadsheet converts to a number, amount, percentage, fraction, date or time:
# digits and punctuation, with an exponent, an ISO 8601 separator, AM or PM, or an English month or day.
_NUMERIC = rf"(?=[^;]*\d)(?:[^\w;]|\d|(?<=[\d.,])[et](?=[-+]?\d)|(?<=[\d\s])[ap]m?\b|{_DATE_WORDS})++"
# A semicolon starts a new cell for a spreadsheet that is set to split on them.
_UNSAFE_LOOKAHEAD = (
    rf"(?=['\" ]*[-=+@＝＋－＠]|'*(?:{_BLANKS}|{_ERRORS}|#|//)$|(?:{_NUMERIC}|[' ]*(?:true|false) *)(?:;|$))"
)
_ESCAPE_POSITION, _ESCAPE_PREFIX = (
    re.compile(f"(?i)(^|;){_UNSAFE_LOOKAHEAD}"),
    re.compile(f"(?i)(^|;)'{_UNSAFE_LOOKAHEAD}"),
)
_BLANK, _ERROR = re.compile(f"(?i)(?:{_BLANKS})?"), re.compile(f"(?i){_ERRORS}")


def escape_cell(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate or convert it. See `unescape_cell`."""
    return _ESCAPE_POSITION.sub(r"\1'", text)


def is_blank(cell: str) -> bool:
    return _BLANK.fullmatch(cell) is not None


def unescape_cell(cell: str) -> str:
    if _ERROR.fullmatch(cell):
        raise Refusal(
            "formula_error", "the cell holds the spreadsheet's error {cell}. Correct its formula.", cell=cell
        )
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return _ESCAPE_PREFIX.sub(r"\1", cell) if "'" in cell else cell


def format_number(value: float) -> str:
    """Format `value` without an exponent or trailing zeros."""
    return f"{Decimal(repr(value)).normalize():f}"


def format_column_letter(index: int) -> str:
    return (format_column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
