"""The interactive map, for the fight screen, the players' pages and the map editor."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal

import msgspec
from markupsafe import Markup, escape
from nicegui.element import Element

from wreckoner.encounter.map_models import MapView
from wreckoner.formats import map_svg
from wreckoner.geometry.grid import load_grid
from wreckoner.geometry.hexes import parse_hex
from wreckoner.web.components.map_scene import MapEvent, MapScene
from wreckoner.web.ui.html_region import HtmlRegion, dispatch_event

MapTool = Literal["select", "paint", "drag"]
DEFAULT_MIN_SCALE = 0.36


def _encode_json(value: object) -> str:
    """Encode a prop as a JSON string, because Vue would wrap every nested object in a reactive proxy."""
    return msgspec.json.encode(value).decode()


class HexMap(
    Element, component="hex_map.js", dependencies=["hex_grid.js", "map_layers.js", "map_viewport.js"]
):
    """A map element that fills its parent's height.

    Pan, zoom, hover routes, templates and the ruler run in the browser. Terrain, tokens and the scene are
    separate elements, each sent only when it changes. The initial viewport fits the tokens, at a scale of at
    least `min_scale` (1 is 52 pixels per hex). If `min_scale` is 0, it fits the whole map.
    """

    def __init__(
        self,
        on_event: Callable[[MapEvent], object] | None = None,
        *,
        label: str = "Map",
        min_scale: float = DEFAULT_MIN_SCALE,
    ) -> None:
        super().__init__()
        self._terrain_key: tuple[str, str] | None = None
        self._view_box = "0 0 1 1"
        self._props.update(
            label=label,
            tool="select",
            minScale=min_scale,
            gridJson=_encode_json({"columns": 1, "rows": 1}),
            sceneJson=_encode_json(MapScene()),
        )
        with self:
            self._terrain_region = HtmlRegion().classes("map-ground")
            self._token_region = HtmlRegion().classes("map-tokens")
        if on_event is not None:
            self.on("action", partial(dispatch_event, MapEvent, on_event))

    def _set_prop(self, name: str, value: str) -> None:
        if self._props[name] != value:
            self._props[name] = value
            self.update()

    def set_terrain(self, view: MapView, image_url: str = "") -> None:
        """Draw `view`, over its background if `image_url` is given. Call this before `set_tokens`."""
        if (view.key, image_url) == self._terrain_key:
            return
        self._terrain_key = (view.key, image_url)
        grid = load_grid(tuple(view.terrain), tuple(" ".join(map(str, row)) for row in view.elevation))
        background = None
        if image_url and (bounds := view.background):
            background = map_svg.BackgroundImage(
                image_url, bounds.x, bounds.y, bounds.width, bounds.height, bounds.opacity
            )
        self._view_box = "0 0 {} {}".format(*map_svg.get_map_size(grid))
        terrain = map_svg.render_terrain(grid, background, f"map{self.id}")
        self._terrain_region.set_html(
            Markup(f'<svg viewBox="{self._view_box}" aria-hidden="true">{terrain}</svg>')
        )
        dimensions = {
            "columns": view.column_count,
            "rows": view.row_count,
            "scale": view.scale,
            "unit": view.length_unit,
        }
        self._set_prop("gridJson", _encode_json(dimensions))

    def set_tokens(self, tokens: Iterable[tuple[str, map_svg.TokenAppearance]]) -> None:
        """Draw each token in its hex. A last-seen marker does not occupy its hex, and ignores clicks."""
        groups = []
        for hex_name, token in sorted(tokens, key=lambda pair: (not pair[1].is_last_seen, pair[1].name)):
            x, y = map_svg.get_center(parse_hex(hex_name))
            name = escape(token.name)
            attributes = "" if token.is_last_seen else f' data-unit="{name}" data-hex="{hex_name}"'
            groups.append(
                f'<g class="map-unit" data-key="{token.is_last_seen:d}{name}"{attributes} '
                f'style="translate:{x}px {y}px">{map_svg.render_token(token)}</g>'
            )
        self._token_region.set_html(Markup(f'<svg viewBox="{self._view_box}">{"".join(groups)}</svg>'))

    def set_scene(self, scene: MapScene) -> None:
        self._set_prop("sceneJson", _encode_json(scene))

    def set_tool(self, tool: MapTool) -> None:
        """Select the tool that handles drags. `paint` draws its stroke in the CSS colour `--map-brush`."""
        self._set_prop("tool", tool)
