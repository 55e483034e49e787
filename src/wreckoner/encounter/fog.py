"""Updates the stored sightings after each command (M17)."""

from collections.abc import Mapping

from wreckoner.engine import sight
from wreckoner.engine.sightings import LastSeenMarker, ObserverSet, Sighting
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.geometry.hexes import FACING_NAMES, format_hex, parse_hex


def create_markers(state: EncounterState) -> dict[str, LastSeenMarker]:
    """Return a `LastSeenMarker` for the current position of each unit on the map, by unit id."""
    return {
        unit.id: LastSeenMarker(
            unit.name, unit.side, format_hex(unit.position), FACING_NAMES[unit.facing], state.round
        )
        for unit in state.units
        if unit.position and unit.id in state.sightings
    }


def update_sightings(state: EncounterState, markers: Mapping[str, LastSeenMarker]) -> None:
    """Recompute `state.sightings`. `markers` is the result of `create_markers` before the command."""
    previous_sightings, state.sightings = state.sightings, {}
    if not sight.has_fog(state):
        return
    side_spotters = {side: sight.list_side_spotters(state, side) for side in sorted(state.sides.names)}
    unit_spotters = {
        unit: sight.list_unit_spotters(state, unit)
        for unit in sorted(state.units, key=lambda unit: unit.id)
        if not sight.has_side_sight(state, unit)
    }
    for unit in state.units:
        previous = previous_sightings.get(unit.id)
        if unit.position:
            enemy_spotters = {
                other: spotters for other, spotters in unit_spotters.items() if other.side != unit.side
            }
            observers = _find_observers(state, unit, side_spotters, enemy_spotters)
            state.sightings[unit.id] = Sighting(observers)
            if previous is not None and not unit.hidden:
                _add_markers(state, unit, list(enemy_spotters), previous, markers.get(unit.id))
        elif unit.withdrawn and previous is not None:
            state.sightings[unit.id] = previous  # nobody learns that it left the map unseen


def _find_observers(
    state: EncounterState,
    unit: Unit,
    side_spotters: Mapping[str, list[Unit]],
    unit_spotters: Mapping[Unit, list[Unit]],
) -> ObserverSet:
    sides = tuple(
        side
        for side, spotters in side_spotters.items()
        if side == unit.side or sight.is_spotted(state, spotters, unit)
    )
    exceptions = [
        observer
        for observer, spotters in unit_spotters.items()
        if sight.is_spotted(state, spotters, unit) != (observer.side in sides)
    ]
    return ObserverSet(
        sides,
        tuple(observer.id for observer in exceptions if observer.side not in sides),
        tuple(observer.id for observer in exceptions if observer.side in sides),
    )


def _add_markers(
    state: EncounterState,
    unit: Unit,
    separate_observers: list[Unit],
    previous: Sighting,
    new_marker: LastSeenMarker | None,
) -> None:
    """Assign `new_marker` to each observer that just lost sight of `unit`. Retain the other markers."""
    sighting, grid = state.sightings[unit.id], state.require_map().grid

    def get_marker(side: str, observer_id: str = "") -> LastSeenMarker | None:
        if sighting.observers.includes([side], observer_id):
            return None
        was_seen = previous.observers.includes([side], observer_id)
        marker = new_marker if was_seen else previous.get_marker([side], observer_id)
        return marker if marker and grid.contains_hex(parse_hex(marker.position)) else None

    sighting.side_markers.update({side: marker for side in state.sides.names if (marker := get_marker(side))})
    sighting.unit_markers.update(
        {observer.id: get_marker(observer.side, observer.id) for observer in separate_observers}
    )
