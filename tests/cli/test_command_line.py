import subprocess
import sys
from pathlib import Path

import click
import pytest

from wreckoner import Encounter, rules
from wreckoner.cli.app import app


def iter_command_names(group=app, arguments=()):
    ctx = click.Context(group)
    for name in group.list_commands(ctx):
        command = group.get_command(ctx, name)
        if isinstance(command, click.Group):
            yield from iter_command_names(command, (*arguments, name))
        else:
            yield " ".join((*arguments, name))


def test_every_command_is_listed_and_has_examples_and_json(shell):
    help_output = shell("--help")
    for name in iter_command_names():
        help = shell(f"{name} --help")
        assert f"\n  {name.split()[0]} " in help_output
        assert "--json" in help and f"wreckoner {name}" in help.partition("Examples:")[2], name


def test_an_attack_is_printed_as_a_tree(encounter_shell):
    assert encounter_shell("attack halb her --dice 20,16,3,5,3").splitlines() == [
        "Halberd attacks Heron with laser",
        "├─ To hit: 1d20 = 20, needs 11 or more → critical hit"
        "  (attack +3, gunnery +2, Int +1, target's AC +3, against 20)",
        "├─ Damage: 3d10 = 16",
        "├─ Heron takes 16 damage (36 left)  (damage +16, Int +1, armour 5 less AP 4 −1)",
        "├─ Tech save (Heron): 1d20 = 3, needs 13 or more → failed",
        "├─ Critical hit (Heron): 1d6 = 5 → Electronics",
        "│  └─ Electronics (Heron): 1d4 = 3 → Comms",
        "│     └─ Heron: Comms down  (until repaired)",
        "└─ laser is ready again in round 3",
    ]
    assert "#1 Comms down  from Halberd's laser; until repaired" in encounter_shell("status heron")


@pytest.mark.parametrize(
    ("line", "exit_code", "message"),
    [
        ("atack a b", 2, "Did you mean 'attack'"),
        ("attack Halberd", 2, "TARGET"),
        ("attack Halberd Herron", 1, "Did you mean 'Heron'"),
        ("attack Halberd Heron --range far", 1, "--range: expected a whole number"),
        ("attack Halberd Heron --dice 1,x", 1, "'x' is not a whole number"),
        ("drop Heron --lbs 1 --feet 1", 1, "not a command in swn"),
        ("set Heron hp", 1, "NAME=VALUE"),
        ("new --rules swn", 1, "never overwritten"),
        ("new --rules swn --ruling armor=maybe -e other.wreck", 1, "by-class, always"),
        ("status -e nowhere.wreck", 1, "wreckoner new"),
        ("add missing.yaml", 1, "missing.yaml"),
        ("answer 3", 1, "No command is waiting"),
        ("roll 1d6!", 1, "xplod"),
    ],
)
def test_a_refusal_names_its_cause_on_standard_error_and_changes_nothing(
    encounter_shell, line, exit_code, message
):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = encounter_shell.run_command(line)
    assert (result.exit_code, result.stdout) == (exit_code, "")
    assert message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_encounter_is_named_before_or_after_the_command_or_in_the_environment(shell):
    shell("new --rules d20 -e 'my fight?#%20.wreck'")
    assert shell.run_json("-e 'my fight?#%20.wreck' status")["rules"] == "d20"
    assert "--transfer" in shell("hit --help --encounter='my fight?#%20.wreck'")
    assert "d20" in shell("status", env={"WRECKONER_ENCOUNTER": "my fight?#%20.wreck"})


def test_ask_reprompts_on_invalid_input_and_saves_the_prompt_at_eof(encounter_shell):
    result = encounter_shell.run_command("attack halb her --ask", input="99\n15\n")
    assert "cannot roll 99" in result.stderr
    assert encounter_shell.run_json("status")["question"]["label"] == "Damage"
    assert encounter_shell.run_json("answer 5 5 6")["damage"] == {"Heron": 16}


def test_color_is_used_only_on_terminals_that_enable_it(encounter_shell):
    assert "\x1b[" in encounter_shell("status", color=True)
    assert "\x1b[" not in encounter_shell("status", color=True, env={"NO_COLOR": "1"}) + encounter_shell(
        "status"
    )


