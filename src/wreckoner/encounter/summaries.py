"""Builds one-line summaries of log entries (action, then outcome) for the GM's and the players' logs."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

import msgspec
from msgspec.structs import replace

from wreckoner.engine import events as ev
from wreckoner.engine.effects import ESCAPED
from wreckoner.engine.event_formatting import format_event
from wreckoner.engine.game import Game

MAX_PART_COUNT = 4
MAX_ESSENTIAL_PART_COUNT = 8
MAX_CLAUSE_COUNT = 3
ELLIPSIS = "…"
_TEXT_BY_VERDICT: dict[ev.Verdict | None, str] = {
    ev.Verdict.MISS: "miss",
    ev.Verdict.CRITICAL_HIT: "critical hit",
    ev.Verdict.CONFIRMED: "critical hit",
}
_TEXT_BY_DEFENCE = {ev.RollCategory.PARRY: "parried", ev.RollCategory.DODGE: "dodged"}


class SummaryPart(msgspec.Struct, frozen=True):
    """One event's contribution to a summary."""

    text: str = ""  # for damage, the name of the section or person, if any
    unit: str = ""  # named in the summary unless it is the summary's subject
    is_essential: bool = False  # kept when a long summary is shortened
    starts_attack: bool = False
    combatants: tuple[str, str] | None = None  # the attacker and the target, if it starts an attack
    damage: int | None = None
    is_redacted: bool = False  # the summary says only whether `damage` is nonzero
    is_person: bool = False


def summarize_entry(game: Game, events: Sequence[ev.Event]) -> str:
    """Return the GM's summary of the entry that has `events`."""
    if not events:
        return "Nothing happened"
    clauses = split_by_combatants(
        events, lambda event: (event.unit, event.target) if isinstance(event, ev.AttackDeclared) else None
    )
    return join_clauses([_summarize_clause(game, clause) for clause in clauses])


def split_by_combatants[T](
    items: Sequence[T], get_combatants: Callable[[T], tuple[str, str] | None]
) -> list[list[T]]:
    """Split `items` before each attack whose (attacker, target) pair differs from the previous attack's."""
    clauses: list[list[T]] = [[]]
    previous_combatants = None
    for item in items:
        combatants = get_combatants(item)
        if combatants and previous_combatants not in (None, combatants):
            clauses.append([])
        previous_combatants = combatants or previous_combatants
        clauses[-1].append(item)
    return clauses


def join_clauses(texts: list[str]) -> str:
    """Join the attack summaries in `texts`.

    Over `MAX_CLAUSE_COUNT` + 1, elide the middle items as a count.
    """
    if len(texts) > MAX_CLAUSE_COUNT + 1:
        texts = [*texts[: MAX_CLAUSE_COUNT - 1], f"{len(texts) - MAX_CLAUSE_COUNT:,} more attacks", texts[-1]]
    return "; ".join(texts)


def _summarize_clause(game: Game, events: Sequence[ev.Event]) -> str:
    action = next((event for event in events if isinstance(event, ev.AttackDeclared)), events[0])
    if isinstance(
        action, ev.UnitJoined | ev.FieldChanged | ev.OccupantEscaped
    ):  # the first of a list, not the rest's cause
        return join_summary("", "", [summarize_event(game, event) for event in events])
    final_turn = None if isinstance(action, ev.ClockAdvanced) else events[-1]
    events = [event for event in events if not isinstance(event, ev.TurnBegan) or event is final_turn]
    parts = [summarize_event(game, event) for event in events if event is not action]
    return join_summary(format_event(game, action)[0], get_subject(action), parts)


def get_subject(action: ev.Event) -> str:
    """Return the name of the unit to which the outcome of `action` applies by default, if any."""
    match action:
        case ev.AttackDeclared():
            return action.target
        case ev.MessageLogged() | ev.TurnDelayed() | ev.OccupantEscaped() | ev.OccupantBoarded() if (
            action.other
        ):
            return ""
    return action.unit


