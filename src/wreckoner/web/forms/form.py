"""A form generated from the field metadata of a sheet, command or other struct."""

import json
from collections.abc import Awaitable, Callable, Collection, Mapping
from inspect import isawaitable
from typing import Any

import msgspec
from msgspec import inspect

from wreckoner.errors import Message, Refusal, ValidationError
from wreckoner.validation.fields import Field, get_fields
from wreckoner.validation.structs import FieldError, try_parse_struct
from wreckoner.web.forms import form_data
from wreckoner.web.forms.controls import ControlBuilder, OptionsProvider, format_errors, is_missing_field
from wreckoner.web.ui import HtmlRegion, UiEvent, format_error, render_template
from wreckoner.web.ui.labels import FORCE_KEY, is_forceable


class Form[S: msgspec.Struct](HtmlRegion):
    """A struct form that validates on each input, and displays each error beside its field.

    `data` holds the initial values. Fields in `omit` are hidden and retain their initial values.
    `options_provider` lists a field's options: see `create_options_provider`. `on_change` receives the
    struct, or None if the input is invalid. `on_submit` receives the submitted struct; if it raises a
    `Refusal`, the form displays the error and retains the input. `is_compact` moves the help text to
    tooltips. `sort_key` orders the fields. If `omit` contains `force`, a Force button is displayed with each
    refusal that `force` overrides.
    """

    def __init__(
        self,
        struct: type[S],
        data: S | Mapping[str, Any] | None = None,
        *,
        omit: Collection[str] = (),
        options_provider: OptionsProvider | None = None,
        sort_key: Callable[[Field], int] = lambda _: 0,
        submit_label: str = "",
        is_compact: bool = False,
        on_change: Callable[[S | None], object] | None = None,
        on_submit: Callable[[S], object] | None = None,
    ) -> None:
        super().__init__(on_event=self._handle_ui_event)
        self.struct, self.options_provider = struct, options_provider
        self._fields = sorted((field for field in get_fields(struct) if field.key not in omit), key=sort_key)
        self.submit_label, self.is_compact = submit_label, is_compact
        self._on_change, self._on_submit = on_change, on_submit
        self._type_info = inspect.type_info(struct)
        self._omitted_keys = omit
        self._revision = 0
        self.load_data(data)

    def load_data(self, data: S | Mapping[str, Any] | None) -> None:
        """Replace the form's input with `data`, and clear its errors."""
        self._draft = form_data.convert_to_draft(self._type_info, msgspec.to_builtins(data or {}))
        self._revision += 1
        self._is_submitted, self._refusal, self._can_force = False, "", False
        self.appended_path = ""  # the path of the list last appended to, whose new row is focused
        self.refresh_form()

    @property
    def data(self) -> dict[str, Any]:
        """The current input, unvalidated and without blank fields."""
        return dict(form_data.convert_to_raw(self._type_info, self._draft, []))

    def get_value(self) -> S:
        """Return the struct or raise `ValidationError`. Also enable the error markers of missing fields."""
        self._is_submitted = True
        value, errors = self.refresh_form()
        if value is None:
            raise ValidationError(
                [Message("invalid_form", "{error}", error=text) for text in format_errors(errors)]
            )
        return value

    def show_error(self, reason: Refusal | str) -> None:
        self._refusal = format_error(reason)
        self._can_force = FORCE_KEY in self._omitted_keys and is_forceable(reason)
        self.refresh_form()

    def refresh_form(self) -> tuple[S | None, list[FieldError]]:
        errors: list[FieldError] = []
        data = form_data.convert_to_raw(self._type_info, self._draft, errors)
        value = try_parse_struct(self.struct, data, errors)
        visible_errors = [error for error in errors if self._is_submitted or not is_missing_field(error)]
        builder = ControlBuilder(self.options_provider, data, visible_errors, is_valid=not errors)
        controls = [builder.build_field(self.struct, field, self._draft) for field in self._fields]
        unassigned_messages = [
            format_error(error.to_message())
            for error in visible_errors
            if error.field_path in builder.unassigned_errors
        ]
        self.set_html(
            render_template(
                "forms/form.html",
                form=self,
                revision=self._revision,
                controls=controls,
                can_force=self._can_force,
                refusal="\n".join(filter(None, (self._refusal, *unassigned_messages))),
                error_count=len(visible_errors) if self._is_submitted else 0,
            )
        )
        return None if errors else value, errors

    def _handle_ui_event(self, event: UiEvent) -> Awaitable[None] | None:
        self._refusal, self._can_force = "", False
        if event.action in ("submit", "force"):
            return self._submit_form(is_forced=event.action == "force")
        self._apply_edit(event, json.loads(event.name))
        value, _ = self.refresh_form()
        if self._on_change:
            self._on_change(value)
        return None

    async def _submit_form(self, is_forced: bool) -> None:
        self._is_submitted = True
        value, _ = self.refresh_form()
        if value is not None and self._on_submit:
            if is_forced:
                value = msgspec.structs.replace(value, force=True)
            try:
                if isawaitable(result := self._on_submit(value)):
                    await result
            except Refusal as refusal:
                self.show_error(refusal)

    def _apply_edit(self, event: UiEvent, path: list[Any]) -> None:
        if event.revision != self._revision:
            return  # the event's row indexes are stale
        self.appended_path = json.dumps(path) if event.action == "add" else ""
        if event.action in ("type", "check"):
            container = self._draft
            for segment in path[:-1]:
                container = container[segment]
            container[path[-1]] = event.checked if event.action == "check" else event.value
            return
        type_info, entries = form_data.resolve_path(self._type_info, self._draft, path)
        match event.action:
            case "add":
                entries.append(form_data.create_entry(type_info))
            case "drop":
                del entries[event.index]
                self._revision += 1
            case "chip":
                entries[:] = [entry for entry in entries if entry != event.value]
                if event.checked:
                    entries.append(event.value)
            case "entry":
                entries[:] = [pair for pair in entries if pair[0] != event.entry]
                if not form_data.is_blank(event.value):
                    entries.append([event.entry, event.value])
