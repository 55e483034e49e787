"""Loads the tables, sample sheets and maps in a game's resource directory."""

from functools import cache
from typing import Any

import msgspec
lazy import yaml

from wreckoner.engine.game import Game
from wreckoner.engine.map_spec import MapSpec
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.table_specs import HouseRules, Tables
from wreckoner.validation.structs import parse_struct


class DemoPlacement(msgspec.Struct, frozen=True):
    hex: str
    facing: str
    values: dict[str, str] = {}  # for the `set` command


class DemoLayout(msgspec.Struct, frozen=True):
    map: str  # the name of a bundled map
    units: dict[str, DemoPlacement]


def _read_resource(game: Game, name: str) -> Any:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return yaml.load((game.resource_directory / name).read_bytes(), loader)


@cache
def load_tables(game: Game) -> Tables:
    return parse_struct(HouseRules, {"tables": _read_resource(game, "tables.yaml")}).tables


@cache
def load_samples(game: Game) -> dict[str, Sheet]:
    sheets = [parse_struct(game.sheet_type, raw) for raw in _read_resource(game, "samples.yaml")]
    return {sheet.name: sheet for sheet in sheets}


@cache
def load_maps(game: Game) -> dict[str, MapSpec]:
    specs = [parse_struct(MapSpec, raw) for raw in _read_resource(game, "maps.yaml")]
    return {spec.name: spec for spec in specs}


def load_demo_layout(game: Game) -> DemoLayout:
    return msgspec.convert(_read_resource(game, "demo.yaml"), DemoLayout)
