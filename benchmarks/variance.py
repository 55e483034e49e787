"""Variance reduction from common random numbers in a comparison. Run: python benchmarks/variance.py"""

from statistics import variance

from wreckoner import Encounter, compare

SEED_COUNT = 100
# The game, the sample that both sides field, its count, the varied field with two values, and the map.
CASES = [
    ("swn", "Raider", 1, "armor", [6, 7], False),
    ("swn", "Raider", 3, "armor", [6, 7], False),
    ("d20", "Jackal", 1, "hp", [100, 110], False),
    ("ddp", "Rampart", 1, "pilot.strike", [3, 4], False),
    ("swn", "Raider", 1, "armor", [6, 7], True),
]


def create_mirror_match(game_id, sample, count, has_map):
    encounter = Encounter.new(game_id)
    for side in "AB":
        encounter.add(sample, side=side, count=count)
    if has_map:
        encounter.do("map-new", columns=12, rows=12)
        encounter.do("deploy", side="A", edge="west")
        encounter.do("deploy", side="B", edge="east")
    return encounter


def sample_win_rates(encounter, field, values, fight_count):
    """Return side A's win rates for the two values under each seed."""
    path = f"{encounter.world().units[-1].name}.{field}"
    reports = [
        compare(encounter, "field", path, values, fights=fight_count, seed=seed, workers=1)
        for seed in range(SEED_COUNT)
    ]
    return [[trial.result.wins["A"] for trial in report.trials] for report in reports]


def main():
    print("case | variance of independent runs over that of paired runs")
    for game_id, sample, count, field, values, has_map in CASES:
        encounter = create_mirror_match(game_id, sample, count, has_map)
        rates = sample_win_rates(encounter, field, values, 5 if has_map else 30)
        independent_variance = sum(variance(column) for column in zip(*rates, strict=True))
        ratio = independent_variance / variance(first - second for first, second in rates)
        print(f"{game_id} {count} v {count} {field}{' on a map' * has_map} | {ratio:.1f}", flush=True)


if __name__ == "__main__":
    main()
