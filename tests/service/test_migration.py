"""`format1_data_directory.zip` was written by the format 1 release. Never regenerate it."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from wreckoner import Encounter, rules
from wreckoner.service.application import Application
from wreckoner.service.player_session import PlayerSession
from wreckoner.service.sheet_repository import SheetRepository

ORIGINAL_DIRECTORY = "/tmp/wreckoner-data"
EXPECTED_SEATS = [
    ("Friday: the bridge", "Halberd", ["Halberd"]),
    ("Friday: the bridge", None, ["Halberd"]),
    ("Skirmish", "Wasp", ["Wasp"]),
    ("Skirmish", "Anvil", ["Anvil"]),
    ("The finale", "Halberd", ["Halberd"]),
    ("Old ambush", "Wasp", ["Wasp"]),
]


def get_legacy_id(directory, file_name):
    return hashlib.sha256(f"{directory}/encounters/{file_name}".encode()).hexdigest()[:12]


@pytest.fixture
def moved_directory(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format1_data_directory.zip"), tmp_path / "data")
    return (tmp_path / "data").resolve()


@pytest.fixture
def unmoved_directory(moved_directory):
    """Return `moved_directory` with its legacy path hashes recomputed for its current path."""
    directory = moved_directory
    for path in directory.glob("*/*.wreck"):
        old_id, new_id = (get_legacy_id(parent, path.name) for parent in (ORIGINAL_DIRECTORY, directory))
        (directory / "names" / f"{old_id}.txt").rename(directory / "names" / f"{new_id}.txt")
        for seat_path in directory.glob("seats/*"):
            seat_path.write_text(seat_path.read_text().replace(old_id, new_id))
    return directory


def describe_seats(application, run_async):
    """Return each seat's encounter name, assigned unit, and unredacted units."""
    descriptions = []
    for seat in application.seats.list_all_seats():
        player = PlayerSession(application, seat)
        status = run_async(player.get_view()).status
        visible = [name for name, unit in status.units.items() if hasattr(unit, "figures")]
        descriptions.append((player.session.name, status.you, visible))
    return descriptions


@pytest.mark.parametrize("fixture_name", ["unmoved_directory", "moved_directory"])
def test_migration_preserves_names_seats_ids_and_sheets(request, run_async, fixture_name):
    directory = request.getfixturevalue(fixture_name)
    contents = {path.name: path.read_bytes() for path in directory.glob("*/*.wreck")}
    secrets = {json.loads(path.read_text())["secret"] for path in directory.glob("seats/*")}
    application = Application(directory)
    (trashed,) = application.encounters.list_summaries(is_trashed=True)
    application.encounters.restore_file(trashed.id)
    assert describe_seats(application, run_async) == EXPECTED_SEATS
    assert {seat.secret for seat in application.seats.list_all_seats()} == secrets
    ids = {summary.id for summary in application.encounters.list_summaries()}
    assert ids == {path.stem for path in directory.glob("names/*")}
    assert list(SheetRepository(directory, rules.load_game("swn")).load_sheets()) == ["Moth"]
    assert {path.name: path.read_bytes() for path in directory.glob("*/*.wreck")} == contents

    for path in directory.glob("encounters/*"):
        with Encounter.open(path) as encounter:
            encounter.do("next")  # converts the file to format 2
    assert (
        describe_seats(Application(directory.rename(directory.with_name("again"))), run_async)
        == EXPECTED_SEATS
    )


def test_an_ambiguous_move_assigns_no_name_or_seat(moved_directory):
    for path in moved_directory.glob("names/*"):
        if path.read_text() == "Friday: the bridge":
            path.write_text("Also renamed")
    application = Application(moved_directory)
    summaries = {summary.id: summary.name for summary in application.encounters.list_summaries()}
    assert sorted(name.split("-")[0] for name in summaries.values()) == ["Skirmish"] * 2 + [
        "friday",
        "untitled",
    ]
    assert [seat.unit for seat in application.seats.list_all_seats() if seat.encounter in summaries] == [
        "Wasp",
        "Anvil",
    ]


def test_a_file_that_is_unreadable_at_first_is_migrated_later(unmoved_directory):
    (path,) = unmoved_directory.glob("encounters/untitled-*")
    data = path.read_bytes()
    path.write_bytes(data[:5000])
    Application(unmoved_directory)
    path.write_bytes(data)
    session = Application(unmoved_directory).encounters.open_session(
        get_legacy_id(unmoved_directory, path.name)
    )
    assert (session.name, session.get_seated_unit_names()) == ("The finale", ["Halberd"])
