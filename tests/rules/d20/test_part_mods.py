"""A2 in d20: abilities and forms that modify stats."""

import pytest
from rules.d20.factories import CANNON, apply_system_hit, create_duel, create_single_unit, disable_unit

from wreckoner import Refusal

FORCE_FIELD = {"name": "force field", "mods": {"armor": 5}}
TRANSFORMER = {
    "weapons": [CANNON, CANNON | {"name": "missile"}],
    "forms": [
        {"name": "walker", "speed": "alley"},
        {"name": "jet", "mods": {"defence": 3}, "weapons": ["Missile"]},
    ],
}


@pytest.mark.parametrize(
    ("rulings", "choose", "armor"),
    [({}, {}, 0), ({}, {"special": "weaken"}, 2), ({"weakened": 20}, {"special": "weaken"}, 4)],
)
def test_a2_an_ability_counts_until_it_is_knocked_out_and_again_once_repaired(rulings, choose, armor):
    scenario = create_single_unit(rulings, abilities=[FORCE_FIELD])
    apply_system_hit(scenario, 17, choose=choose)
    scenario.hit("B", 10)
    assert scenario["B"].hp == 60 - 2 - (10 - armor)
    scenario.do("repair", [20], target="B", skill=0, only="criticals")
    assert scenario["B"].armor == 5


def test_a2_d22_an_ability_does_not_count_while_the_unit_is_disabled():
    scenario = create_single_unit(abilities=[FORCE_FIELD])
    disable_unit(scenario, damage=65)
    scenario.hit("B", 10)
    assert scenario["B"].hp == -10
    scenario.set("B", hp=1)
    assert scenario["B"].armor == 5


def test_a2_an_ability_can_modify_attacks_checks_and_saves():
    mods = {"to_hit": 2, "damage": 3, "manoeuvre": 1, "saves": 4}
    scenario = create_duel(b_changes={"abilities": [{"name": "computer", "mods": mods}]})
    scenario.attack("B", "A", [6, 10])
    apply_system_hit(scenario, 19, 7)
    assert (scenario["A"].hp, scenario["B"].pilot.hp, scenario["B"].manoeuvre) == (47, 47, 1)
    apply_system_hit(scenario, 17)
    assert (scenario["B"].weapons["cannon"].to_hit, scenario["B"].manoeuvre) == (6, 0)


def test_a2_a_form_has_its_own_mods_weapons_and_top_speed():
    scenario = create_duel(b_changes=TRANSFORMER)
    with pytest.raises(Refusal, match="missile is stowed in its walker form"):
        scenario.attack("B", "A", weapon="missile")
    with pytest.raises(Refusal, match="top speed of B in its walker form is alley"):
        scenario.set("B", speed="street")
    scenario.set("B", form="jet", speed="all-out")
    assert (scenario["B"].defence, [weapon.usable for weapon in scenario["B"].weapons.values()]) == (
        21,
        [True, True],
    )
    scenario.set("B", form="walker")
    assert (scenario["B"].defence, scenario["B"].speed) == (14, "alley")


@pytest.mark.parametrize(
    ("changes", "expected_message"),
    [
        ({"abilities": [{"name": "field", "mods": {"armr": 5}}]}, "Did you mean 'armor'"),
        ({"forms": [{"name": "jet", "weapons": ["canon"]}]}, "Did you mean 'cannon'"),
    ],
)
def test_a2_an_unknown_stat_or_weapon_is_refused(changes, expected_message):
    with pytest.raises(Refusal, match=expected_message):
        create_single_unit(**changes)
