"""Process time of `wreckoner attack`, compared with a process that rolls one die with the `d20` package."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from d20_environment import get_d20_python
from timing import report_comparison

import wreckoner
from wreckoner import Encounter, rules
from wreckoner.encounter.demo import add_demo_units

RUN_COUNT = 25
MAX_MEMORY_MB = 60
PEER_SCRIPT = "import d20; d20.roll('1d20')"
# Runs in a new parent process, because a child's peak memory starts from its parent's.
PEAK_MEMORY_SCRIPT = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
)


def measure_process_time(arguments):
    start = time.perf_counter()
    subprocess.run(arguments, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def benchmark_startup(game_id, path):
    with Encounter.new(game_id, path) as encounter:
        add_demo_units(encounter)
        first, *_, last = encounter.status().units
        attack = [Path(sys.executable).with_name("wreckoner"), "attack", first, last, "-e", path]
        wreckoner_times, peer_times = [], []
        for _ in range(RUN_COUNT):
            wreckoner_times.append(measure_process_time(attack))
            peer_times.append(measure_process_time([get_d20_python(), "-c", PEER_SCRIPT]))
            encounter.undo()
    is_target_met = report_comparison(
        f"{game_id} attack", median(wreckoner_times), "d20", median(peer_times), 1 / 1.5
    )
    if sys.platform != "linux":
        return is_target_met
    megabytes = float(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY_SCRIPT, *attack]))
    print(f"  peak memory {megabytes:.0f} MB, target {MAX_MEMORY_MB}")
    return is_target_met and megabytes < MAX_MEMORY_MB


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    compileall.compile_dir(Path(wreckoner.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as directory:
        results = [benchmark_startup(id, Path(directory, f"{id}.wreck")) for id in rules.list_game_ids()]
    sys.exit(not all(results))
