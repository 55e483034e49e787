"""Handlers of the GM's edits to a unit: `set` and `effect`."""

import re
from collections.abc import Callable
from functools import partial

from wreckoner.dice import split_scale
from wreckoner.encounter import spelling
from wreckoner.encounter.commands import AddEffectCommand, ClearEffectCommand, SetFieldsCommand
from wreckoner.engine import people
from wreckoner.engine.actions import get_effect_by_id
from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.clock import Duration
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import CONDITION, CORRECTION, LOST_ACTION, EffectType
from wreckoner.engine.event_formatting import format_value
from wreckoner.engine.events import FieldChanged
from wreckoner.engine.game import Game
from wreckoner.engine.part_mods import find_stat_id
from wreckoner.engine.unit import EditableField, Unit
from wreckoner.errors import Refusal
from wreckoner.validation import scalars
from wreckoner.validation.name_matching import (
    find_near_miss,
    is_name_prefix,
    normalize_name,
    resolve_name,
    suggest_name,
)

MAX_EFFECT_AMOUNT = 1000


def list_editable_fields(unit: Unit) -> list[EditableField]:
    """Return every field of `unit` that `set` can change."""
    common_fields = [
        EditableField(name, getattr(unit, name), partial(setattr, unit, name))
        for name in ("side", "hidden", "revealed")
    ]
    return [*unit.get_editable_fields(), *common_fields]


def _split_field_name(name: str) -> list[str]:
    return [scalars.normalize_key(word) for word in name.split(".")]


def _is_subsequence(input_words: list[str], words: list[str], is_match: Callable[[str, str], bool]) -> bool:
    remaining_words = iter(words)
    return all(any(is_match(word, part) for word in remaining_words) for part in input_words)


def _list_reserved_names(unit: Unit) -> list[str]:
    """Return the part, cargo and former names of `unit`, which are excluded from prefix matching."""
    return [*unit.get_part_names("part"), *unit.get_part_names("cargo"), *unit.former_names]


def find_editable_field(unit: Unit, input_text: str) -> EditableField:
    """Return the field whose dotted name matches `input_text`, in which words may be omitted or shortened."""
    fields, requested_words = list_editable_fields(unit), _split_field_name(input_text)
    reserved = {scalars.normalize_key(name) for name in _list_reserved_names(unit)}

    def is_abbreviation(word: str, part: str) -> bool:
        return word == part or (part not in reserved and is_name_prefix(part, word))

    matches = (
        [field for field in fields if "".join(_split_field_name(field.name)) == "".join(requested_words)]
        or [
            field
            for field in fields
            if _is_subsequence(requested_words, _split_field_name(field.name), str.__eq__)
        ]
        or [
            field
            for field in fields
            if _is_subsequence(requested_words, _split_field_name(field.name), is_abbreviation)
        ]
    )
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Refusal(
            "ambiguous_field",
            "{text:quote} could be {names:list}. Enter the full field name.",
            text=input_text,
            names=[field.name for field in matches],
        )
    raise Refusal(
        "unknown_unit_field",
        "{unit} has no field {text:quote}. {suggestion}",
        unit=unit.name,
        text=input_text,
        suggestion=suggest_name(input_text, (field.name for field in fields)),
    )


def format_field_value(field: EditableField, value: int | str | bool) -> str:
    """Format `value` as `set` accepts it for `field`."""
    return field.low_alias if field.low_alias and value == field.low else format_value(value)


def describe_editable_fields(unit: Unit) -> str:
    fields = (
        f"{field.name}={format_field_value(field, field.value)}" for field in list_editable_fields(unit)
    )
    return f"{unit.name}'s fields: {', '.join(fields)}"


def normalize_form_value(field: EditableField, input_text: str) -> str:
    """Convert the form value `input_text`, which has no separate operator, to a `set` value.

    `-5` subtracts 5. Raise `Refusal` for that ambiguous input if `field` allows negative values.
    """
    text = input_text.strip().replace("−", "-")
    if isinstance(field.value, bool | str) or not re.match(r"-\s*[0-9]", text):
        return input_text
    if field.low < 0 and not field.low_alias:
        raise Refusal(
            "ambiguous_sign",
            "{name} can be negative, so {text:quote} is ambiguous. "
            "Enter {subtraction:quote} to subtract, or {assignment:quote} to set it.",
            name=field.name,
            text=text,
            subtraction=f"-={text[1:]}",
            assignment=f"={text}",
        )
    return f"-={text[1:]}"


