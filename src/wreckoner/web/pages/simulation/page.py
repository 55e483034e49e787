"""The simulation page. Each tab keeps its form and its last report, and one job runs at a time."""

import asyncio
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from nicegui import background_tasks, context, ui

from wreckoner.analysis.reports import build_report_rows
from wreckoner.analysis.simulation.simulator import SimulationOptions
from wreckoner.encounter import Encounter
from wreckoner.engine.sheet import Sheet
from wreckoner.errors import Refusal
from wreckoner.formats.csv_export import write_csv
from wreckoner.formats.map_export import VisibleMap, build_visible_map
from wreckoner.service.application import Application
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.sheet_repository import SheetRepository
from wreckoner.service.simulation_jobs import SimulationJob
from wreckoner.web.forms.form import Form
from wreckoner.web.pages.simulation import forms
from wreckoner.web.pages.simulation.calculators import CalculatorPanel
from wreckoner.web.pages.simulation.replay_panel import ReplayBuilder, ReplayPanel
from wreckoner.web.pages.simulation.results import ResultsPanel
from wreckoner.web.ui import BasePage, HtmlRegion, UiEvent, download_file, render_template
from wreckoner.web.ui.subscriptions import subscribe_page


class AnalysisMode(NamedTuple):
    form_type: type[forms.AnalysisForm]
    tab: str
    description: str
    run_label: str


class AnalysisRun(NamedTuple):
    job: SimulationJob[forms.Report]
    version: int  # of the encounter that it simulated
    start_map: VisibleMap | None
    build_replay: ReplayBuilder


DISCONNECT_TIMEOUT_SECONDS = 10  # a job is cancelled this long after its page disconnects
TABS = {"fair": "Fair fight?", "even": "How many?", "compare": "Compare", "calculators": "Calculators"}
SWEEP_LABELS = {"count": "Enemies", "ruling": "Ruling", "field": "Sheet field"}
ANALYSIS_MODES = {
    "fair": AnalysisMode(
        forms.SimulationForm,
        "fair",
        "Fight it out from where it stands, by the table's own rules.",
        "Fight it out",
    ),
    "even": AnalysisMode(
        forms.BalanceForm, "even", "How many of these make an even fight for the party?", "Work it out"
    ),
    "count": AnalysisMode(
        forms.CountSweepForm, "compare", "The same fight, with more or fewer of one enemy.", "Compare"
    ),
    "ruling": AnalysisMode(
        forms.RulingSweepForm, "compare", "The same fight, under each value of a ruling.", "Compare"
    ),
    "field": AnalysisMode(
        forms.FieldSweepForm, "compare", "The same fight, with one figure of a sheet changed.", "Compare"
    ),
}


