"""Record the contracts of a release, and encounters that hold every event type.

Run it once for each release, on the released commit, and never edit its output:
PYTHONPATH=tests python tests/golden/record.py
"""

import json
import tempfile
from contextlib import chdir
from pathlib import Path
from random import Random

import msgspec
from durability.golden_files import summarize_encounter
from golden import contracts
from support.random_commands import create_all_samples_encounter, run_random_commands
from support.server_process import ServerProcess

from wreckoner import Refusal, rules
from wreckoner.encounter.storage.database import FORMAT_VERSION

RANDOM_COMMAND_COUNT = 40
PICKED_ROWS = {
    "swn": {"critical": "Pilot"},
    "d20": {},
    "ddp": {"body": "Engine", "engine": "Power surge", "power-surge": "The engine explodes"},
}


def summarize_state(encounter):
    summary = summarize_encounter(encounter)
    del summary["log"]
    return summary


def record_encounter(game_id, path):
    """Save an encounter with its events and its state after each step of undo."""
    with (
        create_all_samples_encounter(game_id, path=path) as encounter,
        create_all_samples_encounter(game_id) as origin,
    ):
        first, *_, last = encounter.status().units
        origin.hit(first, 25)
        encounter.bring(origin, [first])
        encounter.do("initiative")
        if game_id == "ddp":  # an explosion makes a blast only if it destroys the body
            encounter.do("set", target=first, values={"body": "30"})
        encounter.hit(first, 25, critical=True, choose=PICKED_ROWS[game_id])
        encounter.do("remove", target=last)
        encounter.add(last, side="Red", hidden=True)
        list(run_random_commands(encounter, Random(2), RANDOM_COMMAND_COUNT))
        for name in encounter.status().units:
            try:
                encounter.do("repair", target=name, skill=90 if game_id == "ddp" else 15)
            except Refusal:
                continue
        events = [msgspec.to_builtins(entry.events) for entry in encounter.get_entries()]
        states = []
        for _ in events:
            states.append(summarize_state(encounter))
            encounter.undo()
        for _ in events:
            encounter.redo()
    path.with_suffix(".json").write_text(json.dumps({"events": events, "states": states}) + "\n")


if __name__ == "__main__":
    for game_id in rules.list_game_ids():
        record_encounter(game_id, contracts.DATA_DIRECTORY / f"{game_id}-format-{FORMAT_VERSION}.wreck")
        contracts.write_contract(f"{game_id}-stored", contracts.describe_stored_names(game_id))
        with tempfile.TemporaryDirectory() as directory, chdir(directory):
            contracts.write_contract(f"{game_id}-output", contracts.describe_command_output(game_id))
    with tempfile.TemporaryDirectory() as directory, ServerProcess(Path(directory)) as server:
        document = server.api.get("/api/openapi.json").json()
    contracts.write_contract("openapi", contracts.describe_openapi(document))
