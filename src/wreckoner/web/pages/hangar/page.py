"""The hangar page: its sheet cards and their event handlers."""

from nicegui import ui

from wreckoner.engine.resources import load_samples
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal, quote_input
from wreckoner.formats.roster_export import ROSTER_FORMATS, write_roster, write_template
from wreckoner.service.application import Application
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.sheet_repository import SheetRepository
from wreckoner.validation.name_matching import normalize_name, resolve_name
from wreckoner.web.components.unit_card import build_preview
from wreckoner.web.pages.hangar import bring_dialog
from wreckoner.web.pages.hangar.import_preview import ImportPreview
from wreckoner.web.pages.hangar.roster_panel import RosterPanel
from wreckoner.web.pages.hangar.sheet_editor import EditorManager
from wreckoner.web.ui import BasePage, Dropzone, UiEvent, download_file, render_template
from wreckoner.web.ui.subscriptions import subscribe_page

MAX_CARD_COUNT = 48


class HangarPage(BasePage):
    def __init__(self, application: Application, session: EncounterSession) -> None:
        super().__init__()
        self.session, self.game, self.search_query = session, session.game, ""
        self.repository = repository = SheetRepository(application.data_directory, session.game)
        is_campaign_fight = bool(application.campaigns.find_campaign_id(session))
        self.roster_panel = roster_panel = RosterPanel(self, session, is_campaign_fight)
        with ui.element().classes("stack sheet-browser") as self.sheet_browser:
            self.header = self.create_region(
                {
                    "search": self.set_search_query,
                    "build": lambda _: self.editors.open_sheet(None),
                    "bring": lambda _: bring_dialog.open_bring_dialog(self, application, session),
                }
            )
            self.editors = EditorManager(roster_panel, repository, application.data_directory)
            with ui.element().classes("split"):
                self.cards = self.create_region(
                    {
                        "add": lambda event: roster_panel.add_units([self._find_sheet(event)]),
                        "edit": lambda event: self.editors.open_sheet(self._find_sheet(event), event.name),
                        "copy": lambda event: self.copy_sheet(self._find_sheet(event)),
                        "download": self.download_sheet,
                        "delete": self.delete_sheet,
                    }
                )
                with ui.element().classes("stack hangar-side"):
                    self.roster = self.create_region(
                        {
                            "side": roster_panel.select_side,
                            "set-placement": roster_panel.handle_input,
                            "move": roster_panel.open_move_dialog,
                            "remove": roster_panel.remove_unit,
                            "copy": lambda event: self.copy_sheet(
                                session.encounter.world().find_unit(event.name, Unit).base_sheet
                            ),
                        }
                    )
                    hint = "CSV, xlsx, xls, ods, YAML, JSON or a Foundry actor"
                    Dropzone(
                        self,
                        "Import sheets",
                        hint,
                        lambda files: ImportPreview(roster_panel, repository, files).open_dialog(),
                    )
                    templates = self.create_region({"template": self.download_template})
        templates.set_html(render_template("pages/hangar/templates.html", formats=ROSTER_FORMATS))
        subscribe_page(session, self.render_page)

    def render_page(self) -> None:
        self.sheet_browser.set_visibility(self.editors.current is None)
        self.editors.render_regions()
        if self.editors.current:
            return
        try:
            saved_sheets, error_message = self.repository.load_sheets(), ""
        except Refusal as refusal:
            saved_sheets, error_message = {}, str(refusal)
        cards_by_source = {}
        for source, sheets in (("saved", saved_sheets), ("samples", load_samples(self.game))):
            matches = [
                candidate
                for candidate in sheets.values()
                if normalize_name(self.search_query) in normalize_name(f"{candidate.name} {candidate.notes}")
            ]
            cards = [
                build_preview(self.game, sheet, self.session.status.rulings)
                for sheet in matches[:MAX_CARD_COUNT]
            ]
            cards_by_source[source] = (cards, len(matches) - len(cards))
        self.header.set_html(render_template("pages/hangar/header.html", game=self.game))
        values = {
            "cards_by_source": cards_by_source,
            "error_message": error_message,
            "search_query": self.search_query,
            "add_label": self.roster_panel.add_label,
        }
        self.cards.set_html(render_template("pages/hangar/cards.html", **values))
        self.roster.set_html(
            render_template(
                "pages/hangar/roster_panel.html", roster_panel=self.roster_panel, session=self.session
            )
        )

    def _find_sheet(self, event: UiEvent) -> Sheet:
        sheets = self.repository.load_sheets() if event.source == "saved" else load_samples(self.game)
        return sheets[resolve_name(event.name, sheets, "sheet")]

    def set_search_query(self, event: UiEvent) -> None:
        self.search_query = event.value

    def copy_sheet(self, sheet: Sheet) -> None:
        self.editors.open_sheet(self.repository.create_copy(sheet))

    def download_sheet(self, event: UiEvent) -> None:
        download_file(write_roster([self._find_sheet(event)], "yaml"), event.name, "yaml")

    def delete_sheet(self, event: UiEvent) -> None:
        text = f"{quote_input(event.name)} is deleted permanently. Units already in encounters do not change."
        self.open_confirmation(
            "Delete this sheet?", text, "Delete", lambda: self.repository.delete_sheet(event.name)
        )

    def download_template(self, event: UiEvent) -> None:
        download_file(write_template(self.game.id, event.format), f"{self.game.id} roster", event.format)
