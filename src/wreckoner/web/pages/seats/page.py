"""Shows each link with its QR code, and sets the visibility of each unit."""

from functools import lru_cache

import segno
from markupsafe import Markup
from nicegui import ui

from wreckoner.errors import Refusal
from wreckoner.service.application import Application
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.web.components.unit_card import group_units_by_side
from wreckoner.web.ui import HtmlRegion, Notification, UiEvent, read_asset, render_template
from wreckoner.web.ui.subscriptions import subscribe_page

MAX_PARTY_SIZE = 12  # a larger side has no "Give all" button
FIELDS_BY_VISIBILITY = {
    "hidden": {"hidden": "yes"},
    "partial": {"hidden": "no", "revealed": "no"},
    "revealed": {"hidden": "no", "revealed": "yes"},
}


@lru_cache(maxsize=64)
def render_qr_code(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, border=3, dark="#000", light="#fff"))


class SeatsPage:
    def __init__(self, application: Application, session: EncounterSession) -> None:
        self.application, self.session = application, session
        self.address = application.default_link_url
        self._refusal_count = 0  # part of each checkbox's key, so that a refusal resets the checkbox
        ui.add_head_html(f"<script>{read_asset('pages/seats/copy.js')}</script>")
        self.notice = Notification()
        self.region = HtmlRegion(on_event=self._handle_ui_event).classes("seats-page")
        self.refresh_page()
        subscribe_page(session, self.refresh_page)

    def refresh_page(self) -> None:
        status, seats = self.session.status, self.application.seats.list_seats(self.session.id)
        units_by_seat_id = {seat.id: unit for seat in seats if (unit := seat.find_unit(status))}
        seated_sides = {unit.side for unit in units_by_seat_id.values()}
        transferable_seats = self.application.find_transferable_seats(self.session)
        self.region.set_html(
            render_template(
                "pages/seats/page.html",
                status=status,
                seats=seats,
                units_by_seat_id=units_by_seat_id,
                seated_ids={unit.id for unit in units_by_seat_id.values()},
                sides=group_units_by_side(self.session),
                party_seats=self.application.find_party_seats(self.session),
                transferable_seats=transferable_seats,
                encounter_names=self.application.encounters.get_names() if transferable_seats else {},
                visible_sides=seated_sides | {seat.side for seat in seats},
                addresses=self.application.player_urls,
                address=self.address,
                render_qr_code=render_qr_code,
                max_party_size=MAX_PARTY_SIZE,
                refusal_count=self._refusal_count,
            )
        )

    async def _handle_ui_event(self, event: UiEvent) -> None:
        self.notice.clear_message()
        try:
            await self._run_action(event)
        except Refusal as refusal:
            self._refusal_count += 1
            self.notice.show_error(refusal)
        self.refresh_page()

    async def _run_action(self, event: UiEvent) -> None:
        application, session = self.application, self.session
        seat = application.seats.get_seat(event.seat or event.fields.get("seat", ""))
        match event.action:
            case "create":
                application.create_seat(session, event.unit, event.fields.get("side", ""))
            case "create-for-side":
                for unit in group_units_by_side(session).get(event.side, [])[:MAX_PARTY_SIZE]:
                    application.create_seat(session, unit.name)
            case "move-party":
                await application.transfer_seats(session, application.find_party_seats(session))
            case "move" if seat:
                await application.transfer_seats(session, [seat])
            case "revoke" if seat:
                await application.revoke_seat(seat)
            case "visibility":
                values = FIELDS_BY_VISIBILITY[event.value]
                await session.run_command({"command": "set", "target": event.unit, "values": values})
            case "dice":
                await session.set_real_dice([event.id], is_enabled=event.checked)
            case "address" if event.value in application.player_urls:
                self.address = event.value
