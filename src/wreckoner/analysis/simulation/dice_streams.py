"""`SamplingContext` subclasses that provide common random numbers and roll logging."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Final
from zlib import crc32

from wreckoner.analysis.sampling_context import SamplingContext
from wreckoner.dice import Dice, parse
from wreckoner.engine.checks import FAILURE, Check
from wreckoner.engine.context import INITIATIVE_LABEL, TIE_BREAK_LABEL
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit

FIGHTS_PER_BLOCK: Final = 128  # one call to NumPy samples a stream for this many fights
ROLLS_PER_CHUNK: Final = 12  # and this many rolls in each

type StreamKey = tuple[str, str, str]  # the unit's name, the roll's label, and the dice


def _sample_group_totals(dice: Dice, generator: Any, sample_count: int) -> list[Sequence[int]]:
    """Return the totals of `dice.groups` in each result that `dice.sample` would give for `generator`."""
    columns = [parse(group.text).sample(generator, sample_count) for group in dice.groups]
    return [[column[index] for column in columns] for index in range(sample_count)]


class RollRoutingContext(SamplingContext):
    """Routes all rolls through `roll`. `roll_log`, unless None, records the total of each dice group."""

    def __init__(self, state: EncounterState, seed: tuple[int, ...]) -> None:
        super().__init__(state, seed)
        self.roll_log: list[int] | None = None

    def roll_initiative(self, dice: Dice, unit: Unit, is_tie_break: bool = False) -> int:
        return self.roll(TIE_BREAK_LABEL if is_tie_break else INITIATIVE_LABEL, dice, unit)

    def roll_check_result(self, check: Check, unit: Unit | None) -> int:
        return check.get_result(self.roll(check.label, check.dice, unit))

    def roll_check(self, check: Check, unit: Unit | None) -> bool:
        return check.get_result(self.roll(check.label, check.dice, unit)) != FAILURE


class LoggingContext(RollRoutingContext):
    """A logging context that generates the same rolls as a `SamplingContext` with the same seed."""

    def __init__(self, state: EncounterState, seed: tuple[int, ...]) -> None:
        super().__init__(state, seed)
        self._group_buffers: dict[str, list[Sequence[int]]] = {}

    def _refill_buffer(self, dice: Dice) -> int:
        generator = deepcopy(self._generator)
        total = super()._refill_buffer(dice)
        sample_count = len(self._buffers[dice.text]) + 1
        self._group_buffers[dice.text] = _sample_group_totals(dice, generator, sample_count)
        return total

    def roll(self, label: str, dice: Dice, unit: Unit | None) -> int:
        total = super().roll(label, dice, unit)
        group_totals = self._group_buffers[dice.text].pop()
        if self.roll_log is not None:
            self.roll_log += group_totals
        return total


class _RollStream:
    """The rolls of one `StreamKey`. Each chunk has `ROLLS_PER_CHUNK` for every fight of the block."""

    def __init__(self, seed: tuple[int, ...]) -> None:
        self.seed: Final = seed
        self.chunks: Final[list[list[int]]] = []
        self.fight_index = -1
        self.chunk_index = 0
        self.totals: list[int] = []  # the chunk at `chunk_index`
        self.index = self.end_index = 0  # the unused part of `totals` for the fight `fight_index`

    def create_generator(self) -> Any:
        from numpy.random import default_rng

        return default_rng((*self.seed, self.chunk_index))

    def advance_chunk(self, dice: Dice, fight_index: int) -> None:
        self.chunk_index = self.chunk_index + 1 if fight_index == self.fight_index else 0
        self.fight_index = fight_index
        if self.chunk_index == len(self.chunks):
            self.chunks.append(dice.sample(self.create_generator(), FIGHTS_PER_BLOCK * ROLLS_PER_CHUNK))
        self.totals = self.chunks[self.chunk_index]
        self.index = fight_index % FIGHTS_PER_BLOCK * ROLLS_PER_CHUNK
        self.end_index = self.index + ROLLS_PER_CHUNK


class PairedContext(RollRoutingContext):
    """A context with common random numbers: one stream per unit, roll type and fight.

    For example, a unit's third attack roll in fight 7 is equal in every variant of the encounter,
    independent of other rolls and of the batch that contains the fight.
    """

    def __init__(self, state: EncounterState, seed: int) -> None:
        super().__init__(state, (seed,))
        self._seed: Final = seed
        self._fight_index = 0
        self._streams: Final[dict[StreamKey, _RollStream]] = {}
        self._uniform_dice: Final = parse("1d1000")

    def start_fight(self, fight_index: int) -> None:
        if fight_index // FIGHTS_PER_BLOCK != self._fight_index // FIGHTS_PER_BLOCK:
            self._streams.clear()
        self._fight_index = fight_index

    def _get_stream(self, name: str, label: str, dice: Dice) -> _RollStream:
        """Return the stream with at least one unused roll."""
        key = (name, label, dice.text)
        stream = self._streams.get(key)
        if stream is None:
            hashes = [crc32(text.encode()) for text in key]
            stream = _RollStream((self._seed, self._fight_index // FIGHTS_PER_BLOCK, *hashes))
            self._streams[key] = stream
        if stream.index == stream.end_index or stream.fight_index != self._fight_index:
            stream.advance_chunk(dice, self._fight_index)
        return stream

    def roll(self, label: str, dice: Dice, unit: Unit | None) -> int:
        stream = self._get_stream("" if unit is None else unit.name, label, dice)
        index = stream.index
        stream.index = index + 1
        if self.roll_log is not None:
            self.roll_log += _sample_group_totals(dice, stream.create_generator(), len(stream.totals))[index]
        return stream.totals[index]

    def draw_uniform(self) -> float:
        stream = self._get_stream("", "", self._uniform_dice)
        stream.index += 2  # `ROLLS_PER_CHUNK` is even
        return (stream.totals[stream.index - 2] * 1000 + stream.totals[stream.index - 1] - 1001) / 1_000_000
