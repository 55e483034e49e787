import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rules.d20.factories import BO, PILOT, SUIT, WAIVED, create_duel, create_single_unit, disable_unit

from wreckoner import Refusal


def test_d5_armor_reduces_damage_to_a_minimum_of_zero():
    scenario = create_single_unit(armor=10)
    scenario.hit("B", 4)
    scenario.hit("B", 14)
    scenario.hit("B", 14, ap=3)
    assert scenario["B"].hp == 49


@pytest.mark.parametrize(
    ("type", "loss"),
    [
        *[(type, 4) for type in ("acid", "fire", "lightning", "electricity")],
        *[("subdual", 0), ("nonlethal", 0), ("cold", 2), ("explosion", 9), ("sonic", 9)],
    ],
)
def test_d6_the_type_is_applied_after_armour_unless_vulnerable(type, loss):
    scenario = create_duel({"armor": 10, "vulnerable": [type]}, {"armor": 10})
    for name in "AB":
        scenario.hit(name, 19, type=type)
    assert (scenario["A"].hp, scenario["B"].hp) == (51, 60 - loss)


def test_d7_transfer_matches_the_rulebook_fighter_pilot_example():
    scenario = create_single_unit(hp=40)
    with pytest.raises(Refusal, match="Transfer 39 at most"):
        scenario.hit("B", 55, transfer=40)
    scenario.hit("B", 55, transfer=39)
    assert (scenario["B"].hp, scenario["B"].pilot.hp, scenario["B"].state) == (24, 11, "operational")


def test_d7_vitality_absorbs_a_transfer_down_to_zero():
    scenario = create_single_unit(pilot=PILOT | {"vitality": 12})
    with pytest.raises(Refusal, match="0 vitality"):
        scenario.hit("B", 20, transfer=13)
    scenario.hit("B", 20, transfer=12)
    assert (scenario["B"].hp, scenario["B"].pilot.hp, scenario["B"].pilot.vitality) == (52, 50, 0)


def test_d7_transfer_is_a_choice_during_an_attack():
    scenario = create_duel()
    scenario.attack("A", "B", [8, 15], choose={"transfer": 5})
    assert (scenario["B"].hp, scenario["B"].pilot.hp) == (50, 45)


def test_d7_later_rules_use_the_damage_remaining_after_transfer():
    scenario = create_single_unit()
    scenario.hit("B", 35, critical=True, type="explosion", transfer=35)
    assert (scenario["B"].hp, scenario.get_effect_kinds("B")) == (60, [])


def test_d7_damage_below_the_transfer_amount_is_fully_transferred_to_the_pilot():
    scenario = create_single_unit()
    scenario.hit("B", "4d6", [6], transfer=10)
    assert (scenario["B"].hp, scenario["B"].pilot.hp) == (60, 44)


@pytest.mark.parametrize(
    ("rulings", "changes", "expected_message"),
    [({"transference": "off"}, {}, "=off"), ({}, SUIT, "is a suit"), ({}, {"armor": 8}, "No more than 2")],
)
def test_d7_an_invalid_transfer_is_refused(rulings, changes, expected_message):
    with pytest.raises(Refusal, match=expected_message):
        create_single_unit(rulings, **changes).hit("B", 10, transfer=5)


def test_d8_a_suit_can_outlive_its_wearer_and_be_salvaged():
    scenario = create_single_unit(**SUIT, armor=5, pilot=BO)
    assert "salvaged" in str(scenario.hit("B", 30))
    assert (scenario["B"].hp, scenario["B"].pilot.hp, scenario["B"].can_act) == (35, 0, False)
    scenario.do("refit", target="B", pilot=PILOT)
    assert (scenario["B"].hp, scenario["B"].pilot.hp, scenario["B"].can_act) == (35, 50, True)


def test_d8_a_conscious_wearer_of_a_disabled_suit_is_trapped_until_freed():
    scenario = create_single_unit(**SUIT, hp=20)
    disable_unit(scenario, damage=20)
    assert scenario["B"].pilot.trapped
    scenario.do("escape", target="B")
    scenario.hit("B", 5)
    assert (scenario["B"].pilot.trapped, scenario["B"].pilot.hp) == (False, 30)


def test_d9_system_damage_rolls_once_on_over_half_hp_or_a_damaging_critical():
    scenario = create_single_unit(armor=10, hp=100)
    scenario.hit("B", 60)
    scenario.hit("B", 10, critical=True)
    assert scenario.get_effect_kinds("B") == []
    assert scenario.hit("B", 61, [13]).critical
    scenario.hit("B", 61, [10], critical=True)
    assert scenario.get_effect_kinds("B") == ["weapon-disabled", "engine-out"]


def test_d9_the_gm_can_waive_system_damage_or_select_the_row():
    scenario = create_single_unit()
    scenario.hit("B", 5, critical=True, **WAIVED)
    scenario.hit("B", 5, critical=True, choose={"system": "engine"})
    assert scenario.get_effect_kinds("B") == ["engine-out"]


def test_d9_a_unit_can_have_a_table_of_its_own():
    scenario = create_duel(
        b_changes={"tables": {"system": {"rows": [{"roll": "5-6", "label": "Mast", "effect": "engine"}]}}}
    )
    for name in "AB":
        scenario.hit(name, 5, [5], critical=True)
    assert (scenario.get_effect_kinds("A"), scenario.get_effect_kinds("B")) == ([], ["engine-out"])


@pytest.mark.parametrize(
    ("hp", "state"), [(1, "operational"), (0, "disabled"), (-59, "disabled"), (-60, "destroyed")]
)
def test_d18_a_unit_is_disabled_at_zero_and_destroyed_at_negative_max_hp(hp, state):
    scenario = create_single_unit()
    disable_unit(scenario, damage=60 - hp)
    assert (scenario["B"].hp, scenario["B"].state) == (hp, state)


def test_d18_a_hit_that_destroys_rolls_neither_system_damage_nor_fire():
    scenario = create_single_unit(volatile=True)
    scenario.hit("B", 120, critical=True, type="explosion")
    assert (scenario["B"].state, scenario.get_effect_kinds("B")) == ("destroyed", [])


def test_a_hit_on_an_occupant_does_not_damage_the_mecha():
    scenario = create_single_unit(armor=10, crew=[BO])
    scenario.hit("B", 25, who="bo")
    assert (scenario["B"].hp, scenario["B"].crew["Bo"].hp) == (60, 0)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 110), st.integers(0, 20), st.integers(0, 39))
def test_a_transfer_conserves_total_damage(damage, armor, transfer_amount):
    scenario, damage_after_armor = create_single_unit(armor=armor), max(0, damage - armor)
    scenario.hit("B", damage, transfer=min(transfer_amount, damage_after_armor), **WAIVED)
    assert 60 - scenario["B"].hp + 50 - scenario["B"].pilot.hp == damage_after_armor
