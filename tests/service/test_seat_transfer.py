"""Tests of transferring player and spectator seats to another encounter."""

import pytest

from wreckoner import Encounter, Refusal


@pytest.fixture
def next_session(application, session):
    encounter = Encounter.new("swn")
    encounter.bring(session.encounter, ["Halberd", "Wasp"])
    encounter.do("rename", target="Wasp", name="Hornet")
    encounter.add("Anvil", side="Raiders")
    return application.encounters.save_file("Next", encounter)


@pytest.mark.parametrize(("roller", "expected"), [("Wasp", ["Hornet"]), ("Wardens", ["Halberd", "Hornet"])])
def test_a_moved_link_keeps_its_real_dice(application, session, next_session, run_async, roller, expected):
    seats = [application.create_seat(session, name) for name in ("Halberd", "Wasp")]
    run_async(session.run_command({"command": "real-dice", "who": [roller]}))
    run_async(application.transfer_seats(next_session, seats))
    assert next_session.status.real_dice == expected


def test_a_refused_transfer_moves_no_link(application, session, next_session, run_async):
    seat, enemy_seat = (application.create_seat(session, name) for name in ("Wasp", "Raider 1"))
    with pytest.raises(Refusal, match="cannot be moved here"):
        run_async(application.transfer_seats(next_session, [seat, enemy_seat]))
    assert application.seats.list_seats(next_session.id) == []


def test_a_spectator_link_transfers_individually_even_if_the_destination_has_one(
    application, session, run_async
):
    seat = application.create_seat(session)
    other_session = application.encounters.get_or_create_demo("d20")
    existing_seat, version = application.create_seat(other_session), other_session.status.version
    assert application.find_party_seats(other_session) == []
    run_async(application.transfer_seats(other_session, application.find_transferable_seats(other_session)))
    assert application.seats.list_seats(other_session.id) == [seat, existing_seat]
    assert other_session.status.version == version
