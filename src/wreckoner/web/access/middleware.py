"""Authenticates and authorizes every request and socket before it reaches a page or route."""

import re
from collections import defaultdict
from typing import NamedTuple
from urllib.parse import quote, urlencode

import msgspec
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wreckoner.errors import Refusal
from wreckoner.service.errors import LINK_REVOKED_MESSAGE, build_error_response
from wreckoner.service.seats import Seat, SeatRepository, is_secret_equal
from wreckoner.web.access import rate_limits
from wreckoner.web.access.addresses import ServerAddresses
from wreckoner.web.ui import read_asset, render_template

PRINCIPAL_SCOPE_KEY = "wreckoner.principal"
SECRET_PARAMETER = "secret"
COOKIE_PREFIX = "wreckoner-"
COOKIE_MAX_AGE_SECONDS = 90 * 24 * 3600
# Static files and the socket endpoint, which every page needs and which hold no encounter data.
SHARED_PATH_PATTERN = re.compile(
    r"/_nicegui/[0-9][^/]*/(static|components|libraries|esm)/.+|/_nicegui_ws/.*|/favicon\.ico"
)
SECURITY_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MISSING_TOKEN_MESSAGE = "This needs a valid link. Send the link's secret as a bearer token."
MISSING_LINK_MESSAGE = (
    "This needs a valid link. Players: ask the GM for yours. "
    "GM: use the one that the server printed when it last started."
)


class Principal(NamedTuple):
    """The sender of a request. One browser can hold the secrets of the GM and of several seats."""

    is_gm: bool
    seats: list[Seat]
    token_bucket: rate_limits.TokenBucket


class RequestRejectedError(Refusal):
    """A request that `AuthMiddleware` answers with the HTTP `status`, and does not forward."""

    def __init__(self, status: int, code: str, template: str, /, **parameters: object) -> None:
        super().__init__(code, template, **parameters)
        self.status = status


def get_principal(scope: Scope) -> Principal:
    principal: Principal = scope[PRINCIPAL_SCOPE_KEY]
    return principal


