"""A record sheet contains its unit's stats and damage, and no data of hidden units."""

import pytest
from bs4 import BeautifulSoup

from wreckoner import Encounter, Refusal, rules
from wreckoner.engine.resources import load_samples
from wreckoner.formats import logs
from wreckoner.formats.printing import sheets_html


def create_encounter(game_id, sheet):
    encounter = Encounter.new(game_id)
    encounter.add({"name": "Unit", **sheet})
    return encounter


def get_texts(encounter, selector="tr"):
    page = BeautifulSoup(sheets_html(encounter), "html.parser")
    return [" ".join(element.get_text(" ").split()) for element in page.select(selector)]


def test_an_swn_sheet_has_saves_skills_systems_equipment_and_cargo():
    pilot = {"dex_mod": 2, "skills": {"gunnery": 1, "melee": 2}, "saves": {"tech": 11}}
    sheet = {"class": "light", "hp": 40, "ac": 5, "pilot": pilot, "notes": "Leaks oil."}
    sheet["weapons"] = [{"name": "Gun", "damage": "3d8"}, {"name": "Axe", "damage": "2d6", "melee": True}]
    sheet["systems"] = [{"name": "Radar", "power": 3, "sensor": True}]
    sheet["equipment"] = [{"name": "Medkit", "encumbrance": 2}]
    sheet["cargo"] = [{"name": "Ore"}, {"name": "Fuel"}]
    encounter = create_encounter("swn", sheet)
    encounter.do("effect-add", target="Unit", name="cargo-destroyed", on="Fuel")
    rows = get_texts(encounter)
    assert set(rows) >= {
        "Initiative roll 1d8+2",
        "Saves Physical 15+ Mental 15+ Evasion 15+ Tech 11+ Luck 15+",
        "Skills gunnery +1 melee +2",
        "Systems Radar power 3, sensor",
        "Equipment Medkit encumbrance 2",
        "Cargo Ore Fuel",
        "Notes Leaks oil.",
    }
    assert any(row.startswith("Gun right arm +3 3d8+2") for row in rows)
    assert any(row.startswith("Axe left arm +4 2d6+2 melee, critical 18+") for row in rows)
    assert get_texts(encounter, ".details .is-lost") == ["Fuel"]


def test_a_d20_sheet_has_each_persons_bonuses_and_damage_track():
    sheet = {"hp": 60, "defence": 12, "vulnerable": ["cold"], "pilot": {"reflex": 4, "piloting": 8}}
    sheet |= {"crew": [{"name": "Gunner", "attack": 5}], "cargo": [{"name": "Pod", "hp": 8}]}
    encounter = create_encounter("d20", sheet)
    assert set(get_texts(encounter)) >= {
        "Pilot Attack +0 Reflex +4 Piloting +8 Swim +0 Str +0 Con 10",
        "Crew: Gunner Attack +5 Reflex +0 Piloting +0 Swim +0 Str +0 Con 10",
        "Frame Cover for occupants three-quarters Vulnerable to cold Disabled at 0 HP Destroyed at −60 HP",
        "Defence by speed stationary 12 alley 12 street 13 highway 14 all-out 16",
    }
    assert get_texts(encounter, ".track > b") == ["HP", "Pilot", "Gunner", "Pod"]


def test_a_ddp_sheet_has_the_critical_range_saves_and_forms():
    sheet = {"sections": [{"name": "body", "kind": "body", "points": 90}], "forms": ["jet", "robot"]}
    sheet |= {"feels_pain": True, "parries": False, "pilot": {"critical": 18, "dx": 2, "me": -1, "pe": 3}}
    assert set(get_texts(create_encounter("ddp", sheet))) >= {
        "Combat Critical on a natural 18+ Best parry cannot parry",
        "Saves DX (falling) +2 ME (disorientation) −1 PE (pain) +3",
        "Forms jet robot",
    }


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_the_library_defaults_to_the_partys_view(game_id):
    first, second, third, *_ = load_samples(rules.load_game(game_id))
    encounter = Encounter.new(game_id)
    encounter.add(second, side="Foes")
    encounter.add(third, side="Players", hidden=True)
    with pytest.raises(Refusal, match="no unit that the players can see"):
        sheets_html(encounter)
    encounter.add(first, side="Players")
    assert get_texts(encounter, "h1") == [first]
    text = logs.write_log(logs.entries_for(encounter), "markdown")
    assert (first in text, second in text, third in text) == (True, True, False)
    assert third in logs.write_log(logs.entries_for(encounter, "gm"))


def test_a_sheet_does_not_name_a_hidden_unit_as_the_cause_of_an_effect():
    encounter = create_encounter("swn", {"class": "light", "hp": 40, "ac": 5, "armor": 30})
    sniper = {"name": "Sniper", "class": "light", "hp": 9, "ac": 5}
    encounter.add({**sniper, "weapons": [{"name": "Gun", "damage": "1d4"}]})
    encounter.attack("Sniper", "Unit", dice=[20, 1])
    encounter.do("set", target="Sniper", values={"hidden": "yes"})
    assert "Sniper" in sheets_html(encounter, ["Unit"], view="gm")
    assert "Sniper" not in sheets_html(encounter)


def test_the_name_of_a_removed_unit_is_not_taken_as_a_prefix():
    encounter = Encounter.new("swn")
    for name in ("Scout", "Scout Leader"):
        encounter.add("Halberd", name=name)
    encounter.do("remove", target="Scout")
    with pytest.raises(Refusal, match="Scout"):
        sheets_html(encounter, ["Scout"])
