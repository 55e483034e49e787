import pytest
from rules.swn.factories import (
    HEAVY,
    LASER,
    PILOT,
    RIFLE,
    SUIT,
    apply_critical,
    create_duel,
    create_pilot_fields,
)
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal


def test_s1_hit_points_are_twice_base_hp_unless_hp_is_given():
    scenario = create_duel(b_changes={"base_hp": None, "hp": 31})
    assert (scenario["A"].hp, scenario["B"].hp) == (60, 31)


@pytest.mark.parametrize("changes", [{"hp": 30}, {"base_hp": None}])
def test_s1_a_sheet_has_exactly_one_of_hp_and_base_hp(changes):
    with pytest.raises(Refusal, match="exactly one"):
        create_duel(changes)


def test_s2_a_light_mech_can_change_pilot_and_a_suit_cannot():
    scenario = create_duel(SUIT)
    new_pilot = {"name": "Second", "hp": 9, "skills": {"exosuit": 3}}
    with pytest.raises(Refusal, match="fitted to one pilot"):
        scenario.do("refit", target="A", pilot=new_pilot)
    scenario.hit("B", 18)
    scenario.do("refit", target="B", pilot=new_pilot)
    assert (scenario["B"].pilot.name, scenario["B"].pilot.hp, scenario["B"].ac, scenario["B"].hp) == (
        "Second",
        9,
        2,
        50,
    )


@pytest.mark.parametrize(("size", "bonus", "tons"), [("suit", 1, 2), ("light", 3, 10), ("heavy", 5, 50)])
def test_s3_s4_class_sets_the_noble_bonus_and_the_cargo_space(size, bonus, tons):
    scenario = create_duel({"class": size, "noble": True}, {"class": size})
    assert (scenario["A"].power, scenario["A"].mass, scenario["A"].cargo_tons) == (
        20 + bonus,
        10 + bonus,
        tons,
    )
    assert (scenario["B"].power, scenario["B"].mass) == (20, 10)


def test_s5_the_pilot_wears_nothing_heavier_than_an_undersuit():
    assert create_duel(create_pilot_fields(wears="Armoured Undersuit"))["A"].can_act
    with pytest.raises(Refusal, match="S5"):
        create_duel(create_pilot_fields(wears="powered armor"))


@pytest.mark.parametrize(("size", "capacity"), [("suit", 5), ("light", 10), ("heavy", 15)])
def test_s6_equipment_is_limited_by_cockpit_capacity(size, capacity):
    assert create_duel({"class": size, "equipment": [{"name": "kit", "encumbrance": capacity}]})["A"].can_act
    with pytest.raises(Refusal, match="S6"):
        create_duel({"class": size, "equipment": [{"name": "kit", "encumbrance": capacity + 1}]})


def test_s5_s6_s8_all_validation_errors_are_reported_together():
    weapons = [RIFLE | {"tech_level": 5}, RIFLE | {"name": "second"}]
    with pytest.raises(Refusal) as refusal:
        create_duel(
            SUIT
            | create_pilot_fields(wears="plate")
            | {"weapons": weapons, "equipment": [{"name": "mail", "armor": True}]}
        )
    assert [field_error.split(":")[0] for field_error in map(str, refusal.value.errors)] == [
        "pilot.wears",
        "equipment[1]",
        "weapons[1].tech_level",
        "weapons[2].sidearm",
    ]


def test_s7_exosuit_skill_improves_ac_only_above_zero():
    scenario = create_duel(
        create_pilot_fields(skills={"Exosuit": 2}), create_pilot_fields(skills={"exosuit": -1})
    )
    assert (scenario["A"].ac, scenario["B"].ac) == (3, 5)


def test_s8_only_a_suit_has_a_sidearm_and_it_needs_no_cooling():
    with pytest.raises(Refusal, match="only a suit"):
        create_duel(HEAVY | {"weapons": [RIFLE]})
    scenario = create_duel(SUIT | {"weapons": [RIFLE]})
    scenario.attack("A", "B", [2])
    assert scenario["A"].weapons["rifle"].usable


def test_s8_a_sidearm_swap_removes_the_old_sidearms_effects():
    scenario = create_duel(b_changes=SUIT | {"weapons": [RIFLE, LASER]})
    apply_critical(scenario, 2, 1)
    pistol = {"name": "pistol", "damage": "1d6"}
    scenario.do("refit", target="B", sidearm=pistol, when="check-passed")
    assert (list(scenario["B"].weapons), scenario.get_effect_kinds("B")) == (["laser", "pistol"], [])
    with pytest.raises(Refusal, match="only a suit"):
        scenario.do("refit", target="A", sidearm=pistol, when="downtime")


def test_a_sheet_requires_only_class_hp_and_ac():
    unit = ScriptedEncounter("swn", A={"class": "light", "hp": 20, "ac": 6})["A"]
    assert (unit.armor, unit.pilot.hp, unit.weapons, unit.can_act) == (0, 10, {}, True)


@pytest.mark.parametrize(("speed", "move", "run"), [(4, 10, 20), (6, 15, 30), (3, 7, 15)])
def test_s27_s28_hexes_round_down_last(speed, move, run):
    unit = create_duel({"speed": speed})["A"]
    assert (unit.move_hexes, unit.run_hexes) == (move, run)


def test_s27_by_class_doubles_the_stride_of_all_but_suits():
    scenario = create_duel(SUIT, rulings={"swn.stride": "by-class"})
    assert (scenario["A"].move_hexes, scenario["B"].move_hexes) == (10, 20)


def test_s28_a_charge_needs_the_melee_skill_and_a_melee_weapon():
    scenario = create_duel(b_changes={"pilot": PILOT | {"skills": {}}})
    assert "charges up to 20 hexes" in str(scenario.attack("A", "B", [2], charge=True))
    with pytest.raises(Refusal, match="not a melee weapon"):
        scenario.attack("A", "B", weapon="laser", charge=True)
    with pytest.raises(Refusal, match="melee skill"):
        scenario.attack("B", "A", charge=True)
