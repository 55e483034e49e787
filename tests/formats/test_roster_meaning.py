"""Tests that each roster format converts aliases and units of measure, or names the invalid field."""

import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest
import yaml

from wreckoner import Encounter, load_sheets, rules
from wreckoner.engine.sheet import Placement
from wreckoner.engine.sheet_input import parse_sheet
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal, ValidationError
from wreckoner.formats.checking import check_files
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.xlsx import write_workbook
from wreckoner.formats.roster_import.columns import get_value_at
from wreckoner.formats.sheets import preview_sheets, read_sheets
from wreckoner.validation.structs import parse_struct

WORKBOOKS = Path(__file__).parent / "workbooks"  # saved by LibreOffice
REQUIRED = {
    "swn": {"Name": "A", "Class": "light", "HP": 30, "AC": 5},
    "d20": {"Name": "A", "HP": 30},
    "ddp": {"Name": "A", "Body": 200},
}


def read_csv(text, game="swn"):
    return read_sheets("r.csv", text.encode(), game)


@pytest.fixture(params=["csv", "xlsx", "yaml", "json", "dict"])
def read_unit(request):
    """Return a function that reads one unit, and its one weapon, from the parametrized format."""

    def read_fields(game, fields, weapon=None):
        unit = {key: value for key, value in (REQUIRED[game] | fields).items() if value is not None}
        weapon = weapon and {"Damage": "2d6"} | weapon
        if request.param in ("csv", "xlsx"):
            unit |= {"Weapon": "gun", **weapon} if weapon else {}
            rows = [list(unit), [str(value) for value in unit.values()]]
            csv.writer(text := io.StringIO()).writerows(rows)
            data = write_workbook(rows) if request.param == "xlsx" else text.getvalue().encode()
        else:
            unit |= {"weapons": [{"name": "gun", **weapon}]} if weapon else {}
            if request.param == "dict":
                return parse_sheet(rules.load_game(game), unit, [])
            data = (
                json.dumps(unit) if request.param == "json" else yaml.dump(unit, sort_keys=False)
            ).encode()
        return read_sheets(f"r.{request.param}", data, game)[0]

    return read_fields


@pytest.mark.parametrize("game", REQUIRED)
@pytest.mark.parametrize(
    "fields", [{"Side": "Foe", "Count": 3, "Hidden": "yes"}, {"Team": "Foe", "Qty": "x3", "Visible": "no"}]
)
def test_side_count_and_hidden_are_read_under_their_usual_names(read_unit, game, fields):
    assert read_unit(game, fields).placement == Placement("Foe", 3, True)


@pytest.mark.parametrize(
    ("game", "fields", "expected"),
    [
        ("d20", {"AC": 18, "Hardness": 10, "To hit": "+4"}, {"defence": 18, "armor": 10, "pilot.attack": 4}),
        ("d20", {"DR": "10/-", "Length (m)": 12}, {"armor": 10, "length_ft": 39}),
        ("swn", {"Name": None, "Hull": "Wall", "AR": 7}, {"name": "Wall", "armor": 7}),
        ("swn", {"Hull": "Mk 2", "Pilot HP": 7}, {"name": "A", "pilot.hp": 7}),
        ("swn", {"AC": 17}, {"ac": 3}),
        ("swn", {"AC": 10}, {"ac": 10}),
        ("swn", {"AC": "5 [15]"}, {"ac": 5}),
        ("swn", {"AC": "12 descending"}, {"ac": 12}),
        ("swn", {"AC": None, "AC (ascending)": 9}, {"ac": 11}),
        ("ddp", {"Tons": "22 tons", "Speed": "80 km/h"}, {"tons": 22, "top_speed_mph": 50}),
        ("ddp", {"Weight (lbs)": 3000, "To hit": 2}, {"tons": 1.5, "pilot.strike": 2}),
        ("ddp", {"Body": None, "Main Body (S.D.C.)": 90}, {"scale": "dap"}),
    ],
)
def test_a_games_own_terms_and_units_are_parsed(read_unit, game, fields, expected):
    sheet = read_unit(game, fields)
    assert {path: get_value_at(sheet, tuple(path.split("."))) for path in expected} == expected


