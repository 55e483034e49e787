"""Renders the diagram as SVG with no ids, styles or scripts, so that a page can embed several."""

import re
from html import escape
from math import ceil, sqrt

from wreckoner.engine.status import Part
from wreckoner.formats.diagram import geometry
from wreckoner.formats.diagram.alt_text import describe, describe_part
from wreckoner.formats.diagram.layout import Layout, PlacedShape, compute_layout, get_weapon_shape
from wreckoner.formats.diagram.overlays import (
    compute_anchor_point,
    render_badge,
    render_banner,
    render_flames,
    render_label,
    render_pips,
    render_reticle,
    render_water,
)
from wreckoner.formats.diagram.protocols import DiagramUnit, get_damage_level
from wreckoner.formats.diagram.shapes import ShapeGroup, Transform
from wreckoner.formats.diagram.shared_shapes import OVERFLOW_ICON
from wreckoner.formats.diagram.styles import format_coordinate, render_shape

MIN_SIDE_LENGTH, MARGIN = 190, 5
CELL_WIDTH, CELL_HEIGHT = 29, 21
INVALID_XML_PATTERN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def diagram_svg(unit: DiagramUnit, aimed: str = "") -> str:
    """Return a square SVG that fills its container's width, with a reticle on the part `aimed`."""
    layout = compute_layout(unit)
    shapes = [
        shape
        for placed_shape in layout.placed_shapes
        for shape in (placed_shape.shape, *placed_shape.weapons.values())
    ]
    left, top, right, bottom = geometry.compute_bounds(
        outline for shape in shapes for _, outline in shape.faces
    )
    center = (left + right) / 2 if layout.is_side_view else 0
    width = 2 * max(center - left, right - center)
    cells = _compute_overflow_cells(
        len(layout.unplaced_parts) + len(layout.unplaced_weapons), center, bottom + 6
    )
    content_bottom = cells[-1].y + CELL_HEIGHT / 2 if cells else bottom
    overflow_width = 2 * (center - cells[0].x) + CELL_WIDTH if cells else 0
    side_length = max(MIN_SIDE_LENGTH, width, overflow_width, content_bottom - top) + 2 * MARGIN
    view_box = (center - side_length / 2, (top + content_bottom - side_length) / 2, side_length, side_length)

    builder = _SvgBuilder(unit, aimed)
    for placed_shape in layout.placed_shapes:
        builder.add_placed_shape(placed_shape)
    builder.add_overflow_grid(layout, cells)
    body = next(
        placed_shape.shape for placed_shape in layout.placed_shapes if placed_shape.part.kind == "body"
    )
    flood = unit.hazards.get("flood", 0)
    overlays = [
        _render_side_labels(layout, side_length / 2 - 7, view_box[1] + side_length - 8),
        render_water(flood, view_box[0] + 2, top, view_box[0] + side_length - 2, bottom + 3) if flood else "",
        render_flames(ceil(unit.hazards.get("fire", 0)), body),
        *builder.badges,
        render_banner(
            unit.state,
            (center, max(view_box[1] + 24, top - 16) if layout.is_side_view else bottom - 24),
            side_length / 215,
        ),
        builder.reticle,
    ]
    view_box_text = " ".join(map(format_coordinate, view_box))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="diagram" viewBox="{view_box_text}" '
        f'role="img" aria-label="{escape_xml(describe(unit))}" stroke-width="1.2" stroke-linejoin="round" '
        'font-family="system-ui,sans-serif" font-weight="800" text-anchor="middle">'
        f'{"".join(builder.groups)}<g pointer-events="none">{"".join(overlays)}</g></svg>'
    )


def escape_xml(text: str) -> str:
    return escape(INVALID_XML_PATTERN.sub("\ufffd", text))


def _compute_overflow_cells(count: int, center: float, top: float) -> list[Transform]:
    """Return the positions of `count` cells, in centered rows that start at `top`."""
    column_count = max(7, ceil(sqrt(count) * 1.4))
    cells = []
    for index in range(count):
        row, column = divmod(index, column_count)
        row_length = min(column_count, count - row * column_count)
        cells.append(
            Transform(center + (column - (row_length - 1) / 2) * CELL_WIDTH, top + (row + 0.5) * CELL_HEIGHT)
        )
    return cells


def _get_initials(name: str) -> str:
    words: list[str] = re.findall(r"\w+", name) or [name]
    if len(words) == 1:
        return words[0][:3].upper()
    return (words[0][0] + words[-1][: 2 if words[-1].isdigit() else 1]).upper()


