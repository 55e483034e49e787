"""Movement on a map (M9, M12)."""

from typing import Final

from wreckoner.engine.context import RuleContext
from wreckoner.engine.map_rules import Mobility, Move
from wreckoner.engine.state import EncounterState
from wreckoner.geometry.movement import FLIER, GROUND_VEHICLE, MODE_NAMES, VESSEL, WALKER
from wreckoner.rules.ddp.unit import Machine

HEX_FT: Final = 50
MELEE_FT_PER_MPH: Final = 22  # the distance of 15 seconds at 1 mph
MODE_BY_SHAPE: Final = {"flier": FLIER, "boat": VESSEL, "vehicle": GROUND_VEHICLE}


def get_mode(machine: Machine) -> int:
    if machine.is_person and machine.sheet.shape is None:
        return WALKER
    return MODE_BY_SHAPE.get(machine.get_shape(), WALKER)


def is_airborne(machine: Machine) -> bool:
    return get_mode(machine) == FLIER and machine.can_move()


def get_action_feet(machine: Machine) -> float:
    """Return the maximum distance in feet of one action at the current top speed."""
    return machine.get_top_speed() * MELEE_FT_PER_MPH / machine.actions_per_round


def get_move_blocker(machine: Machine) -> str:
    if machine.stats.is_immobile:
        return "it is prone" if machine.stats.is_prone else "it is immobilized"
    if blocker := machine.get_action_blocker():
        return blocker
    if machine.get_top_speed():
        return ""
    return "its top speed is 0" if machine.stats.is_speed_listed else "its sheet has no top_speed_mph"


def list_mobilities(state: EncounterState, machine: Machine) -> list[Mobility]:
    mode, allowance = get_mode(machine), state.require_map().convert_to_hexes(get_action_feet(machine))
    return [Mobility(MODE_NAMES[mode], mode, allowance, blocker=get_move_blocker(machine))]


def get_speed_for_steps(state: EncounterState, machine: Machine, step_count: int) -> int:
    """Return the mph at which one action covers `step_count` hexes, at most the top speed (P24)."""
    feet = step_count * state.require_map().scale
    mph = max(1, int(feet * machine.actions_per_round / MELEE_FT_PER_MPH))
    return min(mph, machine.get_max_speed())


def update_speed(context: RuleContext, machine: Machine, move: Move) -> None:
    """Set the speed from the total distance moved in this action, including `move`."""
    if len(move.hexes) > 1:
        machine.speed = get_speed_for_steps(context.state, machine, machine.turn_state.step_count)


def stop_if_unmoved(context: RuleContext, machine: Machine) -> None:
    """Set the speed of `machine` to 0 at the end of an action in which it did not move."""
    if not machine.turn_state.step_count:
        machine.speed = 0
