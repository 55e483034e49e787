"""Resolves choices during an odds calculation, from preset answers or defaults."""

from collections.abc import Mapping

from wreckoner.encounter import input_resolver, recording_context
from wreckoner.engine.checks import Choice
from wreckoner.engine.enumeration.choices import DefaultChoices
from wreckoner.engine.tables import Row, Table
from wreckoner.errors import quote_input
from wreckoner.validation.name_matching import normalize_name


class PresetChoices(DefaultChoices):
    def __init__(self, choose: Mapping[str, str]) -> None:
        super().__init__()
        self.provided = {normalize_name(id): str(value) for id, value in choose.items()}
        self.ignores_bystanders = False
        self._unused_ids = {normalize_name(id): id for id in choose}
        self._recorded_answers: dict[tuple[str, str, str], None] = {}

    def resolve_choice(self, choice: Choice) -> str:
        value = choice.default
        if self.provided and (input_text := self.provided.get(normalize_name(choice.id))) is not None:
            self._unused_ids.pop(normalize_name(choice.id), None)
            if choice.maximum and input_text.isdecimal() and len(input_text) < 10:
                self._recorded_answers[
                    choice.id, choice.label, f"{input_text}, or as much as the dice allow"
                ] = None
                return str(min(int(input_text), choice.maximum))
            question = recording_context.build_choice_question(choice, None)
            value = str(input_resolver.parse_choice(question, input_text, choice.reserved_names).value)
        if choice.maximum or choice.allows_multiple or len(choice.options) > 1:
            self._recorded_answers[choice.id, choice.label, value] = None
        return self._filter_answer(choice, value)

    def has_preset_rows(self, tables: dict[str, Table]) -> bool:
        return bool(self.provided) and any(normalize_name(name) in self.provided for name in tables)

    def take_preset_row(self, table: Table) -> Row | None:
        """Return the preset row of `table`, or None if it is absent or already consumed in this run."""
        id = normalize_name(table.name)
        if id not in self.provided or id in self.used_table_ids:
            return None
        self.used_table_ids.add(id)
        self._unused_ids.pop(id, None)
        question = recording_context.build_row_question(table, None)
        answer = input_resolver.parse_choice(question, self.provided[id])
        row = recording_context.find_selected_row(table, answer.value)
        self._recorded_answers[table.name, table.title, row.label] = None
        return row

    def format_assumptions(self) -> list[str]:
        return [
            *[
                f"{label}: {value or 'nobody'} (choice `{id}`)."
                for id, label, value in self._recorded_answers
            ],
            *[f"The choice {quote_input(id)} cannot come up here." for id in self._unused_ids.values()],
        ]
