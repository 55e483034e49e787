"""Library, CLI and API time against log length and unit count. The baseline is a smaller encounter."""

import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from timing import measure_best_time, report_comparison

from wreckoner import Encounter, rules

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.server_process import ServerProcess

ENTRY_COUNTS = (100, 50_000)
UNIT_COUNTS = (12, 120, 1200)


def write_encounter(game_id, path, unit_count, entry_count):
    encounter = Encounter.new(game_id, seed=1)
    first, *_, last = encounter.game.demo_units
    encounter.add(first.sample, side="Red")
    for _ in range(entry_count):
        encounter.do("next")
    encounter.add(first.sample, side="Red", count=unit_count // 2 - 1)
    encounter.add(last.sample, side="Blue", count=unit_count // 2)
    path.write_bytes(encounter.to_bytes())
    return path


def create_operations(path, server):
    """Return a callable for each benchmarked operation. No callable has a net effect on the encounter."""
    encounter = Encounter.open(path)
    first, *_, last = encounter.status().units

    def create_undo_operation(command, **fields):
        return lambda: (encounter.do(command, **fields), encounter.undo())

    def create_cli_operation(*lines):
        program = Path(sys.executable).with_name("wreckoner")
        return lambda: [
            subprocess.run([program, *w, "-e", path], capture_output=True, check=True) for w in lines
        ]

    def create_get_operation(route):
        return lambda: server.api.get(route).raise_for_status()

    return {
        "open": lambda: Encounter.open(path).close(),
        "status": encounter.status,
        "attack, undo": create_undo_operation("attack", attacker=first, target=last),
        "next, undo": create_undo_operation("next"),
        "initiative, undo": create_undo_operation("initiative"),
        "wait 3 hours, undo": create_undo_operation("wait", time="3 hours"),
        "last 20 entries": lambda: encounter.log(last=20),
        "one round's entries": lambda: encounter.log(round=30),
        "command line: attack, undo": create_cli_operation(["attack", first, last], ["undo"]),
        "command line: status": create_cli_operation(["status"]),
        "API: attack, undo": lambda: (
            server.send_command("attack", attacker=first, target=last),
            server.send_command("undo"),
        ),
        "API: status": create_get_operation("/api/status"),
        "API: last 20 entries": create_get_operation("/api/log?last=20"),
    }


def compare_encounters(title, small, large, max_ratio):
    print(title)
    with (
        ServerProcess(small.parent / "small", "-e", small) as small_server,
        ServerProcess(large.parent / "large", "-e", large) as large_server,
    ):
        return compare_operations(
            create_operations(small, small_server), create_operations(large, large_server), max_ratio
        )


def compare_operations(small_operations, large_operations, max_ratio):
    target_results = []
    for name in small_operations:
        # Interleaved, so that disk latency affects both equally.
        large_times, small_times = zip(
            *[
                (measure_best_time(large_operations[name], 1), measure_best_time(small_operations[name], 1))
                for _ in range(15)
            ],
            strict=True,
        )
        target_results.append(
            report_comparison(f"  {name}", min(large_times), "smaller", min(small_times), 1 / max_ratio)
        )
    return all(target_results)


def main(directory):
    target_results = []
    short_encounter, long_encounter = (
        write_encounter("swn", directory / f"log-{n}.wreck", UNIT_COUNTS[0], n) for n in ENTRY_COUNTS
    )
    target_results.append(
        compare_encounters(
            f"{ENTRY_COUNTS[1]:,} entries against {ENTRY_COUNTS[0]}", short_encounter, long_encounter, 1.5
        )
    )
    for game_id in rules.list_game_ids():
        files = {n: write_encounter(game_id, directory / f"{game_id}-{n}.wreck", n, 500) for n in UNIT_COUNTS}
        for small_count, large_count in pairwise(UNIT_COUNTS):
            # 20% is allowed for noise on top of linear growth.
            target_results.append(
                compare_encounters(
                    f"{game_id}: {large_count:,} units against {small_count}",
                    files[small_count],
                    files[large_count],
                    1.2 * large_count / small_count,
                )
            )
    return all(target_results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        sys.exit(not main(Path(temporary_directory)))
