"""An amendment can be undone and redone like any other command."""

from random import Random

import pytest
from support.random_commands import create_all_samples_encounter, run_random_commands

from wreckoner import Encounter, Refusal, rules


@pytest.fixture
def encounter():
    encounter = Encounter.new("swn", seed=1)
    encounter.add("Halberd", "Raider")
    encounter.attack("Halberd", "Raider", dice=[19])
    return encounter


def get_state(encounter):
    return encounter.get_snapshot(), encounter.get_entries()


def test_undo_restores_the_original_command_and_redo_restores_the_amendment(encounter):
    original = get_state(encounter)
    assert not encounter.do("amend", roll=1, value="1").hit
    amended = get_state(encounter)
    assert len(amended[1]) == len(original[1]) and "changed die" in encounter.status().undo
    encounter.undo()
    assert get_state(encounter) == original and "changed die" in encounter.status().redo
    encounter.redo()
    assert get_state(encounter) == amended and encounter.status().redo is None


def test_reverting_an_amended_die_restores_the_later_rolls(encounter):
    original_snapshot, rolls = encounter.get_snapshot(), encounter.log()[-1].rolls
    for value in ("1", "2"):
        assert len(encounter.do("amend", roll=1, value=value).rolls) < len(rolls)
    assert encounter.do("amend", roll=1, value="19").rolls == rolls
    assert encounter.get_snapshot() == original_snapshot


def test_a_new_command_discards_an_undone_amendment(encounter):
    encounter.do("amend", roll=1, value="1")
    encounter.undo()
    original = get_state(encounter)
    encounter.do("next")
    encounter.undo()
    assert get_state(encounter) == original
    assert "turn" in encounter.redo().summary


def test_an_amendment_that_waits_on_a_question_can_be_cancelled_or_undone():
    encounter = Encounter.new("swn")
    encounter.add("Halberd", "Raider")
    encounter.attack("Halberd", "Raider", dice=[1], ask="all")
    original = get_state(encounter)
    assert encounter.do("amend", roll=1, value="19").question
    encounter.do("cancel")
    assert get_state(encounter) == original
    encounter.do("amend", roll=1, value="19")
    assert encounter.answer("rest").hit
    encounter.undo()
    assert get_state(encounter) == original


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_random_play_with_amendments_undoes_and_redoes_through_every_state(game_id):
    encounter, rng = create_all_samples_encounter(game_id), Random(3)
    states = [get_state(encounter)]
    for result in run_random_commands(encounter, rng, 30):
        states.append(get_state(encounter))
        for _ in range(rng.randrange(3) if result.rolls else 0):
            try:
                encounter.do("amend", roll=1, value="roll")
            except Refusal:
                break
            states.append(get_state(encounter))
    assert len(states) > len(encounter.get_entries())
    for expected in reversed(states[:-1]):
        encounter.undo()
        assert get_state(encounter) == expected
    for expected in states[1:]:
        encounter.redo()
        assert get_state(encounter) == expected
