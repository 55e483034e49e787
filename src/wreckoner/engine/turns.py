"""Advances turns, rounds and longer periods. `turn_order` changes the order during a fight.

A round has one pass through the order for each action of its fastest unit. In each pass, the turn goes to
the first unit that has an action left and has not taken a turn in that pass (T2).
"""

from collections.abc import Mapping
from typing import Any, Final

from msgspec.structs import replace

from wreckoner.engine.clock import DEFAULT_TURN_STATE, PassStatus, TurnTime
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import RoundEnded
from wreckoner.engine.people import apply_rest
from wreckoner.engine.state import NO_EXPIRY_ROUND, EncounterState
from wreckoner.engine.timers import expire_effects, reindex_timers, tick_action_timers
from wreckoner.engine.unit import Unit

# mypyc reads a `Final` of a compiled module directly, and looks up any other global by name.
IDLE_TURN_STATE: Final = DEFAULT_TURN_STATE


def update_turn_state(unit: Unit, **changes: Any) -> None:
    """Change fields of `unit.turn_state`. The default value is shared, so that it is not stored."""
    turn_state = replace(unit.turn_state, **changes)
    unit.set_turn_state(DEFAULT_TURN_STATE if turn_state == DEFAULT_TURN_STATE else turn_state)


# Groups (T7).


def get_group_end(units: list[Unit], index: int) -> int:
    """Return the index after the last member of the group at `index`. Members are always adjacent."""
    group = units[index].group
    index += 1
    while group and index < len(units) and units[index].group == group:
        index += 1
    return index


def split_groups(units: list[Unit]) -> dict[Unit, list[Unit]]:
    """Map the first member of each group in `units`, and each unit with no group, to all its members."""
    groups: dict[Unit, list[Unit]] = {}
    index = 0
    while index < len(units):
        end_index = get_group_end(units, index)
        groups[units[index]] = units[index:end_index]
        index = end_index
    return groups


def list_acting_units(state: EncounterState) -> list[Unit]:
    """Return the acting units: one unit, all members of the acting group, or an empty list."""
    if not state.units:
        return []
    units = state.units[state.turn : get_group_end(state.units, state.turn)]
    return [unit for unit in units if unit.actions_left > 0 and not unit.is_incapacitated()]


# Initiative.


def has_turn_order(state: EncounterState) -> bool:
    return any(unit.initiative is not None for unit in state.units)


def start_turn_order(context: RuleContext, provided_scores: Mapping[Unit, int]) -> None:
    """Create the first turn order, and restart the round with every action available."""
    state = context.state
    previous_order = state.units
    state.units = roll_turn_order(context, previous_order, provided_scores)
    if state.next_expiry_round != NO_EXPIRY_ROUND:
        reindex_timers(state, previous_order)
    if state.has_pass_overrides:
        clear_pass_statuses(state)
    _start_round(state)
    skip_inactive_units(context)


def roll_turn_order(
    context: RuleContext, units: list[Unit], provided_scores: Mapping[Unit, int]
) -> list[Unit]:
    """Assign new initiative scores to `units`, and return the units in descending score order.

    A group has one score, under its first member. Any unit that is not in `provided_scores` rolls.
    """
    first_members: list[Unit] = []
    scores: list[int] = []
    group, score = "", 0
    for unit in units:
        if not group or unit.group != group:
            group = unit.group
            score = provided_scores[unit] if unit in provided_scores else _roll_score(context, unit, False)
            first_members.append(unit)
            scores.append(score)
        unit.initiative = score
    order = sort_by_initiative(context, first_members, scores)
    if len(order) == len(units):
        return order
    groups = split_groups(units)
    return [member for unit in order for member in groups[unit]]


def _roll_score(context: RuleContext, unit: Unit, is_tie_break: bool) -> int:
    dice, bonus = unit.get_initiative_roll(context.state.rulings)
    return context.roll_initiative(dice, unit, is_tie_break) + bonus


def sort_by_initiative(context: RuleContext, units: list[Unit], scores: list[int]) -> list[Unit]:
    """Return `units` by descending `scores`. Tied units roll off."""
    if len(units) == 2 and scores[0] != scores[1]:  # a duel, and most roll-offs
        return [units[0], units[1]] if scores[0] > scores[1] else [units[1], units[0]]
    units_by_score: dict[int, list[Unit]] = {}
    for index, score in enumerate(scores):
        if score in units_by_score:
            units_by_score[score].append(units[index])
        else:
            units_by_score[score] = [units[index]]
    distinct_scores = list(units_by_score)
    distinct_scores.sort()
    order: list[Unit] = []
    for score in reversed(distinct_scores):
        tied_units = units_by_score[score]
        if len(tied_units) > 1:
            tie_break_scores = [_roll_score(context, unit, True) for unit in tied_units]
            tied_units = sort_by_initiative(context, tied_units, tie_break_scores)
        order += tied_units
    return order


