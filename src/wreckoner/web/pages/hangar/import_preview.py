"""The dialog that previews the sheets parsed from uploaded files, with overrides before the import."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from wreckoner.encounter.commands import UnitSpec
from wreckoner.engine.clock import format_count
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal, format_name_list
from wreckoner.formats.parsing.cells import format_column_letter
from wreckoner.formats.roster_import.columns import get_column_specs
from wreckoner.formats.roster_import.report import ColumnMapping
from wreckoner.formats.sheets import SheetImportResult, preview_sheets
from wreckoner.service.sheet_repository import SheetRepository
from wreckoner.validation import scalars
from wreckoner.web.components.unit_card import build_preview
from wreckoner.web.pages.hangar.roster_panel import RosterPanel
from wreckoner.web.ui import Files, UiEvent, render_template

MAX_LISTED_UNIT_COUNT = 200
MAX_LISTED_COLUMN_COUNT = 120
TEMPLATE = "pages/hangar/import_preview.html"


class ImportPreview:
    def __init__(self, roster_panel: RosterPanel, repository: SheetRepository, files: Files) -> None:
        self.roster_panel, self.repository, self.files = roster_panel, repository, files
        self.overrides: list[dict[tuple[str, int], str]] = [{} for _ in files]
        self.imported = SheetImportResult()
        self.columns: list[tuple[int, ColumnMapping]] = []  # each with the index of its file
        self.conflicts: list[str] = []
        self.revision = 0

    async def open_dialog(self) -> None:
        await self._read_files()
        handlers = {"map-column": self._override_column, "import": self._import_units}
        self.modal, self.body = self.roster_panel.page.open_dialog(
            "Import", handlers, TEMPLATE, **self._build_context()
        )

    async def _read_files(self) -> None:
        def read_all(state: EncounterState) -> list[SheetImportResult]:
            files = zip(self.files, self.overrides, strict=True)
            return [preview_sheets(name, data, state, overrides) for (name, data), overrides in files]

        results = await self.roster_panel.session.run_in_thread(lambda encounter: read_all(encounter.world()))
        self.imported = SheetImportResult()
        for result in results:
            self.imported.merge(result)
        self.columns = [
            (index, column)
            for index, result in enumerate(results)
            for column in result.columns
            if column.header or column.example
        ]
        self.revision += 1
        with suppress(Refusal):  # an unreadable hangar file prevents only saving
            self.conflicts = self.repository.find_conflicts(self.imported)

    def _build_context(self) -> dict[str, Any]:
        session, sheets = self.roster_panel.session, self.imported[:MAX_LISTED_UNIT_COUNT]
        return {
            "dialog": self,
            "imported": self.imported,
            "summary": format_count(len(self.imported), "sheet"),
            "rows": [
                (build_preview(session.game, s, session.status.rulings).unit, s.placement) for s in sheets
            ],
            "columns": self.columns[:MAX_LISTED_COLUMN_COUNT],
            "field_titles": list(dict.fromkeys(spec.title for spec in get_column_specs(session.game, True))),
            "format_column_letter": format_column_letter,
            "conflicts": format_name_list(self.conflicts),
        }

    async def _override_column(self, event: UiEvent) -> None:
        file_index, column = self.columns[event.index]
        self.overrides[file_index][column.worksheet, column.position] = event.value
        await self._read_files()
        self.body.set_html(render_template(TEMPLATE, **self._build_context()))

    def _iterate_selected_units(self, fields: dict[str, str]) -> Iterator[UnitSpec]:
        """Yield the selected units with the form's values, and the unlisted units with the file's values."""
        for index, sheet in enumerate(self.imported):
            placement = sheet.placement
            if index >= MAX_LISTED_UNIT_COUNT:
                yield UnitSpec(
                    sheet=sheet,
                    side=placement.side or self.roster_panel.side,
                    hidden=self.roster_panel.hidden,
                )
            elif f"selected-{index}" in fields:
                try:
                    count = scalars.parse_integer(fields.get(f"count-{index}"), 1)
                except Refusal as refusal:
                    raise Refusal(
                        "invalid_copy_count", "Copies of {name}: {error}", name=sheet.name, error=refusal
                    ) from None
                side, is_hidden = fields.get(f"side-{index}", "").strip(), f"hidden-{index}" in fields
                edited = placement._replace(side=side, copy_count=count, hidden=is_hidden)
                yield UnitSpec(sheet=sheet.with_placement(edited))

    async def _import_units(self, event: UiEvent) -> None:
        if self.imported.errors:
            raise Refusal("invalid_files", "The files have errors. Correct them first.")
        specs = list(self._iterate_selected_units(event.fields))
        if not specs:
            raise Refusal("no_selection", "No unit is selected. Select the units to import.")
        if event.fields.get("destination") == "hangar":
            sheets = [spec.sheet for spec in specs]
            confirmed = [name for name in self.repository.find_conflicts(sheets) if name in self.conflicts]
            self.repository.save_sheets(sheets, replacing=confirmed)
            names = format_name_list(dict.fromkeys(sheet.name for sheet in sheets))
            self.roster_panel.page.notice.show_message(f"Now in your hangar: {names}.")
        else:
            await self.roster_panel.add_specs(specs)
        self.modal.close()