@pytest.mark.parametrize(
    ("game", "weapon", "expected"),
    [
        ("swn", {"Range (km)": 1.5, "Shots": 6}, {"range": 1500, "ammo": 6}),
        ("swn", {"Range (ft)": 100, "Ammo": "unlimited"}, {"range": 30, "ammo": None}),
        ("swn", {"Range": "1/2 km"}, {"range": 1000, "max_range": 2000}),
        ("swn", {"Range (km)": "1,500 m"}, {"range": 1500}),
        ("swn", {"Range（km）": "2E+00"}, {"range": 2000}),
        ("d20", {"Range (m)": 30, "Crit": "19-20"}, {"range": 98, "threat": 19}),
        ("ddp", {"range_miles": 2}, {"range": 10560}),
    ],
)
def test_a_weapons_terms_and_units_are_parsed(read_unit, game, weapon, expected):
    parsed = read_unit(game, {}, weapon).weapons[0]
    assert {key: getattr(parsed, key) for key in expected} == expected


@pytest.mark.parametrize("game", ["swn", "d20"])
@pytest.mark.parametrize(
    "fields",
    [{"HP": 12, "Max HP": 60}, {"HP": 60, "Current HP": 12}, {"HP": "12/60"}, {"HP": 12, "HP (max)": 60}],
)
def test_current_hp_beside_the_maximum_is_starting_damage(read_unit, game, fields):
    encounter = Encounter.new(game)
    encounter.add(read_unit(game, fields))
    unit = encounter.status().units["A"]
    assert (unit.hp, unit.max_hp) == (12, 60)


@pytest.mark.parametrize(
    ("game", "fields", "weapon", "cause"),
    [
        ("swn", {"Plating": 8}, None, "'Plating' holds figures.* armor would be left at the default"),
        ("d20", {"Armor": 2, "Evade": 15}, None, "'Evade' holds figures.* defence would"),
        ("ddp", {"Cannon": "2d6x10"}, None, "'Cannon' holds figures.* weapons would"),
        ("swn", {"HP": 70, "Max HP": 60}, None, "70, exceeds the maximum, 60"),
        ("swn", {"Speed (km/h)": 80}, None, "speed is not measured in 'km/h'"),
        ("swn", {"Hiden": "yes"}, None, "Did you mean 'hidden'"),
        ("swn", {"Count": 0}, None, "too low"),
        ("swn", {}, {"Range": "3 tons"}, "not a length"),
        ("swn", {}, {"Range (hexes)": 3}, "not a length"),
        ("swn", {}, {"Damage": "3-18"}, "Did you mean 3d6"),
        ("d20", {}, {"Damage": "4 to 14"}, r"Did you mean 2d6\+2"),
        ("ddp", {}, {"Damage": "2d6/3d6"}, "'2d6' or '3d6'"),
        ("swn", {}, {"Damage": "3/8/2026"}, "is a date.*3d8"),
        ("swn", {}, {"Damage": "08-Mar"}, "is a date.*3d8"),
        ("swn", {}, {"Damage": 46089}, "is a date.*3d8"),
    ],
)
def test_a_value_that_would_be_misread_is_refused_by_name(read_unit, game, fields, weapon, cause):
    with pytest.raises(Refusal, match=cause):
        read_unit(game, fields, weapon)


@pytest.mark.parametrize(
    "fields", [{"Plating": 8, "Armor": 0}, {"# Plating": 8}, {"Cost": 900}, {"Paint": "red"}]
)
def test_an_unknown_field_is_ignored_if_it_cannot_be_a_defaulted_main_field(read_unit, fields):
    assert read_unit("swn", fields).armor == 0


def test_parentheses_mark_damage_as_deliberate_arithmetic(read_unit):
    assert read_unit("swn", {}, {"Damage": "(2d6/1d4)"}).weapons[0].damage == "2d6/1d4"


