"""Normalization, matching and suggestions for user-entered names."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from wreckoner.errors import Message, Refusal

MIN_TYPO_WORD_LENGTH = 3
MAX_SHORT_WORD_LENGTH = 5
MIN_TWO_TYPO_WORD_LENGTH = 8
_EQUIVALENT_CHARACTERS = str.maketrans("’‘_-", "''  ")


@lru_cache(maxsize=4096)
def normalize_name(name: str) -> str:
    """Return the comparison key of `name`: case-folded, with uniform apostrophes and whitespace."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().translate(_EQUIVALENT_CHARACTERS).split())


def suggest_name(input_text: str, names: Iterable[str]) -> Message:
    """Return a hint for an `input_text` that is not in `names`: the closest name, or a list of `names`."""
    from difflib import get_close_matches

    names_by_key = {normalize_name(name): name for name in names}
    if close_matches := get_close_matches(normalize_name(input_text[:200]), names_by_key, n=1):
        return Message("closest_name", "Did you mean '{name}'?", name=names_by_key[close_matches[0]])
    if names_by_key:
        return Message("known_names", "Choose from: {names:list}.", names=list(names_by_key.values()))
    return Message("no_names", "There are none.")


def is_name_prefix(prefix: str, name: str) -> bool:
    """Return whether `prefix` starts `name` without splitting a number, as `Gun 1` splits `Gun 10`."""
    if not prefix or not name.startswith(prefix):
        return False
    return not (prefix[-1].isdecimal() and re.match(r"[.,]?\d", name[len(prefix) :]))


def _is_within_edit_distance(first: str, second: str, limit: int) -> bool:
    """Return whether the edit distance between `first` and `second` is at most `limit`.

    An edit inserts, deletes or replaces one character, or transposes two adjacent characters.
    """
    while first and second and first[0] == second[0]:
        first, second = first[1:], second[1:]
    if not (first and second and limit):
        return max(len(first), len(second)) <= limit
    remainders = [(first[1:], second), (first, second[1:]), (first[1:], second[1:])]
    if first[:2] == second[1::-1]:
        remainders.append((first[2:], second[2:]))
    return any(_is_within_edit_distance(*pair, limit - 1) for pair in remainders)


def _is_similar_word(first: str, second: str) -> bool:
    shorter_length, longer_length = sorted((len(first), len(second)))
    if shorter_length < MIN_TYPO_WORD_LENGTH or re.findall(r"\d+", first) != re.findall(r"\d+", second):
        return first == second
    if longer_length <= MAX_SHORT_WORD_LENGTH and first[0] != second[0]:
        return False  # "mire" is another word than "fire"
    return _is_within_edit_distance(first, second, 2 if shorter_length >= MIN_TWO_TYPO_WORD_LENGTH else 1)


def find_near_miss(input_text: str, names: Iterable[str]) -> str | None:
    """Return the name that `input_text` probably misspells, or None on an exact match or no similar name.

    Names that differ in a number or a one-letter word, such as `Team A` and `Team B`, are distinct.
    """
    key, names_by_key = normalize_name(input_text), {normalize_name(name): name for name in names}
    if key in names_by_key:
        return None
    words = key.split()
    for name_key, name in names_by_key.items():
        name_words = name_key.split()
        if len(words) == len(name_words):
            if all(map(_is_similar_word, words, name_words, strict=True)):
                return name
        elif "".join(words) == "".join(name_words):
            return name
    return None


def resolve_name(
    input_text: str,
    names: Iterable[str],
    category: str,
    location: str = "",
    reserved_names: Iterable[str] = (),
) -> str:
    """Return the unique name in `names` that `input_text` equals or is a prefix of, case-insensitively.

    `reserved_names` are unavailable full names, such as a removed unit's. An `input_text` that equals a
    reserved name is not treated as a prefix.
    """
    all_names = list(names)
    if input_text in all_names:
        return input_text
    key = normalize_name(input_text)
    matches = [name for name in all_names if normalize_name(name) == key]
    if not matches:
        matches = [name for name in all_names if is_name_prefix(key, normalize_name(name))]
        if matches and key in map(normalize_name, reserved_names):
            raise Refusal(
                "unavailable_name",
                "There is no {category} {name:quote}{location} now. Did you mean '{match}'?",
                category=category,
                name=input_text,
                location=location,
                match=matches[0],
            )
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Refusal(
            "ambiguous_name",
            "{name:quote} could be {matches:list}. Type more of the {category}'s name.",
            category=category,
            name=input_text,
            matches=matches,
        )
    raise Refusal(
        "unknown_name",
        "There is no {category} {name:quote}{location}. {suggestion}",
        category=category,
        name=input_text,
        location=location,
        suggestion=suggest_name(input_text, all_names),
    )
