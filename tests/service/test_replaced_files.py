"""Tests that a session reopens a replaced file, and player errors omit paths and exception text."""

import pytest

from wreckoner import Encounter, Refusal
from wreckoner.encounter import views
from wreckoner.errors import VersionConflictError
from wreckoner.service import errors
from wreckoner.service.player_session import PlayerSession

ATTACK = {"command": "attack", "target": "Wasp"}


@pytest.mark.parametrize("backup_command_count", [0, 1, 2, 3])
@pytest.mark.parametrize("is_moved", [False, True])
def test_a_backup_is_followed_and_every_earlier_version_is_stale(
    session, run_async, tmp_path, backup_command_count, is_moved
):
    backup_path = tmp_path / "backup.wreck"
    backup_path.write_bytes(session.encounter.to_bytes())
    with Encounter.open(backup_path) as backup:
        for _ in range(backup_command_count):
            backup.hit("Wasp", 1)
        expected_units = backup.status().units
    old_versions = [session.status.version]
    old_versions += [run_async(session.run_command({"command": "next"})).version for _ in range(2)]
    notified_versions = []
    session.subscribe(lambda: notified_versions.append(session.status.version))

    if is_moved:
        backup_path.replace(session.encounter.path)
    else:
        session.encounter.path.write_bytes(backup_path.read_bytes())
    for _ in range(3):
        for version in old_versions:
            with pytest.raises(VersionConflictError):
                run_async(session.run_command({"command": "next"}, based_on=version))
        if len(notified_versions) == 1:
            assert session.status.units == expected_units
        result = run_async(session.run_command({"command": "next"}, based_on=session.status.version))
        assert result.version == session.status.version
    assert len(notified_versions) == 4 and notified_versions == sorted(set(notified_versions))
    assert notified_versions[0] > old_versions[-1]


def test_a_different_encounter_at_the_same_path_inherits_no_seats(application, session, run_async):
    old_id, original = session.id, session.encounter.to_bytes()
    spectator = PlayerSession(application, application.create_seat(session, side=session.status.party))
    with Encounter.new("d20") as other:
        session.encounter.path.write_bytes(other.to_bytes())
    with pytest.raises(Refusal, match="gone"):
        run_async(spectator.get_view())  # before the session has noticed
    run_async(session.refresh_status())
    assert session.game.id == "d20" and session.id != old_id and not spectator.is_valid

    session.encounter.path.write_bytes(original)
    run_async(session.refresh_status())
    assert session.id == old_id and run_async(spectator.get_view()).status.rules == "swn"


@pytest.mark.parametrize(
    ("break_file", "expected"),
    [
        (lambda path: path.unlink(), errors.ENCOUNTER_GONE_MESSAGE),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), errors.ENCOUNTER_UNUSABLE_MESSAGE),
        (lambda path: path.write_bytes(b"not a database" * 99), errors.ENCOUNTER_UNUSABLE_MESSAGE),
    ],
)
def test_every_player_operation_redacts_a_storage_error(
    application, session, run_async, break_file, expected
):
    player = PlayerSession(application, application.create_seat(session, "Halberd"))
    data = session.encounter.to_bytes()
    break_file(session.encounter.path)
    for _ in ("before the session has noticed", "after"):
        for operation in (
            player.get_view(),
            player.get_log(5),
            player.compute_odds(ATTACK),
            player.run_command({"command": "next"}),
            player.refresh_status(),
        ):
            with pytest.raises(Refusal) as error:
                run_async(operation)
            assert str(error.value) == expected
    with pytest.raises(Refusal) as error:
        PlayerSession(application, player.seat)
    assert str(error.value) == expected

    session.encounter.path.write_bytes(data)
    run_async(player.run_command({"command": "next"}))
    assert session.status.turn == "Wasp"


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_an_unexpected_exception_is_logged_and_not_shown(
    application, session, run_async, monkeypatch, caplog, is_wrapped
):
    def raise_error(*args, **options):
        cause = KeyError("/private/path")
        raise (
            Refusal("failed", "Failed: {cause}", cause=cause) if is_wrapped else OSError("/private/path")
        ) from cause

    monkeypatch.setattr(views, "run_player_command", raise_error)
    player = PlayerSession(application, application.create_seat(session, "Halberd"))
    with pytest.raises(Refusal) as error:
        run_async(player.run_command({"command": "next"}))
    assert str(error.value) == errors.INTERNAL_ERROR_MESSAGE and "/private/path" in caplog.text
