"""Tests of the hex ratings for the position overlay."""

import pytest

from wreckoner import analysis
from wreckoner.analysis.positions import rate_positions
from wreckoner.encounter import Encounter
from wreckoner.encounter.map_models import build_reach_view

TERRAIN = ["....TT....", "...#..t...", ".T.#.T....", "..........", ".....r..t."]
DUELS = {"swn": ("Halberd", "Raider"), "d20": ("Bastion", "Jackal"), "ddp": ("Rampart", "Strider")}


def create_duel(game_id, terrain=TERRAIN, enemy_hex="7,2", samples=None):
    encounter = Encounter.new(game_id, seed=1)
    encounter.do("map-load", map={"terrain": terrain})
    names = samples or DUELS[game_id]
    for name, side, hex_name in zip(names, ("Party", "Enemies"), ("2,2", enemy_hex), strict=True):
        encounter.add(name, side=side)
        encounter.do("place", target=name, hex=hex_name, facing="ne")
    return encounter, *names


@pytest.mark.parametrize("game_id", DUELS)
def test_a_hexs_rating_equals_the_rating_after_a_move_to_that_hex(game_id):
    encounter, name, _ = create_duel(game_id)
    ratings = {direction: rate_positions(encounter, name, direction) for direction in ("dealt", "taken")}
    state = encounter.world()
    moves = build_reach_view(state, state.units[0]).hexes
    assert set(ratings["dealt"].damage) == {*moves, "2,2"}
    assert len(set(ratings["dealt"].damage.values())) > 2
    for hex_name in [key for key in moves if not moves[key].is_run][::5]:
        encounter.do("move", target=name, to=[hex_name])
        for direction, expected in ratings.items():
            assert rate_positions(encounter, name, direction).damage[hex_name] == expected.damage[hex_name]
        encounter.do("undo")


def test_the_damage_dealt_is_the_mean_damage_of_the_weapons_odds():
    encounter, name, enemy = create_duel("swn")
    rating = rate_positions(encounter, name, "dealt")
    encounter.do("move", target=name, to=["5,4"])
    command = {"command": "attack", "attacker": name, "target": enemy, "weapon": ["laser", "rockets"]}
    # The odds also count the damage from critical tables.
    assert rating.damage["5,4"] == pytest.approx(analysis.odds(encounter, command).mean_damage, rel=0.05)
    assert rating.enemies["5,4"] == enemy


def test_a_wall_rates_zero_damage_and_a_run_rates_no_attack():
    encounter, name, _ = create_duel("swn", ["." * 30, "...#" + "." * 26, "...#" + "." * 26], "28,2")
    dealt, taken = (rate_positions(encounter, name, direction) for direction in ("dealt", "taken"))
    assert (dealt.damage["3,3"], taken.damage["3,3"]) == (0, 0)
    assert dealt.damage["8,2"] > 0
    assert dealt.damage["18,2"] == 0 < taken.damage["18,2"]


def test_cover_reduces_the_damage_taken():
    encounter, name, _ = create_duel("swn", ["." * 40, "...T" + "." * 36, "." * 40], "40,2")
    taken = rate_positions(encounter, name, "taken")
    assert 0 < taken.damage["4,2"] < taken.damage["6,2"]
    assert taken.damage[taken.best_hex] == min(taken.damage.values())


def test_an_enemy_that_gains_sight_in_one_step_adds_to_the_damage_taken():
    encounter, name, enemy = create_duel("swn")
    assert not encounter.measure_line("3,3", enemy).line_of_sight
    assert rate_positions(encounter, name, "taken").damage["3,3"] > 0


@pytest.mark.parametrize("direction", ["dealt", "taken"])
def test_a_hidden_enemy_changes_no_rating(direction):
    encounter, name, _ = create_duel("swn")
    expected = rate_positions(encounter, name, direction)
    encounter.add("Wasp", side="Enemies")
    encounter.do("place", target="Wasp", hex="2,4")
    assert rate_positions(encounter, name, direction) != expected
    encounter.do("set", target="Wasp", values={"hidden": "true"})
    assert rate_positions(encounter, name, direction) == expected
