"""Proposes a repair order that aims to maximize fighting strength at a deadline.

The search is greedy: each iteration selects, over all units and scopes, the steps with the highest strength
gain per fraction of the available hours and credits. Each step uses its mean result and expected duration.
"""

import heapq
import math
from collections import Counter
from copy import copy
from random import Random
from typing import NamedTuple

from wreckoner.campaign import stores, units, workshop
from wreckoner.campaign.calendar import get_wages_due
from wreckoner.campaign.commands import PlanCommand
from wreckoner.campaign.context import CampaignContext
from wreckoner.campaign.estimates import QueueEstimator
from wreckoner.campaign.formatting import EPSILON_HOURS, format_hours, parse_hours
from wreckoner.campaign.records import Job, Technician, WorkScope
from wreckoner.campaign.reports import PlanReport
from wreckoner.campaign.tasks import ALL_SCOPES, TaskPlanner
from wreckoner.dice import Group
from wreckoner.encounter.input_resolver import InputResolver
from wreckoner.encounter.recording_context import RecordingContext
from wreckoner.encounter.storage.records import Answer, InputOptions, Question
from wreckoner.engine.unit import DESTROYED, Unit
from wreckoner.errors import Refusal, format_name_list


class MeanResolver(InputResolver):
    def resolve_roll(self, question: Question, group: Group, uses_real_dice: bool) -> Answer:
        return question.create_answer(math.ceil((group.low + group.high) / 2), "app")


class RepairIncrement(NamedTuple):
    """The shortest step sequence in one scope that increases strength, and the resulting unit."""

    unit: Unit
    technician: Technician
    scope: WorkScope
    hours: float
    credits: int
    gain: float
    used_items: Counter[str]
    completes_scope: bool


class RepairPlanner:
    """A greedy repair planner. It temporarily mutates the credits and stores of `context`."""

    def __init__(self, context: CampaignContext, deadline_hours: float) -> None:
        self.state, self.company, self.game = context.state, context.company, context.game
        self.units = {unit.id: unit for unit in workshop.list_workshop_units(self.state)}
        self._encounter_state = self.state.create_encounter_state()
        self._resolver = MeanResolver(InputOptions(), Random())
        self._deadline_hours = deadline_hours
        self.free_hours = {technician.id: deadline_hours for technician in self.company.technicians}
        self._assignees: dict[tuple[str, WorkScope], Technician] = {}
        self.hours: dict[tuple[str, WorkScope, str], float] = {}  # by unit id, scope and technician id
        self.completed: set[tuple[str, WorkScope]] = set()

    def rate_party(self) -> float:
        return sum(units.rate_strength(self._encounter_state, unit) for unit in self.units.values())

    def _find_scope_increment(
        self, unit: Unit, scope: WorkScope, technician: Technician
    ) -> RepairIncrement | None:
        state, company = self._encounter_state, self.company
        state.units = [unit]
        workbench, strength = TaskPlanner(self.state, state, technician), units.rate_strength(state, unit)
        if not workbench.has_work(scope):
            return None
        trial_unit = state.units[0] = units.create_unit_with_identity(
            self.game, unit, unit.base_sheet, unit.dump_state()
        )
        rule_context = RecordingContext(state, self._resolver)
        hours, credits, used_items = 0.0, 0, Counter[str]()
        try:
            while task := workbench.plan_task(scope):
                hours += task.hours / task.success_rate
                credits += round(task.credits / task.success_rate) + (task.apply(rule_context) or 0)
                used_items[task.item_name] += task.item_count
                is_over_budget = company.credits is not None and credits > max(0, company.credits)
                if hours > self.free_hours[technician.id] + EPSILON_HOURS or is_over_budget:
                    return None
                if (gain := units.rate_strength(state, trial_unit) - strength) > 0:
                    is_complete = not workbench.has_work(scope)
                    return RepairIncrement(
                        trial_unit, technician, scope, hours, credits, gain, used_items, is_complete
                    )
        except Refusal:
            return None
        return None

    def _find_increment(self, unit: Unit, scope: WorkScope) -> RepairIncrement | None:
        """Return an increment by the assignee of `scope`, or else by the technician who finishes first."""
        assignee = self._assignees.get((unit.id, scope))
        if assignee and (increment := self._find_scope_increment(unit, scope, assignee)):
            return increment
        ranked_technicians = sorted(self.company.technicians, key=lambda t: self.free_hours[t.id])
        candidates = {technician.skill: technician for technician in ranked_technicians}.values()
        increments = filter(
            None, (self._find_scope_increment(unit, scope, technician) for technician in candidates)
        )
        return max(increments, key=lambda i: self.free_hours[i.technician.id] - i.hours, default=None)

    def _find_best_increment(self, unit_id: str, budget: int) -> tuple[float, RepairIncrement] | None:
        """Return `(cost per strength point, increment)` with the lowest cost for `unit_id`, or None."""
        total_hours = self._deadline_hours * len(self.free_hours)
        increments = filter(None, (self._find_increment(self.units[unit_id], s) for s in ALL_SCOPES))
        ratings = (
            ((i.hours / total_hours + (budget and i.credits / budget)) / i.gain, i) for i in increments
        )
        return min(ratings, key=lambda rating: rating[0], default=None)

    def _accept_increment(self, increment: RepairIncrement) -> None:
        unit_id, technician = increment.unit.id, increment.technician
        self.units[unit_id] = increment.unit
        self.free_hours[technician.id] -= increment.hours
        if self.company.credits is not None:
            self.company.credits -= increment.credits
        for item_name, count in increment.used_items.items():
            stores.remove_stock(self.company, item_name, count)
        self._assignees[unit_id, increment.scope] = technician
        key = unit_id, increment.scope, technician.id
        self.hours[key] = self.hours.get(key, 0) + increment.hours
        if increment.completes_scope:
            self.completed.add((unit_id, increment.scope))

    def run(self, reserved_credits: int) -> None:
        company = self.company
        credits, items = company.credits, company.stores
        company.stores = [copy(item) for item in items]
        company.credits = None if credits is None else credits - reserved_credits
        budget = max(0, company.credits or 0)
        heap = [(-math.inf, index, unit_id) for index, unit_id in enumerate(self.units)]
        while heap:  # a stored rating may be stale, so it is computed again before it is accepted
            _, index, unit_id = heapq.heappop(heap)
            if best := self._find_best_increment(unit_id, budget):
                rating, increment = best
                if not heap or rating <= heap[0][0]:
                    self._accept_increment(increment)
                    rating = -math.inf
                heapq.heappush(heap, (rating, index, unit_id))
        company.credits, company.stores = credits, items


