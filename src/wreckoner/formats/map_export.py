"""Filters the map by audience visibility, and exports it as YAML, SVG or a printable page."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from markupsafe import Markup

from wreckoner.encounter import Encounter
from wreckoner.encounter.map_models import list_tokens
from wreckoner.encounter.views import PlayerStatus, build_player_view
from wreckoner.engine.battle_map import BattleMap
from wreckoner.formats import map_svg
from wreckoner.formats.audience import resolve_viewer
from wreckoner.formats.map_files import MapFile, MapImage, write_map_yaml
from wreckoner.formats.map_svg.styles import Theme
from wreckoner.formats.map_svg.tokens import describe_token
from wreckoner.formats.printing.templates import render_template
from wreckoner.geometry.grid import TERRAIN_BY_SYMBOL, Terrain
from wreckoner.validation.name_matching import resolve_name

MAP_FORMATS: Final = ("yaml", "svg", "html")


class VisibleToken(NamedTuple):
    position: str
    side: str
    altitude: int  # a depth is negative
    appearance: map_svg.TokenAppearance


class VisibleMap(NamedTuple):
    battle_map: BattleMap
    tokens: list[VisibleToken]
    name: str  # empty for players, who are never sent the map's name


def build_visible_map(encounter: Encounter, view: str = "players", sides: Sequence[str] = ()) -> VisibleMap:
    """Return the map with the units visible to `view` and `sides`, by default to the party."""
    with encounter.read_transaction():
        state, viewer = encounter.world(), resolve_viewer(encounter, view, sides)
        battle_map = state.require_map()
        status = encounter.status() if viewer is None else build_player_view(encounter, viewer).status
    tokens, markers = (
        (status.tokens, status.last_seen) if isinstance(status, PlayerStatus) else (list_tokens(state), [])
    )
    known_sides = {unit.side for unit in status.units.values()} | {marker.side for marker in markers}
    side_names = sorted(known_sides, key=lambda side: (side != state.party, side))
    visible_tokens = []
    for token in tokens:
        appearance = map_svg.get_token_appearance(
            status.units[token.name], token.facing, side_names.index(token.side)
        )._replace(has_turn=token.name in status.acting, is_hidden=token.hidden)
        visible_tokens.append(VisibleToken(token.position, token.side, token.altitude, appearance))
    for marker in markers:
        appearance = map_svg.TokenAppearance(
            marker.name, marker.facing, side_names.index(marker.side), is_last_seen=True
        )
        visible_tokens.append(VisibleToken(marker.position, marker.side, 0, appearance))
    visible_tokens.sort(key=lambda token: (token.appearance.side_index, token.appearance.name))
    return VisibleMap(battle_map, visible_tokens, battle_map.spec.name if viewer is None else "")


def read_map_file(encounter: Encounter) -> MapFile:
    """Return the map of `encounter` with its background image."""
    spec = encounter.world(()).require_map().spec
    return MapFile(spec, MapImage(*encounter.read_image(spec.background.image)) if spec.background else None)


def describe_terrain(terrain: Terrain) -> str:
    if not terrain.entry_cost:
        return f"impassable, {terrain.height} levels high"
    return f"cost {terrain.entry_cost}" + (f", cover {terrain.cover}" if terrain.cover else "")


def describe_visible_token(token: VisibleToken, length_unit: str) -> str:
    height = f", {'altitude' if token.altitude > 0 else 'depth'} {abs(token.altitude):,} {length_unit}"
    return describe_token(token.appearance) + height * bool(token.altitude)


def export_map(
    encounter: Encounter,
    format: str = "yaml",
    view: str = "players",
    sides: Sequence[str] = (),
    theme: Theme = "light",
) -> str:
    """Return the map in one of `MAP_FORMATS`. YAML has no units, and `theme` applies to SVG only."""
    with encounter.read_transaction():
        visible_map, map_file = build_visible_map(encounter, view, sides), read_map_file(encounter)
    format = resolve_name(format, MAP_FORMATS, "format")
    if format == "yaml":
        return write_map_yaml(map_file)
    spec, background = map_file.spec, None
    if (bounds := spec.background) and map_file.image:
        background = map_svg.BackgroundImage(
            map_file.image.format_data_url(), bounds.x, bounds.y, bounds.width, bounds.height, bounds.opacity
        )
    battle_map = visible_map.battle_map
    tokens = [(token.position, token.appearance) for token in visible_map.tokens]
    tokens.sort(key=lambda pair: not pair[1].is_last_seen)  # a unit is drawn over a marker
    svg = map_svg.render_map_svg(
        battle_map.grid, tokens, name=visible_map.name, background=background, is_for_print=format == "html"
    )
    if format == "svg":
        return map_svg.resolve_css_variables(svg, theme) + "\n"
    legend = [
        (
            Markup(map_svg.resolve_css_variables(map_svg.render_swatch(terrain), "print")),
            terrain.name,
            describe_terrain(terrain),
        )
        for terrain in TERRAIN_BY_SYMBOL.values()
    ]
    return render_template(
        "map.html",
        name=visible_map.name,
        scale=spec.scale,
        grid=battle_map.grid,
        svg=Markup(map_svg.resolve_css_variables(svg, "print")),
        legend=legend,
        tokens=[
            (token, describe_visible_token(token, battle_map.length_unit)) for token in visible_map.tokens
        ],
        is_gm_view=view == "gm",
    )
