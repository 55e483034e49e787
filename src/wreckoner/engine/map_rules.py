"""The `MapRules` interface that a rule set implements for the map, and its parameter and result types."""

from collections.abc import Callable
from typing import Any

import msgspec

from wreckoner.engine.unit import Unit
from wreckoner.geometry.movement import WALKER


class Mobility(msgspec.Struct, frozen=True):
    """One movement mode of a unit. Allowances are in hexes per turn."""

    name: str  # the `mode` of a `move` command, such as walk or fly
    mode: int  # a mode from `geometry.movement`
    allowance: int
    run_allowance: int = 0  # 0 if it cannot run
    blocker: str = ""  # why it cannot move at all, as text to follow "cannot move: "
    turn_interval: int = 0  # the straight hexes before each turn of one hexside; 0 if it turns freely
    min_step_count: int = 0  # for its next move, unless that is an approach or leaves the map


class Move(msgspec.Struct, frozen=True):
    """A legal move. `hexes[0]` is the start hex."""

    mobility: Mobility
    hexes: list[int]
    cost: int
    facing: int
    straight_run: int = 0
    is_run: bool = False
    leaves_map: bool = False  # from the last of `hexes`
    obstacle: Unit | None = None  # the unseen unit that cut it short (M16)


class StraightPath(msgspec.Struct, frozen=True):
    """The path of an uncontrolled unit (M13). `hexes` excludes the start hex."""

    hexes: list[int]
    obstacle_hex: int = 0  # the hex of the wall or unit that it hits, if any
    obstacle_unit: Unit | None = None
    leaves_map: bool = False


def _list_default_mobilities(state: Any, unit: Unit) -> list[Mobility]:
    return [Mobility("walk", WALKER, unit.get_move_hexes(state.rulings) or 0)]


class MapRules[StateT, ContextT, UnitT: Unit](msgspec.Struct, frozen=True, kw_only=True):
    """The game-specific implementation of M2, M7 and M10 to M17. Lengths are in `length_unit`."""

    length_unit: str = "m"
    default_scale: float = 2
    # Never empty. The first is the default. Called only if the state has a map.
    list_mobilities: Callable[[StateT, UnitT], list[Mobility]] = _list_default_mobilities
    # Called after the engine has moved the unit, and has spent its movement and the action of a run.
    on_move: Callable[[ContextT, UnitT, Move], None] | None = None
    # Called for a unit on the map as its turn ends or is skipped, before its spending is reset.
    on_turn_end: Callable[[ContextT, UnitT], None] | None = None
    get_altitude: Callable[[UnitT], int] = lambda unit: 0  # a depth is negative
    is_airborne: Callable[[UnitT], bool] = lambda unit: False
    shares_sight: Callable[[UnitT], bool] = lambda unit: True
    # Where a wreck will move when the round ends.
    get_coming_path: Callable[[StateT, UnitT], StraightPath | None] = lambda state, unit: None
    # The greatest distance at which its explosion or suction could affect another unit.
    get_explosion_radius: Callable[[StateT, UnitT], float] = lambda state, unit: 0
