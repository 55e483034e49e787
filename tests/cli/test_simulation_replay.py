"""Behaviours and replays on the command line."""

import pytest


@pytest.fixture
def map_shell(encounter_shell):
    for command in ("map new 10 6", "deploy Halberd west", "deploy Heron east"):
        encounter_shell(command)
    return encounter_shell


def test_behaviors_are_parsed_from_one_or_several_options(map_shell):
    command = "simulate --fights 10 --seed 1 --behavior Halberd=stand"
    report = map_shell.run_json(f"{command} Heron=advance")
    assert report == map_shell.run_json(f"{command} --behavior Heron=advance")
    assert report["assumptions"][1].startswith("Behaviour advance for Heron")
    assert sum(mean for falls in report["falls"].values() for mean in falls.values()) == pytest.approx(1)


def test_a_replay_is_printed_or_saved_to_step_through(map_shell):
    fight = map_shell.run_json("simulate --fights 10 --seed 1")["notable"]["closest"]
    log = map_shell(f"simulate --seed 1 --replay {fight['number']}")
    assert log == map_shell("simulate --fights 10 --seed 1 --replay closest")
    map_shell(f"simulate --seed 1 --replay {fight['number']} -o end.wreck")
    assert map_shell("log -e end.wreck") == log
    assert map_shell.run_json("status -e end.wreck")["winner"] == fight["winner"]
    map_shell("compare --count Heron=2 --seed 1 --replay 3 -o start.wreck --rewind")
    assert "Initiative" in map_shell("redo -e start.wreck")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate --replay 1", "Give it with --seed"),
        ("simulate -o x.wreck", "--replay"),
        ("simulate --seed 1 --replay 1 --rewind", "-o"),
        ("simulate --seed 1 --replay 1 -o encounter.wreck", "never overwritten"),
        ("compare --count Heron=1,2 --seed 1 --replay 1", "one value"),
    ],
)
def test_an_incomplete_replay_request_is_refused(map_shell, command, message):
    result = map_shell.run_command(command)
    assert result.exit_code and message in result.stderr
