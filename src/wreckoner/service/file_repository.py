"""Lists, opens, imports and deletes a server's encounters or campaigns. Clients use ids, never paths."""

import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from wreckoner.encounter.handlers.roster import NameAllocator
from wreckoner.encounter.storage.journal_file import JournalFile
from wreckoner.errors import Refusal
from wreckoner.filesystem import create_file, translate_data_directory_errors
from wreckoner.service.errors import NotFoundError
from wreckoner.service.file_catalog import TRASH_DIRECTORY, CatalogEntry, FileCatalog
from wreckoner.service.file_session import FileSession

MAX_NAME_LENGTH = 80
MAX_SLUG_LENGTH = 40
MAX_UPLOAD_BYTES = 64 * 2**20


class FileSummary(msgspec.Struct, kw_only=True):
    """One row of the list of encounters or campaigns. `error` is set if its file could not be read."""

    id: str
    name: str
    modified: float  # seconds since the epoch
    rules: str = ""
    units: list[str] = []
    error: str = msgspec.field(default="", name="trouble")


def slugify_name(name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:MAX_SLUG_LENGTH] or "encounter"


def validate_name(name: str, noun: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise Refusal(
            f"{noun}_name_invalid",
            "The {noun}'s name must be 1 to {max_length} printable characters. Enter another.",
            noun=noun,
            max_length=MAX_NAME_LENGTH,
        )
    return name


def _has_contents(path: Path, data: bytes) -> bool:
    return path.stat().st_size == len(data) and path.read_bytes() == data


def _create_import_error(error: Exception, path: Path, name: str) -> Refusal:
    """Return `error` with the temporary `path` replaced by the uploaded file's `name`."""
    if not isinstance(error, Refusal):
        return Refusal("upload_damaged", "{name} is damaged. Use a copy of it.", name=name)
    parameters = {key: name if str(value) == str(path) else value for key, value in error.parameters.items()}
    return Refusal(error.code, error.message.template, **parameters)


class FileRepository[FileT: JournalFile[Any], SessionT: FileSession[Any, Any], SummaryT: FileSummary]:
    summary_type: type[SummaryT]

    def __init__(self, catalog: FileCatalog[FileT]) -> None:
        self.catalog, self.kind = catalog, catalog.kind
        self._summary_cache: dict[str, tuple[str, SummaryT]] = {}  # by id, with the file's revision
        self._sessions: list[SessionT] = []  # not a dict, because a session's id can change

    def _create_session(self, entry: CatalogEntry) -> SessionT:
        raise NotImplementedError

    def _fill_summary(self, summary: SummaryT, file: FileT) -> None:
        raise NotImplementedError

    def _verify_file(self, file: FileT) -> None:
        """Raise an error if any part of `file` is unreadable."""
        raise NotImplementedError

    def _get_entry(self, file_id: str, *, is_trashed: bool = False) -> CatalogEntry:
        entry = self.catalog.scan_files().get(file_id)
        if entry is None or entry.is_trashed != is_trashed:
            raise NotFoundError(
                f"{self.kind.noun}_unknown",
                "There is no such {noun}. Choose one from the start page.",
                noun=self.kind.noun,
            )
        return entry

    def get_names(self) -> dict[str, str]:
        """Return the name of each file by id, including those in the trash."""
        return {entry.id: entry.display_name for entry in self.catalog.scan_files().values()}

    def _get_entry_at(self, path: Path) -> CatalogEntry:
        location = self.catalog.get_location(path)
        return next(entry for entry in self.catalog.scan_files().values() if entry.location == location)

    def _summarize_entry(self, entry: CatalogEntry) -> SummaryT:
        path = self.catalog.get_path(entry)
        summary = self.summary_type(id=entry.id, name=entry.display_name, modified=0)
        try:
            with self.kind.file_type.open(path) as file, file.read_transaction():
                revision, cached_summary = self._summary_cache.get(entry.id, ("", summary))
                if revision == file.revision:
                    summary = replace(cached_summary, name=summary.name)
                else:
                    self._fill_summary(summary, file)
                    self._summary_cache[entry.id] = file.revision, summary
        except Refusal as error:
            summary.error = str(error)
        with suppress(OSError):
            summary.modified = path.stat().st_mtime
        return summary

    def list_summaries(self, *, is_trashed: bool = False) -> list[SummaryT]:
        """Return the active files, or those in the trash, most recently modified first."""
        entries = [entry for entry in self.catalog.scan_files().values() if entry.is_trashed == is_trashed]
        return sorted(map(self._summarize_entry, entries), key=lambda summary: -summary.modified)

    def open_session(self, file_id: str) -> SessionT:
        """Return the session of `file_id`, which all callers share."""
        for session in self._sessions:
            if session.id == file_id:
                if session.storage_error or not (session.file.path and session.file.path.exists()):
                    # Raise the current error, if the file is still unusable.
                    self.kind.file_type.open(self.catalog.get_path(self._get_entry(file_id))).close()
                return session
        self._sessions.append(self._create_session(self._get_entry(file_id)))
        return self.open_session(file_id)

    def open_path(self, path: Path) -> SessionT:
        self.kind.file_type.open(
            path
        ).close()  # Raises an error that names `path` if it is missing or unreadable.
        return self.open_session(self._get_entry_at(path).id)

    def save_file(self, name: str, file: FileT) -> SessionT:
        """Save and close `file`, which was created in memory."""
        with file:
            return self.import_file(name, file.to_bytes())

    def _get_or_save_demo(self, demo: FileT, name: str, should_resume: bool) -> SessionT:
        """Return the most recently modified unplayed copy of `demo`, or save `demo` with a unique `name`.

        If `should_resume` is true, played copies are also candidates.
        """
        with demo:
            entries = self.catalog.scan_files().values()
            pattern = re.compile(rf"{re.escape(name)}( [0-9]+)?")
            summaries = [self._summarize_entry(entry) for entry in entries if pattern.fullmatch(entry.name)]
            for summary in sorted(summaries, key=lambda summary: -summary.modified):
                with suppress(Refusal):  # The file is in the trash, or unreadable.
                    session = self.open_session(summary.id)
                    if should_resume or session.file.version == demo.version:
                        return session
            allocator = NameAllocator([summary.name for summary in summaries])
            return self.import_file(allocator.allocate_name(name, is_numbered=False), demo.to_bytes())

    def import_file(self, name: str, data: bytes) -> SessionT:
        """Validate the file contents `data`, save them as `name`, and return the file's session.

        Importing a deleted file restores its name and seats. Importing an active file creates a separate
        copy.
        """
        name = validate_name(name.removesuffix(self.kind.suffix), self.kind.noun)
        if len(data) > MAX_UPLOAD_BYTES:
            raise Refusal(
                "upload_too_large",
                "{name} is over the limit of {max_megabytes} MB. Choose another file.",
                name=name,
                max_megabytes=MAX_UPLOAD_BYTES >> 20,
            )
        directory = self.catalog.data_directory / self.kind.directory
        path = directory / f"{slugify_name(name)}-{secrets.token_hex(4)}{self.kind.suffix}"
        with self.catalog.lock:
            entries = self.catalog.scan_files()
            with translate_data_directory_errors(path):
                for entry in entries.values():
                    trash_path = self.catalog.get_path(entry)
                    if entry.is_trashed and entry.stored_id and _has_contents(trash_path, data):
                        self.restore_file(entry.id)
                        return self.open_session(entry.id)
                directory.mkdir(parents=True, exist_ok=True)
            create_file(path, data)
            try:
                with self.kind.file_type.open(path) as file:
                    self._verify_file(file)
                entry = self._get_entry_at(path)
                self.catalog.save_entry(replace(entry, name=entry.name or name))
            except Exception as error:
                path.unlink()
                raise _create_import_error(error, path, name) from error
        return self.open_session(entry.id)

    def rename_file(self, file_id: str, name: str) -> None:
        with self.catalog.lock:
            entry = replace(self._get_entry(file_id), name=validate_name(name, self.kind.noun))
            self.catalog.save_entry(entry)
        for session in self._sessions:
            if session.id == file_id:
                session.name = entry.name
                session.notify_subscribers()

    def _move_entry(self, entry: CatalogEntry, directory_name: str) -> None:
        source = self.catalog.get_path(entry)
        target = self.catalog.data_directory / directory_name / source.name
        if target.exists():
            target = target.with_stem(f"{source.stem}-{secrets.token_hex(4)}")
        with translate_data_directory_errors(source):
            target.parent.mkdir(exist_ok=True)
            source.rename(target)
        self.catalog.save_entry(replace(entry, location=self.catalog.get_location(target)))

    def delete_file(self, file_id: str) -> None:
        """Move a file to the trash. Its seats are retained, and are valid again if the file is restored."""
        with self.catalog.lock:
            entry = self._get_entry(file_id)
            if Path(entry.location).parent != Path(self.kind.directory):
                path = self.catalog.get_path(entry)
                raise Refusal(
                    f"{self.kind.noun}_external",
                    "{path} is your own file, outside the data directory. Delete it there.",
                    path=path,
                )
            self._move_entry(entry, TRASH_DIRECTORY)

    def restore_file(self, file_id: str) -> str:
        """Move a file out of the trash, and return its name."""
        with self.catalog.lock:
            entry = self._get_entry(file_id, is_trashed=True)
            self._move_entry(entry, self.kind.directory)
        return entry.display_name

    def notify_subscribers(self) -> None:
        for session in list(self._sessions):
            session.notify_subscribers()

    def close_sessions(self) -> None:
        """Close every session at shutdown, which terminates its event streams."""
        for session in self._sessions:
            session.is_closed = True
        self.notify_subscribers()

    async def refresh_sessions(self) -> None:
        """Reload each open session whose file another process has modified."""
        for session in list(self._sessions):
            with suppress(Refusal):
                await session.refresh_status()
