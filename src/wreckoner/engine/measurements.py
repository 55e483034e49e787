"""Lengths, weights and speeds written with a unit of measurement."""

import re
from functools import lru_cache
from typing import Final

from wreckoner.errors import Refusal
from wreckoner.validation import scalars

# By dimension: each unit's size in metres, pounds or km/h, then its symbol and other spellings.
_DEFINITIONS: Final = {
    "length": (
        (1.0, "m meter meters metre metres"),
        (1000.0, "km kms kilometer kilometers kilometre kilometres"),
        (0.3048, "ft foot feet ' ’ ′"),
        (0.9144, "yd yds yard yards"),
        (1609.344, "mi mile miles"),
    ),
    "weight": (
        (1.0, "lb lbs pound pounds"),
        (2000.0, "tons ton t shorttons"),
        (2.20462262, "kg kgs kilos kilogram kilograms"),
        (2204.62262, "tonnes tonne metricton metrictons"),
    ),
    "speed": (
        (1.0, "km/h kmh kph kmph km/hr"),
        (1.609344, "mph mi/h milesperhour"),
        (3.6, "m/s"),
        (1.852, "knots knot kn kt kts"),
    ),
}
_UNITS: Final = {
    spelling: (dimension, size)
    for dimension, units in _DEFINITIONS.items()
    for size, spellings in units
    for spelling in spellings.split()
}
_QUANTITY: Final = re.compile(
    r"([-+]?[0-9.][0-9.,\s]*(?:[eE][-+][0-9]{1,2}\s*)?)([^-+0-9.,\s(][^0-9(]*)(?:\(.*\))?"
)


def _normalize_unit(text: str) -> str:
    return re.sub(r"[.\s]", "", text.casefold())


@lru_cache(maxsize=4096)
def split_unit_suffix(key: str) -> tuple[str, str]:
    """Return `key` without its trailing unit, and the unit: `Range (km)`, `range_km`, `Range in km`."""
    match = re.fullmatch(r"(.+?)[\s_,(\[]+(?:in[\s_]+)?([^\s_()\[\]]+)[)\]]?", key[:100])
    return (match[1], match[2]) if match and _normalize_unit(match[2]) in _UNITS else (key, "")


def append_unit(value: object, unit: str) -> object:
    """Append `unit` to `value` if `value` ends in a digit, so that an explicit unit takes precedence."""
    is_number = isinstance(value, str | int | float) and str(value).strip()[-1:].isdigit()
    return f"{value} {unit}" if unit and is_number else value


def convert_measurement(text: str, target_unit: str, is_integer: bool) -> tuple[float, str] | None:
    """Return `text` converted to `target_unit`, and its source unit if different; None if it has no unit."""
    match = _QUANTITY.fullmatch(text.strip()[:100])
    if match is None:
        return None
    target_dimension, target_size = _UNITS[target_unit]
    dimension, size = _UNITS.get(_normalize_unit(match[2]), ("", 0.0))
    if dimension != target_dimension:
        symbols = ", ".join(spellings.split()[0] for _, spellings in _DEFINITIONS[target_dimension])
        raise Refusal(
            "wrong_dimension",
            "{text:quote} is not a {dimension}. Use one of these units: {symbols}.",
            text=text,
            dimension=target_dimension,
            symbols=symbols,
        )
    # In a small unit, the comma of `1,500 m` can only separate thousands.
    has_thousands = size <= 1 and re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}\s*", match[1]) is not None
    is_ambiguous = size <= 1 and re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}\s*", match[1]) is not None
    value = scalars.parse_number(match[1], is_integer=has_thousands or is_ambiguous) * size / target_size
    return round(value) if is_integer else round(value, 4), "" if size == target_size else match[2].strip()
