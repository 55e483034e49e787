"""Authorize and run a player's command: a legal action of their unit, an answer, or a cancellation."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import msgspec

from wreckoner.encounter import executor, log
from wreckoner.encounter.dispatcher import AUTO_ROLL_REMAINING_WORD, AUTO_ROLL_WORDS
from wreckoner.encounter.encounter import Encounter
from wreckoner.encounter.result import Result
from wreckoner.encounter.storage.database import StorageError
from wreckoner.encounter.storage.records import InputOptions, Question
from wreckoner.encounter.views.player_actions import (
    MAP_FIELD_KEYS,
    UNIT_ROLES,
    find_own_unit_field,
    find_refusal,
    get_player_fields,
)
from wreckoner.encounter.views.player_log import VisibilityHistory, has_seen_departed_name, redact_entry
from wreckoner.encounter.views.player_state import redact_snapshot
from wreckoner.encounter.views.player_status import PlayerStatus, build_player_view
from wreckoner.encounter.views.unit_redaction import RedactedUnit
from wreckoner.encounter.views.visibility import Viewer
from wreckoner.engine.commands import BaseAttackCommand
from wreckoner.engine.game import Game
from wreckoner.engine.status import UnitStatus
from wreckoner.errors import MessageFormatter, Refusal, VersionConflictError
from wreckoner.validation.name_matching import normalize_name, resolve_name

MAX_ANSWER_LENGTH = 200
MAX_ATTEMPTS = 3
TURN_COMMANDS = (
    "attack",
    "move",
    "next",
    "delay",
    "withdraw",
)  # these have a specific refusal when not legal
UNMAPPED_COMMANDS = ("answer", "cancel", "next", "delay", "auto")  # no position affects their refusals


class ForbiddenError(Refusal):
    """A request that the viewer is not permitted to make."""


class PlayerMessageFormatter(MessageFormatter):
    """Formats messages for a player, who cannot set `force` or run the GM's commands."""

    templates_by_code: Mapping[str, str] = {
        "attacker_blocked": "{blockers}. Change the attack, or ask the GM.",
        "attack_blocked": "{blocker}. Change the attack, or ask the GM.",
        "self_attack": "{unit} cannot attack itself. Name another target.",
        "move_blocked": "{unit} cannot move: {reason}.",
        "move_too_far": "The path to {goal} costs {cost:,}, and {unit} has {left:,} left. Go less far.",
        "run_without_action": "A run takes the action, and {unit} has none left. Move without running.",
        "illegal_vehicle_path": "{unit} cannot end this move at {goal} with that facing: it turns one "
        "hexside after each {interval} straight, and covers {low} to {high}. Choose another hex or facing.",
        "not_adjacent": "{person} is not beside {machine}. Move there first.",
        "no_map": "The encounter has no map.",
        "not_on_map": "{unit} is not on the map. Ask the GM to place it.",
        # The GM's templates for these name units that may be hidden.
        "invalid_delay_target": "Name a unit whose turn is still to come, to delay until after it.",
        "no_later_turn": "You cannot delay this turn. Act now, or end the turn.",
        "no_turn_to_delay": "You cannot delay this turn. End the turn.",
    }

    def format_field_name(self, name: str) -> str:
        return "the GM's override" if name == "force" else f"'{name}'"

    def format_command_name(self, name: str) -> str:
        return f"'{name}'"


PLAYER_FORMATTER = PlayerMessageFormatter()


class PlayerResult(msgspec.Struct, kw_only=True):
    summary: str
    lines: list[log.LogLine]
    version: int
    question: Question | None = None
    waiting_for: str | None = None
    repeated: bool = False


def require_own_unit(player_status: PlayerStatus) -> UnitStatus:
    if player_status.you is None:
        raise ForbiddenError("spectator", "This link can watch but not act. Ask the GM for a unit's link.")
    unit = player_status.units[player_status.you]
    assert isinstance(unit, UnitStatus)
    return unit


def _resolve_unit_name(player_status: PlayerStatus, name: str) -> str:
    return resolve_name(name, player_status.units, "unit")


def _resolve_target_name(encounter: Encounter, viewer: Viewer, player_status: PlayerStatus, name: str) -> str:
    """Resolve `name` to a visible unit.

    Disable prefix matching if `viewer` saw a former unit of that name.
    """
    is_exact = normalize_name(name) in map(normalize_name, player_status.units)
    reserved_names = [name] if not is_exact and has_seen_departed_name(encounter, viewer, name) else []
    return resolve_name(name, player_status.units, "unit", reserved_names=reserved_names)


def _require_allowed_keys(keys: Iterable[str], command_name: str, allowed_keys: list[str]) -> None:
    if extra_keys := [key for key in keys if key not in (*allowed_keys, "command")]:
        raise ForbiddenError(
            "gm_only_field",
            "A player's {command} has no {key:quote}. Give only: {allowed:list}.",
            command=command_name,
            key=extra_keys[0],
            allowed=allowed_keys or ["the command"],
        )


