"""Renders a grid as one path for each elevation and each terrain type."""

from collections import defaultdict
from functools import lru_cache
from html import escape
from typing import Final, NamedTuple

from wreckoner.formats.diagram.styles import format_coordinate
from wreckoner.formats.map_svg.layout import (
    MARGIN,
    ROW_STEP,
    format_outline,
    format_sides,
    get_center,
    get_map_size,
)
from wreckoner.formats.map_svg.styles import get_css_color
from wreckoner.formats.map_svg.textures import get_texture_id, render_pattern, render_texture
from wreckoner.geometry.grid import CLEAR, HEAVY_COVER, LIGHT_COVER, ROUGH, WALL, WATER, Grid, Terrain
from wreckoner.geometry.hexes import FACING_OFFSETS, encode_hex
from wreckoner.geometry.movement import MAX_LEVEL_CHANGE

# In drawing order: the color and opacity under each terrain's texture.
TERRAIN_FILLS: Final = {
    CLEAR: ("ground", 0.0),
    WATER: ("water", 0.88),
    ROUGH: ("rough", 0.42),
    LIGHT_COVER: ("undergrowth", 0.45),
    HEAVY_COVER: ("undergrowth", 0.85),
    WALL: ("wall", 1.0),
}
_MIN_TINT_STEP_COUNT: Final = 4


class BackgroundImage(NamedTuple):
    """An image under the grid. Its rectangle is in hex heights, from the top left of the map."""

    url: str
    x: float
    y: float
    width: float
    height: float
    opacity: float = 1


@lru_cache(maxsize=8)
def render_terrain(
    grid: Grid, background: BackgroundImage | None = None, id_prefix: str = "map", is_for_print: bool = False
) -> str:
    """Return a group with the terrain, elevation, grid lines and coordinates of `grid`.

    Two different maps on one page need different values of `id_prefix`.
    """
    elevations: dict[int, int] = {}
    hexes_by_level: dict[int, list[int]] = defaultdict(list)
    hexes_by_terrain: dict[Terrain, list[int]] = defaultdict(list)
    for index in grid.get_hexes():
        cell = grid.get_cell(index)
        elevations[index] = cell.elevation
        hexes_by_level[cell.elevation].append(index)
        hexes_by_terrain[cell.terrain].append(index)
    border = f'<use href="#{id_prefix}-border"'
    definitions = [
        f'<path id="{id_prefix}-border" d="{format_outline(elevations)}"/>',
        f'<clipPath id="{id_prefix}-clip">{border}/></clipPath>',
        render_pattern(f"{id_prefix}-grid", lambda _: _render_grid_lines(background is not None)),
        *(render_texture(id_prefix, terrain) for terrain in TERRAIN_FILLS),
    ]
    levels = sorted(hexes_by_level) if len(hexes_by_level) > 1 else []
    for level in levels:
        definitions.append(
            f'<path id="{id_prefix}-level{level}" d="{format_outline(hexes_by_level[level])}"/>'
        )
        if level:
            definitions.append(_render_level_label(id_prefix, level))
    layers = [f'{border} fill="{get_css_color("ground")}"/>']
    if background:
        layers.append(_render_background(background))
        layers += [_render_contour(id_prefix, level) for level in levels[1:]]
    else:
        layers += [_render_level(id_prefix, level, levels) for level in levels]
        layers.append(f'{border} fill="url(#{get_texture_id(id_prefix, CLEAR)})"/>')
    terrain_layers = []
    for terrain in TERRAIN_FILLS:
        if terrain is not CLEAR and terrain in hexes_by_terrain:
            region_id = f"{get_texture_id(id_prefix, terrain)}-region"
            definitions.append(f'<path id="{region_id}" d="{format_outline(hexes_by_terrain[terrain])}"/>')
            terrain_layers.append(_render_region(id_prefix, terrain, region_id))
    layers += [
        f'<g opacity=".45">{"".join(terrain_layers)}</g>' if background else "".join(terrain_layers),
        f'{border} fill="url(#{id_prefix}-grid)" stroke="{get_css_color("grid")}" stroke-opacity=".5"/>',
        _render_cliffs(elevations) if levels and levels[-1] - levels[0] > MAX_LEVEL_CHANGE else "",
    ]
    if is_for_print:
        layers.append(_render_print_layer(elevations))
    else:
        layers += [
            f'<use href="#{id_prefix}-level{level}" fill="url(#{id_prefix}-label{level})"/>'
            for level in levels
            if level
        ]
    return (
        '<g class="map-terrain" pointer-events="none" stroke-linejoin="round" text-anchor="middle" '
        f'font-family="system-ui,sans-serif" font-weight="700"><defs>{"".join(definitions)}</defs>'
        f'<g clip-path="url(#{id_prefix}-clip)">{"".join(layers)}</g>{_render_coordinates(grid)}</g>'
    )


def render_swatch(terrain: Terrain) -> str:
    """Return an SVG element with one hex of `terrain`, for a legend or a palette."""
    region_id = f"{get_texture_id('swatch', terrain)}-region"
    return (
        f'<svg viewBox="-2 -2 64 56" aria-hidden="true"><defs>{render_texture("swatch", terrain)}'
        f'<path id="{region_id}" d="{format_outline([encode_hex(1, 1)])}"/></defs>'
        f'<use href="#{region_id}" fill="{get_css_color("ground")}" stroke="{get_css_color("grid")}" '
        f'stroke-opacity=".5"/>{_render_region("swatch", terrain, region_id)}</svg>'
    )


