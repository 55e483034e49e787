"""Maps each field of a draft to a control, with that field's validation errors."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from wreckoner.engine.event_formatting import format_value
from wreckoner.errors import Message
from wreckoner.validation.fields import Field, get_fields, unwrap_type
from wreckoner.validation.structs import FieldError, FieldPath
from wreckoner.web.forms.form_data import is_blank, is_fixed_length
from wreckoner.web.forms.required_fields import find_conditionally_required_keys
from wreckoner.web.ui.labels import capitalize_first, format_error, format_help_text, format_label

MIN_TEXTAREA_LENGTH = 1000


class FieldOption(NamedTuple):
    """An allowed value of a field. For a dict field it is a key, with attributes that describe the value."""

    value: str
    label: str = ""
    help: str = ""
    options: Sequence[str] = ()
    current_value: str = ""


class FieldOptions(NamedTuple):
    options: Sequence[FieldOption]
    allows_custom: bool = False  # other values are accepted too
    help: str = ""  # replaces the field's own help text


# Takes a field and the form's data. Returns the field's options, or None for free text.
OptionsProvider = Callable[[Field, Mapping[str, Any]], FieldOptions | None]


class Control(msgspec.Struct):
    kind: str  # text, textarea, check, select, chips, group, rows, pairs or tuple
    name: str  # its path in the draft, as JSON
    label: str
    help: str = ""
    required: bool = False
    value: Any = ""
    placeholder: str = ""  # the default value
    entry_key: str = ""  # the key that it fills, if `name` leads to a dict
    options: Sequence[FieldOption] = ()
    children: list[Control] = []
    errors: list[str] = []


def is_missing_field(error: FieldError) -> bool:
    """Return whether `error` reports only that a required field is empty."""
    return isinstance(error.message, Message) and error.message.code == "missing_value"


def format_errors(errors: Sequence[FieldError]) -> list[str]:
    """Format `errors` for display outside the form, each prefixed with its field's label."""

    def format_path(field_path: FieldPath) -> str:
        return " ".join(
            format_label(segment) if isinstance(segment, str) else str(segment + 1) for segment in field_path
        )

    missing_fields = ", ".join(format_path(error.field_path) for error in errors if is_missing_field(error))
    messages = [
        ": ".join(filter(None, (format_path(field_error.field_path), format_error(field_error.message))))
        for field_error in errors
        if not is_missing_field(field_error)
    ]
    return [*messages, f"Still needed: {missing_fields}."] if missing_fields else messages


