"""Validates any file that Wreckoner reads, and summarizes its contents."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wreckoner.engine.clock import format_count
from wreckoner.engine.input_fields import index_input_fields
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_specs import HouseRules
from wreckoner.errors import Message, Refusal, format_name_list
from wreckoner.formats.foundry_tables import is_foundry_table, read_foundry_tables, unpack_records
from wreckoner.formats.houses import review_house_file
from wreckoner.formats.map_files import is_map_file, load_map_file
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.game_detection import AmbiguousGameError
from wreckoner.formats.parsing.yaml_documents import Document, parse_documents
from wreckoner.formats.sheets import read_sheets
from wreckoner.rules import list_game_ids, load_game
from wreckoner.validation.scalars import normalize_key
from wreckoner.validation.structs import get_fields_by_key

SHEETS, HOUSE, FOUNDRY, MAP = "sheets", "house rules", "Foundry tables", "map"
MAX_BUDGET_LINE_COUNT = 40
# House rules and Foundry tables contain one of these, so a file without any need not be parsed twice.
_TABLE_KEYWORDS = ("rulings", "tables", "results", "rows", "die", "foundry")


class FileValidationResult(NamedTuple):
    file: str
    holds: str
    notes: list[str]
    errors: list[Message]
    defaults: Sequence[str] = ()

    @property
    def faults(self) -> list[str]:
        """The message text of each error in `errors`."""
        return [str(error) for error in self.errors]


def detect_file_type(name: str, data: bytes) -> str:
    """Return SHEETS, HOUSE, FOUNDRY or MAP. A file of no known type is classified as SHEETS."""
    if is_map_file(name, data):
        return MAP
    try:
        text = "" if name.casefold().endswith((".csv", ".tsv")) else text_input.read_text(name, data, [])
        is_roster = len(text) > 100_000 and not any(map(text.casefold().__contains__, _TABLE_KEYWORDS))
        documents = [] if is_roster else parse_documents(name, text, [])
    except Refusal:
        return SHEETS
    records = unpack_records((part for document in documents for part in document.list_items()), "tables")
    if records and is_foundry_table(records[0]):
        return FOUNDRY
    return HOUSE if documents and _is_house_file(documents[0]) else SHEETS


def _is_house_file(document: Document) -> bool:
    """Return whether `document` is a house file, by its value types and keys that sheets do not share."""
    if not isinstance(document.data, dict) or isinstance(document.get_node("units").data, list):
        return False
    keys = set(map(normalize_key, document.data)) - {"$schema"}
    sheet_keys = {
        key
        for rules in map(load_game, list_game_ids())
        for key in index_input_fields(rules, rules.sheet_type, ())
    }
    is_sheet = bool(keys & sheet_keys - get_fields_by_key(HouseRules).keys())
    return "rulings" in keys or not (is_sheet or keys.isdisjoint(("tables", "units")))


def check_files(
    paths: Sequence[str | Path], rules: str | None = None, state: EncounterState | None = None
) -> list[FileValidationResult]:
    """Return a validation result for each file, and one for all Foundry tables, which can be cross-linked.

    If a file's game cannot be detected, the game of `state` is used.
    """
    verdicts = []
    foundry_files = []
    for path in dict.fromkeys(paths):
        name = text_input.sanitize_name(path)
        try:
            data = text_input.read_bytes(path)
            file_type = detect_file_type(name, data)
            if file_type == FOUNDRY:
                foundry_files.append((name, data))
            else:
                verdicts.append(_check_file(path, data, file_type, rules, state))
        except Refusal as refusal:
            verdicts.append(_create_failed_validation_result(name, refusal))
    if foundry_files:
        names = ", ".join(name for name, _ in foundry_files)
        try:
            tables, notes = read_foundry_tables(foundry_files)
            table_names = format_name_list(table.name for table in tables.values())
            summary = f"{format_count(len(tables), 'Foundry table')}: {table_names}"
            verdicts.append(FileValidationResult(names, summary, notes, []))
        except Refusal as refusal:
            verdicts.append(_create_failed_validation_result(names, refusal))
    return verdicts


def _check_file(
    path: str | Path, data: bytes, file_type: str, rules: str | None, state: EncounterState | None
) -> FileValidationResult:
    try:
        if file_type == MAP:
            return _check_map_file(path)
        if file_type == HOUSE:
            return _check_house_file(path, rules)
        return _check_sheets(text_input.sanitize_name(path), data, rules, state)
    except AmbiguousGameError:
        if state is None:
            raise
        return _check_file(path, data, file_type, state.game.id, state)


def _create_failed_validation_result(name: str, refusal: Refusal) -> FileValidationResult:
    return FileValidationResult(name, "", [], refusal.errors)


def _check_sheets(
    name: str, data: bytes, rules: str | None, state: EncounterState | None
) -> FileValidationResult:
    sheets = read_sheets(name, data, rules, state)
    games = "/".join(sorted({str(sheet.__struct_config__.tag) for sheet in sheets}))
    summary = (
        f"{format_count(len(sheets), f'{games} sheet')}: {format_name_list(sheet.name for sheet in sheets)}"
    )
    notes = [*sheets.warnings, *_format_budgets(sheets)]
    return FileValidationResult(name, summary if sheets else "no sheets", notes, [], sheets.routine_defaults)


def _format_budgets(sheets: Sequence[Sheet]) -> list[str]:
    """Return one line for each sheet that uses a construction resource, up to `MAX_BUDGET_LINE_COUNT`."""
    lines = []
    for sheet in sheets:
        budgets = sheet.get_budgets()
        if any(budget.used for budget in budgets.values()):
            usage = "; ".join(f"{label.lower()} {budget}" for label, budget in budgets.items())
            lines.append(f"{sheet.name}: {usage}.")
    if (omitted_count := len(lines) - MAX_BUDGET_LINE_COUNT) > 0:
        lines[MAX_BUDGET_LINE_COUNT:] = [f"And {omitted_count:,} more sheets."]
    return lines


def _check_map_file(path: str | Path) -> FileValidationResult:
    notes: list[str] = []
    spec, image = load_map_file(path, notes)
    grid = spec.create_grid()
    details = [
        f"{grid.column_count} by {grid.row_count} hexes",
        spec.scale,
        "with a picture" if image else "",
    ]
    summary = f"map {spec.name}".rstrip() + f": {', '.join(filter(None, details))}"
    return FileValidationResult(text_input.sanitize_name(path), summary, notes, [])


def _check_house_file(path: str | Path, rules: str | None) -> FileValidationResult:
    house, notes, _ = review_house_file(path, rules)
    table_count = len(house.tables) + sum(map(len, house.units.values()))
    counts = f"{format_count(len(house.rulings), 'ruling')}, {format_count(table_count, 'table')}"
    return FileValidationResult(
        text_input.sanitize_name(path), f"{house.rules} house rules: {counts}", notes, []
    )
