"""D34 and T4: gunners, taking over the controls, and units without a pilot."""

import pytest
from rules.d20.factories import (
    BO,
    CANNON,
    CY,
    create_duel,
    create_single_unit,
    get_legal_commands,
    get_legal_weapons,
    get_rolled_dice,
)

from wreckoner import Refusal, simulate

GUNNER = BO | {"attack": 2, "piloting": 3}
TURRET = {"name": "turret", "damage": "2d6", "gunner": "bo"}
CREWED = {"crew": [GUNNER], "weapons": [CANNON, CANNON | {"name": "gun"}, TURRET]}


def test_d34_a_gunners_weapon_uses_the_gunners_attack():
    scenario = create_duel(CREWED)
    assert not scenario.attack("A", "B", [11], weapon="turret").hit
    assert scenario.attack("A", "B", [12, 2], weapon="turret").hit


def test_d34_a_gunner_can_fire_when_the_pilot_is_down():
    scenario = create_duel(CREWED)
    scenario.hit("A", 50, who="Ash")
    assert (scenario["A"].can_act, scenario.encounter.status().winner) == (True, None)
    assert "turret" in str(scenario.attack("A", "B", [12, 2]))
    with pytest.raises(Refusal, match="cannon is unmanned without Ash"):
        scenario.attack("A", "B", weapon="cannon")
    scenario.hit("A", 20, who="Bo")
    assert (scenario["A"].can_act, scenario.encounter.status().winner) == (False, "B")


@pytest.mark.parametrize(
    ("command", "fields"), [("hit", {"damage": 20, "who": "Bo"}), ("escape", {"who": ["Bo"]})]
)
def test_d34_a_weapon_cannot_fire_without_its_gunner(command, fields):
    scenario = create_duel(CREWED)
    scenario.do(command, target="A", **fields)
    assert [weapon.usable for weapon in scenario["A"].weapons.values()] == [True, True, False]


def test_d34_a_gunner_must_be_in_the_crew():
    with pytest.raises(Refusal, match="'bo' is not in the crew"):
        create_single_unit(passengers=[BO], weapons=[TURRET])


@pytest.mark.parametrize(
    ("command", "fields"), [("takeover", {"by": "Bo"}), ("takeover", {}), ("refit", {"pilot": "Bo"})]
)
def test_d34_a_crew_member_takes_over_with_their_own_stats_and_wounds(command, fields):
    scenario = create_duel(CREWED | {"crew": [GUNNER, CY]})
    gunner_id = scenario["A"].occupant_ids[1]
    scenario.set("A", pilot__hp=0, crew__Bo__hp=9)
    scenario.do(command, target="A", **fields)
    unit = scenario["A"]
    assert (unit.pilot.name, unit.pilot.hp, unit.crew["Ash"].hp, unit.pilot_id) == ("Bo", 9, 0, gunner_id)
    assert [(weapon.usable, weapon.to_hit) for weapon in unit.weapons.values()] == [(True, 2)] * 3


@pytest.mark.parametrize(
    ("values", "fields", "expected_code"),
    [
        ({"hp": 59}, {}, "pilot_present"),
        ({"pilot__hp": 0}, {"by": "Cy"}, "not_active_crew"),
        ({"pilot__hp": 0, "crew__Bo__hp": 0}, {}, "no_active_crew"),
    ],
)
def test_d34_an_invalid_takeover_is_refused(values, fields, expected_code):
    scenario = create_single_unit(crew=[BO], passengers=[CY])
    scenario.set("B", **values)
    with pytest.raises(Refusal) as error:
        scenario.do("takeover", target="B", **fields)
    assert error.value.code == expected_code


def test_d34_a_vehicle_without_a_pilot_coasts_until_someone_takes_over():
    scenario = create_single_unit(speed="all-out", terrain="water", crew=[BO])
    scenario.set("B", pilot__hp=0)
    scenario.wait("2 rounds")
    scenario.do("takeover", target="B")
    scenario.wait("2 rounds")
    assert (scenario["B"].speed, scenario["B"].flooding) == ("street", 0)


def test_d34_an_aircraft_without_a_pilot_descends():
    scenario = create_single_unit(speed="all-out", terrain="air", altitude_ft=5000)
    scenario.do("escape", target="B")
    assert scenario["B"].forecasts == ["hits the ground in 3 rounds"]
    scenario.wait("1 round")
    assert (scenario["B"].altitude_ft, scenario["B"].speed) == (3200, "highway")


def test_d34_a_robot_without_a_pilot_tumbles():
    scenario = create_single_unit(kind="robot", speed="street")
    scenario.set("B", pilot__hp=0)
    assert get_rolled_dice(scenario.wait("2 rounds", [20])) == ["8d4"]
    assert (scenario["B"].hp, scenario["B"].prone) == (50, True)


def test_t4_the_pilot_and_each_gunner_have_one_action_per_turn():
    scenario = create_duel(CREWED)
    assert get_legal_weapons(scenario, "A") == ["cannon", "gun", "turret"]
    scenario.attack("A", "B", [2], weapon="gun")
    assert get_legal_weapons(scenario, "A") == ["turret"]
    scenario.attack("A", "B", [2], weapon="turret")
    assert "attack" not in get_legal_commands(scenario, "A")
    scenario.wait("1 round")
    scenario.attack("A", "B", [2], weapon="turret")
    assert get_legal_weapons(scenario, "A") == ["cannon", "gun"]


def test_t4_each_weapon_is_an_action_and_the_gm_can_exceed_the_limit():
    scenario = create_duel(CREWED)
    scenario.attack("A", "B", [2, 2], weapon=["cannon", "gun"])
    assert scenario["A"].actions_spent == 2


@pytest.mark.parametrize(("name", "expected_weapons"), [("Ash", ["turret"]), ("Bo", ["cannon", "gun"])])
def test_t4_fighting_a_fire_spends_that_occupants_action(name, expected_weapons):
    scenario = create_duel(CREWED)
    scenario.set("A", fires=1)
    assert "extinguish" in get_legal_commands(scenario, "A")
    scenario.do("extinguish", [2], target="A", by=name)
    assert get_legal_weapons(scenario, "A") == expected_weapons


def test_d34_in_a_simulation_the_pilot_and_the_gunner_each_fire_once_per_turn():
    scenario = create_duel(CREWED, {"hp": 1000, "weapons": []})
    assert simulate(scenario.encounter, fights=10, max_rounds=3, seed=1, workers=1).attacks == 10 * 3 * 2
