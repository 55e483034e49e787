import pytest
from rules.swn.factories import BLADE, LASER, RIFLE, ROCKETS, SUIT, create_duel, create_pilot_fields

from wreckoner import Refusal


@pytest.mark.parametrize(
    ("attack_options", "target_number"),
    [
        ({}, 12),
        ({"range": 500}, 12),
        ({"range": 501}, 14),
        ({"cover": 2}, 14),
        ({"cover": -4}, 16),
        ({"mod": 3}, 9),
        ({"from": "behind"}, 12),
        ({"weapon": "blade"}, 11),
        ({"weapon": "blade", "from": "flank"}, 9),
        ({"weapon": "blade", "from": "behind"}, 7),
    ],
)
def test_s9_the_roll_and_its_bonuses_must_reach_20(attack_options, target_number):
    assert not create_duel().attack("A", "B", [target_number - 1], **attack_options).hit
    assert create_duel().attack("A", "B", [target_number, 10], **attack_options).hit


def test_s9_a_natural_1_misses_and_a_natural_20_hits():
    assert not create_duel().attack("A", "B", [1], mod=50).hit
    assert create_duel().attack("A", "B", [20, 3], mod=-50).hit


def test_s9_ranged_weapons_add_the_better_attribute_to_hit_and_to_damage():
    lance = {"name": "lance", "damage": "2d6", "type": "psitech", "skill": "psitech"}
    scenario = create_duel(
        create_pilot_fields(dex_mod=2, con_mod=3, skills={"psitech": 4}) | {"weapons": [LASER, lance]}
    )
    assert [weapon.to_hit for weapon in scenario["A"].weapons.values()] == [4, 9]
    assert scenario.attack("A", "B", [15, 10]).damage == {"B": 6}
    assert scenario.attack("A", "B", [15, 10], weapon="lance").damage == {"B": 13}


def test_s9_an_attack_beyond_max_range_is_refused():
    with pytest.raises(Refusal, match="reaches only 1,000 m"):
        create_duel().attack("A", "B", range=1001)


def test_s9_one_action_is_any_number_of_guns_or_one_blade():
    scenario = create_duel({"weapons": [LASER, ROCKETS, BLADE]})
    with pytest.raises(Refusal, match="One action"):
        scenario.attack("A", "B", weapon=["laser", "blade"])
    assert scenario.attack("A", "B", [12, 15, 12, 15], weapon=["laser", "rockets"]).damage == {"B": 23}


def test_s9_a_shot_consumes_ammunition_on_a_hit_or_a_miss():
    scenario = create_duel({"weapons": [ROCKETS | {"ammo": 1}]})
    scenario.attack("A", "B", [2])
    scenario.wait("2 rounds")
    with pytest.raises(Refusal, match="empty"):
        scenario.attack("A", "B")


def test_s10_melee_adds_exactly_2_to_damage():
    scenario = create_duel(create_pilot_fields(str_mod=-1, dex_mod=3))
    assert scenario.attack("A", "B", [9, 10], weapon="blade").damage == {"B": 4}


@pytest.mark.parametrize(
    ("target", "ruling", "hit_fields", "expected_damage"),
    [
        ({}, "by-class", {}, 12),
        ({}, "by-class", {"ap": 3}, 15),
        ({}, "by-class", {"ap": 30}, 20),
        ({"armor": 25}, "by-class", {}, 0),
        ({}, "by-class", {"type": "psitech"}, 20),
        ({}, "by-class", {"small_arms": True}, 0),
        ({}, "always", {"small_arms": True}, 12),
        (SUIT, "by-class", {}, 20),
        (SUIT, "by-class", {"small_arms": True}, 12),
        (SUIT, "always", {}, 12),
    ],
)
def test_s11_armor_minus_ap_reduces_damage_according_to_class(target, ruling, hit_fields, expected_damage):
    scenario = create_duel(b_changes=target, rulings={"armor": ruling})
    scenario.hit("B", 20, **hit_fields)
    assert scenario["B"].hp == 60 - expected_damage


def test_s11_a_sidearm_is_small_arms_and_the_log_marks_the_ruling():
    result = create_duel(SUIT | {"weapons": [RIFLE]}).attack("A", "B", [15, 10])
    assert (result.damage, result.lines[-1].ruling) == ({}, "swn.armor=by-class")


@pytest.mark.parametrize(
    ("weapon", "dice", "rounds"), [({}, [2], 2), ({"slow": 1}, [2, 6], 2), ({"slow": 1}, [2, 5], 3)]
)
def test_s12_a_gun_cools_for_two_rounds_or_three_if_slow(weapon, dice, rounds):
    scenario = create_duel({"weapons": [LASER | weapon]})
    scenario.attack("A", "B", dice)
    scenario.wait(f"{rounds - 1} rounds")
    with pytest.raises(Refusal, match="cooling for 1 more round"):
        scenario.attack("A", "B")
    scenario.wait("1 round")
    assert scenario["A"].weapons["laser"].usable


def test_s12_the_cooling_check_is_the_last_roll():
    result = create_duel({"weapons": [LASER | {"slow": True}]}).attack("A", "B", [20, 15, 2, 1, 3, 7])
    assert result.rolls[-1].label == "Cooling"


def test_s13_cargo_is_lost_item_by_item_right_after_the_damage():
    scenario = create_duel(b_changes={"cargo": ["crate", "drum"]})
    scenario.attack("A", "B", [20, 15, 76, 75, 20])
    assert scenario["B"].cargo == ["crate"]


@pytest.mark.parametrize(("percent", "expected_remaining"), [(0, ["crate"]), (100, [])])
def test_s13_a_probability_of_0_or_100_percent_needs_no_roll(percent, expected_remaining):
    scenario = create_duel(b_changes={"cargo": ["crate"]}, rulings={"cargo-loss": percent})
    scenario.hit("B", 1)
    assert scenario["B"].cargo == expected_remaining


def test_s14_guns_are_critical_on_20_and_blades_on_20_less_the_skill():
    assert not create_duel().attack("A", "B", [19, 15]).critical
    assert create_duel().attack("A", "B", [20, 15, 20]).damage == {"B": 10}
    assert not create_duel().attack("A", "B", [17, 10], weapon="blade").critical
    assert create_duel().attack("A", "B", [18, 10, 20], weapon="blade").critical
    assert not create_duel().attack("A", "B", [18], weapon="blade", mod=-10).critical


def test_an_attack_takes_the_first_usable_weapon_and_can_be_forced():
    scenario = create_duel()
    scenario.attack("A", "B", [2])
    assert "with blade" in scenario.attack("A", "B", [2]).summary
    assert scenario.attack("A", "B", [12, 15], weapon="laser", force=True).hit
