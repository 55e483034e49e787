"""Maps the keys accepted in an imported sheet to sheet fields."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, Final
lazy from difflib import get_close_matches

import msgspec
from msgspec import inspect

from wreckoner.engine.game import Game
from wreckoner.engine.measurements import split_unit_suffix
from wreckoner.errors import Message, Refusal, quote_input
from wreckoner.validation.fields import Field, get_fields, unwrap_type
from wreckoner.validation.name_matching import normalize_name
from wreckoner.validation.scalars import normalize_key

type KeyPath = tuple[str, ...]

NAME_ALIASES: Final = (
    *("unit", "unit name", "mech", "mech name", "mecha", "mecha name", "vehicle name"),
    *("hull", "hull name", "chassis", "model", "designation", "vehicle", "robot"),
)
PLACEMENT_ALIASES: Final = {
    "side": ("team", "faction", "force", "army", "allegiance", "alliance", "affiliation"),
    "count": ("qty", "quantity", "copies", "number", "num", "amount", "how many", "number of units"),
    "hidden": ("hide", "is hidden", "secret", "concealed", "unseen", "gm only", "hidden from players"),
    "visible": ("shown", "visible to players"),
}
SIDE_NAMES: Final = frozenset(
    [
        "players",
        "player",
        "pcs",
        "party",
        "heroes",
        "allies",
        "friendly",
        "friendlies",
        "enemies",
        "enemy",
        "foes",
        "hostiles",
        "opfor",
        "npcs",
        "villains",
        "opponents",
        "opposition",
        "attackers",
        "defenders",
        "neutral",
        "neutrals",
    ]
)
# Bookkeeping that no rule reads, and that cannot be a main field under another name.
_METADATA_KEYS: Final = frozenset(
    "id no row index entrynumber page year cost price credits xp level cr".split()  # noqa: SIM905
)
_ABBREVIATIONS: Final = {
    "hitpoints": "hp",
    "armorclass": "ac",
    "dmg": "damage",
    "ammunition": "ammo",
    "modifier": "mod",
    "maximum": "max",
}
_VARIANT_WORDS: Final = {
    "max": ("max", "full", "total"),
    "current": ("current", "cur", "curr", "present", "now", "left", "remaining"),
    "lost": ("lost",),
}
_BRACKETED: Final = re.compile(r"\([^()]*\)|\[[^][]*\]")
_DICE: Final = re.compile(r"(?i)\b[0-9]*d[0-9]+")
_NUMBER: Final = re.compile(r"[-+−]?[0-9][0-9.,/ ]*(?:[^\s0-9]{1,8})?")


@lru_cache(maxsize=4096)
def normalize_input_key(key: str) -> str:
    """Return the form in which headers and keys are compared."""
    word = normalize_key(re.sub(r"[^\w\s-]", " ", key[:100]))
    for long_form, abbreviation in _ABBREVIATIONS.items():
        word = word.replace(long_form, abbreviation)
    return word


def get_struct_type(field: Field) -> type | None:
    """Return the struct that `field` holds, alone or in a list."""
    info = unwrap_type(field.type.item_type) if isinstance(field.type, inspect.ListType) else field.type
    return info.cls if isinstance(info, inspect.StructType) else None


def _create_field(key: str, aliases: Iterable[str], info: inspect.Type) -> Field:
    (template,) = get_fields(msgspec.defstruct("InputField", [(key, Any, None)]))
    return template._replace(type=info, aliases=tuple(aliases))


def _create_variant_fields(field: Field) -> Iterator[Field]:
    """Yield `max_hp`, `current_hp` and `lost_hp` for the field `hp`."""
    for variant, words in _VARIANT_WORDS.items():
        pairs = [(word, key) for word in words for key in (field.key, *field.aliases)]
        aliases = [" ".join(ordered) for pair in pairs for ordered in (pair, pair[::-1])]
        aliases += ["damage taken"] if (variant, field.key) == ("lost", "hp") else []
        yield _create_field(f"{variant}_{field.key}", aliases, inspect.IntType())


@cache
def get_input_fields(game: Game, struct: type, path: KeyPath) -> tuple[Field, ...]:
    """Return the fields of `struct` with the game's aliases, followed by the input-only fields."""
    vocabulary = game.vocabulary
    fields: list[Field] = []
    input_only_fields: list[Field] = []
    for field in get_fields(struct):
        dotted_path = ".".join((*path, field.key))
        aliases = NAME_ALIASES if dotted_path == "name" else vocabulary.aliases.get(dotted_path, ())
        fields.append(field._replace(aliases=(*field.aliases, *aliases)))
        if dotted_path in vocabulary.depletable_fields:
            input_only_fields += _create_variant_fields(fields[-1])
    for key, aliases in ({} if path else PLACEMENT_ALIASES | vocabulary.extra_fields).items():
        info = inspect.StrType() if key == "side" else inspect.AnyType()
        input_only_fields.append(_create_field(key, aliases, info))
    return (*fields, *input_only_fields)


