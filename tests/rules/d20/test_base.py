import pytest
from rules.d20.factories import CANNON, PILOT, create_duel, create_single_unit, get_rolled_dice

from wreckoner import Refusal, rules
from wreckoner.encounter.calculator import run_calculator
from wreckoner.encounter.storage.records import InputOptions
from wreckoner.rules.d20.commands import CalculateCollisionCommand
from wreckoner.validation.structs import parse_struct

HIGH_HP_FIELDS = {"hp": 1000}


def test_d1_the_die_plus_attack_must_reach_defence():
    scenario = create_duel()
    assert not scenario.attack("A", "B", [7]).hit
    assert scenario.attack("A", "B", [8, 15]).hit
    assert scenario["B"].hp == 45


def test_d1_a_confirmed_threat_doubles_the_total_before_armour():
    scenario = create_duel({"weapons": [CANNON | {"damage": "4d6+1"}]}, {"armor": 10})
    assert scenario.attack("A", "B", [19, 8, 12, 5]).critical
    assert scenario["B"].hp == 60 - (2 * 13 - 10)


def test_d1_an_unconfirmed_threat_is_an_ordinary_hit():
    scenario = create_duel()
    result = scenario.attack("A", "B", [19, 7, 12])
    assert (result.critical, scenario["B"].hp) == (False, 48)
    assert "critical hit" not in str(result)


def test_d1_a_roll_in_the_threat_range_that_misses_is_no_threat():
    assert not create_duel(b_changes={"defence": 30}).attack("A", "B", [19]).hit


@pytest.mark.parametrize(("die", "min_roll"), [("2d10", 2), ("1d20", 1)])
def test_d1_a_natural_20_hits_and_the_lowest_roll_misses(die, min_roll):
    scenario = create_duel({"defence": 0}, {"defence": 99}, {"die": die})
    assert not scenario.attack("B", "A", [min_roll]).hit
    assert scenario.attack("B", "A", [min_roll + 1, 4]).hit
    assert get_rolled_dice(scenario.attack("A", "B", [20, 20, 4, 5])) == [die, die, "4d6", die]


def test_d1_cover_range_and_the_modifier_apply_to_the_attack():
    scenario = create_duel({"weapons": [CANNON | {"range": 100}]})
    assert not scenario.attack("A", "B", [14], range=250, cover=4, mod=1).hit
    assert scenario.attack("A", "B", [15, 4], range=250, cover=4, mod=1).hit
    with pytest.raises(Refusal, match="reaches only 1,000 ft"):
        scenario.attack("A", "B", range=1001)


def test_d1_a_shot_consumes_ammunition_on_a_hit_or_a_miss():
    scenario = create_duel({"weapons": [CANNON | {"ammo": 1}]})
    scenario.attack("A", "B", [2])
    with pytest.raises(Refusal, match="empty"):
        scenario.attack("A", "B")


def test_d1_a_minute_is_ten_rounds():
    scenario = create_single_unit()
    scenario.wait("1 minute")
    assert scenario.encounter.status().round == 11


def test_initiative_is_the_die_plus_the_bonuses():
    scenario = create_duel(b_changes={"initiative": 2, "pilot": PILOT | {"initiative": 1}})
    scenario.do("initiative", [10, 8])
    assert (scenario.encounter.status().turn, scenario["B"].initiative) == ("B", 11)


@pytest.mark.parametrize(
    ("speed", "amount"), [("stationary", 0), ("alley", 0), ("street", 1), ("highway", 2), ("all-out", 4)]
)
def test_d2_speed_adds_to_defence_and_subtracts_from_attacks(speed, amount):
    scenario = create_duel(b_changes={"speed": speed})
    for pair in ("AB", "BA"):
        assert not scenario.attack(*pair, [7 + amount]).hit
        assert scenario.attack(*pair, [8 + amount, 4]).hit


