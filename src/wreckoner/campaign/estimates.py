"""The cost of each queued job and the time at which it will be finished, computed without rolling."""

import math
from collections import Counter, defaultdict

from wreckoner.campaign.calendar import get_wages_due, plan_assigned_task
from wreckoner.campaign.formatting import HOURS_PER_DAY, format_credits_range, format_hours_range
from wreckoner.campaign.records import Job, Technician, WorkScope
from wreckoner.campaign.reports import JobStatus
from wreckoner.campaign.state import CampaignState
from wreckoner.campaign.tasks import TaskPlanner
from wreckoner.engine.game import Estimate
from wreckoner.engine.workshop import RandomQuantity, WorkEstimate
from wreckoner.errors import Refusal

DEVIATION_COUNT = 2  # an unlimited range is reported up to this many standard deviations above its mean


def convert_quantity(quantity: RandomQuantity, offset: float = 0) -> Estimate:
    high = quantity.high
    if math.isinf(high):
        high = math.ceil(quantity.mean + DEVIATION_COUNT * math.sqrt(quantity.variance))
    return Estimate(*(round(max(0, value + offset), 4) for value in (quantity.low, quantity.mean, high)))


class QueueEstimator:
    """Estimates jobs in queue order. Each estimate accounts for the previously added jobs."""

    def __init__(self, state: CampaignState) -> None:
        self.state = state
        self.technicians = {technician.id: technician for technician in state.company.technicians}
        self.queue_hours: defaultdict[str, RandomQuantity] = defaultdict(RandomQuantity)
        self._used_stock: Counter[str] = Counter()
        self._done_fractions: defaultdict[tuple[str, WorkScope], float] = defaultdict(float)
        self._committed_credits = 0.0

    def create_workbench(self, unit_id: str, technician: Technician) -> TaskPlanner:
        state = self.state
        return TaskPlanner(state, state.create_encounter_state([state.restore_unit(unit_id)]), technician)

    def estimate_work(
        self, workbench: TaskPlanner, job: Job, is_trial: bool = False
    ) -> tuple[WorkEstimate, Refusal | None]:
        """Return the estimate of the feasible work in `job`, and the first `Refusal` of any blocked work."""
        used_stock = self._used_stock.copy() if is_trial else self._used_stock
        total, first_refusal = WorkEstimate(), None
        if job.refit is not None:
            try:
                return workbench.estimate_refit(job.refit, used_stock), None
            except Refusal as refusal:
                return total, refusal
        for scope in job.scopes:
            if (fraction := 1 - self._done_fractions[job.unit_id, scope]) <= 0:
                continue
            try:
                estimate = workbench.estimate_scope(scope, used_stock) or WorkEstimate()
            except Refusal as refusal:
                first_refusal = first_refusal or refusal
                continue
            hours = estimate.hours * fraction
            if job.max_hours is not None:
                available_hours = max(0, job.max_hours - job.hours_spent - total.hours.mean)
                if hours.mean > available_hours:
                    fraction *= available_hours / hours.mean
                    hours = RandomQuantity.from_constant(available_hours)
            total += WorkEstimate(hours, estimate.credits * fraction)
            if not is_trial:
                self._done_fractions[job.unit_id, scope] += fraction
        return total, first_refusal

    def add_job(self, job: Job) -> JobStatus:
        state, technician = self.state, self.technicians[job.technician_id]
        workbench = self.create_workbench(job.unit_id, technician)
        estimate, refusal = self.estimate_work(workbench, job)
        is_stalled = False
        try:
            plan_assigned_task(workbench, job, technician)
        except Refusal as current_refusal:
            # A refit may depend on a job ahead of it, which it was checked against when it was queued.
            if job.refit is None or not self._has_earlier_refit(job) or self._is_external(current_refusal):
                refusal, is_stalled = current_refusal, True
        progress = min(job.progress, estimate.hours.low)
        if not is_stalled:
            self.queue_hours[technician.id] += estimate.hours + RandomQuantity.from_constant(-progress)
            self._committed_credits += estimate.credits.mean
        ready_in = convert_quantity(self.queue_hours[technician.id])
        refusal = refusal or self._check_funds(estimate, ready_in.mean)
        has_money = state.company.credits is not None
        status = JobStatus(
            number=job.number,
            unit=workbench.unit.name,
            unit_id=job.unit_id,
            technician=technician.name,
            label=job.label,
            hours=convert_quantity(estimate.hours, -progress),
            credits=convert_quantity(estimate.credits) if has_money else None,
            ready_in=None if refusal else ready_in,
            waiting=str(refusal or ""),
            waiting_code=refusal.code if refusal else "",
            unpriced_items=list(dict.fromkeys(workbench.unpriced_items)) if has_money else [],
        )
        status.text = _format_job(status, is_stalled)
        return status

    def _has_earlier_refit(self, job: Job) -> bool:
        return any(other.refit and other.number < job.number for other in self.state.company.jobs)

    def _is_external(self, refusal: Refusal) -> bool:
        return refusal.code not in ("part_not_in_stock", "budget_exceeded", "unknown_name", "invalid_input")

    def _check_funds(self, estimate: WorkEstimate, hours: float) -> Refusal | None:
        """Return a refusal if the expected cost of the jobs so far, with wages, exceeds the funds."""
        company = self.state.company
        if company.credits is None:
            return None
        last_time = company.time + max(0, hours - 1 / HOURS_PER_DAY)
        wages = sum(get_wages_due(technician, last_time) for technician in company.technicians)
        shortfall = round(self._committed_credits + wages - max(0, company.credits))
        if shortfall <= 0 or not (estimate.credits.mean or wages):
            return None
        return Refusal(
            "insufficient_funds",
            "The funds are about {amount:,} credits short of finishing it.",
            amount=shortfall,
        )


def _format_job(job: JobStatus, is_stalled: bool) -> str:
    if job.ready_in is not None:
        text = f"ready in {format_hours_range(job.ready_in)}" if job.ready_in.high else "takes no time"
    else:
        text = "waiting" if is_stalled else f"{format_hours_range(job.hours)} of work"
    if job.credits is not None and job.credits.high:
        text += f", for {format_credits_range(job.credits)}"
    return f"{text}. {job.waiting}" if job.waiting else text


def estimate_jobs(state: CampaignState) -> list[JobStatus]:
    estimator = QueueEstimator(state)
    return [estimator.add_job(job) for job in state.company.jobs]
