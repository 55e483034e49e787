"""Speed, turning, wrecks, rams and blasts on a map (M2, M5, M9, M11, M13 to M15)."""

from random import Random

import pytest
from rules.d20.factories import (
    CANNON,
    PERSON,
    TANK,
    WAIVED,
    create_duel,
    create_single_unit,
    disable_unit,
    get_legal_commands,
)
from support.map_scenarios import get_coming_path, get_destinations, move_unit, place_units
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal, odds

ROBOT, ARMORED, HIGHWAY = {"kind": "robot"}, {"armor": 500}, {"speed": "highway"}
JET = {"terrain": "air", "altitude_ft": 5000}


@pytest.mark.parametrize("kind", ["vehicle", "robot"])
@pytest.mark.parametrize(
    ("speed", "minimum", "maximum"),
    [("stationary", 1, 2), ("alley", 1, 5), ("street", 1, 15), ("highway", 3, 30), ("all-out", 6, 30)],
)
def test_m11_a_change_of_one_category_bounds_the_distance(kind, speed, minimum, maximum):
    scenario = place_units(create_single_unit(kind=kind, speed=speed), "." * 40, B="1,1")
    assert sorted(get_destinations(scenario, "B").values()) == list(range(minimum, maximum + 1))


@pytest.mark.parametrize(
    ("hex_count", "expected"), [(2, "alley"), (3, "street"), (5, "street"), (6, "highway")]
)
def test_m11_the_distance_sets_the_category(hex_count, expected):
    scenario = place_units(create_single_unit(speed="street"), B="1,1")
    move_unit(scenario, "B", f"1,{1 + hex_count}")
    assert scenario["B"].speed == expected


def test_m11_the_moves_of_a_turn_add_up_and_cannot_accelerate_twice():
    scenario = place_units(create_single_unit(speed="alley"), B="1,1")
    move_unit(scenario, "B", "1,3")
    move_unit(scenario, "B", "1,5")
    assert (scenario["B"].speed, scenario["B"].movement_left) == ("street", 1)
    scenario.do("next")
    assert (scenario["B"].speed, scenario["B"].movement_left) == ("street", 15)


def test_m11_rough_ground_costs_movement_but_adds_no_speed():
    scenario = place_units(create_single_unit(speed="alley"), ".rr", B="1,1")
    move_unit(scenario, "B", "1,3")
    assert (scenario["B"].speed, scenario["B"].movement_left) == ("alley", 1)


def test_m11_a_round_without_a_move_costs_a_category_only_on_the_map():
    scenario = place_units(create_duel(HIGHWAY, HIGHWAY), A="1,1")
    scenario.wait("1 round")
    assert (scenario["A"].speed, scenario["B"].speed) == ("street", "highway")
    scenario.wait("1 hour")
    assert (scenario["A"].speed, scenario["A"].position) == ("stationary", "1,1")


def test_m11_a_form_and_a_person_have_a_top_speed():
    transformer = TANK | {"speed": "street", "forms": [{"name": "walker", "speed": "street"}]}
    scenario = place_units(
        ScriptedEncounter("d20", A=transformer, B=PERSON | {"speed": "alley"}), A="1,1", B="2,1"
    )
    assert (scenario["A"].movement_left, scenario["B"].movement_left) == (5, 2)


@pytest.mark.parametrize(("speed", "waypoints"), [("street", ["1,2", "2,2"]), ("highway", ["1,3", "2,3"])])
def test_m11_a_vehicle_goes_straight_before_it_turns_one_hexside(speed, waypoints):
    scenario = place_units(create_single_unit(speed=speed), B="1,1")
    assert get_destinations(scenario, "B")[waypoints[1]] == int(waypoints[0][-1])
    assert get_destinations(scenario, "B").get("2,1" if speed == "street" else "2,2", 99) > 3


def test_m11_a_robot_turns_freely_on_the_ground_but_not_in_the_air():
    scenario = place_units(create_duel(ROBOT, ROBOT | JET), A="3,5", B="7,5")
    assert "3,4" in get_destinations(scenario, "A")
    assert "7,4" not in get_destinations(scenario, "B")


@pytest.mark.parametrize(
    ("changes", "terrain", "expected"),
    [
        ({}, "..~.", ["1,2"]),
        (ROBOT, "..~.", ["1,2", "1,3", "1,4"]),
        ({"terrain": "water"}, "~~.~", ["1,2"]),
        (JET, ".#~.", ["1,3", "1,4"]),
    ],
)
def test_m9_kind_and_terrain_determine_the_movement_mode(changes, terrain, expected):
    scenario = place_units(create_single_unit(speed="alley", **changes), terrain, B="1,1")
    assert sorted(get_destinations(scenario, "B")) == expected


