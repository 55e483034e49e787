"""The shared rules in this game: turn spending (T4), people (H1 to H3), blasts (A1) and mods (A2)."""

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

MORTAR = {"name": "mortar", "damage": "5d10", "ammo": 4, "blast": 30}
FORMS = [
    {"name": "robot"},
    {"name": "jet", "top_speed_mph": 600, "weapons": ["rocket"], "mods": {"dodge": 4}},
]


def create_blast_scenario(victim=MECH):
    return ScriptedEncounter("ddp", A={**MECH, "weapons": [MORTAR]}, B=MECH, C=victim)


def test_t4_each_weapon_is_an_action():
    scenario = create_duel()
    scenario.attack("A", "B", [1, 1], weapon=["gun", "beam"])
    assert scenario["A"].actions_spent == 2


def test_a_withdrawn_unit_cannot_attack():
    scenario = create_duel()
    scenario.do("withdraw", target="B")
    assert not scenario["B"].can_act
    assert scenario.encounter.status().winner == scenario["A"].side


@pytest.mark.parametrize(("reach", "feet"), [("15", 15), ("5", 5)])
def test_melee_at_a_given_range_must_be_within_reach(reach, feet):
    scenario = create_duel({"ddp.reach": reach})
    scenario.attack("A", "B", [1], weapon="sword", range=feet)
    with pytest.raises(Refusal, match=f"reaches only {feet} ft"):
        scenario.attack("A", "B", weapon="sword", range=feet + 1)


def test_h1_a_persons_hit_points_are_the_bodys_points():
    scenario = ScriptedEncounter("ddp", B=PERSON)
    scenario.hit("B", 5)
    scenario.hit("B", 4, who="pilot")
    assert (scenario["B"].shape, scenario["B"].pilot.hp, get_section_points(scenario)) == ("person", 31, 31)


def test_h2_a_pilot_escapes_and_boards_with_the_same_wounds():
    scenario = create_duel(pilot={**PILOT, "name": "Wren", "hp": 30, "sidearm": "3d6"})
    scenario.set("B", pilot__hp=7)
    scenario.do("escape", target="B")
    person = scenario["Wren"]
    assert (person.pilot.hp, person.side, person.strike, list(person.weapons)) == (
        7,
        scenario["B"].side,
        3,
        ["sidearm"],
    )
    assert not scenario["B"].can_act
    scenario.hit("Wren", 2)
    scenario.do("board", person="Wren", target="B")
    assert (scenario["B"].pilot.hp, scenario["B"].pilot.max_hp, scenario["B"].can_act) == (5, 30, True)


def test_h2_damage_to_an_empty_machine_does_not_affect_its_former_pilot():
    scenario = create_duel()
    set_scene(scenario, hostile="yes")
    scenario.do("escape", target="B")
    scenario.hit("B", 240, [6, 4], at="cockpit")
    scenario.hit("B", 5, at="cockpit")
    scenario.wait("2 rounds")
    assert (scenario["B"].pilot.hp, scenario["Ash"].pilot.hp) == (400, 400)


def test_h2_a_person_who_boards_keeps_their_own_weapons_and_stats():
    scenario = ScriptedEncounter("ddp", B=MECH, Wren=PERSON)
    scenario.do("set", target="Wren", values={"side": scenario["B"].side})
    with pytest.raises(Refusal, match="only seat"):
        scenario.do("board", person="Wren", target="B")
    scenario.do("escape", target="B")
    scenario.do("board", person="Wren", target="B")
    assert (scenario["B"].pilot.name, scenario["B"].pilot.hp, scenario["B"].dodge) == ("Wren", 40, 2)
    scenario.hit("B", 6, who="Wren")
    scenario.do("escape", target="B")
    assert (get_section_points(scenario, "Wren"), list(scenario["Wren"].weapons)) == (34, ["pistol"])


def test_h2_an_offline_ejection_seat_and_a_self_controlled_machine_refuse_an_escape():
    scenario = ScriptedEncounter(
        "ddp",
        A={**MECH, "self_controlled": True},
        B={**MECH, "sections": add_equipment(name="Ejection seat")},
    )
    with pytest.raises(Refusal, match="self-controlled"):
        scenario.do("escape", target="A")
    apply_critical(scenario, "ejection seat", 4, 1)
    with pytest.raises(Refusal, match="does not work"):
        scenario.do("escape", target="B")
    scenario.wait("1 round")
    scenario.do("escape", target="B")
    assert scenario["Ash"].is_person