def _parse_amount(context: RuleContext, field: EditableField, input_text: str) -> int:
    """Return the number in `input_text`, converted to `field.scale` if it is written with another scale."""
    number_text, scale = split_scale(input_text)
    amount, convert_scale = scalars.parse_integer(number_text), context.state.game.convert_scale
    if scale is None:
        return amount
    if not field.scale or convert_scale is None:
        raise Refusal(
            "unexpected_scale",
            "{text:quote} has a damage scale, which does not apply here. Write {amount} alone.",
            text=input_text,
            amount=amount,
        )
    return convert_scale(context, amount, scale, field.scale)


def _parse_number(context: RuleContext, field: EditableField, input_text: str, operator: str) -> int:
    """Return the new value of a numeric `field`. `operator` is "+", "-" or empty.

    If `operator` is empty, it is parsed from `input_text`: `+5` and `+=5` add, `-=5` subtracts, `=-5` sets.
    """
    if not operator and (prefix := re.match(r"([+-]?)=|(\+)", input_text)):
        operator, input_text = prefix[1] or prefix[2] or "", input_text[prefix.end() :]
    if field.low_alias and not operator and normalize_name(input_text) == field.low_alias:
        return field.low
    amount = _parse_amount(context, field, input_text)
    if not operator:
        minimum = max(0, field.low) if field.low_alias else field.low
        if amount < 0 <= minimum:
            raise Refusal(
                "negative_value",
                "{amount} is too low. The minimum is {minimum}. To subtract, write -={magnitude}.",
                amount=amount,
                minimum=minimum,
                magnitude=-amount,
            )
        return scalars.parse_integer(amount, minimum, field.high)
    if field.low_alias and field.value == field.low:
        raise Refusal(
            "unlimited_value",
            "it is {value}, which cannot be raised or lowered. Set it to a number.",
            value=field.low_alias,
        )
    current = int(field.value)
    result = current + amount if operator == "+" else current - amount
    # A stored value can exceed `field.high`, and arithmetic must not then move it the wrong way.
    return min(max(result, field.low + bool(field.low_alias)), max(field.high, current))


def _parse_value(
    context: RuleContext, field: EditableField, input_text: str, operator: str
) -> int | str | bool:
    if not isinstance(field.value, bool | str):
        return _parse_number(context, field, input_text, operator)
    if operator:
        raise Refusal(
            "non_numeric_field",
            "it is not a number, so {operator}= does not apply. Use =.",
            operator=operator,
        )
    if isinstance(field.value, bool):
        return scalars.parse_boolean(input_text)
    return (
        scalars.parse_option(input_text, field.options)
        if field.options
        else scalars.parse_text(input_text, 1, 80)
    )


def set_values(context: RuleContext, command: SetFieldsCommand) -> None:
    unit = context.state.find_unit(command.target, Unit)
    for key, input_text in command.values.items():
        field = find_editable_field(unit, key.rstrip("+-"))
        try:
            value = _parse_value(context, field, input_text, key[len(key.rstrip("+-")) :][:1])
        except Refusal as refusal:
            raise Refusal(
                "invalid_unit_field",
                "{unit}'s {name}: {error}",
                unit=unit.name,
                name=field.name,
                error=refusal,
            ) from None
        if field.name == "side":
            spelling.check_side_name(context.state, str(value))
            value = next(
                (
                    other_unit.side
                    for other_unit in context.state.units
                    if normalize_name(other_unit.side) == normalize_name(str(value))
                ),
                value,
            )
        context.emit_event(
            FieldChanged(
                field.name,
                format_field_value(field, field.value),
                format_field_value(field, value),
                unit=unit.name,
            )
        )
        if field.setter is not None:
            field.setter(value)
            unit.update_stats()
        elif value != field.value:
            change = int(value) - (sum_modifiers(field.modifiers) if field.modifiers else int(field.value))
            context.begin_event_group()
            context.apply_effect(unit, CORRECTION, mods={field.name: change})
            context.end_event_group()
    _notify_unit_edited(context, unit)


def _notify_unit_edited(context: RuleContext, unit: Unit) -> None:
    if context.state.game.on_unit_edited is not None:
        context.state.game.on_unit_edited(context, unit)


def _find_effect_type(game: Game, name: str) -> EffectType | None:
    requested_key = scalars.normalize_key(name)
    return next(
        (
            effect_type
            for effect_type in game.effect_types.values()
            if requested_key in map(scalars.normalize_key, (effect_type.id, effect_type.label))
        ),
        None,
    )


def _resolve_stat(game: Game, input_text: str) -> str:
    return find_stat_id(input_text, game.stat_labels) or resolve_name(input_text, game.stat_labels, "figure")


