"""Automatic play: the win rate of skirmish against advance, and the time of a turn.

Run: python benchmarks/auto.py [wins|time] [GAME]...
"""

import sys
from collections import Counter
from random import Random
from time import process_time

import yaml
from d20_environment import call_d20_peer
from msgspec.structs import replace

from wreckoner import Encounter
from wreckoner.analysis.sampling_context import SamplingContext
from wreckoner.encounter.storage.snapshot import restore_state
from wreckoner.engine import resources, turns
from wreckoner.engine.policy import player as player_module
from wreckoner.engine.sides import SidePolicy
from wreckoner.rules import load_game

IS_COMPILED = not player_module.__file__.endswith(".py")
SAMPLE_POOLS = {
    "swn": ["Halberd", "Raider", "Wasp", "Heron", "Anvil", "Bombard", "Jackal", "Seer"],
    "d20": ["Bastion", "Jackal", "Tick", "Mantis", "Mule", "Dune Flea"],
    "ddp": ["Rampart", "Kestrel", "Deacon", "Strider", "Bombard"],
}
SAMPLE_POOLS_BY_MAP = {"Skerry Sound": ["Heron", "Lamprey"], "Cloud Deck": ["Kestrel"]}
REPORT_SEED = 5000  # the weights were tuned on seeds below 1,000
SETUP_COUNT = 60  # for each bundled map, and for the random ones; each is fought from both sides
MAX_ROUNDS = 100
MIN_WIN_RATE = 0.65
MAX_TURN_COST = 10  # in attacks of the d20 script, for the compiled build
TIMED_FIGHT_COUNT = 40