def _build_command(
    game: Game,
    unit: UnitStatus,
    command_name: str,
    raw: Mapping[str, Any],
    resolve_unit: Callable[[str], str],
) -> dict[str, Any]:
    """Return `raw` as a command for `unit`, with every unit's name replaced by `resolve_unit`."""
    fields, own_unit_field = get_player_fields(game, command_name), find_own_unit_field(game, command_name)
    own_values = {own_unit_field.key: unit.name} if own_unit_field else {}
    _require_allowed_keys(
        [key for key in raw if key not in own_values], command_name, [field.key for field in fields]
    )
    if any(resolve_unit(str(raw.get(key) or unit.name)) != unit.name for key in own_values):
        raise ForbiddenError(
            "other_unit", "You play {unit}, and cannot act for another unit.", unit=unit.name
        )
    # Parsed first, so that every spelling of a value is canonical by the time that it is checked.
    command = executor.parse_command(game, {**raw, **own_values, "command": command_name})
    values: dict[str, Any] = msgspec.to_builtins(command)
    for field in fields:
        if field.role in UNIT_ROLES and (field.required or values.get(field.key)):
            names = values[field.key]
            values[field.key] = (
                resolve_unit(names) if isinstance(names, str) else list(map(resolve_unit, names))
            )
    return {key: value for key, value in values.items() if key in (*raw, *own_values, "command")}


def _require_map_values(player_status: PlayerStatus, attack: Mapping[str, Any]) -> None:
    """Raise `ForbiddenError` if `attack` sets any of `MAP_FIELD_KEYS` and both units are mapped (M7, M15)."""
    is_mapped = all(player_status.units[attack[key]].position for key in ("attacker", "target"))
    if is_mapped and (keys := [key for key in MAP_FIELD_KEYS if attack.get(key) not in (None, [])]):
        raise ForbiddenError(
            "map_field",
            "The map gives this attack's {key:quote}, and only the GM can override it. Leave it out.",
            key=keys[0],
        )


def authorize_attack_odds(game: Game, player_status: PlayerStatus, raw: Mapping[str, Any]) -> dict[str, Any]:
    """Return `raw` as the player's attack command. Every unit that affects its odds must be fully visible."""
    unit = require_own_unit(player_status)
    attack = _build_command(game, unit, "attack", raw, partial(_resolve_unit_name, player_status))
    _require_map_values(player_status, attack)
    for name in (attack["target"], *attack.get("also", ())):
        if isinstance(player_status.units[name], RedactedUnit):
            raise ForbiddenError(
                "unit_not_revealed",
                "The odds would disclose {unit}'s stats. The GM can reveal it.",
                unit=name,
            )
    return attack


def _authorize_command(
    encounter: Encounter, viewer: Viewer, player_status: PlayerStatus, raw: Mapping[str, Any]
) -> Mapping[str, Any]:
    game, unit, name = encounter.game, require_own_unit(player_status), raw.get("command")
    if name == "answer":
        return _authorize_answer(game, player_status.question, raw)
    if name == "cancel":
        if not player_status.can_cancel:
            raise ForbiddenError(
                "cannot_cancel", "You can cancel only your own action, before its first roll. Ask the GM."
            )
        return {"command": "cancel"}
    action = next((action for action in player_status.actions if action.command == name), None)
    if action is None:
        raise _explain_illegal_command(player_status, unit, name)
    if name == "auto":
        _require_allowed_keys(raw, "auto", [])
        has_question = encounter.get_pending_command() is not None
        return {"command": "answer", "value": AUTO_ROLL_WORDS[0]} if has_question else {"command": "auto"}
    resolve_unit = partial(_resolve_target_name, encounter, viewer, player_status)
    values = _build_command(game, unit, action.command, raw, resolve_unit)
    if action.command == "delay" and not values.get("after"):
        values["after"] = action.choices["after"][-1]  # the GM's default may be an unseen unit
    is_attack = issubclass(executor.get_command_type(game, action.command), BaseAttackCommand)
    if is_attack:
        _require_map_values(player_status, values)
    if is_attack and len(values.get("weapon", ())) > action.max_weapon_count:
        raise ForbiddenError(
            "too_many_weapons",
            "{unit} can attack with {limit} of its weapons in one action. Name fewer.",
            unit=unit.name,
            limit=action.max_weapon_count,
        )
    return values


def _explain_illegal_command(player_status: PlayerStatus, unit: UnitStatus, name: object) -> Refusal:
    if player_status.waiting_for and name in [action.command for action in unit.legal_actions]:
        return Refusal(
            "command_pending",
            "The table is waiting for {unit}. That comes first.",
            unit=player_status.waiting_for,
        )
    if name in TURN_COMMANDS and not any(action.command == "next" for action in unit.legal_actions):
        return ForbiddenError("not_your_turn", "It is not {unit}'s turn. Wait for it.", unit=unit.name)
    if name == "attack":
        reason = "it has used its action this turn" if unit.actions_spent else "it has no usable weapon"
        return ForbiddenError(
            "cannot_attack",
            "{unit} cannot attack: {reason}. End the turn, or ask the GM.",
            unit=unit.name,
            reason=unit.why_not or reason,
        )
    return ForbiddenError(
        "illegal_command",
        "That is for the GM, or {unit} cannot do it now. It can: {commands:list}.",
        unit=unit.name,
        commands=[action.command for action in player_status.actions] or ["wait for its turn"],
    )


