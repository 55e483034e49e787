"""The `refit` command, which checks a change to a sheet and queues it."""

from msgspec.structs import replace

from wreckoner.campaign import commands, parts, stores
from wreckoner.campaign.context import CampaignContext
from wreckoner.campaign.records import Job, Refit
from wreckoner.campaign.state import CampaignState
from wreckoner.campaign.workshop import (
    assign_jobs,
    create_job,
    find_workshop_unit,
    report_jobs,
    require_technician,
)
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.validation.name_matching import resolve_name


def _apply_queued_refits(state: CampaignState, unit: Unit) -> Unit:
    """Return `unit` with all its queued refits applied."""
    for job in state.company.jobs:
        if job.unit_id == unit.id and job.refit is not None:
            unit = parts.apply_refit(state.game, unit, job.refit).unit
    return unit


def _create_refits(state: CampaignState, command: commands.QueueRefitCommand) -> list[tuple[Unit, Refit]]:
    """Return the validated refits of `command`. A move between units yields one refit for each unit."""
    game, unit = state.game, _apply_queued_refits(state, find_workshop_unit(state, command.target))
    refit = Refit(hours=command.hours, cost=command.cost, force=command.force)
    sections = unit.get_part_names("section") if game.workshop.has_sections else []
    other_names = [m.name for m in state.members.values() if m.id != unit.id] if command.move else []
    destination = command.to and resolve_name(command.to, [*sections, *other_names], "destination")
    if command.move:
        part = parts.find_part(game, unit, command.move)
        if destination in sections:
            return [(unit, replace(refit, move=part.name, section=destination))]
        if not parts.is_part_intact(state.create_encounter_state([unit]), unit, part):
            raise Refusal(
                "part_damaged", "{unit}'s {part} is damaged. Repair it first.", unit=unit.name, part=part.name
            )
        recipient = _apply_queued_refits(state, find_workshop_unit(state, destination))
        item_name = stores.get_item_name(state.company, part.name, part)
        return [
            (unit, replace(refit, remove=part.name, hours=command.hours and 0, cost=command.cost and 0)),
            (recipient, replace(refit, add=part, item_name=item_name, needs_stock=True)),
        ]
    if command.remove:
        refit = replace(refit, remove=parts.find_part(game, unit, command.remove).name)
    if command.add.lstrip().startswith("{"):
        part = parts.parse_part(game, command.add)
        item_name = stores.get_item_name(state.company, part.name, part)
        refit = replace(refit, add=part, item_name=item_name)
    elif command.add:
        known_parts = stores.list_known_parts(state)
        item_name = resolve_name(command.add, known_parts, "part")
        refit = replace(refit, add=known_parts[item_name], item_name=item_name)
    return [(unit, replace(refit, section=destination))]


def _format_refit(refit: Refit) -> str:
    section_text = refit.section and f" to {refit.section}"
    if refit.add and refit.remove:
        return f"exchange {refit.remove} for {refit.add.name}"
    if refit.remove:
        return f"remove {refit.remove}"
    return f"add {refit.add.name}{section_text}" if refit.add else f"move {refit.move}{section_text}"


def queue_refit(context: CampaignContext, command: commands.QueueRefitCommand) -> None:
    state, company = context.state, context.company
    jobs: list[Job] = []
    assignee = state.find_technician(command.by) if command.by else None
    require_technician(context)
    for unit, refit in _create_refits(state, command):
        removed_part = parts.apply_refit(state.game, unit, refit).removed_part
        encounter_state = state.create_encounter_state([unit])
        if removed_part and not parts.is_part_intact(encounter_state, unit, removed_part):
            context.report(f"The {removed_part.name} is scrapped unless it is repaired first", tone="bad")
        job = create_job(context, unit.id, "ammo", None)
        job.refit, job.label = refit, _format_refit(refit)
        job.scopes = job.scopes if refit.add else []
        # Refits that depend on each other stay in one queue.
        earlier_job = next((j for j in company.jobs if j in jobs or (j.refit and j.unit_id == unit.id)), None)
        if assignee is None and earlier_job is not None:
            assignee = next(t for t in company.technicians if t.id == earlier_job.technician_id)
        assign_jobs(context, [job], assignee)
        jobs.append(job)
    context.set_summary(f"Queued a refit of {state.members[jobs[0].unit_id].name}")
    report_jobs(context, jobs)