def test_d35_a_prone_robot_cannot_move_and_standing_spends_the_move():
    scenario = place_units(create_single_unit(**ROBOT), B="1,1")
    scenario.do("effect-add", target="B", name="prone")
    with pytest.raises(Refusal, match="prone"):
        move_unit(scenario, "B", "1,2")
    scenario.do("stand", target="B")
    assert get_destinations(scenario, "B") == {}


def test_d35_a_spin_turns_the_token():
    scenario = place_units(create_single_unit(speed="street"), B="1,1")
    scenario.do("manoeuvre", [2, 2, 6], target="B")
    assert (scenario["B"].facing, scenario["B"].speed) == ("nw", "alley")


@pytest.mark.parametrize(
    "changes", [{"terrain": "air", "altitude_ft": 400}, {"terrain": "underwater", "depth_ft": 400}]
)
def test_m2_altitude_and_depth_count_in_the_range(changes):
    scenario = create_duel({"weapons": [CANNON | {"range": 250}]}, changes)
    place_units(scenario, "......~", A="1,1", B="1,7")
    assert scenario.encounter.measure_line("A", "B").distance == 500
    scenario.attack("A", "B", [11])  # two increments: it needs 12


def test_m5_cover_adds_to_the_defence_except_against_melee():
    fist = {"name": "fist", "damage": "1d6", "melee": True}
    scenario = place_units(create_duel({"weapons": [CANNON, fist]}), ".T", A="1,1")
    scenario.do("remove", target="B")
    scenario.encounter.add(TANK | ROBOT | {"name": "B"})
    scenario.do("place", target="B", hex="1,2")
    scenario.attack("A", "B", [11])
    scenario.attack("A", "B", [8, 5], weapon="fist")
    assert scenario["B"].hp == 55


def test_m13_a_wreck_slows_and_then_coasts_the_greatest_distance_of_its_category():
    scenario = place_units(create_single_unit(**HIGHWAY), B="1,1")
    disable_unit(scenario)
    assert get_coming_path(scenario, "B").hexes[-1] == "1,6"
    scenario.wait("1 round")
    assert (scenario["B"].position, scenario["B"].speed) == ("1,6", "street")
    scenario.wait("1 hour")
    assert (scenario["B"].position, get_coming_path(scenario, "B")) == ("1,8", None)


def test_m13_a_unit_with_its_engine_out_coasts_and_cannot_drive():
    scenario = place_units(create_single_unit(speed="street"), B="1,1")
    scenario.do("effect-add", target="B", name="engine-out")
    with pytest.raises(Refusal, match="engine is out"):
        move_unit(scenario, "B", "1,2")
    scenario.do("next")
    assert scenario["B"].position == "1,3"


@pytest.mark.parametrize(("steering", "position", "facing"), [("left", "7,2", "se"), ("right", "3,2", "sw")])
def test_m13_the_pilot_may_turn_one_hexside_first(steering, position, facing):
    scenario = place_units(create_single_unit(speed="street"), B="5,1")
    disable_unit(scenario)
    scenario.wait("1 round", choose={"steer": steering})
    assert (scenario["B"].position, scenario["B"].facing) == (position, facing)


def test_m13_a_wreck_with_its_pilot_down_goes_straight():
    scenario = place_units(create_single_unit(speed="street"), B="5,1")
    scenario.set("B", pilot__hp=0)
    scenario.wait("1 round", choose={"steer": "left"})
    assert scenario["B"].position == "5,3"


def test_m13_a_wall_is_a_collision_and_the_wreck_stops_before_it():
    scenario = place_units(create_single_unit(**HIGHWAY), "...#.", B="1,1")
    disable_unit(scenario)
    assert get_coming_path(scenario, "B").obstacle_hex == "1,4"
    scenario.wait("1 round", [20])
    assert (scenario["B"].position, scenario["B"].hp, scenario["B"].speed) == ("1,3", -20, "stationary")


def test_m13_a_wreck_hits_a_unit_at_its_height_and_passes_under_an_aircraft():
    scenario = place_units(
        ScriptedEncounter("d20", A=TANK | JET, B=TANK | HIGHWAY, C=TANK), B="1,1", A="1,3", C="1,5"
    )
    disable_unit(scenario)
    scenario.wait("1 round", [20])
    assert (scenario["B"].position, scenario["A"].hp, scenario["C"].hp) == ("1,4", 60, 40)


