"""The campaign's command types, and the handler of each."""

from collections.abc import Callable, Mapping
from typing import Any

from wreckoner.campaign import (
    calendar,
    commands,
    debrief,
    deployment,
    planning,
    refits,
    roster,
    stores,
    workshop,
)
from wreckoner.campaign.context import CampaignContext
from wreckoner.encounter import commands as encounter_commands
from wreckoner.engine.commands import Command, EscapeCommand, HealCommand, get_command_name
from wreckoner.engine.events import Roll
from wreckoner.errors import Refusal
from wreckoner.validation.name_matching import suggest_name
from wreckoner.validation.structs import parse_struct

# These work on the roster as they do in an encounter.
ENCOUNTER_COMMANDS: tuple[type[Command], ...] = (
    encounter_commands.RenameUnitCommand,
    encounter_commands.SetFieldsCommand,
    encounter_commands.AddEffectCommand,
    encounter_commands.ClearEffectCommand,
    encounter_commands.SetRulingCommand,
    encounter_commands.SetHouseRulesCommand,
    EscapeCommand,
    HealCommand,
)
HANDLERS: dict[type[Command], Callable[[CampaignContext, Any], None]] = {
    commands.AddMembersCommand: roster.add_members,
    commands.RemoveMemberCommand: roster.remove_member,
    commands.AssignCommand: roster.assign_pilot,
    commands.DeployCommand: deployment.deploy_units,
    commands.DebriefCommand: debrief.debrief_fight,
    commands.AdoptCommand: debrief.debrief_fight,
    commands.RecallCommand: deployment.recall_units,
    commands.HireCommand: workshop.hire_technician,
    commands.DismissCommand: workshop.dismiss_technician,
    commands.SetFacilityCommand: workshop.set_facility,
    commands.QueueRepairCommand: workshop.queue_repairs,
    commands.RearmCommand: workshop.rearm_units,
    commands.QueueRefitCommand: refits.queue_refit,
    commands.CancelJobCommand: workshop.cancel_jobs,
    commands.PlanCommand: planning.plan_repairs,
    commands.AdvanceCommand: calendar.advance_time,
    commands.EarnCommand: stores.record_income,
    commands.SpendCommand: stores.record_expense,
    commands.SetPriceCommand: stores.set_price,
    commands.BuyCommand: stores.buy_items,
    commands.SellCommand: roster.sell_item,
    commands.StripCommand: roster.strip_machine,
    **dict.fromkeys(ENCOUNTER_COMMANDS, roster.run_encounter_command),
}
JOURNAL_COMMANDS: tuple[type[Command], ...] = (encounter_commands.UndoCommand, encounter_commands.RedoCommand)
COMMAND_TYPES: dict[str, type[Command]] = {
    get_command_name(command_type): command_type for command_type in (*HANDLERS, *JOURNAL_COMMANDS)
}


def parse_command(raw: Mapping[str, Any]) -> Command:
    """Validate `raw` as the command that its `command` key names."""
    name = str(raw.get("command", ""))
    if name not in COMMAND_TYPES:
        raise Refusal(
            "unknown_command",
            "{name:quote} is not a campaign command. {suggestion}",
            name=name,
            suggestion=suggest_name(name, COMMAND_TYPES),
        )
    return parse_struct(COMMAND_TYPES[name], raw)


def execute_command(context: CampaignContext, command: Command) -> None:
    """Run `command`, mutating `context.state` and `context.result`. No file is written."""
    HANDLERS[type(command)](context, command)
    context.input_resolver.require_dice_consumed()
    calendar.pay_wages(context, context.company.time)  # income pays overdue wages
    context.write_ledger()
    context.result.rolls = [
        Roll(answer.label, answer.dice, int(answer.value), answer.source, answer.faces)
        for answer in context.input_resolver.recorded_answers
        if answer.dice
    ]