def summarize_event(game: Game, event: ev.Event) -> SummaryPart | None:
    match event:
        case ev.AttackDeclared():
            return SummaryPart(
                f"then {event.weapon}", starts_attack=True, combatants=(event.unit, event.target)
            )
        case ev.DiceRolled(verdict_id=ev.Verdict.SUCCESS) if event.category in _TEXT_BY_DEFENCE:
            return SummaryPart(_TEXT_BY_DEFENCE[event.category], event.unit)
        case ev.DiceRolled() if event.verdict_id in _TEXT_BY_VERDICT:
            is_critical = event.verdict_id is not ev.Verdict.MISS
            return SummaryPart(_TEXT_BY_VERDICT[event.verdict_id], is_essential=is_critical)
        case ev.DamageTaken():
            return SummaryPart(event.part, event.unit, damage=event.amount, is_person=event.person)
        case ev.CaughtInBlast():
            return SummaryPart(unit=event.unit, is_essential=True, damage=0)
        case ev.UnitJoined() if event.depth:
            return None  # implied by the parent event, such as an escape
        case ev.EffectApplied() if event.effect.kind != ESCAPED.id:
            return SummaryPart(event.effect.label, event.unit)
        case (
            ev.UnitJoined()
            | ev.FieldChanged()
            | ev.Blast()
            | ev.UnitWithdrew()
            | ev.UnitRejoined()
            | ev.OccupantBoarded()
        ):
            return SummaryPart(format_event(game, event)[0])
        case (
            ev.StateChanged()
            | ev.RepairBilled()
            | ev.TurnBegan()
            | ev.OccupantEscaped()
            | ev.FightEnded()
            | ev.FightResumed()
        ):
            return SummaryPart(format_event(game, event)[0], is_essential=True)
    return None


def join_summary(action_text: str, subject: str, parts: Iterable[SummaryPart | None]) -> str:
    merged_parts = _merge_parts(filter(None, parts), subject)
    selected_indexes = _select_indexes(merged_parts)
    texts: list[str] = []
    for is_kept, indexes in groupby(range(len(merged_parts)), selected_indexes.__contains__):
        texts += [_format_part(merged_parts[index], subject) for index in indexes] if is_kept else [ELLIPSIS]
    return ": ".join(filter(None, [action_text, ", ".join(texts)]))


def _merge_parts(parts: Iterable[SummaryPart], subject: str) -> list[SummaryPart]:
    """Within each attack, deduplicate `parts` and sum the damage per recipient."""
    parts_by_key: dict[tuple[int, str, str, bool], SummaryPart] = {}
    attack_index = 0
    for part in parts:
        attack_index += part.starts_attack
        if part.damage is not None and part.unit != subject and not part.is_person:
            part = replace(part, text="", is_essential=True)
        key = (attack_index, part.text, part.unit, part.damage is None)
        if part.damage is not None and key in parts_by_key:
            part = replace(part, damage=part.damage + (parts_by_key[key].damage or 0))
        parts_by_key[key] = part
    return list(parts_by_key.values())


def _select_indexes(parts: Sequence[SummaryPart]) -> set[int]:
    """Return the indexes of the first parts, the last part, and the last essential parts."""
    essential_indexes = [index for index, part in enumerate(parts) if part.is_essential]
    return {*range(MAX_PART_COUNT - 1), len(parts) - 1, *essential_indexes[-MAX_ESSENTIAL_PART_COUNT:]}


def _format_part(part: SummaryPart, subject: str) -> str:
    other_unit = "" if part.unit == subject else part.unit
    if part.damage is None:
        return f"{part.text} ({other_unit})" if other_unit else part.text
    if part.is_redacted:
        amount_text = "damage done" if part.damage else "no harm done"
    else:
        amount_text = f"{part.damage:,} damage" if part.damage else "no damage"
    recipient = " in ".join(filter(None, [part.text, other_unit]))
    return f"{amount_text} to {recipient}" if recipient else amount_text
