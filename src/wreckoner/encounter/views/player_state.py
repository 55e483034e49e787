"""Filters the encounter state to the units that are visible to a viewer.

A player's map, moves, choices and odds are computed from the filtered state, so hidden units cannot affect
them.
"""

from collections.abc import Container

from msgspec.json import encode
from msgspec.structs import replace

from wreckoner.encounter.encounter import Encounter
from wreckoner.encounter.storage import snapshot
from wreckoner.encounter.storage.snapshot import Roster, Snapshot
from wreckoner.engine.state import EncounterState


def redact_snapshot(full_snapshot: Snapshot, visible_names: Container[str]) -> Snapshot:
    """Return `full_snapshot` with only the units in `visible_names`."""
    names, turn_time = snapshot.read_turn_order(full_snapshot)
    roster = snapshot.read_roster(full_snapshot)
    included_names = [name for name in names if name in visible_names]
    turn_index = sum(name in visible_names for name in names[: turn_time.turn]) % max(1, len(included_names))
    unit_keys = [f"{prefix}/{name}" for name in included_names for prefix in ("sheet", "unit")]
    return {
        **{key: value for key, value in full_snapshot.items() if "/" not in key},
        **{key: full_snapshot[key] for key in unit_keys},
        "order": encode(included_names),
        "clock": encode(replace(turn_time, turn=turn_index)),
        "roster": Roster({name: roster.unit_ids[name] for name in included_names}, roster.sides).encode(),
    }


def restore_player_state(encounter: Encounter, visible_names: Container[str]) -> EncounterState:
    """Return the current state with only `visible_names`, such as the keys of `PlayerStatus.units`."""
    return snapshot.restore_state(encounter.game, redact_snapshot(encounter.get_snapshot(), visible_names))
