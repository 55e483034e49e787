"""Renders a unit as a token: a top view in the damage diagram's style, in a ring of its side's color."""

from functools import lru_cache
from math import ceil
from typing import Final, NamedTuple

from wreckoner.engine.status import Shape
from wreckoner.formats.diagram import styles as diagram_styles
from wreckoner.formats.diagram.overlays import render_badge, render_flame
from wreckoner.formats.diagram.protocols import DiagramUnit, get_damage_level
from wreckoner.formats.diagram.shapes import Transform, parse_shapes
from wreckoner.formats.diagram.svg import escape_xml
from wreckoner.formats.map_svg.styles import SIDE_COLOR_COUNT, get_css_color
from wreckoner.geometry.hexes import parse_facing

MAX_LABEL_LENGTH: Final = 12
_LABEL_CHARACTER_WIDTH: Final = 5.6
_MAX_LABEL_WIDTH: Final = 56
_FLAME_TRANSFORMS: Final = (
    Transform(15, -4, 0, 0.55),
    Transform(-16, 0, 0, 0.45),
    Transform(3, 10, 0, 0.38),
)
# Each silhouette faces north, within a radius of 34.
_SILHOUETTE_FACES: Final[dict[Shape, str]] = {
    "humanoid": """
        pair strut 19,-28 25,-28 25,-6 19,-6
        pair strut 4,14 13,14 12,25 5,25
        pair plate 15,-11 27,-13 32,-4 30,12 15,14
        pair lit 17,-9 26,-11 29,-4 17,-3
        whole plate 0,-18 9,-18 16,-8 16,11 10,19 0,19
        whole shade 0,10 16,10 10,19 0,19
        whole glass 0,-15 5,-15 8,-6 0,-3""",
    "walker": """
        pair strut 10,-12 20,-27 27,-21 16,-4
        pair strut 10,12 20,27 27,21 16,4
        pair strut 3,-33 7,-33 7,-15 3,-15
        whole plate 0,-20 10,-20 18,-8 18,11 10,21 0,21
        whole shade 0,11 18,11 10,21 0,21
        whole glass 0,-16 6,-16 9,-8 0,-6""",
    "vehicle": """
        pair strut 14,-22 24,-22 24,24 14,24
        whole plate 0,-24 13,-24 17,-17 17,26 0,26
        whole shade 0,19 17,19 17,26 0,26
        whole strut 0,-34 2.5,-34 2.5,-6 0,-6
        whole plate 0,-9 7,-9 11,-2 10,13 0,13
        whole glass 0,-5 5,-5 6,0 0,0""",
    "flier": """
        pair plate 6,-10 31,11 31,17 6,13
        pair plate 4,17 16,27 16,30 3,28
        pair lit 7,-8 30,11 7,-1
        whole plate 0,-34 6,-19 8,12 5,28 0,28
        whole glass 0,-24 3.5,-17 3.5,-7 0,-5""",
    "boat": """
        whole plate 0,-34 10,-21 15,-4 15,20 11,30 0,30
        whole shade 0,21 15,21 11,30 0,30
        whole strut 0,-25 2,-25 2,-15 6,-15 6,-7 0,-7
        whole plate 0,-3 9,-1 9,17 0,17
        whole glass 0,0 6,1 6,6 0,5""",
    "person": """
        strut 10,-24 14,-24 14,0 10,0
        whole plate 0,-6 14,-6 20,1 17,10 0,13
        whole plate 0,-11 6,-9 9,-2 6,5 0,7
        whole glass 0,-11 6,-9 7,-5 0,-6""",
}
_SILHOUETTES: Final = {shape: parse_shapes(faces) for shape, faces in _SILHOUETTE_FACES.items()}


class TokenAppearance(NamedTuple):
    name: str
    facing: str
    side_index: int
    shape: Shape = "humanoid"
    state: str = "operational"
    damage_level: str = "intact"
    fire_count: int = 0
    has_turn: bool = False
    is_hidden: bool = False  # from the players
    is_last_seen: bool = False  # a marker of where the unit was last seen (M17)


