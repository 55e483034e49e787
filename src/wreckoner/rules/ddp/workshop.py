"""Repairs (P21, P25) and refits between fights."""

from functools import partial
from typing import Any, Final

from msgspec.structs import replace

from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Effect
from wreckoner.engine.state import EncounterState
from wreckoner.engine.workshop import (
    RandomQuantity,
    RepairOrder,
    RepairStep,
    WorkEstimate,
    WorkshopRules,
    estimate_attempts,
    rate_alternative_weapons,
    remove_form_weapon,
)
from wreckoner.errors import Refusal
from wreckoner.rules.ddp import effect_types, refit, repair, rulings
from wreckoner.rules.ddp.commands import RepairCommand
from wreckoner.rules.ddp.section_tree import SectionNode
from wreckoner.rules.ddp.sheet import Weapon
from wreckoner.rules.ddp.unit import Machine

FITTING_HOURS: Final = 4
LIMB_POINT_WEIGHT: Final = 0.25  # relative to a point of the body, in `rate_strength`


def _list_jobs(state: EncounterState, machine: Machine, order: RepairOrder) -> list[Effect | SectionNode]:
    """Return the repair jobs of `order` in sequence, excluding the effects that expire on a timer."""
    command = RepairCommand(target=machine.name, skill=order.skill, only=order.scope)
    jobs = repair.list_jobs(state, machine, command)
    return [job for job in jobs if not (isinstance(job, Effect) and job.ends is not None)]


def _get_success_rate(job: Effect | SectionNode, skill: int) -> float:
    return min(1.0, repair.get_success_percent(job, skill) / 100)


def plan_step(state: EncounterState, machine: Machine, order: RepairOrder) -> RepairStep[RuleContext] | None:
    """Return the next repair attempt for `order`, or None if `machine` has no repair jobs."""
    if not (jobs := _list_jobs(state, machine, order)):
        return None
    job = jobs[0]
    if (success_rate := _get_success_rate(job, order.skill)) <= 0:
        raise Refusal(
            "repair_impossible",
            "{job} needs a technician with skill above {percent}%.",
            job=repair.get_job_label(job),
            percent=-repair.get_success_percent(job, 0),
        )
    return RepairStep(
        hours=1,
        apply=partial(repair.apply_successful_attempt, machine=machine, job=job),
        roll_check=partial(repair.roll_attempt, machine=machine, job=job, skill=order.skill),
        success_rate=success_rate,
    )


def estimate_work(state: EncounterState, machine: Machine, order: RepairOrder) -> WorkEstimate:
    """Return the estimate for the repair jobs that can succeed at `order.skill`."""
    attempts = RandomQuantity()
    for job in _list_jobs(state, machine, order):
        if (success_rate := _get_success_rate(job, order.skill)) <= 0:
            continue
        if isinstance(job, Effect):
            attempts += estimate_attempts(success_rate)
        else:
            points = repair.get_missing_points(machine, job)
            attempts += estimate_attempts(success_rate, points, repair.get_repair_dice(state))
    return WorkEstimate(attempts)


def list_lost_parts(state: EncounterState, machine: Machine) -> list[str]:
    """Return each destroyed section or weapon that is not on a destroyed section, except a person's limbs."""
    names = dict.fromkeys(job.replace for job in repair.list_repair_jobs(state, machine) if job.replace)
    sections = machine.section_tree.sections_by_name
    return [
        name
        for name in names
        if not (machine.is_person and name in sections and sections[name].kind != "equipment")
    ]


def reset_unit(context: RuleContext, machine: Machine) -> None:
    machine.speed = 0
    for effect in machine.effects:
        is_recoverable = effect.kind == effect_types.DROPPED.id and not machine.is_in_frozen_hand(effect.part)
        if is_recoverable or effect.kind == effect_types.PRONE.id:
            context.remove_effect(machine, effect, "over")


def rate_strength(state: EncounterState, machine: Machine) -> float:
    factors = {"dap": 1 / int(state.get_ruling(rulings.RATIO)), "ddp": 1}
    damages = (
        stats.dice.mean() * factors[stats.scale]
        for stats in machine.stats.weapons
        if not stats.blocker and machine.has_ammo(stats.index)
    )
    body_points = machine.get_body_points()
    points = body_points + LIMB_POINT_WEIGHT * (machine.get_hit_points() - body_points)
    firepower = factors[machine.scale] + machine.actions_per_round * rate_alternative_weapons(damages)
    return points * factors[machine.scale] * firepower


def detach_part(machine: Machine, part: Any) -> Any:
    if isinstance(part, Weapon):
        return replace(part, at="", scale=part.scale or machine.sheet.scale)
    return replace(part, part_of="")


def attach_part(machine: Machine, part: Any, section_name: str) -> Any:
    if not section_name:
        return part
    section = machine.find_section(section_name)
    if not machine.section_points[section.index]:
        raise Refusal(
            "section_destroyed",
            "{unit}'s {section} is destroyed. Replace it first.",
            unit=machine.name,
            section=section.name,
        )
    return replace(part, at=section.name) if isinstance(part, Weapon) else replace(part, part_of=section.name)


WORKSHOP_RULES: Final[WorkshopRules[EncounterState, RuleContext, Machine]] = WorkshopRules(
    default_skill=60,
    skill_range=(0, 1000),
    plan_step=plan_step,
    estimate_work=estimate_work,
    list_lost_parts=list_lost_parts,
    replace_part=refit.replace_part,
    get_fitting_hours=lambda machine, skill, facility: 0 if machine.is_person else FITTING_HOURS,
    get_ammo=lambda machine: machine.ammo,
    reset_unit=reset_unit,
    rate_strength=rate_strength,
    part_fields={"weapon": "weapons", "system": "sections"},
    indexed_fields={"ammo": "weapon", "points": "section"},
    has_sections=True,
    is_removable=lambda part: isinstance(part, Weapon) or part.kind == "equipment",
    detach_part=detach_part,
    remove_weapon_references=remove_form_weapon,
    attach_part=attach_part,
)
