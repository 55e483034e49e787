"""The `RuleContext` of live play. It gets each answer from an `InputResolver`, and records events."""

from collections.abc import Sequence

from msgspec.structs import replace

from wreckoner.dice import Dice, create_dice
from wreckoner.encounter.input_resolver import InputResolver
from wreckoner.encounter.storage.records import Option, Question
from wreckoner.engine.checks import Check, Choice
from wreckoner.engine.context import D100, INITIATIVE_LABEL, TIE_BREAK_LABEL, RuleContext
from wreckoner.engine.effects import Effect
from wreckoner.engine.events import (
    VERDICT_TEXTS,
    ChoiceResolved,
    DiceRolled,
    Event,
    Roll,
    RollCategory,
    StateChanged,
    Verdict,
)
from wreckoner.engine.rulings import Ruling
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_merging import is_reachable
from wreckoner.engine.tables import Row, Table
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal

GM = "GM"  # the entry in `EncounterState.real_dice` for rolls that belong to no unit


def _get_unit_name(unit: Unit | None) -> str:
    return "" if unit is None else unit.name


class RecordingContext(RuleContext):
    def __init__(self, state: EncounterState, input_resolver: InputResolver) -> None:
        super().__init__(state)
        self.records_events = True
        self.input_resolver = input_resolver
        self.events: list[Event] = []
        self._cited_ruling = ""
        self._operational_states = {unit.name: unit.get_operational_state() for unit in state.units}

    def _roll_dice(
        self, question: Question, dice: Dice, unit: Unit | None, is_save: bool = False
    ) -> DiceRolled:
        """Resolve each group of `dice`, and return an unemitted `DiceRolled` with no verdict yet."""
        owners = (GM,) if unit is None else (unit.side, unit.name)
        uses_real_dice = any(owner in self.state.real_dice for owner in owners)
        uses_real_dice = uses_real_dice or (is_save and question.unit in self.input_resolver.player_units)
        rolls = []
        for group in dice.groups:
            group_question = replace(question, dice=group.text, low=group.low, high=group.high)
            if group.text != dice.text:
                group_question = replace(group_question, needs=f"as part of {dice.text}", options=[])
            answer = self.input_resolver.resolve_roll(group_question, group, uses_real_dice)
            rolls.append(Roll(question.label, group.text, int(answer.value), answer.source, answer.faces))
        total = dice.evaluate([roll.total for roll in rolls])
        return DiceRolled(
            question.label,
            dice.text,
            total,
            rolls,
            question.needs,
            category=question.category,
            unit=question.unit,
        )

    def roll(self, label: str, dice: Dice, unit: Unit | None) -> int:
        return self._roll_total(Question(label=label, unit=_get_unit_name(unit)), dice, unit)

    def roll_initiative(self, dice: Dice, unit: Unit, is_tie_break: bool = False) -> int:
        label = TIE_BREAK_LABEL if is_tie_break else INITIATIVE_LABEL
        category = RollCategory.TIE_BREAK if is_tie_break else RollCategory.INITIATIVE
        return self._roll_total(Question(label=label, unit=unit.name, category=category), dice, unit)

    def _roll_total(self, question: Question, dice: Dice, unit: Unit | None) -> int:
        event = self._roll_dice(question, dice, unit)
        if event.rolls:
            self.emit_event(event)
        return event.total

    def roll_natural(self, check: Check, unit: Unit | None) -> int:
        requirement_text = f"{max(check.required_roll, check.dice.low)} or more"
        question = Question(
            label=check.label, unit=_get_unit_name(unit), needs=requirement_text, category=check.category
        )
        event = self._roll_dice(question, check.dice, unit, is_save=self.cause.by != question.unit)
        terms = [modifier for modifier in check.modifiers if modifier[1]]
        event = replace(event, goal=check.goal, terms=terms)
        self._emit_with_verdict(event, check.get_verdict(event.total))
        return event.total

    def _emit_with_verdict(self, event: DiceRolled, verdict: Verdict) -> None:
        self.emit_event(replace(event, verdict=VERDICT_TEXTS[verdict], verdict_id=verdict))

    def roll_percentile(self, label: str, percent: int, unit: Unit | None) -> bool:
        event = self._roll_dice(
            Question(label=label, unit=_get_unit_name(unit), needs=f"{percent} or less"), D100, unit
        )
        self._emit_with_verdict(event, Verdict.YES if event.total <= percent else Verdict.NO)
        return event.total <= percent

    def roll_index(self, label: str, names: Sequence[str], unit: Unit | None) -> int:
        dice = create_dice(1, len(names))
        options = [Option(name, str(index)) for index, name in enumerate(names, 1)]
        question = Question(label=label, unit=_get_unit_name(unit), dice=dice.text, options=options)
        if preset_answer := self.input_resolver.find_preset_answer(question):
            self.emit_event(ChoiceResolved("", label, str(preset_answer.value), unit=question.unit))
            return names.index(str(preset_answer.value))
        event = self._roll_dice(question, dice, unit)
        self.emit_event(replace(event, verdict=names[event.total - 1]))
        return event.total - 1

    def roll_table_row(self, table: Table, unit: Unit | None) -> Row:
        question = build_row_question(table, unit)
        event: Event
        if preset_answer := self.input_resolver.find_preset_answer(question, single_use=True):
            row = find_selected_row(table, preset_answer.value)
            event = ChoiceResolved(table.name, table.title, row.label, table=table.name, unit=question.unit)
        else:
            roll_event = self._roll_dice(question, table.dice, unit)
            row = table.get_row(roll_event.total)
            event = replace(roll_event, verdict=row.label, table=table.name)
        if ruling := row.ruling or table.ruling:
            self._cited_ruling = f"{ruling}={self.state.rulings[ruling]}"
        self.emit_event(event)
        return row

    def resolve_choice(self, choice: Choice, unit: Unit | None) -> str:
        question = build_choice_question(choice, unit)
        is_player_choice = choice.is_pilot_choice and question.unit in self.input_resolver.player_units
        uses_default = not is_player_choice and (choice.is_minor or self._is_unattended(choice, unit))
        answer = self.input_resolver.resolve_choice(question, uses_default, choice.reserved_names)
        value = str(answer.value)
        if not (choice.is_minor and answer.source == "app"):
            self.emit_event(
                ChoiceResolved(choice.id, choice.label, value, answer.source == "app", unit=question.unit)
            )
        return value

    def _is_unattended(self, choice: Choice, unit: Unit | None) -> bool:
        """Return whether `choice` is a GM choice in a player's command while any side is automatic."""
        sides = [side for side, policy in self.state.sides.policies.items() if policy.automatic]
        is_gm_choice = not choice.is_pilot_choice or unit is None or unit.side in sides
        return bool(sides) and is_gm_choice and self.input_resolver.is_player_command

    def remove_effect(self, unit: Unit, effect: Effect, reason: str) -> None:
        super().remove_effect(unit, effect, reason)
        unit.reserve_name(effect.label, [remaining.label for remaining in unit.effects])

    def cite_ruling(self, ruling: Ruling) -> None:
        self._cited_ruling = f"{ruling.id}={self.state.get_ruling(ruling)}"

    def emit_event(self, event: Event) -> None:
        if isinstance(event, StateChanged):
            if self._operational_states.get(event.unit, event.state) == event.state:
                return
            self._operational_states[event.unit] = event.state
        event.depth, event.ruling, self._cited_ruling = self.depth, self._cited_ruling, ""
        self.events.append(event)

    def end_event_group(self) -> None:
        if self.depth == 1:
            self.emit_state_changes()
        super().end_event_group()

    def emit_state_changes(self) -> None:
        for unit in self.state.units:
            if (
                self._operational_states.setdefault(unit.name, unit.get_operational_state())
                != unit.get_operational_state()
            ):
                self.emit_state_change(unit)


def build_choice_question(choice: Choice, unit: Unit | None) -> Question:
    return Question(
        label=choice.label,
        unit=_get_unit_name(unit),
        high=choice.maximum,
        options=[Option(option) for option in choice.options],
        id=choice.id,
        default=choice.default,
        many=choice.allows_multiple,
        gm_only=not choice.is_pilot_choice,
    )


def build_row_question(table: Table, unit: Unit | None) -> Question:
    options = [Option(row.label, row.range_text) for row in table.rows if is_reachable(row, table)]
    return Question(
        label=table.title, unit=_get_unit_name(unit), dice=table.dice.text, options=options, id=table.name
    )


def find_selected_row(table: Table, value: int | str) -> Row:
    for row in table.rows:
        if row.label == value or (isinstance(value, int) and row.low <= value <= row.high):
            return row
    raise Refusal(
        "unknown_table_row",
        "The table {table:quote} has no row {row}. Name one of its rows, or a total on it.",
        table=table.name,
        row=value,
    )
