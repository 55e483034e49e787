"""Parameter sweeps, and the search for the enemy count that balances an encounter."""

import re
from collections.abc import Generator, Sequence
from functools import partial
from typing import Literal, Unpack

from wreckoner.analysis.reports import Balance, Comparison, Simulation, Trial, compute_wilson_interval
from wreckoner.analysis.simulation import replays, variants
from wreckoner.analysis.simulation.options import parse_bounded_integer
from wreckoner.analysis.simulation.simulator import (
    SimulationOptions,
    Simulator,
    get_last_report,
    is_within_target_margin,
    replay,
    require_two_sides,
)
from wreckoner.analysis.source import AnalysisSource, get_snapshot, restore_source_state
from wreckoner.encounter import Encounter
from wreckoner.encounter.storage.snapshot import Snapshot
from wreckoner.engine.clock import format_count
from wreckoner.engine.sheet import Sheet
from wreckoner.errors import Refusal
from wreckoner.validation import scalars

SweepType = Literal["ruling", "field", "count"]
MAX_VALUE_COUNT = 100
MAX_ENEMY_COUNT = 100
MIN_DECIDED_FIGHT_COUNT = 100  # before a balance search abandons a count
BALANCE_TOLERANCE = 0.1  # a win rate this close to the goal counts as even


def parse_sweep_values(input_text: str) -> list[str]:
    """Parse `a,b,c` into a list. `2..5` is an inclusive range, and `0..20..5` has a step of 5."""
    values: list[str] = []
    for token in filter(None, map(str.strip, input_text.split(","))):
        if range_match := re.fullmatch(r"(-?[0-9]{1,9})\.\.(-?[0-9]{1,9})(?:\.\.([1-9][0-9]{0,8}))?", token):
            numbers = range(int(range_match[1]), int(range_match[2]) + 1, int(range_match[3] or 1))
            if not 0 < len(numbers) <= MAX_VALUE_COUNT:
                raise Refusal(
                    "invalid_sweep_range",
                    "{text:quote} has {count:,} values. Give 1 to {maximum}, in ascending order.",
                    text=token,
                    count=len(numbers),
                    maximum=MAX_VALUE_COUNT,
                )
            values += map(str, numbers)
        else:
            values.append(token)
    return values


def _create_variants(
    source: AnalysisSource, sweep_type: SweepType, subject: str | Sheet, values: Sequence[object], side: str
) -> tuple[str, list[str], list[Snapshot]]:
    """Return the name of the sweep parameter, and a label and a snapshot for each of `values`."""
    snapshot, parsed_type = (
        get_snapshot(source),
        scalars.parse_option(sweep_type, ("ruling", "field", "count")),
    )
    varied = subject if isinstance(subject, str) else subject.name
    if parsed_type == "ruling":
        ruling = variants.find_snapshot_ruling(snapshot, varied)
        varied, values = ruling.id, [ruling.parse_value(value) for value in values] or ruling.values
    if not 1 <= len(values) <= MAX_VALUE_COUNT:
        raise Refusal(
            "invalid_value_count",
            "That is {count:,} values to compare. Give from 1 to {maximum}.",
            count=len(values),
            maximum=MAX_VALUE_COUNT,
        )
    if parsed_type == "count":
        enemy = variants.EnemyVariants(snapshot, subject, side)
        varied = f"{enemy.sheet.name} count"
        snapshots = [
            enemy.create_count_variant(parse_bounded_integer("count", value, 0, MAX_ENEMY_COUNT))
            for value in values
        ]
    else:
        create_variant = (
            variants.create_ruling_variant if parsed_type == "ruling" else variants.create_field_variant
        )
        snapshots = [create_variant(snapshot, varied, value) for value in values]
    for variant in snapshots:
        require_two_sides(restore_source_state(variant))
    return varied, [str(value) for value in values], snapshots


def comparing(
    source: AnalysisSource,
    sweep_type: SweepType,
    subject: str | Sheet,
    values: Sequence[object] = (),
    *,
    side: str = "",
    **options: Unpack[SimulationOptions],
) -> Generator[Comparison]:
    """Yield the partial comparison after each batch of fights.

    `subject` is a ruling's id, a `field` such as `Raider.armor`, or the unit, sample or sheet to `count`.
    For a ruling, `values` defaults to all its options. All values are simulated with common random numbers.
    """
    varied, labels, snapshots = _create_variants(source, sweep_type, subject, values, side)
    completed_trials: list[Trial] = []
    with Simulator({"paired": True, **options}) as simulator:
        for label, variant in zip(labels, snapshots, strict=True):
            trials = completed_trials
            for result in simulator.iter_reports(variant):
                trials = [*completed_trials, Trial(label, result)]
                yield Comparison(varied=varied, values=labels, trials=trials)
            completed_trials = trials


def compare(
    source: AnalysisSource,
    sweep_type: SweepType,
    subject: str | Sheet,
    values: Sequence[object] = (),
    *,
    side: str = "",
    **options: Unpack[SimulationOptions],
) -> Comparison:
    """Simulate the fight for each value of a ruling, a sheet's field, or a number of enemies."""
    return get_last_report(comparing(source, sweep_type, subject, values, side=side, **options))


