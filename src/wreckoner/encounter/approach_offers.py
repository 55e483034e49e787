"""The charges (M10) and the ram (M14) that a unit can make against a target on the map."""

from typing import Any

import msgspec

from wreckoner.encounter.executor import get_command_types
from wreckoner.engine import movement
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import format_hex
from wreckoner.validation.structs import parse_struct


class ApproachOffer(msgspec.Struct, frozen=True):
    title: str
    command: dict[str, Any]
    path: list[str]  # from the attacker's hex to one beside the target


def list_approach_offers(state: EncounterState, attacker: Unit, target: Unit) -> list[ApproachOffer]:
    """Return each legal command that moves `attacker` adjacent to `target` and attacks `target`."""
    if not (attacker.position and target.position) or attacker is target:
        return []
    command_types = get_command_types(state.game)
    names = {"attacker": attacker.name, "target": target.name}
    offers = []
    if "charge" in command_types["attack"].__struct_fields__:
        path = _find_path(state, attacker, target, run=True)
        for weapon in attacker.get_part_names("weapon") if len(path) > 1 else ():
            command = {"command": "attack", **names, "weapon": [weapon], "charge": True}
            offers.append(ApproachOffer(f"Charge with {weapon}", command, path))
    if "ram" in command_types and (path := _find_path(state, attacker, target, run=False)):
        offers.append(ApproachOffer("Ram", {"command": "ram", **names}, path))
    return [offer for offer in offers if _is_accepted(state, offer.command)]


def _find_path(state: EncounterState, attacker: Unit, target: Unit, run: bool) -> list[str]:
    move = movement.plan_approach(state, attacker, target, run)
    return [format_hex(index) for index in move.hexes] if move else []


def _is_accepted(state: EncounterState, command: dict[str, Any]) -> bool:
    command_type = get_command_types(state.game)[command["command"]]
    fields = {key: value for key, value in command.items() if key != "command"}
    try:
        state.game.plans[command_type](state, parse_struct(command_type, fields))
    except Refusal:
        return False
    return True
