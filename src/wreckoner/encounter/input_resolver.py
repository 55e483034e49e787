"""Resolves a command's questions from replayed answers, supplied dice, a prompt or the random generator."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from random import Random

from wreckoner.dice import Group, parse
from wreckoner.encounter.storage.records import Answer, InputOptions, Question, get_replay_key
from wreckoner.errors import Refusal, quote_input
from wreckoner.validation import scalars
from wreckoner.validation.name_matching import normalize_name, resolve_name

MAX_ROLL_COUNT = 200_000
EMPTY_SELECTION_WORDS = ("", "none", "nobody")


class InputRequired(Exception):
    """Raised when a command requires user input for `question`."""

    def __init__(self, question: Question) -> None:
        self.question = question


class InputResolver:
    def __init__(self, input_options: InputOptions, rng: Random) -> None:
        self.rng = rng
        self.prompt_mode = input_options.ask
        self.player_units = input_options.seated
        self.is_player_command = bool(input_options.sender_id)
        self.supplied_dice = deque(input_options.dice)
        self.preset_choices = {normalize_name(id): value for id, value in input_options.choose.items()}
        self.unused_choices = {normalize_name(id): id for id in input_options.choose}
        self.recorded_answers: list[Answer] = []
        # Answers are keyed by question, not by position, so amending one roll keeps the others.
        self._replay_answers: dict[Hashable, deque[Answer]] = defaultdict(deque)
        for answer in input_options.given:
            self._replay_answers[get_replay_key(answer)].append(answer)

    def _record_answer(self, answer: Answer) -> Answer:
        if len(self.recorded_answers) >= MAX_ROLL_COUNT:
            raise Refusal(
                "too_many_rolls",
                "That takes more than {limit:,} rolls. Split it into shorter periods.",
                limit=MAX_ROLL_COUNT,
            )
        self.recorded_answers.append(answer)
        return answer

    def resolve_roll(self, question: Question, group: Group, uses_real_dice: bool) -> Answer:
        replay_queue = self._replay_answers[get_replay_key(question)]
        if matching_answer := next((answer for answer in replay_queue if answer.dice == question.dice), None):
            replay_queue.remove(matching_answer)
            return self._record_answer(matching_answer)
        if self.supplied_dice:
            return self._record_answer(parse_answer(question, str(self.supplied_dice.popleft())))
        if self.prompt_mode == "all" or (self.prompt_mode == "table" and uses_real_dice):
            raise InputRequired(question)
        return self._record_answer(generate_answer(question, self.rng, group))

    def find_preset_answer(
        self, question: Question, single_use: bool = False, reserved_names: Sequence[str] = ()
    ) -> Answer | None:
        """Return the replayed or preset answer to a choice or a table, or None if there is none."""
        id = normalize_name(question.id)
        replay_queue = self._replay_answers[get_replay_key(question)]
        if replay_queue and not replay_queue[0].dice:
            answer = replay_queue.popleft()
            # After an amendment, the earlier answer may no longer be an option.
            if _is_valid_option(question, answer):
                self.unused_choices.pop(id, None)
                return self._record_answer(answer)
        if id in self.preset_choices and (id in self.unused_choices or not single_use):
            self.unused_choices.pop(id, None)
            return self._record_answer(parse_choice(question, self.preset_choices[id], reserved_names))
        return None

    def resolve_choice(self, question: Question, is_minor: bool, reserved_names: Sequence[str]) -> Answer:
        if preset_answer := self.find_preset_answer(question, reserved_names=reserved_names):
            return preset_answer
        has_alternatives = (
            len(question.options) > 1 or question.high > 0 or (question.many and question.options)
        )
        if has_alternatives and (self.prompt_mode == "all" or (self.prompt_mode == "table" and not is_minor)):
            raise InputRequired(question)
        return self._record_answer(generate_answer(question, self.rng))

    def require_dice_consumed(self) -> None:
        if self.supplied_dice:
            requested_rolls = [
                f"{answer.label} ({answer.dice})" for answer in self.recorded_answers if answer.dice
            ]
            raise Refusal(
                "unused_dice",
                "Dice are left over: {unused:list}. It needed {requested:list}. Type only those.",
                unused=[str(total) for total in self.supplied_dice],
                requested=requested_rolls or ["none"],
            )


def _is_valid_option(question: Question, answer: Answer) -> bool:
    try:
        return parse_choice(question, str(answer.value)).value == answer.value
    except Refusal:
        return False


def generate_answer(question: Question, rng: Random, group: Group | None = None) -> Answer:
    """Roll `question.dice` with `rng`, or return `question.default` as the answer to a choice."""
    if not question.dice:
        return question.create_answer(question.default, "app")
    group = group or parse(question.dice).groups[0]
    faces = group.roll(rng)
    return question.create_answer(group.sum_kept_faces(faces), "app", faces)


def parse_answer(question: Question, input_text: str) -> Answer:
    """Parse `input_text` as a total, a list of faces, or the name of an option."""
    if not question.dice or (question.options and not re.fullmatch(r"[-+,\s0-9]*", input_text)):
        return parse_choice(question, input_text)
    group = parse(question.dice).groups[0]
    words = re.split(r"[+,\s]+", input_text.strip())
    if not all(re.fullmatch(r"-?[0-9]{1,9}", word) for word in words):
        raise Refusal(
            "invalid_roll",
            "{text:quote} is not a roll. Type the total of {dice}, or each face.",
            text=input_text,
            dice=question.dice,
        )
    numbers = [100 if word == "00" and group.sides == 100 else int(word) for word in words]
    if len(numbers) == 1 and group.low <= numbers[0] <= group.high:
        return question.create_answer(numbers[0])
    if len(numbers) == group.count and all(1 <= face <= group.sides for face in numbers):
        return question.create_answer(group.sum_kept_faces(numbers), faces=numbers)
    raise Refusal(
        "impossible_roll",
        "{label}: {dice} cannot roll {text}. Type {low} to {high}, before any bonus.",
        label=question.label,
        dice=question.dice,
        text=quote_input(input_text)[1:-1],
        low=group.low,
        high=group.high,
    )


def _split_selection(input_text: str, options: Sequence[str]) -> list[str]:
    if normalize_name(input_text) in EMPTY_SELECTION_WORDS:
        return []
    return [input_text] if input_text in options else input_text.split(",")


def parse_choice(question: Question, input_text: str, reserved_names: Sequence[str] = ()) -> Answer:
    options = list(dict.fromkeys(option.value for option in question.options))
    location = f" for '{question.label}'"
    value: int | str
    if not options and not question.many:
        try:
            value = str(scalars.parse_integer(input_text, 0, question.high))
        except Refusal as refusal:
            raise Refusal("invalid_choice", "{label}: {error}", label=question.label, error=refusal) from None
    elif question.many:
        names = _split_selection(input_text, options)
        matches = [resolve_name(name.strip(), options, "option", location, reserved_names) for name in names]
        value = ",".join(dict.fromkeys(matches))
    elif (
        question.dice and question.id and re.fullmatch("[0-9]{1,9}", input_text) and input_text not in options
    ):
        value = int(input_text)  # the row that this total gives
    else:
        value = resolve_name(input_text, options, "option", location, reserved_names)
    return Answer(question.label, "", question.unit, value)
