"""Tests of the sign and range validation of amounts in hits, corrections and effects."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal
from wreckoner.encounter.handlers.unit_edits import find_editable_field, normalize_form_value

WEAPONS = [{"name": "cannon", "damage": "1d6", "ammo": 2}, {"name": "laser", "damage": "1d6"}]
SHEETS = {
    "swn": {"class": "light", "hp": 60, "armor": 8, "ac": 5, "weapons": WEAPONS},
    "d20": {"hp": 60, "weapons": WEAPONS},
    "ddp": {"top_speed_mph": 80, "sections": [{"name": "body", "kind": "body", "points": 60}]},
}
POINTS_FIELDS = {"swn": "hp", "d20": "hp", "ddp": "points"}


def create_scenario(game_id, **changes):
    return ScriptedEncounter(game_id, B=SHEETS[game_id] | changes)


def get_unit(scenario):
    return scenario.encounter.world().units[0]


@pytest.mark.parametrize("game_id", SHEETS)
@pytest.mark.parametrize("damage", [-5, "−5", "-1d6", "1d4-5"])
def test_negative_damage_is_refused(game_id, damage):
    with pytest.raises(Refusal, match="is negative"):
        create_scenario(game_id).hit("B", damage)
    with pytest.raises(Refusal, match="is negative"):
        create_scenario(game_id, weapons=[{"name": "gun", "damage": damage}])


@pytest.mark.parametrize("game_id", SHEETS)
def test_dice_that_can_be_positive_deal_nothing_on_a_negative_roll(game_id):
    scenario = create_scenario(game_id)
    scenario.hit("B", "1d6-3", [1])
    assert get_unit(scenario).get_hit_points() == 60


@pytest.mark.parametrize("game_id", SHEETS)
@pytest.mark.parametrize(("value", "expected"), [("+5", 35), ("+=5", 35), ("-=5", 25), ("5", 5), ("+99", 60)])
def test_a_value_can_include_an_operator(game_id, value, expected):
    scenario, field = create_scenario(game_id), POINTS_FIELDS[game_id]
    scenario.set("B", **{field: 30})
    scenario.set("B", **{field: value})
    assert get_unit(scenario).get_hit_points() == expected


def test_a_negative_value_is_refused_where_the_field_cannot_be_negative():
    with pytest.raises(Refusal, match="To subtract, write -=5"):
        create_scenario("swn").set("B", hp=-5)


def test_a_minus_sign_in_a_form_subtracts_unless_the_field_can_be_negative():
    assert normalize_form_value(find_editable_field(get_unit(create_scenario("swn")), "hp"), "-5") == "-=5"
    scenario = create_scenario("d20")
    with pytest.raises(Refusal, match="ambiguous"):
        normalize_form_value(find_editable_field(get_unit(scenario), "hp"), "-5")
    scenario.set("B", hp="=-5")
    assert scenario["B"].hp == -5


def test_an_operator_is_refused_on_a_field_that_is_not_a_number():
    with pytest.raises(Refusal, match="not a number"):
        create_scenario("d20").do("set", target="B", values={"hidden-": 1})


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.sampled_from(["swn", "d20"]), st.lists(st.integers(-4, 4), max_size=4))
def test_ammunition_stays_between_zero_and_capacity(game_id, changes):
    scenario, expected = create_scenario(game_id), 2
    for change in changes:
        scenario.do("set", target="B", values={"cannon.ammo" + "+-"[change < 0]: abs(change)})
        expected = min(2, max(0, expected + change))
        assert scenario["B"].weapons["cannon"].ammo == expected


@pytest.mark.parametrize("game_id", ["swn", "d20"])
@pytest.mark.parametrize(
    ("field", "value"),
    [("cannon.ammo", 3), ("cannon.ammo", "plenty"), ("laser.ammo", -1), ("laser.ammo-", 1)],
)
def test_ammunition_cannot_pass_its_capacity_or_cross_plenty(game_id, field, value):
    with pytest.raises(Refusal, match="ammo"):
        create_scenario(game_id).do("set", target="B", values={field: value})


@pytest.mark.parametrize("game_id", ["swn", "d20"])
def test_a_weapon_without_a_capacity_takes_a_count_or_plenty(game_id):
    scenario = create_scenario(game_id)
    scenario.set("B", laser__ammo=1)
    scenario.set("B", laser__ammo="-=3")
    assert scenario["B"].weapons["laser"].ammo == 0
    scenario.set("B", laser__ammo="plenty")
    assert scenario["B"].weapons["laser"].ammo is None


def test_subtraction_does_not_remove_a_crush_depth():
    scenario = create_scenario("d20", crush_depth_ft=500)
    scenario.set("B", crush_depth_ft="-=600")
    assert get_unit(scenario).crush_depth_ft == 1


def test_speed_cannot_be_set_past_top_speed():
    with pytest.raises(Refusal, match="The maximum is 80"):
        create_scenario("ddp").set("B", speed=81)


def test_an_amount_is_the_size_of_an_effects_penalty():
    scenario = create_scenario("swn")
    scenario.do("effect-add", target="B", name="armor-damage", amount=3)
    assert scenario["B"].armor == 5


@pytest.mark.parametrize("game_id", SHEETS)
def test_an_amount_is_the_count_of_lost_actions(game_id):
    scenario = create_scenario(game_id)
    scenario.do("effect-add", target="B", name="lost-action", amount=3)
    assert get_unit(scenario).lost_actions == 3


def test_an_amount_is_an_effects_percentage():
    scenario = create_scenario("ddp")
    scenario.do("effect-add", target="B", name="slowed", amount=25)
    assert get_unit(scenario).get_top_speed() == 20


@pytest.mark.parametrize(
    ("game_id", "name", "amount"),
    [("swn", "comms-down", 2), ("swn", "Mud", 2), ("d20", "fire", 0), ("ddp", "slowed", 200)],
)
def test_an_amount_that_the_effect_cannot_use_is_refused(game_id, name, amount):
    with pytest.raises(Refusal, match="amount"):
        create_scenario(game_id).do("effect-add", target="B", name=name, amount=amount)


@pytest.mark.parametrize("game_id", ["swn", "d20"])
def test_a_scale_is_refused_in_a_game_without_scales(game_id):
    for run_command in (
        lambda: create_scenario(game_id).hit("B", "30 M.D."),
        lambda: create_scenario(game_id).set("B", hp="30 SDC"),
        lambda: create_scenario(game_id, weapons=[{"name": "gun", "damage": "4D6 S.D.C."}]),
    ):
        with pytest.raises(Refusal, match="has a damage scale"):
            run_command()