@pytest.mark.parametrize(
    ("speed", "size", "dice"),
    [
        ("alley", "tiny", "1d2"),
        ("street", "small", "2d4"),
        ("highway", "medium", "4d8"),
        ("all-out", "large", "8d12"),
        ("alley", "huge", "12d2"),
        ("alley", "gargantuan", "16d2"),
        ("alley", "colossal", "20d2"),
    ],
)
def test_d3_higher_speed_sets_the_die_and_smaller_size_sets_the_count(speed, size, dice):
    scenario = create_duel({"size": "colossal", "speed": speed}, {"size": size})
    assert get_rolled_dice(scenario.encounter.do("collide", first="A", target="B"))[0] == dice


@pytest.mark.parametrize("size", ["fine", "diminutive"])
def test_d3_a_size_below_tiny_rolls_no_collision_dice(size):
    scenario = create_duel({"speed": "street"}, {"size": size})
    scenario.do("collide", first="A", target="B")
    assert (scenario["B"].hp, scenario["A"].speed) == (60, "stationary")


@pytest.mark.parametrize(
    ("angle", "expected_damage"), [("side", 23), ("head-on", 46), ("behind", 11), ("sideswipe", 5)]
)
def test_d3_the_angle_scales_the_damage_to_both_units(angle, expected_damage):
    scenario = create_duel(
        HIGH_HP_FIELDS | {"speed": "street", "armor": 3}, HIGH_HP_FIELDS | {"speed": "alley"}
    )
    scenario.do("collide", [23], first="A", target="B", angle=angle)
    assert (scenario["A"].hp, scenario["B"].hp) == (1003 - expected_damage, 1000 - expected_damage)


def test_d3_both_units_take_damage_then_slow_then_check_for_control():
    scenario = create_duel({"speed": "all-out"}, {"speed": "highway"})
    result = scenario.do("collide", [31, 13, 10, 8, 6], first="A", target="B")
    assert (scenario.get_effect_kinds("A"), scenario.get_effect_kinds("B")) == (
        ["weapon-disabled"],
        ["engine-out"],
    )
    assert (scenario["A"].speed, scenario["B"].speed) == ("street", "stationary")
    assert "B spins" in str(result) and "A spins" not in str(result)


def test_d3_a_wall_collision_uses_the_units_dice_and_mph_sets_its_speed():
    scenario = create_single_unit(size="huge")
    assert get_rolled_dice(scenario.do("collide", [20, 7], first="B", wall=True, mph=[60, 0])) == [
        "12d8",
        "2d10",
    ]
    assert (scenario["B"].hp, scenario["B"].speed) == (40, "alley")


def test_d3_two_stationary_units_deal_no_collision_damage():
    assert "Nothing is moving" in str(create_duel().do("collide", first="A", target="B"))


@pytest.mark.parametrize(
    "fields",
    [{"size": ["huge", "large"], "speed": ["highway", "alley"]}, {"lbs": [30000, 3000], "mph": [60, 5]}],
)
def test_d3_the_calculator_needs_no_units(fields):
    command = parse_struct(CalculateCollisionCommand, fields | {"angle": "head-on"})
    result = run_calculator(rules.load_game("d20"), command, InputOptions(dice=[30]), {})
    assert get_rolled_dice(result) == ["8d8"]
    assert "takes 60 damage" in str(result) and "from highway to alley" in str(result)


@pytest.mark.parametrize(
    ("dice", "expected_text", "hp"),
    [([15], "made", 53), ([6], "spins", 53), ([5, 3, 2, 2], "rolls over", 41)],
)
def test_d4_failing_by_ten_is_a_roll_over_for_2d6_times_the_turn_number(dice, expected_text, hp):
    scenario = create_single_unit(speed="highway", pilot=PILOT | {"piloting": 6})
    assert expected_text in str(scenario.hit("B", 7, [3, *dice], critical=True))
    assert scenario["B"].hp == hp


def test_d4_a_check_has_no_natural_20():
    scenario = create_single_unit(speed="all-out", pilot=PILOT | {"piloting": 0})
    assert "spins" in str(scenario.hit("B", 7, [3, 20], critical=True))
