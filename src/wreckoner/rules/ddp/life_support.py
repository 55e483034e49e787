"""Damage to a pilot whose life support has failed in a hostile scene (P23)."""

from wreckoner.dice import parse
from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.rules.ddp import damage, message_templates, rulings
from wreckoner.rules.ddp.unit import Machine


def is_pilot_suffocating(state: EncounterState, machine: Machine) -> bool:
    if not machine.effects or not state.scene[rulings.HOSTILE.name]:
        return False
    return (
        machine.pilot_hp > 0
        and not (machine.is_vacant or machine.sheet.self_controlled)
        and not machine.stats.has_life_support
        and state.get_ruling(rulings.LIFE_SUPPORT) != "off"
    )


def apply_suffocation_damage(context: RuleContext, machine: Machine) -> None:
    context.cite_ruling(rulings.LIFE_SUPPORT)
    context.log_message(message_templates.NO_LIFE_SUPPORT, machine)
    context.begin_event_group()
    dice = parse(context.state.get_ruling(rulings.LIFE_SUPPORT))
    damage.damage_pilot(context, machine, context.roll("Damage", dice, machine))
    context.end_event_group()


def list_hazards(state: EncounterState, machine: Machine, round_count: int) -> list[str]:
    """Return the ongoing hazards to `machine`, as clauses to append to the unit name."""
    return ["has no life support"] if is_pilot_suffocating(state, machine) else []
