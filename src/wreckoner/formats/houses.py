"""Reads house rules and validates them against their game."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from wreckoner.engine import table_merging
from wreckoner.engine.game import Game
from wreckoner.engine.resources import load_tables
from wreckoner.engine.rulings import parse_rulings
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_merging import TableSet, normalize_table_name
from wreckoner.engine.table_specs import HouseRules, Tables
from wreckoner.errors import Message, Refusal, ValidationError, quote_input
from wreckoner.formats.foundry_conversion import FileLoader, build_table_specs, expand_foundry_tables
from wreckoner.formats.foundry_tables import is_foundry_table, link_tables, unpack_records
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.game_detection import (
    GameNotSpecifiedError,
    read_with_game_detection,
    resolve_game,
)
from wreckoner.formats.parsing.text_input import locate_line_error
from wreckoner.formats.parsing.yaml_documents import Document, read_documents
from wreckoner.validation.scalars import normalize_key
from wreckoner.validation.structs import FieldError, FieldPath, try_parse_struct


class HouseRulesReview(NamedTuple):
    house: HouseRules
    notes: list[str]  # warnings, such as a row that cannot be rolled
    tables: TableSet  # the bundled tables merged with those of `house`


def load_house(path: str | Path, rules: str | None = None) -> HouseRules:
    return review_house_file(path, rules).house


def read_house(
    name: str, data: bytes, rules: str | None = None, attached: Mapping[str, bytes] = {}
) -> HouseRules:
    return review_house(name, data, rules, attached).house


def review_house_file(path: str | Path, rules: str | None = None) -> HouseRulesReview:
    """Validate the house file at `path`. Foundry file paths are resolved relative to its directory."""

    def load_file(file: str) -> bytes:
        return text_input.read_bytes(Path(path).parent / file)

    return _parse_house_rules(str(path), text_input.read_bytes(path), rules, load_file)


def review_house(
    name: str, data: bytes, rules: str | None = None, attached: Mapping[str, bytes] = {}
) -> HouseRulesReview:
    """Validate the house rules in `data` without file I/O. Referenced Foundry files come from `attached`."""

    def load_file(file: str) -> bytes:
        if file not in attached:
            raise Refusal(
                "missing_attachment",
                "the file {file:quote} is not attached to these rules. Attach it.",
                file=file,
            )
        return attached[file]

    return _parse_house_rules(name, data, rules, load_file)


def _parse_house_rules(name: str, data: bytes, rules: str | None, load_file: FileLoader) -> HouseRulesReview:
    name = text_input.sanitize_name(name)
    notes: list[str] = []
    documents = read_documents(name, data, notes)
    if not documents:
        raise Refusal(
            "empty_house_file",
            "{name}: it is empty. House rules begin with 'rules:', then 'rulings:' or 'tables:'.",
            name=name,
        )
    records = unpack_records((record for document in documents for record in document.list_items()), "tables")
    if records and all(map(is_foundry_table, records)):
        roll_tables = link_tables(records, notes).roll_tables
        root_key = next(iter(roll_tables))
        raw: Any = {
            "name": roll_tables[root_key].name,
            "tables": build_table_specs(roll_tables, root_key, root_key, [], notes),
        }
    elif len(documents) > 1:
        raise Refusal(
            "several_documents",
            "{location}: a second document begins. House rules are one: remove the ---.",
            location=documents[1].format_location(),
        )
    else:
        raw = _extract_raw_data(documents[0], load_file, notes)
    return read_with_game_detection(
        name,
        data,
        rules,
        lambda requested_game_id: _validate_house(documents[0], raw, requested_game_id, notes),
    )


def _extract_raw_data(document: Document, load_file: FileLoader, notes: list[str]) -> Any:
    if not isinstance(document.data, dict):
        return document.data
    raw = {key: value for key, value in document.data.items() if key != "$schema"}
    for key, value in raw.items():
        if normalize_key(key) == "tables":
            raw[key] = expand_foundry_tables(document.get_node(key), load_file, notes)
        elif normalize_key(key) == "units" and isinstance(value, dict):
            raw[key] = {
                unit: expand_foundry_tables(document.get_node(key, unit), load_file, notes) for unit in value
            }
    return raw


def _validate_house(
    document: Document, raw: Any, requested_game_id: str | None, notes: list[str]
) -> HouseRulesReview:
    try:
        game = resolve_game(document.get_node("rules").data, requested_game_id)
    except GameNotSpecifiedError:
        raise
    except Refusal as refusal:
        raise ValidationError(
            [locate_line_error(document.name, document.get_node("rules").line, refusal)]
        ) from None
    errors: list[FieldError] = []
    house = try_parse_struct(HouseRules, raw, errors)
    if house is None:
        provided = document.get_node("rulings").data
        _parse_rulings(game, provided if isinstance(provided, dict) else {}, ("rulings",), errors)
        raise ValidationError(_locate_errors(document, errors))
    if len(house.tables) + sum(map(len, house.units.values())) > text_input.MAX_TABLE_COUNT:
        raise Refusal(
            "too_many_tables",
            "{name}: over {max_table_count} tables. Keep only those that you use.",
            name=document.name,
            max_table_count=text_input.MAX_TABLE_COUNT,
        )
    house = replace(
        house,
        rules=game.id,
        rulings=_parse_rulings(game, house.rulings, ("rulings",), errors),
        tables=_normalize_row_conditions(game, house.tables, ("tables",), errors),
        units={
            unit: _normalize_row_conditions(game, unit_tables, ("units", unit), errors)
            for unit, unit_tables in house.units.items()
        },
    )
    state = EncounterState(game, house.rulings, house)
    shared_tables = state.build_tables(None, errors)
    errors += table_merging.find_misspelt_tables(load_tables(game), house.tables, ("tables",))
    warnings = [
        *table_merging.find_unreachable_rows(shared_tables),
        *_find_unused_tables(game, shared_tables, house.tables, ("tables",)),
    ]
    for unit, unit_tables in filter(lambda item: item[1], house.units.items()):
        merged_tables = table_merging.merge_tables(
            shared_tables, unit_tables, state.rulings, ("units", unit), errors
        )
        errors.extend(table_merging.validate_tables(merged_tables, game))
        errors += table_merging.find_misspelt_tables(shared_tables, unit_tables, ("units", unit))
        warnings += [
            *table_merging.find_unreachable_rows(merged_tables),
            *_find_unused_tables(game, merged_tables, unit_tables, ("units", unit)),
        ]
    if errors:
        raise ValidationError(_locate_errors(document, errors))
    overridden_keys = set(map(normalize_table_name, house.tables))
    house_warnings = (
        item for item in warnings if item.field_path[0] != game.id or item.field_path[1] in overridden_keys
    )
    warning_notes = [str(warning) for warning in _locate_errors(document, house_warnings)]
    return HouseRulesReview(house, notes + warning_notes, shared_tables)


def _locate_errors(document: Document, errors: Iterable[FieldError]) -> list[Message]:
    """Return `errors` sorted by line. An error in a bundled table is reported at its override's line."""
    located_by_text: dict[str, tuple[int, Message]] = {}
    for error in errors:
        if (
            error.field_path[:1] not in ((), ("tables",), ("units",))
            and document.get_node(error.field_path[0]).data is None
        ):
            field_path = (
                ("tables", *error.field_path[1:2]) if document.get_node("tables").data else ("rulings",)
            )
        else:
            field_path = error.field_path
        line = document.get_node(*field_path).line
        message = locate_line_error(document.name, line, error.to_message())
        located_by_text[str(message)] = line, message
    return [message for _, message in sorted(located_by_text.values(), key=lambda item: item[0])]


