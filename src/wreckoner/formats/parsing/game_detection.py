"""Detects the game of an input file."""

import re
from collections.abc import Callable

from wreckoner import rules
from wreckoner.engine.game import Game
from wreckoner.engine.resources import load_tables
from wreckoner.errors import Message, Refusal, ValidationError
from wreckoner.validation import scalars
from wreckoner.validation.structs import get_fields_by_key


class GameNotSpecifiedError(Refusal):
    """Raised when neither the file nor the caller specifies a game."""


class AmbiguousGameError(ValidationError):
    """Raised when a file specifies no game and is not valid for exactly one game."""


def resolve_game(stated_id: object, required_id: str | None) -> Game:
    """Return the game that a file declares, which must match `required_id` unless that is None."""
    if not stated_id:
        if required_id is None:
            raise GameNotSpecifiedError("game_not_specified", "No game is named. Give {rules:field}.")
        return rules.load_game(required_id)
    game_id = scalars.parse_option(stated_id, rules.list_game_ids())
    if required_id is not None and game_id != required_id:
        raise Refusal(
            "game_mismatch",
            "this is written for {game_id}, not {required_id}. Use it in an encounter of {game_id} rules.",
            game_id=game_id,
            required_id=required_id,
        )
    return rules.load_game(game_id)


def read_with_game_detection[T](
    name: str, data: bytes, required_id: str | None, read: Callable[[str | None], T]
) -> T:
    """Return `read(required_id)`. If no game is specified, use the game that best matches `data`."""
    try:
        return read(required_id)
    except GameNotSpecifiedError:
        results = {}
    refusals: dict[str, Refusal] = {}
    for game_id in rules.list_game_ids():
        try:
            results[game_id] = read(game_id)
        except Refusal as refusal:
            refusals[game_id] = refusal
    # Games share aliases, so a file can be valid for a game that it was not written for.
    best_match_id = _find_best_matching_game(data) or (next(iter(results)) if len(results) == 1 else None)
    if best_match_id is not None and best_match_id in results:
        return results[best_match_id]
    cause = "could be for several" if results else "fits none"
    choices = "|".join(rules.list_game_ids())
    message = Message(
        "ambiguous_game",
        "{name}: it names no game, and {cause}. Add 'rules' to it, or give {rules:field} {choices}.",
        name=name,
        cause=cause,
        choices=choices,
    )
    if best_match_id is None:
        raise AmbiguousGameError([message])
    message = Message(
        "likeliest_game",
        "{error} It looks most like {likeliest_id}, with the errors below.",
        error=message,
        likeliest_id=best_match_id,
    )
    raise AmbiguousGameError([message, *refusals[best_match_id].errors])


def _find_best_matching_game(data: bytes) -> str | None:
    """Return the game with the most fields, tables and rulings named in `data`, or None for a tie."""
    terms = re.findall(r"[A-Za-z][-\w ]*", data[:20_000].decode("ascii", "ignore").replace("\0", ""))
    words = set(map(scalars.normalize_key, terms))
    scores = {}
    for game in map(rules.load_game, rules.list_game_ids()):
        names = [
            *get_fields_by_key(game.sheet_type),
            *load_tables(game),
            *(r.id.partition(".")[2] for r in game.rulings),
        ]
        scores[game.id] = len(words.intersection(map(scalars.normalize_key, names)))
    best_ids = [game_id for game_id, score in scores.items() if score == max(scores.values())]
    return best_ids[0] if len(best_ids) == 1 else None
