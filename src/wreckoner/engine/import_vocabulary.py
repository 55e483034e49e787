"""The terms and notations that a game accepts in imported sheets, in addition to its field names."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

type Values = dict[str, Any]


class PartKey(NamedTuple):
    """A header or key such as `Left arm`, which names a list item and holds one of the item's fields."""

    list_key: str
    value_key: str


class ImportVocabulary(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    """A game's import terms. Fields are identified by dotted paths without indexes: `weapons.range`."""

    aliases: dict[str, tuple[str, ...]] = {}
    # Top-level keys that the sheet lacks and `normalize_sheet` consumes, each with its aliases.
    extra_fields: dict[str, tuple[str, ...]] = {}
    # By top-level alias: the values that its wording implies, for `normalize_sheet` to consume.
    implied_values: dict[str, Values] = {}
    measurement_units: dict[str, str] = {}
    # Fields that give the maximum of a value that play reduces, and that `set` can change.
    depletable_fields: tuple[str, ...] = ()
    # Top-level fields that must not default while an unrecognized key holds a number or dice.
    main_fields: tuple[str, ...] = ()
    # The callbacks append a message to their list argument for each assumption that they make.
    normalize_sheet: Callable[[Values, list[str]], None] = lambda values, guesses: None
    # By list key: returns the items that one input item stands for.
    item_expanders: dict[str, Callable[[Values, list[str]], list[Values]]] = {}
    parse_part_key: Callable[[str], PartKey | None] = lambda key: None
    # Returns export text for the top-level fields whose plain value `normalize_sheet` would change.
    format_literal_values: Callable[[Any], dict[str, str]] = lambda sheet: {}
