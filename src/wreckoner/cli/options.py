"""Converts a command struct's fields to click parameters, and parsed arguments to a command."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import click
from msgspec import inspect

from wreckoner.cli import context
from wreckoner.engine.commands import Command
from wreckoner.engine.game import Game
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Message, Refusal, ValidationError, quote_input
from wreckoner.validation.fields import Field, get_fields
from wreckoner.validation.structs import FieldError, parse_struct
lazy from wreckoner.cli.commands.completion import list_completions
lazy from wreckoner.engine.sheet_input import convert_sheet_parts
lazy from wreckoner.formats.houses import review_house_file
lazy from wreckoner.formats.map_files import load_map_file
lazy from wreckoner.formats.parsing import text_input, yaml_documents
lazy from wreckoner.formats.sheets import load_sheets

VARIADIC_ROLES = ("time", "period", "words")  # roles whose value may span several arguments
UNIT_LIST_METAVAR = "UNIT..."
type StateReader = Callable[[], EncounterState]


def _complete_name(role: str, ctx: click.Context, param: click.Parameter, input_text: str) -> list[str]:
    return [name for name in list_completions(role, ctx) if name.casefold().startswith(input_text.casefold())]


def _get_metavar(field: Field) -> str:
    match field.type:
        case inspect.LiteralType():
            return "|".join(map(str, field.type.values))
        case inspect.ListType() if field.role == "unit":
            return UNIT_LIST_METAVAR
        case inspect.DictType():
            return "NAME=VALUE"
        case inspect.IntType() | inspect.FloatType():
            return "N"
        case inspect.StructType():
            return "FILE" if field.role else "FILE|{...}"
    return "DICE" if field.role == "dice" else "NAME"


def build_parameter(field: Field) -> click.Parameter:
    """Return a parameter that accepts any text. `parse_struct` validates it, as for every front end."""
    is_multiple = isinstance(field.type, inspect.ListType | inspect.DictType)
    settings: dict[str, Any] = {}
    if field.role in ("sheet", "house", "encounter_path", "map"):
        settings["type"] = click.Path(readable=False)
    elif field.role:
        settings["shell_complete"] = partial(_complete_name, field.role)
    if field.positional:
        is_variadic = is_multiple or field.role in VARIADIC_ROLES
        return click.Argument(
            [field.name], required=field.required, nargs=-1 if is_variadic else 1, **settings
        )
    help = field.help + ("  [required]" if field.required else "")
    if isinstance(field.type, inspect.BoolType):
        flag = field.flag if field.default is False else f"{field.flag}/--no-{field.flag[2:]}"
        return click.Option([flag, field.name], is_flag=True, default=None, help=help)
    if isinstance(field.type, inspect.ListType) and (field.type.min_length or 0) > 1:
        count = field.type.min_length or 0
        return click.Option([field.flag, field.name], nargs=count, metavar=" ".join("N" * count), help=help)
    return click.Option(
        [field.flag, field.name], multiple=is_multiple, metavar=_get_metavar(field), help=help, **settings
    )


def build_parameters(variants: Mapping[str, type[Command]]) -> list[click.Parameter]:
    """Return the parameters of all `variants`. Help that differs by game is prefixed with the game id."""
    fields_by_name: dict[str, dict[str, Field]] = {}
    for game, command in variants.items():
        for field in get_fields(command):
            fields_by_name.setdefault(field.name, {})[game] = field
    return [
        build_parameter(_merge_fields(fields_by_game, len(variants)))
        for fields_by_game in fields_by_name.values()
    ]


def _merge_fields(fields_by_game: dict[str, Field], game_count: int) -> Field:
    first = next(iter(fields_by_game.values()))
    has_same_help = all(field.help == first.help for field in fields_by_game.values())
    if len(fields_by_game) == game_count and has_same_help:
        return first
    return first._replace(help=" ".join(f"{game}: {field.help}" for game, field in fields_by_game.items()))


def format_arguments_help(command: type[Command]) -> str:
    rows = [f"{field.name.upper()}: {field.help}" for field in get_fields(command) if field.positional]
    return "\n\n" + "\n\n".join(rows) if rows else ""


def _read_encounter_state() -> EncounterState:
    return context.open_encounter(click.get_current_context()).world()


def parse_command(
    game: Game,
    command: type[Command],
    values: Mapping[str, Any],
    notes: list[str],
    read_state: StateReader = _read_encounter_state,
) -> Command:
    """Return the validated command for `values`, and append warnings about its files to `notes`.

    `read_state` supplies the rules under which sheet files are checked.
    """
    fields = {field.key: field for field in get_fields(command)}

    def format_error(error: FieldError) -> Message:
        field = fields.get(str(error.field_path[0])) if error.field_path else None
        if field is None:
            return error.to_message()
        spelling = field.name.upper() if field.positional else field.flag
        return FieldError((spelling, *error.field_path[1:]), error.message).to_message()

    provided = {
        key: values[command_field.name]
        for key, command_field in fields.items()
        if values.get(command_field.name) not in (None, ())
    }
    raw = {
        key: _convert_value(game, fields[key], value, notes, read_state) for key, value in provided.items()
    }
    if any(isinstance(fields[key].type, inspect.StructType) for key in raw):
        raw = dict(convert_sheet_parts(game, command, raw))
    return parse_struct(command, raw, format_error)


def _convert_value(game: Game, field: Field, value: Any, notes: list[str], read_state: StateReader) -> Any:
    if field.role == "sheet":
        return load_sheet_arguments(game, value, notes, read_state)
    if field.role == "map" and _is_path(value):
        map_file = load_map_file(value, notes)
        map_file.store_image(context.open_encounter(click.get_current_context()))
        return map_file.spec
    if field.role == "house":
        review = review_house_file(value, game.id)
        notes += review.notes
        return review.house
    if isinstance(field.type, inspect.StructType):
        return _parse_fragment(value, notes)
    if isinstance(field.type, inspect.DictType):
        if field.role == "units":  # a unit's name without a value maps to None
            names = [token for token in value if "=" not in token]
            return dict.fromkeys(names) | context.parse_key_values(token for token in value if "=" in token)
        return context.parse_key_values(value)
    return " ".join(value) if field.role in VARIADIC_ROLES else value


def _is_path(argument: str) -> bool:
    return bool(re.search(r"[./\\]", argument)) or os.path.isfile(argument)  # noqa: PTH113 (Path raises on long names)


def load_sheet_arguments(
    game: Game, arguments: Sequence[str], notes: list[str], read_state: StateReader = _read_encounter_state
) -> list[Any]:
    """Return the sheets in each file. An argument that is not a path is kept as a sample name."""
    sheets: list[Any] = []
    errors: list[Message] = []
    for argument in arguments:
        if not _is_path(argument):
            sheets.append(argument)
            continue
        try:
            imported = load_sheets(argument, game.id, read_state())
        except Refusal as refusal:
            errors += refusal.errors
        else:
            sheets += imported
            notes += imported.warnings
    if errors:
        raise ValidationError(errors)
    return sheets


def _parse_fragment(input_text: str, notes: list[str]) -> Any:
    """Parse a nested struct from `input_text`, which is inline YAML in braces or a file path."""
    data = (
        input_text.encode(errors="replace")
        if input_text.lstrip().startswith("{")
        else text_input.read_bytes(input_text)
    )
    parsed_documents = yaml_documents.read_documents(quote_input(input_text), data, notes)
    if len(parsed_documents) != 1:
        raise Refusal(
            "wrong_document_count",
            "{input_text:quote} contains {count} documents. Give one, such as {{name: Ash}}.",
            input_text=input_text,
            count=len(parsed_documents),
        )
    return parsed_documents[0].data
