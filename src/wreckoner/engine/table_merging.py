"""Merges house and unit tables into a game's own, and validates the result."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping

from wreckoner.dice import Dice, parse
from wreckoner.engine.game import Game
from wreckoner.engine.table_specs import ROW_ARGUMENTS, TableSpec, parse_range
from wreckoner.engine.tables import Row, Table
from wreckoner.errors import Message, Refusal
from wreckoner.validation.name_matching import find_near_miss, normalize_name, suggest_name
from wreckoner.validation.structs import FieldError, FieldPath

MAX_DICE_SPAN = 10_000
TableSet = dict[str, Table]


def normalize_table_name(name: str) -> str:
    return normalize_name(name).replace(" ", "-")


def merge_tables(
    base_tables: TableSet,
    specs: Mapping[str, TableSpec],
    rulings: Mapping[str, str],
    field_path: FieldPath,
    errors: list[FieldError],
) -> TableSet:
    """Return `base_tables` overridden by `specs`. Append each invalid override to `errors`."""
    tables = dict(base_tables)
    for name, spec in specs.items():
        key, table_path = normalize_table_name(name), (*field_path, name)
        old_table = base_tables.get(key)
        rows = [
            Row(row, *parse_range(row.roll), (*table_path, "rows", index))
            for index, row in enumerate(spec.rows)
            if all(rulings.get(ruling) == value for ruling, value in row.when.items())
        ]
        for row in rows:
            row.table, row.effect = normalize_table_name(row.table), normalize_table_name(row.effect)
        try:
            dice = _resolve_dice(name, spec, base_tables, rulings)
        except Refusal as refusal:
            errors.append(FieldError((*table_path, "die"), refusal.message))
            continue
        is_partial_override = old_table is not None and not (spec.die and spec.rows)
        if old_table and is_partial_override:
            rows += [row_slice for row in old_table.rows for row_slice in _find_uncovered_ranges(row, rows)]
        title = spec.title or (old_table.title if old_table else name)
        ruling = spec.die if spec.die in rulings else old_table.ruling if old_table and not spec.die else ""
        tables[key] = Table(
            key,
            title,
            dice,
            rows,
            spec.moves_on or bool(is_partial_override and old_table and old_table.falls_through),
            ruling,
        )
        errors.extend(_validate_coverage(tables[key], table_path))
    return tables


def _resolve_dice(name: str, spec: TableSpec, base_tables: TableSet, rulings: Mapping[str, str]) -> Dice:
    if not spec.die:
        if normalize_table_name(name) not in base_tables:
            raise Refusal(
                "unknown_base_table",
                "there is no table {name:quote} to change. {suggestion} A new table needs a die.",
                name=name,
                suggestion=suggest_name(name, base_tables),
            )
        return base_tables[normalize_table_name(name)].dice
    dice = parse(rulings.get(spec.die, spec.die))
    if dice.high - dice.low >= MAX_DICE_SPAN:
        raise Refusal(
            "table_too_large",
            "{dice} has too many totals. A table's dice span at most {limit:,}.",
            dice=dice.text,
            limit=MAX_DICE_SPAN,
        )
    return dice


def find_misspelt_tables(
    known_names: Collection[str], specs: Mapping[str, TableSpec], field_path: FieldPath
) -> list[FieldError]:
    """Return an error for each new, unreferenced table in `specs` whose name misspells a known table name."""
    linked_names = {normalize_table_name(row.table) for spec in specs.values() for row in spec.rows}
    return [
        FieldError(
            (*field_path, name),
            Message(
                "misspelt_table",
                "there is no table {name:quote} to replace. Did you mean '{intended}'?",
                name=name,
                intended=near_miss,
            ),
        )
        for name, spec in specs.items()
        if spec.die
        and normalize_table_name(name) not in linked_names
        and (near_miss := find_near_miss(name, known_names))
    ]


def _find_uncovered_ranges(old_row: Row, new_rows: list[Row]) -> Iterable[Row]:
    """Yield the ranges of `old_row` that none of `new_rows` covers."""
    low = old_row.low
    for row in sorted(new_rows, key=lambda row: row.low):
        if low < row.low and low <= old_row.high:
            yield _slice_row(old_row, low, min(old_row.high, row.low - 1))
        low = max(low, row.high + 1)
    if low <= old_row.high:
        yield _slice_row(old_row, low, old_row.high)


def _slice_row(old_row: Row, low: int, high: int) -> Row:
    row = Row(old_row.spec, low, high, old_row.field_path)
    row.table, row.effect = old_row.table, old_row.effect
    return row


def _validate_coverage(table: Table, field_path: FieldPath) -> Iterable[FieldError]:
    covered: set[int] = set()
    highest_row: Row | None = None
    for row in table.rows:
        if highest_row and row.low <= highest_row.high:
            message = Message(
                "overlapping_rows",
                "{range} overlaps {other_range} ({label:quote}). Give each total one row.",
                range=row.range_text,
                other_range=highest_row.range_text,
                label=highest_row.label,
            )
            yield FieldError((*row.field_path, "roll"), message)
        start = max(row.low, table.dice.low, highest_row.high + 1 if highest_row else row.low)
        covered.update(range(start, min(row.high, table.dice.high) + 1))
        highest_row = row if highest_row is None or row.high > highest_row.high else highest_row
    if gaps := [str(total) for total in table.dice.get_totals() if total not in covered]:
        yield FieldError(
            field_path,
            Message(
                "table_gap",
                "a gap: {dice} can roll {totals:list}, with no row. Add one.",
                dice=table.dice.text,
                totals=gaps,
            ),
        )


def is_reachable(row: Row, table: Table) -> bool:
    totals = table.dice.get_totals()
    index = bisect_left(totals, row.low)
    return index < len(totals) and totals[index] <= row.high


def validate_tables(tables: TableSet, game: Game) -> Iterable[FieldError]:
    """Yield an error for each invalid link, effect or argument in `tables`, and for each endless loop."""
    for table in tables.values():
        for row in table.rows:
            yield from _validate_row(row, tables, game)
    nonterminating_names = set(tables)
    while terminating_names := {
        name for name in nonterminating_names if _can_terminate(tables[name], nonterminating_names)
    }:
        nonterminating_names -= terminating_names
    for name in sorted(nonterminating_names):
        if rows := tables[name].rows:
            message = Message(
                "endless_loop",
                "an endless loop: every row of {name:quote} leads back to {tables:list}. "
                "Give one row an effect instead.",
                name=name,
                tables=sorted(nonterminating_names),
            )
            yield FieldError(rows[0].field_path[:-2], message)


def _can_terminate(table: Table, nonterminating_names: set[str]) -> bool:
    return any(row.table not in nonterminating_names and is_reachable(row, table) for row in table.rows)


def _validate_row(row: Row, tables: TableSet, game: Game) -> Iterable[FieldError]:
    def create_error(key: str, message: Message) -> FieldError:
        return FieldError((*row.field_path, key), message)

    def create_name_error(key: str, category: str, name: str, known_names: Iterable[str]) -> FieldError:
        template = "there is no {category} {name:quote}. {suggestion}"
        suggestion = suggest_name(name, known_names)
        return create_error(
            key, Message("unknown_row_value", template, category=category, name=name, suggestion=suggestion)
        )

    if row.table and row.table not in tables:
        yield create_name_error("table", "table", row.table, tables)
    table_effect = game.table_effects.get(row.effect)
    if row.effect and not table_effect:
        yield create_name_error("effect", "effect", row.effect, game.table_effects)
        return
    required_arguments = table_effect.required_arguments if table_effect else ()
    allowed_arguments = required_arguments + (table_effect.optional_arguments if table_effect else ())
    for key in ROW_ARGUMENTS:
        if key in required_arguments and not getattr(row.spec, key):
            yield create_error(
                key,
                Message(
                    "missing_row_argument", "the effect {effect:quote} needs it. Add it.", effect=row.effect
                ),
            )
        elif key not in allowed_arguments and getattr(row.spec, key):
            yield create_error(
                key,
                Message(
                    "unused_row_argument",
                    "this row's effect does not use it. Remove it, or name another effect.",
                ),
            )
    allowed_parts = table_effect.allowed_parts if table_effect else ()
    if row.part and allowed_parts and row.part not in allowed_parts:
        suggestion = suggest_name(row.part, allowed_parts)
        yield create_error(
            "part",
            Message(
                "unknown_row_part",
                "{name:quote} is not known. {suggestion}",
                name=row.part,
                suggestion=suggestion,
            ),
        )
    for stat in row.mods.keys() - game.stat_labels.keys():
        yield create_name_error("mods", "figure", stat, game.stat_labels)


def find_unreachable_rows(tables: TableSet) -> list[FieldError]:
    """Return a warning for each row that its table's dice cannot roll."""
    return [
        FieldError(
            (*row.field_path, "roll"),
            Message(
                "unreachable_row",
                "{dice} never rolls {range} ({label:quote}).",
                dice=table.dice.text,
                range=row.range_text,
                label=row.label,
            ),
        )
        for table in tables.values()
        for row in table.rows
        if not is_reachable(row, table)
    ]