def _render_grid_lines(has_background: bool) -> str:
    """Render a hex's six sides. Over a background image they are white on black, for contrast."""
    hexagon = '<path d="M-30 0l15-26h30L30 0L15 26h-30z" fill="none"'
    if has_background:
        return (
            f'{hexagon} stroke="#000" stroke-width="3" opacity=".2"/>{hexagon} stroke="#fff" opacity=".4"/>'
        )
    return f'{hexagon} stroke="{get_css_color("grid")}" opacity=".12"/>'


def _render_background(background: BackgroundImage) -> str:
    x, y, width, height = (format_coordinate(length * ROW_STEP) for length in background[1:5])
    return (
        f'<image class="map-background" href="{escape(background.url)}" x="{x}" y="{y}" width="{width}" '
        f'height="{height}" opacity="{background.opacity:g}" preserveAspectRatio="none"/>'
    )


def _render_contour(id_prefix: str, level: int) -> str:
    return (
        f'<use href="#{id_prefix}-level{level}" fill="none" stroke="{get_css_color("contour")}" '
        'stroke-width="1.6" stroke-opacity=".6"/>'
    )


def _render_level(id_prefix: str, level: int, levels: list[int]) -> str:
    """Render the ground at `level` and its shadow on the lower `levels`, which are rendered first."""
    region = f'<use href="#{id_prefix}-level{level}"'
    base_level = min(max(0, levels[0]), levels[-1])
    extreme_level, color_name = (levels[-1], "high") if level > base_level else (levels[0], "low")
    tint = 0.8 * abs(level - base_level) / max(_MIN_TINT_STEP_COUNT, abs(extreme_level - base_level))
    tint_layer = f'{region} fill="{get_css_color(color_name)}" fill-opacity="{tint:.2f}"/>' if tint else ""
    if level == levels[0]:
        return tint_layer
    return (
        f'{region} x="4" y="6" fill="{get_css_color("shadow")}" fill-opacity=".33"/>'
        f'{region} fill="{get_css_color("ground")}"/>{tint_layer}{_render_contour(id_prefix, level)}'
    )


def _render_level_label(id_prefix: str, level: int) -> str:
    text = f'y="22" font-size="10">{level:+}</text>'
    label = (
        f'<text stroke="{get_css_color("ground")}" stroke-width="2.5" opacity=".7" {text}'
        f'<text fill="{get_css_color("text")}" {text}'
    )
    return render_pattern(f"{id_prefix}-label{level}", lambda _: label)


def _render_region(id_prefix: str, terrain: Terrain, region_id: str) -> str:
    region = f'<use href="#{region_id}"'
    color_name, opacity = TERRAIN_FILLS[terrain]
    fill = f'{region} fill="{get_css_color(color_name)}" fill-opacity="{opacity:g}"/>'
    texture = f'{region} fill="url(#{get_texture_id(id_prefix, terrain)})"'
    if terrain is WALL:
        shadow = f'{region} x="5" y="8" fill="{get_css_color("shadow")}" fill-opacity=".42"/>'
        return f'{shadow}{fill}{texture} stroke="{get_css_color("wall-edge")}" stroke-width="2"/>'
    if terrain is WATER:
        return f'{fill}{texture} stroke="{get_css_color("wave")}" stroke-width="2.5" stroke-opacity=".5"/>'
    return f"{fill}{texture}/>"


def _render_cliffs(elevations: dict[int, int]) -> str:
    """Mark each hexside that a ground unit cannot cross (M8)."""
    path_data = format_sides(
        (index, facing)
        for facing, offset in enumerate(FACING_OFFSETS[:3])
        for index, level in elevations.items()
        if abs(elevations.get(index + offset, level) - level) > MAX_LEVEL_CHANGE
    )
    attributes = f'fill="none" stroke="{get_css_color("cliff")}" stroke-width="4" stroke-dasharray="2.5 2.5"'
    return f'<path class="map-cliffs" d="{path_data}" {attributes}/>' if path_data else ""


def _render_print_layer(elevations: dict[int, int]) -> str:
    """Render grid lines and levels per hex, because browsers print SVG patterns at low resolution."""
    path_data = format_sides((index, facing) for index in elevations for facing in range(3))
    labels = "".join(
        '<text x="{}" y="{}">{:+}</text>'.format(*get_center(index), level)
        for index, level in elevations.items()
        if level
    )
    return (
        f'<path d="{path_data}" fill="none" stroke="{get_css_color("grid")}" stroke-opacity=".4"/>'
        f'<g transform="translate(0 22)" font-size="13" fill="{get_css_color("text")}" '
        f'stroke="{get_css_color("ground")}" stroke-width="2" paint-order="stroke">{labels}</g>'
    )


def _render_coordinates(grid: Grid) -> str:
    width, height = get_map_size(grid)
    labels = [
        f'<text x="{get_center(encode_hex(column, 1))[0]}" y="{y}">{column}</text>'
        for column in range(1, grid.column_count + 1)
        for y in (-8, height + 17)
    ] + [
        f'<text x="{x}" y="{get_center(encode_hex(1, row))[1] + 4}">{row}</text>'
        for row in range(1, grid.row_count + 1)
        for x in (-MARGIN // 2, width + MARGIN // 2)
    ]
    return f'<g class="map-coordinates" font-size="12" fill="{get_css_color("text")}">{"".join(labels)}</g>'
