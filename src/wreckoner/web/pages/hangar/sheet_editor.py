"""The sheet editor, with a preview of the resulting unit."""

import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect
from nicegui import ui

from wreckoner.encounter.commands import AddUnitsCommand
from wreckoner.encounter.handlers import roster
from wreckoner.engine.context import RuleContext
from wreckoner.engine.sheet import Sheet
from wreckoner.errors import Refusal
from wreckoner.service.draft_repository import DraftRepository
from wreckoner.service.sheet_repository import SheetRepository
from wreckoner.validation.fields import Field
from wreckoner.web.components.unit_card import SheetPreview, build_preview, render_unit_card
from wreckoner.web.forms.controls import format_errors
from wreckoner.web.forms.form import Form
from wreckoner.web.pages.hangar.roster_panel import RosterPanel
from wreckoner.web.ui import HtmlRegion, UiEvent, render_template
from wreckoner.web.ui.labels import WebMessageFormatter


def _get_field_rank(field: Field) -> int:
    """Return the sort key of `field`: scalars, then required and common groups, then all other groups."""
    if field.key in ("notes", "tables"):
        return 5
    if not isinstance(field.type, inspect.ListType | inspect.DictType | inspect.StructType):
        return 0
    return 1 if field.required else {"weapons": 2, "pilot": 3}.get(field.key, 4)


class SheetDraft(msgspec.Struct):
    data: dict[str, Any]  # the form's contents, which need not be a valid sheet
    saved_as: str = ""  # the name of the saved sheet that this one replaces
    is_open: bool = True  # the hangar page reopens it in the editor


class SheetEditor:
    """Every change is stored in `drafts` under `key`. The preview shows the last valid sheet."""

    def __init__(
        self,
        roster_panel: RosterPanel,
        repository: SheetRepository,
        drafts: DraftRepository[SheetDraft],
        key: str,
        draft: SheetDraft,
        on_close: Callable[[], None],
    ) -> None:
        self.page, self.session = roster_panel.page, roster_panel.session
        self.roster_panel, self.repository = roster_panel, repository
        self.saved_as, self.on_close = draft.saved_as, on_close
        self._drafts, self._key = drafts, key
        self.preview: SheetPreview | None = None
        self.errors: list[str] = []
        self.is_dirty = drafts.load_draft(key) is not None
        with self.page.root, ui.element().classes("stack") as self.root:
            title = f"Edit {self.saved_as}" if self.saved_as else "Build a machine"
            HtmlRegion(
                render_template("pages/hangar/editor_header.html", game=self.session.game, title=title)
            )
            with ui.element().classes("split workshop"):
                self.form = Form(
                    self.session.game.sheet_type,
                    draft.data,
                    sort_key=_get_field_rank,
                    on_change=self._handle_change,
                )
                self.form.classes("panel")
                handlers = {
                    "save": self.save_sheet,
                    "cancel": self.cancel_editing,
                    "postpone": self.postpone_draft,
                }
                self.preview_region = self.page.create_region(handlers).classes("panel sticky")
        self._validate_sheet()

    def render_preview(self) -> None:
        card = self.preview and render_unit_card(self.preview.unit)
        values = {
            "preview": self.preview,
            "card": card,
            "errors": self.errors,
            "add_label": self.roster_panel.add_label,
        }
        self.preview_region.set_html(
            render_template("pages/hangar/preview.html", is_draft=self.is_dirty, **values)
        )

    def _handle_change(self, _: Sheet | None) -> None:
        self.is_dirty = True
        with self.page.notice.catch_refusals():
            self._store_draft(is_open=True)
        self._validate_sheet()
        self.render_preview()

    def _store_draft(self, is_open: bool) -> None:
        self._drafts.save_draft(self._key, SheetDraft(self.form.data, self.saved_as, is_open))

    def postpone_draft(self, _: UiEvent) -> None:
        self._store_draft(is_open=False)
        self._remove_elements()

    def _validate_sheet(self) -> None:
        sheet, errors = self.form.refresh_form()
        self.errors = format_errors(errors)
        if sheet is None:
            return
        self.preview = build_preview(self.session.game, sheet, self.session.status.rulings)
        if sheet.tables:  # these are validated together with the encounter's house rules
            try:
                roster.add_units(RuleContext(self.session.encounter.world()), AddUnitsCommand(sheets=[sheet]))
            except Refusal as refusal:
                self.errors = [WebMessageFormatter().format_message(error) for error in refusal.errors]

    async def save_sheet(self, event: UiEvent) -> None:
        sheet = self.form.get_value()
        if self.errors:
            raise Refusal("invalid_sheet", "The sheet has errors:{errors:lines}", errors=self.errors)
        self.repository.save_sheets([sheet], replacing=[self.saved_as])
        self.saved_as = sheet.name
        self.page.notice.show_message(f"{sheet.name} is in your hangar.")
        self.close_editor()
        if event.add:
            await self.roster_panel.add_units([sheet])

    def cancel_editing(self, _: UiEvent) -> None:
        if self.is_dirty:
            self.page.open_confirmation(
                "Drop these changes?", "They have not been saved.", "Drop them", self.close_editor
            )
        else:
            self.close_editor()

    def close_editor(self) -> None:
        self._drafts.delete_draft(self._key)
        self._remove_elements()

    def _remove_elements(self) -> None:
        self.root.delete()
        self.on_close()


