"""The stored history of an encounter or a campaign. Reading and undoing it never runs a rule."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from random import Random
from typing import Protocol

from msgspec.json import decode, encode

from wreckoner import rules
from wreckoner.encounter.audiences import Audience, get_audiences
from wreckoner.encounter.storage.database import CorruptFileError
from wreckoner.encounter.storage.records import JournalEntry, JournalMetadata, generate_id
from wreckoner.encounter.storage.snapshot import Changes, Snapshot, diff_snapshots

AUDIENCE_PAGE_SIZE = 64


def _compress(data: bytes) -> bytes:
    """Compress `data`. The zlib checksum makes a corrupt value an error instead of a wrong result."""
    return zlib.compress(data, 1)


def _decompress(stored: object) -> bytes:
    if not isinstance(stored, bytes):
        raise CorruptFileError
    return zlib.decompress(stored)


def _encode_changes(changes: Changes) -> bytes:
    return _compress(encode({key: value and value.decode() for key, value in changes.items()}))


def _decode_changes(stored: bytes) -> Changes:
    changes = decode(stored, type=dict[str, str | None])
    return {key: None if value is None else value.encode() for key, value in changes.items()}


class NumberedEntry(Protocol):
    number: int
    round: int


class BaseJournal[EntryT: NumberedEntry]:
    """Reads and writes a journal within one transaction."""

    entry_type: type[EntryT]

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.metadata = decode(self._fetch_blob("SELECT value FROM head") or b"", type=JournalMetadata)

    @classmethod
    def initialize(
        cls, connection: sqlite3.Connection, metadata: JournalMetadata, snapshot: Snapshot
    ) -> None:
        connection.execute("INSERT INTO head VALUES (?)", [_compress(encode(metadata))])
        cls(connection).apply_changes({**snapshot})

    def _fetch_blob(self, query: str, *values: int | str) -> bytes | None:
        row = self._connection.execute(query, values).fetchone()
        return None if row is None else _decompress(row[0])

    def read_value(self, key: str) -> bytes | None:
        return self._fetch_blob("SELECT value FROM pieces WHERE key = ?", key)

    def read_values(self, prefix: str) -> Snapshot:
        """Return the part of the snapshot whose keys start with `prefix`, in key order."""
        query = "SELECT key, value FROM pieces WHERE key >= ?1 AND key < ?1 || char(1114111) ORDER BY key"
        return {key: _decompress(value) for key, value in self._connection.execute(query, [prefix])}

    def _read_snapshot_rows(self) -> Snapshot:
        return {
            key: _decompress(value)
            for key, value in self._connection.execute("SELECT key, value FROM pieces")
        }

    def read_entry(self, number: int) -> EntryT | None:
        stored = self._fetch_blob("SELECT entry FROM journal WHERE number = ?", number)
        return None if stored is None else decode(stored, type=self.entry_type)

    def read_entries(self, after: int, last: int | None, round: int | None) -> list[EntryT]:
        rows = self._connection.execute(
            "SELECT entry FROM journal WHERE number > :after AND number <= :cursor"
            f"{'' if round is None else ' AND round = :round'} ORDER BY number DESC LIMIT :last",
            {
                "after": after,
                "cursor": self.metadata.cursor,
                "round": round,
                "last": -1 if last is None else last,
            },
        )
        return [decode(_decompress(stored), type=self.entry_type) for (stored,) in rows][::-1]

    def iterate_records(self) -> Iterator[tuple[EntryT, Changes, Changes]]:
        """Yield every entry, undone ones included, with its backward and forward changes."""
        (record_count,) = self._connection.execute("SELECT count(*) FROM journal").fetchone()
        if self.metadata.cursor > record_count:
            raise CorruptFileError
        for number in range(1, record_count + 1):
            entry = self.read_entry(number)
            if entry is None:
                raise CorruptFileError
            yield entry, self._read_changes("backward", number), self._read_changes("forward", number)

    def verify_history(self) -> None:
        """Raise `CorruptFileError` unless the entries are consistent with each other and the snapshot."""
        replayed: Changes = {}
        expected: Changes = {}
        for entry, backward, forward in self.iterate_records():
            if any(replayed.get(key, value) != value for key, value in backward.items()):
                raise CorruptFileError
            replayed |= forward
            if entry.number <= self.metadata.cursor:
                expected |= forward
            else:
                expected = backward | expected
        snapshot = self._read_snapshot_rows()
        if any(snapshot.get(key) != value for key, value in expected.items()):
            raise CorruptFileError
        if any("/" in key and key not in expected for key in snapshot):
            raise CorruptFileError

    def verify_cursor(self) -> None:
        """Raise `CorruptFileError` unless the snapshot is the result of the entry at `metadata.cursor`.

        This detects a partial write whose rollback journal is missing, as in a copy made after a crash.
        """
        expected = self._read_changes("forward", self.metadata.cursor) if self.metadata.cursor else {}
        next_number = self.metadata.cursor + 1
        if undone := self._fetch_blob("SELECT backward FROM journal WHERE number = ?", next_number):
            expected = _decode_changes(undone) | expected
        for key, value in expected.items():
            if self.read_value(key) != value:
                raise CorruptFileError

    def _read_changes(self, column: str, number: int) -> Changes:
        return _decode_changes(
            self._fetch_blob(f"SELECT {column} FROM journal WHERE number = ?", number) or b""
        )

    def read_undo_changes(self) -> Changes:
        """Return the changes that revert the entry at `metadata.cursor`."""
        return self._read_changes("backward", self.metadata.cursor)

    def append_entry(
        self, entry: EntryT, before: Snapshot, after: Snapshot, is_amendment: bool = False
    ) -> None:
        """Append `entry`, discarding any undone entries.

        If `is_amendment` is true, `entry` replaces the entry at the cursor, and `before` is the snapshot that
        precedes the replaced entry.
        """
        position = self._get_amendment_position()
        self._connection.execute("DELETE FROM journal WHERE number > ?", [self.metadata.cursor])
        self._connection.execute("DELETE FROM audiences WHERE number > ?", [self.metadata.cursor])
        self._connection.execute(
            "DELETE FROM amendments WHERE (number, position) > (?, ?)", [self.metadata.cursor, position]
        )
        if is_amendment:
            self._archive_last_entry()
        else:
            self.metadata.cursor += 1
        entry.number = self.metadata.cursor
        self._connection.execute("UPDATE receipts SET number = 0 WHERE number >= ?", [entry.number])
        forward = diff_snapshots(before, after)
        self.write_record(
            entry, {key: before.get(key) for key in forward}, forward, position + 1 if is_amendment else 0
        )
        self.apply_changes(forward)

    def write_record(self, entry: EntryT, backward: Changes, forward: Changes, position: int = 0) -> None:
        """Store `entry` under `entry.number`. `position` is its amendment index."""
        row = [
            entry.number,
            entry.round,
            _compress(encode(entry)),
            _encode_changes(backward),
            _encode_changes(forward),
            position,
        ]
        self._connection.execute("INSERT OR REPLACE INTO journal VALUES (?, ?, ?, ?, ?, ?)", row)

    def _get_amendment_position(self) -> int:
        row = self._connection.execute(
            "SELECT amendment FROM journal WHERE number = ?", [self.metadata.cursor]
        ).fetchone()
        return int(row[0]) if row else 0

    def get_amendment(self, offset: int) -> EntryT | None:
        """Return the version of the last entry at the current amendment index plus `offset`, or None."""
        stored = self._read_amendment("entry", self._get_amendment_position() + offset)
        return decode(stored, type=self.entry_type) if stored else None

    def _read_amendment(self, column: str, position: int) -> bytes:
        query = f"SELECT {column} FROM amendments WHERE number = ? AND position = ?"
        return self._fetch_blob(query, self.metadata.cursor, position) or b""

    def _archive_last_entry(self) -> None:
        """Copy the entry at the cursor to `amendments`, and revert its changes to the snapshot."""
        self._connection.execute(
            "INSERT OR REPLACE INTO amendments"
            " SELECT number, amendment, entry, backward, forward FROM journal WHERE number = ?",
            [self.metadata.cursor],
        )
        self.apply_changes(self.read_undo_changes())

    def _switch_amendment(self, offset: int) -> bool:
        """Make `get_amendment(offset)` the active version. Return False if that version does not exist."""
        if (entry := self.get_amendment(offset)) is None:
            return False
        position = self._get_amendment_position() + offset
        backward, forward = (
            _decode_changes(self._read_amendment(column, position)) for column in ("backward", "forward")
        )
        self._archive_last_entry()
        self.write_record(entry, backward, forward, position)
        self.apply_changes(forward)
        return True

    def undo(self) -> None:
        if not self._switch_amendment(-1):
            self.apply_changes(self.read_undo_changes())
            self.metadata.cursor -= 1

    def redo(self) -> None:
        if not self._switch_amendment(1):
            self.metadata.cursor += 1
            self.apply_changes(self._read_changes("forward", self.metadata.cursor))

    def record_departed_names(self, changes: Changes) -> None:
        """Add to the metadata the names of the units that `changes` deletes."""
        names = [
            snapshot_key.removeprefix("unit/")
            for snapshot_key, snapshot_value in changes.items()
            if snapshot_value is None and snapshot_key.startswith("unit/")
        ]
        if names:
            self.metadata.departed_names = list(dict.fromkeys([*self.metadata.departed_names, *names]))

    def apply_changes(self, changes: Changes) -> None:
        self.record_departed_names(changes)
        self._connection.executemany(
            "DELETE FROM pieces WHERE key = ?",
            [[snapshot_key] for snapshot_key, snapshot_value in changes.items() if snapshot_value is None],
        )
        updated_rows = [(key, _compress(value)) for key, value in changes.items() if value is not None]
        self._connection.executemany("INSERT OR REPLACE INTO pieces VALUES (?, ?)", updated_rows)

    def find_entry_number(self, id: str) -> int | None:
        """Return the entry number for command `id`: 0 if it created no entry, None if it never ran."""
        row = self._connection.execute("SELECT number FROM receipts WHERE id = ?", [id]).fetchone()
        return None if row is None else int(row[0])

    def create_rng(self) -> Random:
        """Return a generator for a new stream. Undo keeps the stream count, so rolls never repeat."""
        metadata = self.metadata
        metadata.streams += 1
        return Random() if metadata.seed is None else Random(f"{metadata.seed}/{metadata.streams}")

    def write_metadata(self) -> None:
        self._connection.execute("UPDATE head SET value = ?", [_compress(encode(self.metadata))])

    def finish_command(self, id: str | None, number: int) -> None:
        """Increment the version, and store the receipt for command `id`, which made entry `number`."""
        self.metadata.version += 1
        self.metadata.revision = generate_id()
        self.write_metadata()
        if id is not None:
            self._connection.execute("INSERT INTO receipts VALUES (?, ?)", [id, number])


class Journal(BaseJournal[JournalEntry]):
    """An encounter's journal, with an index of entries by `Audience`."""

    entry_type = JournalEntry

    def read_snapshot(self) -> Snapshot:
        snapshot = self._read_snapshot_rows()
        if "roster" not in snapshot:
            raise CorruptFileError
        return snapshot

    def write_record(
        self, entry: JournalEntry, backward: Changes, forward: Changes, position: int = 0
    ) -> None:
        super().write_record(entry, backward, forward, position)
        self._connection.execute("DELETE FROM audiences WHERE number = ?", [entry.number])
        audiences = get_audiences(rules.load_game(self.metadata.rules), entry)
        self._connection.executemany(
            "INSERT OR IGNORE INTO audiences VALUES (?, ?)",
            [(encode(audience).decode(), entry.number) for audience in audiences],
        )

    def get_audiences(self) -> dict[Audience, int]:
        """Return a mapping from each audience of the applied entries to the number of its latest entry."""
        rows = self._connection.execute(
            # The recursion makes one index seek for each distinct key, where DISTINCT would read every row.
            "WITH RECURSIVE keys(key) AS (SELECT min(key) FROM audiences UNION ALL"
            " SELECT (SELECT min(key) FROM audiences WHERE key > keys.key) FROM keys WHERE key IS NOT NULL)"
            " SELECT key, (SELECT max(number) FROM audiences WHERE key = keys.key AND number <= ?) FROM keys",
            [self.metadata.cursor],
        )
        return {decode(key, type=Audience): number for key, number in rows if number is not None}

    def iterate_entries_for(self, audiences: Sequence[Audience]) -> Iterator[JournalEntry]:
        """Yield the applied entries that are indexed under any of `audiences`, newest first."""
        keys = encode([encode(audience).decode() for audience in audiences]).decode()
        max_number = self.metadata.cursor
        while rows := self._connection.execute(
            "SELECT number FROM audiences WHERE key IN (SELECT value FROM json_each(?)) AND number <= ?"
            " ORDER BY number DESC LIMIT ?",
            [keys, max_number, AUDIENCE_PAGE_SIZE],
        ).fetchall():
            for (number,) in dict.fromkeys(rows):
                if (entry := self.read_entry(number)) is None:
                    raise CorruptFileError
                yield entry
            max_number = rows[-1][0] - 1
