"""One seat's access to its encounter, for both the player's page and the API.

Every method raises only errors that have passed through `redact_error`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from wreckoner.encounter import Encounter, views
from wreckoner.encounter.storage.snapshot import Snapshot
from wreckoner.engine.state import EncounterState
from wreckoner.service.application import Application
from wreckoner.service.errors import (
    ENCOUNTER_GONE_MESSAGE,
    LINK_REVOKED_MESSAGE,
    NotFoundError,
    SeatUnassignedError,
    redact_errors,
)
from wreckoner.service.seats import Seat


class PlayerOdds(msgspec.Struct):
    """The summary odds of a player's attack."""

    hit: float
    critical: float
    mean_damage: float
    disabled: float
    destroyed: float


class PlayerSession:
    def __init__(self, application: Application, seat: Seat) -> None:
        self._application, self.seat = application, seat
        if not seat.encounter:
            raise SeatUnassignedError(
                "seat_unassigned", "The GM has not opened a fight yet. It will appear here."
            )
        with redact_errors():
            try:
                self.session = application.encounters.open_session(seat.encounter)
            except NotFoundError:
                raise NotFoundError("encounter_gone", ENCOUNTER_GONE_MESSAGE) from None

    @property
    def is_valid(self) -> bool:
        """False once the seat is revoked or transferred, or another encounter has replaced the file."""
        return self._application.seats.has_seat(self.seat) and self.seat.encounter == self.session.id

    @property
    def viewer(self) -> views.Viewer:
        """The seat's `Viewer`. A spectator with no side sees only what is visible to every seated side."""
        if self.seat.find_unit(self.session.status):
            if not any(policy.automatic for policy in self.session.status.behaviors.values()):
                return self.seat.viewer
            return replace(self.seat.viewer, player_units=frozenset(self.session.get_seated_unit_names()))
        if self.seat.side:
            return self.seat.viewer
        units = self.session.status.units
        sides = frozenset(units[name].side for name in self.session.get_seated_unit_names())
        return replace(self.seat.viewer, audience_sides=sides)

    def _require_access(self) -> None:
        if not self._application.seats.has_seat(self.seat):
            raise views.ForbiddenError("link_revoked", LINK_REVOKED_MESSAGE)
        if not self.is_valid:
            raise NotFoundError("encounter_gone", ENCOUNTER_GONE_MESSAGE)
        if self.session.storage_error:
            raise self.session.storage_error

    async def refresh_status(self) -> None:
        with redact_errors():
            await self.session.refresh_status()
            self._require_access()

    async def get_view(self) -> views.PlayerView:
        with redact_errors():
            self._require_access()
            viewer, status = self.viewer, self.session.stored_status
            view_cache: views.ViewCache = self.session.get_cached("side views", dict)
            return await self.session.read_cached(
                viewer, lambda encounter: views.build_player_view(encounter, viewer, status, view_cache)
            )

    async def read_view[T](self, function: Callable[[Encounter, views.PlayerStatus], T]) -> T:
        """Call `function` in a thread, with the encounter and this seat's status at the same version."""
        with redact_errors():
            self._require_access()
            viewer, status = self.viewer, self.session.stored_status
            view_cache: views.ViewCache = self.session.get_cached("side views", dict)
            return await self.session.read_uncached(
                lambda encounter: function(
                    encounter, views.build_player_view(encounter, viewer, status, view_cache).status
                )
            )

    async def read_state[T](self, function: Callable[[EncounterState], T]) -> T:
        """Call `function` in a thread, with the state filtered to the units visible to this seat."""
        return await self.read_view(
            lambda encounter, status: function(views.restore_player_state(encounter, status.units))
        )

    async def get_log(self, last: int, round: int | None = None) -> list[views.PlayerLogEntry]:
        """Return the `last` log entries visible to the seat, filtered by `round` if it is given."""
        with redact_errors():
            self._require_access()
            viewer = self.viewer
            return await self.session.read_uncached(
                lambda encounter: views.build_player_log(encounter, viewer, last=last, round=round)
            )

    async def get_own_part_names(self, part_types: Sequence[str]) -> dict[str, list[str]]:
        """Return the names of the parts of the seat's unit, for each of `part_types`."""

        def read_part_names(encounter: Encounter) -> dict[str, list[str]]:
            units = [unit for unit in encounter.world().units if own_unit and unit.id == own_unit.id]
            return {part_type: unit.get_part_names(part_type) for unit in units for part_type in part_types}

        with redact_errors():
            self._require_access()
            own_unit = self.seat.find_unit(self.session.status)
            return await self.session.read_uncached(read_part_names)

    async def compute_odds(self, attack: Mapping[str, Any]) -> PlayerOdds:
        def prepare_attack(
            encounter: Encounter, status: views.PlayerStatus
        ) -> tuple[Snapshot, dict[str, Any]]:
            command = views.authorize_attack_odds(encounter.game, status, attack)
            return views.redact_snapshot(encounter.get_snapshot(), status.units), command

        with redact_errors():
            snapshot, command = await self.read_view(prepare_attack)
            odds = await self._application.odds_worker.compute_player_odds(self.seat.id, snapshot, command)
        return PlayerOdds(odds.hit, odds.critical, odds.mean_damage, odds.disabled, odds.destroyed)

    async def run_command(
        self, command: Mapping[str, Any], id: str | None = None, based_on: int | None = None
    ) -> views.PlayerResult:
        with redact_errors():
            await self.refresh_status()
            viewer, seated = self.viewer, self.session.get_seated_unit_names()
            return await self.session.run_in_thread(
                lambda encounter: views.run_player_command(
                    encounter, viewer, command, player_units=seated, id=id, based_on=based_on
                )
            )
