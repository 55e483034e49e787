"""The overlays of the interactive map, and the events that it sends."""

from typing import Annotated, Literal

import msgspec

from wreckoner.encounter.map_models import ReachView

HexName = Annotated[str, msgspec.Meta(pattern=r"^\d{1,3},\d{1,3}\Z")]


class MapEvent(msgspec.Struct, frozen=True, kw_only=True):
    """A gesture on the map. `action` is one of:

    - `unit`: a click on the token of `unit`.
    - `move`: a click on, or a drag of `unit` to, a `hex` in `MapScene.reach`.
    - `place`: the same for any other free `hex`, if `MapScene.can_place`.
    - `hex`: a click on a free `hex` that is neither.
    - `face`: `unit` is turned to `facing`.
    - `paint`: one stroke of the `paint` tool, over `hexes`.
    - `drag`: one drag of the `drag` tool, by `dx` and `dy` hex heights.
    """

    action: Literal["unit", "move", "place", "hex", "face", "paint", "drag"]
    version: int = -1  # the page's `data-version`
    unit: str = ""
    hex: HexName | None = None
    hexes: list[HexName] = []
    facing: str = ""
    is_shifted: bool = False
    dx: float = 0
    dy: float = 0


class MapLine(msgspec.Struct, frozen=True):
    """An arrow through the centres of `hexes`."""

    style: Literal["sight", "blocked", "wreck", "route", "shot"]
    hexes: list[str]
    label: str = ""


class MapArea(msgspec.Struct, frozen=True, kw_only=True):
    """A shaded set of hexes. It is highlighted, with its `label`, while one of its `triggers` is hovered.

    A trigger is `unit:NAME` for a token, or the `data-map-preview` value of any control on the page.
    """

    style: Literal["blast", "obstacle", "route", "plan"]  # a route is drawn as an arrow
    hexes: list[str]
    marked_hexes: list[str] = []  # each gets a ring
    is_shown: bool = True  # if false, it appears only while highlighted
    triggers: list[str] = []
    label: str = ""
    label_hex: str = ""


class HeatMapLayer(msgspec.Struct, frozen=True, kw_only=True):
    """A numeric value per hex, coloured on a scale from `low` to `high`. Zero has a separate colour."""

    kind: Literal["dealt", "taken"]
    values: dict[str, float]
    notes: dict[str, str]  # by hex: the text that follows its value
    low: float
    high: float
    best: str  # the outlined hex


class MapScene(msgspec.Struct, kw_only=True):
    selected: str = ""  # the name of the unit that the gestures move
    origin: str = ""  # its hex, or empty if it is not on the map
    facing: str = ""
    can_turn: bool = False
    can_place: bool = False  # whether any unit can be dragged to any free hex
    target_hex: str = ""
    reach: dict[str, tuple[int, bool, int]] = {}  # by hex: the cost, whether it is a run, and its node
    nodes: list[tuple[str, int]] = []  # as in `ReachView`
    lines: list[MapLine] = []
    areas: list[MapArea] = []
    heat: HeatMapLayer | None = None

    def set_reach(self, reach: ReachView) -> None:
        self.reach = {name: (move.cost, move.is_run, move.node) for name, move in reach.hexes.items()}
        self.nodes, self.can_turn = reach.nodes, len(reach.facings) > 1
