"""The status of an encounter, redacted for one viewer."""

from hashlib import blake2b

import msgspec
from msgspec.structs import replace

from wreckoner.encounter import log
from wreckoner.encounter.encounter import Encounter
from wreckoner.encounter.map_models import Token, list_tokens
from wreckoner.encounter.status import Status
from wreckoner.encounter.storage.records import PendingCommand, Question
from wreckoner.encounter.views.event_redaction import EventRedactor
from wreckoner.encounter.views.player_actions import MAP_FIELD_KEYS, PlayerAction, list_player_actions
from wreckoner.encounter.views.player_log import (
    PlayerLogEntry,
    VisibilityHistory,
    build_player_log,
    redact_entry,
)
from wreckoner.encounter.views.player_state import redact_snapshot, restore_player_state
from wreckoner.encounter.views.unattended_play import can_play_on
from wreckoner.encounter.views.unit_redaction import RedactedUnit, redact_effect_causes, redact_unit
from wreckoner.encounter.views.visibility import Viewer, Visibility, get_unit_visibilities
from wreckoner.engine.events import MessageLogged
from wreckoner.engine.message_templates import AUTO_TURN
from wreckoner.engine.sightings import LastSeenMarker
from wreckoner.engine.status import LegalAction, UnitStatus
from wreckoner.engine.turn_order import list_delay_anchors

RECENT_ENTRY_COUNT = 30


class PlayerStatus(msgspec.Struct, kw_only=True):
    rules: str
    version: int = 0  # a hash of what this viewer sees; a counter would disclose hidden changes
    round: int
    clock: str
    time_label: str = ""
    turn: str | None
    acting: list[str] = []  # the units that can use this turn; several for a group
    is_over: bool = False
    winner: str | None = None  # None if the winner's survivors are all hidden
    units: dict[str, UnitStatus | RedactedUnit]  # in turn order
    map_key: str | None = None  # changes whenever the terrain does; None without a map
    tokens: list[Token] = []  # the visible units that are on the map
    last_seen: list[LastSeenMarker] = []  # under fog, the enemies that have gone out of sight
    you: str | None = None  # the name of the unit that the viewer plays now
    actions: list[PlayerAction] = []
    can_attack: bool = False
    can_end_turn: bool = False
    can_play_on: bool = False  # whether `auto` can take the turn or the question that is no player's
    can_cancel: bool = False  # whether the pending command is theirs, and has no roll yet
    question: Question | None = None  # set only if the viewer is the one to answer it
    so_far: list[log.LogLine] = []  # the lines of the pending command
    waiting_for: str | None = None  # a player's unit, or the GM


class PlayerView(msgspec.Struct):
    status: PlayerStatus
    log: list[PlayerLogEntry]  # the recent entries, oldest first


# By version and viewer: the part of a view that all the players on one side share.
ViewCache = dict[tuple[int, Viewer], PlayerView]


def build_player_view(
    encounter: Encounter, viewer: Viewer, status: Status | None = None, cache: ViewCache | None = None
) -> PlayerView:
    """Return the `PlayerView` for `viewer`. `cache` and an up-to-date `status` only avoid recomputation."""
    with encounter.read_transaction():
        if status is None or status.version != encounter.version:
            status = encounter.status()
        own_unit = viewer.find_own_unit(status.units.values())
        side_viewer = viewer.bind_to_unit(own_unit)
        if own_unit is not None and (own_unit.hidden or status.sightings):
            side_viewer = replace(viewer, sides=side_viewer.sides)
        else:
            side_viewer = side_viewer.bind_to_unit(None)
        cache = {} if cache is None else cache
        if (side_view := cache.get((status.version, side_viewer))) is None:
            side_view = cache[status.version, side_viewer] = _build_side_view(encounter, status, side_viewer)
        player_status = replace(side_view.status, you=own_unit.name if own_unit else None)
        answer_count = 0
        if (pending := encounter.get_pending_command()) is not None:
            _add_pending_command(
                player_status, _create_pending_redactor(encounter, status, viewer, pending), pending
            )
            player_status.can_cancel = own_unit is not None and _can_cancel(own_unit, pending)
            answer_count = sum(answer.unit == player_status.you for answer in pending.entry.answers)
        if own_unit is not None and not player_status.waiting_for:
            _add_actions(player_status, encounter, status, own_unit)
        if own_unit is not None and can_play_on(status, own_unit, viewer.player_units, pending):
            player_status.can_play_on = True
            player_status.actions = [*player_status.actions, PlayerAction("auto", "Play on", [])]
    player_status.version = _compute_version_hash(replace(player_status, units={}), answer_count)
    return PlayerView(player_status, side_view.log)


def _compute_version_hash(*values: object) -> int:
    """Return a 48-bit hash of `values`, which a JSON parser can represent without loss of precision."""
    return int.from_bytes(blake2b(msgspec.json.encode(values), digest_size=6).digest())