def _parse_rulings(
    game: Game, provided: Mapping[str, Any], field_path: FieldPath, errors: list[FieldError]
) -> dict[str, str]:
    rulings: dict[str, str] = {}
    for key, value in provided.items():
        try:
            ruling = parse_rulings(game.rulings, {key: value})
            if ruling.keys() & rulings.keys():
                raise Refusal("duplicate_ruling", "this ruling is given twice. Keep one.")
            rulings.update(ruling)
        except Refusal as refusal:
            errors.append(FieldError((*field_path, quote_input(key)[1:-1]), refusal.message))
    return rulings


def _normalize_row_conditions(
    game: Game, tables: Tables, field_path: FieldPath, errors: list[FieldError]
) -> Tables:
    """Return `tables` with full ruling ids in each row's `when`. Append unknown rulings to `errors`."""
    return {
        name: replace(
            spec,
            rows=[
                replace(
                    row,
                    when=_parse_rulings(game, row.when, (*field_path, name, "rows", index, "when"), errors),
                )
                for index, row in enumerate(spec.rows)
            ],
        )
        for name, spec in tables.items()
    }


def _find_unused_tables(
    game: Game, merged_tables: TableSet, tables: Tables, field_path: FieldPath
) -> Iterable[FieldError]:
    bundled_keys = list(map(normalize_table_name, load_tables(game)))
    used_keys = {
        *bundled_keys,
        *(row.table for table in merged_tables.values() for row in table.rows if row.table != table.name),
    }
    for name in tables:
        if normalize_table_name(name) not in used_keys:
            message = Message(
                "unused_table",
                "nothing leads to this table, so play never rolls it. Link to it from a row, or name it "
                "after one of: {bundled_keys:list}.",
                bundled_keys=bundled_keys,
            )
            yield FieldError((*field_path, name), message)
