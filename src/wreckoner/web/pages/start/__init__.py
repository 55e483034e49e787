"""The start page, which lists and creates encounters and campaigns, and opens the demos."""

from wreckoner.service.application import Application
from wreckoner.web.pages.start.page import StartPage
from wreckoner.web.ui import open_page, register_gm_page


def register_routes(application: Application) -> None:
    @register_gm_page("/")
    async def show_start_page() -> None:
        with open_page("start"):
            page = StartPage(application)
        await page.load_summaries()
        page.render_page()
