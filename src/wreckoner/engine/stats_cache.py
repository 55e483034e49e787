"""Caches of derived stats and prepared attacks. The odds and the simulator revisit the same states."""

from collections.abc import Callable
from typing import Final

from wreckoner.engine.unit import Unit

# No eviction: the first entries are usually the most frequent.
ENTRIES_PER_UNIT: Final = 200
MAX_ENTRY_COUNT: Final = 2000

# A cache of the attacks prepared for automatic play. The key is the target's profile, which holds every
# property of it that the attacks depend on; with a distance, it is (profile, distance).
type AttackCache[AttackT] = dict[object, list[AttackT]]


class StatsCache[T]:
    """The derived stats of `unit` for each set of effects. Create a new cache when the sheet changes.

    `compute` receives a unit and its base stats without effects, or None when computing the base stats.
    `compute` may read the unit's name and effects, but not the effects' ids, causes or timers.
    """

    def __init__(self, unit: Unit, compute: Callable[[Unit, T | None], T]) -> None:
        self._compute = compute
        self.base_stats = compute(Unit(unit.name, unit.base_sheet), None)
        self._stats_by_signature: dict[object, T] = {}
        self._capacity = ENTRIES_PER_UNIT

    def add_capacity(self) -> None:
        """Increase the cache's capacity for one additional unit that shares the cache."""
        self._capacity = min(MAX_ENTRY_COUNT, self._capacity + ENTRIES_PER_UNIT)

    def get_or_compute(self, unit: Unit) -> T:
        if not unit.effects:
            return self.base_stats
        key: list[object] = []
        for effect in unit.effects:
            key += (effect.kind, effect.label, effect.part, effect.amount)
            if effect.mods:
                key += effect.mods.items()
        signature = tuple(key)
        stats = self._stats_by_signature.get(signature)
        if stats is None:
            stats = self._compute(unit, self.base_stats)
            if len(self._stats_by_signature) < self._capacity:
                self._stats_by_signature[signature] = stats
        return stats
