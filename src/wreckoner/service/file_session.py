"""An open encounter or campaign, shared by every page and event stream that shows it."""

import asyncio
import logging
from collections.abc import Callable, Hashable
from contextlib import suppress
from copy import copy
from threading import Lock
from typing import Any, NamedTuple, Protocol

from wreckoner.encounter.storage.database import StorageError
from wreckoner.encounter.storage.journal_file import JournalFile
from wreckoner.engine.game import Game
from wreckoner.errors import Refusal
from wreckoner.service.file_catalog import CatalogEntry, FileCatalog

IMPOSSIBLE_VERSION = -1


class VersionedStatus(Protocol):
    version: int


class FileState[FileT, StatusT: VersionedStatus](NamedTuple):
    """A snapshot of the session's file."""

    entry: CatalogEntry
    file: FileT
    game: Game
    revision: str
    stored_status: StatusT
    version: int  # increases with every change, even one that lowers `stored_status.version`

    @property
    def version_offset(self) -> int:
        return self.version - self.stored_status.version

    def get_required_revision(self, based_on: int | None) -> str | int | None:
        """Convert the session version `based_on` to a file revision, or to `IMPOSSIBLE_VERSION` if stale."""
        if based_on is None:
            return None
        return self.revision if based_on == self.version else IMPOSSIBLE_VERSION


class FileSession[FileT: JournalFile[Any], StatusT: VersionedStatus]:
    """An open file, for use from the event loop only. `status` is shared and must not be mutated.

    If a backup replaces the file, `status.version` still increases, so each version identifies one state and
    a stale `based_on` is rejected. If a different file replaces the file, `id` changes. While the file is
    missing or unreadable, `storage_error` is set.
    """

    def __init__(self, entry: CatalogEntry, catalog: FileCatalog[FileT]) -> None:
        self._catalog = catalog
        self._subscribers: dict[object, Callable[[], object]] = {}
        self._cache: dict[Hashable, Any] = {}
        self._read_lock = Lock()
        self.storage_error: StorageError | None = None
        self.is_closed = False
        # Worker threads advance `_latest_state`; the event loop publishes it as `_state`.
        self._latest_state = self._read_state(entry, self._open_file(entry), None)
        self.name = entry.display_name
        self._publish_state(self._latest_state)

    def _open_file(self, entry: CatalogEntry) -> FileT:
        return self._catalog.kind.file_type.open(self._catalog.get_path(entry))

    def _read_status(self, file: FileT, is_new_file: bool) -> StatusT:
        raise NotImplementedError

    def _publish_state(self, state: FileState[FileT, StatusT]) -> None:
        self._state, self._cache = state, {}
        self.id, self.stored_id = state.entry.id, state.entry.stored_id
        self.file, self.game = state.file, state.game
        self.stored_status = state.stored_status  # for functions that compare it with `file.version`
        self.status = copy(state.stored_status)
        self.status.version = state.version

    def _read_state(
        self, entry: CatalogEntry, file: FileT, previous: FileState[FileT, StatusT] | None
    ) -> FileState[FileT, StatusT]:
        with file.read_transaction():
            _require_stored_id(file, entry)
            revision = file.revision
            if previous and (previous.entry, previous.revision) == (entry, revision):
                return previous
            is_new_file = previous is None or previous.entry.id != entry.id
            status, game = self._read_status(file, is_new_file), file.game
        version = (
            max(status.version + previous.version_offset, previous.version + 1)
            if previous
            else status.version
        )
        return FileState(entry, file, game, revision, status, version)

    def _load_latest_state(self) -> FileState[FileT, StatusT]:
        """Read the file, looking it up in the catalog again if it has been moved or replaced. Blocking."""
        with self._read_lock:
            previous = self._latest_state
            try:
                self._latest_state = self._read_state(previous.entry, previous.file, previous)
            except StorageError:
                entries = [entry for entry in self._catalog.scan_files().values() if not entry.is_trashed]
                candidates = [entry for entry in entries if entry.id == previous.entry.id] or [
                    entry for entry in entries if entry.location == previous.entry.location
                ]
                if not candidates:
                    raise
                file = self._open_file(candidates[0])
                self._latest_state = self._read_state(candidates[0], file, previous)
            return self._latest_state

    async def _run_with_state[T](self, function: Callable[[FileState[FileT, StatusT]], T]) -> T:
        def call_function() -> T:
            result = function(self._load_latest_state())
            with suppress(StorageError):  # `function` has succeeded; the next refresh reports this error.
                self._load_latest_state()
            return result

        try:
            result = await asyncio.to_thread(call_function)
        except Refusal:
            await self.refresh_status()
            raise
        self._apply_changes(None)
        return result

    def _apply_changes(self, storage_error: StorageError | None) -> None:
        has_changed = (storage_error is None) != (self.storage_error is None)
        self.storage_error = storage_error
        if self._latest_state is not self._state:
            if self._latest_state.entry != self._state.entry:
                self.name = self._latest_state.entry.display_name
            self._publish_state(self._latest_state)
            has_changed = True
        if has_changed:
            self.notify_subscribers()

    async def refresh_status(self) -> None:
        """Reload changes made by other processes. Raise `StorageError` if the file cannot be read."""
        try:
            await asyncio.to_thread(self._load_latest_state)
        except StorageError as error:
            self._apply_changes(error)
            raise
        self._apply_changes(None)

    async def run_in_thread[T](self, function: Callable[[FileT], T]) -> T:
        """Call `function` with the file in a thread, and then notify subscribers of any change."""
        return await self._run_with_state(lambda state: function(state.file))

    def get_cached[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return `compute()`, called at most once for each `key` and version."""
        if key not in self._cache:
            self._cache[key] = compute()
        value: T = self._cache[key]
        return value

    async def read_uncached[T](self, function: Callable[[FileT], T]) -> T:
        """Call `function` in a thread, in one read transaction."""
        return await asyncio.to_thread(_read_file, self._state, function)

    async def read_cached[T](self, key: Hashable, function: Callable[[FileT], T]) -> T:
        """Like `read_uncached`, but call `function` at most once for each `key` and version."""
        task = self.get_cached(
            key, lambda: asyncio.create_task(asyncio.to_thread(_read_file, self._state, function))
        )
        try:
            return await asyncio.shield(task)
        except Exception:
            self._cache.pop(key, None)
            raise

    def notify_subscribers(self) -> None:
        for callback in list(self._subscribers.values()):
            try:
                callback()
            except Exception:
                # One failing subscriber must not prevent the others from being notified.
                logging.getLogger(__name__).exception("A subscriber of file %s failed", self.id)

    def subscribe(self, callback: Callable[[], object]) -> Callable[[], object]:
        """Register `callback` to be called after each change. Return the unsubscribe function."""
        key = object()
        self._subscribers[key] = callback
        return lambda: self._subscribers.pop(key, None)


def _require_stored_id(file: JournalFile[Any], entry: CatalogEntry) -> None:
    if file.id != entry.stored_id:
        raise file.file_format.not_found_error(
            f"{file.file_format.noun}_replaced",
            "{path} now holds a different {noun}. Reload the page.",
            noun=file.file_format.noun,
            path=file.path,
        )


def _read_file[FileT: JournalFile[Any], T](state: FileState[FileT, Any], function: Callable[[FileT], T]) -> T:
    with state.file.read_transaction():
        _require_stored_id(state.file, state.entry)
        return function(state.file)
