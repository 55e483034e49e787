"""The simulation page: single runs, comparisons, balance searches and the calculators."""

from nicegui import app

from wreckoner.service.application import Application
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.simulation_jobs import cancel_all_jobs
from wreckoner.web.ui import BasePage, register_encounter_page


def register_routes(application: Application) -> None:
    def create_page(session: EncounterSession) -> BasePage:
        from wreckoner.web.pages.simulation.page import SimulationPage  # imports NumPy

        return SimulationPage(application, session)

    register_encounter_page(application, "lab", create_page)
    app.on_shutdown(cancel_all_jobs)
