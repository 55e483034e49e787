"""The dialog that adds, changes or removes the encounter's map, and deploys the sides."""

from typing import Any

from markupsafe import Markup
from nicegui import ui

from wreckoner.encounter.map_models import MapView
from wreckoner.engine import resources
from wreckoner.formats.map_svg import render_map_svg
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.web.pages.fight import command_menu
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.ui import HtmlRegion, Modal, Notification, UiEvent, render_template

MAX_SIDE_COUNT = 12


def get_background_url(session: EncounterSession, view: MapView) -> str:
    return f"/api/images/{view.background.image}?encounter={session.id}" if view.background else ""


class MapDialog:
    def __init__(self, selection: SelectionState) -> None:
        self._selection = selection
        maps = [
            (spec, Markup(render_map_svg(spec.create_grid(), name=spec.name, id_prefix=f"sample{index}")))
            for index, spec in enumerate(resources.load_maps(selection.session.game).values())
        ]
        html = render_template(
            "pages/fight/map_dialog.html",
            id=selection.session.id,
            maps=maps,
            has_map=selection.has_map,
            colours=dict(list(selection.get_side_colours().items())[:MAX_SIDE_COUNT]),
        )
        with ui.context.client.content, Modal("Map" if selection.has_map else "Add a map") as self._modal:
            self._notice = Notification()
            HtmlRegion(html, self._handle_ui_event).classes("stack")

    async def _handle_ui_event(self, event: UiEvent) -> None:
        if event.action == "form":
            command_menu.open_form(self._selection, event.command)
            self._modal.close()
            return
        commands: dict[str, dict[str, Any]] = {
            "load": {"command": "map-load", "map": event.value},
            "remove": {"command": "map-remove"},
            "deploy": {"command": "deploy", "side": event.side, "edge": event.value},
        }
        with self._notice.catch_refusals():
            await self._selection.run_command(commands[event.action], event.version)
            self._modal.close()