# Which units have taken their turn in this pass.


def get_pass_statuses(state: EncounterState) -> dict[Unit, PassStatus]:
    """Return "pending", "taken" or "missed" for each unit. The acting unit is pending."""
    return {
        unit: resolve_pass_status(unit.turn_state.pass_status, index < state.turn)
        for index, unit in enumerate(state.units)
    }


def resolve_pass_status(stored_status: PassStatus, has_index_passed: bool) -> PassStatus:
    if stored_status == "joined":
        return "missed" if has_index_passed else "pending"
    return stored_status or ("taken" if has_index_passed else "pending")


def store_pass_statuses(state: EncounterState, statuses: Mapping[Unit, PassStatus]) -> None:
    """Store each of `statuses` that the unit's index relative to `state.turn` does not imply."""
    state.has_pass_overrides = False
    for index, unit in enumerate(state.units):
        status = statuses[unit]
        if status == ("taken" if index < state.turn else "pending"):
            status = ""
        else:
            state.has_pass_overrides = True
        if status != unit.turn_state.pass_status:
            update_turn_state(unit, pass_status=status)


def clear_pass_statuses(state: EncounterState) -> None:
    state.has_pass_overrides = False
    for unit in state.units:
        update_turn_state(unit, pass_status="")


def assign_first_pending_turn(state: EncounterState, statuses: Mapping[Unit, PassStatus]) -> bool:
    """Assign the turn to the first pending unit with an unspent action. Return False if there is none."""
    for index, unit in enumerate(state.units):
        if statuses[unit] == "pending" and unit.actions_left > 0:
            _assign_turn(state, index)
            store_pass_statuses(state, statuses)
            return True
    return False


def _assign_reordered_turn(state: EncounterState, next_index: int) -> bool:
    """Assign the next turn of a pass in which the order changed. Return False if the pass is over."""
    statuses = get_pass_statuses(state)
    for unit in state.units[state.turn : next_index]:
        statuses[unit] = "taken"
    if assign_first_pending_turn(state, statuses):
        return True
    for unit in state.units:
        if statuses[unit] == "missed" and unit.actions_left > 0:
            unit.actions_left -= 1
    clear_pass_statuses(state)
    return False


# Turns.


def advance_turn(context: RuleContext) -> None:
    """End the current turn, and start the turn of the next active unit (T5).

    If no unit is active, stop at the start of the next round.
    """
    state = context.state
    units = state.units
    checked_round = state.round
    _end_turn(context, units[state.turn])
    _start_next_turn(context, _end_group_turn(context))
    while units[state.turn].is_incapacitated():
        if state.round != checked_round:
            if all(unit.is_incapacitated() for unit in units):
                return
            checked_round = state.round
        skip_turn(context)


def skip_turn(context: RuleContext) -> bool:
    """End the turn of the unit at `state.turn` alone, even in a group, and start the next unit's.

    Return whether ongoing harm or an expired timer may have damaged a unit.
    """
    state = context.state
    index = state.turn
    _end_turn(context, state.units[index])
    if state.has_pass_overrides or state.round >= state.next_expiry_round:
        return _start_next_turn(context, index + 1)
    return False if _assign_turn(state, index + 1) else _start_next_pass(context)


def skip_inactive_units(context: RuleContext) -> None:
    """Advance the turn to an active unit, if any active unit has an unspent action in this round."""
    state = context.state
    if not state.units[state.turn].is_incapacitated():
        return
    if any(unit.actions_left > 0 and not unit.is_incapacitated() for unit in state.units):
        start_round = state.round
        while state.round == start_round and state.units[state.turn].is_incapacitated():
            skip_turn(context)


def _end_turn(context: RuleContext, unit: Unit) -> None:
    if unit.actions_left > 0:
        unit.actions_left -= 1
    if unit.position and (on_turn_end := context.state.game.map_rules.on_turn_end) is not None:
        on_turn_end(context, unit)
    if unit.turn_state is not IDLE_TURN_STATE:
        reset_spending(unit)
    if unit.has_action_timers:
        tick_action_timers(context, unit)


def _end_group_turn(context: RuleContext) -> int:
    """End the turns of the group members after index `state.turn`. Return the index after the group."""
    state = context.state
    end_index = get_group_end(state.units, state.turn)
    for unit in state.units[state.turn + 1 : end_index]:
        if unit.actions_left > 0:
            _end_turn(context, unit)
    return end_index


def reset_spending(unit: Unit) -> None:
    turn_state = unit.turn_state
    if (
        turn_state.actions_spent
        or turn_state.movement_spent
        or turn_state.spent_operators
        or turn_state.is_suspended
    ):
        update_turn_state(
            unit,
            actions_spent=0,
            spent_operators=(),
            movement_spent=0,
            step_count=0,
            has_run=False,
            is_suspended=False,
        )