class EditorManager:
    """Manages the open `SheetEditor`, if any, and renders the list of the game's unsaved drafts."""

    def __init__(self, roster_panel: RosterPanel, repository: SheetRepository, data_directory: Path) -> None:
        self._roster_panel, self._repository = roster_panel, repository
        self._drafts = DraftRepository(data_directory, f"{roster_panel.session.game.id}-sheets", SheetDraft)
        self.current: SheetEditor | None = None
        handlers = {"resume": self._resume_draft, "discard": self._discard_draft}
        self._draft_list = roster_panel.page.create_region(handlers).classes("stack")
        for key, draft in reversed(self._drafts.load_drafts().items()):
            if draft.is_open:
                self._open_editor(key, draft)

    def render_regions(self) -> None:
        if self.current:
            self.current.render_preview()
            return
        drafts = self._drafts.load_drafts()
        self._draft_list.set_visibility(bool(drafts))
        self._draft_list.set_html(render_template("pages/hangar/drafts.html", drafts=drafts))

    def open_sheet(self, sheet: Sheet | None, saved_as: str = "") -> None:
        """Open an editor for `sheet`, or a blank sheet. If `saved_as` has a draft, resume the draft."""
        for key, draft in self._drafts.load_drafts().items():
            if saved_as and draft.saved_as == saved_as:
                self._reopen_draft(key, draft)
        self._open_editor(uuid.uuid7().hex, SheetDraft(msgspec.to_builtins(sheet or {}), saved_as))

    def _open_editor(self, key: str, draft: SheetDraft) -> None:
        """Open a `SheetEditor` for `draft`, stored under `key`, unless an editor is already open."""
        if self.current is None:
            self.current = SheetEditor(
                self._roster_panel, self._repository, self._drafts, key, draft, self._clear_editor
            )
            ui.run_javascript("scrollTo(0, 0)")

    def _clear_editor(self) -> None:
        self.current = None

    def _reopen_draft(self, key: str, draft: SheetDraft) -> None:
        self._drafts.save_draft(key, msgspec.structs.replace(draft, is_open=True))
        self._open_editor(key, draft)

    def _resume_draft(self, event: UiEvent) -> None:
        if draft := self._drafts.load_drafts().get(event.id):
            self._reopen_draft(event.id, draft)

    def _discard_draft(self, event: UiEvent) -> None:
        if event.id in self._drafts.load_drafts():
            delete_draft = partial(self._drafts.delete_draft, event.id)
            self._roster_panel.page.open_confirmation(
                "Discard this draft?", "It has not been saved.", "Discard it", delete_draft
            )
