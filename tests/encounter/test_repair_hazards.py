"""Tests that an unforced repair is refused if advancing the clock would damage a unit."""

import pytest
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal

REPAIR = {"target": "A", "skill": 20, "attempts": 1}


def create_scenario():
    scenario = ScriptedEncounter("d20", A={"hp": 60}, B={"hp": 60, "kind": "robot"})
    scenario.set("A", hp=50)
    return scenario


@pytest.mark.parametrize(
    ("values", "hazard"),
    [
        ({"fires": 1}, "B is on fire"),
        ({"terrain": "water", "hp": 0}, "B is flooding"),
        ({"terrain": "air", "altitude_ft": 9000, "hp": 0}, "B is falling"),
        ({"speed": "highway", "hp": 0}, "B is tumbling"),
    ],
)
def test_ongoing_damage_to_another_unit_refuses_a_repair_before_any_roll(values, hazard):
    scenario = create_scenario()
    scenario.set("B", **values)
    with pytest.raises(Refusal, match=hazard):
        scenario.do("repair", ask="all", **REPAIR)


def test_a_harmful_timer_refuses_only_a_repair_that_reaches_it():
    scenario = create_scenario()
    scenario.do("effect-add", target="B", name="exploding", **{"for": "90 minutes"})
    scenario.do("repair", [10, 2], **REPAIR)
    with pytest.raises(Refusal, match="B explodes"):
        scenario.do("repair", **REPAIR)


def test_a_forced_repair_applies_and_logs_ongoing_damage():
    scenario = create_scenario()
    scenario.set("B", fires=1)
    result = scenario.encounter.do("repair", force=True, **REPAIR)
    assert scenario["B"].state == "destroyed"
    assert "although B is on fire" in str(result)


def test_a_repair_that_stops_its_targets_flooding_is_allowed_and_one_that_fails_is_not():
    scenario = create_scenario()
    scenario.set("A", terrain="water", hp=-3)
    with pytest.raises(Refusal, match="A is flooding"):
        scenario.do("repair", [10, 2], **REPAIR)
    scenario.do("repair", [10, 4], **REPAIR)
    assert scenario["A"].hp == 1


def test_failing_life_support_refuses_a_repair_only_in_hostile_surroundings():
    mech = {"class": "light", "hp": 60, "ac": 5}
    scenario = ScriptedEncounter("swn", A=mech, B=mech)
    scenario.do("effect-add", target="B", name="life-support-failing")
    scenario.set("A", hp=50)
    scenario.do("repair", target="A", skill=1)
    scenario.set("A", hp=50)
    scenario.do("scene", values={"hostile": "yes"})
    with pytest.raises(Refusal, match="B would lose its life support"):
        scenario.do("repair", target="A", skill=1)
