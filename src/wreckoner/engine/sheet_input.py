"""Parses hand-written sheet data. This is the entry point for files, library dicts and API requests."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Final

from msgspec import inspect

from wreckoner.dice import split_scale
from wreckoner.engine.damage_notation import find_damage_error
from wreckoner.engine.game import Game
from wreckoner.engine.import_vocabulary import Values
from wreckoner.engine.input_fields import (
    KeyPath,
    create_numeric_name_message,
    create_unrecognized_key_message,
    explain_unknown_key,
    find_defaulted_main_fields,
    find_field,
    find_nested_field,
    get_struct_type,
    is_metadata_key,
    match_keys,
    normalize_input_key,
    resolve_key_unit,
)
from wreckoner.engine.measurements import append_unit, convert_measurement
from wreckoner.engine.part_mods import normalize_mods
from wreckoner.engine.sheet import Placement, Sheet
from wreckoner.errors import Message, Refusal, ValidationError, quote_input
from wreckoner.validation import scalars
from wreckoner.validation.fields import Field, get_fields
from wreckoner.validation.name_matching import normalize_name, suggest_name
from wreckoner.validation.structs import (
    MAX_LIST_LENGTH,
    FieldError,
    FieldPath,
    get_fields_by_key,
    try_parse_struct,
)

MAX_UNKNOWN_KEY_COUNT: Final = 500
MAX_COPY_COUNT: Final = 20_000
_UNLIMITED: Final = frozenset({"unlimited", "infinite", "inf", "∞", "plenty"})
_FRACTION: Final = re.compile(r"\s*([-−]?[0-9][0-9,]*)\s*(?:/|of|out of)\s*([0-9][0-9,]*)\s*")
_VISIBILITY_WORDS: Final = {"hidden": True, "secret": True, "✓": True, "✔": True, "visible": False}


def parse_sheet(game: Game, raw: object, notes: list[str] | None = None) -> Sheet:
    """Return the sheet that `raw` describes, with its `placement`.

    Each guess and each ignored key is appended to `notes`. Without `notes`, an unknown key is refused.
    """
    parser = SheetParser(game)
    sheet = parser.parse(raw)
    if notes is None:
        parser.errors += [
            _create_unknown_field_error(path[:-1], str(path[-1]), "Remove it.")
            for path in parser.ignored_paths
        ]
    if sheet is None or parser.errors:
        raise ValidationError([error.to_message() for error in parser.errors])
    if notes is not None:
        ignored = [f"ignored the unknown field {quote_input(path[-1])}." for path in parser.ignored_paths]
        notes += [f"{sheet.name}: {message}" for message in dict.fromkeys(parser.guesses + ignored)]
    return sheet


def convert_sheet_parts(game: Game, command_type: type, raw: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return the command data `raw` with each embedded sheet part, such as a pilot, parsed as sheet input."""
    converted = dict(raw)
    for key, value in raw.items():
        field = get_fields_by_key(command_type).get(scalars.normalize_key(str(key)))
        struct = field and get_struct_type(field)
        sheet_field = next((f for f in get_fields(game.sheet_type) if get_struct_type(f) is struct), None)
        if struct and sheet_field and isinstance(value, Mapping):
            converted[key] = SheetParser(game).convert_part(sheet_field, struct, value, str(key))
    return converted


