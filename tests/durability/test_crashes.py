"""Killed and concurrent writers. WRECKONER_KILLS sets the total number of kills."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from random import Random

import httpx2
import pytest
from durability.writers import assert_commands_stored, parse_tags, start_cli_writer, start_encounter
from support.server_process import ServerProcess

KILL_COUNT = int(os.environ.get("WRECKONER_KILLS", "12"))


@pytest.fixture
def path(tmp_path):
    return start_encounter(tmp_path / "fight.wreck")


def send_tagged_command(server, tag):
    body = {"target": "Target", "values": {"hp-": "1", "side": tag}}
    server.api.post("/api/commands/set", json=body).raise_for_status()
    return tag


def wait_for_kill_point(path, rng):
    """Sleep for a random time. In half the calls, then wait until the rollback journal exists."""
    time.sleep(rng.uniform(0, 0.03))
    if rng.random() < 0.5:
        deadline = time.monotonic() + 5
        while not get_journal_path(path).exists() and time.monotonic() < deadline:
            pass
        time.sleep(rng.uniform(0, 0.001))


def get_journal_path(path):
    return path.with_name(f"{path.name}-journal")


def kill_command_line(path, name, rng):
    with start_cli_writer(path, name, 10**9) as writer:
        first_line = writer.stdout.readline()
        wait_for_kill_point(path, rng)
        writer.kill()
        return parse_tags(first_line + writer.stdout.read())


def kill_server(path, name, rng):
    with ServerProcess(path.parent / "server", "-e", str(path)) as server, ThreadPoolExecutor(1) as pool:
        tags = [send_tagged_command(server, f"{name}.first")]
        send_future = pool.submit(
            lambda: tags.extend(send_tagged_command(server, f"{name}.{n}") for n in count())
        )
        wait_for_kill_point(path, rng)
        server.process.kill()
        assert isinstance(send_future.exception(), httpx2.TransportError)
    return tags


@pytest.mark.parametrize("kill_writer", [kill_command_line, kill_server])
def test_a_kill_loses_no_acknowledged_command_and_leaves_no_partial_command(path, kill_writer):
    rng, acknowledged, mid_write_count = Random(1), [], 0
    for number in range(KILL_COUNT // 2):
        acknowledged += kill_writer(path, f"run{number}", rng)
        mid_write_count += get_journal_path(path).exists()
        assert_commands_stored(path, acknowledged)
    print(f"{KILL_COUNT // 2} kills, {mid_write_count} inside a write, {len(acknowledged)} acknowledged")
    assert len(acknowledged) >= KILL_COUNT // 2


def test_eight_processes_and_the_server_each_store_every_command_once(path):
    commands_per_writer = max(10, KILL_COUNT // 5)
    with ServerProcess(path.parent / "server", "-e", str(path)) as server, ThreadPoolExecutor(8) as pool:
        writers = [start_cli_writer(path, f"writer{number}", commands_per_writer) for number in range(8)]
        outputs = [pool.submit(writer.communicate) for writer in writers]
        acknowledged = []
        while not all(output.done() for output in outputs):
            acknowledged.append(send_tagged_command(server, f"server.{len(acknowledged)}"))
            time.sleep(0.02)
        server_command_count = len(acknowledged)
        acknowledged += [tag for output in outputs for tag in parse_tags(output.result()[0])]
    assert server_command_count > 0 and len(acknowledged) == server_command_count + 8 * commands_per_writer
    assert sorted(assert_commands_stored(path, acknowledged)) == sorted(acknowledged)
