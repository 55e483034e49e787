"""Builds the editor's rows and their probabilities from a draft, which may have errors."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from wreckoner.engine import table_merging
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_merging import TableSet, normalize_table_name
from wreckoner.engine.table_specs import RowSpec, TableSpec, parse_range
from wreckoner.engine.tables import Row
from wreckoner.errors import Refusal
from wreckoner.formats.printing.gm_screen import describe_row_effect, format_row_probability
from wreckoner.validation.structs import FieldError, FieldPath, format_field_path, try_parse_struct
from wreckoner.web.pages.house_rules.draft import HouseRulesDraft

LAST_SORT_KEY = 1 << 40  # the sort key of a row with no roll


class EditorRow(NamedTuple):
    house_index: int | None  # the index among the draft's rows; None for an inherited row
    low: int
    roll: str
    label: str
    description: str
    probability: float | None
    errors: list[str]

    @property
    def odds(self) -> str:
        return "—" if self.probability is None else format_row_probability(self.probability)


class EditorTable(NamedTuple):
    key: str
    title: str
    dice: str
    override_status: str  # changed, replaced or new; empty if fully inherited
    rows: list[EditorRow]
    errors: list[str]  # errors that belong to no single row


def _parse_row_leniently(raw: Mapping[str, Any]) -> RowSpec:
    """Parse the row `raw`. If it is invalid, return a placeholder row that retains any valid roll."""
    errors: list[FieldError] = []
    row = try_parse_struct(RowSpec, raw, errors)
    if row is not None and not errors:
        return row
    with suppress(Refusal):
        parse_range(roll := str(raw.get("roll", "")).strip())
        return RowSpec(roll=roll, label="")
    return RowSpec(roll="", label="", when={"": "never"})


class TableViewModel:
    """The draft's tables for `unit`, or the shared tables if `unit` is empty."""

    def __init__(self, draft: HouseRulesDraft, rulings: Mapping[str, str], unit: str = "") -> None:
        self.draft = draft
        self.state = EncounterState(draft.game, {**rulings, **draft.raw.get("rulings", {})})
        self.field_path: FieldPath = ("units", unit) if unit else ("tables",)
        shared_tables = draft.raw.get("tables", {})
        self.house_tables: dict[str, Any] = (
            draft.raw.get("units", {}).get(unit, {}) if unit else shared_tables
        )
        self.base_tables = EncounterState(draft.game, dict(rulings)).get_tables()
        with suppress(Refusal):
            self.base_tables = self.state.get_tables()
        if unit:
            self.base_tables = self._merge_tables(self.base_tables, shared_tables, ("tables",))
        self.tables = self._merge_tables(self.base_tables, self.house_tables, self.field_path)
        self.names = {normalize_table_name(name): name for name in self.house_tables}
        self.keys = list(dict.fromkeys([*self.tables, *self.names]))

    def _merge_tables(
        self, base_tables: TableSet, tables: Mapping[str, Any], field_path: FieldPath
    ) -> TableSet:
        specs = {
            name: TableSpec(
                title=raw.get("title", ""),
                die=raw.get("die", ""),
                rows=[_parse_row_leniently(row) for row in raw.get("rows", [])],
                moves_on=raw.get("moves_on", False),
            )
            for name, raw in tables.items()
        }
        return table_merging.merge_tables(base_tables, specs, self.state.rulings, field_path, [])

    def get_title(self, key: str) -> str:
        return self.tables[key].title if key in self.tables else self.names.get(key, key)

    def get_spec(self, key: str) -> dict[str, Any]:
        """Return the draft's raw specification of table `key`, which is empty if `key` is undefined."""
        return self.house_tables[self.names[key]] if key in self.names else {}

    def get_override_status(self, key: str) -> str:
        if not (spec := self.get_spec(key)) and key in self.base_tables:
            return ""
        if key not in self.base_tables:
            return "new"
        return "replaced" if spec.get("die") and spec.get("rows") else "changed"

    def get_inherited_rows(self, key: str) -> list[Row]:
        rows = self.tables[key].rows if key in self.tables else []
        return [row for row in rows if row.field_path[: len(self.field_path)] != self.field_path]

    def build_table(self, key: str) -> EditorTable:
        rows = sorted(self._iter_rows(key), key=lambda row: row.low)
        field_path = (*self.field_path, self.names.get(key, key))
        errors = self._get_errors(field_path)
        dice = self.tables[key].dice.text if key in self.tables else ""
        return EditorTable(key, self.get_title(key), dice, self.get_override_status(key), rows, errors)

    def _iter_rows(self, key: str) -> Iterator[EditorRow]:
        odds = dict(self.tables[key].compute_row_probabilities()) if key in self.tables else {}
        for row in self.get_inherited_rows(key):
            yield EditorRow(None, row.low, row.range_text, row.label, self._describe_row(row), odds[row], [])
        rows_by_path = {row.field_path: row for row in odds}
        for index, raw in enumerate(self.get_spec(key).get("rows", [])):
            field_path = (*self.field_path, self.names[key], "rows", index)
            house_row = rows_by_path.get(field_path)
            condition_text = ", ".join(
                f"only if {id} is {value}" for id, value in raw.get("when", {}).items()
            )
            description = " ".join(
                filter(
                    None,
                    (
                        self._describe_row(house_row) if house_row else "",
                        condition_text and f"({condition_text})",
                    ),
                )
            )
            low, probability = (house_row.low, odds[house_row]) if house_row else (LAST_SORT_KEY, None)
            yield EditorRow(
                index,
                low,
                raw.get("roll", ""),
                raw.get("label", ""),
                description,
                probability,
                self._get_errors(field_path),
            )

    def _describe_row(self, row: Row) -> str:
        if row.table:
            return f"Roll on {self.get_title(row.table)}."
        return describe_row_effect(self.state, row) if row.effect in self.draft.game.table_effects else ""

    def _get_errors(self, field_path: FieldPath) -> list[str]:
        """Return the errors at `field_path` and its nested fields, excluding errors of list items."""
        prefix, errors = format_field_path(field_path), []
        for path, message in self.draft.get_field_errors():
            if path == prefix:
                errors.append(str(message))
            elif path.startswith(f"{prefix}.") and "[" not in (field := path[len(prefix) + 1 :]):
                errors.append(f"{field}: {message}")
        return errors
