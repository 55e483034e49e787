"""An entry's summary states its outcome, for the GM and for the players."""

import pytest
from support.encounter_factories import create_encounter_with_sides, create_mech_sheet

from wreckoner import rules
from wreckoner.encounter.summaries import summarize_entry
from wreckoner.encounter.views import Viewer, build_player_log
from wreckoner.engine import events as ev

MORTAR = {"name": "mortar", "damage": "20", "blast": 6}


def get_player_summary(encounter, side="A"):
    return build_player_log(encounter, Viewer(frozenset([side])), last=1)[0].summary


@pytest.mark.parametrize(("defence", "expected"), [("parry", "parried"), ("dodge", "dodged")])
def test_a_successful_defence_is_in_every_summary(defence, expected):
    encounter = create_encounter_with_sides("ddp", ["Deacon"], [{"sheet": "Rampart", "name": "Foe"}])
    encounter.add("Rampart", side="A")
    result = encounter.attack("Rampart", "Foe", weapon=["maul"], defend=defence, dice=[8, 20])
    assert result.summary == f"Rampart attacks Foe with maul: {expected}"
    assert get_player_summary(encounter, "A") == get_player_summary(encounter, "B") == result.summary


@pytest.mark.parametrize(("confirmation", "is_critical"), [(20, True), (2, False)])
def test_a_threat_is_a_critical_hit_only_if_confirmed(confirmation, is_critical):
    encounter = create_encounter_with_sides("d20", ["Jackal"], ["Bastion"], seed=1)
    result = encounter.attack("Jackal", "Bastion", dice=[20, confirmation])
    for summary in (result.summary, get_player_summary(encounter, "A"), get_player_summary(encounter, "B")):
        assert ("critical hit" in summary) == is_critical


def test_ongoing_damage_names_its_unit():
    encounter = create_encounter_with_sides("d20", ["Jackal"], ["Bastion"], seed=1)
    encounter.do("effect-add", target="Bastion", name="fire")
    assert "damage to Bastion" in encounter.do("wait", time="1 round", dice=[4]).summary
    assert "damage done to Bastion" in get_player_summary(encounter)


def test_a_blast_names_each_other_victim_but_no_hidden_one():
    enemies = [create_mech_sheet(name) for name in ("Target", "Near", "Lucky")]
    encounter = create_encounter_with_sides("swn", [create_mech_sheet("Gun", MORTAR)], enemies)
    encounter.add(create_mech_sheet("Lurker"), side="B", hidden=True)
    result = encounter.attack("Gun", "Target", also=["Near", "Lucky", "Lurker"], dice=[15, 1, 20, 1])
    assert result.summary == (
        "Gun attacks Target with mortar: 20 damage, "
        "10 damage to Near, no damage to Lucky, 10 damage to Lurker"
    )
    assert get_player_summary(encounter) == (
        "Gun attacks Target with mortar: damage done, damage done to Near, no harm done to Lucky"
    )


def test_a_victim_of_a_blast_on_a_hidden_target_sees_its_own_save_and_damage():
    encounter = create_encounter_with_sides(
        "swn", [create_mech_sheet("Near")], [create_mech_sheet("Gun", MORTAR)]
    )
    encounter.add(create_mech_sheet("Lurker"), side="C", hidden=True)
    encounter.attack("Gun", "Lurker", also=["Near"], dice=[15, 1])
    entry = build_player_log(encounter, Viewer(frozenset("A")))[-1]
    assert entry.summary == "Near is caught in the blast: 10 damage" and len(entry.lines) == 3


def test_the_last_attack_names_the_winner():
    gun = {"name": "gun", "damage": "30"}
    encounter = create_encounter_with_sides(
        "swn", [create_mech_sheet("X", gun)], [create_mech_sheet("Y")], seed=1
    )
    assert encounter.attack("X", "Y", dice=[15]).summary.endswith("A won the fight")
    assert get_player_summary(encounter, "B").endswith("A won the fight")


def test_players_read_a_hidden_attackers_miss():
    encounter = create_encounter_with_sides("swn", ["Halberd"], [{"sheet": "Raider", "hidden": True}])
    encounter.attack("Raider", "Halberd", dice=[1])
    assert get_player_summary(encounter) == "Halberd comes under attack: miss"


def test_each_weapon_of_a_volley_has_its_own_outcome():
    guns = [{"name": name, "damage": "5"} for name in "xy"]
    encounter = create_encounter_with_sides("swn", [create_mech_sheet("X", *guns)], [create_mech_sheet("Y")])
    assert encounter.attack("X", "Y", weapon=["x", "y"], dice=[2, 2]).summary.endswith("miss, then y, miss")


def test_a_shortened_summary_keeps_state_changes():
    events = [ev.AttackDeclared("Y", "gun", unit="X")]
    events += [ev.DamageTaken(1, 1, f"part {index}", unit="Y") for index in range(9)]
    events.insert(6, ev.StateChanged("destroyed", unit="Y"))
    assert summarize_entry(rules.load_game("ddp"), events).endswith(
        "to part 2, …, Y is destroyed, …, 1 damage to part 8"
    )


def test_an_escape_is_stated_once():
    encounter = create_encounter_with_sides("swn", ["Halberd"], ["Raider"])
    summary = encounter.do("escape", target="Halberd").summary
    assert summary.endswith("gets out of Halberd") and get_player_summary(encounter) == summary
