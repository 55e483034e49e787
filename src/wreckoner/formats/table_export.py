"""Exports a table for Foundry VTT or Roll20, preserving its probabilities."""

import json
import re
from bisect import bisect_left
from hashlib import blake2b
from itertools import accumulate
from math import prod
from typing import Any

from wreckoner.errors import Refusal
from wreckoner.formats.foundry_markup import ZERO_WIDTH_SPACE, convert_html_to_text, escape_foundry_html
from wreckoner.formats.rolltables import RollTable, RollTableSet, TableResult, find_reachable_tables

TABLE_FORMATS = ("foundry", "roll20")
FOUNDRY_VERSION = "10.291"  # Foundry upgrades older files and refuses newer ones
ROLL20_PREFIX = "Wreckoner"
MAX_COMBINATION_COUNT = 10**12  # up to this, a float probability converts to an exact combination count


def write_table(roll_tables: RollTableSet, key: str, format: str) -> str:
    if format not in TABLE_FORMATS:
        raise Refusal(
            "unknown_format",
            "A table cannot be written for {format:quote}. Choose from: {table_formats:list}.",
            format=format,
            table_formats=TABLE_FORMATS,
        )
    return (
        _write_foundry_table(roll_tables, key)
        if format == "foundry"
        else _write_roll20_tables(roll_tables, key)
    )


def _format_result(roll_tables: RollTableSet, result: TableResult) -> str:
    """Return the text of `result`. It names the linked table, because ids change on import."""
    details = [str(result.row_fields[key]) for key in ("dice", "lasts") if key in result.row_fields]
    mods = result.row_fields.get("mods")
    details += (
        [
            f"{stat} {amount:+}" if isinstance(amount, int) else f"{stat} {amount}"
            for stat, amount in mods.items()
        ]
        if isinstance(mods, dict)
        else []
    )
    details = [detail for detail in details if detail not in result.text]
    if result.link and f"roll on {roll_tables[result.link].name}" not in result.text:
        details.append(f"roll on {roll_tables[result.link].name}")
    return f"{result.text} ({', '.join(details)})" if details else result.text


def _write_foundry_table(roll_tables: RollTableSet, key: str) -> str:
    table = roll_tables[key]

    def build_row(result: TableResult) -> dict[str, Any]:
        text = escape_foundry_html(_format_result(roll_tables, result))
        row_fields = {
            "label": result.text,
            **result.row_fields,
            **({"table": result.link} if result.link else {}),
        }
        return {
            "type": 0,
            "text": text,
            "range": [result.low, result.high],
            "weight": result.high - result.low + 1,
            "drawn": False,
            "flags": {"wreckoner": {**row_fields, "written": convert_html_to_text(text)}},
        }

    document = {
        "name": table.name,
        "formula": table.dice.foundry,
        "replacement": True,
        "displayRoll": True,
        "results": [build_row(result) for result in table.results],
        "flags": {"wreckoner": {"key": key, "moves_on": table.moves_on}},
        "_stats": {"coreVersion": FOUNDRY_VERSION},
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _write_roll20_tables(roll_tables: RollTableSet, key: str) -> str:
    """Return TableExport script commands that create the table `key` and its linked tables."""
    roll_tables = _prefix_table_names(
        {table_key: roll_tables[table_key] for table_key in find_reachable_tables(roll_tables, key)}
    )
    lines = []
    for table in roll_tables.values():
        name = table.name
        lines.append(f"!import-table --{name} --show")
        for weight, results in _compute_weights(table):
            text = _escape_roll20_text("; ".join(_format_result(roll_tables, result) for result in results))
            lines.append(f"!import-table-item --{name} --{text} --{weight} --")
    return "\n".join(lines) + "\n"


def _prefix_table_names(tables: RollTableSet) -> RollTableSet:
    """Return `tables` with unique Roll20 names.

    Roll20 appends to an existing table of the same name. The prefix avoids collisions with the GM's tables,
    and its digest with exports that have other rows. A repeated import leaves the odds unchanged.
    """
    contents = [
        (
            table.name,
            table.dice.text,
            [(row.low, row.high, _format_result(tables, row)) for row in table.results],
        )
        for table in tables.values()
    ]
    prefix = f"{ROLL20_PREFIX}-{blake2b(json.dumps(contents).encode(), digest_size=3).hexdigest()}"
    renamed = {}
    used_names: set[str] = set()
    for key, table in tables.items():
        name = "-".join([prefix, *re.findall(r"\w+", table.name)])
        while name.casefold() in used_names:
            name += f"-{len(used_names) + 1}"
        used_names.add(name.casefold())
        renamed[key] = table._replace(name=name)
    return renamed


def _compute_weights(table: RollTable) -> list[tuple[int, list[TableResult]]]:
    """Return each segment's results with its Roll20 weight: the number of dice combinations in it."""
    combination_count = prod(group.sides**group.count for group in table.dice.groups)
    if combination_count > MAX_COMBINATION_COUNT:
        raise Refusal(
            "too_many_combinations",
            "{text} has too many combinations for Roll20's weights. Export it for Foundry.",
            text=table.dice.text,
        )
    totals = [total for total, _ in table.dice.get_outcomes()]
    cumulative_counts = [
        0,
        *accumulate(round(probability * combination_count) for _, probability in table.dice.get_outcomes()),
    ]
    return [
        (
            cumulative_counts[bisect_left(totals, high + 1)] - cumulative_counts[bisect_left(totals, low)],
            results,
        )
        for low, high, results in table.iter_segments()
        if results
    ]


def _escape_roll20_text(text: str) -> str:
    """Escape `text` so that Roll20's chat parses no macro, attribute, query, template or roll in it."""
    text = re.sub(r"[@%?&{](?=\{)|\}(?=\})|[#<]", rf"\g<0>{ZERO_WIDTH_SPACE}", text)
    escapes = {"[": "<%%91%%>", "]": "<%%93%%>", "--": "<%%-%%>"}
    return re.sub(r"[][]|--", lambda match: escapes[match[0]], text)
