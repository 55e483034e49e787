"""Movement, rams, range and blasts on a map (M7, M9, M12, M14, M15)."""

import pytest
from rules.ddp.factories import (
    MECH,
    PERSON,
    apply_critical,
    apply_power_surge,
    create_duel,
    create_truck_sheet,
    get_section_points,
)
from support.map_scenarios import get_destinations, move_unit, place_units
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal, odds

TRUCK = create_truck_sheet() | {"top_speed_mph": 80, "pilot": {"actions": 4}}


def test_m12_an_action_covers_its_share_of_the_top_speed_of_the_worst_leg():
    scenario = place_units(create_duel(), B="1,1")
    assert scenario["B"].movement_left == 8
    apply_critical(scenario, "leg", 5)
    assert scenario["B"].movement_left == 6


def test_m12_the_distance_of_an_action_sets_the_speed_until_its_next_action_ends():
    scenario = place_units(create_duel(), A="1,1")
    move_unit(scenario, "A", "1,4")
    move_unit(scenario, "A", "1,7")
    speeds = []
    for _ in range(3):
        scenario.do("next")
        speeds.append(scenario["A"].speed)
    assert speeds == [54, 54, 0]


def test_m12_the_one_free_step_never_exceeds_the_top_speed():
    scenario = place_units(create_duel(top_speed_mph=2), B="1,1")
    move_unit(scenario, "B", "1,2")
    assert scenario["B"].speed == 2


@pytest.mark.parametrize("effect", ["immobilized", "shut down", "prone"])
def test_m12_an_immobile_unit_cannot_move(effect):
    scenario = place_units(create_duel(), B="1,1")
    scenario.do("effect-add", target="B", name=effect.replace(" ", "-"))
    with pytest.raises(Refusal, match=f"it is {effect}"):
        move_unit(scenario, "B", "1,2")


@pytest.mark.parametrize(
    ("sheet", "terrain", "expected"),
    [
        (MECH, "..~#.", ["1,2", "1,3"]),
        (PERSON | {"sections": PERSON["sections"][:1], "weapons": []}, ".~#", ["1,2"]),
        (TRUCK, "..~#.", ["1,2"]),
        (TRUCK | {"shape": "boat"}, "~~.~", ["1,2"]),
        (MECH | {"forms": [{"name": "jet", "shape": "flier"}]}, "..~#.", ["1,2", "1,3", "1,5"]),
    ],
)
def test_m9_shape_determines_the_movement_mode(sheet, terrain, expected):
    scenario = place_units(ScriptedEncounter("ddp", A=sheet), terrain, A="1,1")
    assert sorted(get_destinations(scenario, "A")) == expected


def test_m7_range_cover_and_reach_are_computed_from_the_map():
    scenario = place_units(create_duel(), "." * 21 + "t", A="1,1", B="1,22")
    with pytest.raises(Refusal, match="reaches only 1,000 ft"):
        scenario.attack("A", "B", weapon="rocket")
    with pytest.raises(Refusal, match="adjacent"):
        scenario.attack("A", "B", weapon="sword")
    scenario.attack("A", "B", [3], weapon="beam")  # a hit without cover
    scenario.do("place", target="A", hex="1,21")
    scenario.attack("A", "B", [2, 20], weapon="sword", defend="none")
    assert get_section_points(scenario) == 380


def test_m14_a_ram_adds_the_speeds_that_the_map_gives():
    scenario = place_units(ScriptedEncounter("ddp", A=TRUCK, B=TRUCK), A="1,1", B="1,10")
    move_unit(scenario, "B", "1,8")
    actual = odds(scenario.encounter, {"command": "ram", "attacker": "A", "target": "B"})
    expected = odds(scenario.encounter, {"command": "collide", "first": "A", "target": "B", "mph": [54, 18]})
    assert actual.damage == expected.damage
    scenario.do("ram", [10, 5], attacker="A", target="B")
    assert (get_section_points(scenario, "A"), get_section_points(scenario, "B")) == (965, 930)
    assert (scenario["A"].position, scenario["A"].movement_left) == ("1,7", 0)


def test_m15_an_exploding_engine_reaches_the_units_that_it_can_see_in_its_radius():
    sheets = {"A": TRUCK, "B": MECH | {"power_output": 1000}, "C": TRUCK, "D": TRUCK}
    scenario = place_units(ScriptedEncounter("ddp", **sheets), ".#....", A="1,1", B="1,3", C="1,5", D="1,6")
    apply_power_surge(scenario, 12, 4)  # 400 points against 399 leave no excess to share
    assert get_section_points(scenario, "C") == 1000
    scenario.encounter.undo()
    scenario.set("B", sections__body__points=391)
    apply_power_surge(scenario, 12, 4)
    assert [get_section_points(scenario, name) for name in "ACD"] == [1000, 900, 1000]


def test_m15_the_odds_of_a_hit_are_the_same_with_a_bystander_named_or_placed():
    sheet = MECH | {"power_output": 1000}
    command = {"command": "hit", "target": "B", "damage": "1", "critical": True}
    scenario = ScriptedEncounter("ddp", A=TRUCK, B=sheet)
    expected = odds(scenario.encounter, command, choose={"bystanders": "A"})
    actual = odds(place_units(scenario, A="1,1", B="1,2").encounter, command)
    assert (actual.method, actual.damage) == (expected.method, pytest.approx(expected.damage))
