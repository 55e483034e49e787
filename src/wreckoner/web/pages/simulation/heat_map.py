"""A heat map of the hexes in which units were defeated, drawn over the initial map."""

from math import sqrt
from typing import NamedTuple

from markupsafe import Markup
from nicegui import ui

from wreckoner.analysis import Simulation
from wreckoner.analysis.reports import format_percent
from wreckoner.formats import map_svg
from wreckoner.formats.map_export import VisibleMap
from wreckoner.geometry.hexes import parse_hex
from wreckoner.web.ui import BasePage, HtmlRegion, UiEvent, render_template

MIN_OPACITY, MAX_OPACITY = 0.12, 0.9
MAX_SIDE_COUNT = 6  # in the switch


class HeatCell(NamedTuple):
    outline: str
    side: str  # the side with the most losses in the hex
    opacity: float
    title: str


def build_heat_cells(falls: dict[str, dict[str, float]]) -> list[HeatCell]:
    """Return a cell for each hex in `falls`. Opacity uses a square-root scale, so low counts are visible."""
    means_by_hex: dict[str, dict[str, float]] = {}
    for side, means in falls.items():
        for name, mean in means.items():
            means_by_hex.setdefault(name, {})[side] = mean
    max_total = max((sum(means.values()) for means in means_by_hex.values()), default=1.0)
    return [
        HeatCell(
            map_svg.format_outline([parse_hex(name)]),
            max(means, key=means.__getitem__),
            round(MIN_OPACITY + (MAX_OPACITY - MIN_OPACITY) * sqrt(sum(means.values()) / max_total), 2),
            f"{name}: " + ", ".join(f"{side} {format_percent(mean)}" for side, mean in means.items()),
        )
        for name, means in means_by_hex.items()
    ]


class HeatMapPanel:
    """The heat map panel. The terrain is a separate region, so it is not resent with each partial result."""

    def __init__(self, page: BasePage) -> None:
        self.selected_side = ""  # empty for all sides
        self._rendered_map: VisibleMap | None = None
        with ui.element("section").classes("panel stack heat") as self.panel:
            self.header = page.create_region({"heat": self.select_side})
            with ui.element().classes("heat-layers"):
                self.terrain, self.overlay = HtmlRegion(), HtmlRegion()
        self.panel.set_visibility(False)

    def select_side(self, event: UiEvent) -> None:
        self.selected_side = event.value

    def render_report(self, report: object, start_map: VisibleMap | None, colours: dict[str, int]) -> None:
        if not isinstance(report, Simulation) or start_map is None or not report.falls:
            self.panel.set_visibility(False)
            return
        self.panel.set_visibility(True)
        grid = start_map.battle_map.grid
        if start_map is not self._rendered_map:
            self._rendered_map = start_map
            tokens = [(token.position, token.appearance) for token in start_map.tokens]
            self.terrain.set_html(Markup(map_svg.render_map_svg(grid, tokens, name=start_map.name)))
        side = self.selected_side if self.selected_side in report.wins else ""
        choices = {"": "All", **{name: name for name in list(report.wins)[:MAX_SIDE_COUNT]}}
        self.header.set_html(render_template("pages/simulation/heat_header.html", choices=choices, side=side))
        self.overlay.set_html(
            render_template(
                "pages/simulation/heat_overlay.html",
                view_box=map_svg.get_view_box(grid),
                cells=build_heat_cells({side: report.falls.get(side, {})} if side else report.falls),
                colours=colours,
            )
        )
