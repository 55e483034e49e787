"""Finds a table by name or file, and rolls it without changing an encounter."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec

from wreckoner import rules as games
from wreckoner.dice import Dice
from wreckoner.encounter.input_resolver import InputResolver
from wreckoner.encounter.storage.records import InputOptions, Question
from wreckoner.engine.events import Roll
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_merging import TableSet, normalize_table_name
from wreckoner.errors import Refusal, format_name_list, quote_input
from wreckoner.formats.checking import FOUNDRY, detect_file_type
from wreckoner.formats.foundry_tables import read_foundry_tables
from wreckoner.formats.houses import review_house_file
from wreckoner.formats.parsing import text_input
from wreckoner.formats.rolltables import RollTableSet, roll_linked_tables, shelf_of
from wreckoner.validation.name_matching import normalize_name, resolve_name


class TableSelection(NamedTuple):
    roll_tables: RollTableSet
    key: str
    notes: list[str]


class RollStep(msgspec.Struct):
    depth: int
    table: str
    dice: str
    total: int
    text: str


class TableRoll(msgspec.Struct):
    results: list[str]  # the text of each row reached
    rolls: list[Roll]
    steps: list[RollStep]


def roll_table(
    roll_tables: RollTableSet, key: str, dice: Sequence[int] = (), rng: Random | None = None
) -> TableRoll:
    """Roll the table `key` and its linked tables. Totals are taken from `dice` first, then from `rng`."""
    resolver = InputResolver(InputOptions(dice=list(dice)), rng or Random())

    def roll_expression(label: str, expression: Dice) -> int:
        questions = [
            (
                Question(
                    label=label, unit="", dice=dice_group.text, low=dice_group.low, high=dice_group.high
                ),
                dice_group,
            )
            for dice_group in expression.groups
        ]
        return expression.evaluate(
            [int(resolver.resolve_roll(question, group, False).value) for question, group in questions]
        )

    steps = [
        RollStep(rolled.depth, rolled.table.name, rolled.table.dice.text, rolled.total, rolled.text)
        for rolled in roll_linked_tables(roll_tables, key, roll_expression)
    ]
    resolver.require_dice_consumed()
    rolls = [
        Roll(answer.label, answer.dice, int(answer.value), answer.source, answer.faces)
        for answer in resolver.recorded_answers
    ]
    return TableRoll([step.text for step in steps], rolls, steps)


def find_table(
    arguments: Sequence[str], rules: str | None, get_encounter_tables: Callable[[], TableSet | None]
) -> TableSelection:
    """Return the table named in `arguments`, or the first table of the files listed in `arguments`.

    Without files, search the game `rules` if given, otherwise `get_encounter_tables()`, otherwise every game.
    """
    files = [argument for argument in arguments if is_file_name(argument)]
    names = [argument for argument in arguments if argument not in files]
    if len(names) > 1:
        raise Refusal(
            "several_table_names",
            "Name one table, not {names:list}. Put quotes around a name with spaces.",
            names=list(map(quote_input, names)),
        )
    if files:
        selection = _load_table_files(files, rules)
    else:
        tables = (
            EncounterState(games.load_game(rules)).get_tables()
            if rules
            else get_encounter_tables() or _find_bundled_tables(names[0])
        )
        selection = TableSelection(shelf_of(tables), "", [])
    if not names and not selection.key:
        raise Refusal(
            "no_own_table",
            "{file} has no table of its own. Add one of: {roll_tables:list}.",
            file=text_input.sanitize_name(files[0]),
            roll_tables=list(selection.roll_tables),
        )
    return selection._replace(key=_resolve_table_key(names[0], selection.roll_tables)) if names else selection


def is_file_name(argument: str) -> bool:
    """Return whether `argument` has the form of a file path. The file need not exist."""
    return (
        Path(argument).suffix.casefold() in (".json", ".yaml", ".yml", ".db", ".txt")
        or "/" in argument
        or "\\" in argument
    )


def _resolve_table_key(name: str, roll_tables: RollTableSet) -> str:
    keys_by_title = {normalize_name(table.name): key for key, table in reversed(list(roll_tables.items()))}
    if normalize_table_name(name) in roll_tables:
        return normalize_table_name(name)
    return keys_by_title.get(normalize_name(name)) or resolve_name(name, roll_tables, "table")


def _load_table_files(files: list[str], rules: str | None) -> TableSelection:
    contents = [(file, text_input.read_bytes(file)) for file in files]
    if len(files) > 1 or detect_file_type(*contents[0]) == FOUNDRY:
        roll_tables, notes = read_foundry_tables(contents)
        return TableSelection(roll_tables, next(iter(roll_tables)), notes)
    house, notes, tables = review_house_file(files[0], rules)
    return TableSelection(shelf_of(tables), normalize_table_name(next(iter(house.tables), "")), notes)


def _find_bundled_tables(name: str) -> TableSet:
    tables_by_game = {
        game: EncounterState(games.load_game(game)).get_tables() for game in games.list_game_ids()
    }
    exact_matches = [game for game, tables in tables_by_game.items() if normalize_table_name(name) in tables]
    matching_games = exact_matches or [
        game
        for game, tables in tables_by_game.items()
        if any(key.startswith(normalize_table_name(name)) for key in tables)
    ]
    if len(matching_games) > 1:
        raise Refusal(
            "ambiguous_table",
            "{matching_games:list} each have a table {name:quote}. Select one with {rules:field}.",
            matching_games=matching_games,
            name=name,
        )
    if not matching_games:
        available_text = "; ".join(
            f"{game}: {format_name_list(tables)}" for game, tables in tables_by_game.items()
        )
        raise Refusal(
            "unknown_table",
            "There is no table or file {name:quote}. The bundled tables are {available_text}.",
            name=name,
            available_text=available_text,
        )
    return tables_by_game[matching_games[0]]
