"""The players' map. On their turn, a player moves, turns and selects a target on it."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from nicegui import ui

from wreckoner.encounter import Encounter, map_models, views
from wreckoner.encounter.map_models import BlastView, MapView, Measurement, ReachView
from wreckoner.engine.status import UnitStatus
from wreckoner.engine.unit import Unit
from wreckoner.formats import map_svg
from wreckoner.geometry.hexes import FACING_NAMES
from wreckoner.service.player_session import PlayerSession
from wreckoner.web.components.hex_map import HexMap
from wreckoner.web.components.map_scene import MapArea, MapEvent, MapLine, MapScene
from wreckoner.web.pages.player.roster import get_side_indexes
from wreckoner.web.ui import HtmlRegion, Notification, UiEvent, render_template

PHONE_MIN_SCALE = 0.7  # a hex is then 36 pixels high, which a finger can select


class MapData(NamedTuple):
    """The map data that is not part of the status, computed from the visible units only."""

    view: MapView
    reach: ReachView | None  # None unless the player can move now
    measurements: dict[str, Measurement]  # from the player's unit to each other, if they can attack


def read_map_data(encounter: Encounter, status: views.PlayerStatus) -> MapData | None:
    if status.map_key is None:
        return None
    view = views.build_player_map(encounter, status).map
    names = [token.name for token in status.tokens]
    if status.you not in names or not status.actions:
        return MapData(view, None, {})
    state = views.restore_player_state(encounter, status.units)
    unit = state.find_unit(status.you, Unit)
    can_move = any(action.command == "move" for action in status.actions)
    return MapData(
        view,
        map_models.build_reach_view(state, unit) if can_move else None,
        {
            name: map_models.measure_line(state, unit.name, name)
            for name in names
            if status.can_attack and name != unit.name
        },
    )


def format_measurement(measurement: Measurement) -> str:
    distance = f"{measurement.distance:,} {measurement.length_unit}"
    if not measurement.line_of_sight:
        return f"{distance} · no sight"
    return f"{distance} · cover {measurement.cover}" if measurement.cover else distance


def _list_token_appearances(
    status: views.PlayerStatus, own_side: str
) -> list[tuple[str, map_svg.TokenAppearance]]:
    side_indexes = get_side_indexes(status, own_side)
    appearances = [
        (
            marker.position,
            map_svg.TokenAppearance(marker.name, marker.facing, side_indexes[marker.side], is_last_seen=True),
        )
        for marker in status.last_seen
    ]
    for token in status.tokens:
        appearance = map_svg.get_token_appearance(
            status.units[token.name], token.facing, side_indexes[token.side]
        )
        appearances.append((token.position, appearance._replace(has_turn=token.name in status.acting)))
    return appearances


class MapPanel(ui.element):
    def __init__(
        self,
        player_session: PlayerSession,
        notice: Notification,
        send_command: Callable[[dict[str, Any], int], Awaitable[None]],
        select_target: Callable[[str], None],
    ) -> None:
        super().__init__("section")
        self.classes("map-panel").props('aria-label="Map"')
        self._player_session, self._notice = player_session, notice
        self._send_command, self._select_target = send_command, select_target
        self._status: views.PlayerStatus | None = None
        self._data: MapData | None = None
        self._target = ""
        self._blast: BlastView | None = None
        with self:
            min_scale = PHONE_MIN_SCALE if player_session.seat.unit else 0
            self._hex_map = HexMap(self._handle_map_event, label="Hex map", min_scale=min_scale)
            self._control_region = HtmlRegion(on_event=self._handle_turn_button)

    def refresh_panel(self, status: views.PlayerStatus, data: MapData | None, own_side: str) -> None:
        self._status, self._data = status, data
        self.set_visibility(data is not None)
        if data is None:
            return
        background, encounter_id = data.view.background, self._player_session.session.id
        image_url = f"/api/images/{background.image}?encounter={encounter_id}" if background else ""
        self._hex_map.set_terrain(data.view, image_url)
        self._hex_map.set_tokens(_list_token_appearances(status, own_side))
        self._control_region.set_html(
            render_template("pages/player/map_controls.html", reach=data.reach, turns=self._list_turns())
        )
        self._render_scene()

    def show_target(self, name: str, blast: BlastView | None) -> None:
        """Draw the line to the unit `name`, unless `name` is empty, and the selected weapon's `blast`."""
        self._target, self._blast = name, blast
        self._render_scene()

    def _get_own_unit(self) -> UnitStatus | views.RedactedUnit | None:
        return self._status.units.get(self._status.you or "") if self._status else None

    def _list_turns(self) -> dict[str, str]:
        """Map `left` and `right` to the facing after that rotation, or an empty string if illegal."""
        unit, reach = self._get_own_unit(), self._data and self._data.reach
        if not (unit and unit.facing and reach):
            return {}
        index = FACING_NAMES.index(unit.facing)
        facings = {"left": FACING_NAMES[index - 1], "right": FACING_NAMES[(index + 1) % len(FACING_NAMES)]}
        return {direction: facing if facing in reach.facings else "" for direction, facing in facings.items()}

    def _render_scene(self) -> None:
        status, data, scene = self._status, self._data, MapScene()
        if status is None or data is None:
            return
        if (unit := self._get_own_unit()) and unit.position and unit.facing:
            scene.origin, scene.facing = unit.position, unit.facing
            if data.reach:
                scene.selected = unit.name
                scene.set_reach(data.reach)
        for token in status.tokens:
            if token.coming_path and token.coming_path.hexes:
                scene.lines.append(MapLine("wreck", [token.position, *token.coming_path.hexes]))
        if line := data.measurements.get(self._target):
            scene.target_hex = line.end
            scene.lines.append(MapLine("sight" if line.line_of_sight else "blocked", [line.start, line.end]))
            if self._blast:
                hexes = [token.position for token in status.tokens if token.name in self._blast.victims]
                scene.areas.append(MapArea(style="blast", hexes=self._blast.hexes, marked_hexes=hexes))
        self._hex_map.set_scene(scene)

    async def _handle_map_event(self, event: MapEvent) -> None:
        reach = self._data and self._data.reach
        with self._notice.catch_refusals():
            if event.action == "unit":
                self._select_target(event.unit)
            elif event.action == "face":
                await self._send_command({"command": "move", "facing": event.facing}, event.version)
            elif event.action == "move" and reach and (move := reach.hexes.get(event.hex or "")):
                command = {"command": "move", "to": [event.hex], "run": move.is_run, "mode": move.mode}
                await self._send_command(command, event.version)
                unit = self._get_own_unit()
                if unit and unit.position != event.hex and not (self._status and self._status.waiting_for):
                    self._notice.show_error(f"Something stopped {unit.name} before it reached {event.hex}.")

    async def _handle_turn_button(self, event: UiEvent) -> None:
        with self._notice.catch_refusals():
            if facing := self._list_turns().get(event.action):
                await self._send_command({"command": "move", "facing": facing}, event.version)
