"""Benchmark of the dice module against icepool and d20. Run: python benchmarks/dice.py"""

import random
import sys

import icepool
from d20_environment import call_d20_peer
from timing import measure_best_time, report_comparison

from wreckoner.dice import parse
from wreckoner.dice.odds import odds


def compute_wreckoner_distribution() -> object:
    parse.cache_clear()  # a parsed expression caches its distribution
    return odds("100d10")


def compute_icepool_distribution() -> object:
    return (100 @ icepool.Die(range(1, 11))).probabilities()  # a new die, since each Die caches its sums


def roll_with_wreckoner(text: str, rng: random.Random) -> int:
    dice = parse(text)
    return dice.evaluate([group.sum_kept_faces(group.roll(rng)) for group in dice.groups])


def main() -> int:
    is_target_met = report_comparison(
        "distribution of 100d10",
        measure_best_time(compute_wreckoner_distribution),
        "icepool",
        measure_best_time(compute_icepool_distribution),
        10,
    )
    rng = random.Random(1)
    wreckoner_seconds = measure_best_time(lambda: roll_with_wreckoner("3d8+2", rng), call_count=2000)
    report_comparison(
        "one roll of 3d8+2", wreckoner_seconds, "d20", call_d20_peer("time_roll", "3d8+2", 2000)
    )
    return 0 if is_target_met else 1


if __name__ == "__main__":
    sys.exit(main())
