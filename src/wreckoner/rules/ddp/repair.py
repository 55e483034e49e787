"""The repair of effects (P21) and of section points (P25)."""

import math

from wreckoner.dice import Dice, parse
from wreckoner.engine import actions, message_templates
from wreckoner.engine.actions import require_not_destroyed
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Effect
from wreckoner.engine.events import PointsRestored, RepairBilled, RepairOutcome
from wreckoner.engine.game import Estimate, RepairCost, collect_effect_types
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import RepairJob
from wreckoner.engine.unit import DESTROYED
from wreckoner.errors import Refusal, format_name_list
from wreckoner.rules.ddp import effect_types, rulings
from wreckoner.rules.ddp.commands import RepairCommand
from wreckoner.rules.ddp.message_templates import REPAIR_INCOMPLETE
from wreckoner.rules.ddp.section_tree import SectionNode
from wreckoner.rules.ddp.unit import Machine

EFFECT_TYPES = collect_effect_types(effect_types)
REPLACEABLE_TYPE_IDS = (effect_types.SECTION_LOST.id, effect_types.WEAPON_DESTROYED.id)
JOB_HOURS_TEXT = "1 for each attempt"


def get_effect_location(effect: Effect) -> tuple[bool, str]:
    """Return whether `effect` is on a weapon, and its part name, since a section can have the same name."""
    return effect.kind in EFFECT_TYPES and EFFECT_TYPES[effect.kind].part_type == "weapon", effect.part


def list_repairable_effects(machine: Machine) -> list[Effect]:
    """Return the repairable effects: permanent ones, oldest first, and then temporary ones."""
    if not machine.effects or machine.get_operational_state() == DESTROYED:
        return []
    destroyed_locations = {
        get_effect_location(effect) for effect in machine.effects if effect.kind in REPLACEABLE_TYPE_IDS
    }
    repairable_effects = [
        candidate
        for candidate in machine.effects
        if candidate.kind in EFFECT_TYPES
        and get_effect_location(candidate) not in destroyed_locations
        and _can_repair_type(machine, candidate)
    ]
    return sorted(repairable_effects, key=_is_temporary)


def _can_repair_type(machine: Machine, effect: Effect) -> bool:
    """P24: return whether the effect type is repairable; prone and a frozen hand's dropped weapon are not."""
    if effect.kind == effect_types.DROPPED.id:
        return not machine.is_in_frozen_hand(effect.part)
    return effect.kind != effect_types.PRONE.id


def _is_temporary(effect: Effect) -> bool:
    return effect.ends is not None or effect.actions > 0 or effect.kind == effect_types.DROPPED.id


def get_repair_penalty(effect: Effect) -> int:
    """P11: return the penalty, in percent, to an attempt to repair `effect`."""
    return effect.amount if effect.kind == effect_types.TARGETING_OFFLINE.id else 0


def get_repair_dice(state: EncounterState) -> Dice | None:
    """P25: return the dice for the points restored by a successful attempt, or None if the ruling is off."""
    value = state.get_ruling(rulings.REPAIR_POINTS)
    return None if value == "off" else parse(value)


def get_missing_points(machine: Machine, section: SectionNode) -> int:
    return section.max_points - machine.section_points[section.index]


def list_repairable_sections(state: EncounterState, machine: Machine) -> list[SectionNode]:
    """Return the damaged sections above 0 points, body first. A person's body is healed, not repaired."""
    if get_repair_dice(state) is None or machine.get_operational_state() == DESTROYED:
        return []
    sections = [
        section
        for section in machine.section_tree.sections
        if 0 < machine.section_points[section.index] < section.max_points
        and not (machine.is_person and section.kind == "body")
    ]
    return sorted(sections, key=lambda section: section.kind != "body")


def list_jobs(state: EncounterState, machine: Machine, command: RepairCommand) -> list[Effect | SectionNode]:
    """Return the remaining repair jobs of `command` in order. Effects with no success chance sort last."""
    jobs: list[Effect | SectionNode] = []
    if command.only != "hp" and not command.at:
        jobs += [effect for effect in list_repairable_effects(machine) if command.effect in (None, effect.id)]
    if command.only != "criticals" and command.effect is None:
        sections = list_repairable_sections(state, machine)
        jobs += [
            section for section in sections if not command.at or section is machine.find_section(command.at)
        ]
    return sorted(jobs, key=lambda job: get_success_percent(job, command.skill) <= 0)


def get_success_percent(job: Effect | SectionNode, skill: int) -> int:
    return skill - get_repair_penalty(job) if isinstance(job, Effect) else skill


def _require_repair_jobs(state: EncounterState, machine: Machine, command: RepairCommand) -> None:
    """Raise `Refusal` if `command` selects no repairable effect or section."""
    require_not_destroyed(machine, "repaired")
    section = machine.find_section(command.at)
    if list_jobs(state, machine, command):
        return
    if command.effect is not None:
        label = actions.get_effect_by_id(machine, command.effect).label
        raise Refusal(
            "effect_not_repairable",
            "{effect:quote} cannot be repaired. Replace its part with {refit:command}, or clear the effect.",
            effect=label,
        )
    if not machine.section_points[section.index]:
        raise Refusal(
            "section_destroyed",
            "{unit}'s {section} is destroyed. Replace it with {refit:command}.",
            unit=machine.name,
            section=section.name,
        )
    if command.only != "criticals" and get_missing_points(machine, section):
        if machine.is_person and section.kind == "body":
            raise Refusal(
                "person_not_repairable",
                "{unit} is a person. Use {heal:command}, or let them rest.",
                unit=machine.name,
            )
        raise Refusal(
            "points_not_repairable",
            "The ruling {ruling} is off. Restore a section's points with {set:command}.",
            ruling=rulings.REPAIR_POINTS.id,
        )
    raise Refusal(
        "nothing_to_repair",
        "{unit} has no such damage that can be repaired. Replace a destroyed part with {refit:command}.",
        unit=machine.name,
    )