def _authorize_answer(game: Game, question: Question | None, raw: Mapping[str, Any]) -> Mapping[str, Any]:
    if question is None:
        raise ForbiddenError(
            "no_question", "No question is waiting for you. The GM may have answered it first."
        )
    value = msgspec.to_builtins(executor.parse_command(game, raw))["value"]
    is_roll = normalize_name(value) in AUTO_ROLL_WORDS or re.fullmatch(r"[-+,\s0-9]+", value)
    if (
        len(value) > MAX_ANSWER_LENGTH
        or normalize_name(value) == AUTO_ROLL_REMAINING_WORD
        or (question.dice and not is_roll)
    ):
        raise Refusal(
            "invalid_answer",
            "{value:quote} does not answer {label:quote}. Give {expected}, or 'roll'.",
            value=value,
            label=question.label,
            expected=f"the total of {question.dice}" if question.dice else "your choice",
        )
    return {"command": "answer", "value": value}


def _create_conflict_error(raw: Mapping[str, Any]) -> VersionConflictError:
    if raw.get("command") == "answer":
        return VersionConflictError(
            "question_already_answered",
            "Someone else answered or cancelled that question first, so your answer was not used.",
        )
    return VersionConflictError(
        "version_conflict", "The fight has changed since you last saw it. Check it, then repeat your action."
    )


def _redact_refusal(refusal: Refusal) -> Refusal:
    """Return `refusal` with only its code and formatted text, because its parameters are unredacted."""
    return Refusal(refusal.code, "{text}", text=PLAYER_FORMATTER.format_message(refusal))


def run_player_command(
    encounter: Encounter,
    viewer: Viewer,
    raw: Mapping[str, Any],
    *,
    player_units: Sequence[str] = (),
    id: str | None = None,
    based_on: int | None = None,
) -> PlayerResult:
    """Authorize and run the command `raw` for `viewer`. `based_on` is the version in that viewer's status."""
    id = id and f"{viewer.unit_id}\n{id}"  # so that a player cannot repeat or consume another's id
    for _ in range(MAX_ATTEMPTS):
        with encounter.read_transaction():
            revision, player_status = encounter.revision, build_player_view(encounter, viewer).status
            if id and encounter.has_run(id):
                return _build_player_result(
                    player_status, "That command has been run already.", repeated=True
                )
            player_snapshot = redact_snapshot(encounter.get_snapshot(), player_status.units)
            has_pending_command = encounter.get_pending_command() is not None
        if based_on not in (None, player_status.version):
            raise _create_conflict_error(raw)
        based_on = player_status.version  # a retry is valid only if this player sees no change
        command = _authorize_command(encounter, viewer, player_status, raw)
        if has_pending_command and command["command"] not in ("answer", "cancel"):
            raise Refusal("gm_busy", "The GM has a pending command. Try again in a moment.")
        # On a map, refusals come from the state without the unseen units, so none can disclose a position.
        is_mapped = require_own_unit(player_status).position and command["command"] not in UNMAPPED_COMMANDS
        if is_mapped and (refusal := find_refusal(encounter.game, player_snapshot, command)):
            raise _redact_refusal(refusal)
        options = InputOptions(
            ask="table", seated=list(player_units), sender_id=require_own_unit(player_status).id
        )
        try:
            result = encounter.run(command, options, id=id, based_on=revision)
        except VersionConflictError:
            continue  # another change came first, which may be hidden from this player
        except StorageError:
            raise Refusal(
                "not_saved", "The encounter could not be saved, so nothing was changed. Tell the GM."
            ) from None
        except Refusal as error:
            if is_mapped:
                raise Refusal("unseen_obstacle", "Something prevents that. Ask the GM.") from None
            raise _redact_refusal(error) from None
        return _build_command_result(encounter, viewer, result)
    raise _create_conflict_error(raw)


def _build_command_result(encounter: Encounter, viewer: Viewer, result: Result) -> PlayerResult:
    with encounter.read_transaction():
        status = encounter.status()
        player_status = build_player_view(encounter, viewer, status).status
        entries = encounter.get_entries(after=result.number - 1)[:1] if result.number else []
        history = VisibilityHistory(encounter, viewer, status)
    for entry in entries:
        redactor = history.create_redactor(entry.cast, entry.number)
        if log_entry := redact_entry(redactor, entry):
            return _build_player_result(player_status, log_entry.summary, log_entry.lines)
    if not result.number and result.question is None:
        return _build_player_result(player_status, "Cancelled. Nothing has changed.")
    summary = f"Waiting for {player_status.waiting_for or 'the GM'}"
    return _build_player_result(player_status, summary, player_status.so_far)


def _build_player_result(
    player_status: PlayerStatus, summary: str, lines: Sequence[log.LogLine] = (), repeated: bool = False
) -> PlayerResult:
    return PlayerResult(
        summary=summary,
        lines=list(lines),
        version=player_status.version,
        question=player_status.question,
        waiting_for=player_status.waiting_for,
        repeated=repeated,
    )