def test_h3_the_stats_of_a_pilot_and_a_person_can_be_corrected():
    scenario = ScriptedEncounter("ddp", A=MECH, B=PERSON)
    scenario.set("A", pilot__strike=6, pilot__max_hp=50)
    scenario.set("B", pilot__max_hp=55, pilot__hp=52)
    assert (scenario["A"].weapons["gun"].to_hit, scenario["A"].pilot.hp) == (6, 50)
    assert (get_section_points(scenario), scenario["B"].sections["body"].max_points) == (52, 55)


def test_h3_first_aid_and_rest_heal_a_person_and_their_limbs():
    scenario = ScriptedEncounter("ddp", B=PERSON)
    scenario.set("B", body=20, arm=10)
    with pytest.raises(Refusal, match="is a person"):
        scenario.do("repair", target="B", skill=99, at="body")
    scenario.do("heal", [6], target="B", amount="1d6")
    scenario.wait("1 day")
    assert [get_section_points(scenario, section=name) for name in ("body", "arm")] == [30, 15]


@pytest.mark.parametrize(("dodge_roll", "expected"), [(11, 385), (12, 400)])
def test_a1_another_unit_takes_half_of_one_roll_unless_it_dodges(dodge_roll, expected):
    scenario = create_blast_scenario()
    scenario.attack("A", "B", [10, 31, dodge_roll], also="C")
    assert (get_section_points(scenario), get_section_points(scenario, "C")) == (369, expected)
    assert (scenario["A"].weapons["mortar"].ammo, scenario["C"].actions_left) == (3, 3)


def test_a1_only_the_target_takes_the_critical_and_a_share_is_rounded_once():
    scenario = create_blast_scenario(
        {**PERSON, "weapons": [], "sections": [{"name": "body", "kind": "body", "points": 900}]}
    )
    scenario.attack("A", "B", [19, 5, 1], also="C", choose={"blast-dodge": "none"})
    assert (
        get_section_points(scenario),
        get_section_points(scenario, "C"),
        scenario.get_effect_kinds("C"),
    ) == (390, 850, [])


def test_a1_a_miss_damages_no_unit_and_a_dodge_protects_only_the_target():
    scenario = create_blast_scenario()
    scenario.attack("A", "B", [1], also="C")
    scenario.attack("A", "B", [10, 12, 20, 1], also="C", defend="dodge")
    assert (get_section_points(scenario), get_section_points(scenario, "C")) == (400, 390)


def test_a1_other_victims_do_not_change_the_odds_against_the_target():
    encounter = create_blast_scenario().encounter
    command = {"command": "attack", "attacker": "A", "target": "B"}
    assert odds(encounter, {**command, "also": ["C"]}, budget=10**6).damage == pytest.approx(
        odds(encounter, command).damage
    )


def test_a2_the_mods_of_equipment_count_while_it_works():
    scenario = create_duel(sections=add_equipment(name="radar", mods={"strike": 5, "top_speed_mph": 20}))
    values = [(scenario["B"].weapons["gun"].to_hit, scenario["B"].top_speed_mph)]
    for dice in ([1], [4, 1]):
        apply_critical(scenario, "radar", *dice)
        values.append((scenario["B"].weapons["gun"].to_hit, scenario["B"].top_speed_mph))
    assert values == [(8, 100), (5, 90), (3, 80)]


def test_a2_a_form_sets_speed_weapons_and_mods():
    scenario = create_duel(forms=FORMS)
    with pytest.raises(Refusal, match="stowed in its robot form"):
        scenario.attack("B", "A", weapon="rocket")
    scenario.set("B", form="jet", speed=500)
    is_usable = scenario["B"].weapons["rocket"].usable
    assert (scenario["B"].top_speed_mph, scenario["B"].dodge, is_usable) == (600, 5, True)
    scenario.set("B", form="robot")
    assert (scenario["B"].speed, scenario["B"].dodge) == (80, 1)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"forms": [{"name": "jet", "weapons": ["rockt"]}]}, "Did you mean 'rocket'"),
        ({"forms": [{"name": "jet", "mods": {"armor": 1}}]}, "no stat 'armor'"),
        ({"sections": [{"name": "body", "kind": "body", "points": 9, "drive": True}]}, "only equipment"),
    ],
)
def test_a2_an_invalid_part_is_refused_with_its_cause(changes, cause):
    with pytest.raises(Refusal, match=cause):
        create_duel(**changes)
