"""Tests of a complete fight between one player and an automated side, with no GM."""

from random import Random

import msgspec
import pytest
from support.encounter_factories import GAME_IDS

from wreckoner.encounter import Encounter, InputOptions, demo, views
from wreckoner.encounter.input_resolver import InputRequired, InputResolver
from wreckoner.encounter.recording_context import RecordingContext
from wreckoner.engine.checks import Choice
from wreckoner.engine.policy.plan import PlanReason

MAX_COMMAND_COUNT = 600


def create_solo_fight(game_id, index=0):
    """Return the demo encounter with automated enemies, and the name and viewer of party unit `index`."""
    encounter = Encounter.new(game_id, seed=1)
    demo.set_up_demo(encounter)
    status = encounter.status()
    unit = [unit for unit in status.units.values() if unit.side == status.party][index]
    for side in set(status.behaviors) - {status.party}:
        encounter.do("behavior", side=side, automatic=True)
    return encounter, unit.name, views.Viewer(unit_id=unit.id)


def get_player_status(encounter, viewer):
    return views.build_player_view(encounter, viewer).status


def send_command(encounter, viewer, command, **fields):
    player_units = [get_player_status(encounter, viewer).you]
    return views.run_player_command(
        encounter, viewer, {"command": command, **fields}, player_units=player_units
    )


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_the_player_can_always_advance_the_fight_and_reads_no_reason(game_id):
    encounter, name, viewer = create_solo_fight(game_id)
    encounter.do("scene", values={"fog": "yes"})
    encounter.do("real-dice", who=[name])
    for _ in range(MAX_COMMAND_COUNT):
        status = get_player_status(encounter, viewer)
        if status.is_over:
            break
        if status.question:
            send_command(encounter, viewer, "answer", value="roll")
        else:
            assert not status.waiting_for
            send_command(encounter, viewer, "next" if status.can_end_turn else "auto")
    assert status.is_over
    log_text = msgspec.json.encode(views.build_player_log(encounter, viewer)).decode()
    assert "attack" in log_text
    assert not [text for text in ("skirmish", *(reason.value for reason in PlanReason)) if text in log_text]


def test_a_player_can_play_only_a_turn_that_is_no_players():
    encounter, _, viewer = create_solo_fight("swn")
    with pytest.raises(views.ForbiddenError):
        send_command(encounter, viewer, "auto")
    encounter.do("next")
    status = encounter.status()
    assert status.units[status.turn].side == status.party
    assert get_player_status(encounter, viewer).can_play_on
    with pytest.raises(views.ForbiddenError, match="behavior"):
        send_command(encounter, viewer, "auto", behavior="stand")
    shared_viewer = msgspec.structs.replace(viewer, player_units=frozenset([status.turn]))
    assert not get_player_status(encounter, shared_viewer).can_play_on
    for side in status.behaviors:
        encounter.do("behavior", side=side, automatic=False)
    assert not get_player_status(encounter, viewer).can_play_on


def test_a_player_can_have_the_gms_real_dice_rolled_but_cannot_cancel_the_enemys_turn():
    encounter, _, viewer = create_solo_fight("swn", -1)
    encounter.do("real-dice", who=[encounter.game.demo_units[-1].side])
    encounter.do("next")
    send_command(encounter, viewer, "next")
    status = get_player_status(encounter, viewer)
    assert (status.waiting_for, status.can_play_on, status.can_cancel) == ("the GM", True, False)
    assert not encounter.get_pending_command().entry.answers
    send_command(encounter, viewer, "auto")
    assert len(encounter.get_pending_command().entry.answers) == 1


def test_the_players_summary_lists_each_attack_and_only_the_turn_that_is_open():
    encounter, _, viewer = create_solo_fight("swn", -1)
    encounter.do("next")
    send_command(encounter, viewer, "next")
    entry = views.build_player_log(encounter, viewer)[-1]
    assert [text.partition(" attacks ")[0] for text in entry.clauses] == ["Raider 1", "Raider 2"]
    assert entry.summary.count("'s turn") == 1
    assert entry.summary.endswith("Round 2: Halberd's turn")


@pytest.mark.parametrize(("is_automatic", "sender_id"), [(True, "1"), (True, ""), (False, "1")])
def test_the_gms_choice_takes_its_default_only_in_a_players_command_with_a_side_on_automatic(
    is_automatic, sender_id
):
    encounter, _, _ = create_solo_fight("swn")
    encounter.do("behavior", side=encounter.game.demo_units[-1].side, automatic=is_automatic)
    resolver = InputResolver(InputOptions(ask="table", sender_id=sender_id), Random(0))
    context = RecordingContext(encounter.world(), resolver)
    choice = Choice(id="colour", label="Colour", options=("red", "blue"), default="blue")
    if is_automatic and sender_id:
        assert context.resolve_choice(choice, context.state.units[0]) == "blue"
    else:
        with pytest.raises(InputRequired):
            context.resolve_choice(choice, context.state.units[0])
