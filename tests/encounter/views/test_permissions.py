import pytest
from viewers import get_viewer

from wreckoner import Encounter, Refusal
from wreckoner.encounter import InputOptions
from wreckoner.encounter.views import (
    ForbiddenError,
    Viewer,
    authorize_attack_odds,
    build_player_view,
    run_player_command,
)
from wreckoner.errors import VersionConflictError

ATTACK = {"command": "attack", "target": "raid"}


@pytest.fixture
def encounter():
    encounter = Encounter.new("swn", seed=1)
    encounter.add("Halberd", "Wasp", side="Players")
    encounter.add("Raider", side="Raiders")
    encounter.add("Seer", side="Raiders", hidden=True)
    return encounter


@pytest.fixture
def player_viewer(encounter):
    return get_viewer(encounter, "Halberd")


@pytest.fixture
def ally_viewer(encounter):
    return get_viewer(encounter, "Wasp")


def submit_answer(encounter, viewer, value, **options):
    return run_player_command(encounter, viewer, {"command": "answer", "value": value}, **options)


def test_a_player_attacks_once_on_their_turn_and_ends_it(encounter, player_viewer, ally_viewer):
    assert run_player_command(encounter, player_viewer, ATTACK).summary.startswith(
        "Halberd attacks Raider with laser"
    )
    with pytest.raises(ForbiddenError, match="used its action"):
        run_player_command(encounter, player_viewer, {**ATTACK, "weapon": ["rockets"]})
    assert run_player_command(encounter, player_viewer, {"command": "next"}).summary == "Round 1: Wasp's turn"
    assert (
        build_player_view(encounter, ally_viewer).status.can_attack
        and not build_player_view(encounter, player_viewer).status.can_end_turn
    )


def test_undo_restores_the_players_attack(encounter, player_viewer):
    run_player_command(encounter, player_viewer, ATTACK)
    encounter.undo()
    assert build_player_view(encounter, player_viewer).status.can_attack


@pytest.mark.parametrize(
    ("viewer", "command"),
    [
        ("Wasp", ATTACK),
        ("Wasp", {"command": "next"}),
        (Viewer(frozenset(["Players"])), {"command": "next"}),
        (Viewer(unit_id="absent"), {"command": "next"}),
        ("Halberd", {**ATTACK, "attacker": "Wasp"}),
        ("Halberd", {**ATTACK, "force": True}),
        ("Halberd", {**ATTACK, "MOD": 5}),
        ("Halberd", {**ATTACK, "defend": "none"}),
        ("Halberd", {"command": "undo"}),
        ("Halberd", {"command": "cancel"}),
        ("Halberd", {"command": "hit", "target": "Raider", "damage": 99}),
        ("Halberd", {"command": "set", "target": "Halberd", "values": {"hp": "1"}}),
        ("Halberd", {"command": "answer", "value": "3"}),
    ],
)
def test_an_unauthorized_command_is_forbidden_and_changes_nothing(encounter, viewer, command):
    viewer = get_viewer(encounter, viewer) if isinstance(viewer, str) else viewer
    version = encounter.version
    with pytest.raises(ForbiddenError):
        run_player_command(encounter, viewer, command)
    assert encounter.version == version


@pytest.mark.parametrize("input_text", ["Seer", "See", "Sear"])
def test_a_hidden_unit_gets_the_same_refusal_as_an_unknown_unit(encounter, player_viewer, input_text):
    def get_refusal_message():
        with pytest.raises(Refusal) as error_info:
            run_player_command(encounter, player_viewer, {**ATTACK, "target": input_text})
        return str(error_info.value)

    message_with_unit = get_refusal_message()
    encounter.do("remove", target="Seer")
    assert message_with_unit == get_refusal_message()


def test_a_hidden_unit_with_a_similar_name_causes_no_ambiguity(encounter, player_viewer):
    encounter.add("Raider", hidden=True)
    assert run_player_command(encounter, player_viewer, ATTACK).summary.startswith(
        "Halberd attacks Raider with"
    )


def test_a_player_refusal_omits_the_force_hint(encounter, player_viewer):
    with pytest.raises(Refusal, match=r"reaches only 1,200 m\. Change the attack, or ask the GM\.$"):
        run_player_command(encounter, player_viewer, {**ATTACK, "range": 5000})


