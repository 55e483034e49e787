"""The read-only map routes. Responses to a player are computed from the visible units only."""

from typing import Annotated

from fastapi import FastAPI, Query, Request, Response

from wreckoner.encounter import Encounter, map_models
from wreckoner.encounter.handlers.auto import AutoPreview
from wreckoner.encounter.map_models import BlastView, Measurement, Moves
from wreckoner.encounter.views import ForbiddenError, MapResponse
from wreckoner.service.application import Application
from wreckoner.service.errors import NotFoundError
from wreckoner.web.api.encounter_routes import EncounterIdQuery, resolve_access
from wreckoner.web.api.models import create_json_response
from wreckoner.web.api.openapi import OpenApiBuilder
from wreckoner.web.api.principals import GmAccess

MAX_BLAST_RADIUS = 1_000_000
IMAGE_CACHE_CONTROL = "private, max-age=31536000, immutable"  # an image's id is its digest
LocationQuery = Annotated[str, Query(max_length=200, description="A unit's name, or a hex as COLUMN,ROW.")]


def _get_background_id(encounter: Encounter) -> str:
    battle_map = encounter.world(unit_names=()).battle_map
    return battle_map.spec.background.image if battle_map and battle_map.spec.background else ""


def add_map_routes(api: FastAPI, application: Application, spec: OpenApiBuilder) -> None:
    @api.get("/map", tags=["Map"], openapi_extra=spec.describe_route(MapResponse))
    async def get_map(request: Request, encounter: EncounterIdQuery = "") -> Response:
        """Return the terrain, the units on it and, for a player under fog, the last-seen markers."""
        access = await resolve_access(application, request, encounter)
        return create_json_response(await access.get_map())

    @api.get("/auto", tags=["Read"], openapi_extra=spec.describe_route(AutoPreview))
    async def preview_auto(
        request: Request,
        target: Annotated[str, Query(max_length=200, description="By default, the acting unit.")] = "",
        side: Annotated[str, Query(max_length=200, description="The turns of this side.")] = "",
        enemies: Annotated[bool, Query(description="The turns of every side but the party.")] = False,
        behavior: Annotated[str, Query(max_length=80, description="By default, the side's own.")] = "",
        encounter: EncounterIdQuery = "",
    ) -> Response:
        """GM only: return the plan of the command `auto` with the same fields, and change nothing."""
        access = await resolve_access(application, request, encounter)
        if not isinstance(access, GmAccess):
            raise ForbiddenError("gm_only", "The plans of automatic play are for the GM.")
        fields = {"target": target, "side": side, "enemies": enemies, "behavior": behavior or None}
        return create_json_response(
            await access.session.read_uncached(lambda opened: opened.preview_auto(**fields))
        )

    @api.get("/moves", tags=["Map"], openapi_extra=spec.describe_route(Moves))
    async def list_moves(
        request: Request,
        unit: Annotated[str, Query(max_length=200, description="By default, a player's own unit.")] = "",
        run: Annotated[bool, Query(description="Include the hexes that a run reaches.")] = False,
        mode: Annotated[str, Query(max_length=80, description="Only this way of moving, such as fly.")] = "",
        encounter: EncounterIdQuery = "",
    ) -> Response:
        """Return the cost of each other hex in which a unit can end a move."""
        access = await resolve_access(application, request, encounter)
        return create_json_response(await access.list_moves(unit, run, mode))

    @api.get("/measure", tags=["Map"], openapi_extra=spec.describe_route(Measurement))
    async def measure_line(
        request: Request, start: LocationQuery, end: LocationQuery, encounter: EncounterIdQuery = ""
    ) -> Response:
        """Return the distance, line of sight, cover and arc from `start` to `end`."""
        access = await resolve_access(application, request, encounter)
        return create_json_response(
            await access.read_state(lambda state: map_models.measure_line(state, start, end))
        )

    @api.get("/blast", tags=["Map"], openapi_extra=spec.describe_route(BlastView))
    async def get_blast(
        request: Request,
        center: LocationQuery,
        radius: Annotated[float, Query(ge=0, le=MAX_BLAST_RADIUS, description="In the map's `length_unit`.")],
        encounter: EncounterIdQuery = "",
    ) -> Response:
        """Return the hexes and the units that a blast would reach."""
        access = await resolve_access(application, request, encounter)
        return create_json_response(
            await access.read_state(lambda state: map_models.build_blast_view(state, center, radius))
        )

    @api.get("/images/{id}", tags=["Map"], openapi_extra=spec.describe_route(), response_class=Response)
    async def get_image(request: Request, id: str, encounter: EncounterIdQuery = "") -> Response:
        """Return the picture that `background.image` names. A player can read only the current map's."""
        access = await resolve_access(application, request, encounter)
        if not isinstance(access, GmAccess) and id != await access.session.read_uncached(_get_background_id):
            raise NotFoundError("image_unknown", "The map has no such picture. GET /api/map names it.")
        data, media_type = await access.session.read_uncached(lambda source: source.read_image(id))
        return Response(data, media_type=media_type, headers={"Cache-Control": IMAGE_CACHE_CONTROL})
