"""Maps encounter or campaign files to their server-side ids and names.

A file is identified by its stored id, so it can be renamed or moved. A copy has the same stored id, so each
catalog entry also records the file's last known location, and a copy gets a separate entry.
"""

import hashlib
import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from wreckoner.encounter.storage.journal_file import JournalFile
from wreckoner.errors import Refusal
from wreckoner.filesystem import replace_private_file

TRASH_DIRECTORY = "trash"
ID_PATTERN = re.compile(r"[0-9a-f]{8,64}")  # An id is used in URLs and file names.


class FileKind[FileT: JournalFile[Any]](NamedTuple):
    """The storage settings of one file type: encounter or campaign. Both types use one trash directory."""

    file_type: type[FileT]
    suffix: str
    directory: str  # of the files, relative to the data directory
    catalog_directory: str  # of their entries

    @property
    def noun(self) -> str:
        return self.file_type.file_format.noun


class CatalogEntry(msgspec.Struct, frozen=True, kw_only=True):
    id: str  # the id in URLs, seats and the API; equal to `stored_id` except for copies and migrated entries
    stored_id: str  # `JournalFile.id`, or empty if the file has never been readable
    location: str  # relative to the data directory, or absolute for a file outside it
    name: str = ""

    @property
    def display_name(self) -> str:
        return self.name or Path(self.location).stem

    @property
    def is_trashed(self) -> bool:
        return _is_in_trash(self.location)


def _is_in_trash(location: str) -> bool:
    return Path(location).parent == Path(TRASH_DIRECTORY)


def hash_path(path: str | Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:12]


def _get_file_signature(path: Path) -> tuple[int, ...] | None:
    """Return a value that changes when `path` is written or replaced, or None if it is missing."""
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


