"""Tests that player permissions depend on the spent actions, the legal actions and the pilot."""

import shutil
from pathlib import Path

import pytest
from support.encounter_factories import GAME_IDS, SAMPLE_NAME_BY_GAME
from viewers import get_viewer

from wreckoner import Encounter, Refusal
from wreckoner.encounter import InputOptions
from wreckoner.encounter.views import (
    ForbiddenError,
    RedactedUnit,
    Viewer,
    authorize_attack_odds,
    build_player_log,
    build_player_view,
    run_player_command,
)
from wreckoner.engine.event_formatting import format_event
from wreckoner.engine.events import RepairBilled
from wreckoner.errors import VersionConflictError
from wreckoner.formats import logs


class Player:
    """A test client for the player of Hero, the acting unit. The enemies are Foe and the hidden Lurker."""

    def __init__(self, game_id="swn", sample=None):
        self.encounter, sample = Encounter.new(game_id, seed=1), sample or SAMPLE_NAME_BY_GAME[game_id]
        self.encounter.add(sample, name="Hero", side="Players")
        self.encounter.add(sample, name="Foe", side="Foes")
        self.encounter.add(sample, name="Lurker", side="Foes", hidden=True)
        self.viewer = get_viewer(self.encounter, "Hero")

    @property
    def status(self):
        return build_player_view(self.encounter, self.viewer).status

    def send(self, command, based_on=None, **fields):
        raw = {"command": command, **fields}
        return run_player_command(self.encounter, self.viewer, raw, based_on=based_on)

    def list_commands(self):
        return [action.command for action in self.status.actions]


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_an_attack_stays_spent_after_any_number_of_other_entries(game_id):
    player = Player(game_id)
    player.encounter.attack("Hero", "Foe", dice=[2])
    for _ in range(61):
        player.encounter.do("real-dice", who=[])
    assert not player.status.can_attack and player.status.can_end_turn
    with pytest.raises(ForbiddenError, match="used its action"):
        player.send("attack", target="Foe")


def test_a_change_of_initiative_does_not_refund_an_attack():
    player = Player()
    player.encounter.do("initiative", scores={"Hero": 9, "Foe": 5, "Lurker": 1})
    player.send("attack", target="Foe")
    player.encounter.do("initiative", scores={"Foe": 4})
    assert not player.status.can_attack


def test_a_player_attacks_with_one_weapon_per_action_where_each_is_an_action():
    player = Player("ddp")
    attack = player.status.actions[0]
    with pytest.raises(ForbiddenError) as error_info:
        player.send("attack", target="Foe", weapon=attack.weapons[:2])
    assert error_info.value.code == "too_many_weapons" and attack.max_weapon_count == 1


def test_a_player_cancels_their_attack_before_its_first_roll():
    player = Player()
    player.encounter.do("real-dice", who=["Players"])
    assert player.send("attack", target="Foe").question and player.status.can_cancel
    assert player.send("cancel").summary == "Cancelled. Nothing has changed."
    assert player.status.can_attack and player.encounter.get_pending_command() is None


@pytest.mark.parametrize("is_gm_command", [False, True])
def test_a_player_cannot_cancel_after_a_roll_or_cancel_the_gms_command(is_gm_command):
    player = Player()
    player.encounter.do("real-dice", who=["Players"])
    if is_gm_command:
        player.encounter.run(
            {"command": "attack", "attacker": "Hero", "target": "Foe"}, InputOptions(ask="table")
        )
    else:
        player.send("attack", target="Foe")
        player.send("answer", value="18")
    assert player.status.question and not player.status.can_cancel
    with pytest.raises(ForbiddenError, match="before its first roll"):
        player.send("cancel")


def test_the_second_of_two_concurrent_answers_returns_an_error():
    player = Player()
    player.encounter.do("real-dice", who=["Players"])
    version = player.send("attack", target="Foe").version
    player.encounter.answer(1)
    with pytest.raises(VersionConflictError) as error_info:
        player.send("answer", version, value="20")
    assert error_info.value.code == "question_already_answered"


def test_a_player_delays_only_after_a_visible_unit():
    player = Player()
    player.encounter.do("initiative", scores={"Hero": 9, "Foe": 5, "Lurker": 1})
    with pytest.raises(Refusal, match="no unit 'Lurker'"):
        player.send("delay", after="Lurker")
    assert player.send("delay", after="fo").summary.startswith("Hero delays until after Foe")
    assert player.status.turn == "Foe" and player.list_commands() == []


def test_a_player_surrenders_only_their_own_unit():
    player = Player()
    with pytest.raises(ForbiddenError, match="another unit"):
        player.send("withdraw", target="Foe")
    assert player.send("withdraw", surrendered=True).summary.startswith("Hero surrenders")
    assert player.status.winner == "Foes"


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_a_link_remains_bound_to_the_pilot_after_escape_and_boarding(game_id):
    player = Player(game_id)
    player.send("escape")
    pilot = player.status.units[player.status.you]
    assert pilot.is_person and pilot.side == "Players"
    player.send("next")
    for _ in range(20):
        if "board" in player.list_commands():
            break
        player.encounter.do("next")
    player.send("board", target="Hero")
    assert player.status.you == "Hero" and pilot.name not in player.status.units


