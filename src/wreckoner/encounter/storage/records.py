"""The records of the journal and of a pending command. They are stored, so a new field needs a default."""

import os
from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from wreckoner.engine.events import AnyEvent, RollCategory, Source
from wreckoner.engine.sightings import ALL_OBSERVERS, ObserverSet

# What is prompted for: nothing; real dice and choices that are not minor; or every roll and choice.
PromptMode = Literal["none", "table", "all"]
ID_BYTES = 8


def generate_id() -> str:
    """Return a random id from `os.urandom`, so that the encounter's seeded rolls are unaffected."""
    return os.urandom(ID_BYTES).hex()


class Answer(msgspec.Struct, omit_defaults=True):
    """The total of one group of dice, or, if `dice` is empty, one choice or selected table row."""

    label: str
    dice: str
    unit: str
    value: int | str
    source: Source = "typed"
    faces: list[int] = []
    category: RollCategory = RollCategory.OTHER


class InputOptions(msgspec.Struct, kw_only=True, omit_defaults=True):
    """The sources of the answers to a command's questions."""

    dice: list[int] = []  # totals supplied in advance, one for each group of dice
    choose: dict[str, str] = {}  # by a choice's id or a table's name
    ask: PromptMode = "none"
    given: list[Answer] = []  # from an earlier run of the same command
    seated: list[str] = []  # the units whose players are prompted for their saves and pilot's choices
    sender_id: str = ""  # the id of the unit whose player sent the command; empty for the GM


class Option(msgspec.Struct):
    value: str
    roll: str = ""  # the totals that give it


class Question(msgspec.Struct, kw_only=True):
    """A request for input.

    If `dice` is set, the answer is a total in the range `low` to `high`. Otherwise it is an item of
    `options`, or an integer of at most `high`.
    """

    label: str
    unit: str  # the unit that rolls or chooses
    dice: str = ""
    low: int = 0
    high: int = 0
    needs: str = ""
    options: list[Option] = []
    id: str = ""  # the choice's id or the table's name
    default: str = ""
    many: bool = False
    gm_only: bool = False
    category: RollCategory = RollCategory.OTHER

    def create_answer(self, value: int | str, source: Source = "typed", faces: Sequence[int] = ()) -> Answer:
        """Return an `Answer` to this question with `value`, `source` and `faces`."""
        return Answer(self.label, self.dice, self.unit, value, source, list(faces), self.category)


def get_replay_key(record: Question | Answer) -> tuple[RollCategory, str, str]:
    """Return the key that pairs a question with its answer from an earlier run of the same command.

    The label distinguishes only the rolls and choices that have no category.
    """
    return record.category, record.label if record.category is RollCategory.OTHER else "", record.unit


class UnitVisibility(msgspec.Struct, frozen=True, omit_defaults=True):
    """A unit's side and visibility flags when an entry was recorded."""

    side: str
    hidden: bool = False
    revealed: bool = False
    id: str = ""  # the unit's id
    observers: ObserverSet = ALL_OBSERVERS  # after the entry
    previous_observers: ObserverSet | None = None  # None unless the entry changed them


class JournalEntry(msgspec.Struct, kw_only=True):
    number: int = 0
    round: int
    command: dict[str, Any]
    answers: list[Answer]
    events: list[AnyEvent]
    cast: dict[str, UnitVisibility]  # every unit that the events name, or whose observers changed
    ask: PromptMode = "none"
    hit: bool = False
    critical: bool = False


class PendingCommand(msgspec.Struct, kw_only=True):
    """A command that waits for an answer to `question`. `entry` holds its events so far."""

    entry: JournalEntry
    script: InputOptions
    question: Question
    amends: bool = False  # if True, it replaces the last entry


class JournalMetadata(msgspec.Struct, kw_only=True):
    """The journal-level values that are stored outside the snapshot, so undo does not revert them."""

    rules: str
    id: str = ""
    revision: str = ""  # random for each change, so it differs between copies that have diverged
    seed: int | None = None
    version: int = 0  # incremented by every change, including undo
    streams: int = 0  # the number of random streams derived from `seed` so far
    cursor: int = 0  # the number of the last applied entry; later ones can be redone
    pending: PendingCommand | None = None
    departed_names: list[str] = []  # every name that has left the turn order, by any command or by undo
    undone_names: dict[str, list[str]] = {}  # by unit id, the names to reserve that undo has removed
