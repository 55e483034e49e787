"""Processes that write to one encounter, and the check that no acknowledged command is lost.

Each command makes two changes to the unit Target: it subtracts 1 HP and sets the side to a unique tag.
Run as a script, this file is one such writer: `writers.py FILE NAME COUNT`.
"""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

from wreckoner import Encounter
from wreckoner.cli.app import app

FULL_HP = 10_000_000


def start_encounter(path):
    with Encounter.new("swn", path) as encounter:
        encounter.add({"name": "Target", "class": "heavy", "hp": FULL_HP, "ac": 5})
    return path


def start_cli_writer(path, name, count):
    """Start a process that runs `count` commands through the command line, reopening `path` each time."""
    return subprocess.Popen([sys.executable, __file__, str(path), name, str(count)], stdout=subprocess.PIPE)


def parse_tags(output):
    """Return the tags of the commands whose complete reply is in `output`."""
    return [json.loads(line)["events"][1]["after"] for line in output.split(b"\n")[:-1]]


def assert_commands_stored(path, acknowledged_tags):
    with Encounter.open(path) as encounter:
        stored_tags = [entry.command["values"]["side"] for entry in encounter.get_entries(after=1)]
        target = encounter.status().units["Target"]
    assert len(set(stored_tags)) == len(stored_tags)
    assert set(acknowledged_tags) <= set(stored_tags)
    assert (target.hp, target.side) == (FULL_HP - len(stored_tags), stored_tags[-1])
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return stored_tags


if __name__ == "__main__":
    path, name, count = sys.argv[1:]
    for number in range(int(count)):
        app(["set", "Target", "hp-=1", f"side={name}.{number}", "-e", path, "--json"], standalone_mode=False)
