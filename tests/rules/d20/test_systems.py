import pytest
from rules.d20.factories import (
    BO,
    CANNON,
    CY,
    SUIT,
    apply_system_hit,
    create_duel,
    create_single_unit,
    get_rolled_dice,
)

from wreckoner import Refusal

POD, GRAIN = {"name": "pod", "hp": 10, "craft": True}, {"name": "grain", "bulk": True}
PREDICATE_BY_ROLL_RANGE = {
    range(1, 5): lambda unit: unit.manoeuvre == -4,
    range(5, 7): lambda unit: unit.cargo["pod"].hp == 3,
    range(7, 9): lambda unit: unit.passengers["Cy"].hp == 13,
    range(9, 13): lambda unit: [effect.kind for effect in unit.effects] == ["engine-out"],
    range(13, 17): lambda unit: unit.weapons["cannon"].condition == "disabled",
    range(17, 19): lambda unit: unit.abilities["sensors"] == "knocked out",
    range(19, 21): lambda unit: unit.pilot.hp == 43,
}


@pytest.mark.parametrize(
    ("die", "roll"), [("1d20", 1), *((die, roll) for die in ("1d20", "2d10") for roll in range(2, 21))]
)
def test_every_total_selects_its_row_and_applies_only_that_effect(die, roll):
    scenario = create_single_unit({"die": die}, cargo=[POD], passengers=[CY], abilities=["sensors"])
    apply_system_hit(scenario, roll, *([3] if roll in (7, 8, 19, 20) else []))
    assert [rolls for rolls, has_effect in PREDICATE_BY_ROLL_RANGE.items() if has_effect(scenario["B"])] == [
        rolls for rolls in PREDICATE_BY_ROLL_RANGE if roll in rolls
    ]


@pytest.mark.parametrize(("ruling", "dice", "hp"), [("passenger", [9, 3], 13), ("nothing", [9], 20)])
def test_the_missing_row_9_follows_its_ruling(ruling, dice, hp):
    scenario = create_single_unit({"row-9": ruling}, passengers=[CY])
    apply_system_hit(scenario, *dice)
    assert (scenario["B"].passengers["Cy"].hp, scenario.get_effect_kinds("B")) == (hp, [])


@pytest.mark.parametrize("roll", [5, 7, 13, 17])
def test_d9_a_row_for_a_missing_system_has_no_effect_and_is_not_rerolled(roll):
    assert "No effect" in str(apply_system_hit(create_single_unit(weapons=[]), roll))


def test_d10_the_penalty_applies_once_and_the_check_repeats_on_each_hit():
    scenario = create_single_unit(speed="street")
    assert "spins" in str(apply_system_hit(scenario, 3, 11))
    assert "spins" not in str(apply_system_hit(scenario, 3, 12))
    assert scenario["B"].manoeuvre == -4


def test_d11_bulk_ignores_the_loss_and_wrecked_cargo_is_not_picked_again():
    scenario = create_single_unit(cargo=[POD, GRAIN])
    apply_system_hit(scenario, 5, 2)
    assert scenario["B"].cargo["pod"].hp == 10
    apply_system_hit(scenario, 5, 1)
    apply_system_hit(scenario, 5, 1)
    apply_system_hit(scenario, 5)
    assert (scenario["B"].cargo["pod"].works, scenario["B"].cargo["grain"].works) == (False, True)
    scenario.do("refit", target="B", replace="pod")
    assert scenario["B"].cargo["pod"].hp == 10


@pytest.mark.parametrize(("save", "hp"), [(12, 13), (13, 17)])
def test_d12_a_random_passenger_takes_the_loss_or_half(save, hp):
    scenario = create_single_unit(passengers=[CY, BO])
    apply_system_hit(scenario, 7, 2, save)
    assert [person.hp for person in scenario["B"].passengers.values()] == [20, hp]


