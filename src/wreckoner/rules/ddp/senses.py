"""Penalties for lost sight, targeting, optics and thermal vision (P23).

These penalties depend on the rulings and the scene, so they are not part of `DerivedStats`.
"""

from wreckoner.engine.effects import Modifier
from wreckoner.engine.state import EncounterState
from wreckoner.rules.ddp import rulings
from wreckoner.rules.ddp.stats import WeaponStats
from wreckoner.rules.ddp.unit import Machine


def list_sight_modifiers(state: EncounterState, machine: Machine) -> list[Modifier]:
    """Return the penalties to strike, parry and dodge for blindness and darkness."""
    stats = machine.stats
    modifiers: list[Modifier] = []
    if stats.is_blind:
        modifiers.append(("blind", -int(state.get_ruling(rulings.BLIND_PENALTY))))
    if not (stats.has_thermal_vision and stats.has_optics) and state.scene[rulings.DARK.name]:
        modifiers.append(("darkness", -int(state.get_ruling(rulings.DARK_PENALTY))))
    return modifiers


def list_strike_modifiers(
    state: EncounterState, machine: Machine, weapon_stats: WeaponStats
) -> list[Modifier]:
    """Return `weapon_stats.strike`, with the penalties for the senses that `machine` lacks."""
    modifiers = weapon_stats.strike + list_sight_modifiers(state, machine)
    if weapon_stats.is_melee:
        return modifiers
    stats, strike_bonus = machine.stats, machine.sheet.pilot.strike
    if not stats.has_targeting and strike_bonus > 0 and state.get_ruling(rulings.TARGETING) != "off":
        modifiers.append(("no targeting", -strike_bonus))
    if not stats.has_optics:
        modifiers.append(("no optics", -int(state.get_ruling(rulings.OPTICS_PENALTY))))
    return modifiers
