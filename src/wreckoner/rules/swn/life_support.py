"""Damaged life support (S22) and the pilot's exposure after it fails (S29), in hostile surroundings."""

from msgspec.structs import replace

from wreckoner.dice import parse
from wreckoner.engine.clock import Duration, format_duration
from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.rules.swn import damage, effect_types, message_templates, rulings
from wreckoner.rules.swn.unit import Mech


def start_failure_countdown(context: RuleContext, mech: Mech, duration: Duration) -> None:
    seconds = context.state.game.round_seconds
    existing_effects = mech.get_effects(effect_types.LIFE_SUPPORT_FAILING)
    # Of two timers of one kind, the longer applies.
    rounds = max([duration.to_rounds(seconds), *[effect.amount for effect in existing_effects]])
    if existing_effects:
        mech.set_effects(tuple([effect for effect in mech.effects if effect not in existing_effects]))
    context.apply_effect(mech, effect_types.LIFE_SUPPORT_FAILING, amount=rounds)
    context.log_message(message_templates.COUNTDOWN, mech, time=format_duration(rounds, seconds))


def _is_hostile(state: EncounterState) -> bool:
    return bool(state.scene[rulings.HOSTILE.name])


def _is_without_life_support(mech: Mech) -> bool:
    """Return whether life support has failed, or `mech` is a person who escaped from a machine."""
    return mech.stats.has_life_support_failed or (mech.is_person and mech.links.origin_id != "")


def _can_suffer_exposure(state: EncounterState, mech: Mech) -> bool:
    return (
        _is_without_life_support(mech)
        and mech.get_pilot_hit_points() > 0
        and not mech.stats.is_abandoned
        and state.get_ruling(rulings.EXPOSURE) != "none"
    )


def _get_suit_air_rounds(state: EncounterState, mech: Mech) -> int:
    """Return the remaining rounds of air in the pilot's suit."""
    if not mech.sheet.pilot.is_wearing("pilot suit") or mech.has_effect(effect_types.SUIT_TORN):
        return 0
    capacity = Duration(int(state.get_ruling(rulings.SUIT_HOURS)), "hour").to_rounds(state.game.round_seconds)
    return max(0, capacity - mech.exposed_rounds)


def has_ongoing_effects(state: EncounterState, mech: Mech) -> bool:
    if not mech.stats.is_at_risk or not _is_hostile(state):
        return False
    return mech.stats.is_life_support_failing or _can_suffer_exposure(state, mech)


def end_round(context: RuleContext, mech: Mech) -> None:
    if _can_suffer_exposure(context.state, mech):
        _apply_exposure(context, mech)
    for countdown in mech.get_effects(effect_types.LIFE_SUPPORT_FAILING):
        if countdown.amount > 1:
            updated_countdown = replace(countdown, amount=countdown.amount - 1)
            mech.effects = tuple(
                [updated_countdown if effect is countdown else effect for effect in mech.effects]
            )
        else:
            context.remove_effect(mech, countdown, "run out")
            context.cause = countdown.cause
            context.apply_effect(mech, effect_types.LIFE_SUPPORT_FAILED)


def _apply_exposure(context: RuleContext, mech: Mech) -> None:
    """Apply S29 for one round: consume the suit's air, or damage the pilot if the air is depleted."""
    if air_rounds := _get_suit_air_rounds(context.state, mech):
        mech.exposed_rounds += 1
        if air_rounds == 1:
            context.cite_ruling(rulings.SUIT_HOURS)
            context.log_message(message_templates.SUIT_AIR_EXHAUSTED, mech)
        return
    context.cite_ruling(rulings.EXPOSURE)
    dice = parse(context.state.get_ruling(rulings.EXPOSURE))
    damage.damage_pilot(context, mech, context.roll("Exposure", dice, mech))


def refill_suit_air(context: RuleContext, mech: Mech) -> None:
    """Refill the air of the pilot's suit if the life support of `mech` is operational."""
    if not _is_without_life_support(mech):
        mech.exposed_rounds = 0


def list_hazards(state: EncounterState, mech: Mech, round_count: int) -> list[str]:
    """Return the hazards to `mech` within `round_count` rounds, as clauses to append to the unit name."""
    if not _is_hostile(state):
        return []
    if any(effect.amount <= round_count for effect in mech.get_effects(effect_types.LIFE_SUPPORT_FAILING)):
        return ["would lose its life support"]
    if _can_suffer_exposure(state, mech) and _get_suit_air_rounds(state, mech) < round_count:
        return ["would be without air"]
    return []


def list_forecasts(state: EncounterState, mech: Mech) -> list[str]:
    seconds = state.game.round_seconds
    condition = "" if _is_hostile(state) else " of hostile surroundings"
    forecasts = [
        f"life support fails in {format_duration(effect.amount, seconds)}{condition}"
        for effect in mech.get_effects(effect_types.LIFE_SUPPORT_FAILING)
    ]
    if _can_suffer_exposure(state, mech) and (_is_hostile(state) or not mech.is_person):
        if air_rounds := _get_suit_air_rounds(state, mech):
            forecasts.append(f"suit air runs out in {format_duration(air_rounds, seconds)}{condition}")
        else:
            forecasts.append(f"no air: {state.get_ruling(rulings.EXPOSURE)} damage each round{condition}")
    return forecasts
