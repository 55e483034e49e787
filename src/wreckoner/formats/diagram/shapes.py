"""Polygon groups and their transforms. x increases rightwards from the center, and y downwards."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import cos, radians, sin
from typing import Literal, NamedTuple

Point = tuple[float, float]
Outline = tuple[Point, ...]
# `plate` is colored by damage level, `lit` and `shade` overlay a plate, and `strut` has a fixed color.
FaceStyle = Literal["plate", "lit", "shade", "strut", "glass", "seam"]


class Transform(NamedTuple):
    """Scales, rotates clockwise by `rotation` degrees, mirrors if `is_mirrored`, then translates."""

    x: float = 0
    y: float = 0
    rotation: float = 0
    scale: float = 1
    is_mirrored: bool = False

    def transform_point(self, point: Point) -> Point:
        cosine, sine = cos(radians(self.rotation)) * self.scale, sin(radians(self.rotation)) * self.scale
        x, y = point[0] * cosine - point[1] * sine, point[0] * sine + point[1] * cosine
        return self.x + (-x if self.is_mirrored else x), self.y + y

    def compose_transform(self, inner: Transform) -> Transform:
        rotation = inner.rotation + (-self.rotation if inner.is_mirrored else self.rotation)
        return Transform(
            *self.transform_point((inner.x, inner.y)),
            rotation,
            self.scale * inner.scale,
            self.is_mirrored != inner.is_mirrored,
        )


@dataclass(frozen=True)
class ShapeGroup:
    """Polygon faces in back-to-front order. `a + b` renders `b` over `a`."""

    faces: tuple[tuple[FaceStyle, Outline], ...] = ()
    mounts: tuple[Transform, ...] = ()  # weapon positions; a weapon points along the x axis
    wrist: Transform | None = None

    def __add__(self, overlay: ShapeGroup) -> ShapeGroup:
        return ShapeGroup(
            self.faces + overlay.faces, self.mounts + overlay.mounts, self.wrist or overlay.wrist
        )

    def apply_transform(self, transform: Transform) -> ShapeGroup:
        return ShapeGroup(
            tuple((style, tuple(map(transform.transform_point, outline))) for style, outline in self.faces),
            tuple(map(transform.compose_transform, self.mounts)),
            transform.compose_transform(self.wrist) if self.wrist else None,
        )

    def move_to(self, x: float, y: float, rotation: float = 0, scale: float = 1) -> ShapeGroup:
        return self.apply_transform(Transform(x, y, rotation, scale))

    def mirror_horizontally(self) -> ShapeGroup:
        return self.apply_transform(Transform(is_mirrored=True))

    def add_mirror_image(self) -> ShapeGroup:
        return self.mirror_horizontally() + self

    def replace_mounts(self, *mounts: Transform) -> ShapeGroup:
        return replace(self, mounts=mounts)

    def get_plates(self) -> list[Outline]:
        return [outline for style, outline in self.faces if style == "plate"]


def parse_shapes(text: str) -> ShapeGroup:
    """Parse one face per line: a `FaceStyle`, then its vertices.

    The prefix `whole` completes a right half symmetrically, and `pair` adds a mirrored copy.
    """
    faces: list[tuple[FaceStyle, Outline]] = []
    styles: dict[str, FaceStyle] = {
        style_name: style_name for style_name in ("plate", "lit", "shade", "strut", "glass", "seam")
    }
    for line in text.strip().splitlines():
        tokens = line.split()
        symmetry = "" if tokens[0] in styles else tokens.pop(0)
        style = styles[tokens[0]]
        outline = tuple((float(x), float(y)) for x, y in (token.split(",") for token in tokens[1:]))
        mirror_image = tuple((-x, y) for x, y in reversed(outline))
        if symmetry == "pair":
            faces.append((style, mirror_image))
        faces.append(
            (
                style,
                outline + tuple(point for point in mirror_image if point[0])
                if symmetry == "whole"
                else outline,
            )
        )
    return ShapeGroup(tuple(faces))


def join_shapes(shape_groups: Iterable[ShapeGroup]) -> ShapeGroup:
    return sum(shape_groups, ShapeGroup())


def create_regular_polygon(style: FaceStyle, radius: float, vertex_count: int = 8) -> ShapeGroup:
    rotations = (Transform(rotation=(index + 0.5) * 360 / vertex_count) for index in range(vertex_count))
    return ShapeGroup(((style, tuple(rotation.transform_point((radius, 0)) for rotation in rotations)),))


# Takes a part count, and returns a shape for each part that has a slot.
SlotLayout = Callable[[int], list[ShapeGroup]]


def create_fixed_layout(*shape_groups: ShapeGroup) -> SlotLayout:
    return lambda count: list(shape_groups[:count])


def create_layout_by_count(*arrangements: list[ShapeGroup]) -> SlotLayout:
    """Return a layout that uses `arrangements[count - 1]`, or the last one for a higher count."""
    return lambda count: arrangements[min(count, len(arrangements)) - 1]


@dataclass(frozen=True)
class Silhouette:
    """The slot layouts of one body type. `slots` is keyed by role, in back-to-front order."""

    slots: Mapping[str, SlotLayout]
    mirrored_roles: frozenset[str] = frozenset()  # roles drawn on the right, and mirrored for the other side
    is_top_view: bool = False  # if true, the unit's right side is on the right of the image
    # By role, the shape drawn with the body if no part has that role.
    default_shapes: Mapping[str, ShapeGroup] = field(default_factory=dict)
