"""Breath duration and drowning checks (D33)."""

from typing import Final

from msgspec.structs import replace

from wreckoner.engine.checks import Check
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Effect
from wreckoner.engine.state import EncounterState
from wreckoner.rules.d20 import effect_types, message_templates, occupants, rulings
from wreckoner.rules.d20.sheet import Person
from wreckoner.rules.d20.unit import Mecha

FIRST_CHECK_DC: Final = 10
MAX_EFFECTIVE_CON: Final = 100  # bounds the number of rounds that a `wait` must resolve one by one


def start_drowning(context: RuleContext, mecha: Mecha, name: str) -> None:
    if not mecha.has_effect(effect_types.DROWNING, name):
        context.apply_effect(mecha, effect_types.DROWNING, name)


def list_drowning_effects(state: EncounterState, mecha: Mecha) -> list[Effect]:
    """Return the DROWNING effects to resolve at the end of a round: none with `d20.drowning=off`."""
    if not mecha.stats.has_drowning_occupants or state.get_ruling(rulings.DROWNING) == "off":
        return []
    return mecha.get_effects(effect_types.DROWNING)


def _get_effective_con(person: Person) -> int:
    return min(person.con, MAX_EFFECTIVE_CON)


def get_breath_rounds(mecha: Mecha, effect: Effect) -> int:
    """Return the remaining rounds of breath under `effect`; the value is negative after checks begin."""
    return _get_effective_con(mecha.occupants[mecha.get_occupant_index(effect.part)]) - effect.amount


def get_check_dc(breath_rounds: int) -> int:
    return FIRST_CHECK_DC - breath_rounds


def apply_drowning(context: RuleContext, mecha: Mecha, effect: Effect) -> None:
    """Resolve one round without air for the occupant identified by `effect`."""
    occupant_index, breath_rounds = mecha.get_occupant_index(effect.part), get_breath_rounds(mecha, effect)
    person, hp = mecha.occupants[occupant_index], mecha.occupant_hp[occupant_index]
    if hp > 0 and (breath_rounds > 0 or _roll_con_check(context, mecha, person, get_check_dc(breath_rounds))):
        updated_effect = replace(effect, amount=effect.amount + 1)
        mecha.set_effects(
            tuple([updated_effect if other.id == effect.id else other for other in mecha.effects])
        )
        if breath_rounds == 1:
            context.cite_ruling(rulings.DROWNING)
            context.log_message(message_templates.OUT_OF_BREATH, mecha, person=person.name)
        return
    if hp > 0:
        context.log_message(message_templates.DROWNS, mecha, person=person.name)
        context.begin_event_group()
        occupants.damage_occupant(context, mecha, occupant_index, hp)
        context.end_event_group()
    context.remove_effect(mecha, effect, "over")


def _roll_con_check(context: RuleContext, mecha: Mecha, person: Person, dc: int) -> bool:
    modifiers = [("Constitution", (_get_effective_con(person) - 10) // 2)]
    check = Check(f"DC {dc} Con check ({person.name})", rulings.get_check_dice(context.state), dc, modifiers)
    return context.roll_check(check, mecha)
