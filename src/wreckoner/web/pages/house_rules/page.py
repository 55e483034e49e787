"""The house-rules page. Rulings apply immediately; other edits are stored in a draft until applied."""

import asyncio
from collections.abc import Mapping
from importlib.resources import files as package_files
from pathlib import Path

from nicegui import ui

from wreckoner.encounter.commands import SetHouseRulesCommand
from wreckoner.engine.table_merging import normalize_table_name
from wreckoner.errors import MessageFormatter, Refusal, ValidationError, format_name_list
from wreckoner.formats.checking import FOUNDRY, detect_file_type
from wreckoner.formats.parsing import text_input
from wreckoner.formats.rolltables import RollTableSet, shelf_of
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.draft_repository import DraftRepository
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.web.pages.house_rules import table_preview
from wreckoner.web.pages.house_rules.draft import DraftState, HouseRulesDraft
from wreckoner.web.pages.house_rules.table_editor import TableEditor
from wreckoner.web.pages.house_rules.table_view_model import TableViewModel
from wreckoner.web.ui import BasePage, Dropzone, Files, UiEvent, download_file, render_template
from wreckoner.web.ui.subscriptions import subscribe_page

TABS = {"tables": "Tables", "yaml": "YAML", "rulings": "Rulings", "foundry": "Foundry"}
MAX_EDITABLE_LENGTH = 200_000  # characters; each keystroke sends them all


class _DraftErrorFormatter(MessageFormatter):
    """Formats errors with unmodified YAML field paths, and without the draft's file name."""

    templates_by_code = {"line_error": "line {line}: {error}"}


_ERROR_FORMATTER = _DraftErrorFormatter()


