"""D35: manoeuvres, spins and prone units; and melee reach."""

import pytest
from rules.d20.factories import (
    CANNON,
    apply_system_hit,
    create_duel,
    create_single_unit,
    disable_unit,
    get_legal_commands,
)

from wreckoner import Refusal

FIST = {"name": "fist", "damage": "5", "melee": True}
ROBOT = {"kind": "robot", "weapons": [CANNON, FIST]}


def attempt_manoeuvre(scenario, *dice, dc=15, **fields):
    return scenario.do("manoeuvre", dice, target="B", dc=dc, **fields)


def create_prone_duel(rulings=None):
    """Return a duel in which B has rolled over and is stationary."""
    scenario = create_duel(ROBOT, ROBOT | {"speed": "all-out"}, rulings)
    scenario.set("B", manoeuvre=-10)
    attempt_manoeuvre(scenario, 2, 2, 2, 2, 20)
    scenario.set("B", speed="stationary")
    return scenario


def test_d35_a_manoeuvre_is_a_piloting_check_with_the_speed_penalty():
    scenario = create_single_unit(speed="highway")
    assert "completes" in str(attempt_manoeuvre(scenario, 12, dc=18))
    assert "fails the manoeuvre" in str(attempt_manoeuvre(scenario, 11, 9, dc=18))
    assert scenario["B"].speed == "highway"


def test_d35_d10_damaged_propulsion_applies_to_both_checks():
    scenario = create_single_unit()
    apply_system_hit(scenario, 3)
    scenario.set("B", speed="highway")
    assert "spins" in str(attempt_manoeuvre(scenario, 12, 12))


@pytest.mark.parametrize(("rulings", "speed"), [({}, "street"), ({"spin": 0}, "highway")])
def test_d35_a_spin_costs_one_speed_category(rulings, speed):
    scenario = create_single_unit(rulings, speed="highway")
    attempt_manoeuvre(scenario, 2, 8)
    assert scenario["B"].speed == speed


def test_d35_a_disabled_unit_cannot_manoeuvre_without_force():
    scenario = create_single_unit(speed="highway")
    disable_unit(scenario)
    with pytest.raises(Refusal, match="cannot manoeuvre: it is disabled"):
        attempt_manoeuvre(scenario)
    assert "completes" in str(attempt_manoeuvre(scenario, 20, force=True))


@pytest.mark.parametrize(("rulings", "penalty"), [({}, 4), ({"prone": 2}, 2), ({"prone": 0}, 0)])
def test_d35_prone_applies_to_melee_attacks_and_melee_defence_only(rulings, penalty):
    scenario = create_prone_duel(rulings)
    assert [weapon.to_hit for weapon in scenario["B"].weapons.values()] == [6, 6 - penalty]
    assert not scenario.attack("A", "B", [7], weapon="cannon").hit
    assert not scenario.attack("A", "B", [7 - penalty], weapon="fist").hit
    assert scenario.attack("A", "B", [8 - penalty], weapon="fist").hit


def test_d35_standing_up_spends_the_movement_and_not_the_action():
    scenario = create_prone_duel()
    scenario.do("next")
    assert "stand" in get_legal_commands(scenario, "B")
    scenario.do("stand", target="B")
    unit = scenario["B"]
    assert (unit.prone, unit.weapons["fist"].to_hit, unit.movement_spent, unit.actions_spent) == (
        False,
        6,
        1,
        0,
    )
    with pytest.raises(Refusal, match="not prone"):
        scenario.do("stand", target="B")


@pytest.mark.parametrize(("kind", "is_prone"), [("robot", True), ("suit", True), ("vehicle", False)])
def test_d35_d24_a_disabled_robot_or_suit_is_prone(kind, is_prone):
    scenario = create_single_unit(kind=kind)
    disable_unit(scenario)
    assert scenario["B"].prone == is_prone


@pytest.mark.parametrize(
    ("rulings", "size", "reach_ft"),
    [({}, "medium", 5), ({}, "large", 10), ({}, "colossal", 30), ({"reach": 10}, "huge", 30)],
)
def test_a_melee_attack_at_a_given_range_must_be_within_reach(rulings, size, reach_ft):
    scenario = create_duel(ROBOT | {"size": size}, None, rulings)
    assert scenario.attack("A", "B", [8], weapon="fist", range=reach_ft).hit
    with pytest.raises(Refusal, match=f"reaches only {reach_ft} ft"):
        scenario.attack("A", "B", weapon="fist", range=reach_ft + 1)
