"""Attacks (S9, S10, S12, S14). A `PreparedAttack` is built once and can be resolved many times."""

from collections.abc import Sequence
from typing import Final

from wreckoner.dice import create_dice
from wreckoner.engine.actions import is_within_reach
from wreckoner.engine.checks import CRITICAL, FAILURE, Check
from wreckoner.engine.clock import format_count
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Modifier
from wreckoner.engine.events import AttackDeclared, RollCategory
from wreckoner.engine.state import EncounterState
from wreckoner.rules.swn import damage, message_templates, odds_model, rulings
from wreckoner.rules.swn.stats import PreparedAttack, WeaponStats
from wreckoner.rules.swn.unit import Mech

TO_HIT_GOAL: Final = 20
LONG_RANGE_PENALTY: Final = -2
MELEE_BONUS_BY_APPROACH: Final = {"front": 0, "flank": 2, "behind": 4}
COOLDOWN_ROUNDS: Final = 2
COOLING_DICE: Final = create_dice(2, 6)
COOLING_GOAL: Final = 8


def is_within_range(weapon_stats: WeaponStats, metres: int | None, melee_reach: int) -> bool:
    if weapon_stats.weapon.melee:
        return is_within_reach(metres, melee_reach)
    max_range = weapon_stats.weapon.max_range
    return metres is None or max_range is None or metres <= max_range


def is_jammed(weapon_stats: WeaponStats, target: Mech) -> bool:
    """Return whether S30 applies to an attack on `target`."""
    return target.stats.has_ecm and weapon_stats.weapon.needs_targeting


def prepare_attack(
    state: EncounterState,
    attacker: Mech,
    weapon_stats: WeaponStats,
    target: Mech,
    metres: int | None,
    cover: int = 0,
    approach: str = "front",
    mod: int = 0,
) -> PreparedAttack:
    weapon = weapon_stats.weapon
    modifiers: list[Modifier] = [*weapon_stats.to_hit, ("target's AC", target.stats.ac)]
    if weapon.melee:
        modifiers.append((f"from {approach}", MELEE_BONUS_BY_APPROACH[approach]))
    elif metres is not None and weapon.range is not None and metres > weapon.range:
        modifiers.append(("long range", LONG_RANGE_PENALTY))
        modifiers += attacker.list_stat_modifiers("long_range", weapon_stats.name)
    if is_jammed(weapon_stats, target):
        modifiers.append(("target's ECM", -int(state.get_ruling(rulings.ECM))))
    modifiers += [("cover", -abs(cover)), ("GM's modifier", mod)]
    check = Check(
        "To hit",
        damage.D20,
        TO_HIT_GOAL,
        modifiers,
        has_automatic_results=True,
        critical_threshold=None if target.is_person else weapon_stats.critical_threshold,
        category=RollCategory.ATTACK,
    )
    return PreparedAttack(weapon_stats, check)


def resolve_attack(
    context: RuleContext,
    attacker: Mech,
    prepared_attack: PreparedAttack,
    target: Mech,
    victims: Sequence[Mech] = (),
) -> None:
    """Roll one weapon's attack on `target`. A hit with a blast weapon also damages `victims`."""
    weapon_stats = prepared_attack.weapon_stats
    context.cause = weapon_stats.cause
    if context.records_events:
        context.emit_event(AttackDeclared(target.name, weapon_stats.name, unit=attacker.name))
        context.begin_event_group()
        if is_jammed(weapon_stats, target):
            context.cite_ruling(rulings.ECM)
    result = context.roll_check_result(prepared_attack.check, attacker)
    if result != FAILURE:
        damage_spec = weapon_stats.damage_spec
        if context.pool is not None:
            damage_roll = odds_model.roll_pooled_damage(context, target, damage_spec)
        elif damage_spec.dice.is_flat:
            damage_roll = damage_spec.dice.low
        else:
            damage_roll = context.roll("Damage", damage_spec.dice, attacker)
        damage.apply_damage(context, target, damage_spec, damage_roll, result == CRITICAL)
        if weapon_stats.has_blast:
            damage.apply_blast_damage(context, victims, damage_spec, damage_roll)
    if attacker.ammo[weapon_stats.index] > 0:
        attacker.ammo[weapon_stats.index] -= 1
    if weapon_stats.has_cooldown:
        attacker.ready_rounds[weapon_stats.index] = context.state.round + (
            roll_slow_cooldown(context, attacker, weapon_stats) if weapon_stats.is_slow else COOLDOWN_ROUNDS
        )
    if context.records_events:
        _log_weapon_state(context, attacker, weapon_stats)
        context.end_event_group()


def roll_slow_cooldown(context: RuleContext, attacker: Mech, weapon_stats: WeaponStats) -> int:
    """Roll the S12 cooling check, and return the number of rounds until the weapon is ready."""
    modifiers = [("Int", attacker.sheet.pilot.int_mod), weapon_stats.skill]
    has_cooled = context.roll_unbranched_check(
        Check("Cooling", COOLING_DICE, COOLING_GOAL, modifiers), attacker
    )
    return COOLDOWN_ROUNDS if has_cooled else COOLDOWN_ROUNDS + 1


def _log_weapon_state(context: RuleContext, attacker: Mech, weapon_stats: WeaponStats) -> None:
    ammo_count = attacker.ammo[weapon_stats.index]
    if ammo_count >= 0:
        context.log_message(
            message_templates.SHOTS_LEFT,
            attacker,
            weapon=weapon_stats.name,
            shots=format_count(ammo_count, "shot"),
        )
    if weapon_stats.has_cooldown and ammo_count != 0:
        context.log_message(
            message_templates.COOLING,
            attacker,
            weapon=weapon_stats.name,
            round=attacker.ready_rounds[weapon_stats.index],
        )
