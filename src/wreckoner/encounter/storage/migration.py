"""Convert a format 1 database to format 2, which adds ids, the party, amendments and the audience index.

Format 1 stores no ids. They are derived from the start of the journal, which an encounter's backups share.
"""

import re
import sqlite3
from hashlib import blake2b
from math import log2

from msgspec.json import decode, encode
from msgspec.structs import replace

from wreckoner.dice import parse
from wreckoner.encounter import party
from wreckoner.encounter.storage import format_1_rolls, snapshot
from wreckoner.encounter.storage.database import FORMAT_2_STATEMENTS, CorruptFileError
from wreckoner.encounter.storage.journal import Journal
from wreckoner.encounter.storage.records import ID_BYTES, JournalEntry
from wreckoner.engine.sheet import UnitState

MIN_ENTROPY_BITS = 40
RANDOM_COMMAND_ID = re.compile("[0-9a-f]{16}")  # the web table puts a random token in each command id


def upgrade_database(connection: sqlite3.Connection) -> None:
    """Convert the database inside the caller's transaction."""
    for statement in FORMAT_2_STATEMENTS:
        connection.execute(statement)
    journal = Journal(connection)
    metadata = journal.metadata
    metadata.revision = _hash_contents(connection)
    metadata.id = _hash_unique_prefix(connection, journal) or metadata.revision
    roster = current_roster = snapshot.Roster()
    sides_by_id: dict[str, str] = {}
    for entry, backward, forward in journal.iterate_records():
        previous_roster, previous_sides = roster, sides_by_id
        unit_ids, sides_by_id = dict(roster.unit_ids), dict(sides_by_id)
        for key, value in forward.items():
            prefix, _, name = key.partition("/")
            if prefix == "unit" and value is None:
                sides_by_id.pop(unit_ids.pop(name, ""), None)
            elif prefix == "unit" and value is not None:
                unit_id = unit_ids.setdefault(name, _derive_unit_id(metadata.id, entry.number, name))
                sides_by_id[unit_id] = decode(value, type=UnitState).side
        if sides_by_id != previous_sides:
            sides = party.update_sides(roster.sides, previous_sides, sides_by_id)
            roster = snapshot.Roster(unit_ids, sides)
        if roster != previous_roster:
            backward["roster"], forward["roster"] = previous_roster.encode(), roster.encode()
        _add_unit_ids(entry, previous_roster.unit_ids | unit_ids)
        format_1_rolls.add_entry_ids(entry)
        journal.write_record(entry, backward, forward)
        journal.record_departed_names(forward if entry.number <= metadata.cursor else backward)
        if entry.number == metadata.cursor:
            current_roster = roster
    if metadata.pending is not None:
        _add_unit_ids(metadata.pending.entry, current_roster.unit_ids)
        format_1_rolls.add_pending_ids(metadata.pending)
    journal.apply_changes({"roster": current_roster.encode()})
    journal.write_metadata()
    connection.execute("PRAGMA user_version = 2")


def _hash_contents(connection: sqlite3.Connection) -> str:
    digest = blake2b(digest_size=ID_BYTES)
    for query in ("SELECT value FROM head", "SELECT entry FROM journal ORDER BY number"):
        for (value,) in connection.execute(query):
            if not isinstance(value, bytes):
                raise CorruptFileError
            digest.update(value)
    return digest.hexdigest()


def _hash_unique_prefix(connection: sqlite3.Connection, journal: Journal) -> str | None:
    """Hash the shortest prefix of the journal that has enough entropy to identify the encounter.

    Return None if no prefix does: separate encounters can start with the same units and the same seed.
    """
    digest, entropy_bits = blake2b(digest_size=ID_BYTES), 0.0
    for number, stored_entry in connection.execute("SELECT number, entry FROM journal ORDER BY number"):
        digest.update(stored_entry)
        for (command_id,) in connection.execute("SELECT id FROM receipts WHERE number = ?", [number]):
            if RANDOM_COMMAND_ID.search(str(command_id)):
                digest.update(str(command_id).encode())
                return digest.hexdigest()
        if journal.metadata.seed is None and (entry := journal.read_entry(number)):
            rolled_dice = [
                parse(answer.dice) for answer in entry.answers if answer.dice and answer.source == "app"
            ]
            entropy_bits += sum(log2(dice.high - dice.low + 1) for dice in rolled_dice)
            if entropy_bits >= MIN_ENTROPY_BITS:
                return digest.hexdigest()
    return None


def _derive_unit_id(encounter_id: str, entry_number: int, name: str) -> str:
    return blake2b(encode([encounter_id, entry_number, name]), digest_size=ID_BYTES).hexdigest()


def _add_unit_ids(entry: JournalEntry, unit_ids: dict[str, str]) -> None:
    entry.cast = {
        name: replace(visibility, id=unit_ids.get(name, "")) for name, visibility in entry.cast.items()
    }
