"""Attack selection for automatic play by expected damage: all ready guns, or one melee weapon or sidearm."""

from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.rules.swn import attack, damage, movement
from wreckoner.rules.swn.stats import AttackOption, PreparedAttack, WeaponStats
from wreckoner.rules.swn.unit import Mech


def estimate_damage(state: EncounterState, prepared_attack: PreparedAttack, target: Mech) -> float:
    damage_spec = prepared_attack.weapon_stats.damage_spec
    margin = damage_spec.bonus - damage.get_effective_armor(state, target, damage_spec)
    # An attack that cannot penetrate keeps a small value, because its criticals reduce armour.
    penetrating_damage = max(damage_spec.dice.mean() + margin, (damage_spec.dice.high + margin) / 4, 0.01)
    return penetrating_damage * (21 - prepared_attack.check.required_roll) / 20


def is_usable(
    state: EncounterState, mech: Mech, weapon_stats: WeaponStats, target: Mech, metres: int | None
) -> bool:
    melee_reach = 0
    if metres is not None and weapon_stats.weapon.melee:
        melee_reach = movement.get_melee_reach(state, mech, 2 if movement.can_charge(mech) else 1)
    return (
        not weapon_stats.blocker
        and attack.is_within_range(weapon_stats, metres, melee_reach)
        and not damage.is_immune(state, target, weapon_stats.damage_spec)
    )


def _list_options(state: EncounterState, mech: Mech, target: Mech, metres: int | None) -> list[AttackOption]:
    """Return the usable guns in sheet order, and then the other weapons by descending expected damage."""
    usable_weapons = [
        weapon_stats
        for weapon_stats in mech.stats.weapons
        if is_usable(state, mech, weapon_stats, target, metres)
    ]
    attacks = [attack.prepare_attack(state, mech, stats, target, metres) for stats in usable_weapons]
    options = [AttackOption(prepared, estimate_damage(state, prepared, target)) for prepared in attacks]
    return sorted(options, key=_get_sort_key)


def _get_sort_key(option: AttackOption) -> tuple[bool, float]:
    return (False, 0.0) if option.is_gun else (True, -option.expected_damage)


def select_best_attacks(
    state: EncounterState, mech: Mech, target: Mech, metres: int | None
) -> list[PreparedAttack]:
    key = target.stats.profile if metres is None else (target.stats.profile, metres)
    options = mech.stats.attack_cache.get(key)
    if options is None:
        options = mech.stats.attack_cache[key] = _list_options(state, mech, target, metres)
    gun_attacks: list[PreparedAttack] = []
    volley_damage = 0.0
    for option in options:
        if mech.ready_rounds[option.index] <= state.round and mech.ammo[option.index]:
            if not option.is_gun:
                return [option.prepared_attack] if option.expected_damage > volley_damage else gun_attacks
            gun_attacks.append(option.prepared_attack)
            volley_damage += option.expected_damage
    return gun_attacks


def select_best_weapons(state: EncounterState, mech: Mech, target: Mech, metres: int | None) -> list[str]:
    return [
        prepared_attack.weapon_stats.name
        for prepared_attack in select_best_attacks(state, mech, target, metres)
    ]


def attack_automatically(context: RuleContext, mech: Mech, target: Mech, metres: int | None) -> int:
    attacks = select_best_attacks(context.state, mech, target, metres)
    for prepared_attack in attacks:
        attack.resolve_attack(context, mech, prepared_attack, target)
    return len(attacks)
