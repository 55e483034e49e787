"""Parsing of rosters that spreadsheets or Wreckoner wrote."""

import csv
import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wreckoner import rules
from wreckoner.engine.resources import load_samples
from wreckoner.errors import Refusal, ValidationError
from wreckoner.formats.parsing import text_input
from wreckoner.formats.roster_export import ROSTER_FORMATS, write_roster, write_template
from wreckoner.formats.sheets import read_sheets
from wreckoner.validation.structs import parse_struct

HEADER = "Name,Class,Base HP,AC"
VALID_ROSTER = (
    f"{HEADER},Armor,Pilot HP,Weapon,Damage\nZoë’s,light,30,-1,8,12,Laser,3d8\nTick,suit,12,6,4,9,Knife,1d6\n"
)


def parse_roster(text, name="r.csv", game="swn"):
    return read_sheets(name, text if isinstance(text, bytes) else text.encode(), game)


def create_sheet(**fields):
    return parse_struct(
        rules.load_game("swn").sheet_type, {"name": "A", "class": "suit", "base_hp": 9, "ac": 5, **fields}
    )


def parse_single_unit(headers, *rows):
    return parse_roster(f"{HEADER},{headers}\nA,suit,9,5," + "\n".join(rows))


def create_workbook(*tables, hide=False):
    excel_workbook = openpyxl.Workbook()
    for index, rows in enumerate(tables):
        worksheet = excel_workbook.create_sheet(f"Page {index + 1}") if index else excel_workbook.active
        worksheet.sheet_state = "hidden" if hide and index else "visible"
        for row in rows:
            worksheet.append(row)
    excel_workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_valid_roster_parses_to_its_field_values():
    first, second = parse_roster(VALID_ROSTER)
    assert (first.name, first.max_hp, first.ac, first.armor, first.pilot.hp) == ("Zoë’s", 60, -1, 8, 12)
    assert [(weapon.name, weapon.damage) for weapon in second.weapons] == [("Knife", "1d6")]


ROSTER_VARIANTS = {
    "semicolons": VALID_ROSTER.replace(",", ";"),
    "tabs in UTF-16": VALID_ROSTER.replace(",", "\t").encode("utf-16"),
    "Windows": VALID_ROSTER.replace("\n", "\r\n").encode("cp1252"),
    "byte order mark": VALID_ROSTER.encode("utf-8-sig"),
    "title": "sep=,\nThe lance; a list,,\n\n" + VALID_ROSTER,
    "empty rows": VALID_ROSTER.replace("\n", "\n,,,\n\n"),
    "case and spelling": VALID_ROSTER.replace("Armor", "ARMOUR")
    .replace("Base HP", "base_hp")
    .replace("light", "Light"),
    "longhand": VALID_ROSTER.replace("Name", "Mech")
    .replace("AC", "Armour Class")
    .replace("HP", "hit points"),
    "spaces": VALID_ROSTER.replace(",", " , "),
    "numbers": VALID_ROSTER.replace("30", "3.0E+01").replace("-1", "−1").replace(",8,", ',"8,0",'),
    "header again": VALID_ROSTER.replace("\nTick", "\n" + VALID_ROSTER.split("\n")[0] + "\nTick"),
    "margin": "".join(f",{line},\n" for line in VALID_ROSTER.splitlines()),
    "comment and total": VALID_ROSTER + "# to do\nTotal,,42\n",
    "Markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n"
        for line in VALID_ROSTER.replace("\n", "\n--,--\n", 1).splitlines()
    ),
    "xlsx": create_workbook([["Lance"], [], *csv.reader(VALID_ROSTER.splitlines())], [["Notes only"]]),
}


@pytest.mark.parametrize("variant", ROSTER_VARIANTS)
@pytest.mark.parametrize("name", ["r.csv", "pasted"])
def test_a_roster_parses_identically_in_every_file_variant(variant, name):
    assert parse_roster(ROSTER_VARIANTS[variant], name) == parse_roster(VALID_ROSTER)


