"""Repair (S24 to S26)."""

from typing import NamedTuple

from wreckoner.dice import create_dice
from wreckoner.engine import actions, message_templates
from wreckoner.engine.clock import format_count
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Effect
from wreckoner.engine.events import PointsRestored, RepairBilled
from wreckoner.engine.game import Estimate, RepairCost, collect_effect_types
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import RepairJob
from wreckoner.errors import Refusal
from wreckoner.rules.swn import effect_types, life_support
from wreckoner.rules.swn.commands import RepairCommand
from wreckoner.rules.swn.unit import Mech

FACILITIES = {"toolkit": "a toolkit", "frigate": "a frigate's workshop", "cruiser": "a cruiser's workshop"}
FACILITY_BY_CLASS = {"suit": "toolkit", "light": "frigate", "heavy": "cruiser", "vehicle": "frigate"}
LEVEL_HOURS = 12
LEVEL_COST = create_dice(1, 4)
REPAIRABLE_TYPES = {
    id: kind for id, kind in collect_effect_types(effect_types).items() if kind.end_condition == "repaired"
}
REPLACEABLE_TYPES = {
    id: kind for id, kind in collect_effect_types(effect_types).items() if kind.end_condition == "replaced"
}


def get_cost_per_point(mech: Mech) -> int:
    return 500 if mech.is_suit else 1000


def list_repairable_effects(mech: Mech) -> list[Effect]:
    """Return the repairable effects on `mech`, which exclude those on a destroyed part."""
    destroyed_parts = {
        (REPLACEABLE_TYPES[effect.kind].part_type, effect.part)
        for effect in mech.effects
        if effect.kind in REPLACEABLE_TYPES
    }
    return [
        effect
        for effect in mech.effects
        if effect.kind in REPAIRABLE_TYPES
        and (REPAIRABLE_TYPES[effect.kind].part_type, effect.part) not in destroyed_parts
    ]


class RepairWork(NamedTuple):
    points: int
    levels: list[Effect]
    hours: float


def plan_repair(mech: Mech, command: RepairCommand) -> RepairWork:
    """Return the `RepairWork` for `command`, or raise `Refusal` if the repair is not allowed."""
    if mech.is_person:
        raise Refusal("person_not_repairable", "{unit} is a person. Use {heal:command}.", unit=mech.name)
    require_facility(mech, command)
    levels = _select_effects(mech, command)
    points = 0 if command.only == "criticals" or command.effect else mech.max_hp - mech.hp
    if not levels and not points:
        raise Refusal(
            "nothing_to_repair",
            "{unit} has no such damage to repair. A destroyed part is replaced with {refit:command}.",
            unit=mech.name,
        )
    if levels and command.skill < 1:
        raise Refusal(
            "skill_too_low",
            "Critical damage needs a technician with skill 1 or more. Others can repair only hp.",
        )
    if command.skill < 0:
        raise Refusal(
            "skill_negative",
            "A technician with skill below 0 restores nothing. Find one with skill 0 or more.",
        )
    return create_repair_work(points, levels, command.skill)


def create_repair_work(points: int, levels: list[Effect], skill: int) -> RepairWork:
    return RepairWork(points, levels, points / (skill + 1) + sum([LEVEL_HOURS / skill for _ in levels]))


def estimate_cost(mech: Mech, work: RepairWork) -> Estimate:
    return Estimate(
        *(
            (work.points + len(work.levels) * level_cost) * get_cost_per_point(mech)
            for level_cost in (LEVEL_COST.low, LEVEL_COST.mean(), LEVEL_COST.high)
        )
    )


def estimate_repair(state: EncounterState, command: RepairCommand) -> RepairCost:
    mech = state.find_unit(command.target, Mech)
    work = plan_repair(mech, command)
    return RepairCost(Estimate(work.hours, work.hours, work.hours), estimate_cost(mech, work))


