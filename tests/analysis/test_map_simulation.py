"""The simulator on a map, its stopping rule, and common random numbers."""

from concurrent.futures import ThreadPoolExecutor
from statistics import pvariance

import pytest
from support.encounter_factories import GAME_IDS, create_encounter_with_sides, create_mech_sheet
from support.map_fights import create_demo_fight, create_map_fight

from wreckoner import Refusal, analysis, balance, compare, simulate
from wreckoner.analysis import executors
from wreckoner.analysis.simulation.variants import EnemyVariants
from wreckoner.analysis.source import restore_source_state
from wreckoner.geometry.hexes import get_column, get_distance

BLADE = {"name": "blade", "damage": "3d8", "melee": True}
GUN = {"name": "gun", "damage": "2d8", "range": 1000}
OPTIONS = {"seed": 1, "workers": 1}
CHARGE = {"A": "advance", "B": "stand"}
STAND = {"A": "stand", "B": "stand"}
BODY = {"name": "body", "kind": "body", "points": 100}
RUNNER = {
    "name": "Runner",
    "top_speed_mph": 30,
    "sections": [BODY, *({"name": f"{side} leg", "kind": "leg", "points": 50} for side in ("left", "right"))],
    "weapons": [{"name": "blade", "damage": "1d6x10", "melee": True}],
}
SNIPER = {
    "name": "Sniper",
    "sections": [BODY],
    "weapons": [{"name": "gun", "damage": "4d6", "range": 4000}],
}


def create_charge(speed):
    """Return an encounter on a clear map with a melee unit and a distant ranged unit."""
    sheets = create_mech_sheet("Blade", BLADE, speed=speed), create_mech_sheet("Gun", GUN)
    return create_map_fight("swn", ["." * 30] * 3, (sheets[0], "1,2"), (sheets[1], "30,2"))


def test_speed_changes_the_result():
    slow, fast = (simulate(create_charge(speed), fights=150, behavior=CHARGE, **OPTIONS) for speed in (0, 6))
    assert slow.intervals["A"][1] < fast.intervals["A"][0]


def test_a_leg_hit_changes_the_result_only_on_the_map():
    def simulate_charge(has_lost_leg, **options):
        encounter = create_map_fight("ddp", ["." * 40] * 3, (RUNNER, "1,2"), (SNIPER, "40,2"))
        if has_lost_leg:
            encounter.do("set", target="Runner", values={"left leg": 0})
        return simulate(encounter, fights=150, behavior=CHARGE, **OPTIONS, **options)

    assert simulate_charge(True).intervals["A"][1] < simulate_charge(False).intervals["A"][0]
    low, high = simulate_charge(False, ignore_map=True).intervals["A"]
    assert low < simulate_charge(True, ignore_map=True).wins["A"] < high


def test_cover_changes_the_result():
    def simulate_duel(row):
        units = (create_mech_sheet("x", GUN), "1,1"), (create_mech_sheet("y", GUN), "9,1")
        return simulate(create_map_fight("swn", [row], *units), fights=400, behavior=STAND, **OPTIONS)

    assert simulate_duel(".........").intervals["A"][1] < simulate_duel("T........").intervals["A"][0]


def test_a_wall_stops_units_that_stand_but_not_those_that_advance():
    units = (create_mech_sheet("x", GUN, speed=3), "1,2"), (create_mech_sheet("y", GUN), "9,2")
    encounter = create_map_fight("swn", ["....#....", "....#....", "....#....", "........."], *units)
    standing = simulate(encounter, fights=5, max_rounds=5, behavior=STAND, **OPTIONS)
    assert (standing.attacks, standing.unresolved, list(standing.notable)) == (0, 1, ["unresolved"])
    assert simulate(encounter, fights=20, behavior=CHARGE, **OPTIONS).unresolved == 0


