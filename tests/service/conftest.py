import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from wreckoner.service.application import Application


@pytest.fixture
def application(tmp_path):
    application = Application(tmp_path / "data")
    yield application
    application.odds_worker.close()


@pytest.fixture
def session(application):
    return application.encounters.get_or_create_demo("swn")


@pytest.fixture
def run_async():
    """Run a coroutine in another thread, because Playwright leaves an event loop running in the main one."""
    with ThreadPoolExecutor(1) as executor:
        runner = asyncio.Runner()
        yield lambda coroutine: executor.submit(runner.run, coroutine).result()
        executor.submit(runner.close).result()
