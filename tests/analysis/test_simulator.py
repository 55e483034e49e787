import subprocess
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from math import fsum
from multiprocessing import get_context
from threading import Event

import pytest
from support.encounter_factories import (
    GAME_IDS,
    SAMPLE_NAME_BY_GAME,
    create_encounter_with_sides,
    create_mech_sheet,
)

from wreckoner import Refusal, simulate, simulating
from wreckoner.analysis import TACTICS, executors, local_pool
from wreckoner.dice import create_dice, parse

BLADE = {"name": "blade", "damage": "100", "melee": True}


def create_mirror_match(game_id, units_per_side=1):
    return create_encounter_with_sides(
        game_id,
        [SAMPLE_NAME_BY_GAME[game_id]] * units_per_side,
        [SAMPLE_NAME_BY_GAME[game_id]] * units_per_side,
    )


@pytest.mark.parametrize("tactic", TACTICS)
@pytest.mark.parametrize("game", GAME_IDS)
def test_a_mirror_match_has_equal_win_rates(game, tactic):
    result = simulate(create_mirror_match(game, 2), fights=2000, seed=1, tactic=tactic, workers=1)
    assert result.wins["A"] == pytest.approx(result.wins["B"], abs=0.09)  # four deviations
    assert (
        fsum([*result.wins.values(), result.unresolved]) == pytest.approx(1) == fsum(result.rounds.values())
    )
    assert result.unresolved < 0.1


def test_three_equal_sides_have_equal_win_rates():
    result = simulate(create_encounter_with_sides("swn", *[["Raider"]] * 3), fights=3000, seed=1, workers=1)
    assert list(result.wins.values()) == pytest.approx([1 / 3] * 3, abs=0.035)


def test_a_one_hit_duel_matches_the_analytic_probability():
    encounter = create_encounter_with_sides(
        "swn", [create_mech_sheet("First", BLADE)], [create_mech_sheet("Second", BLADE)]
    )
    encounter.do("initiative", scores={"First": 2, "Second": 1})
    result = simulate(encounter, fights=10_000, seed=1, workers=1)
    first = 0.55 / (1 - 0.45**2)
    assert result.wins["A"] == pytest.approx(first, abs=0.02)
    assert result.attacks / result.fights == pytest.approx(1 / 0.55, abs=0.05)
    assert result.mean_rounds == pytest.approx(1 / (1 - 0.45**2), abs=0.03)
    loser = result.units["Second"]
    assert loser.disabled == loser.out == result.wins["A"]
    assert loser.pilot_lost == pytest.approx(0.7 * first, abs=0.025)
    assert loser.repair_credits == pytest.approx(30_000 * first, rel=0.04)
    assert "The turn order is as it stands." in result.assumptions


def test_simulation_starts_from_the_current_state_and_does_not_modify_it():
    encounter = create_mirror_match("swn")
    encounter.do("set", target="Raider 2", values={"hp": 1})
    initial_snapshot = encounter.get_snapshot()
    assert simulate(encounter, fights=500, seed=1, workers=1).wins["A"] > 0.97
    assert encounter.get_snapshot() == initial_snapshot


def test_focus_fire_outperforms_spread_fire():
    encounter = create_encounter_with_sides(
        "swn", ["Halberd"] * 3, [create_mech_sheet(name, hp=60) for name in "xyz"]
    )
    incapacitation_rates = {
        tactic: sum(
            u.out for u in simulate(encounter, fights=300, seed=1, tactic=tactic, max_rounds=1).units.values()
        )
        for tactic in TACTICS
    }
    assert (
        incapacitation_rates["focus"]
        > 1.5 * incapacitation_rates["random"]
        > 5 * incapacitation_rates["spread"]
    )


def test_a_unit_targets_an_enemy_that_it_can_damage():
    pistol = {"name": "pistol", "damage": "100", "sidearm": True}
    suit = {**create_mech_sheet("Gunman", pistol), "class": "suit"}
    encounter = create_encounter_with_sides(
        "swn", [suit], [create_mech_sheet("Proof", hp=1), {**create_mech_sheet("Soft"), "class": "suit"}]
    )
    result = simulate(encounter, fights=50, seed=1)
    assert (result.units["Soft"].out, result.units["Proof"].out, result.unresolved) == (1, 0, 1)


def test_an_out_of_range_fight_is_unresolved_at_the_round_limit():
    result = simulate(create_mirror_match("swn"), fights=20, range=5000, max_rounds=7)
    assert (result.unresolved, result.attacks, result.rounds) == (1, 0, {7: 1})


