"""Tests of the turn order rules T1 to T7."""

import pytest
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal, simulate
from wreckoner.engine import events as ev
from wreckoner.engine.legal_actions import list_legal_actions

MECH = {
    "class": "light",
    "base_hp": 30,
    "armor": 8,
    "ac": 5,
    "speed": 4,
    "pilot": {"name": "Ash", "hp": 20},
    "weapons": [{"name": "blade", "damage": "3d8", "melee": True}],
}


def create_machine(action_count):
    return {
        "scale": "ddp",
        "tons": 16,
        "pilot": {"name": "Ash", "hp": 40, "actions": action_count},
        "sections": [{"name": "body", "kind": "body", "points": 400}],
        "weapons": [{"name": "railgun", "damage": "2d6x10"}],
    }


@pytest.fixture
def fight():
    fight = ScriptedEncounter("swn", A=MECH, B=MECH, C=MECH)
    fight.do("initiative", scores={"A": 20, "B": 15, "C": 10})
    return fight


def get_turn(fight):
    status = fight.encounter.status()
    return f"{status.round}{status.turn}"


def advance_turns(fight, turn_count):
    """Return the round and the acting unit after each of `turn_count` calls of `next`."""
    return " ".join(fight.do("next") and get_turn(fight) for _ in range(turn_count))


def get_order(fight):
    return list(fight.encounter.status().units)


def add_mech(fight, name, **fields):
    return fight.do("add", sheets=[{**MECH, "name": name}], **fields)


def add_timer(fight, target, duration="1 round"):
    fight.do("effect-add", target=target, name="Marked", **{"for": duration})


def list_events(fight, event_type):
    entries = fight.encounter.get_entries()
    return [event for entry in entries for event in entry.events if isinstance(event, event_type)]


def test_t1_a_score_changes_only_the_unit_named_and_keeps_the_turn(fight):
    fight.do("next")
    fight.do("initiative", scores={"C": 30})
    assert (get_order(fight), get_turn(fight)) == (["C", "A", "B"], "1B")
    assert [fight[name].initiative for name in "ABC"] == [20, 15, 30]


def test_t1_a_name_with_no_score_rolls_for_that_unit_alone(fight):
    fight.do("initiative", [3], scores={"B": None})
    assert [fight[name].initiative for name in "ABC"] == [20, 3, 10]


@pytest.mark.parametrize(("dice", "expected"), [([8, 1], "ACB"), ([1, 8], "ABC")])
def test_t1_a_new_score_that_ties_rolls_off(fight, dice, expected):
    fight.do("initiative", dice, scores={"C": 15})
    assert get_order(fight) == list(expected)


def test_t1_a_unit_that_joins_rolls_or_takes_the_score_given(fight):
    add_mech(fight, "D", dice=[4])
    add_mech(fight, "E", initiative=17)
    assert (get_order(fight), fight["D"].initiative) == (list("AEBCD"), 4)


def test_t1_a_score_on_joining_needs_an_order():
    with pytest.raises(Refusal) as refusal:
        add_mech(ScriptedEncounter("swn", A=MECH), "B", initiative=3)
    assert refusal.value.code == "no_turn_order"


def test_t2_rerolling_all_initiative_grants_no_second_turn(fight):
    fight.do("next")
    fight.do("initiative", [8, 2, 5])
    assert (get_turn(fight), advance_turns(fight, 2)) == ("1C", "1B 2A")


def test_t2_a_unit_reordered_before_the_acting_unit_retains_its_turn(fight):
    fight.do("next")
    fight.do("initiative", scores={"C": 30})
    assert advance_turns(fight, 4) == "1C 2C 2A 2B"


def test_t2_a_unit_moved_below_the_turn_has_no_second(fight):
    fight.do("next")
    fight.do("initiative", scores={"A": 1})
    assert advance_turns(fight, 4) == "1C 2B 2C 2A"


