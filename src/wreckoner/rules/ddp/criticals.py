"""Table effect handlers (P8, P11 to P20). Each returns whether its row could be applied."""

from collections.abc import Callable
from typing import Final

from wreckoner.engine.checks import Choice
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import LOST_ACTION, EffectType
from wreckoner.engine.game import IMPACT_ALL, IMPACT_LATER_ATTACKS, IMPACT_NONE, TableEffect
from wreckoner.engine.tables import Row
from wreckoner.rules.ddp import attack, damage, effect_types, message_templates, power, scales
from wreckoner.rules.ddp.damage import DamageSpec
from wreckoner.rules.ddp.section_tree import SectionNode
from wreckoner.rules.ddp.unit import Machine

RowHandler = Callable[[RuleContext, Machine, Row, DamageSpec], bool]
NO_VICTIM: Final = "nobody"
WEAPON_SCOPES: Final = ("here", "anywhere")
SECTION_TYPES: Final = ("body", "head", "cockpit", "arm", "hand", "leg", "equipment")


def pick_random_section(context: RuleContext, machine: Machine, section_type: str) -> SectionNode | None:
    sections = [
        section
        for section in machine.section_tree.get_sections_of_type(section_type)
        if machine.section_points[section.index]
    ]
    if not sections:
        return None
    names = [section.name for section in sections]
    return sections[context.pick_random_index(f"Which {section_type}", names, machine)]


def select_section(
    context: RuleContext, machine: Machine, damage_spec: DamageSpec, section_type: str
) -> SectionNode | None:
    """Return `damage_spec.section` if its type is `section_type`, or else a random section of that type."""
    return (
        damage_spec.section
        if damage_spec.section.kind == section_type
        else pick_random_section(context, machine, section_type)
    )


