"""Attack and defence rolls (P1, P9). A `PreparedAttack` can be resolved any number of times."""

from collections.abc import Sequence
from typing import Final

from wreckoner.engine import actions, blast
from wreckoner.engine.checks import CRITICAL, FAILURE, Check, Choice
from wreckoner.engine.clock import format_count
from wreckoner.engine.context import CompositeCheck, RuleContext
from wreckoner.engine.event_formatting import format_signed
from wreckoner.engine.events import AttackDeclared, RollCategory
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.rules.ddp import damage, message_templates, odds_model, rulings, scales, senses
from wreckoner.rules.ddp.section_tree import SectionNode
from wreckoner.rules.ddp.stats import FULL_PERCENT, PreparedAttack, WeaponStats
from wreckoner.rules.ddp.unit import D20, Machine

TO_HIT_GOAL: Final = 5
CALLED_SHOT_GOAL: Final = 12
MAX_NATURAL_ROLL: Final = 20
DEFENDED: Final = -1  # a hit that was parried or dodged
NATURAL_20_TOTAL: Final = 1 << 30  # sentinel attack total that only a natural 20 matches


def _create_defence_choice(*options: str) -> Choice:
    default = "parry" if "parry" in options else "none"
    return Choice("defend", "Defence", default, [*options, "none"], is_minor=True, is_pilot_choice=True)


PARRY_OR_DODGE: Final = _create_defence_choice("parry", "dodge")
PARRY_ONLY: Final = _create_defence_choice("parry")
DODGE_ONLY: Final = _create_defence_choice("dodge")
BLAST_DODGE: Final = Choice(
    "blast-dodge",
    "Defence against the blast",
    "dodge",
    ["dodge", "none"],
    is_minor=True,
    is_pilot_choice=True,
)


def get_melee_reach(state: EncounterState, weapon_stats: WeaponStats) -> int:
    return int(state.get_ruling(rulings.REACH)) if weapon_stats.range is None else weapon_stats.range


def get_range_blocker(
    state: EncounterState, attacker: Machine, weapon_stats: WeaponStats, feet: int | None
) -> str:
    """Return the reason that the weapon cannot reach a distance of `feet`, or an empty string."""
    if weapon_stats.is_melee:
        reach = get_melee_reach(state, weapon_stats)
        return actions.get_reach_blocker(attacker, weapon_stats.name, feet, reach, "ft")
    if feet is None or weapon_stats.range is None or feet <= weapon_stats.range:
        return ""
    return f"{attacker.name}'s {weapon_stats.name} reaches only {weapon_stats.range:,} ft"


def prepare_attack(
    state: EncounterState,
    attacker: Machine,
    weapon_stats: WeaponStats,
    is_called: bool = False,
    mod: int = 0,
    cover: int = 0,
) -> PreparedAttack:
    modifiers = senses.list_strike_modifiers(state, attacker, weapon_stats)
    modifiers += [("cover", 0 if weapon_stats.is_melee else -cover), ("GM's modifier", mod)]
    label, goal = ("Called shot", CALLED_SHOT_GOAL) if is_called else ("To hit", TO_HIT_GOAL)
    return PreparedAttack(
        weapon_stats,
        Check(
            label,
            D20,
            goal,
            modifiers,
            critical_threshold=attacker.stats.critical_threshold,
            category=RollCategory.ATTACK,
        ),
    )


def get_parry_blocker(target: Machine, weapon_stats: WeaponStats) -> str:
    if not weapon_stats.is_melee:
        return "only a melee attack can be parried"
    if target.is_inert():
        return target.get_action_blocker()
    return "it has nothing to parry with" if target.stats.best_parry is None else ""


def get_dodge_blocker(state: EncounterState, target: Machine) -> str:
    if target.is_inert():
        return target.get_action_blocker()
    if target.actions_left <= 0:
        return "it has no action left this melee"
    if not target.effects:
        return ""
    stats = target.stats
    if stats.is_immobile:
        return "it is prone" if stats.is_prone else "it is immobilized"
    is_below_dodge_speed = stats.speed_percent <= int(state.get_ruling(rulings.DODGE_SPEED))  # P24
    return f"it has only {stats.speed_percent}% of its speed" if is_below_dodge_speed else ""


def choose_defence(context: RuleContext, target: Machine, weapon_stats: WeaponStats) -> str:
    if get_parry_blocker(target, weapon_stats):
        return (
            "none" if get_dodge_blocker(context.state, target) else context.resolve_choice(DODGE_ONLY, target)
        )
    return context.resolve_choice(
        PARRY_ONLY if get_dodge_blocker(context.state, target) else PARRY_OR_DODGE, target
    )


