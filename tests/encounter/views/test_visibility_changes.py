"""A change of visibility discloses no past event, and turn and people events disclose no hidden unit."""

import pytest
from support.sentinel_units import SENTINEL_NAME, SENTINEL_SIDE, create_sentinel_sheet, find_sentinels
from viewers import get_viewer

from wreckoner import Encounter
from wreckoner.encounter.views import build_player_log, build_player_view


@pytest.fixture
def encounter():
    encounter = Encounter.new("swn", seed=1)
    encounter.add("Halberd", side="Players")
    encounter.add("Raider", side="Raiders")
    encounter.add(create_sentinel_sheet(encounter.game), side=SENTINEL_SIDE, hidden=True)
    encounter.do("initiative", scores={"Halberd": 9, SENTINEL_NAME: 5, "Raider": 1})
    return encounter


def get_view(encounter):
    return build_player_view(encounter, get_viewer(encounter, "Halberd"))


def get_log_text(encounter):
    entries = build_player_log(encounter, get_viewer(encounter, "Halberd"))
    return "\n".join(line.text for entry in entries for line in entry.lines)


def set_fields(encounter, target, **values):
    encounter.do("set", target=target, values=values)


def test_showing_a_unit_again_does_not_restore_the_entries_from_before_it_was_hidden(encounter):
    encounter.hit("Raider", 20)
    set_fields(encounter, "Raider", hidden="yes")
    set_fields(encounter, "Raider", hidden="no")
    assert [line for line in get_log_text(encounter).splitlines() if "Raider" in line] == [
        "Raider comes into view"
    ]
    encounter.undo()
    encounter.undo()
    assert "Raider is damaged" in get_log_text(encounter)


def test_revealing_a_unit_again_does_not_restore_its_earlier_numbers(encounter):
    set_fields(encounter, "Raider", revealed="yes")
    encounter.hit("Raider", 20)
    assert "Raider takes" in get_log_text(encounter)
    set_fields(encounter, "Raider", revealed="no")
    set_fields(encounter, "Raider", revealed="yes")
    assert "Raider takes" not in get_log_text(encounter)


def test_a_correction_made_with_a_reveal_does_not_show_the_old_value(encounter):
    set_fields(encounter, "Raider", hp="7", revealed="yes")
    assert [line.text for line in get_view(encounter).log[-1].lines] == ["Raider's figures are revealed"]


def test_showing_a_unit_does_not_name_it_as_the_cause_of_an_earlier_effect(encounter):
    encounter.attack(SENTINEL_NAME, "Halberd", dice=[20, 3])
    set_fields(encounter, SENTINEL_NAME, hidden="no")
    (effect,) = get_view(encounter).status.units["Halberd"].effects
    assert str(effect.cause) == "an attack"


def test_a_hidden_units_turn_and_people_commands_change_nothing_in_the_view(encounter):
    before = get_view(encounter)
    encounter.do("withdraw", target=SENTINEL_NAME, surrendered=True)
    encounter.do("return", target=SENTINEL_NAME)
    encounter.do("initiative", scores={SENTINEL_NAME: 0})
    encounter.do("escape", target=SENTINEL_NAME)
    encounter.do("board", person="Zqxpilot", target=SENTINEL_NAME)
    encounter.add("Wasp", count=2, group=True, side="Raiders", hidden=True)
    assert get_view(encounter) == before


def test_a_delay_after_a_hidden_unit_does_not_name_it(encounter):
    encounter.do("delay", after=SENTINEL_NAME)
    view = get_view(encounter)
    assert view.log[-1].summary == "Halberd delays" and view.status.acting == [] and not find_sentinels(view)


def test_a_hidden_winner_is_not_named(encounter):
    encounter.do("withdraw", target="Raider")
    assert encounter.do("withdraw", target="Halberd").summary.endswith(f"{SENTINEL_SIDE} won the fight")
    view = get_view(encounter)
    assert view.log[-1].summary == "Halberd withdraws: The fight is over" and not find_sentinels(view)
