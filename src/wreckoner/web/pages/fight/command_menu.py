"""The command menu, and the generated form for each command."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace
from nicegui import ui

from wreckoner.encounter.commands import SetFieldsCommand
from wreckoner.encounter.executor import get_command_type, get_command_types
from wreckoner.encounter.handlers.unit_edits import find_editable_field, normalize_form_value
from wreckoner.engine.commands import BoardCommand, Command, get_command_help
from wreckoner.engine.game import Game
from wreckoner.engine.status import UnitStatus
from wreckoner.engine.unit import DESTROYED, Unit
from wreckoner.validation.fields import get_fields
from wreckoner.web.forms.field_options import create_options_provider
from wreckoner.web.forms.form import Form
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.pages.fight.weapon_panel import build_aim_fields
from wreckoner.web.ui import HtmlRegion, Modal, UiEvent, render_template
from wreckoner.web.ui.labels import FORCE_KEY, format_help_text, get_command_title

# These have a button, a prompt or a page of their own, and nothing that a form would add.
EXCLUDED_COMMANDS = (
    "initiative",
    "bring",
    "house",
    "next",
    "undo",
    "redo",
    "answer",
    "cancel",
    "real-dice",
    "map-load",
    "map-edit",
)
_MAP_COMMANDS = ("map-remove", "place", "unplace", "deploy", "move", "ram")  # these need a map
_TURN_COMMANDS = ("attack", "delay", "next", "move", "ram")  # legal actions that have a button elsewhere


def _list_hazard_commands(game: Game, unit: UnitStatus) -> list[str]:
    return [name for name, command in get_command_types(game).items() if unit.hazards.get(command.hazard)]


def _is_applicable(name: str, unit: UnitStatus) -> bool:
    """Return whether `unit` meets the state precondition, if any, of the command `name`."""
    return {
        "withdraw": not unit.withdrawn,
        "return": unit.withdrawn,
        "escape": bool(unit.occupant_ids) and not unit.is_person,
        "effect-clear": bool(unit.effects),
        "move": bool(unit.position),
        "unplace": bool(unit.position),
    }.get(name, True)


def list_attacker_commands(game: Game, unit: UnitStatus) -> dict[str, str]:
    """Return the titles, by command name, of the buttons displayed below the attacker's weapons."""
    legal_names = [action.command for action in unit.legal_actions if action.command not in _TURN_COMMANDS]
    names = [*_list_hazard_commands(game, unit), *legal_names, *(["return"] if unit.withdrawn else [])]
    return {name: get_command_title(name) for name in names}


def list_target_commands(game: Game, unit: UnitStatus) -> dict[str, str]:
    """Return the titles, by command name, of the commands suggested for the state of the target `unit`."""
    is_suggested = {
        "return": True,
        "escape": not unit.in_fight and not unit.withdrawn and unit.pilot.hp > 0,
        "board": not unit.occupant_ids and unit.state != DESTROYED,
        "heal": bool(unit.pilot_id) and unit.pilot.hp < unit.pilot.max_hp,
    }
    names = [name for name in is_suggested if is_suggested[name] and _is_applicable(name, unit)]
    return {name: get_command_title(name) for name in (*_list_hazard_commands(game, unit), *names)}


def _format_command_help(command: type[Command]) -> str:
    return format_help_text(get_command_help(command)[0])


def _has_target(command: type[Command]) -> bool:
    return any(field.role == "target" for field in get_fields(command))


def open_menu(selection: SelectionState, unit: UnitStatus | None = None) -> None:
    """Open the command menu, filtered to the commands applicable to `unit` if it is given."""
    menu_items = [
        (name, get_command_title(name), _format_command_help(command).split(". ")[0].rstrip("."))
        for name, command in get_command_types(selection.session.game).items()
        if name not in EXCLUDED_COMMANDS
        and (selection.has_map or name not in _MAP_COMMANDS)
        and (unit is None or (_has_target(command) and _is_applicable(name, unit)))
    ]

    def select_command(event: UiEvent) -> None:
        open_form(selection, event.command, unit=unit)
        modal.close()

    with ui.context.client.content, Modal(unit.name if unit else "Commands") as modal:
        HtmlRegion(
            render_template(
                "pages/fight/menu.html", items=menu_items, hangar_id="" if unit else selection.session.id
            ),
            select_command,
        )


def _normalize_corrections(selection: SelectionState, command: SetFieldsCommand) -> SetFieldsCommand:
    """Return `command` with each form input converted to the syntax of `set`, where -5 becomes -=5."""
    unit = selection.get_state().find_unit(command.target, Unit)
    values = {
        key: normalize_form_value(find_editable_field(unit, key), text)
        for key, text in command.values.items()
    }
    return replace(command, values=values)


def _get_unit_names_by_role(
    selection: SelectionState, command: type[Command], unit: UnitStatus | None
) -> dict[str, str]:
    """Return the initial actor and target of `command`. `unit` is the unit, if any, that opened the form."""
    attacker, units = selection.get_unit(selection.attacker), selection.status.units.values()
    if unit is None and attacker and attacker.hazards.get(command.hazard):
        unit = attacker
    if command is BoardCommand:
        subject = unit or (
            attacker if attacker and attacker.is_person else selection.get_unit(selection.target)
        )
        if subject and subject.is_person:
            origin = next((other.name for other in units if other.id == subject.origin_id), "")
            return {"actor": subject.name, "target": origin}
        if subject:
            person = next(
                (other.name for other in units if other.origin_id == subject.id and other.is_person), ""
            )
            return {"actor": person, "target": subject.name}
    if unit and unit is attacker and any(field.role == "actor" for field in get_fields(command)):
        unit = None  # it is the actor, so the target stays as selected
    return {"actor": selection.attacker, "target": unit.name if unit else selection.target}


def open_form(
    selection: SelectionState,
    name: str,
    provided: Mapping[str, Any] | None = None,
    unit: UnitStatus | None = None,
) -> None:
    """Open the form of command `name`, prefilled from `selection` and `unit`, and then from `provided`."""
    command = get_command_type(selection.session.game, name)
    names_by_role = _get_unit_names_by_role(selection, command, unit)
    data = {
        field.key: names_by_role[field.role] for field in get_fields(command) if field.role in names_by_role
    }
    aimed_part = selection.aimed_part if names_by_role["target"] == selection.target else ""
    submitted_versions: list[int] = []

    async def submit_command(parsed_command: Command) -> None:
        if isinstance(parsed_command, SetFieldsCommand):
            parsed_command = _normalize_corrections(selection, parsed_command)
        # A second submission before the dialog closes reuses the version, so it is ignored as a duplicate.
        submitted_versions[:] = submitted_versions or [selection.status.version]
        try:
            await selection.run_command(parsed_command, submitted_versions[0])
        finally:
            submitted_versions.clear()
        modal.close()

    with ui.context.client.content, Modal(get_command_title(name), _format_command_help(command)) as modal:
        Form(
            command,
            {**data, **build_aim_fields(command, aimed_part), **(provided or {})},
            omit=[FORCE_KEY],
            options_provider=lambda field, form_data: create_options_provider(selection.get_state())(
                field, form_data
            ),
            sort_key=lambda field: field.role not in names_by_role,
            submit_label=get_command_title(name),
            on_submit=submit_command,
        )
