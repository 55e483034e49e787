"""A button and a form for each legal action that has no dedicated control."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup
from nicegui import ui

from wreckoner.encounter import executor, views
from wreckoner.encounter.views.player_actions import UNIT_ROLES
from wreckoner.engine.commands import Command, get_command_help
from wreckoner.engine.unit import DESTROYED
from wreckoner.service.player_session import PlayerSession
from wreckoner.validation.fields import Field, get_fields
from wreckoner.web.forms.controls import FieldOption, FieldOptions
from wreckoner.web.forms.form import Form
from wreckoner.web.ui import HtmlRegion, Notification, UiEvent, render_template
from wreckoner.web.ui.labels import format_help_text

DEDICATED_COMMANDS = ("attack", "move", "next", "auto")  # the attack panel, the map and the banner send these
PART_ROLES = ("person", "craft", "weapon")  # of the fields that name a part of the player's own unit


def list_other_unit_names(status: views.PlayerStatus) -> list[str]:
    """Return the names of the visible units that an action can reference, excluding the player's unit."""
    return [
        name
        for name, unit in status.units.items()
        if name != status.you and unit.state != DESTROYED and not unit.withdrawn
    ]


class ActionPanel(ui.element):
    """The action buttons. Each action requires confirmation in a form, to prevent an accidental ejection."""

    def __init__(
        self, player_session: PlayerSession, notice: Notification, status: views.PlayerStatus
    ) -> None:
        super().__init__("section")
        self.classes("action-panel panel").props('aria-label="Other actions"')
        self._player_session, self._notice, self._status = player_session, notice, status
        self._selected_command, self._help = "", ""
        self._form: Form[Command] | None = None
        with self:
            self._button_region = HtmlRegion(on_event=self._toggle_form)
            self._form_container = ui.element()

    def refresh_panel(self, status: views.PlayerStatus) -> None:
        actions = [action for action in status.actions if action.command not in DEDICATED_COMMANDS]
        is_still_legal = any(action.command == self._selected_command for action in actions)
        if not is_still_legal or status.you != self._status.you:
            self._close_form()
        self._status = status
        if self._form is not None:
            self._form.refresh_form()
        self.set_visibility(bool(actions))
        self._button_region.set_html(
            render_template(
                "pages/player/action_buttons.html",
                actions=actions,
                selected_command=self._selected_command,
                help=self._help,
            )
        )

    def _close_form(self) -> None:
        self._form_container.clear()
        self._form, self._selected_command, self._help = None, "", ""

    async def _toggle_form(self, event: UiEvent) -> None:
        with self._notice.catch_refusals():
            part_names = await self._player_session.get_own_part_names(PART_ROLES)
            should_open = event.command != self._selected_command
            self._close_form()
            for action in self._status.actions:
                if should_open and action.command == event.command:
                    self._open_form(action, part_names)
            self.refresh_panel(self._status)

    def _open_form(self, action: views.PlayerAction, part_names: Mapping[str, list[str]]) -> None:
        command_type = executor.get_command_type(self._player_session.session.game, action.command)
        omitted_fields = [field for field in get_fields(command_type) if field.key not in action.fields]

        def get_options(field: Field, data: Mapping[str, Any]) -> FieldOptions | None:
            current_action = next((a for a in self._status.actions if a.command == action.command), action)
            names = current_action.choices.get(field.key) or (
                list_other_unit_names(self._status)
                if field.role in UNIT_ROLES
                else part_names.get(field.role)
            )
            return None if names is None else FieldOptions([FieldOption(name) for name in names])

        async def submit_action(_: Command) -> None:
            values = {key: value for key, value in form.data.items() if key in action.fields}
            command = {**values, "command": action.command}
            await self._player_session.run_command(command, based_on=self._status.version)
            self._close_form()
            self.refresh_panel(self._status)

        # The only required field that a player cannot set names their own unit.
        data: dict[str, object] = {field.key: self._status.you for field in omitted_fields if field.required}
        for field in get_fields(command_type):
            if field.required and len(choices := action.choices.get(field.key, [])) == 1:
                data[field.key] = choices[0]
        with self._form_container:
            form = self._form = Form(
                command_type,
                data,
                omit=[field.key for field in omitted_fields],
                options_provider=get_options,
                submit_label=f"Confirm: {action.label}",
                on_submit=submit_action,
            )
            HtmlRegion(Markup("<div data-reveal></div>"))  # scrolls the form's button into view
        self._selected_command = action.command
        self._help = format_help_text(get_command_help(command_type)[0].splitlines()[0])
