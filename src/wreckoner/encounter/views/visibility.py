"""The viewer of an encounter, and the visibility of each unit to that viewer."""

from collections.abc import Iterable
from enum import IntEnum

import msgspec

from wreckoner.encounter.status import Status
from wreckoner.encounter.storage.records import UnitVisibility
from wreckoner.engine.people import find_controlled_unit
from wreckoner.engine.sightings import NO_SIGHTING, LastSeenMarker, ObserverSet, Sighting
from wreckoner.engine.status import UnitStatus


class Visibility(IntEnum):
    HIDDEN = 0  # omitted from everything
    PARTIAL = 1  # its name, approximate condition and externally visible damage
    FULL = 2


class Viewer(msgspec.Struct, frozen=True):
    """A user with full visibility of `sides`, who controls the unit `unit_id` if that is set.

    Control transfers with the pilot `pilot_id` (default: the unit's first pilot) when that pilot exits or
    boards a machine.
    """

    sides: frozenset[str] = frozenset()
    unit_id: str = ""
    pilot_id: str = ""
    # Under fog, a viewer with no side sees what all of these sides see; by default, what the party sees.
    audience_sides: frozenset[str] = frozenset()
    player_units: frozenset[str] = frozenset()  # the names of the units that players have links for

    def find_own_unit(self, units: Iterable[UnitStatus]) -> UnitStatus | None:
        """Return the item of `units` that this viewer currently controls, or None."""
        return find_controlled_unit(units, self.unit_id, self.pilot_id) if self.unit_id else None

    def bind_to_unit(self, own_unit: UnitStatus | None) -> Viewer:
        """Return a `Viewer` that controls `own_unit` and sees its side. Call this before `get_visibility`."""
        if own_unit is None:
            return Viewer(self.sides, audience_sides=self.audience_sides)
        return Viewer(self.sides | {own_unit.side}, own_unit.id)

    def is_observer(self, observers: ObserverSet, party: str) -> bool:
        if self.sides:
            return observers.includes(self.sides, self.unit_id)
        return all(observers.includes([side]) for side in self.audience_sides or [party])

    def get_marker(self, sighting: Sighting, party: str) -> LastSeenMarker | None:
        """Return this viewer's last-seen marker in `sighting`, or None for a multi-side spectator."""
        if len(self.audience_sides) > 1 and not self.sides:
            return None
        return sighting.get_marker(self.sides or self.audience_sides or [party], self.unit_id)

    def get_visibility(self, unit_visibility: UnitVisibility | None) -> Visibility:
        """Return the visibility that the GM has set, regardless of fog."""
        if unit_visibility is not None and self.unit_id and unit_visibility.id == self.unit_id:
            return Visibility.FULL
        if unit_visibility is None or unit_visibility.hidden:
            return Visibility.HIDDEN
        return (
            Visibility.FULL
            if unit_visibility.revealed or unit_visibility.side in self.sides
            else Visibility.PARTIAL
        )


def get_unit_visibilities(status: Status) -> dict[str, UnitVisibility]:
    return {
        name: UnitVisibility(
            unit.side,
            unit.hidden,
            unit.revealed,
            unit.id,
            status.sightings.get(unit.id, NO_SIGHTING).observers,
        )
        for name, unit in status.units.items()
    }