class SimulationPage(BasePage):
    def __init__(self, application: Application, session: EncounterSession) -> None:
        super().__init__()
        self.session, self.repository = session, SheetRepository(application.data_directory, session.game)
        self.tab, self.mode = "fair", "fair"
        self.runs: dict[str, AnalysisRun] = {}  # by mode
        self.header = self.create_region({"tab": self.select_tab})
        with ui.element().classes("simulation-layout") as self.container:
            with ui.element().classes("panel stack simulation-form"):
                self.description_region = self.create_region({"vary": self.select_mode})
                self.forms = {
                    key: Form(mode.form_type, on_submit=self.handle_submit)
                    for key, mode in ANALYSIS_MODES.items()
                }
                self.buttons = self.create_region(
                    {"run": self.start_job, "stop": lambda _: self.cancel_jobs(), "csv": self.download_csv}
                )
                self.options_form = Form(forms.SeededFightOptions, is_compact=True).classes(
                    "simulation-options"
                )
            results_container, assumptions_region = ui.element().classes("stack answers"), HtmlRegion()
            with results_container:
                self.results = ResultsPanel(self, session, assumptions_region)
                self.replays = ReplayPanel(self, application.encounters, session)
        self.calculators = CalculatorPanel(self, session)
        self._default_enemy = ""
        self.refresh_form_options()
        self.forms["ruling"].load_data({"ruling": session.game.rulings[0].id})
        subscribe_page(session, self.handle_change)
        self.client = context.client
        self.client.on_disconnect(self.handle_disconnect)

    def load_saved_sheets(self) -> dict[str, Sheet]:
        encounter_sheet_names = {unit.base_sheet.name for unit in self.state.units}
        with suppress(Refusal):  # the hangar page reports this error
            return {
                name: sheet
                for name, sheet in self.repository.load_sheets().items()
                if name not in encounter_sheet_names
            }
        return {}

    def refresh_form_options(self) -> None:
        self.state = self.session.encounter.world()
        options_provider = forms.create_analysis_options_provider(self.state, self.load_saved_sheets())
        all_forms: list[Form[Any]] = [*self.forms.values(), self.options_form]
        for form in all_forms:
            form.options_provider = options_provider
            form.refresh_form()
        self.results.render_diagrams()
        self._preselect_enemy()

    def _preselect_enemy(self) -> None:
        """Set `enemy` to a non-party sheet in each form that still has the previous default value."""
        enemies = [unit.base_sheet.name for unit in self.state.units if unit.side != self.state.party]
        previous = self._default_enemy
        if previous not in enemies:
            self._default_enemy = enemies[-1] if enemies else ""
        for form in (self.forms["even"], self.forms["count"]):
            if previous != self._default_enemy and form.data.get("enemy", "") == previous:
                form.load_data(form.data | {"enemy": self._default_enemy})

    def handle_change(self) -> None:
        """Redraw the forms only if the units, their sides or the party have changed."""
        status = self.session.status
        sides = {name: unit.side for name, unit in status.units.items()}
        if status.party != self.state.party or sides != {unit.name: unit.side for unit in self.state.units}:
            self.refresh_form_options()
        self.render_page()

    def render_page(self) -> None:
        run = self.runs.get(self.mode)
        job = run.job if run else None
        mode = ANALYSIS_MODES[self.mode]
        self.header.set_html(
            render_template("pages/simulation/header.html", game=self.session.game, tabs=TABS, tab=self.tab)
        )
        self.container.set_visibility(self.tab != "calculators")
        self.calculators.root.set_visibility(self.tab == "calculators")
        self.calculators.render_panel()
        for key, form in self.forms.items():
            form.set_visibility(key == self.mode)
        self.description_region.set_html(
            render_template(
                "pages/simulation/form_header.html", topic=mode, varied=SWEEP_LABELS, chosen=self.mode
            )
        )
        self.buttons.set_html(render_template("pages/simulation/buttons.html", topic=mode, run=job))
        is_stale = run is not None and run.version < self.session.status.version
        self.results.render_job(job, is_stale, run.start_map if run else None)
        self.replays.render_run(
            (run.job.report, run.build_replay) if run and run.job.report and run.job.is_finished else None
        )

    def select_tab(self, event: UiEvent) -> None:
        self.tab = event.value
        self.mode = next((key for key, mode in ANALYSIS_MODES.items() if mode.tab == self.tab), self.mode)

    def select_mode(self, event: UiEvent) -> None:
        self.mode = event.value

    def handle_submit(self, _: forms.AnalysisForm) -> None:
        background_tasks.create(self.run_handler(lambda: self.start_job(UiEvent(action="run"))))

    def cancel_jobs(self) -> None:
        for run in self.runs.values():
            run.job.cancel_event.set()

    async def handle_disconnect(self) -> None:
        await asyncio.sleep(DISCONNECT_TIMEOUT_SECONDS)
        if not self.client.has_socket_connection:
            self.cancel_jobs()

    async def start_job(self, _: UiEvent) -> None:
        request, fight_options = self.forms[self.mode].get_value(), self.options_form.get_value()
        await self.session.refresh_status()
        with (
            self.session.encounter.read_transaction()
        ):  # another program may have written even since the refresh
            self.refresh_form_options()
            snapshot, version = self.session.encounter.get_snapshot(), self.session.status.version
            start_map = build_visible_map(self.session.encounter, "gm") if self.state.battle_map else None
        saved_sheets = self.load_saved_sheets()
        form_options: Any = {
            **msgspec.structs.asdict(fight_options),
            "fights": msgspec.structs.asdict(request)["fights"],
        }

        def start_analysis(options: SimulationOptions) -> forms.Reports:
            return request.start_analysis(snapshot, saved_sheets, {**form_options, **options})

        def build_replay(value: str, seed: int, number: int) -> Encounter:
            return request.replay_fight(snapshot, saved_sheets, value, number, form_options | {"seed": seed})

        self.cancel_jobs()
        job = SimulationJob(start_analysis)
        self.runs[self.mode] = AnalysisRun(job, version, start_map, build_replay)
        await job.run(self.refresh_page)

    def download_csv(self, _: UiEvent) -> None:
        if self.mode in self.runs and (report := self.runs[self.mode].job.report):
            download_file(write_csv(build_report_rows(report)), f"{self.session.name} {self.mode}", "csv")
