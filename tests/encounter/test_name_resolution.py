"""A reserved name never matches as a prefix, and a misspelt name is refused."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Encounter, Refusal, load_house, odds, rules
from wreckoner.encounter.storage import snapshot
from wreckoner.validation.name_matching import find_near_miss, resolve_name

GAME_IDS = rules.list_game_ids()
MECH = {"class": "light", "hp": 60, "ac": 5, "weapons": [{"name": "laser", "damage": "3d8"}]}
RIFLE = {"name": "rifle", "damage": "1d10", "sidearm": True}
TABLE = {"die": "1d2", "rows": [{"roll": "1-2", "label": "Nothing"}]}


def create_encounter(game_id, *unit_names):
    encounter = Encounter.new(game_id, seed=0)
    for name in unit_names:
        encounter.add(encounter.game.demo_units[0].sample, name=name)
    return encounter


def create_mech_scenario(**changes):
    return ScriptedEncounter("swn", B=MECH | changes)


@settings(derandomize=True, max_examples=50)
@given(st.integers(1, 999), st.sampled_from(["0", "7", "25", ".5"]))
def test_a_prefix_never_splits_a_number(number, digits):
    with pytest.raises(Refusal, match="There is no unit"):
        resolve_name(f"Raider {number}", [f"Raider {number}{digits}"], "unit")


@pytest.mark.parametrize("prefix", ["r", "raider", "Raider 10", "Raider 10 L"])
def test_a_unique_prefix_matches(prefix):
    assert resolve_name(prefix, ["Raider 10 Leader", "Wasp"], "unit") == "Raider 10 Leader"


@pytest.mark.parametrize("game_id", GAME_IDS)
@pytest.mark.parametrize("removal", [{"command": "remove", "target": "Scout"}, {"command": "undo"}])
def test_a_departed_units_name_is_not_a_prefix(game_id, removal):
    encounter = create_encounter(game_id, "Scout Leader", "Scout")
    encounter.run(removal)
    hit = {"command": "hit", "target": "scout", "damage": 1}
    for run_command in (encounter.run, lambda command: odds(encounter, command)):
        with pytest.raises(Refusal, match="Did you mean 'Scout Leader'"):
            run_command(hit)
    assert encounter.hit("sco", 1).hit


def test_undoing_a_removal_makes_the_name_match_again():
    encounter = create_encounter("swn", "Scout Leader", "Scout")
    encounter.do("remove", target="Scout")
    encounter.undo()
    encounter.do("set", target="scout", values={"hp": 1})
    assert encounter.status().units["Scout"].hp == 1


def test_a_field_name_does_not_split_a_number():
    scenario = create_mech_scenario(weapons=[{"name": "gun 10", "damage": "1d6", "ammo": 5}])
    with pytest.raises(Refusal, match="has no field"):
        scenario.do("set", target="B", values={"gun 1.ammo": 0})


def test_a_cleared_effects_name_is_not_a_prefix():
    scenario = create_mech_scenario()
    for name in ("Mud", "Mud bath"):
        scenario.do("effect-add", target="B", name=name)
    scenario.do("effect-clear", target="B", effect="Mud")
    with pytest.raises(Refusal, match="There is no effect 'Mud'"):
        scenario.do("effect-clear", target="B", effect="Mud")
    scenario.do("effect-clear", target="B", effect="Mud b")
    assert scenario.get_effect_kinds("B") == []


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_a_replaced_pilots_name_is_not_a_prefix(game_id):
    sections = [{"name": "body", "kind": "body", "points": 10}]
    sheet = {"swn": MECH, "d20": {"hp": 60}, "ddp": {"sections": sections}}[game_id]
    scenario = ScriptedEncounter(game_id, B=sheet | {"pilot": {"name": "Ash"}})
    scenario.do("refit", target="B", pilot={"name": "Ashley"})
    with pytest.raises(Refusal, match="There is no person 'Ash'"):
        scenario.hit("B", 1, who="Ash")


def test_a_replaced_sidearms_name_is_not_a_prefix():
    scenario = ScriptedEncounter("swn", A=MECH | {"class": "suit", "weapons": [RIFLE]}, B=MECH)
    scenario.do("refit", target="A", sidearm=RIFLE | {"name": "rifle mk2"}, when="downtime")
    with pytest.raises(Refusal, match="There is no weapon 'rifle'"):
        scenario.attack("A", "B", weapon="rifle")


def test_an_intact_parts_name_is_not_a_prefix_of_a_destroyed_one():
    scenario = create_mech_scenario(weapons=[*MECH["weapons"], {"name": "laser cannon", "damage": "1d6"}])
    scenario.do("effect-add", target="B", name="weapon-destroyed", on="laser cannon")
    with pytest.raises(Refusal, match="There is no destroyed part 'laser'"):
        scenario.do("refit", target="B", replace="laser")


def test_an_unavailable_options_name_is_not_a_prefix():
    scenario = ScriptedEncounter("d20", B={"hp": 60, "abilities": ["radar", "radar jammer"]})
    scenario.do("effect-add", target="B", name="ability-out", on="radar")
    with pytest.raises(Refusal, match="There is no option 'radar'"):
        scenario.hit("B", 7, [17], critical=True, choose={"ability": "radar"})


@pytest.mark.parametrize(
    ("input_text", "name", "is_near_miss"),
    [
        ("Raidr", "Raider", True),
        ("fier", "fire", True),
        ("weapon-disabeld", "weapon-disabled", True),
        ("RAIDER", "Raider", False),
        ("Raider 2", "Raider 1", False),
        ("Team B", "Team A", False),
        ("Mire", "fire", False),
        ("Head damaged", "hand-damaged", False),
    ],
)
def test_a_near_miss_is_a_small_typing_error(input_text, name, is_near_miss):
    assert find_near_miss(input_text, [name]) == (name if is_near_miss else None)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"pilot": {"skills": {"gunery": 3}}}, "gunnery"),
        ({"pilot": {"saves": {"phisical": 3}}}, "physical"),
        ({"weapons": [{"name": "axe", "damage": "1d6", "skill": "mele"}]}, "melee"),
        ({"weapons": [{"name": "axe", "damage": "1d6", "type": "enrgy"}]}, "energy"),
        (
            {"pilot": {"skills": {"shoot": 1}}, "weapons": [{"name": "a", "damage": 1, "skill": "shot"}]},
            "shoot",
        ),
        ({"tables": {"critcal": TABLE}}, "critical"),
    ],
)
def test_a_misspelling_on_a_sheet_is_refused(changes, expected):
    with pytest.raises(Refusal, match=f"Did you mean '{expected}'"):
        create_mech_scenario(**changes)


def test_clearly_new_names_are_accepted():
    scenario = create_mech_scenario(pilot={"skills": {"Shoot": 1, "Exo-suit": 2}}, tables={"weather": TABLE})
    scenario.do("effect-add", target="B", name="Knee-deep in mud")
    assert (scenario["B"].ac, scenario.get_effect_kinds("B")) == (3, ["condition"])


@pytest.mark.parametrize("name", ["weapon-disabeld", "laser disabled"])
def test_a_misspelt_effect_is_refused_unless_forced(name):
    scenario = create_mech_scenario()
    with pytest.raises(Refusal, match="Did you mean 'weapon-disabled'"):
        scenario.do("effect-add", target="B", name=name, on="laser")
    scenario.do("effect-add", target="B", name=name, force=True)
    assert scenario.get_effect_kinds("B") == ["condition"]


@pytest.mark.parametrize(("game_id", "name"), [("swn", "critical"), ("d20", "transfer"), ("ddp", "defend")])
def test_an_unknown_choice_is_refused_in_play_and_in_the_odds(game_id, name):
    encounter, choose = create_encounter(game_id, "B"), {name[:-1]: "1"}
    with pytest.raises(Refusal, match=f"Did you mean '{name}'"):
        encounter.hit("B", 20, choose=choose, ask="all")
    with pytest.raises(Refusal, match=f"Did you mean '{name}'"):
        odds(encounter, {"command": "hit", "target": "B", "damage": 20}, choose=choose)
    assert len(encounter.log()) == 1


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_a_game_declares_every_choice_that_its_rules_request(game_id):
    game = rules.load_game(game_id)
    source = "".join(path.read_text() for path in Path(game.resource_directory).glob("*.py"))
    assert set(re.findall(r'Choice\(\s*"([\w-]+)"', source)) == set(game.choice_ids)


def test_house_rules_for_a_misspelt_unit_are_refused_in_either_order():
    house = {"units": {"Raidr": {"critical": TABLE}}}
    before, after = Encounter.new("swn"), Encounter.new("swn")
    after.add("Raider", count=2)
    with pytest.raises(Refusal, match="Did you mean 'Raider'"):
        after.do("house", house=house)
    before.do("house", house=house)
    before.add("Halberd")
    with pytest.raises(Refusal, match="Did you mean 'Raider'"):
        before.add("Raider")


def test_a_misspelt_table_in_house_rules_is_refused(tmp_path):
    with pytest.raises(Refusal, match="Did you mean 'critical'"):
        Encounter.new("swn").do("house", house={"tables": {"critcal": TABLE}})
    path = tmp_path / "house.yaml"
    path.write_text(f"rules: swn\ntables: {{critcal: {TABLE}}}")
    with pytest.raises(Refusal, match="Did you mean 'critical'"):
        load_house(path)


def test_a_misspelt_side_is_refused():
    encounter = Encounter.new("swn")
    encounter.add("Halberd", side="Players")
    encounter.add("Raider")
    encounter.add("Wasp", side="Raiders")
    with pytest.raises(Refusal, match="Did you mean 'Players'"):
        encounter.add("Wasp", side="Playrs")
    with pytest.raises(Refusal, match="Did you mean 'Players'"):
        encounter.do("set", target="Wasp", values={"side": "Player"})


def test_a_stored_sheet_with_a_misspelt_skill_remains_usable():
    origin = ScriptedEncounter("swn", A=MECH | {"class": "suit", "pilot": {"skills": {"shoot": 1}}}).encounter
    stored = snapshot.create_snapshot(origin.world())
    encounter = Encounter.new("swn")
    encounter.do(
        "bring", pieces={key: data.decode().replace("shoot", "gunery") for key, data in stored.items()}
    )
    encounter.do("refit", target="A", sidearm=RIFLE, when="downtime")
    assert encounter.world().units[0].base_sheet.pilot.skills == {"gunery": 1}
