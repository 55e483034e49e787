"""The repository of a server's encounter files."""

from wreckoner.encounter import Encounter, demo
from wreckoner.engine.clock import format_round
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.file_catalog import CatalogEntry, FileCatalog, FileKind
from wreckoner.service.file_repository import FileRepository, FileSummary
from wreckoner.service.seats import SeatRepository

ENCOUNTER_FILES = FileKind(Encounter, ".wreck", "encounters", "catalog")


class EncounterSummary(FileSummary, kw_only=True):
    """One row of the list of encounters. `trouble` is set if its file could not be read."""

    round: int = 0
    time_label: str = ""


class EncounterRepository(FileRepository[Encounter, EncounterSession, EncounterSummary]):
    summary_type = EncounterSummary

    def __init__(self, catalog: FileCatalog[Encounter], seats: SeatRepository) -> None:
        super().__init__(catalog)
        self._seats = seats

    def _create_session(self, entry: CatalogEntry) -> EncounterSession:
        return EncounterSession(entry, self.catalog, self._seats)

    def _fill_summary(self, summary: EncounterSummary, file: Encounter) -> None:
        state = file.world()
        summary.rules, summary.round = state.game.id, state.round
        summary.time_label = format_round(state.round, state.game.round_seconds)
        summary.units = [unit.name for unit in state.units]

    def _verify_file(self, file: Encounter) -> None:
        file.status()
        file.log()

    def get_or_create_demo(self, game_id: str, *, should_resume: bool = False) -> EncounterSession:
        encounter = Encounter.new(game_id)
        demo.set_up_demo(encounter)
        return self._get_or_save_demo(encounter, f"{encounter.game.title} demo", should_resume)