@pytest.mark.parametrize("first_score", [30, 1])
@pytest.mark.parametrize(("score", "expected"), [(12, "1D 1C 2A"), (18, "1C 2A 2D")])
def test_t2_a_unit_added_mid_round_acts_only_if_its_initiative_has_not_passed(
    fight, first_score, score, expected
):
    fight.do("next")
    add_mech(fight, "D", initiative=first_score)
    fight.do("initiative", scores={"D": score})
    assert advance_turns(fight, 3) == expected


@pytest.mark.parametrize(("command", "fields"), [("delay", {}), ("initiative", {"scores": {"A": 1}})])
def test_t2_a_late_arrival_keeps_its_turn_when_the_acting_unit_moves_past_it(fight, command, fields):
    add_mech(fight, "D", initiative=17)
    fight.do(command, **fields)
    assert "1D 1B 1C" in f"{get_turn(fight)} {advance_turns(fight, 3)}"


def test_t2_a_delay_moves_the_unit_for_later_rounds_too(fight):
    fight.do("delay", after="B")
    assert (get_turn(fight), advance_turns(fight, 4)) == ("1B", "1A 1C 2B 2A")


def test_t2_a_delay_refunds_no_action(fight):
    fight.attack("A", "B", [1])
    fight.do("delay")
    assert advance_turns(fight, 2) == "1C 1A"
    assert "attack" not in [action.command for action in fight["A"].legal_actions]
    advance_turns(fight, 3)
    assert fight["A"].legal_actions[0].weapons == ["blade"]


def test_t2_a_delay_until_after_a_completed_turn_is_refused(fight):
    fight.do("next")
    with pytest.raises(Refusal, match="Name one of: C"):
        fight.do("delay", after="A")


def test_t2_reordering_in_ddp_keeps_one_turn_in_each_pass():
    fight = ScriptedEncounter("ddp", A=create_machine(3), B=create_machine(2), C=create_machine(2))
    fight.do("initiative", scores={"A": 20, "B": 15, "C": 10})
    advance_turns(fight, 4)
    fight.do("initiative", scores={"A": 1, "C": 30})
    assert advance_turns(fight, 3) == "1C 1A 2C"


def test_t2_a_late_arrival_in_ddp_loses_only_the_passes_that_it_missed():
    fight = ScriptedEncounter("ddp", A=create_machine(2), B=create_machine(2))
    fight.do("initiative", scores={"A": 20, "B": 15})
    advance_turns(fight, 2)
    fight.do("add", sheets=[{**create_machine(4), "name": "D"}], initiative=30)
    assert advance_turns(fight, 4) == "1B 1D 1D 2D"


def test_t3_a_timer_is_bound_to_the_unit_acting_at_its_start(fight):
    add_timer(fight, "B")
    fight.do("initiative", scores={"A": 1})
    assert advance_turns(fight, 4) == "1B 1C 2B 2C"
    assert fight["B"].effects
    fight.do("next")
    assert not fight["B"].effects


def test_t3_the_timer_of_a_removed_unit_ends_at_its_score(fight):
    fight.do("next")
    add_timer(fight, "A")
    fight.do("remove", target="B")
    add_mech(fight, "D", initiative=12)
    fight.do("initiative", scores={"C": 30})
    assert advance_turns(fight, 2) == "2C 2A"
    assert fight["A"].effects
    fight.do("next")
    assert not fight["A"].effects


def test_t4_the_gm_may_exceed_the_action_and_act_out_of_turn(fight):
    for attacker in "AAB":
        fight.attack(attacker, "C", [1])
    assert (fight["A"].actions_spent, fight["B"].actions_spent, fight["B"].legal_actions) == (2, 1, [])
    fight.do("next")
    assert (fight["A"].actions_spent, fight["B"].actions_spent) == (0, 0)


def test_t5_next_skips_units_that_are_out_while_their_timers_run(fight):
    fight.do("effect-add", target="B", name="lost-action")
    fight.do("withdraw", target="B", surrendered=True)
    assert (fight["B"].withdrawn, fight["B"].surrendered, fight["B"].can_act) == (True, True, False)
    assert advance_turns(fight, 2) == "1C 2A"
    fight.do("return", target="B")
    assert (advance_turns(fight, 1), fight["B"].can_act) == ("2B", True)


