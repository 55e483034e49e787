"""Tests of sheet parsing from YAML, JSON and Foundry actors."""

import json

import pytest

from wreckoner.errors import Refusal, ValidationError
from wreckoner.formats.sheets import load_sheets, read_sheets

TICK = "{name: Tick, class: suit, base_hp: 12, ac: 6}"


def parse_sheets(text, rules="swn"):
    return read_sheets("f.yaml", text.encode(), rules)


def get_validation_errors(text, rules="swn"):
    with pytest.raises(ValidationError) as error_info:
        parse_sheets(text, rules)
    return [str(error) for error in error_info.value.errors]


@pytest.mark.parametrize(
    "text",
    [
        f"[{TICK}]",
        f"rules: SWN\nunits: [{TICK}]",
        f"---\n{TICK}\n---\n",
        "Name: Tick\nCLASS: Suit\nBase HP: '12'\nAC: +6\nRules: swn",
        '{"$schema": "s.json", "name": "Tick", "class": "suit", "base-hp": 12.0, "ac": 6}',
    ],
)
def test_every_layout_gives_the_same_sheet(text):
    assert parse_sheets(text) == parse_sheets(TICK)


def test_the_game_is_detected_when_a_file_omits_it():
    assert parse_sheets(TICK, None) == parse_sheets(TICK)
    with pytest.raises(Refusal, match="names no game"):
        parse_sheets("name: Tick\nwheels: 4", None)
    with pytest.raises(Refusal, match=r"(?s)most like swn.*line 1: class: 'soot'"):
        parse_sheets(TICK.replace("suit", "soot"), None)


def test_a_sheet_for_another_game_is_refused_by_name():
    assert (
        "line 1: this is written for swn, not other"
        in get_validation_errors("rules: swn\nname: Tick", "other")[0]
    )


def test_all_errors_are_listed_with_their_lines():
    errors = get_validation_errors(
        f"- {TICK}\n- name: B\n  class: huge\n  ac: 1\n  armr: 3\n  weapons:\n  - {{name: x, damage: d}}"
    )
    assert [error.split(":")[0] for error in errors] == ["f.yaml, line 5", "f.yaml, line 3", "f.yaml, line 7"]
    assert "Did you mean 'armor'?" in errors[0]


def test_an_unknown_field_is_ignored_and_reported_with_the_defaults():
    sheets = parse_sheets("name: Tick\nclass: suit\nbase_hp: 12\nac: 6\npainted by: Bo")
    assert sheets == parse_sheets(TICK)
    assert "'painted by' (line 5)" in sheets.notes[0]
    assert "armor=0" in sheets.notes[1]


@pytest.mark.parametrize(
    "extra", ["damage: 2d6", "weapons: [{name: gun, damage: 1d6x1,000}]", "Armor value: 3"]
)
def test_a_misplaced_or_misspelt_field_is_refused(extra):
    assert "no such field" in get_validation_errors(f"{TICK[:-1]}, {extra}}}")[0]


def test_a_sheets_own_tables_are_checked_by_line():
    text = "name: T\nclass: suit\nhp: 1\nac: 1\ntables:\n  pilot:\n    die: 1d6"
    assert "line 6: tables.pilot: a gap" in get_validation_errors(text)[0]


def test_a_missing_or_empty_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match="cannot be read"):
        load_sheets(tmp_path / "none.yaml", "swn")
    with pytest.raises(Refusal, match="no sheet in it"):
        parse_sheets("# nothing")


def create_item(name, document_type, data_key="system", **fields):
    return {"name": name, "type": document_type, data_key: fields}


def create_actor(*items, data_key="system", document_type="mech"):
    system = {"health": {"value": 9, "max": 20}, "ac": 17, "armor": {"value": 6, "max": 6}, "speed": 5}
    system |= {"mechClass": "heavy", "power": {"value": 1, "max": 30}, "mass": {"value": 2, "max": 14}}
    return json.dumps({"name": "Gantry", "type": document_type, data_key: system, "items": items}, indent=1)


@pytest.mark.parametrize("data_key", ["system", "data"])
def test_a_foundry_mech_is_converted_and_dropped_data_is_reported(data_key):
    ammo, unlimited_ammo = {"type": "ammo", "value": 2, "max": 6}, {"type": "infinite", "max": 3}
    gun = create_item(
        "Gun", "shipWeapon", data_key, damage="2D8", ammo=ammo, qualities="AP 15, Slow, Flak", ab=1
    )
    beam = create_item(
        "Gun",
        "weapon",
        data_key,
        damage="d6",
        ammo=unlimited_ammo,
        range={"normal": 50, "max": 0},
        broken=True,
    )
    fitting = create_item("Veil", "shipFitting", data_key, power=4, effect="Hides it")
    sheets = parse_sheets(
        create_actor(gun, beam, fitting, create_item("Rope", "item", data_key), data_key=data_key), None
    )
    mech = sheets[0]
    assert (mech.max_hp, mech.ac, mech.armor, mech.speed, mech.power, mech.mass) == (40, 3, 6, 5, 30, 14)
    assert [(w.name, w.damage, w.ap, w.slow, w.ammo, w.range, w.max_range) for w in mech.weapons] == [
        ("Gun 1", "2d8", 15, True, 6, None, None),
        ("Gun 2", "1d6", 0, False, None, 50, None),
    ]
    assert [(system.name, system.power) for system in mech.systems] == [("Veil", 4)]
    for expected_note in (
        "'9' of '20'",
        "'2' of '6'",
        "Flak",
        "attack bonus",
        "broken",
        "Hides it",
        "Rope",
        "pilot",
    ):
        assert expected_note in "\n".join(sheets.notes)


def test_each_foundry_weapon_whose_damage_cannot_be_read_is_named():
    invalid_damage_by_name = {"Wand": "1d8+@magic", "Tube": "Grenade", "Ace": "2d6x6", "Blank": ""}
    errors = get_validation_errors(
        create_actor(
            *(create_item(name, "weapon", damage=damage) for name, damage in invalid_damage_by_name.items())
        )
    )
    assert [
        name for name, error in zip(invalid_damage_by_name, errors, strict=True) if f"'{name}'" in error
    ] == list(invalid_damage_by_name)


def test_a_non_mech_foundry_actor_is_refused():
    assert "is a 'character'" in get_validation_errors(create_actor(document_type="character"))[0]
