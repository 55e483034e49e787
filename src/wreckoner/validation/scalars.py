"""Parsers for scalar input: text, numbers, booleans and options from a list."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from wreckoner.errors import Refusal, quote_input
from wreckoner.validation.fields import MAX_NUMBER
from wreckoner.validation.name_matching import normalize_name, suggest_name

MAX_TEXT_LENGTH = 500
_SPELLINGS = {"armour": "armor", "defense": "defence", "maneuver": "manoeuvre", "targetting": "targeting"}
_TRUE_WORDS, _FALSE_WORDS = ("true", "yes", "y", "on", "1", "x"), ("false", "no", "n", "off", "0")
# Rejected: control codes, which a terminal would execute, bidirectional overrides, and surrogates.
_UNPRINTABLE_PATTERN = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


@lru_cache(maxsize=1024)
def normalize_key(text: str) -> str:
    """Return the comparison key of a field name or an option: no spaces, and one spelling of each word."""
    word = normalize_name(text).replace(" ", "")
    for spelling, canonical_spelling in _SPELLINGS.items():
        word = word.replace(spelling, canonical_spelling)
    return word


def _create_type_error(expected: str, raw: object) -> Refusal:
    actual = {list: "a list", dict: "a group of fields", type(None): "nothing"}.get(type(raw))
    return Refusal(
        "wrong_type",
        "expected {expected}, not {actual}.",
        expected=expected,
        actual=actual or quote_input(raw),
    )


def parse_text(raw: object, min_length: int | None = None, max_length: int | None = None) -> str:
    if isinstance(raw, bool) or not isinstance(raw, str | int | float):
        raise _create_type_error("text", raw)
    value = " ".join(str(raw).split())
    if len(value) > (max_length or MAX_TEXT_LENGTH):
        raise Refusal(
            "text_too_long",
            "{value:quote} is too long. Use at most {max_length} characters.",
            value=value,
            max_length=max_length or MAX_TEXT_LENGTH,
        )
    if len(value) < (min_length or 0):
        raise Refusal("empty_text", "the text is empty. Enter a value.")
    if not value.isprintable() and re.search(_UNPRINTABLE_PATTERN, value):
        raise Refusal(
            "control_character",
            "{value:quote} holds a control character. Remove that character.",
            value=value,
        )
    return value


def _read_number(raw: object, is_integer: bool) -> float:
    if isinstance(raw, int | float) and not isinstance(raw, bool):
        return raw
    if isinstance(raw, str) and len(raw) < 10 and raw.isascii() and raw.isdigit():
        return float(raw)
    input_text = raw.strip().replace("−", "-").replace("–", "-")[:100] if isinstance(raw, str) else ""
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}((,[0-9]{3})+|(\s[0-9]{3})+)", input_text) and (
        is_integer or input_text.count(",") != 1
    ):
        return int(re.sub(r"[,\s]", "", input_text))
    if separator_match := re.fullmatch(
        r"[+-]?[1-9][0-9]{0,2}([.,\s])[0-9]{3}(?:\1[0-9]{3})*(?!\1)[.,][0-9]+", input_text
    ):
        # Of two different separators, the first is the thousands separator.
        input_text = input_text.replace(separator_match[1], "")
        return float(input_text.replace(",", "."))
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}", input_text) and (is_integer or "," in input_text):
        raise Refusal(
            "ambiguous_number",
            "{value:quote} could hold thousands or decimals. Write it with no thousands separator.",
            value=raw,
        )
    if re.fullmatch(r"[+-]?([0-9]+([.,][0-9]*)?|\.[0-9]+)([eE][+-][0-9]{1,2})?", input_text):
        return float(input_text.replace(",", "."))
    raise _create_type_error("a whole number" if is_integer else "a number", raw)


def parse_number(
    raw: object, low: float | None = None, high: float | None = None, is_integer: bool = False
) -> float:
    value = _read_number(raw, is_integer)
    low, high = -MAX_NUMBER if low is None else low, MAX_NUMBER if high is None else high
    if isinstance(value, float) and math.isnan(value):
        raise _create_type_error("a number", raw)
    if value < low:
        raise Refusal(
            "number_too_low", "{value:quote} is too low. The minimum is {minimum:,}.", value=raw, minimum=low
        )
    if value > high:
        raise Refusal(
            "number_too_high",
            "{value:quote} is too high. The maximum is {maximum:,}.",
            value=raw,
            maximum=high,
        )
    if is_integer and value != int(value):
        raise _create_type_error("a whole number", raw)
    return value


def parse_integer(raw: object, low: int | None = None, high: int | None = None) -> int:
    return int(parse_number(raw, low, high, is_integer=True))


def parse_boolean(raw: object) -> bool:
    word = str(raw).strip().casefold()
    if word not in _TRUE_WORDS + _FALSE_WORDS:
        raise _create_type_error("yes or no", raw)
    return word in _TRUE_WORDS


def parse_option(raw: object, options: Iterable[str]) -> str:
    options_by_key = {normalize_key(word): word for word in options}
    # YAML and Python both turn `on` and `off` into booleans.
    input_text = str(raw) if isinstance(raw, bool) else parse_text(raw)
    if "off" in options_by_key and input_text.casefold() in _FALSE_WORDS:
        return options_by_key["off"]
    if "on" in options_by_key and input_text.casefold() in _TRUE_WORDS:
        return options_by_key["on"]
    if normalize_key(input_text) not in options_by_key:
        raise Refusal(
            "unknown_option",
            "{value:quote} is not known. {suggestion}",
            value=input_text,
            suggestion=suggest_name(input_text, options_by_key.values()),
        )
    return options_by_key[normalize_key(input_text)]
