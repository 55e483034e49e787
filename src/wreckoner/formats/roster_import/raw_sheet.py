"""One unvalidated sheet, and its assembly from the cells of one or more rows."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from wreckoner.dice import parse
from wreckoner.engine.game import Game
from wreckoner.engine.input_fields import KeyPath
from wreckoner.errors import Refusal
from wreckoner.formats.parsing.cells import format_column_letter, is_blank
from wreckoner.formats.roster_import.headers import Column
from wreckoner.validation.name_matching import normalize_name
from wreckoner.validation.structs import FieldPath

type Cells = dict[KeyPath, tuple[Any, Column]]
# A comma before exactly three digits is a thousands separator.
_LIST_SEPARATOR = re.compile(r"[;\n]|,(?![0-9]{3}(?![0-9dD]))")


class RawSheet(NamedTuple):
    game: Game
    data: Any
    format_location: Callable[[FieldPath], str]  # returns the file and the line or cell of a path in `data`
    default_side: str = ""


class RawSheetBuilder:
    """Builds a sheet's data from its first row and any continuation rows."""

    def __init__(self, grid_name: str, columns: list[Column], row_number: int, unit_cells: Cells) -> None:
        self.grid_name, self.columns, self.unit_cells = grid_name, columns, unit_cells
        self.row_number = row_number
        self.data: dict[str, Any] = {}
        self._origins: dict[FieldPath, tuple[int, int]] = {(): (row_number, 1)}  # row number and item number
        self._item_keys: set[tuple[KeyPath, str]] = set()
        for path, (value, _) in unit_cells.items():
            _ensure_dict(self.data, path[:-1])[path[-1]] = value

    def add_item(self, row_number: int, group: KeyPath, cells: Cells) -> None:
        items = _ensure_dict(self.data, group[:-1]).setdefault(group[-1], [])
        item: dict[str, Any] = {}
        for path, (value, column) in cells.items():
            _ensure_dict(item, path[len(group) : -1])[path[-1]] = value
            self._origins[(*group, len(items))] = row_number, column.item_number
        items.append(item)
        self._item_keys.add(_get_item_key(group, cells))

    def has_item(self, group: KeyPath, cells: Cells) -> bool:
        return _get_item_key(group, cells) in self._item_keys

    def format_location(self, path: FieldPath) -> str:
        prefix = max((prefix for prefix in self._origins if path[: len(prefix)] == prefix), key=len)
        row_number, item_number = self._origins[prefix]
        key_path = tuple(step for step in path if isinstance(step, str))
        for column in self.columns:
            if column.item_number == item_number and key_path[: len(column.spec.path)] == column.spec.path:
                return f"{self.grid_name}, row {row_number}, column {format_column_letter(column.position)}"
        return f"{self.grid_name}, row {row_number}"


def _ensure_dict(data: dict[str, Any], path: KeyPath) -> dict[str, Any]:
    for step in path:
        data = data.setdefault(step, {})
    return data


def _get_item_key(group: KeyPath, cells: Cells) -> tuple[KeyPath, str]:
    return group, normalize_name(cells.get((*group, "name"), ("",))[0] or "")


def split_items(cells: Cells, plural_positions: set[int]) -> list[Cells]:
    """Split `cells` into list items: the cells `Laser, Cannon` and `3d8, 2d6` produce two weapons."""
    texts = {path: value for path, (value, _) in cells.items() if isinstance(value, str)}
    is_list = any(
        column.position in plural_positions
        or (column.spec.field.role == "dice" and _is_dice_list(texts.get(path, "")))
        for path, (_, column) in cells.items()
    )
    if not is_list:
        return [cells]
    lists = {path: [value.strip() for value in _LIST_SEPARATOR.split(text)] for path, text in texts.items()}
    lengths = {len(values) for values in lists.values()}
    if len(lengths) != 1 or lengths == {1} or len(texts) < len(cells):
        return [cells]
    items = [
        {
            path: (values[index], cells[path][1])
            for path, values in lists.items()
            if not is_blank(values[index])
        }
        for index in range(lengths.pop())
    ]
    return [item for item in items if item]


@lru_cache(maxsize=1024)
def _is_dice_list(text: str) -> bool:
    expressions = _LIST_SEPARATOR.split(text)
    try:
        return len(expressions) > 1 and all(parse(expression) for expression in expressions)
    except Refusal:
        return False
