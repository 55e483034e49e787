"""GM-only routes, for encounters and seats."""

import asyncio

from fastapi import FastAPI, Request, Response

from wreckoner.encounter.views import ForbiddenError
from wreckoner.service.application import Application
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.errors import NotFoundError
from wreckoner.service.seats import Seat
from wreckoner.web.access.middleware import get_principal
from wreckoner.web.api import models
from wreckoner.web.api.encounter_routes import EncounterIdQuery, resolve_access
from wreckoner.web.api.models import (
    EncounterList,
    EncounterSelection,
    SeatLink,
    SeatLinks,
    SeatRequest,
    create_json_response,
)
from wreckoner.web.api.openapi import OpenApiBuilder

TAGS = ["For the GM"]


def require_gm(request: Request) -> None:
    if not get_principal(request.scope).is_gm:
        raise ForbiddenError("gm_only", "Only the GM can use this route. Send the secret of the GM's link.")


def build_seat_link(application: Application, seat: Seat) -> SeatLink:
    return SeatLink(seat.id, seat.unit, seat.side, seat.secret, seat.build_link(application.default_link_url))


def add_admin_routes(api: FastAPI, application: Application, spec: OpenApiBuilder) -> None:
    async def get_gm_session(request: Request, encounter: str) -> EncounterSession:
        require_gm(request)
        return (await resolve_access(application, request, encounter)).session

    def get_seat(seat_id: str) -> Seat:
        if (seat := application.seats.get_seat(seat_id)) is None:
            raise NotFoundError("seat_unknown", "There is no such seat. GET /api/seats lists them.")
        return seat

    @api.get("/encounters", tags=[*TAGS], openapi_extra=spec.describe_route(EncounterList))
    async def list_encounters(request: Request) -> Response:
        """List the saved encounters, and the id of the current one."""
        require_gm(request)
        await application.encounters.refresh_sessions()
        current_session = application.current_session
        current_id = current_session.id if current_session and not current_session.storage_error else None
        return create_json_response(
            EncounterList(current_id, await asyncio.to_thread(application.encounters.list_summaries))
        )

    @api.put(
        "/current",
        tags=[*TAGS],
        openapi_extra=spec.describe_route(EncounterSelection, request_type=EncounterSelection),
    )
    async def set_current_encounter(request: Request) -> Response:
        """Select the encounter for requests that have no `encounter` parameter."""
        require_gm(request)
        selection = models.convert_body(await models.read_json_body(request), EncounterSelection)
        application.current_session = application.encounters.open_session(selection.encounter)
        return create_json_response(selection)

    @api.get("/seats", tags=[*TAGS], openapi_extra=spec.describe_route(SeatLinks))
    async def list_seats(request: Request, encounter: EncounterIdQuery = "") -> Response:
        """List the players' and spectators' links."""
        seats = application.seats.list_seats((await get_gm_session(request, encounter)).id)
        return create_json_response(SeatLinks([build_seat_link(application, seat) for seat in seats]))

    @api.post("/seats", tags=[*TAGS], openapi_extra=spec.describe_route(SeatLink, request_type=SeatRequest))
    async def create_seat(request: Request, encounter: EncounterIdQuery = "") -> Response:
        """Create a link for a unit or a spectator, or return the existing one."""
        session = await get_gm_session(request, encounter)
        requested = models.convert_body(await models.read_json_body(request), SeatRequest)
        return create_json_response(
            build_seat_link(application, application.create_seat(session, requested.unit, requested.side))
        )

    @api.post("/seats/{id}/move", tags=[*TAGS], openapi_extra=spec.describe_route(SeatLink))
    async def move_seat(request: Request, id: str, encounter: EncounterIdQuery = "") -> Response:
        """Move a link from another encounter to this one. Its pages follow."""
        session, seat = await get_gm_session(request, encounter), get_seat(id)
        if seat.encounter != session.id:
            await application.transfer_seats(session, [seat])
        return create_json_response(build_seat_link(application, seat))

    @api.delete("/seats/{id}", tags=[*TAGS], openapi_extra=spec.describe_route(SeatLink))
    async def revoke_seat(request: Request, id: str) -> Response:
        """Revoke a link. Its pages and streams close at once."""
        require_gm(request)
        seat = get_seat(id)
        await application.revoke_seat(seat)
        return create_json_response(build_seat_link(application, seat))
