import json
import re
import shlex
from pathlib import Path

import pytest
from campaign.helpers import LIGHT
from click.shell_completion import ShellComplete
from click.testing import CliRunner

from wreckoner import Encounter
from wreckoner.cli.app import app
from wreckoner.cli.commands import campaign as campaign_cli

MANUAL_PATH = Path(__file__).parents[2] / "docs" / "campaign.md"


def run_command(line, exit_code=0, **settings):
    result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False, **settings)
    assert result.exit_code == exit_code, result.output
    return result.stderr if exit_code else result.stdout


def run_json(line):
    return json.loads(run_command(f"{line} --json"))


@pytest.fixture
def damaged_fight():
    for name in "AB":
        Path(f"{name}.json").write_text(json.dumps(LIGHT | {"name": name}))
    for line in ("new --rules swn --credits 100000", "add A.json B.json", "deploy ambush.wreck"):
        run_command(f"campaign {line}")
    for name in "AB":
        run_command(f"-e ambush.wreck hit {name} 10")


def test_debrief_applies_damage_once_and_two_technicians_work_concurrently(damaged_fight):
    for line in (
        "debrief ambush.wreck",
        "debrief ambush.wreck",
        "hire First --skill 1",
        "hire Second --skill 1",
    ):
        run_json(f"campaign {line}")
    for line in ("repair A --by First", "repair B --by Second"):
        run_json(f"campaign {line}")
    assert [unit["hp"] for unit in run_json("campaign status")["units"].values()] == [50, 50]
    run_json("campaign advance 5 hours")
    status = run_json("campaign status")
    assert ([unit["hp"] for unit in status["units"].values()], status["credits"]) == ([60, 60], 80_000)


@pytest.mark.parametrize(("answer", "expected_hp"), [("n", 60), ("y", 50)])
def test_interactive_debrief_prints_the_changes_and_prompts_for_confirmation(
    damaged_fight, monkeypatch, answer, expected_hp
):
    monkeypatch.setattr(campaign_cli, "is_terminal", lambda: True)
    assert "A: HP 60 → 50" in run_command("campaign debrief", input=f"{answer}\n")
    assert run_json("campaign status")["units"]["A"]["hp"] == expected_hp


def test_debrief_at_a_terminal_is_refused_if_the_encounter_changes_during_the_prompt(
    damaged_fight, monkeypatch
):
    def confirm_after_hit(*_, **__):
        with Encounter.open("ambush.wreck") as encounter:
            encounter.hit("A", 20)
        return True

    monkeypatch.setattr(campaign_cli, "is_terminal", lambda: True)
    monkeypatch.setattr(campaign_cli.click, "confirm", confirm_after_hit)
    assert "The encounter has changed" in run_command("campaign debrief", 1)
    assert run_json("campaign status")["units"]["A"]["hp"] == 60


@pytest.mark.parametrize(
    "line", ["-c x.wreckamp campaign {}", "campaign -c x.wreckamp {}", "campaign {} -c x.wreckamp"]
)
def test_the_campaign_option_works_in_any_position(line):
    run_command(line.format("new --rules d20"))
    assert '"d20"' in run_command("campaign status --json", env={"WRECKONER_CAMPAIGN": "x.wreckamp"})


def test_errors_name_campaign_commands():
    assert "`wreckoner campaign new`" in run_command("campaign status", 1)
    assert "Did you mean 'debrief'?" in run_command("campaign debreif", 2)


def test_the_help_lists_every_command_with_campaign_examples():
    names = re.findall(r"(?m)^  ([a-z-]+)  ", run_command("campaign --help"))
    assert sorted(names) == sorted(campaign_cli.campaign_group.list_commands(None))
    for name in names:
        assert not re.findall(r"(?m)^ +wreckoner (?!campaign)", run_command(f"campaign {name} --help"))


def test_the_manuals_first_commands_and_its_python_example_run():
    text = MANUAL_PATH.read_text()
    for line in re.search(r"(?s)```sh\n(.*?)```", text)[1].splitlines():
        assert run_command(line.partition("#")[0].removeprefix("wreckoner "))
    exec(re.search(r"(?s)```python\n(.*?)```", text)[1], {})


@pytest.mark.parametrize(
    ("words", "expected"), [("dismiss o", ["Odile"]), ("refit A --remove rock", ["rockets"])]
)
def test_the_shell_completes_the_campaigns_names(damaged_fight, words, expected):
    run_command("campaign hire Odile")
    completer = ShellComplete(app, {}, "wreckoner", "")
    *arguments, prefix = words.split()
    assert [item.value for item in completer.get_completions(["campaign", *arguments], prefix)] == expected


def test_plan_simulates_the_next_fight_and_changes_nothing(damaged_fight):
    run_command("campaign debrief")
    result = run_json("campaign plan 2 hours --against Raider --count 2")
    assert set(result["simulation"]["wins"]) == {"Players", "Enemies"} and result["jobs"]
    assert run_json("campaign status")["jobs"] == []
