"""Tests of the CLI commands `table`, `check`, `template`, `schema` and `export`."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from wreckoner import Encounter, rules
from wreckoner.cli.app import app

EXAMPLE_PATH = str(Path(__file__).parents[2] / "src/wreckoner/examples" / "swn-house.yaml")


@pytest.fixture(autouse=True)
def empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WRECKONER_ENCOUNTER", raising=False)


def run_cli(line, *extra_arguments, status=0):
    result = CliRunner().invoke(app, [*line.split(), *extra_arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def get_roll_results(line, *extra_arguments):
    return json.loads(run_cli(f"table {line} --json", *extra_arguments).stdout)["results"]


def test_a_bundled_table_is_rolled_with_real_dice():
    output = json.loads(run_cli("table critical --dice 4,2 --json").stdout)
    assert output["results"] == ["Systems", "Ammunition"]
    assert [(r["dice"], r["total"], r["source"]) for r in output["rolls"]] == [
        ("1d6", 4, "typed"),
        ("1d4", 2, "typed"),
    ]


def test_a_table_is_loaded_from_a_house_file_the_encounter_or_a_unit():
    assert get_roll_results("reactor --dice 12", EXAMPLE_PATH) == ["Flashback"]
    assert get_roll_results("--dice 1,", EXAMPLE_PATH) == ["Plating shears off"]
    run_cli("new --house", EXAMPLE_PATH)
    run_cli("add Raider")
    assert get_roll_results("systems --dice 6,2") == ["Reactor", "Coolant leak"]
    assert get_roll_results("systems --rules swn --dice 4") == ["Power is severed"]
    assert get_roll_results("electronics --unit raider --dice 4") == ["Salvaged wiring shorts"]


def test_exported_tables_roll_as_the_originals_do():
    assert "systems, electronics, pilot" in run_cli("export table critical --rules swn -o c.json").stderr
    run_cli("export table pilot --rules swn -o p.json")
    assert get_roll_results("c.json p.json --dice 6,4") == ["Pilot (roll on Pilot)", "Direct hit"]
    assert "--Direct hit --1 --" in run_cli("export table p.json --format roll20").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("table nonesuch", "no table or file 'nonesuch'"),
        ("table gone.json", "cannot be read"),
        ("table critical -e gone.wreck", "gone.wreck"),
        ("template --rules swn --format xlsx", "Name a file"),
        ("template --rules swn -o a.doc", "no format .doc"),
        ("template --rules swn --format yaml -o a.csv", "does not match"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(line, cause):
    assert cause in run_cli(line, status=1).stderr
    assert list(Path().iterdir()) == []


def test_check_accepts_valid_files_and_reports_errors_in_invalid_ones():
    Path("bad.yaml").write_text("rules: swn\ntables:\n  pilot: {die: 1d6}")
    result = run_cli("check bad.yaml", EXAMPLE_PATH, status=1)
    assert "swn house rules" in result.stdout
    assert "bad.yaml, line 3: tables.pilot: a gap" in result.stderr
    assert json.loads(run_cli("check --json", EXAMPLE_PATH).stdout)["ok"]


def test_a_files_notes_are_shown_when_it_is_used():
    Path("h.yaml").write_text("rules: swn\ntables:\n  pilot: {die: 1d3}")
    assert "never rolls 4" in run_cli("new --house h.yaml").output
    assert "never rolls 4" in run_cli("house h.yaml").output


def test_a_sheet_table_can_reference_a_house_table():
    run_cli("new --house", EXAMPLE_PATH)
    tables = "{pilot: {rows: [{roll: 1, label: Worse, table: reactor}]}}"
    Path("a.yaml").write_text(f"{{name: A, class: suit, hp: 9, ac: 5, tables: {tables}}}")
    run_cli("check a.yaml")
    run_cli("add a.yaml")
    assert get_roll_results("pilot --unit A --dice 1,12") == ["Worse", "Flashback"]


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_a_template_is_added_and_its_export_gives_the_same_units(game_id):
    run_cli(f"template --rules {game_id} -o t.xlsx")
    run_cli(f"new --rules {game_id} -e a.wreck")
    run_cli("add t.xlsx --count 2 --side Red -e a.wreck")
    run_cli("export roster -o r.csv -e a.wreck")
    assert "never overwritten" in run_cli("export roster -o r.csv -e a.wreck", status=1).stderr
    run_cli(f"new --rules {game_id} -e b.wreck")
    run_cli("add r.csv --side Red -e b.wreck")
    with Encounter.open("a.wreck") as before, Encounter.open("b.wreck") as after:
        assert len(before.world().units) == 4
        assert [(u.name, u.dump_state()) for u in after.world().units] == [
            (u.name, u.dump_state()) for u in before.world().units
        ]


def test_the_schema_is_that_of_the_encounters_game():
    run_cli("schema house", status=2)
    run_cli("new --rules swn")
    assert json.loads(run_cli("schema house").stdout)["title"] == "Wreckoner swn house rules"
