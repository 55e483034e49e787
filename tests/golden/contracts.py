"""Describe what a release stores and publishes, as sets of names that later releases must keep."""

import json
import re
import shlex
from collections import defaultdict
from pathlib import Path
from typing import get_args

from click.testing import CliRunner
from msgspec import inspect

from wreckoner import rules
from wreckoner.cli.app import app
from wreckoner.encounter import executor
from wreckoner.encounter.storage import records
from wreckoner.engine.events import AnyEvent

DATA_DIRECTORY = Path(__file__).with_name("data")
DISCRIMINATORS = ("event", "command")

SAMPLES = {"swn": ("Halberd", "Anvil"), "d20": ("Bastion", "Mule"), "ddp": ("Rampart", "Strider")}
GAME_COMMANDS = {
    "swn": ["hit {b} 40 --type energy --critical --dice 1,2,1", "refit {a} --pilot '{{name: Ash, hp: 14}}'"],
    "d20": [
        "collide {a} {b} --dice 30",
        "odds collide {a} --wall --mph 40 0",
        "set {b} fires=1",
        "extinguish {b} --dice 20",
        "calc collide --rules d20 --size huge large --speed highway stationary",
        "refit {a} --pilot '{{name: Ash, hp: 30}}'",
    ],
    "ddp": [
        "collide {a} {b} --mph 30 10",
        "drop {b} --lbs 300 --feet 30",
        "odds drop {b} --lbs 300 --feet 30",
        "calc drop --rules ddp --lbs 300 --feet 30",
        "refit {a} --pilot '{{name: Ash, hp: 40}}'",
    ],
}
SETUP_COMMANDS = [
    "new --rules {game} --seed 1",
    "add {a} --side Players",
    "add {b} --side Enemies",
    "samples",
    "rulings",
    "roll 3d6+1",
    "odds dice 2d6",
    "odds attack {a} {b}",
    "odds hit {b} 2d6",
    "simulate --fights 20 --seed 1 --workers 1",
    "compare --count {b}=1..2 --fights 10 --seed 1 --workers 1",
    "balance {b} --fights 10 --seed 1 --workers 1",
    "initiative {a}=9 {b}=3",
    "real-dice Players",
    "attack {a} {b} --dice 17",
    "amend 1 3",
    "hit {b} 30",
    "undo",
    "redo",
    "hit {b} 2d6 --ask",
    "status",
    "cancel",
    "hit {b} 2d6 --ask",
    "answer rest",
    "effect add {b} Bogged --for '3 rounds'",
    "status",
    "status {b}",
    "effect clear {b} Bogged",
    "set {b} pilot.hp=5",
    "next",
    "wait 2 rounds",
]
FINAL_COMMANDS = ["log", "log --format discord", "export encounter", "remove {b}"]


def collect_json_keys(value, path, keys_by_path, unit_names):
    """Add the keys of every object within `value` to `keys_by_path`."""
    if isinstance(value, list):
        for item in value:
            collect_json_keys(item, f"{path}[]", keys_by_path, unit_names)
    elif isinstance(value, dict):
        path += "".join(f"<{value[key]}>" for key in DISCRIMINATORS if isinstance(value.get(key), str))
        for key, item in value.items():
            key = "UNIT" if key in unit_names else re.sub(r"^-?\d+$", "NUMBER", key)
            keys_by_path[path].add(key)
            collect_json_keys(item, f"{path}.{key}", keys_by_path, unit_names)


def describe_command_output(game_id):
    """Run each command with --json in the current directory, and return the keys that it prints."""
    attacker, target = SAMPLES[game_id]
    keys_by_path = defaultdict(set)
    for template in [*SETUP_COMMANDS, *GAME_COMMANDS[game_id], *FINAL_COMMANDS]:
        line = template.format(game=game_id, a=attacker, b=target)
        process = CliRunner().invoke(app, [*shlex.split(line), "--json"], catch_exceptions=False)
        assert process.exit_code == 0, (line, process.stderr)
        collect_json_keys(json.loads(process.stdout), f"{line}: ", keys_by_path, SAMPLES[game_id])
    return keys_by_path