@pytest.mark.parametrize(
    "layout",
    [
        ("Weapon 1,Damage 1,Weapon 2,Damage 2,Weapon 3,Damage 3", "Gun,3d8,Axe,1d6,-,"),
        ("Weapon1 Name,Weapon2 Name,Weapon 1 Dmg,weapon_2_damage", "Gun,Axe,3d8,1d6"),
        ("Weapon,Damage,Weapon,Damage", "Gun,3d8,Axe,1d6"),
        ("Weapon,Damage,Weapon 2,Damage", "Gun,3d8,Axe,1d6"),
        ("Weapon,Damage", "Gun,3d8", ",,,,Axe,1d6"),
        ("Weapon,Damage", "Gun,3d8", "A,,,,Axe,1d6"),
        ("Weapon,Damage", "Gun,3d8", "A,suit,9,5,Axe,1d6"),
        ("Weapon,Damage", '"Gun, Axe","3d8, 1d6"'),
        ("Weapons,Damage", '"Gun\nAxe","3d8\n1d6"'),
    ],
)
def test_multiple_weapons_parse_in_every_supported_layout(layout):
    assert parse_single_unit(*layout) == [
        create_sheet(weapons=[{"name": "Gun", "damage": "3d8"}, {"name": "Axe", "damage": "1d6"}])
    ]


def test_a_fully_repeated_row_is_a_second_unit():
    assert len(parse_single_unit("Weapon,Damage", "Gun,3d8", "A,suit,9,5,Gun,3d8")) == 2


def test_a_short_header_is_resolved_from_adjacent_columns():
    sheets = parse_single_unit(
        "Power,Gunnery,Melee,Tech save,Skill: Fix,Weapon,Damage,Melee,System,Power",
        "7,1,2,11,3,Axe,1d6,y,Eye,4",
    )
    pilot = {"skills": {"gunnery": 1, "melee": 2, "fix": 3}, "saves": {"tech": 11}}
    weapons, systems = [{"name": "Axe", "damage": "1d6", "melee": True}], [{"name": "Eye", "power": 4}]
    assert sheets == [create_sheet(power=7, pilot=pilot, weapons=weapons, systems=systems)]
    assert "'Power' as system_power" in "".join(sheets.notes)


def test_a_plural_column_lists_several_parts():
    assert parse_single_unit("Systems", '"radar, jammer"') == [create_sheet(systems=["radar", "jammer"])]


def test_sections_may_be_rows_or_columns_named_after_them():
    column_layout = parse_roster(
        "Name,Tons,Main Body,Head (DDP),Left Arm points,Leg 2\nA,1.5,400,,120,90", game="ddp"
    )
    rows = "A;1,5;Main Body;body;400\n;;Left Arm;arm;120\n;;Leg 2;leg;90"
    assert column_layout == parse_roster(f"Name;Tons;Section;Kind;Points\n{rows}", game="ddp")
    assert (column_layout[0].tons, [section.points for section in column_layout[0].sections]) == (
        1.5,
        [400, 120, 90],
    )


@pytest.mark.parametrize("tons", ["1,250.25", "1.250,25", "1 250,25", "1250,25", "1.25025E+03"])
def test_an_unambiguous_number_is_parsed(tons):
    assert parse_roster(f"Name;Tons;Body\nA;{tons};9", game="ddp")[0].tons == 1250.25


def test_a_placeholder_is_read_as_empty_and_reported():
    sheets = parse_single_unit("Armor", "N/A")
    assert sheets == [create_sheet()]
    assert "read as empty: E2" in sheets.notes[0]


def test_a_count_is_not_parsed_as_a_name():
    with pytest.raises(Refusal, match=r"column C: .*3 looks like a figure"):
        parse_roster("Name,HP,Crew\nA,9,3", game="d20")
    with pytest.raises(Refusal, match="line 3: crew: a name goes here"):
        parse_roster("name: A\nhp: 9\ncrew: 3", "a.yaml", "d20")


def test_all_ignored_input_is_reported():
    notes = "\n".join(parse_roster(f"Lance\n{HEADER},,Player,# Armor\nA,suit,9,5,x,Bo,3\nTotal,,9").notes)
    for dropped in ("'Lance'", "'Player'", "'# Armor', E", "row 4", "armor=0"):
        assert dropped in notes