def get_job_label(job: Effect | SectionNode) -> str:
    return job.label if isinstance(job, Effect) else job.name


def roll_attempt(context: RuleContext, machine: Machine, job: Effect | SectionNode, skill: int) -> bool:
    return context.roll_percentile(f"Repair ({get_job_label(job)})", get_success_percent(job, skill), machine)


def apply_successful_attempt(context: RuleContext, machine: Machine, job: Effect | SectionNode) -> None:
    if isinstance(job, Effect):
        context.remove_effect(machine, job, "repaired")
    elif (dice := get_repair_dice(context.state)) is not None:
        points = min(context.roll("Points restored", dice, machine), get_missing_points(machine, job))
        machine.section_points[job.index] += points
        context.cite_ruling(rulings.REPAIR_POINTS)
        context.emit_event(
            PointsRestored(points, machine.section_points[job.index], job.name, unit=machine.name)
        )


def repair_unit(context: RuleContext, command: RepairCommand) -> None:
    state = context.state
    machine = state.find_unit(command.target, Machine)
    _require_repair_jobs(state, machine, command)
    context.log_message(message_templates.REPAIRING, machine)
    context.begin_event_group()
    actions.check_hazards(context, 1, command.force, machine)
    hours = success_count = 0
    while hours < command.attempts and (jobs := list_jobs(state, machine, command)):
        if roll_attempt(context, machine, jobs[0], command.skill):
            apply_successful_attempt(context, machine, jobs[0])
            success_count += 1
        actions.advance_repair_time(context, 1, command.force)
        hours += 1
    outcome: RepairOutcome = "partial" if success_count else "failure"
    if success_count and not list_jobs(state, machine, command):
        outcome = "success"
    context.emit_event(RepairBilled(hours, outcome=outcome, unit=machine.name))
    if labels := [job.label for job in list_repair_jobs(state, machine) if job.possible]:
        context.log_message(REPAIR_INCOMPLETE, machine, effects=format_name_list(labels))
    context.end_event_group()


def estimate_repair(state: EncounterState, command: RepairCommand) -> RepairCost:
    """Return the estimated hours for `command`. The mean is approximated from the repair dice mean."""
    machine = state.find_unit(command.target, Machine)
    _require_repair_jobs(state, machine, command)
    actions.check_hazards(RuleContext(state), 1, command.force, machine)
    dice = get_repair_dice(state)
    low = mean = high = 0.0
    for job in list_jobs(state, machine, command):
        # The fewest, the mean and the most successes that the job needs.
        min_count = mean_count = max_count = 1
        if isinstance(job, SectionNode) and dice is not None:
            missing_points = get_missing_points(machine, job)
            min_count, mean_count, max_count = (
                math.ceil(missing_points / points) for points in (dice.high, dice.mean(), dice.low)
            )
        probability = min(1.0, get_success_percent(job, command.skill) / 100)
        low += min_count if probability > 0 else math.inf
        mean += mean_count / probability if probability > 0 else math.inf
        high += max_count if probability == 1 else math.inf
    return RepairCost(Estimate(*(min(hours, command.attempts) for hours in (low, mean, high))))


def estimate_repair_cost(machine: Machine) -> tuple[float, None]:
    """Return one hour for each permanent effect, and no price, which this game does not define."""
    permanent_effects = [effect for effect in list_repairable_effects(machine) if not _is_temporary(effect)]
    return float(len(permanent_effects)), None


def list_repair_jobs(state: EncounterState, machine: Machine) -> list[RepairJob]:
    jobs = [
        RepairJob(effect.label, JOB_HOURS_TEXT, options={"effect": effect.id})
        for effect in list_repairable_effects(machine)
    ]
    for section in list_repairable_sections(state, machine):
        label = f"{section.name} at {machine.section_points[section.index]:,} of {section.max_points:,}"
        jobs.append(RepairJob(label, JOB_HOURS_TEXT, options={"at": section.name}))
    return jobs + [
        RepairJob(
            effect.label,
            "replace it in a refit",
            possible=False,
            replace=_get_replaceable_part(machine, effect),
        )
        for effect in machine.effects
        if effect.kind in REPLACEABLE_TYPE_IDS
    ]


def _get_replaceable_part(machine: Machine, effect: Effect) -> str:
    """Return the part whose replacement removes `effect`: `effect.part`, or its destroyed parent section."""
    if machine.get_operational_state() == DESTROYED:
        return ""
    section_tree = machine.section_tree
    if effect.kind == effect_types.SECTION_LOST.id:
        section = section_tree.sections_by_name[effect.part]
    else:
        section = section_tree.weapon_sections[machine.get_part_names("weapon").index(effect.part)]
    lost_names = [node.name for node in section.get_path_to_root() if not machine.section_points[node.index]]
    return lost_names[-1] if lost_names else effect.part
