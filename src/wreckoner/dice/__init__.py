"""Dice notation, rolling and exact distributions."""

from wreckoner.dice.expression import Dice, create_dice, parse
from wreckoner.dice.parser import parse_scale, split_scale
from wreckoner.dice.syntax_tree import Group

__all__ = ["Dice", "Group", "create_dice", "parse", "parse_scale", "split_scale"]
