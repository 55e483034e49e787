"""The page that sets rulings and edits house rules."""

from wreckoner.service.application import Application
from wreckoner.web.pages.house_rules.page import HouseRulesPage
from wreckoner.web.ui import register_encounter_page


def register_routes(application: Application) -> None:
    register_encounter_page(
        application, "house", lambda session: HouseRulesPage(session, application.data_directory)
    )