def _rate_repaired_party(context: CampaignContext) -> float:
    """Return the party's total strength when fully repaired, excluding wrecks and unpiloted machines."""
    game, state = context.game, context.state.create_encounter_state()
    return sum(
        units.rate_strength(state, game.create_unit(unit.name, unit.base_sheet))
        for unit in workshop.list_workshop_units(context.state)
        if unit.get_operational_state() != DESTROYED
        and unit.get_pilot_hit_points()
        and not unit.is_pilot_outside()
    )


def _create_jobs(context: CampaignContext, planner: RepairPlanner) -> list[Job]:
    """Return one job for each unit, scope and technician, in the order in which they were first chosen."""
    jobs, last_keys = [], {key[:2]: key for key in planner.hours}
    for key, hours in planner.hours.items():
        unit_id, scope, technician_id = key
        is_unlimited = scope == "ammo" or (key[:2] in planner.completed and last_keys[key[:2]] == key)
        job = workshop.create_job(context, unit_id, scope, None if is_unlimited else round(hours, 4))
        job.technician_id = technician_id
        jobs.append(job)
    return sorted(jobs, key=lambda job: job.scopes != ["ammo"])


def plan_repairs(context: CampaignContext, command: PlanCommand) -> None:
    company, deadline_hours = context.company, parse_hours(command.deadline)
    workshop.require_technician(context)
    planner = RepairPlanner(context, deadline_hours)
    replaced_jobs = [job for job in company.jobs if job.refit is None and job.unit_id in planner.units]
    company.jobs = [job for job in company.jobs if job.refit is not None or job.unit_id not in planner.units]
    estimator = QueueEstimator(context.state)  # queued refits stay, and come first
    refit_costs = [estimator.add_job(job).credits for job in company.jobs if job.unit_id in planner.units]
    for technician_id, hours in estimator.queue_hours.items():
        planner.free_hours[technician_id] -= hours.mean
    wages = sum(
        get_wages_due(technician, company.time + deadline_hours) for technician in company.technicians
    )
    strength_before = planner.rate_party()
    planner.run(wages + round(sum(cost.mean for cost in refit_costs if cost)))
    planned_jobs = _create_jobs(context, planner)
    company.jobs += planned_jobs
    unfinished_ids = [id for id, unit in planner.units.items() if workshop.needs_work(context.state, unit)]
    later_jobs = [workshop.create_job(context, unit_id, None, None) for unit_id in unfinished_ids]
    workshop.assign_jobs(context, later_jobs, None)
    first_jobs = {
        job.unit_id: job for job in reversed([*planned_jobs, *later_jobs]) if job.scopes != ["ammo"]
    }
    for job in replaced_jobs:
        if job.unit_id in first_jobs:
            first_jobs[job.unit_id].progress += job.progress
    full_strength = max(_rate_repaired_party(context), planner.rate_party()) or 1
    plan = context.result.plan = PlanReport(
        deadline_hours=deadline_hours,
        strength_before=strength_before / full_strength,
        strength_after=planner.rate_party() / full_strength,
    )
    context.set_summary(
        f"Plan for {format_hours(deadline_hours)}: strength from {plan.strength_before:.0%} "
        f"to about {plan.strength_after:.0%}"
    )
    workshop.report_jobs(context, planned_jobs)
    if later_jobs:
        names = format_name_list(planner.units[unit_id].name for unit_id in unfinished_ids)
        context.report(f"Queued after that: the remaining work on {names}", tone="quiet")
