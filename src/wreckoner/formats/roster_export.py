"""Writes rosters and templates as YAML, CSV, TSV or xlsx. Reading a roster back gives equal sheets."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
import yaml

from wreckoner import rules
from wreckoner.encounter import Encounter
from wreckoner.engine.damage_notation import find_damage_error
from wreckoner.engine.game import Game
from wreckoner.engine.resources import load_samples
from wreckoner.engine.sheet import Placement, Sheet
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.formats.parsing.cells import escape_cell, format_number
from wreckoner.formats.roster_import.columns import ColumnSpec, get_column_specs, get_value_at
from wreckoner.validation.fields import MAX_NAME_LENGTH
from wreckoner.validation.name_matching import normalize_name
lazy from wreckoner.formats.parsing.xlsx import write_workbook

ROSTER_FORMATS = ("csv", "tsv", "xlsx", "yaml")
TEMPLATE_SIDES = ("Players", "Enemies")
# The prefix of the field that holds a starting correction, by the suffix of the correction's key.
CORRECTION_PREFIXES = {"": "current_", "-": "lost_"}


class _RosterYamlDumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


_RosterYamlDumper.add_representer(
    float,
    lambda dumper, value: dumper.represent_scalar(
        "tag:yaml.org,2002:float", format_number(value) + ("" if value % 1 else ".0")
    ),
)


def write_roster(sheets: Sequence[Sheet], format: str) -> bytes:
    """Return `sheets` in one of `ROSTER_FORMATS`, omitting columns that hold only defaults."""
    games = sorted({str(sheet.__struct_config__.tag) for sheet in sheets})
    if not games:
        raise Refusal("no_units", "There are no units to write. Add some first.")
    if len(games) > 1:
        raise Refusal(
            "mixed_games",
            "A roster holds one game's sheets, and these are {games:list}. Write one for each.",
            games=games,
        )
    return _serialize_roster(rules.load_game(games[0]), sheets, format, include_all_columns=False)


def write_encounter_roster(encounter: Encounter, format: str) -> bytes:
    """Return a roster of the encounter's units with their names, sides and visibility, but no damage."""
    state = encounter.world()
    # The party comes first, because the first side to be added becomes the party.
    units = sorted(state.units, key=lambda unit: unit.side != state.party)
    return write_roster(list(_create_roster_sheets(units)), format)


def _create_roster_sheets(units: list[Unit]) -> Iterator[Sheet]:
    """Yield a sheet per unit, merging identical units numbered from 1 into one sheet with a count."""
    groups: dict[tuple[str, bytes, str, bool], list[Unit]] = {}
    for unit in units:
        base_name = re.sub(r" [0-9]+$", "", unit.name)
        groups.setdefault(
            (base_name, msgspec.json.encode(unit.base_sheet), unit.side, unit.hidden), []
        ).append(unit)
    group_counts = Counter(normalize_name(base_name) for base_name, *_ in groups)
    for (base_name, _, side, hidden), copies in groups.items():
        names = [unit.name for unit in copies]
        numbered_names = {f"{base_name} {number}" for number in range(1, len(names) + 1)}
        is_counted = (
            len(names) > 1 and set(names) == numbered_names and group_counts[normalize_name(base_name)] == 1
        )
        # Only automatic numbering exceeds MAX_NAME_LENGTH, and `add` numbers the name and side again.
        placement = Placement(
            side=side if len(side) <= MAX_NAME_LENGTH else "",
            copy_count=len(names) if is_counted else 1,
            hidden=hidden,
        )
        for name in [base_name] if is_counted else names:
            sheet_name = name if len(name) <= MAX_NAME_LENGTH else base_name[:MAX_NAME_LENGTH].rstrip()
            yield msgspec.structs.replace(copies[0].base_sheet, name=sheet_name).with_placement(placement)


def write_template(game_id: str, format: str) -> bytes:
    """Return a roster with every column and two of the game's samples."""
    game = rules.load_game(game_id)
    samples = zip(load_samples(game).values(), TEMPLATE_SIDES, strict=False)
    sheets = [sheet.with_placement(Placement(side=side)) for sheet, side in samples]
    return _serialize_roster(game, sheets, format, include_all_columns=True)


def _get_placement_fields(placement: Placement) -> dict[str, Any]:
    return {"side": placement.side, "count": placement.copy_count, "hidden": placement.hidden}


def _format_yaml(game: Game, sheets: Sequence[Sheet], include_all_keys: bool) -> str:
    """Return YAML for `sheets`: a single sheet at the top level, or several under `units`."""
    units = []
    dice_specs = [spec for spec in get_column_specs(game) if spec.group and spec.field.role == "dice"]
    defaults = _get_placement_fields(Placement())
    for sheet in sheets:
        fields = msgspec.to_builtins(sheet) | game.vocabulary.format_literal_values(sheet)
        del fields["rules"]
        for spec in dice_specs:
            for item in get_value_at(fields, spec.group) or []:
                item[spec.field.key] = _format_dice(item[spec.field.key])
        _insert_corrections(fields, sheet.placement.corrections)
        placement = {
            key: value
            for key, value in _get_placement_fields(sheet.placement).items()
            if include_all_keys or value != defaults[key]
        }
        units.append({"name": sheet.name, **placement, **fields})
    roster = {"rules": game.id, **(units[0] if len(units) == 1 else {"units": units})}
    return yaml.dump(
        roster,
        Dumper=_RosterYamlDumper,
        width=110,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
    )