class ControlBuilder:
    def __init__(
        self,
        options_provider: OptionsProvider | None,
        data: Mapping[str, Any],
        errors: Sequence[FieldError],
        is_valid: bool,
    ) -> None:
        self.options_provider, self.data, self.is_valid = options_provider, data, is_valid
        self.unassigned_errors: dict[FieldPath, list[str]] = {}
        for error in errors:
            message = capitalize_first(format_error(error.message))
            self.unassigned_errors.setdefault(error.field_path, []).append(message)

    def build_fields(
        self, struct: type, draft: Any, draft_path: FieldPath = (), field_path: FieldPath = ()
    ) -> list[Control]:
        return [
            self.build_field(struct, field, draft, draft_path, field_path) for field in get_fields(struct)
        ]

    def build_field(
        self,
        struct: type,
        field: Field,
        struct_draft: Any,
        draft_path: FieldPath = (),
        field_path: FieldPath = (),
    ) -> Control:
        """Return the control for `field`. `struct_draft`, `draft_path` and `field_path` refer to `struct`."""
        draft, draft_path, field_path = (
            struct_draft[field.key],
            (*draft_path, field.key),
            (*field_path, field.key),
        )
        field_options = self.options_provider(field, self.data) if self.options_provider else None
        control = self._build_control(
            field.type, format_label(field.key), draft, draft_path, field_path, field_options
        )
        control.help = (field_options and field_options.help) or format_help_text(field.help)
        control.required = field.required or (
            field.key in find_conditionally_required_keys(struct) and not (self.is_valid and is_blank(draft))
        )
        if isinstance(field.default, bool):
            control.value = field.default if draft is None else draft
        elif isinstance(field.default, str | int | float):
            control.placeholder = str(field.default)
        return control

    def _build_control(
        self,
        type_info: inspect.Type,
        label: str,
        draft: Any,
        draft_path: FieldPath,
        field_path: FieldPath,
        field_options: FieldOptions | None,
    ) -> Control:
        control = Control(
            "text", json.dumps(draft_path), label, errors=self.unassigned_errors.pop(field_path, [])
        )
        match type_info:
            case inspect.StructType():
                control.kind = "group"
                control.children = self.build_fields(type_info.cls, draft, draft_path, field_path)
            case inspect.ListType():
                self._populate_list(control, type_info, draft, draft_path, field_path, field_options)
            case inspect.DictType() if field_options:
                self._populate_entries(control, dict(draft), field_path, field_options)
            case inspect.DictType():
                control.kind = "pairs"
                for i, (key, value) in enumerate(draft):
                    key_control = Control("text", json.dumps((*draft_path, i, 0)), "Name", value=key)
                    value_type = unwrap_type(type_info.value_type)
                    value_control = self._build_control(
                        value_type, "Value", value, (*draft_path, i, 1), (*field_path, key), None
                    )
                    cells = [
                        key_control,
                        *(value_control.children if value_control.kind == "group" else [value_control]),
                    ]
                    errors = value_control.errors if value_control.kind == "group" else []
                    control.children.append(
                        Control("group", "", f"{label} {i + 1}", children=cells, errors=errors)
                    )
            case inspect.BoolType():
                control.kind, control.value = "check", bool(draft)
            case _:
                control.value = "" if draft is None else format_value(draft)
                if field_options := field_options or _get_literal_options(type_info):
                    control.kind = "text" if field_options.allows_custom else "select"
                    control.options = field_options.options
                elif (
                    isinstance(type_info, inspect.StrType)
                    and (type_info.max_length or 0) > MIN_TEXTAREA_LENGTH
                ):
                    control.kind = "textarea"
        return control

    def _populate_list(
        self,
        control: Control,
        type_info: inspect.ListType,
        draft: list[Any],
        draft_path: FieldPath,
        field_path: FieldPath,
        field_options: FieldOptions | None,
    ) -> None:
        item_type = unwrap_type(type_info.item_type)
        if (
            not is_fixed_length(type_info)
            and (item_options := field_options or _get_literal_options(item_type))
            and not item_options.allows_custom
        ):
            control.kind, control.options, control.value = "chips", item_options.options, draft
            return
        control.kind = "tuple" if is_fixed_length(type_info) else "rows"
        control.children = [
            self._build_control(
                item_type,
                f"{control.label} {i + 1}",
                value,
                (*draft_path, i),
                (*field_path, i),
                field_options,
            )
            for i, value in enumerate(draft)
        ]

    def _populate_entries(
        self, control: Control, provided: dict[str, Any], field_path: FieldPath, field_options: FieldOptions
    ) -> None:
        """Add one child to `control` for each dict key in `field_options`."""
        control.kind = "group"
        control.children = [
            Control(
                "select" if field_option.options else "text",
                control.name,
                field_option.label or field_option.value,
                field_option.help,
                value="" if is_blank(provided.get(field_option.value)) else str(provided[field_option.value]),
                placeholder=field_option.current_value,
                entry_key=field_option.value,
                options=[FieldOption(option) for option in field_option.options],
                errors=self.unassigned_errors.pop((*field_path, field_option.value), []),
            )
            for field_option in field_options.options
        ]


def _get_literal_options(type_info: inspect.Type) -> FieldOptions | None:
    return (
        FieldOptions([FieldOption(str(value)) for value in type_info.values])
        if isinstance(type_info, inspect.LiteralType)
        else None
    )
