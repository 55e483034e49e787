"""Assigns a shape to each part and weapon. Items without a slot are placed in a grid below the silhouette."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from zlib import crc32

from wreckoner.engine.status import Part
from wreckoner.formats.diagram import mech_silhouettes, person_silhouette, vehicle_silhouettes
from wreckoner.formats.diagram.protocols import DiagramUnit
from wreckoner.formats.diagram.shapes import ShapeGroup, Silhouette, Transform, join_shapes
from wreckoner.formats.diagram.shared_shapes import GUN, HAND, WEAPON_SHAPES_BY_PATTERN

SILHOUETTES_BY_SHAPE = {
    "walker": mech_silhouettes.WALKER,
    "vehicle": vehicle_silhouettes.VEHICLE,
    "flier": vehicle_silhouettes.FLIER,
    "boat": vehicle_silhouettes.BOAT,
    "person": person_silhouette.PERSON,
}
TRACK_PATTERN = r"\b(track|tread)s?\b"
RIGHT_PATTERN = r"\b(right|starboard|r)\b"
LEFT_PATTERN = r"\b(left|port|l)\b"


@dataclass
class PlacedShape:
    part: Part
    shape: ShapeGroup
    weapons: dict[str, ShapeGroup] = field(default_factory=dict)


@dataclass
class Layout:
    placed_shapes: list[PlacedShape]  # from back to front
    unplaced_parts: list[Part]
    unplaced_weapons: list[str]
    is_side_view: bool
    is_front_view: bool


def compute_layout(unit: DiagramUnit) -> Layout:
    silhouette = _select_silhouette(unit)
    armed_part_names = {weapon.at for weapon in unit.weapons.values()}
    parts_by_role: dict[str, list[Part]] = {}
    for part in unit.parts:
        parts_by_role.setdefault(_get_part_role(part, silhouette, part.name in armed_part_names), []).append(
            part
        )
    parts_by_role.setdefault("body", [Part("body", "body", 1)])
    shapes_by_role = {
        role: _assign_slots(parts_by_role.get(role, []), role, silhouette) for role in silhouette.slots
    }
    body = shapes_by_role["body"][0]
    mounts = body.shape.mounts
    body.shape = join_shapes(
        body.shape if role == "body" else silhouette.default_shapes.get(role, ShapeGroup())
        for role in silhouette.slots
        if role == "body" or role not in parts_by_role
    ).replace_mounts(*mounts)
    slotted_shapes = [
        placed_shape for placed_shapes in shapes_by_role.values() for placed_shape in reversed(placed_shapes)
    ]
    placed_shapes = list(_attach_hands(slotted_shapes, parts_by_role.get("hand", [])))
    placed_ids = {id(placed_shape.part) for placed_shape in placed_shapes}
    unplaced = [part for part in unit.parts if id(part) not in placed_ids]
    is_front_view = bool(silhouette.mirrored_roles) and not silhouette.is_top_view
    return Layout(
        placed_shapes,
        unplaced,
        _mount_weapons(unit, placed_shapes, body),
        is_side_view=not silhouette.mirrored_roles,
        is_front_view=is_front_view,
    )


def get_weapon_shape(name: str) -> ShapeGroup:
    return next(
        (shape for pattern, shape in WEAPON_SHAPES_BY_PATTERN.items() if _matches_pattern(name, pattern)), GUN
    )


def _matches_pattern(name: str, pattern: str) -> bool:
    return re.search(pattern, name, re.IGNORECASE) is not None


def _select_silhouette(unit: DiagramUnit) -> Silhouette:
    kinds = [part.kind for part in unit.parts]
    has_wings = unit.shape == "flier" and "arm" in kinds and kinds.count("leg") > 1
    if has_wings or unit.shape == "humanoid":
        # The variant is a hash of the name without its number, so numbered copies look the same.
        base_name = unit.name.rstrip("0123456789 ").casefold().encode(errors="replace")
        return mech_silhouettes.create_humanoid(
            crc32(base_name) % mech_silhouettes.HUMANOID_VARIANT_COUNT, has_wings
        )
    if unit.shape == "vehicle" and any(_matches_pattern(part.name, TRACK_PATTERN) for part in unit.parts):
        return vehicle_silhouettes.TRACKED_VEHICLE
    return SILHOUETTES_BY_SHAPE[unit.shape]


def _get_part_role(part: Part, silhouette: Silhouette, has_weapon: bool) -> str:
    if part.kind not in ("equipment", "engine"):
        return part.kind
    patterns_by_role = {
        "wing": r"\bwings?\b",
        "thruster": r"\b(jet|thruster|booster|jump)",
        "leg": rf"\bwheels?\b|{TRACK_PATTERN}" if "leg" not in silhouette.mirrored_roles else r"$^",
    }
    role = next(
        (
            candidate
            for candidate, pattern in patterns_by_role.items()
            if candidate in silhouette.slots and _matches_pattern(part.name, pattern)
        ),
        "",
    )
    return role or ("pod" if has_weapon or _matches_pattern(part.name, r"turret|\brack\b") else part.kind)


def _assign_slots(parts: list[Part], role: str, silhouette: Silhouette) -> list[PlacedShape]:
    def pair_with_slots(side_parts: list[Part]) -> Iterator[tuple[Part, ShapeGroup]]:
        return zip(side_parts, silhouette.slots[role](len(side_parts)) if side_parts else [], strict=False)

    if role not in silhouette.mirrored_roles:
        return [PlacedShape(part, shape) for part, shape in pair_with_slots(parts)]
    right = [part for part in parts if _matches_pattern(part.name, RIGHT_PATTERN)]
    left = [
        part
        for part in parts
        if _matches_pattern(part.name, LEFT_PATTERN) and not _matches_pattern(part.name, RIGHT_PATTERN)
    ]
    if len(parts) == 1 and not right + left and role not in ("arm", "pod"):
        # A single part with no side, such as "wings", is drawn on both sides.
        return [PlacedShape(part, shape.add_mirror_image()) for part, shape in pair_with_slots(parts)]
    for part in parts:
        if not _matches_pattern(part.name, f"{RIGHT_PATTERN}|{LEFT_PATTERN}"):
            # Pods start on the left, because the body's own guns start on the right.
            min((left, right) if role == "pod" else (right, left), key=len).append(part)
    if silhouette.is_top_view:
        right, left = left, right
    return [
        PlacedShape(side_part, shape.mirror_horizontally()) for side_part, shape in pair_with_slots(right)
    ] + [PlacedShape(side_part, shape) for side_part, shape in pair_with_slots(left)]


def _attach_hands(placed_shapes: list[PlacedShape], hands: list[Part]) -> Iterator[PlacedShape]:
    """Yield `placed_shapes` and a hand shape for each arm, from `hands` or else the default."""
    hands_by_arm = {hand.part_of: hand for hand in reversed(hands)}
    for placed_shape in placed_shapes:
        if placed_shape.shape.wrist:
            hand_shape = HAND.apply_transform(placed_shape.shape.wrist)
            if hand := hands_by_arm.get(placed_shape.part.name):
                yield PlacedShape(hand, hand_shape)
            else:
                placed_shape.shape = (hand_shape + placed_shape.shape).replace_mounts(
                    *placed_shape.shape.mounts, *hand_shape.mounts
                )
        yield placed_shape


def _mount_weapons(unit: DiagramUnit, placed_shapes: list[PlacedShape], body: PlacedShape) -> list[str]:
    """Attach each weapon to a mount of its part, and return the names of weapons with no free mount."""
    shapes_by_name = {placed_shape.part.name: placed_shape for placed_shape in placed_shapes}
    part_names = {part.name for part in unit.parts}
    unplaced = []
    for name, weapon in unit.weapons.items():
        placed_shape = shapes_by_name.get(weapon.at) if weapon.at in part_names else body
        mounts: tuple[Transform, ...] = (
            placed_shape.shape.mounts[len(placed_shape.weapons) :] if placed_shape else ()
        )
        if placed_shape and mounts:
            placed_shape.weapons[name] = get_weapon_shape(name).apply_transform(mounts[0])
        else:
            unplaced.append(name)
    return unplaced
