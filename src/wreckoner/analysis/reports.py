"""Result types of the odds calculator and the simulator. Probabilities and fractions are in [0, 1]."""

from math import sqrt
from typing import Literal

import msgspec

from wreckoner.engine.clock import format_count

Interval = tuple[float, float]
Z_SCORE_95 = 1.959964  # 95% of a normal distribution lies within this many deviations


def compute_wilson_interval(success_count: float, trial_count: int) -> Interval:
    """Return Wilson's 95% interval for a proportion. It has a nonzero width even at 0 and 1."""
    z_squared = Z_SCORE_95 * Z_SCORE_95
    variance = max(0, success_count * (trial_count - success_count)) / trial_count
    center = (success_count + z_squared / 2) / (trial_count + z_squared)
    half_width = Z_SCORE_95 * sqrt(variance + z_squared / 4) / (trial_count + z_squared)
    low = center - half_width if success_count > 0 else 0.0
    high = center + half_width if success_count < trial_count else 1.0
    return low, high


def format_percent(probability: float) -> str:
    """Format `probability` as a percentage. Only exactly 0 gives 0%, and only exactly 1 gives 100%."""
    if 0 < probability < 0.00005:
        return "<0.01%"
    if 0.9995 <= probability < 1:
        return ">99.9%"
    return f"{probability:.{0 if probability in (0, 1) else 2 if probability < 0.01 else 1}%}"


class UnitOdds(msgspec.Struct, kw_only=True):
    """The probabilities of one command's effects on one unit."""

    unit: str
    mean_damage: float
    damage: dict[int, float]  # keyed by the points lost; the values sum to 1
    disabled: float  # excludes destroyed
    destroyed: float
    pilot_hurt: float  # includes killed
    pilot_killed: float
    troubles: dict[str, float]  # keyed by final condition, such as on fire
    outcomes: dict[str, float]  # keyed by "Table: row"; rolled at least once


class Odds(UnitOdds, kw_only=True):
    """The odds for the target. `others` holds the odds for other units in a collision or blast."""

    method: Literal["exact", "sampled"]
    hit: float  # at least once, in a volley
    critical: float
    others: list[UnitOdds]
    assumptions: list[str]
    runs: int  # the number of runs of the rule, which is the sample count if sampled
    margin: float = 0.0  # if sampled, the largest 95% margin of error of any probability
    intervals: dict[str, Interval] = {}  # if sampled, keyed by the name of each scalar field


class UnitReport(msgspec.Struct, kw_only=True):
    side: str
    out: float  # it ends out of the fight, for any reason
    disabled: float  # or destroyed
    destroyed: float
    pilot_lost: float
    withdrew: float
    repair_hours: float
    repair_credits: float | None  # None in a game that has no prices


NOTABLE_FIGHT_TITLES = {
    "worst_loss": "The party's worst loss",
    "best_win": "The party's best win",
    "closest": "The closest fight",
    "longest": "The longest fight",
    "unresolved": "An unresolved fight",
}


class NotableFight(msgspec.Struct, frozen=True):
    number: int  # from 1; with the run's seed, it identifies the fight
    winner: str | None
    rounds: int
    points_left: float  # in the winner's units that can still fight, as a fraction of its points at the start

    def describe_result(self) -> str:
        rounds_text = format_count(self.rounds, "round")
        if self.winner is None:
            return f"no winner after {rounds_text}"
        return f"won by {self.winner} in {rounds_text}, with {self.points_left:.0%} of the points left"


class Simulation(msgspec.Struct, kw_only=True):
    fights: int  # so far
    planned: int  # an estimate, if the run stops at a precision
    seed: int
    attacks: int
    wins: dict[str, float]  # by side; with `unresolved` they total one
    intervals: dict[str, Interval]
    unresolved: float  # the round limit was reached, or no side survived
    unresolved_interval: Interval
    no_survivors: float
    mean_rounds: float
    rounds: dict[int, float]  # the fraction of fights of each length
    units: dict[str, UnitReport]
    assumptions: list[str]
    falls: dict[str, dict[str, float]] = {}  # by side and hex: the mean number of units that fall there
    notable: dict[str, NotableFight] = {}  # keyed as `NOTABLE_FIGHT_TITLES`

    def get_margin(self) -> float:
        """Return half the width of the widest confidence interval."""
        return max(high - low for low, high in (*self.intervals.values(), self.unresolved_interval)) / 2


class Trial(msgspec.Struct):
    value: str
    result: Simulation


class Comparison(msgspec.Struct, kw_only=True):
    varied: str
    values: list[str]  # every requested value
    trials: list[Trial]  # the trials started so far


class Balance(Comparison, kw_only=True):
    """The result of a search for an enemy count. `trials` is in ascending order of count."""

    enemy: str
    side: str  # the enemy's side
    party: str
    goal: float  # the party's target win rate
    count: int  # the count whose win rate is nearest to `goal`
    share: float  # the party's win rate against `count` enemies, among decided fights
    verdict: str


def get_progress(report: Simulation | Comparison) -> tuple[int, int, str]:
    """Return the completed fight count, the planned fight count, and a progress message."""
    if isinstance(report, Simulation):
        win_rates = ", ".join(f"{side} {win_rate:.0%}" for side, win_rate in report.wins.items())
        return report.fights, report.planned, f"{format_count(report.fights, 'fight')}: {win_rates}"
    trial = min(reversed(report.trials), key=lambda other: other.result.fights / other.result.planned)
    completed_count = sum(candidate.result.fights for candidate in report.trials)
    planned_count = sum(candidate.result.planned for candidate in report.trials)
    return (
        completed_count,
        planned_count * len(report.values) // len(report.trials),
        f"{report.varied} = {trial.value}",
    )


Cell = str | float | None
FIGHT_COLUMNS = ("side", "wins", "wins_low", "wins_high", "unresolved", "mean_rounds", "fights", "seed")
UNIT_COLUMNS = ("out", "disabled", "destroyed", "pilot_lost", "repair_hours", "repair_credits", "withdrew")


def _build_side_cells(result: Simulation, side: str) -> list[Cell]:
    fractions = (result.wins[side], *result.intervals[side], result.unresolved)
    return [side, *fractions, result.mean_rounds, result.fights, result.seed]


def build_report_rows(report: Simulation | Comparison) -> list[list[Cell]]:
    """Return a header row, then a row per unit of a simulation, or per value and side of a comparison."""
    if isinstance(report, Comparison):
        trial_rows = [
            [trial.value, *_build_side_cells(trial.result, side)]
            for trial in report.trials
            for side in trial.result.wins
        ]
        return [[report.varied, *FIGHT_COLUMNS], *trial_rows]
    unit_rows = [
        [name, *_build_side_cells(report, unit.side), *(getattr(unit, column) for column in UNIT_COLUMNS)]
        for name, unit in report.units.items()
    ]
    return [["unit", *FIGHT_COLUMNS, *UNIT_COLUMNS], *unit_rows]
