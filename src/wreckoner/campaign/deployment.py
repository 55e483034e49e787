"""The `deploy` and `recall` commands."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from wreckoner.campaign import units
from wreckoner.campaign.commands import DeployCommand, RecallCommand
from wreckoner.campaign.context import CampaignContext
from wreckoner.campaign.records import PARTY_SIDE, Fight, FightDetails
from wreckoner.campaign.state import CampaignState
from wreckoner.encounter import Encounter
from wreckoner.encounter.handlers.roster import create_bring_command
from wreckoner.encounter.storage.journal_file import MAX_SEED
from wreckoner.engine.context import RuleContext
from wreckoner.engine.sides import Sides
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal, format_name_list
from wreckoner.filesystem import create_file
from wreckoner.validation.name_matching import resolve_name

ENCOUNTER_SUFFIX = ".wreck"


def select_units(state: CampaignState, names: Sequence[str]) -> list[Unit]:
    """Return the units in `names`, plus all combat-ready party units if `names` has no party unit."""
    members = state.find_members(names)
    for member in members:
        state.require_undeployed(member.id)
    selected_units = [state.restore_unit(member.id) for member in members]
    if not all(member.is_enemy for member in members):
        return selected_units
    party_ids = [id for id, member in state.members.items() if not member.is_enemy]
    undeployed_units = [state.restore_unit(id) for id in party_ids if id not in state.company.deployments]
    if ready_units := [unit for unit in undeployed_units if not unit.is_incapacitated()]:
        return ready_units + selected_units
    for unit_id in party_ids:
        state.require_undeployed(unit_id)
    raise Refusal(
        "no_ready_units",
        "No unit can fight. Use {campaign-repair:command} and {campaign-advance:command}, or name the units.",
    )


def create_encounter(
    state: CampaignState, selected_units: Sequence[Unit], seed: int | None, command_id: str | None = None
) -> Encounter:
    """Return an encounter in memory, with the campaign's rules and `selected_units`."""
    origin = state.create_encounter_state()
    origin.units = [units.reset_unit(RuleContext(origin), unit) for unit in selected_units]
    origin.sides = Sides((PARTY_SIDE,), PARTY_SIDE)
    encounter = Encounter.new(state.game.id, rulings=origin.rulings, house=origin.house, seed=seed)
    encounter.run(create_bring_command(origin, with_rules=False), id=command_id)
    return encounter


def get_deployment_command_id(context: CampaignContext) -> str:
    return f"deploy/{context.campaign_id}"


def _is_abandoned_deployment(context: CampaignContext, path: Path) -> bool:
    """Return whether `path` holds only the result of a deployment that was interrupted or undone."""
    with suppress(Refusal, OSError):
        if path.is_file() and not path.is_symlink() and not path.stat().st_size:
            return True
        with Encounter.open(path) as encounter:
            is_unplayed = encounter.version == 1 and encounter.has_run(get_deployment_command_id(context))
            return is_unplayed and encounter.id not in context.state.fights
    return False


def _write_encounter(context: CampaignContext, path: Path, contents: bytes) -> None:
    if _is_abandoned_deployment(context, path):
        with suppress(OSError):  # `create_file` reports a file that is still there
            path.unlink()
    create_file(path, contents)


def _choose_path(context: CampaignContext) -> Path:
    number = context.company.fight_count + 1
    while (path := context.directory / f"fight-{number}{ENCOUNTER_SUFFIX}").exists():
        if _is_abandoned_deployment(context, path):
            break
        number += 1
    return path


def register_fight(context: CampaignContext, encounter_id: str, path: Path | None) -> Fight:
    company = context.company
    company.fight_count += 1
    return Fight(
        id=encounter_id,
        number=company.fight_count,
        name=path.stem if path else f"fight-{company.fight_count}",
        path=context.get_stored_path(path),
        time=company.time,
    )


def deploy_units(context: CampaignContext, command: DeployCommand) -> None:
    """Deploy `command.units`. The encounter file is written before the commit, so it always exists."""
    state, selected_units = context.state, select_units(context.state, command.units)
    path = Path(command.file) if command.file else _choose_path(context)
    seed = context.input_resolver.rng.randrange(MAX_SEED) if context.is_seeded else None
    with create_encounter(state, selected_units, seed, get_deployment_command_id(context)) as encounter:
        encounter_id = encounter.id
        context.file_writes.append(partial(_write_encounter, context, path, encounter.to_bytes()))
    details, busy_ids = FightDetails(), {job.unit_id for job in context.company.jobs}
    for unit in selected_units:
        context.company.deployments[unit.id] = encounter_id
        (details.enemy_ids if state.members[unit.id].is_enemy else details.party_ids).append(unit.id)
        if unit.id in busy_ids:
            context.report(f"The work on {unit.name} waits until it returns", tone="quiet")
    for unit_id, member in state.members.items():
        is_left_out = not (member.is_enemy or command.units or unit_id in context.company.deployments)
        if is_left_out and not units.is_dead(unit := state.restore_unit(unit_id)):
            context.report(f"{member.name} stays: {units.get_availability(unit)}", tone="quiet")
    context.result.fight = register_fight(context, encounter_id, path)
    state.store_fight(context.result.fight, details)
    context.set_summary(f"Deployed {format_name_list(unit.name for unit in selected_units)} to {path.name}")


def find_open_fight(state: CampaignState, input_text: str = "") -> Fight:
    """Return the fight named `input_text` that has deployed units, by default the latest."""
    open_ids = set(state.company.deployments.values())
    fights = [fight for fight in state.fights.values() if fight.id in open_ids]
    if not fights:
        raise Refusal(
            "nothing_deployed", "No unit is deployed. Start a fight with {campaign-deploy:command}."
        )
    if not input_text:
        return fights[-1]
    fights_by_name = {fight.name: fight for fight in fights} | {f.id: f for f in fights if f.id == input_text}
    name = Path(input_text).name.removesuffix(ENCOUNTER_SUFFIX)
    return fights_by_name[resolve_name(name, fights_by_name, "fight in progress")]


def release_units(state: CampaignState, fight_id: str) -> None:
    deployments = state.company.deployments
    state.company.deployments = {unit_id: id for unit_id, id in deployments.items() if id != fight_id}


def recall_units(context: CampaignContext, command: RecallCommand) -> None:
    fight = context.result.fight = find_open_fight(context.state, command.fight)
    release_units(context.state, fight.id)
    context.set_summary(f"Recalled the units of {fight.name}, as they were deployed")
