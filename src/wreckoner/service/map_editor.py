"""Edits a draft map, separately from the encounter's map."""

from collections.abc import Iterable
from typing import Any, Final

from msgspec.structs import replace

from wreckoner.encounter import Encounter
from wreckoner.engine.battle_map import BattleMap
from wreckoner.engine.map_spec import Background, MapSpec
from wreckoner.errors import Refusal
from wreckoner.formats.map_export import read_map_file
from wreckoner.formats.map_files import MapFile, MapImage, fit_background
from wreckoner.geometry.hexes import format_hex, parse_hex
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.map_repository import MapRepository

DEFAULT_COLUMN_COUNT: Final = 24
DEFAULT_ROW_COUNT: Final = 16


class MapEditor:
    """Holds the draft map in a private in-memory encounter, which provides validation and undo.

    The initial value is the stored draft, if any, or else the encounter's map. Each change is persisted.
    """

    def __init__(self, repository: MapRepository, session: EncounterSession) -> None:
        self.repository, self.session = repository, session
        self.draft_encounter = Encounter.new(session.game.id)
        self.undo_count = self.redo_count = 0
        if draft := repository.drafts.load_draft(session.id):
            self.draft_encounter.do("map-load", map=self._store_image(repository.attach_image(draft)))
        elif self.get_applied_map():
            self.draft_encounter.do("map-load", map=self._store_image(read_map_file(session.encounter)))
        else:
            self.draft_encounter.do("map-new", columns=DEFAULT_COLUMN_COUNT, rows=DEFAULT_ROW_COUNT)

    def close(self) -> None:
        self.draft_encounter.close()

    @property
    def battle_map(self) -> BattleMap:
        return self.draft_encounter.world().require_map()

    def get_applied_map(self) -> BattleMap | None:
        return self.session.get_cached("battle map", lambda: self.session.encounter.world(()).battle_map)

    def is_applied(self) -> bool:
        applied_map = self.get_applied_map()
        return applied_map is not None and applied_map.key == self.battle_map.key

    def get_export_source(self) -> Encounter:
        """Return `session.encounter`, with its units, if its map equals the draft, else `draft_encounter`."""
        return self.session.encounter if self.is_applied() else self.draft_encounter

    def _store_image(self, map_file: MapFile) -> MapSpec:
        if map_file.image:
            self.repository.save_image(map_file.image)
            map_file.store_image(self.draft_encounter)
        return map_file.spec

    def _store_draft(self) -> None:
        if self.is_applied():
            self.repository.drafts.delete_draft(self.session.id)
        else:
            self.repository.drafts.save_draft(self.session.id, self.battle_map.spec)

    def run_edit(self, command: str, /, **fields: Any) -> None:
        """Run a `map-` command on the draft. An edit that changes nothing adds no undo step."""
        previous_key = self.battle_map.key
        self.draft_encounter.do(command, **fields)
        self.redo_count = 0
        if self.battle_map.key == previous_key:
            self.draft_encounter.do("undo")
        else:
            self.undo_count += 1
            self._store_draft()

    def undo_edit(self) -> None:
        if self.undo_count:
            self.draft_encounter.do("undo")
            self.undo_count, self.redo_count = self.undo_count - 1, self.redo_count + 1
            self._store_draft()

    def redo_edit(self) -> None:
        if self.redo_count:
            self.draft_encounter.do("redo")
            self.undo_count, self.redo_count = self.undo_count + 1, self.redo_count - 1
            self._store_draft()

    def load_map(self, map_file: MapFile) -> None:
        self.run_edit("map-load", map=self._store_image(map_file))

    def paint_hexes(self, hex_names: Iterable[str], radius: int, **fields: Any) -> None:
        """Set the `terrain` or `elevation` in `fields` on each hex within `radius` of one of `hex_names`."""
        grid = self.battle_map.grid
        if hexes := {index for name in hex_names for index in grid.get_disc(parse_hex(name), radius)}:
            self.run_edit("map-edit", hexes=list(map(format_hex, hexes)), **fields)

    def set_image(self, image: MapImage, aspect_ratio: float) -> None:
        battle_map = self.battle_map
        background = fit_background(image.id, aspect_ratio, battle_map.grid)
        self.load_map(MapFile(replace(battle_map.spec, background=background), image))

    def require_background(self) -> Background:
        if (background := self.battle_map.spec.background) is None:
            raise Refusal("no_background", "The map has no picture. Upload one first.")
        return background

    def set_background(self, background: Background | None) -> None:
        self.load_map(MapFile(replace(self.battle_map.spec, background=background)))

    async def apply_map(self) -> list[str]:
        """Load the draft map into the encounter. Return the names of the units whose position is cleared."""
        map_file = read_map_file(self.draft_encounter)
        placed_names = [name for name, unit in self.session.status.units.items() if unit.position]
        await self.session.run_in_thread(map_file.store_image)
        await self.session.run_command({"command": "map-load", "map": map_file.spec})
        self._store_draft()
        units = self.session.status.units
        return [name for name in placed_names if name in units and not units[name].position]
