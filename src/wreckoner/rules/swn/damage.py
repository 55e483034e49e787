"""Damage to a unit and its pilot (S11, S13, S15, S16, S23, A1)."""

from collections.abc import Sequence
from typing import Final

from wreckoner.dice import create_dice
from wreckoner.engine import blast, message_templates
from wreckoner.engine.checks import Check
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Modifier
from wreckoner.engine.events import DamageTaken
from wreckoner.engine.state import EncounterState
from wreckoner.rules.swn import effect_types, rulings
from wreckoner.rules.swn.message_templates import IMMUNE
from wreckoner.rules.swn.stats import DamageSpec
from wreckoner.rules.swn.unit import Mech

D20: Final = create_dice(1, 20)
SAVE_BY_DAMAGE_TYPE: Final = {
    "projectile": "physical",
    "psitech": "mental",
    "explosive": "evasion",
    "energy": "tech",
    "other": "luck",
}


def is_immune(state: EncounterState, target: Mech, damage_spec: DamageSpec) -> bool:
    return damage_spec.small_arms and target.is_hardened and state.get_ruling(rulings.ARMOR) == "by-class"


def is_armor_bypassed(state: EncounterState, target: Mech, damage_spec: DamageSpec) -> bool:
    """Return whether `target` is a suit whose armour does not apply to `damage_spec` (S11)."""
    return target.is_suit and not damage_spec.small_arms and state.get_ruling(rulings.ARMOR) == "by-class"


def get_effective_armor(state: EncounterState, target: Mech, damage_spec: DamageSpec) -> int:
    if damage_spec.type == "psitech" or (target.is_suit and is_armor_bypassed(state, target, damage_spec)):
        return 0
    armor = target.stats.armor - damage_spec.ap
    return armor if armor > 0 else 0


def roll_damage_dice(context: RuleContext, damage_spec: DamageSpec, rolling_unit: Mech | None) -> int:
    dice = damage_spec.dice
    return dice.low if dice.is_flat else context.roll("Damage", dice, rolling_unit)


def apply_damage(
    context: RuleContext, target: Mech, damage_spec: DamageSpec, damage_roll: int, critical: bool
) -> None:
    """Resolve a hit of `damage_roll` damage in rule order: HP, cargo, any critical, then disablement."""
    context.hit = True
    was_operational = target.hp > 0
    damage_dealt = reduce_hit_points(context, target, damage_spec, damage_roll)
    if target.stats.cargo:
        roll_cargo_loss(context, target)
    if critical:
        context.critical = True
        resolve_critical(context, target, damage_spec, damage_dealt)
    if was_operational and target.hp == 0:
        resolve_disablement(context, target)


def apply_blast_damage(
    context: RuleContext, victims: Sequence[Mech], damage_spec: DamageSpec, damage_roll: int
) -> None:
    """Apply A1 to `victims`. An evasion save avoids all of the damage."""
    share_spec = DamageSpec(damage_spec.dice, [], damage_spec.type, damage_spec.ap, damage_spec.small_arms)

    def roll_save(context: RuleContext, victim: Mech, amount: int) -> int:
        return 0 if roll_pilot_save(context, victim, "evasion") else amount

    def apply_share(context: RuleContext, victim: Mech, amount: int) -> None:
        apply_damage(context, victim, share_spec, amount, False)

    blast.apply_blast(context, victims, damage_roll + damage_spec.bonus, roll_save, apply_share)


def reduce_hit_points(context: RuleContext, target: Mech, damage_spec: DamageSpec, damage_roll: int) -> int:
    """Apply S11, and return the damage after armour, even if `target` had fewer hit points."""
    if damage_spec.small_arms and is_immune(context.state, target, damage_spec):
        context.cite_ruling(rulings.ARMOR)
        context.log_message(IMMUNE, target)
        return 0
    armor = get_effective_armor(context.state, target, damage_spec)
    damage_dealt = damage_roll + damage_spec.bonus - armor
    if damage_dealt < 0:
        damage_dealt = 0
    target.hp = target.hp - damage_dealt if target.hp > damage_dealt else 0
    if context.records_events:
        if is_armor_bypassed(context.state, target, damage_spec) and target.stats.armor > damage_spec.ap:
            context.cite_ruling(rulings.ARMOR)
        armor_modifier: Modifier = (
            f"armour {target.stats.armor} less AP {damage_spec.ap}" if damage_spec.ap else "armour",
            -armor,
        )
        context.emit_event(
            DamageTaken(
                damage_dealt,
                target.hp,
                terms=[("damage", damage_roll), *damage_spec.modifiers, armor_modifier],
                unit=target.name,
            )
        )
    return damage_dealt


def roll_cargo_loss(context: RuleContext, target: Mech) -> None:
    """Apply S13 to each remaining cargo item of `target`."""
    percent = int(context.state.get_ruling(rulings.CARGO_LOSS))
    for name in target.stats.cargo:
        if context.roll_independent_chance(f"Losing the {name}", percent, target):
            context.cite_ruling(rulings.CARGO_LOSS)
            context.apply_effect(target, effect_types.CARGO_DESTROYED, name)


def resolve_critical(context: RuleContext, target: Mech, damage_spec: DamageSpec, damage_dealt: int) -> None:
    """Apply S15 if `damage_dealt` is 0; otherwise roll the S16 save and, on failure, the table."""
    if target.is_person:
        context.log_message(message_templates.NO_EFFECT, target)
    elif damage_dealt > 0:
        if not roll_pilot_save(context, target, SAVE_BY_DAMAGE_TYPE[damage_spec.type]):
            context.roll_on_table("critical", target, damage_spec)
    elif target.stats.armor > 0 and not is_immune(context.state, target, damage_spec):
        context.apply_effect(target, effect_types.ARMOR_SCORED)
    else:
        context.log_message(message_templates.NO_EFFECT, target)


def roll_pilot_save(context: RuleContext, mech: Mech, save: str) -> bool:
    if mech.stats.is_abandoned:
        return False
    check = mech.stats.saves.get(save)
    if check is None:
        goal: int = getattr(mech.sheet.pilot.saves, save)
        check = mech.stats.saves[save] = Check(
            f"{save.capitalize()} save", D20, goal, mech.list_stat_modifiers("saves")
        )
    return context.roll_check(check, mech)


def damage_pilot(context: RuleContext, mech: Mech, amount: int) -> None:
    remaining_hp = max(0, mech.get_pilot_hit_points() - amount)
    mech.set_pilot_hit_points(remaining_hp)
    if context.records_events:
        name = "" if mech.is_person else mech.sheet.pilot.name
        context.emit_event(DamageTaken(amount, remaining_hp, name, person=not mech.is_person, unit=mech.name))


def resolve_disablement(context: RuleContext, mech: Mech) -> None:
    """Apply S23: set the pilot's HP to a quarter of its value, rounded up, on a save, and otherwise to 0."""
    context.emit_state_change(mech)
    if mech.is_person or mech.stats.is_abandoned:
        return
    context.begin_event_group()
    remaining_hp = (mech.pilot_hp + 3) // 4 if roll_pilot_save(context, mech, "physical") else 0
    damage_pilot(context, mech, mech.pilot_hp - remaining_hp)
    context.end_event_group()
