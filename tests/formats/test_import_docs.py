"""Tests that the examples and lists in the manual's file format pages match the code."""

import doctest
import re
from pathlib import Path

import pytest

from wreckoner import rules
from wreckoner.engine.resources import load_tables
from wreckoner.formats.houses import review_house
from wreckoner.formats.sheets import read_sheets

DOCS = Path(__file__).parents[2] / "docs"


def get_code_block(page, language):
    return re.search(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"))[1].encode()


def test_the_sample_files_parse():
    assert [sheet.armor for sheet in read_sheets("a.yaml", get_code_block("importing.md", "yaml"))] == [8, 10]
    assert [len(sheet.weapons) for sheet in read_sheets("a.csv", get_code_block("importing.md", "csv"))] == [
        2,
        1,
    ]
    assert review_house("h.yaml", get_code_block("house-rules.md", "yaml")).notes == []


def test_the_python_example_runs():
    failed, attempted = doctest.testfile(str(DOCS / "importing.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_each_games_tables_stats_and_effects_are_documented(game_id):
    game = rules.load_game(game_id)
    section = (DOCS / "house-rules.md").read_text("utf-8").split(f"### {game_id}\n")[1].split("##")[0]
    documented_names = set(re.findall("`(.*?)`", section)) - {"mods"}
    assert documented_names == {*load_tables(game), *game.stat_labels, *game.table_effects} - {"condition"}
