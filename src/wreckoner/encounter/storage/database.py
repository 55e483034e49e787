"""The SQLite file under an encounter or a campaign: its schema, its transactions and its errors."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from threading import RLock
from typing import NamedTuple

import msgspec

from wreckoner.encounter.storage import recovery
from wreckoner.errors import Refusal

FORMAT_VERSION = 2
BUSY_TIMEOUT_SECONDS = 30
FORMAT_2_STATEMENTS = (
    # Earlier and undone versions of amended entries. The version in force is in `journal`.
    "CREATE TABLE amendments (number INTEGER NOT NULL, position INTEGER NOT NULL, entry BLOB NOT NULL,"
    " backward BLOB NOT NULL, forward BLOB NOT NULL, PRIMARY KEY (number, position))",
    "ALTER TABLE journal ADD COLUMN amendment INTEGER NOT NULL DEFAULT 0",
    "CREATE TABLE audiences (key TEXT NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (key, number))"
    " WITHOUT ROWID",
    "CREATE INDEX audiences_by_number ON audiences (number)",
    # Map backgrounds by SHA-256 digest. They are outside the journal, so that undo never copies one.
    "CREATE TABLE images (id TEXT PRIMARY KEY, media_type TEXT NOT NULL, data BLOB NOT NULL)",
)
SCHEMA = f"""
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE head (value BLOB NOT NULL);
CREATE TABLE pieces (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE journal (
    number INTEGER PRIMARY KEY, round INTEGER NOT NULL,
    entry BLOB NOT NULL, backward BLOB NOT NULL, forward BLOB NOT NULL
);
CREATE INDEX journal_by_round ON journal (round, number);
CREATE TABLE receipts (id TEXT PRIMARY KEY, number INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX receipts_by_number ON receipts (number);
{";".join(FORMAT_2_STATEMENTS)};
"""
# Each error is a code and a template.
_CORRUPT_ERROR = "file_corrupt", "{path} is damaged or cut short. Restore a copy of it."
_ERRORS_BY_SQLITE_CODE = {
    sqlite3.SQLITE_CORRUPT: _CORRUPT_ERROR,
    sqlite3.SQLITE_FULL: (
        "disk_full",
        "{path} cannot grow because the disk is full, so nothing was changed. Free some space.",
    ),
    sqlite3.SQLITE_IOERR: (
        "disk_error",
        "{path} could not be read or written, so nothing was changed. Check the disk for free space.",
    ),
    sqlite3.SQLITE_READONLY: (
        "file_read_only",
        "{path} cannot be written, so nothing was changed. "
        "Make the file and its directory writable, or copy it.",
    ),
    sqlite3.SQLITE_CANTOPEN: (
        "file_unopenable",
        "{path} cannot be opened or written. Check that you may write to it and to its directory.",
    ),
    sqlite3.SQLITE_BUSY: (
        "file_locked",
        "{path} is held by another program, so nothing was changed. Close that program, and try again.",
    ),
}
# SQLite has no error code of its own for an incomplete schema.
_SCHEMA_ERRORS = ("no such table", "no such column", "unsupported file format")


class CorruptFileError(Exception):
    """Raised when a required row or value in the database is missing or inconsistent."""


_DECODING_ERRORS = (CorruptFileError, zlib.error, msgspec.DecodeError, UnicodeDecodeError)


class StorageError(Refusal):
    """Raised when the file cannot be read or written. The message includes the path, so it is GM-only."""


class EncounterNotFoundError(StorageError):
    """No file exists at the encounter's path."""


class FileFormat(NamedTuple):
    """The properties that distinguish the file types that share the schema.

    `upgrade` converts an older format inside the open transaction: a write commits the conversion, and a
    read applies it to a copy in memory. `verify` raises `CorruptFileError` unless the rows of a file agree.
    """

    noun: str
    application_id: int
    wrong_format_code: str
    new_command: str  # the command that creates such a file
    not_found_error: type[StorageError]
    upgrade: Callable[[sqlite3.Connection], None]
    verify: Callable[[sqlite3.Connection], None]


class Database:
    """The file at `path`, or an in-memory database if `path` is None. A lock serializes threads.

    Each transaction checks the path and reads its pages again, so a file that was replaced, overwritten,
    moved or deleted is never served from a cache.
    """

    def __init__(self, path: Path | None, file_format: FileFormat) -> None:
        self.path = path
        self._absolute_path = path.absolute() if path else None
        self._format = file_format
        self._lock = RLock()
        self._is_closed = False
        self._active_connection: sqlite3.Connection | None = None
        self._memory_connection = _open_connection(":memory:")
        self._copied_file: tuple[int, ...] | None = None  # the signature of the file copied to memory
        self._file_connection: sqlite3.Connection | None = None
        self._file_signature: tuple[int, ...] | None = None  # of the open file, after its last transaction
        self._opened_inode = (0, 0)
        self._real_path: Path | None = None  # `path` with a symbolic link resolved
        self._journal_path = ""
        if path is None:
            self._memory_connection.executescript(
                f"PRAGMA application_id = {file_format.application_id};{SCHEMA}"
            )

    def _translate_error(self, error: Exception) -> StorageError:
        if not isinstance(error, sqlite3.Error) or str(error).startswith(_SCHEMA_ERRORS):
            return self._create_error(*_CORRUPT_ERROR)
        sqlite_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if sqlite_code == sqlite3.SQLITE_NOTADB:
            return self._create_wrong_format_error()
        code, template = _ERRORS_BY_SQLITE_CODE.get(
            sqlite_code, ("storage_failed", "{path} cannot be used: {error}")
        )
        return self._create_error(code, template, error=str(error))

    def _create_error(self, code: str, template: str, **parameters: object) -> StorageError:
        return StorageError(code, template, path=str(self.path or f"The {self._format.noun}"), **parameters)

    def _create_wrong_format_error(self) -> StorageError:
        template = "{path} is not a Wreckoner {noun}. Name another file."
        return self._create_error(self._format.wrong_format_code, template, noun=self._format.noun)

    def _translate_os_error(self, error: OSError | ValueError) -> StorageError:
        if isinstance(error, FileNotFoundError | NotADirectoryError | ValueError):
            return self._format.not_found_error(
                f"{self._format.noun}_not_found",
                "There is no {noun} at {path}. Start one with {new:command}, or name its file.",
                noun=self._format.noun,
                new=self._format.new_command,
                path=str(self.path),
            )
        return self._create_error(
            "file_inaccessible",
            "{path} cannot be opened: {reason}. Check the path, and the permissions of the file and its "
            "directory.",
            reason=error.strerror,
        )

    def _stat_file(self, path: Path) -> os.stat_result:
        try:
            return path.stat()
        except (OSError, ValueError) as error:
            raise self._translate_os_error(error) from error

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Run one atomic transaction. A nested call joins the outer transaction."""
        with self._lock:
            if self._is_closed:
                raise self._create_error(f"{self._format.noun}_closed", "{path} is closed. Open it again.")
            outer_connection, path = self._active_connection, self._absolute_path
            try:
                if outer_connection is not None:
                    if write and path and outer_connection is self._memory_connection:
                        raise self._create_error(
                            "write_during_read",
                            "{path} is being read in an older format. Write after the read.",
                        )
                    yield outer_connection
                    return
                with (
                    self._begin_file_transaction(path, write)
                    if path
                    else _begin_transaction(self._memory_connection, write) as self._active_connection
                ):
                    yield self._active_connection
            except (sqlite3.Error, *_DECODING_ERRORS) as error:
                self._file_signature = None  # the next transaction opens the file again
                raise self._translate_error(error) from error
            finally:
                self._active_connection = outer_connection

    def _connect_to_file(self, path: Path) -> sqlite3.Connection:
        """Return the cached connection if the signature of `path` is unchanged, or else a new connection."""
        stat = self._stat_file(path)
        if (
            self._file_connection is not None
            and _get_file_signature(stat) == self._file_signature
            and not os.access(self._journal_path, os.F_OK)
        ):
            # Timestamps can be too coarse to show an overwrite, so no cached page is trusted.
            self._file_connection.execute("PRAGMA shrink_memory")
            return self._file_connection
        self._close_file()
        if not S_ISREG(stat.st_mode):
            raise self._create_wrong_format_error()
        try:
            self._real_path = path.resolve() if path.is_symlink() else path
            if not recovery.discard_stale_journal(self._real_path, self._is_consistent, BUSY_TIMEOUT_SECONDS):
                raise CorruptFileError
        except OSError as error:
            raise self._translate_os_error(error) from error
        self._journal_path = os.fspath(recovery.get_journal_path(self._real_path))
        self._file_connection = connection = _open_connection(recovery.build_uri(self._real_path, "mode=rw"))
        self._opened_inode = stat.st_dev, stat.st_ino
        # The rollback journal, unlike WAL, leaves one complete file after each command: a copy is a backup.
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("PRAGMA cache_spill = OFF")  # no page reaches the file before the commit token
        return connection

    def _close_file(self) -> None:
        if self._file_connection is not None:
            self._file_connection.close()
        self._file_connection = self._file_signature = None

    @contextmanager
    def _begin_file_transaction(self, path: Path, write: bool) -> Iterator[sqlite3.Connection]:
        connection = self._connect_to_file(path)
        with _begin_transaction(connection, write, self._real_path):
            version = _read_pragma(connection, "user_version")
            if not write and version == FORMAT_VERSION and self._file_signature is not None:
                yield connection
                return
            stat = self._stat_file(path)
            self._check_format(connection, version, stat)
            self._record_signature(stat)
            if not write:
                is_current = version == FORMAT_VERSION
                yield (
                    connection
                    if is_current
                    else self._get_upgraded_copy(connection, _get_file_signature(stat))
                )
                return
            if version != FORMAT_VERSION:
                self._format.upgrade(connection)
            yield connection
            # No lock prevents the replacement of the file during a transaction.
            if (
                _get_file_identity(self._stat_file(path)) != _get_file_identity(stat)
                or not self._file_signature
            ):
                raise self._create_error(
                    "file_replaced", "{path} was replaced during the command, so nothing was changed. Retry."
                )
        with suppress(OSError):  # the command is committed, and the next transaction reports the error
            self._record_signature(path.stat())

    def _record_signature(self, stat: os.stat_result) -> None:
        is_open_file = (stat.st_dev, stat.st_ino) == self._opened_inode
        self._file_signature = _get_file_signature(stat) if is_open_file else None

    def _check_format(self, connection: sqlite3.Connection, version: int, stat: os.stat_result) -> None:
        if _read_pragma(connection, "application_id") != self._format.application_id:
            raise self._create_wrong_format_error()
        if version > FORMAT_VERSION:
            raise self._create_error(
                "newer_format",
                "{path} was saved by a newer Wreckoner (format {version}; this one reads {supported}). "
                "Upgrade Wreckoner to open it.",
                version=version,
                supported=FORMAT_VERSION,
            )
        # SQLite reads a truncated last page as if it ended in zeros.
        if version < 1 or stat.st_size % _read_pragma(connection, "page_size"):
            raise CorruptFileError

    def _get_upgraded_copy(self, source: sqlite3.Connection, identity: tuple[int, ...]) -> sqlite3.Connection:
        if identity != self._copied_file:
            self._copied_file = None
            self._memory_connection.deserialize(source.serialize())
            with _begin_transaction(self._memory_connection, write=True):
                self._format.upgrade(self._memory_connection)
            self._copied_file = identity
        return self._memory_connection

    def _is_consistent(self, connection: sqlite3.Connection) -> bool:
        """Return whether the file is a complete database without its rollback journal."""
        assert self._absolute_path is not None
        try:
            expected_size = _read_pragma(connection, "page_count") * _read_pragma(connection, "page_size")
            if expected_size != self._absolute_path.stat().st_size:
                return False
            self._format.verify(connection)
            return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        except (sqlite3.DatabaseError, *_DECODING_ERRORS):
            return False

    def to_bytes(self) -> bytes:
        with self.transaction() as connection:
            if connection is self._memory_connection:
                recovery.write_commit_token(connection, None)
            return connection.serialize()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._close_file()
            self._memory_connection.close()


def _open_connection(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri, timeout=BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.setconfig(sqlite3.SQLITE_DBCONFIG_TRUSTED_SCHEMA, False)
    # Defensive mode, the default of some builds, ignores the write of the commit token.
    connection.setconfig(sqlite3.SQLITE_DBCONFIG_DEFENSIVE, False)
    return connection


def _get_file_identity(stat: os.stat_result) -> tuple[int, ...]:
    return stat.st_ino, stat.st_size, stat.st_mtime_ns


def _get_file_signature(stat: os.stat_result) -> tuple[int, ...]:
    """Return the fields of `stat` that change when a file is modified, renamed or given new permissions."""
    return stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def _read_pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


@contextmanager
def _begin_transaction(
    connection: sqlite3.Connection, write: bool, path: Path | None = None
) -> Iterator[sqlite3.Connection]:
    """Run one transaction, and commit it. A change to the file at `path` gets a new commit token."""
    change_count = connection.total_changes
    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        yield connection
        if path and connection.total_changes != change_count:
            recovery.write_commit_token(connection, path)
        connection.commit()
    finally:
        connection.rollback()
