"""Automatic play: selection of the attacks with the highest expected damage."""

from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.rules.d20 import attack, damage, piloting
from wreckoner.rules.d20.stats import PreparedAttack
from wreckoner.rules.d20.unit import PILOT, Mecha


def estimate_damage(prepared_attack: PreparedAttack, target: Mecha) -> float:
    weapon_stats = prepared_attack.weapon_stats
    margin = weapon_stats.bonus - damage.get_effective_armor(target, weapon_stats.damage_spec)
    # A weapon that penetrates only on a high roll or a critical still gets a positive score.
    penetrating_damage = max(weapon_stats.dice.mean() + margin, (weapon_stats.dice.high + margin) / 4, 0.01)
    hit_probability = sum(
        [
            probability
            for roll, probability in prepared_attack.check.dice.get_outcomes()
            if roll >= prepared_attack.check.required_roll
        ]
    )
    return (
        hit_probability
        * penetrating_damage
        * damage.get_unresisted_quarters(target, weapon_stats.damage_spec)
        / 4
    )


def _rank_attacks(
    state: EncounterState, mecha: Mecha, target: Mecha, distance_ft: int | None
) -> list[PreparedAttack]:
    usable_weapons = [
        weapon_stats
        for weapon_stats in mecha.stats.weapons
        if not (weapon_stats.is_disabled or weapon_stats.is_stowed)
        and attack.can_reach(state, mecha, weapon_stats, distance_ft)
    ]
    attacks = [
        attack.prepare_attack(state, mecha, weapon_stats, target, distance_ft)
        for weapon_stats in usable_weapons
    ]
    ranked = sorted(
        [(-estimate_damage(prepared_attack, target), index) for index, prepared_attack in enumerate(attacks)]
    )
    return [attacks[index] for score, index in ranked if score < 0]


def select_best_attack(
    state: EncounterState, mecha: Mecha, target: Mecha, distance_ft: int | None, operator_index: int
) -> PreparedAttack | None:
    """Return the best attack with a loaded weapon of the occupant at `operator_index`, if there is one."""
    profile = target.stats.profiles[target.speed]
    key = profile if distance_ft is None else (profile, distance_ft)
    attacks = mecha.stats.attack_caches[mecha.speed].get(key)
    if attacks is None:
        attacks = mecha.stats.attack_caches[mecha.speed][key] = _rank_attacks(
            state, mecha, target, distance_ft
        )
    for prepared_attack in attacks:
        weapon_stats = prepared_attack.weapon_stats
        if weapon_stats.operator_index == operator_index and mecha.ammo[weapon_stats.index] != 0:
            return prepared_attack
    return None


def _list_active_operators(mecha: Mecha) -> list[int]:
    return [index for index in (PILOT, *mecha.gunner_indexes) if mecha.is_occupant_active(index)]


def select_best_weapons(
    state: EncounterState, mecha: Mecha, target: Mecha, distance_ft: int | None
) -> list[str]:
    """Return the name of the best weapon of the pilot and of each gunner (T4)."""
    attacks = [
        select_best_attack(state, mecha, target, distance_ft, index)
        for index in _list_active_operators(mecha)
    ]
    return [prepared_attack.weapon_stats.name for prepared_attack in attacks if prepared_attack is not None]


def attack_automatically(context: RuleContext, mecha: Mecha, target: Mecha, distance_ft: int | None) -> int:
    """Recover from prone, fire the pilot's and each gunner's best weapon, and return the attack count."""
    if mecha.stats.is_prone and mecha.has_pilot():
        piloting.recover_from_prone(context, mecha)
    if not mecha.gunner_indexes:
        prepared_attack = select_best_attack(context.state, mecha, target, distance_ft, PILOT)
        if prepared_attack is None:
            return 0
        attack.resolve_attack(context, mecha, prepared_attack, target)
        return 1
    attack_count = 0
    for operator_index in _list_active_operators(mecha):
        prepared_attack = select_best_attack(context.state, mecha, target, distance_ft, operator_index)
        if prepared_attack is not None and not (attack_count and target.is_incapacitated()):
            attack.resolve_attack(context, mecha, prepared_attack, target)
            attack_count += 1
    return attack_count
