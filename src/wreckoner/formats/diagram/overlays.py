"""Renders the overlays: badges, fire, water, the reticle and the banner."""

from wreckoner.formats.diagram import geometry
from wreckoner.formats.diagram.shapes import (
    Outline,
    Point,
    ShapeGroup,
    Transform,
    create_regular_polygon,
    join_shapes,
    parse_shapes,
)
from wreckoner.formats.diagram.styles import format_coordinate, get_css_color, render_path

FLAME = parse_shapes("plate 0,6 -9,3 -13,-6 -10,-18 -6,-12 -4,-25 3,-38 4,-25 9,-18 11,-24 14,-8 10,2")
FLAME_CORE = parse_shapes("plate 0,4 -5,1 -6,-5 -2,-10 1,-20 3,-10 7,-4 5,2")
CROSS = parse_shapes(
    "plate 0,-2.6 5,-7.6 7.6,-5 2.6,0 7.6,5 5,7.6 0,2.6 -5,7.6 -7.6,5 -2.6,0 -7.6,-5 -5,-7.6"
)
BURST = parse_shapes("plate 0,-11 2.5,-4 9,-8 5,-1 11,3 4,3.5 4,11 -1,5 -7,9 -4.5,2 -11,-2 -4,-3.5")
PIP = parse_shapes("plate -2,-1.2 2,-1.2 2,1.2 -2,1.2")
BAR = parse_shapes("plate -4,-1.4 4,-1.4 4,1.4 -4,1.4")


def compute_anchor_point(shape: ShapeGroup) -> Point:
    """Return the center of the largest plate of `shape`."""
    return geometry.compute_center(max(shape.get_plates(), key=geometry.compute_area))


def _render_solid(shape: ShapeGroup, fill: str, stroke: str = "") -> str:
    return render_path(
        shape.get_plates(),
        f'fill="{get_css_color(fill)}" stroke="{get_css_color(stroke) if stroke else "none"}"',
    )


def render_badge(damage_level: str, position: Point, scale: float = 1) -> str:
    """Return a cross for `destroyed`, a barred disc for `disabled`, a burst for `lost`, or ""."""
    transform = Transform(*position, 0, scale)
    if damage_level == "destroyed":
        return _render_solid(CROSS.apply_transform(transform), "alarm", "paper")
    if damage_level == "disabled":
        disc = _render_solid(create_regular_polygon("plate", 7).apply_transform(transform), "ink", "paper")
        return disc + _render_solid(BAR.apply_transform(transform), "warning")
    return (
        _render_solid(BURST.apply_transform(transform), "warning", "alarm") if damage_level == "lost" else ""
    )


def render_flames(count: int, body: ShapeGroup) -> str:
    left, top, right, bottom = geometry.compute_bounds([max(body.get_plates(), key=geometry.compute_area)])
    anchors = ((0.82, 0.45, 1.25), (0.14, 0.7, 1.05), (0.58, 1.1, 0.9), (0.32, 0.1, 0.8), (1.0, 1.0, 0.8))
    transforms = [
        Transform(left + (right - left) * x, top + (bottom - top) * y, 0, scale)
        for x, y, scale in anchors[:count]
    ]
    return "".join(map(render_flame, transforms))


def render_flame(transform: Transform) -> str:
    flame = _render_solid(FLAME.apply_transform(transform), "fire", "paper")
    return flame + _render_solid(FLAME_CORE.apply_transform(transform), "warning")


def render_water(fraction: float, left: float, top: float, right: float, bottom: float) -> str:
    level = bottom - (bottom - top) * (0.15 + 0.75 * min(1, fraction))

    def create_wave(y: float) -> Outline:
        return tuple((left + (right - left) * index / 24, y - 3 * (index % 2)) for index in range(25))

    ripples = [create_wave(y) for y in range(int(level) + 12, int(bottom), 12)]
    stroke_attributes = f'fill="none" stroke="{get_css_color("water")}"'
    return (
        render_path(
            [(*create_wave(level), (right, bottom), (left, bottom))],
            f'fill="{get_css_color("water")}" opacity=".35"',
        )
        + render_path([create_wave(level)], f'{stroke_attributes} stroke-width="2.5"', is_closed=False)
        + render_path(ripples, f'{stroke_attributes} opacity=".7"', is_closed=False)
    )


def render_reticle(shape: ShapeGroup) -> str:
    x, y = compute_anchor_point(shape)
    ticks = [
        tuple(Transform(x, y, rotation).transform_point((radius, 0)) for radius in (6, 17))
        for rotation in range(0, 360, 90)
    ]
    reticle = f'<circle cx="{format_coordinate(x)}" cy="{format_coordinate(y)}" r="11.5"/>' + render_path(
        ticks, is_closed=False
    )
    return (
        f'<g class="sights" fill="none" stroke="{get_css_color("aim")}" stroke-width="2.2">'
        f"{render_path(shape.get_plates())}"
        f'<g stroke="{get_css_color("paper")}" stroke-width="4.5">{reticle}</g>{reticle}</g>'
    )


def render_label(markup: str, position: Point, size: float, fill: str, attributes: str = "") -> str:
    """Return a centered text element. `markup` must already be escaped."""
    return (
        f'<text x="{format_coordinate(position[0])}" y="{format_coordinate(position[1] + size * 0.36)}" '
        f'font-size="{format_coordinate(size)}" '
        f'fill="{get_css_color(fill)}" stroke="none"{attributes}>{markup}</text>'
    )


def render_pips(damage_level: str, position: Point) -> str:
    """Return 0 to 4 marks for `damage_level`, for a part that is too small for hatching."""
    count = {"intact": 4, "scarred": 3, "damaged": 2, "critical": 1}.get(damage_level, 0)
    return _render_solid(
        join_shapes(PIP.move_to(position[0] - 8 + 5 * index, position[1]) for index in range(count)), "ink"
    )


def render_banner(state: str, position: Point, scale: float) -> str:
    if state not in ("disabled", "destroyed"):
        return ""
    fill, text_color = ("alarm", "paper") if state == "destroyed" else ("warning", "ink")
    background = parse_shapes("plate -74,-13 80,-13 74,13 -80,13")
    label = render_label(
        state.upper(), (0, 0), 19, text_color, ' textLength="128" lengthAdjust="spacingAndGlyphs"'
    )
    x, y = map(format_coordinate, position)
    transform = f"translate({x} {y}) rotate(-6) scale({scale:.2f})"
    return f'<g transform="{transform}">{_render_solid(background, fill, "ink")}{label}</g>'
