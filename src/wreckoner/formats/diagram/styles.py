"""Renders shapes as SVG. Each damage level has a distinct pattern and a distinct color."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wreckoner.formats.diagram import geometry
from wreckoner.formats.diagram.shapes import Outline, ShapeGroup

# A page overrides any of these with the CSS variable --diagram-NAME.
COLORS = {
    "intact": "#b4c6da",
    "scarred": "#ecd77c",
    "damaged": "#f5a142",
    "critical": "#f0584a",
    "disabled": "#858c99",
    "destroyed": "#30323a",
    "ash": "#9298a5",
    "ink": "#121822",
    "strut": "#46546b",
    "glass": "#3fe0f0",
    "paper": "#fff",
    "alarm": "#d92b20",
    "warning": "#ffc933",
    "fire": "#ff6a1f",
    "water": "#2f8fe8",
    "aim": "#ff2fa0",
}


class DamageStyle(NamedTuple):
    crack_count: int = 0
    hatch_angles: tuple[int, ...] = ()  # the slope of each set of strokes
    hatch_spacing: float = 6


DAMAGE_STYLES = {
    "intact": DamageStyle(),
    "scarred": DamageStyle(2),
    "damaged": DamageStyle(3, (-45,)),
    "critical": DamageStyle(4, (-45, 45)),
    "disabled": DamageStyle(0, (0,), 4),
    "destroyed": DamageStyle(3),
}


def get_css_color(name: str) -> str:
    return f"var(--diagram-{name},{COLORS[name]})"


def format_coordinate(value: float) -> str:
    return f"{round(value, 1) + 0:g}"


def render_path(outlines: Iterable[Outline], attributes: str = "", is_closed: bool = True) -> str:
    path_data = "".join(
        "M" + " ".join(f"{format_coordinate(x)} {format_coordinate(y)}" for x, y in outline) + "Z" * is_closed
        for outline in outlines
    )
    return f'<path d="{path_data}"{" " * bool(attributes)}{attributes}/>' if path_data else ""


@lru_cache(maxsize=2048)  # a hit changes few parts, so most shapes are cache hits
def render_shape(
    shape: ShapeGroup, damage_level: str, is_powered: bool = True, has_damage_marks: bool = True
) -> str:
    plates = shape.get_plates()
    if damage_level == "lost":
        dash_attributes = (
            f'fill="transparent" stroke="{get_css_color("ash")}" stroke-dasharray="3 2.5" stroke-width="1"'
        )
        return render_path(plates, dash_attributes)
    damage_style = DAMAGE_STYLES[damage_level] if has_damage_marks else DamageStyle()
    is_destroyed = damage_level == "destroyed"
    is_lit = is_powered and damage_level not in ("disabled", "destroyed")
    attributes_by_style = {
        "plate": "",
        "lit": f'fill="#fff" opacity="{0.1 if is_destroyed else 0.42}" stroke="none"',
        "shade": 'fill="#001" opacity=".22" stroke="none"',
        "strut": f'fill="{get_css_color("ink" if is_destroyed else "strut")}" stroke-width=".8"',
        "glass": f'fill="{get_css_color("glass" if is_lit else "ink")}" stroke-width=".8"',
        "seam": 'fill="none" stroke-width=".7"',
    }
    faces = "".join(
        render_path([outline], attributes_by_style[style], style != "seam") for style, outline in shape.faces
    )
    strokes = (
        hatch_line
        for plate in plates
        for angle in damage_style.hatch_angles
        for hatch_line in geometry.iter_hatch_lines(plate, angle, damage_style.hatch_spacing)
    )
    cracks = map(
        geometry.create_crack,
        sorted(plates, key=geometry.compute_area, reverse=True)[: damage_style.crack_count],
    )
    stroke_color = get_css_color("ash" if is_destroyed else "ink")
    return (
        f'<g fill="{get_css_color(damage_level)}" stroke="{stroke_color}">{faces}'
        + render_path(strokes, 'stroke-width=".8" opacity=".6"', is_closed=False)
        + render_path(cracks, f'fill="{stroke_color}" stroke="none"')
        + "</g>"
    )