def resolve_attack(
    context: RuleContext,
    attacker: Machine,
    prepared_attack: PreparedAttack,
    target: Machine,
    section: SectionNode,
    defence: str,
    victims: Sequence[Machine] = (),
) -> None:
    """Resolve one attack. `defence` is empty if not yet chosen; `victims` are other units in the blast."""
    weapon_stats, check = prepared_attack.weapon_stats, prepared_attack.check
    context.cause = weapon_stats.cause
    if context.records_events:
        section_name = "" if section.kind == "body" else section.name
        context.emit_event(AttackDeclared(target.name, weapon_stats.name, section_name, unit=attacker.name))
        context.begin_event_group()
    if not defence:
        can_choose = weapon_stats.is_melee or context.accepts_choices
        defence = choose_defence(context, target, weapon_stats) if can_choose else "none"
    attack_total = 0
    if victims:  # their dodges must match the total, so the odds cannot merge the attack rolls
        natural_roll = context.roll_natural(check, attacker)
        attack_total = get_attack_total(check, natural_roll)
        result = resolve_defence(context, check, natural_roll, target, defence)
    elif defence == "none":
        result = context.roll_check_result(check, attacker)
    else:
        result = context.resolve_composite_check(DefendedAttack(check, target, defence), attacker)
    if result != FAILURE:
        if defence == "dodge":
            spend_dodge_action(context, target)
        if victims or result != DEFENDED:
            dice = weapon_stats.dice
            if context.pool is None:
                damage_roll = dice.low if dice.is_flat else context.roll("Damage", dice, attacker)
            else:
                damage_roll = odds_model.roll_pooled_damage(
                    context, weapon_stats, target, section, result == CRITICAL
                )
            if result != DEFENDED:
                resolve_hit(context, weapon_stats, damage_roll, target, section, result == CRITICAL)
            if victims:
                resolve_blast(context, weapon_stats, damage_roll, attack_total, victims)
    if attacker.ammo:
        spend_ammo(context, attacker, weapon_stats)
    if context.records_events:
        context.end_event_group()


def spend_dodge_action(context: RuleContext, machine: Machine) -> None:
    machine.actions_left = max(0, machine.actions_left - 1)
    context.log_message(
        message_templates.DODGE_COST, machine, left=format_count(machine.actions_left, "action")
    )


def spend_ammo(context: RuleContext, machine: Machine, weapon_stats: WeaponStats) -> None:
    """P25: spend one shot of the weapon, unless it is empty or its ammunition is unlimited."""
    if machine.ammo and (shot_count := machine.ammo[weapon_stats.index]) > 0:
        machine.ammo[weapon_stats.index] = shot_count - 1
        if context.records_events:
            shots = format_count(shot_count - 1, "shot")
            context.log_message(message_templates.SHOTS_LEFT, machine, weapon=weapon_stats.name, shots=shots)


class DefendedAttack(CompositeCheck):
    """An attack roll, and the parry or dodge that must match it."""

    def __init__(self, check: Check, target: Machine, defence: str) -> None:
        self.check = check
        self.target = target
        self.defence = defence

    def roll_result(self, context: RuleContext, unit: Unit) -> int:
        return resolve_defence(
            context, self.check, context.roll_natural(self.check, unit), self.target, self.defence
        )


def get_attack_total(check: Check, natural_roll: int) -> int:
    return NATURAL_20_TOTAL if natural_roll == MAX_NATURAL_ROLL else natural_roll + check.bonus


def resolve_defence(
    context: RuleContext, check: Check, natural_roll: int, target: Machine, defence: str
) -> int:
    """Return the result of `natural_roll` on the attack `check`, or `DEFENDED` if `defence` stops it."""
    result = check.get_result(natural_roll)
    if result == FAILURE or defence == "none":
        return result
    return (
        DEFENDED if roll_defence(context, target, defence, get_attack_total(check, natural_roll)) else result
    )


def roll_defence(context: RuleContext, target: Machine, defence: str, total: int) -> bool:
    stats = target.stats
    is_dodge = defence == "dodge"
    check_cache = stats.dodge_checks if is_dodge else stats.parry_checks
    check = check_cache.get(total)
    if check is None:
        label, modifiers = ("Dodge", stats.dodge) if is_dodge else ("Parry", stats.best_parry or stats.parry)
        category = RollCategory.DODGE if is_dodge else RollCategory.PARRY
        if total == NATURAL_20_TOTAL:
            check = Check(f"{label} against a natural 20", D20, MAX_NATURAL_ROLL, category=category)
        else:
            modifiers = modifiers + senses.list_sight_modifiers(context.state, target)
            check = Check(label, D20, total, modifiers, category=category)
        check_cache[total] = check
    return context.roll_check(check, target)


