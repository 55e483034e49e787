"""Finds the fields that a form marks as required."""

from functools import cache
from typing import Any

from msgspec import inspect

from wreckoner.validation.fields import get_fields
from wreckoner.validation.structs import FieldError, try_parse_struct


def _create_placeholder(type_info: inspect.Type) -> Any:
    """Return a raw value that is valid for `type_info`. "1" is valid as text and as dice."""
    match type_info:
        case inspect.LiteralType():
            return type_info.values[0]
        case inspect.IntType() | inspect.FloatType():
            return type_info.ge or 0
        case inspect.ListType():
            return []
        case inspect.DictType():
            return {}
    return "1"


@cache
def find_conditionally_required_keys(struct: type) -> frozenset[str]:
    """Return the keys of optional fields that `struct.validate` rejects when every optional field is blank.

    Each is required unless an alternative field is set. For example, `base_hp` is required unless `hp` is
    set.
    """
    placeholders = {
        field.key: _create_placeholder(field.type) for field in get_fields(struct) if field.required
    }
    errors: list[FieldError] = []
    try_parse_struct(struct, placeholders, errors)
    return frozenset(str(error.field_path[0]) for error in errors if error.field_path) - set(placeholders)