class SheetParser:
    """Parses the sheets of one file. `errors`, `guesses` and `ignored_paths` describe the latest sheet."""

    def __init__(self, game: Game) -> None:
        self.game, self.vocabulary = game, game.vocabulary
        self.errors: list[FieldError] = []
        self.guesses: list[str] = []
        self.ignored_paths: list[FieldPath] = []
        # For each struct and set of given keys, the number of occurrences in all sheets.
        self.given_key_counts: Counter[tuple[type, KeyPath, tuple[str, ...]]] = Counter()
        self._choice_fields = [
            f for f in get_fields(game.sheet_type) if isinstance(f.type, inspect.LiteralType)
        ]
        self._unknown_keys: set[str] = set()
        self._source_paths: dict[FieldPath, FieldPath] = {}
        self._corrections: dict[str, str] = {}

    def parse(self, raw: Any, default_side: str = "") -> Sheet | None:
        self.errors, self.guesses, self.ignored_paths = [], [], []
        self._source_paths, self._corrections = {}, {}
        if not isinstance(raw, Mapping):
            return try_parse_struct(self.game.sheet_type, raw, self.errors)
        unknown: Values = {}
        values = self._resolve_keys(self.game.sheet_type, self._nest_keys(raw), (), unknown)
        for key, value in unknown.items():
            if defaulted_keys := find_defaulted_main_fields(self.game, values, _iter_leaf_values(value)):
                self.errors.append(
                    FieldError(
                        (quote_input(key)[1:-1],), create_unrecognized_key_message(key, defaulted_keys)
                    )
                )
        placement = self._parse_placement(values, default_side)
        self._convert_values(self.game.sheet_type, values, (), "")
        for alias, implied_values in self.vocabulary.implied_values.items():
            if normalize_input_key(alias) in [normalize_input_key(str(key)) for key in raw]:
                values |= implied_values
        try:
            self.vocabulary.normalize_sheet(values, self.guesses)
        except Refusal as refusal:
            self.errors.append(FieldError((), refusal.message))
            return None
        shape_errors: list[FieldError] = []
        sheet = try_parse_struct(self.game.sheet_type, values, shape_errors)
        reported_paths = {error.field_path for error in self.errors}
        self.errors += [error for error in shape_errors if error.field_path not in reported_paths]
        if sheet is None or self.errors:
            return None
        # Validation can derive a choice from another field's value, and such a field is not a default.
        derived_keys = [f.key for f in self._choice_fields if getattr(sheet, f.name) != f.default]
        self.given_key_counts[self.game.sheet_type, (), (*values, *derived_keys)] += 1
        return sheet.with_placement(placement._replace(corrections=self._corrections))

    def convert_part(self, field: Field, struct: type, raw: Mapping[Any, Any], label: str) -> Any:
        """Return `raw`, one `struct` of the sheet's `field`, converted. Errors are reported under `label`.

        A command has no notes and no starting damage, so an unknown key or a current value is an error.
        """
        is_list = isinstance(field.type, inspect.ListType)
        converted = self._convert_nested(field, struct, [raw] if is_list else raw, (field.key,))
        depth = 2 if is_list else 1
        for path in self.ignored_paths:
            suggestion = suggest_name(
                str(path[-1]), (struct_field.key for struct_field in get_fields(struct))
            )
            self.errors.append(_create_unknown_field_error(path[:-1], str(path[-1]), suggestion))
        errors = [FieldError((label, *error.field_path[depth:]), error.message) for error in self.errors]
        if self._corrections:
            message = Message(
                "current_value_in_part",
                "give only the maximum here, then the current value with {set:command}.",
            )
            errors.append(FieldError((label,), message))
        if errors:
            raise ValidationError([error.to_message() for error in errors])
        return converted[0] if is_list else converted

    def get_source_path(self, path: FieldPath) -> FieldPath:
        """Return the path in the input of the value at `path` in the sheet."""
        for length in range(len(path), 0, -1):
            if path[:length] in self._source_paths:
                return (*self._source_paths[path[:length]], *path[length:])
        return path

    def _nest_keys(self, raw: Mapping[Any, Any]) -> Values:
        """Move top-level keys such as `pilot_hp` and `Left arm` into the struct or list they describe."""
        nested = {str(key): value for key, value in raw.items() if key not in ("rules", "$schema")}
        fields = {key: find_field(self.game, self.game.sheet_type, (), key)[0] for key in nested}
        parent_keys = {field.key: key for key, field in fields.items() if field}
        for key in [key for key, field in fields.items() if not field and nested[key] not in (None, "")]:
            if target := find_nested_field(self.game, key):
                parent_key = parent_keys.get(target[0], target[0])
                parent = nested.get(parent_key) or {}
                parent = {"name": parent} if isinstance(parent, str) else parent
                if isinstance(parent, Mapping) and target[1] not in parent:
                    nested[parent_key] = {**parent, target[1]: nested.pop(key)}
            elif part := self.vocabulary.parse_part_key(key):
                parent_key = parent_keys.get(part.list_key, part.list_key)
                if isinstance(items := nested.get(parent_key) or [], list | tuple):
                    nested[parent_key] = [*items, {"name": key, part.value_key: nested.pop(key)}]
        return nested

    def _resolve_keys(self, struct: type, raw: Mapping[Any, Any], path: FieldPath, unknown: Values) -> Values:
        """Return the non-empty values of `raw` by field key. Add ignored keys to `unknown`."""
        key_path = _strip_indexes(path)
        keys = tuple(str(key) for key, value in raw.items() if value is not None and value != "")
        matches, unknown_keys = match_keys(self.game, struct, key_path, keys)
        by_text = {str(key): value for key, value in raw.items()}
        for key in [key for key, value in by_text.items() if value is None and key.isdigit()]:
            self.errors.append(
                _create_unknown_field_error(path, key, "Put quotes around a value that holds a comma.")
            )
        values: Values = {}
        for key, field, suffix, guess in matches:
            if field.key in values:
                message = Message("duplicate_field", "it is given twice. Keep one.")
                self.errors.append(FieldError((*path, field.key), message))
            values[field.key] = by_text[key]
            if key != field.key:
                self._source_paths[(*path, field.key)] = (*self.get_source_path(path), key)
                self.guesses += [guess] if guess else []
                try:
                    unit = resolve_key_unit(self.game, (*key_path, field.key), suffix)
                    values[field.key] = append_unit(by_text[key], unit)
                except Refusal as refusal:
                    self.errors.append(FieldError((*path, field.key), refusal.message))
        for key in unknown_keys:
            self._unknown_keys.add(key)
            if len(self._unknown_keys) > MAX_UNKNOWN_KEY_COUNT:
                raise Refusal(
                    "too_many_unknown_fields",
                    "over {limit} fields that no sheet has. Is it a file of sheets?",
                    limit=MAX_UNKNOWN_KEY_COUNT,
                )
            if remedy := explain_unknown_key(self.game, struct, key_path, key, frozenset(values)):
                self.errors.append(_create_unknown_field_error(path, key, remedy))
            else:
                self.ignored_paths.append((*self.get_source_path(path), key))
                unknown |= {} if is_metadata_key(key) else {key: by_text[key]}
        return values

    def _parse_placement(self, values: Values, default_side: str) -> Placement:
        placement = Placement(side=default_side)
        for key in [key for key in ("side", "count", "visible", "hidden") if key in values]:
            value = values.pop(key)
            try:
                if key == "side":
                    placement = placement._replace(side=scalars.parse_text(value, 0, 80))
                elif key == "count":
                    count = value.strip("xX× ") if isinstance(value, str) else value
                    placement = placement._replace(copy_count=scalars.parse_integer(count, 1, MAX_COPY_COUNT))
                elif key == "hidden":
                    value = _VISIBILITY_WORDS.get(normalize_name(str(value)), value)
                    is_hidden = scalars.parse_boolean(value)
                    placement = placement._replace(hidden=is_hidden or placement.hidden)
                else:
                    placement = placement._replace(hidden=not scalars.parse_boolean(value))
            except Refusal as refusal:
                self.errors.append(FieldError((key,), refusal.message))
        return placement

    def _convert_values(self, struct: type, values: Values, path: FieldPath, correction_prefix: str) -> None:
        key_path = _strip_indexes(path)
        for field, unit, is_depletable, inner_struct in _list_conversions(self.game, struct, key_path):
            key = field.key
            try:
                if is_depletable:
                    self._split_current_value(field, values, path, correction_prefix)
                if key not in values:
                    continue
                if inner_struct:
                    values[key] = self._convert_nested(field, inner_struct, values[key], (*path, key))
                elif key == "mods" and isinstance(values[key], Mapping):
                    values[key] = normalize_mods(values[key], self.game.stat_labels)
                elif field.role == "dice" and (message := find_damage_error(str(values[key]))):
                    self.errors.append(FieldError((*path, key), message))
                elif unit and isinstance(values[key], str):
                    is_integer = isinstance(field.type, inspect.IntType)
                    if converted := convert_measurement(values[key], unit, is_integer):
                        values[key], source_unit = converted
                        guess = f"converted {key} from {source_unit} to {unit}."
                        self.guesses += [guess] if source_unit else []
            except Refusal as refusal:
                self.errors.append(FieldError((*path, key), refusal.message))
        if path:
            self.given_key_counts[struct, key_path, tuple(values)] += 1

    def _convert_nested(self, field: Field, struct: type, raw: Any, path: FieldPath) -> Any:
        if isinstance(raw, str) and raw.isdigit():
            self.errors.append(FieldError(path, create_numeric_name_message(raw)))
        prefix = "".join(f"{key}." for key in _strip_indexes(path))
        if not isinstance(field.type, inspect.ListType):
            if isinstance(raw, Mapping):
                raw = self._resolve_keys(struct, raw, path, {})
                self._convert_values(struct, raw, path, prefix)
            return raw
        if isinstance(raw, Mapping):
            parts = [(self.vocabulary.parse_part_key(str(key)), key, value) for key, value in raw.items()]
            named_items = [{"name": key, part.value_key: value} for part, key, value in parts if part]
            raw = named_items if len(named_items) == len(raw) else [raw]
        if not isinstance(raw, list | tuple) or len(raw) > MAX_LIST_LENGTH:
            return raw
        items: list[Any] = []
        for source_index, item in enumerate(raw):
            source_path = (*self.get_source_path(path), source_index)
            self._source_paths[(*path, len(items))] = source_path
            if isinstance(item, str) and item.isdigit():
                self.errors.append(FieldError((*path, len(items)), create_numeric_name_message(item)))
            if not isinstance(item, Mapping):
                items += [] if item is None else [item]
                continue
            values = self._resolve_keys(struct, item, (*path, len(items)), {})
            expand = self.vocabulary.item_expanders.get(field.key)
            for expanded in expand(values, self.guesses) if expand else [values]:
                item_path = (*path, len(items))
                self._source_paths[item_path] = source_path
                self._convert_values(struct, expanded, item_path, f"{prefix}{expanded.get('name')}.")
                items.append(expanded)
        return items

    def _split_current_value(self, field: Field, values: Values, path: FieldPath, prefix: str) -> None:
        """Store the maximum in `values`, and record a lower current value as a correction."""
        key = field.key
        if (
            values.keys().isdisjoint((f"max_{key}", f"current_{key}", f"lost_{key}"))
            and str(values.get(key, 0)).isdigit()
        ):
            return
        unqualified_value, maximum = values.pop(key, None), values.pop(f"max_{key}", None)
        current, lost = values.pop(f"current_{key}", None), values.pop(f"lost_{key}", None)
        if (
            maximum is None
            and isinstance(unqualified_value, str)
            and (fraction := _FRACTION.fullmatch(unqualified_value))
        ):
            unqualified_value, maximum = fraction.groups()
        elif maximum is not None:
            self._source_paths[(*path, key)] = self.get_source_path((*path, f"max_{key}"))
        if maximum is None:
            maximum = unqualified_value
        elif unqualified_value is not None and current is not None:
            values[key] = maximum
            raise Refusal(
                "three_gauge_values",
                "{key}, max_{key} and current_{key} are all given. Keep two of them.",
                key=key,
            )
        elif unqualified_value is not None:
            current = unqualified_value
            label = f"{_strip_indexes(path)[-1]} {key}" if prefix else key
            self.guesses.append(f"read {label} as the current value.")
        if maximum is None or (field.default is None and str(maximum).casefold() in _UNLIMITED):
            maximum = field.default
        else:
            values[key] = maximum
        if current is not None and str(current).casefold() not in _UNLIMITED:
            current = scalars.parse_integer(current)
            limit = None if maximum is None else scalars.parse_integer(split_scale(str(maximum))[0])
            if limit is not None and current > limit:
                raise Refusal(
                    "current_over_maximum",
                    "the current value, {current}, exceeds the maximum, {maximum}. Correct one.",
                    current=current,
                    maximum=maximum,
                )
            if limit is None or current < limit:
                self._corrections[f"{prefix}{key}"] = str(current)
        elif lost is not None and (amount := scalars.parse_integer(lost, 0)):
            self._corrections[f"{prefix}{key}-"] = str(amount)


def _create_unknown_field_error(path: FieldPath, key: str, remedy: Message | str) -> FieldError:
    message = Message("unknown_field", "there is no such field. {suggestion}", suggestion=remedy)
    return FieldError((*path, quote_input(key)[1:-1]), message)


def _strip_indexes(path: FieldPath) -> KeyPath:
    return tuple([step for step in path if isinstance(step, str)])


def _iter_leaf_values(value: object) -> Iterator[object]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from (item.values() if isinstance(item, Mapping) else [item])
    else:
        yield value


@cache
def _list_conversions(game: Game, struct: type, path: KeyPath) -> list[tuple[Field, str, bool, type | None]]:
    """Return each field that needs conversion, its unit, whether it is depletable, and its struct."""
    conversions = []
    for field in get_fields(struct):
        dotted_path = ".".join((*path, field.key))
        unit = game.vocabulary.measurement_units.get(dotted_path, "")
        is_depletable = dotted_path in game.vocabulary.depletable_fields
        if unit or is_depletable or field.role == "dice" or field.key == "mods" or get_struct_type(field):
            conversions.append((field, unit, is_depletable, get_struct_type(field)))
    return conversions
