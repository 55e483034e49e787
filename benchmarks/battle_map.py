"""Benchmark of move cost against map size, with 40 units. The baseline is a 60x60 map."""

import sys
import tempfile
from pathlib import Path
from random import Random

from timing import measure_best_time, report_comparison

from wreckoner import Encounter

UNIT_COUNT = 40
MAX_MOVE_BYTES = 2000


def create_encounter(path, size):
    """Return an encounter on random terrain, in which `Red 1` stands at 30,1 in a clear, level column."""
    rng = Random(1)
    terrain = [rng.choices("......rtT~", k=size) for _ in range(size)]
    elevation = [rng.choices("00001", k=size) for _ in range(size)]
    for row in range(size):
        terrain[row][29], elevation[row][29] = ".", "0"
    encounter = Encounter.new("swn", path)
    encounter.do("map-load", map={"terrain": terrain, "elevation": elevation})
    for side, edge in (("Red", "west"), ("Blue", "east")):
        encounter.add("Raider", name=side, side=side, count=UNIT_COUNT // 2)
        encounter.do("deploy", side=side, edge=edge)
    encounter.do("place", target="Red 1", hex="30,1")
    return encounter


def measure_move(path, size):
    """Return the duration in seconds of a move plus a status query, and the file growth in bytes per move."""
    with create_encounter(path, size) as encounter:
        cache, move_count, start_size = {}, 0, path.stat().st_size

        def move_unit():
            nonlocal move_count
            move_count += 1
            encounter.do("move", target="Red 1", to=f"30,{1 + 8 * (move_count % 2)}", force=True)
            encounter.status(cache)

        seconds = measure_best_time(move_unit, run_count=20, call_count=5)
        return seconds, (path.stat().st_size - start_size) / move_count


def main():
    with tempfile.TemporaryDirectory() as directory:
        peer_seconds, _ = measure_move(Path(directory, "small.wreck"), 60)
        seconds, move_bytes = measure_move(Path(directory, "large.wreck"), 200)
    is_fast = report_comparison("A move on 200 by 200", seconds, "60 by 60", peer_seconds, target=1 / 2)
    is_small = move_bytes < MAX_MOVE_BYTES
    print(
        f"Growth for a move: {move_bytes:.0f} B, target {MAX_MOVE_BYTES}: {'met' if is_small else 'MISSED'}"
    )
    return 0 if is_fast and is_small else 1


if __name__ == "__main__":
    sys.exit(main())