def create_random_map(rng, size=30):
    """Return a map with patches of each terrain, and two low hills."""
    rows = [["."] * size for _ in range(size)]
    for symbol, patch_count in (("r", 5), ("t", 10), ("T", 5), ("~", 2), ("#", 10)):
        for _ in range(rng.randint(patch_count // 2, patch_count * 3 // 2)):
            column, row = rng.randrange(size), rng.randrange(size)
            for _ in range(rng.randint(3, 9)):
                if 2 <= column < size - 2 and 0 <= row < size:
                    rows[row][column] = symbol
                column, row = column + rng.randint(-1, 1), row + rng.randint(-1, 1)
    hills = [(rng.randrange(size), rng.randrange(size)) for _ in range(2)]
    levels = [
        [int(any(abs(column - x) + abs(row - y) <= 3 for x, y in hills)) for column in range(size)]
        for row in range(size)
    ]
    return {
        "name": "Random",
        "terrain": ["".join(row) for row in rows],
        "elevation": [" ".join(map(str, row)) for row in levels],
    }


def create_mirrored_fight(game_id, map_name, seed, unit_count=None):
    """Return a snapshot of two identical random lineups at opposite edges of `map_name` or a random map."""
    rng = Random(seed)
    lineup = rng.choices(
        SAMPLE_POOLS_BY_MAP.get(map_name, SAMPLE_POOLS[game_id]), k=unit_count or rng.randint(3, 5)
    )
    with Encounter.new(game_id) as encounter:
        encounter.do("map-load", map=map_name or create_random_map(rng))
        for side, edge in (("A", "west"), ("B", "east")):
            encounter.add(*lineup, side=side)
            encounter.do("deploy", side=side, edge=edge)
        return encounter.get_snapshot()


def create_state(game_id, snapshot, behaviors):
    state = restore_state(load_game(game_id), snapshot)
    policies = {side: SidePolicy(behavior) for side, behavior in zip("AB", behaviors, strict=True)}
    state.sides = replace(state.sides, policies=policies)
    return state


def run_fight(context, player):
    """Return the winning side, or None, and the number of turns played."""
    state, turn_count = context.state, 0
    turns.start_turn_order(context, {})
    while state.round <= MAX_ROUNDS:
        sides = {unit.side for unit in state.units if not unit.is_incapacitated()}
        if len(sides) < 2:
            return next(iter(sides), "neither"), turn_count
        player.play_turn(context, state.units[state.turn])
        turns.advance_turn(context)
        turn_count += 1
    return None, turn_count


def count_results(game_id, map_names, seeds, behaviors=("skirmish", "advance")):
    """Count the wins, losses and undecided fights of `behaviors[0]`."""
    results = Counter()
    for seed in seeds:
        snapshot = create_mirrored_fight(game_id, map_names[seed % len(map_names)], seed)
        for side, order in (("A", behaviors), ("B", behaviors[::-1])):
            state = create_state(game_id, snapshot, order)
            winner, _ = run_fight(SamplingContext(state, (seed,)), player_module.AutoPlayer(state))
            results[
                "stalled"
                if winner is None
                else "won"
                if winner == side
                else "drawn"
                if winner == "neither"
                else "lost"
            ] += 1
    return results


def benchmark_wins(game_id):
    is_target_met = True
    for map_name in [*resources.load_maps(load_game(game_id)), None]:
        label = map_name or "random maps"
        results = count_results(game_id, [map_name], range(REPORT_SEED, REPORT_SEED + SETUP_COUNT))
        win_rate = results["won"] / (results["won"] + results["lost"])
        is_target_met &= win_rate >= MIN_WIN_RATE and not results["stalled"]
        print(
            f"{game_id}, {label}: skirmish wins {win_rate:.1%} (target {MIN_WIN_RATE:.0%}); {dict(results)}"
        )
    return is_target_met


def measure_turn_time(game_id):
    """Return the CPU time of a skirmish turn with 5 units per side, a 30x30 map and simulation caches."""
    state = create_state(game_id, create_mirrored_fight(game_id, None, REPORT_SEED, 5), ["skirmish"] * 2)
    player, context = player_module.AutoPlayer(state), SamplingContext(state, (0,))
    initial_states = [(unit, unit.dump_state()) for unit in state.units]
    times = []
    for _ in range(5):
        start_time, turn_count = process_time(), 0
        for _ in range(TIMED_FIGHT_COUNT):
            state.round = 1
            for unit, initial_state in initial_states:
                unit.load_state(initial_state)
            turn_count += run_fight(context, player)[1]
        times.append((process_time() - start_time) / turn_count)
    return min(times)


def measure_command_times(game_id):
    """Return the CPU time of `auto` for ten units, and of one `attack`."""
    with Encounter.new(game_id, seed=1) as encounter:
        encounter.do("map-load", map=create_random_map(Random(REPORT_SEED + 1)))
        for side, edge in (("A", "west"), ("B", "east")):
            encounter.add(SAMPLE_POOLS[game_id][0], count=10, side=side)
            encounter.do("deploy", side=side, edge=edge)
        names = list(encounter.status().units)
        start_time = process_time()
        encounter.attack(names[-1], names[0], force=True)
        attack_time = process_time()
        encounter.do("auto", side="A")
        return process_time() - attack_time, attack_time - start_time


def benchmark_time(game_id):
    samples = yaml.safe_load((load_game("d20").resource_directory / "samples.yaml").read_text())
    lineup = [[sheet] for sheet in samples if sheet["name"] in ("Bastion", "Jackal")]
    runs = [call_d20_peer("time_fights", "d20", lineup, 300) for _ in range(3)]
    peer_time = min(seconds / attack_count for _, attack_count, seconds in runs)
    auto_time, attack_time = measure_command_times(game_id)
    turn_time = measure_turn_time(game_id)
    print(
        f"{game_id}, {'compiled' if IS_COMPILED else 'pure Python'}: a skirmish turn takes "
        f"{turn_time * 1e6:.0f} µs, or {turn_time / peer_time:.1f} attacks of the d20 script "
        f"(target {MAX_TURN_COST} if compiled)\n"
        f"  auto for ten units takes {auto_time * 1e3:.0f} ms; one attack takes {attack_time * 1e3:.0f} ms"
    )
    return not IS_COMPILED or turn_time <= MAX_TURN_COST * peer_time


if __name__ == "__main__":
    benchmarks = {"wins": benchmark_wins, "time": benchmark_time}
    selected = [name for name in benchmarks if name in sys.argv] or benchmarks
    game_ids = [id for id in SAMPLE_POOLS if id in sys.argv] or SAMPLE_POOLS
    outcomes = [benchmarks[name](game_id) for name in selected for game_id in game_ids]
    sys.exit(not all(outcomes))
