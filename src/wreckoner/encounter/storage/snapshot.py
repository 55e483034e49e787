"""An encounter state as JSON values by key, so that a command stores only the values that it changed."""

from collections.abc import Container, Mapping, Sequence
from functools import lru_cache

import msgspec
from msgspec.json import decode, encode

from wreckoner.encounter.storage.database import CorruptFileError
from wreckoner.engine.battle_map import BattleMap, decode_battle_map
from wreckoner.engine.clock import TurnTime
from wreckoner.engine.game import Game
from wreckoner.engine.sheet import Sheet, UnitState
from wreckoner.engine.sides import Sides
from wreckoner.engine.sightings import Sighting
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_specs import HouseRules
from wreckoner.engine.unit import Unit

Snapshot = dict[str, bytes]
Changes = dict[str, bytes | None]  # None for a deleted key
SIGHTING_PREFIX = "sighting/"


class SetupRecord(msgspec.Struct):
    rulings: dict[str, str]
    scene: dict[str, bool | int]
    real_dice: list[str]


class Roster(msgspec.Struct, frozen=True):
    unit_ids: dict[str, str] = {}  # by unit name
    sides: Sides = Sides()

    def encode(self) -> bytes:
        """Return JSON with sorted keys, so that the encoding is independent of the turn order."""
        return encode(self, order="deterministic")


def read_roster(snapshot: Mapping[str, bytes]) -> Roster:
    """Decode the roster of `snapshot`. It is empty for format 1, which a stored `bring` command may use."""
    return decode(snapshot.get("roster", b"{}"), type=Roster)


def read_battle_map(game: Game, snapshot: Mapping[str, bytes]) -> BattleMap | None:
    return decode_battle_map(snapshot["map"], game.map_rules.length_unit) if "map" in snapshot else None


def create_snapshot(state: EncounterState) -> Snapshot:
    snapshot = {
        "setup": encode(SetupRecord(state.rulings, state.scene, state.real_dice)),
        "house": encode(state.house),
        "clock": encode(state.get_turn_time()),
        "order": encode([unit.name for unit in state.units]),
        "roster": Roster({unit.name: unit.id for unit in state.units}, state.sides).encode(),
    }
    if state.battle_map is not None:
        snapshot["map"] = state.battle_map.encoded_spec
    for unit in state.units:
        snapshot[f"sheet/{unit.name}"] = encode(unit.base_sheet)
        snapshot[f"unit/{unit.name}"] = encode(unit.dump_state())
    snapshot |= {f"{SIGHTING_PREFIX}{id}": encode(sighting) for id, sighting in state.sightings.items()}
    return snapshot


def read_turn_order(snapshot: Mapping[str, bytes]) -> tuple[list[str], TurnTime]:
    """Return the unit names in turn order, and the clock."""
    names = decode(snapshot.get("order", b""), type=list[str])
    if not snapshot.keys() >= {
        "setup",
        "house",
        "clock",
        *(f"{prefix}/{name}" for prefix in ("sheet", "unit") for name in names),
    }:
        raise CorruptFileError
    return names, decode(snapshot["clock"], type=TurnTime)


def read_group_names(snapshot: Mapping[str, bytes], names: Sequence[str]) -> list[str]:
    """Return `names[0]` and the consecutive names after it that have the same turn group."""
    group_names: list[str] = []
    first_group = ""
    for name in names:
        group = decode(snapshot[f"unit/{name}"], type=UnitState).turn_state.group
        if group_names and (not group or group != first_group):
            break
        group_names.append(name)
        first_group = group
    return group_names


def restore_state(
    game: Game, snapshot: Mapping[str, bytes], unit_names: Container[str] | None = None
) -> EncounterState:
    """Decode `snapshot`. If `unit_names` is given, the state has only those units and is read-only."""
    names, turn_time = read_turn_order(snapshot)
    setup = decode(snapshot["setup"], type=SetupRecord)
    state = EncounterState(game, setup.rulings, decode(snapshot["house"], type=HouseRules))
    state.scene.update(setup.scene)
    state.real_dice = setup.real_dice
    state.battle_map = read_battle_map(game, snapshot)
    state.sightings = {
        key.removeprefix(SIGHTING_PREFIX): decode(value, type=Sighting)
        for key, value in snapshot.items()
        if key.startswith(SIGHTING_PREFIX)
    }
    state.round, state.pass_index, state.turn = turn_time.round, turn_time.lap, turn_time.turn
    state.units = [
        decode_unit(game, name, snapshot[f"sheet/{name}"], snapshot[f"unit/{name}"])
        for name in names
        if unit_names is None or name in unit_names
    ]
    if unit_names is not None:
        state.turn = sum(name in unit_names for name in names[: state.turn])
    roster = read_roster(snapshot)
    state.sides = roster.sides
    for unit in state.units:
        unit.id = roster.unit_ids.get(unit.name, "")
    state.has_pass_overrides = any(unit.turn_state.pass_status for unit in state.units)
    state.update_next_expiry()
    return state


def decode_unit(game: Game, name: str, sheet: bytes, state: bytes) -> Unit:
    unit = game.create_unit(name, _decode_sheet(game, sheet))
    unit.load_state(decode(state, type=game.unit_state_type))
    return unit


@lru_cache(maxsize=2048)
def _decode_sheet(game: Game, stored: bytes) -> Sheet:
    return decode(stored, type=game.sheet_type)


def diff_snapshots(before: Snapshot, after: Snapshot) -> Changes:
    """Return the keys that differ between `before` and `after`, with the new value, or None if deleted."""
    return {key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}


def apply_changes(snapshot: Snapshot, delta: Changes) -> Snapshot:
    return {key: value for key, value in {**snapshot, **delta}.items() if value is not None}
