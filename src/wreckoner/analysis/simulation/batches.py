"""Batches of fights. A batch's rolls depend only on the seed and the batch index, not on the worker."""

import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, Future, wait
from itertools import islice

import msgspec
from msgspec.structs import replace

from wreckoner.analysis.sampling_context import SamplingContext
from wreckoner.analysis.simulation.dice_streams import PairedContext
from wreckoner.analysis.simulation.options import FightOptions
from wreckoner.analysis.simulation.policy_loop import create_runner
from wreckoner.analysis.simulation.totals import SimulationTotals
from wreckoner.analysis.source import restore_source_state
from wreckoner.encounter.storage.snapshot import Snapshot

UNITS_PER_BATCH = 4000  # units times fights; about 0.1 s of work in pure Python
POLICY_UNITS_PER_BATCH = 100  # the same, where behaviours play the turns
CANCEL_POLL_INTERVAL_SECONDS = 0.1
_thread_cache = threading.local()  # each thread's last `FightRunner`, with its prepared attacks


class Batch(msgspec.Struct, frozen=True):
    snapshot: Snapshot  # after `scenario.prepare_state`
    options: FightOptions
    seed: int  # not negative
    is_paired: bool  # whether it uses a `PairedContext`
    fight_count: int
    index: int = 0
    start_index: int = 0  # of its first fight in the run


def get_batch(first_batch: Batch, index: int, total_count: int) -> Batch:
    """Return batch `index` of a run of `total_count` fights, in batches of the size of `first_batch`."""
    start_index = index * first_batch.fight_count
    fight_count = min(first_batch.fight_count, total_count - start_index)
    return replace(first_batch, index=index, start_index=start_index, fight_count=fight_count)


def split_batches(first_batch: Batch, total_count: int) -> Iterator[Batch]:
    for index in range(-(-total_count // first_batch.fight_count)):
        yield get_batch(first_batch, index, total_count)


def run_batch(batch: Batch) -> SimulationTotals:
    cache_key = (batch.snapshot, batch.options)
    if getattr(_thread_cache, "key", None) != cache_key:
        _thread_cache.runner = create_runner(restore_source_state(batch.snapshot), batch.options)
    _thread_cache.key = None  # an interrupted runner holds partial totals, and must not be reused
    runner = _thread_cache.runner
    context = (
        PairedContext(runner.state, batch.seed)
        if batch.is_paired
        else SamplingContext(runner.state, (batch.seed, batch.index))
    )
    totals: SimulationTotals = runner.run_fights(context, batch.start_index, batch.fight_count)
    _thread_cache.key = cache_key
    return totals


def submit_batches(
    batches: Iterator[Batch], executor: Executor, worker_count: int, cancel_event: threading.Event
) -> Generator[SimulationTotals]:
    """Yield each batch's totals in order. The number of pending futures is bounded by `worker_count`."""
    pending_futures: deque[Future[SimulationTotals]] = deque()
    try:
        while not cancel_event.is_set():
            pending_futures.extend(
                executor.submit(run_batch, batch)
                for batch in islice(batches, 2 * worker_count + 1 - len(pending_futures))
            )
            if not pending_futures:
                return
            if wait([pending_futures[0]], CANCEL_POLL_INTERVAL_SECONDS).done:
                yield pending_futures.popleft().result()
    finally:
        for future in pending_futures:
            future.cancel()
