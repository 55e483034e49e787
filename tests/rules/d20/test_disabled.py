import pytest
from rules.d20.factories import BO, CY, PILOT, create_duel, create_single_unit, disable_unit, get_rolled_dice

from wreckoner import Refusal

PODS = [{"name": "pod", "craft": True}, {"name": "crate"}, {"name": "skiff", "craft": True}]
FLIER = {"terrain": "air", "speed": "all-out", "altitude_ft": 5000}


def test_d22_weapons_and_abilities_stop_but_not_ejection_seats():
    scenario = create_duel(b_changes={"abilities": ["sensors", "Ejection Seat"], "forms": ["jet", "robot"]})
    disable_unit(scenario)
    assert list(scenario["B"].abilities.values()) == ["shut down", "working"]
    with pytest.raises(Refusal, match="it is disabled"):
        scenario.attack("B", "A")
    with pytest.raises(Refusal, match="stuck"):
        scenario.set("B", form="robot")


@pytest.mark.parametrize("damage", [60, 120])
def test_d22_each_craft_works_on_1_to_4_rolled_once(damage):
    scenario = create_single_unit(cargo=PODS)
    disable_unit(scenario, [4, 5], damage)
    scenario.hit("B", 5)
    assert [item.works for item in scenario["B"].cargo.values()] == [True, True, False]


def test_d22_fire_that_disables_rolls_for_craft_after_the_burns():
    scenario = create_single_unit(cargo=PODS[:1])
    scenario.set("B", hp=1, fires=1)
    assert get_rolled_dice(scenario.wait("1 round", [3, 20, 5])) == ["1d10", "2d10", "1d6"]


def test_d22_a_volatile_mecha_explodes_only_if_the_gm_chooses():
    scenario = create_single_unit(volatile=True)
    disable_unit(scenario)
    scenario.wait("1 hour")
    assert scenario["B"].state == "disabled"


def test_d22_a_mecha_explodes_in_1d6_rounds_for_10d6_to_its_occupants():
    scenario = create_single_unit(volatile=True, crew=[BO], passengers=[CY])
    disable_unit(scenario, [2], explode="yes")
    assert scenario["B"].forecasts == ["explodes in 2 rounds"]
    scenario.wait("1 round")
    scenario.do("escape", target="B", who=["Cy"])
    scenario.wait("1 round", [19, 16, 17])
    unit = scenario["B"]
    assert (unit.state, unit.pilot.hp, unit.crew["Bo"].hp, unit.passengers["Cy"].hp) == (
        "destroyed",
        41,
        1,
        20,
    )


def test_d23_a_vehicle_coasts_to_a_stop():
    scenario = create_single_unit(speed="highway")
    disable_unit(scenario)
    scenario.wait("2 rounds")
    assert scenario["B"].speed == "alley"
    assert "only a 45° turn" in [stat.value for stat in scenario["B"].figures]


def test_d24_a_robot_tumbles_for_half_less_armour_and_loses_two_categories():
    scenario = create_single_unit(kind="robot", size="huge", speed="highway", armor=5)
    disable_unit(scenario, damage=65)
    assert scenario["B"].forecasts == ["tumbles to a stop in 2 rounds"]
    assert get_rolled_dice(scenario.wait("9 rounds", [41, 14])) == ["12d8", "12d2"]
    assert (scenario["B"].hp, scenario["B"].speed) == (-17, "stationary")


def test_d24_a_tumbling_suit_hurts_its_wearer():
    scenario = create_single_unit(kind="suit", size="medium", speed="street", hp=20)
    disable_unit(scenario, damage=20)
    scenario.wait("1 round", [9])
    assert (scenario["B"].hp, scenario["B"].pilot.hp) == (-4, 26)


def test_d25_an_aircraft_glides_and_crashes_at_its_current_speed():
    scenario = create_single_unit(**FLIER)
    disable_unit(scenario)
    assert scenario["B"].forecasts == ["hits the ground in 3 rounds"]
    scenario.wait("2 rounds")
    assert (scenario["B"].altitude_ft, scenario["B"].speed) == (1400, "street")
    assert get_rolled_dice(scenario.wait("1 hour", [12])) == ["8d2"]
    assert (scenario["B"].hp, scenario["B"].altitude_ft, scenario["B"].terrain) == (-12, 0, "ground")


def test_d25_a_dive_keeps_its_speed_to_the_ground():
    scenario = create_single_unit(**FLIER)
    disable_unit(scenario)
    scenario.wait("1 round", choose={"dive": "yes"})
    assert get_rolled_dice(scenario.wait("2 rounds", [20, 15])) == ["8d12", "2d10"]
    assert scenario["B"].speed == "street"


@pytest.mark.parametrize("changes", [{"stall_speed": "highway"}, {"speed": "alley"}])
def test_d25_a_stalled_or_stationary_aircraft_falls_and_crashes_at_all_out(changes):
    scenario = create_single_unit(**FLIER | changes)
    disable_unit(scenario)
    assert get_rolled_dice(scenario.wait("3 rounds", [20])) == ["8d12"]
    assert (scenario["B"].hp, scenario["B"].speed) == (-20, "stationary")