def replay_trial(
    source: AnalysisSource,
    sweep_type: SweepType,
    subject: str | Sheet,
    value: object,
    fight: int | str,
    *,
    side: str = "",
    **options: Unpack[SimulationOptions],
) -> Encounter:
    """Return the replay of `fight` for one sweep `value`. For a balance trial, `sweep_type` is `count`."""
    _, _, (variant,) = _create_variants(source, sweep_type, subject, [value], side)
    paired_options: SimulationOptions = {"paired": True, **options}
    encounter = replay(variant, fight, **paired_options)
    replays.copy_background(source, encounter)
    return encounter


def _compute_win_rate(side: str, result: Simulation) -> float:
    decided_fraction = sum(result.wins.values())
    return result.wins.get(side, 0) / decided_fraction if decided_fraction else 1.0


def _is_far_from_goal(party: str, goal: float, result: Simulation) -> bool:
    """Return whether the party's win rate interval lies entirely outside `goal` +/- `BALANCE_TOLERANCE`."""
    decided_count = round(sum(result.wins.values()) * result.fights)
    if decided_count < MIN_DECIDED_FIGHT_COUNT:
        return False
    low, high = compute_wilson_interval(result.wins.get(party, 0) * result.fights, decided_count)
    return low > goal + BALANCE_TOLERANCE or high < goal - BALANCE_TOLERANCE


def _choose_next_count(win_rates: dict[int, float], goal: float) -> int | None:
    """Return the next enemy count, or None when done. Double until the win rate is <= `goal`, then bisect."""
    lower_bound = max((count for count, win_rate in win_rates.items() if win_rate > goal), default=0)
    upper_bound = min((count for count, win_rate in win_rates.items() if win_rate <= goal), default=None)
    if upper_bound is None:
        return min(max(1, 2 * lower_bound), MAX_ENEMY_COUNT) if lower_bound < MAX_ENEMY_COUNT else None
    return (lower_bound + upper_bound) // 2 if upper_bound - lower_bound > 1 else None


def _build_balance_report(
    enemy: variants.EnemyVariants, results: dict[int, Simulation], goal: float
) -> Balance:
    win_rates = {count: _compute_win_rate(enemy.party, results[count]) for count in sorted(results)}
    count = min(
        win_rates,
        key=lambda count: (abs(win_rates[count] - goal), -count if win_rates[count] > goal else count),
    )
    win_rate, result, name = win_rates[count], results[count], enemy.sheet.name
    ally_count = sum(unit.side == enemy.side for unit in result.units.values()) - count
    allies_text = f" and the {format_count(ally_count, 'other')} on its side" if ally_count else ""
    result_text = (
        f"against {count} × {name}{allies_text}, {win_rate:.0%} of decided fights go to {enemy.party}."
    )
    if result.unresolved > 0.5:
        verdict_prefix = f"Most of these fights are unresolved ({result.unresolved:.0%})"
    elif abs(win_rate - goal) <= BALANCE_TOLERANCE:
        verdict_prefix = f"Field {count}"
    elif count == 1 and win_rate < goal:
        verdict_prefix = "Even one is too many"
    elif count == MAX_ENEMY_COUNT and win_rate > goal:
        verdict_prefix = f"Even {count} are too few"
    else:
        verdict_prefix = f"No number is close, and {count} comes nearest"
    return Balance(
        varied=f"{name} count",
        values=[str(count) for count in win_rates],
        trials=[Trial(str(count), results[count]) for count in win_rates],
        enemy=name,
        side=enemy.side,
        party=enemy.party,
        goal=goal,
        count=count,
        share=win_rate,
        verdict=f"{verdict_prefix}: {result_text}",
    )


def balancing(
    source: AnalysisSource,
    enemy: str | Sheet,
    *,
    side: str = "",
    goal: float = 0.5,
    **options: Unpack[SimulationOptions],
) -> Generator[Balance]:
    """Yield the partial search after each batch of fights. `goal` is the party's target win rate."""
    if not 0 < goal < 1:
        raise Refusal(
            "invalid_goal",
            "The target win rate must be between 0 and 100%. Give 50% for an even fight.",
        )
    enemy_variants = variants.EnemyVariants(get_snapshot(source), enemy, side, allow_party=False)
    results: dict[int, Simulation] = {}
    with Simulator({"paired": True, **options}) as simulator:

        def run_trial(count: int, is_final: bool) -> Generator[Balance]:
            is_sufficient = partial(_is_far_from_goal, enemy_variants.party, goal)
            variant = enemy_variants.create_count_variant(count)
            for result in simulator.iter_reports(variant, None if is_final else is_sufficient):
                if count not in results or result.fights >= results[count].fights:
                    results[count] = result
                yield _build_balance_report(enemy_variants, results, goal)

        while not simulator.cancel_event.is_set():
            win_rates = {count: _compute_win_rate(enemy_variants.party, results[count]) for count in results}
            if (next_count := _choose_next_count(win_rates, goal)) is not None:
                yield from run_trial(next_count, False)
                continue
            best_count = _build_balance_report(enemy_variants, results, goal).count
            if simulator.fight_count is not None or is_within_target_margin(results[best_count]):
                return
            yield from run_trial(best_count, True)


def balance(
    source: AnalysisSource,
    enemy: str | Sheet,
    *,
    side: str = "",
    goal: float = 0.5,
    **options: Unpack[SimulationOptions],
) -> Balance:
    """Find the number of copies of `enemy` at which the party's win rate is closest to `goal`."""
    return get_last_report(balancing(source, enemy, side=side, goal=goal, **options))
