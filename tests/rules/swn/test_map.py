"""Movement, charges and attacks on a map (M5, M7, M9, M10, M15)."""

import pytest
from rules.swn.factories import BLADE, LASER, LIGHT, ROCKETS, create_duel
from support.map_scenarios import get_destinations, move_unit, place_units
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal, odds

PODS = {"locomotion": [{"name": "pods", "speed": 6}]}
ENEMY = {"side": "Enemy"}


@pytest.mark.parametrize(
    ("speed", "scale", "move", "run"), [(4, "", 10, 20), (3, "", 7, 15), (4, "3 m", 6, 13)]
)
def test_m10_a_move_is_the_metres_over_the_scale_and_a_run_doubles_before_rounding(speed, scale, move, run):
    scenario = place_units(create_duel({"speed": speed}), scale=scale, A="1,1")
    status = scenario["A"]
    assert (status.movement_left, status.move_hexes, status.run_hexes) == (move, move, run)
    assert max(get_destinations(scenario, "A", run=True).values()) == run


def test_m10_a_run_spends_the_action():
    scenario = place_units(create_duel(), A="1,1")
    move_unit(scenario, "A", "1,16", run=True)
    assert (scenario["A"].actions_spent, scenario["A"].movement_left) == (1, 5)


def test_m10_a_person_moves_five_hexes():
    scenario = place_units(ScriptedEncounter("swn", A={"class": "person", "hp": 6, "ac": 7}), A="1,1")
    assert scenario["A"].movement_left == 5


def test_m10_a_pod_flies_at_its_own_speed_while_it_works():
    scenario = place_units(create_duel(PODS), ".#" + "T" * 20, A="1,1")
    assert max(get_destinations(scenario, "A", mode="fly").values()) == 15
    scenario.do("effect-add", target="A", name="pod-damaged", on="pods")
    assert max(get_destinations(scenario, "A", mode="fly").values()) == 7
    scenario.do("effect-add", target="A", name="pod-disabled", on="pods")
    with pytest.raises(Refusal, match="no path"):
        move_unit(scenario, "A", "1,3")


@pytest.mark.parametrize("terrain", "~T")
def test_m9_a_vehicle_enters_neither_water_nor_heavy_cover_but_legs_do(terrain):
    scenario = place_units(create_duel({"class": "vehicle"}), f".{terrain}.", A="1,1", B="1,3")
    assert "1,2" not in get_destinations(scenario, "A")
    assert "1,2" in get_destinations(scenario, "B")


def test_m10_a_mech_with_no_speed_cannot_move():
    scenario = place_units(create_duel({"speed": 0}), A="1,1")
    with pytest.raises(Refusal, match="its Speed is 0"):
        move_unit(scenario, "A", "1,2")


def test_m10_a_charge_attacks_from_the_hex_where_it_lands():
    scenario = place_units(create_duel(None, ENEMY), A="3,1", B="3,22 s")
    assert (
        odds(scenario.encounter, {"command": "attack", "attacker": "A", "target": "B", "charge": True}).hit
        == 0.7
    )
    scenario.attack("A", "B", [7, 10], charge=True)
    assert (scenario["A"].position, scenario["A"].actions_spent, scenario["B"].hp) == ("3,21", 1, 56)


def test_m10_a_charge_beyond_a_run_needs_force():
    scenario = place_units(create_duel(None, ENEMY), A="3,1", B="3,23 n")
    with pytest.raises(Refusal, match="cannot reach a hex beside B"):
        scenario.attack("A", "B", charge=True)
    scenario.attack("A", "B", [10], charge=True, force=True)
    assert scenario["A"].position == "3,22"


def test_m10_a_flying_charge_crosses_impassable_terrain():
    with pytest.raises(Refusal, match="no path"):
        place_units(create_duel(None, ENEMY), ".#..", A="1,1", B="1,4").attack("A", "B", charge=True)
    scenario = place_units(create_duel(PODS, ENEMY), ".#..", A="1,1", B="1,4")
    scenario.attack("A", "B", [2], charge=True)
    assert scenario["A"].position == "1,3"


def test_m16_a_charge_that_meets_a_hidden_unit_stops_and_makes_no_attack():
    scenario = ScriptedEncounter("swn", A=LIGHT, B=LIGHT | ENEMY, C=LIGHT | ENEMY | {"hidden": True})
    place_units(scenario, "." * 9, A="1,1", B="1,9", C="1,5")
    assert not scenario.attack("A", "B", charge=True).rolls
    assert (scenario["A"].position, scenario["A"].actions_spent) == ("1,4", 1)


@pytest.mark.parametrize(("fields", "required_roll"), [({}, 16), ({"cover": 0}, 12), ({"range": 600}, 18)])
def test_m7_cover_and_range_default_to_the_map_values(fields, required_roll):
    scenario = place_units(create_duel(), "..T", A="1,1", B="1,3")
    command = {"command": "attack", "attacker": "A", "target": "B", **fields}
    assert odds(scenario.encounter, command).hit == pytest.approx((21 - required_roll) / 20)


def test_m7_long_range_and_maximum_range_follow_the_scale():
    scenario = place_units(create_duel(), scale="100 m", A="1,1", B="1,7")
    scenario.attack("A", "B", [13])  # a miss only at long range
    scenario.do("place", target="B", hex="1,12")
    with pytest.raises(Refusal, match="reaches only 1,000 m"):
        scenario.attack("B", "A")


def test_m5_melee_ignores_cover_and_reaches_an_adjacent_hex_at_any_scale():
    scenario = place_units(create_duel(), ".T", "20 m", A="1,1", B="1,2 n")
    scenario.attack("A", "B", [11, 10], weapon="blade")
    assert scenario["B"].hp == 56


def test_m7_the_default_weapon_is_the_first_that_reaches():
    scenario = place_units(create_duel({"weapons": [BLADE, LASER]}), A="1,1", B="1,3")
    assert "laser" in scenario.attack("A", "B", [2]).summary


def test_m15_each_weapon_of_a_volley_has_its_own_radius():
    weapons = [ROCKETS | {"blast": 2}, ROCKETS | {"name": "mortar", "blast": 4}]
    scenario = ScriptedEncounter("swn", A=LIGHT | {"weapons": weapons}, B=LIGHT, C=LIGHT)
    place_units(scenario, A="1,1", B="1,10", C="1,12")
    scenario.attack("A", "B", [15, 19, 15, 19, 1], weapon=["rockets", "mortar"])
    assert (scenario["B"].hp, scenario["C"].hp) == (26, 53)
