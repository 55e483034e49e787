"""The map editor. A stroke is drawn in the browser, and is sent once, when it ends."""

import asyncio
from functools import partial
from typing import Final

from markupsafe import Markup
from msgspec.structs import replace
from nicegui import context, ui

from wreckoner.encounter.map_models import build_map_view
from wreckoner.engine import resources
from wreckoner.errors import Refusal, format_name_list
from wreckoner.formats import map_svg
from wreckoner.formats.map_export import build_visible_map, describe_terrain, export_map, read_map_file
from wreckoner.formats.map_files import MAX_IMAGE_BYTES, MAX_MAP_FILE_BYTES, MapFile, read_image, read_map
from wreckoner.formats.map_svg.styles import get_css_color
from wreckoner.formats.map_svg.terrain import TERRAIN_FILLS
from wreckoner.formats.parsing.text_input import sanitize_name
from wreckoner.geometry.grid import MAX_ELEVATION, TERRAIN_BY_SYMBOL
from wreckoner.geometry.hexes import format_hex, parse_hex
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.map_editor import MapEditor
from wreckoner.service.map_repository import MapRepository
from wreckoner.validation import scalars
from wreckoner.validation.name_matching import resolve_name
from wreckoner.web.components.hex_map import HexMap, MapTool
from wreckoner.web.components.map_scene import MapEvent
from wreckoner.web.ui import BasePage, Dropzone, Files, UiEvent, download_file, read_asset, render_template
from wreckoner.web.ui.base_page import Handler
from wreckoner.web.ui.subscriptions import subscribe_page

# A tool is one of these, or a terrain's symbol.
ELEVATION_TOOL: Final = "elevation"
PAN_TOOL: Final = "pan"
IMAGE_TOOL: Final = "picture"
_MAP_TOOLS: Final[dict[str, MapTool]] = {PAN_TOOL: "select", IMAGE_TOOL: "drag"}
COLUMN_WIDTH: Final = map_svg.COLUMN_STEP / map_svg.ROW_STEP  # in hex heights
IMAGE_SCALE_STEP: Final = 1.01


def _get_single_file(files: Files) -> tuple[str, bytes]:
    if len(files) != 1:
        raise Refusal("one_file_required", "{count} files were chosen. Choose one.", count=len(files))
    return sanitize_name(files[0][0]), files[0][1]