@cache
def index_input_fields(game: Game, struct: type, path: KeyPath) -> dict[str, Field]:
    """Return the input fields by normalized key. A field's own key takes precedence over an alias."""
    fields = get_input_fields(game, struct, path)
    by_alias = {normalize_input_key(key): field for field in fields for key in (field.name, *field.aliases)}
    return by_alias | {normalize_input_key(field.key): field for field in fields}


@lru_cache(maxsize=4096)
def list_key_readings(key: str) -> list[tuple[str, str]]:
    """Return the (normalized key, unit or bracketed remark) interpretations of `key`, most literal first."""
    key = unicodedata.normalize("NFKC", key[:100])
    stem, unit = split_unit_suffix(key)
    annotation = " ".join(text[1:-1] for text in _BRACKETED.findall(key))
    readings = [(key, ""), (stem, unit), (_BRACKETED.sub("", key), annotation)]
    return list(dict.fromkeys((normalize_input_key(text), suffix) for text, suffix in readings))


def resolve_key_unit(game: Game, path: KeyPath, suffix: str) -> str:
    """Return the unit that a key's `suffix` gives the field at `path`, or "" if it is only a remark."""
    if ".".join(path) in game.vocabulary.measurement_units:
        return suffix
    if split_unit_suffix(f"key {suffix}")[1]:
        raise Refusal(
            "unexpected_unit",
            "{field} is not measured in {unit:quote}. Enter the game's own value, without a unit.",
            field=path[-1],
            unit=suffix,
        )
    return ""


def is_secondary_alias(field: Field, key: str) -> bool:
    """Return whether `key` is a fallback alias of a descriptive field, as `Hull` is for `Name`."""
    is_descriptive = field.key in ("name", "side", "count") or isinstance(field.type, inspect.LiteralType)
    return is_descriptive and not any(word == normalize_key(field.key) for word, _ in list_key_readings(key))


def is_metadata_key(key: str) -> bool:
    return key.startswith("#") or any(word in _METADATA_KEYS for word, _ in list_key_readings(key))


def find_resembled_key(key: str, known_keys: Iterable[str]) -> str | None:
    """Return the known key that `key` misspells, or contains as a word."""
    candidates = list(known_keys)
    words = [normalize_key(word.strip("().:?/")) for word in normalize_name(key[:100]).split()]
    close_matches = get_close_matches(normalize_key(key[:100]), candidates, n=1, cutoff=0.75)
    return next(iter(close_matches + [word for word in words if word in candidates]), None)


def find_defaulted_main_fields(
    game: Game, provided_keys: Collection[str], values: Iterable[object]
) -> list[str]:
    """Return the main fields absent from `provided_keys` whose type matches the unrecognized `values`."""
    missing_keys = [key for key in game.vocabulary.main_fields if key not in provided_keys]
    if not missing_keys:
        return []
    texts = [str(value).strip()[:100] for value in values]
    if any(map(_DICE.search, texts)):
        return missing_keys
    fields = index_input_fields(game, game.sheet_type, ())
    number_keys = [key for key in missing_keys if not get_struct_type(fields[normalize_input_key(key)])]
    return number_keys if any(map(_NUMBER.fullmatch, texts)) else []


