"""An open campaign, shared by every page that shows it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from wreckoner.campaign import Campaign, CampaignResult
from wreckoner.campaign.commands import AdoptCommand, DebriefCommand, DeployCommand
from wreckoner.campaign.records import Fight
from wreckoner.campaign.reports import CampaignStatus, PlayerCampaignStatus
from wreckoner.encounter import Encounter, InputOptions
from wreckoner.engine.commands import Command
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal
from wreckoner.filesystem import translate_data_directory_errors
from wreckoner.service.campaign_commands import AdoptRequest, DebriefRequest, DeployRequest, parse_command
from wreckoner.service.encounter_repository import EncounterRepository
from wreckoner.service.errors import NotFoundError
from wreckoner.service.file_catalog import CatalogEntry, FileCatalog
from wreckoner.service.file_repository import slugify_name, validate_name
from wreckoner.service.file_session import FileSession, FileState
from wreckoner.service.seats import Seat

MAX_NAME_PREFIX_LENGTH = 30  # of the campaign's name, in the default name of a fight
type ChangeHandler = Callable[[CampaignSession], Awaitable[None]]


class CampaignSession(FileSession[Campaign, CampaignStatus]):
    """An open campaign. `on_change` is awaited once per version, also for changes by other processes."""

    def __init__(
        self,
        entry: CatalogEntry,
        catalog: FileCatalog[Campaign],
        encounters: EncounterRepository,
        on_change: ChangeHandler,
    ) -> None:
        self._encounters, self._on_change = encounters, on_change
        self._handled_version: int | None = None
        self._change_lock = asyncio.Lock()
        super().__init__(entry, catalog)

    def _read_status(self, file: Campaign, is_new_file: bool) -> CampaignStatus:
        return file.status()

    def read_rule_state(self) -> EncounterState:
        """Return the shared, read-only state that contains every unit and the campaign's rules."""
        return self.get_cached("roster", self.file.get_roster_state)

    async def get_player_status(self, seat: Seat) -> PlayerCampaignStatus:
        ids = seat.unit_id or "", seat.pilot_id
        return await self.read_cached(ids, lambda campaign: campaign.get_player_status(*ids))

    async def refresh_status(self) -> None:
        await super().refresh_status()
        await self._handle_change()

    async def _handle_change(self) -> None:
        async with self._change_lock:
            if (version := self.status.version) != self._handled_version:
                with suppress(Refusal):  # The command is saved. The next refresh tries this again.
                    await self._on_change(self)
                    self._handled_version = version

    # Fights.

    def list_open_fights(self) -> list[Fight]:
        """Return the fights in which units are deployed, oldest first."""
        open_ids = {entry.fight_id for entry in self.status.roster.values()}
        return [fight for fight in self.status.fights if fight.id in open_ids]

    def find_encounters(self, fights: list[Fight]) -> dict[str, CatalogEntry]:
        """Return the catalog entries of the encounters of `fights`, by fight id. Omit fights with no entry.

        An encounter file outside the data directory is added to `catalog.external_paths`, and is not moved.
        """
        catalog = self._encounters.catalog
        paths = {fight.id: self.file.get_fight_path(fight).resolve() for fight in fights if fight.path}
        locations = {id: catalog.get_location(path) for id, path in paths.items()}
        known_locations = {entry.location for entry in catalog.scan_files().values()}
        catalog.external_paths += [
            paths[id]
            for id, location in locations.items()
            if location not in known_locations
            and paths[id].is_file()
            and catalog.read_stored_id(location) == id
        ]
        fight_ids = {fight.id for fight in fights}
        entries = [e for e in catalog.scan_files().values() if e.stored_id in fight_ids and not e.is_trashed]
        # Of several copies, the last one wins: that at the recorded path, or else the original.
        entries.sort(key=lambda e: (e.location == locations.get(e.stored_id), e.id == e.stored_id))
        return {entry.stored_id: entry for entry in entries}

    def _get_last_encounter_id(self) -> str:
        fights = (self.list_open_fights() or self.status.fights)[-1:]
        for entry in self.find_encounters(fights).values():
            return entry.id
        if not fights:
            raise Refusal("nothing_deployed", "No unit is deployed. Start a fight with {deploy:command}.")
        raise NotFoundError(
            "fight_missing",
            "The encounter of {fight} is gone. Restore it from the trash, or use {recall:command}.",
            fight=fights[0].name,
        )

    def _choose_encounter_path(self, name: str) -> Path:
        """Return an unused path for `name`, with no random suffix: the file name becomes the fight name."""
        kind = self._encounters.kind
        directory, slug = self._catalog.data_directory / kind.directory, slugify_name(name)
        with translate_data_directory_errors(directory):
            directory.mkdir(parents=True, exist_ok=True)
        stems = (slug if number == 1 else f"{slug}-{number}" for number in count(1))
        return next(path for stem in stems if not (path := directory / f"{stem}{kind.suffix}").exists())

    @property
    def next_fight_name(self) -> str:
        return f"{self.name[:MAX_NAME_PREFIX_LENGTH]} {len(self.status.fights) + 1}"

    # Commands.

    async def run_command(
        self,
        command: Command | Mapping[str, Any],
        input_options: InputOptions | None = None,
        *,
        id: str | None = None,
        based_on: int | str | None = None,
        preview: bool = False,
    ) -> CampaignResult:
        """Call `Campaign.run` in a thread. A mapping is parsed by `campaign_commands.parse_command`."""
        request = command if isinstance(command, Command) else parse_command(command)
        encounter: Encounter | None = None
        encounter_name = ""
        if isinstance(request, DeployRequest):
            encounter_name = validate_name(request.name or self.next_fight_name, self._encounters.kind.noun)
            request = DeployCommand(
                file=str(self._choose_encounter_path(encounter_name)), units=request.units
            )
        elif isinstance(request, DebriefRequest | AdoptRequest):
            session = self._encounters.open_session(request.encounter or self._get_last_encounter_id())
            await session.refresh_status()
            encounter = session.encounter
            command_type = AdoptCommand if isinstance(request, AdoptRequest) else DebriefCommand
            request = command_type(file=str(encounter.path), salvage=request.salvage, keep=request.keep)

        def execute_command(state: FileState[Campaign, CampaignStatus]) -> CampaignResult:
            revision = based_on if isinstance(based_on, str) else state.get_required_revision(based_on)
            result = state.file.run(
                request, input_options, id=id, based_on=revision, preview=preview, encounter=encounter
            )
            result.version += state.version_offset
            if encounter_name and result.fight and not preview:
                with suppress(Refusal):  # The deployment is saved, and the encounter has its file's name.
                    for entry in self.find_encounters([result.fight]).values():
                        self._encounters.catalog.save_entry(replace(entry, name=encounter_name))
            return result

        result = await self._run_with_state(execute_command)
        await self._handle_change()
        return result
