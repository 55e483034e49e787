import pytest
from rules.ddp.factories import (
    apply_critical,
    apply_power_surge,
    create_duel,
    get_section_points,
    measure_damage,
)

from wreckoner import Refusal


def test_p11_a_duplicate_head_result_advances_to_the_next_row():
    scenario = create_duel()
    for _ in range(4):
        apply_critical(scenario, "head", 1)
    assert scenario.get_effect_kinds("B") == [
        "targeting-offline",
        "thermal-offline",
        "weapon-disabled",
        "blinded",
    ]
    assert scenario["B"].forecasts == ["sees again in 2 actions"]


def test_p12_control_penalties_add_up_and_destroyed_controls_disable():
    scenario = create_duel()
    apply_critical(scenario, "body", 3, 6, 8, 2)
    apply_critical(scenario, "body", 3, 10, 10, 18)
    assert (scenario["B"].strike, scenario["B"].parry, scenario["B"].dodge) == (-17, -18, -19)
    apply_critical(scenario, "body", 3, 11)
    assert scenario["B"].state == "disabled"


def test_p12_an_immobilized_unit_fires_and_one_that_is_shut_down_does_not():
    scenario = create_duel()
    apply_critical(scenario, "body", 4, 1, 2)
    assert (scenario["B"].top_speed_mph, measure_damage(scenario, "gun", 2)) == (0, 20)
    apply_critical(scenario, "body", 4, 5, 2)
    scenario.wait("1 round")
    assert not scenario["B"].can_act
    scenario.wait("1 round")
    assert (scenario["B"].can_act, scenario["B"].top_speed_mph) == (True, 80)


def test_p13_the_largest_speed_penalty_applies():
    scenario = create_duel()
    speeds = []
    for row in (8, 10, 9):
        apply_power_surge(scenario, row)
        speeds.append(scenario["B"].top_speed_mph)
    assert speeds == [60, 20, 20]


def test_p13_a_form_shifter_loses_forms_and_then_speed():
    scenario = create_duel(forms=["robot", "jet", "tank"])
    apply_power_surge(scenario, 8, 26)
    apply_power_surge(scenario, 9, 50, 2)
    assert (scenario["B"].forms, scenario["B"].top_speed_mph) == (["robot", "jet"], 60)
    apply_power_surge(scenario, 10, 75)
    with pytest.raises(Refusal, match="lost its jet form"):
        scenario.set("B", form="jet")
    apply_power_surge(scenario, 10)
    assert scenario["B"].top_speed_mph == 20


@pytest.mark.parametrize(
    ("output", "expected_output", "damage"), [(200, 100, [60, 10, 20]), (None, None, [90, 5, 20])]
)
def test_p13_lost_output_caps_weapons_or_weakens_energy_ones(output, expected_output, damage):
    scenario = create_duel(power_output=output)
    apply_power_surge(scenario, 11, 2)
    assert (scenario["B"].power_output, scenario["B"].top_speed_mph) == (expected_output, 40)
    assert [
        measure_damage(scenario, *weapon_and_roll)
        for weapon_and_roll in (("gun", 9), ("beam", 10), ("sword", 40))
    ] == damage
    apply_power_surge(scenario, 11, 2)
    assert scenario["B"].state == "disabled"


def test_p13_the_engine_explodes_and_half_the_excess_hits_bystanders():
    scenario = create_duel()
    result = apply_power_surge(scenario, 12, 11, damage=300, choose={"bystanders": "A"})
    assert (result.blast.damage, result.blast.radius_ft, get_section_points(scenario, "A")) == (60, 20, 340)
    assert [get_section_points(scenario, section=name) for name in ("body", "pod", "cockpit")] == [0, 0, 240]


@pytest.mark.parametrize(("energy", "expected_loss"), [(True, 120), (False, 60)])
def test_p13_an_unlisted_output_is_derived_from_the_largest_weapon(energy, expected_loss):
    scenario = create_duel(power_output=None, weapons=[{"name": "gun", "damage": "2d6x10", "energy": energy}])
    apply_power_surge(scenario, 12, 10)
    assert (get_section_points(scenario), scenario["B"].state) == (399 - expected_loss, "destroyed")


def test_p13_explosion_damage_is_rounded_once_for_a_fractional_remaining_output():
    scenario = create_duel(power_output=50)
    apply_power_surge(scenario, 11, 1)
    apply_power_surge(scenario, 12, 12)
    assert get_section_points(scenario) == 398 - 45


def test_p13_on_1d8_the_engine_cannot_explode():
    with pytest.raises(Refusal, match="1d8 cannot roll 12"):
        apply_power_surge(create_duel({"ddp.surge-die": "1d8"}), 12)


def test_p14_life_support_failure_is_forecast_and_ends():
    scenario = create_duel()
    apply_critical(scenario, "cockpit", 6, 4, 3)
    scenario.wait("1 minute")
    assert scenario["B"].forecasts == ["life support back in 14 minutes"]
    scenario.wait("14 minutes")
    assert scenario.get_effect_kinds("B") == []


def test_p15_p16_arm_effects_also_apply_to_its_hand():
    scenario = create_duel()
    apply_critical(scenario, "arm", 1)
    assert (measure_damage(scenario, "sword", 39), measure_damage(scenario, "gun", 2)) == (9, 20)
    apply_critical(scenario, "arm", 3, 2)
    apply_critical(scenario, "hand", 2, 4)
    assert [scenario["B"].weapons[name].to_hit for name in ("gun", "sword", "beam")] == [1, -3, 3]
    scenario.attack("A", "B", [10, 16, 4], weapon="sword")
    apply_critical(scenario, "hand", 1)
    assert (get_section_points(scenario), scenario["B"].weapons["sword"].usable) == (396, False)


@pytest.mark.parametrize(
    ("dice", "speed", "to_hit", "damage"),
    [((1, 3), 40, 0, 20), ((5,), 60, 3, 20), ((6, 30), 56, 3, 28), ((7, 4), 20, -1, 10)],
)
def test_p17_a_leg_sets_speed_and_kicks(dice, speed, to_hit, damage):
    scenario = create_duel()
    apply_critical(scenario, "leg", *dice)
    assert (scenario["B"].top_speed_mph, scenario["B"].weapons["boot"].to_hit) == (speed, to_hit)
    assert measure_damage(scenario, "boot", 40) == damage


def test_p18_equipment_effects_apply_to_its_weapon():
    scenario = create_duel()
    apply_critical(scenario, "pod", 1)
    assert (measure_damage(scenario, "rocket", 31), scenario["B"].weapons["rocket"].traits) == (
        15,
        ["500 ft"],
    )
    apply_critical(scenario, "pod", 7, 2)
    scenario.wait("9 minutes")
    assert scenario["B"].weapons["rocket"].condition == "disabled"
    scenario.wait("1 minute")
    assert scenario["B"].weapons["rocket"].condition == "damaged"