def _build_side_view(encounter: Encounter, status: Status, viewer: Viewer) -> PlayerView:
    history = VisibilityHistory(encounter, viewer, status)
    visibilities = {
        name: visibility
        for name, unit_visibility in get_unit_visibilities(status).items()
        if (visibility := history.get_visibility(unit_visibility))
    }
    units = [status.units[name] for name in visibilities]
    # The cause of an effect would disclose what a unit did while it was hidden.
    cause_names = {unit.name for unit in units if not history.was_ever_hidden(unit.id)}
    unit_ids = {unit.id for unit in units}
    # `delay` would disclose an enemy under fog, if only that enemy awaits its turn.
    is_delay_secret = (
        any(not unit.hidden and unit.id not in unit_ids for unit in status.units.values())
        and any(visibilities.get(name) == Visibility.FULL for name in status.acting)
        and not list_delay_anchors(restore_player_state(encounter, visibilities))
    )

    def redact(unit: UnitStatus) -> UnitStatus | RedactedUnit:
        if visibilities[unit.name] != Visibility.FULL:
            return redact_unit(encounter.game, unit)
        origin_id = unit.origin_id if unit.origin_id in unit_ids else ""
        actions = [
            action for action in unit.legal_actions if not (is_delay_secret and action.command == "delay")
        ]
        return replace(redact_effect_causes(unit, cause_names), origin_id=origin_id, legal_actions=actions)

    acting_names = [name for name in status.acting if name in visibilities]
    is_winner_known = any(
        unit.in_fight and (unit.id in unit_ids or not unit.hidden) for unit in status.units.values()
    )
    player_status = PlayerStatus(
        rules=status.rules,
        round=status.round,
        clock=status.clock,
        time_label=status.time_label,
        turn=status.turn if status.turn in visibilities else next(iter(acting_names), None),
        acting=acting_names,
        is_over=status.is_over,
        winner=status.winner if is_winner_known else None,
        units={unit.name: redact(unit) for unit in units},
    )
    if (battle_map := encounter.world(unit_names=()).battle_map) is not None:
        player_status.map_key, player_status.last_seen = battle_map.key, history.list_markers(status)
        player_status.tokens = list_tokens(restore_player_state(encounter, visibilities))
    entries = build_player_log(encounter, viewer, last=RECENT_ENTRY_COUNT, history=history)
    return PlayerView(replace(player_status, version=_compute_version_hash(player_status, entries)), entries)


def _add_actions(player_status: PlayerStatus, encounter: Encounter, status: Status, unit: UnitStatus) -> None:
    turn_unit = status.units[status.turn or unit.name]
    is_turn_used = not status.acting or turn_unit.actions_spent > 0
    if turn_unit.id == unit.origin_id and not turn_unit.pilot_id and is_turn_used:
        # The machine that the player has just left keeps the turn, and has no other player to end it.
        unit = replace(unit, legal_actions=[*unit.legal_actions, LegalAction("next")])
    if not unit.legal_actions:
        return
    player_snapshot = redact_snapshot(encounter.get_snapshot(), player_status.units)
    player_status.actions = list_player_actions(encounter.game, player_snapshot, unit)
    if all(other.position or other.withdrawn for other in player_status.units.values()):
        for action in player_status.actions:
            action.fields = [key for key in action.fields if key not in MAP_FIELD_KEYS]
    command_names = {action.command for action in player_status.actions}
    player_status.can_attack, player_status.can_end_turn = "attack" in command_names, "next" in command_names


def _can_cancel(unit: UnitStatus, pending: PendingCommand) -> bool:
    """Return whether `unit` submitted `pending`, and `pending` has no dice answers and no automatic turn.

    Cancelling after a roll would allow a reroll. Cancelling during an automatic turn would let the player
    exploit its disclosed plan.
    """
    if any(isinstance(event, MessageLogged) and event.key == AUTO_TURN.key for event in pending.entry.events):
        return False
    return pending.script.sender_id == unit.id and not any(answer.dice for answer in pending.entry.answers)


def _create_pending_redactor(
    encounter: Encounter, status: Status, viewer: Viewer, pending: PendingCommand
) -> EventRedactor:
    history = VisibilityHistory(encounter, viewer, status)
    cast = {
        name: role for name, role in get_unit_visibilities(status).items() if name == pending.question.unit
    }
    return history.create_redactor(cast | pending.entry.cast)


def _add_pending_command(
    player_status: PlayerStatus, redactor: EventRedactor, pending: PendingCommand
) -> None:
    question = pending.question
    partial_entry = redact_entry(redactor, pending.entry)
    player_status.so_far = partial_entry.lines if partial_entry else []
    is_player_question = (
        bool(question.unit)
        and not question.gm_only
        and redactor.get_visibility(question.unit) == Visibility.FULL
    )
    if is_player_question or partial_entry:
        player_status.waiting_for = question.unit if is_player_question else "the GM"
    if is_player_question and question.unit == player_status.you:
        needs = "" if redactor.has_secret_opponent(question.unit) else question.needs
        options = [] if question.dice else question.options  # only the GM may select a table's row
        player_status.question = replace(question, needs=needs, options=options)
