"""Renders the GM screen: the encounter's tables with their probabilities, and its rulings."""

import re
from typing import NamedTuple

from wreckoner.engine import event_formatting
from wreckoner.engine.state import EncounterState
from wreckoner.engine.tables import Row, Table
from wreckoner.formats.printing.templates import render_template


class PrintedTableRow(NamedTuple):
    roll_range: str
    label: str
    linked_title: str
    description: str
    odds: str
    is_house_rule: bool


class PrintedTable(NamedTuple):
    title: str
    dice: str
    moves_on: bool
    rows: tuple[PrintedTableRow, ...]


def screen_html(state: EncounterState) -> str:
    """Return the screen for `state`. Pass `EncounterState(game)` for a game without house rules."""
    shared_tables = {key: _build_printed_table(state, state.get_tables(), key) for key in state.get_tables()}
    units_by_table: dict[PrintedTable, list[str]] = {}
    for unit in state.units:
        tables = state.get_tables(unit)
        for key in tables if tables is not state.get_tables() else ():
            if (printed_table := _build_printed_table(state, tables, key)) != shared_tables.get(key):
                units_by_table.setdefault(printed_table, []).append(unit.name)
    all_tables = [*((printed_table, []) for printed_table in shared_tables.values()), *units_by_table.items()]
    return render_template(
        "screen.html",
        state=state,
        tables=all_tables,
        row_count=sum(len(printed_table.rows) for printed_table, _ in all_tables),
    )


def _build_printed_table(state: EncounterState, tables: dict[str, Table], key: str) -> PrintedTable:
    table = tables[key]
    rows = tuple(
        PrintedTableRow(
            row.range_text.replace("-", "–") if row.low >= 0 else row.range_text,
            row.label,
            tables[row.table].title if row.table else "",
            describe_row_effect(state, row),
            format_row_probability(probability),
            row.field_path[0] != state.game.id,
        )
        for row, probability in table.compute_row_probabilities()
    )
    return PrintedTable(table.title, table.dice.text, table.falls_through, rows)


def format_row_probability(probability: float) -> str:
    if not probability:
        return "never"
    return "<0.1%" if probability < 0.001 else f"{round(probability * 100, 1):g}%"


def describe_row_effect(state: EncounterState, row: Row) -> str:
    """Return the help of `row.effect` with the row's arguments substituted, then any other arguments."""
    if not row.effect:
        return ""
    help = "" if row.effect == "condition" else state.game.table_effects[row.effect].help
    arguments = {
        "dice": row.spec.dice,
        "amount": str(row.amount or ""),
        "lasts": row.duration_text,
        "part": row.part,
    }
    text = re.sub(
        r", or `(\w+): (\w+)`,",
        lambda match: f", or {match[2]}," * (arguments.get(match[1]) == match[2]),
        help,
    )
    text = re.sub(r"`(\w+)`", lambda match: arguments.get(match[1]) or match[1], text)
    details = [event_formatting.format_stat_changes(state.game, row.mods)]
    details += [
        f"{'for ' * (name == 'lasts')}{value}"
        for name, value in arguments.items()
        if value and f"`{name}" not in help
    ]
    details_text = ", ".join(filter(None, details))
    return f"{text.removesuffix('.')} ({details_text})." if text and details_text else text or details_text
