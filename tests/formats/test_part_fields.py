"""Blast radii and part mods are imported, exported and printed."""

import pytest

from wreckoner import Encounter
from wreckoner.formats.printing import sheets_html
from wreckoner.formats.roster_export import ROSTER_FORMATS, write_roster
from wreckoner.formats.sheets import read_sheets

ROSTERS = {
    "swn": b"Name,Class,HP,AC,Armor,Weapon,Damage,Blast,System,System mods\n"
    b"A,light,40,5,3,Gun,2d6,37,Scope,to_hit: 2",
    "ddp": b"Name,Section,Points,Section mods,Weapon,Damage,Blast,Ammo\nA,Body,90,dodge: 2,Gun,2d6,37,5",
}


@pytest.mark.parametrize("format", ROSTER_FORMATS)
@pytest.mark.parametrize("game_id", ROSTERS)
def test_blast_and_mods_round_trip(game_id, format):
    sheets = read_sheets("a.csv", ROSTERS[game_id], game_id)
    assert sheets[0].weapons[0].blast == 37 and b"mods" in write_roster(sheets, "yaml")
    assert read_sheets(f"b.{format}", write_roster(sheets, format)) == sheets


@pytest.mark.parametrize("game_id", ROSTERS)
def test_a_record_sheet_shows_the_blast_radius(game_id):
    with Encounter.new(game_id) as encounter:
        encounter.add(*read_sheets("a.csv", ROSTERS[game_id], game_id))
        assert "blast 37" in sheets_html(encounter)
