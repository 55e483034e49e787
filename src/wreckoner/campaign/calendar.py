"""Advances the campaign's clock: repair work, wages, timers and rest (H3).

The simulation is event-driven, so its run time depends on the number of steps and not on the duration.
"""

import heapq
from collections import defaultdict

from wreckoner.campaign import stores, units
from wreckoner.campaign.commands import AdvanceCommand
from wreckoner.campaign.context import CampaignContext
from wreckoner.campaign.formatting import (
    EPSILON_HOURS,
    HOURS_PER_DAY,
    MAX_PERIOD_HOURS,
    format_credits,
    format_hours,
    format_time,
    parse_hours,
)
from wreckoner.campaign.records import Job, Technician
from wreckoner.campaign.tasks import JobStep, TaskPlanner
from wreckoner.encounter.recording_context import RecordingContext
from wreckoner.engine.events import EffectRemoved
from wreckoner.engine.people import apply_rest
from wreckoner.engine.turns import expire_due_effects
from wreckoner.errors import Refusal

SECONDS_PER_HOUR = 3600


def get_wages_due(technician: Technician, time: float) -> int:
    """Return the unpaid wages of `technician` for the whole days up to `time`."""
    return technician.wage * max(0, int((time + EPSILON_HOURS - technician.paid_until) // HOURS_PER_DAY))


def pay_wages(context: CampaignContext, time: float) -> None:
    """Pay the wages due at `time`. If the funds are too low, pay the earliest days first."""
    company = context.company

    def pay_technician(technician: Technician, amount: int) -> None:
        context.record_transaction("wages", f"Wages of {technician.name}", -amount)
        technician.paid_until += amount // technician.wage * HOURS_PER_DAY

    while company.credits is not None:
        payable = [t for t in company.technicians if t.wage <= company.credits and get_wages_due(t, time)]
        if sum(get_wages_due(technician, time) for technician in payable) <= max(0, company.credits):
            for technician in payable:
                pay_technician(technician, get_wages_due(technician, time))
            return
        earliest = min(payable, key=lambda technician: technician.paid_until)
        pay_technician(earliest, earliest.wage)


def plan_assigned_task(workbench: TaskPlanner, job: Job, technician: Technician) -> JobStep | None:
    """Return the next `Task` of `job`, or None if `job` is complete. Raise `Refusal` if it is blocked."""
    company = workbench.state.company
    if job.unit_id in company.deployments:
        raise Refusal("unit_deployed", "{unit} is deployed.", unit=workbench.unit.name)
    # Wages that fall due at this instant do not stop a step that ends at it.
    if company.credits is not None and (
        wages_due := get_wages_due(technician, company.time - 2 * EPSILON_HOURS)
    ):
        raise Refusal(
            "wages_unpaid", "{name} is owed {amount}.", name=technician.name, amount=format_credits(wages_due)
        )
    if job.max_hours is not None and job.hours_spent >= job.max_hours - EPSILON_HOURS and job.hours_spent:
        return None
    return workbench.plan_job_task(job)


def run_task(
    context: CampaignContext, rule_context: RecordingContext, task: JobStep, description: str
) -> int:
    """Roll and apply `task`, record the payment, and return the cost in credits."""
    stores.remove_stock(context.company, task.item_name, task.item_count)
    has_succeeded = task.roll_check is None or task.roll_check(rule_context)
    cost = task.credits + ((task.apply(rule_context) or 0) if has_succeeded else 0)
    rule_context.events.clear()
    context.record_transaction("repairs", description, -cost)
    return cost


class JobScheduler:
    """Runs all technicians' queues concurrently. A blocked job is skipped."""

    def __init__(self, context: CampaignContext) -> None:
        self.context = context
        self.company = company = context.company
        self._rule_contexts: dict[str, RecordingContext] = {}  # by unit id
        self._queues: defaultdict[str, list[Job]] = defaultdict(list)
        for job in company.jobs:
            self._queues[job.technician_id].append(job)
        self._refusals: dict[int, Refusal] = {}  # by job number
        self._finished_numbers: set[int] = set()
        self._active_jobs: dict[int, tuple[Job, float]] = {}  # by technician index, with its start time
        self._step_ends = [(company.time, index) for index in range(len(company.technicians))]  # a heap

    def _create_workbench(self, job: Job, technician: Technician) -> TaskPlanner:
        context = self.context
        if job.unit_id not in self._rule_contexts:
            unit = context.state.restore_unit(job.unit_id)
            self._rule_contexts[job.unit_id] = context.create_rule_context([unit])
        return TaskPlanner(context.state, self._rule_contexts[job.unit_id].state, technician)

    def _record_progress(self, index: int) -> None:
        if index in self._active_jobs:
            job, start_time = self._active_jobs.pop(index)
            job.progress += self.company.time - start_time

    def _advance_queue(self, index: int) -> None:
        """Complete the due steps of the technician at `index`, and start that technician's next step."""
        technician = self.company.technicians[index]
        self._record_progress(index)
        queue = self._queues[technician.id]
        while job := next((job for job in queue if job.number not in self._refusals), None):
            workbench = self._create_workbench(job, technician)
            try:
                task = plan_assigned_task(workbench, job, technician)
            except Refusal as refusal:
                self._refusals[job.number] = refusal
                continue
            if task is None:
                self._finish_job(job, workbench, technician)
            elif task.hours > job.progress + EPSILON_HOURS:
                self._active_jobs[index] = job, self.company.time
                heapq.heappush(self._step_ends, (self.company.time + task.hours - job.progress, index))
                return
            else:
                description = f"Work on {workbench.unit.name}"
                job.credits_spent += run_task(
                    self.context, self._rule_contexts[job.unit_id], task, description
                )
                job.progress, job.hours_spent = (
                    max(0, job.progress - task.hours),
                    job.hours_spent + task.hours,
                )
                if job.refit is not None:
                    job.refit = None
                    self._retry_waiting_jobs(index)

    def _retry_waiting_jobs(self, working_index: int) -> None:
        """Retry the blocked jobs of idle technicians, since a refit may have freed a part or a capacity."""
        self._refusals.clear()
        busy_indexes = {working_index, *(index for _, index in self._step_ends)}
        for index in range(len(self.company.technicians)):
            if index not in busy_indexes:
                heapq.heappush(self._step_ends, (self.company.time, index))

    def _finish_job(self, job: Job, workbench: TaskPlanner, technician: Technician) -> None:
        self._queues[technician.id].remove(job)
        self._finished_numbers.add(job.number)
        has_cost = self.company.credits is not None and job.credits_spent
        cost_text = f", {format_credits(job.credits_spent)}" if has_cost else ""
        self.context.report(
            f"{format_time(self.company.time)}: {technician.name} finished {workbench.unit.name}: {job.label}"
            f" ({format_hours(job.hours_spent)}{cost_text})",
            tone="good",
        )

    def run(self, end_time: float, stops_when_idle: bool) -> None:
        company, state = self.company, self.context.state
        while self._step_ends and self._step_ends[0][0] <= end_time + EPSILON_HOURS:
            time, index = heapq.heappop(self._step_ends)
            company.time = min(time, end_time)
            pay_wages(self.context, company.time - 2 * EPSILON_HOURS)
            self._advance_queue(index)
        if self._step_ends or not stops_when_idle:
            company.time = end_time
        for index in list(self._active_jobs):
            self._record_progress(index)
        company.time = round(company.time, 9)
        company.jobs = [job for job in company.jobs if job.number not in self._finished_numbers]
        for rule_context in self._rule_contexts.values():
            state.store_unit(rule_context.state.units[0])

    def list_refusals(self) -> list[tuple[Job, Refusal]]:
        return [
            (job, self._refusals[job.number]) for job in self.company.jobs if job.number in self._refusals
        ]


def _rest_units(context: CampaignContext, start_time: float) -> None:
    """Apply timers and rest to every undeployed unit, from `start_time` to `company.time`."""
    state, game = context.state, context.game
    start_round, end_round = (
        round(time * SECONDS_PER_HOUR / game.round_seconds) for time in (start_time, context.company.time)
    )
    round_count = end_round - start_round
    for unit_id, member in list(state.members.items()):
        if unit_id in context.company.deployments:
            continue
        unit = state.restore_unit(unit_id)
        rule_context, occupants = context.create_rule_context([unit]), units.get_occupants(game, unit)
        rule_context.state.round += round_count
        expire_due_effects(rule_context)
        unit.shift_timers(-round_count)
        unit = rule_context.state.units[0] = units.reset_unit(rule_context, unit)
        apply_rest(rule_context, round_count)
        state.store_unit(unit)
        if member.is_enemy:
            continue
        for event in rule_context.events:
            if isinstance(event, EffectRemoved):
                context.report(f"{unit.name}: no longer {event.effect.label}")
        for id, person in units.get_occupants(game, unit).items():
            if (healed_points := person.hp - occupants[id].hp) > 0:
                name = person.name if unit.is_person else f"{person.name} ({unit.name})"
                context.report(
                    f"{name} healed {healed_points:,}: {person.hp:,}/{person.max_hp:,}", tone="good"
                )


def advance_time(context: CampaignContext, command: AdvanceCommand) -> None:
    company, start_time = context.company, context.company.time
    if not command.time and not company.jobs:
        raise Refusal("no_jobs", "No work is queued. Give a time, such as '3 days'.")
    scheduler = JobScheduler(context)
    scheduler.run(
        start_time + (parse_hours(command.time) if command.time else MAX_PERIOD_HOURS), not command.time
    )
    pay_wages(context, company.time)
    _rest_units(context, start_time)
    for job, refusal in scheduler.list_refusals():
        context.report(f"{context.state.members[job.unit_id].name} waits: {refusal}", tone="bad")
    for technician in company.technicians if company.credits is not None else ():
        if wages_due := get_wages_due(technician, company.time):
            context.report(
                f"{technician.name} is owed {format_credits(wages_due)}, and stops work", tone="bad"
            )
    if unfinished_count := len(company.jobs) - len(scheduler.list_refusals()):
        context.report(f"Jobs still in the queues: {unfinished_count:,}", tone="quiet")
    context.set_summary(f"{format_time(company.time)}, after {format_hours(company.time - start_time)}")
