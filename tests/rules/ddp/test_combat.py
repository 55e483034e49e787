import pytest
from rules.ddp.factories import (
    MECH,
    PILOT,
    apply_critical,
    create_duel,
    create_truck_sheet,
    get_section_points,
    measure_damage,
)
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal


def test_p1_hitting_the_body_needs_5_and_a_called_shot_needs_12():
    scenario = create_duel()
    scenario.attack("A", "B", [1])
    scenario.attack("A", "B", [2, 2])
    scenario.attack("A", "B", [8], at="leg")
    scenario.attack("A", "B", [9, 3], at="leg")
    assert (get_section_points(scenario), get_section_points(scenario, section="leg")) == (380, 170)


def test_p1_a_melee_attack_is_parried_for_free_by_matching_its_total():
    scenario = create_duel()
    scenario.attack("A", "B", [10, 11], weapon="sword")
    scenario.attack("A", "B", [10, 10, 7], weapon="sword")
    assert (get_section_points(scenario), scenario["B"].actions_left) == (393, 4)


def test_p1_a_dodge_costs_an_action_and_needs_one():
    scenario = create_duel()
    for _ in range(4):
        scenario.attack("A", "B", [10, 12], defend="dodge")
    assert (get_section_points(scenario), scenario["B"].actions_left) == (400, 0)
    with pytest.raises(Refusal, match="no action left"):
        scenario.attack("A", "B", defend="dodge")


def test_p1_only_a_natural_20_stops_a_natural_20():
    scenario = create_duel(pilot={**PILOT, "parry": 15, "dodge": -9})
    scenario.attack("A", "B", [20, 20], defend="dodge")
    scenario.attack("A", "B", [20, 19, 5, 1], weapon="sword")
    assert get_section_points(scenario) == 390


def test_p1_a_melee_lasts_until_every_action_is_spent():
    scenario = create_duel(pilot={"actions": 2})
    turns = []
    for _ in range(6):
        scenario.do("next")
        turns.append(scenario.encounter.status().turn)
    assert (turns, scenario.encounter.status().round) == (["B", "A", "B", "A", "A", "A"], 2)


@pytest.mark.parametrize(("ratio", "to_truck", "to_mech"), [("20", 60, 12), ("100", 300, 2)])
def test_p2_scales_convert_by_the_ratio(ratio, to_truck, to_mech):
    scenario = ScriptedEncounter("ddp", {"ddp.ratio": ratio}, A=MECH, B=create_truck_sheet(points=2000))
    scenario.attack("A", "B", [10, 3], weapon="beam")
    scenario.hit("A", 250, scale="dap")
    assert (2000 - get_section_points(scenario), 400 - get_section_points(scenario, "A")) == (
        to_truck,
        to_mech,
    )


def test_p8_destroying_an_arm_destroys_its_hand_and_weapons_without_overflow():
    scenario = create_duel()
    apply_critical(scenario, "arm", 1, damage=500)
    assert (get_section_points(scenario), get_section_points(scenario, section="hand")) == (400, 0)
    assert [scenario["B"].weapons[name].condition for name in ("gun", "sword")] == ["destroyed"] * 2


def test_p8_a_lost_cockpit_exposes_the_pilot_and_a_lost_body_destroys_the_unit():
    scenario = create_duel()
    scenario.hit("B", 240, [1, 4], at="cockpit")
    scenario.hit("B", 3, at="cockpit")
    scenario.hit("B", 7, at="cockpit", scale="dap")
    scenario.hit("B", 400)
    assert (scenario["B"].pilot.hp, scenario["B"].state) == (400 - 48 - 60 - 7, "destroyed")


@pytest.mark.parametrize(("ruling", "damage"), [("double", 40), ("normal", 20)])
def test_p9_a_critical_is_a_natural_17_or_more_within_the_pilots_range(ruling, damage):
    scenario = create_duel({"ddp.critical-damage": ruling}, pilot={"critical": 15})
    assert measure_damage(scenario, "gun", 2, natural=16) == 20
    scenario.attack("B", "A", [17, 2, 1])
    assert (get_section_points(scenario, "A"), scenario.get_effect_kinds("A")) == (
        380 - damage,
        ["weapon-disabled"],
    )


def test_p10_a_hit_for_a_quarter_of_max_points_is_critical_25_percent_of_the_time():
    scenario = create_duel()
    scenario.hit("B", 99)
    scenario.hit("B", 100, [26])
    assert scenario.get_effect_kinds("B") == []
    scenario.hit("B", 100, [25, 1])
    assert scenario.get_effect_kinds("B") == ["weapon-disabled"]


