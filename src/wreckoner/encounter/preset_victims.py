"""Converts a preset `bystanders` choice to the blast victims of an attack, as for an explosion (M15)."""

from collections.abc import Mapping

from msgspec.structs import replace

from wreckoner.engine.blast import NO_VICTIM_WORDS
from wreckoner.engine.commands import BaseAttackCommand, Command
from wreckoner.engine.enumeration.choices import BYSTANDERS_CHOICE_ID
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.validation.name_matching import normalize_name, resolve_name


def apply_preset_victims(
    state: EncounterState, command: Command, choices: Mapping[str, str]
) -> tuple[Command, dict[str, str]]:
    """Return `command` and `choices`, with `bystanders` moved to `also` if the attack has a blast."""
    key = next((key for key in choices if normalize_name(key) == BYSTANDERS_CHOICE_ID), None)
    if (
        key is None
        or not isinstance(command, BaseAttackCommand)
        or command.also
        or not _has_blast(state, command)
    ):
        return command, dict(choices)
    remaining_choices = dict(choices)
    answer = str(remaining_choices.pop(key)).strip() or NO_VICTIM_WORDS[0]
    names = [answer] if any(unit.name == answer for unit in state.units) else answer.split(",")
    return replace(command, also=[name.strip() for name in names]), remaining_choices


def _has_blast(state: EncounterState, command: BaseAttackCommand) -> bool:
    attacker = state.find_unit(command.attacker, Unit)
    weapons = state.game.build_status(state, attacker).weapons
    names = [
        resolve_name(name, weapons, "weapon", f" on {attacker.name}", attacker.former_names)
        for name in command.weapon
    ] or [name for name, weapon in weapons.items() if weapon.usable][:1]
    return any(weapons[name].blast for name in names)
