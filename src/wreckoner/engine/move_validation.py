"""Validates a requested move, returning a legal `Move` or raising a `Refusal` with the cause and remedy."""

from collections.abc import Sequence

from wreckoner.engine.map_rules import Mobility, Move
from wreckoner.engine.movement import (
    MovePlanner,
    can_run,
    get_move_blocker,
    get_remaining_allowance,
    list_mobilities,
    select_cheapest_move,
)
from wreckoner.engine.occupancy import Occupancy, index_units_by_hex, require_position
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import (
    format_hex,
    format_hex_count,
)
from wreckoner.geometry.movement import (
    can_enter_cell,
)


def plan_move(
    state: EncounterState,
    unit: Unit,
    waypoints: Sequence[int],
    facing: int | None = None,
    run: bool = False,
    mode: str = "",
    leave: bool = False,
    force: bool = False,
) -> Move:
    """Return the lowest-cost legal move across the unit's mobilities, or raise `Refusal`.

    `force` overrides the allowance, the limits on turning and the unit's condition, but not terrain or units.
    """
    require_position(state, unit)
    occupancy = Occupancy(state, unit)
    for waypoint in waypoints:
        occupancy.grid.get_cell(waypoint)
    mobilities = list_mobilities(state, unit, mode)
    planners = [
        MovePlanner(occupancy, unit, mobility, run)
        for mobility in mobilities
        if not get_move_blocker(unit, mobility) and (not run or can_run(state, unit, mobility))
    ]
    forced_planners = [MovePlanner(occupancy, unit, mobility, run, True) for mobility in mobilities if force]
    for candidates in (planners, forced_planners):
        move = select_cheapest_move([planner.find_move(waypoints, facing, leave) for planner in candidates])
        if move is not None:
            return occupancy.interrupt_move(move)
    planners += forced_planners
    if not planners:
        raise _explain_immobility(unit, mobilities)
    raise _explain_failure(state, unit, planners, waypoints, facing, leave)


def _explain_immobility(unit: Unit, mobilities: list[Mobility]) -> Refusal:
    usable_mobilities = [mobility for mobility in mobilities if not get_move_blocker(unit, mobility)]
    if not usable_mobilities:
        return Refusal(
            "move_blocked",
            "{unit} cannot move: {reason}. Use {force:field} to move it anyway.",
            unit=unit.name,
            reason=get_move_blocker(unit, mobilities[0]),
        )
    if any(mobility.run_allowance for mobility in usable_mobilities):
        return Refusal(
            "run_without_action",
            "A run takes the action, and {unit} has none left. Leave out {run:field}, or use {force:field}.",
            unit=unit.name,
        )
    return Refusal("cannot_run", "{unit} cannot run. Leave out {run:field}.", unit=unit.name)


def _explain_failure(
    state: EncounterState,
    unit: Unit,
    planners: list[MovePlanner],
    waypoints: Sequence[int],
    facing: int | None,
    leave: bool,
) -> Refusal:
    """Return the `Refusal` for a move that is illegal for every planner in `planners`."""
    occupancy, run = planners[0].occupancy, planners[0].empty_move.is_run
    goal = "the edge" if leave else format_hex(waypoints[-1] if waypoints else unit.position)
    for waypoint in waypoints:
        cell = occupancy.grid.get_cell(waypoint)
        if not any(can_enter_cell(cell, planner.mobility.mode) for planner in planners):
            return create_terrain_refusal(unit, waypoint, cell.terrain.name)
    if waypoints and not leave and not occupancy.can_end_at(waypoints[-1]):
        return create_occupied_refusal(index_units_by_hex(state)[waypoints[-1]])
    for planner in planners:
        mobility = planner.mobility
        move = MovePlanner(occupancy, unit, mobility, run, True).find_move(waypoints, facing, leave)
        if move is None:
            continue
        if not leave and waypoints and len(move.hexes) - 1 < planner.min_step_count and planner.turns_freely:
            return Refusal(
                "move_too_short",
                "{unit} is too fast to stop at {goal}: it must cover at least {distance}. "
                "Choose a further hex, add waypoints, or use {force:field}.",
                unit=unit.name,
                goal=goal,
                distance=format_hex_count(planner.min_step_count),
            )
        if move.cost <= planner.max_cost:
            return Refusal(
                "illegal_vehicle_path",
                "{unit} cannot end this move at {goal} with that facing: it turns one hexside after each "
                "{interval} straight, and covers {low} to {high}. Choose another hex or facing, "
                "or use {force:field}.",
                unit=unit.name,
                goal=goal,
                interval=format_hex_count(mobility.turn_interval),
                low=mobility.min_step_count,
                high=format_hex_count(planner.max_cost),
            )
        if can_run(state, unit, mobility) and move.cost <= get_remaining_allowance(unit, mobility, True):
            return Refusal(
                "move_needs_run",
                "The path to {goal} costs {cost:,}, and {unit} has {left:,} left. "
                "Choose a nearer hex, or use {run:field}.",
                goal=goal,
                cost=move.cost,
                unit=unit.name,
                left=planner.max_cost,
            )
        return Refusal(
            "move_too_far",
            "The path to {goal} costs {cost:,}, and {unit} has {left:,} left. "
            "Choose a nearer hex, or use {force:field}.",
            goal=goal,
            cost=move.cost,
            unit=unit.name,
            left=planner.max_cost,
        )
    return Refusal(
        "no_path",
        "{unit} has no path to {goal}: terrain or enemies are in the way. Choose another hex.",
        unit=unit.name,
        goal=goal,
    )


def create_terrain_refusal(unit: Unit, index: int, terrain_name: str) -> Refusal:
    return Refusal(
        "impassable_hex",
        "{unit} cannot stand in {hex} ({terrain}). Choose another hex.",
        unit=unit.name,
        hex=format_hex(index),
        terrain=terrain_name,
    )


def create_occupied_refusal(occupant: Unit) -> Refusal:
    return Refusal(
        "hex_occupied",
        "{unit} is in {hex}. Choose an empty hex.",
        unit=occupant.name,
        hex=format_hex(occupant.position),
    )
