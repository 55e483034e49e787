import pytest
from rules.d20.factories import BO, CY, SUIT, WAIVED, create_single_unit, get_rolled_dice

from wreckoner import Refusal


def create_burning_unit(fires=1, rulings=None, **changes):
    scenario = create_single_unit(rulings, **changes)
    scenario.set("B", fires=fires)
    return scenario


@pytest.mark.parametrize(
    ("type", "damage", "dice", "fires"),
    [
        ("fire", 19, [], 0),
        ("fire", 20, [19], 1),
        ("explosion", 10, [19], 1),
        ("explosion", 25, [20], 0),
        ("lightning", 40, [], 0),
    ],
)
def test_d17_a_loss_of_ten_to_fire_or_explosion_needs_a_save(type, damage, dice, fires):
    scenario = create_single_unit()
    scenario.hit("B", damage, dice, type=type)
    assert scenario["B"].fires == fires


def test_d17_the_save_is_rolled_after_system_damage():
    scenario = create_single_unit()
    scenario.hit("B", 31, [13, 10], type="explosion")
    assert scenario.get_effect_kinds("B") == ["weapon-disabled", "fire"]


def test_d17_a_volatile_mecha_has_no_save():
    scenario = create_single_unit(volatile=True)
    scenario.hit("B", 10, type="explosion")
    scenario.hit("B", 10, type="explosion")
    assert (scenario["B"].fires, scenario["B"].hazards) == (2, {"fire": 2})


def test_d19_each_fire_ignores_armor_and_each_roll_of_ten_adds_a_fire():
    scenario = create_burning_unit(4, armor=50)
    scenario.wait("1 round", [10, 10, 9, 5, 20])
    assert (scenario["B"].hp, scenario["B"].fires, scenario.get_effect_kinds("B")) == (26, 6, ["fire"])


@pytest.mark.parametrize(("vulnerable", "hp"), [([], 56), (["fire"], 52)])
def test_d19_halved_burning_rounds_down_once(vulnerable, hp):
    scenario = create_burning_unit(2, {"burning": "halved"}, vulnerable=vulnerable)
    scenario.wait("1 round", [3, 5, 20])
    assert scenario["B"].hp == hp


def test_d19_flat_fires_deal_four_to_the_mecha_and_two_to_occupants():
    scenario = create_burning_unit(2, {"amounts": "flat"})
    assert scenario["B"].forecasts == ["disabled by fire in about 8 rounds"]
    scenario.wait("1 round", [2])
    assert (scenario["B"].hp, scenario["B"].pilot.hp, scenario["B"].fires) == (52, 48, 2)


def test_d19_fire_continues_on_a_disabled_unit_and_ends_on_a_destroyed_one():
    scenario = create_burning_unit()
    scenario.hit("B", 110, **WAIVED)
    scenario.wait("3 hours", [5, 20, 5])
    assert (scenario["B"].state, scenario["B"].fires) == ("destroyed", 0)


@pytest.mark.parametrize(("size", "dc"), [("large", 20), ("huge", 18), ("gargantuan", 16), ("colossal", 12)])
def test_d20_each_occupant_in_turn_saves_or_takes_1d6(size, dc):
    scenario = create_burning_unit(size=size, crew=[BO], passengers=[CY])
    scenario.wait("1 round", [1, dc - 4, dc - 3, 6, dc - 1, 2])
    unit = scenario["B"]
    assert (unit.pilot.hp, unit.crew["Bo"].hp, unit.passengers["Cy"].hp) == (50, 14, 18)


@pytest.mark.parametrize("changes", [SUIT, {"kind": "suit", "size": "large"}, {"size": "medium"}])
def test_d20_in_a_suit_or_a_small_mecha_there_is_one_burn_and_no_save(changes):
    scenario = create_burning_unit(2, **changes)
    assert get_rolled_dice(scenario.wait("1 round", [7, 7, 3])) == ["1d10", "1d10", "1d6"]
    assert scenario["B"].pilot.hp == 47


def test_d21_firefighting_removes_one_fire_and_forfeits_that_rounds_save():
    scenario = create_burning_unit(2, crew=[BO])
    scenario.do("extinguish", [12], target="B", by="Bo")
    assert scenario["B"].fires == 2
    scenario.do("extinguish", [11], target="B")
    assert scenario["B"].fires == 1
    assert get_rolled_dice(scenario.wait("1 round", [1, 2, 3])) == ["1d10", "1d6", "1d6"]
    assert get_rolled_dice(scenario.wait("1 round", [1, 20, 20])) == ["1d10", "2d10", "2d10"]
    scenario.do("extinguish", [11], target="B")
    assert scenario.get_effect_kinds("B") == []


def test_d21_firefighting_requires_a_fire_and_a_conscious_occupant():
    with pytest.raises(Refusal, match="not on fire"):
        create_single_unit().do("extinguish", target="B")
    scenario = create_burning_unit(crew=[BO])
    scenario.set("B", crew__Bo__hp=0)
    with pytest.raises(Refusal, match="Bo is down"):
        scenario.do("extinguish", target="B", by="Bo")
