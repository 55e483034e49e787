import pytest
from rules.d20.factories import BO, CANNON, SUIT, create_duel, create_single_unit
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal


def test_a_sheet_needs_only_a_name_and_hit_points():
    unit = ScriptedEncounter("d20", B={"hp": 30})["B"]
    assert (unit.summary, unit.armor, unit.defence, unit.pilot.hp) == ("large vehicle", 0, 10, 10)
    assert (unit.speed, unit.terrain, unit.altitude_ft, unit.can_act) == ("stationary", "ground", 0, True)


@pytest.mark.parametrize(
    ("changes", "expected_message"),
    [
        ({"hp": 0}, "hp: .*too low"),
        ({"armor": -1}, "armor: .*too low"),
        ({"speed": -3}, "speed: .*not known"),
        ({"size": "hueg"}, "Did you mean 'huge'"),
        ({"altitude_ft": -5}, "too low"),
        ({"vulnerable": ["fier"]}, "Did you mean 'fire'"),
        ({"weapons": [CANNON | {"threat": 21}]}, "too high"),
        ({"weapons": [CANNON, CANNON]}, "used twice"),
        ({"abilities": ["radio", "Radio"]}, "used twice"),
        ({"crew": [BO], "passengers": [BO]}, "aboard twice"),
        ({"cargo": [{"name": "pod", "bulk": True, "craft": True}]}, "not bulk"),
        ({"volatle": True}, "no such field"),
    ],
)
def test_an_invalid_sheet_is_refused(changes, expected_message):
    with pytest.raises(Refusal, match=expected_message):
        create_single_unit(**changes)


@pytest.mark.parametrize(
    ("command", "fields", "expected_message"),
    [
        ("drop", {"target": "B"}, "not a command in d20"),
        ("collide", {"first": "A"}, "second unit or with a wall"),
        ("collide", {"first": "A", "target": "B", "wall": True}, "Give one"),
        ("collide", {"first": "A", "target": "A"}, "itself"),
        ("collide", {"first": "A", "target": "B", "mph": [-5, 0]}, "too low"),
        ("collide", {"first": "A", "wall": True, "mph": [5, 5]}, "does not move"),
        ("hit", {"target": "B", "damage": 5, "who": "Zed"}, "no person 'Zed'"),
        ("hit", {"target": "B", "damage": 5, "who": "Ash", "critical": True}, "on a person"),
        ("refit", {"target": "B"}, "nothing to refit"),
        ("set", {"target": "B", "values": {"speed": "warp"}}, "not known"),
    ],
)
def test_an_invalid_command_is_refused(command, fields, expected_message):
    with pytest.raises(Refusal, match=expected_message):
        create_duel().do(command, **fields)


def test_set_accepts_the_field_names_in_status():
    scenario = create_single_unit(crew=[BO], cargo=[{"name": "pod", "hp": 9}])
    scenario.set("B", hp=3, speed="street", terrain="air", altitude_ft=70, crew__Bo__hp=2, cargo__pod__hp=4)
    scenario.set("B", defence=20, manoeuvre=-2)
    unit = scenario["B"]
    assert (unit.hp, unit.speed, unit.altitude_ft, unit.crew["Bo"].hp, unit.cargo["pod"].hp) == (
        3,
        "street",
        70,
        2,
        4,
    )
    assert (unit.defence, unit.manoeuvre) == (20, -2)


def test_setting_hit_points_updates_dependent_state():
    scenario = create_single_unit(**SUIT, terrain="water")
    scenario.set("B", hp=-60, fires=2)
    assert scenario.get_effect_kinds("B") == ["trapped", "sinking", "drowning"]
    scenario.set("B", hp=10)
    assert scenario.get_effect_kinds("B") == []


def test_a_condition_modifies_the_stats_that_it_lists():
    scenario = create_duel()
    scenario.do("effect-add", target="A", name="Inspired", mod={"to_hit": 2, "damage": 3})
    scenario.attack("A", "B", [6, 10])
    assert scenario["B"].hp == 47
