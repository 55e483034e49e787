"""Campaign-scoped seats, which are reassigned when their unit is deployed or debriefed."""

from collections.abc import Callable
from contextlib import suppress

from wreckoner.campaign.records import PARTY_SIDE
from wreckoner.engine.status import UnitStatus
from wreckoner.errors import Refusal
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.encounter_repository import EncounterRepository
from wreckoner.service.seats import Seat, SeatRepository, generate_seat
from wreckoner.validation.name_matching import resolve_name


def find_party_unit(session: CampaignSession, seat: Seat) -> UnitStatus | None:
    return seat.viewer.find_own_unit(session.status.units.values())


class CampaignSeats:
    def __init__(
        self, seats: SeatRepository, encounters: EncounterRepository, on_transfer: Callable[[Seat], object]
    ) -> None:
        self._seats, self._encounters, self._on_transfer = seats, encounters, on_transfer

    def get_or_create_seat(self, session: CampaignSession, unit_name: str = "") -> Seat:
        """Return the seat for `unit_name`, or a spectator seat if it is empty. Create the seat if missing."""
        units = session.status.units
        unit = units[resolve_name(unit_name, units, "unit")] if unit_name else None
        self._assign_seats_to_campaign(session)
        for seat in self._seats.list_campaign_seats(session.id):
            if find_party_unit(session, seat) is unit and bool(seat.unit) == bool(unit):
                return seat
        seat = generate_seat(unit.id, unit.pilot_id, unit.name) if unit else generate_seat()
        self._seats.update_seat(seat, campaign=session.id)
        return seat

    async def create_seat(self, session: CampaignSession, unit_name: str = "") -> Seat:
        """Call `get_or_create_seat`, and assign the seat to the encounter of its open fight, if any."""
        seat = self.get_or_create_seat(session, unit_name)
        await self.move_seats(session)
        session.notify_subscribers()
        return seat

    def _assign_seats_to_campaign(self, session: CampaignSession) -> None:
        """Assign to the campaign `session` the party and spectator seats created in its encounters."""
        seats = [seat for seat in self._seats.list_all_seats() if seat.encounter and not seat.campaign]
        if not seats:
            return
        fight_ids = {entry.id: id for id, entry in session.find_encounters(session.status.fights).items()}
        for seat in seats:
            is_party = find_party_unit(session, seat) if seat.unit else seat.side in ("", PARTY_SIDE)
            if seat.encounter in fight_ids and is_party:
                self._seats.update_seat(seat, campaign=session.id, fight_id=fight_ids[seat.encounter])

    async def move_seats(self, session: CampaignSession) -> None:
        """Assign each seat of `session` to its unit's fight, and spectator seats to the newest open fight.

        A seat that the GM transferred to another encounter is not reassigned until its `fight_id` changes.
        """
        self._assign_seats_to_campaign(session)
        encounters = session.find_encounters(open_fights := session.list_open_fights())
        for seat in self._seats.list_campaign_seats(session.id):
            if unit := find_party_unit(session, seat):
                fight_id = session.status.roster[unit.name].fight_id
            else:
                fight_id = open_fights[-1].id if open_fights else ""
            if fight_id != seat.fight_id and (fight_id in encounters or not fight_id):
                await self._move_seat(seat, fight_id, fight_id and encounters[fight_id].id)
            if unit and not seat.encounter and unit.name != seat.unit:
                self._seats.update_seat(seat, unit=unit.name)

    async def _move_seat(self, seat: Seat, fight_id: str, encounter_id: str) -> None:
        has_real_dice = seat.has_real_dice
        with suppress(Refusal):  # The seat is between fights, or its encounter is gone.
            has_real_dice = seat.rolls_real_dice(self._encounters.open_session(seat.encounter).status)
        if encounter_id and has_real_dice:
            encounter = self._encounters.open_session(encounter_id)
            if unit := seat.find_unit(encounter.status):
                await encounter.set_real_dice([unit.id], is_enabled=True)
        if self._seats.has_seat(seat):  # It may have been revoked during the `await`.
            self._seats.update_seat(
                seat, encounter=encounter_id, fight_id=fight_id, has_real_dice=has_real_dice
            )
            self._on_transfer(seat)
            self._encounters.notify_subscribers()
