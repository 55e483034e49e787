"""The commands that change the map, and that put and move units on it."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal

import msgspec

from wreckoner.engine.commands import Command, Target
from wreckoner.engine.deployment import Edge
from wreckoner.engine.map_spec import MapName, Scale
from wreckoner.errors import Message
from wreckoner.geometry.grid import MAX_ELEVATION
from wreckoner.geometry.hexes import MAX_GRID_SIZE
from wreckoner.validation.fields import Name, describe_field
from wreckoner.validation.structs import FieldError

MAX_WAYPOINT_COUNT = 100
Facing = Literal["n", "ne", "se", "s", "sw", "nw"]
HexName = Annotated[str, msgspec.Meta(max_length=20)]
GridSize = Annotated[int, msgspec.Meta(ge=1, le=MAX_GRID_SIZE)]
Elevation = Annotated[int, msgspec.Meta(ge=-MAX_ELEVATION, le=MAX_ELEVATION)]


def _split_hex_names(values: dict[str, Any], key: str) -> Iterable[FieldError]:
    """Split a text such as `3,4 5,6` into hexes. The default for a list would split it at each comma."""
    if isinstance(values.get(key), str):
        values[key] = re.sub(r", +", ",", " ".join(values[key].replace(";", " ").split())).split()
    return ()


class NewMapCommand(Command, frozen=True, kw_only=True, tag="map-new"):
    """Give the encounter a map of clear, level hexes.

    wreckoner map new 30 20
    wreckoner map new 30 20 --scale '5 m'
    """

    title: ClassVar[str] = "New map"

    columns: Annotated[GridSize, describe_field("The number of columns.", positional=True)]
    rows: Annotated[GridSize, describe_field("The number of rows.", positional=True)]
    scale: Scale = ""


class LoadMapCommand(Command, frozen=True, kw_only=True, tag="map-load"):
    """Give the encounter a map. Units keep their hexes wherever they can still stand.

    wreckoner map load quarry.yaml
    """

    title: ClassVar[str] = "Load a map"

    map: Annotated[Any, describe_field("A map, or the name of a bundled one.", role="map", positional=True)]


class EditMapCommand(Command, frozen=True, kw_only=True, tag="map-edit"):
    """Change the terrain or elevation of hexes, or the map's size, scale or name.

    wreckoner map edit 3,4 3,5 --terrain rough
    wreckoner map edit 7,1 --elevation 2
    wreckoner map edit --columns 40 --scale '5 m'
    """

    title: ClassVar[str] = "Edit the map"

    hexes: Annotated[
        list[HexName], describe_field("The hexes to change.", positional=True, max_length=MAX_GRID_SIZE**2)
    ] = []
    terrain: Annotated[
        str,
        describe_field(
            "Their terrain: clear, rough, light cover, heavy cover, water or wall.", max_length=20
        ),
    ] = ""
    elevation: Annotated[Elevation | None, describe_field("Their level.")] = None
    columns: Annotated[GridSize | None, describe_field("The new number of columns.")] = None
    rows: Annotated[GridSize | None, describe_field("The new number of rows.")] = None
    scale: Scale = ""
    name: MapName = ""

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        return _split_hex_names(values, "hexes")

    def validate(self) -> Iterable[FieldError]:
        if bool(self.hexes) != (bool(self.terrain) or self.elevation is not None):
            template = "give hexes together with {terrain:field} or {elevation:field}."
            yield FieldError(("hexes",), Message("incomplete_map_edit", template))
        elif not (self.hexes or self.columns or self.rows or self.scale or self.name):
            yield FieldError(
                (), Message("empty_map_edit", "Give hexes to change, a size, a scale or a name.")
            )


class RemoveMapCommand(Command, frozen=True, kw_only=True, tag="map-remove"):
    """Remove the map. The fight goes on without positions.

    wreckoner map remove
    """

    title: ClassVar[str] = "Remove the map"


class PlaceCommand(Command, frozen=True, kw_only=True, tag="place"):
    """Put a unit in any hex where it could stand, at no cost.

    wreckoner place Vesper 3,4 --facing se
    """

    target: Target
    hex: Annotated[HexName, describe_field("The hex, as COLUMN,ROW.", positional=True)]
    facing: Annotated[Facing | None, describe_field("The way that it faces; by default as before.")] = None


class UnplaceCommand(Command, frozen=True, kw_only=True, tag="unplace"):
    """Take a unit off the map. It stays in the fight, and plays as it would with no map.

    wreckoner unplace Vesper
    """

    title: ClassVar[str] = "Take off the map"

    target: Target


class DeployCommand(Command, frozen=True, kw_only=True, tag="deploy"):
    """Place all the units of a side along an edge of the map.

    wreckoner deploy Players west
    wreckoner deploy Raiders north --unplaced
    """

    side: Annotated[Name, describe_field("The side.", role="side", positional=True)]
    edge: Annotated[Edge, describe_field("The edge: north, east, south or west.", positional=True)]
    unplaced: Annotated[bool, describe_field("Only its units that are not on the map yet.")] = False


class MoveCommand(Command, frozen=True, kw_only=True, tag="move"):
    """Move a unit by the cheapest path, through any waypoints. With only a facing, it turns in place.

    wreckoner move Vesper 6,4
    wreckoner move Vesper 4,2 9,3 --facing s --run
    wreckoner move Vesper --leave
    """

    target: Target
    to: Annotated[
        list[HexName],
        describe_field(
            "Any waypoints and then the destination, each as COLUMN,ROW.",
            positional=True,
            player_input=True,
            max_length=MAX_WAYPOINT_COUNT,
        ),
    ] = []
    facing: Annotated[
        Facing | None,
        describe_field("Its final facing; by default that of its last step.", player_input=True),
    ] = None
    run: Annotated[bool, describe_field("Spend the action to move further.", player_input=True)] = False
    mode: Annotated[
        str,
        describe_field(
            "How it moves, such as fly; by default the first way that can.", player_input=True, max_length=80
        ),
    ] = ""
    leave: Annotated[
        bool, describe_field("Go on over the nearest edge, which withdraws it.", player_input=True)
    ] = False
    force: Annotated[bool, describe_field("Move although it is too far or the unit cannot move.")] = False

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        return _split_hex_names(values, "to")

    def validate(self) -> Iterable[FieldError]:
        if not self.to and not self.leave and (self.run or not self.facing):
            template = "give a hex such as 3,4, or {leave:field}, or only {facing:field}."
            yield FieldError(("to",), Message("destination_required", template))
