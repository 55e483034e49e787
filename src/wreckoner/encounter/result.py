"""The result of a command."""

import msgspec

from wreckoner.encounter import log, summaries
from wreckoner.encounter.storage.records import JournalEntry, Question
from wreckoner.engine import events as ev
from wreckoner.engine.clock import format_round
from wreckoner.engine.game import Game


class BlastReport(msgspec.Struct):
    damage: int
    radius_ft: int


class Result(msgspec.Struct, kw_only=True):
    """The result of a command. `str()` returns `lines` and `notes` as text.

    If `question` is set, the command is pending and the state is unchanged.
    """

    summary: str
    version: int = 0
    number: int = 0  # the number of its log entry, or 0 if it has none
    round: int = 0
    time_label: str = ""  # `round` as in `Status.time_label`
    lines: list[log.LogLine] = []
    events: list[ev.AnyEvent] = []
    rolls: list[ev.Roll] = []
    hit: bool = False
    critical: bool = False
    damage: dict[str, int] = {}  # dealt to each unit, not counting the people in it
    hours: float | None = None
    credits: int | None = None
    outcome: ev.RepairOutcome | None = None  # None unless it is a repair
    blast: BlastReport | None = None
    question: Question | None = None
    repeated: bool = False  # a command with this id had run already, and nothing was done
    notes: list[str] = []  # the values that were defaulted or ignored in its input files

    def __str__(self) -> str:
        return "\n".join([log.format_log_lines(self.lines), *(f"Note: {note}" for note in self.notes)])


def create_message_result(text: str) -> Result:
    """Return the result of a command that adds no log entry."""
    return Result(summary=text, lines=[log.LogLine(0, text)])


def _combine_outcomes(outcomes: set[ev.RepairOutcome]) -> ev.RepairOutcome:
    return outcomes.pop() if len(outcomes) == 1 else "partial"


def build_result(game: Game, entry: JournalEntry, question: Question | None = None) -> Result:
    events = entry.events
    bills = [event for event in events if isinstance(event, ev.RepairBilled)]
    credit_costs = [bill.credits for bill in bills if bill.credits is not None]
    damage: dict[str, int] = {}
    for event in events:
        if isinstance(event, ev.DamageTaken) and not event.person:
            damage[event.unit] = damage.get(event.unit, 0) + event.amount
    return Result(
        summary=summaries.summarize_entry(game, events),
        number=entry.number,
        round=entry.round,
        time_label=format_round(entry.round, game.round_seconds),
        lines=log.build_log_lines(game, events),
        events=events,
        rolls=[
            ev.Roll(answer.label, answer.dice, int(answer.value), answer.source, answer.faces)
            for answer in entry.answers
            if answer.dice
        ],
        hit=entry.hit,
        critical=entry.critical,
        damage=damage,
        hours=sum(bill.hours for bill in bills) if bills else None,
        credits=sum(credit_costs) if credit_costs else None,
        outcome=_combine_outcomes({bill.outcome for bill in bills}) if bills else None,
        blast=next(
            (
                BlastReport(blast_event.damage, blast_event.radius_ft)
                for blast_event in events
                if isinstance(blast_event, ev.Blast)
            ),
            None,
        ),
        question=question,
    )
