"""File uploads and downloads."""

import re
from collections.abc import Awaitable, Callable

from nicegui import ui
from nicegui.elements.upload import Upload
from nicegui.events import MultiUploadEventArguments

from wreckoner.errors import Message
from wreckoner.formats.parsing.text_input import MAX_FILE_BYTES
from wreckoner.web.ui.base_page import BasePage

Files = list[tuple[str, bytes]]  # (file name, content)
MAX_STEM_LENGTH = 60


def build_file_name(name: str, extension: str) -> str:
    """Return a portable file name from the letters and digits of `name`, with `extension`."""
    stem = "-".join(re.findall(r"\w+", name))[:MAX_STEM_LENGTH]
    return f"{stem or 'wreckoner'}.{extension}"


def download_file(data: bytes | str, name: str, extension: str) -> None:
    ui.download.content(data, build_file_name(name, extension), "application/octet-stream")


class Dropzone(Upload, component="dropzone.js"):
    """Passes the chosen or dropped files to `on_upload` in one call. `page` shows any refusal."""

    def __init__(
        self,
        page: BasePage,
        label: str,
        hint: str,
        on_upload: Callable[[Files], Awaitable[None]],
        max_bytes: int = MAX_FILE_BYTES,
    ) -> None:
        async def handle_upload(event: MultiUploadEventArguments) -> None:
            files = [(file.name, await file.read()) for file in event.files]
            await page.run_handler(lambda: on_upload(files))

        def handle_rejection() -> None:
            template = "The upload failed. Choose files of at most {megabytes:.0f} MB in total."
            page.notice.show_error(Message("upload_rejected", template, megabytes=max_bytes / 1e6))

        super().__init__(
            label=label, max_total_size=max_bytes, on_multi_upload=handle_upload, on_rejected=handle_rejection
        )
        self._props["hint"] = hint
