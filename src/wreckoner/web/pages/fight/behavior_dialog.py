"""The dialog that configures the automatic play policy of each side."""

from msgspec.structs import asdict
from nicegui import ui

from wreckoner.encounter.auto_commands import SetBehaviorCommand
from wreckoner.engine.sides import BEHAVIORS
from wreckoner.validation.structs import parse_struct
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.ui import HtmlRegion, Modal, Notification, UiEvent, render_template

MAX_ROW_COUNT = 40
_HELP = "A side that is left on automatic plays its turns as they come up, so one person can play alone."


class BehaviorDialog:
    def __init__(self, selection: SelectionState) -> None:
        self._selection = selection
        self._rows = list(selection.status.behaviors.items())[:MAX_ROW_COUNT]
        with ui.context.client.content, Modal("Automatic play", _HELP) as self._modal:
            self._notice = Notification()
            HtmlRegion(
                render_template("pages/fight/behavior_dialog.html", rows=self._rows, behaviors=BEHAVIORS),
                self._save_changes,
            )

    def _list_commands(self, fields: dict[str, str]) -> list[SetBehaviorCommand]:
        """Return a `SetBehaviorCommand` for each modified row in `fields`, with only the modified values."""
        commands = []
        for index, (side, policy) in enumerate(self._rows):
            values = {
                "behavior": fields.get(f"behavior-{index}"),
                "withdraw_at": fields.get(f"withdraw_at-{index}", "").strip() or "0",
                "automatic": f"automatic-{index}" in fields,
            }
            stored_values = asdict(policy)
            if changes := {
                key: value for key, value in values.items() if str(value) != str(stored_values[key])
            }:
                commands.append(parse_struct(SetBehaviorCommand, {"side": side, **changes}))
        # A side that is put on automatic can play at once, so the other changes come first.
        return sorted(commands, key=lambda command: bool(command.automatic))

    async def _save_changes(self, event: UiEvent) -> None:
        with self._notice.catch_refusals():
            version = event.version
            for command in self._list_commands(event.fields):
                version = (await self._selection.run_command(command, version)).version
            self._modal.close()
