"""Tests of rule interactions with the map, undo, preset choices, fog and sheet notation."""

import pytest
from support.encounter_factories import (
    GAME_IDS,
    SAMPLE_NAME_BY_GAME,
    create_attack_command,
    create_mech_sheet,
)
from support.map_scenarios import get_destinations, move_unit, place_units
from support.scripted_encounter import ScriptedEncounter
from support.walled_encounter import create_walled_encounter
from viewers import get_viewer

from wreckoner import Encounter, Refusal, odds
from wreckoner.encounter.map_models import build_reach_view
from wreckoner.encounter.views import build_player_view
from wreckoner.formats.printing.record_sheet import sheets_html

BLADE = {"name": "blade", "damage": "1", "melee": True}
FLYING_MECH = create_mech_sheet(
    "A", BLADE, speed=4, locomotion=[{"name": "pods", "speed": 6}], pilot={"skills": {"melee": 1}}
)
BOMB = {"name": "bomb", "damage": "8", "blast": 150}
SHEET_BY_GAME = {
    "swn": {"class": "light", "hp": 30, "ac": 10},
    "d20": {"kind": "vehicle", "size": "large", "hp": 30, "defence": 10},
    "ddp": {"tons": 2, "sections": [{"name": "body", "kind": "body", "points": 100}]},
}


def test_m8_a_unit_with_legs_and_a_pod_moves_by_whichever_costs_less():
    scenario = place_units(ScriptedEncounter("swn", A=FLYING_MECH), ".TT.", A="1,1")
    state = scenario.encounter.world()
    assert scenario["A"].movement_left == 15
    assert get_destinations(scenario, "A")["1,4"] == 3
    assert get_destinations(scenario, "A", mode="walk")["1,4"] == 7
    reachable_hex = build_reach_view(state, state.units[0]).hexes["1,4"]
    assert (reachable_hex.cost, reachable_hex.mode, reachable_hex.is_run) == (3, "fly", False)
    move_unit(scenario, "A", "1,4")
    assert scenario["A"].movement_left == 12


def test_m10_a_charge_uses_the_cheaper_movement_mode():
    scenario = place_units(ScriptedEncounter("swn", A=FLYING_MECH, B=FLYING_MECH), ".TT.", A="1,1", B="1,4")
    scenario.attack("A", "B", [1], charge=True)
    assert scenario.encounter.world().units[0].turn_state.movement_spent == 2


@pytest.mark.parametrize("game_id", GAME_IDS)
@pytest.mark.parametrize(("answer", "expected_names"), [("D", ["D"]), ("C, D", ["C", "D"]), ("none", [])])
def test_m15_the_bystanders_choice_replaces_the_victims_of_a_weapon(game_id, answer, expected_names):
    sheet = SHEET_BY_GAME[game_id] | {"weapons": [BOMB]}
    scenario = ScriptedEncounter(game_id, **dict.fromkeys("ABCD", sheet))
    place_units(scenario, A="1,1", B="1,9", C="1,10", D="1,20")
    choose = {"bystanders": answer}
    assert len(odds(scenario.encounter, create_attack_command("A", "B"), choose=choose).others) == len(
        expected_names
    )
    scenario.attack("A", "B", [15] + [2] * len(expected_names), choose=choose)
    assert [
        name for name in "ACD" if scenario[name].gauges[0].value < scenario[name].gauges[0].full
    ] == expected_names


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_the_name_of_an_undone_effect_is_not_a_prefix_of_another(game_id):
    scenario = ScriptedEncounter(game_id, A=SHEET_BY_GAME[game_id])
    for name in ("Marked 10", "Marked 1"):
        scenario.do("effect-add", target="A", name=name)
    scenario.do("undo")
    with pytest.raises(Refusal):
        scenario.do("effect-clear", target="A", effect="Marked 1")
    scenario.do("redo")
    scenario.do("effect-clear", target="A", effect="Marked 1")
    assert [effect.label for effect in scenario["A"].effects] == ["Marked 10"]


@pytest.mark.parametrize("game_id", GAME_IDS)
@pytest.mark.parametrize("has_fog", [False, True])
def test_m17_delay_is_listed_only_if_a_visible_unit_awaits_its_turn(game_id, has_fog):
    encounter = create_walled_encounter(game_id, has_fog=has_fog, is_lurker_hidden=False)
    encounter.do("place", target="Lurker", hex="10,2")
    encounter.do("withdraw", target="Foe")
    if not has_fog:
        encounter.do("place", target="Lurker", hex="3,3")
    hero = build_player_view(encounter, get_viewer(encounter, "Hero")).status.units["Hero"]
    assert ("delay" in [action.command for action in hero.legal_actions]) == (not has_fog)


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_h2_an_empty_machine_has_no_pilot_gauge(game_id):
    scenario = ScriptedEncounter(game_id, A=SHEET_BY_GAME[game_id])
    assert "Pilot" in [gauge.label for gauge in scenario["A"].list_visible_gauges()]
    scenario.do("escape", target="A")
    assert "Pilot" not in [gauge.label for gauge in scenario["A"].list_visible_gauges()]


@pytest.mark.parametrize(
    ("key", "scale"),
    [("S.D.C. by Location", "dap"), ("DAP by location", "dap"), ("M.D.C. by Location", "ddp")],
)
def test_p22_the_key_of_the_sections_gives_their_scale(key, scale):
    scenario = ScriptedEncounter("ddp", A={key: {"Main Body": 200, "Arms (2)": "50 each"}})
    assert (scenario["A"].scale, scenario["A"].sections["left arm"].points) == (scale, 50)


def test_p22_a_key_that_contradicts_the_scale_is_refused():
    with pytest.raises(Refusal, match="Make the two agree"):
        ScriptedEncounter("ddp", A={"scale": "ddp", "S.D.C. by Location": {"Main Body": 200}})


def test_a2_a_sheet_names_the_stats_in_mods_as_a_command_does():
    mods = {"attack": 2, "Armour": 3, "AC": -1}
    scenario = ScriptedEncounter(
        "swn", A=create_mech_sheet("A", BLADE, systems=[{"name": "aid", "mods": mods}])
    )
    assert (scenario["A"].armor, scenario["A"].ac, scenario["A"].weapons["blade"].to_hit) == (3, 9, 2)
    scenario = ScriptedEncounter(
        "d20", A=SHEET_BY_GAME["d20"] | {"forms": [{"name": "jet", "mods": {"defense": 2}}]}
    )
    assert scenario["A"].defence == 12
    with pytest.raises(Refusal):
        ScriptedEncounter(
            "swn", A=create_mech_sheet("A", systems=[{"name": "aid", "mods": {"armor": 1, "armour": 2}}])
        )


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_a_record_sheet_gives_the_elapsed_time_after_a_long_wait(game_id):
    encounter = Encounter.new(game_id)
    encounter.add(SAMPLE_NAME_BY_GAME[game_id])
    encounter.do("wait", time="26 hours")
    assert "Time 1 day 2:00:00" in sheets_html(encounter)


def test_m17_a_handout_does_not_name_an_attacker_that_is_out_of_sight():
    encounter = create_walled_encounter(has_fog=True, is_lurker_hidden=False)
    encounter.do("attack", attacker="Lurker", target="Hero", force=True, dice=[20, 24, 100, 1, 3])
    assert "Lurker" in sheets_html(encounter, ["Hero"], view="gm")
    assert "Lurker" not in sheets_html(encounter)
