"""Dispatches one write to an encounter: a command, an answer, an undo, a redo or an amendment."""

from collections import Counter
from itertools import count
from random import Random

from msgspec.structs import replace

from wreckoner.dice import parse
from wreckoner.encounter import commands, executor, input_resolver
from wreckoner.encounter.preset_victims import apply_preset_victims
from wreckoner.encounter.result import Result, build_result, create_message_result
from wreckoner.encounter.storage import snapshot
from wreckoner.encounter.storage.journal import Journal
from wreckoner.encounter.storage.records import (
    Answer,
    InputOptions,
    JournalEntry,
    PendingCommand,
    Question,
    get_replay_key,
)
from wreckoner.encounter.summaries import summarize_entry
from wreckoner.engine.clock import format_count
from wreckoner.engine.commands import Command
from wreckoner.engine.game import Game
from wreckoner.errors import Refusal
from wreckoner.validation.name_matching import normalize_name

AUTO_ROLL_WORDS = ("roll", "default")
AUTO_ROLL_REMAINING_WORD = "rest"


def _get_question_key(answer: Answer) -> tuple[str, ...]:
    return *get_replay_key(answer), answer.dice


class CommandDispatcher:
    def __init__(self, game: Game, journal: Journal) -> None:
        self.game = game
        self.journal = journal
        self.metadata = journal.metadata

    def dispatch_command(self, command: Command, input_options: InputOptions) -> Result:
        pending = self.metadata.pending
        if isinstance(command, executor.JOURNAL_COMMANDS) and (input_options.dice or input_options.choose):
            raise Refusal(
                "dice_not_accepted", "This command takes no dice or choices of its own. Leave them out."
            )
        if isinstance(command, commands.AnswerCommand | commands.CancelCommand):
            if pending is None:
                raise Refusal(
                    "no_pending_command",
                    "No command is waiting on a question, so there is nothing to answer or cancel.",
                )
            self.metadata.pending = None
            if isinstance(command, commands.AnswerCommand):
                return self._resume_command(pending, command.value)
            return create_message_result(
                f"Cancelled the {pending.entry.command['command']}. Nothing has changed."
            )
        if pending is not None:
            raise Refusal(
                "command_pending",
                "A command is waiting on '{label}'. Answer it or cancel it first.",
                label=pending.question.label,
            )
        match command:
            case commands.UndoCommand():
                return self._undo_or_redo("undo")
            case commands.RedoCommand():
                return self._undo_or_redo("redo")
            case commands.AmendCommand():
                return self._amend_roll(command)
        return self._execute_command(command, input_options, self.journal.create_rng())

    def _execute_command(
        self, command: Command, input_options: InputOptions, rng: Random, is_amendment: bool = False
    ) -> Result:
        before = self.journal.read_snapshot()
        if is_amendment:
            before = snapshot.apply_changes(before, self.journal.read_undo_changes())
        state = snapshot.restore_state(self.game, before)
        state.departed_names = self.metadata.departed_names
        for unit in state.units:
            for name in self.metadata.undone_names.get(unit.id, ()):
                unit.reserve_name(name, unit.list_local_names())
        command, choices = apply_preset_victims(state, command, input_options.choose)
        outcome = executor.execute_command(state, command, replace(input_options, choose=choices), rng)
        if isinstance(outcome, PendingCommand):
            self.metadata.pending = replace(outcome, amends=is_amendment)
            return build_result(self.game, outcome.entry, outcome.question)
        self.journal.append_entry(outcome, before, snapshot.create_snapshot(state), is_amendment)
        return build_result(self.game, outcome)

    def _resume_command(self, pending: PendingCommand, input_text: str) -> Result:
        input_options, question, rng = pending.script, pending.question, self.journal.create_rng()
        word = (
            ""
            if normalize_name(input_text) in (normalize_name(option.value) for option in question.options)
            else normalize_name(input_text)
        )
        if word == AUTO_ROLL_REMAINING_WORD:
            input_options = replace(input_options, ask="none")
        else:
            answer = (
                input_resolver.generate_answer(question, rng)
                if word in AUTO_ROLL_WORDS
                else input_resolver.parse_answer(question, input_text)
            )
            input_options = replace(input_options, given=[*input_options.given, answer])
        return self._execute_command(
            executor.parse_command(self.game, pending.entry.command), input_options, rng, pending.amends
        )

    def describe_undo(self) -> str | None:
        """Return a summary of what `undo` would revert, or None if there is nothing."""
        return self._describe_step(
            self.journal.read_entry(self.metadata.cursor), self.journal.get_amendment(-1) is not None
        )

    def describe_redo(self) -> str | None:
        """Return a summary of what `redo` would restore, or None if there is nothing."""
        amended = self.journal.get_amendment(1)
        return self._describe_step(
            amended or self.journal.read_entry(self.metadata.cursor + 1), amended is not None
        )

    def _describe_step(self, entry: JournalEntry | None, is_amendment: bool) -> str | None:
        if entry is None:
            return None
        summary = summarize_entry(self.game, entry.events)
        return f"the changed die in {summary}" if is_amendment else summary

    def _undo_or_redo(self, direction: str) -> Result:
        description = self.describe_undo() if direction == "undo" else self.describe_redo()
        if description is None:
            raise Refusal("no_history", "There is nothing to {direction}.", direction=direction)
        before = self.journal.read_snapshot()
        (self.journal.undo if direction == "undo" else self.journal.redo)()
        self._record_undone_names(before, self.journal.read_snapshot())
        return create_message_result(f"{direction.capitalize()}ne: {description}")

    def _record_undone_names(self, before: snapshot.Snapshot, after: snapshot.Snapshot) -> None:
        """Record each name on a unit in `before` that would resolve to another name by prefix in `after`."""
        changed_names = {key.partition("/")[2] for key in snapshot.diff_snapshots(before, after)}
        previous_units = {
            unit.id: unit for unit in snapshot.restore_state(self.game, before, changed_names).units
        }
        for unit in snapshot.restore_state(self.game, after, changed_names).units:
            if unit.id not in previous_units:
                continue
            current_names = unit.list_local_names()
            unit.former_names = tuple(self.metadata.undone_names.get(unit.id, ()))
            for name in sorted(set(previous_units[unit.id].list_local_names()) - set(current_names)):
                unit.reserve_name(name, current_names)
            if unit.former_names:
                self.metadata.undone_names[unit.id] = list(unit.former_names)

    def _get_superseded_answers(self, current: list[Answer]) -> list[Answer]:
        """Return the answers from the last entry's earlier versions whose questions are not in `current`."""
        available = Counter(map(_get_question_key, current))
        superseded = []
        for offset in count(-1, -1):
            if (earlier_entry := self.journal.get_amendment(offset)) is None:
                break
            occurrences: Counter[tuple[str, ...]] = Counter()
            for answer in earlier_entry.answers:
                key = _get_question_key(answer)
                occurrences[key] += 1
                if occurrences[key] > available[key]:
                    available[key] += 1
                    superseded.append(answer)
        return superseded

    def _amend_roll(self, command: commands.AmendCommand) -> Result:
        entry = self.journal.read_entry(self.metadata.cursor)
        roll_indexes = [index for index, answer in enumerate(entry.answers) if answer.dice] if entry else []
        if entry is None or command.roll > len(roll_indexes):
            raise Refusal(
                "unknown_roll",
                "The last command made {rolls}. Name one of those, or undo it.",
                rolls=format_count(len(roll_indexes), "roll"),
            )
        replay_answers, index = entry.answers.copy(), roll_indexes[command.roll - 1]
        old_answer, rng = replay_answers[index], self.journal.create_rng()
        question = Question(
            label=old_answer.label,
            unit=old_answer.unit,
            dice=parse(old_answer.dice).text,
            category=old_answer.category,
        )
        is_reroll = normalize_name(command.value) in AUTO_ROLL_WORDS
        replay_answers[index] = (
            input_resolver.generate_answer(question, rng)
            if is_reroll
            else input_resolver.parse_answer(question, command.value)
        )
        replay_answers += self._get_superseded_answers(replay_answers)
        original_command = executor.parse_command(self.game, entry.command)
        return self._execute_command(
            original_command, InputOptions(given=replay_answers, ask=entry.ask), rng, is_amendment=True
        )
