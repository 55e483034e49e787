"""Saves, injuries and evacuation of a unit's occupants."""

from wreckoner.engine.blast import get_default_bystanders
from wreckoner.engine.checks import Check, Choice
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Modifier
from wreckoner.engine.events import DamageTaken
from wreckoner.errors import Refusal
from wreckoner.rules.d20 import effect_types, message_templates, odds_model, rulings
from wreckoner.rules.d20.unit import PILOT, Mecha


def _get_reflex_save(context: RuleContext, mecha: Mecha, occupant_index: int, dc: int) -> Check:
    check = mecha.stats.saves[occupant_index].get(dc)
    if check is None:
        person = mecha.occupants[occupant_index]
        modifiers: list[Modifier] = [
            ("Reflex", person.reflex),
            *mecha.stats.part_save_modifiers,
            *mecha.get_modifiers("saves", person.name),
        ]
        check = Check(
            f"Reflex save ({person.name})", rulings.get_check_dice(context.state), dc, modifiers, True
        )
        mecha.stats.saves[occupant_index][dc] = check
    return check


def roll_reflex_save(context: RuleContext, mecha: Mecha, occupant_index: int, dc: int) -> bool:
    return context.roll_check(_get_reflex_save(context, mecha, occupant_index, dc), mecha)


def damage_occupant(
    context: RuleContext, mecha: Mecha, occupant_index: int, amount: int, reduction: int = 0
) -> None:
    """Subtract `amount` minus `reduction`, the damage that a save prevents, from an occupant's HP."""
    was_conscious = mecha.occupant_hp[occupant_index] > 0
    remaining_hp = mecha.occupant_hp[occupant_index] - amount + reduction
    remaining_hp = remaining_hp if remaining_hp > 0 else 0
    mecha.set_occupant_hp(occupant_index, remaining_hp)
    if context.records_events:
        name = "" if mecha.is_person else mecha.occupants[occupant_index].name
        modifiers = [("damage", amount), ("halved by the save", -reduction)]
        context.emit_event(
            DamageTaken(amount - reduction, remaining_hp, name, modifiers, person=bool(name), unit=mecha.name)
        )
        if was_conscious and remaining_hp == 0 and mecha.is_person:
            context.emit_state_change(mecha)
        elif was_conscious and remaining_hp == 0:
            context.log_message(message_templates.PERSON_DOWN, mecha, person=name)


def damage_occupant_with_save(
    context: RuleContext, mecha: Mecha, occupant_index: int, amount: int, dc: int, is_final: bool = False
) -> None:
    """Apply `amount` of damage to an occupant, halved on a successful Reflex save at `dc`.

    `is_final` is true if no later rule of this attack reads the occupant's HP. The odds calculation then
    branches on the save only if the result determines whether the pilot is injured or incapacitated.
    """
    check, half_damage = _get_reflex_save(context, mecha, occupant_index, dc), amount // 2
    hp = mecha.occupant_hp[occupant_index]
    if half_damage >= hp or (
        context.pool is not None and not odds_model.is_occupant_relevant(context, mecha, occupant_index)
    ):
        has_saved = context.roll_unbranched_check(check, mecha)
    elif is_final and (occupant_index != PILOT or (half_damage > 0 and amount < hp)):
        has_saved = context.roll_final_check(check, mecha)
    else:
        has_saved = context.roll_check(check, mecha)
    damage_occupant(context, mecha, occupant_index, amount, amount - half_damage if has_saved else 0)


def release_occupant(context: RuleContext, mecha: Mecha, name: str) -> None:
    """Remove the TRAPPED (D8) and DROWNING (D27) effects of the occupant called `name`."""
    for effect_type in (effect_types.TRAPPED, effect_types.DROWNING):
        for effect in mecha.get_effects(effect_type, name):
            context.remove_effect(mecha, effect, "no longer")


def choose_bystanders(
    context: RuleContext,
    mecha: Mecha,
    label: str,
    candidate_names: list[str],
    radius_ft: int,
    requires_sight: bool = True,
) -> list[str]:
    """Ask the GM which of `candidate_names` are within `radius_ft` of `mecha` (D28, D37, M15)."""
    if not candidate_names:
        return []
    state = context.state
    all_names = [*mecha.get_part_names("person"), *[unit.name for unit in state.units], *state.departed_names]
    default = get_default_bystanders(state, mecha, radius_ft, candidate_names, requires_sight)
    choice = Choice(
        "bystanders", label, default, candidate_names, allows_multiple=True, reserved_names=all_names
    )
    answer = context.resolve_choice(choice, mecha)
    return [name for name in candidate_names if f",{name}," in f",{answer},"]


def require_machine(mecha: Mecha, command_name: str) -> None:
    if mecha.is_person:
        raise Refusal(
            "not_a_machine",
            "{unit} is a person, and {name:command} is for machines. Use {heal:command} or {set:command}.",
            unit=mecha.name,
            name=command_name,
        )
