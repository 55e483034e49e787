"""Renders a job's report, and updates it as partial results arrive."""

from typing import Any

from markupsafe import Markup
from nicegui import ui

from wreckoner.analysis import Balance, Simulation
from wreckoner.analysis.reports import format_percent, get_progress
from wreckoner.analysis.simulation.sweeps import BALANCE_TOLERANCE
from wreckoner.engine.clock import format_count
from wreckoner.formats.diagram import diagram_svg
from wreckoner.formats.map_export import VisibleMap
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.simulation_jobs import SimulationJob
from wreckoner.web.components.unit_card import group_units_by_side
from wreckoner.web.pages.simulation import charts
from wreckoner.web.pages.simulation.forms import Report
from wreckoner.web.pages.simulation.heat_map import HeatMapPanel
from wreckoner.web.ui import BasePage, HtmlRegion, render_template

MAX_DIAGRAM_COUNT = 24
DECISIVE_WIN_RATE = 0.85


def format_verdict(result: Simulation) -> str:
    (leader, leader_rate), (runner_up, runner_up_rate) = sorted(
        result.wins.items(), key=lambda item: -item[1]
    )[:2]
    if result.unresolved > 0.5:
        return "Most fights are never settled"
    relative_win_rate = leader_rate / (leader_rate + runner_up_rate)
    if relative_win_rate <= 0.5 + BALANCE_TOLERANCE:
        return "A fair fight" if len(result.wins) == 2 else f"Close between {leader} and {runner_up}"
    return (
        f"A walkover for {leader}" if relative_win_rate > DECISIVE_WIN_RATE else f"The odds favour {leader}"
    )


class Chart:
    def __init__(self, title: str) -> None:
        self.title = title
        with ui.element("section").classes("panel chart") as self.panel:
            HtmlRegion(render_template("pages/simulation/title.html", title=title))
        self.plot: ui.echart | None = None
        self.panel.set_visibility(False)

    def set_options(self, options: charts.ChartOptions | None) -> None:
        self.panel.set_visibility(options is not None)
        if options is None:
            if self.plot is not None:
                self.plot.delete()
            self.plot = None
        elif self.plot is None:
            with self.panel:
                self.plot = ui.echart(options, renderer="svg").props(f'role=img aria-label="{self.title}"')
        else:
            self.plot.options.update(options)
            self.plot.update()


class ResultsPanel:
    def __init__(self, page: BasePage, session: EncounterSession, assumptions_region: HtmlRegion) -> None:
        self.session = session
        self.headline = HtmlRegion()
        self.heat_map = HeatMapPanel(page)
        with ui.element().classes("charts"):
            self.charts = [
                Chart(title)
                for title in (
                    "The favourite's wins, with a 95% interval",
                    "Length of the fight",
                    "Share of wins",
                )
            ]
        self.details = HtmlRegion()
        self.assumptions_region = assumptions_region
        self._rendered_report: object = self
        self.diagrams: dict[str, Markup] = {}

    def render_diagrams(self) -> None:
        units = list(self.session.status.units.values())[:MAX_DIAGRAM_COUNT]
        self.diagrams = {unit.name: Markup(diagram_svg(unit)) for unit in units}

    def _get_side_colours(self, extra_sides: list[str]) -> dict[str, int]:
        sides = dict.fromkeys([*group_units_by_side(self.session), *extra_sides])
        return {side: index % 6 for index, side in enumerate(sides)}

    def render_job(
        self, job: SimulationJob[Report] | None, is_stale: bool, start_map: VisibleMap | None
    ) -> None:
        report = job.report if job else None
        self.heat_map.render_report(report, start_map, self._get_side_colours([]))
        if job is None or report is None:
            values = {
                "units": self.session.status.units,
                "pictures": self.diagrams,
                "colours": self._get_side_colours([]),
            }
            is_running = job is not None and not job.is_finished
            self.headline.set_html(
                render_template(
                    "pages/simulation/progress.html", live=self.session, waiting=is_running, **values
                )
            )
            self._update_charts(None, None, None, None)
            self.details.set_html("")
            self.assumptions_region.set_html("")
            return
        completed_count, planned_count, _ = get_progress(report)
        is_single = isinstance(report, Simulation)
        template_values: dict[str, Any] = {
            "report": report,
            "colours": self._get_side_colours(
                [] if isinstance(report, Simulation) else charts.list_report_sides(report)
            ),
            "format_percent": format_percent,
            "format_count": format_count,
            "state": "running"
            if not job.is_finished
            else "stopped"
            if job.was_cancelled
            else "stale" * is_stale,
            "done": completed_count,
            "share": completed_count / planned_count,
        }
        if isinstance(report, Simulation):
            history = [
                entry
                for entry in job.history
                if isinstance(entry, Simulation) and entry.fights < report.fights
            ]
            template_values.update(title=format_verdict(report), result=report, pictures=self.diagrams)
            self._update_charts(
                report,
                charts.build_convergence_chart([*history, report], template_values["colours"]),
                charts.build_duration_chart(report),
                None,
            )
        else:
            title, subtitle, best_value = f"Wins by {report.varied}", "", None
            if isinstance(report, Balance) and job.is_finished and not job.was_cancelled:
                (title, _, subtitle), best_value = report.verdict.partition(": "), str(report.count)
            template_values.update(title=title, rest=subtitle, best=best_value)
            template_values.update(result=report.trials[-1].result, sides=charts.list_report_sides(report))
            self._update_charts(
                report, None, None, charts.build_comparison_chart(report, template_values["colours"])
            )
        self.assumptions_region.set_html(
            render_template("pages/simulation/assumptions.html", **template_values)
        )
        self.headline.set_html(
            render_template("pages/simulation/headline.html", is_single=is_single, **template_values)
        )
        self.details.set_html(
            render_template(
                "pages/simulation/units.html" if is_single else "pages/simulation/comparison.html",
                **template_values,
            )
        )

    def _update_charts(self, report: Report | None, *options: charts.ChartOptions | None) -> None:
        if report is not self._rendered_report:
            self._rendered_report = report
            for chart, chart_options in zip(self.charts, options, strict=True):
                chart.set_options(chart_options)
