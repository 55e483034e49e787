"""Lists the commands that a player may submit for their unit, and the fields that they may set."""

from collections.abc import Mapping
from random import Random
from typing import Any

import msgspec

from wreckoner.encounter import executor
from wreckoner.encounter.storage.records import InputOptions
from wreckoner.encounter.storage.snapshot import Snapshot, restore_state
from wreckoner.engine import people
from wreckoner.engine.game import Game
from wreckoner.engine.status import UnitStatus
from wreckoner.engine.turn_order import list_delay_anchors
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.validation.fields import Field, get_fields

UNIT_ROLES = ("target", "unit")  # of the fields that name units other than the actor
PLAYER_ROLES = (*UNIT_ROLES, "weapon", "person", "craft")  # these need no `player_input`
MAP_FIELD_KEYS = ("range", "cover", "from", "also")  # the fields of `attack` that would override the map


class PlayerAction(msgspec.Struct):
    """A command that the player may currently submit."""

    command: str
    label: str
    fields: list[str]  # the keys that the player can set
    weapons: list[str] = []  # for `attack`, the usable weapons
    max_weapon_count: int = 0
    choices: dict[str, list[str]] = {}  # by key, the valid values of a field that has few


def find_own_unit_field(game: Game, command_name: str) -> Field | None:
    """Return the field that must name the player's unit: the actor, or the target if there is no actor."""
    fields = get_fields(executor.get_command_type(game, command_name))
    return next((field for role in ("actor", "target") for field in fields if field.role == role), None)


def get_player_fields(game: Game, command_name: str) -> list[Field]:
    """Return the fields of the command `command_name` that a player can set."""
    own_unit_field = find_own_unit_field(game, command_name)
    return [
        field
        for field in get_fields(executor.get_command_type(game, command_name))
        if field is not own_unit_field and (field.player_input or field.role in PLAYER_ROLES)
    ]


def get_player_attack_fields(game: Game) -> list[Field]:
    return get_player_fields(game, "attack")


def find_refusal(game: Game, player_snapshot: Snapshot, raw: Mapping[str, Any]) -> Refusal | None:
    """Run the command `raw` on a copy of `player_snapshot`, and return the `Refusal` raised, or None."""
    state = restore_state(game, player_snapshot)
    try:
        executor.execute_command(state, executor.parse_command(game, raw), InputOptions(), Random(0))
    except Refusal as refusal:
        return refusal
    return None


def _list_choices(game: Game, player_snapshot: Snapshot, name: str, command: str) -> dict[str, list[str]]:
    """Return `PlayerAction.choices` for a `command` of the unit `name`."""
    if command not in ("delay", "board", "escape", "ram"):
        return {}
    state = restore_state(game, player_snapshot, {name} if command == "escape" else None)
    unit = state.find_unit(name, Unit)
    if command == "delay":
        return {"after": [anchor.name for anchor in list_delay_anchors(state)]}
    if command == "escape":
        return {"who": [person for person in unit.get_part_names("person") if people.is_aboard(unit, person)]}
    if command == "ram":
        return {"target": [other.name for other in state.units if other.position and other is not unit]}
    return {
        "target": [
            other.name
            for other in state.units
            if not (other.is_person or other.withdrawn)
            and not find_refusal(
                game, player_snapshot, {"command": "board", "person": name, "target": other.name}
            )
        ]
    }


def list_player_actions(game: Game, player_snapshot: Snapshot, unit: UnitStatus) -> list[PlayerAction]:
    """Return the legal actions of `unit` whose required fields a player can set to a valid value."""
    actions = []
    for action in unit.legal_actions:
        command_type = executor.get_command_type(game, action.command)
        fields = get_player_fields(game, action.command)
        settable_fields = [*fields, find_own_unit_field(game, action.command)]
        choices = _list_choices(game, player_snapshot, unit.name, action.command)
        is_settable = all(field in settable_fields for field in get_fields(command_type) if field.required)
        if is_settable and all(choices.values()):
            label = command_type.title or action.command.replace("-", " ").capitalize()
            keys = [field.key for field in fields]
            actions.append(
                PlayerAction(action.command, label, keys, action.weapons, action.max_weapon_count, choices)
            )
    return actions
