"""Parse dice notation into a syntax tree. Ambiguous or unsupported notation is refused.

sum     = product {("+" | "-") product}
product = signed {("x" | "*" | "/") signed}
signed  = {"+" | "-"} (dice | number | "(" sum ")" | "floor(" sum ")")
"""

import re
from typing import Final

from wreckoner.dice.limits import MAX_DICE, MAX_LENGTH, MAX_NESTING, MAX_RESULT, MAX_SIDES
from wreckoner.dice.syntax_tree import BinaryOperationNode, ExpressionNode, Group, Number, is_zero
from wreckoner.errors import Message, Refusal

_CHARACTER_TRANSLATIONS: Final = str.maketrans(
    {**dict.fromkeys("‐‑‒–—―−﹣－", "-"), **dict.fromkeys("×✕✖", "*"), "÷": "/", "＋": "+"}
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", " ")  # invisible marks that come with pasted text
)
_SCALE_BY_SUFFIX: Final = {
    **dict.fromkeys(("md", "mdc", "dd", "ddp"), "ddp"),
    **dict.fromkeys(("sd", "sdc", "dap"), "dap"),
}
_OPERAND_PATTERN: Final = re.compile(
    r"(?:(?P<count>[0-9]+) ?)?d ?(?P<sides>[0-9]+|%)(?: ?(?P<mode>k[hl]?|d[hl])(?P<some>[0-9]*))?"
    r"|[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9]| ?d ?[0-9%])|[0-9]+"
)


def parse_scale(text: str) -> str | None:
    """Return the damage scale that `text` denotes, such as "dap" for `S.D.C.`, or None if none matches."""
    return _SCALE_BY_SUFFIX.get(
        "".join(text.translate(_CHARACTER_TRANSLATIONS).lower().replace(".", "").split())
    )


def split_scale(text: str) -> tuple[str, str | None]:
    """Return `text` without a trailing damage scale, and that scale: `4D6 M.D.` gives ("4D6", "ddp")."""
    suffix_start = max(map(text.rfind, "0123456789)%")) + 1
    scale = parse_scale(text[suffix_start:]) if suffix_start else None
    return (text[:suffix_start], scale) if scale else (text, None)


def parse_expression(text: str) -> ExpressionNode:
    if len(text) > MAX_LENGTH:
        raise Refusal(
            "dice_too_long",
            "Dice {start:quote}...: longer than the limit of {limit} characters; shorten it.",
            start=text[:20],
            limit=MAX_LENGTH,
        )
    return _Parser(text).parse_input()


