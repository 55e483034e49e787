"""Schedules and caches all odds calculations, in a subprocess so that they cannot block the event loop."""

import asyncio
import hashlib
import signal
from collections import OrderedDict
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, Future
from functools import cached_property, partial
from typing import Any, cast

import msgspec
lazy from loky import ProcessPoolExecutor  # type: ignore[import-untyped]
lazy from loky.process_executor import ShutdownExecutorError  # type: ignore[import-untyped]

from wreckoner import analysis
from wreckoner.analysis import positions
from wreckoner.analysis.probability.calculator import DEFAULT_BUDGET
from wreckoner.encounter.storage.snapshot import Snapshot
from wreckoner.errors import Refusal
from wreckoner.service.errors import RateLimitError

IDLE_TIMEOUT_SECONDS = 120
MAX_CACHE_SIZE = 200
PLAYER_ODDS_BUDGET = 20_000


def _call_job[T](job: Callable[[], T]) -> T | Refusal:
    """Run a job in the subprocess. Return any `Refusal`, since raising it attaches a remote traceback."""
    try:
        return job()
    except Refusal as refusal:
        return refusal


def _build_cache_key(snapshot: Snapshot, command: Mapping[str, Any], budget: int) -> bytes:
    """Return a digest of `snapshot`, `command` and `budget`, omitting units that cannot affect an attack."""
    keys = [
        f"{prefix}/{command.get(role)}" for prefix in ("sheet", "unit") for role in ("attacker", "target")
    ]
    is_isolated = command.get("command") == "attack" and not command.get("also") and "map" not in snapshot
    if is_isolated and all(key in snapshot for key in keys):
        snapshot = {k: v for k, v in snapshot.items() if k in keys or not k.startswith(("sheet/", "unit/"))}
    return hashlib.blake2b(msgspec.json.encode([snapshot, command, budget], order="deterministic")).digest()


def _create_stopped_error() -> Refusal:
    return Refusal(
        "odds_worker_stopped", "The process that computes odds was stopped. Ask for the odds again."
    )


class OddsWorker:
    """Runs odds jobs in one subprocess, which is started on demand and stopped when idle.

    The GM and the players have separate queues. Each queue submits one job at a time, so neither is starved.
    A GM job waits for at most one player job, which has a small budget.
    """

    def __init__(self) -> None:
        self._cache: OrderedDict[bytes, Any] = OrderedDict()
        self._gm_queue, self._player_queue = asyncio.Lock(), asyncio.Lock()
        self._queued_seat_ids: set[str] = set()
        self._is_closed = False

    @cached_property
    def _executor(self) -> Any:
        # Only the server process handles Ctrl+C.
        ignore_interrupt = (signal.SIGINT, signal.SIG_IGN)
        return ProcessPoolExecutor(
            1, timeout=IDLE_TIMEOUT_SECONDS, initializer=signal.signal, initargs=ignore_interrupt
        )

    async def compute_odds(
        self, snapshot: Snapshot, command: Mapping[str, Any], budget: int = DEFAULT_BUDGET
    ) -> analysis.Odds:
        """Return the odds of `command` for the GM."""
        return await self._get_odds(self._gm_queue, snapshot, command, budget)

    async def compute_player_odds(
        self, seat_id: str, snapshot: Snapshot, command: Mapping[str, Any]
    ) -> analysis.Odds:
        """Return the odds of `command` for a player. Each seat may have one request in the queue."""
        if seat_id in self._queued_seat_ids:
            raise RateLimitError("odds_pending", "Your last odds are still being computed. Wait for them.")
        self._queued_seat_ids.add(seat_id)
        try:
            return await self._get_odds(self._player_queue, snapshot, command, PLAYER_ODDS_BUDGET)
        finally:
            self._queued_seat_ids.discard(seat_id)

    async def rate_positions(
        self, snapshot: Snapshot, name: str, direction: positions.DamageDirection
    ) -> positions.PositionRatings:
        """Return `positions.rate_positions` for the GM."""
        key = _build_cache_key(snapshot, {"rate_positions": [name, direction]}, 0)
        job = partial(positions.rate_positions, snapshot, name, direction)
        return await self._get_or_compute(self._gm_queue, key, job)

    async def _get_odds(
        self, queue: asyncio.Lock, snapshot: Snapshot, command: Mapping[str, Any], budget: int
    ) -> analysis.Odds:
        job = partial(analysis.odds, snapshot, command, budget=budget)
        return await self._get_or_compute(queue, _build_cache_key(snapshot, command, budget), job)

    async def _get_or_compute[T](self, queue: asyncio.Lock, key: bytes, job: Callable[[], T]) -> T:
        if key not in self._cache:
            await queue.acquire()
            task = asyncio.create_task(self._run_job(key, job))
            # A running job cannot be cancelled, so it holds its queue even if its caller is cancelled.
            task.add_done_callback(lambda _: queue.release())
            if isinstance(result := await asyncio.shield(task), Refusal):
                raise result
            return result
        self._cache.move_to_end(key)
        return cast("T", self._cache[key])

    async def _run_job[T](self, key: bytes, job: Callable[[], T]) -> T | Refusal:
        if key in self._cache:  # An identical request was ahead in the queue.
            return cast("T", self._cache[key])
        if self._is_closed:
            return _create_stopped_error()
        try:
            result = await asyncio.wrap_future(self._submit_job(job))
        except BrokenExecutor, ShutdownExecutorError:
            return _create_stopped_error()
        if not isinstance(result, Refusal):
            self._cache[key] = result
            if len(self._cache) > MAX_CACHE_SIZE:
                self._cache.popitem(last=False)
        return result

    def _submit_job[T](self, job: Callable[[], T]) -> Future[T | Refusal]:
        try:
            future = self._executor.submit(_call_job, job)
        except BrokenExecutor:  # The subprocess was killed, so start another.
            self._stop_executor()
            future = self._executor.submit(_call_job, job)
        return cast("Future[T | Refusal]", future)

    def close(self) -> None:
        """Kill the subprocess. Running, queued and later jobs raise `Refusal`."""
        self._is_closed = True
        self._stop_executor()

    def _stop_executor(self) -> None:
        if executor := self.__dict__.pop("_executor", None):
            executor.shutdown(kill_workers=True)
