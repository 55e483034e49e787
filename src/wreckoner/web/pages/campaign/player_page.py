"""The page of a campaign seat between fights. It renders only the seat's `PlayerCampaignStatus`."""

from contextlib import suppress

from nicegui import ui

from wreckoner.campaign import formatting
from wreckoner.errors import Refusal
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.seats import Seat
from wreckoner.web.components.unit_card import render_unit_card
from wreckoner.web.ui import HtmlRegion, create_page_layout, render_template
from wreckoner.web.ui.subscriptions import subscribe_to_changes


class CampaignPlayerPage:
    def __init__(self, session: CampaignSession, seat: Seat) -> None:
        self.session, self.seat = session, seat
        styles = ("pages/player/player.css", "pages/campaign/player.css")
        with create_page_layout(styles=styles, is_full_width=True, has_home_link=False):
            self.region = HtmlRegion().classes("stack player-campaign")
        subscribe_to_changes(session, self._handle_change)

    async def _handle_change(self) -> None:
        if self.session.id == self.seat.campaign and not self.session.storage_error:
            with suppress(Refusal):
                return await self.refresh_page()
        return ui.navigate.reload()

    async def refresh_page(self) -> None:
        status = await self.session.get_player_status(self.seat)
        self.region.set_html(
            render_template(
                "pages/campaign/player.html",
                status=status,
                is_spectator=not self.seat.unit,
                unit=status.unit,
                card=status.unit and render_unit_card(status.unit),
                formatting=formatting,
            )
        )
