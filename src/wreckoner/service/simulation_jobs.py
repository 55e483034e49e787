"""A background simulation: subprocesses run the fights, and a thread collects their reports."""

import asyncio
from collections.abc import Callable, Generator
from contextlib import closing
from threading import Event

lazy from wreckoner.analysis import executors
lazy from wreckoner.analysis.simulation.simulator import SimulationOptions

PROGRESS_INTERVAL_SECONDS = 0.25
MAX_HISTORY_LENGTH = 120
_ACTIVE_CANCEL_EVENTS: set[Event] = set()


def cancel_all_jobs() -> None:
    for cancel_event in _ACTIVE_CANCEL_EVENTS:
        cancel_event.set()


class SimulationJob[R]:
    """`report` is the latest report. `history` is a bounded, evenly spaced sample of all reports."""

    def __init__(self, generate_reports: Callable[[SimulationOptions], Generator[R]]) -> None:
        self._generate_reports = generate_reports
        self.cancel_event = Event()
        self.report: R | None = None
        self.history: list[R] = []
        self.is_finished = self.was_cancelled = False

    async def run(self, on_progress: Callable[[], object]) -> None:
        """Run until the simulation ends or `cancel_event` is set. Any `Refusal` propagates to the caller."""
        _ACTIVE_CANCEL_EVENTS.add(self.cancel_event)
        task = asyncio.create_task(asyncio.to_thread(self._collect_reports))
        try:
            while not task.done():
                on_progress()
                await asyncio.wait([task], timeout=PROGRESS_INTERVAL_SECONDS)
            task.result()
        finally:
            self.is_finished, self.was_cancelled = True, self.cancel_event.is_set()
            self.cancel_event.set()
            _ACTIVE_CANCEL_EVENTS.discard(self.cancel_event)

    def _collect_reports(self) -> None:
        worker_count = max(1, executors.get_cpu_count() - 1)  # One core is reserved for the server.
        stride = 1
        with executors.local_pool(worker_count) as executor:
            options: SimulationOptions = {
                "executor": executor,
                "workers": worker_count,
                "cancel": self.cancel_event,
            }
            with closing(self._generate_reports(options)) as reports:
                for index, report in enumerate(reports):
                    if index % stride == 0:
                        self.history = [*self.history, report]
                    if len(self.history) > MAX_HISTORY_LENGTH:
                        self.history, stride = self.history[::2], 2 * stride
                    self.report = report
