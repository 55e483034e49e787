"""Exact odds against icepool. Run: python benchmarks/odds.py

Every call to `odds` starts from the stored encounter and enumerates the rules anew. No result is cached.
"""

import sys
from itertools import combinations
from math import isclose
from time import process_time

from peers import icepool_attack
from timing import report_comparison

from wreckoner import Encounter, Refusal, odds, rules
from wreckoner.engine.resources import load_samples

SINGLE_ATTACK_SPEEDUP = 10
MAX_SINGLE_ATTACK_RATIO = 5
MAX_VOLLEY_RATIO = 20
RETIMED_CASE_COUNT = 3  # the slowest cases are timed again, in turn with the peer


def measure_cpu_time(action):
    start_time = process_time()
    action()
    return process_time() - start_time


def measure_against_peer(action, run_count):
    """Return the minimum CPU times of `action` and of the peer implementation, run alternately."""
    pairs = [
        (measure_cpu_time(action), measure_cpu_time(icepool_attack.compute_odds)) for _ in range(run_count)
    ]
    return tuple(map(min, zip(*pairs, strict=True)))


def is_equal_result(actual, expected):
    if isinstance(expected, dict):
        get_value = actual.get if isinstance(actual, dict) else lambda key: getattr(actual, key)
        return all(is_equal_result(get_value(key), value) for key, value in expected.items())
    return isclose(actual, expected, abs_tol=1e-11)


def create_odds_function(game_id, attacker, target, weapons):
    encounter = Encounter.new(game_id)
    encounter.add(attacker, target)
    first, second = encounter.status().units
    command = {"command": "attack", "attacker": first, "target": second, "weapon": list(weapons)}
    return lambda: odds(encounter, command)


def list_cases(game_id, weapon_count):
    """Return a case per attacker, set of `weapon_count` weapons and target. Volleys exclude melee weapons."""
    samples = load_samples(rules.load_game(game_id))
    cases = []
    for name, sheet in samples.items():
        weapon_names = [
            weapon.name
            for weapon in sheet.weapons
            if weapon_count == 1 or not (weapon.melee or getattr(weapon, "kick", False))
        ]
        for weapons in combinations(weapon_names, weapon_count):
            cases += [(name, target, weapons) for target in samples]
    return cases


def benchmark_slowest_case(game_id, weapon_count, max_ratio):
    """Time every legal case, report the slowest, and return whether all are exact and within `max_ratio`."""
    functions, times, sampled_count = {}, {}, 0
    for case in list_cases(game_id, weapon_count):
        compute_odds = create_odds_function(game_id, *case)
        start_time = process_time()
        try:
            sampled_count += compute_odds().method != "exact"
        except Refusal:  # the game does not allow these weapons in one action
            continue
        functions[case], times[case] = compute_odds, process_time() - start_time
    peer_times = []
    for case in sorted(times, key=times.get)[-RETIMED_CASE_COUNT:]:
        times[case], peer_seconds = measure_against_peer(functions[case], 3)
        peer_times.append(peer_seconds)
    peer_seconds = min(peer_times)
    for case in times:  # a single timing over the target may be noise
        if times[case] > max_ratio * peer_seconds:
            times[case] = min(times[case], measure_cpu_time(functions[case]))
    ranked = sorted(times, key=times.get)
    name, target, weapons = ranked[-1]
    title = f"{game_id} slowest, {name}'s {' and '.join(weapons)} at {target}"
    is_target_met = report_comparison(title, times[ranked[-1]], "icepool", peer_seconds, 1 / max_ratio)
    ratios = [times[case] / peer_seconds for case in ranked]
    print(
        f"  {len(ratios)} cases: the slowest {ratios[-1]:.1f} times as long, the median "
        f"{ratios[len(ratios) // 2]:.1f}; {sum(ratio > max_ratio for ratio in ratios)} over {max_ratio}, "
        f"{sampled_count} sampled"
    )
    return is_target_met and not sampled_count


def benchmark_single_attack():
    compute_odds = create_odds_function("swn", "Halberd", "Raider", ["laser"])
    is_equal = is_equal_result(compute_odds(), icepool_attack.compute_odds())
    wreckoner_seconds, peer_seconds = measure_against_peer(compute_odds, 50)
    is_target_met = report_comparison(
        "Halberd's laser at a Raider", wreckoner_seconds, "icepool", peer_seconds, SINGLE_ATTACK_SPEEDUP
    )
    print("  the results are equal" if is_equal else "  THE RESULTS DIFFER")
    return is_equal and is_target_met


def main():
    results = [benchmark_single_attack()]
    game_ids = rules.list_game_ids()
    for title, weapon_count, max_ratio, selected_ids in (
        ("One weapon", 1, MAX_SINGLE_ATTACK_RATIO, game_ids),
        ("Two guns", 2, MAX_VOLLEY_RATIO, game_ids),
        ("Four guns", 4, MAX_VOLLEY_RATIO, ["ddp"]),
    ):
        print(f"\n{title}")
        results += [benchmark_slowest_case(game_id, weapon_count, max_ratio) for game_id in selected_ids]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
