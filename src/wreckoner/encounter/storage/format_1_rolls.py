"""Derives roll ids from the labels stored by format 1. No other module matches on a roll's text."""

from collections.abc import Iterable

from wreckoner.encounter.storage.records import Answer, JournalEntry, PendingCommand
from wreckoner.engine.events import DiceRolled, RollCategory, Verdict

CATEGORY_BY_LABEL = {
    "Initiative": RollCategory.INITIATIVE,
    "Roll-off": RollCategory.TIE_BREAK,
    "To hit": RollCategory.ATTACK,
    "Called shot": RollCategory.ATTACK,
    "To confirm the critical": RollCategory.CONFIRMATION,
    "Parry": RollCategory.PARRY,
    "Parry against a natural 20": RollCategory.PARRY,
    "Dodge": RollCategory.DODGE,
    "Dodge against a natural 20": RollCategory.DODGE,
}
VERDICT_BY_TEXT = {
    "miss": Verdict.MISS,
    "hit": Verdict.HIT,
    "hit, and a threat": Verdict.THREAT,
    "critical hit": Verdict.CRITICAL_HIT,
    "not confirmed": Verdict.NOT_CONFIRMED,
    "confirmed": Verdict.CONFIRMED,
    "failed": Verdict.FAILURE,
    "made": Verdict.SUCCESS,
    "no": Verdict.NO,
    "yes": Verdict.YES,
}


def add_entry_ids(entry: JournalEntry) -> None:
    """Set the ids of the rolls in `entry`, except table rolls, whose titles and rows are user-defined."""
    for event in entry.events:
        if isinstance(event, DiceRolled) and not event.table:
            event.category = CATEGORY_BY_LABEL.get(event.label, RollCategory.OTHER)
            event.verdict_id = VERDICT_BY_TEXT.get(event.verdict) if event.needs else None
    _add_answer_categories(entry.answers, entry)


def add_pending_ids(pending: PendingCommand) -> None:
    add_entry_ids(pending.entry)
    _add_answer_categories(pending.script.given, pending.entry)
    if not pending.question.id:
        pending.question.category = CATEGORY_BY_LABEL.get(pending.question.label, RollCategory.OTHER)


def _add_answer_categories(answers: Iterable[Answer], entry: JournalEntry) -> None:
    table_titles = {event.label for event in entry.events if isinstance(event, DiceRolled) and event.table}
    for answer in answers:
        if answer.dice and answer.label not in table_titles:
            answer.category = CATEGORY_BY_LABEL.get(answer.label, RollCategory.OTHER)
