"""A dialog that previews the result of a campaign command before running it."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any

import msgspec
from nicegui import background_tasks, ui

from wreckoner.campaign import CampaignResult
from wreckoner.engine.commands import Command
from wreckoner.errors import Refusal
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.web.forms.controls import OptionsProvider
from wreckoner.web.forms.form import Form
from wreckoner.web.ui import HtmlRegion, Modal, format_error, render_template


class CommandDialog[S: msgspec.Struct]:
    """A command form with a preview. `to_command` converts the form's value to a command.

    `on_done` receives the result after the dialog closes. A previewed command is rejected if the campaign or
    its encounter has changed since the preview.
    """

    def __init__(
        self,
        session: CampaignSession,
        struct: type[S],
        data: Mapping[str, Any],
        *,
        title: str,
        help: str,
        submit_label: str,
        omit: Collection[str],
        options_provider: OptionsProvider,
        to_command: Callable[[S], Command],
        on_done: Callable[[CampaignResult], Awaitable[None]],
        has_preview: bool = True,
    ) -> None:
        self._session, self._to_command, self._on_done = session, to_command, on_done
        self._has_preview = has_preview
        self._input_count = 0  # identifies the input that a preview is for
        self._previewed_revision: str | None = None
        self._is_running = False
        with Modal(title, help) as self.modal, ui.element().classes("command-dialog") as self.body:
            self.form = Form(
                struct,
                data,
                omit=omit,
                options_provider=options_provider,
                submit_label=submit_label,
                on_change=self.handle_input,
                on_submit=self._run_command,
            ).classes("command-form")
            self._preview_region = HtmlRegion().classes("command-preview").props("aria-live=polite")
        self.handle_input(self.form.refresh_form()[0])

    def handle_input(self, value: S | None) -> None:
        self._input_count += 1
        self._previewed_revision = None
        if value is None or not self._has_preview:
            self._preview_region.set_html("")
        else:
            background_tasks.create(self._show_preview(value, self._input_count))

    async def _show_preview(self, value: S, input_count: int) -> None:
        result, error = None, ""
        try:
            result = await self._session.run_command(self._to_command(value), preview=True)
        except Refusal as refusal:
            error = format_error(refusal)
        if input_count == self._input_count and not self.modal.is_deleted:
            self._previewed_revision = result.revision if result else None
            html = render_template("pages/campaign/preview.html", result=result, error=error)
            self._preview_region.set_html(html)

    async def _run_command(self, value: S) -> None:
        if self._is_running:
            return
        self._is_running = True
        try:
            result = await self._session.run_command(
                self._to_command(value), based_on=self._previewed_revision
            )
        except Refusal:
            self.handle_input(value if self._previewed_revision is not None else None)
            raise
        finally:
            self._is_running = False
        self.modal.close()
        await self._on_done(result)
