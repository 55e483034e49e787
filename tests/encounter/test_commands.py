"""The commands that every game shares."""

import pytest
from rules.swn.factories import LIGHT, ROCKETS, create_duel
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Encounter, Refusal


def create_three_units():
    return ScriptedEncounter("swn", A=LIGHT, B=LIGHT, C=LIGHT)


def get_round_and_turn(scenario):
    status = scenario.encounter.status()
    return status.round, status.turn


def test_copies_are_numbered_sequentially_and_have_independent_damage():
    encounter = Encounter.new("swn")
    encounter.add("raider", count=2, side="Foes")
    encounter.add("Raider", count=2, side="foes")
    encounter.add("Wasp", "Wasp")
    encounter.hit("raider 3", 16)
    units = encounter.status().units
    assert list(units) == ["Raider 1", "Raider 2", "Raider 3", "Raider 4", "Wasp", "Wasp 2"]
    assert [(unit.side, unit.hp) for unit in units.values()][1:3] == [("Foes", 46), ("Foes", 36)]


def test_one_invalid_sheet_prevents_adding_any_unit():
    encounter = Encounter.new("swn")
    with pytest.raises(Refusal, match="Did you mean 'Halberd'"):
        encounter.add("Wasp", "Halbred")
    with pytest.raises(Refusal, match="sheet is for 'd20'"):
        encounter.add("Wasp", {"rules": "d20", "name": "X"})
    with pytest.raises(Refusal, match="at most 10,000"):
        encounter.add("Wasp", "Seer", count=10_000)
    assert encounter.status().units == {}


def test_names_match_by_unique_prefix_and_a_typo_returns_a_suggestion():
    scenario = ScriptedEncounter("swn", **{"Zoë’s Hammer": LIGHT, "Zephyr": LIGHT})
    assert scenario.hit("zoë's", 9).damage == {"Zoë’s Hammer": 1}
    with pytest.raises(Refusal, match="could be Zoë’s Hammer, Zephyr"):
        scenario.hit("z", 9)
    with pytest.raises(Refusal, match="Did you mean 'Zephyr'"):
        scenario.hit("zefyr", 9)


def test_initiative_is_highest_first_with_ties_rolled_off():
    scenario = create_three_units()
    scenario.do("initiative", [5, 5, 3, 3, 1, 8], scores={"a": 2})
    assert list(scenario.encounter.status().units) == ["C", "B", "A"]
    assert [get_round_and_turn(scenario) for _ in range(3) if scenario.do("next")] == [
        (1, "B"),
        (1, "A"),
        (2, "C"),
    ]


def test_a_timer_ends_at_the_point_in_the_order_where_it_began():
    scenario = create_three_units()
    scenario.do("next")
    scenario.do("effect-add", target="C", name="Mud", mod={"speed": -2}, **{"for": "1 round"})
    speeds = [scenario["C"].speed for _ in range(3) if scenario.do("next")]
    assert (speeds, get_round_and_turn(scenario)) == ([2, 2, 4], (2, "B"))


@pytest.mark.parametrize("rounds", [1, 2, 50])
def test_a_wait_is_not_extended_on_the_turn_of_a_destroyed_last_unit(rounds):
    scenario = ScriptedEncounter("d20", **{key: {"size": "large", "hp": 60} for key in "AB"})
    scenario.do("next")
    scenario.hit("B", 500)
    scenario.do("effect-add", target="A", name="Mud", **{"for": f"{rounds} rounds"})
    scenario.wait(f"{rounds} rounds")
    assert (get_round_and_turn(scenario), scenario.get_effect_kinds("A")) == ((1 + rounds, "B"), [])


def test_overlapping_timers_use_the_later_expiry():
    scenario = create_three_units()
    for duration in ("2 minutes", "3 rounds"):
        scenario.do("effect-add", target="A", name="comms-down", **{"for": duration})
    assert [effect.ends for effect in scenario["A"].effects] == ["ends in 2 minutes"]
    scenario.wait("19 rounds")
    assert scenario.get_effect_kinds("A") == ["comms-down"]
    assert "Comms down (over)" in str(scenario.wait("1 round"))


