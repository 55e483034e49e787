"""The options of a command's fields in an encounter state, selected by each field's role."""

from collections.abc import Iterable, Mapping
from typing import Any

from wreckoner.encounter.handlers.unit_edits import format_field_value, list_editable_fields
from wreckoner.engine.event_formatting import format_value
from wreckoner.engine.game import FOG
from wreckoner.engine.resources import load_samples
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import EditableField, Unit
from wreckoner.validation.fields import Field
from wreckoner.web.forms.controls import FieldOption, FieldOptions, OptionsProvider
from wreckoner.web.ui.labels import format_label

SUGGESTED_DURATIONS = ("1 round", "3 rounds", "1 minute", "10 minutes", "1 hour", "8 hours", "1 day")
_CHANGES_HELP = "Fill in only what should change."
_CORRECTIONS_HELP = f"{_CHANGES_HELP} Enter a new value, or +5 or -5 to change it."
_YES_NO = ("yes", "no")
_FREE_TEXT_ROLES = ("", "dice", "words", "repair_job", "house")


def create_options_provider(state: EncounterState) -> OptionsProvider:
    return lambda field, data: _get_encounter_options(state, field) or _get_unit_options(state, field, data)


def _build_options(values: Iterable[str], allows_custom: bool = False) -> FieldOptions:
    return FieldOptions([FieldOption(value) for value in values], allows_custom)


def _get_encounter_options(state: EncounterState, field: Field) -> FieldOptions | None:
    game = state.game
    match field.role:
        case "actor" if field.key == "person":
            return _build_options(unit.name for unit in state.units if unit.is_person)
        case "sheet":
            samples = [FieldOption(sheet.name) for sheet in load_samples(game).values()]
            return FieldOptions(samples, help="The bundled samples. Your own sheets are in the hangar.")
        case "actor" | "target" | "unit" | "units":
            return _build_options(unit.name for unit in state.units)
        case "side":
            return _build_options(
                dict.fromkeys(unit.side for unit in state.units), allows_custom=not field.required
            )
        case "time":
            return _build_options(SUGGESTED_DURATIONS, allows_custom=True)
        case "kind":
            return _build_options(game.effect_types, allows_custom=True)
        case "figures":
            stat_options = [FieldOption(id, format_label(label)) for id, label in game.stat_labels.items()]
            return FieldOptions(stat_options, help="What it adds to each figure, such as 2 or -2.")
        case "settings":
            return FieldOptions(
                [
                    _build_entry_option(setting.name, state.scene[setting.name], setting.help)
                    for setting in (*game.settings, FOG)
                ],
                help=_CHANGES_HELP,
            )
        case "rulings":
            return FieldOptions(
                [
                    FieldOption(
                        ruling.id,
                        "",
                        ruling.reason,
                        () if ruling.bounds else ruling.values,
                        state.rulings[ruling.id],
                    )
                    for ruling in game.rulings
                ],
                help=_CHANGES_HELP,
            )
    return None


def _build_entry_option(
    name: str, current_value: int | str | bool, help: str = "", options: Iterable[str] = ()
) -> FieldOption:
    segments = name.split(".")
    # The label of weapons.laser.ammo is "Laser ammo".
    label = format_label("_".join(segments[1:] if len(segments) > 2 else segments))
    return FieldOption(
        name,
        label,
        help,
        _YES_NO if isinstance(current_value, bool) else tuple(options),
        format_value(current_value),
    )


def _build_editable_field_option(editable_field: EditableField) -> FieldOption:
    option = _build_entry_option(editable_field.name, editable_field.value, "", editable_field.options)
    return option._replace(current_value=format_field_value(editable_field, editable_field.value))


def _get_unit_options(state: EncounterState, field: Field, data: Mapping[str, Any]) -> FieldOptions | None:
    if field.role in _FREE_TEXT_ROLES:
        return None
    name = data.get("attacker" if field.role == "weapon" else "target")
    unit: Unit | None = next((unit for unit in state.units if unit.name == name), None)
    if unit is None:
        return FieldOptions([])
    match field.role:
        case "effect":
            return FieldOptions([FieldOption(str(effect.id), effect.label) for effect in unit.effects])
        case "dials":
            return FieldOptions(
                [
                    _build_editable_field_option(editable_field)
                    for editable_field in list_editable_fields(unit)
                ],
                help=_CORRECTIONS_HELP,
            )
        case "site":
            effect_types = state.game.effect_types.values()
            part_types = dict.fromkeys(filter(None, ["weapon", *(item.part_type for item in effect_types)]))
            return _build_options(
                dict.fromkeys(part for part_type in part_types for part in unit.get_part_names(part_type))
            )
    return _build_options(unit.get_part_names(field.role))
