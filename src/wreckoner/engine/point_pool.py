"""The interface through which a game lets the exact odds treat a unit's points as a distribution."""

from wreckoner.engine.unit import Unit


class PointPool:
    """The points of `unit` that a command damages: its HP, or those of one section.

    The odds run a rule once for all the values of the pool that lie between two `thresholds`, which requires:
    - A rule compares the pool only with `thresholds`, as `points <= threshold`.
    - A rule subtracts from it only the loss of the latest `RuleContext.roll_loss`. It may also set it to 0,
      and before the command's first `roll_loss` it may change it in any way.
    """

    def __init__(self, unit: Unit, thresholds: tuple[int, ...], stops_at_zero: bool) -> None:
        self.unit = unit
        self.thresholds = thresholds
        self.stops_at_zero = stops_at_zero
        self._last_initial_effect_id = unit.last_effect_id
        # The odds set these two.
        self.remaining_step_count = 0  # the command's attacks after the current one
        self.applies_lesser_rows = True  # False if `Plan.min_impact_scope` is `IMPACT_ALL`

    def get_points(self) -> int:
        raise NotImplementedError

    def set_points(self, points: int) -> None:
        raise NotImplementedError

    def has_relevant_parts(self) -> bool:
        """Return whether losing a part of `unit` in the current attack can change the reported odds."""
        return self.unit.has_modifying_parts

    def get_unread_effect_type_ids(self) -> tuple[str, ...]:
        """Return the types of effect that no later attack reads, although they cause a reported condition."""
        return ()

    def list_ended_conditions(self) -> tuple[str, ...]:
        """Return the conditions of unread effect types that the state of `unit` would have ended."""
        return ()

    def extract_unread_conditions(self) -> tuple[str, ...]:
        """Remove the command's effects in `get_unread_effect_type_ids`, and return the conditions removed."""
        unit, type_ids = self.unit, self.get_unread_effect_type_ids()
        remaining_effects = [
            effect
            for effect in unit.effects
            if effect.kind not in type_ids or effect.id <= self._last_initial_effect_id
        ]
        if len(remaining_effects) == len(unit.effects):
            return ()
        conditions = unit.get_conditions()
        unit.set_effects(tuple(remaining_effects))
        remaining_conditions = unit.get_conditions()
        return tuple([name for name in conditions if name not in remaining_conditions])

    def build_state_key(self) -> object:
        """Return a key for the non-pool state of `unit` that later attacks or the reported odds read."""
        raise NotImplementedError


def build_effects_key(unit: Unit, ignored_type_ids: tuple[str, ...] = ()) -> object:
    """Return a key for the effects of `unit` that ignores their order, ids, causes and timers."""
    if not unit.effects:
        return ()
    signatures = [
        (effect.kind, effect.part, effect.amount, tuple(effect.mods.items()))
        for effect in unit.effects
        if effect.kind not in ignored_type_ids
    ]
    return tuple(sorted(signatures))
