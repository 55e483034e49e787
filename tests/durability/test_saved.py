"""Tests that files saved by earlier versions load without data loss."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from durability.golden_files import GOLDEN_DIRECTORY, summarize_encounter

import wreckoner
from wreckoner import Encounter, rules
from wreckoner.encounter.storage.database import FORMAT_VERSION


@pytest.fixture(params=sorted(GOLDEN_DIRECTORY.glob("*.wreck")), ids=lambda path: path.stem)
def path(request, tmp_path):
    return Path(shutil.copy(request.param, tmp_path))


def test_each_game_has_a_saved_encounter_of_every_format():
    expected = {
        f"{game_id}-format-{n + 1}" for game_id in rules.list_game_ids() for n in range(FORMAT_VERSION)
    }
    assert {path.stem for path in GOLDEN_DIRECTORY.glob("*.wreck")} == expected


def test_a_golden_file_loads_with_its_recorded_state(path):
    expected = json.loads((GOLDEN_DIRECTORY / path.name).with_suffix(".json").read_text("utf-8"))
    assert expected["question"] and sum(len(unit["effects"]) for unit in expected["units"].values()) > 3
    with Encounter.open(path) as encounter:
        assert summarize_encounter(encounter) == expected
        assert all(result.summary for result in encounter.log())


def test_a_golden_files_prompt_can_be_answered_and_its_timers_expire(path):
    with Encounter.open(path) as encounter:
        target = encounter.get_pending_command().entry.command["target"]
        assert encounter.answer("rest").rolls[0].total == 40
        assert "Bogged" in [effect.label for effect in encounter.status().units[target].effects]
        encounter.do("wait", time="4 rounds")
        assert "Bogged" not in [effect.label for effect in encounter.status().units[target].effects]


def test_a_golden_file_can_be_fully_undone_and_redone(path):
    with Encounter.open(path) as encounter:
        encounter.do("cancel")
        before, entry_count = summarize_encounter(encounter), len(encounter.log())
        for _ in range(entry_count):
            encounter.undo()
        assert not encounter.status().units
        for _ in range(entry_count):
            encounter.redo()
        assert summarize_encounter(encounter) == before and encounter.status().redo


def test_a_golden_file_is_playable_after_bundled_tables_and_samples_change(path, tmp_path):
    package = shutil.copytree(Path(wreckoner.__file__).parent, tmp_path / "later" / "wreckoner")
    for directory in package.glob("rules/*/"):
        if (file := directory / "tables.yaml").exists():
            tables = yaml.safe_load(file.read_bytes())
            for table in tables.values():
                first, second = table["rows"][:2]
                first["roll"], second["roll"] = second["roll"], first["roll"]
                table["rows"] = [{**row, "label": "Rewritten"} for row in table["rows"]]
            file.write_text(yaml.safe_dump(tables))
            (directory / "samples.yaml").write_text("[]")

    def run_cli(*arguments, use_modified_package=True):
        env = {**os.environ, "PYTHONPATH": str(package.parent) if use_modified_package else ""}
        command = [sys.executable, "-m", "wreckoner", *arguments, "-e", path, "--json"]
        return json.loads(subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE).stdout)

    assert run_cli("samples") != run_cli("samples", use_modified_package=False)
    assert run_cli("status") == run_cli("status", use_modified_package=False)
    assert run_cli("log") == run_cli("log", use_modified_package=False)
    assert run_cli("answer", "rest")["rolls"][0]["total"] == 40