def _render_side_labels(layout: Layout, x_offset: float, y: float) -> str:
    """Return R and L labels for a front view, in which the unit's right is on the image's left."""
    parts = (placed_shape.part for placed_shape in layout.placed_shapes)
    if not layout.is_front_view or not any(part.aim and part.kind in ("arm", "leg") for part in parts):
        return ""
    return render_label("R", (-x_offset, y), 10, "ash") + render_label("L", (x_offset, y), 10, "ash")


class _SvgBuilder:
    def __init__(self, unit: DiagramUnit, aimed: str) -> None:
        self.unit, self.aimed_part = unit, aimed
        self.severed_names = {part.name for part in unit.parts if part.severed}
        self.groups: list[str] = []
        self.badges: list[str] = []
        self.reticle = ""

    def render_unit_shape(self, shape: ShapeGroup, damage_level: str, has_damage_marks: bool = True) -> str:
        is_destroyed = self.unit.state == "destroyed" and damage_level != "lost"
        return render_shape(
            shape,
            "destroyed" if is_destroyed else damage_level,
            self.unit.state == "operational",
            has_damage_marks,
        )

    def add_badge(self, damage_level: str, position: tuple[float, float], scale: float) -> None:
        if self.unit.state != "destroyed":  # a destroyed unit has a banner and no badges
            self.badges.append(render_badge(damage_level, position, scale))

    def add_part(
        self,
        part: Part,
        shape: ShapeGroup,
        underlay: str = "",
        overlay: str = "",
        has_damage_marks: bool = True,
    ) -> None:
        aim_attributes = f' data-part="{escape_xml(part.name)}" cursor="pointer"' if part.aim else ""
        if self.aimed_part and part.name == self.aimed_part:
            aim_attributes += ' data-aimed="true"'
            self.reticle = render_reticle(shape)
        self.groups.append(
            f'<g data-grade="{get_damage_level(part)}"{aim_attributes}>'
            f"<title>{escape_xml(describe_part(part))}</title>"
            f"{underlay}{self.render_unit_shape(shape, get_damage_level(part), has_damage_marks)}"
            f"{overlay}</g>"
        )

    def render_weapon(self, name: str, shape: ShapeGroup) -> str:
        weapon = self.unit.weapons[name]
        damage_level = "lost" if weapon.at in self.severed_names else weapon.condition
        if damage_level != "lost":
            bounds = geometry.compute_bounds(outline for _, outline in shape.faces)
            self.add_badge(damage_level, ((bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2), 0.85)
        title = f"<title>{escape_xml(name)}: {weapon.condition}</title>"
        return f'<g data-weapon="{escape_xml(name)}">{title}{self.render_unit_shape(shape, damage_level)}</g>'

    def add_placed_shape(self, placed_shape: PlacedShape) -> None:
        part, shape = placed_shape.part, placed_shape.shape
        weapons = "".join(
            self.render_weapon(name, weapon_shape) for name, weapon_shape in placed_shape.weapons.items()
        )
        has_weapons_in_front = part.kind == "arm"  # other parts are drawn over their weapons
        self.add_part(
            part,
            shape,
            underlay="" if has_weapons_in_front else weapons,
            overlay=weapons if has_weapons_in_front else "",
        )
        if not part.severed:
            self.add_badge(
                get_damage_level(part), compute_anchor_point(shape), 0.8 if part.kind == "hand" else 1
            )
        elif part.part_of not in self.severed_names:
            attachment_point = min(
                (point for plate in shape.get_plates() for point in plate), key=_compute_chest_distance
            )
            self.add_badge("lost", attachment_point, 1)

    def add_overflow_grid(self, layout: Layout, cells: list[Transform]) -> None:
        for part, cell in zip(layout.unplaced_parts, cells, strict=False):
            is_dark = get_damage_level(part) in ("destroyed", "lost") or self.unit.state == "destroyed"
            initials_label = render_label(
                escape_xml(_get_initials(part.name)), (cell.x, cell.y - 2), 8.5, "ash" if is_dark else "ink"
            )
            self.add_part(
                part,
                OVERFLOW_ICON.apply_transform(cell),
                overlay=initials_label + render_pips(get_damage_level(part), (cell.x, cell.y + 5.5)),
                has_damage_marks=False,
            )
            self.add_badge(get_damage_level(part), (cell.x + 10, cell.y - 6), 0.6)
        for name, cell in zip(layout.unplaced_weapons, cells[len(layout.unplaced_parts) :], strict=True):
            self.groups.append(
                self.render_weapon(name, get_weapon_shape(name).move_to(cell.x - 10, cell.y + 4, -22, 0.42))
            )


def _compute_chest_distance(point: tuple[float, float]) -> float:
    return abs(complex(*point) - 60j)
