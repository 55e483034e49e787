"""The dialog that changes or rerolls initiative once a turn order exists."""

from nicegui import ui

from wreckoner.engine.status import UnitStatus
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.ui import HtmlRegion, Modal, Notification, UiEvent, render_template

MAX_ROW_COUNT = 100
_HELP = "Enter a score or roll again for any unit. The other units keep their scores, and the turn stays."


class InitiativeDialog:
    def __init__(self, selection: SelectionState) -> None:
        self._selection = selection
        with ui.context.client.content, Modal("Initiative", _HELP) as self._modal:
            self._notice = Notification()
            HtmlRegion(
                render_template("pages/fight/initiative_dialog.html", rows=self._list_rows()),
                self._run_command,
            )

    def _list_rows(self) -> list[list[UnitStatus]]:
        """Return the units of each row: one unit, or one group. The target's row is always included."""
        groups: dict[str, list[UnitStatus]] = {}
        for unit in self._selection.status.units.values():
            groups.setdefault(unit.group or unit.id, []).append(unit)
        return [
            members
            for index, members in enumerate(groups.values())
            if index < MAX_ROW_COUNT or any(unit.name == self._selection.target for unit in members)
        ]

    async def _run_command(self, event: UiEvent) -> None:
        scores: dict[str, str | None] = {name: text for name, text in event.fields.items() if text.strip()}
        if event.action == "roll":
            scores = {event.unit: None}
        with self._notice.catch_refusals():
            if scores or event.action == "roll_all":
                await self._selection.run_command({"command": "initiative", "scores": scores}, event.version)
            self._modal.close()
