"""The share page, which exports an encounter's log, printable pages and files."""

from collections.abc import Callable

from fastapi.responses import HTMLResponse
from nicegui import app

from wreckoner.encounter import Encounter
from wreckoner.errors import Refusal
from wreckoner.formats.printing import screen_html, sheets_html
from wreckoner.service.application import Application
from wreckoner.web.access.middleware import render_error_page
from wreckoner.web.pages.share.page import SharePage
from wreckoner.web.ui import register_encounter_page


def register_routes(application: Application) -> None:
    register_encounter_page(application, "share", SharePage)

    async def render_print_page(id: str, render_html: Callable[[Encounter], str]) -> HTMLResponse:
        try:
            return HTMLResponse(await application.encounters.open_session(id).run_in_thread(render_html))
        except Refusal as refusal:
            return HTMLResponse(render_error_page(str(refusal)), 404)

    @app.get("/share/{id}/sheets")
    async def get_sheets(id: str, unit: str = "", side: str = "", view: str = "players") -> HTMLResponse:
        return await render_print_page(
            id, lambda encounter: sheets_html(encounter, [unit] if unit else [], side, view)
        )

    @app.get("/share/{id}/screen")
    async def get_screen(id: str) -> HTMLResponse:
        return await render_print_page(id, lambda encounter: screen_html(encounter.world()))
