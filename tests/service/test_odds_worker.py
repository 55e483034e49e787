import asyncio
import subprocess
import sys
from concurrent.futures import Future

import pytest

from wreckoner import Refusal, odds
from wreckoner.service.errors import RateLimitError
from wreckoner.service.odds_worker import PLAYER_ODDS_BUDGET, OddsWorker

ATTACK = {"command": "attack", "attacker": "Halberd", "target": "Raider 1"}


class ManualWorker(OddsWorker):
    """Records each submitted job, and completes them in order when `finish_job` is called."""

    def __init__(self):
        super().__init__()
        self.submitted, self.running = [], []

    def _submit_job(self, job):
        _, command = job.args
        self.submitted.append(command["label"])
        self.running.append(Future())
        return self.running[-1]

    async def finish_job(self):
        await run_ready_tasks()
        self.running.pop(0).set_result("odds")
        await run_ready_tasks()


async def run_ready_tasks():
    for _ in range(20):
        await asyncio.sleep(0)


def test_the_gm_waits_for_at_most_one_player_job_and_starves_no_player(run_async):
    async def run_scenario():
        worker = ManualWorker()
        requests = [worker.compute_player_odds(seat, {}, {"label": seat}) for seat in ("p1", "p2", "p3")]
        requests += [worker.compute_odds({}, {"label": label}) for label in ("gm1", "gm2", "gm3")]
        results = asyncio.gather(*requests)
        await run_ready_tasks()
        with pytest.raises(RateLimitError):
            await worker.compute_player_odds("p3", {}, {"label": "again"})
        for _ in requests:
            await worker.finish_job()
        await results
        return worker.submitted

    assert run_async(run_scenario()) == ["p1", "gm1", "p2", "gm2", "p3", "gm3"]


def test_cancelled_and_duplicate_requests_submit_no_job(run_async):
    async def run_scenario():
        worker = ManualWorker()
        running, queued, duplicate = (
            asyncio.create_task(worker.compute_odds({}, {"label": label}, PLAYER_ODDS_BUDGET))
            for label in "aba"
        )
        await run_ready_tasks()
        running.cancel()
        queued.cancel()
        await worker.finish_job()
        return await duplicate, await worker.compute_player_odds("p", {}, {"label": "a"}), worker.submitted

    assert run_async(run_scenario()) == ("odds", "odds", ["a"])


def test_cached_odds_are_invalidated_only_when_a_dependency_changes(application, session, run_async):
    def compute_odds(command):
        result = run_async(application.odds_worker.compute_odds(session.encounter.get_snapshot(), command))
        assert result == odds(session.encounter, command)
        return result

    commands = [
        ATTACK,
        {**ATTACK, "target": "raider 1"},
        {"command": "hit", "target": "Raider 1", "damage": 30},
    ]
    session.encounter.do("map-remove")  # on a map, an attack depends on every unit
    before = list(map(compute_odds, commands))
    session.encounter.do("set", target="Wasp", values={"hp": "1"})
    assert compute_odds(ATTACK) is before[0]
    session.encounter.do("set", target="Raider 1", values={"hp": "1"})
    assert all(compute_odds(command) != old for command, old in zip(commands, before, strict=True))
    with pytest.raises(Refusal, match="Nobody") as error:
        compute_odds({**ATTACK, "target": "Nobody"})
    assert error.value.__cause__ is None


SHUTDOWN_SCRIPT = """
import asyncio, sys
from wreckoner import Encounter, Refusal
from wreckoner.service.odds_worker import OddsWorker

async def close_during_jobs(is_cancelled):
    encounter, worker = Encounter.new("swn"), OddsWorker()
    encounter.add("Raider")
    commands = [{"command": "hit", "target": "Raider", "damage": damage} for damage in (5, 6)]
    tasks = [asyncio.create_task(worker.compute_odds(encounter.get_snapshot(), c)) for c in commands]
    for _ in range(3):
        await asyncio.sleep(0)
    for task in tasks if is_cancelled else []:
        task.cancel()
    worker.close()
    for result in await asyncio.gather(*tasks, return_exceptions=True):
        print(result.code if isinstance(result, Refusal) else type(result).__name__)
    await asyncio.sleep(0.1)

asyncio.run(close_during_jobs(sys.argv[1] == "CancelledError"))
"""


@pytest.mark.parametrize("expected", ["odds_worker_stopped", "CancelledError"])
def test_closing_with_running_and_queued_jobs_prints_no_traceback(expected):
    process = subprocess.run(
        [sys.executable, "-c", SHUTDOWN_SCRIPT, expected], capture_output=True, text=True, timeout=60
    )
    assert (process.stdout.split(), process.stderr) == ([expected] * 2, "")