def _check_condition_name(game: Game, unit: Unit, name: str) -> None:
    """Raise `Refusal` if the condition `name` resembles a built-in effect, whose rules it would lack."""
    effect_types_by_name = {
        text: effect_type
        for effect_type in game.effect_types.values()
        for part in (unit.get_part_names(effect_type.part_type) if effect_type.part_type else [])
        or [effect_type.part_type]
        for text in (effect_type.id, effect_type.label.format(part=part, amount=effect_type.amount))
    }
    exact_match = next(
        (
            known_name
            for known_name in effect_types_by_name
            if normalize_name(known_name) == normalize_name(name)
        ),
        None,
    )
    if similar_name := exact_match or find_near_miss(name, effect_types_by_name):
        raise Refusal(
            "misspelt_effect",
            "There is no effect {name:quote}. Did you mean '{near_miss}'? "
            "For a condition of your own with that name, use {force:field}.",
            name=name,
            near_miss=effect_types_by_name[similar_name].id,
        )


def _resolve_amount(
    effect_type: EffectType, amount: int | None, mods: dict[str, int], duration: Duration | None
) -> tuple[int | None, dict[str, int], Duration | None]:
    """Return `amount`, `mods` and `duration`, with `amount` assigned to the value that `effect_type` uses."""
    if amount is None:
        return None, mods, duration
    if effect_type.max_amount:
        minimum, maximum = min(1, effect_type.amount), effect_type.max_amount
    elif (effect_type.mods and not mods) or (effect_type is LOST_ACTION and duration is None):
        minimum, maximum = 1, MAX_EFFECT_AMOUNT
    else:
        raise Refusal(
            "unexpected_amount",
            "This '{effect}' effect takes no amount. Leave it out, or give a modifier ({mod:field}).",
            effect=effect_type.id,
        )
    if not minimum <= amount <= maximum:
        raise Refusal(
            "amount_out_of_range",
            "The amount of '{effect}' is from {minimum} to {maximum:,}, not {amount:,}.",
            effect=effect_type.id,
            minimum=minimum,
            maximum=maximum,
            amount=amount,
        )
    if effect_type.max_amount:
        return amount, mods, duration
    if effect_type is LOST_ACTION:
        return None, mods, Duration(amount, "action")
    return (
        None,
        {name: amount if change > 0 else -amount for name, change in effect_type.mods.items()},
        duration,
    )


def add_effect(context: RuleContext, command: AddEffectCommand) -> None:
    game, unit = context.state.game, context.state.find_unit(command.target, Unit)
    effect_type = _find_effect_type(game, command.name)
    if effect_type is None and not command.force:
        _check_condition_name(game, unit, command.name)
    if effect_type is not None and not effect_type.part_type and command.on:
        raise Refusal(
            "unexpected_part", "'{effect}' is on the whole unit. Name no part.", effect=effect_type.id
        )
    part_type = effect_type.part_type if effect_type else "weapon" if command.on else ""
    parts = unit.get_part_names(part_type) if part_type else []
    if part_type and not command.on and len(parts) != 1:
        raise Refusal(
            "part_required",
            "Name the {part_type} that it affects, with {on:field}. {suggestion}",
            part_type=part_type,
            suggestion=suggest_name("", parts),
        )
    reserved_names = _list_reserved_names(unit)
    part = (
        resolve_name(command.on or parts[0], parts, part_type, f" on {unit.name}", reserved_names)
        if part_type
        else ""
    )
    unit.check_effect_edit((effect_type or CONDITION).id, part)
    mods = {_resolve_stat(game, input_text): change for input_text, change in command.mod.items()}
    amount, mods, duration = _resolve_amount(
        effect_type or CONDITION, command.amount, mods, context.roll_duration(command.lasts, None)
    )
    context.apply_effect(
        unit, effect_type or CONDITION, part, amount, mods, duration, "" if effect_type else command.name
    )
    _notify_unit_edited(context, unit)


def clear_effect(context: RuleContext, command: ClearEffectCommand) -> None:
    unit, input_text = context.state.find_unit(command.target, Unit), command.effect.lstrip("#")
    if input_text.isdecimal():
        effect = get_effect_by_id(unit, int(input_text))
    else:
        effects_by_label = {effect.label: effect for effect in unit.effects}
        effects_by_type = {normalize_name(effect.kind): effect for effect in unit.effects}
        effect = (
            effects_by_type.get(normalize_name(input_text))
            or effects_by_label[
                resolve_name(input_text, effects_by_label, "effect", f" on {unit.name}", unit.former_names)
            ]
        )
    people.require_clearable_effect(context.state, unit, effect)
    unit.check_effect_edit(effect.kind, effect.part)
    context.remove_effect(unit, effect, "cleared")
    _notify_unit_edited(context, unit)
