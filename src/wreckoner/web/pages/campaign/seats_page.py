"""The GM's page for managing campaign-scoped seats."""

from nicegui import ui

from wreckoner.service.application import Application
from wreckoner.service.campaign_seats import find_party_unit
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.web.pages.seats.page import MAX_PARTY_SIZE, render_qr_code
from wreckoner.web.ui import BasePage, UiEvent, read_asset, render_template
from wreckoner.web.ui.subscriptions import subscribe_page


class CampaignSeatsPage(BasePage):
    def __init__(self, application: Application, session: CampaignSession) -> None:
        super().__init__()
        self.application, self.session = application, session
        self.address = application.default_link_url
        ui.add_head_html(f"<script>{read_asset('pages/seats/copy.js')}</script>")
        self.region = self.create_region(
            {
                "create": lambda event: application.campaign_seats.create_seat(session, event.unit),
                "create-all": self.create_all_seats,
                "revoke": self.revoke_seat,
                "address": self.select_address,
            }
        ).classes("seats-page")
        subscribe_page(session, self.refresh_page)

    def render_page(self) -> None:
        seats = self.application.seats.list_campaign_seats(self.session.id)
        units = {seat.id: unit for seat in seats if (unit := find_party_unit(self.session, seat))}
        self.region.set_html(
            render_template(
                "pages/campaign/seats.html",
                status=self.session.status,
                seats=seats,
                units_by_seat_id=units,
                seated_ids={unit.id for unit in units.values()},
                addresses=self.application.player_urls,
                address=self.address,
                render_qr_code=render_qr_code,
                max_party_size=MAX_PARTY_SIZE,
            )
        )

    async def create_all_seats(self, _: UiEvent) -> None:
        for name in list(self.session.status.units)[:MAX_PARTY_SIZE]:
            await self.application.campaign_seats.create_seat(self.session, name)

    async def revoke_seat(self, event: UiEvent) -> None:
        if seat := self.application.seats.get_seat(event.seat):
            await self.application.revoke_seat(seat)

    def select_address(self, event: UiEvent) -> None:
        if event.value in self.application.player_urls:
            self.address = event.value