@pytest.mark.parametrize("roll", [7, 19])
def test_d12_d15_on_a_suit_are_special_damage(roll):
    scenario = create_single_unit(**SUIT, abilities=["jets"])
    apply_system_hit(scenario, roll)
    assert (scenario["B"].abilities, scenario["B"].pilot.hp) == ({"jets": "knocked out"}, 43)


@pytest.mark.parametrize("changes", [{}, {"kind": "robot"}, {"terrain": "water"}])
def test_d13_a_unit_with_its_engine_out_loses_one_speed_category_per_round(changes):
    scenario = create_single_unit(speed="highway", **changes)
    apply_system_hit(scenario, 10)
    assert scenario["B"].forecasts == ["stops in 3 rounds"]
    scenario.wait("2 rounds")
    assert scenario["B"].speed == "alley"
    scenario.wait("3 hours")
    assert (scenario["B"].speed, scenario["B"].can_act) == ("stationary", True)


def test_d13_a_spacecraft_with_its_engine_out_drifts():
    scenario = create_single_unit(speed="highway", terrain="space")
    apply_system_hit(scenario, 10)
    scenario.wait("5 rounds")
    assert scenario["B"].speed == "highway"


def test_d13_an_aircraft_keeps_its_altitude_until_it_stalls():
    scenario = create_single_unit(speed="all-out", stall_speed="highway", terrain="air", altitude_ft=3000)
    apply_system_hit(scenario, 10)
    assert scenario["B"].forecasts == ["hits the ground in 3 rounds"]
    scenario.wait("1 round")
    assert scenario["B"].altitude_ft == 3000
    scenario.wait("1 round")
    assert scenario["B"].altitude_ft == 1200
    assert get_rolled_dice(scenario.wait("1 round", [20])) == ["8d12"]


def test_d14_only_working_weapons_are_picked():
    scenario = create_duel(b_changes={"weapons": [CANNON, CANNON | {"name": "gun"}]})
    apply_system_hit(scenario, 13, 2)
    assert [weapon.usable for weapon in scenario["B"].weapons.values()] == [True, False]
    apply_system_hit(scenario, 13)
    with pytest.raises(Refusal, match="cannon is disabled"):
        scenario.attack("B", "A")


def test_d15_the_target_is_selected_from_pilot_and_crew():
    scenario = create_single_unit(crew=[BO], passengers=[CY])
    assert get_rolled_dice(apply_system_hit(scenario, 19, 2, 2)) == ["2d10", "1d2", "2d10"]
    assert (scenario["B"].pilot.hp, scenario["B"].crew["Bo"].hp) == (50, 13)


def test_d16_the_ability_is_rolled_or_picked_or_weakened():
    scenario = create_single_unit(abilities=["sensors", "radio", "airlock"])
    apply_system_hit(scenario, 17, 2)
    apply_system_hit(scenario, 17, choose={"ability": "airlock"})
    apply_system_hit(scenario, 17, choose={"special": "weaken"})
    assert list(scenario["B"].abilities.values()) == ["weakened", "knocked out", "knocked out"]


@pytest.mark.parametrize("choose", [{"special": "stuck"}, {}])
def test_d16_a_transformer_can_be_stuck_in_its_form(choose):
    scenario = create_single_unit(forms=["walker", "car"], abilities=["transformation"])
    scenario.set("B", form="car")
    apply_system_hit(scenario, 17, choose=choose)
    with pytest.raises(Refusal, match="stuck in its car form"):
        scenario.set("B", form="walker")


def test_d16_a_fuel_leak_stops_the_engine_when_its_timer_expires():
    scenario = create_single_unit(speed="highway")
    apply_system_hit(scenario, 17, choose={"special": "leak", "minutes": 3})
    assert scenario["B"].forecasts == ["runs out of fuel in 3 minutes"]
    scenario.wait("3 minutes")
    assert (scenario.get_effect_kinds("B"), scenario["B"].speed) == (["out-of-fuel"], "highway")
    scenario.wait("1 round")
    assert scenario["B"].speed == "street"
