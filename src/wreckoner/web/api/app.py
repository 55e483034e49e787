"""The API's FastAPI application: its routes, error handler and OpenAPI document."""

from functools import cache
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.utils import get_openapi
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.exceptions import HTTPException

from wreckoner.campaign.campaign import CampaignNotFoundError
from wreckoner.encounter.storage.database import EncounterNotFoundError
from wreckoner.encounter.views import ForbiddenError
from wreckoner.errors import Message, Refusal, ValidationError, VersionConflictError
from wreckoner.service.application import Application
from wreckoner.service.errors import NotFoundError, RateLimitError, build_error_response, redact_error
from wreckoner.web.access.middleware import get_principal
from wreckoner.web.api import docs_page
from wreckoner.web.api.admin_routes import add_admin_routes
from wreckoner.web.api.campaign_routes import add_campaign_routes
from wreckoner.web.api.encounter_routes import add_encounter_routes
from wreckoner.web.api.map_routes import add_map_routes
from wreckoner.web.api.models import MalformedRequestError, create_json_response
from wreckoner.web.api.openapi import Json, OpenApiBuilder

STATUS_CODES_BY_ERROR = {
    MalformedRequestError: 400,
    ForbiddenError: 403,
    NotFoundError: 404,
    EncounterNotFoundError: 404,
    CampaignNotFoundError: 404,
    VersionConflictError: 409,
    RateLimitError: 429,
    Refusal: 422,
}
API_DESCRIPTION = (
    "Send the secret of the GM's link, or of a player's, as a bearer token. "
    "Each has its own view and permissions. A refusal has `error`, `code` and `parameters`."
)


async def _handle_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        message = Message("route_unknown", "{reason}. See /api/docs for the routes.", reason=error.detail)
        response = create_json_response(build_error_response(message), error.status_code)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, RequestValidationError):
        error = ValidationError(
            [
                Message("query_invalid", "{name}: {reason}.", name=detail["loc"][-1], reason=detail["msg"])
                for detail in error.errors()
            ]
        )
    refusal = (
        error if isinstance(error, Refusal) and get_principal(request.scope).is_gm else redact_error(error)
    )
    status = next(
        code for error_type, code in STATUS_CODES_BY_ERROR.items() if isinstance(refusal, error_type)
    )
    return create_json_response(build_error_response(refusal), status)


def create_api(application: Application) -> FastAPI:
    api, spec = FastAPI(openapi_url=None, redirect_slashes=False), OpenApiBuilder()
    for error_type in (Refusal, HTTPException, RequestValidationError):
        api.add_exception_handler(error_type, _handle_error)
    add_encounter_routes(api, application, spec)
    add_map_routes(api, application, spec)
    add_admin_routes(api, application, spec)
    add_campaign_routes(api, application, spec)

    @cache
    def build_document() -> Json:
        schemas = spec.resolve_schemas()
        document = get_openapi(
            title="Wreckoner", version=version("wreckoner"), description=API_DESCRIPTION, routes=api.routes
        )
        security_schemes = {"secret": {"type": "http", "scheme": "bearer"}}
        document["components"] = {"schemas": schemas, "securitySchemes": security_schemes}
        return {**document, "servers": [{"url": "/api"}], "security": [{"secret": []}]}

    @cache
    def render_docs() -> str:
        return docs_page.render_docs_page(build_document())

    @api.get("/openapi.json", include_in_schema=False)
    async def get_openapi_json() -> Response:
        return create_json_response(build_document())

    @api.get("/docs", include_in_schema=False)
    async def get_docs() -> Response:
        return HTMLResponse(render_docs())

    @api.get("/", include_in_schema=False)
    async def redirect_to_docs() -> Response:
        return RedirectResponse("/api/docs")

    return api
