"""Tests that an encounter reopens a replaced file, and a rollback journal applies only to its own file."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest
from durability.golden_files import GOLDEN_DIRECTORY

from wreckoner import Encounter, Refusal
from wreckoner.encounter import dispatcher
from wreckoner.encounter.storage import database
from wreckoner.encounter.storage.database import EncounterNotFoundError
from wreckoner.encounter.storage.recovery import build_uri, get_journal_path
from wreckoner.errors import VersionConflictError

requires_posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals, limits and file names")

# The operating system kills the process at the first write that would grow the file, inside the commit.
CRASH_PROGRAM = """
import os, resource, signal, sqlite3, sys
from wreckoner import Encounter
path = sys.argv[1]
encounter = Encounter.open(path)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize(path),) * 2)
if sys.argv[2] == "wreckoner":
    if encounter.get_pending_command():
        encounter.do("cancel")
    encounter.add("Raider", count=60)
connection = sqlite3.connect(path)
connection.execute("UPDATE head SET value = x'00'")
connection.execute("INSERT INTO pieces VALUES ('filler', zeroblob(200000))")
connection.commit()
"""


@pytest.fixture
def path(tmp_path):
    with Encounter.new("swn", tmp_path / "fight.wreck", seed=1) as encounter:
        encounter.add("Halberd", "Raider")
    return encounter.path


def read_state(path):
    with Encounter.open(path) as encounter:
        return encounter.get_snapshot(), encounter.get_entries(), encounter.revision


def crash_during_commit(path, writer="wreckoner"):
    before = path.read_bytes()
    process = subprocess.run([sys.executable, "-B", "-c", CRASH_PROGRAM, path, writer], check=False)
    assert process.returncode == -signal.SIGXFSZ
    assert get_journal_path(path).exists() and path.read_bytes() != before


def create_damaged_copy(path, name, hit_count):
    copy = Path(shutil.copy(path, path.with_name(name)))
    with Encounter.open(copy) as encounter:
        for _ in range(hit_count):
            encounter.hit("Halberd", 17)
    return copy


@pytest.mark.parametrize("replace", [shutil.copyfile, shutil.copy2, os.replace])
def test_an_open_encounter_reads_and_writes_a_replacement_file(path, replace):
    backup = create_damaged_copy(path, "backup.wreck", 1)
    expected = read_state(backup)
    encounter = Encounter.open(path)
    encounter.hit("Raider", 30)
    version, revision = encounter.version, encounter.revision
    replace(backup, path)
    assert (encounter.get_snapshot(), encounter.get_entries(), encounter.revision) == expected
    assert encounter.version == version
    with pytest.raises(VersionConflictError):
        encounter.run({"command": "next"}, based_on=revision)
    encounter.do("next")
    assert [entry.command["command"] for entry in read_state(path)[1]] == ["add", "hit", "next"]


def test_an_overwrite_is_read_even_if_its_timestamps_and_change_counter_are_the_same(path, monkeypatch):
    monkeypatch.setattr(database, "_get_file_signature", lambda stat: (stat.st_ino,))
    backup, encounter = create_damaged_copy(path, "backup.wreck", 1), Encounter.open(path)
    encounter.hit("Raider", 30)
    assert encounter.revision != read_state(backup)[2]
    shutil.copyfile(backup, path)
    assert encounter.revision == read_state(backup)[2]


def test_an_open_encounter_loads_a_replacement_file_of_another_game(path):
    encounter, other = Encounter.open(path), Encounter.new("d20")
    path.write_bytes(other.to_bytes())
    encounter.add("Mule")
    assert (encounter.id, encounter.game.id) == (other.id, "d20")


def test_a_moved_file_is_neither_read_nor_written_until_it_returns(path):
    encounter = Encounter.open(path)
    moved = path.rename(path.with_name("moved.wreck"))
    contents = moved.read_bytes()
    for call in (encounter.status, encounter.undo):
        with pytest.raises(EncounterNotFoundError):
            call()
    assert moved.read_bytes() == contents and not path.exists()
    moved.rename(path)
    assert encounter.status().units


@requires_posix
@pytest.mark.parametrize("replace", [shutil.copyfile, os.replace])
def test_a_command_is_not_committed_to_a_file_that_was_replaced_while_it_ran(path, replace, monkeypatch):
    backup = create_damaged_copy(path, "backup.wreck", 3)
    expected, dispatch_command = read_state(backup), dispatcher.CommandDispatcher.dispatch_command

    def dispatch_then_replace(*arguments):
        result = dispatch_command(*arguments)
        replace(backup, path)
        return result

    monkeypatch.setattr(dispatcher.CommandDispatcher, "dispatch_command", dispatch_then_replace)
    with pytest.raises(Refusal, match="replaced"):
        Encounter.open(path).hit("Raider", 30)
    assert read_state(path) == expected


def test_a_relative_path_is_not_affected_by_a_change_of_directory(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    encounter = Encounter.open(path.name)
    monkeypatch.chdir(path.parent.parent)
    assert encounter.status().units


@requires_posix
@pytest.mark.parametrize("writer", ["wreckoner", "sqlite"])
@pytest.mark.parametrize("is_format_1", [False, True])
def test_a_crash_during_a_commit_is_rolled_back(path, writer, is_format_1):
    if is_format_1:
        shutil.copyfile(GOLDEN_DIRECTORY / "swn-format-1.wreck", path)
        with closing(sqlite3.connect(path)) as connection:  # leaves room for the journal under the limit
            connection.executescript("CREATE TABLE padding AS SELECT zeroblob(40000)")
    expected = read_state(path)
    crash_during_commit(path, writer)
    assert read_state(path) == expected and not get_journal_path(path).exists()


@requires_posix
@pytest.mark.parametrize("writer", ["wreckoner", "sqlite"])
@pytest.mark.parametrize("backup_name", ["older", "same", "next", "later", "format 1"])
def test_a_stale_journal_is_not_replayed_into_a_restored_backup(path, writer, backup_name):
    backups = {
        "older": create_damaged_copy(path, "older", 0),
        "format 1": GOLDEN_DIRECTORY / "swn-format-1.wreck",
    }
    Encounter.open(path).hit("Raider", 30)
    backups |= {
        name: create_damaged_copy(path, name, count) for count, name in enumerate(["same", "next", "later"])
    }
    expected = read_state(backups[backup_name])
    crash_during_commit(path, writer)
    shutil.copyfile(backups[backup_name], path)
    assert read_state(path) == expected and not get_journal_path(path).exists()
    assert path.read_bytes() == backups[backup_name].read_bytes()


@requires_posix
def test_a_stale_journal_is_not_replayed_into_a_new_file(path):
    crash_during_commit(path)
    path.unlink()
    status = Encounter.new("d20", path).status()
    assert (status.rules, status.units, status.undo) == ("d20", {}, None)


@requires_posix
def test_a_stale_journal_is_not_replayed_into_a_backup_that_is_half_copied(path):
    backup = create_damaged_copy(path, "backup.wreck", 1).read_bytes()
    crash_during_commit(path)
    path.write_bytes(backup[:8192])
    with pytest.raises(Refusal, match="cut short"):
        Encounter.open(path)
    assert path.read_bytes() == backup[:8192]


@pytest.mark.parametrize("command", [{"command": "next"}, {"command": "undo"}])
def test_a_partial_write_without_its_journal_is_refused(path, command):
    before = path.read_bytes()
    Encounter.open(path).run(command)
    path.write_bytes(path.read_bytes()[:8192] + before[8192:])
    with pytest.raises(Refusal, match="damaged"):
        Encounter.open(path)


@pytest.mark.parametrize(
    "text", [r"\\server\share\a b#1.wreck", r"C:\100%\é?.wreck", r"\\?\UNC\host\s\x.wreck"]
)
def test_the_uri_of_a_windows_path_has_no_authority_and_decodes_to_that_path(text):
    parts = urlsplit(build_uri(PureWindowsPath(text), "mode=rw"))
    assert (parts.netloc, unquote(parts.path), parts.query) == ("", text, "mode=rw")


@requires_posix
@pytest.mark.parametrize("name", ["a?mode=ro", "100%25 #1", "戦い", ":memory:", "file:x", "a\\b", "a\nb"])
def test_any_file_name_can_be_used(tmp_path, name):
    Encounter.new("swn", f"/{tmp_path}/{name}").add("Halberd")  # two leading slashes, as on a share
    assert Encounter.open(tmp_path / name).status().units and list(tmp_path.iterdir()) == [tmp_path / name]


@pytest.mark.parametrize("name", ["", "missing", "fight.wreck/inside", "x" * 300, "a\0b"])
def test_an_unusable_path_is_not_reported_as_corrupt(path, name):
    with pytest.raises(Refusal) as error_info:
        Encounter.open(path.parent / name)
    assert "damaged" not in str(error_info.value).replace(str(path.parent), "")
