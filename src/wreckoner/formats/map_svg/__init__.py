"""The map as SVG: terrain and tokens, for every screen, the export and the printed page."""

from wreckoner.formats.map_svg.document import render_map_svg
from wreckoner.formats.map_svg.layout import (
    COLUMN_STEP,
    HEX_RADIUS,
    ROW_STEP,
    format_outline,
    get_center,
    get_map_size,
    get_view_box,
)
from wreckoner.formats.map_svg.styles import THEME_CSS, resolve_css_variables
from wreckoner.formats.map_svg.terrain import BackgroundImage, render_swatch, render_terrain
from wreckoner.formats.map_svg.tokens import TokenAppearance, get_token_appearance, render_token

__all__ = [
    "COLUMN_STEP",
    "HEX_RADIUS",
    "ROW_STEP",
    "THEME_CSS",
    "BackgroundImage",
    "TokenAppearance",
    "format_outline",
    "get_center",
    "get_map_size",
    "get_token_appearance",
    "get_view_box",
    "render_map_svg",
    "render_swatch",
    "render_terrain",
    "render_token",
    "resolve_css_variables",
]
