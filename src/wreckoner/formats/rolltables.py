"""Tables whose results are text only: imported Foundry tables, and game tables converted for export."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any, Final, NamedTuple

import msgspec

from wreckoner.dice import Dice
from wreckoner.engine.tables import Row, Table
from wreckoner.errors import Refusal, quote_input

MAX_ROLL_COUNT: Final = 10_000


class TableResult(NamedTuple):
    low: int
    high: int
    text: str
    link: str = ""  # the key of the table that is rolled next
    row_fields: dict[str, Any] = {}  # the typed effect and its arguments, if converted from a `Row`
    location: str = ""


def format_range(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


class RollSegment(NamedTuple):
    """A range of totals with the same results: none in a gap, several where rows overlap."""

    low: int
    high: int
    results: list[TableResult]


class RollTable(NamedTuple):
    name: str
    dice: Dice
    results: list[TableResult]
    moves_on: bool = False

    def get_results(self, total: int) -> list[TableResult]:
        return [result for result in self.results if result.low <= total <= result.high]

    def iter_segments(self, split_points: frozenset[int] = frozenset()) -> Iterator[RollSegment]:
        """Yield the rollable segments in ascending order. Each of `split_points` also starts a segment."""
        low, end = self.dice.low, self.dice.high + 1
        boundaries = {
            low,
            end,
            *split_points,
            *(
                boundary
                for table_result in self.results
                for boundary in (table_result.low, table_result.high + 1)
            ),
        }
        pending = sorted(enumerate(self.results), key=lambda item: item[1].low, reverse=True)
        active_results: list[tuple[int, TableResult]] = []
        for start, stop in pairwise(sorted(boundary for boundary in boundaries if low <= boundary <= end)):
            while pending and pending[-1][1].low <= start:
                active_results.append(pending.pop())
            active_results = [item for item in active_results if item[1].high >= start]
            if self.can_roll(start, stop - 1):
                yield RollSegment(start, stop - 1, [result for _, result in sorted(active_results)])

    def can_roll(self, low: int, high: int) -> bool:
        totals = self.dice.get_totals()
        index = bisect_left(totals, low)
        return index < len(totals) and totals[index] <= high


RollTableSet = Mapping[str, RollTable]


class RolledResult(NamedTuple):
    depth: int
    table: RollTable
    total: int
    text: str


def shelf_of(tables: Mapping[str, Table]) -> dict[str, RollTable]:
    """Convert a game's `tables` to roll tables with the same keys."""
    return {
        key: RollTable(
            table.title, table.dice, [_convert_row(row) for row in table.rows], table.falls_through
        )
        for key, table in tables.items()
    }


def _convert_row(row: Row) -> TableResult:
    row_fields = {
        key: value for key, value in msgspec.to_builtins(row.spec).items() if key not in ("roll", "when")
    }
    return TableResult(row.low, row.high, row.label, row.table, row_fields)


def find_reachable_tables(roll_tables: RollTableSet, key: str) -> list[str]:
    """Return `key`, then the key of every table that it links to directly or indirectly."""
    keys, visited = [key], {key, ""}
    for current_key in keys:
        for result in roll_tables[current_key].results:
            if result.link not in visited:
                visited.add(result.link)
                keys.append(result.link)
    return keys


def find_nonterminating_tables(roll_tables: RollTableSet) -> list[str]:
    """Return the keys of the tables on which no sequence of rolls terminates."""
    link_sets = {
        key: {
            frozenset(table_result.link for table_result in segment.results)
            for segment in table.iter_segments()
            if segment.results
        }
        for key, table in roll_tables.items()
    }
    remaining = set(roll_tables)
    while terminating := {
        key for key in remaining if any(remaining.isdisjoint(links) for links in link_sets[key])
    }:
        remaining -= terminating
    return [key for key in roll_tables if key in remaining]


def roll_linked_tables(
    roll_tables: RollTableSet, key: str, roll_dice: Callable[[str, Dice], int]
) -> list[RolledResult]:
    """Roll the table `key` and follow its links. As in Foundry, a total in a gap is rolled again."""
    rolled_results: list[RolledResult] = []
    pending: list[tuple[str | RolledResult, int]] = [(key, 0)]
    for _ in range(MAX_ROLL_COUNT):
        if not pending:
            return rolled_results
        step, depth = pending.pop()
        if isinstance(step, RolledResult):
            rolled_results.append(step)
            continue
        table = roll_tables[step]
        total = roll_dice(table.name, table.dice)
        results = table.get_results(total)
        next_steps: list[tuple[str | RolledResult, int]] = [] if results else [(step, depth)]
        for result in results:
            next_steps.append((RolledResult(depth, table, total, result.text), depth))
            next_steps += [(result.link, depth + 1)] if result.link else []
        pending += reversed(next_steps)
    names = [
        quote_input(roll_tables[table_key].name) for table_key in find_reachable_tables(roll_tables, key)
    ]
    raise Refusal(
        "too_many_rolls",
        "No result after {max_roll_count:,} steps on {names:list}. Fill the gaps, or make loops end sooner.",
        max_roll_count=MAX_ROLL_COUNT,
        names=names,
    )
