"""The damage diagram: a unit's silhouette as SVG, and its alt text."""

from wreckoner.formats.diagram.alt_text import describe
from wreckoner.formats.diagram.protocols import DiagramUnit
from wreckoner.formats.diagram.svg import diagram_svg

__all__ = ["DiagramUnit", "describe", "diagram_svg"]
