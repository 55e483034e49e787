"""The answers to the choices that occur during an enumeration."""

from typing import Final

from wreckoner.engine.checks import Choice
from wreckoner.engine.tables import Row, Table

BYSTANDERS_CHOICE_ID: Final = "bystanders"


class DefaultChoices:
    """Answers every choice with its default. A subclass can preset answers and table rows."""

    def __init__(self) -> None:
        self.provided: dict[str, str] = {}  # the preset answers, by normalized id
        self.ignores_bystanders = True  # if True, an explosion or an undertow changes no other unit
        self.used_table_ids: set[str] = set()  # as in live play, a preset row replaces one roll per run

    def resolve_choice(self, choice: Choice) -> str:
        return self._filter_answer(choice, choice.default)

    def _filter_answer(self, choice: Choice, answer: str) -> str:
        return "" if self.ignores_bystanders and choice.id == BYSTANDERS_CHOICE_ID else answer

    def take_preset_row(self, table: Table) -> Row | None:
        return None
