"""D32: injuries to occupants from collisions and roll-overs."""

import pytest
from rules.d20.factories import BO, PILOT, SUIT, WAIVED, apply_system_hit, create_single_unit, get_rolled_dice


def hit_wall(scenario, *dice):
    return scenario.do("collide", dice, first="B", wall=True, **WAIVED)


@pytest.mark.parametrize(
    ("cover", "saves", "injury"),
    [
        ("none", [10], 21),
        ("none", [11], 10),
        ("quarter", [10], 10),
        ("half", [10], 5),
        ("half", [11], 2),
        ("three-quarters", [], 0),
        ("full", [], 0),
    ],
)
def test_d32_occupants_take_a_fraction_of_the_loss_by_cover_halved_on_a_save(cover, saves, injury):
    scenario = create_single_unit(speed="street", armor=4, cover=cover)
    hit_wall(scenario, 25, *saves)
    assert (scenario["B"].hp, scenario["B"].pilot.hp) == (39, 50 - injury)


@pytest.mark.parametrize("hp", [-50, -60])
def test_d32_in_a_destroyed_hull_each_occupant_takes_the_damage_rolled(hp):
    scenario = create_single_unit(speed="street", armor=4, passengers=[BO])
    scenario.set("B", hp=hp)
    hit_wall(scenario, 19, 10, 13)
    assert (scenario["B"].pilot.hp, scenario["B"].passengers["Bo"].hp) == (31, 11)


def test_d32_a_wreck_that_falls_from_the_sky_hurts_its_pilot():
    scenario = create_single_unit(terrain="air", speed="alley", altitude_ft=5000)
    scenario.hit("B", 200)
    assert get_rolled_dice(scenario.wait("6 rounds", [44, 2])) == ["8d12", "2d10"]
    assert (scenario["B"].altitude_ft, scenario["B"].pilot.hp) == (0, 6)


def test_d32_a_pilot_who_ejected_is_not_hurt_by_the_crash():
    scenario = create_single_unit(terrain="air", speed="alley", altitude_ft=5000)
    scenario.hit("B", 200)
    scenario.do("escape", target="B")
    scenario.wait("6 rounds")
    assert (scenario["B"].altitude_ft, scenario["Ash"].hp) == (0, 50)


def test_d32_the_wearer_of_a_suit_takes_a_collision_only_once():
    scenario = create_single_unit(**SUIT, speed="street", cover="none")
    hit_wall(scenario, 12)
    assert scenario["B"].pilot.hp == 38


def test_d32_a_roll_over_deals_2d4_times_the_turn_number_through_full_cover():
    scenario = create_single_unit(speed="highway", cover="full", crew=[BO], pilot=PILOT | {"piloting": 0})
    result = apply_system_hit(scenario, 3, 2, 2, 3, 11, 12)
    assert get_rolled_dice(result)[2:] == ["2d6", "2d4", "2d10", "2d10"]
    assert (scenario["B"].pilot.hp, scenario["B"].crew["Bo"].hp) == (44, 8)


def test_d32_the_ruling_turns_off_both_injuries():
    scenario = create_single_unit(
        {"crash-injuries": "off"}, speed="all-out", cover="none", pilot=PILOT | {"piloting": 0}
    )
    assert "rolls over" in str(hit_wall(scenario, 8, 2, 2))
    assert scenario["B"].pilot.hp == 50


def test_d32_the_save_dc_is_a_ruling():
    scenario = create_single_unit({"save-dc": 20}, speed="street", cover="none")
    hit_wall(scenario, 10, 15)
    assert scenario["B"].pilot.hp == 40
