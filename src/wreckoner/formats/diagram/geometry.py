"""Polygon geometry. Hatch lines are clipped here, because SVG clip paths need ids."""

from collections.abc import Iterable, Iterator
from math import ceil, floor

from wreckoner.formats.diagram.shapes import Outline, Point, Transform


def iter_edges(outline: Outline) -> Iterator[tuple[Point, Point]]:
    return zip(outline, outline[1:] + outline[:1], strict=True)


def compute_area(outline: Outline) -> float:
    return abs(sum(a[0] * b[1] - b[0] * a[1] for a, b in iter_edges(outline))) / 2


def compute_bounds(outlines: Iterable[Outline]) -> tuple[float, float, float, float]:
    """Return the left, top, right and bottom of `outlines`."""
    xs, ys = zip(*(point for outline in outlines for point in outline), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def compute_center(outline: Outline) -> Point:
    return sum(x for x, _ in outline) / len(outline), sum(y for _, y in outline) / len(outline)


def iter_hatch_lines(outline: Outline, rotation: float, spacing: float) -> Iterator[Outline]:
    """Yield parallel lines clipped to `outline`, on a grid that all outlines share."""
    rotated_outline, inverse_transform = (
        tuple(map(Transform(rotation=-rotation).transform_point, outline)),
        Transform(rotation=rotation),
    )
    _, top, _, bottom = compute_bounds([rotated_outline])
    for step in range(ceil(top / spacing), floor(bottom / spacing) + 1):
        y = step * spacing
        intersections = sorted(
            a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
            for a, b in iter_edges(rotated_outline)
            if (a[1] > y) != (b[1] > y)
        )
        for start, end in zip(intersections[::2], intersections[1::2], strict=True):
            yield inverse_transform.transform_point((start, y)), inverse_transform.transform_point((end, y))


def create_crack(outline: Outline) -> Outline:
    """Return a jagged wedge from the longest edge of `outline` towards its center."""
    a, b = max(iter_edges(outline), key=lambda edge: round(abs(complex(*edge[0]) - complex(*edge[1])), 3))
    start = (complex(*a) + complex(*b)) / 2
    normal = complex(*compute_center(outline)) - start
    tangent = (complex(*b) - start) / abs(complex(*b) - start) * min(abs(normal), 9)
    steps = ((0, -0.3), (0.5, 0.1), (0.8, -0.4), (1.55, 0.25), (0.85, -0.12), (0.52, 0.45), (0, 0.2))
    vertices = (start + normal * depth + tangent * lateral_offset for depth, lateral_offset in steps)
    return tuple((vertex.real, vertex.imag) for vertex in vertices)
