"""Repairs (S24 to S26) and refits between fights."""

from functools import partial
from typing import Final, cast

from msgspec.structs import replace

from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.engine.workshop import (
    RandomQuantity,
    RepairOrder,
    RepairStep,
    WorkEstimate,
    WorkshopRules,
    compute_variance,
)
from wreckoner.errors import Refusal
from wreckoner.rules.swn import refit, repair
from wreckoner.rules.swn.commands import Facility, RepairCommand
from wreckoner.rules.swn.unit import Mech


def _create_command(mech: Mech, order: RepairOrder) -> RepairCommand:
    facility = cast("Facility | None", order.facility or None)
    return RepairCommand(target=mech.name, skill=order.skill, only=order.scope, facility=facility)


def plan_step(state: EncounterState, mech: Mech, order: RepairOrder) -> RepairStep[RuleContext] | None:
    """Return the next repair step for `order`, or None: one critical damage level, or up to an hour of HP."""
    has_work = mech.hp < mech.max_hp if order.scope == "hp" else repair.list_repairable_effects(mech)
    if mech.is_person or not has_work:
        return None
    command, point_cost = _create_command(mech, order), repair.get_cost_per_point(mech)
    work = repair.plan_repair(mech, command)
    if work.levels:
        work = repair.plan_repair(mech, replace(command, effect=work.levels[-1].id))
    else:
        affordable_points = work.points if order.budget is None else max(1, order.budget // point_cost)
        work = repair.create_repair_work(
            min(work.points, order.skill + 1, affordable_points), [], order.skill
        )
    return RepairStep(
        hours=work.hours,
        apply=partial(repair.apply_repair, mech=mech, work=work),
        max_credits=(work.points + len(work.levels) * repair.LEVEL_COST.high) * point_cost,
    )


def estimate_work(state: EncounterState, mech: Mech, order: RepairOrder) -> WorkEstimate:
    work = repair.plan_repair(mech, _create_command(mech, order))
    cost = repair.estimate_cost(mech, work)
    variance = len(work.levels) * compute_variance(repair.LEVEL_COST) * repair.get_cost_per_point(mech) ** 2
    return WorkEstimate(
        RandomQuantity.from_constant(work.hours),
        RandomQuantity(cost.low, cost.mean, cost.high or 0, variance),
    )


def list_lost_parts(state: EncounterState, mech: Mech) -> list[str]:
    return [effect.part for effect in mech.effects if effect.kind in repair.REPLACEABLE_TYPES]


def get_fitting_hours(mech: Mech, skill: int, facility: str) -> float:
    """Return the hours to install a part: `LEVEL_HOURS / skill`, or 0 if `mech` is a person."""
    if mech.is_person:
        return 0
    repair.require_facility(mech, _create_command(mech, RepairOrder("criticals", skill, facility)))
    if skill < 1:
        raise Refusal("skill_too_low", "Fitting a part needs a technician with skill 1 or more.")
    return repair.LEVEL_HOURS / skill


def reset_unit(context: RuleContext, mech: Mech) -> None:
    mech.exposed_rounds = 0


def rate_strength(state: EncounterState, mech: Mech) -> float:
    usable_weapons = [stats for stats in mech.stats.weapons if not stats.blocker and mech.ammo[stats.index]]
    return mech.hp * (1 + sum(stats.damage_spec.dice.mean() for stats in usable_weapons))


WORKSHOP_RULES: Final[WorkshopRules[EncounterState, RuleContext, Mech]] = WorkshopRules(
    default_skill=1,
    facilities=tuple(repair.FACILITIES),
    plan_step=plan_step,
    estimate_work=estimate_work,
    list_lost_parts=list_lost_parts,
    replace_part=refit.replace_part,
    get_fitting_hours=get_fitting_hours,
    get_ammo=lambda mech: mech.ammo,
    reset_unit=reset_unit,
    rate_strength=rate_strength,
    part_fields={"weapon": "weapons", "system": "systems", "pod": "locomotion"},
    indexed_fields={"ammo": "weapon", "ready": "weapon"},
)
