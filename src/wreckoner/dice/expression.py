"""The `Dice` class, and the cached functions that construct it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from wreckoner.dice import distribution
from wreckoner.dice.parser import parse_expression
from wreckoner.dice.syntax_tree import ExpressionNode, Group, format_expression

if TYPE_CHECKING:
    from numpy.random import Generator


class Dice:
    """A dice expression such as `2d6x10+5`, constructed by `parse` or `create_dice`. Treat it as immutable.

    Instances compare by identity, so they are fast dictionary keys; compare `text` for value equality.
    """

    def __init__(self, root: ExpressionNode) -> None:
        self._root: ExpressionNode = root
        self._outcomes: tuple[tuple[int, float], ...] = ()
        self._mean: float | None = None
        self.text: str = format_expression(root)
        self.groups: tuple[Group, ...] = root.groups
        self.low: int = root.low
        self.high: int = root.high
        self.count: int = sum(group.kept_count for group in root.groups)
        self.is_flat: bool = not root.groups

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Dice {self.text}>"

    def __reduce__(self) -> tuple[Callable[[str], Dice], tuple[str]]:
        return parse, (self.text,)

    @property
    def foundry(self) -> str:
        """The formula in Foundry VTT notation, in which `x` would explode dice and `/` would not round."""
        return format_expression(self._root, for_foundry=True)

    def evaluate(self, totals: Sequence[int]) -> int:
        """Return the value of the expression. `totals` contains the kept total of each group in `groups`."""
        if len(totals) != len(self.groups):
            raise ValueError(f"{self.text} takes {len(self.groups)} totals, not {len(totals)}")
        return self._root.evaluate(iter(totals))

    def resize_dice(self, map_sides: Callable[[int], int]) -> Dice:
        """Return this expression with `map_sides` applied to each group's number of sides."""
        return parse(format_expression(self._root, resize=map_sides))

    def mean(self) -> float:
        """Return the mean. Only division and keep need a distribution, subject to the work limit."""
        if self._mean is None:
            self._mean = distribution.compute_mean(self._root)
        return self._mean

    def get_outcomes(self) -> tuple[tuple[int, float], ...]:
        """Return each total and its probability in ascending order. Raise `Refusal` above the work limit."""
        if not self._outcomes:
            self._outcomes = distribution.compute_outcomes(self._root)
        return self._outcomes

    def get_totals(self) -> Sequence[int]:
        """Return each possible total, ascending. For sums of dice and numbers this takes constant time."""
        if self._root.is_contiguous:
            return range(self.low, self.high + 1)
        return [total for total, _ in self.get_outcomes()]

    def sample(self, generator: Generator, n: int) -> list[int]:
        """Return `n` independent random totals of the expression."""
        from wreckoner.dice.sampling import sample_totals

        results: list[int] = sample_totals(self._root, generator, n).tolist()
        return results


@lru_cache(maxsize=2048)
def parse(text: str) -> Dice:
    """Parse the dice notation `text`, or raise a `Refusal` that names the error."""
    dice = Dice(parse_expression(text))
    # Every spelling then shares one object, and the canonical text is sure to be within the limits too.
    return dice if dice.text == text else parse(dice.text)


@lru_cache(maxsize=1024)
def create_dice(count: int, sides: int) -> Dice:
    """Return an expression of `count` dice with `sides` sides, or the constant 0 if `count` is 0."""
    return parse(f"{count}d{sides}")
