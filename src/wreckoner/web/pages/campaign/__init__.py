"""The GM's pages of a campaign."""

from collections.abc import Callable

from wreckoner.errors import Refusal
from wreckoner.service.application import Application
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.web.pages.campaign.page import CampaignPage
from wreckoner.web.pages.campaign.seats_page import CampaignSeatsPage
from wreckoner.web.pages.house_rules.page import HouseRulesPage
from wreckoner.web.ui import BasePage, open_page, register_gm_page
from wreckoner.web.ui.base_page import show_not_found


def register_routes(application: Application) -> None:
    def register_page(section: str, create_page: Callable[[CampaignSession, str], BasePage]) -> None:
        @register_gm_page(f"/{section}/{{id}}")
        async def show_page(id: str, debrief: str = "") -> None:
            try:
                session = application.campaigns.open_session(id)
                await session.refresh_status()
            except Refusal as refusal:
                return show_not_found(section, "campaign", refusal)
            with open_page(section, section, id, session.name):
                return create_page(session, debrief).render_page()

    register_page("campaign", lambda session, debrief: CampaignPage(application, session, debrief))
    register_page("campaign-rules", lambda session, _: HouseRulesPage(session, application.data_directory))
    register_page("campaign-seats", lambda session, _: CampaignSeatsPage(application, session))
