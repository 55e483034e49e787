"""Converts a mech actor of Foundry VTT's swnr system to sheet data."""

import re
from collections import Counter
from typing import Any

from wreckoner.dice import parse
from wreckoner.engine.game import ConversionResult
from wreckoner.errors import Message, Refusal, quote_input
from wreckoner.validation import scalars
from wreckoner.validation.fields import MAX_NAME_LENGTH
from wreckoner.validation.name_matching import normalize_name
from wreckoner.validation.structs import FieldError

AC_PIVOT = 20  # an ascending AC plus the equivalent descending AC
DEFAULT_RANGE = ("1", "2")  # swnr's defaults for range.normal and range.max
POWER_MULTIPLIER_BY_CLASS = {"light": 2, "heavy": 4}
_STAT_PATHS = {
    "class": ("mechClass",),
    "base_hp": ("health", "max"),
    "armor": ("armor", "max"),
    "speed": ("speed",),
    "power": ("power", "max"),
    "mass": ("mass", "max"),
}


def _get_nested_value(data: Any, *path: str) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _get_data_key(record: Any) -> str:
    return "system" if _get_nested_value(record, "system") else "data"


def convert_foundry_actor(actor: dict[str, Any]) -> ConversionResult:
    if normalize_name(str(actor.get("type"))) != "mech":
        message = Message(
            "not_a_mech_actor",
            "this Foundry actor is a {type:quote}. Export an swnr actor of type 'mech'.",
            type=actor.get("type"),
        )
        return ConversionResult(errors=[FieldError(("type",), message)])
    data_key = _get_data_key(actor)
    system = actor.get(data_key)
    conversion = ConversionResult(
        {"name": actor.get("name")}, {("name",): ("name",), ("ac",): (data_key, "ac")}
    )
    for key, path in _STAT_PATHS.items():
        conversion.raw[key], conversion.origins[key,] = _get_nested_value(system, *path), (data_key, *path)
    try:
        conversion.raw["ac"] = AC_PIVOT - scalars.parse_integer(_get_nested_value(system, "ac"))
    except Refusal:
        conversion.raw["ac"] = _get_nested_value(system, "ac")  # reported with the other validation errors
    quoted_name = quote_input(actor.get("name"))
    conversion.notes.append(
        f"{quoted_name}: its AC was turned from ascending to descending, and its HP will be doubled."
    )
    conversion.notes.append(
        f"{quoted_name}: Foundry keeps the pilot apart, so it has an average one. Change that with `refit`."
    )
    for stat in ("health", "armor"):
        _report_depleted_value(conversion, f"{quoted_name}: {stat}", _get_nested_value(system, stat))
    items = actor.get("items")
    indexed_items = list(enumerate(items if isinstance(items, list) else []))
    # Personal weapons go last, because an attack defaults to the first usable weapon.
    for index, item in sorted(indexed_items, key=lambda pair: _get_nested_value(pair[1], "type") == "weapon"):
        _add_item(conversion, item, index)
    for part in ("weapons", "systems"):
        _deduplicate_names(conversion.raw.get(part, []))
    return conversion


def _report_depleted_value(conversion: ConversionResult, label: str, gauge: Any) -> None:
    current, maximum = _get_nested_value(gauge, "value"), _get_nested_value(gauge, "max")
    if current is not None and current != maximum:
        conversion.notes.append(
            f"{label} is {quote_input(current)} of {quote_input(maximum)} in Foundry. "
            "It starts full; `set` changes that."
        )


def _add_item(conversion: ConversionResult, item: Any, index: int) -> None:
    item_type, name, system = (
        _get_nested_value(item, "type"),
        _get_nested_value(item, "name"),
        _get_nested_value(item, _get_data_key(item)),
    )
    if item_type in ("shipWeapon", "weapon"):
        part, raw = "weapons", _convert_weapon(conversion, name, system, index)
        if raw and item_type == "weapon":
            raw["small_arms"] = True
            conversion.notes.append(
                f"{quote_input(name)} is a personal weapon in Foundry, so it counts as small arms."
            )
    elif item_type in ("shipFitting", "shipDefense"):
        part, raw = "systems", {"name": name, "power": _get_power_draw(conversion.raw["class"], system)}
        if effect := _get_nested_value(system, "effect"):
            conversion.notes.append(
                f"{quote_input(name)}: its effect, {quote_input(effect)}, is prose and changes no stat."
            )
    else:
        conversion.notes.append(
            f"{quote_input(name)}: ignored, since a sheet has no item of type {quote_input(item_type)}."
        )
        return
    for flag in ("broken", "destroyed"):
        if _get_nested_value(system, flag) == "true":
            conversion.notes.append(
                f"{quote_input(name)} is {flag} in Foundry. It starts whole; `effect add` changes that."
            )
    if raw:
        conversion.origins[part, len(conversion.raw.setdefault(part, []))] = ("items", index)
        conversion.raw[part].append(raw)


