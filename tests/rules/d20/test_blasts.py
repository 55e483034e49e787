"""A1 in d20, and D37: damage to the units near a target or an explosion."""

import pytest
from rules.d20.factories import CANNON, PERSON, TANK, disable_unit
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal

MORTAR = {"name": "mortar", "damage": "4d6", "blast": 20, "ammo": 3}


def create_blast_encounter(rulings=None):
    return ScriptedEncounter(
        "d20",
        rulings,
        A=TANK | {"weapons": [MORTAR, CANNON]},
        B=TANK | {"volatile": True},
        C=TANK | {"armor": 3},
        D=PERSON,
    )


def get_hit_points(scenario):
    return [scenario[name].hp for name in "BCD"]


def test_a1_others_take_half_before_armour_and_half_again_on_a_save():
    scenario = create_blast_encounter()
    scenario.attack("A", "B", [8, 23, 10, 11], also=["C", "D"])
    assert (get_hit_points(scenario), scenario["A"].weapons["mortar"].ammo) == ([37, 52, 15], 2)


def test_a1_only_the_target_takes_the_critical():
    scenario = create_blast_encounter()
    scenario.attack("A", "B", [20, 8, 12, 5, 2], also=["C"])
    assert get_hit_points(scenario) == [36, 57, 20]


def test_a1_a_miss_damages_no_unit():
    scenario = create_blast_encounter()
    scenario.attack("A", "B", [7], also=["C", "D"])
    assert get_hit_points(scenario) == [60, 60, 20]


def test_a1_a_weapon_without_a_blast_reaches_only_the_target():
    scenario = create_blast_encounter()
    with pytest.raises(Refusal, match="blast radius"):
        scenario.attack("A", "B", weapon="cannon", also=["D"])
    scenario.attack("A", "B", [8, 10, 2, 8, 10], weapon=["mortar", "cannon"], also=["D"])
    assert get_hit_points(scenario) == [40, 60, 15]


def test_d37_an_explosion_deals_half_as_fire_damage_to_units_within_30_feet():
    scenario = create_blast_encounter()
    disable_unit(scenario, [1], explode="yes")
    result = scenario.wait("1 round", [38, 20, 10, 11], choose={"bystanders": "C,D"})
    assert get_hit_points(scenario) == [-60, 52, 11]
    assert (result.blast.damage, result.blast.radius_ft) == (38, 30)


def test_d37_with_a_radius_of_zero_only_the_occupants_are_hurt():
    scenario = create_blast_encounter({"explosion-radius": 0})
    disable_unit(scenario, [1], explode="yes")
    scenario.wait("1 round", [38, 20], choose={"bystanders": "C,D"})
    assert (get_hit_points(scenario), scenario["B"].pilot.hp) == ([-60, 60, 20], 31)
