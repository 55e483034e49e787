"""A cache of the most recent log entries. An update after a single command reads only two entries."""

from msgspec.structs import replace

from wreckoner.encounter import Result
from wreckoner.engine.events import Roll
from wreckoner.service.encounter_session import EncounterSession


class LogCache:
    def __init__(self, session: EncounterSession) -> None:
        self._session = session
        self._results: list[Result] = []
        self._revision: object = None

    def get_labelled_rolls(self, last_result: Result) -> list[Roll]:
        """Return the rolls of `last_result`, prefixing the unit's name where several units share a label."""
        if len({roll.label for roll in last_result.rolls}) == len(last_result.rolls):
            return last_result.rolls
        units_by_label: dict[str, set[str]] = {}
        answers = [
            dice_answer
            for entry in self._session.encounter.get_entries(last=1)
            for dice_answer in entry.answers
            if dice_answer.dice
        ]
        for answer in answers:
            units_by_label.setdefault(answer.label, set()).add(answer.unit)
        return [
            replace(roll, label=f"{dice_answer.unit}: {dice_answer.label}")
            if dice_answer.unit and len(units_by_label[dice_answer.label]) > 1
            else roll
            for roll, dice_answer in zip(last_result.rolls, answers, strict=False)
        ]

    def get_last_results(self, count: int) -> list[Result]:
        encounter = self._session.encounter
        with encounter.read_transaction():
            if (revision := encounter.revision) != self._revision:
                newest, cached = encounter.log(last=2), self._results[-count:]
                # If newest[0] is not cached, the log changed further back or the file was replaced.
                if len(newest) == 2 and newest[0] in cached:
                    self._results = cached[: cached.index(newest[0])] + newest
                else:
                    self._results = encounter.log(last=count)
            if self._results and len(self._results) < min(count, self._results[-1].number):
                self._results = encounter.log(last=count)
        self._revision = revision
        return self._results[-count:]