class _Parser:
    def __init__(self, source: str) -> None:
        self.source: str = source
        self.text: str = " ".join(source.translate(_CHARACTER_TRANSLATIONS).lower().split())
        self.position: int = 0
        self.depth: int = 0
        self.unfloored_division_count: int = 0

    def parse_input(self) -> ExpressionNode:
        if not self.text:
            raise self.create_error("dice_empty", "nothing to roll; write dice like 3d8+2, or a number")
        node = self.parse_sum()
        if self.consume_symbol(")"):
            raise self.create_error(
                "dice_unopened_parenthesis",
                "a parenthesis is closed but never opened; remove it or add its (",
            )
        remainder = self.text[self.position :]
        if remainder and parse_scale(remainder) is None:
            raise self.create_syntax_error()
        if sum(group.count for group in node.groups) > MAX_DICE:
            raise self.create_error(
                "dice_count_limit",
                "more than the limit of {limit:,} dice; roll fewer and multiply",
                limit=MAX_DICE,
            )
        return node

    def parse_sum(self) -> ExpressionNode:
        node = self.parse_product()
        while symbol := self.consume_symbol("+", "-"):
            node = self.create_operation(symbol, node, self.parse_product())
        return node

    def parse_product(self) -> ExpressionNode:
        node = self.parse_signed()
        while symbol := self.consume_symbol("x", "*", "//", "/"):
            next_character = self.text[self.position :].lstrip()[:1]
            if (symbol == "x" and next_character in "o<>=!+-)") or symbol == next_character == "*":
                self.position -= 1  # 1d6x, 1d6xo and 1d6x+2 are Foundry's exploding dice, and ** is a power
                raise self.create_syntax_error()
            self.unfloored_division_count += int(symbol == "/")
            node = self.create_operation("x" if symbol in "x*" else "/", node, self.parse_signed())
        return node

    def parse_signed(self) -> ExpressionNode:
        is_negative = False
        while sign := self.consume_symbol("+", "-"):
            is_negative = is_negative != (sign == "-")
        node = self.parse_operand()
        return self.create_operation("-", Number(0), node) if is_negative else node

    def parse_operand(self) -> ExpressionNode:
        if self.consume_symbol("("):
            return self.parse_parenthesized()
        if self.consume_symbol("floor("):
            return self.parse_floor()
        operand_match = _OPERAND_PATTERN.match(self.text, self.position)
        if not operand_match:
            raise self.create_syntax_error()
        self.position = operand_match.end()
        if operand_match["sides"]:
            return self.parse_group(operand_match)
        return self.check_bounds(Number(int(operand_match[0].replace(",", ""))))

    def parse_parenthesized(self) -> ExpressionNode:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.create_error(
                "dice_nesting_limit",
                "parentheses nest deeper than the limit of {limit}; remove some",
                limit=MAX_NESTING,
            )
        node = self.parse_sum()
        if not self.consume_symbol(")"):
            if self.position < len(self.text):
                raise self.create_syntax_error()
            raise self.create_error("dice_unclosed_parenthesis", "a parenthesis is never closed; add its )")
        self.depth -= 1
        return node

    def parse_floor(self) -> ExpressionNode:
        # Every division here rounds at once, which equals floor() only when it is the last step inside.
        outer_division_count = self.unfloored_division_count
        node = self.parse_parenthesized()
        ends_in_division = isinstance(node, BinaryOperationNode) and node.symbol == "/"
        if self.unfloored_division_count - outer_division_count > int(ends_in_division):
            raise self.create_error(
                "dice_invalid_floor",
                "floor() may hold one division, as its last step; write it like floor(3d6/2)",
            )
        self.unfloored_division_count = outer_division_count
        return node

    def parse_group(self, operand_match: re.Match[str]) -> ExpressionNode:
        count = int(operand_match["count"] or 1)
        sides = 100 if operand_match["sides"] == "%" else int(operand_match["sides"])
        if sides == 0:
            raise self.create_error(
                "dice_zero_sides", "a die cannot have zero sides; give it 1 or more (percentile dice are d%)"
            )
        if sides > MAX_SIDES:
            raise self.create_error(
                "dice_sides_limit",
                "more than the limit of {limit:,} sides; use a smaller die and multiply",
                limit=MAX_SIDES,
            )
        mode = operand_match["mode"]
        if not mode:
            return Group(count, sides, count, True) if count else Number(0)
        mode_count = int(operand_match["some"] or 1)
        kept_count = mode_count if mode.startswith("k") else count - mode_count
        if not 1 <= kept_count <= count:
            verb = "keep" if mode.startswith("k") else "drop"
            raise self.create_error(
                "dice_invalid_keep",
                "cannot {verb} {mode_count} of {count} dice; keep from one to all of those rolled",
                verb=verb,
                mode_count=mode_count,
                count=count,
            )
        return Group(count, sides, kept_count, mode in ("k", "kh", "dl"))

    def create_operation(self, symbol: str, left: ExpressionNode, right: ExpressionNode) -> ExpressionNode:
        if symbol in "+-" and isinstance(right, BinaryOperationNode) and right.is_negation:
            return self.create_operation("+" if symbol == "-" else "-", left, right.right)
        if symbol == "+" and is_zero(left):
            return right
        if symbol == "/" and right.low <= 0 <= right.high:
            raise self.create_error(
                "dice_invalid_divisor",
                "the divisor can be zero or change sign; divide by something above zero",
            )
        return self.check_bounds(BinaryOperationNode(symbol, left, right))

    def check_bounds(self, node: ExpressionNode) -> ExpressionNode:
        if max(node.high, -node.low) > MAX_RESULT:
            raise self.create_error(
                "dice_result_limit",
                "a result can pass the limit of {limit:,}; use smaller numbers",
                limit=MAX_RESULT,
            )
        return node

    def consume_symbol(self, *symbols: str) -> str:
        """Consume and return the first of `symbols` that is next in the input, or return ''."""
        if self.text.startswith(" ", self.position):
            self.position += 1
        for symbol in symbols:
            if self.text.startswith(symbol, self.position):
                self.position += len(symbol)
                return symbol
        return ""

    def create_syntax_error(self) -> Refusal:
        return self.wrap_error(describe_syntax_error(self.text, self.position))

    def create_error(self, code: str, template: str, **parameters: object) -> Refusal:
        return self.wrap_error(Message(code, template, **parameters))

    def wrap_error(self, cause: Message) -> Refusal:
        return Refusal(cause.code, "Dice {dice:quote}: {cause}.", dice=self.source, cause=cause)