def create_unrecognized_key_message(key: str, defaulted_keys: list[str]) -> Message:
    return Message(
        "unrecognized_figures",
        "{key:quote} holds figures and is not recognized, while {names} would be left at the default. "
        "Rename it, or add {names}, or start it with # to have it ignored.",
        key=key,
        names=" and ".join(defaulted_keys),
    )


def create_numeric_name_message(text: str) -> Message:
    return Message(
        "number_as_name",
        "a name goes here, and {text} looks like a figure. Name each one in words, or omit this.",
        text=text[:20],
    )


@lru_cache(maxsize=4096)
def find_field(game: Game, struct: type, path: KeyPath, key: str) -> tuple[Field | None, str]:
    """Return the field that `key` names, and the unit or remark that follows the name."""
    fields = {} if key.startswith("#") else index_input_fields(game, struct, path)
    return next(
        ((fields[word], suffix) for word, suffix in list_key_readings(key) if word in fields), (None, "")
    )


@lru_cache(maxsize=1024)
def find_nested_field(game: Game, key: str) -> tuple[str, str] | None:
    """Return the parent key and the inner key for a top-level key such as `Pilot HP` or `To hit`."""
    for parent in get_fields(game.sheet_type):
        if isinstance(parent.type, inspect.StructType):
            inner_key = re.sub(rf"(?i)^{parent.key}[\s._-]+", "", key)
            if find_field(game, parent.type.cls, (parent.key,), inner_key)[0]:
                return parent.key, inner_key
    return None


@lru_cache(maxsize=1024)
def match_keys(
    game: Game, struct: type, path: KeyPath, keys: tuple[str, ...]
) -> tuple[list[tuple[str, Field, str, str]], list[str]]:
    """Return the recognized keys, each with its field, suffix and guess message, and the unknown keys."""
    fields_by_key = {key: find_field(game, struct, path, key) for key in keys}
    matched_field_keys = {
        field.key for key, (field, _) in fields_by_key.items() if field and not is_secondary_alias(field, key)
    }
    matches, unknown_keys = [], []
    for key, (field, suffix) in fields_by_key.items():
        if field is None or (field.key in matched_field_keys and is_secondary_alias(field, key)):
            unknown_keys.append(key)
            continue
        matched_field_keys.add(field.key)
        is_literal = list_key_readings(key)[0][0] == list_key_readings(field.key)[0][0]
        matches.append((key, field, suffix, "" if is_literal else f"read {quote_input(key)} as {field.key}."))
    return matches, unknown_keys


@cache
def _index_key_owners(game: Game, struct: type, path: KeyPath) -> dict[str, str]:
    """Return the dotted path of the field that each normalized key names, at any depth."""
    owners: dict[str, str] = {}
    for field in get_fields(struct):
        if inner_struct := get_struct_type(field):
            owners = _index_key_owners(game, inner_struct, (*path, field.key)) | owners
    fields = index_input_fields(game, struct, path)
    return owners | {
        word: ".".join((*path, field.key))
        for word, field in fields.items()
        if not is_secondary_alias(field, word)
    }


@lru_cache(maxsize=1024)
def explain_unknown_key(
    game: Game, struct: type, path: KeyPath, key: str, provided_keys: frozenset[str]
) -> str:
    """Return the remedy if `key` may be a misplaced or misspelled field, or "" if it can be ignored."""
    if is_metadata_key(key):
        return ""
    if owner := _index_key_owners(game, game.sheet_type, ()).get(list_key_readings(key)[0][0]):
        return f"It belongs at {owner}."
    sheet_keys = {field.key for field in get_fields(struct)}
    field_keys_by_word = {
        word: field.key
        for word, field in index_input_fields(game, struct, path).items()
        if field.key in sheet_keys and not is_secondary_alias(field, word)
    }
    field_keys_by_word |= {"hidden": "hidden"} if struct is game.sheet_type else {}
    intended = field_keys_by_word.get(find_resembled_key(key, field_keys_by_word) or "")
    return f"Did you mean '{intended}'?" if intended and intended not in provided_keys else ""
