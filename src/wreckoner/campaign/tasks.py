"""The next step of a job, and the estimate of all its steps."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from wreckoner.campaign import parts, stores, units
from wreckoner.campaign.context import require_funds
from wreckoner.campaign.records import Job, Refit, Technician, WorkScope
from wreckoner.campaign.state import CampaignState
from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import DESTROYED, Unit
from wreckoner.engine.workshop import RandomQuantity, RepairOrder, WorkEstimate
from wreckoner.errors import Refusal

ALL_SCOPES: tuple[WorkScope, ...] = ("ammo", "hp", "criticals", "parts")


class JobStep(NamedTuple):
    """One atomic step of a job. Its cost is debited on completion."""

    hours: float
    apply: Callable[[RuleContext], int | None]  # changes the unit, and returns any cost that the game sets
    credits: int = 0  # for labour and purchases
    max_game_credits: int = 0
    roll_check: Callable[[RuleContext], bool] | None = None
    success_rate: float = 1
    item_name: str = ""  # what it takes from the stores
    item_count: int = 0


class TaskPlanner:
    """Plans one technician's work on the unit in `encounter_state`, with the campaign's funds and stores."""

    def __init__(self, state: CampaignState, encounter_state: EncounterState, technician: Technician) -> None:
        self.state = state
        self.encounter_state = encounter_state
        self.skill = technician.skill
        self.rules = state.game.workshop
        self.labor_price = state.settings.prices.get(stores.LABOR_PRICE, 0)
        self.unpriced_items: list[str] = []  # what the estimates so far buy without a price

    @property
    def unit(self) -> Unit:
        return self.encounter_state.units[0]

    def _get_price(self, item_name: str) -> int:
        return stores.get_price(self.state.settings, item_name) or 0

    def _get_fitting_hours(self) -> float:
        return self.rules.get_fitting_hours(self.unit, self.skill, self.state.settings.facility)

    def _get_refit_hours(self, refit: Refit) -> float:
        fitting_hours = self._get_fitting_hours()
        return fitting_hours if refit.hours is None else refit.hours

    def _list_missing_shots(self) -> list[tuple[units.Magazine, int]]:
        """Return each non-full magazine with its missing shot count, excluding destroyed weapons."""
        magazines = [m for m in units.list_magazines(self.state.game, self.unit) if m.shots < m.capacity]
        if not magazines or self.unit.get_operational_state() == DESTROYED:
            return []
        lost_parts = self.rules.list_lost_parts(self.encounter_state, self.unit)
        return [(m, m.capacity - m.shots) for m in magazines if m.weapon not in lost_parts]

    # Steps.

    def plan_job_task(self, job: Job) -> JobStep | None:
        """Return the first feasible `Task` of `job`, or None if complete.

        Raise `Refusal` if all are blocked.
        """
        if job.refit is not None:
            return self._plan_refit(job.refit)
        first_refusal = None
        for scope in job.scopes:
            try:
                if task := self.plan_task(scope):
                    return task
            except Refusal as refusal:
                first_refusal = first_refusal or refusal
        if first_refusal is not None:
            raise first_refusal
        return None

    def plan_task(self, scope: WorkScope) -> JobStep | None:
        if scope == "ammo":
            return self._plan_reload()
        if scope == "parts":
            return self._plan_replacement()
        credits = self.state.company.credits
        budget = None if credits is None else credits - self.labor_price
        order = RepairOrder(scope, self.skill, self.state.settings.facility, budget)
        if (step := self.rules.plan_step(self.encounter_state, self.unit, order)) is None:
            return None
        labor_cost = round(step.hours * self.labor_price)
        require_funds(credits, labor_cost + step.max_credits, "The next repair")
        return JobStep(
            step.hours, step.apply, labor_cost, step.max_credits, step.roll_check, step.success_rate
        )

    def _plan_reload(self) -> JobStep | None:
        company, missing_shots = self.state.company, self._list_missing_shots()
        for magazine, shot_count in missing_shots:
            item_name = magazine.item_name
            price, stock_count = self._get_price(item_name), stores.count_stock(company, item_name)
            if price and company.credits is not None:
                shot_count = min(shot_count, stock_count + max(0, company.credits) // price)
            if shot_count:
                stock_count = min(stock_count, shot_count)
                load = partial(self._load_shots, magazine.weapon_index, shot_count)
                cost = (shot_count - stock_count) * price
                return JobStep(0, load, cost, item_name=item_name, item_count=stock_count)
        for magazine, _ in missing_shots:
            item_name = magazine.item_name
            require_funds(company.credits, self._get_price(item_name), f"A shot of {item_name}")
        return None

    def _load_shots(self, weapon_index: int, shot_count: int, context: RuleContext) -> None:
        self.rules.get_ammo(self.unit)[weapon_index] += shot_count

    def _list_spares_needed(self) -> dict[str, str]:
        """Return a mapping from each lost part's name to the item name of its replacement."""
        lost_parts = self.rules.list_lost_parts(self.encounter_state, self.unit)
        return {name: units.get_base_name(self.unit, name) for name in lost_parts}

    def _plan_replacement(self) -> JobStep | None:
        if not (item_names := self._list_spares_needed()):
            return None
        company, hours = self.state.company, self._get_fitting_hours()
        price, part_name = min(
            (0 if stores.count_stock(company, item_name) else self._get_price(item_name), name)
            for name, item_name in item_names.items()
        )
        cost, item_name = price + round(hours * self.labor_price), item_names[part_name]
        require_funds(company.credits, cost, f"A new {item_name}")
        return JobStep(
            hours,
            lambda context: self.rules.replace_part(context, self.unit, part_name),
            cost,
            item_name=item_name,
            item_count=min(1, stores.count_stock(company, item_name)),
        )

    def _plan_refit(self, refit: Refit) -> JobStep:
        company, hours = self.state.company, self._get_refit_hours(refit)
        outcome = parts.apply_refit(self.state.game, self.unit, refit)
        stock_count = min(1, stores.count_stock(company, refit.item_name))
        if refit.needs_stock and not stock_count:
            raise Refusal("part_not_in_stock", "There is no {item} in the stores.", item=refit.item_name)
        cost = refit.cost
        if cost is None:
            price = self._get_price(refit.item_name) if refit.add and not stock_count else 0
            cost = price + round(hours * self.labor_price)
        require_funds(company.credits, cost, "The refit")

        def apply_task(context: RuleContext) -> None:
            if outcome.removed_part:
                parts.stock_part(company, self.encounter_state, self.unit, outcome.removed_part)
            self.encounter_state.units[0] = outcome.unit

        return JobStep(hours, apply_task, cost, item_name=refit.item_name, item_count=stock_count)

    # Estimates. `used_stock` counts the items that earlier work takes, and is updated.

    def _estimate_purchase(self, item_name: str, count: int, used_stock: Counter[str]) -> int:
        stock_count = max(0, stores.count_stock(self.state.company, item_name) - used_stock[item_name])
        used_stock[item_name] += min(count, stock_count)
        if count > stock_count and stores.get_price(self.state.settings, item_name) is None:
            self.unpriced_items.append(item_name)
        return max(0, count - stock_count) * self._get_price(item_name)

    def _create_estimate(self, hours: float, credits: int) -> WorkEstimate:
        credits += round(hours * self.labor_price)
        return WorkEstimate(RandomQuantity.from_constant(hours), RandomQuantity.from_constant(credits))

    def estimate_scope(self, scope: WorkScope, used_stock: Counter[str]) -> WorkEstimate | None:
        """Return the estimate for `scope`, or None if it has no work.

        Raise `Refusal` if the work is blocked.
        """
        if scope == "ammo":
            costs = [
                self._estimate_purchase(magazine.item_name, count, used_stock)
                for magazine, count in self._list_missing_shots()
            ]
            return self._create_estimate(0, sum(costs)) if costs else None
        if scope == "parts":
            if not (lost_parts := self._list_spares_needed().values()):
                return None
            hours = len(lost_parts) * self._get_fitting_hours()
            return self._create_estimate(
                hours, sum(self._estimate_purchase(n, 1, used_stock) for n in lost_parts)
            )
        order = RepairOrder(scope, self.skill, self.state.settings.facility)
        if self.rules.plan_step(self.encounter_state, self.unit, order) is None:
            return None
        estimate = self.rules.estimate_work(self.encounter_state, self.unit, order)
        return WorkEstimate(estimate.hours, estimate.credits + estimate.hours * self.labor_price)

    def estimate_refit(self, refit: Refit, used_stock: Counter[str]) -> WorkEstimate:
        """Return the time and cost estimate for `refit`, including a new weapon's ammunition."""
        hours, part_cost, ammo_cost = self._get_refit_hours(refit), 0, 0
        if refit.add and not refit.needs_stock:
            if refit.cost is None:
                part_cost = self._estimate_purchase(refit.item_name, 1, used_stock)
            ammo_name, capacity = refit.add.name + units.AMMO_SUFFIX, refit.add.fields.get("ammo", 0)
            ammo_cost = self._estimate_purchase(ammo_name, capacity, used_stock)
        if refit.cost is None:
            return self._create_estimate(hours, part_cost + ammo_cost)
        return WorkEstimate(*map(RandomQuantity.from_constant, (hours, refit.cost + ammo_cost)))

    def has_work(self, scope: WorkScope) -> bool:
        try:
            return self.plan_task(scope) is not None
        except Refusal:
            return True
