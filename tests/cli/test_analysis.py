import csv
import io
import json

import pytest

from wreckoner.analysis.simulation import batches


def test_odds_take_the_options_of_their_command(encounter_shell):
    assert encounter_shell.run_json("odds attack Halberd Heron --cover 2")["hit"] == 0.4
    assert "Hit            50.0%" in encounter_shell("odds attack Halberd Heron")
    assert "Sampled 2,000 times" in encounter_shell("odds hit Heron 3d6 --budget 1")
    assert "not a command in swn" in encounter_shell.run_command("odds drop Heron --lbs 1 --feet 1").stderr


def test_odds_honour_choose(shell):
    shell("new --rules ddp")
    shell("add Rampart Deacon")
    assert "Defence: dodge" in shell("odds attack Rampart Deacon --choose defend=dodge")


def test_simulate_reports_win_rates_with_intervals(encounter_shell):
    report = encounter_shell.run_json("simulate --fights 200 --seed 4")
    assert report["fights"] == 200 < report["attacks"]
    assert report["intervals"]["Heron"][0] < report["wins"]["Heron"] < report["intervals"]["Heron"][1]
    assert f"{report['wins']['Heron']:.1%}" in encounter_shell("simulate --fights 200 --seed 4")


def test_names_in_csv_cannot_run_as_formulas(encounter_shell):
    encounter_shell("set Heron side==1+1")
    rows = list(csv.DictReader(io.StringIO(encounter_shell("simulate --fights 20 --csv").lstrip("\ufeff"))))
    assert [(row["unit"], row["side"]) for row in rows] == [("Halberd", "Halberd"), ("Heron", "'=1+1")]


def test_compare_accepts_numeric_ranges(encounter_shell):
    assert encounter_shell.run_json("compare --field Heron.armor=0..8..4,20 --fights 20")["values"] == [
        "0",
        "4",
        "8",
        "20",
    ]
    assert "Heron count" in encounter_shell("compare --count Heron=1..2 --fights 20")
    assert encounter_shell.run_command("compare").exit_code == 2


def test_balance_takes_a_file(encounter_shell, tmp_path):
    (tmp_path / "drone.yaml").write_text(
        "{name: Drone, class: light, hp: 9, ac: 5, weapons: [{name: g, damage: 3d8}]}"
    )
    encounter_shell("remove Heron")
    assert encounter_shell.run_json("balance drone.yaml --fights 100 --win 60%")["count"] > 2


def test_ctrl_c_prints_partial_results(encounter_shell, monkeypatch):
    def run_batch_once(batch, original_function=batches.run_batch):
        if batch.index:
            raise KeyboardInterrupt
        return original_function(batch)

    monkeypatch.setattr(batches, "run_batch", run_batch_once)
    result = encounter_shell.run_command("simulate --json --workers 1")
    assert (result.exit_code, json.loads(result.stdout)["fights"]) == (130, batches.UNITS_PER_BATCH // 2)
    assert "Stopped early" in result.stderr


@pytest.mark.parametrize(
    "line",
    ["simulate --fights 0", "simulate --seed x", "compare --count Heron=5..1", "balance Heron --win 100"],
)
def test_invalid_arguments_are_refused_in_one_line(encounter_shell, line):
    result = encounter_shell.run_command(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
