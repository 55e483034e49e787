"""Positions units on the map without movement cost: in a given hex, near a unit, or along an edge."""

from collections.abc import Sequence
from typing import Literal

from wreckoner.engine import movement
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import UnitPositioned
from wreckoner.engine.move_validation import create_occupied_refusal, create_terrain_refusal
from wreckoner.engine.occupancy import index_units_by_hex
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.grid import Grid
from wreckoner.geometry.hexes import (
    FACING_NAMES,
    encode_hex,
    format_hex,
    get_column,
    get_direction,
    get_distance,
    get_row,
)
from wreckoner.geometry.movement import can_enter_cell

Edge = Literal["north", "east", "south", "west"]
DEPLOYMENT_SPACING = 2  # in hexes, while the edge has room


def list_modes(state: EncounterState, unit: Unit) -> frozenset[int]:
    return frozenset(mobility.mode for mobility in movement.list_mobilities(state, unit))


def can_stand(grid: Grid, index: int, modes: frozenset[int]) -> bool:
    """Return whether the hex `index` is on `grid`, with terrain that one of `modes` can enter."""
    cell = grid.find_cell(index)
    return cell is not None and any(can_enter_cell(cell, mode) for mode in modes)


def set_position(context: RuleContext, unit: Unit, index: int, facing: int) -> None:
    """Set the position of `unit` to the hex `index` without validation. An `index` of 0 is off the map."""
    unit.position, unit.facing, unit.straight_run = index, facing, 0
    names = (format_hex(index), FACING_NAMES[facing]) if index else ("", "")
    context.emit_event(UnitPositioned(*names, unit=unit.name))


def place_unit(context: RuleContext, unit: Unit, index: int, facing: int) -> None:
    state = context.state
    grid = state.require_map().grid
    terrain = grid.get_cell(index).terrain
    if not can_stand(grid, index, list_modes(state, unit)):
        raise create_terrain_refusal(unit, index, terrain.name)
    if (occupant := index_units_by_hex(state).get(index, unit)) is not unit:
        raise create_occupied_refusal(occupant)
    set_position(context, unit, index, facing)


def place_unit_near_hex(context: RuleContext, unit: Unit, center: int, facing: int) -> None:
    """Position `unit` in the free hex nearest to `center`, if any. Ties resolve away from `facing`."""
    state = context.state
    grid, modes, units_by_hex = state.require_map().grid, list_modes(state, unit), index_units_by_hex(state)
    radius = 1
    elevation = grid.get_cell(center).elevation

    def get_rank(index: int) -> tuple[int, int, int]:
        climb = abs(grid.get_cell(index).elevation - elevation)
        return (
            get_distance(center, index),
            climb,
            abs((get_direction(center, index) - facing) % 6 - 3),
        )

    while radius < 2 * (grid.column_count + grid.row_count):
        hexes = grid.get_disc(center, radius)
        if free_hexes := [i for i in hexes if i not in units_by_hex and can_stand(grid, i, modes)]:
            set_position(context, unit, min(free_hexes, key=get_rank), facing)
            return
        radius *= 2


def _sort_hexes_from_edge(grid: Grid, edge: Edge) -> list[int]:
    """Return all hexes, sorted by distance to `edge`, then alignment with the spacing, then centrality."""
    is_horizontal = edge in ("north", "south")
    middle = ((grid.column_count if is_horizontal else grid.row_count) + 1) // 2
    sign = 1 if edge in ("north", "west") else -1

    def get_rank(index: int) -> tuple[int, bool, int]:
        column, row = get_column(index), get_row(index)
        depth, offset = (row, column - middle) if is_horizontal else (column, row - middle)
        return sign * depth, offset % DEPLOYMENT_SPACING != 0, abs(offset)

    return sorted(grid.get_hexes(), key=get_rank)


def deploy_units(context: RuleContext, units: Sequence[Unit], edge: Edge) -> None:
    """Position `units` along `edge`, from its midpoint outwards, facing into the map."""
    state = context.state
    grid = state.require_map().grid
    occupied_hexes = index_units_by_hex(state).keys() - {unit.position for unit in units}
    hexes = _sort_hexes_from_edge(grid, edge)
    center = encode_hex((grid.column_count + 1) // 2, (grid.row_count + 1) // 2)
    candidates_by_modes = {modes: iter(hexes) for modes in {list_modes(state, unit) for unit in units}}
    for unit in units:
        modes = list_modes(state, unit)
        candidates = candidates_by_modes[modes]
        index = next((i for i in candidates if i not in occupied_hexes and can_stand(grid, i, modes)), 0)
        if not index:
            raise Refusal(
                "no_free_hex",
                "The map has no free hex in which {unit} can stand. "
                "Use another map, or {place:command} the other units one by one.",
                unit=unit.name,
            )
        occupied_hexes.add(index)
        is_upper_half = get_row(index) < get_row(center)
        facing_name = {
            "north": "s",
            "south": "n",
            "west": "se" if is_upper_half else "ne",
            "east": "sw" if is_upper_half else "nw",
        }[edge]
        set_position(context, unit, index, FACING_NAMES.index(facing_name))
