"""Tests that exporting and then importing a roster preserves its units."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wreckoner import Encounter, rules
from wreckoner.engine.resources import load_samples
from wreckoner.engine.sheet import Placement
from wreckoner.formats.roster_export import (
    ROSTER_FORMATS,
    write_encounter_roster,
    write_roster,
    write_template,
)
from wreckoner.formats.sheets import read_sheets
from wreckoner.validation.structs import parse_struct

LONG_NAME = ("Long name " * 8).strip() + "s"
NAMES = st.sampled_from(
    [
        "Twin",
        "Twin",
        "Twin 2",
        LONG_NAME,
        "1e3",
        "3-4",
        "1:30",
        "TRUE",
        "no",
        "12",
        "Total",
        "name",
        "Arms (2)",
    ]
) | st.text("=+-@'\";,#:/[]{}|a1 é😀\\", min_size=1, max_size=8).map(
    lambda text: " ".join(text.split()) or "x"
)
PLACEMENTS = st.builds(
    Placement,
    side=st.just("") | NAMES,
    copy_count=st.integers(1, 3),
    hidden=st.booleans(),
    corrections=st.just({}),
)


@st.composite
def generate_sheet(draw, game):
    fields = msgspec.to_builtins(draw(st.sampled_from(list(load_samples(game).values()))))
    weapon_names = draw(st.lists(NAMES, max_size=1)) + draw(st.lists(st.just("Spare"), max_size=1))
    damages = st.sampled_from(
        ["7", "2d6", "1d4-1", "1d6x10+5", "3d6/2", "4d6kh3", "2d6-1d4", "10-2", "2d6/1d4", "45001"]
    )
    fields |= {"name": draw(NAMES), "notes": draw(st.just("") | NAMES)}
    fields["weapons"] = [{"name": name, "damage": draw(damages)} for name in weapon_names]
    fields["pilot"] = {**fields.get("pilot", {}), "name": draw(NAMES)}
    if "ac" in fields:
        fields["ac"] = draw(st.integers(-5, 20))
    list_keys = {"cargo", "forms"} if fields.get("kind") != "person" else set()
    for key in sorted(list_keys & set(game.sheet_type.__struct_fields__)):
        fields[key] = draw(st.lists(NAMES, max_size=1))
    return parse_struct(game.sheet_type, fields).with_placement(draw(PLACEMENTS))


def read_roster(data, format):
    return read_sheets(f"roster.{format}", data)


def describe_units(encounter):
    return {
        unit.name: (unit.side, unit.hidden, msgspec.structs.replace(unit.base_sheet, name="Unit"))
        for unit in encounter.world().units
    }


@pytest.mark.parametrize("format", ROSTER_FORMATS)
@pytest.mark.parametrize("game_id", rules.list_game_ids())
@settings(max_examples=25, deadline=None, derandomize=True)
@given(data=st.data())
def test_arbitrary_sheets_round_trip_with_their_placements(game_id, format, data):
    sheets = data.draw(st.lists(generate_sheet(rules.load_game(game_id)), min_size=1, max_size=3))
    actual = read_roster(write_roster(sheets, format), format)
    assert actual == sheets
    assert [sheet.placement for sheet in actual] == [sheet.placement for sheet in sheets]


@pytest.mark.parametrize("format", ROSTER_FORMATS)
@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_an_encounters_roster_restores_names_sides_visibility_and_party(game_id, format):
    first, second, *_ = load_samples(rules.load_game(game_id)).values()
    source = Encounter.new(game_id)
    source.add(first, count=3, side="Foes")
    source.do("remove", target=f"{first.name} 1")
    source.add(second, count=2, side="3-4", hidden=True)
    source.add(msgspec.structs.replace(first, name=LONG_NAME), count=2)
    for sheet in (first, second):
        source.add(msgspec.structs.replace(sheet, name="X" * 80))
        source.add(msgspec.structs.replace(sheet, name="Twin"), side="Wardens")
    source.do("party", side="Wardens")
    copy = Encounter.new(game_id)
    copy.add(*read_roster(write_encounter_roster(source, format), format))
    assert describe_units(copy) == describe_units(source)
    assert copy.status().party == "Wardens"


@pytest.mark.parametrize("format", ROSTER_FORMATS)
def test_conversion_preserves_starting_damage(format):
    source = b"""{rules: swn, name: Worn, class: light, ac: 5, hp: 12, max_hp: 60,
        pilot: {hp: 10, lost_hp: 3},
        weapons: [{name: A, damage: 1d6}, {name: Mk. 2, damage: 1d6, ammo: 2/6}]}"""
    (sheet,) = read_roster(source, "yaml")
    (actual,) = read_roster(write_roster([sheet], format), format)
    assert len(sheet.placement.corrections) == 3
    assert (actual, actual.placement) == (sheet, sheet.placement)


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_the_template_has_side_count_and_hidden(game_id):
    assert write_template(game_id, "csv").decode("utf-8-sig").startswith("name,side,count,hidden,")
    assert b"side: Enemies\n  count: 1\n  hidden: false\n" in write_template(game_id, "yaml")
