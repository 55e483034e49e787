"""An open encounter, shared by every page and event stream that shows it."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from wreckoner.encounter import Encounter, InputOptions, Result, Status
from wreckoner.encounter.recording_context import GM
from wreckoner.encounter.status import UnitStatusCache
from wreckoner.engine.commands import Command
from wreckoner.engine.state import EncounterState
from wreckoner.service.file_catalog import CatalogEntry, FileCatalog
from wreckoner.service.file_session import FileSession, FileState
from wreckoner.service.seats import SeatRepository


class EncounterSession(FileSession[Encounter, Status]):
    def __init__(self, entry: CatalogEntry, catalog: FileCatalog[Encounter], seats: SeatRepository) -> None:
        self._seats = seats
        self._unit_status_cache: UnitStatusCache = {}
        super().__init__(entry, catalog)

    @property
    def encounter(self) -> Encounter:
        return self.file

    def _read_status(self, file: Encounter, is_new_file: bool) -> Status:
        if is_new_file:
            self._unit_status_cache = {}
        return file.status(self._unit_status_cache)

    def _publish_state(self, state: FileState[Encounter, Status]) -> None:
        super()._publish_state(state)
        self.update_seat_names()

    def read_rule_state(self) -> EncounterState:
        return self.file.world()

    def update_seat_names(self) -> None:
        self._seats.update_unit_names(self.id, self.status)

    def get_seated_unit_names(self) -> list[str]:
        """Return the current names of the units that have a player seat."""
        units = (seat.find_unit(self.status) for seat in self._seats.list_seats(self.id))
        return list(dict.fromkeys(unit.name for unit in units if unit))

    async def run_command(
        self,
        command: Command | Mapping[str, Any],
        input_options: InputOptions | None = None,
        *,
        id: str | None = None,
        based_on: int | None = None,
    ) -> Result:
        """Call `Encounter.run` in a thread. `based_on` and the result's version refer to `status.version`."""
        if input_options is not None and input_options.ask == "table":
            input_options = replace(input_options, seated=self.get_seated_unit_names())

        def execute_command(state: FileState[Encounter, Status]) -> Result:
            result = state.file.run(
                command, input_options, id=id, based_on=state.get_required_revision(based_on)
            )
            result.version += state.version_offset
            return result

        return await self._run_with_state(execute_command)

    async def set_real_dice(self, unit_ids: Collection[str], *, is_enabled: bool) -> None:
        """Set whether the units with `unit_ids` roll real dice. No command runs if nothing would change."""
        units = self.status.units
        valid_names = {GM, *units, *(unit.side for unit in units.values())}
        current_names = [name for name in self.status.real_dice if name in valid_names]
        selected_names = [name for name, unit in units.items() if unit.id in unit_ids]
        if is_enabled:
            names = list(dict.fromkeys([*current_names, *selected_names]))
        else:
            names = [name for name in current_names if name not in selected_names]
        if names != current_names:
            await self.run_command({"command": "real-dice", "who": names})
