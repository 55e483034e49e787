"""Simulates the party's next fight, with the repairs that are complete by a deadline."""

import asyncio
from collections.abc import Generator
from typing import Annotated

import msgspec

from wreckoner.campaign.campaign import FORECAST_FIGHT_COUNT
from wreckoner.campaign.commands import UnitNames
from wreckoner.engine.sheet import Sheet
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.sheet_repository import SheetRepository
from wreckoner.service.simulation_jobs import SimulationJob
from wreckoner.validation.fields import describe_field
lazy from wreckoner.analysis import Simulation, simulating
lazy from wreckoner.analysis.simulation.simulator import SimulationOptions

MAX_COPY_COUNT = 50


class ForecastRequest(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    deadline: Annotated[
        str, describe_field("The time available, such as '2 days'.", role="period", max_length=200)
    ]
    count: Annotated[int, describe_field("Copies of each opposing sheet.", ge=1, le=MAX_COPY_COUNT)] = 1
    against: Annotated[
        UnitNames, describe_field("Kept enemies, saved sheets or samples to fight.", role="opponent")
    ] = []
    use_plan: Annotated[bool, describe_field("Follow the proposed plan, not the present queues.")] = True


def resolve_saved_sheets(repository: SheetRepository, names: list[str]) -> list[Sheet | str]:
    """Return `names` with each name in `repository` replaced by its sheet. Sample names are unchanged."""
    saved_sheets = repository.load_sheets()
    return [saved_sheets.get(name, name) for name in names]


async def simulate_forecast(
    session: CampaignSession, repository: SheetRepository, request: ForecastRequest
) -> Simulation:
    enemies = [name for name in request.against if name in session.status.enemies]
    sheets = resolve_saved_sheets(repository, [name for name in request.against if name not in enemies])
    encounter = await asyncio.to_thread(
        session.file.forecast_encounter,
        request.deadline,
        use_plan=request.use_plan,
        enemies=enemies,
        sheets=sheets,
        count=request.count,
    )

    def generate_reports(options: SimulationOptions) -> Generator[Simulation]:
        options["fights"] = FORECAST_FIGHT_COUNT
        return simulating(encounter, **options)

    with encounter:
        job = SimulationJob(generate_reports)
        await job.run(lambda: None)
    assert job.report is not None
    return job.report
