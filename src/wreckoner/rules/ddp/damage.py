"""Damage to a section (P8, P10), and the resulting shock (P19, P20)."""

from typing import Final

from wreckoner.engine.checks import Check
from wreckoner.engine.clock import Duration
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import LOST_ACTION, Modifier
from wreckoner.engine.events import DamageTaken
from wreckoner.engine.unit import DESTROYED
from wreckoner.rules.ddp import effect_types, message_templates, rulings, scales
from wreckoner.rules.ddp.section_tree import SectionNode
from wreckoner.rules.ddp.unit import D20, Machine

HEAVY_HIT_CRITICAL_PERCENT: Final = 25
SAVE_GOAL: Final = 15
# P19: the save modifier, keyed by the inclusive upper bound of the head's percentage lost.
HEAD_SAVE_MODIFIERS: Final = {
    5: 5,
    10: 3,
    20: 1,
    30: 0,
    40: -1,
    50: -2,
    60: -4,
    70: -6,
    80: -8,
    90: -10,
    95: -12,
    100: -14,
}
SECTION_LOSS_SUFFIXES: Final = {"head": ": sensors lost", "cockpit": ": pilot exposed", "leg": ": speed 5%"}


class DamageSpec:
    """The input of a table effect: the `section` that was hit and the `damage` dealt to it."""

    def __init__(self, section: SectionNode, damage: int) -> None:
        self.section = section
        self.damage = damage


def apply_scaled_damage(
    context: RuleContext, target: Machine, section: SectionNode, points: int, scale: str, critical: bool
) -> None:
    """Convert `points` from `scale` to the scale of `section` (P2), and apply them."""
    target_scale = target.get_section_scale(section)
    damage = scales.convert_fraction(context, points, 1, scale, target_scale)
    if context.records_events:
        scales.log_damage_calculation(context, points, [], damage, scale, target_scale)
    apply_damage(context, target, section, damage, critical)


def apply_damage(
    context: RuleContext, target: Machine, section: SectionNode, damage: int, critical: bool
) -> None:
    """Apply `damage`, in the scale of `section`, then resolve destruction, criticals and shock."""
    points_before = target.section_points[section.index]
    if points_before == 0:
        if target.is_exposed(section):
            if not target.is_vacant:
                context.log_message(message_templates.EXPOSED, target, section=section.name)
            damage_pilot(context, target, damage)
        else:
            context.log_message(message_templates.SECTION_ALREADY_DESTROYED, target, section=section.name)
        return
    reduce_section_points(context, target, section, damage)
    if damage >= points_before:
        resolve_section_loss(context, target, section, damage)
    elif critical and damage == 0 and context.state.get_ruling(rulings.HARMLESS_CRITICAL) == "none":  # P22
        context.cite_ruling(rulings.HARMLESS_CRITICAL)
        context.log_message(message_templates.NO_CRITICAL, target)
    elif critical or roll_heavy_hit_critical(context, target, section, damage):
        critical = True
        context.count_critical(target)
        context.roll_on_table(get_table_name(target, section), target, DamageSpec(section, damage))
    if damage > 0 and (
        section.kind == "cockpit"
        or (
            section.kind == "head"
            and target.sheet.self_controlled
            and not target.has_effect(effect_types.KILLED)
        )
    ):
        resolve_shock(
            context, target, DamageSpec(section, damage), points_before, critical or damage >= points_before
        )


def get_table_name(machine: Machine, section: SectionNode) -> str:
    """Return the critical table of `section`. H1: a person has no controls, and no engine unless listed."""
    if machine.is_person and section.kind == "body":
        sheet = machine.sheet
        return "person" if sheet.power_output is None and "body" not in sheet.tables else "body"
    return section.kind


def reduce_section_points(context: RuleContext, target: Machine, section: SectionNode, damage: int) -> None:
    points_before = target.section_points[section.index]
    remaining_points = target.section_points[section.index] = (
        points_before - damage if points_before > damage else 0
    )
    if context.records_events:
        context.emit_event(DamageTaken(damage, remaining_points, section.name, unit=target.name))


def damage_pilot(context: RuleContext, machine: Machine, damage: int) -> None:
    """Deal `damage`, in DAP, to the pilot, or to the body of a person. This causes no critical."""
    if machine.is_vacant:
        context.log_message(message_templates.NO_PILOT, machine)
        return
    if not machine.has_pilot_hp:
        body, had_points = machine.section_tree.body, machine.get_body_points() > 0
        reduce_section_points(
            context, machine, body, scales.convert_amount(context, damage, "dap", machine.scale)
        )
        if had_points and not machine.get_body_points():
            resolve_section_loss(context, machine, body, damage)
        return
    machine.pilot_hp = max(0, machine.pilot_hp - damage)
    if context.records_events:
        context.emit_event(
            DamageTaken(damage, machine.pilot_hp, machine.sheet.pilot.name, person=True, unit=machine.name)
        )


def roll_heavy_hit_critical(context: RuleContext, target: Machine, section: SectionNode, damage: int) -> bool:
    """P10: return whether `damage` of a quarter of `section.max_points` or more rolls a critical."""
    if damage * 4 < section.max_points:
        return False
    return context.roll_chance("Critical from a heavy blow", HEAVY_HIT_CRITICAL_PERCENT, target)


