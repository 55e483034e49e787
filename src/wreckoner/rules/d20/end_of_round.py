"""End-of-round effects, timer expiry, and their forecasts."""

import math

from wreckoner.engine.clock import format_duration
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Cause, Effect
from wreckoner.engine.state import EncounterState
from wreckoner.rules.d20 import (
    coasting,
    drowning,
    effect_types,
    explosion,
    fire,
    flooding,
    movement,
    rulings,
    state_transitions,
    unpowered_movement,
)
from wreckoner.rules.d20.categories import SPEEDS, STATIONARY
from wreckoner.rules.d20.unit import PILOT, Mecha

TIMER_DESCRIPTIONS = {
    effect_types.EXPLODING.id: "explodes",
    effect_types.FUEL_LEAK.id: "runs out of fuel",
    effect_types.ORBIT_DECAYING.id: "drops out of orbit",
}


def has_ongoing_effects(state: EncounterState, mecha: Mecha) -> bool:
    if (
        mecha.position
        and mecha.speed
        and (unpowered_movement.is_unpowered(mecha) or movement.is_braking(state, mecha))
    ):
        return True
    if mecha.hp > 0 and not mecha.effects and mecha.occupant_hp[PILOT] > 0:
        return False
    if mecha.stats.fire_count or (
        mecha.stats.has_drowning_occupants and drowning.list_drowning_effects(state, mecha)
    ):
        return True
    if mecha.terrain == "ground":
        return mecha.speed != STATIONARY and unpowered_movement.is_slowing(mecha)
    return (
        unpowered_movement.is_slowing(mecha)
        or unpowered_movement.is_descending(mecha)
        or flooding.is_flooding(mecha)
        or unpowered_movement.is_submerging(state, mecha)
    )


def end_round(context: RuleContext, mecha: Mecha) -> None:
    # Listed first, so that the round in which a vessel sinks does not count as one without air.
    drowning_effects = drowning.list_drowning_effects(context.state, mecha)
    if mecha.stats.fire_count:
        fire.apply_fire_damage(context, mecha)
    if mecha.speed or mecha.terrain != "ground":
        if flooding.is_afloat(mecha):
            context.cause = Cause("flooding")
        if mecha.position and movement.is_braking(context.state, mecha):
            state_transitions.set_speed(context, mecha, mecha.speed - 1)
        unpowered_movement.resolve_unpowered_movement(context, mecha)
    for effect in drowning_effects:
        if effect in mecha.effects:
            drowning.apply_drowning(context, mecha, effect)


def on_effect_expired(context: RuleContext, mecha: Mecha, effect: Effect) -> None:
    context.cause = effect.cause
    if effect.kind == effect_types.EXPLODING.id:
        explosion.resolve_explosion(context, mecha)
    elif effect.kind == effect_types.FUEL_LEAK.id and not mecha.has_effect(effect_types.OUT_OF_FUEL):
        context.apply_effect(mecha, effect_types.OUT_OF_FUEL)
    elif effect.kind == effect_types.ORBIT_DECAYING.id and mecha.terrain == "space":
        unpowered_movement.resolve_reentry(context, mecha)


def list_hazards(state: EncounterState, mecha: Mecha, round_count: int) -> list[str]:
    """Return the hazards to `mecha` within `round_count` rounds, as clauses to append to the unit name."""
    drowning_hazards = [
        f"has {effect.part} drowning" for effect in drowning.list_drowning_effects(state, mecha)
    ]
    path = coasting.predict_coasting_path(state, mecha)
    shared_hazards = drowning_hazards + (
        ["is coasting into an obstacle"] if path and path.obstacle_hex else []
    )
    if mecha.is_destroyed():
        is_crash_pending = unpowered_movement.is_descending(mecha) and bool(mecha.get_active_occupants())
        return ["is falling with people aboard"] if is_crash_pending else shared_hazards
    ongoing_hazards = {
        "is on fire": mecha.stats.fire_count > 0,
        "is falling": unpowered_movement.is_descending(mecha)
        and (mecha.altitude_ft > 0 or mecha.speed > STATIONARY),
        "is tumbling": unpowered_movement.is_tumbling(mecha),
        "is flooding": flooding.is_flooding(mecha),
        "is sinking": unpowered_movement.is_submerging(state, mecha),
    }
    return (
        [hazard for hazard, is_active in ongoing_hazards.items() if is_active]
        + shared_hazards
        + [
            f"{TIMER_DESCRIPTIONS[effect.kind]} in that time"
            for effect in mecha.effects
            if effect.kind in TIMER_DESCRIPTIONS
            and effect.ends is not None
            and effect.ends.round <= state.round + round_count
        ]
    )


def list_forecasts(state: EncounterState, mecha: Mecha) -> list[str]:
    def format_rounds(rounds: float) -> str:
        return format_duration(max(1, math.ceil(rounds)), state.game.round_seconds)

    lines = [
        f"{TIMER_DESCRIPTIONS[effect.kind]} in {format_rounds(effect.ends.round - state.round)}"
        for effect in mecha.effects
        if effect.kind in TIMER_DESCRIPTIONS and effect.ends is not None
    ]
    if mecha.stats.fire_count:
        outcome, points = ("disabled", mecha.hp) if mecha.hp > 0 else ("destroyed", mecha.hp + mecha.max_hp)
        lines.append(
            f"{outcome} by fire in about {format_rounds(fire.estimate_burn_rounds(state, mecha, points))}"
        )
    if unpowered_movement.is_descending(mecha):
        # With only its engine out, it keeps its altitude until it drops below the minimum speed.
        level_flight_rounds = (
            max(0, mecha.speed - unpowered_movement.get_min_flying_speed(mecha))
            if not unpowered_movement.is_uncontrolled(mecha)
            else 0
        )
        descent_rounds = max(1, mecha.altitude_ft / unpowered_movement.FALL_FT)
        lines.append(f"hits the ground in {format_rounds(level_flight_rounds + descent_rounds)}")
    elif unpowered_movement.is_tumbling(mecha):
        lines.append(
            f"tumbles to a stop in {format_rounds(mecha.speed / unpowered_movement.TUMBLE_SPEED_LOSS)}"
        )
    elif unpowered_movement.is_slowing(mecha):
        lines.append(f"stops in {format_rounds(mecha.speed)}")
    elif mecha.speed and unpowered_movement.is_unpowered(mecha):
        lines.append(f"drifts on at {SPEEDS[mecha.speed]} speed")
    if flooding.is_flooding(mecha):
        dice = rulings.FLOOD.get_dice(state)
        rounds = (flooding.get_flooding_limit(state, mecha) - mecha.flooding) / dice.mean()
        lines.append(f"sinks in {'' if dice.is_flat else 'about '}{format_rounds(rounds)}")
    elif unpowered_movement.is_submerging(state, mecha):
        max_depth = unpowered_movement.get_max_sinking_depth(state, mecha)
        outcome = "breaks up" if max_depth == mecha.crush_depth_ft else "reaches the bottom"
        lines.append(
            f"{outcome} in {format_rounds((max_depth - mecha.depth_ft) / unpowered_movement.SINK_FT)}"
        )
    for effect in drowning.list_drowning_effects(state, mecha):
        breath_rounds = drowning.get_breath_rounds(mecha, effect)
        lines.append(
            f"{effect.part} runs out of breath in {format_rounds(breath_rounds)}"
            if breath_rounds > 0
            else f"{effect.part} drowns on a failed DC {drowning.get_check_dc(breath_rounds)} Con check"
        )
    return lines
