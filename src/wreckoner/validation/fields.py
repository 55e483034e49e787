"""Field metadata of sheets and commands, from which readers, options and forms are generated."""

from functools import cache
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import inspect

MAX_NAME_LENGTH = 80
MAX_NUMBER = 1_000_000_000


def describe_field(
    text: str,
    *,
    role: str = "",
    positional: bool = False,
    flag: str = "",
    aliases: tuple[str, ...] = (),
    player_input: bool = False,
    persistent: bool = False,
    caption: str = "",
    accepts_scale: bool = False,
    **limits: Any,
) -> msgspec.Meta:
    """Return the metadata annotation for a struct field.

    `role` is the semantic type of the value: `dice`; `actor`, `target` or `unit` for a unit's name; `weapon`
    for a weapon of the actor; `effect` for the id of an effect on the target; or any part type that
    `Unit.get_part_names` accepts, such as `section` or `person`. `limits` are msgspec's ge, le, max_length.

    A dice expression may have a damage scale suffix, as in `2d6 DAP`, only if `accepts_scale` is true.

    For a field of an attack: a player may set the field only if `player_input` is true; a `persistent` value
    also applies to the attacker's next attack on the same target in the same turn; and `caption` is the
    display label for a field whose key is ambiguous.
    """
    extra = {
        "role": role,
        "positional": positional,
        "flag": flag,
        "aliases": aliases,
        "accepts_scale": accepts_scale,
    }
    extra |= {"player_input": player_input, "persistent": persistent, "caption": caption}
    return msgspec.Meta(description=text, extra=extra, **limits)


Name = Annotated[str, describe_field("What the table calls it.", min_length=1, max_length=MAX_NAME_LENGTH)]
Bonus = Annotated[int, msgspec.Meta(ge=-1000, le=1000)]
Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_NUMBER)]
Positive = Annotated[int, msgspec.Meta(ge=1, le=MAX_NUMBER)]
PAIR = msgspec.Meta(min_length=2, max_length=2)  # on a list: one value for each of two parties


class Field(NamedTuple):
    name: str
    key: str  # as files and JSON spell it: `class` for `mech_class`
    type: inspect.Type
    required: bool
    default: Any
    help: str
    role: str
    positional: bool
    flag: str
    aliases: tuple[str, ...]
    player_input: bool
    persistent: bool
    caption: str
    accepts_scale: bool


def unwrap_type(type_info: inspect.Type) -> inspect.Type:
    """Return `type_info` without its metadata and without `| None`."""
    if isinstance(type_info, inspect.Metadata):
        return unwrap_type(type_info.type)
    if isinstance(type_info, inspect.UnionType):
        return unwrap_type(
            next(member for member in type_info.types if not isinstance(member, inspect.NoneType))
        )
    return type_info


def _get_metadata(type_info: inspect.Type) -> dict[str, Any]:
    if isinstance(type_info, inspect.Metadata):
        return {
            **_get_metadata(type_info.type),
            **(type_info.extra or {}),
            **(type_info.extra_json_schema or {}),
        }
    if isinstance(type_info, inspect.UnionType):
        return {key: value for member in type_info.types for key, value in _get_metadata(member).items()}
    return {}


def _build_field(field: inspect.Field) -> Field:
    metadata = _get_metadata(field.type)
    default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    return Field(
        field.name,
        field.encode_name,
        unwrap_type(field.type),
        field.required,
        None if default is msgspec.NODEFAULT else default,
        metadata.get("description", ""),
        metadata.get("role", ""),
        metadata.get("positional", False),
        metadata.get("flag") or "--" + field.encode_name.replace("_", "-"),
        metadata.get("aliases", ()),
        metadata.get("player_input", False),
        metadata.get("persistent", False),
        metadata.get("caption") or field.encode_name.replace("_", " "),
        metadata.get("accepts_scale", False),
    )


@cache
def get_fields(struct: type) -> tuple[Field, ...]:
    type_info = inspect.type_info(struct)
    assert isinstance(type_info, inspect.StructType)
    return tuple(_build_field(field) for field in type_info.fields)
