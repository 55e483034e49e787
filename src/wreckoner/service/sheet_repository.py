"""The GM's saved sheets: one JSON file for each game in the data directory, replaced atomically."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from wreckoner.encounter.handlers.roster import NameAllocator
from wreckoner.engine.game import Game
from wreckoner.engine.resources import load_samples
from wreckoner.engine.sheet import Sheet
from wreckoner.errors import Refusal, quote_input
from wreckoner.filesystem import replace_private_file, translate_data_directory_errors
from wreckoner.validation.name_matching import normalize_name
from wreckoner.validation.structs import parse_struct

MAX_SHEET_COUNT = 1000


class SheetRepository:
    """Stores saved sheets. Every method raises an error on an unreadable file, and never overwrites it."""

    def __init__(self, data_directory: Path, game: Game) -> None:
        self.game = game
        self.path = data_directory / "sheets" / f"{game.id}.json"
        self._cache: tuple[bytes, list[Sheet]] = (b"[]", [])

    def load_sheets(self) -> dict[str, Sheet]:
        """Return the saved sheets by name, in name order."""
        with translate_data_directory_errors(self.path):
            data = self.path.read_bytes() if self.path.exists() else b"[]"
        if data != self._cache[0]:
            try:
                raw_sheets = msgspec.json.decode(data, type=list[dict[str, object]])
                self._cache = data, [parse_struct(self.game.sheet_type, raw) for raw in raw_sheets]
            except (ValueError, Refusal) as error:
                raise Refusal(
                    "saved_sheets_unreadable",
                    "{path} cannot be read ({error}). Fix it, or move it away.",
                    path=self.path,
                    error=error if isinstance(error, Refusal) else str(error),
                ) from None
        return {sheet.name: sheet for sheet in self._cache[1]}

    def find_conflicts(self, sheets: Sequence[Sheet]) -> list[str]:
        """Return the names of the saved sheets that `sheets` would overwrite with different content."""
        saved = {normalize_name(name): sheet for name, sheet in self.load_sheets().items()}
        pairs = ((saved.get(normalize_name(sheet.name), sheet), sheet) for sheet in sheets)
        return list(dict.fromkeys(saved_sheet.name for saved_sheet, sheet in pairs if saved_sheet != sheet))

    def save_sheets(self, sheets: Sequence[Sheet], replacing: Sequence[str] = ()) -> None:
        """Save `sheets` atomically. Only the sheets listed in `replacing` are overwritten or deleted."""
        if conflicts := [name for name in self.find_conflicts(sheets) if name not in replacing]:
            raise Refusal(
                "saved_sheet_exists",
                "Your hangar already has {names:list}. Choose another name.",
                names=list(map(quote_input, conflicts)),
            )
        added: dict[str, Sheet] = {}
        for sheet in sheets:
            if added.setdefault(normalize_name(sheet.name), sheet) != sheet:
                raise Refusal(
                    "sheet_name_duplicated",
                    "Two different sheets are named {name:quote}. Rename one.",
                    name=sheet.name,
                )
        saved = {
            normalize_name(name): sheet for name, sheet in self.load_sheets().items() if name not in replacing
        } | added
        if len(saved) > MAX_SHEET_COUNT:
            raise Refusal(
                "too_many_saved_sheets",
                "Your hangar holds {max_count:,} sheets for each game. Delete some, or save fewer.",
                max_count=MAX_SHEET_COUNT,
            )
        replace_private_file(
            self.path, msgspec.json.format(msgspec.json.encode([saved[key] for key in sorted(saved)]))
        )

    def create_copy(self, sheet: Sheet) -> Sheet:
        """Return `sheet` with a name that no saved sheet or sample uses."""
        allocator = NameAllocator([*self.load_sheets(), *load_samples(self.game)])
        return msgspec.structs.replace(sheet, name=allocator.allocate_name(sheet.name, is_numbered=False))

    def delete_sheet(self, name: str) -> None:
        self.save_sheets([], replacing=[name])
