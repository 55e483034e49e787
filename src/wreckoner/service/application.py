"""The state of one server: its encounters, campaigns, seats and odds worker, and operations across them."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from wreckoner.errors import Refusal
from wreckoner.filesystem import DATA_DIRECTORY_VARIABLE
from wreckoner.service.campaign_repository import CAMPAIGN_FILES, CampaignRepository
from wreckoner.service.campaign_seats import CampaignSeats
from wreckoner.service.encounter_repository import ENCOUNTER_FILES, EncounterRepository
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.file_catalog import FileCatalog
from wreckoner.service.migrations import migrate_data_directory
from wreckoner.service.odds_worker import OddsWorker
from wreckoner.service.seats import Seat, SeatRepository
from wreckoner.validation.name_matching import resolve_name

POLL_INTERVAL_SECONDS = 0.3


class Application:
    """The server state. `external_path` (an encounter) and `campaign_path` are served without being moved."""

    def __init__(
        self,
        data_directory: Path | None = None,
        external_path: Path | None = None,
        *,
        campaign_path: Path | None = None,
        local_url: str = "",
        player_urls: Sequence[str] = (),
    ) -> None:
        configured_directory = os.environ.get(DATA_DIRECTORY_VARIABLE)
        default_directory = configured_directory or platformdirs.user_data_dir("wreckoner", appauthor=False)
        self.data_directory = (data_directory or Path(default_directory)).resolve()
        external_path = external_path and external_path.resolve()
        self.player_urls = player_urls
        self.default_link_url = next(iter(player_urls), local_url)
        self.seats = SeatRepository(self.data_directory / "seats")
        catalog = FileCatalog(ENCOUNTER_FILES, self.data_directory, external_path)
        migrate_data_directory(catalog, self.seats)
        self.encounters = EncounterRepository(catalog, self.seats)
        campaign_path = campaign_path and campaign_path.resolve()
        campaign_catalog = FileCatalog(CAMPAIGN_FILES, self.data_directory, campaign_path)
        self.campaign_seats = CampaignSeats(
            self.seats, self.encounters, lambda seat: self.on_seat_transferred(seat)
        )
        self.campaigns = CampaignRepository(campaign_catalog, self.encounters, self.campaign_seats.move_seats)
        self.external_campaign = self.campaigns.open_path(campaign_path) if campaign_path else None
        self.odds_worker = OddsWorker()
        # The web layer replaces these callbacks, to reload or disconnect the seat's pages.
        self.on_seat_transferred: Callable[[Seat], object] = lambda seat: None
        self.on_seat_revoked: Callable[[Seat], Awaitable[object]] = lambda seat: asyncio.sleep(0)
        self._current_session = self.encounters.open_path(external_path) if external_path else None

    @property
    def current_session(self) -> EncounterSession | None:
        """The default encounter of API requests, set by each GM page to the encounter that it displays."""
        return self._current_session

    @current_session.setter
    def current_session(self, session: EncounterSession) -> None:
        self._current_session = session
        # A seat that was created before any encounter was open is assigned to the first one.
        for seat in self.seats.list_seats(""):
            self.seats.assign_seat(seat, session.id)

    def create_seat(self, session: EncounterSession, unit_name: str = "", side: str = "") -> Seat:
        """Return the seat for `unit_name`, or else a spectator seat for `side`, creating it if needed."""
        units = session.status.units
        if unit_name and side:
            raise Refusal(
                "seat_unit_and_side",
                "A player sees their unit's own side. Give {unit:field} or {side:field}, not both.",
            )
        if unit_name:
            departed_names = session.encounter.world(unit_names=()).departed_names
            unit = units[resolve_name(unit_name, units, "unit", reserved_names=departed_names)]
            seats = [
                seat for seat in self.seats.list_seats(session.id) if seat.find_unit(session.status) is unit
            ]
            if seats:
                return seats[0]
            seat = self.seats.get_or_create_seat(
                session.id, unit_id=unit.id, pilot_id=unit.pilot_id, unit_name=unit.name
            )
        else:
            sides = dict.fromkeys(unit.side for unit in units.values())
            seat = self.seats.get_or_create_seat(session.id, side=side and resolve_name(side, sides, "side"))
        session.notify_subscribers()
        return seat

    def find_transferable_seats(self, session: EncounterSession) -> list[Seat]:
        """Return the seats of other encounters that can be transferred to `session`, newest first.

        The result has all spectator seats, and the newest seat of each unit that has no seat in `session`.
        """
        seated_names = set(session.get_seated_unit_names())
        seats = []
        for seat in reversed(self.seats.list_all_seats()):
            if seat.encounter == session.id:
                continue
            if not seat.unit:
                seats.append(seat)
            elif (unit := seat.find_unit(session.status)) and unit.name not in seated_names:
                seated_names.add(unit.name)
                seats.append(seat)
        return seats

    def find_party_seats(self, session: EncounterSession) -> list[Seat]:
        """Return the transferable seats of the party in `session` and of its spectators, oldest first.

        All returned seats belong to the encounter of the newest transferable player seat. A spectator seat is
        included only if its `side` is empty or equals the side of a returned seat's unit.
        """
        seats = self.find_transferable_seats(session)
        source_id = next((seat.encounter for seat in seats if seat.unit), None)
        seats = [seat for seat in reversed(seats) if seat.encounter == source_id]
        sides = {"", *(unit.side for seat in seats if (unit := seat.find_unit(session.status)))}
        return [seat for seat in seats if seat.side in sides]

    async def transfer_seats(self, session: EncounterSession, seats: Sequence[Seat]) -> None:
        """Assign `seats` to `session`, preserving the real-dice setting of each seat's unit."""
        transferable_seats = self.find_transferable_seats(session)
        if any(seat not in transferable_seats for seat in seats):
            raise Refusal(
                "seat_not_transferable",
                "That link cannot be moved here. A player's link moves only to an encounter that its unit "
                "was brought to, and in which the unit has no link.",
            )
        units = [seat.find_unit(session.status) for seat in seats if self._has_real_dice(seat)]
        await session.set_real_dice([unit.id for unit in units if unit], is_enabled=True)
        for seat in seats:
            self.seats.assign_seat(seat, session.id)
            self.on_seat_transferred(seat)
        session.update_seat_names()
        self.encounters.notify_subscribers()

    def _has_real_dice(self, seat: Seat) -> bool:
        """Return whether the unit of `seat` rolls real dice. False if its encounter cannot be opened."""
        with suppress(Refusal):
            status = self.encounters.open_session(seat.encounter).status
            return seat.rolls_real_dice(status)
        return False

    async def revoke_seat(self, seat: Seat) -> None:
        self.seats.delete_seat(seat)
        await self.on_seat_revoked(seat)
        self.encounters.notify_subscribers()
        self.campaigns.notify_subscribers()

    async def poll_files(self) -> None:
        """Poll the open files for changes by other processes, until the task is cancelled."""
        for campaign_id in {seat.campaign for seat in self.seats.list_all_seats() if seat.campaign}:
            with suppress(Refusal):
                self.campaigns.open_session(campaign_id)
        while True:
            await asyncio.sleep(POLL_INTERVAL_SECONDS)
            await self.encounters.refresh_sessions()
            await self.campaigns.refresh_sessions()
