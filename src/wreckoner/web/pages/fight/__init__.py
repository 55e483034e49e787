"""The GM's fight screen, at /fight/{id}."""

from wreckoner.errors import Refusal
from wreckoner.service.application import Application
from wreckoner.web.pages.fight.page import FightPage
from wreckoner.web.ui import Notification, create_page_layout, register_gm_page


def register_routes(application: Application) -> None:
    @register_gm_page("/fight/{id}")
    def show_fight_page(id: str) -> None:
        try:
            application.current_session = session = application.encounters.open_session(id)
        except Refusal as refusal:
            with create_page_layout():
                Notification().show_error(refusal)
            return
        FightPage(session, application.odds_worker, application.campaigns.find_campaign_id(session))
