"""Tests of the `auto` and `behavior` commands, automated sides, and the plan preview."""

import pytest

from wreckoner import Encounter, Refusal
from wreckoner.encounter.views import Viewer, build_player_log, run_player_command
from wreckoner.engine import events as ev
from wreckoner.engine.sides import SidePolicy


@pytest.fixture
def encounter():
    """Return an encounter with the turn order Halberd, Raider 1, Raider 2."""
    encounter = Encounter.new("swn", seed=1)
    encounter.add("Halberd", side="Players")
    encounter.add("Raider", side="Raiders", count=2)
    encounter.do("initiative", scores={"Halberd": 9, "Raider 1": 5, "Raider 2": 3})
    return encounter


def list_attackers(result):
    return list(dict.fromkeys(event.unit for event in result.events if isinstance(event, ev.AttackDeclared)))


def test_auto_plays_the_acting_unit_and_ends_its_turn(encounter):
    result = encounter.do("auto")
    assert result.lines[0].text.startswith("Halberd (skirmish) attacks Raider 1 with laser, rockets: ")
    assert encounter.status().turn == "Raider 1"


def test_auto_out_of_turn_does_not_change_the_acting_unit(encounter):
    assert list_attackers(encounter.do("auto", target="Raider 2")) == ["Raider 2"]
    assert encounter.status().turn == "Halberd"


def test_an_action_that_is_spent_is_not_repeated(encounter):
    encounter.attack("Halberd", "Raider 1", weapon=["laser"])
    assert not list_attackers(encounter.do("auto"))


@pytest.mark.parametrize("fields", [{"side": "raid"}, {"target": "raiders"}, {"enemies": True}])
def test_a_sides_turns_are_one_entry_and_one_undo(encounter, fields):
    encounter.do("next")
    before = encounter.get_snapshot()
    result = encounter.do("auto", **fields)
    assert list_attackers(result) == ["Raider 1", "Raider 2"]
    assert "; Raider 2 attacks Halberd" in result.summary
    assert (result.round, encounter.status().round, encounter.status().turn) == (1, 2, "Halberd")
    encounter.undo()
    assert encounter.get_snapshot() == before


@pytest.mark.parametrize(
    ("name", "fields", "code"),
    [
        ("auto", {"side": "Raiders"}, "not_sides_turn"),
        ("behavior", {"side": "Raiders"}, "no_behavior_change"),
    ],
)
def test_a_refusal_changes_nothing(encounter, name, fields, code):
    before = encounter.get_snapshot()
    with pytest.raises(Refusal) as error:
        encounter.do(name, **fields)
    assert (error.value.code, encounter.get_snapshot()) == (code, before)


def test_the_preview_changes_nothing_and_matches_the_turn(encounter):
    before, version = encounter.get_snapshot(), encounter.status().version
    preview = encounter.preview_auto()
    assert (encounter.get_snapshot(), preview.version) == (before, version)
    assert encounter.run({"command": "auto"}, based_on=version).lines[0].text == preview.turns[0].text


def test_an_automatic_side_plays_after_a_players_next_and_shows_no_reason(encounter):
    encounter.do("behavior", side="Raiders", automatic=True)
    viewer = Viewer(unit_id=encounter.world().units[0].id)
    result = run_player_command(encounter, viewer, {"command": "next"})
    assert encounter.status().turn == "Halberd"
    assert "; Raider 2 attacks Halberd" in result.summary
    assert "skirmish" in str(encounter.log(last=1)[0])
    assert "skirmish" not in str(build_player_log(encounter, viewer))


def test_a_command_plays_at_most_one_round_if_every_side_is_automatic(encounter):
    encounter.do("behavior", side="Raiders", automatic=True)
    result = encounter.do("behavior", side="Players", automatic=True)
    assert list_attackers(result)[0] == "Halberd"
    assert (encounter.status().round, encounter.status().turn) == (2, "Halberd")


def test_a_behavior_is_stored_field_by_field(encounter):
    encounter.do("behavior", side="Raiders", behavior="advance")
    encounter.do("behavior", side="Raiders", withdraw_at="25%")
    assert encounter.status().behaviors == {"Players": SidePolicy(), "Raiders": SidePolicy("advance", 25)}
    assert encounter.preview_auto(target="Raider 1").turns[0].behavior == "advance"
