"""Per-round movement of an unpowered unit (D13, D23 to D27, D29)."""

from typing import Final

from wreckoner.engine.checks import Choice
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Cause
from wreckoner.engine.state import EncounterState
from wreckoner.rules.d20 import (
    categories,
    coasting,
    collision,
    crash_injuries,
    damage,
    effect_types,
    flooding,
    message_templates,
    rulings,
    state_transitions,
)
from wreckoner.rules.d20.categories import ALL_OUT, SPEEDS, STATIONARY
from wreckoner.rules.d20.sheet import MAX_DEPTH_FT
from wreckoner.rules.d20.unit import Mecha

FALL_FT: Final = 1800
SINK_FT: Final = 50
TUMBLE_SPEED_LOSS: Final = 2
OPEN_SEA_FT: Final = 12_000
EDGE_OF_SPACE_FT: Final = 330_000


def is_uncontrolled(mecha: Mecha) -> bool:
    """Return whether `mecha` moves as a disabled unit: it is disabled, or has no pilot (D34)."""
    return not mecha.is_person and (mecha.hp <= 0 or not mecha.has_pilot())


def is_unpowered(mecha: Mecha) -> bool:
    return mecha.stats.is_engine_out or is_uncontrolled(mecha)


def is_slowing(mecha: Mecha) -> bool:
    if mecha.speed == STATIONARY:
        return False
    return (mecha.terrain != "space" and is_unpowered(mecha)) or mecha.has_effect(effect_types.SLOWING)


def is_descending(mecha: Mecha) -> bool:
    return mecha.terrain == "air" and is_unpowered(mecha)


def is_tumbling(mecha: Mecha) -> bool:
    return mecha.speed > STATIONARY and mecha.can_fall() and is_uncontrolled(mecha)


def get_min_flying_speed(mecha: Mecha) -> int:
    return max(STATIONARY + 1, SPEEDS.index(mecha.sheet.stall_speed))


def get_water_depth(state: EncounterState) -> int:
    return int(state.scene[rulings.DEPTH.name]) or OPEN_SEA_FT


def get_max_sinking_depth(state: EncounterState, mecha: Mecha) -> int:
    """Return the lesser of the water depth and the crush depth of `mecha`, in feet."""
    return min(get_water_depth(state), mecha.crush_depth_ft or MAX_DEPTH_FT)


def is_submerging(state: EncounterState, mecha: Mecha) -> bool:
    if not (mecha.stats.is_sinking and flooding.is_afloat(mecha)):
        return False
    return mecha.depth_ft < get_max_sinking_depth(state, mecha) or is_being_crushed(mecha)


def is_being_crushed(mecha: Mecha) -> bool:
    return 0 < mecha.crush_depth_ft <= mecha.depth_ft and not mecha.is_destroyed()


def get_speed_loss(mecha: Mecha) -> int:
    """Return the number of speed categories that `mecha` loses at round end, unless a dive starts or ends."""
    if is_tumbling(mecha):
        return TUMBLE_SPEED_LOSS
    if is_descending(mecha) and mecha.diving and _can_dive(mecha):
        return 0
    return int(is_slowing(mecha))


def resolve_unpowered_movement(context: RuleContext, mecha: Mecha) -> None:
    if is_descending(mecha):
        _resolve_descent(context, mecha)
    else:
        if is_tumbling(mecha):
            _resolve_tumble(context, mecha)
        elif is_slowing(mecha):
            state_transitions.set_speed(context, mecha, mecha.speed - 1)
        if mecha.position:
            coasting.resolve_coasting(context, mecha)
    if flooding.is_afloat(mecha):
        if is_submerging(context.state, mecha):
            _resolve_sinking(context, mecha)
        elif flooding.is_flooding(mecha):
            flooding.apply_flooding(context, mecha)


