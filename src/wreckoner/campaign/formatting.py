"""Parses and formats the campaign's times and amounts."""

import re

from wreckoner.engine.clock import format_count, format_duration
from wreckoner.engine.game import Estimate
from wreckoner.errors import Refusal

HOURS_PER_DAY = 24
MAX_PERIOD_HOURS = 365 * HOURS_PER_DAY
EPSILON_HOURS = 1e-7  # absorbs the rounding of times such as 12/7 hours
_HOURS_BY_UNIT = {
    **dict.fromkeys(("minute", "min"), 1 / 60),
    **dict.fromkeys(("hour", "hr", "h"), 1),
    **dict.fromkeys(("day", "d"), HOURS_PER_DAY),
    **dict.fromkeys(("week", "w"), 7 * HOURS_PER_DAY),
    "month": 30 * HOURS_PER_DAY,
    "year": MAX_PERIOD_HOURS,
}
_TERM = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,6})?) ?([a-z]+?)s?\b,? ?")


def parse_hours(text: str) -> float:
    """Parse a period such as `5 hours` or `2 days 6 hours`."""
    normalized_text = " ".join(text.casefold().split())
    terms = _TERM.findall(normalized_text)
    if not terms or _TERM.sub("", normalized_text) or any(unit not in _HOURS_BY_UNIT for _, unit in terms):
        raise Refusal(
            "invalid_duration",
            "{text:quote} is not a length of time. Give a number and hours, days or weeks, such as '3 days'.",
            text=text,
        )
    hours: float = sum(float(count) * _HOURS_BY_UNIT[unit] for count, unit in terms)
    if not 0 < hours <= MAX_PERIOD_HOURS:
        raise Refusal(
            "duration_out_of_range",
            "{text:quote} is out of range. Give from 1 minute to 365 days.",
            text=text,
        )
    return hours


def format_hours(hours: float) -> str:
    minutes = round(hours * 60)
    return format_duration(minutes, 60) if minutes > 1 else format_count(minutes, "minute")


def get_day(time: float) -> int:
    return round(time * 60) // (60 * HOURS_PER_DAY) + 1


def format_time(time: float) -> str:
    """Return the calendar time, such as `Day 3, 14:30`."""
    hours, minutes = divmod(round(time * 60) % (60 * HOURS_PER_DAY), 60)
    return f"Day {get_day(time)}, {hours:02}:{minutes:02}"


def format_credits(amount: int) -> str:
    return f"{amount:,} credit{'' if amount == 1 else 's'}"


def format_hours_range(hours: Estimate) -> str:
    low, high = format_hours(hours.low), format_hours(hours.high or hours.low)
    return low if low == high else f"about {format_hours(round(hours.mean))} ({low} to {high})"


def format_credits_range(credits: Estimate) -> str:
    low, high = round(credits.low), round(credits.high or credits.low)
    return format_credits(low) if low == high else f"{low:,} to {format_credits(high)}"
