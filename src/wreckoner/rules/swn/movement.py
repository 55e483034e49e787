"""Movement distances (S27, S28), melee reach, and movement modes on a map (M9, M10)."""

from typing import Final

from wreckoner.engine.map_rules import Mobility
from wreckoner.engine.state import EncounterState
from wreckoner.geometry.movement import FLIER, GROUND_VEHICLE, MODE_NAMES, WALKER
from wreckoner.rules.swn import effect_types, rulings
from wreckoner.rules.swn.sheet import Pod
from wreckoner.rules.swn.stats import HEX_METRES, count_damage_steps
from wreckoner.rules.swn.unit import Mech

ON_FOOT_HEXES: Final = 5


def get_pod_speed(mech: Mech, pod: Pod) -> float:
    return pod.speed * (1.0, 0.5, 0.0, 0.0)[count_damage_steps(mech, effect_types.POD_STEPS, pod.name)]


def can_charge(mech: Mech) -> bool:
    return mech.sheet.pilot.get_skill_level("melee") > 0


def get_melee_reach(state: EncounterState, mech: Mech, move_count: int) -> int:
    """Return the distance in metres at which `mech` can make a melee attack after `move_count` moves."""
    hexes = mech.convert_speed_to_hexes(state.rulings, mech.stats.speed, move_count)
    return int(state.get_ruling(rulings.REACH)) + hexes * HEX_METRES


def get_move_hexes(state: EncounterState, mech: Mech, speed: float, move_count: int = 1) -> int:
    """Return the distance of `move_count` moves in hexes, at the map's scale if `mech` is on one."""
    if not mech.position:
        return mech.convert_speed_to_hexes(state.rulings, speed, move_count)
    return state.require_map().convert_to_hexes(
        mech.convert_speed_to_metres(state.rulings, speed, move_count)
    )


def list_mobilities(state: EncounterState, mech: Mech) -> list[Mobility]:
    """Return the ground mobility of `mech`, followed by that of its fastest operational pod, if any."""
    mode = GROUND_VEHICLE if mech.sheet.mech_class == "vehicle" else WALKER
    mobilities = [_create_mobility(state, mech, mode, mech.stats.speed)]
    if pod_speed := max([get_pod_speed(mech, pod) for pod in mech.sheet.locomotion], default=0.0):
        mobilities.append(_create_mobility(state, mech, FLIER, pod_speed))
    return mobilities


def _create_mobility(state: EncounterState, mech: Mech, mode: int, speed: float) -> Mobility:
    return Mobility(
        MODE_NAMES[mode],
        mode,
        get_move_hexes(state, mech, speed),
        max(1, get_move_hexes(state, mech, speed, 2)),
        "" if speed else "its Speed is 0",
    )


def can_share_sight(mech: Mech) -> bool:
    """Return whether `mech` shares its line of sight with its side, which requires communications (M17)."""
    return not mech.stats.are_comms_down