def test_a_roll_prompt_is_sent_only_to_its_player_and_omits_the_target_number(
    encounter, player_viewer, ally_viewer
):
    encounter.do("real-dice", who=["Players"])
    question = run_player_command(encounter, player_viewer, ATTACK).question
    assert (question.label, question.needs) == ("To hit", "")
    ally_status = build_player_view(encounter, ally_viewer).status
    assert (ally_status.question, ally_status.waiting_for) == (None, "Halberd")
    with pytest.raises(ForbiddenError):
        submit_answer(encounter, ally_viewer, "20")
    with pytest.raises(Refusal, match="does not answer"):
        submit_answer(encounter, player_viewer, "rest")
    assert submit_answer(encounter, player_viewer, "1").summary.endswith("miss")


def test_a_seated_pilot_rolls_their_own_save_and_cannot_pick_a_row_of_a_table(encounter, player_viewer):
    hit = {"command": "hit", "target": "Halberd", "damage": "20", "critical": True}
    encounter.run(hit, InputOptions(ask="table", seated=["Halberd"]))
    question = build_player_view(encounter, player_viewer).status.question
    assert "save" in question.label and question.needs.endswith("or more")
    encounter.do("cancel")
    encounter.do("real-dice", who=["Halberd"])
    encounter.run(hit, InputOptions(ask="table"))
    submit_answer(encounter, player_viewer, "1")
    row = encounter.get_pending_command().question.options[0].value
    with pytest.raises(Refusal, match="does not answer"):
        submit_answer(encounter, player_viewer, row)


def test_only_a_seated_pilot_is_prompted_for_transference():
    encounter = Encounter.new("d20", seed=1)
    encounter.add("Bastion")
    hit = {"command": "hit", "target": "Bastion", "damage": "14"}
    assert encounter.run(hit, InputOptions(ask="table")).question is None
    encounter.run(hit, InputOptions(ask="table", seated=["Bastion"]))
    assert build_player_view(encounter, get_viewer(encounter, "Bastion")).status.question.id == "transfer"
    submit_answer(encounter, get_viewer(encounter, "Bastion"), "3")
    assert encounter.status().units["Bastion"].pilot.hp == 39


def test_an_answer_to_a_question_that_the_gm_has_answered_is_stale(encounter, player_viewer):
    encounter.do("real-dice", who=["Players"])
    pending_result = run_player_command(encounter, player_viewer, ATTACK)
    encounter.answer(15)
    with pytest.raises(VersionConflictError):
        submit_answer(encounter, player_viewer, "15", based_on=pending_result.version)


def test_a_hidden_change_does_not_make_a_player_command_stale(encounter, player_viewer):
    version = build_player_view(encounter, player_viewer).status.version
    encounter.hit("Seer", 1)
    assert run_player_command(encounter, player_viewer, ATTACK, based_on=version).lines


def test_a_hidden_units_prompt_blocks_players_without_naming_the_unit(encounter, player_viewer):
    encounter.attack("Seer", "Raider", ask="all")
    assert build_player_view(encounter, player_viewer).status.waiting_for == "the GM"
    encounter.do("cancel")
    encounter.hit("Seer", "2d6", ask="all")
    assert build_player_view(encounter, player_viewer).status.waiting_for is None
    with pytest.raises(Refusal, match=r"^The GM has a pending command"):
        run_player_command(encounter, player_viewer, ATTACK)


def test_a_repeated_player_command_id_runs_once_and_is_separate_from_gm_ids(encounter, player_viewer):
    encounter.run({"command": "hit", "target": "Seer", "damage": "1"}, id="a")
    assert not run_player_command(encounter, player_viewer, ATTACK, id="a").repeated
    assert run_player_command(encounter, player_viewer, ATTACK, id="a").repeated


def test_odds_are_only_for_a_revealed_target(encounter, player_viewer):
    with pytest.raises(ForbiddenError, match="reveal"):
        authorize_attack_odds(encounter.game, build_player_view(encounter, player_viewer).status, ATTACK)
    encounter.do("set", target="Raider", values={"revealed": "yes"})
    assert (
        authorize_attack_odds(encounter.game, build_player_view(encounter, player_viewer).status, ATTACK)[
            "target"
        ]
        == "Raider"
    )
