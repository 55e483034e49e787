"""The commands for technicians and their queues."""

from collections.abc import Sequence

from wreckoner.campaign import commands, stores
from wreckoner.campaign.calendar import get_wages_due, run_task
from wreckoner.campaign.context import CampaignContext
from wreckoner.campaign.estimates import QueueEstimator, estimate_jobs
from wreckoner.campaign.formatting import format_credits, format_hours
from wreckoner.campaign.records import Job, Technician, WorkScope
from wreckoner.campaign.state import CampaignState
from wreckoner.campaign.tasks import ALL_SCOPES, TaskPlanner
from wreckoner.encounter.storage.records import generate_id
from wreckoner.engine.actions import require_not_destroyed
from wreckoner.engine.clock import format_count
from wreckoner.engine.events import Tone
from wreckoner.engine.game import Game
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal, format_name_list
from wreckoner.validation import scalars
from wreckoner.validation.name_matching import normalize_name, resolve_name

DEFAULT_TECHNICIAN_NAME = "Mechanic"
ANY_FACILITY = "any"
MAX_TECHNICIAN_COUNT = 200
SCOPE_LABELS: dict[WorkScope | None, str] = {
    None: "full repair",
    "ammo": "rearming",
    "hp": "hit points",
    "criticals": "critical damage",
    "parts": "replacement parts",
}


def resolve_facility(game: Game, input_text: str) -> str:
    """Return the facility that matches `input_text`, or an empty string for `ANY_FACILITY`."""
    name = resolve_name(input_text, [ANY_FACILITY, *game.workshop.facilities], "facility", f" in {game.id}")
    return "" if name == ANY_FACILITY else name


def set_facility(context: CampaignContext, command: commands.SetFacilityCommand) -> None:
    facility = context.state.settings.facility = resolve_facility(context.game, command.name)
    context.set_summary(f"The facility is {facility or 'a suitable one'}")
    report_jobs(context, context.company.jobs)


def create_technician(state: CampaignState, name: str = DEFAULT_TECHNICIAN_NAME) -> Technician:
    skill = state.game.workshop.default_skill
    return Technician(id=generate_id(), name=name, skill=skill, paid_until=state.company.time)


def hire_technician(context: CampaignContext, command: commands.HireCommand) -> None:
    company, key = context.company, normalize_name(command.name)
    technician = next((other for other in company.technicians if normalize_name(other.name) == key), None)
    verb = "Hired" if technician is None else "Updated"
    if technician is None:
        if len(company.technicians) >= MAX_TECHNICIAN_COUNT:
            raise Refusal(
                "too_many_technicians", "The maximum is {count} technicians.", count=MAX_TECHNICIAN_COUNT
            )
        company.technicians.append(technician := create_technician(context.state, command.name))
    if command.skill is not None:
        try:
            technician.skill = scalars.parse_integer(command.skill, *context.game.workshop.skill_range)
        except Refusal as refusal:
            raise Refusal("invalid_skill", "{skill:field}: {error}", error=refusal) from None
    if command.wage is not None:
        if not technician.wage:
            technician.paid_until = company.time
        technician.wage = command.wage
    wage_text = f", {format_credits(technician.wage)} a day" if technician.wage else ""
    context.set_summary(f"{verb} {technician.name}: skill {technician.skill}{wage_text}")
    stores.report_skipped_payment(context, command.wage)


def dismiss_technician(context: CampaignContext, command: commands.DismissCommand) -> None:
    company, technician = context.company, context.state.find_technician(command.name)
    company.technicians.remove(technician)
    jobs = [job for job in company.jobs if job.technician_id == technician.id]
    company.jobs = [job for job in company.jobs if job.technician_id != technician.id]
    context.set_summary(f"Dismissed {technician.name}")
    if company.credits is not None and (wages_due := get_wages_due(technician, company.time)):
        context.report(f"{format_credits(wages_due)} of wages stay unpaid", tone="bad")
    if company.technicians:
        assign_jobs(context, jobs, None)
        report_jobs(context, jobs)
    elif jobs:
        context.report(f"Cancelled {format_count(len(jobs), 'job')}, since no technician is left", tone="bad")


def require_technician(context: CampaignContext) -> None:
    if not context.company.technicians:
        context.company.technicians.append(technician := create_technician(context.state))
        context.report(
            f"There was no technician, so {technician.name} joins: skill {technician.skill}, no wage"
        )


def create_job(context: CampaignContext, unit_id: str, scope: WorkScope | None, hours: float | None) -> Job:
    context.company.job_count += 1
    return Job(
        number=context.company.job_count,
        unit_id=unit_id,
        technician_id="",
        label=SCOPE_LABELS[scope] + ("" if hours is None else f" for {format_hours(hours)}"),
        scopes=[scope] if scope else list(ALL_SCOPES),
        max_hours=hours,
    )


def assign_jobs(context: CampaignContext, jobs: Sequence[Job], assignee: Technician | None) -> None:
    """Queue each of `jobs` for `assignee`, or if None, for the technician with the earliest completion."""
    company, estimator = context.company, QueueEstimator(context.state)
    for job in company.jobs if assignee is None else ():
        estimator.add_job(job)
    for job in jobs:
        job.technician_id = (assignee or _select_technician(estimator, job)).id
        company.jobs.append(job)
        if assignee is None:
            estimator.add_job(job)


