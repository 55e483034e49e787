"""Converts grid rows to raw sheets that record the source cell of each value."""

import re
from collections.abc import Mapping
from itertools import groupby, islice, pairwise
from typing import Any

from msgspec import inspect

from wreckoner.engine.damage_notation import find_damage_error
from wreckoner.engine.game import Game
from wreckoner.engine.input_fields import (
    PLACEMENT_ALIASES,
    SIDE_NAMES,
    KeyPath,
    create_numeric_name_message,
    create_unrecognized_key_message,
    find_defaulted_main_fields,
    is_metadata_key,
    normalize_input_key,
)
from wreckoner.engine.measurements import append_unit
from wreckoner.errors import Message, Refusal, ValidationError, format_name_list, quote_input
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.cells import format_column_letter, is_blank, unescape_cell
from wreckoner.formats.parsing.delimited import NAME_HEADERS
from wreckoner.formats.parsing.game_detection import resolve_game
from wreckoner.formats.parsing.grid import Grid, GridRow
from wreckoner.formats.parsing.text_input import locate_error
from wreckoner.formats.parsing.yaml_documents import parse_documents
from wreckoner.formats.roster_import.columns import get_required_specs
from wreckoner.formats.roster_import.header_search import HeaderLocation, apply_overrides, find_header
from wreckoner.formats.roster_import.headers import Column, HeaderRow
from wreckoner.formats.roster_import.raw_sheet import Cells, RawSheet, RawSheetBuilder, split_items
from wreckoner.formats.roster_import.report import (
    ColumnMapping,
    ColumnOverrides,
    ImportInference,
    SheetImportResult,
)

_NAME_PATH, _COUNT_PATH = ("name",), ("count",)
_TABLE_RULE = re.compile(":?-+:?")  # the line under a Markdown table's header
_GENERIC_TITLE = re.compile(
    r"(?i)(sheet|page|tab|table|tabelle|feuille|feuil|hoja|foglio|planilha|folha|blad|ark|arkusz|list|"
    r"лист|シート|工作表|roster|units|mechs|mecha|vehicles|data)?[\s_]*[0-9]*"
)


def read_grids(
    grids: list[Grid], rules: str | None, overrides: ColumnOverrides, report: SheetImportResult
) -> list[RawSheet]:
    """Return the raw sheets of each grid that has a header, and record errors and guesses in `report`."""
    readers, skipped_names = [], []
    for grid in grids:
        game = _detect_game(grid, rules)
        own_overrides = {
            position: text for (title, position), text in overrides.items() if title == grid.worksheet
        }
        if location := find_header(grid, game, own_overrides):
            readers.append(_GridReader(grid, game, location, own_overrides, report))
        elif len(grids) > 1:
            skipped_names.append(grid.name)
        else:
            _report_missing_header(grid, game, report)
    report.warning_lines += [f"{name}: ignored, since it has no header row." for name in skipped_names]
    if readers:
        text_input.require_unit_count(readers[0].grid.name, sum(reader.count_names() for reader in readers))
    return [sheet for reader in readers for sheet in reader.read_sheets(len(readers) > 1)]


def _report_missing_header(grid: Grid, game: Game, report: SheetImportResult) -> None:
    titles = [spec.title for spec in get_required_specs(game)]
    report.errors.append(
        Message(
            "missing_header",
            "{name}: there is no header row. Above the units, name the columns: {titles:list}... Use "
            "{template:command} for a roster to start from.",
            name=grid.name,
            titles=titles,
        )
    )
    rows = grid.rows[: text_input.HEADER_SEARCH_ROW_COUNT]
    headers = max((row.cells for row in rows), key=len, default=[])
    report.columns += [
        ColumnMapping(grid.worksheet, i, text, "", False, "") for i, text in enumerate(headers)
    ]


def _find_rules_column(headers: list[str]) -> int | None:
    words = [normalize_input_key(header) for header in headers]
    return words.index("rules") if "rules" in words and NAME_HEADERS.intersection(words) else None


def _detect_game(grid: Grid, rules: str | None) -> Game:
    """Return the game specified by `rules` and by every cell of the `rules` column in `grid`."""
    for index, header in enumerate(grid.rows[: text_input.HEADER_SEARCH_ROW_COUNT]):
        if (position := _find_rules_column(header.cells)) is None:
            continue
        for row in grid.rows[index + 1 :]:
            rules_cell = row.get_cell(position)
            if (
                rules_cell != rules
                and not is_blank(rules_cell)
                and normalize_input_key(rules_cell) != "rules"
            ):
                try:
                    rules = resolve_game(rules_cell, rules).id
                except Refusal as refusal:
                    location = _format_cell_location(grid, row, position)
                    raise ValidationError([locate_error(location, refusal)]) from None
        break
    return resolve_game(None, rules)


