"""Checks and choices, which a rule passes to its `RuleContext` to be resolved."""

from collections.abc import Sequence
from typing import Final

from wreckoner.dice import Dice
from wreckoner.engine.effects import Modifier
from wreckoner.engine.events import RollCategory, Verdict

FAILURE: Final = 0
SUCCESS: Final = 1
CRITICAL: Final = 2


def sum_modifiers(modifiers: Sequence[Modifier]) -> int:
    result = 0
    for _, value in modifiers:
        result += value
    return result


class Check:
    """A roll of `dice` plus `modifiers` that succeeds if it reaches `goal`.

    With `has_automatic_results`, the highest roll always succeeds and the lowest always fails.
    A success is critical if the unmodified roll is at least `critical_threshold`; with
    `requires_confirmation` it is logged as a threat. `category` selects the verdicts.
    """

    def __init__(
        self,
        label: str,
        dice: Dice,
        goal: int,
        modifiers: Sequence[Modifier] = (),
        has_automatic_results: bool = False,
        critical_threshold: int | None = None,
        category: RollCategory = RollCategory.OTHER,
        requires_confirmation: bool = False,
    ) -> None:
        self.label = label
        self.dice = dice
        self.goal = goal
        self.modifiers = modifiers
        self.category = category
        self.requires_confirmation = requires_confirmation
        self.bonus = sum_modifiers(modifiers)
        required_roll = goal - self.bonus
        self.required_roll = (
            min(max(required_roll, dice.low + 1), dice.high) if has_automatic_results else required_roll
        )
        self.critical_threshold = dice.high + 1 if critical_threshold is None else critical_threshold

    def get_result(self, natural_roll: int) -> int:
        if natural_roll < self.required_roll:
            return FAILURE
        return CRITICAL if natural_roll >= self.critical_threshold else SUCCESS

    def get_verdict(self, natural_roll: int) -> Verdict:
        result = self.get_result(natural_roll)
        if self.category is RollCategory.CONFIRMATION:
            return Verdict.NOT_CONFIRMED if result == FAILURE else Verdict.CONFIRMED
        if self.category is not RollCategory.ATTACK:
            return Verdict.FAILURE if result == FAILURE else Verdict.SUCCESS
        if result == CRITICAL:
            return Verdict.THREAT if self.requires_confirmation else Verdict.CRITICAL_HIT
        return Verdict.MISS if result == FAILURE else Verdict.HIT


class Choice:
    """A decision that the rules leave to a person, with a default for unattended play.

    The answer is one of `options`; any number of them joined by commas, with `allows_multiple`; or, with
    no options, an integer from 0 to `maximum`. With `is_minor`, the GM is prompted only in the mode `all`.
    With `is_pilot_choice`, the unit's player may answer. `reserved_names` are full names that may be
    missing from `options`, and that never match as a prefix of one.
    """

    def __init__(
        self,
        id: str,
        label: str,
        default: str,
        options: Sequence[str] = (),
        maximum: int = 0,
        allows_multiple: bool = False,
        is_minor: bool = False,
        is_pilot_choice: bool = False,
        reserved_names: Sequence[str] = (),
    ) -> None:
        self.id = id
        self.label = label
        self.default = default
        self.options = options
        self.maximum = maximum
        self.allows_multiple = allows_multiple
        self.is_minor = is_minor
        self.is_pilot_choice = is_pilot_choice
        self.reserved_names = reserved_names
