"""The limits and side effects of the exact odds of volleys. `test_odds_fast_paths` checks their values."""

import subprocess
import sys
from math import fsum, sqrt

import pytest
from analysis.test_odds_differential import flatten_odds
from support.encounter_factories import create_attack_command, create_encounter_with_sides

from wreckoner import odds, rules
from wreckoner.engine import table_merging
from wreckoner.engine.state import EncounterState


@pytest.mark.parametrize(
    ("game", "attacker", "target", "weapons", "max_run_count"),
    [
        ("swn", "Anvil", "Bombard", ["siege cannon", "plasma battery"], 2_000),
        ("d20", "Kestrel", "Jackal", ["missile", "autocannon"], 4_000),
        ("ddp", "Rampart", "Deacon", ["railgun", "missiles", "chest beam", "eye laser"], 2_000),
    ],
)
def test_a_sample_volley_is_exact_in_few_runs_and_agrees_with_sampling(
    game, attacker, target, weapons, max_run_count
):
    encounter = create_encounter_with_sides(game, [attacker], [target])
    command = create_attack_command(attacker, target, *weapons)
    exact, sampled = odds(encounter, command), odds(encounter, command, budget=0)
    assert exact.method == "exact" and exact.runs <= max_run_count
    assert fsum(exact.damage.values()) == pytest.approx(1, abs=1e-11)
    expected, actual = flatten_odds(exact), flatten_odds(sampled)
    assert set(actual) <= set(expected)
    for name, probability in expected.items():
        tolerance = 5 * sqrt(probability * (1 - probability) / sampled.runs) + 4 / sampled.runs
        assert actual.get(name, 0) == pytest.approx(probability, abs=tolerance), name


def create_d20_duel(*damages):
    weapons = [{"name": f"gun {index}", "damage": damage} for index, damage in enumerate(damages)]
    attacker = {"name": "A", "hp": 9, "weapons": weapons}
    encounter = create_encounter_with_sides("d20", [attacker], [{"name": "B", "hp": 9}])
    return encounter, create_attack_command("A", "B", *[weapon["name"] for weapon in weapons])


def test_losses_too_large_for_a_bit_mask_are_enumerated_one_by_one():
    result = odds(*create_d20_duel("1d2x200000"))
    assert (result.method, list(result.damage)) == ("exact", [0, 200_000, 400_000, 800_000])


def test_a_volley_whose_matrices_would_pass_the_memory_limit_is_sampled():
    assert odds(*create_d20_duel("10d1000", "10d1000"), budget=2_000).method == "sampled"


def test_the_odds_of_one_weapon_do_not_load_numpy():
    script = """
import sys, wreckoner
encounter = wreckoner.Encounter.new("swn")
encounter.add("Halberd", "Raider")
wreckoner.odds(encounter, {"command": "attack", "attacker": "Halberd", "target": "Raider"})
sys.exit("numpy" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_the_bundled_tables_are_valid_under_every_ruling(game_id):
    game = rules.load_game(game_id)
    for ruling in game.rulings:
        for value in ruling.values:
            tables = EncounterState(game, {ruling.id: value}).get_tables()
            assert list(table_merging.validate_tables(tables, game)) == []
