"""Redaction and authorization for players. Anything that is not explicitly allowed is omitted or refused."""

from wreckoner.encounter.views.player_actions import PlayerAction, get_player_attack_fields, get_player_fields
from wreckoner.encounter.views.player_commands import (
    PLAYER_FORMATTER,
    ForbiddenError,
    PlayerResult,
    authorize_attack_odds,
    run_player_command,
)
from wreckoner.encounter.views.player_log import PlayerLogEntry, build_player_log
from wreckoner.encounter.views.player_map import (
    MapResponse,
    build_gm_map,
    build_player_map,
    list_player_moves,
)
from wreckoner.encounter.views.player_state import redact_snapshot, restore_player_state
from wreckoner.encounter.views.player_status import (
    RECENT_ENTRY_COUNT,
    PlayerStatus,
    PlayerView,
    ViewCache,
    build_player_view,
)
from wreckoner.encounter.views.unit_redaction import RedactedUnit
from wreckoner.encounter.views.visibility import Viewer

__all__ = [
    "PLAYER_FORMATTER",
    "RECENT_ENTRY_COUNT",
    "ForbiddenError",
    "MapResponse",
    "PlayerAction",
    "PlayerLogEntry",
    "PlayerResult",
    "PlayerStatus",
    "PlayerView",
    "RedactedUnit",
    "ViewCache",
    "Viewer",
    "authorize_attack_odds",
    "build_gm_map",
    "build_player_log",
    "build_player_map",
    "build_player_view",
    "get_player_attack_fields",
    "get_player_fields",
    "list_player_moves",
    "redact_snapshot",
    "restore_player_state",
    "run_player_command",
]