def _format_dice(dice: str) -> str:
    """Parenthesize arithmetic such as `2d6-1d4`, which the importer would reject as a range or a date."""
    return f"({dice})" if find_damage_error(dice) else dice


def _insert_corrections(fields: dict[str, Any], corrections: Mapping[str, str]) -> None:
    """Add each correction, such as `weapons.Laser.ammo`, to `fields` beside the value that it corrects."""
    for path, value in corrections.items():
        suffix = "-" if path.endswith("-") else ""
        parent_path, _, key = path.removesuffix(suffix).rpartition(".")
        parent_key, _, item_name = parent_path.partition(".")
        parent: Any = fields.setdefault(parent_key, {}) if parent_key else fields
        if item_name:
            parent = next(
                item for item in parent if normalize_name(item["name"]) == normalize_name(item_name)
            )
        parent[CORRECTION_PREFIXES[suffix] + key] = int(value)


def _serialize_roster(game: Game, sheets: Sequence[Sheet], format: str, include_all_columns: bool) -> bytes:
    if format not in ROSTER_FORMATS:
        raise Refusal(
            "unknown_format",
            "A roster cannot be written as {format:quote}. Choose from: {formats:list}.",
            format=format,
            formats=ROSTER_FORMATS,
        )
    if format == "yaml":
        return _format_yaml(game, sheets, include_all_columns).encode()
    rows = _build_rows(game, sheets, include_all_columns)
    if format == "xlsx":
        return write_workbook(rows)
    buffer = io.StringIO()
    csv.writer(buffer, "excel" if format == "csv" else "excel-tab").writerows(rows)
    return buffer.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark


def _build_rows(game: Game, sheets: Sequence[Sheet], include_all_columns: bool) -> list[list[str]]:
    """Return the header row, then for each sheet as many rows as its longest list has items."""
    specs = _select_columns(game, sheets, include_all_columns)
    cells_by_sheet = [_format_cells(game, sheet, specs) for sheet in sheets]
    titles = list(dict.fromkeys(title for cells in cells_by_sheet for title in cells))
    rows = [titles]
    for cells in cells_by_sheet:
        columns = [cells.get(title, []) for title in titles]
        for index in range(max(map(len, columns))):
            rows.append([column[index] if index < len(column) else "" for column in columns])
    return rows


def _format_cells(game: Game, sheet: Sheet, specs: list[ColumnSpec]) -> dict[str, list[str]]:
    """Return the cells of `sheet` by column title, with one cell per output row."""
    placement = sheet.placement
    cells = {
        "name": [escape_cell(sheet.name)],
        "side": [escape_cell(placement.side)],
        # A filled count marks a unit's first row, so that two sheets of one name do not merge.
        "count": [str(placement.copy_count)],
        "hidden": ["yes" if placement.hidden else "no"],
    }
    cells |= {
        spec.title: [_format_cell(value, spec) for value in _get_column_values(sheet, spec)] for spec in specs
    }
    cells |= {key: [text] for key, text in game.vocabulary.format_literal_values(sheet).items()}
    if placement.corrections:
        fields = msgspec.to_builtins(sheet)
        _insert_corrections(fields, placement.corrections)
        for spec in get_column_specs(game):
            for prefix in CORRECTION_PREFIXES.values():
                key = prefix + spec.field.key
                column = spec._replace(path=(*spec.path[:-1], key), field=spec.field._replace(key=key))
                values = _get_column_values(fields, column)
                if any(value is not None for value in values):
                    cells[column.title] = [_format_cell(value, column) for value in values]
    return cells | {"rules": [game.id]}


def _select_columns(game: Game, sheets: Sequence[Sheet], include_all_columns: bool) -> list[ColumnSpec]:
    column_specs = get_column_specs(game)
    paths = {spec.path for spec in column_specs}
    # An open field, such as skills, gets one column per key unless some sheet has a key with no column.
    expanded_paths = {
        spec.path
        for spec in column_specs
        if spec.is_open
        and any(path[:-1] == spec.path for path in paths)
        and all(
            (*spec.path, key) in paths for sheet in sheets for key in get_value_at(sheet, spec.path) or ()
        )
    }
    unexpanded_paths = {spec.path for spec in column_specs if spec.is_open} - expanded_paths

    def is_column_required(spec: ColumnSpec) -> bool:
        values = (value for sheet in sheets for value in _get_column_values(sheet, spec))
        is_item_name = bool(spec.group) and spec.field.key == "name"
        return any(value is not None and (is_item_name or value != spec.field.default) for value in values)

    selected = [
        spec
        for spec in column_specs
        if spec.path not in expanded_paths and spec.path[:-1] not in unexpanded_paths
    ]
    selected = [
        spec
        for spec in selected
        if is_column_required(spec) or (include_all_columns and spec.path != ("tables",))
    ]
    return sorted(selected, key=lambda spec: spec.path in (("notes",), ("tables",)))


def _get_column_values(sheet: Sheet | dict[str, Any], spec: ColumnSpec) -> list[Any]:
    containers = (get_value_at(sheet, spec.group) or []) if spec.group else [sheet]
    return [get_value_at(container, spec.path[len(spec.group) :]) for container in containers]


def _format_cell(value: Any, spec: ColumnSpec) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return format_number(value)
    if not value:
        return ""
    if spec.field.role == "dice" and (value := _format_dice(value)).isdigit():
        return str(value)
    if isinstance(value, list) and all(
        isinstance(item, str) and set(item).isdisjoint(",;[") for item in value
    ):
        value = ", ".join(value)
    return escape_cell(
        value if isinstance(value, str) else json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
    )
