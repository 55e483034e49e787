"""The layout of a player's or spectator's page, and its refresh after each change."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from zlib import crc32

import msgspec
from nicegui import ui

from wreckoner.encounter import views
from wreckoner.encounter.log import LogLine
from wreckoner.engine.clock import format_count
from wreckoner.engine.status import UnitStatus
from wreckoner.errors import Refusal
from wreckoner.service.player_session import PlayerSession
from wreckoner.web.components.log import LogView
from wreckoner.web.components.prompt import Prompt
from wreckoner.web.components.unit_card import render_unit_card
from wreckoner.web.pages.player.action_panel import ActionPanel
from wreckoner.web.pages.player.attack_panel import AttackPanel
from wreckoner.web.pages.player.map_panel import MapData, MapPanel, read_map_data
from wreckoner.web.pages.player.roster import Roster
from wreckoner.web.ui import (
    HtmlRegion,
    Notification,
    UiEvent,
    create_page_layout,
    read_asset,
    render_template,
)
from wreckoner.web.ui.subscriptions import subscribe_page

MAX_ENTRY_COUNT = 200  # the most log entries that the page shows


class NumberedLogEntry(msgspec.Struct):
    """An entry for `LogView`. Players' entries have no numbers, so `number` is a checksum of the content."""

    number: int
    round: int
    summary: str
    lines: list[LogLine]


def _format_spending(status: views.PlayerStatus) -> str:
    """Return what the acting unit has spent this turn, or an empty string if it is not fully visible."""
    unit = status.units.get((status.you if status.you in status.acting else status.turn) or "")
    if not isinstance(unit, UnitStatus):
        return ""
    phrases = [
        f"{format_count(unit.actions_spent, 'action')} spent" if unit.actions_spent else "No action spent"
    ]
    if unit.movement_spent and not unit.position:  # the map's controls show what is left
        phrases.append(f"{unit.movement_spent} movement spent")
    return " · ".join(phrases)


class PlayerPage:
    def __init__(self, player_session: PlayerSession, view: views.PlayerView) -> None:
        self.player_session, self.view = player_session, view
        self._rendered_version: int | None = None
        self._rendered_unit: object = None
        self._is_sending = False  # whether this page has an answer or a cancellation in flight
        unit = player_session.seat.unit
        # The encounter's name is omitted, because it may disclose the GM's plans.
        with create_page_layout(
            name=unit, styles=("pages/player/player.css",), is_full_width=True, has_home_link=False
        ) as page:
            ui.add_head_html(f"<script>{read_asset('pages/player/page.js')}</script>")
            page.classes("phone" if unit else "tv")
            self.banner = HtmlRegion(on_event=self._handle_banner_event).classes("banner-region")
            with ui.element().classes("main-column"):
                self.notice = Notification()
                self.latest_region = HtmlRegion()
                self.prompt = Prompt(self._send_answer, is_gm=False)
                self.map_panel = MapPanel(
                    player_session,
                    self.notice,
                    self._send_command,
                    lambda name: self.attack_panel.select_target(name),
                )
                self.attack_panel = AttackPanel(player_session, self.notice, self.map_panel.show_target)
                self.action_panel = ActionPanel(player_session, self.notice, view.status)
                self.own_unit_region = HtmlRegion()
            self.roster = Roster()
            with ui.element("section").classes("log-panel panel").props('aria-label="Log"'):
                self.log = LogView(self._get_entries, round_seconds=player_session.session.game.round_seconds)
        subscribe_page(player_session.session, self.refresh_page)

    async def _read_view(self) -> tuple[views.PlayerView, MapData | None]:
        """Return the view and the `MapData` of the same version, which is None if absent or rendered."""
        while True:
            view, map_data = await self.player_session.get_view(), None
            if view.status.map_key and view.status.version != self._rendered_version:
                version, map_data = await self.player_session.read_view(
                    lambda encounter, status: (status.version, read_map_data(encounter, status))
                )
                if version != view.status.version:
                    await self.player_session.refresh_status()
                    continue
            return view, map_data

    async def refresh_page(self) -> None:
        try:
            view, map_data = await self._read_view()
        except Refusal as refusal:
            return self.notice.show_error(refusal)
        # A change that this seat cannot see sends no message.
        if not self.player_session.is_valid or view.status.version == self._rendered_version:
            return None
        self._report_lost_question(self.view.status, view.status)
        self.view, status = view, view.status
        self._rendered_version = status.version
        own_unit = status.units.get(status.you or "")
        self.banner.set_html(
            render_template(
                "pages/player/banner.html",
                status=status,
                seat_unit_name=self.player_session.seat.unit,
                spending=_format_spending(status),
            )
        )
        self.latest_region.set_html(
            render_template(
                "pages/player/latest.html", status=status, last_entry=view.log[-1] if view.log else None
            )
        )
        self.prompt.show_question(status.question, status.version)
        spectator_side = self.player_session.seat.side or self.player_session.session.status.party
        own_side = own_unit.side if own_unit else spectator_side
        self.map_panel.refresh_panel(status, map_data, own_side)
        self.attack_panel.refresh_panel(status, map_data.measurements if map_data else {})
        self.action_panel.refresh_panel(status)
        if own_unit != self._rendered_unit:
            self._rendered_unit, html = own_unit, ""
            if isinstance(own_unit, UnitStatus):
                html = render_template(
                    "pages/player/own_unit.html", unit=own_unit, card=render_unit_card(own_unit)
                )
            self.own_unit_region.set_html(html)
        self.roster.refresh_tiles(status, own_side)
        return self.log.refresh_log()

    def _report_lost_question(self, previous: views.PlayerStatus, current: views.PlayerStatus) -> None:
        """Display an error if another user answered or cancelled `previous.question`."""
        if previous.question and previous.question != current.question and not self._is_sending:
            self.notice.show_error(f"Someone else answered or cancelled “{previous.question.label}” first.")
        elif previous.turn != current.turn:
            self.notice.clear_message()

    def _get_entries(self, requested_count: int) -> Sequence[NumberedLogEntry]:
        entries, session, viewer = self.view.log, self.player_session.session, self.player_session.viewer
        if requested_count > len(entries) == views.RECENT_ENTRY_COUNT:
            with suppress(Refusal):  # `subscribe_page` reports an unreadable file
                entries = session.get_cached(
                    ("earlier", viewer),
                    lambda: views.build_player_log(session.encounter, viewer, last=MAX_ENTRY_COUNT),
                )
        occurrence_counts: Counter[int] = Counter()
        numbered_entries = []
        for entry in entries[-requested_count:]:
            checksum = crc32(msgspec.json.encode(entry))
            occurrence_counts[checksum] += 1
            numbered_entries.append(
                NumberedLogEntry(
                    checksum + occurrence_counts[checksum], entry.round, entry.summary, entry.lines
                )
            )
        return numbered_entries

    async def _send_command(self, command: dict[str, Any], version: int) -> None:
        self.notice.clear_message()
        self._is_sending = True
        try:
            await self.player_session.run_command(command, based_on=version)
            await self.refresh_page()
        finally:
            self._is_sending = False

    async def _send_answer(self, command: dict[str, str], version: int) -> None:
        question = self.view.status.question
        if question and question.dice and "value" in command:
            # A phone's decimal keypad has one separator, which is a point in many locales.
            command = {**command, "value": command["value"].replace(".", ",")}
        await self._send_command(command, version)

    async def _handle_banner_event(self, event: UiEvent) -> None:
        with self.notice.catch_refusals():
            await self._send_command({"command": event.action}, event.version)
