"""Immediate effects of becoming disabled, destroyed or operational (D8, D18, D22, D29)."""

from typing import Final

from wreckoner.dice import create_dice
from wreckoner.engine.checks import Choice
from wreckoner.engine.clock import Duration
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import FieldChanged
from wreckoner.rules.d20 import effect_types, flooding, message_templates, rulings
from wreckoner.rules.d20.categories import SPEEDS, STATIONARY
from wreckoner.rules.d20.unit import PILOT, Mecha

CRAFT_DIE: Final = create_dice(1, 6)
CRAFT_FAILURE_THRESHOLD: Final = 5
EXPLOSION_DELAY: Final = "1d6 rounds"
EXPLODE_CHOICE: Final = Choice("explode", "Whether the volatile mecha will explode", "no", ("no", "yes"))
DRIFT_CHOICE: Final = Choice("space", "What its dead drive does", "drift", ("drift", "stop", "slow", "decay"))
ORBIT_MINUTES_CHOICE: Final = Choice("minutes", "Minutes until its orbit fails", "60", maximum=100_000)


def update_operational_state(context: RuleContext, mecha: Mecha, hp_before: int, hp_after: int) -> None:
    """Resolve a drop from `hp_before` to `hp_after`, which is at most 0.

    `mecha.hp` can be lower than `hp_after` if the same hit caused a roll-over.
    """
    destruction_hp = -mecha.max_hp
    is_destroyed = hp_before > destruction_hp >= hp_after
    is_disabled = hp_before > 0 and (hp_after <= destruction_hp or mecha.hp > destruction_hp)
    if is_disabled or is_destroyed:
        context.emit_state_change(mecha)
    context.begin_event_group()
    if hp_before > 0:
        _resolve_disablement(context, mecha)
    if flooding.is_swamped(context.state, mecha):
        flooding.start_sinking(context, mecha)
        flooding.resolve_undertow(context, mecha)
    reconcile_effects(context, mecha)
    context.end_event_group()


def _resolve_disablement(context: RuleContext, mecha: Mecha) -> None:
    for index, item in enumerate(mecha.sheet.cargo):
        if item.craft and mecha.is_cargo_working(index):
            if (
                context.roll_amount(f"Does the {item.name} survive, on 1 to 4", CRAFT_DIE, mecha)
                >= CRAFT_FAILURE_THRESHOLD
            ):
                context.apply_effect(mecha, effect_types.CRAFT_DISABLED, item.name)
            else:
                context.log_message(message_templates.CRAFT_WORKS, mecha, item=item.name)
    if mecha.is_destroyed():
        return
    if mecha.sheet.volatile and context.resolve_choice(EXPLODE_CHOICE, mecha) == "yes":
        context.apply_effect(
            mecha, effect_types.EXPLODING, duration=context.roll_duration(EXPLOSION_DELAY, mecha)
        )
    if mecha.terrain == "space":
        _resolve_drive_failure(context, mecha)
    else:
        apply_prone(context, mecha)


def apply_prone(context: RuleContext, mecha: Mecha) -> None:
    """Make `mecha` fall and become prone, if it is a robot or suit standing on the ground (D24, D35)."""
    if not mecha.can_fall() or mecha.stats.is_prone or mecha.is_destroyed():
        return
    context.log_message(message_templates.TOPPLES, mecha)
    if penalty := int(context.state.get_ruling(rulings.PRONE_PENALTY)):
        context.cite_ruling(rulings.PRONE_PENALTY)
        context.apply_effect(mecha, effect_types.PRONE, mods=dict.fromkeys(effect_types.PRONE.mods, -penalty))


def _resolve_drive_failure(context: RuleContext, mecha: Mecha) -> None:
    outcome = context.resolve_choice(DRIFT_CHOICE, mecha)
    if outcome == "stop":
        set_speed(context, mecha, STATIONARY)
    elif outcome == "slow":
        context.apply_effect(mecha, effect_types.SLOWING)
    elif outcome == "decay":
        minutes = max(1, int(context.resolve_choice(ORBIT_MINUTES_CHOICE, mecha)))
        context.apply_effect(mecha, effect_types.ORBIT_DECAYING, duration=Duration(minutes, "minute"))


def set_speed(context: RuleContext, mecha: Mecha, speed: int) -> None:
    if speed < STATIONARY:
        speed = STATIONARY
    if context.records_events and speed != mecha.speed:
        context.emit_event(FieldChanged("speed", SPEEDS[mecha.speed], SPEEDS[speed], unit=mecha.name))
    mecha.speed = speed


def reconcile_effects(context: RuleContext, mecha: Mecha) -> None:
    """Make the effects of `mecha` consistent with its HP. Rolls no dice, so edits can call it."""
    if mecha.is_person:
        return
    if mecha.stats.is_sinking and not flooding.is_afloat(mecha):
        flooding.end_sinking(context, mecha)
    if mecha.hp > 0:
        if mecha.is_shut_down:
            mecha.diving = False
            mecha.set_shut_down(False)
            for effect in mecha.effects:
                if effect.kind in effect_types.CLEARED_WHEN_OPERATIONAL:
                    context.remove_effect(mecha, effect, "no longer")
        return
    if not mecha.is_shut_down and mecha.is_suit and PILOT in mecha.get_active_occupants():
        context.apply_effect(mecha, effect_types.TRAPPED, mecha.sheet.pilot.name)
    mecha.set_shut_down(True)
    if mecha.stats.fire_count and mecha.is_destroyed():
        for effect in mecha.get_effects(effect_types.FIRE):
            context.remove_effect(mecha, effect, "burnt out")
    if flooding.is_swamped(context.state, mecha):
        flooding.start_sinking(context, mecha)


def destroy_unit(context: RuleContext, mecha: Mecha) -> None:
    hp_before = mecha.hp
    mecha.hp = min(hp_before, -mecha.max_hp)
    update_operational_state(context, mecha, hp_before, mecha.hp)
