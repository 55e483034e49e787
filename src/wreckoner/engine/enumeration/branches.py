"""The possible results of a roll, with their probabilities. Equivalent results share a branch."""

from collections.abc import Iterator
from functools import lru_cache
from math import fsum
from typing import Any, Final

from msgspec.json import encode
from msgspec.structs import replace

from wreckoner.dice import Dice
from wreckoner.engine.game import IMPACT_ALL, IMPACT_NONE, Game
from wreckoner.engine.table_specs import RowSpec
from wreckoner.engine.tables import Row, Table

Branches = tuple[tuple[Any, float], ...]
IGNORED_ROW: Final = Row(RowSpec(roll="0", label="Nothing that the odds count"), 0, 0, ())
# In place of a unit's name, this marks an outcome that stands for a condition which no attack reads.
UNREAD_CONDITION: Final = "\0"
MAX_LINK_DEPTH: Final = 3  # links to other tables are flattened to this depth; deeper ones are rolled


class OutcomeProbabilities:
    """The outcomes for `unit`, each with its conditional probability given the current path."""

    def __init__(self, unit: str, probabilities: dict[str, float]) -> None:
        self.unit = unit
        self.probabilities = probabilities


def format_row_name(table: Table, row: Row) -> str:
    return f"{table.title}: {row.label or row.range_text}"


@lru_cache(maxsize=4096)
def build_band_branches(dice: Dice, boundaries: tuple[int, ...]) -> Branches:
    """Return a branch for each band of totals, with its lowest total. Each of `boundaries` starts a band."""
    bands: dict[int, tuple[int, list[float]]] = {}
    for total, probability in dice.get_outcomes():
        band_index = len([boundary for boundary in boundaries if boundary <= total])
        bands.setdefault(band_index, (total, []))[1].append(probability)
    return tuple([(total, fsum(probabilities)) for total, probabilities in bands.values()])


def _iter_terminal_rows(
    tables: dict[str, Table], table: Table, depth: int
) -> Iterator[tuple[Row, float, list[str]]]:
    """Yield each terminal row of a table roll, its probability, and the row names on its path."""
    for row, probability in table.compute_row_probabilities():
        if (
            probability
            and row.table
            and depth
            and not table.falls_through
            and not tables[row.table].falls_through
        ):
            linked_rows = _iter_terminal_rows(tables, tables[row.table], depth - 1)
            for terminal_row, linked_probability, names in linked_rows:
                yield terminal_row, probability * linked_probability, [format_row_name(table, row), *names]
        elif probability:
            yield row, probability, [format_row_name(table, row)]


def _get_impact_scope(game: Game, row: Row, has_modifying_parts: bool) -> int:
    if row.table or not row.effect:
        return IMPACT_ALL if row.table else IMPACT_NONE
    effect = game.table_effects[row.effect]
    return IMPACT_ALL if effect.can_disable_part and has_modifying_parts else effect.impact_scope


def build_row_branches(
    game: Game,
    tables: dict[str, Table],
    table: Table,
    unit_name: str,
    min_impact_scope: int,
    has_modifying_parts: bool,
    depth: int,
) -> Branches:
    """Return a (row, outcomes) branch per row of at least `min_impact_scope`, plus one for all other rows."""
    # Any row can make a later one inapplicable, which then falls through, so no row can be ignored.
    if any(
        _get_impact_scope(game, row, has_modifying_parts) >= min_impact_scope
        for other_table in tables.values()
        if other_table.falls_through
        for row in other_table.rows
    ):
        min_impact_scope = IMPACT_NONE
    can_fall_through = table.falls_through and min_impact_scope == IMPACT_NONE
    equivalent_rows: dict[object, tuple[Row, list[tuple[float, list[str]]]]] = {}
    for row, probability, names in _iter_terminal_rows(tables, table, depth):
        effective_row = (
            row if _get_impact_scope(game, row, has_modifying_parts) >= min_impact_scope else IGNORED_ROW
        )
        is_distinct = can_fall_through or effective_row is IGNORED_ROW
        key = effective_row if is_distinct else encode(replace(effective_row.spec, roll="", when={}))
        equivalent_rows.setdefault(key, (effective_row, []))[1].append((probability, names))
    branches: list[tuple[Any, float]] = []
    for row, paths in equivalent_rows.values():
        total_probability = fsum([probability for probability, _ in paths])
        conditional_probabilities: dict[str, float] = {}
        for probability, names in paths:
            for name in dict.fromkeys(names):
                conditional_probabilities[name] = (
                    conditional_probabilities.get(name, 0.0) + probability / total_probability
                )
        branches.append(
            ((row, OutcomeProbabilities(unit_name, conditional_probabilities)), total_probability)
        )
    return tuple(branches)
