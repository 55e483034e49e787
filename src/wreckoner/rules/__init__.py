"""Loads the games. Each is a subpackage that exports `GAME`, and is imported on first use."""

from functools import cache
from importlib import import_module
from pathlib import Path

from wreckoner.engine.game import Game
from wreckoner.validation.name_matching import resolve_name


@cache
def list_game_ids() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/tables.yaml"))


@cache
def load_game(id: str) -> Game:
    loaded_game: Game = import_module(f"{__name__}.{resolve_name(id, list_game_ids(), 'rule set')}").GAME
    return loaded_game
