"""The work budget of exact odds. Enumeration stops as soon as it is projected to exceed the budget."""

from typing import Final

CHECKS_PER_BUDGET: Final = 100
ESTIMATE_TOLERANCE_FACTOR: Final = 2  # a projection is inexact, so it must exceed the budget by this factor


class BudgetExceededError(Exception):
    """Raised when the projected work of an exact odds calculation exceeds its budget."""


class WorkBudget:
    """Tracks one step, which starts after `initial_run_count` runs, from each of `state_count` states."""

    def __init__(self, max_run_count: int, initial_run_count: int, state_count: int) -> None:
        self.max_run_count = max_run_count
        self.initial_run_count = initial_run_count
        self.state_count = state_count
        self.completed_state_count = 0
        self.next_check_run = initial_run_count

    def check_budget(self, run_count: int, progress: float) -> None:
        """Raise `BudgetExceededError` if over budget. `progress` is the completed fraction of this state."""
        step_run_count = run_count - self.initial_run_count
        can_estimate = self.completed_state_count >= 8 or 10 * step_run_count > self.max_run_count
        allowed_run_count = (
            (ESTIMATE_TOLERANCE_FACTOR * self.max_run_count - self.initial_run_count)
            * (self.completed_state_count + progress)
            / self.state_count
        )
        if run_count > self.max_run_count or (can_estimate and step_run_count > allowed_run_count):
            raise BudgetExceededError
        self.next_check_run = min(self.max_run_count, run_count + self.max_run_count // CHECKS_PER_BUDGET)