def test_paired_limbs_expand_to_left_and_right_sections(read_unit):
    sheet = read_unit("ddp", {"Arms (2)": "65 each", "Hands (2)": 20, "Legs": 85})
    assert [(s.name, s.kind, s.points, s.part_of) for s in sheet.sections[1:]] == [
        ("left arm", "arm", 65, ""),
        ("right arm", "arm", 65, ""),
        ("left hand", "hand", 20, "left arm"),
        ("right hand", "hand", 20, "right arm"),
        ("left leg", "leg", 85, ""),
        ("right leg", "leg", 85, ""),
    ]


def test_loaded_sheets_keep_their_placement_when_added(tmp_path):
    path = tmp_path / "r.csv"
    path.write_text("Name,Side,Count,Hidden,HP\nAlpha,Players,1,,9\nSniper,Enemy,2,x,9\n")
    encounter = Encounter.new("d20")
    encounter.add(*load_sheets(path, "d20"))
    encounter.add(load_sheets(path, "d20")[0], side="Allies")
    result = encounter.add({"name": "Tank", "hp": 9, "team": "Enemy", "paint": "red"})
    assert {name: (unit.side, unit.hidden) for name, unit in encounter.status().units.items()} == {
        "Alpha": ("Players", False),
        "Sniper 1": ("Enemy", True),
        "Sniper 2": ("Enemy", True),
        "Alpha 2": ("Allies", False),
        "Tank": ("Enemy", False),
    }
    assert result.notes == ["Tank: read 'team' as side.", "Tank: ignored the unknown field 'paint'."]


def test_a_validated_sheet_is_not_reinterpreted_when_added():
    encounter = Encounter.new("swn")
    encounter.add(parse_struct(encounter.game.sheet_type, {"name": "A", "class": "suit", "hp": 9, "ac": 12}))
    assert encounter.world().units[0].base_sheet.ac == 12


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.yaml", "Players: [{name: A, hp: 9}]\nEnemies: [{name: B, hp: 9}]"),
        ("r.yaml", "side: Players\nunits: [{name: A, hp: 9}, {name: B, hp: 9, side: Enemies}]"),
        ("r.csv", "Name,HP\nPlayers\nA,9\nEnemies\nB,9"),
    ],
)
def test_a_heading_gives_the_side_of_the_units_under_it(name, text):
    assert [sheet.placement.side for sheet in read_sheets(name, text.encode(), "d20")] == [
        "Players",
        "Enemies",
    ]


def test_a_number_column_is_a_count_unless_it_numbers_the_rows():
    for numbers, expected in (((1, 2), [1, 1]), ((4, 2), [4, 2])):
        sheets = read_csv("Number,Name,HP\n{},A,9\n{},B,9".format(*numbers), "d20")
        assert [sheet.placement.copy_count for sheet in sheets] == expected


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_is_read_as_it_appears(suffix):
    sheets = load_sheets(WORKBOOKS / f"layout.{suffix}", "swn")
    assert [
        (s.name, s.placement.side, s.max_hp, s.armor, s.pilot.hp, [(w.name, w.range) for w in s.weapons])
        for s in sheets
    ] == [
        ("Alpha", "Players", 60, 8, 12, [("laser", 1500), ("blade", None)]),
        ("Медведь", "Players", 110, 18, 14, [("cannon", 2000)]),
        ("Grunt", "Enemies", 40, 6, 8, [("gun", 500)]),
        ("Scout", "Enemies", 20, 6, 6, [("gun", None)]),
    ]
    assert "ignored hidden rows: 5." in "\n".join(sheets.warnings)


def test_a_two_row_header_is_read_from_csv():
    alpha = load_sheets(WORKBOOKS / "layout.csv", "swn")[0]
    assert alpha == load_sheets(WORKBOOKS / "layout.ods", "swn")[0]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_formula_error_and_a_date_are_refused_by_cell(suffix):
    with pytest.raises(
        ValidationError, match=r"(?s)row 2, column E: armor: .*error.*row 3, column G: .*date.*3d8"
    ):
        load_sheets(WORKBOOKS / f"lost_values.{suffix}", "swn")