def _format_cell_location(grid: Grid, row: GridRow, position: int) -> str:
    return f"{grid.name}, row {row.number}, column {format_column_letter(position)}"


def _is_comment_or_total(filled_cells: list[str]) -> bool:
    first = filled_cells[0]
    if first[:1] in "TtSs" and normalize_input_key(first) in ("total", "totals", "sum"):
        return all(re.fullmatch(r"[-+0-9., ]+", cell) for cell in filled_cells[1:])
    return (first.startswith(("#", "//")) and len(filled_cells) == 1) or first in ("#", "//")


class _GridReader:
    def __init__(
        self,
        grid: Grid,
        game: Game,
        location: HeaderLocation,
        overrides: Mapping[int, str],
        report: SheetImportResult,
    ) -> None:
        self.grid, self.game, self.location, self.report = grid, game, location, report
        self.header_rows = grid.rows[location.first_index : location.last_index + 1]
        self.header_cells = [row.cells for row in self.header_rows]
        self.rows = grid.rows[location.last_index + 1 :]
        serial_columns = {i: "" for i, text in enumerate(location.headers) if self._is_serial_column(i, text)}
        self.hidden_positions = grid.hidden_columns.difference(overrides)
        skipped_columns = serial_columns | dict.fromkeys(self.hidden_positions, "")
        self.header = HeaderRow(game, apply_overrides(location.headers, skipped_columns | dict(overrides)))
        self.name_position = next((c.position for c in self.header.columns if c.spec.path == _NAME_PATH), 0)
        self.rules_position = _find_rules_column(location.headers)
        self.builders: list[tuple[RawSheetBuilder, str]] = []  # each with its default side
        self.side = ""
        self.comment_rows: list[str] = []
        self.hidden_rows: list[str] = []
        self.joined_rows: list[str] = []
        self.placeholder_cells: list[str] = []

    def _list_values(self, position: int, limit: int | None = None) -> list[str]:
        values = (row.get_cell(position) for row in self.rows if not row.is_hidden)
        return list(islice((value for value in values if not is_blank(value)), limit))

    def _is_serial_column(self, position: int, header: str) -> bool:
        """Return whether a `Number` column numbers the rows consecutively, and so is not a count."""
        values = self._list_values(position) if normalize_input_key(header) in ("number", "num") else []
        numbers = [int(value) for value in values if value.isdecimal() and len(value) < 10]
        return len(numbers) > 1 and all(second == first + 1 for first, second in pairwise(numbers))

    def count_names(self) -> int:
        """Return a lower bound of the number of units, without parsing the rows."""
        return sum(
            name != self.location.headers[self.name_position]
            for name, _ in groupby(self._list_values(self.name_position))
        )

    def read_sheets(self, has_sibling_rosters: bool) -> list[RawSheet]:
        self._report_columns()
        if errors := self._validate_hidden_columns() or self._validate_header():
            self.report.errors += errors
            return []
        title = self.grid.worksheet
        is_side = normalize_input_key(title) in SIDE_NAMES or (
            has_sibling_rosters and not _GENERIC_TITLE.fullmatch(title)
        )
        self.side = title if is_side else ""
        for row in self.grid.rows[: self.location.first_index]:
            self._read_side_heading([cell for cell in row.cells if cell])
        is_hidden_unit = False
        for row in self.rows:
            if row.get_cell(self.name_position):
                is_hidden_unit = row.is_hidden
            if row.is_hidden or is_hidden_unit:
                self.hidden_rows.append(str(row.number))
            elif len(self.report.errors) < text_input.MAX_ERROR_COUNT:
                self._read_row(row)
                text_input.require_unit_count(self.grid.name, len(self.builders))
        self._report_omissions()
        return [RawSheet(self.game, b.data, b.format_location, side) for b, side in self.builders]

    def _report_columns(self) -> None:
        titles = {column.position: column.item_name or column.spec.title for column in self.header.columns}
        for position, text in enumerate(self.location.headers):
            is_guess = position in self.header.guessed_positions and text == self.header.headers[position]
            title = "rules" if position == self.rules_position else titles.get(position, "")
            example = "".join(self._list_values(position, 1))
            self.report.columns.append(
                ColumnMapping(self.grid.worksheet, position, text, title, is_guess, example)
            )
            if is_guess:
                self.report.guesses.append(
                    ImportInference(self.grid.name, f"read {quote_input(text)} as {title}.")
                )

    def _validate_hidden_columns(self) -> list[Message]:
        """Return an error for each hidden column that is the only source of a main field or a placement."""
        if not self.hidden_positions:
            return []
        visible_paths = {column.spec.path for column in self.header.columns}
        main_keys = {*self.game.vocabulary.main_fields, *PLACEMENT_ALIASES}
        return [
            Message(
                "hidden_column",
                "{location}: the column {header:quote} is hidden, and no visible column gives {title}. "
                "Unhide it, or delete it.",
                location=_format_cell_location(self.grid, self.header_rows[-1], column.position),
                header=self.location.headers[column.position],
                title=column.spec.title,
            )
            for column in HeaderRow(self.game, self.location.headers).columns
            if column.position in self.hidden_positions and column.spec.path not in visible_paths
            if column.spec.field.required or ".".join(column.spec.path) in main_keys
            if self._list_values(column.position, 1)
        ]

    def _validate_header(self) -> list[Message]:
        header, row = self.header, self.header_rows[-1]
        provided_keys = {column.spec.path[0] for column in header.columns}
        errors: dict[int, Message] = dict(header.errors)
        for position in header.unknown_positions:
            text = header.headers[position]
            if not header.errors and not is_metadata_key(text):
                defaulted_keys = find_defaulted_main_fields(
                    self.game, provided_keys, self._list_values(position, 1000)
                )
                errors |= (
                    {position: create_unrecognized_key_message(text, defaulted_keys)}
                    if defaulted_keys
                    else {}
                )
        messages = [
            locate_error(_format_cell_location(self.grid, row, i), error)
            for i, error in sorted(errors.items())
        ]
        # A variant, such as `max_hp` or `ascending_ac`, stands for the required field.
        provided_keys |= {key.partition("_")[2] for key in provided_keys}
        return messages + [
            Message(
                "missing_column",
                "{name}, row {number}: there is no {title} column. Add one.",
                name=self.grid.name,
                number=row.number,
                title=spec.title,
            )
            for spec in get_required_specs(self.game)
            if spec.path[0] not in provided_keys
        ]

    def _read_side_heading(self, filled_cells: list[str]) -> bool:
        """If the row contains only a side name, such as `Enemies`, apply that side to subsequent rows."""
        is_heading = len(filled_cells) == 1 and normalize_input_key(filled_cells[0]) in SIDE_NAMES
        if is_heading:
            self.side = filled_cells[0].rstrip(":")
        return is_heading

    def _read_row(self, row: GridRow) -> None:
        filled_cells = [cell for cell in row.cells if cell]
        if row.cells in self.header_cells or all(map(_TABLE_RULE.fullmatch, filled_cells)):
            return
        if any(row.cells[: self.name_position + 1]):
            if _is_comment_or_total(filled_cells):
                self.comment_rows.append(f"row {row.number}")
                return
            if self._read_side_heading(filled_cells):
                return
        extra_positions = range(len(self.location.headers), len(row.cells))
        if extra_positions and any(row.cells[i] for i in extra_positions if i not in self.hidden_positions):
            self.report.errors.append(
                Message(
                    "cell_past_header",
                    "{location}: {value:quote} is past the last header. Put quotes around a cell that holds a"
                    " comma, or add a header.",
                    location=_format_cell_location(self.grid, row, len(row.cells) - 1),
                    value=row.cells[-1],
                )
            )
            return
        groups = self._group_cells(row)
        unit_cells = groups.pop(((), 1), {})
        items = [
            (key[0], item)
            for key in sorted(groups)
            for item in split_items(groups[key], self.header.plural_positions)
        ]
        if not (unit_cells or items):
            return
        if not self._is_continuation(row, unit_cells, items):
            builder = RawSheetBuilder(self.grid.name, self.header.columns, row.number, unit_cells)
            self.builders.append((builder, self.side))
        elif row.inherited_columns:
            items = [
                (g, cells)
                for g, cells in items
                if any(c.position not in row.inherited_columns for _, c in cells.values())
            ]
        for group, cells in items:
            self.builders[-1][0].add_item(row.number, group, cells)

    def _group_cells(self, row: GridRow) -> dict[tuple[KeyPath, int], Cells]:
        """Group the cells of `row` by (list path, item number). Top-level fields use the key `((), 1)`."""
        groups: dict[tuple[KeyPath, int], Cells] = {}
        for column in self.header.columns:
            cell, spec = row.get_cell(column.position), column.spec
            if not cell[:1].isdigit() and is_blank(cell):
                self.placeholder_cells += (
                    [f"{format_column_letter(column.position)}{row.number}"] if cell else []
                )
                continue
            try:
                value = self._parse_cell(row, column, cell)
            except Refusal as refusal:
                location = _format_cell_location(self.grid, row, column.position)
                self.report.errors.append(
                    Message(
                        "invalid_cell",
                        "{location}: {title}: {error}",
                        location=location,
                        title=spec.title,
                        error=refusal,
                    )
                )
                value = None
            cells = groups.setdefault((spec.group, column.item_number), {})
            if column.item_name:
                cells[(*spec.group, "name")] = column.item_name, column
            cells[spec.path] = value, column
        return groups

    def _parse_cell(self, row: GridRow, column: Column, cell: str) -> Any:
        field = column.spec.field
        if column.position in row.cell_errors:
            error = (field.role == "dice" and find_damage_error(cell)) or row.cell_errors[column.position]
            raise ValidationError([error])
        text, info = unescape_cell(cell), field.type
        if isinstance(info, inspect.StrType):
            if cell.isdigit() and not field.role and len(column.spec.path) > 1:
                raise ValidationError([create_numeric_name_message(text)])
            return text
        is_float = isinstance(info, inspect.FloatType) or column.unit
        if is_float and self.grid.has_decimal_comma and re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):
            raise Refusal(
                "ambiguous_number",
                "{text:quote} could hold thousands or decimals. Remove the mark, or add a last 0.",
                text=text,
            )
        if isinstance(info, inspect.DictType) or (isinstance(info, inspect.ListType) and text[:1] == "["):
            documents = parse_documents("in the cell", text if text[:1] in "[{" else f"{{{text}}}", [])
            return documents[0].data if documents else None
        return append_unit(text, column.unit) if column.unit else text

    def _is_continuation(self, row: GridRow, unit_cells: Cells, items: list[tuple[KeyPath, Cells]]) -> bool:
        """Return whether the row only adds list items to the preceding unit."""
        if not self.builders:
            return False
        unit = self.builders[-1][0]
        conflicts = [cell for path, cell in unit_cells.items() if unit.unit_cells.get(path) != cell]
        if _NAME_PATH not in unit_cells and items and len(conflicts) == len(unit_cells) == 1:
            value, column = conflicts[0]
            self.report.errors.append(
                Message(
                    "conflicting_cell",
                    "{location}: {value:quote} differs from row {row_number}, and a unit has one {title}. "
                    "Remove it, or name a new unit.",
                    location=_format_cell_location(self.grid, row, column.position),
                    value=value,
                    row_number=unit.row_number,
                    title=column.spec.title,
                )
            )
            return True
        if conflicts:
            return False
        if _NAME_PATH not in unit_cells or self.name_position in row.inherited_columns:
            return bool(items or row.inherited_columns)
        # An exported roster gives the count and the game on the first row of each unit, and on no other.
        if (
            _COUNT_PATH in unit_cells
            and self.rules_position is not None
            and row.get_cell(self.rules_position)
        ):
            return False
        if not items or any(unit.has_item(group, cells) for group, cells in items):
            return False
        self.joined_rows.append(str(row.number))
        return True

    def _report_omissions(self) -> None:
        name, report, headers = self.grid.name, self.report, self.location.headers
        title_sides = (side for builder, side in self.builders if side and "side" not in builder.data)
        for side in dict.fromkeys(title_sides):
            report.guesses.append(
                ImportInference(name, f"read the title {quote_input(side)} as the side of its units.")
            )
        if self.joined_rows:
            message = (
                f"rows that repeat the unit above were joined to it: {format_name_list(self.joined_rows)}."
            )
            report.guesses.append(ImportInference(name, message))
        titles = (" ".join(filter(None, row.cells)) for row in self.grid.rows[: self.location.first_index])
        report.add_ignored(
            name,
            "above the header",
            (quote_input(t) for t in titles if normalize_input_key(t) not in SIDE_NAMES),
        )
        unknown_positions = [i for i in self.header.unknown_positions if i not in self.hidden_positions]
        unnamed = [
            format_column_letter(i) for i, text in enumerate(headers) if not text and self._list_values(i, 1)
        ]
        report.add_ignored(name, "columns", [*(quote_input(headers[i]) for i in unknown_positions), *unnamed])
        hidden_headers = (text for i, text in enumerate(headers) if text and i in self.hidden_positions)
        report.add_ignored(name, "hidden columns", map(quote_input, hidden_headers))
        report.add_ignored(name, "comments and totals", self.comment_rows)
        report.add_ignored(name, "hidden rows", self.hidden_rows)
        if self.placeholder_cells:
            cells = format_name_list(self.placeholder_cells)
            report.warning_lines.append(f"{name}: cells with only a dash or n/a were read as empty: {cells}.")