def apply_repair(context: RuleContext, mech: Mech, work: RepairWork) -> int:
    """Apply the repairs in `work` to `mech` without advancing the clock, and return the cost in credits."""
    billed_points = work.points
    for level in reversed(work.levels):
        billed_points += context.roll_amount(f"Cost in HP ({level.label})", LEVEL_COST, mech)
        context.remove_effect(mech, level, "repaired")
    if work.points:
        mech.hp += work.points
        context.emit_event(PointsRestored(work.points, mech.hp, unit=mech.name))
    life_support.refill_suit_air(context, mech)
    return billed_points * get_cost_per_point(mech)


def repair_unit(context: RuleContext, command: RepairCommand) -> None:
    mech = context.state.find_unit(command.target, Mech)
    work = plan_repair(mech, command)
    context.log_message(message_templates.REPAIRING, mech)
    context.begin_event_group()
    actions.check_hazards(context, work.hours, command.force, mech)
    context.emit_event(RepairBilled(work.hours, apply_repair(context, mech, work), unit=mech.name))
    context.end_event_group()
    actions.advance_repair_time(context, work.hours, command.force)


def require_facility(mech: Mech, command: RepairCommand) -> None:
    required_facility, order = FACILITY_BY_CLASS[mech.sheet.mech_class], list(FACILITIES)
    is_facility_insufficient = order.index(command.facility or required_facility) < order.index(
        required_facility
    )
    if command.no_tools or is_facility_insufficient:
        raise Refusal(
            "facility_too_small",
            "{unit} is a {description}. Repair it with {facility}.",
            unit=mech.name,
            description=mech.sheet.class_label,
            facility=FACILITIES[required_facility],
        )


def _select_effects(mech: Mech, command: RepairCommand) -> list[Effect]:
    if command.effect is None:
        return [] if command.only == "hp" else list_repairable_effects(mech)
    if command.only == "hp":
        raise Refusal("effect_and_hp", "{effect:field} conflicts with {only:field}. Omit one of them.")
    effect = actions.get_effect_by_id(mech, command.effect)
    if effect not in list_repairable_effects(mech):
        raise Refusal(
            "effect_not_repairable",
            "'{label}' cannot be repaired. Replace the part with {refit:command}, or clear the effect.",
            label=effect.label,
        )
    # A weapon or pod is repaired one step at a time, worst step first.
    for steps in (effect_types.WEAPON_STEPS, effect_types.POD_STEPS):
        if effect.kind == steps[0].id and mech.has_effect(steps[1], effect.part):
            return mech.get_effects(steps[1], effect.part)[:1]
    return [effect]


def estimate_repair_cost(mech: Mech) -> tuple[float, float]:
    """Return the expected hours and credits of a full repair by a technician of skill 1."""
    if mech.is_person:
        return 0.0, 0.0
    stats = mech.stats
    if stats.critical_level_count < 0:
        stats.critical_level_count = len(list_repairable_effects(mech))
    points, levels = mech.max_hp - mech.hp, stats.critical_level_count
    return points / 2 + levels * LEVEL_HOURS, (points + levels * LEVEL_COST.mean()) * get_cost_per_point(mech)


def list_repair_jobs(mech: Mech) -> list[RepairJob]:
    if mech.is_person:
        return []
    points, cost = mech.max_hp - mech.hp, get_cost_per_point(mech)
    hull_job = RepairJob(
        format_count(points, "hit point"),
        f"{points} ÷ (skill + 1)",
        f"{points * cost:,} credits",
        {"only": "hp"},
    )
    level_cost = f"{cost * LEVEL_COST.low:,} to {cost * LEVEL_COST.high:,} credits"
    return [
        *([hull_job] if points else []),
        *(
            RepairJob(effect.label, f"{LEVEL_HOURS} ÷ skill", level_cost, {"effect": effect.id})
            for effect in list_repairable_effects(mech)
        ),
        *(
            RepairJob(effect.label, "replace it in a refit", possible=False, replace=effect.part)
            for effect in mech.effects
            if effect.kind in REPLACEABLE_TYPES
        ),
    ]
