"""The routes that the GM and the players share."""

from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response
from fastapi.responses import StreamingResponse

from wreckoner import rules
from wreckoner.analysis import Odds
from wreckoner.encounter import Result, Status
from wreckoner.encounter.views import ForbiddenError, PlayerResult
from wreckoner.engine.commands import get_command_help
from wreckoner.errors import Refusal
from wreckoner.service.application import Application
from wreckoner.service.errors import NotFoundError, RateLimitError
from wreckoner.service.player_session import PlayerOdds, PlayerSession
from wreckoner.web.access import rate_limits
from wreckoner.web.access.middleware import get_principal
from wreckoner.web.api import event_stream, models
from wreckoner.web.api.models import LogResponse, PlayerLogResponse, create_json_response
from wreckoner.web.api.openapi import OpenApiBuilder, PlayerStatusSchema, collect_command_variants
from wreckoner.web.api.principals import GmAccess, PlayerAccess

MAX_ENTRY_COUNT = 10_000
MAX_QUERY_INTEGER = 2**62
EncounterIdQuery = Annotated[
    str, Query(description="GM only: an encounter's id. Default: the current encounter.")
]


async def resolve_access(
    application: Application, request: Request, encounter: str
) -> GmAccess | PlayerAccess:
    principal = get_principal(request.scope)
    access: GmAccess | PlayerAccess
    if not principal.is_gm:
        seats = [seat for seat in principal.seats if encounter in ("", seat.encounter)]
        if not seats:
            raise ForbiddenError(
                "encounter_forbidden", "A player's link opens one encounter only. Omit `encounter`."
            )
        access = PlayerAccess(PlayerSession(application, seats[0]))
    elif (
        session := application.encounters.open_session(encounter)
        if encounter
        else application.current_session
    ):
        access = GmAccess(session, application.odds_worker)
    else:
        raise NotFoundError(
            "no_current_encounter",
            "No encounter is open. Open one in the browser, or choose one with PUT /api/current.",
        )
    await access.refresh_status()
    if encounter not in ("", access.session.id):
        raise NotFoundError(
            "encounter_replaced",
            "Another encounter has replaced that one's file. GET /api/encounters lists them.",
        )
    return access


def _create_command_handler(application: Application, name: str) -> Callable[..., Awaitable[Response]]:
    async def run_command(request: Request, encounter: EncounterIdQuery = "") -> Response:
        body = await models.read_json_body(request)
        access = await resolve_access(application, request, encounter)
        options = models.pop_command_options(body, models.CommandOptions)
        if name == "answer" and options.based_on is None:
            raise Refusal(
                "based_on_required",
                "An answer needs `based_on`, so that it cannot be applied to a later question. "
                "Send the `version` that came with the question.",
            )
        return create_json_response(await access.run_command({**body, "command": name}, options))

    return run_command


def _create_odds_handler(application: Application, name: str) -> Callable[..., Awaitable[Response]]:
    async def compute_odds(request: Request, encounter: EncounterIdQuery = "") -> Response:
        body = await models.read_json_body(request)
        access = await resolve_access(application, request, encounter)
        return create_json_response(await access.compute_odds({**body, "command": name}))

    return compute_odds


def add_encounter_routes(api: FastAPI, application: Application, spec: OpenApiBuilder) -> None:
    stream_counts: Counter[str] = Counter()

    @api.get("/status", tags=["Read"], openapi_extra=spec.describe_route(Status, PlayerStatusSchema))
    async def get_status(request: Request, encounter: EncounterIdQuery = "") -> Response:
        """Return the state of the encounter, including any pending question."""
        access = await resolve_access(application, request, encounter)
        return create_json_response(await access.get_status())

    @api.get("/log", tags=["Read"], openapi_extra=spec.describe_route(LogResponse, PlayerLogResponse))
    async def get_log(
        request: Request,
        encounter: EncounterIdQuery = "",
        last: Annotated[
            int, Query(ge=1, le=MAX_ENTRY_COUNT, description="The number of most recent entries.")
        ] = 100,
        after: Annotated[
            int, Query(ge=0, le=MAX_QUERY_INTEGER, description="GM only: entries with a higher number.")
        ] = 0,
        round: Annotated[
            int, Query(ge=0, le=MAX_QUERY_INTEGER, description="Only the entries of this round.")
        ] = 0,
    ) -> Response:
        """Return log entries, oldest first."""
        access = await resolve_access(application, request, encounter)
        return create_json_response(await access.get_log(last, after, round or None))

    @api.get("/events", tags=["Read"], openapi_extra=spec.describe_route(), response_class=StreamingResponse)
    async def stream_events(request: Request, encounter: EncounterIdQuery = "") -> Response:
        """Server-sent events: `status` at once, and after each change any new `entry` and then `status`."""
        access = await resolve_access(application, request, encounter)
        seat_id = access.player_session.seat.id if isinstance(access, PlayerAccess) else ""
        if seat_id and stream_counts[seat_id] >= rate_limits.MAX_SEAT_STREAM_COUNT:
            raise RateLimitError(
                "too_many_streams",
                "This link has {max_count} streams open, which is the limit. Close one.",
                max_count=rate_limits.MAX_SEAT_STREAM_COUNT,
            )

        async def iter_counted_events() -> AsyncIterator[bytes]:
            stream_counts[seat_id] += 1
            try:
                async for chunk in event_stream.iter_events(access):
                    yield chunk
            finally:
                stream_counts[seat_id] -= 1

        return StreamingResponse(
            iter_counted_events(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"}
        )

    for name, variants in collect_command_variants().items():
        api.post(
            f"/commands/{name}",
            name=name,
            tags=["Commands"],
            description=get_command_help(next(iter(variants)))[0],
            openapi_extra=spec.describe_command(variants, Result, PlayerResult),
        )(_create_command_handler(application, name))
        if plannable_variants := {
            command_type: game_ids
            for command_type, game_ids in variants.items()
            if command_type in rules.load_game(game_ids[0]).plans
        }:
            api.post(
                f"/odds/{name}",
                name=f"odds of {name}",
                tags=["Odds"],
                description=f"The odds of that {name}. Nothing changes.",
                openapi_extra=spec.describe_command(plannable_variants, Odds, PlayerOdds, options_type=None),
            )(_create_odds_handler(application, name))
