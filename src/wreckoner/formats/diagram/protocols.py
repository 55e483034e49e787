"""The diagram's input types, which the GM's status and the players' view both satisfy."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from wreckoner.engine.status import Part, Shape


class DiagramWeapon(Protocol):
    @property
    def condition(self) -> str: ...
    @property
    def at(self) -> str: ...


class DiagramUnit(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def state(self) -> str: ...
    @property
    def shape(self) -> Shape: ...
    @property
    def parts(self) -> Sequence[Part]: ...
    @property
    def weapons(self) -> Mapping[str, DiagramWeapon]: ...
    @property
    def hazards(self) -> Mapping[str, float]: ...


def get_damage_level(part: Part) -> str:
    """Return the damage level of `part`, which selects its style and its label."""
    if part.severed:
        return "lost"
    if part.condition in ("destroyed", "disabled"):
        return part.condition
    if part.left >= 1 and part.condition == "intact":
        return "intact"
    return "scarred" if part.left > 2 / 3 else "damaged" if part.left > 1 / 3 else "critical"
