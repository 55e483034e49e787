"""The turn order: one row for each unit."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup
from nicegui import ui

from wreckoner.engine.status import UnitStatus
from wreckoner.validation.name_matching import normalize_name
from wreckoner.web.components.unit_card import get_out_of_fight_reason
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.ui import HtmlRegion, UiEvent, render_template

MAX_ROW_COUNT = 100
MIN_SEARCH_UNIT_COUNT = 13


class RosterRow(NamedTuple):
    name: str
    side: str
    colour: int
    initiative: int | None
    value: int
    maximum: int
    incapacitation_reason: str  # empty if the unit can fight
    hazards: tuple[str, ...]
    effect_count: int
    hidden: bool
    is_grouped: bool
    has_acted: bool
    has_turn: bool
    is_attacker: bool
    is_target: bool


@lru_cache(maxsize=1024)
def _render_row(row: RosterRow) -> Markup:
    return render_template("pages/fight/roster_row.html", row=row)


class Roster(HtmlRegion):
    """Each chunk of `CHUNK_SIZE` rows is a separate region, so a change sends only the affected chunks."""

    CHUNK_SIZE = 5

    def __init__(self, selection: SelectionState, on_event: Callable[[UiEvent], object]) -> None:
        super().__init__(
            on_event=lambda event: (self._set_search_query if event.action == "search" else on_event)(event)
        )
        self._selection, self._on_ui_event = selection, on_event
        self._search_query = ""
        self._chunks: list[HtmlRegion] = []
        self.classes("roster-header")
        self._rows_container = ui.element().classes("roster-rows").props("role=list")

    def _set_search_query(self, event: UiEvent) -> None:
        self._search_query = normalize_name(event.value)
        self.refresh_rows()

    def refresh_rows(self) -> None:
        selection = self._selection
        all_units, colours = selection.status.units.values(), selection.get_side_colours()
        units = [
            candidate
            for candidate in all_units
            if not self._search_query
            or self._search_query in normalize_name(f"{candidate.name} {candidate.side}")
        ]
        turn_index = next((i for i, unit in enumerate(units) if unit.name == selection.status.turn), 0)
        start_index = turn_index - turn_index % MAX_ROW_COUNT
        rows = [
            _render_row(self._build_row(unit, colours[unit.side]))
            for unit in units[start_index : start_index + MAX_ROW_COUNT]
        ]
        has_search_box = len(all_units) >= MIN_SEARCH_UNIT_COUNT or self._search_query
        self.set_html(
            render_template(
                "pages/fight/roster.html",
                unit_count=len(all_units),
                row_count=len(rows),
                has_search_box=has_search_box,
            )
        )
        while len(self._chunks) * self.CHUNK_SIZE < len(rows):
            with self._rows_container:
                self._chunks.append(HtmlRegion(on_event=self._on_ui_event))
        for index, chunk in enumerate(self._chunks):
            chunk.set_html(Markup().join(rows[index * self.CHUNK_SIZE : (index + 1) * self.CHUNK_SIZE]))

    def _build_row(self, unit: UnitStatus, colour: int) -> RosterRow:
        selection, gauge = self._selection, unit.gauges[0]
        has_turn = selection.has_turn(unit)
        return RosterRow(
            unit.name,
            unit.side,
            colour,
            unit.initiative,
            gauge.value,
            gauge.full,
            get_out_of_fight_reason(unit),
            tuple(unit.hazards),
            len(unit.effects),
            unit.hidden,
            bool(unit.group),
            has_turn and unit.actions_spent > 0,
            has_turn,
            unit.name == selection.attacker,
            unit.name == selection.target,
        )
