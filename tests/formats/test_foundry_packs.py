"""swnr items, packs with folder records, Adventures, and Roll20 names."""

import json
import re

import pytest

from wreckoner import Encounter, Refusal
from wreckoner.formats.foundry_markup import convert_html_to_text
from wreckoner.formats.foundry_tables import read_foundry_tables
from wreckoner.formats.sheets import read_sheets
from wreckoner.formats.table_export import write_table

FOLDER_RECORDS = [
    {"name": "Hits", "type": "RollTable", "sorting": "a", "_id": "f1"},
    {"name": "Hits", "_key": "!folders!f1"},
]


def create_item(name, item_type, **fields):
    return {"name": name, "type": item_type, "system": {"damage": "2d6", **fields}}


def create_actor(*items, mech_class="light"):
    system = {"health": {"max": 20}, "ac": 15, "armor": {"max": 0}, "mechClass": mech_class}
    return {"name": "Gantry", "type": "mech", "system": system, "items": items}


def create_table(name, text="Sparks", **fields):
    return {"name": name, "formula": "1d2", "results": [{"range": [1, 2], "text": text, **fields}]}


def read_mech(record):
    (sheet,) = read_sheets("mech.json", json.dumps(record).encode(), "swn")
    return sheet


def read_tables(*records):
    return read_foundry_tables(
        (f"{i}.json", json.dumps(r).encode()) for i, r in enumerate(records)
    ).roll_tables


@pytest.mark.parametrize(
    ("normal", "maximum", "expected"),
    [(1, 2, (None, None)), (500, 2, (500, None)), (1, 900, (None, 900)), (2, 2, (2, 2)), (30, 90, (30, 90))],
)
def test_an_unfilled_range_sets_no_limit(normal, maximum, expected):
    gun = create_item("Gun", "shipWeapon", range={"normal": normal, "max": maximum})
    (weapon,) = read_mech(create_actor(gun)).weapons
    assert (weapon.range, weapon.max_range) == expected


def test_is_melee_imports_a_melee_weapon_without_a_range():
    blade = create_item("Blade", "weapon", isMelee=True, range={"normal": 1, "max": 2})
    (weapon,) = read_mech(create_actor(blade)).weapons
    assert (weapon.melee, weapon.range, weapon.max_range) == (True, None, None)


@pytest.mark.parametrize(("target_class", "expected_hp"), [("suit", 33), ("light", 40)])
def test_a_personal_weapon_is_small_arms_without_a_cool_down(target_class, expected_hp):
    encounter = Encounter.new("swn")
    encounter.add(read_mech(create_actor(create_item("Rifle", "weapon"), create_item("Gun", "shipWeapon"))))
    encounter.add({"name": "Target", "class": target_class, "hp": 40, "ac": 9})
    encounter.attack("Gantry", "Target", weapon=["Rifle"], dice=[19, 7])
    units = encounter.status().units
    assert units["Target"].hp == expected_hp
    assert list(units["Gantry"].weapons) == ["Gun", "Rifle"]
    assert units["Gantry"].weapons["Rifle"].usable


@pytest.mark.parametrize(("mech_class", "expected_power"), [("suit", 3), ("light", 6), ("heavy", 12)])
def test_power_multiplier_scales_the_draw_by_class(mech_class, expected_power):
    items = [create_item(f"{flag}", "shipFitting", power=3, powerMultiplier=flag) for flag in (True, False)]
    sheet = read_mech(create_actor(*items, mech_class=mech_class))
    assert [system.power for system in sheet.systems] == [expected_power, 3]


def test_items_that_share_a_name_of_the_maximum_length_are_numbered():
    gun = create_item("G" * 80, "shipWeapon")
    assert [weapon.name[-3:] for weapon in read_mech(create_actor(gun, gun)).weapons] == ["G 1", "G 2"]


@pytest.mark.parametrize("folder_record", FOLDER_RECORDS)
def test_folder_records_are_skipped(folder_record):
    assert list(read_tables(folder_record, create_table("Hull"))) == ["hull"]
    assert list(read_tables([folder_record, create_table("Hull")])) == ["hull"]
    lines = "\n".join(map(json.dumps, (folder_record, create_table("Hull"))))
    assert list(read_foundry_tables([("pack.db", lines.encode())]).roll_tables) == ["hull"]
    with pytest.raises(Refusal, match="only a folder record"):
        read_tables(folder_record)


def test_the_tables_of_an_adventure_are_read_and_linked():
    hull = create_table("Hull", "Deeper", type=1, documentCollection="RollTable", documentId="t2")
    tables = [hull, {**create_table("Core"), "_id": "t2"}]
    adventure = {"name": "Siege", "actors": [create_actor()], "tables": tables, "folders": FOLDER_RECORDS}
    assert {key: table.results[0].link for key, table in read_tables(adventure).items()} == {
        "hull": "core",
        "core": "",
    }


def test_roll20_names_differ_from_the_gms_tables_and_from_an_export_with_other_rows():
    def export_name(text):
        commands = write_table(read_tables(create_table("Pilot", text)), "pilot", "roll20")
        return re.match(r"!import-table --(\S+)", commands)[1]

    assert re.fullmatch("Wreckoner-[0-9a-f]{6}-Pilot", export_name("Stunned"))
    assert export_name("Stunned") == export_name("Stunned") != export_name("Burned")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>One</p>two<br>th<b>ree</b><script>x()</script><!-- y -->", "One two three"),
        ("2 < 3 &amp; 4", "2 < 3 & 4"),
        ("https://example.org/notes.txt", "https://example.org/notes.txt"),
    ],
)
def test_html_is_reduced_to_its_text(markup, expected):
    assert convert_html_to_text(markup) == expected


def test_the_mechs_of_an_adventure_or_a_pack_are_read():
    pilot = {"name": "Ash", "type": "character", "system": {"level": 1}}
    adventure = {"name": "Siege", "actors": [pilot, create_actor()], "tables": [create_table("Hull")]}
    assert read_mech(adventure).name == read_mech([FOLDER_RECORDS[0], create_actor()]).name == "Gantry"