class FileCatalog[FileT: JournalFile[Any]]:
    """A thread-safe index of files by id. Hold `lock` to move a file and save its entry atomically."""

    def __init__(self, kind: FileKind[FileT], data_directory: Path, external_path: Path | None) -> None:
        self.kind, self.data_directory = kind, data_directory
        self.lock = RLock()
        self.external_paths = [external_path] if external_path else []  # files that are served in place
        self._entry_directory = data_directory / kind.catalog_directory
        self._stored_id_cache: dict[str, tuple[object, str]] = {}
        self._last_scan: tuple[object, dict[str, CatalogEntry]] = (None, {})

    def get_path(self, entry: CatalogEntry) -> Path:
        return self.data_directory / entry.location

    def get_location(self, path: Path) -> str:
        # A file that the GM serves from the trash by its path counts as external, not as deleted.
        is_external = not path.is_relative_to(self.data_directory) or (
            path in self.external_paths and path.parent.name == TRASH_DIRECTORY
        )
        return str(path) if is_external else path.relative_to(self.data_directory).as_posix()

    def list_locations(self) -> list[str]:
        """Return the location of each file, including those in the trash."""
        paths = [
            *sorted(self.data_directory.glob(f"{self.kind.directory}/*{self.kind.suffix}")),
            *(path for path in self.external_paths if path.exists()),
            *sorted(self.data_directory.glob(f"{TRASH_DIRECTORY}/*{self.kind.suffix}")),
        ]
        return list(dict.fromkeys(map(self.get_location, paths)))

    def read_stored_id(self, location: str) -> str:
        """Return the id stored in the file at `location`, or an empty string if it cannot be read."""
        path = self.data_directory / location
        signature = _get_file_signature(path)
        cached_signature, stored_id = self._stored_id_cache.get(location, (None, ""))
        if signature != cached_signature or not stored_id:
            stored_id = ""
            with suppress(Refusal), self.kind.file_type.open(path) as file:
                stored_id = file.id
            self._stored_id_cache[location] = signature, stored_id
        return stored_id

    def load_entries(self) -> dict[str, CatalogEntry]:
        """Return every saved entry by id, whether or not its file still exists."""
        entries = {}
        for path in sorted(self._entry_directory.glob("*.json")):
            # The file of a corrupt entry is treated as new.
            with suppress(OSError, ValueError, msgspec.DecodeError):
                entry = msgspec.json.decode(path.read_bytes(), type=CatalogEntry)
                entries[entry.id] = entry
        return entries

    def save_entry(self, entry: CatalogEntry) -> None:
        with self.lock:
            replace_private_file(self._entry_directory / f"{entry.id}.json", msgspec.json.encode(entry))
            self._last_scan = (None, {})

    def scan_files(self) -> dict[str, CatalogEntry]:
        """Return the entry of each existing file by id, creating and updating entries as needed."""
        with self.lock:
            locations = self.list_locations()
            signature = [
                (location, _get_file_signature(self.data_directory / location))
                for location in (*locations, self._entry_directory.name)
            ]
            if signature == self._last_scan[0]:
                return self._last_scan[1]
            saved, matched = self.load_entries(), dict[str, CatalogEntry]()
            # Active files are matched first, so that a file copied out of the trash regains its entry.
            for is_trashed in (False, True):
                group = [location for location in locations if _is_in_trash(location) == is_trashed]
                self._match_files(group, saved, matched)
            for entry in matched.values():
                if entry.stored_id and entry != saved.get(entry.id):
                    # With a read-only data directory, the next scan derives the same entry.
                    with suppress(Refusal, UnicodeEncodeError):
                        self.save_entry(entry)
            if all(entry.stored_id for entry in matched.values()):
                self._last_scan = signature, matched
            return matched

    def _match_files(
        self, locations: list[str], saved: dict[str, CatalogEntry], matched: dict[str, CatalogEntry]
    ) -> None:
        """Add an entry for each of `locations` to `matched`. An unmoved file reuses its entry."""
        saved_by_location: dict[str, list[CatalogEntry]] = {}
        for entry in saved.values():
            saved_by_location.setdefault(entry.location, []).append(entry)
        unmatched = {}
        for location in locations:
            stored_id = self.read_stored_id(location)
            for entry in saved_by_location.get(location, []):
                if entry.id not in matched and (not stored_id or entry.stored_id in (stored_id, "")):
                    matched[entry.id] = replace(entry, stored_id=stored_id or entry.stored_id)
                    break
            else:
                unmatched[location] = stored_id
        for location, stored_id in unmatched.items():
            if moved := self._find_moved_entry(location, stored_id, saved.values(), matched):
                entry = replace(moved, location=location)
            else:
                new_id = _choose_id(location, stored_id, saved.keys() | matched.keys())
                entry = CatalogEntry(id=new_id, stored_id=stored_id, location=location)
            matched[entry.id] = entry

    def _find_moved_entry(
        self, location: str, stored_id: str, saved: Collection[CatalogEntry], matched: dict[str, CatalogEntry]
    ) -> CatalogEntry | None:
        """Return the entry of the file that was moved to `location`, or None for a new file or a copy."""
        has_active_copy = any(entry.stored_id == stored_id for entry in matched.values())

        def has_same_file_name(entry: CatalogEntry) -> bool:
            return Path(entry.location).name == Path(location).name

        def is_available(entry: CatalogEntry) -> bool:
            if self.read_stored_id(entry.location) != stored_id:
                return True
            is_restored = entry.is_trashed and location.startswith(f"{self.kind.directory}/")
            return is_restored and (has_same_file_name(entry) or not has_active_copy)

        candidates = [
            entry
            for entry in saved
            if stored_id and entry.stored_id == stored_id and entry.id not in matched and is_available(entry)
        ]
        return max(
            candidates, key=lambda entry: (has_same_file_name(entry), entry.id == stored_id), default=None
        )


def _choose_id(location: str, stored_id: str, used_ids: Collection[str]) -> str:
    """Return an unused id. The id is deterministic, so concurrent processes assign a file the same id."""
    new_id = stored_id
    while new_id in used_ids or not ID_PATTERN.fullmatch(new_id):
        new_id = hash_path(f"{new_id}/{location}")
    return new_id
