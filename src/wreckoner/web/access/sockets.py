"""Authorizes socket messages by NiceGUI client id. A seat may address only its own clients."""

import asyncio
import inspect
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs

import msgspec
from nicegui import Client, core

from wreckoner.service.seats import Seat, SeatRepository
from wreckoner.web.access import rate_limits
from wreckoner.web.access.middleware import Principal, get_principal

SEAT_SCOPE_KEY = "wreckoner.seat"  # in the scope of the request for a player's page
# Other events, such as `log`, which writes to the server's log, are accepted from the GM only.
ALLOWED_SEAT_EVENTS = ("connect", "handshake", "event", "ack")
PING_INTERVAL_SECONDS = 5
PING_TIMEOUT_SECONDS = 40  # A slow browser cannot answer a ping while it renders.
RELOAD_SCRIPT = "location.reload()"


def configure_heartbeat() -> None:
    """Replace the ping timing that NiceGUI sets at startup, whose default timeout is 2 seconds."""
    core.sio.eio.ping_interval, core.sio.eio.ping_timeout = PING_INTERVAL_SECONDS, PING_TIMEOUT_SECONDS


def list_seat_clients(seat: Seat) -> list[Client]:
    return [client for client in Client.instances.values() if _get_client_seat(client) is seat]


def _get_client_seat(client: Client | None) -> Seat | None:
    try:
        return client.request.scope.get(SEAT_SCOPE_KEY) if client else None
    except RuntimeError:  # The client was not created by a request.
        return None


async def disconnect_seat(seat: Seat) -> None:
    """Reload each page of the revoked `seat`, to display the revocation error, and close its socket."""
    socket_ids: list[str] = []
    for client in list_seat_clients(seat):
        socket_ids += [sid for sid, _ in core.sio.manager.get_participants("/", client.id)]
        client.delete()
    for sid in socket_ids:
        await core.sio.emit("run_javascript", {"code": RELOAD_SCRIPT}, to=sid)
    await asyncio.gather(*map(_disconnect_socket, socket_ids))


def reload_pages(seat: Seat) -> None:
    for client in list_seat_clients(seat):
        client.run_javascript(RELOAD_SCRIPT)


async def _disconnect_socket(sid: str) -> None:
    """Close the transport of `sid`. The browser reconnects, and reloads if its client or secret is stale."""
    if transport := core.sio.manager.eio_sid_from_sid(sid, "/"):
        await core.sio.eio.disconnect(transport)


def _is_message_allowed(seats: SeatRepository, principal: Principal, event_name: str, message: Any) -> bool:
    if event_name not in ALLOWED_SEAT_EVENTS or not isinstance(message, dict):
        return False
    seat = _get_client_seat(Client.instances.get(str(message.get("client_id"))))
    return seat is not None and seat in principal.seats and seats.has_seat(seat)


def _is_within_limits(principal: Principal, message: Any) -> bool:
    if len(msgspec.json.encode(message)) > rate_limits.MAX_SEAT_REQUEST_BYTES:
        return False
    return principal.token_bucket.consume_tokens(rate_limits.LIGHT_REQUEST_COST)


def _wrap_handler(seats: SeatRepository, event_name: str, handler: Callable[..., Any]) -> Callable[..., Any]:
    async def handle_message(sid: str, message: Any = None, *args: Any) -> Any:
        environ = core.sio.get_environ(sid)
        if not environ:
            return False
        principal = get_principal(environ["asgi.scope"])
        if not principal.is_gm:
            payload = message
            if event_name == "connect":
                payload = {key: values[0] for key, values in parse_qs(environ["QUERY_STRING"]).items()}
                # NiceGUI rejects a deleted client with an error that makes the browser reload.
                if (
                    payload.get("client_id") not in Client.instances
                    and payload.get("implicit_handshake") == "true"
                ):
                    return await handler(sid, message, *args)
            elif not _is_within_limits(principal, message):
                return await _disconnect_socket(sid)
            if not _is_message_allowed(seats, principal, event_name, payload):
                return False
        result = handler(sid, message, *args)
        return await result if inspect.isawaitable(result) else result

    return handle_message


def install_socket_authorization(seats: SeatRepository) -> None:
    for event_name, handler in list(core.sio.handlers["/"].items()):
        if event_name != "disconnect":
            core.sio.on(event_name, _wrap_handler(seats, event_name, handler))
