"""Tests of manually entered dice, commands suspended at a prompt, and roll amendments."""

import pytest
from rules.swn.factories import LIGHT, create_duel

from wreckoner import Encounter, Refusal
from wreckoner.encounter import InputOptions
from wreckoner.errors import VersionConflictError


@pytest.fixture
def encounter():
    return create_duel(
        b_changes={"systems": [{"name": "ecm", "power": 3}, {"name": "field", "power": 2}]}
    ).encounter


def get_roll_sources(result):
    return [roll.source for roll in result.rolls]


def test_the_app_rolls_when_the_typed_dice_run_out(encounter):
    result = encounter.attack("A", "B", dice=[15])
    assert get_roll_sources(result) == ["typed", "app"]
    assert sum(result.rolls[1].faces) == result.rolls[1].total


@pytest.mark.parametrize(
    ("dice", "message"), [([21], "cannot roll 21"), ([15, 2], "3 to 24"), ([2, 9], "left over: 9")]
)
def test_an_out_of_range_or_unused_die_refuses_the_whole_command(encounter, dice, message):
    before = encounter.status()
    with pytest.raises(Refusal, match=message):
        encounter.attack("A", "B", dice=dice)
    assert encounter.status() == before


def test_dice_of_different_sizes_are_entered_separately_before_any_multiplier(encounter):
    assert encounter.hit("B", "1d10x2+1d3", dice=[9, 3]).damage == {"B": 13}


def test_a_prompt_shows_the_target_number_and_accepts_a_total_or_faces(encounter):
    question = encounter.attack("A", "B", ask="all").question
    assert (question.label, question.dice, question.needs, question.unit) == (
        "To hit",
        "1d20",
        "12 or more",
        "A",
    )
    encounter.answer(12)
    with pytest.raises(Refusal, match="cannot roll"):
        encounter.answer("1 2 9")
    assert encounter.answer("4+5+6").damage == {"B": 10}


def test_a_paused_command_changes_nothing_blocks_others_and_can_be_cancelled(encounter):
    before = encounter.get_snapshot()
    encounter.attack("A", "B", dice=[20, 15], ask="all")
    for command in ("next", "undo"):
        with pytest.raises(Refusal, match="Answer it or cancel it"):
            encounter.do(command)
    encounter.do("cancel")
    assert (encounter.get_snapshot(), encounter.status().question) == (before, None)


def test_a_restart_resumes_at_the_same_question_with_the_same_dice(tmp_path):
    with Encounter.new("swn", tmp_path / "a.wreck") as first:
        first.add(LIGHT | {"name": "A"}, LIGHT | {"name": "B", "armor": 0})
        first.attack("A", "B", dice=[20], ask="all")
        pending_result = first.answer("roll")
    with Encounter.open(tmp_path / "a.wreck") as second:
        assert second.status().question == pending_result.question
        assert second.answer(20).rolls[:2] == pending_result.rolls


def test_only_sides_with_real_dice_are_prompted(encounter):
    encounter.do("real-dice", who=["b"])
    pending_result = encounter.hit("B", "2d4+20", critical=True, ask="table")
    assert (get_roll_sources(pending_result), pending_result.question.label) == (["app"], "Luck save")


def test_a_roll_prompt_accepts_a_row_and_continues_to_a_choice_prompt(encounter):
    encounter.hit("B", 20, critical=True, dice=[1], ask="all")
    encounter.answer("systems")
    question = encounter.answer("power is sev").question
    assert ([option.value for option in question.options], question.default) == (["ecm", "field"], "ecm")
    encounter.answer("field")
    assert encounter.status().units["B"].effects[0].part == "field"


def test_a_row_can_be_preselected_and_an_unused_choice_is_reported(encounter):
    result = encounter.hit(
        "B", 20, critical=True, dice=[1], choose={"critical": "5", "electronics": "comms", "system": "x"}
    )
    assert "Comms down" in result.summary
    assert result.lines[-1].text == "The choice 'system' never came up"


def test_amending_a_die_preserves_the_other_applicable_rolls(encounter):
    encounter.attack("A", "B", dice=[20, 15, 2, 1, 3])
    assert [roll.total for roll in encounter.do("amend", roll=2, value=20).rolls] == [20, 20, 2, 1, 3]
    assert [roll.total for roll in encounter.do("amend", roll=1, value=19).rolls] == [19, 20]
    unit = encounter.status().units["B"]
    assert (unit.hp, unit.armor, len(encounter.log())) == (45, 8, 2)


def test_a_cancelled_amendment_keeps_the_original_result(encounter):
    encounter.attack("A", "B", dice=[2], ask="all")
    before = encounter.get_snapshot()
    assert encounter.do("amend", roll=1, value=15).question.label == "Damage"
    encounter.do("cancel")
    assert (encounter.get_snapshot(), encounter.log()[-1].rolls[0].total) == (before, 2)


def test_undo_does_not_reset_the_random_generator(encounter):
    faces = set()
    for _ in range(5):
        faces.add(tuple(encounter.hit("B", "8d6").rolls[0].faces))
        encounter.undo()
    assert len(faces) == 5


def test_a_repeated_id_is_ignored_even_after_an_undo(encounter):
    command = {"command": "hit", "target": "B", "damage": "18"}
    first, repeated = encounter.run(command, id="x"), encounter.run(command, id="x")
    assert (repeated.repeated, repeated.number, encounter.status().units["B"].hp) == (True, first.number, 50)
    encounter.undo()
    encounter.do("next")
    assert (encounter.run(command, id="x").number, encounter.status().units["B"].hp) == (0, 60)


def test_of_two_answers_to_one_question_the_second_is_stale(encounter):
    pending_result = encounter.run(
        {"command": "attack", "attacker": "A", "target": "B"}, InputOptions(ask="all")
    )
    encounter.run({"command": "answer", "value": "15"}, based_on=pending_result.version)
    with pytest.raises(VersionConflictError):
        encounter.run({"command": "answer", "value": "15"}, based_on=pending_result.version)
    assert encounter.status().question.label == "Damage"
