"""Composes terrain and tokens into one SVG element."""

from collections.abc import Iterable

from wreckoner.formats.diagram.svg import escape_xml
from wreckoner.formats.map_svg.layout import get_center, get_view_box
from wreckoner.formats.map_svg.styles import get_css_color
from wreckoner.formats.map_svg.terrain import BackgroundImage, render_terrain
from wreckoner.formats.map_svg.tokens import TokenAppearance, render_token
from wreckoner.geometry.grid import Grid
from wreckoner.geometry.hexes import parse_hex


def render_map_svg(
    grid: Grid,
    tokens: Iterable[tuple[str, TokenAppearance]] = (),
    *,
    name: str = "",
    background: BackgroundImage | None = None,
    id_prefix: str = "map",
    is_for_print: bool = False,
) -> str:
    """Return an SVG element that fills its container's width. `tokens` has a hex name for each token."""
    x, y, width, height = get_view_box(grid)
    token_groups = [
        '<g transform="translate({} {})">{}</g>'.format(*get_center(parse_hex(hex_name)), render_token(token))
        for hex_name, token in tokens
    ]
    label = f"{name or 'Map'}, {grid.column_count} by {grid.row_count} hexes"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="map-svg" viewBox="{x} {y} {width} {height}" '
        f'role="img" aria-label="{escape_xml(label)}">'
        f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{get_css_color("margin")}"/>'
        f"{render_terrain(grid, background, id_prefix, is_for_print)}{''.join(token_groups)}</svg>"
    )
