"""The fight page's map panel: overlays for the selected attacker and target, and gesture handlers."""

import asyncio
from typing import Any, cast, get_args

from nicegui import background_tasks, ui

from wreckoner.analysis.positions import DamageDirection, PositionRatings
from wreckoner.encounter import map_models
from wreckoner.engine.status import UnitStatus
from wreckoner.errors import Refusal
from wreckoner.formats.map_svg import get_token_appearance
from wreckoner.geometry.hexes import FACING_NAMES, parse_facing
from wreckoner.service.odds_worker import OddsWorker
from wreckoner.web.components.hex_map import HexMap
from wreckoner.web.components.map_scene import MapEvent, MapScene
from wreckoner.web.pages.fight import map_annotations
from wreckoner.web.pages.fight.handlers import FightHandlers
from wreckoner.web.pages.fight.map_dialog import get_background_url
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.ui import HtmlRegion, Notification, UiEvent, render_template

MAX_TRAY_SIDE_COUNT = 4


class MapPanel:
    """The map panel. Movement gestures apply to the selected attacker."""

    def __init__(
        self,
        selection: SelectionState,
        odds_worker: OddsWorker,
        handlers: FightHandlers,
        notice: Notification,
    ) -> None:
        self._selection, self._odds_worker = selection, odds_worker
        self._handlers, self._notice = handlers, notice
        self._overlay: DamageDirection | None = None
        self._ratings: PositionRatings | None = None
        self._ratings_key: object = None
        self._task: asyncio.Task[None] | None = None
        self._header = HtmlRegion(on_event=self._handle_ui_event).classes("map-header")
        self._tray = HtmlRegion(on_event=self._handle_ui_event).classes("map-tray")
        self._hex_map = HexMap(self._handle_map_event, label="Map. Arrow keys choose a hex, and Enter moves.")
        ui.context.client.on_delete(self._cancel_task)

    def refresh_panel(self) -> None:
        selection = self._selection
        if (view := map_models.build_map_view(selection.get_state()) if selection.has_map else None) is None:
            self._header.set_html("")  # its hotkeys must not respond
            self._hex_map.set_scene(MapScene())
            return
        units, colours = selection.status.units.values(), selection.get_side_colours()
        self._hex_map.set_terrain(view, get_background_url(selection.session, view))
        self._hex_map.set_tokens(
            (
                unit.position,
                get_token_appearance(unit, unit.facing, colours[unit.side])._replace(
                    has_turn=selection.has_turn(unit), is_hidden=unit.hidden
                ),
            )
            for unit in units
            if unit.position and unit.facing
        )
        unit, reach = selection.get_unit(selection.attacker), selection.get_reach()
        self._request_ratings(unit)
        plan_scene = self._handlers.auto_play.build_scene()
        scene = plan_scene or map_annotations.build_scene(selection)
        if self._overlay and self._ratings and not plan_scene:
            scene.heat = map_annotations.build_heat_map_layer(self._ratings, self._overlay)
        self._hex_map.set_scene(scene)
        is_pending = bool(selection.status.question)
        self._header.set_html(
            render_template(
                "pages/fight/map_header.html",
                view=view,
                unit=unit,
                reach=reach,
                scene=scene,
                overlay=None if plan_scene else self._overlay,
                is_pending=is_pending,
            )
        )
        unplaced = [unit for unit in units if not unit.position and not unit.withdrawn]
        placed_sides = {unit.side for unit in units if unit.position}
        self._tray.set_html(
            render_template(
                "pages/fight/map_tray.html",
                sides=[side for side in colours if side in {unit.side for unit in unplaced} - placed_sides][
                    :MAX_TRAY_SIDE_COUNT
                ],
                units=[unit for unit in unplaced if unit.side in placed_sides],
                colours=colours,
                selected=selection.attacker,
                is_pending=is_pending,
            )
        )

    # The overlay.

    def _request_ratings(self, unit: UnitStatus | None) -> None:
        status = self._selection.status
        key = (status.version, unit.name, self._overlay) if unit and unit.position else None
        if key != self._ratings_key:
            self._cancel_task()
            self._ratings_key, self._ratings = key, None
            if key and unit and self._overlay:
                self._task = background_tasks.create(self._load_ratings(unit.name, self._overlay))

    async def _load_ratings(self, name: str, direction: DamageDirection) -> None:
        try:
            snapshot = await self._selection.read_snapshot()
            self._ratings = await self._odds_worker.rate_positions(snapshot, name, direction)
        except Refusal as refusal:
            self._overlay = None
            self._notice.show_error(refusal)
        self.refresh_panel()

    def _cancel_task(self) -> None:
        if self._task is not None:
            self._task.cancel()

    # Events.

    async def _handle_ui_event(self, event: UiEvent) -> None:
        unit = self._selection.get_unit(self._selection.attacker)
        if event.action == "overlay":
            is_enabled = event.value in get_args(DamageDirection) and event.value != self._overlay
            self._overlay = cast("DamageDirection", event.value) if is_enabled else None
            self.refresh_panel()
        elif event.action == "turn" and unit and unit.facing:
            facing = FACING_NAMES[(parse_facing(unit.facing) + event.by) % len(FACING_NAMES)]
            await self._handle_map_event(
                MapEvent(action="face", unit=unit.name, facing=facing, version=event.version)
            )
        elif event.action == "best" and unit and self._ratings:
            await self._handle_map_event(
                MapEvent(action="move", unit=unit.name, hex=self._ratings.best_hex, version=event.version)
            )
        else:
            await self._handlers.dispatch_event(event)

    async def _handle_map_event(self, event: MapEvent) -> None:
        selection = self._selection
        unit, attacker = selection.get_unit(event.unit), selection.get_unit(selection.attacker)
        if unit is None or attacker is None:
            return
        ui_event = UiEvent(action="attacker", unit=unit.name, version=event.version)
        if event.action == "unit":
            if unit is not attacker:
                is_target = (unit.side != attacker.side) != event.is_shifted
                action = "target" if is_target else "attacker"
                await self._handlers.dispatch_event(UiEvent(action=action, unit=unit.name))
        elif command := self._build_command(event, unit):
            await self._handlers.send_command({**command, "target": unit.name}, ui_event)

    def _build_command(self, event: MapEvent, unit: UnitStatus) -> dict[str, Any] | None:
        reach = self._selection.get_reach()
        if event.action == "place":
            return {"command": "place", "hex": event.hex}
        if event.action == "face":
            if event.is_shifted or reach.blocker:
                return {"command": "place", "hex": unit.position, "facing": event.facing}
            return {"command": "move", "facing": event.facing}
        if event.action == "move" and (move := reach.hexes.get(event.hex or "")):
            return {"command": "move", "to": [event.hex], "run": move.is_run, "mode": move.mode}
        return None