def resolve_section_loss(context: RuleContext, machine: Machine, section: SectionNode, damage: int) -> None:
    """P8: destroy `section` and its subtree, after the table roll for an arm or a leg."""
    if section.kind == "arm" or section.kind == "leg":
        context.roll_on_table(f"{section.kind}-lost", machine, DamageSpec(section, damage))
    # In a hostile scene, the loss of a wreck's cockpit still harms its pilot (P23).
    if section.kind != "body" or context.reports_wrecks or context.state.scene[rulings.HOSTILE.name]:
        destroy_sections(context, machine, section.get_subtree())
    if section.kind == "body" and not machine.has_effect(effect_types.ENGINE_EXPLODED):
        machine.limit_speed()
        context.emit_state_change(machine)


def mark_section_lost(
    context: RuleContext,
    machine: Machine,
    section: SectionNode,
    description: str = "destroyed",
    is_severed: bool = False,
) -> None:
    machine.section_points[section.index] = 0
    if section.kind != "body" and not machine.has_effect(effect_types.SECTION_LOST, section.name):
        label = f"{section.name} {description}{SECTION_LOSS_SUFFIXES.get(section.kind, '')}"
        context.apply_effect(machine, effect_types.SECTION_LOST, section.name, int(is_severed), label=label)
        is_fatal = (
            section.kind == "head" and machine.is_person and machine.get_operational_state() != DESTROYED
        )
        if is_fatal and context.state.get_ruling(rulings.HEAD_LOSS) == "fatal":  # P23
            context.cite_ruling(rulings.HEAD_LOSS)
            context.apply_effect(machine, effect_types.KILLED)
            context.emit_state_change(machine)


def destroy_sections(context: RuleContext, machine: Machine, sections: list[SectionNode]) -> None:
    """Mark `sections` and their weapons destroyed. This is idempotent and rolls no dice."""
    for section in sections:
        mark_section_lost(context, machine, section)
        for weapon in section.weapons:
            if not machine.has_effect(effect_types.WEAPON_DESTROYED, weapon):
                context.apply_effect(machine, effect_types.WEAPON_DESTROYED, weapon)


def reconcile_effects(context: RuleContext, machine: Machine) -> None:
    """Destroy the subtree and weapons of each section that is marked destroyed after a GM's edit."""
    for section in machine.section_tree.sections:
        points = machine.section_points[section.index]
        if not points or machine.has_effect(effect_types.SECTION_LOST, section.name):
            # The cockpit can survive the destruction of the body (P13).
            is_wreck = section.kind == "body" and machine.get_operational_state() == DESTROYED
            destroy_sections(
                context, machine, list_non_cockpit_sections(section) if is_wreck else section.get_subtree()
            )
    if all(machine.section_points[head.index] for head in machine.section_tree.heads):
        for effect in machine.get_effects(effect_types.KILLED):
            context.remove_effect(machine, effect, "cleared")
    machine.limit_speed()


def list_non_cockpit_sections(section: SectionNode) -> list[SectionNode]:
    return [
        part
        for part in section.get_subtree()
        if all(ancestor.kind != "cockpit" for ancestor in part.get_path_to_root())
    ]


def resolve_shock(
    context: RuleContext, machine: Machine, damage_spec: DamageSpec, points_before: int, is_severe: bool
) -> None:
    if not is_severe:
        if context.state.get_ruling(rulings.SHOCK) != "every-hit":
            return
        context.cite_ruling(rulings.SHOCK)
    if damage_spec.section.kind == "head":
        roll_head_saves(
            context, machine, damage_spec.section, min(100, -(-damage_spec.damage * 100 // points_before))
        )
    elif context.roll_chance("Explosion in the cockpit", damage_spec.damage * 100 // points_before, machine):
        context.begin_event_group()
        context.roll_on_table("cockpit-explosion", machine, damage_spec)
        context.roll_on_table("cockpit", machine, damage_spec)
        context.end_event_group()


def apply_prone(context: RuleContext, machine: Machine) -> None:
    """P24: apply the PRONE effect to `machine` for a duration of `machine.lost_actions` actions."""
    context.apply_effect(machine, effect_types.PRONE, duration=Duration(machine.lost_actions, "action"))


def roll_head_saves(context: RuleContext, machine: Machine, head: SectionNode, percent: int) -> None:
    """P19: roll each save with the modifier for `percent`. Each failure costs an action."""
    pilot = machine.sheet.pilot
    upper_bound = min([bound for bound in HEAD_SAVE_MODIFIERS if bound >= percent])
    modifier: Modifier = (f"{percent}% of the head", HEAD_SAVE_MODIFIERS[upper_bound])
    saves = [("DX", pilot.dx, "Falls"), ("ME", pilot.me, "Is disoriented")]
    if machine.sheet.feels_pain:
        saves.append(("PE", pilot.pe, "Is stunned"))
    context.log_message(message_templates.HEAD_SHOCK, machine, section=head.name, percent=percent)
    context.begin_event_group()
    for name, bonus, failure in saves:
        check = Check(
            f"{name} save",
            D20,
            SAVE_GOAL,
            [(name, bonus), modifier, *machine.stats.list_modifiers(machine, "saves")],
        )
        check.required_roll = min(check.required_roll, D20.high)
        if context.roll_check(check, machine):
            continue
        context.apply_effect(machine, LOST_ACTION, label=f"{failure} and loses an action")
        if name == "DX":
            apply_prone(context, machine)
    context.end_event_group()
