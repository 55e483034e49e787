"""Powered movement on a map (M9, M11)."""

from typing import Final

from wreckoner.engine.battle_map import BattleMap
from wreckoner.engine.context import RuleContext
from wreckoner.engine.map_rules import Mobility, Move
from wreckoner.engine.state import EncounterState
from wreckoner.geometry.hexes import get_neighbor
from wreckoner.geometry.movement import FLIER, GROUND_VEHICLE, MODE_NAMES, VESSEL, WALKER, get_step_cost
from wreckoner.rules.d20 import effect_types, flooding, rulings, state_transitions, unpowered_movement
from wreckoner.rules.d20.categories import ALLEY, HIGHWAY, MAX_FT_BY_SPEED, STATIONARY
from wreckoner.rules.d20.unit import Mecha

HEX_FT: Final = 50
TURN_INTERVAL_FT: Final = 50
FAST_TURN_INTERVAL_FT: Final = 100  # at highway speed or faster


def get_altitude(mecha: Mecha) -> int:
    return mecha.altitude_ft - mecha.depth_ft


def is_airborne(mecha: Mecha) -> bool:
    return mecha.terrain in ("air", "space")


def get_mode(mecha: Mecha) -> int:
    if is_airborne(mecha):
        return FLIER
    if mecha.sheet.kind != "vehicle":
        return WALKER
    return GROUND_VEHICLE if mecha.terrain == "ground" else VESSEL


def get_move_blocker(mecha: Mecha) -> str:
    """Return the reason that `mecha` cannot use powered movement, or an empty string."""
    if unpowered_movement.is_uncontrolled(mecha):
        return "it is disabled" if mecha.hp <= 0 else "nobody is at the controls"
    if mecha.stats.is_engine_out:
        return "its engine is out"
    return "it is prone, and must stand up first" if mecha.stats.is_prone else ""


def _get_start_speed(mecha: Mecha) -> int:
    """Return the speed category of `mecha` before its first move of this turn."""
    return mecha.start_speed if mecha.turn_state.step_count else mecha.speed


def _get_speed_range(mecha: Mecha) -> tuple[int, int]:
    """Return the minimum and maximum speed category that `mecha` can reach in this turn."""
    start_speed = _get_start_speed(mecha)
    top_speed = max(ALLEY, start_speed) if mecha.is_person else mecha.get_top_speed()
    highest_speed = min(start_speed + 1, top_speed)
    return max(STATIONARY, min(start_speed - 1, highest_speed)), highest_speed


def get_max_hexes(battle_map: BattleMap, speed: int) -> int:
    """Return the maximum distance in hexes for one round at `speed`."""
    return battle_map.convert_to_hexes(MAX_FT_BY_SPEED[speed])


def list_mobilities(state: EncounterState, mecha: Mecha) -> list[Mobility]:
    battle_map, mode = state.require_map(), get_mode(mecha)
    lowest_speed, highest_speed = _get_speed_range(mecha)
    allowance = get_max_hexes(battle_map, highest_speed)
    min_hexes = min(allowance, get_max_hexes(battle_map, lowest_speed - 1) + 1) if lowest_speed else 0
    is_fast = max(mecha.speed, _get_start_speed(mecha)) >= HIGHWAY
    interval_ft = FAST_TURN_INTERVAL_FT if is_fast else TURN_INTERVAL_FT
    return [
        Mobility(
            MODE_NAMES[mode],
            mode,
            allowance,
            blocker=get_move_blocker(mecha)
            or ("" if highest_speed else f"its {mecha.form} form is stationary"),
            turn_interval=0 if mode == WALKER else max(1, battle_map.convert_to_hexes(interval_ft)),
            min_step_count=max(0, min_hexes - mecha.turn_state.step_count),
        )
    ]


def get_speed_for_steps(state: EncounterState, mecha: Mecha, step_count: int) -> int:
    """Return the speed category of `mecha` if it moves `step_count` hexes in this turn."""
    battle_map = state.require_map()
    speed, highest_speed = _get_speed_range(mecha)
    while speed < highest_speed and step_count > get_max_hexes(battle_map, speed):
        speed += 1
    return speed


def update_speed(context: RuleContext, mecha: Mecha, move: Move) -> None:
    """Set the speed category from the total distance moved in this turn, including `move`."""
    step_count = mecha.turn_state.step_count
    if len(move.hexes) == 1:
        return
    if step_count == len(move.hexes) - 1:
        mecha.start_speed = mecha.speed
    mecha.move_round = context.state.round
    if not unpowered_movement.is_unpowered(mecha):  # the GM can force a wreck to move
        state_transitions.set_speed(context, mecha, get_speed_for_steps(context.state, mecha, step_count))


def allow_turn_if_blocked(context: RuleContext, mecha: Mecha) -> None:
    """Allow a stationary vehicle that faces impassable terrain to rotate one hexside in its next turn.

    M11 requires a straight run before a rotation, so the vehicle would otherwise be permanently immobile.
    """
    if mecha.speed != STATIONARY:
        return
    mobility, grid = list_mobilities(context.state, mecha)[0], context.state.require_map().grid
    if not get_step_cost(grid, mecha.position, get_neighbor(mecha.position, mecha.facing), mobility.mode):
        mecha.straight_run = mobility.turn_interval


def is_braking(state: EncounterState, mecha: Mecha) -> bool:
    """Return whether `mecha` is on a map with power and non-zero speed, but has not moved in this round."""
    return (
        mecha.position != 0
        and mecha.speed > STATIONARY
        and mecha.move_round != state.round
        and not unpowered_movement.is_unpowered(mecha)
    )


def get_explosion_radius(state: EncounterState, mecha: Mecha) -> int:
    """Return the radius in feet of a pending explosion (D37), or of the undertow of a sunken unit (D28)."""
    is_exploding = mecha.has_effect(effect_types.EXPLODING)
    has_suction = mecha.size == "colossal" and flooding.is_afloat(mecha) and not mecha.stats.is_sinking
    return max(
        int(state.get_ruling(rulings.EXPLOSION_RADIUS)) if is_exploding else 0,
        mecha.sheet.length_ft if has_suction else 0,
    )
