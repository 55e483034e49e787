"""The campaign routes. All except `/campaign` require the GM's secret."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated

import msgspec
from fastapi import FastAPI, Query, Request, Response

from wreckoner import rules
from wreckoner.analysis import Simulation
from wreckoner.campaign import Campaign, CampaignResult
from wreckoner.campaign.commands import Credits
from wreckoner.campaign.reports import CampaignStatus, PlayerCampaignStatus
from wreckoner.encounter import InputOptions
from wreckoner.engine.commands import get_command_help
from wreckoner.service.application import Application
from wreckoner.service.campaign_commands import COMMAND_TYPES
from wreckoner.service.campaign_forecast import ForecastRequest, simulate_forecast
from wreckoner.service.campaign_player import open_seat_campaign
from wreckoner.service.campaign_repository import CampaignSummary
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.errors import NotFoundError, redact_errors
from wreckoner.service.sheet_repository import SheetRepository
from wreckoner.validation.fields import describe_field
from wreckoner.web.access.middleware import get_principal
from wreckoner.web.api import models
from wreckoner.web.api.admin_routes import build_seat_link, require_gm
from wreckoner.web.api.encounter_routes import MAX_ENTRY_COUNT
from wreckoner.web.api.models import SeatLink, SeatLinks, ShortString, create_json_response
from wreckoner.web.api.openapi import OpenApiBuilder

TAG = "Campaigns"


class CampaignOptions(models.BaseCommandOptions):
    """The fields that any campaign command accepts in addition to its own."""

    based_on: Annotated[
        int | ShortString | None,
        describe_field("The `version` that you last saw, or a preview's `revision`. A stale one is refused."),
    ] = None
    preview: Annotated[
        bool, describe_field("Report the result, and change nothing. Its `revision` can be the `based_on`.")
    ] = False


class CreateCampaignRequest(msgspec.Struct, forbid_unknown_fields=True):
    rules: Annotated[ShortString, describe_field("The game's id.")]
    name: Annotated[ShortString, describe_field("The name, which the players see.")] = "Campaign"
    credits: Annotated[Credits | None, describe_field("The funds. Without them, work costs only time.")] = (
        None
    )
    rulings: Annotated[dict[ShortString, ShortString], describe_field("Values by ruling id.")] = {}


class CampaignId(msgspec.Struct):
    id: str


class CampaignList(msgspec.Struct):
    campaigns: list[CampaignSummary]


class CampaignLog(msgspec.Struct):
    entries: list[CampaignResult]


class CampaignSeatRequest(msgspec.Struct, forbid_unknown_fields=True):
    unit: Annotated[ShortString, describe_field("The unit to play. With none, it is a spectator's link.")] = (
        ""
    )


async def _open_session(application: Application, request: Request, id: str) -> CampaignSession:
    require_gm(request)
    session = application.campaigns.open_session(id)
    await session.refresh_status()
    return application.campaigns.open_session(id)  # Raises if another campaign has replaced the file.


def _create_command_handler(application: Application, name: str) -> Callable[..., Awaitable[Response]]:
    async def run_command(request: Request, id: str) -> Response:
        session = await _open_session(application, request, id)
        body = await models.read_json_body(request)
        options = models.pop_command_options(body, CampaignOptions)
        result = await session.run_command(
            {**body, "command": name},
            InputOptions(dice=options.dice),
            id=options.id,
            based_on=options.based_on,
            preview=options.preview,
        )
        return create_json_response(result)

    return run_command


def add_campaign_routes(api: FastAPI, application: Application, spec: OpenApiBuilder) -> None:
    campaigns = application.campaigns

    @api.get("/campaign", tags=[TAG], openapi_extra=spec.describe_route(PlayerCampaignStatus))
    async def get_player_campaign(request: Request) -> Response:
        """For a player: return their unit, its repairs and the party's funds."""
        seat = next((seat for seat in get_principal(request.scope).seats if seat.campaign), None)
        if seat is None:
            raise NotFoundError("seat_without_campaign", "This link is not a player's link of a campaign.")
        session = await open_seat_campaign(application, seat)
        with redact_errors():
            return create_json_response(await session.get_player_status(seat))

    @api.get("/campaigns", tags=[TAG], openapi_extra=spec.describe_route(CampaignList))
    async def list_campaigns(request: Request) -> Response:
        """List the saved campaigns."""
        require_gm(request)
        return create_json_response(CampaignList(await asyncio.to_thread(campaigns.list_summaries)))

    @api.post(
        "/campaigns",
        tags=[TAG],
        openapi_extra=spec.describe_route(CampaignId, request_type=CreateCampaignRequest),
    )
    async def create_campaign(request: Request) -> Response:
        """Start a campaign."""
        require_gm(request)
        new = models.convert_body(await models.read_json_body(request), CreateCampaignRequest)
        campaign = Campaign.new(new.rules, name=new.name, credits=new.credits, rulings=new.rulings)
        return create_json_response(CampaignId(campaigns.save_file(new.name, campaign).id))

    @api.get("/campaigns/{id}", tags=[TAG], openapi_extra=spec.describe_route(CampaignStatus))
    async def get_campaign_status(request: Request, id: str) -> Response:
        """Return the roster, the workshop, the stores, the ledger and the fights."""
        return create_json_response((await _open_session(application, request, id)).status)

    @api.get("/campaigns/{id}/log", tags=[TAG], openapi_extra=spec.describe_route(CampaignLog))
    async def get_campaign_log(
        request: Request,
        id: str,
        last: Annotated[int, Query(ge=1, le=MAX_ENTRY_COUNT, description="The number of entries.")] = 100,
    ) -> Response:
        """Return the most recent log entries, oldest first."""
        session = await _open_session(application, request, id)
        return create_json_response(
            CampaignLog(await session.read_uncached(lambda file: file.log(last=last)))
        )

    @api.get(
        "/campaigns/{id}/ledger", tags=[TAG], openapi_extra=spec.describe_route(), response_class=Response
    )
    async def export_ledger(request: Request, id: str) -> Response:
        """Return the ledger as CSV."""
        session = await _open_session(application, request, id)
        return Response(await session.read_uncached(Campaign.export_ledger), media_type="text/csv")

    @api.post(
        "/campaigns/{id}/forecast",
        tags=[TAG],
        openapi_extra=spec.describe_route(Simulation, request_type=ForecastRequest),
    )
    async def forecast_fight(request: Request, id: str) -> Response:
        """Simulate a fight of the party as it will be at a deadline. Nothing changes."""
        session = await _open_session(application, request, id)
        forecast = models.convert_body(await models.read_json_body(request), ForecastRequest)
        sheets = SheetRepository(application.data_directory, session.game)
        return create_json_response(await simulate_forecast(session, sheets, forecast))

    @api.get("/campaigns/{id}/seats", tags=[TAG], openapi_extra=spec.describe_route(SeatLinks))
    async def list_campaign_seats(request: Request, id: str) -> Response:
        """List the links that last the whole campaign."""
        seats = application.seats.list_campaign_seats((await _open_session(application, request, id)).id)
        return create_json_response(SeatLinks([build_seat_link(application, seat) for seat in seats]))

    @api.post(
        "/campaigns/{id}/seats",
        tags=[TAG],
        openapi_extra=spec.describe_route(SeatLink, request_type=CampaignSeatRequest),
    )
    async def create_campaign_seat(request: Request, id: str) -> Response:
        """Create a link that follows a unit into each fight, or return the existing one."""
        session = await _open_session(application, request, id)
        requested = models.convert_body(await models.read_json_body(request), CampaignSeatRequest)
        seat = await application.campaign_seats.create_seat(session, requested.unit)
        return create_json_response(build_seat_link(application, seat))

    for name, command_type in COMMAND_TYPES.items():
        api.post(
            f"/campaigns/{{id}}/commands/{name}",
            name=f"campaign {name}",
            tags=["Campaign commands"],
            description=get_command_help(command_type)[0],
            openapi_extra=spec.describe_command(
                {command_type: list(rules.list_game_ids())}, CampaignResult, options_type=CampaignOptions
            ),
        )(_create_command_handler(application, name))
