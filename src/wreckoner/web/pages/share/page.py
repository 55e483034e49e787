"""The share page. Its log preview is the exact text that the Copy buttons copy."""

from collections.abc import Sequence
from functools import partial

import msgspec
from nicegui import background_tasks, ui

from wreckoner.encounter import Encounter
from wreckoner.errors import Refusal
from wreckoner.formats import logs
from wreckoner.formats.encounter_export import encounter_json
from wreckoner.formats.roster_export import ROSTER_FORMATS, write_encounter_roster
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.validation import scalars
from wreckoner.web.ui import BasePage, HtmlRegion, UiEvent, download_file, render_template

TITLES = {"xenforo": "XenForo", "phpbb": "phpBB"}
FORMATS = {format: TITLES.get(format, format.title()) for format in logs.LOG_FORMATS}
# The page polls, so that formatting a long log does not delay each command in another tab.
REFRESH_INTERVAL_SECONDS = 1.0


class LogOptions(msgspec.Struct, frozen=True):
    format: str = "text"
    view: str = "players"
    side: str = ""  # the side that the players see in full; empty for the party
    round: str = ""  # unvalidated input; empty for the whole log
    brief: bool = False


def _get_entries(log_options: LogOptions, encounter: Encounter) -> Sequence[logs.LogEntryView]:
    try:
        round = scalars.parse_integer(log_options.round, 1) if log_options.round.strip() else None
    except Refusal as refusal:
        raise Refusal("invalid_round", "Round: {error}", error=refusal) from None
    sides = [log_options.side] if log_options.side and log_options.view == "players" else []
    return logs.entries_for(encounter, log_options.view, sides, round=round)


def format_log_chunks(log_options: LogOptions, encounter: Encounter) -> list[str]:
    """Return the text to copy: one chunk for each Discord message, or one chunk in other formats."""
    entries = _get_entries(log_options, encounter)
    if log_options.format == "discord":
        return logs.discord_messages(entries, log_options.brief)
    return [logs.write_log(entries, log_options.format, log_options.brief)] if entries else []


class SharePage(BasePage):
    def __init__(self, session: EncounterSession) -> None:
        super().__init__()
        self.session, self.log_options, self.print_query, self.revision = session, LogOptions(), "", 0
        self.rendered_key: tuple[LogOptions, int] | None = None
        HtmlRegion(render_template("pages/share/header.html", game=session.game))
        with ui.element().classes("split share-layout"):
            with ui.element().classes("panel stack"):
                self.controls = self.create_region(
                    {
                        "format": lambda event: self.update_options(format=event.value),
                        "view": lambda event: self.update_options(view=event.value),
                        "side": lambda event: self.update_options(side=event.value),
                        "round": lambda event: self.update_options(round=event.value),
                        "brief": lambda event: self.update_options(brief=event.checked),
                        "span": self.select_range,
                    }
                )
                self.text_region = self.create_region({"download": self.download_log})
            self.exports_region = self.create_region(
                {
                    "select-print-query": self.select_print_query,
                    "roster": self.download_roster,
                    "json": self.download_json,
                    "file": self.download_encounter,
                }
            )
        ui.timer(REFRESH_INTERVAL_SECONDS, self.render_page, immediate=False)

    def render_page(self) -> None:
        session = self.session
        is_gm = self.log_options.view == "gm"
        units = {name: unit for name, unit in session.status.units.items() if is_gm or not unit.hidden}
        sides = list(dict.fromkeys(unit.side for unit in units.values()))
        control_values = {"log_options": self.log_options, "formats": FORMATS, "revision": self.revision}
        self.controls.set_html(
            render_template(
                "pages/share/controls.html", sides=sides, party=session.status.party, **control_values
            )
        )
        values = {
            "session": session,
            "sides": sides,
            "print_query": self.print_query,
            "formats": ROSTER_FORMATS,
        }
        self.exports_region.set_html(
            render_template("pages/share/printouts.html", units=units, is_gm=is_gm, **values)
        )
        if self.rendered_key != (request_key := (self.log_options, session.status.version)):
            self.rendered_key = request_key
            background_tasks.create(self._render_log(request_key))

    async def _render_log(self, request_key: tuple[LogOptions, int]) -> None:
        error_message = ""
        try:
            chunks = await self.session.run_in_thread(partial(format_log_chunks, request_key[0]))
        except Refusal as refusal:
            chunks, error_message = [], str(refusal)
        if request_key == self.rendered_key and not self.text_region.is_deleted:
            self.text_region.set_html(
                render_template(
                    "pages/share/text.html",
                    chunks=chunks,
                    error_message=error_message,
                    log_options=request_key[0],
                    hash=hash,
                )
            )

    def update_options(self, **changes: object) -> None:
        self.log_options = msgspec.structs.replace(self.log_options, **changes)

    def select_range(self, event: UiEvent) -> None:
        self.update_options(round=str(self.session.status.round) if event.value == "round" else "")
        self.revision += 1

    def select_print_query(self, event: UiEvent) -> None:
        self.print_query = event.value

    async def download_log(self, _: UiEvent) -> None:
        log_options = self.log_options
        entries = await self.session.run_in_thread(partial(_get_entries, log_options))
        extension = "md" if log_options.format in ("markdown", "discord") else "txt"
        download_file(
            logs.write_log(entries, log_options.format, log_options.brief),
            f"{self.session.name} {log_options.view} log",
            extension,
        )

    async def download_roster(self, event: UiEvent) -> None:
        serialize_roster = partial(write_encounter_roster, format=event.format)
        download_file(
            await self.session.run_in_thread(serialize_roster), f"{self.session.name} roster", event.format
        )

    async def download_json(self, _: UiEvent) -> None:
        download_file(await self.session.run_in_thread(encounter_json), self.session.name, "json")

    async def download_encounter(self, _: UiEvent) -> None:
        download_file(await self.session.run_in_thread(Encounter.to_bytes), self.session.name, "wreck")
