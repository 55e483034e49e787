"""Changes to the turn order during a fight. No change duplicates or skips a unit's turn (T2)."""

from collections.abc import Mapping, Sequence

from wreckoner.engine import turns
from wreckoner.engine.clock import PassStatus
from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.engine.timers import reindex_timers
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal


def reroll_turn_order(context: RuleContext) -> None:
    """Reroll all initiative (T1). If the current turn is unspent, reassign it to the first pending unit."""
    state = context.state
    is_turn_used = any(
        unit.turn_state.actions_spent or unit.turn_state.movement_spent
        for unit in turns.list_acting_units(state)
    )
    _apply_order(state, turns.roll_turn_order(context, state.units, {}), moved_units=state.units)
    if not is_turn_used:
        _start_first_pending_turn(context)


def rescore_units(context: RuleContext, scores: Mapping[Unit, int | None]) -> list[Unit]:
    """Assign new initiative scores to the units in `scores` and their groups (T1). Return the units.

    A score of None is rolled. The acting unit does not change.
    """
    state = context.state
    scores_by_first_member = resolve_group_scores(state, scores)
    groups = turns.split_groups(state.units)
    moved_units = [
        member
        for unit, members in groups.items()
        if unit in scores_by_first_member
        and (unit.initiative is None or scores_by_first_member[unit] != unit.initiative)
        for member in members
    ]
    provided_scores = {unit: score for unit, score in scores_by_first_member.items() if score is not None}
    _apply_order(state, _insert_by_score(context, moved_units, provided_scores), moved_units)
    return [member for unit in scores_by_first_member for member in groups[unit]]


def resolve_group_scores(state: EncounterState, scores: Mapping[Unit, int | None]) -> dict[Unit, int | None]:
    """Return `scores` with each member of a group replaced by the group's first member."""
    group_scores: dict[Unit, int | None] = {}
    for first_member, members in turns.split_groups(state.units).items():
        for unit in members:
            if unit in scores and group_scores.setdefault(first_member, scores[unit]) != scores[unit]:
                raise Refusal(
                    "group_score_conflict",
                    "{unit} is in a group, which has one initiative. Give a score for one member only.",
                    unit=unit.name,
                )
    return group_scores


def add_to_turn_order(context: RuleContext, new_units: list[Unit], score: int | None = None) -> None:
    """Insert `new_units` at `score` or by their initiative rolls (T1); append them if there is no order."""
    state = context.state
    for unit in new_units:
        unit.actions_left = max(0, unit.actions_left - state.pass_index)
    if not turns.has_turn_order(state):
        _apply_order(state, [*state.units, *new_units])
        return
    provided_scores = {} if score is None else dict.fromkeys(new_units, score)
    _apply_order(state, _insert_by_score(context, new_units, provided_scores), new_units)


def add_after_unit(state: EncounterState, new_unit: Unit, anchor: Unit) -> None:
    """Insert `new_unit` after `anchor` with the same score. `new_unit` is pending if `anchor` is pending."""
    anchor_index = state.units.index(anchor)
    end_index = turns.get_group_end(state.units, anchor_index)
    statuses = turns.get_pass_statuses(state)
    is_acting = end_index == turns.get_group_end(state.units, state.turn)
    is_pending = statuses[anchor] == "pending" and not is_acting
    new_unit.initiative = anchor.initiative
    new_unit.actions_left = max(0, new_unit.actions_per_round - state.pass_index - (not is_pending))
    _apply_order(state, [*state.units[:end_index], new_unit, *state.units[end_index:]])
    turns.store_pass_statuses(state, statuses | {new_unit: "pending" if is_pending else "taken"})


def delay_turn(context: RuleContext, anchor: Unit) -> None:
    """Move the acting unit or group after `anchor`, copying its score and preserving spent budgets (T2)."""
    state = context.state
    members = list_group_members(state, state.units[state.turn])
    _suspend_turn(state)
    _resolve_joined_statuses(state)
    member_set = set(members)
    others = [unit for unit in state.units if unit not in member_set]
    index = turns.get_group_end(others, others.index(anchor))
    for unit in members:
        unit.initiative = anchor.initiative
    _apply_order(state, [*others[:index], *members, *others[index:]])
    _start_first_pending_turn(context)


