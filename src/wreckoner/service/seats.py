"""Player and spectator seats. Each is stored as a separate file, so encounter files contain no secrets."""

import secrets
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from wreckoner.encounter import Status
from wreckoner.encounter.views import Viewer
from wreckoner.engine.status import UnitStatus
from wreckoner.errors import Refusal
from wreckoner.filesystem import replace_private_file, translate_data_directory_errors


def generate_secret() -> str:
    return secrets.token_hex(16)


def is_secret_equal(candidate: str, secret: str) -> bool:
    """Return whether `candidate` equals `secret`, using a constant-time comparison."""
    return secrets.compare_digest(candidate.encode(errors="replace"), secret.encode())


class Seat(msgspec.Struct, kw_only=True, eq=False):
    """An access link for the player of `unit`, or for a spectator with an optional full view of `side`."""

    id: str
    secret: str
    encounter: str  # the encounter's id; empty until the GM opens one
    unit_id: str | None = None  # None in a format 1 seat that has not been migrated
    pilot_id: str = ""  # the person whom the link follows; empty for the unit's first pilot
    unit: str = ""  # the last known name of the unit that the link plays, for display only
    side: str = ""
    campaign: str = ""  # the id of the campaign that it belongs to; between fights `encounter` is empty
    fight_id: str = ""  # the stored id of the encounter into which it last followed its unit
    has_real_dice: bool = False  # the setting in its last fight, which the next one inherits
    created_at: float = msgspec.field(default=0, name="made")

    @property
    def viewer(self) -> Viewer:
        return Viewer(frozenset([self.side] if self.side else []), self.unit_id or "", self.pilot_id)

    def find_unit(self, status: Status) -> UnitStatus | None:
        """Return this seat's unit in `status`. The unit changes when the pilot escapes or boards."""
        return self.viewer.find_own_unit(status.units.values())

    def rolls_real_dice(self, status: Status) -> bool:
        unit = self.find_unit(status)
        return unit is not None and (unit.name in status.real_dice or unit.side in status.real_dice)

    @property
    def page_path(self) -> str:
        return f"/play/{self.id}"

    def build_link(self, base_url: str) -> str:
        return f"{base_url}{self.page_path}?secret={self.secret}"


def generate_seat(unit_id: str = "", pilot_id: str = "", unit_name: str = "", side: str = "") -> Seat:
    """Return a seat with a new id and secret, and no encounter."""
    return Seat(
        id=secrets.token_hex(4),
        secret=generate_secret(),
        encounter="",
        unit_id=unit_id,
        pilot_id=pilot_id,
        unit=unit_name,
        side=side,
        created_at=time.time(),
    )


class SeatRepository:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._seats: dict[str, Seat] = {}
        for path in directory.glob("*.json"):
            # A seat with a corrupt file grants no access, and the GM can create another.
            with suppress(OSError, ValueError, msgspec.DecodeError):
                seat = msgspec.json.decode(path.read_bytes(), type=Seat)
                if seat.id == path.stem and seat.secret:
                    self._seats[seat.id] = seat

    def _get_path(self, seat: Seat) -> Path:
        return self._directory / f"{seat.id}.json"

    def _save_seat(self, seat: Seat) -> None:
        replace_private_file(self._get_path(seat), msgspec.json.encode(seat))

    def update_seat(self, seat: Seat, **changes: object) -> None:
        """Persist `changes`, and then apply them to `seat`. An unassigned seat is updated in memory only."""
        updated_seat = replace(seat, **changes)
        if updated_seat.encounter or updated_seat.campaign:
            self._save_seat(updated_seat)
        for name, value in changes.items():
            setattr(seat, name, value)
        self._seats[seat.id] = seat

    def get_seat(self, seat_id: str) -> Seat | None:
        return self._seats.get(seat_id)

    def has_seat(self, seat: Seat) -> bool:
        return seat.id in self._seats

    def find_by_secret(self, secret: str) -> Seat | None:
        return next((seat for seat in self._seats.values() if is_secret_equal(secret, seat.secret)), None)

    def list_all_seats(self) -> list[Seat]:
        """Return the seats of all encounters, oldest first."""
        return sorted(self._seats.values(), key=lambda seat: seat.created_at)

    def list_seats(self, encounter_id: str) -> list[Seat]:
        """Return the seats of `encounter_id`. A campaign seat has no encounter between fights."""
        seats = self.list_all_seats()
        return [
            seat for seat in seats if seat.encounter == encounter_id and (encounter_id or not seat.campaign)
        ]

    def list_campaign_seats(self, campaign_id: str) -> list[Seat]:
        return [seat for seat in self.list_all_seats() if seat.campaign == campaign_id]

    def get_or_create_seat(
        self, encounter_id: str, *, unit_id: str = "", pilot_id: str = "", unit_name: str = "", side: str = ""
    ) -> Seat:
        for seat in self.list_seats(encounter_id):
            if (seat.unit_id, seat.pilot_id, bool(seat.unit), seat.side) == (
                unit_id,
                pilot_id,
                bool(unit_id),
                side,
            ):
                return seat
        seat = generate_seat(unit_id, pilot_id, unit_name, side)
        self.assign_seat(seat, encounter_id)
        return seat

    def assign_seat(self, seat: Seat, encounter_id: str) -> None:
        self.update_seat(seat, encounter=encounter_id)

    def bind_unit(self, seat: Seat, unit_id: str) -> None:
        self.update_seat(seat, unit_id=unit_id)

    def update_unit_names(self, encounter_id: str, status: Status) -> None:
        """Set each `Seat.unit` to the name of the unit in `status` that the seat controls."""
        for seat in self.list_seats(encounter_id):
            if (unit := seat.find_unit(status)) and unit.name != seat.unit:
                seat.unit = unit.name
                with suppress(Refusal):  # The name is derived again when the encounter is next opened.
                    self._save_seat(seat)

    def delete_seat(self, seat: Seat) -> None:
        with translate_data_directory_errors(self._get_path(seat)):
            self._get_path(seat).unlink(missing_ok=True)
        self._seats.pop(seat.id, None)
