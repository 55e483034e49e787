"""Simulates an encounter many times."""

import secrets
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from math import ceil
from threading import Event
from time import perf_counter
from typing import Self, TypedDict, Unpack

from wreckoner.analysis import executors
from wreckoner.analysis.reports import NOTABLE_FIGHT_TITLES, Z_SCORE_95, Simulation
from wreckoner.analysis.simulation import batches, replays, scenario
from wreckoner.analysis.simulation.options import (
    MAX_FIGHT_COUNT,
    MAX_WORKER_COUNT,
    TARGET_MARGIN,
    FightOptions,
    parse_bounded_integer,
)
from wreckoner.analysis.simulation.totals import SimulationTotals
from wreckoner.analysis.source import AnalysisSource, get_snapshot, restore_source_state
from wreckoner.encounter import Encounter
from wreckoner.encounter.storage.journal_file import MAX_SEED
from wreckoner.encounter.storage.snapshot import Snapshot, create_snapshot
from wreckoner.engine.sides import Behavior
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal
from wreckoner.validation import scalars
from wreckoner.validation.structs import parse_struct

POOL_THRESHOLD_SECONDS = 1.5  # less work than this finishes before a process pool can start
MAX_ADAPTIVE_FIGHT_COUNT = ceil((Z_SCORE_95 / TARGET_MARGIN) ** 2 / 4)  # enough for a share of one half


class SimulationOptions(TypedDict, total=False):
    """The options that `simulate`, `compare` and `balance` share."""

    fights: int | None  # by default, until every share is within `TARGET_MARGIN`
    seed: int | None  # random by default; the report includes it
    behavior: Mapping[str, Behavior]  # by side
    tactic: str
    range: int | None
    max_rounds: int
    ignore_map: bool
    paired: bool  # use common random numbers, as `compare` and `balance` do by default
    workers: int | None  # all cores by default; with an executor, its number of concurrent tasks
    executor: Executor | None
    cancel: Event | None  # set it from any thread to stop early