class AuthMiddleware:
    def __init__(self, app: ASGIApp, secret: str, seats: SeatRepository, addresses: ServerAddresses) -> None:
        self.app, self.secret, self.seats, self.addresses = app, secret, seats, addresses
        self._token_buckets: dict[str, rate_limits.TokenBucket] = defaultdict(
            lambda: rate_limits.TokenBucket(rate_limits.SEAT_RATE)
        )
        self._token_buckets[""] = rate_limits.TokenBucket(rate_limits.GM_RATE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        request, cookie = HTTPConnection(scope), ""

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
                if cookie:
                    headers.append("Set-Cookie", cookie)
            await send(message)

        handler: ASGIApp
        try:
            self._check_host_and_origin(request)
            link_principal = self._find_principal([request.query_params.get(SECRET_PARAMETER, "")])
            principal = scope[PRINCIPAL_SCOPE_KEY] = self._authenticate_request(request, link_principal)
            cookie = self._build_cookie(request, link_principal) if link_principal else ""
            handler = _get_redirect(request, principal) or self.app
            if handler is self.app:
                _authorize_path(request, principal)
            _check_limits(request, principal)
        except RequestRejectedError as error:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": 1008})
                return
            handler = _create_rejection_response(request, error)
        await handler(scope, receive, send_with_headers)

    def _check_host_and_origin(self, request: HTTPConnection) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self.addresses.is_allowed_host(host):
            raise RequestRejectedError(
                403,
                "host_not_allowed",
                "This server does not accept that host name. For a tunnel, start it with --tunnel.",
            )
        if origin is not None and not self.addresses.is_allowed_origin(origin, host):
            raise RequestRejectedError(
                403, "origin_not_allowed", "Pages of other sites cannot use this server. Open its own link."
            )

    def _find_principal(self, secrets: list[str]) -> Principal | None:
        if any(is_secret_equal(secret, self.secret) for secret in secrets):
            return Principal(True, [], self._token_buckets[""])
        seats = [seat for secret in secrets if (seat := self.seats.find_by_secret(secret))]
        return Principal(False, seats, self._token_buckets[seats[0].id]) if seats else None

    def _authenticate_request(self, request: HTTPConnection, link_principal: Principal | None) -> Principal:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            principal = self._find_principal([token.strip()])
        else:
            cookie_secrets = [
                value for name, value in request.cookies.items() if name.startswith(COOKIE_PREFIX)
            ]
            principal = link_principal or self._find_principal(cookie_secrets)
        if principal is None:
            raise _create_authentication_error(request)
        return principal

    def _build_cookie(self, request: HTTPConnection, link_principal: Principal) -> str:
        # Cookies are not scoped by port, so each server and each seat has its own cookie name.
        if link_principal.is_gm:
            cookie = f"{COOKIE_PREFIX}{self.addresses.port}={self.secret}"
        else:
            seat = link_principal.seats[0]
            cookie = f"{COOKIE_PREFIX}{seat.id}={seat.secret}; Max-Age={COOKIE_MAX_AGE_SECONDS}"
        is_secure = f"https://{request.headers['host'].lower()}" == self.addresses.tunnel_origin
        # SameSite=Strict would omit the cookie when the link is opened from a chat or camera app.
        return f"{cookie}; Path=/; HttpOnly; SameSite=Lax{'; Secure' * is_secure}"


def _create_authentication_error(request: HTTPConnection) -> RequestRejectedError:
    path = request.scope["path"]
    if path.startswith("/play/"):
        return RequestRejectedError(401, "link_revoked", LINK_REVOKED_MESSAGE)
    template = MISSING_TOKEN_MESSAGE if _is_api_path(path) else MISSING_LINK_MESSAGE
    return RequestRejectedError(401, "secret_invalid", template)


def _is_page_request(request: HTTPConnection) -> bool:
    return request.scope.get("method") == "GET" and "text/html" in request.headers.get("accept", "")


def _get_redirect(request: HTTPConnection, principal: Principal) -> Response | None:
    """Return a redirect that removes the secret from a page URL, or maps `/` to a player's page.

    The secret is also removed from the request's query string, so that no later handler logs it.
    """
    scope = request.scope
    if SECRET_PARAMETER in request.query_params:
        query = urlencode(
            [pair for pair in request.query_params.multi_items() if pair[0] != SECRET_PARAMETER]
        )
        scope["query_string"] = query.encode()
        if _is_page_request(request):
            return RedirectResponse(f"/{quote(scope['path'].lstrip('/'))}{'?' * bool(query)}{query}", 303)
    if scope["path"] == "/" and not principal.is_gm and _is_page_request(request):
        return RedirectResponse(max(principal.seats, key=lambda seat: seat.created_at).page_path, 303)
    return None


def _is_api_path(path: str) -> bool:
    return path == "/api" or path.startswith("/api/")


def _authorize_path(request: HTTPConnection, principal: Principal) -> None:
    path = request.scope["path"]
    if not (
        principal.is_gm
        or _is_api_path(path)
        or SHARED_PATH_PATTERN.fullmatch(path)
        or path in (seat.page_path for seat in principal.seats)
    ):
        raise RequestRejectedError(
            403, "path_forbidden", "Your link does not open that. Use the link that the GM last gave you."
        )


def _check_limits(request: HTTPConnection, principal: Principal) -> None:
    path, length = request.scope["path"], request.headers.get("content-length", "0")
    token_cost = rate_limits.LIGHT_REQUEST_COST if SHARED_PATH_PATTERN.fullmatch(path) else 1
    if not principal.token_bucket.consume_tokens(token_cost):
        raise RequestRejectedError(429, "rate_limited", rate_limits.RATE_LIMIT_MESSAGE)
    if "transfer-encoding" in request.headers or not re.fullmatch("[0-9]{1,18}", length):
        raise RequestRejectedError(
            411, "length_required", "The request has no declared length. Send a Content-Length header."
        )
    if not principal.is_gm:
        max_bytes = rate_limits.MAX_SEAT_REQUEST_BYTES
    elif _is_api_path(path):
        max_bytes = rate_limits.MAX_API_REQUEST_BYTES
    else:
        max_bytes = rate_limits.MAX_UPLOAD_REQUEST_BYTES
    if int(length) > max_bytes:
        raise RequestRejectedError(
            413,
            "request_too_large",
            "That request is over the limit of {limit}. Send less data.",
            limit=rate_limits.format_byte_size(max_bytes),
        )


def _create_rejection_response(request: HTTPConnection, error: RequestRejectedError) -> Response:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(error.status)
    if _is_page_request(request):
        return HTMLResponse(
            render_error_page(str(error), should_retry=error.status == 429), error.status, headers
        )
    return JSONResponse(msgspec.to_builtins(build_error_response(error)), error.status, headers)


def render_error_page(reason: str, should_retry: bool = False) -> str:
    """Return a self-contained HTML page that displays `reason`. `should_retry` enables periodic reloads."""
    return render_template(
        "access/closed.html", reason=reason, should_retry=should_retry, css=read_asset("ui/theme.css")
    )
