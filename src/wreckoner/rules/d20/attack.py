"""Attack resolution (D1, D2). A `PreparedAttack` can be resolved any number of times."""

from typing import Final

from wreckoner.engine.actions import is_within_reach
from wreckoner.engine.checks import CRITICAL, FAILURE, Check
from wreckoner.engine.clock import format_count
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Modifier
from wreckoner.engine.events import AttackDeclared, RollCategory
from wreckoner.engine.state import EncounterState
from wreckoner.rules.d20 import damage, message_templates, odds_model, rulings
from wreckoner.rules.d20.categories import SPEED_MODIFIER, SPEEDS
from wreckoner.rules.d20.stats import PreparedAttack, WeaponStats
from wreckoner.rules.d20.unit import Mecha

RANGE_INCREMENT_PENALTY: Final = -2
MAX_RANGE_INCREMENTS: Final = 10


def get_speed_penalty(mecha: Mecha) -> Modifier:
    return f"{SPEEDS[mecha.speed]} speed", -SPEED_MODIFIER[mecha.speed]


def can_reach(
    state: EncounterState, attacker: Mecha, weapon_stats: WeaponStats, distance_ft: int | None
) -> bool:
    if weapon_stats.is_melee:
        return is_within_reach(distance_ft, attacker.get_reach(state.rulings))
    increment_ft = weapon_stats.weapon.range
    return distance_ft is None or increment_ft is None or distance_ft <= MAX_RANGE_INCREMENTS * increment_ft


def prepare_attack(
    state: EncounterState,
    attacker: Mecha,
    weapon_stats: WeaponStats,
    target: Mecha,
    distance_ft: int | None,
    cover: int = 0,
    mod: int = 0,
) -> PreparedAttack:
    modifiers: list[Modifier] = [*weapon_stats.to_hit, get_speed_penalty(attacker)]
    if distance_ft is not None and weapon_stats.weapon.range is not None and not weapon_stats.is_melee:
        modifiers.append(("range", RANGE_INCREMENT_PENALTY * (distance_ft // weapon_stats.weapon.range)))
    modifiers += [("cover", -cover), ("GM's modifier", mod)]
    die, defence = rulings.get_check_dice(state), target.get_defence(weapon_stats.is_melee)
    return PreparedAttack(
        weapon_stats,
        Check(
            "To hit",
            die,
            defence,
            modifiers,
            True,
            weapon_stats.weapon.threat,
            category=RollCategory.ATTACK,
            requires_confirmation=True,
        ),
        Check("To confirm the critical", die, defence, modifiers, True, category=RollCategory.CONFIRMATION),
    )


def resolve_attack(
    context: RuleContext,
    attacker: Mecha,
    prepared_attack: PreparedAttack,
    target: Mecha,
    victims: list[Mecha] | None = None,
) -> None:
    """Roll `prepared_attack` against `target`. On a hit, its blast also damages `victims` (A1)."""
    weapon_stats = prepared_attack.weapon_stats
    context.cause = weapon_stats.cause
    if context.records_events:
        context.emit_event(AttackDeclared(target.name, weapon_stats.name, unit=attacker.name))
        context.begin_event_group()
    result = context.resolve_composite_check(prepared_attack, attacker)
    if result != FAILURE:
        context.hit = True
        critical = result == CRITICAL
        if context.pool is not None:
            damage_roll = odds_model.roll_pooled_damage(
                context,
                target,
                weapon_stats.dice,
                weapon_stats.bonus,
                2 if critical else 1,
                weapon_stats.damage_spec,
                critical,
            )
        elif weapon_stats.dice.is_flat:
            damage_roll = weapon_stats.dice.low
        else:
            damage_roll = context.roll("Damage", weapon_stats.dice, attacker)
        damage_dealt = damage_roll + weapon_stats.bonus if damage_roll + weapon_stats.bonus > 0 else 0
        if critical:
            context.critical = True
            context.log_message(message_templates.CRITICAL, attacker)
        damage.apply_damage(
            context,
            target,
            2 * damage_dealt if critical else damage_dealt,
            weapon_stats.damage_spec,
            critical,
        )
        if victims:
            damage.apply_blast_damage(context, victims, damage_dealt, weapon_stats.damage_spec)
    ammo_count = attacker.ammo[weapon_stats.index]
    if ammo_count > 0:
        attacker.ammo[weapon_stats.index] = ammo_count - 1
        if context.records_events:
            context.log_message(
                message_templates.SHOTS_LEFT,
                attacker,
                weapon=weapon_stats.name,
                shots=format_count(ammo_count - 1, "shot"),
            )
    if context.records_events:
        context.end_event_group()
