"""The syntax tree of a dice expression, and its canonical text."""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final
lazy from random import Random

_SUM_PRECEDENCE: Final = 1
_PRODUCT_PRECEDENCE: Final = 2
_ATOM_PRECEDENCE: Final = 3


def format_expression(
    node: ExpressionNode, for_foundry: bool = False, resize: Callable[[int], int] | None = None
) -> str:
    def format_operand(operand: ExpressionNode, min_precedence: int) -> str:
        text = format_expression(operand, for_foundry, resize)
        return f"({text})" if _get_precedence(operand, for_foundry) < min_precedence else text

    if isinstance(node, Group):
        return (
            Group(node.count, resize(node.sides), node.kept_count, node.keeps_highest).text
            if resize
            else node.text
        )
    if not isinstance(node, BinaryOperationNode):
        return str(node.low)
    if node.is_negation:
        return f"-{format_operand(node.right, _ATOM_PRECEDENCE)}"
    precedence = _SUM_PRECEDENCE if node.symbol in "+-" else _PRODUCT_PRECEDENCE
    left, right = format_operand(node.left, precedence), format_operand(node.right, precedence + 1)
    if for_foundry and node.symbol == "/":
        return f"floor({left}/{right})"
    return f"{left}{'*' if for_foundry and node.symbol == 'x' else node.symbol}{right}"


def _get_precedence(node: ExpressionNode, for_foundry: bool) -> int:
    if not isinstance(node, BinaryOperationNode) or (for_foundry and node.symbol == "/"):
        return _ATOM_PRECEDENCE
    return _SUM_PRECEDENCE if node.symbol in "+-" and not node.is_negation else _PRODUCT_PRECEDENCE


# Any, because the same four functions serve single totals and NumPy arrays of them.
OPERATORS: Final[dict[str, Callable[[Any, Any], Any]]] = {
    "+": operator.add,
    "-": operator.sub,
    "x": operator.mul,
    "/": operator.floordiv,
}


class ExpressionNode:
    """The base class of the syntax tree's nodes."""

    def __init__(self, low: int, high: int, groups: tuple[Group, ...], is_contiguous: bool) -> None:
        self.low: int = low
        self.high: int = high
        self.groups: tuple[Group, ...] = groups
        # True only where every total from low to high is sure to be attainable.
        self.is_contiguous: bool = is_contiguous

    @property
    def span(self) -> int:
        return self.high - self.low + 1

    def evaluate(self, totals: Iterator[int]) -> int:
        """Return this node's value, consuming one item of `totals` for each dice group in its subtree."""
        raise NotImplementedError


class Number(ExpressionNode):
    def __init__(self, amount: int) -> None:
        super().__init__(amount, amount, (), True)

    def evaluate(self, totals: Iterator[int]) -> int:
        return self.low


class Group(ExpressionNode):
    """A node for `count` dice with equal sides, which sums the highest or lowest `kept_count` faces."""

    def __init__(self, count: int, sides: int, kept_count: int, keeps_highest: bool) -> None:
        super().__init__(kept_count, kept_count * sides, (), True)
        self.count: int = count
        self.sides: int = sides
        self.kept_count: int = kept_count
        self.keeps_highest: bool = keeps_highest
        keep_suffix = "" if kept_count == count else f"{'kh' if keeps_highest else 'kl'}{kept_count}"
        self.text: str = f"{count}d{sides}{keep_suffix}"
        self.groups = (self,)

    def __repr__(self) -> str:
        return f"<Group {self.text}>"

    def roll(self, rng: Random) -> list[int]:
        """Return a random face value for each die, including the dropped dice."""
        return [rng.randrange(self.sides) + 1 for _ in range(self.count)]

    def sum_kept_faces(self, faces: Sequence[int]) -> int:
        """Return the sum of the kept `faces`."""
        if self.kept_count == self.count:
            return sum(faces)
        return sum(sorted(faces, reverse=self.keeps_highest)[: self.kept_count])

    def evaluate(self, totals: Iterator[int]) -> int:
        return next(totals)


class BinaryOperationNode(ExpressionNode):
    """A binary operator and its operands. A unary minus is a subtraction from zero."""

    def __init__(self, symbol: str, left: ExpressionNode, right: ExpressionNode) -> None:
        self.symbol: str = symbol
        self.left: ExpressionNode = left
        self.right: ExpressionNode = right
        self.apply: Callable[[Any, Any], Any] = OPERATORS[symbol]
        # The operands are independent and no divisor crosses zero, so the extremes are at their bounds.
        extremes = [
            self.apply(left_bound, right_bound)
            for left_bound in (left.low, left.high)
            for right_bound in (right.low, right.high)
        ]
        preserves_contiguity = symbol in "+-" or (symbol == "/" and right.span == 1)
        is_contiguous = preserves_contiguity and left.is_contiguous and right.is_contiguous
        super().__init__(min(extremes), max(extremes), left.groups + right.groups, is_contiguous)

    @property
    def is_negation(self) -> bool:
        return self.symbol == "-" and is_zero(self.left)

    def evaluate(self, totals: Iterator[int]) -> int:
        result: int = self.apply(self.left.evaluate(totals), self.right.evaluate(totals))
        return result


def is_zero(node: ExpressionNode) -> bool:
    return isinstance(node, Number) and node.low == 0