def test_a_long_wait_keeps_the_turn_index_and_summarizes_the_log():
    scenario = create_three_units()
    scenario.do("next")
    assert len(scenario.wait("365 days").lines) == 2
    assert get_round_and_turn(scenario) == (5_256_001, "B")


@pytest.mark.parametrize("time", ["0 rounds", "-1 hours", "soon", "2 actions", "366 days", "1.5 hours", "3"])
def test_a_wait_with_an_invalid_duration_is_refused(time):
    with pytest.raises(Refusal):
        create_three_units().wait(time)


@pytest.mark.parametrize(
    ("removed_name", "expected_turn"), [("A", (1, "B")), ("B", (1, "C")), ("C", (1, "B"))]
)
def test_removing_a_unit_advances_the_turn_only_if_it_was_active(removed_name, expected_turn):
    scenario = create_three_units()
    scenario.do("next")
    scenario.do("remove", target=removed_name)
    assert get_round_and_turn(scenario) == expected_turn


def test_set_takes_short_names_and_relative_changes():
    scenario = create_duel(b_changes={"weapons": [ROCKETS]})
    scenario.set("B", ammo=1)
    scenario.do("set", target="B", values={"HP": 30, "pilot_hp-": 5, "rock.ammo+": 2, "side": "a"})
    unit = scenario["B"]
    assert (unit.hp, unit.pilot.hp, unit.weapons["rockets"].ammo, unit.side) == (30, 15, 3, "A")


def test_setting_a_derived_stat_adds_a_removable_effect():
    scenario = create_duel()
    scenario.do("effect-add", target="B", name="Acid", mod={"Armour": -20})
    scenario.set("B", armour=3)
    assert scenario["B"].armor == 3
    scenario.do("effect-clear", target="B", effect=2)
    scenario.do("effect-clear", target="B", effect="acid")
    assert scenario["B"].armor == 8


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"hp": 61}, "maximum is 60"),
        ({"hp": "lots"}, "whole number"),
        ({"hp": 5, "sped": 1}, "Did you mean 'speed'"),
    ],
)
def test_an_invalid_set_command_changes_nothing(values, message):
    scenario = create_duel()
    with pytest.raises(Refusal, match=message):
        scenario.do("set", target="B", values=values)
    assert scenario["B"].hp == 60


def test_an_effect_of_the_game_needs_its_part():
    scenario = create_duel()
    with pytest.raises(Refusal, match="Name the weapon"):
        scenario.do("effect-add", target="B", name="weapon-disabled")
    scenario.do("effect-add", target="B", name="Weapon disabled", on="las")
    assert not scenario["B"].weapons["laser"].usable


def test_a_ruling_can_be_switched_in_play_and_undone():
    scenario = create_duel()
    scenario.do("rule", values={"stride": "by-class"})
    assert scenario["A"].move_hexes == 20
    scenario.encounter.undo()
    assert scenario["A"].move_hexes == 10


def test_a_new_command_clears_the_redo_history():
    scenario = create_duel()
    scenario.hit("B", 18)
    scenario.encounter.undo()
    assert scenario.encounter.status().redo == "B is hit for 18: 10 damage"
    scenario.do("next")
    with pytest.raises(Refusal, match="nothing to redo"):
        scenario.encounter.redo()


def test_a_survivors_timer_continues_in_the_next_encounter():
    previous_encounter, next_encounter = create_duel(), ScriptedEncounter("swn")
    previous_encounter.wait("50 rounds")
    previous_encounter.attack("A", "B", [2])
    previous_encounter.do("effect-add", target="A", name="Mud", **{"for": "3 rounds"})
    next_encounter.encounter.bring(previous_encounter.encounter, ["a"])
    assert (next_encounter["A"].effects[0].ends, next_encounter["A"].weapons["laser"].usable) == (
        "ends in 3 rounds",
        True,
    )


@pytest.mark.parametrize("name", ["a\x1b[2Jb", "a\u202eb", "", "x" * 81])
def test_an_invalid_name_or_one_with_control_characters_is_refused(name):
    with pytest.raises(Refusal, match="name"):
        ScriptedEncounter("swn", **{name: LIGHT})


def test_a_summary_lists_all_units_added_by_one_command():
    assert Encounter.new("swn").add("Halberd", "Raider").summary == "Halberd joins, Raider joins"
