"""Stat modifiers that a sheet part provides while it is operational (A2)."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Annotated, Protocol

from wreckoner.engine.effects import Modifier
from wreckoner.errors import Message
from wreckoner.validation.fields import Bonus, describe_field
from wreckoner.validation.name_matching import suggest_name
from wreckoner.validation.scalars import normalize_key
from wreckoner.validation.structs import FieldError

Mods = Annotated[dict[str, Bonus], describe_field("What it adds while it works, such as {armor: 5}.")]


class ModifyingPart(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def mods(self) -> Mapping[str, int]: ...


def find_stat_id(input_text: str, stat_labels: Mapping[str, str]) -> str | None:
    """Return the id of the stat whose id or label is `input_text`. `attack` means `to_hit`."""
    ids_by_key = {normalize_key(name): id for id, label in stat_labels.items() for name in (label, id)}
    key = normalize_key(input_text)
    return ids_by_key.get(normalize_key("to_hit") if key == "attack" else key)


def normalize_mods(mods: Mapping[object, object], stat_labels: Mapping[str, str]) -> Mapping[object, object]:
    """Return `mods` keyed by stat id, or unchanged if two keys resolve to the same stat, which is invalid."""
    by_id: dict[object, object] = {
        find_stat_id(str(key), stat_labels) or key: value for key, value in mods.items()
    }
    return by_id if len(by_id) == len(mods) else mods


def validate_mods(mods: Mapping[str, int], stat_ids: Collection[str]) -> Iterable[FieldError]:
    """Yield an error for each key of `mods` that is not in `stat_ids`. Call this from a part's `validate`."""
    for key in mods:
        if key not in stat_ids:
            message = Message(
                "unknown_stat",
                "there is no stat {name:quote}. {suggestion}",
                name=key,
                suggestion=suggest_name(key, stat_ids),
            )
            yield FieldError(("mods",), message)


def list_part_modifiers(working_parts: Sequence[ModifyingPart], stat: str) -> list[Modifier]:
    return [(part.name, part.mods[stat]) for part in working_parts if stat in part.mods]
