"""Lists the notable fights of a run, and saves any fight as an encounter for the fight page."""

import asyncio
from collections.abc import Callable

from nicegui import ui

from wreckoner.analysis import Simulation
from wreckoner.analysis.reports import NOTABLE_FIGHT_TITLES, NotableFight
from wreckoner.analysis.simulation import replays
from wreckoner.analysis.simulation.options import parse_bounded_integer
from wreckoner.encounter import Encounter
from wreckoner.service.encounter_repository import EncounterRepository
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.file_repository import MAX_NAME_LENGTH
from wreckoner.web.pages.simulation.forms import Report
from wreckoner.web.ui import BasePage, render_template

# Takes a trial's value (empty for a single run), the seed and the fight's number.
ReplayBuilder = Callable[[str, int, int], Encounter]


def _list_replay_options(report: Report) -> list[tuple[str, int, NotableFight]]:
    """Return (title, trial index, fight) for notable fights in `report`: one per trial in a comparison."""
    if isinstance(report, Simulation):
        return [(NOTABLE_FIGHT_TITLES[kind], 0, fight) for kind, fight in report.notable.items()]
    return [
        (f"{trial.value}: {NOTABLE_FIGHT_TITLES[kind]}", index, fight)
        for index, trial in enumerate(report.trials)
        for kind, fight in list(trial.result.notable.items())[:1]
    ]


class ReplayPanel:
    def __init__(self, page: BasePage, encounters: EncounterRepository, session: EncounterSession) -> None:
        self.page, self.encounters, self.session = page, encounters, session
        self.region = page.create_region(
            {
                "step": lambda event: self.open_replay(event.index, event.number, True),
                "read-replay": lambda event: self.open_replay(event.index, event.number, False),
                "open-replay-by-number": lambda event: self.open_replay(
                    event.fields.get("index", 0), event.fields.get("number"), True
                ),
            }
        )
        self._run: tuple[Report, ReplayBuilder] | None = None
        self._saved_session: EncounterSession | None = None
        self._is_busy = False

    def render_run(self, run: tuple[Report, ReplayBuilder] | None) -> None:
        self._run = run
        if run is None:
            self._saved_session = None
            self.region.set_html("")
            return
        report = run[0]
        self.region.set_html(
            render_template(
                "pages/simulation/replays.html",
                offers=_list_replay_options(report),
                values=[] if isinstance(report, Simulation) else [trial.value for trial in report.trials],
                is_busy=self._is_busy,
                session=self._saved_session,
            )
        )

    async def open_replay(self, trial_index: object, fight_number: object, should_rewind: bool) -> None:
        if self._run is None or self._is_busy:
            return
        report, build_replay = self._run
        if isinstance(report, Simulation):
            value, result = "", report
        else:
            trial = report.trials[parse_bounded_integer("value", trial_index, 0, len(report.trials) - 1)]
            value, result = trial.value, trial.result
        number = parse_bounded_integer("Fight number", fight_number, 1, result.fights)

        def create_replay() -> Encounter:
            replay = build_replay(value, result.seed, number)
            replays.copy_background(self.session.encounter, replay)
            if should_rewind:
                replays.rewind_replay(replay)
            return replay

        self._is_busy = True
        self.page.refresh_page()
        try:
            replay = await asyncio.to_thread(create_replay)
        finally:
            self._is_busy = False
        name = f"Replay {number}, seed {result.seed}: {self.session.name}"[:MAX_NAME_LENGTH]
        self._saved_session = self.encounters.save_file(name, replay)
        ui.navigate.to(f"/fight/{self._saved_session.id}", new_tab=True)
