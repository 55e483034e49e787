"""Decide whether a SQLite rollback journal belongs to the database file beside it.

SQLite replays any hot journal that has the right file name, also into a backup that was restored after
the crash. To pair the two, every commit stores the random nonce of its rollback journal in the schema
cookie of the database header. This commit token identifies one state of one file.

The database is read only through SQLite: on POSIX, closing any other descriptor of the file would release
the locks of every connection in this process.
"""

import os
import sqlite3
import struct
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

# Magic number, record count, nonce, original page count, sector size and page size.
JOURNAL_HEADER = struct.Struct(">8sIiIII")
# Page number, then the schema cookie at offset 40 of the page.
JOURNAL_RECORD = struct.Struct(">I40xi")
RECORD_OVERHEAD_BYTES = 8
FIRST_FORMAT_WITH_TOKENS = 2
# Other SQLite clients increment the schema cookie once for each schema change.
MAX_FOREIGN_SCHEMA_CHANGES = 1000


class RollbackJournal(NamedTuple):
    nonce: int
    previous_token: int | None  # None if the journal does not hold page 1


def build_uri(path: os.PathLike[str], query: str) -> str:
    """Return a SQLite URI for `path`. Separators are escaped too, so a UNC host is not an authority."""
    return f"file:{quote(os.fsencode(path), safe='')}?{query}"


def get_journal_path(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def read_rollback_journal(path: Path) -> RollbackJournal | None:
    """Parse the rollback journal of the database at `path`. Return None if it has no complete header."""
    try:
        file = get_journal_path(path).open("rb")
    except FileNotFoundError:
        return None
    with file:
        header = file.read(JOURNAL_HEADER.size)
        if len(header) < JOURNAL_HEADER.size:
            return None
        _, record_count, nonce, _, sector_size, page_size = JOURNAL_HEADER.unpack(header)
        for index in range(record_count):
            file.seek(sector_size + index * (page_size + RECORD_OVERHEAD_BYTES))
            record = file.read(JOURNAL_RECORD.size)
            if len(record) < JOURNAL_RECORD.size:
                break
            page_number, token = JOURNAL_RECORD.unpack(record)
            if page_number == 1:
                return RollbackJournal(nonce, token)
    return RollbackJournal(nonce, None)


def write_commit_token(connection: sqlite3.Connection, path: Path | None) -> None:
    """Write the commit token. Call this last in a transaction. `path` is None for an in-memory database."""
    journal = read_rollback_journal(path) if path else None
    token = journal.nonce if journal else int.from_bytes(os.urandom(4), signed=True)
    connection.execute(f"PRAGMA schema_version = {token}")


def discard_stale_journal(
    path: Path, is_consistent: Callable[[sqlite3.Connection], bool], timeout_seconds: float
) -> bool:
    """Delete a hot journal that belongs to a previous database file at `path`.

    Return False if the database cannot be verified either with or without the journal.
    """
    journal = read_rollback_journal(path)
    if journal is None or not _has_hot_journal(path, timeout_seconds):
        return True
    with closing(sqlite3.connect(build_uri(path, "immutable=1"), uri=True)) as connection:
        connection.execute("PRAGMA writable_schema = ON")  # permits reading the header of a partial write
        token = connection.execute("PRAGMA schema_version").fetchone()[0]
        has_tokens = connection.execute("PRAGMA user_version").fetchone()[0] >= FIRST_FORMAT_WITH_TOKENS
        if token == journal.nonce or (has_tokens and token == journal.previous_token):
            return True
        is_stale = is_consistent(connection)
    if read_rollback_journal(path) != journal:  # another process has recovered the file meanwhile
        return True
    if is_stale:
        get_journal_path(path).unlink(missing_ok=True)
        return True
    # A partial write without a token comes from format 1 or from another SQLite client.
    return journal.previous_token is None or 0 <= token - journal.previous_token < MAX_FOREIGN_SCHEMA_CHANGES


def _has_hot_journal(path: Path, timeout_seconds: float) -> bool:
    """Return whether SQLite would replay the journal of `path`. An active writer's journal is not hot."""
    with closing(sqlite3.connect(build_uri(path, "mode=ro"), timeout=timeout_seconds, uri=True)) as reader:
        try:
            reader.execute("PRAGMA schema_version")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_READONLY_ROLLBACK:
                raise
            return True
    return False
