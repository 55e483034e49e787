"""Handlers of the commands that place and move units on the map."""

from collections.abc import Callable
from typing import Any

from wreckoner.encounter.map_commands import DeployCommand, MoveCommand, PlaceCommand, UnplaceCommand
from wreckoner.engine import deployment, message_templates, movement
from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.move_validation import plan_move
from wreckoner.engine.occupancy import require_position
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import parse_facing, parse_hex
from wreckoner.validation.name_matching import resolve_name


def handle_place(context: RuleContext, command: PlaceCommand) -> None:
    unit = context.state.find_unit(command.target, Unit)
    if unit.turn_state.withdrawal == "withdrawn":
        raise Refusal(
            "unit_withdrawn",
            "{unit} has withdrawn. Bring it back with {return:command} first.",
            unit=unit.name,
        )
    facing = parse_facing(command.facing) if command.facing else unit.facing
    deployment.place_unit(context, unit, parse_hex(command.hex), facing)


def handle_unplace(context: RuleContext, command: UnplaceCommand) -> None:
    unit = context.state.find_unit(command.target, Unit)
    require_position(context.state, unit)
    deployment.set_position(context, unit, 0, 0)


def handle_deploy(context: RuleContext, command: DeployCommand) -> None:
    state = context.state
    state.require_map()
    side = resolve_name(command.side, state.sides.names, "side")
    units = [unit for unit in state.units if unit.side == side and not unit.withdrawn]
    if not units:
        raise Refusal(
            "side_withdrawn",
            "Every unit of {side} has withdrawn. Bring one back with {return:command} first.",
            side=side,
        )
    if command.unplaced and not (units := [unit for unit in units if not unit.position]):
        raise Refusal(
            "side_placed",
            "Every unit of {side} is on the map. Leave out {unplaced:field} to deploy them again.",
            side=side,
        )
    context.log_message(message_templates.DEPLOYED, None, edge=command.edge)
    context.begin_event_group()
    deployment.deploy_units(context, units, command.edge)
    context.end_event_group()


def handle_move(context: RuleContext, command: MoveCommand) -> None:
    unit = context.state.find_unit(command.target, Unit)
    move = plan_move(
        context.state,
        unit,
        [parse_hex(name) for name in command.to],
        parse_facing(command.facing) if command.facing else None,
        command.run,
        command.mode,
        command.leave,
        command.force,
    )
    movement.apply_move(context, unit, move)


HANDLERS: dict[type[Command], Callable[[RuleContext, Any], None]] = {
    PlaceCommand: handle_place,
    UnplaceCommand: handle_unplace,
    DeployCommand: handle_deploy,
    MoveCommand: handle_move,
}