def test_t5_with_every_unit_out_next_advances_one_round(fight):
    for name in "ABC":
        fight.do("withdraw", target=name)
    assert advance_turns(fight, 2) == "2A 3A"
    assert (fight.encounter.status().is_over, fight.encounter.status().winner) == (True, None)


def test_t6_the_last_side_wins_once_and_the_gm_can_play_on(fight):
    fight.do("withdraw", target="B")
    assert fight.encounter.status().winner is None
    fight.hit("C", 99, [20])
    assert advance_turns(fight, 2) == "2A 3A"
    for name in "BC":
        fight.do("remove", target=name)
    assert fight.encounter.status().winner == "A"
    assert [(event.winner, event.survivors) for event in list_events(fight, ev.FightEnded)] == [("A", ["A"])]
    add_mech(fight, "D", initiative=1)
    assert (fight.encounter.status().winner, len(list_events(fight, ev.FightResumed))) == (None, 1)


def test_t6_removing_a_side_during_setup_is_no_victory():
    fight = ScriptedEncounter("swn", A=MECH, B=MECH)
    fight.do("remove", target="B")
    assert not fight.encounter.status().is_over


def test_t7_a_group_has_one_roll_and_one_turn(fight):
    add_mech(fight, "G", count=3, group=True, dice=[5])
    fight.do("initiative", scores={"G 2": 17})
    fight.do("withdraw", target="G 1")
    fight.do("next")
    assert fight.encounter.status().acting == ["G 2", "G 3"]
    state = fight.encounter.world()
    assert all(list_legal_actions(state, unit) == fight[unit.name].legal_actions for unit in state.units)
    fight.attack("G 3", "A", [1])
    fight.do("remove", target="G 2")
    assert (get_turn(fight), fight["G 3"].actions_spent) == ("1G 3", 1)
    assert advance_turns(fight, 1) == "1B"


def test_t7_a_group_refuses_two_scores(fight):
    add_mech(fight, "G", count=2, group=True, initiative=1)
    with pytest.raises(Refusal, match="one initiative"):
        fight.do("initiative", scores={"G 1": 3, "G 2": 4})


def test_the_simulator_runs_every_member_of_a_group_and_no_withdrawn_unit():
    fight = ScriptedEncounter("swn", A={**MECH, "base_hp": 5000})
    add_mech(fight, "G", count=4, group=True)
    fight.do("withdraw", target="G 2")
    assert simulate(fight.encounter, fights=10, max_rounds=1, seed=1, workers=1).attacks == 40


def test_the_first_turn_of_a_round_is_filed_under_that_round(fight):
    advance_turns(fight, 3)
    assert fight.encounter.get_entries(last=1)[0].round == 2


def test_a_long_wait_reads_as_days_and_heals(fight):
    fight.set("A", pilot__hp=5)
    fight.wait("50 hours")
    status = fight.encounter.status()
    assert (status.clock, status.time_label) == ("2 days 2:00:00", "Time 2 days 2:00:00")
    assert fight["A"].pilot.hp == 9


def test_set_with_no_values_lists_every_field(fight):
    version = fight.encounter.version
    summary = fight.do("set", target="A").summary
    assert "pilot.hp=20" in summary and "revealed=no" in summary
    assert fight.encounter.version == version


def test_t3_a_timer_with_a_removed_owner_expires_before_its_last_rounds_damage(fight):
    advance_turns(fight, 2)
    add_timer(fight, "B")
    advance_turns(fight, 1)
    fight.do("remove", target="C")
    advance_turns(fight, 1)
    fight.do("scene", values={"hostile": "yes"})
    fight.do("effect-add", target="A", name="life-support-failing", amount=1)
    events = fight.encounter.do("next").events
    assert [event.unit for event in events if isinstance(event, ev.EffectRemoved)] == ["B", "A"]
