"""Flooding and the start of sinking (D26 to D28)."""

from typing import Final

from wreckoner.engine.checks import Check
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import ESCAPED
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal
from wreckoner.rules.d20 import drowning, effect_types, message_templates, occupants, rulings
from wreckoner.rules.d20.categories import STATIONARY
from wreckoner.rules.d20.commands import RaiseCommand
from wreckoner.rules.d20.unit import PILOT, Mecha

SWIM_DC: Final = 15


def is_afloat(mecha: Mecha) -> bool:
    return mecha.terrain in ("water", "underwater") and not mecha.is_person


def is_flooding(mecha: Mecha) -> bool:
    return mecha.hp <= 0 and is_afloat(mecha) and not mecha.stats.is_sinking


def get_flooding_limit(state: EncounterState, mecha: Mecha) -> int:
    hull_points = mecha.max_hp if state.get_ruling(rulings.SINKING) == "example" else 2 * mecha.max_hp
    return hull_points + min(0, mecha.hp)


def is_swamped(state: EncounterState, mecha: Mecha) -> bool:
    if mecha.terrain == "ground":
        return False
    return is_flooding(mecha) and (mecha.is_destroyed() or mecha.flooding >= get_flooding_limit(state, mecha))


def apply_flooding(context: RuleContext, mecha: Mecha) -> None:
    """Apply one round of flooding, and start sinking if the flooding limit is reached (D26)."""
    mecha.flooding += rulings.FLOOD.roll(context, mecha)
    context.log_message(
        message_templates.FLOODS,
        mecha,
        flooding=mecha.flooding,
        limit=get_flooding_limit(context.state, mecha),
    )
    if is_swamped(context.state, mecha):
        start_sinking(context, mecha)
        resolve_undertow(context, mecha)


def start_sinking(context: RuleContext, mecha: Mecha) -> None:
    """Mark `mecha` as sinking and its active occupants as drowning (D27)."""
    if not mecha.is_destroyed():
        context.cite_ruling(rulings.SINKING)
    context.apply_effect(mecha, effect_types.SINKING)
    context.begin_event_group()
    extinguish_sunken_unit(context, mecha)
    for occupant_index in mecha.get_active_occupants():
        drowning.start_drowning(context, mecha, mecha.occupants[occupant_index].name)
    context.end_event_group()


def extinguish_sunken_unit(context: RuleContext, mecha: Mecha) -> None:
    """Remove every fire from a `mecha` that is sinking (D33)."""
    for effect in mecha.get_effects(effect_types.FIRE):
        context.remove_effect(mecha, effect, "put out")


def end_sinking(context: RuleContext, mecha: Mecha) -> None:
    """Remove the flooding, sinking and drowning of a `mecha` that is out of the water (D33)."""
    mecha.flooding = mecha.depth_ft = 0
    for effect in mecha.get_effects(effect_types.SINKING) + mecha.get_effects(effect_types.DROWNING):
        context.remove_effect(mecha, effect, "no longer")


def raise_unit(context: RuleContext, command: RaiseCommand) -> None:
    """Move a sunken unit to the ground, where it can be repaired (D33)."""
    mecha = context.state.find_unit(command.target, Mecha)
    if not (mecha.stats.is_sinking or mecha.stats.has_drowning_occupants):
        raise Refusal(
            "not_sunken", "{unit} has not sunk. Name a unit that is sinking or drowning.", unit=mecha.name
        )
    context.log_message(message_templates.RAISED, mecha)
    context.begin_event_group()
    if mecha.stats.is_sinking or mecha.is_person:
        mecha.terrain, mecha.speed = "ground", STATIONARY
    end_sinking(context, mecha)
    context.end_event_group()


def resolve_undertow(context: RuleContext, vessel: Mecha) -> None:
    """Roll the D28 Swim checks of the selected occupants of `vessel` and pilots of other units."""
    if vessel.size != "colossal":
        return
    nearby_people = {
        person.name: (vessel, index)
        for index, person in enumerate(vessel.occupants)
        if vessel.is_occupant_active(index)
    }
    for unit in context.state.units:
        if isinstance(unit, Mecha) and unit is not vessel and unit.has_pilot() and not unit.withdrawn:
            nearby_people[unit.name] = (unit, PILOT)
    radius_text = f"{vessel.sheet.length_ft:,} ft" if vessel.sheet.length_ft else "its length"
    label = f"Who is on deck or swimming within {radius_text}"
    swimmer_names = occupants.choose_bystanders(
        context, vessel, label, list(nearby_people), vessel.sheet.length_ft, requires_sight=False
    )
    for name in swimmer_names:
        mecha, occupant_index = nearby_people[name]
        _roll_swim_check(context, vessel, mecha, occupant_index)


def _roll_swim_check(context: RuleContext, vessel: Mecha, mecha: Mecha, occupant_index: int) -> None:
    person = mecha.occupants[occupant_index]
    modifiers = [("Swim", person.swim), ("Strength", person.str_mod)]
    check = Check(f"{person.name}'s Swim check", rulings.get_check_dice(context.state), SWIM_DC, modifiers)
    if not context.roll_check(check, mecha):
        drowning.start_drowning(context, mecha, person.name)
        return
    context.log_message(message_templates.SWIMS_CLEAR, mecha, person=person.name)
    if mecha is vessel:
        occupants.release_occupant(context, mecha, person.name)
        context.apply_effect(mecha, ESCAPED, person.name)
