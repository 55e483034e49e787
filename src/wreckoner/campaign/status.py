"""The status of a campaign, for the GM and for one player."""

from msgspec.structs import asdict

from wreckoner.campaign import units
from wreckoner.campaign.calendar import get_wages_due
from wreckoner.campaign.estimates import estimate_jobs
from wreckoner.campaign.formatting import format_time
from wreckoner.campaign.records import ServiceRecord
from wreckoner.campaign.reports import (
    CampaignStatus,
    Casualty,
    LedgerRow,
    PlayerCampaignStatus,
    RosterEntry,
    TechnicianStatus,
)
from wreckoner.campaign.state import CampaignState
from wreckoner.encounter.status import build_unit_status
from wreckoner.encounter.storage.records import JournalMetadata
from wreckoner.encounter.views.unit_redaction import redact_effect_causes
from wreckoner.engine.people import find_controlled_unit
from wreckoner.engine.status import UnitStatus
from wreckoner.engine.unit import Unit


def _build_unit_status(state: CampaignState, unit: Unit) -> UnitStatus:
    status = build_unit_status(state.create_encounter_state([unit]), unit)
    status.legal_actions = []
    return status


def _get_service(state: CampaignState, id: str) -> ServiceRecord:
    return state.company.service.get(id, ServiceRecord())


def _build_roster_entry(state: CampaignState, unit: Unit, status: UnitStatus) -> RosterEntry:
    fight_id, pilot_id = state.company.deployments.get(unit.id), units.get_pilot_id(state.game, unit)
    return RosterEntry(
        id=unit.id,
        availability="deployed" if fight_id else units.get_availability(unit),
        fight=state.fights[fight_id].name if fight_id else "",
        fight_id=fight_id or "",
        damage=units.list_damage(state.game, unit, status),
        service=_get_service(state, unit.id),
        pilot=status.pilot.name if pilot_id else "",
        pilot_service=_get_service(state, pilot_id) if pilot_id else None,
    )


def build_ledger(state: CampaignState) -> list[LedgerRow]:
    return [LedgerRow(time_label=format_time(line.time), **asdict(line)) for line in state.read_ledger()]


def build_status(state: CampaignState, metadata: JournalMetadata) -> CampaignStatus:
    company, settings = state.company, state.settings
    party: dict[str, UnitStatus] = {}
    enemies: dict[str, UnitStatus] = {}
    roster: dict[str, RosterEntry] = {}
    fates = {
        id: (former.name, former.fate) for id, former in company.former_members.items() if not former.is_enemy
    }
    for unit in state.restore_units():
        is_enemy = state.members[unit.id].is_enemy
        if not is_enemy:
            occupants = units.get_occupants(state.game, unit)
            fates |= {id: (person.name, "dead") for id, person in occupants.items() if person.hp <= 0}
        if not units.is_dead(unit):
            status = (enemies if is_enemy else party)[unit.name] = _build_unit_status(state, unit)
            roster[unit.name] = _build_roster_entry(state, unit, status)
    return CampaignStatus(
        id=metadata.id,
        name=settings.name,
        rules=state.game.id,
        version=metadata.version,
        time=company.time,
        time_label=format_time(company.time),
        credits=company.credits,
        units=party,
        enemies=enemies,
        roster=roster,
        casualties=[
            Casualty(id=id, name=name, fate=fate, service=_get_service(state, id))
            for id, (name, fate) in fates.items()
        ],
        facility=settings.facility,
        facilities=list(state.game.workshop.facilities),
        technicians=[
            TechnicianStatus(
                name=technician.name,
                skill=technician.skill,
                wage=technician.wage,
                owed=0 if company.credits is None else get_wages_due(technician, company.time),
                job_numbers=[job.number for job in company.jobs if job.technician_id == technician.id],
            )
            for technician in company.technicians
        ],
        jobs=estimate_jobs(state),
        stores={item.name: item.count for item in company.stores},
        prices=settings.prices,
        ledger=build_ledger(state),
        fights=list(state.fights.values()),
        rulings=settings.rulings,
    )


def build_player_status(
    state: CampaignState, metadata: JournalMetadata, unit_id: str, pilot_id: str
) -> PlayerCampaignStatus:
    company = state.company
    status = PlayerCampaignStatus(
        name=state.settings.name,
        rules=state.game.id,
        version=metadata.version,
        time_label=format_time(company.time),
        credits=company.credits,
    )
    party = {
        id: state.restore_unit(id) for id, member in state.members.items() if unit_id and not member.is_enemy
    }
    own_status = find_controlled_unit(
        (_build_unit_status(state, unit) for unit in party.values()), unit_id, pilot_id
    )
    if own_status is not None:
        entry = _build_roster_entry(state, party[own_status.id], own_status)
        status.unit = redact_effect_causes(own_status, ())  # a cause may name an enemy that was hidden
        status.availability, status.damage = entry.availability, entry.damage
        status.service = entry.pilot_service or entry.service
        status.jobs = [job for job in estimate_jobs(state) if job.unit_id == own_status.id]
        status.fight_id = company.deployments.get(own_status.id, "")
    return status