def _start_next_turn(context: RuleContext, next_index: int) -> bool:
    """Start the next turn, searching from `next_index`.

    Return whether elapsed time may have damaged a unit.
    """
    state = context.state
    if state.has_pass_overrides:
        is_same_pass = _assign_reordered_turn(state, next_index)
    else:
        is_same_pass = _assign_turn(state, next_index)
    if not is_same_pass:
        return _start_next_pass(context)
    return state.round >= state.next_expiry_round and expire_due_effects(context)


def _start_next_pass(context: RuleContext) -> bool:
    """Start the first turn of the next pass or round. Return whether time may have damaged a unit."""
    state = context.state
    has_harm = False
    if _assign_turn(state, 0):
        state.pass_index += 1
    else:
        if state.round >= state.next_expiry_round:  # timers whose owners had no turn left
            has_harm = expire_effects(context, TurnTime(state.round + 1, 0, 0))
        if state.harm_setting is None or state.scene[state.harm_setting]:
            has_harm = _end_round(context) or has_harm
        state.round += 1
        _start_round(state)
    return (state.round >= state.next_expiry_round and expire_due_effects(context)) or has_harm


def _assign_turn(state: EncounterState, index: int) -> bool:
    """Assign the turn to the first unit at or after `index` with an unspent action, or return False."""
    units = state.units
    unit_count = len(units)
    while index < unit_count:
        unit = units[index]
        if unit.actions_left > 0:
            if unit.turn_state is not IDLE_TURN_STATE and not _continues_group_turn(state, index):
                # What the GM spent for a unit outside its turn does not count against that turn.
                for member in units[index : get_group_end(units, index)]:
                    if not member.turn_state.is_suspended:
                        reset_spending(member)
            state.turn = index
            return True
        index += 1
    return False


def _continues_group_turn(state: EncounterState, index: int) -> bool:
    group = state.units[index].group
    return bool(group) and index > state.turn and state.units[state.turn].group == group


def expire_due_effects(context: RuleContext) -> bool:
    """Remove the effects whose timers expire at or before the current turn.

    Return whether an expiry may have damaged a unit.
    """
    state = context.state
    limit = TurnTime(state.round, state.pass_index, get_group_end(state.units, state.turn))
    return expire_effects(context, limit)


# Rounds.


def _start_round(state: EncounterState) -> None:
    for unit in state.units:
        unit.actions_left = unit.actions_per_round
    state.pass_index = state.turn = 0
    _assign_turn(state, 0)


def _end_round(context: RuleContext) -> bool:
    """Apply one round of ongoing damage. Return whether any unit has ongoing damage."""
    state = context.state
    has_ongoing_effects, end_round = state.game.has_ongoing_effects, state.game.end_round
    if has_ongoing_effects is None or end_round is None:
        return False
    affected_units = [unit for unit in state.units if has_ongoing_effects(state, unit)]
    if not affected_units:
        return False
    if context.records_events:
        context.emit_event(RoundEnded(state.round))
    context.begin_event_group()
    for unit in affected_units:
        end_round(context, unit)
    context.end_event_group()
    return True


def advance_rounds(context: RuleContext, round_count: int) -> None:
    """Advance `round_count` rounds to the same turn index, applying the effects of each elapsed round."""
    state = context.state
    end_time = TurnTime(state.round + round_count, state.pass_index, state.turn)
    if not state.units:
        state.round = end_time.round
        return
    checked_round = state.round
    while state.get_turn_time() < end_time:
        if state.round != checked_round:
            if _is_idle(state):  # skip to the round before the next timer
                state.round = max(state.round, min(end_time.round, state.next_expiry_round) - 1)
            checked_round = state.round
        if state.round == end_time.round and _is_last_turn(state):
            # This round has no turn at `end_time`, and looking for one would end one round too many.
            _end_turn(context, state.units[state.turn])
            state.pass_index, state.turn = end_time.lap, end_time.turn
            expire_due_effects(context)
        else:
            skip_turn(context)
    apply_rest(context, round_count)
    skip_inactive_units(context)


def _is_idle(state: EncounterState) -> bool:
    """Return whether timer expiry is the only state change that a round can cause."""
    has_ongoing_effects = state.game.has_ongoing_effects
    return not any(
        unit.has_action_timers or (has_ongoing_effects is not None and has_ongoing_effects(state, unit))
        for unit in state.units
    )


def _is_last_turn(state: EncounterState) -> bool:
    acting_unit = state.units[state.turn]
    return not any(unit.actions_left > (1 if unit is acting_unit else 0) for unit in reversed(state.units))