@pytest.mark.parametrize(
    ("arguments", "expected_completions"),
    [("att", "attack"), ("attack Halberd He", "Heron"), ("attack Halberd Heron --weapon ro", "rockets")],
)
def test_completion_suggests_commands_units_and_weapons(encounter_shell, arguments, expected_completions):
    env = {"_WRECKONER_COMPLETE": "bash_complete", "COMP_WORDS": f"wreckoner {arguments}"}
    assert (
        encounter_shell("", env=env | {"COMP_CWORD": str(len(arguments.split()))}, prog_name="wreckoner")
        == f"plain,{expected_completions}\n"
    )


def test_roll_and_dice_odds_need_no_encounter(shell):
    assert shell.run_json("roll 2D6x10+5 --dice 7")["total"] == 75
    assert shell.run_json("odds dice 2d6")["distribution"]["7"] == pytest.approx(1 / 6)
    assert len(shell("odds dice 100d10").splitlines()) < 45


def test_a_refit_takes_a_pilot_typed_in_braces(encounter_shell):
    encounter_shell("refit Heron --pilot '{name: Second, hp: 7}'")
    assert encounter_shell.run_json("status")["units"]["Heron"]["pilot"] == {
        "name": "Second",
        "hp": 7,
        "max_hp": 7,
    }


def test_status_shows_spent_actions_withdrawal_and_the_winner(encounter_shell):
    encounter_shell("initiative Halberd=9 Heron=1")
    encounter_shell("attack Halberd Heron --dice 2")
    assert "initiative 9 · 1 action spent" in encounter_shell("status")
    encounter_shell("withdraw Heron")
    status = encounter_shell("status")
    assert "initiative 1  withdrawn" in status and status.endswith("The fight goes to Halberd.\n")


def test_a_unit_list_option_takes_several_names(encounter_shell):
    encounter_shell("initiative Halberd=9 Heron=9")
    encounter_shell("initiative --roll Halberd Heron --dice 2,3")
    expected_scores = [unit["initiative"] for unit in encounter_shell.run_json("status")["units"].values()]
    encounter_shell("undo")
    encounter_shell("initiative Halberd Heron --dice 2,3")
    scores = [unit["initiative"] for unit in encounter_shell.run_json("status")["units"].values()]
    assert scores == expected_scores and 9 not in scores


def test_check_lists_power_and_mass(encounter_shell):
    Path("mine.yaml").write_text(encounter_shell("samples Halberd"), encoding="utf-8")
    assert "Halberd: power 4 of 21 used; mass 0 of 11 used." in encounter_shell("check mine.yaml")


def test_a_printed_sample_is_a_sheet(encounter_shell):
    Path("mine.yaml").write_text(encounter_shell("samples anvil"), encoding="utf-8")
    encounter_shell("add mine.yaml Anvil")
    units = encounter_shell.run_json("status")["units"]
    identity_keys = ("name", "side", "id", "pilot_id", "occupant_ids")
    assert units["Anvil"] == units["Anvil 2"] | {key: units["Anvil"][key] for key in identity_keys}


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_the_demo_prints_a_complete_fight_and_saves_nothing(shell, game_id):
    assert shell(f"demo --rules {game_id} --seed 2").splitlines()[-1].startswith("The fight goes to")
    assert not list(Path().iterdir())


def test_an_attack_imports_no_slow_modules_and_supports_cp1252_output(encounter_shell, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    arguments = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "wreckoner",
        "attack",
        "halb",
        "her",
        "--dice",
        "15",
    ]
    result = subprocess.run(arguments, capture_output=True, encoding="cp1252", check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in imported and "Heron takes" in result.stdout
    assert not imported & {"numpy", "yaml", "rich", "nicegui", "icepool"}


@pytest.mark.parametrize("arguments", ["--wall --mph 50", "--mph 50 --wall", "--mph 50 0 --wall"])
def test_a_wall_needs_no_speed(shell, arguments):
    shell("new --rules ddp")
    shell("add Hauler")
    assert "at 50 mph" in shell(f"collide Hauler {arguments}")


@pytest.mark.parametrize(("input_text", "value"), [("False", "off"), ("no", "off"), ("True", "on")])
def test_an_on_or_off_ruling_takes_any_word_for_yes_or_no(shell, input_text, value):
    shell(f"new --rules d20 --ruling d20.transference={input_text}")
    with Encounter.open("encounter.wreck") as encounter:
        assert encounter.world().rulings["d20.transference"] == value