def test_a_player_leaves_a_disabled_machine_out_of_turn():
    player = Player()
    player.encounter.do("set", target="Hero", values={"hp": "0"})
    player.encounter.do("next")
    assert player.list_commands() == ["escape"]
    player.send("escape")
    assert player.status.you != "Hero"


@pytest.mark.parametrize("is_pilot_removed", [False, True])
def test_an_enemy_who_captures_the_machine_does_not_expose_their_side(is_pilot_removed):
    player = Player()
    player.send("escape")
    if is_pilot_removed:
        player.encounter.do("remove", target=player.status.you)
    player.encounter.do("escape", target="Foe")
    captor = next(u for u in player.encounter.status().units.values() if u.is_person and u.side == "Foes")
    player.encounter.do("board", person=captor.name, target="Hero")
    assert all(isinstance(player.status.units[name], RedactedUnit) for name in ("Hero", "Foe"))


def test_a_player_can_extinguish_a_fire_on_their_unit():
    player = Player("d20")
    assert "extinguish" not in player.list_commands()
    player.encounter.do("effect-add", target="Hero", name="fire")
    assert player.send("extinguish").lines and not player.status.can_attack


def test_the_odds_of_a_blast_need_every_victim_revealed():
    player = Player()
    player.encounter.add("Wasp", side="Foes")
    player.encounter.do("set", target="Foe", values={"revealed": "yes"})
    with pytest.raises(ForbiddenError, match="Wasp's stats"):
        authorize_attack_odds(player.encounter.game, player.status, {"target": "Foe", "also": ["Wasp"]})


def test_a_player_view_reports_a_winner_only_after_the_fight_ends():
    player = Player()
    player.encounter.do("withdraw", target="Foe")
    assert (player.status.is_over, player.status.winner) == (False, None)
    player.encounter.do("withdraw", target="Lurker")
    assert (player.status.is_over, player.status.winner) == (True, "Players")


def test_a_winner_whose_survivors_are_hidden_is_not_named():
    player = Player()
    for name in ("Foe", "Hero"):
        player.encounter.do("withdraw", target=name)
    assert (player.status.is_over, player.status.winner) == (True, None)


def test_delay_lists_only_visible_units_with_pending_turns_and_defaults_to_the_last():
    player = Player()
    player.encounter.add("Wasp", side="Players")
    player.encounter.do("initiative", scores={"Wasp": 10, "Hero": 9, "Foe": 5, "Lurker": 1})
    player.encounter.do("next")
    (delay,) = [action for action in player.status.actions if action.command == "delay"]
    assert delay.choices == {"after": ["Foe"]}
    assert player.send("delay").summary.startswith("Hero delays until after Foe")


def test_board_lists_only_the_machines_that_can_be_boarded():
    player = Player()
    player.encounter.add("Wasp", side="Players")  # its cockpit is occupied
    player.send("escape")
    while "board" not in player.list_commands():
        player.encounter.do("next")
    (board,) = [action for action in player.status.actions if action.command == "board"]
    assert board.choices == {"target": ["Hero"]}
    player.encounter.do("remove", target="Hero")
    assert "board" not in player.list_commands()


def test_a_pilot_who_leaves_the_crew_aboard_can_end_the_turn():
    player = Player("d20")
    player.send("escape", who=["Driver"])
    player.send("next")
    assert player.status.turn != "Hero"


def test_an_escape_has_the_same_headline_for_every_viewer():
    player = Player("d20")
    expected = "Driver gets out of Hero, Loader gets out of Hero"
    assert player.send("escape").summary == player.encounter.log()[-1].summary == expected
    assert build_player_log(player.encounter, Viewer())[-1].summary == expected


@pytest.mark.parametrize("view", ["players", "gm"])
def test_the_log_gives_the_time_instead_of_the_round_after_a_long_wait(view):
    player = Player("d20")
    player.encounter.do("wait", time="30 hours")
    player.encounter.do("effect-add", target="Hero", name="fire")
    player.encounter.do("wait", time="1 round")
    text = logs.write_log(logs.entries_for(player.encounter, view))
    assert "── Time 1 day 6:00:00 ──" in text and "End of the round at 1 day 6:00:00" in text
    assert "1800" not in text.replace(",", "")


def test_a_repair_is_logged_in_hours_and_minutes():
    game = Player().encounter.game
    assert format_event(game, RepairBilled(34 / 3))[0] == "The work takes 11 hours 20 minutes"


@pytest.mark.parametrize(
    ("game_id", "target", "has_player_question"),
    [("swn", "Raider", True), ("d20", "Tick", False), ("ddp", "Kestrel", True)],
)
def test_a_pending_command_in_a_format_1_file_is_redacted(tmp_path, game_id, target, has_player_question):
    saved_path = Path(__file__).parents[2] / "durability" / "saved" / f"{game_id}-format-1.wreck"
    with Encounter.open(shutil.copy(saved_path, tmp_path)) as encounter:
        spectator_status = build_player_view(encounter, Viewer()).status
        own_status = build_player_view(encounter, get_viewer(encounter, target)).status
    assert [line.text for line in spectator_status.so_far][:2] == [f"{target} is hit", f"{target} is damaged"]
    assert not any(character.isdigit() for line in spectator_status.so_far for character in line.text)
    assert (spectator_status.question, spectator_status.waiting_for) == (None, "the GM")
    assert (own_status.question is not None) == has_player_question and not own_status.can_cancel
    assert any("9d6 = 40" in line.text for line in own_status.so_far)
