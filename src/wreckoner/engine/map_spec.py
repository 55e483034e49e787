"""The serialized form of a map, used in files, commands and snapshots."""

from collections.abc import Iterable
from typing import Annotated, Any, Final

import msgspec

from wreckoner.engine.measurements import convert_measurement
from wreckoner.errors import Refusal
from wreckoner.geometry.grid import Grid, parse_grid
from wreckoner.validation.fields import MAX_NAME_LENGTH, describe_field
from wreckoner.validation.structs import FieldError, ValidatedStruct

MIN_SCALE: Final = 0.1
MAX_SCALE: Final = 100_000
Row = Annotated[str, msgspec.Meta(max_length=2000)]
MapName = Annotated[str, describe_field("The map's name.", max_length=MAX_NAME_LENGTH)]
Scale = Annotated[
    str, describe_field("From one hex's centre to the next, such as '2 m' or '50 ft'.", max_length=40)
]


def parse_scale(text: str, length_unit: str) -> float:
    """Return the length `text`, such as `50 ft`, in `length_unit`."""
    measurement = convert_measurement(text, length_unit, is_integer=False)
    if measurement is None or not MIN_SCALE <= measurement[0] <= MAX_SCALE:
        raise Refusal(
            "invalid_scale",
            "{text:quote} is not a scale. Enter a length with its unit, such as '2 m' or '50 ft', "
            "from {low} to {high:,} {unit}.",
            text=text,
            low=MIN_SCALE,
            high=MAX_SCALE,
            unit=length_unit,
        )
    return measurement[0]


class Background(ValidatedStruct, frozen=True, kw_only=True):
    """A background image. Lengths are in hex heights, from the top left of the grid's bounding box."""

    image: Annotated[str, describe_field("The picture's id.", max_length=300)]
    x: Annotated[float, describe_field("Its left edge.", ge=-10_000, le=10_000)] = 0.0
    y: Annotated[float, describe_field("Its top edge.", ge=-10_000, le=10_000)] = 0.0
    width: Annotated[float, describe_field("Its width.", ge=0.01, le=10_000)]
    height: Annotated[float, describe_field("Its height.", ge=0.01, le=10_000)]
    opacity: Annotated[float, describe_field("Its opacity.", ge=0, le=1)] = 1.0


class MapSpec(ValidatedStruct, frozen=True, kw_only=True):
    terrain: Annotated[list[Row], describe_field("A line for each row, with a character for each hex.")]
    elevation: Annotated[list[Row], describe_field("A line for each row, with a level for each hex.")] = []
    name: MapName = ""
    description: Annotated[str, describe_field("What the map shows.", max_length=2000)] = ""
    scale: Scale = ""
    background: Annotated[Background | None, describe_field("A picture under the grid.")] = None

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        """Normalize input in which the rows are one multiline string, or a row is a list of hexes."""
        for key in values.keys() & {"terrain", "elevation"}:
            rows = values[key].splitlines() if isinstance(values[key], str) else values[key]
            if isinstance(rows, list | tuple):
                values[key] = [" ".join(map(str, row)) if isinstance(row, list) else row for row in rows]
        return ()

    def validate(self) -> Iterable[FieldError]:
        try:
            self.create_grid()
        except Refusal as refusal:
            yield FieldError((), refusal.message)
        try:
            if self.scale:
                parse_scale(self.scale, "m")
        except Refusal as refusal:
            yield FieldError(("scale",), refusal.message)

    def create_grid(self) -> Grid:
        return parse_grid("\n".join(self.terrain), "\n".join(self.elevation))
