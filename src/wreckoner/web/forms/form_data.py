"""Converts between raw data and a form's draft.

A draft is unvalidated data in which each dict is a list of `[key, value]` pairs, so a key can be incomplete.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import inspect

from wreckoner.errors import Message
from wreckoner.validation.fields import get_fields, unwrap_type
from wreckoner.validation.structs import FieldError, FieldPath


def is_blank(raw: object) -> bool:
    return raw is None or raw in ([], {}) or (isinstance(raw, str) and not raw.strip())


def is_fixed_length(type_info: inspect.ListType) -> bool:
    """Return whether the list type permits exactly one length, such as 2 for a pair of speeds."""
    return type_info.min_length is not None and type_info.min_length == type_info.max_length


def convert_to_draft(type_info: inspect.Type, raw: Any) -> Any:
    match type_info:
        case inspect.StructType():
            provided = raw if isinstance(raw, Mapping) else {"name": raw}
            return {
                field.key: convert_to_draft(field.type, provided.get(field.key))
                for field in get_fields(type_info.cls)
            }
        case inspect.ListType():
            items = raw or [None] * ((type_info.min_length or 0) if is_fixed_length(type_info) else 0)
            return [convert_to_draft(unwrap_type(type_info.item_type), item) for item in items]
        case inspect.DictType():
            return [
                [key, convert_to_draft(unwrap_type(type_info.value_type), value)]
                for key, value in (raw or {}).items()
            ]
    return raw


def convert_to_raw(
    type_info: inspect.Type, draft: Any, errors: list[FieldError], field_path: FieldPath = ()
) -> Any:
    """Return `draft` without its blank values, as input for `try_parse_struct`."""
    match type_info:
        case inspect.StructType():
            fields = get_fields(type_info.cls)
            provided = {
                field.key: convert_to_raw(field.type, draft[field.key], errors, (*field_path, field.key))
                for field in fields
            }
            required_keys = {
                field.key for field in fields if field.required and isinstance(field.type, inspect.DictType)
            }
            return {
                key: value for key, value in provided.items() if key in required_keys or not is_blank(value)
            }
        case inspect.ListType():
            items = [
                convert_to_raw(unwrap_type(type_info.item_type), item, errors, (*field_path, i))
                for i, item in enumerate(draft)
            ]
            return [] if is_fixed_length(type_info) and all(map(is_blank, items)) else items
        case inspect.DictType():
            entries: dict[str, Any] = {}
            for key, value in draft:
                raw = convert_to_raw(unwrap_type(type_info.value_type), value, errors, (*field_path, key))
                if key in entries:
                    message = Message("duplicate_entry", "{key:quote} is given twice. Keep one.", key=key)
                    errors.append(FieldError(field_path, message))
                elif not (is_blank(key) and is_blank(raw)):
                    entries[key] = raw
            return entries
    return "" if draft is None else draft


def resolve_path(type_info: inspect.Type, draft: Any, path: list[Any]) -> tuple[inspect.Type, Any]:
    """Return the type and the value at `path` in `draft`."""
    segments = iter(path)
    for segment in segments:
        draft = draft[segment]
        match type_info:
            case inspect.StructType():
                type_info = next(field.type for field in get_fields(type_info.cls) if field.key == segment)
            case inspect.ListType():
                type_info = unwrap_type(type_info.item_type)
            case inspect.DictType():
                type_info, draft = unwrap_type(type_info.value_type), draft[next(segments)]
    return type_info, draft


def create_entry(type_info: inspect.Type) -> Any:
    if isinstance(type_info, inspect.DictType):
        return ["", convert_to_draft(unwrap_type(type_info.value_type), None)]
    assert isinstance(type_info, inspect.ListType)
    return convert_to_draft(unwrap_type(type_info.item_type), None)