def test_falls_are_counted_by_side_and_hex():
    units = (create_mech_sheet("x", GUN), "1,1"), (create_mech_sheet("y", GUN), "5,1")
    result = simulate(create_map_fight("swn", ["....."], *units), fights=50, behavior=STAND, **OPTIONS)
    assert result.falls == {"A": {"1,1": result.wins["B"]}, "B": {"5,1": result.wins["A"]}}


def test_a_unit_that_withdraws_is_out_but_does_not_fall():
    units = (create_mech_sheet("x", GUN, hp=200), "1,1"), (create_mech_sheet("y", GUN, hp=1000), "5,1")
    encounter = create_map_fight("swn", ["....."], *units)
    encounter.do("behavior", side="A", withdraw_at=80)
    result = simulate(encounter, fights=20, **OPTIONS)
    unit = result.units["x"]
    assert (result.wins["B"], unit.out, unit.withdrew, unit.disabled, result.falls) == (1, 1, 1, 0, {})


def test_a_blast_takes_out_a_unit_beside_its_target():
    bomb = {"name": "bomb", "damage": "1000", "range": 1000, "blast": 30}
    attacker = {"name": "x", "hp": 100, "defence": 10, "attack": 30, "weapons": [bomb]}
    victims = [({"name": name, "hp": 5, "defence": 10}, hex) for name, hex in (("y", "29,1"), ("z", "30,1"))]
    encounter = create_map_fight("d20", ["." * 30], (attacker, "1,1"), *victims)
    encounter.do("initiative", scores={"x": 3, "y": 2, "z": 1})
    result = simulate(encounter, fights=40, max_rounds=1, behavior=STAND, **OPTIONS)
    assert result.attacks == 40
    assert result.wins["A"] > 0.8


def test_a_hidden_unit_is_simulated_as_visible():
    encounter = create_charge(6)
    expected = simulate(encounter, fights=20, **OPTIONS)
    encounter.do("set", target="Gun", values={"hidden": "yes"})
    result = simulate(encounter, fights=20, **OPTIONS)
    assert result.units == expected.units
    assert "Not hidden in these fights: Gun." in result.assumptions


@pytest.mark.parametrize("options", [{"ignore_map": True}, {"range": 50}, {"tactic": "spread"}])
def test_an_option_for_fights_without_a_map_ignores_the_map(options):
    encounter = create_demo_fight("d20")
    result = simulate(encounter, fights=50, **options, **OPTIONS)
    encounter.do("map-remove")
    assert result.units == simulate(encounter, fights=50, **options, **OPTIONS).units
    assert any(line.startswith("The map is ignored") for line in result.assumptions)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"behavior": {"Z": "stand"}}, "side"),
        ({"behavior": {"A": "flee"}}, "skirmish"),
        ({"behavior": {"A": "stand"}, "tactic": "spread"}, "its own targets"),
    ],
)
def test_an_invalid_behavior_is_refused(options, message):
    with pytest.raises(Refusal, match=message):
        simulate(create_charge(3), **options)


@pytest.mark.parametrize("game", GAME_IDS)
def test_a_seed_gives_one_result_on_a_map_with_any_workers(game):
    encounter = create_demo_fight(game, has_fog=True)
    snapshot = encounter.get_snapshot()
    expected = simulate(encounter, fights=24, max_rounds=4, **OPTIONS)
    with ThreadPoolExecutor(3) as pool:
        assert simulate(encounter, fights=24, max_rounds=4, seed=1, executor=pool) == expected
    assert expected.attacks and encounter.get_snapshot() == snapshot


def test_a_dask_cluster_runs_maps_comparisons_and_balance_searches():
    from distributed import LocalCluster

    def run_analyses(**options):
        return (
            simulate(on_map, fights=120, seed=1, **options),
            compare(on_map, "count", "Gun", [1, 2], fights=60, seed=1, **options),
            balance(on_map, "Gun", fights=40, seed=1, **options),
        )

    on_map = create_charge(6)
    settings = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, **settings) as cluster,
        executors.connect_cluster(cluster.scheduler_address) as (pool, size),
    ):
        results = run_analyses(executor=pool, workers=size)
    assert results == run_analyses(workers=1)