@pytest.mark.parametrize(
    ("damage", "target_number"),
    [(5, 10), (6, 12), (20, 14), (21, 15), (40, 16), (50, 17), (51, 19), (70, 20), (99, 20)],
)
def test_p19_a_self_controlled_units_save_depends_on_the_fraction_of_head_lost(damage, target_number):
    scenario = create_duel(self_controlled=True, feels_pain=True)
    apply_critical(scenario, "head", 2, target_number, target_number - 1, target_number - 1, damage=damage)
    assert scenario["B"].lost_actions == 2


def test_p19_p20_shock_follows_every_hit_only_by_ruling():
    scenario = create_duel({"ddp.shock": "every-hit"}, self_controlled=True)
    scenario.hit("B", 5, [9, 10], at="head")
    scenario.hit("B", 24, [10, 1, 4], at="cockpit")
    assert (scenario["B"].lost_actions, scenario["B"].pilot.hp) == (1, 396)


@pytest.mark.parametrize(
    ("ruling", "row", "expected_damage"),
    [
        *[
            ("percent", row, expected_damage)
            for row, expected_damage in enumerate((24, 48, 96, 240, 600, 1200), 1)
        ],
        ("fraction", 5, 320),
        ("fraction", 6, 480),
    ],
)
def test_p20_cockpit_explosion_matches_the_rulebook_example(ruling, row, expected_damage):
    scenario = create_duel({"ddp.explosion": ruling}, pilot={"hp": 2000})
    scenario.hit("A", 120, [4, 51], at="cockpit", critical=True)
    apply_critical(scenario, "cockpit", 4, 50, row, 1, damage=120)
    assert (scenario["A"].pilot.hp, scenario["B"].pilot.hp) == (400, 2000 - expected_damage)
    assert scenario.get_effect_kinds("B") == ["optics-lost", "targeting-lost"]


def test_p21_each_attempt_takes_an_hour_and_targeting_is_harder():
    scenario = create_duel()
    apply_critical(scenario, "head", 1, damage=20)
    apply_critical(scenario, "body", 1)
    result = scenario.do("repair", [41, 40, 60], target="B", skill=60, attempts=9, only="criticals")
    assert (result.hours, scenario.get_effect_kinds("B"), get_section_points(scenario)) == (3, [], 399)


def test_p21_a_destroyed_part_is_replaced_and_not_repaired():
    scenario = create_duel()
    scenario.set("B", arm=0)
    with pytest.raises(Refusal, match="refit"):
        scenario.do("repair", target="B", skill=99)
    with pytest.raises(Refusal, match="which is destroyed"):
        scenario.do("refit", target="B", replace="sword")
    scenario.do("refit", target="B", replace="arm")
    assert (scenario.get_effect_kinds("B"), get_section_points(scenario, section="hand")) == ([], 40)


def test_p21_the_gm_restores_points_directly():
    scenario = create_duel()
    scenario.hit("B", 200, [1], at="leg")
    scenario.set("B", leg=50)
    assert (scenario["B"].top_speed_mph, scenario.get_effect_kinds("B")) == (80, ["weapon-destroyed"])


BODY = {"name": "body", "kind": "body", "points": 9}
ARM = {"name": "arm", "kind": "arm", "points": 9}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sections": [BODY, {**ARM, "kind": "hand"}]}, "on no arm"),
        ({"sections": [BODY, {**BODY, "name": "hull"}]}, "only one body"),
        ({"sections": [ARM]}, "no body"),
        ({"sections": [BODY, {**ARM, "part_of": "arm"}]}, "loop"),
        ({"weapons": [{"name": "gun", "damage": "1d6", "at": "tail"}]}, "no section 'tail'"),
        ({"top_speed_mph": -1}, "too low"),
        ({"lbs": 10}, "given twice"),
    ],
)
def test_an_invalid_sheet_is_refused_with_its_cause(changes, cause):
    with pytest.raises(Refusal, match=cause):
        ScriptedEncounter("ddp", B={**create_truck_sheet(), **changes})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"defend": "parry"}, "only a melee attack"),
        ({"weapon": "rocket", "range": 1001}, "reaches only 1,000 ft"),
        ({"at": "tail"}, "no section"),
    ],
)
def test_an_invalid_attack_is_refused_with_its_cause(fields, cause):
    with pytest.raises(Refusal, match=cause):
        create_duel().attack("A", "B", **fields)


def test_the_only_section_of_a_kind_can_be_targeted_by_kind():
    sections = [
        {"name": name, "kind": kind, "points": 100} for name, kind in (("hull", "body"), ("mast", "head"))
    ]
    scenario = create_duel(sections=sections, weapons=[])
    scenario.hit("B", 3, at="Head")
    scenario.hit("B", 5, at="body")
    assert [get_section_points(scenario, section=name) for name in ("hull", "mast")] == [95, 97]
