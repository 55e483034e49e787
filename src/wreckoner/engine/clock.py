"""The clock, durations, and each unit's turn state."""

import re
from functools import lru_cache
from typing import Literal

import msgspec

from wreckoner.dice import Dice, parse
from wreckoner.errors import Refusal

MAX_DURATION_SECONDS = 365 * 24 * 3600
_SECONDS_BY_UNIT = {"minute": 60, "hour": 3600, "day": 86400}
_UNIT_ALIASES = {"melee": "round", "turn": "action", "min": "minute", "hr": "hour", "h": "hour"}


class TurnTime(msgspec.Struct, frozen=True, order=True, array_like=True):
    """A point in the turn order. `lap` counts passes through the order in games with several actions."""

    round: int = 1
    lap: int = 0
    turn: int = 0


PassStatus = Literal["", "pending", "taken", "missed", "joined"]


class TurnState(msgspec.Struct, frozen=True, omit_defaults=True):
    """A unit's state in the turn order. It is one immutable value, so that odds and simulation copy it fast.

    `pass_status` is empty while the unit's index implies it: units before the acting unit have taken their
    turn in this pass, and those after it have not. A unit that arrived during the current turn is "joined".
    When that turn ends it becomes "missed" if its index has passed, and otherwise "pending".
    """

    group: str = ""  # an id shared by the copies that take one turn together (T7)
    withdrawal: Literal["", "withdrawn", "surrendered"] = ""
    exit_hex: int = 0  # where it withdrew from the map, if it did
    exit_facing: int = 0
    actions_spent: int = 0
    spent_operators: tuple[str, ...] = ()  # the crew who have acted, in a game that gives each an action
    movement_spent: int = 0  # in hexes
    step_count: int = 0  # the hexes entered on the map, whatever their cost
    has_run: bool = False  # it spent its action on a run, so it has the allowance of a run
    is_suspended: bool = False  # its turn began and will resume, with the same spending
    pass_status: PassStatus = ""
    # By effect id: the initiative of the unit on whose turn the timer began, if that unit has been removed.
    departed_scores: dict[int, int] = {}


DEFAULT_TURN_STATE = TurnState()


class TurnBudget(msgspec.Struct, frozen=True):
    """The unspent actions and movement of a unit in the current turn."""

    actions: int
    movement: int | None  # in hexes; None if the unit has no movement in hexes


class Duration(msgspec.Struct, frozen=True):
    count: int
    unit: str  # action, round, minute, hour or day

    def to_rounds(self, round_seconds: int) -> int:
        seconds = self.count * _SECONDS_BY_UNIT.get(self.unit, round_seconds)
        if seconds > MAX_DURATION_SECONDS:
            raise Refusal(
                "duration_too_long", "{duration} is too long. The maximum is 365 days.", duration=str(self)
            )
        return seconds // round_seconds

    def __str__(self) -> str:
        return format_count(self.count, self.unit)


def format_count(count: float, noun: str) -> str:
    return f"{round(count, 2):,.10g} {noun}{'' if count == 1 else 's'}"


@lru_cache(maxsize=256)
def parse_duration(text: str) -> tuple[Dice, str]:
    """Parse `text`, such as `3 rounds` or `2d6x5 minutes`, into its dice and its time unit."""
    duration_match = re.fullmatch(r"(.*[0-9)%])\s*([a-z]+?)s?", text.strip().casefold())
    unit = _UNIT_ALIASES.get(duration_match[2], duration_match[2]) if duration_match else ""
    if not duration_match or unit not in ("action", "round", *_SECONDS_BY_UNIT):
        raise Refusal(
            "invalid_duration",
            "{text:quote} is not a length of time. "
            "Give a number and actions, rounds, minutes, hours or days, such as '3 rounds'.",
            text=text,
        )
    dice = parse(duration_match[1])
    if dice.low < 1:
        raise Refusal("zero_duration", "{text:quote} can be zero or negative. Enter at least 1.", text=text)
    return dice, unit


def format_duration(rounds: int, round_seconds: int) -> str:
    """Format `rounds` as rounds if under two minutes, and otherwise as days, hours and minutes."""
    seconds = rounds * round_seconds
    if seconds < 120:
        return format_count(rounds, "round")
    hours, minutes = divmod(-(-seconds // 60), 60)
    days, hours = divmod(hours, 24)
    return " ".join(
        format_count(count, unit)
        for count, unit in ((days, "day"), (hours, "hour"), (minutes, "minute"))
        if count
    )


def format_hours(hours: float) -> str:
    """Format `hours` as days, hours and minutes, to the nearest minute, or hour if over a day."""
    minutes = round(hours) * 60 if hours >= 24 else round(hours * 60)
    return format_duration(minutes, 60) if minutes >= 2 else "1 minute"


def format_clock(round_number: int, round_seconds: int) -> str:
    """Return the elapsed time at the start of `round_number`, as `0:01:30` or `2 days 4:21:06`."""
    minutes, seconds = divmod((round_number - 1) * round_seconds, 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    time_text = f"{hours}:{minutes:02}:{seconds:02}"
    return f"{format_count(days, 'day')} {time_text}" if days else time_text


def _is_in_first_hour(round_number: int, round_seconds: int) -> bool:
    return (round_number - 1) * round_seconds < _SECONDS_BY_UNIT["hour"]


def format_round_phrase(round_number: int, round_seconds: int) -> str:
    """Return `format_round` for use in a sentence: `round 3`, or `the round at 1 day 4:21:06`."""
    if _is_in_first_hour(round_number, round_seconds):
        return f"round {round_number}"
    return f"the round at {format_clock(round_number, round_seconds)}"


def format_round(round_number: int, round_seconds: int) -> str:
    """Return `Round 3` during the first hour, and otherwise the elapsed time: `Time 1 day 4:21:06`."""
    if _is_in_first_hour(round_number, round_seconds):
        return f"Round {round_number}"
    return f"Time {format_clock(round_number, round_seconds)}"
