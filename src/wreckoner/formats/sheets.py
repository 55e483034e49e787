"""Reads sheets from any supported file format. An import is atomic."""

from collections import Counter
from pathlib import Path, PurePath
from typing import NamedTuple

from wreckoner.engine import table_merging
from wreckoner.engine.game import Game
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.sheet_input import SheetParser
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Message, Refusal, ValidationError, quote_input
from wreckoner.formats.foundry_tables import is_foundry_container
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.delimited import is_delimited, read_delimited
from wreckoner.formats.parsing.game_detection import read_with_game_detection
from wreckoner.formats.parsing.grid import Grid
from wreckoner.formats.parsing.text_input import locate_error
from wreckoner.formats.parsing.yaml_documents import Document, estimate_entry_count, parse_documents
from wreckoner.formats.roster_import.documents import read_document
from wreckoner.formats.roster_import.raw_sheet import RawSheet
from wreckoner.formats.roster_import.reader import read_grids
from wreckoner.formats.roster_import.report import ColumnOverrides, ImportInference, summarize_defaults
from wreckoner.formats.roster_import.report import SheetImportResult as SheetImportResult
from wreckoner.validation.structs import FieldError
lazy from wreckoner.formats.parsing.workbooks import read_workbook


class _ParsedFile(NamedTuple):
    name: str
    grids: list[Grid]
    documents: list[Document]
    notes: list[str]


def load_sheets(
    path: str | Path,
    rules: str | None = None,
    state: EncounterState | None = None,
    columns: ColumnOverrides | None = None,
) -> SheetImportResult:
    return read_sheets(str(path), text_input.read_bytes(path), rules, state, columns)


def read_sheets(
    name: str,
    data: bytes,
    rules: str | None = None,
    state: EncounterState | None = None,
    columns: ColumnOverrides | None = None,
) -> SheetImportResult:
    """Return every sheet in a file, or raise one `Refusal` with all errors.

    A sheet's own tables are validated against `state`, if given. `columns` overrides headers.
    """
    file = _parse_file(text_input.sanitize_name(name), data)

    def parse_sheets_for_game(game_id: str | None) -> SheetImportResult:
        imported = _interpret_file(file, game_id, state, columns or {})
        if imported.errors:
            raise ValidationError(imported.errors)
        return imported

    return read_with_game_detection(file.name, data, rules, parse_sheets_for_game)


def preview_sheets(
    name: str, data: bytes, state: EncounterState, columns: ColumnOverrides | None = None
) -> SheetImportResult:
    """Like `read_sheets`, but return errors in the result's `errors`, with the valid sheets and columns."""
    try:
        file = _parse_file(text_input.sanitize_name(name), data)
        return _interpret_file(file, state.game.id, state, columns or {})
    except Refusal as refusal:
        imported = SheetImportResult()
        imported.errors = refusal.errors
        return imported


def _parse_file(name: str, data: bytes) -> _ParsedFile:
    notes: list[str] = []
    if data.startswith((text_input.ZIP_SIGNATURE, text_input.OLE_SIGNATURE)):
        return _ParsedFile(name, read_workbook(name, data, notes), [], notes)
    text = text_input.read_text(name, data, notes)
    if is_delimited(PurePath(name).suffix.casefold(), text):
        return _ParsedFile(name, [read_delimited(name, text)], [], notes)
    text_input.require_unit_count(name, estimate_entry_count(text))
    return _ParsedFile(name, [], parse_documents(name, text, notes), notes)


def _interpret_file(
    file: _ParsedFile, rules: str | None, state: EncounterState | None, columns: ColumnOverrides
) -> SheetImportResult:
    imported = SheetImportResult()
    imported.warning_lines += file.notes
    raw_sheets = read_grids(file.grids, rules, columns, imported)
    raw_sheets += [sheet for document in file.documents for sheet in read_document(document, rules, imported)]
    text_input.require_unit_count(file.name, len(raw_sheets))
    _parse_sheets(file.name, raw_sheets, state, imported)
    if not imported and not imported.errors:
        if file.documents and all(map(is_foundry_container, file.documents)):
            imported.warning_lines.append(f"{file.name}: ignored, since it is a Foundry record with no mech.")
        else:
            imported.errors.append(
                Message(
                    "no_sheets",
                    "{name}: there is no sheet in it. Use {template:command} for one to start from.",
                    name=file.name,
                )
            )
    imported.errors = list({str(error): error for error in imported.errors}.values())
    return imported


def _parse_sheets(
    name: str, raw_sheets: list[RawSheet], state: EncounterState | None, imported: SheetImportResult
) -> None:
    # A cell that could not be read is already reported, and must not also be reported as missing.
    reported_cells = {
        error.parameters["location"] for error in imported.errors if error.code == "invalid_cell"
    }
    parsers = {game: SheetParser(game) for game in dict.fromkeys(raw.game for raw in raw_sheets)}
    ignored_locations: dict[str, str] = {}
    guess_locations: dict[str, str] = {}
    guess_counts: Counter[str] = Counter()
    for raw in raw_sheets:
        if len(imported.errors) >= text_input.MAX_ERROR_COUNT:
            imported.errors.append(
                Message(
                    "too_many_errors",
                    "{location}: reading stopped here, after {max_error_count:,} errors. Correct them first.",
                    location=raw.format_location(()),
                    max_error_count=text_input.MAX_ERROR_COUNT,
                )
            )
            break
        parser = parsers[raw.game]
        try:
            sheet = parser.parse(raw.data, raw.default_side)
        except Refusal as refusal:
            raise ValidationError([locate_error(name, refusal)]) from None
        if sheet is not None:
            imported.append(sheet)
            warnings = _check_tables(sheet, raw.game, state, parser.errors) if sheet.tables else []
            imported.warning_lines += [
                f"{raw.format_location(warning.field_path)}: {warning}" for warning in warnings
            ]
        for error in parser.errors:
            location = raw.format_location(parser.get_source_path(error.field_path))
            if location not in reported_cells:
                imported.errors.append(locate_error(location, error.to_message()))
        for path in parser.ignored_paths:
            ignored_locations.setdefault(
                quote_input(path[-1]), raw.format_location(path).removeprefix(f"{name}, ")
            )
        for message in dict.fromkeys(parser.guesses):
            guess_counts[message] += 1
            if message not in guess_locations:
                guess_locations[message] = raw.format_location(())
    imported.guesses += [
        ImportInference(guess_locations[text], text, count) for text, count in guess_counts.items()
    ]
    imported.add_ignored(name, "unknown fields", (f"{key} ({at})" for key, at in ignored_locations.items()))
    imported.defaults += [usage for parser in parsers.values() for usage in summarize_defaults(name, parser)]


def _check_tables(
    sheet: Sheet, game: Game, state: EncounterState | None, errors: list[FieldError]
) -> list[FieldError]:
    """Append the errors in the sheet's own tables to `errors`, and return the warnings."""
    state = state if state and state.game is game else EncounterState(game)
    tables = table_merging.merge_tables(state.get_tables(), sheet.tables, state.rulings, ("tables",), errors)
    errors.extend(table_merging.validate_tables(tables, state.game))
    return [
        warning
        for warning in table_merging.find_unreachable_rows(tables)
        if warning.field_path[1] in sheet.tables
    ]