def test_a_distant_cell_is_refused_before_the_worksheet_is_allocated():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "x"
    workbook.save(saved := io.BytesIO())
    with pytest.raises(Refusal, match="spans over 2,000,000 cells"):
        read_sheets("r.xlsx", saved.getvalue(), "swn")


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_hidden_columns_are_skipped(extension):
    path = WORKBOOKS / f"hidden_columns.{extension}"
    sheets = read_sheets(path.name, path.read_bytes(), "d20")
    assert [sheet.armor for sheet in sheets] == [5, 3]
    assert "ignored hidden columns: 'Armor', 'Speed'." in "".join(sheets.warnings)


def test_a_hidden_column_that_alone_gives_armor_is_refused_unless_overridden():
    data = (WORKBOOKS / "hidden_armor.ods").read_bytes()
    with pytest.raises(Refusal, match="column C: the column 'Armor' is hidden"):
        read_sheets("r.ods", data, "d20")
    assert read_sheets("r.ods", data, "d20", columns={("Enemies", 2): "armor"})[1].armor == 3


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Señor", "Forêt", "Søren", "João"]),
        ("cp1252", ["Größe", "Mk 2 × 3 – £5"]),
        ("cp1251", ["Медведь", "Волк", "Сокол"]),
        ("cp1250", ["Żółw", "Łoś"]),
        ("cp1252", ["Señor"]),
        ("cp1252", ["Café", "Città", "Bob’s mech"]),
        ("cp1251", ["Медведь"]),
        ("cp1250", ["Medvěd"]),
        ("cp1250", ["Čelik", "Kovač"]),
        ("cp1250", ["Kőszikla", "Tűz"]),
        ("cp1254", ["Kılıç", "Doğan", "Şahin"]),
        ("cp1253", ["Λύκος", "Αετός"]),
        ("cp932", ["ザク", "ガンダム"]),
    ],
)
def test_a_code_page_is_detected(encoding, names):
    data = ("Name,HP\n" + "".join(f"{name},9\n" for name in names)).encode(encoding)
    assert [sheet.name for sheet in read_sheets("r.csv", data, "d20")] == names


@pytest.mark.parametrize(("encoding", "name"), [("cp1255", "דוב זאב"), ("cp1251", "Т-34")])
def test_an_ambiguous_code_page_is_refused(encoding, name):
    with pytest.raises(Refusal, match="code page cannot be determined"):
        read_sheets("r.csv", f"Name,HP\n{name},9".encode(encoding), "d20")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.csv", "Name,HP\nA,x\nB,x\nC,x"),
        ("r.yaml", "units:\n  - [\n  - [\n  - ["),
        ("r.json", "[1, 2, 3]"),
    ],
)
def test_too_many_units_are_refused_before_any_is_parsed(monkeypatch, name, text):
    monkeypatch.setattr(text_input, "MAX_UNIT_COUNT", 2)
    with pytest.raises(Refusal, match="over 2 units"):
        read_sheets(name, text.encode(), "d20")


def test_a_preview_reports_columns_despite_errors_and_accepts_overrides():
    data, state = b"Name,HP,AC,Shell,Speed\nA,9,15,4,fast", EncounterState(rules.load_game("d20"))
    refused = preview_sheets("r.csv", data, state)
    assert "'Shell' holds figures" in str(refused.errors[0])
    assert [(column.field, column.is_guess) for column in refused.columns[2:4]] == [
        ("defence", True),
        ("", False),
    ]
    accepted = preview_sheets("r.csv", data, state, {("", 3): "armor", ("", 4): ""})
    assert (accepted.errors, accepted[0].armor) == ([], 4)
    assert ("speed", "stationary") in [(usage.field, usage.value) for usage in accepted.defaults]


def test_inferred_values_are_listed_first_and_separately_from_defaults(tmp_path):
    path = tmp_path / "r.csv"
    path.write_text("Hull,Class,HP,AC,Paint\nA,suit,9,17,red\nB,suit,9,17,red")
    (verdict,) = check_files([path], "swn")
    assert [note.removeprefix(str(path)) for note in verdict.notes] == [
        ": read 'Hull' as name.",
        ", row 2 and 1 more: read AC 17 as ascending, which is descending AC 3.",
        ": ignored columns: 'Paint'.",
        ": not given, so left at the default: armor=0.",
    ]
    assert "speed=4" in verdict.defaults[0]
