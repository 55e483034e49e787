"""The start page's list of saved encounters or campaigns, with its trash."""

import asyncio
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from wreckoner.errors import Refusal, format_name_list, quote_input
from wreckoner.service.file_repository import FileRepository, FileSummary
from wreckoner.web.ui import BasePage, UiEvent, download_file, render_template
from wreckoner.web.ui.base_page import Handler


def format_date(timestamp: datetime) -> str:
    return f"{timestamp.day} {timestamp:%b %Y}"


def _format_timestamp(modified: float) -> str:
    timestamp = datetime.fromtimestamp(modified)
    day = "today" if timestamp.date() == datetime.now().date() else format_date(timestamp)
    return f"{day}, {timestamp:%H:%M}"


class SavedFileList:
    def __init__(
        self, page: BasePage, repository: FileRepository[Any, Any, Any], handlers: Mapping[str, Handler] = {}
    ) -> None:
        self.page, self.repository, self.noun = page, repository, repository.kind.noun
        self.summaries: dict[str, FileSummary] = {}
        self.trashed_summaries: list[FileSummary] = []
        self.region = page.create_region(
            {
                "download": self.download_file,
                "rename": self.open_rename_dialog,
                "delete": self.confirm_deletion,
                "restore": self.restore_file,
                **handlers,
            }
        )

    async def load_summaries(self) -> None:
        summaries = await asyncio.to_thread(self.repository.list_summaries)
        self.summaries = {summary.id: summary for summary in summaries}
        self.trashed_summaries = await asyncio.to_thread(self.repository.list_summaries, is_trashed=True)

    def render_list(self) -> None:
        self.region.set_html(
            render_template(
                "pages/start/saved.html",
                noun=self.noun,
                saved=self.summaries.values(),
                trashed=self.trashed_summaries,
                format_timestamp=_format_timestamp,
                format_name_list=format_name_list,
            )
        )

    def _get_summary(self, event: UiEvent) -> FileSummary:
        if event.id not in self.summaries:
            raise Refusal(
                f"{self.noun}_unknown", "That {noun} no longer exists. Choose another.", noun=self.noun
            )
        return self.summaries[event.id]

    async def download_file(self, event: UiEvent) -> None:
        session = self.repository.open_session(event.id)
        data = await session.run_in_thread(lambda file: file.to_bytes())
        download_file(data, session.name, self.repository.kind.suffix.lstrip("."))

    def open_rename_dialog(self, event: UiEvent) -> None:
        summary = self._get_summary(event)

        async def rename_file(event: UiEvent) -> None:
            self.repository.rename_file(summary.id, event.fields["name"])
            modal.close()
            await self.load_summaries()

        modal, _ = self.page.open_dialog(
            "Rename", {"rename": rename_file}, "pages/start/rename.html", name=summary.name
        )

    def confirm_deletion(self, event: UiEvent) -> None:
        summary = self._get_summary(event)

        def delete_file() -> None:
            self.repository.delete_file(summary.id)
            self.trashed_summaries.insert(0, self.summaries.pop(summary.id))
            self.page.notice.show_message(f"{summary.name} is in the trash, below. Restore brings it back.")

        text = (
            f"{quote_input(summary.name)} moves to the trash. "
            "Its players' links stop working until you restore it."
        )
        self.page.open_confirmation(f"Delete this {self.noun}?", text, "Delete", delete_file)

    async def restore_file(self, event: UiEvent) -> None:
        try:
            name = self.repository.restore_file(event.id)
        finally:
            await self.load_summaries()
        self.page.notice.show_message(f"Restored {name}. Its players' links work again.")
