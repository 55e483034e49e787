"""Benchmark of the simulator against `d20` package scripts. Run: python benchmarks/simulate.py [GAME]..."""

import subprocess
import sys
from importlib.resources import files
from math import sqrt
from time import process_time

import yaml
from d20_environment import call_d20_peer
from timing import measure_best_time, report_comparison

from wreckoner import Encounter, simulate
from wreckoner.analysis import local_pool
from wreckoner.analysis.simulation import fight_loop

LINEUPS = {
    "swn": {"duel": (["Heron"], ["Raider"]), "10 v 10": (["Halberd"] * 4 + ["Raider"] * 6, ["Heron"] * 10)},
    "d20": {"duel": (["Bastion"], ["Jackal"]), "10 v 10": (["Bastion"] * 5 + ["Mule"] * 5, ["Jackal"] * 10)},
    "ddp": {
        "duel": (["Rampart"], ["Strider"]),
        "10 v 10": (["Rampart"] * 10, ["Strider"] * 7 + ["Kestrel"] * 3),
    },
}
IS_COMPILED = not fight_loop.__file__.endswith(".py")
REPEAT_COUNT = 5  # interleaved runs of each implementation; the minimum time is reported
WRECKONER_UNIT_COUNT, PEER_UNIT_COUNT = 12_000, 1_200  # summed over the fights of one run
MAX_STANDARD_DEVIATIONS = 4
SCALING_UNIT_COUNT = 40_000  # summed over the fights of one run, at each size
MAX_SCALING_RATIO = 1.5
BASELINE_LOOP_SCRIPT = "for n in range(20_000_000): str(n)"


def create_encounter(game_id, sides):
    encounter = Encounter.new(game_id)
    for name, side in zip("AB", sides, strict=True):
        encounter.add(*side, side=name)
    return encounter


def benchmark_lineup(game_id, name, sides):
    """Compare CPU time per attack, and check that win rates and attack counts agree."""
    encounter = create_encounter(game_id, sides)
    samples = yaml.safe_load(files("wreckoner").joinpath("rules", game_id, "samples.yaml").read_text())
    sheets = {sheet["name"]: sheet for sheet in samples}
    lineup = [[sheets[name] for name in side] for side in sides]
    fight_count, peer_fight_count = (
        units // sum(map(len, sides)) for units in (WRECKONER_UNIT_COUNT, PEER_UNIT_COUNT)
    )
    times, wins, attacks = ([], []), [0, 0], [0, 0]
    for seed in range(REPEAT_COUNT):
        start_time = process_time()
        result = simulate(encounter, fights=fight_count, seed=seed, workers=1)
        end_time = process_time()
        peer_win_count, peer_attack_count, peer_seconds = call_d20_peer(
            "time_fights", game_id, lineup, peer_fight_count
        )
        times[0].append((end_time - start_time) / result.attacks)
        times[1].append(peer_seconds / peer_attack_count)
        wins = [
            wins[0] + result.wins["A"] / REPEAT_COUNT,
            wins[1] + peer_win_count / peer_fight_count / REPEAT_COUNT,
        ]
        attacks = [
            attacks[0] + result.attacks / fight_count / REPEAT_COUNT,
            attacks[1] + peer_attack_count / peer_fight_count / REPEAT_COUNT,
        ]
    is_target_met = report_comparison(
        f"{game_id} {name}, an attack", min(times[0]), "d20", min(times[1]), 70 if IS_COMPILED else 14
    )
    deviation = sqrt(wins[0] * (1 - wins[0]) * (1 / fight_count + 1 / peer_fight_count) / REPEAT_COUNT)
    is_consistent = (
        abs(wins[0] - wins[1]) <= MAX_STANDARD_DEVIATIONS * deviation
        and abs(attacks[0] / attacks[1] - 1) < 0.05
    )
    print(
        f"  wins {wins[0]:.1%} and {wins[1]:.1%}, attacks a fight {attacks[0]:.1f} and {attacks[1]:.1f}: "
        + ("the same fight" if is_consistent else "NOT THE SAME FIGHT")
    )
    return is_target_met and is_consistent


def benchmark_unit_scaling(game_id):
    """Compare CPU time per attack at 500 and at 50 units per side, with the same lineup proportions."""

    def measure_attack_time(encounter, unit_count, seed):
        start_time = process_time()
        result = simulate(encounter, fights=SCALING_UNIT_COUNT // unit_count, seed=seed, workers=1)
        return (process_time() - start_time) / result.attacks

    encounters = {
        20 * factor: create_encounter(game_id, [side * factor for side in LINEUPS[game_id]["10 v 10"]])
        for factor in (50, 5)
    }
    timings = [
        [measure_attack_time(encounter, unit_count, seed) for unit_count, encounter in encounters.items()]
        for seed in range(3)
    ]
    large_seconds, small_seconds = map(min, zip(*timings, strict=True))
    return report_comparison(
        f"{game_id} 500 v 500, an attack", large_seconds, "50 v 50", small_seconds, 1 / MAX_SCALING_RATIO
    )


def benchmark_worker_scaling():
    """Compare wall time, including process startup. A baseline CPU loop measures the hardware's speedup."""
    encounter = create_encounter("swn", LINEUPS["swn"]["10 v 10"])
    options, results = {"fights": 100_000 if IS_COMPILED else 20_000, "seed": 1}, []

    def simulate_with_pool():
        with local_pool(2) as pool:
            results.append(simulate(encounter, workers=2, executor=pool, **options))

    def run_baseline_loops(count):
        for process in [subprocess.Popen([sys.executable, "-c", BASELINE_LOOP_SCRIPT]) for _ in range(count)]:
            process.wait()

    actions = (
        lambda: results.append(simulate(encounter, workers=1, **options)),
        simulate_with_pool,
        lambda: run_baseline_loops(1),
        lambda: run_baseline_loops(2),
    )
    timings = [[measure_best_time(action, 1) for action in actions] for _ in range(3)]
    one_worker_seconds, two_worker_seconds, one_loop_seconds, two_loop_seconds = map(
        min, zip(*timings, strict=True)
    )
    report_comparison("two bare loops at once", two_loop_seconds, "one after the other", 2 * one_loop_seconds)
    return report_comparison("two workers", two_worker_seconds, "one", one_worker_seconds, 1.7) and all(
        result == results[0] for result in results
    )


def main():
    print("The compiled build" if IS_COMPILED else "Pure Python")
    game_ids = sys.argv[1:] or LINEUPS
    target_results = [
        benchmark_lineup(game_id, name, sides)
        for game_id in game_ids
        for name, sides in LINEUPS[game_id].items()
    ]
    target_results += [benchmark_unit_scaling(game_id) for game_id in game_ids]
    return 0 if all([*target_results, bool(sys.argv[1:]) or benchmark_worker_scaling()]) else 1


if __name__ == "__main__":
    sys.exit(main())
