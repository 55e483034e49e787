"""Merged and validated tables, with row lookup."""

from bisect import bisect_left

from wreckoner.dice import Dice, parse
from wreckoner.engine.table_specs import RowSpec


class Row:
    def __init__(self, spec: RowSpec, low: int, high: int, field_path: tuple[str | int, ...]) -> None:
        self.spec = spec
        self.low = low
        self.high = high
        self.field_path = field_path  # its location in the source, for error messages
        self.label: str = spec.label
        self.effect: str = spec.effect or ("condition" if spec.mods or spec.lasts else "")
        self.table: str = spec.table
        self.dice: Dice = parse(spec.dice or "0")
        self.amount: int = spec.amount
        self.duration_text: str = spec.lasts
        self.part: str = spec.part
        self.mods: dict[str, int] = spec.mods
        self.ruling: str = next(iter(spec.when), "")

    @property
    def range_text(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"


class Table:
    def __init__(
        self,
        name: str,
        title: str,
        dice: Dice,
        rows: list[Row],
        falls_through: bool = False,
        ruling: str = "",
    ) -> None:
        self.name = name
        self.title = title
        self.dice = dice
        self.rows = sorted(rows, key=lambda row: row.low)
        self.falls_through = falls_through
        self.ruling = ruling  # the ruling that sets its dice, if one does
        self._upper_bounds = [row.high for row in self.rows]

    def get_row(self, total: int) -> Row:
        return self.rows[bisect_left(self._upper_bounds, total)]

    def compute_row_probabilities(self) -> list[tuple[Row, float]]:
        """Return each row with its probability, which is 0 for an unreachable row."""
        outcomes = self.dice.get_outcomes()
        return [
            (row, sum(probability for total, probability in outcomes if row.low <= total <= row.high))
            for row in self.rows
        ]
