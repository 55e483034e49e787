"""Repairs (D30, D31) and refits between fights."""

from functools import partial
from typing import Any, Final, cast

from msgspec.structs import replace

from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.engine.workshop import (
    RandomQuantity,
    RepairOrder,
    RepairStep,
    WorkEstimate,
    WorkshopRules,
    estimate_attempts,
    rate_alternative_weapons,
    remove_form_weapon,
)
from wreckoner.rules.d20 import effect_types, refit, repair, rulings
from wreckoner.rules.d20.categories import SPEEDS, STATIONARY
from wreckoner.rules.d20.commands import RepairCommand
from wreckoner.rules.d20.sheet import Weapon
from wreckoner.rules.d20.unit import Mecha

NO_TOOLS: Final = "no-tools"
FITTING_ATTEMPT_COUNT: Final = 4  # fitting a part takes as long as this many repair attempts
FIGHT_EFFECT_IDS: Final = (
    *effect_types.CLEARED_WHEN_OPERATIONAL,
    effect_types.FIRE.id,
    effect_types.PRONE.id,
)


def _create_command(mecha: Mecha, order: RepairOrder) -> RepairCommand:
    has_tools = order.facility != NO_TOOLS
    facility = cast("Any", order.facility or None) if has_tools else None
    return RepairCommand(
        target=mecha.name, skill=order.skill, only=order.scope, facility=facility, no_tools=not has_tools
    )


def plan_step(state: EncounterState, mecha: Mecha, order: RepairOrder) -> RepairStep[RuleContext] | None:
    """Return the next repair attempt for `order`, or None if `mecha` has no repairable damage."""
    command = _create_command(mecha, order)
    if mecha.is_person or mecha.is_destroyed() or not any(repair.get_remaining_work(mecha, command)):
        return None
    check = repair.create_check(state, mecha, command)
    return RepairStep(
        hours=repair.get_attempt_hours(mecha),
        apply=partial(repair.apply_successful_attempt, mecha=mecha, command=command),
        roll_check=lambda context: context.roll_check(check, mecha),
        success_rate=repair.compute_success_rate(check),
    )


def estimate_work(state: EncounterState, mecha: Mecha, order: RepairOrder) -> WorkEstimate:
    command = _create_command(mecha, order)
    success_rate = repair.compute_success_rate(repair.create_check(state, mecha, command))
    points, systems = repair.get_remaining_work(mecha, command)
    attempts = sum((estimate_attempts(success_rate) for _ in systems), RandomQuantity())
    if points:
        attempts += estimate_attempts(success_rate, points, rulings.REPAIR.get_dice(state))
    return WorkEstimate(attempts * repair.get_attempt_hours(mecha))


def list_lost_parts(state: EncounterState, mecha: Mecha) -> list[str]:
    return [job.replace for job in repair.list_repair_jobs(state, mecha) if job.replace]


def get_fitting_hours(mecha: Mecha, skill: int, facility: str) -> float:
    if mecha.is_person:
        return 0
    repair.require_facility(mecha, facility)
    return FITTING_ATTEMPT_COUNT * repair.get_attempt_hours(mecha)


def reset_unit(context: RuleContext, mecha: Mecha) -> None:
    """Clear fires and sinking. Restore the initial state if `mecha` can move, or else set it on land."""
    for effect in mecha.effects:
        if effect.kind in FIGHT_EFFECT_IDS:
            context.remove_effect(mecha, effect, "over")
    sheet = mecha.sheet
    mecha.flooding, mecha.diving = 0, False
    has_power = not mecha.stats.is_engine_out and not mecha.has_effect(effect_types.OUT_OF_FUEL)
    if mecha.hp > 0 and mecha.has_pilot() and has_power:
        mecha.terrain, mecha.speed = sheet.terrain, min(SPEEDS.index(sheet.speed), mecha.get_top_speed())
        mecha.altitude_ft, mecha.depth_ft = sheet.altitude_ft, sheet.depth_ft
    else:
        mecha.terrain, mecha.speed, mecha.altitude_ft, mecha.depth_ft = "ground", STATIONARY, 0, 0


def rate_strength(state: EncounterState, mecha: Mecha) -> float:
    damages = (s.dice.mean() for s in mecha.stats.weapons if not s.is_disabled and mecha.ammo[s.index])
    return mecha.hp * (1 + rate_alternative_weapons(damages))


def detach_part(mecha: Mecha, part: Any) -> Any:
    return replace(part, gunner="") if isinstance(part, Weapon) else part


WORKSHOP_RULES: Final[WorkshopRules[EncounterState, RuleContext, Mecha]] = WorkshopRules(
    default_skill=10,
    facilities=("toolkit", NO_TOOLS, "garage", "workshop"),
    plan_step=plan_step,
    estimate_work=estimate_work,
    list_lost_parts=list_lost_parts,
    replace_part=refit.replace_cargo,
    get_fitting_hours=get_fitting_hours,
    get_ammo=lambda mecha: mecha.ammo,
    reset_unit=reset_unit,
    rate_strength=rate_strength,
    part_fields={"weapon": "weapons", "system": "abilities"},
    indexed_fields={"ammo": "weapon", "people_hp": "person", "cargo_hp": "cargo"},
    detach_part=detach_part,
    remove_weapon_references=remove_form_weapon,
)