def get_token_appearance(unit: DiagramUnit, facing: str, side_index: int) -> TokenAppearance:
    """Return the appearance of `unit`, which has its body's damage level, or `scarred` for other damage."""
    damage_level = next((get_damage_level(part) for part in unit.parts if part.kind == "body"), "intact")
    if damage_level == "intact" and any(get_damage_level(part) != "intact" for part in unit.parts):
        damage_level = "scarred"
    if unit.state in ("disabled", "destroyed"):
        damage_level = unit.state
    fire_count = ceil(unit.hazards.get("fire", 0))
    return TokenAppearance(unit.name, facing, side_index, unit.shape, unit.state, damage_level, fire_count)


def describe_token(token: TokenAppearance) -> str:
    if token.is_last_seen:
        return f"{token.name}: last seen here"
    details = [f"facing {token.facing}", token.damage_level]
    details += ["on fire"] * bool(token.fire_count) + ["hidden"] * token.is_hidden
    return f"{token.name}: {', '.join(details)}"


@lru_cache(maxsize=1024)
def render_token(token: TokenAppearance) -> str:
    """Return a group centred on 0,0. Its child `.map-token-body` is rotated to the facing."""
    side_color = get_css_color(f"side-{token.side_index % SIDE_COLOR_COUNT}")
    outline_color = get_css_color("token")
    is_faded = token.is_hidden or token.is_last_seen
    ring_color = diagram_styles.get_css_color("disabled") if token.state == "destroyed" else side_color
    dashes = ' stroke-dasharray="5 3.5"' if is_faded else ""
    layers = [
        f'<circle r="27" fill="{get_css_color("turn")}" fill-opacity=".35" stroke="{get_css_color("turn")}" '
        'stroke-width="2"/>' * token.has_turn,
        '<circle cx="1.5" cy="3" r="22" opacity=".35"/>',
        f'<circle r="23" fill="{outline_color}"/>',
        f'<circle r="19.5" fill="{side_color}" fill-opacity=".25" stroke="{ring_color}" '
        f'stroke-width="4.5"{dashes}/>',
    ]
    if token.is_last_seen:
        layers.append(f'<text y="7" font-size="22" fill="{side_color}">?</text>')
    else:
        silhouette = diagram_styles.render_shape(
            _SILHOUETTES[token.shape], token.damage_level, token.state == "operational"
        )
        layers += [
            f'<g class="map-token-body" transform="rotate({60 * parse_facing(token.facing)})">'
            f'<path d="M-12-18L0-33L12-18Q0-22-12-18z" fill="{ring_color}" stroke="{outline_color}"/>'
            f'<g transform="scale(.5)" stroke-width="1.6">{silhouette}</g></g>',
            *map(render_flame, _FLAME_TRANSFORMS[: token.fire_count]),
            render_badge(token.state, (0, 0), 1.1),
        ]
    return (
        f'<g class="map-token" stroke-linejoin="round" text-anchor="middle" '
        f'font-family="system-ui,sans-serif" font-weight="700"{' opacity=".65"' * is_faded}>'
        f"<title>{escape_xml(describe_token(token))}</title>{''.join(layers)}"
        f"{_render_label(token, side_color)}</g>"
    )


def abbreviate_name(name: str, max_length: int = MAX_LABEL_LENGTH) -> str:
    """Shorten `name` in the middle, because its end distinguishes copies such as `Raider 12`."""
    return name if len(name) <= max_length else f"{name[: max_length - 4].rstrip()}…{name[-3:]}"


def _render_label(token: TokenAppearance, side_color: str) -> str:
    label = abbreviate_name(token.name)
    width = round(min(_MAX_LABEL_WIDTH, _LABEL_CHARACTER_WIDTH * len(label) + 1))
    y = -27 if token.facing == "s" and not token.is_last_seen else 15  # never over the facing arrow
    return (
        f'<g class="map-token-label"><rect x="{-width / 2 - 3:g}" y="{y}" width="{width + 6}" height="12" '
        f'rx="3" fill="{side_color}" stroke="{get_css_color("token")}"/>'
        f'<text y="{y + 9.3:g}" font-size="9.5" fill="{get_css_color("token")}" textLength="{width}" '
        f'lengthAdjust="spacingAndGlyphs">{escape_xml(label)}</text></g>'
    )
