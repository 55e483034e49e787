"""Ammunition counts, for the games that track them."""

from functools import partial
from typing import Final

from wreckoner.engine.unit import EditableField
from wreckoner.validation.fields import MAX_NUMBER

UNLIMITED_AMMO: Final = -1  # the stored count of a weapon with unlimited ammunition


def create_ammo_field(weapon_name: str, capacity: int | None, counts: list[int], index: int) -> EditableField:
    """Return the editable field for `counts[index]`, which can be unlimited only without a `capacity`."""
    name, setter = f"weapons.{weapon_name}.ammo", partial(counts.__setitem__, index)
    if capacity is None or counts[index] == UNLIMITED_AMMO:  # a format 1 file can hold plenty for any weapon
        maximum = MAX_NUMBER if capacity is None else capacity
        return EditableField(name, counts[index], setter, UNLIMITED_AMMO, maximum, low_alias="plenty")
    return EditableField(name, counts[index], setter, high=capacity)
