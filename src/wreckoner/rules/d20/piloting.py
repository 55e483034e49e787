"""Manoeuvre checks, recovery from prone, and pilot takeover (D34, D35)."""

from msgspec.structs import replace

from wreckoner.engine import people
from wreckoner.engine.actions import log_overrides, require_not_destroyed
from wreckoner.engine.checks import Check
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Cause
from wreckoner.errors import Refusal
from wreckoner.rules.d20 import collision, effect_types, message_templates, movement, occupants, rulings
from wreckoner.rules.d20.commands import ManoeuvreCommand, StandCommand, TakeoverCommand
from wreckoner.rules.d20.unit import PILOT, Mecha


def _get_movement_blocker(mecha: Mecha) -> str:
    """Return the reason that `mecha` cannot use controlled movement, or an empty string."""
    return mecha.get_action_blocker() or ("" if mecha.has_pilot() else "nobody is at the controls")


def attempt_manoeuvre(context: RuleContext, command: ManoeuvreCommand) -> None:
    """Roll a piloting check against `command.dc`, and a D4 control check if it fails (D35)."""
    mecha = context.state.find_unit(command.target, Mecha)
    occupants.require_machine(mecha, "manoeuvre")
    blocker = _get_movement_blocker(mecha) or ("it is prone" if mecha.stats.is_prone else "")
    if blocker and not command.force:
        raise Refusal(
            "cannot_manoeuvre",
            "{unit} cannot manoeuvre: {reason}. Use {force:field} to attempt it anyway.",
            unit=mecha.name,
            reason=blocker,
        )
    log_overrides(mecha, [blocker] if blocker else [], context)
    modifiers = [*collision.list_piloting_modifiers(mecha), ("GM's modifier", command.mod)]
    check = Check("Piloting check", rulings.get_check_dice(context.state), command.dc, modifiers)
    context.cause = Cause("a failed manoeuvre")
    context.log_message(message_templates.MANOEUVRES, mecha, dc=command.dc)
    context.begin_event_group()
    if context.roll_check(check, mecha):
        context.log_message(message_templates.MANOEUVRE_SUCCEEDED, mecha)
    else:
        context.log_message(message_templates.MANOEUVRE_FAILED, mecha)
        collision.roll_control_check(context, mecha)
    context.end_event_group()


def handle_stand_command(context: RuleContext, command: StandCommand) -> None:
    mecha = context.state.find_unit(command.target, Mecha)
    if blocker := _get_movement_blocker(mecha) if mecha.stats.is_prone else "it is not prone":
        raise Refusal(
            "cannot_stand",
            "{unit} cannot stand up: {reason}. Name a prone unit that can act.",
            unit=mecha.name,
            reason=blocker,
        )
    recover_from_prone(context, mecha)


def recover_from_prone(context: RuleContext, mecha: Mecha) -> None:
    """Remove the PRONE effect of `mecha`, which spends its movement for the turn (D35)."""
    context.log_message(message_templates.STANDS, mecha)
    context.begin_event_group()
    for effect in mecha.get_effects(effect_types.PRONE):
        context.remove_effect(mecha, effect, "no longer")
    context.end_event_group()
    allowance = movement.list_mobilities(context.state, mecha)[0].allowance if mecha.position else 0
    mecha.spend_turn_budget(movement=allowance or 1)


def handle_takeover(context: RuleContext, command: TakeoverCommand) -> None:
    mecha = context.state.find_unit(command.target, Mecha)
    require_not_destroyed(mecha, "piloted")
    if mecha.has_pilot():
        raise Refusal(
            "pilot_present",
            "{pilot} is still at the controls of {unit}. To change the pilot anyway, use {refit:command}.",
            pilot=mecha.sheet.pilot.name,
            unit=mecha.name,
        )
    candidate_indexes = mecha.get_active_crew()
    if not candidate_indexes:
        raise Refusal(
            "no_active_crew",
            "{unit} has no crew member who can take over. Use {board:command} or {refit:command} instead.",
            unit=mecha.name,
        )
    occupant_index = mecha.get_occupant_index(command.by) if command.by else candidate_indexes[0]
    if occupant_index not in candidate_indexes:
        raise Refusal(
            "not_active_crew",
            "{person} is not an able member of the crew. Name one of: {names:list}.",
            person=mecha.occupants[occupant_index].name,
            names=[mecha.occupants[index].name for index in candidate_indexes],
        )
    swap_pilot(context, mecha, occupant_index)
    mecha.spend_action(PILOT)


def swap_pilot(context: RuleContext, mecha: Mecha, occupant_index: int) -> None:
    """Swap the pilot with the crew member at `occupant_index`, preserving each occupant's HP (D34)."""
    people.pin_occupant_ids(mecha)
    sheet, occupant_hp = mecha.sheet, mecha.occupant_hp
    pilot, crew = mecha.occupants[occupant_index], sheet.crew.copy()
    crew[occupant_index - 1] = sheet.pilot
    occupant_hp[PILOT], occupant_hp[occupant_index] = occupant_hp[occupant_index], occupant_hp[PILOT]
    swapped_indexes = {PILOT: occupant_index, occupant_index: PILOT}
    mecha.firefighters = tuple([swapped_indexes.get(index, index) for index in mecha.firefighters])
    mecha.vitality = pilot.vitality or 0
    mecha.replace_sheet(replace(sheet, pilot=pilot, crew=crew))
    context.log_message(message_templates.TAKES_OVER, mecha, person=pilot.name)