def roll_on_other_section(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
    section = pick_random_section(context, machine, row.part)
    if section is not None:
        context.roll_on_table(damage.get_table_name(machine, section), machine, DamageSpec(section, 0))
    return section is not None


def create_effect_handler(effect_type: EffectType) -> RowHandler:
    """Return a handler that applies `effect_type`, with `row.dice` as its penalty or amount."""

    def apply_row(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
        part = ""
        if effect_type.part_type:
            section = select_section(context, machine, damage_spec, effect_type.part_type)
            if section is None:
                return False
            part = section.name
        if effect_type.mods:
            penalty = context.roll_amount("Penalty", row.dice, machine)
            context.apply_effect(machine, effect_type, part, mods=dict.fromkeys(effect_type.mods, -penalty))
        elif effect_type.amount:
            context.apply_effect(
                machine, effect_type, part, max(0, context.roll_amount("Percent lost", row.dice, machine))
            )
        elif (
            row.duration_text
            or effect_type is effect_types.HALVED
            or not machine.has_effect(effect_type, part)
        ):
            context.apply_effect(
                machine, effect_type, part, duration=context.roll_duration(row.duration_text, machine)
            )
        else:
            return False
        return True

    return apply_row


def disable_targeting(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
    if machine.has_effect(effect_types.TARGETING_OFFLINE) or machine.has_effect(effect_types.TARGETING_LOST):
        return False
    penalty = min(100, damage_spec.damage)
    label = f"Targeting offline, −{penalty}% to repair" if penalty else ""
    context.apply_effect(machine, effect_types.TARGETING_OFFLINE, amount=penalty, label=label)
    return True


def create_weapon_handler(effect_type: EffectType) -> RowHandler:
    def apply_row(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
        candidate_names = (
            machine.get_part_names("weapon") if row.part == "anywhere" else damage_spec.section.weapons
        )
        names = [
            weapon_name
            for weapon_name in candidate_names
            if not machine.has_effect(effect_type, weapon_name)
            and not machine.has_effect(effect_types.WEAPON_DESTROYED, weapon_name)
        ]
        if names:
            context.apply_effect(
                machine, effect_type, names[context.pick_random_index("Which weapon", names, machine)]
            )
        return bool(names)

    return apply_row


def apply_fall(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
    context.apply_effect(machine, LOST_ACTION, label="Falls and loses an action")
    damage.apply_prone(context, machine)
    return True


def drop_weapons(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
    hand = select_section(context, machine, damage_spec, "hand")
    weapons = [] if hand is None or machine.has_effect(effect_types.HAND_FROZEN, hand.name) else hand.weapons
    held_weapons = [
        weapon_name
        for weapon_name in weapons
        if not machine.has_effect(effect_types.DROPPED, weapon_name)
        and not machine.has_effect(effect_types.WEAPON_DESTROYED, weapon_name)
    ]
    for name in held_weapons:
        context.apply_effect(machine, effect_types.DROPPED, name)
    return bool(held_weapons)


def trigger_equipment(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
    """P24: fire a random usable weapon of the section at a target that the GM selects (default: none)."""
    section = damage_spec.section
    weapons = [
        weapon_stats
        for weapon_stats in machine.stats.weapons
        if weapon_stats.section is section and not machine.get_weapon_blocker(weapon_stats.index)
    ]
    if not weapons:
        context.log_message(message_templates.EQUIPMENT_TRIGGERED, machine, section=section.name)
        return True
    names = [weapon_stats.name for weapon_stats in weapons]
    weapon_stats = weapons[context.pick_random_index("Which weapon", names, machine)]
    context.log_message(message_templates.WEAPON_TRIGGERED, machine, weapon=weapon_stats.name)
    victim = _choose_victim(context, machine, weapon_stats.name)
    if victim is None:
        attack.spend_ammo(context, machine, weapon_stats)
        return True
    cause = context.cause
    prepared_attack = attack.prepare_attack(context.state, machine, weapon_stats)
    attack.resolve_attack(context, machine, prepared_attack, victim, victim.section_tree.body, "")
    context.cause = cause
    return True


def _choose_victim(context: RuleContext, machine: Machine, weapon_name: str) -> Machine | None:
    units_by_name = {
        unit.name: unit
        for unit in context.state.units
        if isinstance(unit, Machine) and unit is not machine and not unit.withdrawn
    }
    if not units_by_name:
        return None
    label, reserved_names = f"Target of the {weapon_name}", [machine.name, *context.state.departed_names]
    choice = Choice("victim", label, NO_VICTIM, [NO_VICTIM, *units_by_name], reserved_names=reserved_names)
    answer = context.resolve_choice(choice, machine)
    return None if answer == NO_VICTIM else units_by_name[answer]


def disable_thermal_vision(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
    return machine.sheet.has_thermal_vision and create_effect_handler(effect_types.THERMAL_OFFLINE)(
        context, machine, row, damage_spec
    )


def create_section_loss_handler(is_severed: bool) -> RowHandler:
    def apply_row(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
        damage.mark_section_lost(
            context, machine, damage_spec.section, row.label[:1].lower() + row.label[1:], is_severed
        )
        damage.destroy_sections(context, machine, damage_spec.section.get_subtree())
        return True

    return apply_row


def apply_scaled_pilot_damage(
    context: RuleContext, machine: Machine, damage_spec: DamageSpec, multiplier: int, divisor: int, step: str
) -> bool:
    if context.pool is not None and damage_spec.damage:
        damage_spec = DamageSpec(damage_spec.section, context.resolve_loss(damage_spec.damage, None))
    points = scales.convert_fraction(context, damage_spec.damage * multiplier, divisor, machine.scale, "dap")
    if context.records_events:
        scales.log_damage_calculation(context, damage_spec.damage, [step], points, machine.scale, "dap")
    damage.damage_pilot(context, machine, points)
    return True


def damage_pilot_by_percent(
    context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec
) -> bool:
    return apply_scaled_pilot_damage(context, machine, damage_spec, row.amount, 100, f"× {row.amount}%")


def damage_pilot_by_fraction(
    context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec
) -> bool:
    return apply_scaled_pilot_damage(context, machine, damage_spec, 10, row.amount, f"÷ {row.amount / 10:g}")


def _create_lasting_effect(
    effect_type: EffectType, help: str, impact_scope: int = IMPACT_ALL, can_disable_part: bool = False
) -> TableEffect[RuleContext, Machine, DamageSpec]:
    if effect_type.mods or effect_type.amount:
        return TableEffect(
            create_effect_handler(effect_type), help, required_arguments=("dice",), impact_scope=impact_scope
        )
    return TableEffect(
        create_effect_handler(effect_type),
        help,
        optional_arguments=("lasts",),
        impact_scope=impact_scope,
        can_disable_part=can_disable_part,
    )


def _create_weapon_effect(
    effect_type: EffectType, result_text: str
) -> TableEffect[RuleContext, Machine, DamageSpec]:
    help = f"A random weapon on the section, or `part: anywhere`, is {result_text}."
    return TableEffect(
        create_weapon_handler(effect_type),
        help,
        optional_arguments=("part",),
        allowed_parts=WEAPON_SCOPES,
        impact_scope=IMPACT_LATER_ATTACKS,
    )


TABLE_EFFECTS: Final[dict[str, TableEffect[RuleContext, Machine, DamageSpec]]] = {
    "severed": TableEffect(create_section_loss_handler(True), "The section comes off, as the label says."),
    "wrecked": TableEffect(create_section_loss_handler(False), "The section is destroyed but stays on."),
    "section": TableEffect(
        roll_on_other_section,
        "Roll on the table of a random `part`.",
        required_arguments=("part",),
        allowed_parts=SECTION_TYPES,
    ),
    "disable-weapon": _create_weapon_effect(effect_types.WEAPON_DISABLED, "disabled"),
    "destroy-weapon": _create_weapon_effect(effect_types.WEAPON_DESTROYED, "destroyed"),
    "targeting-offline": TableEffect(
        disable_targeting, "Targeting is offline, and harder to repair.", impact_scope=IMPACT_LATER_ATTACKS
    ),
    "thermal-offline": TableEffect(
        disable_thermal_vision,
        "Infrared and thermal vision go offline.",
        optional_arguments=("lasts",),
        impact_scope=IMPACT_LATER_ATTACKS,
    ),
    "blinded": _create_lasting_effect(effect_types.BLINDED, "The unit is blind.", IMPACT_LATER_ATTACKS),
    "fall": TableEffect(
        apply_fall, "The unit falls prone, and loses an action.", impact_scope=IMPACT_LATER_ATTACKS
    ),
    "controls-damaged": _create_lasting_effect(
        effect_types.CONTROLS_DAMAGED, "`dice` off strike, parry and dodge.", IMPACT_LATER_ATTACKS
    ),
    "controls-destroyed": _create_lasting_effect(effect_types.CONTROLS_DESTROYED, "The unit is disabled."),
    "immobilized": _create_lasting_effect(
        effect_types.IMMOBILIZED, "It cannot move or dodge, but can attack."
    ),
    "shut-down": _create_lasting_effect(effect_types.SHUT_DOWN, "It cannot move, attack or defend."),
    "slowed": TableEffect(
        power.reduce_speed,
        "Top speed falls to `amount`%, or a form is lost.",
        required_arguments=("amount",),
        impact_scope=IMPACT_LATER_ATTACKS,
    ),
    "output-lost": TableEffect(
        power.reduce_output, "Power output falls by `dice` quarters.", required_arguments=("dice",)
    ),
    "explode": TableEffect(
        power.resolve_explosion, "The engine explodes for `dice` × output ÷ 10.", required_arguments=("dice",)
    ),
    "targeting-lost": _create_lasting_effect(
        effect_types.TARGETING_LOST, "All targeting is lost.", IMPACT_LATER_ATTACKS
    ),
    "optics-lost": _create_lasting_effect(effect_types.OPTICS_LOST, "Optics are lost.", IMPACT_LATER_ATTACKS),
    "life-support-offline": _create_lasting_effect(
        effect_types.LIFE_SUPPORT_OFFLINE, "Life support goes offline.", IMPACT_NONE
    ),
    "life-support-destroyed": _create_lasting_effect(
        effect_types.LIFE_SUPPORT_DESTROYED, "Life support is destroyed.", IMPACT_NONE
    ),
    "pilot-percent": TableEffect(
        damage_pilot_by_percent, "The pilot takes `amount`% of the damage.", required_arguments=("amount",)
    ),
    "pilot-fraction": TableEffect(
        damage_pilot_by_fraction, "The pilot takes 10/`amount` of it.", required_arguments=("amount",)
    ),
    "arm-weakened": _create_lasting_effect(
        effect_types.ARM_WEAKENED, "The arm's strength falls to a quarter.", IMPACT_NONE
    ),
    "arm-damaged": _create_lasting_effect(
        effect_types.ARM_DAMAGED,
        "`dice` off strike and parry with the arm and its hand.",
        IMPACT_LATER_ATTACKS,
    ),
    "dropped": TableEffect(drop_weapons, "The hand drops its weapons.", impact_scope=IMPACT_LATER_ATTACKS),
    "hand-damaged": _create_lasting_effect(
        effect_types.HAND_DAMAGED,
        "`dice` off strike and parry with the hand's weapons.",
        IMPACT_LATER_ATTACKS,
    ),
    "hand-frozen": _create_lasting_effect(
        effect_types.HAND_FROZEN, "The hand cannot pick up or drop a weapon.", IMPACT_LATER_ATTACKS
    ),
    "leg-weakened": _create_lasting_effect(
        effect_types.LEG_WEAKENED, "Half strength and speed, and `dice` off kicks.", IMPACT_LATER_ATTACKS
    ),
    "foot-frozen": _create_lasting_effect(
        effect_types.FOOT_FROZEN, "Speed 75%; kicks do half.", IMPACT_LATER_ATTACKS
    ),
    "leg-drained": _create_lasting_effect(
        effect_types.LEG_DRAINED, "The leg's speed and strength fall by `dice`%.", IMPACT_LATER_ATTACKS
    ),
    "knee-frozen": _create_lasting_effect(
        effect_types.KNEE_FROZEN,
        "Speed 25%; kicks are at minus `dice` and do a quarter.",
        IMPACT_LATER_ATTACKS,
    ),
    "leg-frozen": _create_lasting_effect(
        effect_types.LEG_FROZEN, "Speed 5%, and no kicks.", IMPACT_LATER_ATTACKS
    ),
    "halved": _create_lasting_effect(
        effect_types.HALVED, "The equipment's weapons, speed and mods are halved.", IMPACT_LATER_ATTACKS, True
    ),
    "goes-off": TableEffect(
        trigger_equipment, "The section's weapon fires at a unit that the GM names.", impact_scope=IMPACT_NONE
    ),
    "offline": _create_lasting_effect(
        effect_types.OFFLINE, "The equipment and its weapons go offline.", IMPACT_LATER_ATTACKS, True
    ),
}
