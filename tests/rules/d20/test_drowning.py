"""D33: drowning, and sunken units."""

import pytest
from rules.d20.factories import PERSON, PILOT, TANK, WAIVED, create_single_unit
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal


def create_sinking_unit(rulings=None, **changes):
    scenario = create_single_unit(rulings, terrain="water", **changes)
    scenario.set("B", hp=-1, flooding=59)
    return scenario


def test_d33_breath_lasts_con_rounds_and_then_the_dc_rises_from_10():
    scenario = create_sinking_unit(pilot=PILOT | {"con": 14})
    scenario.wait("13 rounds")
    assert "Ash runs out of breath in 1 round" in scenario["B"].forecasts
    scenario.wait("3 rounds", [8, 9])
    assert scenario["B"].pilot.hp == 50
    assert "Ash drowns on a failed DC 12 Con check" in scenario["B"].forecasts
    scenario.wait("1 hour", [9])
    assert (scenario["B"].pilot.hp, scenario["B"].pilot.drowning) == (0, False)


def test_d33_the_round_in_which_flooding_sinks_a_vessel_costs_no_breath():
    scenario = create_single_unit(terrain="water")
    scenario.set("B", hp=-59)
    scenario.wait("1 round", [1])
    assert "Ash runs out of breath in 11 rounds" in scenario["B"].forecasts


def test_d33_escape_ends_the_drowning():
    scenario = create_sinking_unit()
    scenario.wait("5 rounds")
    scenario.do("escape", target="B")
    scenario.wait("1 hour")
    assert (scenario["Ash"].hp, scenario["Ash"].terrain, scenario["Ash"].effects) == (50, "water", [])


def test_d33_the_ruling_turns_off_the_checks():
    scenario = create_sinking_unit({"drowning": "off"})
    scenario.wait("1 hour")
    assert (scenario["B"].pilot.hp, scenario["B"].pilot.drowning) == (50, True)


def test_d33_sinking_extinguishes_all_fires_and_prevents_ignition():
    scenario = create_single_unit(terrain="water", volatile=True)
    scenario.set("B", fires=3, flooding=59)
    scenario.hit("B", 61, **WAIVED)
    assert (scenario["B"].sinking, scenario["B"].fires) == (True, 0)
    scenario.hit("B", 15, type="explosion")
    assert scenario["B"].fires == 0


@pytest.mark.parametrize(("command", "fields"), [("raise", {}), ("set", {"values": {"terrain": "ground"}})])
def test_d33_a_sunken_unit_cannot_be_repaired_until_it_is_raised(command, fields):
    scenario = create_sinking_unit()
    scenario.wait("2 rounds")
    with pytest.raises(Refusal, match="has sunk"):
        scenario.do("repair", target="B", skill=18, force=True)
    scenario.do(command, target="B", **fields)
    scenario.do("repair", [2, 7], target="B", skill=18, attempts=1)
    unit = scenario["B"]
    assert (unit.hp, unit.depth_ft, unit.flooding, unit.pilot.hp, unit.effects) == (6, 0, 0, 50, [])


def test_d33_a_repair_stops_when_the_vessel_sinks():
    scenario = create_single_unit({"amounts": "flat", "drowning": "off"}, terrain="water")
    scenario.set("B", hp=-10)
    assert scenario.do("repair", [2], target="B", skill=8, force=True).hours == 1


def test_d33_repairing_another_unit_is_refused_while_an_occupant_is_drowning():
    scenario = ScriptedEncounter("d20", A=TANK, B=TANK | {"terrain": "water"})
    scenario.set("A", hp=50)
    scenario.set("B", hp=-60)
    with pytest.raises(Refusal, match="B has Ash drowning"):
        scenario.do("repair", target="A", skill=8)


def test_d33_a_unit_that_is_afloat_cannot_be_raised():
    with pytest.raises(Refusal, match="has not sunk"):
        create_single_unit(terrain="water").do("raise", target="B")


@pytest.mark.parametrize(("is_rescued", "hp"), [(False, 0), (True, 20)])
def test_d28_d33_a_swimmer_who_is_dragged_down_drowns_unless_raised(is_rescued, hp):
    vessel = TANK | {"terrain": "water", "size": "colossal"}
    scenario = ScriptedEncounter("d20", A=PERSON, B=vessel)
    scenario.hit("B", 120, [20, 2], choose={"bystanders": "A,Ash"})
    if is_rescued:
        scenario.do("raise", target="A")
    scenario.wait("1 hour", [] if is_rescued else [2])
    assert scenario["A"].hp == hp


def test_d28_an_occupant_who_swam_clear_can_become_a_unit():
    scenario = create_single_unit(terrain="water", size="colossal")
    scenario.hit("B", 120, [20], choose={"bystanders": "Ash"})
    scenario.do("escape", target="B", who=["Ash"])
    assert scenario["Ash"].hp == 50
