"""Validation and helpers that the attack, hit and repair commands of every game share."""

import math
from collections.abc import Callable, Sequence

from wreckoner.dice import Dice
from wreckoner.engine import message_templates, turns
from wreckoner.engine.clock import format_duration
from wreckoner.engine.commands import BaseHitCommand
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Cause, Effect
from wreckoner.engine.game import Plan
from wreckoner.engine.unit import DESTROYED, Unit
from wreckoner.errors import Refusal
from wreckoner.validation.name_matching import resolve_name


def select_weapons(
    attacker: Unit,
    target: Unit,
    requested_names: Sequence[str],
    get_blocker: Callable[[int], str],
    force: bool,
) -> tuple[list[int], list[str]]:
    """Return the indexes of the `requested_names`, and the blockers that `force` overrode.

    With no names, the first usable weapon is selected. `get_blocker(index)` is empty for a usable weapon.
    """
    names = attacker.get_part_names("weapon")
    if attacker is target:
        raise Refusal(
            "self_attack",
            "{unit} cannot attack itself. Name another target, or use {hit:command}.",
            unit=attacker.name,
        )
    if not names:
        raise Refusal(
            "no_weapons",
            "{unit} has no weapons. Use {hit:command} for damage from any other source.",
            unit=attacker.name,
        )
    selected_indexes = [
        names.index(resolve_name(name, names, "weapon", f" on {attacker.name}", attacker.former_names))
        for name in requested_names
    ]
    if len(set(selected_indexes)) < len(selected_indexes):
        raise Refusal(
            "duplicate_weapon", "A weapon is named twice, and each attacks once in an action. Name it once."
        )
    usable_indexes = [index for index in range(len(names)) if not get_blocker(index)]
    if attacker.get_action_blocker():
        blockers = [f"{attacker.name} cannot act: {attacker.get_action_blocker()}"]
    else:
        checked_indexes = selected_indexes or ([] if usable_indexes else range(len(names)))
        blockers = [
            f"{attacker.name}'s {names[i]} is {get_blocker(i)}" for i in checked_indexes if get_blocker(i)
        ]
    if target.withdrawn:
        blockers.append(f"{target.name} has {target.turn_state.withdrawal}")
    if blockers and not force:
        raise Refusal(
            "attacker_blocked",
            "{blockers}. Use {force:field} to attack anyway.",
            blockers="; ".join(blockers),
        )
    return selected_indexes or usable_indexes[:1] or [0], blockers


def find_default_weapon(attacker: Unit, *get_blockers: Callable[[int], str]) -> list[str]:
    """Return the name of the first weapon for which all `get_blockers` return "", if there is one."""
    for index, name in enumerate(attacker.get_part_names("weapon")):
        if not any(get_blocker(index) for get_blocker in get_blockers):
            return [name]
    return []


def require_force(blocker: str, force: bool) -> list[str]:
    """Refuse a non-empty `blocker` unless `force` is true. Return the blockers that were overridden."""
    if blocker and not force:
        raise Refusal(
            "attack_blocked", "{blocker}. Change the attack, or use {force:field}.", blocker=blocker
        )
    return [blocker] if blocker else []


def is_within_reach(distance: int | None, reach: int) -> bool:
    """Return whether a melee attack can be made. An attack without a `distance` is within reach."""
    return distance is None or distance <= reach


def get_reach_blocker(attacker: Unit, weapon_name: str, distance: int | None, reach: int, unit: str) -> str:
    """Return the blocker for `require_force` if `distance` exceeds `reach`. `unit` is `m` or `ft`."""
    if is_within_reach(distance, reach):
        return ""
    return f"{attacker.name}'s {weapon_name} is a melee weapon, and reaches only {reach:,} {unit}"


def log_overrides(attacker: Unit, overridden_blockers: list[str], context: RuleContext) -> None:
    for reason in overridden_blockers:
        context.log_message(message_templates.FORCED, attacker, reason=reason)


def require_not_destroyed(unit: Unit, action: str) -> None:
    if unit.get_operational_state() == DESTROYED:
        raise Refusal(
            "unit_destroyed",
            "{unit} is destroyed and cannot be {action}. Undo or correct it if that is wrong.",
            unit=unit.name,
            action=action,
        )


def create_hit_plan(
    target: Unit,
    command: BaseHitCommand,
    apply_hit: Callable[[RuleContext], object],
    damage_type: str = "other",
    scale: str = "",
) -> Plan[RuleContext]:
    """Return the plan of a `hit` command. `damage_type` and `scale` appear only in its log line."""
    type_text = "" if damage_type == "other" else f"{damage_type} damage"
    description = " ".join(word for word in (command.damage, scale, type_text) if word)
    cause = Cause(type_text or "a hit")

    def run_plan(context: RuleContext) -> None:
        context.cause = cause
        context.hit, context.critical = True, command.critical
        context.log_message(
            message_templates.STRUCK,
            target,
            damage=description + (", a critical" if command.critical else ""),
        )
        context.begin_event_group()
        apply_hit(context)
        context.end_event_group()

    return Plan(run_plan, target)


def roll_damage(context: RuleContext, dice: Dice) -> int:
    return max(0, dice.low if dice.is_flat else context.roll("Damage", dice, None))


def get_effect_by_id(unit: Unit, id: int) -> Effect:
    for effect in unit.effects:
        if effect.id == id:
            return effect
    labels = [f"{effect.id} ({effect.label})" for effect in unit.effects] or ["none"]
    raise Refusal(
        "unknown_effect_id",
        "{unit} has no effect {id}. It has: {effects:list}.",
        unit=unit.name,
        id=id,
        effects=labels,
    )


def _count_rounds(context: RuleContext, hours: float) -> int:
    return math.ceil(round(hours * 3600 / context.state.game.round_seconds, 6))


def check_hazards(context: RuleContext, hours: float, force: bool, excluded_unit: Unit | None = None) -> None:
    """Raise `Refusal` if advancing by `hours` would damage a unit; with `force`, log each hazard.

    A repair calls this before its first roll, excluding its target, whose hazards the repair may end.
    """
    state = context.state
    list_hazards, round_count = state.game.list_hazards, _count_rounds(context, hours)
    if list_hazards is None:
        return
    hazards = [
        f"{unit.name} {hazard}"
        for unit in state.units
        if unit is not excluded_unit
        for hazard in list_hazards(state, unit, round_count)
    ]
    if hazards and not force:
        duration = format_duration(round_count, state.game.round_seconds)
        raise Refusal(
            "repair_hazard",
            "The work takes at least {duration}, and {hazards:list}. "
            "Resolve that first, or use {force:field} to let it happen.",
            duration=duration,
            hazards=hazards,
        )
    for hazard in hazards:
        context.log_message(message_templates.FORCED, None, reason=hazard)


def advance_repair_time(context: RuleContext, hours: float, force: bool) -> None:
    """Advance the clock by `hours`. Without `force`, refuse if that would harm a unit."""
    if not force:
        check_hazards(context, hours, force)
    cause = context.cause
    turns.advance_rounds(context, _count_rounds(context, hours))
    context.cause = cause