def test_m13_a_drifting_spacecraft_keeps_its_speed_and_withdraws_at_the_edge():
    scenario = place_units(create_single_unit(terrain="space", **HIGHWAY), B="1,1")
    disable_unit(scenario)
    scenario.wait("2 rounds")
    assert scenario["B"].position == "1,31"
    scenario.wait("1 day")
    assert (scenario["B"].position, scenario["B"].withdrawn) == (None, True)


@pytest.mark.parametrize("seed", range(25))
def test_m13_a_wreck_ends_where_its_coming_path_does(seed):
    rng = Random(seed)
    terrain = rng.choice(["ground", "air", "space", "water"])
    changes = {"terrain": terrain, "speed": rng.choice(["street", "highway", "all-out"])}
    changes |= {"kind": rng.choice(["vehicle", "robot"]), "altitude_ft": 2000 * (terrain == "air")}
    cell = "~" if terrain == "water" else "."
    column = cell + "".join(rng.choices([cell, "#"], [12, 1], k=35))
    scenario = place_units(create_single_unit(**changes), column, B="1,1")
    scenario.encounter.do("hit", target="B", damage=60, choose={"waive": "yes", "dive": "no"})
    scenario.set("B", diving=rng.choice(["yes", "no"]) if terrain == "air" else "no")
    for _ in range(3):
        path, start = get_coming_path(scenario, "B"), scenario["B"].position
        scenario.encounter.do("wait", time="1 round")
        assert scenario["B"].position == (
            start if not path else None if path.leaves_map else [start, *path.hexes][-1]
        )
        if scenario["B"].withdrawn:
            break


@pytest.mark.parametrize(("facing", "expected_damage"), [("n", 24), ("se", 12), ("s", 6)])
def test_m14_a_ram_takes_its_speed_from_the_distance_and_its_angle_from_the_arc(facing, expected_damage):
    scenario = place_units(create_duel({"speed": "alley"}, {"speed": "alley"}), A="3,1", B=f"3,6 {facing}")
    result = scenario.do("ram", [12], attacker="A", target="B")
    assert result.rolls[0].dice == "8d4"
    assert (scenario["A"].position, scenario["A"].hp, scenario["B"].hp) == (
        "3,5",
        *[60 - expected_damage] * 2,
    )


def test_m14_a_ram_spends_the_turn():
    scenario = place_units(create_duel({"speed": "alley"}), A="3,1", B="3,4")
    assert "ram" in get_legal_commands(scenario, "A")
    scenario.do("ram", [8], attacker="A", target="B")
    assert (scenario["A"].actions_spent, scenario["A"].movement_left) == (1, 0)


def test_m14_the_odds_of_a_ram_are_those_of_the_move_and_the_collision():
    scenario = place_units(create_duel({"speed": "alley"}, {"speed": "alley"}), A="3,1", B="3,6 n")
    actual = odds(scenario.encounter, {"command": "ram", "attacker": "A", "target": "B"})
    move_unit(scenario, "A", "3,5")
    expected = odds(
        scenario.encounter, {"command": "collide", "first": "A", "target": "B", "angle": "head-on"}
    )
    assert (actual.damage, actual.others) == (expected.damage, expected.others)


@pytest.mark.parametrize(
    ("changes", "position", "code"),
    [({}, "3,9", "approach_blocked"), ({}, "3,2", "ram_without_speed"), (JET, "3,3", "ram_height")],
)
def test_m14_a_ram_needs_the_distance_some_speed_and_the_same_height(changes, position, code):
    scenario = place_units(create_duel(None, changes), A="3,1", B=position)
    with pytest.raises(Refusal) as error_info:
        scenario.do("ram", attacker="A", target="B")
    assert error_info.value.code == code


def test_m15_an_explosion_reaches_the_units_in_its_radius():
    scenario = ScriptedEncounter("d20", A=TANK, B=TANK | {"volatile": True}, C=TANK)
    place_units(scenario, A="1,1", B="1,2", C="1,4")
    scenario.do("escape", target="B")
    scenario.do("unplace", target="Ash")
    disable_unit(scenario, [1], explode="yes")
    scenario.wait("1 round", [40, 2, 20])
    assert (scenario["A"].hp, scenario["C"].hp) == (50, 60)


def test_m15_suction_reaches_the_units_within_the_length_of_the_vessel():
    vessel = TANK | {"size": "colossal", "terrain": "water", "length_ft": 100}
    scenario = place_units(
        ScriptedEncounter("d20", A=PERSON, B=vessel, C=PERSON), "~" * 6, A="1,1", B="1,3", C="1,6"
    )
    scenario.hit("B", 120, [2], **WAIVED)
    assert (scenario.get_effect_kinds("A"), scenario.get_effect_kinds("C")) == (["drowning"], [])
