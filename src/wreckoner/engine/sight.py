"""Determines which units are visible to a unit or a side (M16, M17)."""

from wreckoner.engine.game import FOG
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.geometry.line_of_sight import has_line_of_sight


def has_fog(state: EncounterState) -> bool:
    return state.battle_map is not None and bool(state.scene[FOG.name])


def has_sight(state: EncounterState, observer: Unit, target: Unit) -> bool:
    """Return whether two units on the map have line of sight under M4."""
    is_airborne = state.game.map_rules.is_airborne
    return has_line_of_sight(
        state.require_map().grid,
        observer.position,
        target.position,
        is_airborne(observer) or is_airborne(target),
    )


def is_spotted(state: EncounterState, spotters: list[Unit], target: Unit) -> bool:
    return not target.hidden and any(has_sight(state, spotter, target) for spotter in spotters)


def has_side_sight(state: EncounterState, unit: Unit) -> bool:
    """Return whether the visibility of `unit` equals the shared visibility of its side.

    A unit with disabled comms uses only its own line of sight. A hidden unit does not contribute to its
    side's visibility (M16).
    """
    return not unit.hidden and state.game.map_rules.shares_sight(unit)


def _can_spot(unit: Unit) -> bool:
    return bool(unit.position) and not unit.is_incapacitated()


def list_side_spotters(state: EncounterState, side: str) -> list[Unit]:
    return [
        unit for unit in state.units if unit.side == side and _can_spot(unit) and has_side_sight(state, unit)
    ]


def list_unit_spotters(state: EncounterState, observer: Unit) -> list[Unit]:
    """Return the units whose line of sight contributes to the visibility of `observer`."""
    spotters = list_side_spotters(state, observer.side) if state.game.map_rules.shares_sight(observer) else []
    return [observer, *spotters] if _can_spot(observer) and observer not in spotters else spotters


def list_unseen_units(state: EncounterState, observer: Unit) -> list[Unit]:
    """Return the units on the map that are unknown to `observer`.

    Hidden units are invisible to all players, including players on the same side. Only the GM's hidden
    units are known to each other.
    """
    knows_hidden_friends = observer.hidden and observer.side != state.party and not state.is_player_command
    is_fogged = has_fog(state)
    spotters = list_unit_spotters(state, observer) if is_fogged else []
    unseen_units = []
    for unit in state.units:
        if not unit.position or unit is observer:
            continue
        if unit.side == observer.side:
            is_seen = not unit.hidden or knows_hidden_friends
        else:
            is_seen = is_spotted(state, spotters, unit) if is_fogged else not unit.hidden
        if not is_seen:
            unseen_units.append(unit)
    return unseen_units
