"""Handlers for the critical table rows (S17 to S22). Each handler returns whether its row was applied."""

from collections.abc import Callable
from typing import Final

from wreckoner.dice import create_dice
from wreckoner.engine.ammunition import UNLIMITED_AMMO
from wreckoner.engine.checks import Choice
from wreckoner.engine.clock import Duration, format_count
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import LOST_ACTION, EffectType
from wreckoner.engine.game import IMPACT_LATER_ATTACKS, IMPACT_NONE, TableEffect
from wreckoner.engine.tables import Row
from wreckoner.rules.swn import damage, effect_types, life_support, message_templates, odds_model
from wreckoner.rules.swn.stats import DamageSpec, WeaponStats, count_damage_steps, reduce_die_size
from wreckoner.rules.swn.unit import Mech

MIN_SEVERABLE_POWER: Final = 2


def damage_armor(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    armor_lost = min(mech.stats.armor, max(0, context.roll_amount("Armour lost", row.dice, mech)))
    mods = (
        {"armor": -armor_lost, "ac": 1}
        if mech.has_effect(effect_types.ARMOR_DAMAGE)
        else {"armor": -armor_lost}
    )
    context.apply_effect(mech, effect_types.ARMOR_DAMAGE, mods=mods)
    return True


def damage_weapon(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    working_weapons = [weapon_stats for weapon_stats in mech.stats.weapons if weapon_stats.damage_steps < 3]
    if not working_weapons:
        return False
    weapon_stats = working_weapons[
        context.pick_random_index(
            "Which weapon", [weapon_stats.name for weapon_stats in working_weapons], mech
        )
    ]
    context.apply_effect(mech, effect_types.WEAPON_STEPS[weapon_stats.damage_steps], weapon_stats.name)
    return True


def damage_locomotion(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    pods = [
        name for name in mech.get_part_names("pod") if not mech.has_effect(effect_types.POD_DESTROYED, name)
    ]
    is_vehicle = mech.sheet.mech_class == "vehicle"
    drive_index = context.pick_random_index("Which drive", ["drive" if is_vehicle else "legs", *pods], mech)
    if drive_index > 0:
        pod = pods[drive_index - 1]
        context.apply_effect(
            mech, effect_types.POD_STEPS[count_damage_steps(mech, effect_types.POD_STEPS, pod)], pod
        )
    elif mech.stats.speed > 1:
        context.apply_effect(mech, effect_types.LEGS_DAMAGED, label="Drive damaged" if is_vehicle else "")
    else:
        return False
    return True


def lose_action(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    context.apply_effect(mech, LOST_ACTION)
    return True


def has_ammunition(mech: Mech, weapon_stats: WeaponStats) -> bool:
    if mech.ammo[weapon_stats.index] == UNLIMITED_AMMO:
        return not weapon_stats.weapon.melee and weapon_stats.weapon.type in ("projectile", "explosive")
    return mech.ammo[weapon_stats.index] > 0


def detonate_ammunition(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    loaded_weapons = [
        weapon_stats for weapon_stats in mech.stats.weapons if has_ammunition(mech, weapon_stats)
    ]
    if not loaded_weapons:
        return False
    weapon_stats = loaded_weapons[
        context.pick_random_index(
            "Whose ammunition", [weapon_stats.name for weapon_stats in loaded_weapons], mech
        )
    ]
    is_explosive = weapon_stats.weapon.type == "explosive"
    remaining_ammo = 0 if is_explosive and mech.ammo[weapon_stats.index] == 1 else 1
    mech.ammo[weapon_stats.index] = remaining_ammo
    if context.records_events:
        template = message_templates.COOKS_OFF if is_explosive else message_templates.AMMO_LOST
        context.log_message(
            template, mech, weapon=weapon_stats.name, shots=format_count(remaining_ammo, "shot")
        )
    if is_explosive:
        weapon_damage = weapon_stats.damage_spec
        explosion = DamageSpec(
            weapon_damage.dice, [], weapon_damage.type, weapon_damage.ap, weapon_damage.small_arms
        )
        damage_roll = (
            damage.roll_damage_dice(context, explosion, mech)
            if context.pool is None
            else odds_model.roll_pooled_damage(context, mech, explosion)
        )
        damage.reduce_hit_points(context, mech, explosion, damage_roll)
    return True


def drain_power(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    for weapon_stats in mech.stats.weapons:
        if (
            weapon_stats.is_drainable
            and weapon_stats.damage_steps < 3
            and weapon_stats.damage_spec.dice.resize_dice(reduce_die_size).text
            != weapon_stats.damage_spec.dice.text
        ):
            context.apply_effect(mech, effect_types.POWER_DRAIN)
            return True
    return False


def sever_power(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    severable_systems = [system for system in mech.stats.systems if system.power >= MIN_SEVERABLE_POWER]
    if not severable_systems:
        context.log_message(message_templates.NO_POWER_TO_CUT, mech)
        return lose_action(context, mech, row, damage_spec)
    default_name = max(severable_systems, key=lambda system: system.power).name
    names = [system.name for system in severable_systems]
    choice = Choice(
        "system",
        "Which system loses power",
        default_name,
        names,
        reserved_names=mech.get_part_names("system"),
    )
    context.apply_effect(mech, effect_types.POWER_SEVERED, context.resolve_choice(choice, mech))
    return True


def create_single_use_handler(
    effect_type: EffectType,
) -> Callable[[RuleContext, Mech, Row, DamageSpec], bool]:
    def apply_once(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
        if mech.has_effect(effect_type):
            return False
        context.apply_effect(mech, effect_type)
        return True

    return apply_once


def destroy_equipment(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    items = [
        name
        for name in mech.get_part_names("equipment")
        if not mech.has_effect(effect_types.EQUIPMENT_DESTROYED, name)
    ]
    if items:
        context.apply_effect(
            mech,
            effect_types.EQUIPMENT_DESTROYED,
            items[context.pick_random_index("Which item", items, mech)],
        )
    return bool(items)


def damage_life_support(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    if mech.has_effect(effect_types.LIFE_SUPPORT_FAILED):
        return False
    life_support.start_failure_countdown(
        context, mech, context.roll_duration(row.duration_text, mech) or Duration(1, "round")
    )
    return True


def tear_suit(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    if mech.stats.is_abandoned:
        return False
    damage.damage_pilot(
        context, mech, max(0, context.roll_amount("Pilot's injury", row.dice, mech, (mech.pilot_hp,)))
    )
    if not mech.sheet.pilot.is_wearing("none") and not mech.has_effect(effect_types.SUIT_TORN):
        context.apply_effect(mech, effect_types.SUIT_TORN)
    return True


def hit_pilot(context: RuleContext, mech: Mech, row: Row, damage_spec: DamageSpec) -> bool:
    if mech.stats.is_abandoned:
        return False
    dice = create_dice(max(1, damage_spec.dice.count), 6)
    damage.damage_pilot(context, mech, context.roll_amount("Pilot's injury", dice, mech, (mech.pilot_hp,)))
    return True


TABLE_EFFECTS: Final[dict[str, TableEffect[RuleContext, Mech, DamageSpec]]] = {
    "armor": TableEffect(
        damage_armor,
        "Lose `dice` of armour; after the first time, AC too.",
        required_arguments=("dice",),
        impact_scope=IMPACT_LATER_ATTACKS,
    ),
    "weapon": TableEffect(damage_weapon, "A random weapon goes one step worse.", impact_scope=IMPACT_NONE),
    "locomotion": TableEffect(
        damage_locomotion,
        "The legs lose a point of Speed, or a pod goes one step worse.",
        impact_scope=IMPACT_NONE,
    ),
    "lose-action": TableEffect(lose_action, "One action is forfeit.", impact_scope=IMPACT_NONE),
    "ammunition": TableEffect(detonate_ammunition, "A random weapon's ammunition is lost, or explodes."),
    "power-drain": TableEffect(
        drain_power, "Mounted energy weapons drop a die size.", impact_scope=IMPACT_NONE
    ),
    "power-severed": TableEffect(
        sever_power,
        "A system that draws 2 or more power stops.",
        impact_scope=IMPACT_NONE,
        can_disable_part=True,
    ),
    "sensors": TableEffect(
        create_single_use_handler(effect_types.SENSORS_DAMAGED),
        "-2 to hit, unless other sensors work.",
        impact_scope=IMPACT_NONE,
    ),
    "targeting": TableEffect(
        create_single_use_handler(effect_types.TARGETING_DAMAGED),
        "-2 beyond range; guided weapons cannot fire.",
        impact_scope=IMPACT_NONE,
    ),
    "comms": TableEffect(
        create_single_use_handler(effect_types.COMMS_DOWN), "Comms go down.", impact_scope=IMPACT_NONE
    ),
    "ecm": TableEffect(
        create_single_use_handler(effect_types.ECM_DOWN),
        "ECM and ECCM go down.",
        impact_scope=IMPACT_NONE,
        can_disable_part=True,
    ),
    "equipment": TableEffect(
        destroy_equipment,
        "A random item in the cockpit is destroyed.",
        impact_scope=IMPACT_NONE,
        can_disable_part=True,
    ),
    "life-support": TableEffect(
        damage_life_support,
        "Life support fails after `lasts`.",
        required_arguments=("lasts",),
        impact_scope=IMPACT_NONE,
    ),
    "suit-tear": TableEffect(
        tear_suit, "The pilot takes `dice`, and their suit is torn.", required_arguments=("dice",)
    ),
    "pilot-hit": TableEffect(hit_pilot, "The pilot takes 1d6 for each of the weapon's dice."),
}