def resolve_blast(
    context: RuleContext,
    weapon_stats: WeaponStats,
    damage_roll: int,
    attack_total: int,
    victims: Sequence[Machine],
) -> None:
    """A1: apply a damage fraction to the body of each of `victims` that does not dodge `attack_total`."""

    def roll_dodge(context: RuleContext, victim: Machine, amount: int) -> int:
        if get_dodge_blocker(context.state, victim) or context.resolve_choice(BLAST_DODGE, victim) == "none":
            return amount
        has_dodged = roll_defence(context, victim, "dodge", attack_total)
        spend_dodge_action(context, victim)
        return 0 if has_dodged else amount

    def apply_share(context: RuleContext, victim: Machine, amount: int) -> None:
        divisor, scale = weapon_stats.damage_divisor, weapon_stats.scale
        points = scales.convert_fraction(context, amount, divisor, scale, victim.scale)
        if context.records_events:
            steps = [*_list_damage_steps(weapon_stats, damage_roll, False), f"× {amount / total:.0%} (blast)"]
            scales.log_damage_calculation(context, damage_roll, steps, points, scale, victim.scale)
        damage.apply_damage(context, victim, victim.section_tree.body, points, False)

    total = weapon_stats.compute_scaled_damage(damage_roll)
    blast.apply_blast(context, victims, total, roll_dodge, apply_share)


def is_critical_doubled(state: EncounterState) -> bool:
    return state.get_ruling(rulings.CRITICAL_DAMAGE) == "double"


def compute_hit_damage(
    context: RuleContext, weapon_stats: WeaponStats, damage_roll: int, is_doubled: bool, target_scale: str
) -> int:
    """Return the damage of `damage_roll` in whole points of `target_scale`."""
    scaled_damage = weapon_stats.compute_scaled_damage(damage_roll) * (2 if is_doubled else 1)
    if weapon_stats.scale == target_scale:
        return scaled_damage // weapon_stats.damage_divisor
    return scales.convert_fraction(
        context, scaled_damage, weapon_stats.damage_divisor, weapon_stats.scale, target_scale
    )


def resolve_hit(
    context: RuleContext,
    weapon_stats: WeaponStats,
    damage_roll: int,
    target: Machine,
    section: SectionNode,
    critical: bool,
) -> None:
    context.hit = True
    is_doubled = critical and is_critical_doubled(context.state)
    target_scale = target.scale if section.kind == "body" else target.get_section_scale(section)
    points = compute_hit_damage(context, weapon_stats, damage_roll, is_doubled, target_scale)
    if critical and points > 0:  # at 0 points, `damage.apply_damage` applies P22
        context.critical = True
    if context.records_events:
        if critical:
            context.cite_ruling(rulings.CRITICAL_DAMAGE)
        scales.log_damage_calculation(
            context,
            damage_roll,
            _list_damage_steps(weapon_stats, damage_roll, is_doubled),
            points,
            weapon_stats.scale,
            target_scale,
        )
    damage.apply_damage(context, target, section, points, critical)


def _list_damage_steps(weapon_stats: WeaponStats, damage_roll: int, is_doubled: bool) -> list[str]:
    max_damage = weapon_stats.dice.high * weapon_stats.max_damage_percent / FULL_PERCENT
    is_capped = (
        weapon_stats.max_damage_percent < FULL_PERCENT and damage_roll + weapon_stats.bonus > max_damage
    )
    power_source = "strength" if weapon_stats.is_melee else "power output"
    steps = {
        f"{format_signed(weapon_stats.bonus)} (modifiers)": weapon_stats.bonus != 0,
        f"capped at {max_damage:,.10g} (power output)": is_capped,
        f"× {weapon_stats.power_percent}% ({power_source})": weapon_stats.power_percent < FULL_PERCENT,
        f"× {weapon_stats.kick_percent}% (frozen joint)": weapon_stats.kick_percent < FULL_PERCENT,
        f"÷ {1 << weapon_stats.halving_count} (damaged mount)": weapon_stats.halving_count > 0,
        "× 2 (critical)": is_doubled,
    }
    return [step for step, applies in steps.items() if applies]
