"""P23 to P25: senses, life support, movement, ammunition, cover and the repair of points."""

import pytest
from rules.ddp.factories import (
    MECH,
    PERSON,
    PILOT,
    add_equipment,
    apply_critical,
    create_duel,
    get_section_points,
    set_scene,
)
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal, odds
from wreckoner.engine.repair_estimate import estimate_repairs
from wreckoner.rules.ddp import GAME

LAUNCHER = {"name": "launcher", "damage": "4d10", "at": "pod", "ammo": 2}


def get_bonuses(scenario):
    return scenario["B"].strike, scenario["B"].parry, scenario["B"].dodge


def get_to_hit(scenario):
    return [scenario["B"].weapons[name].to_hit for name in ("gun", "sword")]


@pytest.mark.parametrize(("penalty", "expected"), [("10", (-7, -8, -9)), ("0", (3, 2, 1))])
def test_p23_blindness_costs_strike_parry_and_dodge_for_two_actions(penalty, expected):
    scenario = create_duel({"ddp.blind-penalty": penalty})
    apply_critical(scenario, "head", 4)
    assert get_bonuses(scenario) == expected
    scenario.wait("1 round")
    assert get_bonuses(scenario) == (3, 2, 1)


def test_p23_a_blind_unit_fails_a_parry_and_a_dodge_that_it_would_have_made():
    scenario = create_duel()
    scenario.do("effect-add", target="B", name="blinded")
    scenario.attack("A", "B", [8, 18, 4], weapon="sword")
    scenario.attack("A", "B", [8, 19, 2], defend="dodge")
    assert get_section_points(scenario) == 376


@pytest.mark.parametrize(
    ("ruling", "strike", "expected"),
    [("no-bonus", 3, [0, 3]), ("no-bonus", -2, [-2, -2]), ("off", 3, [3, 3])],
)
def test_p23_lost_targeting_removes_the_strike_bonus_from_ranged_attacks_once(ruling, strike, expected):
    scenario = create_duel({"ddp.targeting": ruling}, pilot={**PILOT, "strike": strike})
    apply_critical(scenario, "head", 1)
    apply_critical(scenario, "cockpit", 1)
    assert get_to_hit(scenario) == expected


def test_p23_lost_optics_cost_ranged_attacks_3_and_darkness_costs_5_more():
    scenario = create_duel()
    set_scene(scenario, dark="yes")
    assert get_bonuses(scenario) == (3, 2, 1)
    apply_critical(scenario, "cockpit", 4)
    assert (get_to_hit(scenario), get_bonuses(scenario)) == ([-5, -2], (-2, -3, -4))
    set_scene(scenario, dark="no")
    assert get_to_hit(scenario) == [0, 3]


def test_p23_a_person_has_no_thermal_vision_unless_the_sheet_gives_it():
    scenario = ScriptedEncounter("ddp", A={**PERSON, "thermal_vision": True}, B=PERSON)
    set_scene(scenario, dark="yes")
    assert (scenario["A"].strike, scenario["B"].strike) == (0, -5)


def test_p23_a_lost_head_takes_targeting_optics_and_thermal_vision():
    scenario = create_duel()
    scenario.hit("B", 100, at="head")
    assert (get_to_hit(scenario), scenario["B"].can_act) == ([-3, 3], True)
    set_scene(scenario, dark="yes")
    assert get_to_hit(scenario) == [-8, -2]


def test_p23_a_creature_dies_with_its_head_unless_the_gm_restores_it():
    scenario = ScriptedEncounter("ddp", B=PERSON)
    scenario.hit("B", 20, at="head")
    assert (scenario["B"].state, scenario["B"].pilot.hp) == ("destroyed", 0)
    with pytest.raises(Refusal, match="is dead"):
        scenario.do("heal", target="B", amount=5)
    scenario.set("B", head=5)
    assert scenario["B"].can_act


def test_p23_a_creature_survives_without_its_head_by_ruling():
    scenario = ScriptedEncounter("ddp", {"ddp.head-loss": "survivable"}, B=PERSON)
    scenario.hit("B", 20, [20, 20, 20], at="head")
    assert scenario["B"].can_act


