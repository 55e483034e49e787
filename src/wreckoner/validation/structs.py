"""Converts untyped data from a file, form or command line to a struct, collecting every error."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from wreckoner.dice import parse, split_scale
from wreckoner.errors import Message, Refusal, ValidationError, quote_input
from wreckoner.validation import scalars
from wreckoner.validation.fields import Field, get_fields, unwrap_type
from wreckoner.validation.name_matching import normalize_name, suggest_name

FieldPath = tuple[str | int, ...]
MAX_LIST_LENGTH = 1000


def format_field_path(field_path: FieldPath) -> str:
    """Return `field_path` as text, such as `weapons[1].damage`. List indexes are shown from 1."""
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in field_path).lstrip(".")


class FieldError(NamedTuple):
    field_path: FieldPath  # dictionary keys and list indexes, from the root of the data
    message: Message

    def to_message(self) -> Message:
        """Return `message` prefixed with `field_path`."""
        if path := format_field_path(self.field_path):
            return Message("invalid_field", "{path}: {error}", path=path, error=self.message)
        return self.message

    def __str__(self) -> str:
        return str(self.to_message())


class ValidatedStruct(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A struct with constraints that involve more than one field."""

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        """Normalize the unparsed `values`, keyed by field name, in place; return any conflict errors."""
        return ()

    def validate(self) -> Iterable[FieldError]:
        return ()


def validate_change(old: ValidatedStruct, new: ValidatedStruct) -> None:
    """Raise the validation errors in `new` but not in `old`, since stored data may predate a check."""
    old_errors = set(old.validate())
    if new_errors := [error.to_message() for error in new.validate() if error not in old_errors]:
        raise ValidationError(new_errors)


def find_duplicate_names(field_name: str, names: Iterable[str]) -> Iterable[FieldError]:
    """Yield an error for each duplicate in `names`, since items are looked up by name."""
    seen_names = set()
    for index, name in enumerate(names):
        if normalize_name(name) in seen_names:
            message = Message("duplicate_name", "{name:quote} is used twice. Use unique names.", name=name)
            yield FieldError((field_name, index, "name"), message)
        seen_names.add(normalize_name(name))


def parse_struct[S: msgspec.Struct](
    struct: type[S],
    raw: object,
    format_error: Callable[[FieldError], Message] = FieldError.to_message,
) -> S:
    """Parse `raw` into an instance of `struct`. `format_error` can add a file name and line to each error."""
    errors: list[FieldError] = []
    value = try_parse_struct(struct, raw, errors)
    if value is None or errors:
        raise ValidationError([format_error(error) for error in errors])
    return value


@cache
def get_fields_by_key(struct: type) -> dict[str, Field]:
    """Return the fields of `struct` by normalized key, attribute name and alias."""
    fields = get_fields(struct)
    return {
        scalars.normalize_key(key): field
        for field in fields
        for key in (field.key, field.name, *field.aliases)
    }


def try_parse_struct[S: msgspec.Struct](
    struct: type[S], raw: object, errors: list[FieldError], field_path: FieldPath = ()
) -> S | None:
    if isinstance(raw, msgspec.Struct):
        raw = msgspec.to_builtins(raw)
    elif isinstance(raw, str) and field_path and "name" in get_fields_by_key(struct):
        raw = {"name": raw}
    if not isinstance(raw, Mapping):
        example_key = get_fields(struct)[0].key
        message = Message("expected_fields", "expected fields such as '{key}: ...' here.", key=example_key)
        errors.append(FieldError(field_path, message))
        return None
    provided = _resolve_keys(struct, raw, errors, field_path)
    previous_error_count = len(errors)
    if issubclass(struct, ValidatedStruct):
        errors.extend(
            FieldError((*field_path, *error.field_path), error.message)
            for error in struct.normalize_input(provided)
        )
    values = {}
    for field in get_fields(struct):
        if field.name in provided:
            child_path = (*field_path, field.key)
            values[field.name] = _parse_value(field.type, field, provided[field.name], errors, child_path)
        elif field.required:
            message = Message(
                "missing_value", "a value is required.{help}", help=field.help and f" {field.help}"
            )
            errors.append(FieldError((*field_path, field.key), message))
    if len(errors) > previous_error_count:
        return None
    value = struct(**values)
    if isinstance(value, ValidatedStruct):
        errors.extend(
            FieldError((*field_path, *error.field_path), error.message) for error in value.validate()
        )
    return value


