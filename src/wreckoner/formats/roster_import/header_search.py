"""Finds the header of a grid, which may be below a title and may span two rows."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wreckoner.engine.game import Game
from wreckoner.engine.input_fields import normalize_input_key
from wreckoner.formats.parsing.delimited import NAME_HEADERS
from wreckoner.formats.parsing.grid import Grid, GridRow
from wreckoner.formats.parsing.text_input import HEADER_SEARCH_ROW_COUNT
from wreckoner.formats.roster_import.headers import is_known_header


class HeaderLocation(NamedTuple):
    first_index: int  # in `Grid.rows`
    last_index: int
    headers: list[str]


def apply_overrides(headers: list[str], overrides: Mapping[int, str]) -> list[str]:
    """Replace the headers at the positions in `overrides`. An empty override ignores the column."""
    return [
        (overrides[position] or f"# {header}") if position in overrides else header
        for position, header in enumerate(headers)
    ]


def find_header(grid: Grid, game: Game, overrides: Mapping[int, str]) -> HeaderLocation | None:
    rows = grid.rows[:HEADER_SEARCH_ROW_COUNT]
    scores = [_score_row(game, row, overrides) for row in rows]
    index = scores.index(max(scores)) if scores else 0
    if not scores or not scores[index]:
        return None
    for upper_index in (index, index - 1):
        if 0 <= upper_index < len(rows) - 1:
            headers = _combine_rows(grid, game, rows[upper_index], rows[upper_index + 1])
            if headers:
                return HeaderLocation(upper_index, upper_index + 1, headers)
    return HeaderLocation(index, index, rows[index].cells) if scores[index] > 1 else None


def _score_row(game: Game, row: GridRow, overrides: Mapping[int, str]) -> int:
    """Return the number of known headers, up to 3, or 0 if there is no name header."""
    headers = [new for old, new in zip(row.cells, apply_overrides(row.cells, overrides), strict=True) if old]
    if NAME_HEADERS.isdisjoint(map(normalize_input_key, headers)):
        return 0
    return min(3, sum(is_known_header(game, header) for header in headers))


def _combine_rows(grid: Grid, game: Game, upper: GridRow, lower: GridRow) -> list[str]:
    """Return the combined headers of `upper` and `lower`, or [] if they are not a two-row header."""
    filled_positions = [position for position, cell in enumerate(upper.cells) if cell]
    is_title = len(filled_positions) == 1 and not any(lower.cells[: filled_positions[0]])
    has_numbers = any(re.match(r"(?i)[-+−]?[0-9]|d[0-9]", cell) for cell in lower.cells)
    if is_title or has_numbers or upper.cells == lower.cells or lower.number != upper.number + 1:
        return []
    headers, evidence_count = [], 0
    group, group_end = "", 0
    for position in range(max(len(upper.cells), len(lower.cells))):
        top, bottom = upper.get_cell(position), lower.get_cell(position)
        if top:
            # Delimited text does not record merges, so a group heading extends to the next one.
            default_end = position if grid.column_spans else len(lower.cells)
            group, group_end = top, grid.column_spans.get((upper.number, position), default_end)
        if not bottom or bottom == top:
            headers.append(top)
            continue
        combined = f"{group} {bottom}" if group and position <= group_end else bottom
        known_headers = [text for text in (combined, bottom) if is_known_header(game, text)]
        headers.append(known_headers[0] if known_headers else combined if top else bottom)
        evidence_count += bool(known_headers) and combined != bottom
    known_count = sum(is_known_header(game, header) for header in headers)
    best_single_count = max(sum(is_known_header(game, cell) for cell in row.cells) for row in (upper, lower))
    is_uncombined = headers == lower.cells
    return headers if evidence_count and known_count >= best_single_count and not is_uncombined else []