def _get_power_draw(mech_class: Any, system: Any) -> Any:
    """Return a fitting's `power`, scaled for `mech_class` if it has `powerMultiplier`."""
    power = _get_nested_value(system, "power")
    if _get_nested_value(system, "powerMultiplier") != "true":
        return power
    try:
        return scalars.parse_integer(power) * POWER_MULTIPLIER_BY_CLASS.get(
            normalize_name(str(mech_class)), 1
        )
    except Refusal:
        return power  # reported with the sheet's other validation errors


def _get_ranges(system: Any) -> dict[str, Any]:
    """Return the sheet's `range` and `max_range`, omitting placeholder values that mean "unset"."""
    distances = (_get_nested_value(system, "range", "normal"), _get_nested_value(system, "range", "max"))
    if distances == DEFAULT_RANGE:
        return {}
    normal, maximum = (None if metres == "0" else metres for metres in distances)
    # Each default also remains when only the other distance was entered.
    if normal == DEFAULT_RANGE[0]:
        normal = None
    if maximum == DEFAULT_RANGE[1] and normal != maximum:
        maximum = None
    return {"range": normal, "max_range": maximum}


def _convert_weapon(conversion: ConversionResult, name: Any, system: Any, index: int) -> dict[str, Any]:
    try:
        damage = parse(scalars.parse_text(_get_nested_value(system, "damage")))
    except Refusal as refusal:
        conversion.errors.append(
            FieldError(
                ("items", index),
                Message(
                    "invalid_item_damage", "the damage of {name:quote}: {error}", name=name, error=refusal
                ),
            )
        )
        return {}
    if re.search("[xX]", _get_nested_value(system, "damage")):
        message = Message(
            "exploding_damage",
            "the damage of {name:quote} explodes in Foundry, which is not supported. Multiply with *.",
            name=name,
        )
        conversion.errors.append(FieldError(("items", index), message))
    elif damage.high <= 0:
        conversion.notes.append(f"{quote_input(name)} has a damage of {damage.text}.")
    is_melee = _get_nested_value(system, "isMelee") == "true"
    raw = {"name": name, "damage": damage.text, **({"melee": True} if is_melee else _get_ranges(system))}
    if not (is_melee or raw.get("range") or raw.get("max_range")):
        conversion.notes.append(f"{quote_input(name)} has no range filled in, so it reaches any distance.")
    if _get_nested_value(system, "ammo", "type") not in (None, "none", "infinite"):
        raw["ammo"] = _get_nested_value(system, "ammo", "max")
        _report_depleted_value(
            conversion, f"{quote_input(name)}: ammunition", _get_nested_value(system, "ammo")
        )
    if _get_nested_value(system, "ab") not in (None, "0"):
        conversion.notes.append(
            f"{quote_input(name)}: ignored its attack bonus, {quote_input(_get_nested_value(system, 'ab'))}. "
            "Give it as the attack's modifier."
        )
    return {**raw, **_parse_qualities(conversion, name, str(_get_nested_value(system, "qualities") or ""))}


def _parse_qualities(conversion: ConversionResult, name: Any, text: str) -> dict[str, Any]:
    ap_pattern = r"(?i)\bAP[ :]{0,3}([0-9]+)"
    ap, slow = re.search(ap_pattern, text), re.search(r"(?i)\bslow\b", text)
    if remainder := re.sub(rf"{ap_pattern}|\bslow\b", "", text).strip(" ,;."):
        conversion.notes.append(f"{quote_input(name)}: ignored the qualities {quote_input(remainder)}.")
    return {"ap": ap[1] if ap else 0, "slow": bool(slow)}


def _deduplicate_names(parts: list[dict[str, Any]]) -> None:
    """Append a number to each duplicate name in `parts`: a sheet, unlike Foundry, needs unique names."""
    named_parts = [part for part in parts if isinstance(part["name"], str)]
    name_counts = Counter(normalize_name(part["name"]) for part in named_parts)
    seen_counts: Counter[str] = Counter()
    for part in named_parts:
        if name_counts[key := normalize_name(part["name"])] > 1:
            seen_counts[key] += 1
            suffix = f" {seen_counts[key]}"
            part["name"] = part["name"][: MAX_NAME_LENGTH - len(suffix)] + suffix
