"""Tests of roll and verdict ids, including those assigned when a format 1 file is opened."""

import shutil

import pytest
from golden import contracts
from support.encounter_factories import create_encounter_with_sides, create_mech_sheet

from wreckoner import Encounter
from wreckoner.encounter.views import Viewer, build_player_log
from wreckoner.engine.events import VERDICT_TEXTS, DiceRolled, RollCategory


@pytest.mark.parametrize("path", sorted(contracts.DATA_DIRECTORY.glob("*.wreck")), ids=lambda path: path.stem)
def test_format_1_rolls_gain_ids_and_stay_redacted(path, tmp_path):
    with Encounter.open(shutil.copy(path, tmp_path)) as encounter:
        entries = encounter.get_entries()
        viewer = Viewer(frozenset(role.side for entry in entries for role in entry.cast.values()))
        player_lines = [line.text for entry in build_player_log(encounter, viewer) for line in entry.lines]
    rolls = [event for entry in entries for event in entry.events if isinstance(event, DiceRolled)]
    assert {RollCategory.ATTACK} <= {roll.category for roll in rolls}
    assert all(VERDICT_TEXTS[roll.verdict_id] == roll.verdict for roll in rolls if roll.needs)
    assert not [text for text in player_lines if text.startswith(("Initiative (", "Roll-off"))]


def test_amending_an_attack_to_a_natural_20_keeps_the_defenders_die():
    encounter = create_encounter_with_sides("ddp", ["Rampart"], [{"sheet": "Rampart", "name": "Foe"}])
    encounter.attack("Rampart", "Foe", weapon=["maul"], defend="dodge", dice=[8, 20])
    result = encounter.do("amend", roll=1, value="20")
    assert [(roll.total, roll.source) for roll in result.rolls] == [(20, "typed"), (20, "typed")]


def test_a_table_with_the_title_and_row_of_a_roll_gets_no_ids():
    table = {"title": "Initiative", "die": "1d2", "rows": [{"roll": "1-2", "label": "miss"}]}
    sheet = create_mech_sheet("Y", pilot={"hp": 9, "saves": {"luck": 30}}, tables={"critical": table})
    result = create_encounter_with_sides("swn", [sheet]).hit("Y", 5, critical=True, dice=[1, 1])
    (roll,) = [event for event in result.events if isinstance(event, DiceRolled) and event.table]
    assert (roll.category, roll.verdict_id) == (RollCategory.OTHER, None) and "miss" not in result.summary
