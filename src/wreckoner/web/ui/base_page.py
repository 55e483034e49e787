"""The page base class, which runs an event handler, displays any `Refusal`, and re-renders."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from nicegui import context, ui

from wreckoner.errors import Refusal
from wreckoner.service.application import Application
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.web.ui.events import UiEvent
from wreckoner.web.ui.html_region import HtmlRegion
from wreckoner.web.ui.labels import format_error
from wreckoner.web.ui.layout import create_page_layout, register_gm_page
from wreckoner.web.ui.modal import Modal
from wreckoner.web.ui.notification import Notification
from wreckoner.web.ui.templates import read_asset, render_template

Handler = Callable[[UiEvent], object]

# The sections whose URL differs from the name of their package.
PAGE_STYLESHEETS = {
    "map": "pages/map_editor/map_editor.css",
    "house": "pages/house_rules/house_rules.css",
    "campaign-rules": "pages/house_rules/house_rules.css",
    "campaign-seats": "pages/seats/seats.css",
    "lab": "pages/simulation/simulation.css",
}


class BasePage:
    """A subclass creates its regions in `__init__` and fills them in `render_page`."""

    def __init__(self) -> None:
        self.root = context.slot.parent
        self.notice = Notification().classes("toast")

    def render_page(self) -> None:
        raise NotImplementedError

    def refresh_page(self) -> None:
        """Call `render_page`, unless the page was closed during an `await`."""
        if not self.root.is_deleted:
            self.render_page()

    async def run_handler(self, handler: Callable[[], object], notice: Notification | None = None) -> None:
        """Call `handler` (sync or async). Display any `Refusal` in `notice`, by default `self.notice`."""
        with self.root, (notice or self.notice).catch_refusals():
            if inspect.isawaitable(result := handler()):
                await result
        self.refresh_page()

    def create_region(
        self, handlers: Mapping[str, Handler], notice: Notification | None = None
    ) -> HtmlRegion:
        async def dispatch_event(event: UiEvent) -> None:
            await self.run_handler(lambda: handlers[event.action](event), notice)

        return HtmlRegion(on_event=dispatch_event)

    def open_dialog(
        self, title: str, handlers: Mapping[str, Handler], template: str, /, help: str = "", **values: Any
    ) -> tuple[Modal, HtmlRegion]:
        with self.root, Modal(title, help) as modal:
            notice = Notification().classes("dialog-notice")
            body = self.create_region(handlers, notice)
            notice.move(modal)
        body.set_html(render_template(template, **values))
        return modal, body

    def open_confirmation(
        self, title: str, text: str, confirm_label: str, on_confirm: Callable[[], object]
    ) -> None:
        def handle_confirm(_: UiEvent) -> None:
            on_confirm()
            modal.close()

        handlers: dict[str, Handler] = {"yes": handle_confirm, "no": lambda _: modal.close()}
        modal, _ = self.open_dialog(
            title, handlers, "ui/confirm.html", text=text, confirm_label=confirm_label
        )


@contextmanager
def open_page(
    style: str, section: str = "", id: str = "", name: str = "", campaign_id: str = ""
) -> Iterator[None]:
    ui.add_head_html(f"<script>{read_asset('ui/copy.js')}</script>")
    stylesheet = PAGE_STYLESHEETS.get(style, f"pages/{style}/{style}.css")
    with create_page_layout(section, id, name, styles=("ui/page.css", stylesheet), campaign_id=campaign_id):
        yield


def show_not_found(style: str, noun: str, refusal: Refusal) -> None:
    with open_page(style):
        HtmlRegion(render_template("ui/not_found.html", noun=noun, reason=format_error(refusal)))


def register_encounter_page(
    application: Application, section: str, create_page: Callable[[EncounterSession], BasePage]
) -> None:
    """Register the route /SECTION/ID, which shows `create_page(session)` for that encounter."""

    @register_gm_page(f"/{section}/{{id}}")
    def show_page(id: str) -> None:
        try:
            session = application.encounters.open_session(id)
        except Refusal as refusal:
            show_not_found(section, "encounter", refusal)
            return
        with open_page(section, section, id, session.name, application.campaigns.find_campaign_id(session)):
            create_page(session).render_page()
