import pytest
from rules.swn.factories import LASER, SUIT, apply_critical, create_duel

from wreckoner import Refusal


@pytest.mark.parametrize(
    ("size", "insufficient_options", "sufficient_facility"),
    [
        ("suit", {"no_tools": True}, "toolkit"),
        ("light", {"facility": "toolkit"}, "cruiser"),
        ("heavy", {"facility": "frigate"}, "cruiser"),
    ],
)
def test_s24_a_larger_mech_needs_a_larger_workshop(size, insufficient_options, sufficient_facility):
    scenario = create_duel(b_changes={"class": size})
    scenario.hit("B", 20)
    with pytest.raises(Refusal, match="Repair it with"):
        scenario.do("repair", target="B", skill=1, **insufficient_options)
    scenario.do("repair", target="B", skill=1, facility=sufficient_facility)
    assert scenario["B"].hp == 60


def test_s25_each_level_costs_1d4_hit_points_and_12_hours_over_skill():
    scenario = create_duel()
    apply_critical(scenario, 1, 3)
    apply_critical(scenario, 3)
    with pytest.raises(Refusal, match="skill 1 or more"):
        scenario.do("repair", target="B", skill=0)
    result = scenario.do("repair", [3, 4], target="B", skill=3, only="criticals")
    assert (result.hours, result.credits, scenario.get_effect_kinds("B"), scenario["B"].hp) == (
        8,
        7000,
        [],
        58,
    )
    assert scenario.encounter.status().clock == "8:00:00"


def test_s25_a_repair_restores_only_the_loss_from_its_damage_level():
    scenario = create_duel(b_changes={"armor": 5})
    apply_critical(scenario, 1, 4)
    apply_critical(scenario, 1, 4)
    scenario.do("repair", [1], target="B", skill=1, effect=2)
    assert (scenario["B"].armor, scenario["B"].ac) == (1, 4)


def test_s25_a_weapon_is_repaired_one_level_at_a_time():
    scenario = create_duel(b_changes={"weapons": [LASER]})
    apply_critical(scenario, 2)
    apply_critical(scenario, 2)
    scenario.do("repair", [1], target="B", skill=1, effect=1)
    assert scenario["B"].weapons["laser"].condition == "damaged"


def test_s25_a_destroyed_weapon_is_replaced_not_repaired():
    scenario = create_duel(b_changes={"weapons": [LASER]})
    for _ in range(3):
        apply_critical(scenario, 2)
    assert scenario.do("repair", target="B", skill=2).credits == 3000
    with pytest.raises(Refusal, match="cannot be repaired"):
        scenario.do("repair", target="B", skill=2, effect=3)
    scenario.do("refit", target="B", replace="laser")
    assert (scenario["B"].weapons["laser"].condition, scenario.get_effect_kinds("B")) == ("intact", [])


@pytest.mark.parametrize(("size", "credits"), [(SUIT, 6000), ({}, 12000)])
def test_s26_hp_repair_is_priced_by_class_and_restores_skill_plus_one_per_hour(size, credits):
    scenario = create_duel(b_changes=size)
    scenario.hit("B", 12, ap=99)
    result = scenario.do("repair", target="B", skill=2, only="hp")
    assert (result.hours, result.credits) == (4, credits)