def _select_technician(estimator: QueueEstimator, job: Job) -> Technician:
    def get_queue_hours(technician: Technician) -> float:
        return estimator.queue_hours[technician.id].mean

    def rank_technician(technician: Technician) -> tuple[bool, float]:
        workbench = estimator.create_workbench(job.unit_id, technician)
        estimate, refusal = estimator.estimate_work(workbench, job, is_trial=True)
        return refusal is not None, get_queue_hours(technician) + estimate.hours.mean

    earliest_by_skill: dict[int, Technician] = {}
    for technician in sorted(estimator.technicians.values(), key=get_queue_hours):
        earliest_by_skill.setdefault(technician.skill, technician)
    return min(earliest_by_skill.values(), key=rank_technician)


def report_jobs(context: CampaignContext, jobs: Sequence[Job]) -> None:
    numbers = {job.number for job in jobs}
    statuses = context.result.jobs = [job for job in estimate_jobs(context.state) if job.number in numbers]
    for job in statuses:
        tone: Tone = "bad" if job.waiting else "plain"
        context.report(f"#{job.number} {job.unit}: {job.label}, by {job.technician}: {job.text}", tone=tone)
    if unpriced_items := dict.fromkeys(name for job in statuses for name in job.unpriced_items):
        context.report(f"Free until a price is set: {format_name_list(unpriced_items)}", tone="quiet")


def needs_work(state: CampaignState, unit: Unit, scopes: Sequence[WorkScope] = ALL_SCOPES) -> bool:
    workbench = TaskPlanner(state, state.create_encounter_state([unit]), create_technician(state))
    return any(map(workbench.has_work, scopes))


def list_workshop_units(state: CampaignState) -> list[Unit]:
    """Return the party's units that are not deployed."""
    return [
        state.restore_unit(id)
        for id, member in state.members.items()
        if not member.is_enemy and id not in state.company.deployments
    ]


def find_workshop_unit(state: CampaignState, name: str) -> Unit:
    member = state.find_party_member(name)
    state.require_undeployed(member.id)
    return state.restore_unit(member.id)


def queue_repairs(context: CampaignContext, command: commands.QueueRepairCommand) -> None:
    state, company = context.state, context.company
    scopes = [command.only] if command.only else list(ALL_SCOPES)
    targets = [find_workshop_unit(state, member.name) for member in state.find_members(command.units)]
    for unit in targets:
        require_not_destroyed(unit, "repaired")
        if not needs_work(state, unit, scopes):
            remedy = " People heal as time passes." if unit.is_person else ""
            raise Refusal(
                "nothing_to_repair", "{unit} needs no such work.{remedy}", unit=unit.name, remedy=remedy
            )
    if not targets:
        covered_ids = {
            job.unit_id for job in company.jobs if {*job.scopes} >= {*scopes} and not job.max_hours
        }
        targets = [
            u for u in list_workshop_units(state) if u.id not in covered_ids and needs_work(state, u, scopes)
        ]
        targets.sort(key=lambda unit: needs_work(state, unit, ALL_SCOPES[1:]))  # rearming alone takes no time
    if not targets:
        raise Refusal("nothing_to_repair", "No unit needs work that is not queued already.")
    assignee = state.find_technician(command.by) if command.by else None
    require_technician(context)
    jobs = {unit.id: create_job(context, unit.id, command.only, command.hours) for unit in targets}
    remaining_jobs = []
    for job in company.jobs:  # a new job replaces the unit's jobs whose work it includes
        if job.unit_id in jobs and not (job.refit or command.hours) and {*job.scopes} <= {*scopes}:
            jobs[job.unit_id].progress += job.progress
        else:
            remaining_jobs.append(job)
    company.jobs = [] if command.first else remaining_jobs
    assign_jobs(context, list(jobs.values()), assignee)
    company.jobs += remaining_jobs if command.first else []
    context.set_summary(f"Queued work on {format_name_list(unit.name for unit in targets)}")
    report_jobs(context, list(jobs.values()))


def rearm_units(context: CampaignContext, command: commands.RearmCommand) -> None:
    state, rearmed_names = context.state, []
    targets = [find_workshop_unit(state, member.name) for member in state.find_members(command.units)]
    for unit in targets or list_workshop_units(state):
        rule_context = context.create_rule_context([unit])
        workbench = TaskPlanner(state, rule_context.state, create_technician(state))
        try:
            while task := workbench.plan_task("ammo"):
                run_task(context, rule_context, task, f"Ammunition for {unit.name}")
                rearmed_names.append(unit.name)
        except Refusal as refusal:
            context.report(f"{unit.name} is not full: {refusal}", tone="bad")
        state.store_unit(unit)
    context.set_summary(f"Rearmed {format_name_list(dict.fromkeys(rearmed_names)) or 'nothing'}")


def cancel_jobs(context: CampaignContext, command: commands.CancelJobCommand) -> None:
    state, company = context.state, context.company
    jobs = [job for job in company.jobs if str(job.number) == command.job.removeprefix("#")]
    if not jobs and not command.job.removeprefix("#").isdecimal():
        (member,) = state.find_members([command.job])
        jobs = [job for job in company.jobs if job.unit_id == member.id]
    if not jobs:
        raise Refusal(
            "unknown_job",
            "There is no job for {job:quote}. The jobs are: {jobs:list}.",
            job=command.job,
            jobs=[f"{job.number} ({state.members[job.unit_id].name})" for job in company.jobs] or ["none"],
        )
    company.jobs = [job for job in company.jobs if job not in jobs]
    labels = (f"{state.members[job.unit_id].name}: {job.label}" for job in jobs)
    context.set_summary(f"Cancelled {format_name_list(labels)}")
