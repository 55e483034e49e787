"""The page for a player's phone or a spectator's TV. It renders only the seat's `PlayerView`."""

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from nicegui import ui

from wreckoner.errors import Refusal
from wreckoner.service.application import Application
from wreckoner.service.campaign_player import open_seat_campaign
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.errors import LINK_REVOKED_MESSAGE, redact_errors
from wreckoner.service.player_session import PlayerSession
from wreckoner.service.seats import Seat
from wreckoner.web.access import rate_limits, sockets
from wreckoner.web.access.middleware import render_error_page
from wreckoner.web.pages.campaign.player_page import CampaignPlayerPage
from wreckoner.web.pages.player.page import PlayerPage
from wreckoner.web.ui import format_error
from wreckoner.web.ui.subscriptions import subscribe_to_changes

RECONNECT_TIMEOUT_SECONDS = 10  # a page that is disconnected for longer reloads
PAGE_LIMIT_MESSAGE = (
    f"This link is open on {rate_limits.MAX_SEAT_PAGE_COUNT} screens, which is the limit. Close one of them."
)


def _reserve_page_slot(seat: Seat) -> bool:
    clients = sockets.list_seat_clients(seat)
    idle_clients = [client for client in clients if not client.has_socket_connection]
    if len(clients) >= rate_limits.MAX_SEAT_PAGE_COUNT and idle_clients:
        idle_clients[0].delete()
    return len(clients) < rate_limits.MAX_SEAT_PAGE_COUNT or bool(idle_clients)


def _register_page(request: Request, seat: Seat) -> Response | None:
    """Register the requested page for `seat`, or return an error page if its page limit is exceeded."""
    if not _reserve_page_slot(seat):
        return HTMLResponse(render_error_page(PAGE_LIMIT_MESSAGE, should_retry=True), 429)
    request.scope[sockets.SEAT_SCOPE_KEY] = seat
    return None


async def _render_campaign_page(request: Request, session: CampaignSession, seat: Seat) -> Response | None:
    if response := _register_page(request, seat):
        return response
    await CampaignPlayerPage(session, seat).refresh_page()
    return None


async def _render_page(request: Request, player_session: PlayerSession) -> Response | None:
    await player_session.refresh_status()
    view = await player_session.get_view()
    if response := _register_page(request, player_session.seat):
        return response

    unit_name = player_session.seat.unit  # shown in the page's title and top bar

    def reload_if_outdated() -> None:
        if player_session.session.storage_error or player_session.seat.unit != unit_name:
            ui.navigate.reload()

    subscribe_to_changes(player_session.session, reload_if_outdated)
    await PlayerPage(player_session, view).refresh_page()
    return None


def register_routes(application: Application) -> None:
    @ui.page("/play/{id}", reconnect_timeout=RECONNECT_TIMEOUT_SECONDS, response_timeout=30)
    async def show_player_page(request: Request, id: str) -> Response | None:
        if (seat := application.seats.get_seat(id)) is None:
            return HTMLResponse(render_error_page(LINK_REVOKED_MESSAGE), 404)
        try:
            with redact_errors():
                if seat.campaign and not seat.encounter:
                    campaign = await open_seat_campaign(application, seat)  # This may move the seat.
                    if not seat.encounter:
                        return await _render_campaign_page(request, campaign, seat)
                return await _render_page(request, PlayerSession(application, seat))
        except Refusal as refusal:
            # The page keeps retrying, so it returns to the fight once that is opened or restored.
            return HTMLResponse(render_error_page(format_error(refusal), should_retry=True), 404)
