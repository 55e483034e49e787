"""Executors that run simulations in other processes or on a Dask cluster."""

import signal
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

lazy from loky import ProcessPoolExecutor, cpu_count  # type: ignore[import-untyped]

from wreckoner.errors import Refusal

CONNECT_TIMEOUT_SECONDS = 5


def get_cpu_count() -> int:
    """Return the number of CPUs that this process may use."""
    return int(cpu_count())


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent process handles Ctrl-C


@contextmanager
def local_pool(workers: int | None = None) -> Iterator[Executor]:
    """Yield a pool of `workers` new processes, by default one per CPU. They do not rerun the main script."""
    pool = ProcessPoolExecutor(workers or get_cpu_count(), initializer=_ignore_interrupts)
    try:
        yield pool
    finally:
        pool.shutdown()


@contextmanager
def connect_cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """Yield an executor for the Dask scheduler at `address`, and the thread count of its workers."""
    try:
        from distributed import Client
    except ImportError:
        raise Refusal(
            "dask_missing", "A scheduler needs Dask. Install it with: pip install 'wreckoner[dask]'"
        ) from None
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise Refusal(
            "scheduler_unreachable",
            "Cannot connect to the Dask scheduler ({error}). Start one, or check the address.",
            error=str(error),
        ) from None
    with client:
        thread_count = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        if not thread_count:
            raise Refusal(
                "scheduler_without_workers",
                "That scheduler has no workers. Start some with: dask worker ADDRESS",
            )
        yield client.get_executor(pure=False), thread_count  # type: ignore[no-untyped-call]
