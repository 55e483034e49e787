"""The repository of a server's campaign files."""

from contextlib import suppress

from wreckoner.campaign import Campaign
from wreckoner.campaign.demo import create_demo_campaign
from wreckoner.errors import Refusal
from wreckoner.service.campaign_session import CampaignSession, ChangeHandler
from wreckoner.service.encounter_repository import EncounterRepository
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.file_catalog import CatalogEntry, FileCatalog, FileKind
from wreckoner.service.file_repository import FileRepository, FileSummary

CAMPAIGN_FILES = FileKind(Campaign, ".wreckamp", "campaigns", "campaign-catalog")


class CampaignSummary(FileSummary, kw_only=True):
    """One row of the list of campaigns. `trouble` is set if its file could not be read."""

    time_label: str = ""


class CampaignRepository(FileRepository[Campaign, CampaignSession, CampaignSummary]):
    summary_type = CampaignSummary

    def __init__(
        self, catalog: FileCatalog[Campaign], encounters: EncounterRepository, on_change: ChangeHandler
    ) -> None:
        super().__init__(catalog)
        self._encounters, self._on_change = encounters, on_change

    def _create_session(self, entry: CatalogEntry) -> CampaignSession:
        return CampaignSession(entry, self.catalog, self._encounters, self._on_change)

    def _fill_summary(self, summary: CampaignSummary, file: Campaign) -> None:
        state = file.get_roster_state()
        summary.rules, summary.time_label = state.game.id, file.get_player_status().time_label
        summary.units = [unit.name for unit in state.units]

    def _verify_file(self, file: Campaign) -> None:
        file.status()
        file.log()

    def get_or_create_demo(self, game_id: str) -> CampaignSession:
        return self._get_or_save_demo(
            create_demo_campaign(game_id), f"{game_id} demo campaign", should_resume=False
        )

    def find_campaign_id(self, encounter: EncounterSession) -> str:
        """Return the id of the campaign with a fight that references `encounter`, or an empty string."""
        entries = [entry for entry in self.catalog.scan_files().values() if not entry.is_trashed]
        for entry in sorted(
            entries, key=lambda entry: entry.id != entry.stored_id
        ):  # originals before copies
            with suppress(Refusal):
                if any(
                    fight.id == encounter.stored_id for fight in self.open_session(entry.id).status.fights
                ):
                    return entry.id
        return ""