def test_d25_a_destroyed_aircraft_crashes_without_rolls_if_crash_injuries_are_off():
    scenario = create_single_unit({"crash-injuries": "off"}, **FLIER)
    scenario.hit("B", 120)
    scenario.wait("3 rounds")
    assert scenario["B"].terrain == "ground"


@pytest.mark.parametrize(
    ("outcome", "speed"), [("drift", "all-out"), ("stop", "stationary"), ("slow", "street")]
)
def test_d29_a_disabled_spacecraft_drifts_unless_the_gm_overrides(outcome, speed):
    scenario = create_single_unit(terrain="space", speed="all-out")
    disable_unit(scenario, **({} if outcome == "drift" else {"space": outcome}))
    scenario.wait("2 rounds")
    assert scenario["B"].speed == speed


def test_d29_an_orbit_decays_in_the_time_given():
    scenario = create_single_unit(terrain="space", speed="all-out")
    disable_unit(scenario, space="decay", minutes=20)
    scenario.wait("19 minutes")
    assert (scenario["B"].terrain, scenario["B"].forecasts[0]) == ("space", "drops out of orbit in 10 rounds")
    scenario.wait("11 rounds")
    assert (scenario["B"].terrain, scenario["B"].altitude_ft) == ("air", 328_200)


def create_sunken_unit(**changes):
    scenario = create_duel(
        {"pilot": BO | {"swim": 3, "str_mod": 2}}, {"terrain": "water"} | changes, {"drowning": "off"}
    )
    disable_unit(scenario, damage=119)
    return scenario


@pytest.mark.parametrize(("ruling", "limit"), [("example", 103), ("formula", 223)])
def test_d26_flooding_matches_the_rulebook_boat_example(ruling, limit):
    scenario = create_single_unit({"sinking": ruling}, hp=120, terrain="water", speed="street")
    disable_unit(scenario, damage=137)
    scenario.wait(f"{limit // 6} rounds", [6] * (limit // 6))
    assert (scenario["B"].flooding, scenario["B"].sinking, scenario["B"].speed) == (
        limit - 1,
        False,
        "stationary",
    )
    assert scenario["B"].forecasts == ["sinks in about 1 round"]
    scenario.wait("1 round", [1])
    assert (scenario["B"].sinking, scenario["B"].hazards) == (True, {"flood": 1})


def test_d26_flat_flooding_deals_two_and_another_hit_can_sink_the_vessel():
    scenario = create_single_unit({"amounts": "flat"}, terrain="underwater")
    disable_unit(scenario, damage=100)
    scenario.wait("5 rounds")
    assert (scenario["B"].flooding, scenario["B"].forecasts) == (10, ["sinks in 5 rounds"])
    scenario.hit("B", 10)
    assert scenario["B"].sinking


def test_d26_repair_above_zero_stops_the_flooding():
    scenario = create_single_unit(terrain="water")
    disable_unit(scenario)
    scenario.wait("1 round", [4])
    scenario.do("repair", [10, 2], target="B", skill=10, attempts=1)
    assert (scenario["B"].state, scenario["B"].flooding, scenario["B"].forecasts) == ("operational", 4, [])


def test_d27_a_vessel_sinks_50_feet_per_round_and_occupants_drown_until_they_escape():
    scenario = create_sunken_unit(crew=[CY])
    scenario.do("scene", values={"depth": 120})
    scenario.wait("3 rounds", [1])
    assert (scenario["B"].depth_ft, scenario["B"].forecasts) == (100, ["reaches the bottom in 1 round"])
    scenario.do("escape", target="B", who=["Cy"])
    scenario.wait("365 days")
    unit = scenario["B"]
    assert (unit.depth_ft, unit.state, unit.pilot.drowning, unit.crew["Cy"].drowning) == (
        120,
        "disabled",
        True,
        False,
    )


def test_d27_a_vessel_is_destroyed_at_its_crush_depth():
    scenario = create_sunken_unit(terrain="underwater", depth_ft=200, crush_depth_ft=280)
    scenario.wait("2 rounds", [1])
    assert (scenario["B"].state, scenario["B"].forecasts) == ("disabled", ["breaks up in 1 round"])
    scenario.wait("1 hour")
    assert (scenario["B"].state, scenario["B"].depth_ft) == ("destroyed", 280)


@pytest.mark.parametrize(("roll", "drowning"), [(9, True), (10, False)])
def test_d28_a_colossal_vessel_submerges_occupants_who_fail_the_swim_check(roll, drowning):
    scenario = create_sunken_unit(size="colossal", pilot=PILOT | {"swim": 5})
    scenario.wait("1 round", [1, roll, roll], choose={"bystanders": "Ash,A"})
    assert (scenario["A"].pilot.drowning, scenario["B"].pilot.drowning) == (drowning, drowning)


def test_d28_a_smaller_vessel_submerges_no_swimmer():
    scenario = create_sunken_unit(size="gargantuan")
    scenario.wait("1 round", [1], choose={"bystanders": "A"})
    assert not scenario["A"].pilot.drowning


def test_hours_of_ongoing_damage_are_summarized_in_the_log():
    scenario = create_single_unit(terrain="water", speed="all-out", crew=[BO])
    scenario.set("B", hp=0, fires=1)
    assert len(scenario.encounter.do("wait", time="3 hours").lines) < 25
    assert scenario["B"].depth_ft == 12_000
