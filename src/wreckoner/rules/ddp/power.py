"""The effects of a power surge on the engine (P13)."""

from typing import Final

from wreckoner.dice import parse
from wreckoner.engine.blast import get_default_bystanders
from wreckoner.engine.checks import Choice, sum_modifiers
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Cause
from wreckoner.engine.events import Blast
from wreckoner.engine.part_mods import list_part_modifiers
from wreckoner.engine.state import EncounterState
from wreckoner.engine.tables import Row
from wreckoner.engine.unit import DESTROYED
from wreckoner.rules.ddp import damage, effect_types, message_templates, odds_model, scales
from wreckoner.rules.ddp.damage import DamageSpec
from wreckoner.rules.ddp.stats import FULL_PERCENT
from wreckoner.rules.ddp.unit import Machine

# Represents half of any whole percentage exactly, so that explosion damage is rounded once.
OUTPUT_DENOMINATOR: Final = 2 * FULL_PERCENT


def reduce_speed(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
    """Limit speed to `row.amount`%. A multi-form unit loses a form instead at 100 - `row.amount`% odds."""
    other_forms = [form for form in machine.get_available_forms() if form != machine.form]
    form_loss_percent = FULL_PERCENT - row.amount
    if other_forms and context.roll_chance("Losing a form instead of speed", form_loss_percent, machine):
        if len(other_forms) == 1:
            context.apply_effect(machine, effect_types.STUCK, label=f"Stuck in its {machine.form} form")
        else:
            context.apply_effect(
                machine,
                effect_types.FORM_LOST,
                other_forms[context.pick_random_index("Which form", other_forms, machine)],
            )
    elif any(effect.amount <= row.amount for effect in machine.get_effects(effect_types.SLOWED)):
        return False
    else:
        context.apply_effect(machine, effect_types.SLOWED, amount=row.amount)
    return True


def reduce_output(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
    remaining_percent = machine.stats.output_percent
    if remaining_percent == 0:
        return False
    quarters = context.roll_amount(
        "Quarters of output lost", row.dice, machine, (-(-remaining_percent // 25),)
    )
    context.apply_effect(
        machine, effect_types.OUTPUT_LOST, amount=max(0, min(remaining_percent, 25 * quarters))
    )
    return True


def compute_exact_output(context: RuleContext, machine: Machine) -> int:
    """Return the current output times `OUTPUT_DENOMINATOR`, derived from the weapons if unlisted."""
    sheet_output = machine.sheet.power_output
    if sheet_output is not None:
        sheet_output += sum_modifiers(list_part_modifiers(machine.stats.working_parts, "power_output"))
        return max(
            0,
            2 * sheet_output * machine.stats.output_percent
            + OUTPUT_DENOMINATOR * sum_modifiers(machine.get_modifiers("power_output")),
        )
    weapons = [weapon for weapon in machine.sheet.weapons if weapon.energy] or machine.sheet.weapons
    max_output = 0
    for weapon in weapons:
        output = parse(weapon.damage).high * (2 if weapon.energy else 1) * machine.stats.output_percent
        max_output = max(
            max_output,
            scales.convert_fraction(context, output, 1, weapon.scale or machine.scale, machine.scale),
        )
    return max_output


def get_explosion_radius(state: EncounterState, machine: Machine) -> int:
    """Return the radius in feet of the blast if the engine of `machine` exploded now."""
    if machine.get_operational_state() == DESTROYED:
        return 0
    return compute_exact_output(RuleContext(state), machine) // (10 * OUTPUT_DENOMINATOR)


def _compute_explosion_damage(total: int, output: int) -> int:
    return max(0, total) * output // (10 * OUTPUT_DENOMINATOR)


def resolve_explosion(context: RuleContext, machine: Machine, row: Row, damage_spec: DamageSpec) -> bool:
    if machine.get_operational_state() == DESTROYED:
        return False
    body, output = machine.section_tree.body, compute_exact_output(context, machine)
    context.apply_effect(machine, effect_types.ENGINE_EXPLODED)
    context.emit_state_change(machine)
    for section in machine.section_tree.sections:
        if section.is_internal:
            damage.destroy_sections(context, machine, damage.list_non_cockpit_sections(section))
    if odds_model.is_pooled(context, body):
        total = context.roll_loss(row.dice, lambda total: _compute_explosion_damage(total, output), ())
    else:
        total = context.roll("Explosion", row.dice, machine)
    damage_roll, points = max(0, total), _compute_explosion_damage(total, output)
    excess = points - machine.section_points[body.index]
    if context.records_events:
        scales.log_damage_calculation(
            context, damage_roll, [f"× {output / OUTPUT_DENOMINATOR:,.10g} (power output) ÷ 10"], points
        )
    damage.reduce_section_points(context, machine, body, points)
    if excess >= 0:
        damage.destroy_sections(context, machine, damage.list_non_cockpit_sections(body))
        apply_blast(context, machine, excess // 2, output // (10 * OUTPUT_DENOMINATOR))
    return True


def apply_blast(context: RuleContext, machine: Machine, points: int, feet: int) -> None:
    context.emit_event(Blast(points, feet, unit=machine.name))
    other_units = [
        unit
        for unit in context.state.units
        if unit is not machine and isinstance(unit, Machine) and not unit.withdrawn
    ]
    if not other_units or not points:
        return
    options = [unit.name for unit in other_units]
    reserved_names = [machine.name, *context.state.departed_names]
    label = f"Who is within {feet:,} ft"
    default = get_default_bystanders(context.state, machine, feet, options)
    choice = Choice(
        "bystanders", label, default, options, allows_multiple=True, reserved_names=reserved_names
    )
    # The answer is not split, because a name can contain a comma.
    selected_names = f",{context.resolve_choice(choice, machine)},"
    cause = context.cause
    for other in other_units:
        if f",{other.name}," in selected_names:
            context.cause = Cause("exploding engine", machine.name)
            context.log_message(message_templates.CAUGHT_IN_BLAST, other)
            context.begin_event_group()
            damage.apply_scaled_damage(context, other, other.section_tree.body, points, machine.scale, False)
            context.end_event_group()
    context.cause = cause
