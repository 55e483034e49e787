"""Builds the unredacted status of an encounter, for the GM."""

import msgspec
from msgspec.structs import replace

from wreckoner.encounter.storage import snapshot
from wreckoner.encounter.storage.records import Question
from wreckoner.engine import event_formatting, movement, people
from wreckoner.engine.clock import format_clock, format_count, format_duration, format_round
from wreckoner.engine.effects import Effect
from wreckoner.engine.game import Game
from wreckoner.engine.legal_actions import list_out_of_turn_actions, list_turn_actions
from wreckoner.engine.sheet import UnitState
from wreckoner.engine.sides import SidePolicy, get_fight_outcome
from wreckoner.engine.sightings import Sighting
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import EffectStatus, UnitStatus
from wreckoner.engine.turns import list_acting_units, resolve_pass_status
from wreckoner.engine.unit import Unit
from wreckoner.geometry.hexes import FACING_NAMES, format_hex


class Status(msgspec.Struct, kw_only=True):
    rules: str
    version: int = 0
    round: int
    clock: str  # the time since the encounter began, as h:mm:ss, preceded by any whole days
    time_label: str = ""  # "Round 3", or the elapsed time once that is an hour or more
    turn: str | None
    acting: list[str] = []  # the units that can use this turn; several for a group
    is_over: bool = False  # whether at most one side can still fight
    winner: str | None = None
    party: str = ""  # the players' side
    behaviors: dict[str, SidePolicy] = {}  # how each side plays automatically
    units: dict[str, UnitStatus]  # in turn order
    sightings: dict[str, Sighting] = {}  # under fog, by unit id
    scene: dict[str, bool | int]
    rulings: dict[str, str]
    real_dice: list[str]
    question: Question | None = None
    undo: str | None = None  # summaries of what `undo` and `redo` would change
    redo: str | None = None


# Maps a unit's name to the inputs from which its status was computed, and that status.
UnitStatusCache = dict[str, tuple[object, UnitStatus]]


def build_status(game: Game, state_snapshot: snapshot.Snapshot, cache: UnitStatusCache) -> Status:
    """Build the status, restoring only the acting units and those whose entry in `cache` is stale."""
    names, turn_time = snapshot.read_turn_order(state_snapshot)
    battle_map = snapshot.read_battle_map(game, state_snapshot)
    shared_key = (state_snapshot["setup"], state_snapshot["house"], turn_time.round, battle_map)
    unit_ids = snapshot.read_roster(state_snapshot).unit_ids
    cache_keys = {
        name: (
            shared_key,
            unit_ids.get(name),
            state_snapshot[f"sheet/{name}"],
            state_snapshot[f"unit/{name}"],
        )
        for name in names
    }
    for name in [name for name, (cache_key, _) in cache.items() if cache_keys.get(name) != cache_key]:
        del cache[name]
    turn_names = snapshot.read_group_names(state_snapshot, names[turn_time.turn :])
    state = snapshot.restore_state(game, state_snapshot, {*turn_names, *(cache_keys.keys() - cache.keys())})
    for unit in state.units:
        if unit.name not in cache:
            cache[unit.name] = (cache_keys[unit.name], build_unit_status(state, unit))
    units = {name: cache[name][1] for name in names}
    acting_names = set(turn_names)
    can_delay = any(
        _is_awaiting_turn(state_snapshot[f"unit/{name}"], index < turn_time.turn)
        for index, name in reversed(list(enumerate(names)))
        if units[name].in_fight and not units[name].hidden and name not in acting_names
    )
    for unit, legal_actions in list_turn_actions(state, can_delay).items():
        units[unit.name] = replace(units[unit.name], legal_actions=legal_actions)
    outcome = get_fight_outcome(state.sides, (unit.side for unit in units.values() if unit.in_fight))
    return Status(
        rules=state.game.id,
        round=state.round,
        clock=format_clock(state.round, game.round_seconds),
        time_label=format_round(state.round, game.round_seconds),
        turn=names[turn_time.turn] if names else None,
        acting=[unit.name for unit in list_acting_units(state)],
        is_over=outcome.is_over,
        winner=outcome.winner,
        party=state.party,
        behaviors={side: state.sides.get_policy(side) for side in state.sides.names},
        units=units,
        sightings=state.sightings,
        scene=state.scene,
        rulings=state.rulings,
        real_dice=state.real_dice,
    )


def _is_awaiting_turn(encoded_unit: bytes, has_index_passed: bool) -> bool:
    """Return whether `encoded_unit` has a pending turn in this pass, without restoring a full `Unit`."""
    unit_state = msgspec.json.decode(encoded_unit, type=UnitState)
    status = resolve_pass_status(unit_state.turn_state.pass_status, has_index_passed)
    return status == "pending" and unit_state.actions_left > 0


def build_unit_status(state: EncounterState, unit: Unit) -> UnitStatus:
    status = state.game.build_status(state, unit)
    status.id = unit.id
    status.name, status.side, status.state = unit.name, unit.side, unit.get_operational_state()
    status.why_not = unit.get_action_blocker()
    status.can_act = not status.why_not
    status.lost_actions, status.initiative = unit.lost_actions, unit.initiative
    status.hidden, status.revealed = unit.hidden, unit.revealed
    people.populate_occupant_status(status, unit)
    status.effects = [_build_effect_status(state, effect) for effect in unit.effects]
    turn_state = unit.turn_state
    status.withdrawn, status.surrendered = unit.withdrawn, turn_state.withdrawal == "surrendered"
    status.in_fight, status.group = not unit.is_incapacitated(), unit.group
    status.actions_spent, status.movement_spent = turn_state.actions_spent, turn_state.movement_spent
    status.legal_actions = list_out_of_turn_actions(unit)
    if unit.position:
        status.position, status.facing = format_hex(unit.position), FACING_NAMES[unit.facing]
        status.movement_left = movement.get_movement_left(state, unit)
    else:
        status.movement_left = unit.get_turn_budget(state.rulings).movement
    return status


def _build_effect_status(state: EncounterState, effect: Effect) -> EffectStatus:
    effect_type = state.game.effect_types.get(effect.kind)
    return EffectStatus(
        id=effect.id,
        kind=effect.kind,
        label=effect.label,
        part=effect.part,
        mods=effect.mods,
        changes=event_formatting.format_stat_changes(state.game, effect.mods),
        cause=effect.cause,
        ends=_format_effect_end(state, effect),
        visible=effect_type is not None and effect_type.is_visible,
    )


def _format_effect_end(state: EncounterState, effect: Effect) -> str:
    if effect.actions:
        return f"ends after {format_count(effect.actions, 'more turn')}"
    if effect.ends is None:
        return event_formatting.format_end_condition(state.game, effect)
    rounds = effect.ends.round - state.round
    return f"ends in {format_duration(rounds, state.game.round_seconds)}" if rounds > 0 else "ends this round"