@pytest.mark.parametrize(
    ("ruling", "hostile", "dice"), [("1d6", "yes", [3, 5]), ("1d6", "no", []), ("off", "yes", [])]
)
def test_p23_failed_life_support_damages_the_pilot_each_melee_in_a_hostile_scene(ruling, hostile, dice):
    scenario = create_duel({"ddp.life-support": ruling})
    set_scene(scenario, hostile=hostile)
    apply_critical(scenario, "cockpit", 6, 2, 2)
    scenario.wait("5 rounds", dice)
    assert scenario["B"].pilot.hp == 400 - sum(dice)


def test_p23_a_repair_is_refused_while_a_pilot_has_no_life_support():
    scenario = create_duel()
    set_scene(scenario, hostile="yes")
    apply_critical(scenario, "cockpit", 6, 6)
    scenario.hit("A", 5)
    with pytest.raises(Refusal, match="B has no life support"):
        scenario.do("repair", target="A", skill=50)


def test_p24_speed_falls_with_top_speed_and_does_not_return_with_it():
    scenario = create_duel()
    scenario.set("B", speed=70)
    apply_critical(scenario, "leg", 5)
    assert scenario["B"].speed == 60
    apply_critical(scenario, "body", 4, 1, 1)
    scenario.wait("1 round")
    assert (scenario["B"].speed, scenario["B"].top_speed_mph) == (0, 60)


@pytest.mark.parametrize("top_speed", [80, 0])
@pytest.mark.parametrize(("damage", "dice"), [(1, [3, 11]), (400, [])])
def test_p24_a_disabled_or_destroyed_unit_stops(top_speed, damage, dice):
    scenario = create_duel(top_speed_mph=top_speed)
    scenario.set("B", speed=70)
    scenario.hit("B", damage, dice, critical=True)
    assert scenario["B"].speed == 0


def test_p24_a_frozen_leg_prevents_its_kick_and_any_dodge():
    scenario = create_duel()
    apply_critical(scenario, "leg", 8)
    with pytest.raises(Refusal, match="frozen leg"):
        scenario.attack("B", "A", weapon="boot")
    with pytest.raises(Refusal, match="only 5% of its speed"):
        scenario.attack("A", "B", defend="dodge")
    scenario.do("rule", values={"ddp.dodge-speed": 0})
    assert not scenario.attack("A", "B", [10, 12], defend="dodge").hit


def test_p24_a_unit_that_falls_is_prone_until_its_lost_action_passes():
    scenario = create_duel()
    apply_critical(scenario, "body", 3, 1)
    scenario.do("next")
    with pytest.raises(Refusal, match="it is prone"):
        scenario.attack("A", "B", defend="dodge")
    scenario.do("next")
    assert (scenario.get_effect_kinds("B"), scenario["B"].top_speed_mph) == ([], 80)


def test_p24_a_frozen_hand_cannot_pick_up_its_weapon():
    scenario = create_duel()
    apply_critical(scenario, "hand", 1)
    apply_critical(scenario, "hand", 4)
    with pytest.raises(Refusal, match="hand is frozen"):
        scenario.do("effect-clear", target="B", effect="dropped")
    scenario.do("repair", [1], target="B", skill=50)
    scenario.do("effect-clear", target="B", effect="dropped")
    assert scenario["B"].weapons["sword"].usable


@pytest.mark.parametrize(("damage", "dice", "expected"), [(1, [1], 40), (1, [4, 1], 0), (50, [], 0)])
def test_p24_drive_equipment_scales_speed(damage, dice, expected):
    scenario = create_duel(sections=add_equipment(name="wheels", drive=True))
    apply_critical(scenario, "wheels", *dice, damage=damage)
    assert scenario["B"].top_speed_mph == expected


def test_p24_an_accidental_discharge_spends_a_shot_with_or_without_a_target():
    scenario = create_duel(weapons=[LAUNCHER])
    apply_critical(scenario, "pod", 3)
    apply_critical(scenario, "pod", 3, 10, 17, choose={"victim": "A"})
    assert (scenario["B"].weapons["launcher"].ammo, get_section_points(scenario, "A")) == (0, 383)
    assert "pod goes off" in repr(apply_critical(scenario, "pod", 3))


def test_p25_a_hit_or_a_miss_spends_a_shot_and_an_empty_weapon_is_refused():
    scenario = create_duel(weapons=[LAUNCHER])
    scenario.attack("B", "A", [1])
    scenario.attack("B", "A", [10, 4])
    with pytest.raises(Refusal, match="launcher is empty"):
        scenario.attack("B", "A")
    scenario.set("B", launcher__ammo=1)
    assert scenario["B"].weapons["launcher"].usable


