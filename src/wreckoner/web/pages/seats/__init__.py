"""The GM's page for players' links and the visibility of units."""

from wreckoner.errors import Refusal
from wreckoner.service.application import Application
from wreckoner.web.pages.seats.page import SeatsPage
from wreckoner.web.ui import Notification, create_page_layout, register_gm_page


def register_routes(application: Application) -> None:
    @register_gm_page("/seats/{id}")
    def show_seats_page(id: str) -> None:
        try:
            session = application.current_session = application.encounters.open_session(id)
        except Refusal as refusal:
            with create_page_layout():
                Notification().show_error(refusal)
            return
        campaign_id = application.campaigns.find_campaign_id(session)
        with create_page_layout(
            "seats", id, session.name, styles=("pages/seats/seats.css",), campaign_id=campaign_id
        ):
            SeatsPage(application, session)