_MANUAL_ROLL_HINT: Final = "roll it by hand and enter the total"

# Each pattern is tried where parsing stopped; the first match wins. They are compiled only on a refusal.
_ERROR_PATTERNS: Final = (
    (r"!|x ?(?:[-+o<>=!)]|$)|e(?![a-z])", "exploding dice are not supported; x multiplies, as in 2d6x10"),
    (r"r[roa]?(?![a-z])", f"rerolls are not supported; {_MANUAL_ROLL_HINT}"),
    (r"(?:min?|max?)(?![a-z])", f"minimums and maximums (min, max) are not supported; {_MANUAL_ROLL_HINT}"),
    (r"d ?f(?![a-z])", "Fate dice are not supported; write 4dF as 4d3-8"),
    (r"[<>=]|(?:c[sf]|f)(?![a-z])", "comparisons and success counts are not supported; give only the dice"),
    (r"[@$]", "variables are not supported; put the number in their place"),
    (r"\[\[|/r", "chat commands and inline rolls are not supported; give only the dice"),
    (r"[\[#]", "labels and comments are not supported; give only the dice"),
    (r"\{", "dice pools in braces are not supported; keep or drop within one group, as in 4d6kh3"),
    (r"\.[0-9]", "decimals are not supported; use whole numbers, as in 1d6/2 or 1d6x3/2"),
    (r",", "a comma may only mark thousands in a plain number, as in 1d6x1,000; give one roll at a time"),
    (r"\^|\*\*", "powers are not supported; multiply with x"),
    (r"%", "percentages and remainders are not supported; d% is 1d100, and half is /2"),
    (r"p[lh]?(?![a-z])", "p (drop or penetrate) is not supported; drop dice with dl or dh, as in 4d6dl1"),
    (r"(?:k[hl]?|d[hl])(?![a-z])", "one keep or drop may follow a group of dice, as in 4d6kh3"),
    (r"(?<=\))d|d ?\(", "a computed count or size of dice is not supported; write the number, as in 3d6"),
    (r"d ?[0-9%]", "dice follow dice; put + between them, or drop the lowest with dl, as in 4d6dl1"),
    (r"d ?(?![^\W_])", "the dice have no number of sides; write it after the d, as in 2d6"),
    (r"[a-z]+\(", "functions other than floor(a/b) are not supported; to halve rounding up, write (1d6+1)/2"),
    (r"[0-9(]", "an operator is missing; put +, -, x or / between the parts"),
    (r"$|[-+*x/)]", "a number or dice are missing beside an operator or parenthesis; add them or remove it"),
)


def describe_syntax_error(text: str, position: int) -> Message:
    """Return the reason why the lower-case `text` cannot be parsed at `position`."""
    for pattern, cause in _ERROR_PATTERNS:
        if re.compile(pattern).match(text, position):
            return Message("dice_syntax", cause)
    remainder = text[position:]
    if any(char.isnumeric() and not char.isascii() for char in remainder):
        return Message("dice_non_ascii_digit", "only the digits 0 to 9 are read; type the number with those")
    return Message(
        "dice_unknown_text",
        "{text:quote} is not dice notation; write dice like 3d8+2, 2d6x10 or 4d6kh3",
        text=remainder,
    )
