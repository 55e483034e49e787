"""The exact probability distribution of a dice expression, as a JSON-serializable struct."""

import msgspec

from wreckoner.dice.expression import parse


class DiceOdds(msgspec.Struct, frozen=True):
    dice: str
    min: int
    max: int
    mean: float
    distribution: dict[int, float]


def odds(text: str) -> DiceOdds:
    dice = parse(text)
    distribution = dict(dice.get_outcomes())
    return DiceOdds(dice.text, dice.low, dice.high, dice.mean(), distribution)
