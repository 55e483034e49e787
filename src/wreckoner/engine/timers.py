"""The timers of effects. `Effect.ends.turn` is the index of the unit on whose turn the timer began (T3)."""

from msgspec.structs import replace

from wreckoner.engine.clock import TurnTime
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Effect
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit


def tick_action_timers(context: RuleContext, unit: Unit) -> None:
    """Decrement the timer of each effect of `unit` whose duration is counted in the unit's turns."""
    expired_ids = [effect.id for effect in unit.effects if effect.actions == 1]
    unit.set_effects(
        tuple(
            [
                replace(effect, actions=effect.actions - 1) if effect.actions else effect
                for effect in unit.effects
            ]
        )
    )
    for effect in unit.effects:
        if effect.id in expired_ids:
            context.remove_effect(unit, effect, "over")


def expire_effects(context: RuleContext, limit: TurnTime) -> bool:
    """Remove every effect that ends before `limit`. Return whether the game's expiry handler ran."""
    state, queue = context.state, _get_timer_queue(context)
    if queue and queue[-1][0] >= limit:
        return False
    due_indexes: set[int] = set()
    while queue and queue[-1][0] < limit:
        due_indexes.add(queue.pop()[1])
    on_effect_expired = state.game.on_effect_expired
    for unit in [state.units[index] for index in sorted(due_indexes)]:
        for effect in unit.effects:
            if effect.ends is not None and effect.ends < limit and effect in unit.effects:
                context.remove_effect(unit, effect, "over")
                if on_effect_expired is not None:
                    on_effect_expired(context, unit, effect)
    if not queue:
        state.update_next_expiry()
    return bool(due_indexes) and on_effect_expired is not None


def _get_timer_queue(context: RuleContext) -> list[tuple[TurnTime, int]]:
    """Return the end and the unit index of each timer due by the end of this round, latest first.

    It is built once for a round and an order, because a new timer never ends in the round that starts it.
    """
    state = context.state
    if context.timer_queue_round != state.round or context.timer_queue_order is not state.units:
        context.timer_queue_round, context.timer_queue_order = state.round, state.units
        context.timer_queue = [
            (effect.ends, index)
            for index, unit in enumerate(state.units)
            for effect in unit.effects
            if effect.ends is not None and effect.ends.round <= state.round
        ]
        context.timer_queue.sort(reverse=True)
    return context.timer_queue


def reindex_timers(state: EncounterState, previous_order: list[Unit]) -> None:
    """Update each timer's turn index to its owner's index after `state.units` replaces `previous_order`."""
    indexes = {unit: index for index, unit in enumerate(state.units)}
    for unit in state.units:
        if not unit.effects:
            continue
        previous_scores = unit.turn_state.departed_scores
        departed_scores: dict[int, int] = {}
        effects: list[Effect] = []
        for effect in unit.effects:
            if effect.ends is not None:
                index = effect.ends.turn
                owner = previous_order[index] if index < len(previous_order) else None
                score = previous_scores.get(effect.id)
                if score is None and owner is not None and owner not in indexes:
                    score = owner.initiative
                if score is not None:
                    departed_scores[effect.id] = score
                    index = _find_score_index(state.units, score, set(previous_order[:index]))
                else:
                    index = _find_next_index(previous_order, index, indexes)
                effect = replace(effect, ends=replace(effect.ends, turn=index))
            effects.append(effect)
        if tuple(effects) != unit.effects:
            unit.set_effects(tuple(effects))
        if departed_scores != previous_scores:
            unit.set_turn_state(replace(unit.turn_state, departed_scores=departed_scores))


def _find_next_index(previous_order: list[Unit], start_index: int, indexes: dict[Unit, int]) -> int:
    """Return the new index of the first remaining unit from `start_index` on in `previous_order`."""
    for index in range(start_index, len(previous_order)):
        if previous_order[index] in indexes:
            return indexes[previous_order[index]]
    return len(indexes)


def _find_score_index(units: list[Unit], score: int, earlier_units: set[Unit]) -> int:
    """Return the insertion index for `score` in `units`. On a tie, insert after `earlier_units`."""
    for index, unit in enumerate(units):
        initiative = unit.initiative
        if initiative is None or initiative < score or (initiative == score and unit not in earlier_units):
            return index
    return len(units)