class Simulator:
    """Runs one or more simulations with validated options and a shared process pool."""

    def __init__(self, options: SimulationOptions) -> None:
        fight_fields = dict(options)
        for key in ("fights", "seed", "workers", "executor", "cancel", "paired"):
            fight_fields.pop(key, None)
        fights, seed, workers = options.get("fights"), options.get("seed"), options.get("workers")
        self.fight_options = parse_struct(FightOptions, fight_fields)
        self.fight_count = (
            None if fights is None else parse_bounded_integer("fights", fights, 1, MAX_FIGHT_COUNT)
        )
        self.is_paired = bool(options.get("paired"))
        self.has_given_seed = seed is not None
        self.seed = (
            secrets.randbelow(10**6)
            if seed is None
            else parse_bounded_integer("seed", seed, -MAX_SEED, MAX_SEED)
        )
        self.worker_count = (
            None if workers is None else parse_bounded_integer("workers", workers, 1, MAX_WORKER_COUNT)
        )
        self.executor = options.get("executor")
        self.cancel_event = options.get("cancel") or Event()
        self._planned_count = 0  # of the current run
        self._elapsed_seconds = 0.0
        self._exit_stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._exit_stack.close()

    def _create_first_batch(self, snapshot: Snapshot) -> tuple[batches.Batch, list[str]]:
        """Return a full batch for `snapshot`, and the assumptions."""
        state = restore_source_state(snapshot)
        require_two_sides(state)
        assumptions = scenario.prepare_state(state, self.fight_options)
        unit_count = batches.POLICY_UNITS_PER_BATCH if state.sides.policies else batches.UNITS_PER_BATCH
        batch = batches.Batch(
            create_snapshot(state),
            self.fight_options,
            self.seed % 2**64,
            self.is_paired or bool(state.sides.policies),  # beside a behaviour's turn, it costs little
            max(1, unit_count // len(state.units)),
        )
        return batch, assumptions

    def iter_reports(
        self, snapshot: Snapshot, is_sufficient: Callable[[Simulation], bool] | None = None
    ) -> Iterator[Simulation]:
        """Yield a report after each batch. If `fight_count` is unset, stop once `is_sufficient` is true."""
        first_batch, assumptions = self._create_first_batch(snapshot)
        max_count = self.fight_count or MAX_ADAPTIVE_FIGHT_COUNT
        totals: SimulationTotals | None = None
        pending_batches = batches.split_batches(first_batch, max_count)
        with closing(self._iter_batch_totals(pending_batches, max_count)) as batch_results:
            for batch_totals in batch_results:  # in order, so the stop does not depend on the workers
                if totals is None:
                    totals = batch_totals
                else:
                    totals.add_totals(batch_totals)
                report = totals.build_report(max_count, self.seed, assumptions)
                if self.fight_count is None:
                    if is_within_target_margin(report) or (
                        is_sufficient is not None and is_sufficient(report)
                    ):
                        report.planned = report.fights
                        yield report
                        return
                    estimate = ceil(report.fights * (report.get_margin() / TARGET_MARGIN) ** 2)
                    self._planned_count = report.planned = min(max_count, estimate)
                yield report

    def replay_fight(self, snapshot: Snapshot, fight: int | str) -> Encounter:
        """Return the replay of `fight`: a fight number, or a notable fight's key, found by simulating."""
        if not self.has_given_seed:
            raise Refusal("seed_required", "A replay needs the seed of its run. Give it with {seed:field}.")
        if isinstance(fight, str) and not fight.replace(",", "").strip("+- ").isdecimal():
            kind = scalars.parse_option(fight, tuple(NOTABLE_FIGHT_TITLES))
            report = get_last_report(self.iter_reports(snapshot))
            if kind not in report.notable:
                raise Refusal(
                    "no_notable_fight",
                    "These {count:,} fights include no {kind}. Name one of {kinds:list}, or give a number.",
                    count=report.fights,
                    kind=kind,
                    kinds=list(report.notable),
                )
            fight = report.notable[kind].number
        number = parse_bounded_integer("fight", fight, 1, self.fight_count or MAX_FIGHT_COUNT)
        first_batch, _ = self._create_first_batch(snapshot)
        index = (number - 1) // first_batch.fight_count
        return replays.build_replay(batches.get_batch(first_batch, index, number))

    def _iter_batch_totals(
        self, pending_batches: Iterator[batches.Batch], max_count: int
    ) -> Generator[SimulationTotals]:
        self._planned_count = max_count
        while self.executor is None and not self.cancel_event.is_set():
            batch = next(pending_batches, None)
            if batch is None:
                return
            start_time = perf_counter()
            yield batches.run_batch(batch)
            batch_seconds = perf_counter() - start_time
            remaining_count = self._planned_count - batch.start_index - batch.fight_count
            self._elapsed_seconds += batch_seconds
            # The first batch includes imports and table loading, so it does not predict the rest.
            is_long = (
                batch.index > 0
                and self._elapsed_seconds + batch_seconds * remaining_count / batch.fight_count
                > POOL_THRESHOLD_SECONDS
            )
            if remaining_count and is_long and self.worker_count != 1 and executors.get_cpu_count() > 1:
                self.worker_count = min(self.worker_count or MAX_WORKER_COUNT, executors.get_cpu_count())
                self.executor = self._exit_stack.enter_context(executors.local_pool(self.worker_count))
        if self.executor is not None:
            yield from batches.submit_batches(
                pending_batches,
                self.executor,
                self.worker_count or executors.get_cpu_count(),
                self.cancel_event,
            )


def require_two_sides(state: EncounterState) -> None:
    sides = list(dict.fromkeys(unit.side for unit in state.units if not unit.is_incapacitated()))
    if len(sides) < 2:
        subject = f"Only {sides[0]}" if sides else "Nobody"
        raise Refusal(
            "two_sides_required",
            "{subject} can fight, and a fight takes two sides. Add a unit on another side.",
            subject=subject,
        )


def is_within_target_margin(report: Simulation) -> bool:
    return report.get_margin() <= TARGET_MARGIN


def get_last_report[T](reports: Iterator[T]) -> T:
    for report in deque(reports, maxlen=1):
        return report
    raise Refusal(
        "simulation_cancelled", "The simulation was cancelled before any fight ended. Run it again."
    )


def simulating(source: AnalysisSource, **options: Unpack[SimulationOptions]) -> Generator[Simulation]:
    """Yield a cumulative report after each batch of fights. Close the generator to stop early."""
    with Simulator(options) as simulator:
        yield from simulator.iter_reports(get_snapshot(source))


def simulate(source: AnalysisSource, **options: Unpack[SimulationOptions]) -> Simulation:
    """Simulate `source` from its current state, without changing it."""
    return get_last_report(simulating(source, **options))


def replay(source: AnalysisSource, fight: int | str, **options: Unpack[SimulationOptions]) -> Encounter:
    """Return one fight of `simulate(source, **options)` as a new encounter in memory, with its log.

    `fight` is a number from 1, or a key of `Simulation.notable`. `options` must include the seed.
    """
    with Simulator(options) as simulator:
        encounter = simulator.replay_fight(get_snapshot(source), fight)
    replays.copy_background(source, encounter)
    return encounter
