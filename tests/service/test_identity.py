"""Tests that names and seats persist when an encounter file moves, and seats are bound to unit ids."""

import shutil

import pytest

from wreckoner import Encounter, Refusal
from wreckoner.service.application import Application
from wreckoner.service.player_session import PlayerSession


@pytest.fixture
def seat(application, session):
    application.encounters.rename_file(session.id, "Friday")
    return application.create_seat(session, "Wasp")


@pytest.fixture
def get_player_status(run_async):
    def get_status(application, seat):
        player = PlayerSession(application, application.seats.find_by_secret(seat.secret))
        run_async(player.refresh_status())
        return run_async(player.get_view()).status

    return get_status


def get_names(application, **options):
    return {summary.id: summary.name for summary in application.encounters.list_summaries(**options)}


def test_moving_the_data_directory_keeps_names_and_seats(application, session, seat, get_player_status):
    assert session.id == session.encounter.id
    moved = Application(application.data_directory.rename(application.data_directory.with_name("moved")))
    assert get_names(moved) == {session.id: "Friday"}
    assert get_player_status(moved, seat).you == "Wasp"


def test_an_open_session_tracks_a_file_rename(application, session, seat, get_player_status, run_async):
    new_path = session.encounter.path.rename(session.encounter.path.with_name("other.wreck"))
    run_async(session.run_command({"command": "next"}))
    assert session.encounter.path == new_path and get_names(application) == {session.id: "Friday"}
    assert get_player_status(application, seat).can_end_turn


@pytest.mark.parametrize("method", ["restore", "upload", "upload a backup", "move", "copy"])
def test_restoring_from_the_trash_keeps_name_and_seats(application, session, seat, get_player_status, method):
    encounters, path, backup = application.encounters, session.encounter.path, session.encounter.to_bytes()
    session.encounter.do("next")
    encounters.delete_file(session.id)
    assert (get_names(application), get_names(application, is_trashed=True)) == ({}, {session.id: "Friday"})
    with pytest.raises(Refusal, match="gone"):
        get_player_status(application, seat)
    trash_path = application.data_directory / "trash" / path.name
    {
        "restore": lambda: encounters.restore_file(session.id),
        "upload": lambda: encounters.import_file(path.name, trash_path.read_bytes()),
        "upload a backup": lambda: encounters.import_file("backup", backup),
        "move": lambda: trash_path.rename(path),
        "copy": lambda: shutil.copy(trash_path, path),
    }[method]()
    assert get_names(application) == {session.id: "Friday"}
    assert get_player_status(application, seat).you == "Wasp"


@pytest.mark.parametrize("method", ["upload", "copy"])
def test_a_copy_is_a_separate_encounter_with_no_seats(application, session, seat, run_async, method):
    if method == "upload":
        application.encounters.import_file("a-copy", session.encounter.to_bytes())
    else:
        shutil.copy(session.encounter.path, session.encounter.path.with_name("a-copy.wreck"))
    (copy_id,) = get_names(application).keys() - {session.id}
    copy = application.encounters.open_session(copy_id)
    run_async(copy.run_command({"command": "next"}))
    assert (copy.status.turn, session.encounter.status().turn) == ("Wasp", "Halberd")
    assert copy.get_seated_unit_names() == [] and application.create_seat(copy, "Wasp") is not seat

    session.encounter.path.unlink()
    assert get_names(Application(application.data_directory)) == {copy_id: "a-copy"}
    with pytest.raises(Refusal):
        run_async(session.refresh_status())


def test_an_external_file_keeps_its_seats_when_moved_and_its_copy_gets_none(tmp_path):
    with Encounter.new("swn", tmp_path / "first.wreck") as encounter:
        encounter.add("Wasp")

    def get_seated_names(name):
        return Application(tmp_path / "data", tmp_path / name).current_session.get_seated_unit_names()

    application = Application(tmp_path / "data", tmp_path / "first.wreck")
    application.create_seat(application.current_session, "Wasp")
    shutil.copy(tmp_path / "first.wreck", tmp_path / "copy.wreck")
    assert get_seated_names("copy.wreck") == []
    (tmp_path / "first.wreck").rename(tmp_path / "moved.wreck")
    assert (get_seated_names("copy.wreck"), get_seated_names("moved.wreck")) == ([], ["Wasp"])


@pytest.mark.parametrize("is_renamed", [True, False])
def test_an_enemy_that_takes_a_seated_name_is_not_controlled_by_the_seat(
    application, session, seat, get_player_status, is_renamed
):
    if is_renamed:
        session.encounter.do("rename", target="Wasp", name="Hornet")
    else:
        session.encounter.do("remove", target="Wasp")
    session.encounter.do("rename", target="Raider 1", name="Wasp")
    status = get_player_status(application, seat)
    assert status.you == ("Hornet" if is_renamed else None)
    assert not hasattr(status.units["Wasp"], "figures")
    assert session.get_seated_unit_names() == ["Hornet"] * is_renamed
    assert seat.unit == ("Hornet" if is_renamed else "Wasp")
    assert application.create_seat(session, "Wasp") is not seat


def test_only_seats_of_brought_units_are_transferred(
    application, session, seat, get_player_status, run_async
):
    application.create_seat(session, "Halberd")
    party_spectator = application.create_seat(session, side=session.status.party)
    enemy_side = session.status.units["Raider 1"].side
    application.create_seat(session, side=enemy_side)
    encounter = Encounter.new("swn")
    encounter.add("Halberd", side=enemy_side)
    encounter.bring(session.encounter, ["Wasp"])
    encounter.do("rename", target="Wasp", name="Hornet")
    next_session = application.encounters.save_file("Next", encounter)
    run_async(application.transfer_seats(next_session, application.find_party_seats(next_session)))
    assert application.seats.list_seats(next_session.id) == [seat, party_spectator]
    assert get_player_status(application, seat).you == seat.unit == "Hornet"


def test_a_removed_units_name_is_not_a_prefix_of_another_units(application, session, run_async):
    session.encounter.do("rename", target="Raider 1", name="Wasp Leader")
    run_async(session.run_command({"command": "remove", "target": "Wasp"}))
    with pytest.raises(Refusal, match="Wasp"):
        application.create_seat(session, "Wasp")
    assert application.seats.list_all_seats() == []