def test_every_error_is_listed_with_its_row_and_column():
    text = f"{HEADER},Weapon,Damage\nA,huge,9,5,Gun,3d8\n\n,,,,Axe,\nB,suit,9,#REF!\nC,suit,9,5,Gun,1,d6"
    with pytest.raises(ValidationError) as error_info:
        parse_roster(text)
    locations = sorted(
        str(error).split(":")[0].removeprefix("r.csv, row ") for error in error_info.value.errors
    )
    assert locations == ["2, column B", "4, column F", "5, column D", "6, column G"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{HEADER},Armr\nA,suit,9,5,3", "column E: there is no column 'Armr'. Did you mean 'armor'"),
        (f"{HEADER},Armor,Armour\nA,suit,9,5,3,4", "column F: 'Armour' gives armor a second time"),
        (f"{HEADER},Melee\nA,suit,9,5,1", "could be pilot_skill_melee or weapon_melee"),
        ("Name,Base HP,Armor\nA,9,5", "there is no class column"),
        (f"{HEADER}\nA,suit,9,5\n,suit,8,5", "row 3, column A: name: a value is required"),
        (f"{HEADER}\nA,suit,1.200,5", "thousands or decimals"),
        (f'{HEADER}\n"A,suit,9,5\nB,suit,9,5', "row 2: not valid CSV"),
        ("A,suit,9,5", "no header row"),
        (f"{HEADER},Rules\nA,suit,9,5,chess", "row 2, column E: 'chess' is not known"),
        pytest.param(HEADER + "\nA" * text_input.MAX_ROW_COUNT, "over 100,000 rows", id="rows"),
        pytest.param(HEADER + ",x" * 500, "over 500 columns", id="columns"),
        pytest.param(b"PK\x03\x04junk", "workbook is damaged", id="damaged"),
    ],
)
def test_an_ambiguous_roster_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_roster(text)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [(datetime.date(2020, 3, 5), "a date"), ("=2*4", "no saved result"), ("#N/A", "error #N/A")],
)
def test_a_workbook_cell_that_has_lost_its_value_is_refused(cell, cause):
    with pytest.raises(Refusal, match=f"row 2, column E: armor: .*{cause}"):
        parse_roster(create_workbook([[*HEADER.split(","), "Armor"], ["A", "suit", 9, 5, cell]]), "r.xlsx")


def test_every_visible_worksheet_is_read():
    worksheets = [[[*HEADER.split(","), "Noble"], [name, "suit", 9.0, 5, False]] for name in "AB"]
    assert parse_roster(create_workbook(*worksheets), "r.xlsx") == [create_sheet(), create_sheet(name="B")]
    hidden = parse_roster(create_workbook(*worksheets, hide=True), "r.xlsx")
    assert hidden == [create_sheet()]
    assert "'Page 2': ignored, since it is hidden" in hidden.notes[0]


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(text_input, "MAX_UNPACKED_BYTES", 1_000_000)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 1_000_001)
    with pytest.raises(Refusal, match="unpacks to over 1 MB"):
        parse_roster(buffer.getvalue(), "r.xlsx")


@pytest.mark.parametrize("format", ROSTER_FORMATS)
@pytest.mark.parametrize("game", rules.list_game_ids())
def test_every_games_samples_and_template_round_trip(game, format):
    samples = list(load_samples(rules.load_game(game)).values())
    assert parse_roster(write_roster(samples, format), f"r.{format}", None) == samples
    assert parse_roster(write_template(game, format), f"r.{format}", None) == samples[:2]


SPECIAL_TEXTS = [
    "=1+1",
    "-",
    "n/a",
    "'=x",
    "@a",
    "+",
    "a;=b",
    "#",
    "# a",
    "#REF!",
    "null",
    "Total",
    "name",
    "x, y",
    "010",
]
TEXTS = st.sampled_from(SPECIAL_TEXTS) | st.text("=+-@'\";,#:[]{}|a1 é😀\\", min_size=1, max_size=8).filter(
    str.strip
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(TEXTS, TEXTS, TEXTS, st.sampled_from(ROSTER_FORMATS))
def test_any_text_round_trips_and_is_never_a_formula(name, part, notes, format):
    tables = {"pilot": {"rows": [{"roll": "1-2", "label": notes, "mods": {"ac": 1}}]}}
    weapons = [{"name": part, "damage": "-1d4+9"}, {"name": "second", "damage": "1d6x1000"}]
    fields = {
        "pilot": {"name": part, "skills": {notes: -1}},
        "cargo": [{"name": "first"}, {"name": "other"}, {"name": part}],
    }
    sheets = [
        create_sheet(name=name, notes=notes, ac=-2, weapons=weapons, tables=tables, **fields),
        create_sheet(),
    ]
    data = write_roster(sheets, format)
    assert parse_roster(data, f"r.{format}") == sheets
    for delimiter in ",;" if format == "csv" else "":
        cells = [cell for row in csv.reader(io.StringIO(data.decode()), delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.startswith(tuple("=+-@")) and cell != "-2"] == []


def test_different_sheets_with_one_name_round_trip_separately():
    sheets = [create_sheet(cargo=["a"]), create_sheet(cargo=["b"])]
    assert parse_roster(write_roster(sheets, "csv"), "r.csv") == sheets