def list_delay_anchors(state: EncounterState) -> list[Unit]:
    """Return the units that are pending in this pass, after which the acting unit can delay its turn."""
    members = set(list_group_members(state, state.units[state.turn]))
    return [
        unit
        for unit, status in turns.get_pass_statuses(state).items()
        if status == "pending" and unit not in members and unit.actions_left and not unit.is_incapacitated()
    ]


def remove_from_turn_order(context: RuleContext, unit: Unit) -> None:
    """Remove `unit` from the order. If `unit` is acting, the next unit or group member becomes acting."""
    state = context.state
    if len(state.units) == 1:
        state.units, state.turn = [], 0
        return
    if state.units[state.turn] is unit:
        _suspend_turn(state)
        unit.set_effects(())
        unit.actions_left = unit.actions_per_round = 0
        turns.update_turn_state(unit, group="", withdrawal="withdrawn")
        turns.advance_turn(context)
    _apply_order(state, [other for other in state.units if other is not unit])


def list_group_members(state: EncounterState, unit: Unit) -> list[Unit]:
    return [other for other in state.units if other.group == unit.group] if unit.group else [unit]


def _suspend_turn(state: EncounterState) -> None:
    for unit in turns.list_acting_units(state):
        turns.update_turn_state(unit, is_suspended=True)


def _resolve_joined_statuses(state: EncounterState) -> None:
    """Decide whether each "joined" unit has a turn in this pass, before the acting unit moves past it."""
    turns.store_pass_statuses(state, turns.get_pass_statuses(state))


def _start_first_pending_turn(context: RuleContext) -> None:
    if turns.assign_first_pending_turn(context.state, turns.get_pass_statuses(context.state)):
        turns.expire_due_effects(context)
        turns.skip_inactive_units(context)


def _insert_by_score(
    context: RuleContext, moved_units: list[Unit], provided_scores: Mapping[Unit, int]
) -> list[Unit]:
    """Score `moved_units`, and return the order with them inserted. The others keep their relative order.

    A moved unit that ties with others rolls off against the first, and goes before or after them all.
    """
    moved_set = set(moved_units)
    fixed_units = [unit for unit in context.state.units if unit not in moved_set]
    first_by_score = {unit.initiative: unit for unit in reversed(fixed_units)}
    tie_ranks = dict.fromkeys(fixed_units, 0)
    moved_order = turns.roll_turn_order(context, moved_units, provided_scores)
    for unit, members in turns.split_groups(moved_order).items():
        tied_unit = first_by_score.get(unit.initiative)
        is_first = (
            tied_unit is None or turns.sort_by_initiative(context, [unit, tied_unit], [0, 0])[0] is unit
        )
        tie_ranks |= dict.fromkeys(members, -1 if is_first else 1)
    return sorted(
        tie_ranks, key=lambda unit: (unit.initiative is None, -(unit.initiative or 0), tie_ranks[unit])
    )


def _apply_order(state: EncounterState, order: list[Unit], moved_units: Sequence[Unit] = ()) -> None:
    """Replace `state.units` with `order`, preserving the acting unit, the pass statuses and the timers.

    A unit in `moved_units` that is new or missed this pass becomes pending if its index is not yet reached.
    """
    previous_order = state.units
    if previous_order and previous_order[state.turn] in moved_units:
        _resolve_joined_statuses(state)
    statuses: dict[Unit, PassStatus] = dict.fromkeys(order, "pending")
    statuses.update(turns.get_pass_statuses(state))
    previous_units = set(previous_order)
    for unit in moved_units:
        if unit not in previous_units or statuses[unit] == "missed":
            statuses[unit] = "joined"
    for unit in previous_order:
        if unit.turn_state.pass_status == "joined":
            statuses[unit] = "joined"
    state.units = order
    if previous_order:
        acting_unit = previous_order[state.turn]
        state.turn = order.index(acting_unit) if acting_unit in order else 0
    reindex_timers(state, previous_order)
    turns.store_pass_statuses(state, statuses)
