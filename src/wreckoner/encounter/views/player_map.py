"""Builds the map response, redacted for a player or a spectator."""

import msgspec
from msgspec.structs import replace

from wreckoner.encounter import map_models
from wreckoner.encounter.encounter import Encounter
from wreckoner.encounter.map_models import MapView, Moves, Token
from wreckoner.encounter.views.player_commands import ForbiddenError, require_own_unit
from wreckoner.encounter.views.player_state import restore_player_state
from wreckoner.encounter.views.player_status import PlayerStatus
from wreckoner.encounter.views.unit_redaction import RedactedUnit
from wreckoner.engine.sightings import LastSeenMarker
from wreckoner.engine.state import EncounterState
from wreckoner.validation.name_matching import resolve_name


class MapResponse(msgspec.Struct):
    """The terrain, the unit tokens, and the last-seen markers of enemies that are out of sight."""

    map: MapView
    tokens: list[Token]
    last_seen: list[LastSeenMarker] = []


def _require_map_view(state: EncounterState) -> MapView:
    state.require_map()
    map_view = map_models.build_map_view(state)
    assert map_view is not None
    return map_view


def build_gm_map(encounter: Encounter) -> MapResponse:
    state = encounter.world()
    return MapResponse(_require_map_view(state), map_models.list_tokens(state))


def build_player_map(encounter: Encounter, player_status: PlayerStatus) -> MapResponse:
    """Return the map for `player_status`. The map's name is omitted because it may disclose GM secrets."""
    map_view = replace(_require_map_view(encounter.world(unit_names=())), name="")
    return MapResponse(map_view, player_status.tokens, player_status.last_seen)


def list_player_moves(
    encounter: Encounter, player_status: PlayerStatus, name: str = "", *, run: bool = False, mode: str = ""
) -> Moves:
    """Return the moves of the unit `name` (default: the player's unit), ignoring non-visible units."""
    name = resolve_name(name, player_status.units, "unit") if name else require_own_unit(player_status).name
    if isinstance(player_status.units[name], RedactedUnit):
        raise ForbiddenError(
            "unit_not_revealed", "The moves would disclose {unit}'s stats. The GM can reveal it.", unit=name
        )
    return map_models.list_moves(restore_player_state(encounter, player_status.units), name, run, mode)
