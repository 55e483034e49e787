"""Runs dice rolls and calculator commands without an encounter."""

from collections.abc import Mapping
from random import Random

from wreckoner.dice import parse
from wreckoner.encounter import executor
from wreckoner.encounter.handlers import settings
from wreckoner.encounter.input_resolver import InputResolver
from wreckoner.encounter.result import Result, build_result
from wreckoner.encounter.storage.records import InputOptions, JournalEntry, Question
from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import DiceRolled, Roll
from wreckoner.engine.game import Game
from wreckoner.engine.state import EncounterState


def run_calculator(
    game: Game, command: Command, input_options: InputOptions, rulings: Mapping[str, object]
) -> Result:
    """Run the calculator `command`. No state is stored, so it cannot be suspended for input."""
    state = EncounterState(game)
    settings.apply_house_rules(RuleContext(state), state.house, rulings)
    entry = executor.execute_command(
        state, command, InputOptions(dice=input_options.dice, choose=input_options.choose), Random()
    )
    assert isinstance(entry, JournalEntry)
    return build_result(game, entry)


def roll_expression(expression: str, input_options: InputOptions) -> DiceRolled:
    """Roll `expression`, using the totals in `input_options.dice` first."""
    dice, resolver = parse(expression), InputResolver(InputOptions(dice=input_options.dice), Random())
    rolls = []
    for group in dice.groups:
        answer = resolver.resolve_roll(
            Question(label="Roll", unit="", dice=group.text), group, uses_real_dice=False
        )
        rolls.append(Roll(answer.label, answer.dice, int(answer.value), answer.source, answer.faces))
    resolver.require_dice_consumed()
    return DiceRolled("Roll", dice.text, dice.evaluate([group_roll.total for group_roll in rolls]), rolls)
