"""Golden encounter files that every later version must open. Never regenerate or edit a committed file.

After a format version bump, add a new set: PYTHONPATH=tests python tests/durability/golden_files.py
"""

import json
from pathlib import Path
from random import Random

import msgspec
from support.random_commands import create_all_samples_encounter, run_random_commands

import wreckoner
from wreckoner import load_house, rules
from wreckoner.encounter.storage.database import FORMAT_VERSION

GOLDEN_DIRECTORY = Path(__file__).with_name("saved")
EXAMPLES = Path(wreckoner.__file__).with_name("examples")


def summarize_encounter(encounter):
    """Return the stored state of `encounter`, excluding display text, which may change between versions."""
    status = encounter.status()
    units = {
        name: {
            "side": unit.side,
            "state": unit.state,
            "pilot": unit.pilot.hp,
            "gauges": [gauge.value for gauge in unit.gauges],
            "weapons": {name: [weapon.condition, weapon.ammo] for name, weapon in unit.weapons.items()},
            "effects": [[effect.id, effect.kind] for effect in unit.effects],
        }
        for name, unit in status.units.items()
    }
    log = [
        [entry.round, entry.command["command"], [answer.value for answer in entry.answers], len(entry.events)]
        for entry in encounter.get_entries()
    ]
    question = status.question and [status.question.unit, status.question.dice]
    summary = {"round": status.round, "turn": status.turn, "question": question, "units": units, "log": log}
    return msgspec.to_builtins(summary)


def write_golden_file(game_id, path):
    """Save a random encounter to `path`, with house rules, criticals, a timer, an undo and a pending hit."""
    with create_all_samples_encounter(game_id, path=path) as encounter:
        encounter.do("house", house=msgspec.to_builtins(load_house(EXAMPLES / f"{game_id}-house.yaml")))
        list(run_random_commands(encounter, Random(1), 60))
        for name in [*encounter.status().units] * 3:
            encounter.hit(name, 12, critical=True)
        target = next(unit.name for unit in encounter.world().units if not unit.is_incapacitated())
        encounter.do("effect-add", target=target, name="Bogged", **{"for": "3 rounds"})
        encounter.do("next")
        encounter.undo()
        encounter.hit(target, "9d6", critical=True, dice=[40], ask="all")
        path.with_suffix(".json").write_text(json.dumps(summarize_encounter(encounter)) + "\n", "utf-8")


if __name__ == "__main__":
    for id in rules.list_game_ids():
        write_golden_file(id, GOLDEN_DIRECTORY / f"{id}-format-{FORMAT_VERSION}.wreck")
