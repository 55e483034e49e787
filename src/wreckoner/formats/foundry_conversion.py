"""Converts Foundry tables to the table specs of a house file."""

from collections.abc import Callable
from typing import Any

from wreckoner.engine.table_merging import normalize_table_name
from wreckoner.engine.table_specs import parse_range
from wreckoner.errors import Message, Refusal, ValidationError, quote_input
from wreckoner.formats.foundry_tables import read_foundry_tables
from wreckoner.formats.parsing.text_input import locate_error
from wreckoner.formats.parsing.yaml_documents import Document, find_key
from wreckoner.formats.rolltables import (
    RollSegment,
    RollTable,
    RollTableSet,
    find_reachable_tables,
    format_range,
)
from wreckoner.validation.scalars import MAX_TEXT_LENGTH, normalize_key

FileLoader = Callable[[str], bytes]


def build_table_specs(
    roll_tables: RollTableSet, root_key: str, name: str, house_rows: list[Any], notes: list[str]
) -> dict[str, Any]:
    """Return unvalidated specs for the table `root_key`, renamed to `name`, and for its linked tables.

    `house_rows` override the rows of the root table.
    """
    names = {key: name if key == root_key else key for key in find_reachable_tables(roll_tables, root_key)}
    if list(map(normalize_table_name, names.values())).count(normalize_table_name(name)) > 1:
        raise Refusal(
            "duplicate_table_name", "a linked table is also named {name:quote}. Rename one.", name=name
        )
    return {
        names[key]: _build_table_spec(
            roll_tables[key], names[key], names, house_rows if key == root_key else [], notes
        )
        for key in names
    }


def _build_table_spec(
    table: RollTable, name: str, names: dict[str, str], house_rows: list[Any], notes: list[str]
) -> dict[str, Any]:
    overridden_ranges = [bounds for row in house_rows if (bounds := _parse_row_bounds(row))]
    segments = table.iter_segments(
        frozenset(boundary for low, high in overridden_ranges for boundary in (low, high + 1))
    )
    rows = [
        _build_row_spec(segment, name, names, notes)
        for segment in segments
        if not any(range_low <= segment.low <= range_high for range_low, range_high in overridden_ranges)
    ]
    return {
        "title": table.name,
        "die": table.dice.text,
        "rows": [*house_rows, *rows],
        "moves_on": table.moves_on,
    }


def _parse_row_bounds(row: Any) -> tuple[int, int] | None:
    """Return the range of the unvalidated `row`, or None. House validation reports invalid ranges."""
    try:
        rolls = [value for key, value in row.items() if normalize_key(key) in ("roll", "rolls", "range")]
        return parse_range(rolls[0].strip())
    except Refusal, AttributeError, IndexError:
        return None


def _build_row_spec(
    segment: RollSegment, name: str, names: dict[str, str], notes: list[str]
) -> dict[str, Any]:
    roll, results = format_range(segment.low, segment.high), segment.results
    if not results:
        return {"roll": roll, "label": "Roll again", "table": name}
    links = [names[result.link] for result in results if result.link]
    if len(links) > 1:
        raise Refusal(
            "several_links",
            "{location}: {roll} leads to {count} tables, and a house row to one. Keep one.",
            location=results[0].location,
            roll=roll,
            count=len(links),
        )
    label = "; ".join(result.text for result in results)
    if len(label) > MAX_TEXT_LENGTH:
        notes.append(f"{results[0].location}: {quote_input(label)} was cut to {MAX_TEXT_LENGTH} characters.")
        label = label[: MAX_TEXT_LENGTH - 1] + "…"
    row_fields = results[0].row_fields if len(results) == 1 else {}
    return {"label": label, **row_fields, "roll": roll, **({"table": links[0]} if links else {})}


def expand_foundry_tables(tables: Document, load_file: FileLoader, notes: list[str]) -> Any:
    """Return `tables`, with each spec that has a `foundry` key expanded from the files that it names."""
    if not isinstance(tables.data, dict):
        return tables.data
    expanded = dict(tables.data)
    errors: list[Message] = []
    for name, spec in tables.data.items():
        if not isinstance(spec, dict) or not (key := find_key(spec, "foundry")):
            continue
        source = tables.get_node(name, key)
        try:
            files = [document.data for document in source.list_items()]
            if not files or not all(isinstance(file, str) for file in files):
                raise Refusal(
                    "invalid_foundry_source",
                    "expected a file's name, or a list of them with the table to roll first.",
                )
            roll_tables, import_notes = read_foundry_tables((file, load_file(file)) for file in files)
            house_rows = [document.data for document in tables.get_node(name, "rows").list_items()]
            specs = build_table_specs(roll_tables, next(iter(roll_tables)), name, house_rows, import_notes)
        except Refusal as refusal:
            errors += [locate_error(source.format_location(), error) for error in refusal.errors]
            continue
        notes += import_notes
        overrides = {
            normalize_key(field_name): value
            for field_name, value in spec.items()
            if normalize_key(field_name) not in ("foundry", "rows")
        }
        root_spec = specs.pop(name)
        expanded[name] = {
            **{normalize_key(field_name): value for field_name, value in root_spec.items()},
            **overrides,
        }
        # A table that the house file defines overrides a linked table of the same name.
        defined_keys = set(map(normalize_table_name, expanded))
        expanded.update(
            {
                linked_name: linked_spec
                for linked_name, linked_spec in specs.items()
                if linked_name not in defined_keys
            }
        )
    if errors:
        raise ValidationError(errors)
    return expanded