def _resolve_tumble(context: RuleContext, mecha: Mecha) -> None:
    """Apply one round of tumbling damage and deceleration (D24)."""
    state_transitions.apply_prone(context, mecha)
    context.log_message(message_templates.TUMBLES, mecha)
    context.begin_event_group()
    dice = categories.get_collision_dice(mecha.speed, [mecha.size])
    if not dice.is_flat and not mecha.is_destroyed():
        context.cause = Cause("a tumble")
        damage.apply_damage(
            context,
            mecha,
            context.roll("Tumbling damage, to be halved", dice, mecha) // 2,
            collision.COLLISION_DAMAGE,
        )
    state_transitions.set_speed(context, mecha, mecha.speed - TUMBLE_SPEED_LOSS)
    context.end_event_group()


def _resolve_descent(context: RuleContext, mecha: Mecha) -> None:
    """Apply one round of descent to an aircraft that is disabled (D25) or has no engine (D13)."""
    if mecha.altitude_ft == 0 and mecha.speed == STATIONARY:
        mecha.terrain = "ground"
        return
    is_diving = _can_dive(mecha) and _choose_dive(context, mecha)
    if not is_diving:
        state_transitions.set_speed(context, mecha, mecha.speed - 1)
    coasting.resolve_coasting(context, mecha)
    is_falling = mecha.speed < get_min_flying_speed(mecha)
    if not is_falling and not is_uncontrolled(mecha):
        return
    mecha.altitude_ft = max(0, mecha.altitude_ft - FALL_FT)
    if mecha.altitude_ft == 0:
        _resolve_crash(context, mecha, is_falling)
    elif context.records_events:
        descent_verb = "falls" if is_falling else "dives" if is_diving else "glides down"
        context.log_message(
            message_templates.DESCENDS, mecha, how=descent_verb, feet=f"{mecha.altitude_ft:,}"
        )


def _can_dive(mecha: Mecha) -> bool:
    is_piloted_wreck = mecha.hp <= 0 and not mecha.is_destroyed() and mecha.has_pilot()
    return is_piloted_wreck and mecha.speed >= get_min_flying_speed(mecha)


def _choose_dive(context: RuleContext, mecha: Mecha) -> bool:
    default = "yes" if mecha.diving else "no"
    choice = Choice(
        "dive", "Dive to keep its speed", default, ("no", "yes"), is_minor=True, is_pilot_choice=True
    )
    mecha.diving = context.resolve_choice(choice, mecha) == "yes"
    return mecha.diving


def _resolve_crash(context: RuleContext, mecha: Mecha, is_falling: bool) -> None:
    speed = ALL_OUT if is_falling else mecha.speed
    context.log_message(message_templates.CRASHES, mecha, speed=SPEEDS[speed])
    context.begin_event_group()
    mecha.terrain, mecha.diving = "ground", False
    if is_falling or mecha.is_destroyed():
        state_transitions.set_speed(context, mecha, STATIONARY)
    if not mecha.is_destroyed() or crash_injuries.list_collision_victims(context.state, mecha):
        collision.resolve_collision(
            context, [mecha], collision.roll_collision_damage(context, speed, [mecha.size], "side", mecha)
        )
    context.end_event_group()


def _resolve_sinking(context: RuleContext, mecha: Mecha) -> None:
    """Increase the depth by SINK_FT, and destroy `mecha` at its crush depth (D27)."""
    max_depth = get_max_sinking_depth(context.state, mecha)
    mecha.terrain = "underwater"
    mecha.depth_ft = max(mecha.depth_ft, min(max_depth, mecha.depth_ft + SINK_FT))
    if context.records_events:
        context.log_message(message_templates.SINKS, mecha, feet=f"{mecha.depth_ft:,}")
    if is_being_crushed(mecha):
        context.log_message(message_templates.CRUSHED, mecha)
        state_transitions.destroy_unit(context, mecha)
    elif mecha.depth_ft == get_water_depth(context.state):
        context.log_message(message_templates.ON_BOTTOM, mecha)


def resolve_reentry(context: RuleContext, mecha: Mecha) -> None:
    """Move `mecha` from a decayed orbit into the air, where D25 applies (D29)."""
    context.log_message(message_templates.REENTERS, mecha)
    mecha.terrain = "air"
    mecha.altitude_ft = mecha.altitude_ft or EDGE_OF_SPACE_FT
