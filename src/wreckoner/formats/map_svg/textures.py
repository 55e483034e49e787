"""The SVG patterns that fill terrain. A tile is a whole number of hexes, so that it aligns with the grid."""

from collections.abc import Callable
from functools import cache
from math import cos, sin, tau
from random import Random
from typing import Final

from wreckoner.formats.diagram.styles import format_coordinate, render_path
from wreckoner.formats.map_svg.layout import COLUMN_STEP, ROW_STEP, get_center
from wreckoner.formats.map_svg.styles import get_css_color
from wreckoner.geometry.grid import CLEAR, HEAVY_COVER, LIGHT_COVER, ROUGH, WALL, WATER, Terrain
from wreckoner.geometry.hexes import encode_hex

_TILE_COLUMN_COUNT: Final = 4
_TILE_ROW_COUNT: Final = 2


def render_pattern(
    id: str, render_hex: Callable[[int], str], column_count: int = 2, row_count: int = 1
) -> str:
    """Return a pattern that draws `render_hex(variant)` at the centre of each hex. `column_count` is even."""
    width, height = COLUMN_STEP * column_count, ROW_STEP * row_count
    elements = []
    for variant in range(column_count * row_count):
        row, column = divmod(variant, column_count)
        x, y = get_center(encode_hex(column + 1, row + 1))
        elements.append(f'<g id="{id}-{variant}" transform="translate({x} {y})">{render_hex(variant)}</g>')
        # A hex that crosses the tile's right or bottom edge is repeated at the opposite edge.
        x_offsets = (0, -width) if column == column_count - 1 else (0,)
        y_offsets = (0, -height) if y == height else (0,)
        elements += [
            f'<use href="#{id}-{variant}" x="{x_offset}" y="{y_offset}"/>'
            for x_offset in x_offsets
            for y_offset in y_offsets
            if x_offset or y_offset
        ]
    return (
        f'<pattern id="{id}" width="{width}" height="{height}" patternUnits="userSpaceOnUse">'
        f"{''.join(elements)}</pattern>"
    )


def _create_ring(random: Random, x: float, y: float, radius: float, count: int) -> list[tuple[float, float]]:
    """Return `count` points around `x`,`y`, each at 80% to 100% of `radius`."""
    phase = random.random() * tau
    vectors = [(phase + tau * index / count, radius * (1 - random.random() / 5)) for index in range(count)]
    return [(x + length * cos(angle), y + length * sin(angle)) for angle, length in vectors]


def _render_tree(random: Random, x: float, y: float, radius: float, color_name: str) -> str:
    points = [
        f"{format_coordinate(x)} {format_coordinate(y)}" for x, y in _create_ring(random, x, y, radius, 7)
    ]
    crown = f"M{points[-1]}" + "".join(f"A{radius * 0.45:.1f} {radius * 0.45:.1f} 0 0 1 {p}" for p in points)
    return (
        f'<circle cx="{x + 2:.0f}" cy="{y + 3:.0f}" r="{radius * 1.1:.0f}" opacity=".25"/>'
        f'<path d="{crown}" fill="{get_css_color(color_name)}" stroke="{get_css_color("tree-outline")}"/>'
        f'<circle cx="{x - radius / 4:.0f}" cy="{y - radius / 4:.0f}" r="{radius / 2:.1f}" fill="#ffc" '
        'opacity=".17"/>'
    )


def _render_clear(random: Random) -> str:
    dot_markup = "".join(
        f"M{x:.0f} {y:.0f}h{random.random() * 3:.1f}" for x, y in _create_ring(random, 0, 0, 19, 3)
    )
    return f'<path d="{dot_markup}" stroke="{get_css_color("speck")}" stroke-linecap="round" opacity=".4"/>'


def _render_rough(random: Random) -> str:
    centers = [*_create_ring(random, 0, 0, 17, 6), (0, 0)]
    rocks = [tuple(_create_ring(random, x, y, 2.5 + random.random() * 4.5, 5)) for x, y in centers]
    return (
        render_path(rocks, 'transform="translate(1.2 1.8)" opacity=".35"')
        + render_path(rocks, f'fill="{get_css_color("rock")}" stroke="#0006" stroke-width=".7"')
        + render_path([rock[:3] for rock in rocks], 'fill="#fff" opacity=".22"')
    )


def _render_light_cover(random: Random) -> str:
    centers = _create_ring(random, 0, 0, 13, 3)
    return "".join(_render_tree(random, x, y, 5.5 + random.random() * 2.5, "light-tree") for x, y in centers)


def _render_heavy_cover(random: Random) -> str:
    centers = [*_create_ring(random, 0, 0, 15, 5), (0, 0)]
    return "".join(_render_tree(random, x, y, 9 + random.random() * 2, "heavy-tree") for x, y in centers)


def _render_water(random: Random) -> str:
    waves = "".join(f"M{random.random() * 16 - 18:.0f} {y}q3.3-3.5 6.6 0t6.6 0t6.6 0" for y in (-12, 6))
    return (
        f'<path d="{waves}" fill="none" stroke="{get_css_color("wave")}" stroke-width="1.2" opacity=".55"/>'
    )


def _render_wall(random: Random) -> str:
    x, y = round(random.random() * 10 - 13), round(random.random() * 10 - 11)
    return (
        '<path d="M-23 0l11.5-20h23L23 0L11.5 20h-23z" fill="#fff" fill-opacity=".08" stroke="#0004"/>'
        f'<path d="M{x} {y}h15v11h-15z" fill="#0003" stroke="#fff4"/>'
        f'<path d="M{x + 4} {y + 2}v7m3.5 0v-7m3.5 0v7" stroke="#0006"/>'
    )


_HEX_RENDERERS: Final = {
    CLEAR: _render_clear,
    ROUGH: _render_rough,
    LIGHT_COVER: _render_light_cover,
    HEAVY_COVER: _render_heavy_cover,
    WATER: _render_water,
    WALL: _render_wall,
}


def get_texture_id(id_prefix: str, terrain: Terrain) -> str:
    return f"{id_prefix}-{terrain.name.replace(' ', '-')}"


@cache
def render_texture(id_prefix: str, terrain: Terrain) -> str:
    """Return the pattern for `terrain`. Its seeds are constant, so the output is the same on every call."""
    return render_pattern(
        get_texture_id(id_prefix, terrain),
        lambda variant: _HEX_RENDERERS[terrain](Random(variant)),
        _TILE_COLUMN_COUNT,
        _TILE_ROW_COUNT,
    )