def test_p25_automatic_play_changes_weapon_when_the_best_is_empty():
    scenario = create_duel(weapons=[{"name": "beam", "damage": "1d10"}, {**LAUNCHER, "ammo": 1}])
    state = scenario.encounter.world()
    target, attacker = state.units
    assert GAME.select_best_weapons(state, attacker, target, None) == ["launcher"]
    attacker.ammo[1] = 0
    assert GAME.select_best_weapons(state, attacker, target, None) == ["beam"]


def test_p25_cover_penalizes_ranged_attacks_only():
    scenario = create_duel()
    assert not scenario.attack("A", "B", [5], cover=4).hit
    assert scenario.attack("A", "B", [6, 2], cover=4).hit
    assert scenario.attack("A", "B", [2, 4], cover=4, weapon="sword", defend="none").hit


def test_p25_a_success_clears_an_effect_or_else_restores_2d6_points():
    scenario = create_duel()
    scenario.hit("B", 9, at="arm")
    apply_critical(scenario, "body", 1, damage=10)
    outcomes = [scenario.do("repair", dice, target="B", skill=60).outcome for dice in ([61], [60], [60, 7])]
    assert (outcomes, get_section_points(scenario)) == (["failure", "partial", "partial"], 397)
    result = scenario.do("repair", [1, 12], target="B", skill=60, at="arm", attempts=5)
    assert (result.outcome, result.hours, get_section_points(scenario, section="arm")) == ("success", 1, 120)


def test_p25_points_are_not_repaired_under_the_ruling_off():
    scenario = create_duel({"ddp.repair-points": "off"})
    scenario.hit("B", 9)
    with pytest.raises(Refusal, match="is off"):
        scenario.do("repair", target="B", skill=60)


def test_the_repair_estimate_lists_lost_points_and_the_parts_to_replace():
    scenario = create_duel()
    scenario.hit("B", 70)
    scenario.hit("B", 120, [1], at="arm")
    state = scenario.encounter.world()
    estimate = estimate_repairs(state, state.units[1], {"skill": 50, "attempts": 100})
    points_job, *replacements = estimate.jobs
    assert (points_job.label, points_job.hours.low, points_job.hours.mean, points_job.hours.high) == (
        "body at 330 of 400",
        6,
        20,
        100,
    )
    assert {job.replace for job in replacements} == {"arm"}


@pytest.mark.parametrize(
    ("section_name", "defence"), [("head", "parry"), ("leg", "dodge"), ("body", "dodge"), ("hand", "parry")]
)
def test_volley_odds_include_the_first_hits_effect_on_the_defence(section_name, defence, monkeypatch):
    weapons = [{"name": name, "damage": "4", "melee": True} for name in ("first", "second")]
    scenario = ScriptedEncounter(
        "ddp", A={**MECH, "weapons": weapons}, B={**MECH, "pilot": {"parry": 8, "dodge": 8}}
    )
    set_scene(scenario, dark="yes")
    command = {
        "command": "attack",
        "attacker": "A",
        "target": "B",
        "weapon": ["first", "second"],
        "at": section_name,
        "defend": defence,
    }
    actual = odds(scenario.encounter, command, budget=10**6)
    monkeypatch.setattr(GAME, "choice_ids", (*GAME.choice_ids, "unasked"))
    expected = odds(scenario.encounter, command, choose={"unasked": "1"}, budget=10**6)  # applies every row
    assert (actual.method, expected.method) == ("exact", "exact")
    assert actual.damage == pytest.approx(expected.damage, abs=1e-11)


def test_the_odds_of_an_undefended_volley_equal_those_with_every_row_applied(monkeypatch):
    weapons = [{"name": name, "damage": "30"} for name in ("first", "second")]
    encounter = ScriptedEncounter("ddp", A={**MECH, "weapons": weapons}, B=MECH).encounter
    command = {
        "command": "attack",
        "attacker": "A",
        "target": "B",
        "weapon": ["first", "second"],
        "at": "head",
    }
    actual = odds(encounter, command)
    monkeypatch.setattr(GAME, "choice_ids", (*GAME.choice_ids, "unasked"))
    expected = odds(encounter, command, choose={"unasked": "1"})
    assert actual.runs < expected.runs
    assert actual.damage == pytest.approx(expected.damage)
    assert actual.outcomes == pytest.approx(expected.outcomes)
