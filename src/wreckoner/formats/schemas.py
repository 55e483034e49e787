"""Generates JSON Schemas of a game's sheets and house files, with each field's canonical key."""

from typing import Any

import msgspec

from wreckoner import rules
from wreckoner.encounter.commands import UnitSpec
from wreckoner.engine.game import Game
from wreckoner.engine.input_fields import KeyPath, get_input_fields, get_struct_type
from wreckoner.engine.resources import load_tables
from wreckoner.engine.rulings import Ruling
from wreckoner.engine.table_specs import HouseRules, RowSpec
from wreckoner.validation.fields import get_fields

Schema = dict[str, Any]
_FRACTION = "^-?[0-9]+ ?/ ?[0-9]+$"  # the current value, then the maximum
_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def sheet_schema(game_id: str) -> Schema:
    """Return a schema that accepts one sheet, a list of sheets, or a roster with `units`."""
    sheet, definitions = _generate_schema(game_id, rules.load_game(game_id).sheet_type)
    sheet_definition = definitions[sheet["$ref"].rpartition("/")[2]]
    sheet_definition["required"] = [key for key in sheet_definition["required"] if key != "rules"]
    sheet_definition["properties"]["$schema"] = {"type": "string"}
    _, components = msgspec.json.schema_components([UnitSpec])
    sheet_definition["properties"] |= {
        key: components["UnitSpec"]["properties"][key] for key in ("side", "count", "hidden")
    }
    _add_input_fields(rules.load_game(game_id), rules.load_game(game_id).sheet_type, (), definitions)
    list_schema = {"type": "array", "items": sheet}
    roster = {
        "type": "object",
        "properties": {"rules": {"const": game_id}, "units": list_schema},
        "required": ["units"],
    }
    return {
        "$schema": _DIALECT,
        "title": f"Wreckoner {game_id} sheets",
        "anyOf": [sheet, list_schema, roster],
        "$defs": definitions,
    }


def house_schema(game_id: str) -> Schema:
    game = rules.load_game(game_id)
    house, definitions = _generate_schema(game_id, HouseRules)
    fields = definitions["HouseRules"]["properties"]
    fields["$schema"], fields["rules"]["const"] = {"type": "string"}, game_id
    fields["rulings"] = {"$ref": "#/$defs/Rulings", "description": fields["rulings"]["description"]}
    fields["tables"]["properties"] = {name: {"$ref": "#/$defs/TableSpec"} for name in load_tables(game)}
    definitions["TableSpec"]["properties"]["foundry"] = {
        "description": "Foundry RollTable files: the table itself, then any that it links to.",
        "type": ["string", "array"],
        "items": {"type": "string"},
    }
    return {"$schema": _DIALECT, "title": f"Wreckoner {game_id} house rules", **house, "$defs": definitions}


def _generate_schema(game_id: str, struct: type) -> tuple[Schema, Schema]:
    game = rules.load_game(game_id)
    (root_schema,), definitions = msgspec.json.schema_components([struct])
    for definition in definitions.values():
        definition["additionalProperties"] = False
    for item in (struct, RowSpec):
        _allow_integer_dice(item, definitions)
    ruling_schemas = {
        key: _build_ruling_schema(ruling)
        for ruling in game.rulings
        for key in (ruling.id, ruling.id.partition(".")[2])
    }
    definitions["Rulings"] = {"type": "object", "properties": ruling_schemas, "additionalProperties": False}
    row = definitions["RowSpec"]["properties"]
    row["roll"]["type"] = definitions["TableSpec"]["properties"]["die"]["type"] = ["string", "integer"]
    row["effect"]["anyOf"] = [
        {"const": key, "description": item.help} for key, item in game.table_effects.items()
    ]
    row["mods"]["propertyNames"] = {"enum": list(game.stat_labels)}
    row["when"] = {"$ref": "#/$defs/Rulings", "description": row["when"]["description"]}
    return root_schema, definitions


def _add_input_fields(game: Game, struct: type, path: KeyPath, definitions: Schema) -> None:
    """Add input-only keys and notations to the schema, such as `current_hp` and `ac: 12 descending`."""
    definition = definitions[struct.__name__]
    properties = definition["properties"]
    for field in get_input_fields(game, struct, path):
        variant, _, base_key = field.key.partition("_")
        if nested_struct := get_struct_type(field):
            _add_input_fields(game, nested_struct, (*path, field.key), definitions)
            required_keys = [nested.key for nested in get_fields(nested_struct) if nested.required]
            if required_keys == ["name"]:  # a name alone is a valid item
                definitions[nested_struct.__name__]["type"] = ["object", "string"]
        elif field.key == "sheet":  # a carried unit: its name, or its whole sheet
            properties[field.key]["type"] = ["string", "object"]
        elif field.key not in properties and base_key in properties:
            properties[field.key] = {"description": f"The {variant} value of {base_key}.", "type": "integer"}
            pattern = f"^-?[0-9]+ {variant}$" if field.key in game.vocabulary.extra_fields else _FRACTION
            _add_string_alternative(properties, base_key, pattern)


def _add_string_alternative(properties: Schema, key: str, pattern: str) -> None:
    """Extend the schema of the property `key` to accept a string that matches `pattern`."""
    schema, alternative = properties[key], {"type": "string", "pattern": pattern}
    if "anyOf" not in schema:
        annotations = {name: schema.pop(name) for name in ("description", "default") if name in schema}
        schema = properties[key] = {**annotations, "anyOf": [schema]}
    if alternative not in schema["anyOf"]:
        schema["anyOf"].append(alternative)


def _allow_integer_dice(struct: type, definitions: Schema) -> None:
    for field in get_fields(struct):
        if field.role == "dice":
            schema = definitions[struct.__name__]["properties"][field.key]
            schema.pop("anyOf", None)
            schema["type"] = ["string", "integer"]
        elif nested_struct := get_struct_type(field):
            _allow_integer_dice(nested_struct, definitions)


def _build_ruling_schema(ruling: Ruling) -> Schema:
    if ruling.bounds:
        return {
            "description": ruling.reason,
            "type": "integer",
            "minimum": ruling.bounds[0],
            "maximum": ruling.bounds[1],
        }
    numbers = [int(value) for value in ruling.values if value.isdigit()]
    # An editor that reads YAML 1.1 takes these words for booleans.
    booleans = [value in ("on", "yes") for value in ruling.values if value in ("on", "off", "yes", "no")]
    return {
        "description": ruling.reason,
        "enum": [*ruling.values, *numbers, *booleans],
        "default": ruling.default,
    }
