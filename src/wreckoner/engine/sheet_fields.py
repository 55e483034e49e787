"""Editable fields for the numbers in a part of a sheet, so that a person's stats can be corrected (H3)."""

from collections.abc import Callable, Container
from functools import partial
from typing import Any

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from wreckoner.engine.unit import EditableField
from wreckoner.validation.fields import MAX_NUMBER, get_fields


def create_sheet_fields[S: msgspec.Struct](
    prefix: str, struct: S, store: Callable[[S], None], excluded_names: Container[str] = ()
) -> list[EditableField]:
    """Return a field for each integer in `struct` and its nested structs, named `prefix` plus its key.

    A setter passes a changed copy of `struct` to `store`. The key `hp` is named `max_hp`.
    """

    def store_value(name: str, value: Any) -> None:
        store(replace(struct, **{name: value}))

    fields = []
    for field in get_fields(type(struct)):
        value, setter = getattr(struct, field.name), partial(store_value, field.name)
        if field.name in excluded_names or value is None:
            continue
        if isinstance(field.type, inspect.StructType):
            fields += create_sheet_fields(f"{prefix}{field.key}.", value, setter)
        elif isinstance(field.type, inspect.IntType):
            name = prefix + ("max_hp" if field.key == "hp" else field.key)
            fields.append(EditableField(name, value, setter, field.type.ge or 0, field.type.le or MAX_NUMBER))
    return fields