class MapEditorPage(BasePage):
    def __init__(self, repository: MapRepository, session: EncounterSession) -> None:
        super().__init__()
        self.repository, self.session = repository, session
        self.editor = editor = MapEditor(repository, session)
        self.tool, self.level_text, self.brush_radius, self.view = "t", "1", 0, "players"
        repository.delete_unused_images()
        context.client.on_delete(editor.close)
        ui.add_head_html(f"<script>{read_asset('pages/map_editor/keys.js')}</script>")
        handlers: dict[str, Handler] = {
            "tool": self.select_tool,
            "level": self.select_level,
            "radius": lambda event: setattr(self, "brush_radius", scalars.parse_integer(event.value, 0, 2)),
            "view": lambda event: setattr(self, "view", event.value),
            "fill": lambda _: self.paint_hexes(list(map(format_hex, editor.battle_map.grid.get_hexes()))),
            "undo": lambda _: editor.undo_edit(),
            "redo": lambda _: editor.redo_edit(),
            "properties": self.submit_properties,
            "choose": self.open_chooser,
            "revert": lambda _: editor.load_map(read_map_file(session.encounter)),
            "remove": self.remove_map,
            "export": self.download_map,
            "picture": self.update_background,
            "scale-picture": self.scale_background,
            "remove-picture": lambda _: editor.set_background(None),
        }
        self.header = self.create_region(handlers).classes("page-header")
        with ui.element().classes("map-editor"):
            self.palette = self.create_region(handlers).classes("panel stack map-palette")
            with ui.element().classes("map-canvas") as self.canvas:
                self.hex_map = HexMap(self.handle_map_event, label="Map editor", min_scale=0)
            with ui.element().classes("panel stack map-sidebar"):
                self.properties = self.create_region(handlers)
                self.picture = self.create_region(handlers).classes("stack")
                hint = f"PNG, JPEG or WebP, up to {MAX_IMAGE_BYTES >> 20} MB"
                Dropzone(self, "Upload a picture", hint, self.upload_background, MAX_IMAGE_BYTES)
                self.exports = self.create_region(handlers).classes("stack")
        subscribe_page(session, self.refresh_page)

    def render_page(self) -> None:
        editor = self.editor
        battle_map, is_applied = editor.battle_map, editor.is_applied()
        spec, background = battle_map.spec, battle_map.spec.background
        if self.tool == IMAGE_TOOL and background is None:
            self.tool = PAN_TOOL
        values = {
            "page": self,
            "editor": editor,
            "spec": spec,
            "grid": battle_map.grid,
            "is_applied": is_applied,
            "applied_map": editor.get_applied_map(),
            "column_width": COLUMN_WIDTH,
            "terrains": [
                (terrain, describe_terrain(terrain), Markup(map_svg.render_swatch(terrain)))
                for terrain in TERRAIN_BY_SYMBOL.values()
            ],
        }
        for name, region in {
            "header": self.header,
            "palette": self.palette,
            "properties": self.properties,
            "picture": self.picture,
            "exports": self.exports,
        }.items():
            region.set_html(render_template(f"pages/map_editor/{name}.html", **values))
        if map_view := build_map_view(editor.draft_encounter.world()):
            self.hex_map.set_terrain(map_view, f"/map-images/{background.image}" if background else "")
        tokens = []
        if editor.get_applied_map():
            read_tokens = partial(build_visible_map, self.session.encounter, "gm")
            tokens = self.session.get_cached("map editor tokens", read_tokens).tokens
        self.hex_map.set_tokens(
            (token.position, token.appearance)
            for token in tokens
            if battle_map.grid.contains_hex(parse_hex(token.position))
        )
        self.hex_map.set_tool(_MAP_TOOLS.get(self.tool, "paint"))
        terrain = TERRAIN_BY_SYMBOL.get(self.tool)
        self.canvas.style(f"--map-brush: {get_css_color(TERRAIN_FILLS[terrain][0] if terrain else 'high')}")

    # Painting.

    def select_tool(self, event: UiEvent) -> None:
        self.tool = event.value

    def select_level(self, event: UiEvent) -> None:
        self.tool, self.level_text = ELEVATION_TOOL, event.value

    async def handle_map_event(self, event: MapEvent) -> None:
        if event.action == "paint":
            await self.run_handler(lambda: self.paint_hexes(event.hexes))
        elif event.action == "drag":
            await self.run_handler(lambda: self.move_background(event.dx, event.dy))

    def paint_hexes(self, hex_names: list[str]) -> None:
        if self.tool == ELEVATION_TOOL:
            try:
                level = scalars.parse_integer(self.level_text, -MAX_ELEVATION, MAX_ELEVATION)
            except Refusal as refusal:
                raise Refusal("invalid_level", "Level: {error}", error=refusal) from None
            self.editor.paint_hexes(hex_names, self.brush_radius, elevation=level)
        elif self.tool in TERRAIN_BY_SYMBOL:
            self.editor.paint_hexes(hex_names, self.brush_radius, terrain=self.tool)

    async def submit_properties(self, event: UiEvent) -> None:
        fields = {key: event.fields.get(key) for key in ("name", "columns", "rows", "scale")}
        if any(fields.values()):
            self.editor.run_edit("map-edit", **fields)
        if event.fields.get("intent") == "save":
            self.save_map()
        elif event.fields.get("intent") == "apply":
            await self.apply_map()

    # The picture.

    async def upload_background(self, files: Files) -> None:
        self.editor.set_image(*await asyncio.to_thread(read_image, *_get_single_file(files)))
        self.tool = IMAGE_TOOL

    def move_background(self, dx: float, dy: float) -> None:
        background = self.editor.require_background()
        x, y = round(background.x + dx, 3), round(background.y + dy, 3)
        self.editor.set_background(replace(background, x=x, y=y))

    def scale_background(self, event: UiEvent) -> None:
        """Scale the background image about the map's top left corner, preserving alignment at that corner."""
        background, factor = self.editor.require_background(), IMAGE_SCALE_STEP**event.by
        lengths = {key: round(getattr(background, key) * factor, 3) for key in ("x", "y", "width", "height")}
        self.editor.set_background(replace(background, **lengths))

    def update_background(self, event: UiEvent) -> None:
        def parse_field(key: str, low: float, high: float) -> float:
            try:
                return scalars.parse_number(event.fields.get(key, ""), low, high)
            except Refusal as refusal:
                raise Refusal(
                    "invalid_picture_field", "Picture {key}: {error}", key=key, error=refusal
                ) from None

        background = replace(
            self.editor.require_background(),
            width=round(parse_field("width", 0.1, 10_000) * COLUMN_WIDTH, 3),
            height=parse_field("height", 0.1, 10_000),
            opacity=parse_field("opacity", 0, 100) / 100,
        )
        self.editor.set_background(background)

    # Choosing, saving, applying and exporting.

    def open_chooser(self, _: UiEvent) -> None:
        bundled_maps = resources.load_maps(self.session.game)

        def load_map(map_file: MapFile) -> None:
            self.editor.load_map(map_file)
            modal.close()

        def create_map(event: UiEvent) -> None:
            self.editor.run_edit("map-new", **{key: event.fields.get(key) for key in ("columns", "rows")})
            modal.close()

        def load_saved_map(event: UiEvent) -> None:
            maps = self.repository.load_maps()
            load_map(self.repository.attach_image(maps[resolve_name(event.value, maps, "saved map")]))

        def delete_saved_map(event: UiEvent) -> None:
            modal.close()
            text = f"Delete the saved map {event.value}? Encounters that use it keep their copy."
            self.open_confirmation(
                "Delete a map", text, "Delete", lambda: self.repository.delete_map(event.value)
            )

        async def upload_map(files: Files) -> None:
            modal.close()
            self.editor.load_map(await asyncio.to_thread(read_map, *_get_single_file(files), []))

        handlers: dict[str, Handler] = {
            "bundled": lambda event: load_map(MapFile(bundled_maps[event.value])),
            "saved": load_saved_map,
            "delete": delete_saved_map,
            "new": create_map,
        }
        modal, _body = self.open_dialog(
            "Choose a map",
            handlers,
            "pages/map_editor/chooser.html",
            help="It replaces the draft. The encounter's map changes when you apply it.",
            bundled_maps=[
                (
                    spec,
                    Markup(
                        map_svg.render_map_svg(
                            spec.create_grid(), name=spec.name, id_prefix=f"bundled{index}"
                        )
                    ),
                )
                for index, spec in enumerate(bundled_maps.values())
            ],
            saved_maps=self.repository.load_maps().values(),
        )
        with modal:
            Dropzone(self, "Upload a map", "YAML, JSON or a MegaMek .board", upload_map, MAX_MAP_FILE_BYTES)

    def save_map(self) -> None:
        map_file = read_map_file(self.editor.draft_encounter)

        def write_map() -> None:
            self.repository.save_map(map_file, should_replace=True)
            self.notice.show_message(f"Saved {map_file.spec.name}. Any encounter can use it.")

        if self.repository.has_conflict(map_file.spec):
            text = f"A different saved map is named {map_file.spec.name}. Replace it?"
            self.open_confirmation("Replace a map", text, "Replace", write_map)
        else:
            write_map()

    async def apply_map(self) -> None:
        text = "The encounter now uses this map."
        if names := await self.editor.apply_map():
            text += f" Taken off it, for lack of a hex to stand in: {format_name_list(names)}."
        self.notice.show_message(text)

    async def remove_map(self, _: UiEvent) -> None:
        await self.session.run_command({"command": "map-remove"})
        self.notice.show_message("The encounter has no map now. Undo on the Fight page restores it.")

    def download_map(self, event: UiEvent) -> None:
        text = export_map(self.editor.get_export_source(), event.format, self.view)
        is_for_gm = event.format == "yaml" or self.view == "gm"
        download_file(text, (is_for_gm and self.editor.battle_map.spec.name) or "map", event.format)