def test_a_run_stops_at_the_first_report_that_is_good_to_one_point():
    encounter = create_charge(0)
    *earlier, last = analysis.simulating(encounter, behavior=STAND, **OPTIONS)
    assert last.get_margin() <= 0.01 < earlier[-1].get_margin()
    assert last.fights == last.planned == 200
    assert simulate(encounter, fights=260, behavior=STAND, **OPTIONS).fights == 260
    with ThreadPoolExecutor(3) as pool:
        assert simulate(encounter, behavior=STAND, seed=1, executor=pool) == last


def test_an_even_fight_runs_until_it_is_good_to_one_point():
    result = simulate(create_encounter_with_sides("swn", ["Raider"], ["Raider"]), **OPTIONS)
    assert result.fights > 9000 and result.get_margin() <= 0.01


def test_a_balance_search_refines_only_the_count_that_it_chooses():
    result = balance(create_encounter_with_sides("swn", ["Halberd"], ["Raider"]), "Raider", **OPTIONS)
    margins = {int(trial.value): trial.result.get_margin() for trial in result.trials}
    assert margins[result.count] <= 0.01 < max(margins.values())


def test_common_random_numbers_reduce_the_variance_of_a_difference():
    def measure_variance(paired):
        reports = [
            compare(encounter, "field", "x.hp", [30, 31], fights=100, seed=seed, workers=1, paired=paired)
            for seed in range(20)
        ]
        return pvariance([r.trials[1].result.wins["A"] - r.trials[0].result.wins["A"] for r in reports])

    encounter = create_encounter_with_sides(
        "swn", [create_mech_sheet("x", GUN)], [create_mech_sheet("y", GUN)]
    )
    assert 4 * measure_variance(True) < measure_variance(False)


def test_paired_rolls_have_the_same_distribution():
    encounter = create_encounter_with_sides("d20", ["Jackal"] * 2, ["Jackal"] * 2)
    paired, unpaired = (simulate(encounter, fights=2000, paired=flag, **OPTIONS) for flag in (True, False))
    assert paired.wins["A"] == pytest.approx(unpaired.wins["A"], abs=0.06)
    assert paired.attacks == pytest.approx(unpaired.attacks, rel=0.04)


def test_added_enemies_are_placed_beside_their_side_or_on_the_far_edge():
    snapshot = create_charge(3).get_snapshot()
    state = restore_source_state(EnemyVariants(snapshot, "Gun").create_count_variant(4))
    hexes = [unit.position for unit in state.units if unit.side == "B"]
    assert len(set(hexes)) == 4 and all(get_distance(hexes[0], index) <= 2 for index in hexes)
    encounter = create_map_fight("swn", ["." * 30] * 3, ("Raider", "1,2"))
    state = restore_source_state(EnemyVariants(encounter.get_snapshot(), "Heron").create_count_variant(2))
    assert [get_column(unit.position) for unit in state.units] == [1, 30, 30]


@pytest.mark.parametrize(("facing", "expected_out_fraction"), [("s", 1), ("n", 0)])
def test_a_coasting_d20_wreck_collides_with_a_unit_in_its_path(facing, expected_out_fraction):
    """No unit has a weapon, so only a collision can incapacitate Target."""
    placements = [
        ({"name": name, "size": "huge", "hp": hp}, hex_name)
        for name, hp, hex_name in (("Observer", 50, "3,1"), ("Wreck", 50, "1,10"), ("Target", 1, "1,12"))
    ]
    encounter = create_map_fight("d20", ["..."] * 20, *placements)
    encounter.do("place", target="Wreck", hex="1,10", facing=facing)
    encounter.do("set", target="Wreck", values={"hp": 0, "speed": "highway"})
    result = simulate(encounter, fights=10, max_rounds=3, behavior=STAND, **OPTIONS)
    assert (result.attacks, result.units["Target"].out) == (0, expected_out_fraction)
