"""Detects damage text that parses as arithmetic but denotes a range, a date or several values."""

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import Final

from wreckoner.errors import Message, quote_input

_DIE_SIZES: Final = (6, 8, 10, 4, 12, 20, 100)
_SPREADSHEET_EPOCH: Final = date(1899, 12, 30)
_DATE_SERIALS: Final = range(36_526, 54_789)  # the years 2000 to 2049
_MONTHS: Final = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH: Final = f"({'|'.join(_MONTHS)})[a-z]*"
_DICE: Final = r"[0-9]*d[0-9]+"


def _find_dice_for_range(low: int, high: int) -> str:
    """Return the dice expression with minimum `low`, maximum `high` and the smallest modifier, or ""."""
    counts = {sides: (high - low) // (sides - 1) for sides in _DIE_SIZES if (high - low) % (sides - 1) == 0}
    if high <= low or not counts:
        return ""
    sides = min(counts, key=lambda sides: abs(low - counts[sides]))
    return f"{counts[sides]}d{sides}" + (f"{low - counts[sides]:+}" if low != counts[sides] else "")


def _parse_day_and_month(text: str) -> tuple[int, int] | None:
    """Return the day and month of a date or its serial number, in either order."""
    if re.fullmatch(r"[0-9]{5}(\.0+)?", text) and int(text[:5]) in _DATE_SERIALS and text[2:5] != "000":
        day = _SPREADSHEET_EPOCH + timedelta(int(text[:5]))
        return day.day, day.month
    if match := re.fullmatch(r"[0-9]{4}[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})(?:t?[0-9:]+)?", text):
        return int(match[1]), int(match[2])
    if match := re.fullmatch(r"([0-9]{1,2})[-/.]([0-9]{1,2})[-/.][0-9]{2,4}", text):
        return int(match[1]), int(match[2])
    month, day_digits = re.search(_MONTH, text), re.search(r"[0-9]{1,2}", text)
    if month and day_digits and re.fullmatch(f"[-/.,0-9]*{_MONTH}[-/.,0-9]*", text):
        return int(day_digits[0]), _MONTHS.index(month[1]) + 1
    return None


@lru_cache(maxsize=1024)
def find_damage_error(damage: str) -> Message | None:
    """Return the error message if `damage` is a range, a date or several values; otherwise None."""
    text = re.sub("[‐‑‒–—−~]|to", "-", "".join(damage[:200].casefold().split()))
    if text.startswith("(") and text.endswith(")"):  # parentheses mark deliberate arithmetic
        return None
    if day_and_month := _parse_day_and_month(text):
        low, high = sorted(day_and_month)
        candidates = [f"{low}d{high}" if high in _DIE_SIZES else "", _find_dice_for_range(low, high)]
        suggested_dice = " or ".join(dict.fromkeys(filter(None, candidates))) or "2d6"
        return Message(
            "damage_is_date",
            "{damage:quote} is a date, which a spreadsheet makes of text such as {low}-{high}. "
            "Format the cell as text and enter dice, such as {dice}.",
            damage=damage,
            low=low,
            high=high,
            dice=suggested_dice,
        )
    if match := re.fullmatch(r"([0-9]+)-([0-9]+)(?:[a-z.]{2,6})?", text):
        suggested_dice = _find_dice_for_range(int(match[1]), int(match[2]))
        remedy = f"Did you mean {suggested_dice}?" if suggested_dice else "Enter dice, such as 3d6."
        return Message(
            "damage_is_range", "{damage:quote} is a range, not dice. {remedy}", damage=damage, remedy=remedy
        )
    is_list = re.search(f"/{_DICE}", text) or re.fullmatch(r"[0-9]+(/[0-9]+)+", text)
    if is_list or re.fullmatch(f"{_DICE}-{_DICE}", text):
        values = " or ".join(map(quote_input, text.split("/" if is_list else "-")[:4]))
        return Message(
            "damage_is_list",
            "{damage:quote} holds several values. Enter {values}, or make each a separate weapon.",
            damage=damage,
            values=values,
        )
    return None
