"""The file schemas of tables and house rules."""

import re
from collections.abc import Iterable
from typing import Annotated

from wreckoner.engine.clock import parse_duration
from wreckoner.errors import Message, Refusal
from wreckoner.validation.fields import Bonus, Name, describe_field
from wreckoner.validation.structs import FieldError, ValidatedStruct

ROW_ARGUMENTS = ("dice", "amount", "lasts", "part", "mods")


def parse_range(text: str) -> tuple[int, int]:
    range_match = re.fullmatch(r"(-?[0-9]{1,9})(?:\s*(?:-|–|—|to|\.\.)\s*(-?[0-9]{1,9}))?", text)
    # Percentile tables write 100 as 00.
    bounds = (
        [100 if bound == "00" else int(bound) for bound in range_match.groups(range_match[1])]
        if range_match
        else [1, 0]
    )
    if bounds[0] > bounds[1]:
        raise Refusal(
            "invalid_roll_range",
            "{text:quote} is not a roll. Write one number, or a range from low to high: 3-5.",
            text=text,
        )
    return bounds[0], bounds[1]


class RowSpec(ValidatedStruct, frozen=True):
    roll: Annotated[str, describe_field("The totals that land here: 4, or 3-5.", aliases=("range", "rolls"))]
    label: Annotated[
        str, describe_field("What the log calls this result.", aliases=("name", "text", "result"))
    ]
    effect: Annotated[str, describe_field("One of the game's typed effects, or 'condition'.")] = ""
    table: Annotated[str, describe_field("Another table to roll on.")] = ""
    dice: Annotated[str, describe_field("Dice for the effect.", role="dice")] = ""
    amount: Annotated[int, describe_field("A number for the effect.", ge=0, le=1_000_000)] = 0
    lasts: Annotated[str, describe_field("How long it lasts, such as '1d4 rounds'.")] = ""
    part: Annotated[str, describe_field("The type of part that the effect acts on.")] = ""
    mods: Annotated[
        dict[str, Bonus], describe_field("Changes to the unit's figures.", aliases=("modifiers",))
    ] = {}
    when: Annotated[dict[str, str], describe_field("The row exists only under these rulings.")] = {}

    def validate(self) -> Iterable[FieldError]:
        for key, parse_value in (("roll", parse_range), ("lasts", parse_duration)):
            try:
                if getattr(self, key):
                    parse_value(getattr(self, key))
            except Refusal as refusal:
                yield FieldError((key,), refusal.message)
        if self.table and self.effect:
            yield FieldError(
                ("table",),
                Message("effect_and_table", "a row has an effect or a table, not both. Remove one."),
            )


class TableSpec(ValidatedStruct, frozen=True):
    """A complete table if `die` is set; otherwise row overrides for the table of the same name."""

    title: Annotated[str, describe_field("What the log calls the table.")] = ""
    die: Annotated[
        str, describe_field("Its dice, or a ruling whose value is its dice.", aliases=("dice",))
    ] = ""
    rows: list[RowSpec] = []
    moves_on: Annotated[bool, describe_field("A row that cannot apply passes to the next one.")] = False


Tables = dict[Name, TableSpec]


class HouseRules(ValidatedStruct, frozen=True):
    """A group's house rules: only the differences from the bundled game."""

    rules: Annotated[str, describe_field("The game that these rules change.")] = ""
    name: Annotated[str, describe_field("A title for the log.")] = ""
    rulings: Annotated[dict[str, str], describe_field("Rulings, by id.")] = {}
    tables: Annotated[Tables, describe_field("Changed, replaced and new tables, by name.")] = {}
    units: Annotated[dict[Name, Tables], describe_field("Tables for one unit or sheet, by its name.")] = {}
