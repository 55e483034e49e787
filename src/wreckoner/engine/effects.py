"""Persistent effects. A unit's current stats are derived from its sheet and effects, never mutated."""

import msgspec

from wreckoner.engine.clock import TurnTime

# A labelled term of a sum, such as ("cover", -2). Sums keep their terms for display.
Modifier = tuple[str, int]


class Cause(msgspec.Struct, frozen=True, omit_defaults=True):
    """The source of an effect. The attacker `by` is separate from `what`, so player views can omit it."""

    what: str = "the GM"
    by: str = ""

    def __str__(self) -> str:
        return f"{self.by}'s {self.what}" if self.by else self.what


class EffectType(msgspec.Struct, frozen=True):
    """One of a game's fixed set of effects. `mods` and `amount` are the defaults for a new effect."""

    id: str
    label: str  # may hold {part} and {amount}
    part_type: str = ""  # as `Unit.get_part_names` takes it; empty for an effect on the whole unit
    mods: dict[str, int] = {}
    amount: int = 0
    end_condition: str = "repaired"  # how it ends when it has no timer; empty if it never does
    is_visible: bool = False  # whether the other side can see it
    max_amount: int = 0  # the highest `amount` that it can have; 0 if no rule reads its amount


class Effect(msgspec.Struct, frozen=True, omit_defaults=True):
    id: int
    kind: str
    label: str
    cause: Cause
    part: str = ""
    amount: int = 0
    mods: dict[str, int] = {}
    ends: TurnTime | None = None
    actions: int = 0  # the number of the unit's own turns until it ends


CONDITION = EffectType("condition", "Condition", end_condition="cleared")
CORRECTION = EffectType("correction", "GM's correction", end_condition="cleared")
LOST_ACTION = EffectType("lost-action", "Loses an action", end_condition="spent")
ESCAPED = EffectType("escaped", "{part} has got out", "person", end_condition="they board", is_visible=True)
COMMON_EFFECT_TYPES = (CONDITION, CORRECTION, LOST_ACTION, ESCAPED)
