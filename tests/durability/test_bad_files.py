"""An unusable file is refused with an error message, and is not modified."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from durability.writers import start_encounter

from wreckoner import Encounter, Refusal

requires_posix = pytest.mark.skipif(os.name != "posix", reason="limits are set through POSIX calls")


def get_refusal_message(path, setup_code="", arguments=("hit", "Target", "5")):
    """Run the command line in a subprocess, assert that `path` is unchanged, and return its error."""
    before = {file_path: file_path.read_bytes() for file_path in path.parent.iterdir()}
    program = f"from wreckoner.cli import main\n{setup_code}\nmain()"
    process = subprocess.run(
        [sys.executable, "-c", program, *arguments, "-e", path], capture_output=True, text=True
    )
    assert (process.returncode, process.stdout, process.stderr.count("\n")) == (1, "", 1), process.stderr
    assert {file_path: file_path.read_bytes() for file_path in path.parent.iterdir()} == before
    assert str(path) in process.stderr
    return process.stderr


def execute_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.fixture
def path(tmp_path):
    return start_encounter(tmp_path / "fight.wreck")


@pytest.mark.parametrize("contents", [b"", b"name: Vesper\n" * 50])
def test_a_non_database_file_is_refused(path, contents):
    path.write_bytes(contents)
    assert "is not a Wreckoner encounter" in get_refusal_message(path)


def test_another_programs_database_is_refused(tmp_path):
    execute_sql(tmp_path / "other.db", "CREATE TABLE head (value)")
    assert "is not a Wreckoner encounter" in get_refusal_message(tmp_path / "other.db")


def test_a_file_from_a_newer_version_is_refused(path):
    execute_sql(path, "PRAGMA user_version = 99")
    assert "Upgrade Wreckoner" in get_refusal_message(path)


@pytest.mark.parametrize("truncated_bytes", [1, 100, 4096, 10_000])
def test_a_truncated_file_is_refused(path, truncated_bytes):
    path.write_bytes(path.read_bytes()[:-truncated_bytes])
    assert "cut short" in get_refusal_message(path)


@pytest.mark.parametrize(
    "corruption",
    [
        "DELETE FROM head",
        "DROP TABLE pieces",
        "DELETE FROM pieces WHERE key LIKE 'unit/%'",
        "UPDATE pieces SET value = 7 WHERE key = 'clock'",
        "UPDATE pieces SET value = CAST('[1, 0, 5]' AS BLOB) WHERE key = 'clock'",
    ],
)
def test_a_file_with_missing_data_is_refused(path, corruption):
    execute_sql(path, corruption)
    assert "damaged" in get_refusal_message(path)


def test_corrupted_bytes_produce_only_a_status_or_a_refusal(path):
    original_data, rng, refusal_count = path.read_bytes(), Random(1), 0
    nonzero_indexes = [index for index, byte in enumerate(original_data) if byte]
    for _ in range(300):
        corrupt_data = bytearray(original_data)
        corrupt_data[rng.choice(nonzero_indexes)] = rng.randrange(256)
        path.write_bytes(corrupt_data)
        try:
            with Encounter.open(path) as encounter:
                encounter.status()
                encounter.log()
        except Refusal:
            refusal_count += 1
    assert refusal_count > 100


@requires_posix
@pytest.mark.parametrize("size_limit", [0, 5000, None])
def test_a_write_to_a_full_disk_is_refused(path, size_limit):
    limit = path.stat().st_size if size_limit is None else size_limit
    setup_code = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))"
    assert "disk" in get_refusal_message(path, setup_code, ["add", "Raider", "--count", "50"])


@requires_posix
def test_a_full_disk_leaves_no_partial_encounter_file(tmp_path):
    setup_code = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    assert "cannot be written" in get_refusal_message(
        tmp_path / "new.wreck", setup_code, ["new", "--rules", "swn"]
    )


@requires_posix
def test_a_write_to_a_read_only_directory_is_refused():
    with tempfile.TemporaryDirectory() as directory:
        path = start_encounter(Path(directory, "fight.wreck"))
        path.chmod(0o666)
        path.parent.chmod(0o555)
        # Root may write anywhere, so the process loads what it needs and then becomes an ordinary user.
        import_statements = "import os, difflib, wreckoner.rules.swn; wreckoner.rules.list_game_ids()"
        setup_code = f"{import_statements}; os.geteuid() or os.seteuid(65534)"
        assert "directory" in get_refusal_message(path, setup_code)
