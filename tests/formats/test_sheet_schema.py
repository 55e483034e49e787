"""The sheet schema accepts every roster that the exporter writes."""

import jsonschema
import pytest
import yaml

from wreckoner import rules
from wreckoner.engine.resources import load_samples
from wreckoner.formats.roster_export import write_roster
from wreckoner.formats.schemas import sheet_schema
from wreckoner.formats.sheets import read_sheets

WORN_SHEET = b"""{rules: swn, name: Worn, class: light, ac: 12 descending, hp: 12/60,
    pilot: {hp: 10, current_hp: 4}, weapons: [{name: Gun, damage: 1d6, ammo: 2/6}]}"""


def test_the_schema_accepts_starting_damage_and_a_descending_ac():
    exported = yaml.safe_load(write_roster(read_sheets("worn.yaml", WORN_SHEET), "yaml"))
    assert (exported["current_hp"], exported["ac"]) == (12, "12 descending")
    validator = jsonschema.Draft202012Validator(sheet_schema("swn"))
    assert validator.is_valid(exported) and validator.is_valid(yaml.safe_load(WORN_SHEET))
    assert not validator.is_valid(exported | {"ac": "12 sideways"})
    assert not validator.is_valid(exported | {"current_armor": 3})


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_the_schema_accepts_the_exported_samples(game_id):
    samples = list(load_samples(rules.load_game(game_id)).values())
    jsonschema.validate(yaml.safe_load(write_roster(samples, "yaml")), sheet_schema(game_id))
