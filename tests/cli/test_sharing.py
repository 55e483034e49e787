import json
import re
from pathlib import Path

import pytest

from wreckoner.formats.logs import LOG_FORMATS

EXAMPLES = Path(__file__).parents[2] / "src/wreckoner/examples"


@pytest.fixture
def ambush_shell(shell):
    shell("new --rules swn --seed 1")
    shell("add Halberd --side Wardens")
    shell("add Raider Heron --side Foes")
    shell("set Heron hidden=yes")
    shell("set Raider hp=37")
    shell("set Halberd hp=53")
    return shell


@pytest.mark.parametrize("format", LOG_FORMATS)
def test_the_player_log_is_redacted_in_every_format(ambush_shell, format):
    assert all(
        expected_text in ambush_shell(f"log --format {format} --view gm") for expected_text in ("Heron", "37")
    )
    for view in ("--view players --side ward", "--side Wardens", "--side Wardens --json"):
        output = ambush_shell(f"log --format {format} {view}")
        assert "Raider" in output
        assert not re.search("Heron|37", output)


@pytest.mark.parametrize("format", LOG_FORMATS)
def test_a_log_for_posting_or_a_file_defaults_to_the_party(ambush_shell, format):
    ambush_shell("hit Halberd 20")
    result = ambush_shell.run_command(f"log --format {format} -o recap.txt")
    text = Path("recap.txt").read_text(encoding="utf-8")
    assert "Wardens" in result.stderr
    assert not re.search("Heron|37", text)
    if format == "text":
        assert "Heron" in ambush_shell("log")
    else:
        assert (
            ambush_shell(f"log --format {format}")
            == text
            == ambush_shell(f"log --format {format} --side Wardens")
        )
        assert ambush_shell(f"log --format {format} --view spectators") != text
        assert "Heron" not in ambush_shell(f"log --format {format} --json")


def test_exports_use_the_current_party(ambush_shell):
    ambush_shell("party Foes")
    assert ambush_shell("log --format markdown") == ambush_shell("log --format markdown --side Foes")
    assert re.findall("<h1>(.*)</h1>", ambush_shell("print sheets")) == ["Raider"]


def test_a_side_whose_units_were_removed_still_has_a_log(ambush_shell):
    ambush_shell("hit Halberd 20")
    ambush_shell("remove Halberd")
    assert "Halberd takes" in ambush_shell("log --side Wardens")


def test_the_log_supports_discord_messages_and_a_round_filter(ambush_shell):
    ambush_shell("wait 1 round")
    ambush_shell("hit Halberd 20")
    (message,) = ambush_shell.run_json("log --format discord --round 2")["messages"]
    assert re.findall("## .*", message) == ["## Round 2"]


def test_the_file_extension_selects_markdown_and_no_file_is_overwritten(ambush_shell):
    ambush_shell("log -o recap.md")
    assert "exists already" in ambush_shell.run_command("log --format phpbb -o recap.md").stderr
    assert Path("recap.md").read_text(encoding="utf-8").startswith("## Round 1\n\n- ")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("log --side Wardns", "Did you mean 'Wardens'"),
        ("log --view gm --side Foes", "shows every side"),
        ("print sheets Nobody", "There is no unit"),
        ("print screen -o screen.pdf", "end its name with .html"),
        ("export encounter -o fight.csv", "no format .csv"),
    ],
)
def test_refusals_name_the_cause(ambush_shell, line, reason):
    result = ambush_shell.run_command(line)
    assert (result.exit_code, result.stdout) == (1, "")
    assert reason in result.stderr


def test_sheets_are_printed_for_the_units_chosen(ambush_shell):
    def print_sheets(arguments):
        return re.findall("<h1>(.*)</h1>", ambush_shell(f"print sheets {arguments}"))

    assert print_sheets("") == ["Halberd"]
    assert print_sheets("--view gm") == ["Halberd", "Raider", "Heron"]
    assert print_sheets("her") == ["Heron"]
    assert print_sheets("--side foes") == ["Raider"]
    assert print_sheets("--side foes --view gm") == ["Raider", "Heron"]


def test_the_screen_applies_house_rules_and_otherwise_requires_no_encounter(shell):
    assert "Coolant leak" not in shell("print screen --rules swn")
    shell(f"new --rules swn --house '{EXAMPLES / 'swn-house.yaml'}'")
    shell("add Raider --count 2")
    screen = shell("print screen")
    assert "◆ Coolant leak" in screen
    assert screen.count("Salvaged wiring") == screen.count("Only for Raider 1, Raider 2.") == 1


def test_the_json_contains_the_status_the_sheets_and_the_full_log(ambush_shell):
    ambush_shell("hit Halberd 3d6 --dice 17")
    exported = json.loads(ambush_shell("export encounter"))
    assert exported == ambush_shell.run_json("export encounter")
    assert exported.items() >= ambush_shell.run_json("status").items()
    assert exported["log"][-1]["answers"][0]["value"] == 17
    assert [e["summary"] for e in exported["log"]] == [
        e["summary"] for e in ambush_shell.run_json("log")["entries"]
    ]
    Path("sheets.json").write_text(json.dumps(list(exported["sheets"].values())), encoding="utf-8")
    ambush_shell("check sheets.json")
