"""Tests that reading a format 1 file does not modify it, and the first command migrates it to format 2."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from durability.golden_files import GOLDEN_DIRECTORY

from wreckoner import Encounter, Refusal
from wreckoner.encounter.storage import journal, migration
from wreckoner.encounter.views import Viewer, build_player_log

FORMAT_1_PATHS = sorted(GOLDEN_DIRECTORY.glob("*format-1*.wreck"))


@pytest.fixture(params=FORMAT_1_PATHS, ids=lambda path: path.stem)
def path(request, tmp_path):
    return Path(shutil.copy(request.param, tmp_path))


def read_format_version(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def get_ids(encounter):
    return [encounter.id, *(unit.id for unit in encounter.world().units)]


def cancel_or_undo_command(encounter):
    """Commit a write to `encounter`: cancel its pending command, or undo if none is pending."""
    if encounter.get_pending_command():
        encounter.do("cancel")
    else:
        encounter.undo()
        encounter.redo()


def test_a_read_only_file_is_read_in_full_and_left_unchanged(path):
    contents = path.read_bytes()
    path.chmod(0o444)
    with Encounter.open(path) as encounter:
        assert encounter.log() and build_player_log(encounter, Viewer())
        status = encounter.status()
        assert status.party in {unit.side for unit in status.units.values()}
    assert path.read_bytes() == contents and list(path.parent.iterdir()) == [path]


def test_ids_are_the_same_on_every_open_and_after_the_first_write(path):
    reader = Encounter.open(path)
    ids, entries = get_ids(reader), reader.get_entries()
    assert all(ids) and len(set(ids)) == len(ids) and get_ids(Encounter.open(path)) == ids
    cancel_or_undo_command(Encounter.open(path))
    assert read_format_version(path) == 2
    assert (get_ids(reader), reader.get_entries(), reader.get_pending_command()) == (ids, entries, None)


def test_different_files_share_no_id():
    ids = [id for path in FORMAT_1_PATHS for id in get_ids(Encounter.open(path))]
    assert len(set(ids)) == len(ids)


def test_entry_unit_ids_match_the_ids_after_undo_and_redo(path):
    encounter = Encounter.open(path)
    pending, current_ids = encounter.get_pending_command(), get_ids(encounter)
    assert all(role.id in current_ids for role in (pending.entry.cast.values() if pending else ()))
    cancel_or_undo_command(encounter)
    final = encounter.get_snapshot()
    entries = encounter.get_entries()
    for entry in reversed(entries):
        units = encounter.world().units
        encounter.undo()
        ids = {unit.name: unit.id for unit in (*units, *encounter.world().units)}
        assert all(role.id == ids[name] for name, role in entry.cast.items())
    assert encounter.status().party == ""
    for _ in entries:
        encounter.redo()
    assert encounter.get_snapshot() == final


def test_a_refused_command_leaves_the_file_in_format_1(path):
    contents = path.read_bytes()
    with pytest.raises(Refusal):
        Encounter.open(path).hit("Nobody", 5)
    assert path.read_bytes() == contents


def test_a_failure_at_the_end_of_the_migration_leaves_the_file_unchanged(path, monkeypatch):
    contents, encounter = path.read_bytes(), Encounter.open(path)

    def raise_error(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(journal.Journal, "write_metadata", raise_error)
    with pytest.raises(KeyboardInterrupt):
        cancel_or_undo_command(encounter)
    assert path.read_bytes() == contents


def create_format_1_copy(source, target, entry_count, command_id):
    """Copy `source` with only its first `entry_count` entries, the first of which has `command_id`."""
    with closing(sqlite3.connect(shutil.copy(source, target))) as connection, connection:
        connection.execute("DELETE FROM receipts")
        connection.execute("INSERT INTO receipts VALUES (?, 1)", [command_id])
        connection.execute("DELETE FROM journal WHERE number > ?", [entry_count])
        metadata = json.loads(zlib.decompress(connection.execute("SELECT value FROM head").fetchone()[0]))
        metadata |= {"cursor": entry_count, "version": entry_count, "pending": None}
        connection.execute("UPDATE head SET value = ?", [zlib.compress(json.dumps(metadata).encode())])
    return target


def read_migrated_ids(path):
    with closing(sqlite3.connect(path)) as connection:
        migration.upgrade_database(connection)
        metadata = journal.Journal(connection).metadata
        return metadata.id, metadata.revision


@pytest.mark.parametrize(
    ("command_ids", "is_same_encounter"),
    [
        (["0123456789abcdef-1", "0123456789abcdef-1"], True),
        (["0123456789abcdef-1", "fedcba9876543210-1"], False),
        (["1", "1"], False),  # neither this id nor seeded dice identify an encounter
    ],
)
def test_backups_share_an_id_only_if_their_common_entries_have_entropy(
    tmp_path, command_ids, is_same_encounter
):
    (earlier_id, earlier_revision), (later_id, later_revision) = (
        read_migrated_ids(create_format_1_copy(FORMAT_1_PATHS[0], tmp_path / str(count), count, command_id))
        for count, command_id in zip([2, 5], command_ids, strict=True)
    )
    assert (earlier_id == later_id) == is_same_encounter
    assert earlier_revision != later_revision
