"""Handlers of the commands that add, edit and remove the map."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from wreckoner.encounter.map_commands import EditMapCommand, LoadMapCommand, NewMapCommand, RemoveMapCommand
from wreckoner.engine import deployment, message_templates, resources
from wreckoner.engine.battle_map import create_battle_map
from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.map_spec import MapSpec
from wreckoner.engine.state import EncounterState
from wreckoner.engine.turns import update_turn_state
from wreckoner.geometry.grid import CLEAR, TERRAIN_BY_SYMBOL, Grid
from wreckoner.geometry.hexes import get_column, get_row, parse_hex
from wreckoner.validation.name_matching import resolve_name
from wreckoner.validation.structs import parse_struct


def _forget_exit_hexes(state: EncounterState, grid: Grid | None) -> None:
    for unit in state.units:
        if unit.turn_state.exit_hex and (grid is None or not grid.contains_hex(unit.turn_state.exit_hex)):
            update_turn_state(unit, exit_hex=0, exit_facing=0)


def _set_map(context: RuleContext, spec: MapSpec, is_edit: bool = False) -> None:
    """Replace the map with `spec`, and clear the position of each unit whose hex is no longer valid."""
    state, rules = context.state, context.state.game.map_rules
    state.battle_map = battle_map = create_battle_map(spec, rules.length_unit, rules.default_scale)
    grid = battle_map.grid
    context.log_message(
        message_templates.MAP_EDITED if is_edit else message_templates.MAP_SET,
        None,
        name=spec.name or "untitled",
        column_count=grid.column_count,
        row_count=grid.row_count,
        scale=battle_map.spec.scale,
    )
    context.begin_event_group()
    _forget_exit_hexes(state, grid)
    for unit in state.units:
        if unit.position and not deployment.can_stand(
            grid, unit.position, deployment.list_modes(state, unit)
        ):
            deployment.set_position(context, unit, 0, 0)
    context.end_event_group()


def handle_new_map(context: RuleContext, command: NewMapCommand) -> None:
    _set_map(context, MapSpec(terrain=[CLEAR.symbol * command.columns] * command.rows, scale=command.scale))


def handle_load_map(context: RuleContext, command: LoadMapCommand) -> None:
    game = context.state.game
    if isinstance(command.map, str):
        specs = resources.load_maps(game)
        _set_map(context, specs[resolve_name(command.map, specs, "file or map", f" in {game.id}")])
    else:
        _set_map(context, parse_struct(MapSpec, command.map))


def _resize_rows(rows: list[list[str]], column_count: int, row_count: int, filler: str) -> list[list[str]]:
    return [(row + [filler] * column_count)[:column_count] for row in (rows + [[]] * row_count)[:row_count]]


def _parse_terrain_symbol(text: str) -> str:
    symbols = {terrain.name: symbol for symbol, terrain in TERRAIN_BY_SYMBOL.items()}
    return text if text in TERRAIN_BY_SYMBOL else symbols[resolve_name(text, symbols, "terrain type")]


def handle_edit_map(context: RuleContext, command: EditMapCommand) -> None:
    battle_map = context.state.require_map()
    spec, grid = battle_map.spec, battle_map.grid
    size = command.columns or grid.column_count, command.rows or grid.row_count
    terrain = _resize_rows([list(row) for row in spec.terrain], *size, CLEAR.symbol)
    elevation = _resize_rows([row.split() for row in spec.elevation], *size, "0")
    resized_grid = Grid(tuple(map("".join, terrain)))
    symbol = command.terrain and _parse_terrain_symbol(command.terrain)
    for index in map(parse_hex, command.hexes):
        resized_grid.get_cell(index)
        column, row = get_column(index) - 1, get_row(index) - 1
        if symbol:
            terrain[row][column] = symbol
        if command.elevation is not None:
            elevation[row][column] = str(command.elevation)
    edited_spec = replace(
        spec,
        terrain=list(map("".join, terrain)),
        elevation=list(map(" ".join, elevation)),
        scale=command.scale or spec.scale,
        name=command.name or spec.name,
    )
    _set_map(context, edited_spec, is_edit=True)


def handle_remove_map(context: RuleContext, command: RemoveMapCommand) -> None:
    state = context.state
    state.require_map()
    state.battle_map = None
    _forget_exit_hexes(state, None)
    for unit in state.units:
        unit.position = 0
    context.log_message(message_templates.MAP_REMOVED, None)


HANDLERS: dict[type[Command], Callable[[RuleContext, Any], None]] = {
    NewMapCommand: handle_new_map,
    LoadMapCommand: handle_load_map,
    EditMapCommand: handle_edit_map,
    RemoveMapCommand: handle_remove_map,
}
