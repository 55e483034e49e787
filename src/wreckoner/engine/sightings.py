"""The stored observers and last-seen markers of a unit under fog of war (M17)."""

from collections.abc import Iterable

import msgspec


class ObserverSet(msgspec.Struct, frozen=True, omit_defaults=True):
    """The sides that observe a unit, and the units whose visibility differs from their side's."""

    sides: tuple[str, ...] | None = None  # None if fog does not apply to the unit
    included_unit_ids: tuple[str, ...] = ()
    excluded_unit_ids: tuple[str, ...] = ()

    def includes(self, sides: Iterable[str], unit_id: str = "") -> bool:
        """Return whether the unit is seen by any of `sides`, or by their unit `unit_id` if that is given."""
        if self.sides is None or unit_id in self.included_unit_ids:
            return True
        return unit_id not in self.excluded_unit_ids and any(side in self.sides for side in sides)


class LastSeenMarker(msgspec.Struct, frozen=True):
    """A snapshot of a unit at the time that it stopped being visible."""

    name: str
    side: str
    position: str
    facing: str
    round: int


ALL_OBSERVERS = ObserverSet()


class Sighting(msgspec.Struct, frozen=True, omit_defaults=True):
    observers: ObserverSet = ALL_OBSERVERS
    side_markers: dict[str, LastSeenMarker] = {}
    # By the id of each unit that does not have its side's sight. None if that unit has no marker.
    unit_markers: dict[str, LastSeenMarker | None] = {}

    def get_marker(self, sides: Iterable[str], unit_id: str = "") -> LastSeenMarker | None:
        """Return the marker stored for `unit_id` if there is one, or else the latest marker of `sides`."""
        if unit_id in self.unit_markers:
            return self.unit_markers[unit_id]
        markers = [self.side_markers[side] for side in sorted(sides) if side in self.side_markers]
        return max(markers, key=lambda marker: marker.round, default=None)


NO_SIGHTING = Sighting()  # of a unit to which fog does not apply
