"""Automatic play: each action attacks the body with the weapon of highest expected damage."""

from wreckoner.engine.actions import is_within_reach
from wreckoner.engine.checks import Check
from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.rules.ddp import attack, movement, rulings
from wreckoner.rules.ddp.stats import PreparedAttack, WeaponStats
from wreckoner.rules.ddp.unit import Machine


def estimate_hit_damage(state: EncounterState, weapon_stats: WeaponStats, target: Machine) -> float:
    """Return the mean damage of a hit in the damage scale of `target`, or 0 if no roll can deal damage."""
    ratio = float(state.get_ruling(rulings.RATIO))
    scale_factor = (
        1.0 if weapon_stats.scale == target.scale else ratio if weapon_stats.scale == "ddp" else 1 / ratio
    )
    divisor = weapon_stats.damage_divisor
    if weapon_stats.compute_scaled_damage(weapon_stats.dice.high) * scale_factor * 2 < divisor:
        return 0.0
    return (
        max(1, weapon_stats.compute_scaled_damage(round(weapon_stats.dice.mean()))) / divisor * scale_factor
    )


def get_hit_probability(check: Check) -> float:
    return min(20, max(0, 21 - check.required_roll)) / 20


def estimate_damage(state: EncounterState, prepared_attack: PreparedAttack, target: Machine) -> float:
    weapon_stats = prepared_attack.weapon_stats
    damage = estimate_hit_damage(state, weapon_stats, target) * get_hit_probability(prepared_attack.check)
    return damage / (1 + weapon_stats.is_melee)  # about half of all melee attacks are parried


def is_usable(state: EncounterState, machine: Machine, weapon_stats: WeaponStats, feet: int | None) -> bool:
    """Return whether the weapon works and reaches `feet`. A melee attack includes one action's movement."""
    if weapon_stats.blocker:
        return False
    if weapon_stats.is_melee and feet is not None:
        movement_feet = int(movement.get_action_feet(machine))
        return is_within_reach(feet, movement_feet + attack.get_melee_reach(state, weapon_stats))
    return not attack.get_range_blocker(state, machine, weapon_stats, feet)


def _select_attacks(
    state: EncounterState, machine: Machine, target: Machine, feet: int | None
) -> list[PreparedAttack]:
    """Return the attacks that can do damage, in descending order of expected damage."""
    attacks = [
        attack.prepare_attack(state, machine, weapon_stats)
        for weapon_stats in machine.stats.weapons
        if is_usable(state, machine, weapon_stats, feet)
    ]
    damages = [estimate_damage(state, prepared_attack, target) for prepared_attack in attacks]
    indexes = sorted(range(len(attacks)), key=damages.__getitem__, reverse=True)
    return [attacks[index] for index in indexes if damages[index] > 0]


def _select_best_attack(
    state: EncounterState, machine: Machine, target: Machine, feet: int | None
) -> PreparedAttack | None:
    """Return the attack with the highest expected damage whose weapon is not empty, if there is one."""
    key = target.scale if feet is None else (target.scale, feet)
    attacks = machine.stats.attack_cache.get(key)
    if attacks is None:
        attacks = machine.stats.attack_cache[key] = _select_attacks(state, machine, target, feet)
    for prepared_attack in attacks:
        if not machine.ammo or machine.has_ammo(prepared_attack.weapon_stats.index):
            return prepared_attack
    return None


def select_best_weapons(
    state: EncounterState, machine: Machine, target: Machine, feet: int | None
) -> list[str]:
    prepared_attack = _select_best_attack(state, machine, target, feet)
    return [] if prepared_attack is None else [prepared_attack.weapon_stats.name]


def attack_automatically(context: RuleContext, machine: Machine, target: Machine, feet: int | None) -> int:
    prepared_attack = _select_best_attack(context.state, machine, target, feet)
    if prepared_attack is None:
        return 0
    attack.resolve_attack(context, machine, prepared_attack, target, target.section_tree.body, "")
    return 1