def test_fire_can_end_a_fight_with_no_survivors():
    encounter = create_encounter_with_sides(
        "d20", *[[{"name": name, "hp": 1, "defence": 10}] for name in "xy"]
    )
    for name in "xy":
        encounter.do("set", target=name, values={"fires": 1})
    result = simulate(encounter, fights=20)
    assert (result.no_survivors, result.unresolved, result.rounds) == (1, 1, {1: 1})


def test_a_seed_gives_one_result_with_any_workers():
    encounters = [create_mirror_match(game, 3) for game in GAME_IDS]
    single_worker_results = [
        simulate(match_encounter, fights=1200, seed=9, workers=1) for match_encounter in encounters
    ]
    assert single_worker_results[0] != simulate(encounters[0], fights=1200, seed=10, workers=1)
    spawn_pool = ProcessPoolExecutor(2, get_context("spawn"))
    for pool in (ThreadPoolExecutor(3), spawn_pool, local_pool(2)):
        with pool as executor:
            assert [
                simulate(match_encounter, fights=1200, seed=9, executor=executor)
                for match_encounter in encounters
            ] == single_worker_results


def test_a_seed_gives_the_same_result_after_dice_cache_eviction():
    encounter = create_mirror_match("swn", 3)
    before = simulate(encounter, fights=300, seed=9, workers=1)
    parse.cache_clear()
    create_dice.cache_clear()
    with ThreadPoolExecutor(1) as new_pool:
        assert simulate(encounter, fights=300, seed=9, executor=new_pool) == before


def test_a_dask_cluster_gives_the_same_result():
    from distributed import LocalCluster

    encounter = create_mirror_match("d20", 2)
    settings = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, **settings) as cluster,
        executors.connect_cluster(cluster.scheduler_address) as (pool, size),
    ):
        result = simulate(encounter, fights=3000, seed=3, executor=pool, workers=size)
    assert size == 2
    assert result == simulate(encounter, fights=3000, seed=3, workers=1)


def test_a_script_needs_no_main_guard_and_can_simulate_from_a_thread(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import threading, wreckoner\n"
        "from wreckoner.analysis.simulation import simulator\n"
        "simulator.POOL_THRESHOLD_SECONDS = 0\n"
        "print('started')\n"
        "fight = wreckoner.Encounter.new('swn')\n"
        "fight.add('Raider', 'Heron')\n"
        "thread = threading.Thread(target=lambda: print(wreckoner.simulate(fight, fights=5000).fights))\n"
        "thread.start()\n"
        "thread.join()\n"
    )
    process = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (process.stdout.split(), process.stderr) == (["started", "5000"], "")


@pytest.mark.parametrize("threads", [0, 2])
def test_report_intervals_narrow_until_the_simulation_is_cancelled(threads):
    cancel, reports = Event(), []
    with ThreadPoolExecutor(2) as pool:
        options = {"executor": pool} if threads else {"workers": 1}
        for report in simulating(create_mirror_match("swn"), fights=10**9, cancel=cancel, **options):
            reports.append(report)
            if len(reports) == 3:
                cancel.set()
    assert [report.fights for report in reports] == [2000, 4000, 6000]
    widths = [high - low for low, high in (report.intervals["A"] for report in reports)]
    assert widths == sorted(widths, reverse=True)


def test_memory_does_not_grow_with_the_number_of_fights():
    def measure_peak_memory(fights):
        tracemalloc.start()
        simulate(encounter, fights=fights, seed=1, workers=1)
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak_bytes

    encounter = create_encounter_with_sides(
        "swn", [create_mech_sheet("x", BLADE)], [create_mech_sheet("y", BLADE)]
    )
    simulate(encounter, fights=10_000, workers=1)
    assert measure_peak_memory(10_000) < 1.5 * measure_peak_memory(2000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fights": 0}, "fights: '0' is too low"),
        ({"fights": 10**10}, "too high"),
        ({"workers": 0}, "workers"),
        ({"tactic": "flee"}, "focus"),
        ({"max_rounds": 0}, "max_rounds"),
        ({"range": -1}, "range"),
        ({"tactics": "focus"}, "Did you mean 'tactic'"),
    ],
)
def test_invalid_options_are_refused(options, message):
    with pytest.raises(Refusal, match=message):
        simulate(create_mirror_match("swn"), **options)


def test_a_simulation_requires_two_sides_with_active_units():
    with pytest.raises(Refusal, match="Nobody can fight"):
        simulate(create_encounter_with_sides("swn"))
    encounter = create_mirror_match("swn")
    encounter.do("set", target="Raider 2", values={"hp": 0})
    with pytest.raises(Refusal, match="Only A can fight"):
        simulate(encounter)
