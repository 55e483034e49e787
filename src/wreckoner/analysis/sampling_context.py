"""The `RuleContext` of the simulator: dice sampled in bulk, default choices, and no events."""

from typing import Final

from wreckoner.analysis.probability.preset_choices import PresetChoices
from wreckoner.dice import Dice
from wreckoner.engine.checks import CRITICAL, FAILURE, SUCCESS, Check, Choice
from wreckoner.engine.context import RuleContext
from wreckoner.engine.enumeration.branches import OutcomeProbabilities, format_row_name
from wreckoner.engine.state import EncounterState
from wreckoner.engine.tables import Row, Table
from wreckoner.engine.unit import Unit

INITIAL_BUFFER_SIZE: Final = 256
MAX_BUFFER_SIZE: Final = 4096
UNIFORM_BUFFER_SIZE: Final = 1024
MAX_DICE_PER_REFILL: Final = 1 << 17


class SamplingContext(RuleContext):
    def __init__(self, state: EncounterState, seed: tuple[int, ...]) -> None:
        from numpy.random import default_rng

        super().__init__(state)
        self.accepts_choices = self.reports_wrecks = False
        self._generator = default_rng(seed)
        # Keyed by text: the identity of equal dice depends on a cache, which must not affect the result.
        self._buffers: dict[str, list[int]] = {}
        self._buffer_sizes: dict[str, int] = {}
        self._uniform_buffer: list[float] = []

    def _refill_buffer(self, dice: Dice) -> int:
        """Refill the buffer for `dice` and pop a total. Buffers start small: most dice are rarely rolled."""
        size = self._buffer_sizes.get(dice.text, INITIAL_BUFFER_SIZE)
        max_size = min(MAX_BUFFER_SIZE, max(INITIAL_BUFFER_SIZE, MAX_DICE_PER_REFILL // (dice.count + 1)))
        self._buffer_sizes[dice.text] = min(4 * size, max_size)
        buffer = self._buffers[dice.text] = dice.sample(self._generator, size)
        return buffer.pop()

    def roll(self, label: str, dice: Dice, unit: Unit | None) -> int:
        try:
            return self._buffers[dice.text].pop()
        except LookupError:
            return self._refill_buffer(dice)

    # These repeat `roll`, because a call would double their cost.

    def roll_initiative(self, dice: Dice, unit: Unit, is_tie_break: bool = False) -> int:
        try:
            return self._buffers[dice.text].pop()
        except LookupError:
            return self._refill_buffer(dice)

    def roll_check_result(self, check: Check, unit: Unit | None) -> int:
        try:
            natural_roll = self._buffers[check.dice.text].pop()
        except LookupError:
            natural_roll = self._refill_buffer(check.dice)
        if natural_roll < check.required_roll:
            return FAILURE
        return CRITICAL if natural_roll >= check.critical_threshold else SUCCESS

    def roll_check(self, check: Check, unit: Unit | None) -> bool:
        try:
            return self._buffers[check.dice.text].pop() >= check.required_roll
        except LookupError:
            return self._refill_buffer(check.dice) >= check.required_roll

    def draw_uniform(self) -> float:
        """Return a random number in [0, 1)."""
        if not self._uniform_buffer:
            self._uniform_buffer = self._generator.random(UNIFORM_BUFFER_SIZE).tolist()
        return self._uniform_buffer.pop()


class TracingSamplingContext(SamplingContext):
    """A `SamplingContext` for the odds of one command, which applies preset choices and records outcomes."""

    def __init__(self, state: EncounterState, preset_choices: PresetChoices, seed: int) -> None:
        super().__init__(state, (seed,))
        self.accepts_choices = self.reports_wrecks = True
        self.preset_choices = preset_choices
        self.outcome_sets: tuple[OutcomeProbabilities, ...] = ()
        self._outcome_cache: dict[tuple[str, str], OutcomeProbabilities] = {}

    def reset_run(self) -> None:
        self.depth = 0
        self.hit = self.critical = False
        self.outcome_sets = ()
        self.preset_choices.used_table_ids.clear()

    def _record_outcome(self, unit: Unit | None, name: str) -> None:
        key = ("" if unit is None else unit.name, name)
        if key not in self._outcome_cache:
            self._outcome_cache[key] = OutcomeProbabilities(key[0], {name: 1.0})
        self.outcome_sets += (self._outcome_cache[key],)

    def roll_independent_chance(self, label: str, percent: int, unit: Unit) -> bool:
        has_occurred = self.roll_chance(label, percent, unit)
        if has_occurred:
            self._record_outcome(unit, label)
        return has_occurred

    def roll_table_row(self, table: Table, unit: Unit | None) -> Row:
        row = self.preset_choices.take_preset_row(table) or super().roll_table_row(table, unit)
        self._record_outcome(unit, format_row_name(table, row))
        return row

    def resolve_choice(self, choice: Choice, unit: Unit | None) -> str:
        return self.preset_choices.resolve_choice(choice)
