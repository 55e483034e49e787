"""Ignition, fire damage and firefighting (D17, D19 to D21)."""

from typing import Final

from wreckoner.engine.checks import Check
from wreckoner.engine.clock import format_count
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import DamageTaken
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal
from wreckoner.rules.d20 import effect_types, message_templates, occupants, rulings, state_transitions
from wreckoner.rules.d20.categories import BURN_DC
from wreckoner.rules.d20.commands import ExtinguishCommand
from wreckoner.rules.d20.unit import FIRE_ID, ON_FIRE, PILOT, Mecha

MIN_IGNITION_LOSS: Final = 10
BASE_SAVE_DC: Final = 10
SPREAD_ROLL: Final = 10
EXTINGUISH_DC: Final = 15


def roll_ignition(context: RuleContext, mecha: Mecha, loss: int) -> None:
    """Ignite `mecha` if `loss` is at least MIN_IGNITION_LOSS and `mecha` fails its save (D17)."""
    if loss < MIN_IGNITION_LOSS or mecha.stats.is_sinking:
        return
    if not mecha.sheet.volatile:
        dc = BASE_SAVE_DC + loss
        save = mecha.stats.fire_saves.get(dc)
        if save is None:
            save = Check(f"DC {dc} save against fire", rulings.get_check_dice(context.state), dc, (), True)
            mecha.stats.fire_saves[dc] = save
        if (
            context.roll_check(save, mecha)
            if context.pool is None
            else context.roll_unread_save(save, ON_FIRE)
        ):
            return
    if mecha.stats.fire_count:
        _spread_fire(context, mecha, 1)
    else:
        context.apply_effect(mecha, effect_types.FIRE)


def _spread_fire(context: RuleContext, mecha: Mecha, added_count: int) -> None:
    mecha.set_fires(mecha.stats.fire_count + added_count)
    if context.records_events:
        context.log_message(
            message_templates.SPREADS, mecha, fires=format_count(mecha.stats.fire_count, "fire")
        )


def is_burning_halved(state: EncounterState, mecha: Mecha) -> bool:
    return state.get_ruling(rulings.BURNING) == "halved" and "fire" not in mecha.vulnerable


def apply_fire_damage(context: RuleContext, mecha: Mecha) -> None:
    """Apply one round of fire damage to `mecha` (D19) and its occupants (D20)."""
    for effect in mecha.effects:
        if effect.kind == FIRE_ID:
            context.cause = effect.cause
            break
    if context.records_events:
        context.log_message(
            message_templates.BURNS, mecha, fires=format_count(mecha.stats.fire_count, "fire")
        )
    context.begin_event_group()
    if mecha.is_person:
        _burn_person(context, mecha)
    else:
        _burn_machine(context, mecha)
    context.end_event_group()


def _burn_person(context: RuleContext, person: Mecha) -> None:
    """Apply D20 to a person unit that the GM has set on fire. The fire ends at 0 HP."""
    _burn_occupants(context, person)
    for effect in person.get_effects(effect_types.FIRE) if person.hp == 0 else []:
        context.remove_effect(person, effect, "burnt out")


def _burn_machine(context: RuleContext, mecha: Mecha) -> None:
    rolls = [rulings.FIRE.roll(context, mecha) for _ in range(mecha.stats.fire_count)]
    hp_before, fire_damage = mecha.hp, sum(rolls)
    loss = fire_damage // 2 if is_burning_halved(context.state, mecha) else fire_damage
    mecha.hp -= loss
    if context.records_events:
        if loss != fire_damage:
            context.cite_ruling(rulings.BURNING)
        context.emit_event(
            DamageTaken(
                loss, mecha.hp, terms=[("fire", fire_damage), ("halved", loss - fire_damage)], unit=mecha.name
            )
        )
    if not mecha.is_destroyed():
        if SPREAD_ROLL in rolls:
            _spread_fire(context, mecha, rolls.count(SPREAD_ROLL))
        _burn_occupants(context, mecha)
    if mecha.hp <= 0:
        state_transitions.update_operational_state(context, mecha, hp_before, mecha.hp)


def _burn_occupants(context: RuleContext, mecha: Mecha) -> None:
    dc = 0 if mecha.is_suit else BURN_DC.get(mecha.size, 0)
    firefighter_indexes = mecha.firefighters if mecha.firefighting_round == context.state.round else ()
    for occupant_index in mecha.stats.aboard_indexes:
        if mecha.occupant_hp[occupant_index] > 0 and (
            dc == 0
            or occupant_index in firefighter_indexes
            or not occupants.roll_reflex_save(context, mecha, occupant_index, dc)
        ):
            name = mecha.occupants[occupant_index].name if context.records_events else ""
            occupants.damage_occupant(context, mecha, occupant_index, rulings.BURN.roll(context, mecha, name))


def extinguish_fire(context: RuleContext, command: ExtinguishCommand) -> None:
    """Remove one fire if the occupant `command.by` succeeds on a Reflex save (D21)."""
    mecha = context.state.find_unit(command.target, Mecha)
    occupant_index = mecha.get_occupant_index(command.by) if command.by else PILOT
    name = mecha.occupants[occupant_index].name
    if not mecha.stats.fire_count:
        raise Refusal(
            "not_on_fire", "{unit} is not on fire. To start a fire, set its fires to 1.", unit=mecha.name
        )
    if occupant_index not in mecha.get_active_occupants():
        reason = "has got out" if mecha.occupant_hp[occupant_index] else "is down"
        raise Refusal(
            "firefighter_unavailable",
            "{person} {reason} and cannot fight the fire. Name another occupant with {by:field}.",
            person=name,
            reason=reason,
        )
    if mecha.firefighting_round != context.state.round:
        mecha.firefighters, mecha.firefighting_round = (), context.state.round
    mecha.firefighters = (*mecha.firefighters, occupant_index)
    mecha.spend_action(occupant_index)
    context.log_message(message_templates.FIGHTS_FIRE, mecha, person=name)
    context.begin_event_group()
    if occupants.roll_reflex_save(context, mecha, occupant_index, EXTINGUISH_DC):
        if mecha.stats.fire_count == 1:
            context.remove_effect(mecha, mecha.get_effects(effect_types.FIRE)[0], "put out")
        else:
            mecha.set_fires(mecha.stats.fire_count - 1)
            context.log_message(message_templates.FIRES_LEFT, mecha, fires=mecha.stats.fire_count)
    if mecha.stats.fire_count:
        context.log_message(message_templates.NO_SAVE, mecha, person=name)
    context.end_event_group()


def estimate_burn_rounds(state: EncounterState, mecha: Mecha, points: int) -> int:
    """Return the expected round count for the fires to deal `points` of damage, including fire spread."""
    dice = rulings.FIRE.get_dice(state)
    fire_damage = mecha.stats.fire_count * dice.mean() / (2 if is_burning_halved(state, mecha) else 1)
    growth = 1.0 if dice.is_flat else 1 + 1 / dice.high
    rounds, total_damage = 0, 0.0
    while total_damage < points:
        rounds, total_damage, fire_damage = rounds + 1, total_damage + fire_damage, fire_damage * growth
    return rounds
