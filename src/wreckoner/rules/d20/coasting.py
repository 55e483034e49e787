"""The end-of-round movement of a wreck on a map (M13)."""

from typing import Final

from wreckoner.engine.checks import Choice
from wreckoner.engine.context import RuleContext
from wreckoner.engine.map_rules import StraightPath
from wreckoner.engine.movement import apply_straight_path, trace_straight_path
from wreckoner.engine.state import EncounterState
from wreckoner.geometry.hexes import get_arc, get_neighbor
from wreckoner.rules.d20 import collision, message_templates, movement, unpowered_movement
from wreckoner.rules.d20.categories import SPEEDS, STATIONARY
from wreckoner.rules.d20.unit import Mecha

TURNS_BY_STEERING: Final = {"straight": 0, "left": -1, "right": 1}


def _trace_path(state: EncounterState, mecha: Mecha, speed: int) -> StraightPath:
    return trace_straight_path(state, mecha, mecha.facing, movement.get_max_hexes(state.require_map(), speed))


def predict_coasting_path(state: EncounterState, mecha: Mecha) -> StraightPath | None:
    """Return the unsteered path of `mecha` at the end of this round, or None if `mecha` will not coast."""
    if not (mecha.position and mecha.speed and unpowered_movement.is_unpowered(mecha)):
        return None
    speed = mecha.speed - unpowered_movement.get_speed_loss(mecha)
    return _trace_path(state, mecha, speed) if speed > STATIONARY else None


def resolve_coasting(context: RuleContext, mecha: Mecha) -> None:
    """Move an unpowered `mecha`, whose speed is already reduced, and resolve any collision."""
    if not (mecha.position and mecha.speed and unpowered_movement.is_unpowered(mecha)):
        return
    path = _trace_path(context.state, mecha, mecha.speed)
    if not (path.hexes or path.obstacle_hex or path.leaves_map):
        return
    context.log_message(message_templates.COASTS, mecha, speed=SPEEDS[mecha.speed])
    context.begin_event_group()
    if turn := _choose_turn(context, mecha, path):
        mecha.facing = (mecha.facing + turn) % 6
        path = _trace_path(context.state, mecha, mecha.speed)
    apply_straight_path(context, mecha, path)
    if path.obstacle_hex:
        parties, angle = [mecha], "side"
        if isinstance(other := path.obstacle_unit, Mecha):
            parties.append(other)
            entry_hex = get_neighbor(other.position, (mecha.facing + 3) % 6)
            angle = collision.ANGLE_BY_ARC[get_arc(other.position, other.facing, entry_hex)]
        collision.run_collision(parties, [party.speed for party in parties], angle, parties, context)
    context.end_event_group()


def _choose_turn(context: RuleContext, mecha: Mecha, path: StraightPath) -> int:
    """Return the pilot's turn in clockwise hexsides. Prompt only if `path` is blocked or exits the map."""
    if mecha.is_destroyed() or not mecha.has_pilot() or unpowered_movement.is_tumbling(mecha):
        return 0
    is_minor = not (path.obstacle_hex or path.leaves_map)
    options = list(TURNS_BY_STEERING)
    choice = Choice("steer", "Steer the wreck", "straight", options, is_minor=is_minor, is_pilot_choice=True)
    return TURNS_BY_STEERING[context.resolve_choice(choice, mecha)]
