"""The details that a printed record sheet shows in addition to a unit's status."""

import msgspec

from wreckoner.engine.status import Gauge


class RecordEntry(msgspec.Struct):
    label: str
    value: str | int = ""  # an integer is a bonus, and is printed with its sign
    is_lost: bool = False  # printed struck through


class WeaponDetails(msgspec.Struct):
    damage_bonus: int = 0  # added to the dice in `WeaponStatus.damage`
    traits: list[str] = []  # those that `WeaponStatus.traits` omits


class RecordDetails(msgspec.Struct, kw_only=True):
    sections: dict[str, list[RecordEntry]]  # by title; an empty section is not printed
    weapons: dict[str, WeaponDetails]  # by weapon name
    rule_summaries: dict[str, str]  # by title: how to use the printed stats
    gauges: list[Gauge] = []  # damage tracks besides `UnitStatus.gauges`


def create_bonus_entries(bonuses: dict[str, int]) -> list[RecordEntry]:
    """Return an entry for each label in `bonuses`."""
    return [RecordEntry(label, bonus) for label, bonus in bonuses.items()]