def _resolve_keys(
    struct: type[msgspec.Struct], raw: Mapping[Any, Any], errors: list[FieldError], field_path: FieldPath
) -> dict[str, Any]:
    provided: dict[str, Any] = {}
    for key, value in raw.items():
        field = get_fields_by_key(struct).get(scalars.normalize_key(str(key)))
        if field is None and key != struct.__struct_config__.tag_field:
            suggestion = suggest_name(str(key), (f.key for f in get_fields(struct)))
            message = Message("unknown_field", "there is no such field. {suggestion}", suggestion=suggestion)
            errors.append(FieldError((*field_path, quote_input(key)[1:-1]), message))
        elif field is None or value is None or (isinstance(value, str) and not value.strip()):
            continue
        elif field.name in provided:
            message = Message("duplicate_field", "the field is given twice. Keep one.")
            errors.append(FieldError((*field_path, field.key), message))
        else:
            provided[field.name] = value
    return provided


def _parse_value(
    type_info: inspect.Type, field: Field | None, raw: object, errors: list[FieldError], field_path: FieldPath
) -> Any:
    try:
        match type_info:
            case inspect.StructType():
                return try_parse_struct(type_info.cls, raw, errors, field_path)
            case inspect.ListType():
                items = enumerate(_parse_list_items(type_info, raw))
                return [
                    _parse_value(
                        unwrap_type(type_info.item_type), field, item_value, errors, (*field_path, index)
                    )
                    for index, item_value in items
                ]
            case inspect.DictType():
                entries = _parse_dict_entries(type_info, raw).items()
                return {
                    item_key: _parse_value(
                        unwrap_type(type_info.value_type), None, item_value, errors, (*field_path, item_key)
                    )
                    for item_key, item_value in entries
                }
            case inspect.StrType() if field is not None and field.role == "dice":
                return _normalize_dice(scalars.parse_text(raw), field.accepts_scale)
        return parse_scalar(type_info, raw)
    except Refusal as refusal:
        errors.append(FieldError(field_path, refusal.message))
        return None


def _normalize_dice(text: str, accepts_scale: bool) -> str:
    dice, (_, scale) = parse(text), split_scale(text)
    if dice.high < 0:
        raise Refusal(
            "negative_amount",
            "{amount:quote} is negative. Give 0 or more. To restore points, use {set:command}.",
            amount=text,
        )
    if scale and not accepts_scale:
        raise Refusal(
            "unexpected_scale",
            "{amount:quote} has a damage scale, which does not apply here. Write {dice} alone.",
            amount=text,
            dice=dice.text,
        )
    return f"{dice.text} {scale.upper()}" if scale else dice.text


def parse_scalar(type_info: inspect.Type, raw: object) -> Any:
    match type_info:
        case inspect.BoolType():
            return scalars.parse_boolean(raw)
        case inspect.IntType():
            return scalars.parse_integer(raw, type_info.ge, type_info.le)
        case inspect.FloatType():
            return float(scalars.parse_number(raw, type_info.ge, type_info.le))
        case inspect.StrType():
            return scalars.parse_text(raw, type_info.min_length, type_info.max_length)
        case inspect.LiteralType():
            words = {str(value): value for value in type_info.values}
            return words[scalars.parse_option(raw, words)]
    return raw


def _parse_list_items(type_info: inspect.ListType, raw: object) -> list[Any]:
    if isinstance(raw, str):
        raw = [item for item in re.split("[,;]", raw) if item.strip()]
    items = [item for item in raw if item is not None] if isinstance(raw, list | tuple) else [raw]
    minimum, maximum = type_info.min_length or 0, type_info.max_length or MAX_LIST_LENGTH
    if not minimum <= len(items) <= maximum:
        allowed = f"{minimum}" if minimum == maximum else f"from {minimum} to {maximum:,}"
        raise Refusal(
            "wrong_entry_count",
            "the list has {count:,} entries. Give {allowed}.",
            count=len(items),
            allowed=allowed,
        )
    return items


def _parse_dict_entries(type_info: inspect.DictType, raw: object) -> dict[str, Any]:
    if not isinstance(raw, Mapping):
        raise Refusal("expected_mapping", "expected names with values, such as {{name: 1}}.")
    if len(raw) > MAX_LIST_LENGTH:
        raise Refusal(
            "too_many_entries",
            "the mapping has {count:,} entries. Give at most {maximum:,}.",
            count=len(raw),
            maximum=MAX_LIST_LENGTH,
        )
    entries = {parse_scalar(unwrap_type(type_info.key_type), key): value for key, value in raw.items()}
    if len({normalize_name(key) for key in entries}) < len(raw):
        raise Refusal("duplicate_key", "one name is given twice. Keep one.")
    return entries
