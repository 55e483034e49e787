"""The log, newest first. Each entry is a summary line that expands to its event tree."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Protocol

from wreckoner.encounter.log import LogLine
from wreckoner.engine.clock import format_round
from wreckoner.engine.events import Roll
from wreckoner.web.ui import HtmlRegion, UiEvent, render_template

INITIAL_ENTRY_COUNT = 12
PAGE_SIZE = 100


class LogEntryView(Protocol):
    """A log entry after any redaction, such as a `Result`."""

    number: int
    round: int
    summary: str
    lines: list[LogLine]


def get_detail_lines(entry: LogEntryView) -> list[LogLine]:
    """Return the lines of `entry` that its summary does not already contain."""
    is_summarized = [
        line.text in entry.summary and not line.detail and not line.ruling for line in entry.lines
    ]
    if all(is_summarized):
        return []
    return (
        entry.lines[1:] if is_summarized[0] and entry.summary.startswith(entry.lines[0].text) else entry.lines
    )


class LogView(HtmlRegion):
    """Displays the log. Call `refresh_log` after each change.

    `fetch_entries(n)` returns the last n entries, oldest first. If `on_amend` is set, the `rolls` passed to
    `refresh_log` are editable, and `on_amend` receives an event with `roll` and `fields`. If the game defines
    `round_seconds`, headings after the first hour show the time instead of the round.
    """

    def __init__(
        self,
        fetch_entries: Callable[[int], Sequence[LogEntryView]],
        on_amend: Callable[[UiEvent], Awaitable[None]] | None = None,
        *,
        round_seconds: int = 0,
    ) -> None:
        super().__init__(on_event=self._handle_ui_event)
        self._fetch_entries, self._on_amend = fetch_entries, on_amend
        self._format_round = partial(format_round, round_seconds=round_seconds)
        self.requested_count = INITIAL_ENTRY_COUNT
        self._expanded_by_number: dict[int, bool] = {}
        self._rolls: Sequence[Roll] = ()
        self._version = 0

    def refresh_log(self, version: int = 0, rolls: Sequence[Roll] = ()) -> None:
        self._version, self._rolls = version, rolls
        entries = self._fetch_entries(self.requested_count + 1)
        self.set_html(
            render_template(
                "components/log.html",
                entries=entries[-self.requested_count :][::-1],
                has_earlier_entries=len(entries) > self.requested_count,
                get_detail_lines=get_detail_lines,
                expanded_by_number=self._expanded_by_number,
                rolls=rolls if self._on_amend else (),
                version=version,
                format_round=self._format_round,
            )
        )

    def _handle_ui_event(self, event: UiEvent) -> Awaitable[None] | None:
        if event.action == "amend" and self._on_amend:
            return self._on_amend(event)
        if event.action == "earlier":
            self.requested_count += PAGE_SIZE
        else:
            self._expanded_by_number[event.number] = event.action == "expand"
        self.refresh_log(self._version, self._rolls)
        return None