def collect_field_names(info, path, names_by_path):
    """Add the encoded field names and literal values of a msgspec type to `names_by_path`."""
    match info:
        case inspect.StructType():
            names = [field.encode_name for field in info.fields]
            names_by_path[path] |= {f"{i}:{n}" for i, n in enumerate(names)} if info.array_like else {*names}
            for field in info.fields:
                collect_field_names(field.type, f"{path}.{field.encode_name}", names_by_path)
        case inspect.LiteralType():
            names_by_path[path] |= set(map(str, info.values))
        case inspect.EnumType():
            names_by_path[path] |= {str(member.value) for member in info.cls}
        case inspect.UnionType():
            for member in info.types:
                if getattr(member, "tag_field", None) != "event":
                    collect_field_names(member, path, names_by_path)
        case inspect.Metadata():
            collect_field_names(info.type, path, names_by_path)
        case inspect.DictType():
            collect_field_names(info.value_type, path, names_by_path)
        case inspect.CollectionType():
            collect_field_names(info.item_type, path, names_by_path)


def describe_stored_names(game_id):
    """Return the tags, keys, ids and field names that can occur in a saved encounter."""
    game = rules.load_game(game_id)
    structs = {
        "head": records.JournalMetadata,
        "sheet": game.sheet_type,
        "state": game.unit_state_type,
        **{f"event {event.__struct_config__.tag}": event for event in get_args(AnyEvent)},
        **{f"command {name}": command for name, command in executor.get_command_types(game).items()},
    }
    names_by_path = defaultdict(set)
    for path, struct in structs.items():
        names_by_path["structs"].add(path)
        collect_field_names(inspect.type_info(struct), path, names_by_path)
    names_by_path["message keys"] = set(game.message_templates)
    for key, template in game.message_templates.items():
        names_by_path[f"message {key}"] = set(re.findall(r"{(\w+)", template.text))
    names_by_path["effect types"] = set(game.effect_types)
    names_by_path["table effects"] = set(game.table_effects)
    names_by_path["modifiable stats"] = set(game.stat_labels)
    names_by_path["scene settings"] = {setting.name for setting in game.settings}
    names_by_path["rulings"] = {f"{ruling.id}={value}" for ruling in game.rulings for value in ruling.values}
    return names_by_path


def describe_openapi(document):
    """Return each operation's parameters, statuses and JSON properties. Component names are not public."""
    names_by_path = defaultdict(set)

    def collect_properties(schema, path, references=()):
        if reference := schema.get("$ref"):
            if reference not in references:
                component = document["components"]["schemas"][reference.rpartition("/")[2]]
                collect_properties(component, path, (*references, reference))
            return
        for name, child in schema.get("properties", {}).items():
            names_by_path[path].add(name)
            collect_properties(child, f"{path}.{name}", references)
        for child in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
            if isinstance(child, dict):
                collect_properties(child, path, references)

    for route, operations in document["paths"].items():
        for method, operation in operations.items():
            path = f"{method} {route}"
            names_by_path["operations"].add(path)
            names_by_path[f"{path} parameters"] = {item["name"] for item in operation.get("parameters", ())}
            names_by_path[f"{path} statuses"] = set(operation["responses"])
            bodies = {"request": operation.get("requestBody", {}), "response": operation["responses"]["200"]}
            if route.startswith("/commands/") and route != "/commands/attack":
                del bodies["response"]  # every command has the same response schema
            for label, body in bodies.items():
                schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                collect_properties(schema, f"{path} {label}")
    return names_by_path


def write_contract(name, names_by_path):
    lines = [
        f"{path}\t{json.dumps(sorted(names))}\n" for path, names in sorted(names_by_path.items()) if names
    ]
    (DATA_DIRECTORY / f"{name}.tsv").write_text("".join(lines))


def find_missing_names(name, names_by_path):
    """Return the names of the recorded contract `name` that `names_by_path` lacks, by path."""
    rows = [line.split("\t") for line in (DATA_DIRECTORY / f"{name}.tsv").read_text().splitlines()]
    assert len(rows) > 50
    missing = {path: set(json.loads(names)) - names_by_path.get(path, set()) for path, names in rows}
    return {path: names for path, names in missing.items() if names}
