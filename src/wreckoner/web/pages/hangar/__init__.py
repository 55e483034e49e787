"""The hangar page, which builds and imports sheets and adds them to an encounter."""

from wreckoner.service.application import Application
from wreckoner.web.pages.hangar.page import HangarPage
from wreckoner.web.ui import register_encounter_page


def register_routes(application: Application) -> None:
    register_encounter_page(application, "hangar", lambda session: HangarPage(application, session))