class HouseRulesPage(BasePage):
    def __init__(self, session: EncounterSession | CampaignSession, data_directory: Path) -> None:
        super().__init__()
        self.session, self.tab = session, "tables"
        self.example_path = package_files("wreckoner") / "examples" / f"{session.game.id}-house.yaml"
        self.state, self.draft = session.read_rule_state(), HouseRulesDraft(session.game)
        self.draft.reset_from_state(self.state)
        self.applied_text = self.draft.text
        self.editor = editor = TableEditor(session, self.draft)
        self._drafts = DraftRepository(data_directory, "house-rules", DraftState)
        self._stored_text: str | None = None  # of the draft that this page last loaded or stored
        self._restore_draft()
        self.foundry_panel, self.roller = table_preview.FoundryPanel(editor), table_preview.RollPreview()
        self.header = self.create_region({"tab": self.select_tab})
        with ui.element().classes("split house-rules-layout"):
            self.body = self.create_region(
                {
                    **editor.get_handlers(),
                    "yaml": lambda event: self.draft.set_text(event.value),
                    "rule": self.set_ruling,
                    "roll-foundry": self.foundry_panel.roll_table,
                    "use-foundry": self.use_foundry_table,
                }
            )
            with ui.element().classes("stack sticky"):
                self.sidebar = self.create_region(
                    {
                        "name": self.set_name,
                        "apply": self.apply_draft,
                        "undo": lambda _: self.draft.undo_change(),
                        "discard": self.discard_draft,
                        "example": lambda _: self.load_text(self.example_path.read_text("utf-8")),
                        "download": self.download_draft,
                        "roll-table": lambda _: self.roller.roll_table(self._get_roll_tables(), editor.key),
                        "export": lambda event: table_preview.export_table(
                            self, self._get_roll_tables(), editor.key, event.format
                        ),
                    }
                )
                Dropzone(self, "Upload", "A house file, Foundry tables, or both at once", self.upload_files)
        subscribe_page(session, self.handle_change)

    def _restore_draft(self) -> None:
        if state := self._drafts.load_draft(self.session.id):
            self._stored_text = state.text
            self.draft.push_undo_state()
            self.draft.restore_state(state)
            self.editor.select_table("", normalize_table_name(next(iter(state.raw.get("tables", {})), "")))
            self.tab = "tables" if state.is_synchronized else "yaml"

    def _store_draft(self) -> None:
        """Persist the draft only if this page modified it, so an idle tab cannot overwrite other edits."""
        text = None if self.draft.text == self.applied_text else self.draft.text
        if text == self._stored_text or self.editor.is_open_row_unedited():
            return
        try:
            if text is None:
                self._drafts.delete_draft(self.session.id)
            else:
                self._drafts.save_draft(self.session.id, self.draft.copy_state())
            self._stored_text = text
        except Refusal as refusal:
            self.notice.show_error(f"The draft will be lost if you leave this page. {refusal}")

    def handle_change(self) -> None:
        """Reload the draft if the encounter's rules have changed and the draft is unedited."""
        previous_state, self.state = self.state, self.session.read_rule_state()
        if (previous_state.house, previous_state.rulings) != (self.state.house, self.state.rulings):
            if self.draft.text == self.applied_text:
                self.draft.reset_from_state(self.state)
                self.applied_text = self.draft.text
            self.render_page()

    def render_page(self) -> None:
        self._store_draft()
        draft, view_model = self.draft, self.editor.build_view_model()
        self.header.set_html(
            render_template("pages/house_rules/header.html", game=draft.game, tabs=TABS, tab=self.tab)
        )
        match self.tab:
            case "tables":
                body = self.editor.render_html([unit.base_sheet.name for unit in self.state.units])
            case "yaml":
                view_models = {
                    unit_name: TableViewModel(draft, self.state.rulings, unit_name)
                    for unit_name in ["", *draft.raw.get("units", {})]
                }
                body = render_template(
                    "pages/house_rules/yaml.html",
                    draft=draft,
                    tables=[
                        (unit, unit_model.build_table(key))
                        for unit, unit_model in view_models.items()
                        for key in unit_model.names
                    ],
                    error_lines=draft.get_error_lines(),
                    is_editable=len(draft.text) <= MAX_EDITABLE_LENGTH,
                )
            case "rulings":
                body = render_template(
                    "pages/house_rules/rulings.html", state=self.state, version=self.session.status.version
                )
            case _:
                body = self.foundry_panel.render_html()
        self.body.set_html(body)
        self.sidebar.set_html(
            render_template(
                "pages/house_rules/sidebar.html",
                page=self,
                draft=draft,
                title=view_model.get_title(self.editor.key),
                errors=[_ERROR_FORMATTER.format_message(error) for error in draft.errors],
            )
        )

    def select_tab(self, event: UiEvent) -> None:
        self.tab = event.value
        self.editor.select_table(self.editor.unit, self.editor.key)

    def _get_roll_tables(self) -> RollTableSet:
        if self.draft.errors:
            raise Refusal("invalid_draft", "These rules have errors. Correct them first.")
        return shelf_of(self.editor.build_view_model().tables)

    def set_name(self, event: UiEvent) -> None:
        self.draft.require_synchronized()
        self.draft.raw["name"] = event.value
        self.draft.regenerate_text()

    async def set_ruling(self, event: UiEvent) -> None:
        id, value = event.id, event.value or event.fields["value"]
        await self.session.run_command({"command": "rule", "values": {id: value}})
        if self.draft.text != self.applied_text and self.draft.is_synchronized:
            self.draft.raw.setdefault("rulings", {})[id] = self.session.status.rulings[id]
            self.draft.regenerate_text()

    async def apply_draft(self, _: UiEvent) -> None:
        house, text = self.draft.house, self.draft.text
        if house is None:
            raise ValidationError(self.draft.errors)
        await self.session.run_command(SetHouseRulesCommand(house=house))
        self.applied_text = text
        self.notice.show_message(
            "These rules are in force. Play, the odds and the simulator all follow them."
        )

    def load_text(self, text: str, attached: Mapping[str, bytes] = {}) -> None:
        self.draft.load_text(text, attached)
        self.editor.select_table("", normalize_table_name(next(iter(self.draft.raw.get("tables", {})), "")))

    def discard_draft(self, _: UiEvent) -> None:
        self.draft.push_undo_state()
        self.draft.reset_from_state(self.state)
        self.applied_text = self.draft.text

    def download_draft(self, _: UiEvent) -> None:
        download_file(self.draft.text, self.draft.raw.get("name") or f"{self.session.game.id} house", "yaml")

    def use_foundry_table(self, event: UiEvent) -> None:
        notes = self.foundry_panel.import_table(event)
        self.tab = "tables"
        self.notice.show_message(
            "\n".join(["Its rows have no effects yet. Open one to give it an effect.", *notes])
        )

    async def upload_files(self, files: Files) -> None:
        file_types = await asyncio.to_thread(lambda: [detect_file_type(name, data) for name, data in files])
        table_files = [
            file for file, file_type in zip(files, file_types, strict=True) if file_type == FOUNDRY
        ]
        house_files = [file for file in files if file not in table_files]
        if len(house_files) > 1:
            names = format_name_list(text_input.sanitize_name(name) for name, _ in house_files)
            raise Refusal(
                "several_house_files",
                "These are not Foundry tables: {names}. Upload one house file at a time.",
                names=names,
            )
        if not house_files:
            await asyncio.to_thread(self.foundry_panel.load_files, table_files)
            self.tab = "foundry"
            return
        notes: list[str] = []
        name, data = house_files[0]
        self.load_text(text_input.read_text(text_input.sanitize_name(name), data, notes), dict(table_files))
        self.tab = "yaml"
        self.notice.show_message(
            "\n".join([f"{text_input.sanitize_name(name)} is in the editor, and not yet applied.", *notes])
        )
