import pytest
from rules.d20.factories import apply_system_hit, create_single_unit, disable_unit

from wreckoner import Refusal
from wreckoner.engine.events import RepairBilled
from wreckoner.engine.repair_estimate import estimate_repairs


def run_repair(scenario, *dice, skill=8, **fields):
    return scenario.do("repair", dice, target="B", skill=skill, **fields)


@pytest.mark.parametrize(("size", "hours"), [("large", 1), ("huge", 2), ("gargantuan", 4), ("colossal", 8)])
def test_d30_repair_attempts_continue_until_hp_is_full(size, hours):
    scenario = create_single_unit(size=size)
    scenario.hit("B", 10)
    assert run_repair(scenario, 11, 12, 7, 12, 12).hours == 3 * hours
    assert (scenario["B"].hp, scenario.encounter.status().round) == (60, 1 + 1800 * hours)


def test_d30_repair_without_tools_has_a_penalty_of_four():
    scenario = create_single_unit()
    scenario.hit("B", 10)
    run_repair(scenario, 15, 16, 7, no_tools=True, attempts=2)
    assert scenario["B"].hp == 57


def test_d30_a_flat_repair_restores_four_and_positive_hp_makes_a_unit_operational():
    scenario = create_single_unit({"amounts": "flat"}, kind="suit", size="medium", hp=20)
    disable_unit(scenario, damage=24)
    run_repair(scenario, 12, attempts=1)
    assert scenario["B"].state == "disabled"
    run_repair(scenario, 12, attempts=1)
    assert (scenario["B"].hp, scenario["B"].can_act, scenario.get_effect_kinds("B")) == (4, True, [])


def test_d30_ongoing_damage_continues_during_repair():
    scenario = create_single_unit({"amounts": "flat", "drowning": "off"}, terrain="water")
    disable_unit(scenario)
    run_repair(scenario, 2, attempts=1, force=True)
    assert scenario["B"].sinking


def test_d31_each_system_requires_one_success_after_hit_points_are_restored():
    scenario = create_single_unit()
    apply_system_hit(scenario, 13)
    apply_system_hit(scenario, 3)
    assert run_repair(scenario, 12, 12, 12, 2, 11, 12, 12).hours == 5
    assert (scenario["B"].weapons["cannon"].usable, scenario["B"].manoeuvre, scenario["B"].repairs) == (
        True,
        0,
        [],
    )


def test_d31_a_single_repair_job_can_be_selected():
    scenario = create_single_unit()
    for roll in (13, 3, 10):
        apply_system_hit(scenario, roll)
    run_repair(scenario, 12, **scenario["B"].repairs[2].options)
    assert scenario.get_effect_kinds("B") == ["weapon-disabled", "engine-out"]
    run_repair(scenario, 12, 12, only="criticals")
    assert (scenario["B"].hp, scenario.get_effect_kinds("B")) == (39, [])


@pytest.mark.parametrize(
    ("values", "fields", "expected_message"),
    [
        ({"hp": -60}, {}, "destroyed"),
        ({"hp": 60}, {}, "no such damage"),
        ({"hp": 5}, {"facility": "toolkit"}, "workshop"),
        ({"hp": 5}, {"skill": 3, "no_tools": True}, "no roll reaches DC 20"),
        ({"hp": 5, "fires": 1}, {}, "Extinguish it first"),
        ({"fires": 1}, {"effect": 1}, "not a system"),
        ({"hp": 5}, {"effect": 9}, "no effect 9"),
        ({"hp": 5}, {"attempts": 0}, "too low"),
    ],
)
def test_an_invalid_repair_is_refused(values, fields, expected_message):
    scenario = create_single_unit()
    scenario.set("B", **values)
    with pytest.raises(Refusal, match=expected_message):
        run_repair(scenario, **fields)


def estimate_hours(scenario, **fields):
    state = scenario.encounter.world()
    hours = estimate_repairs(state, state.units[0], fields).total.hours
    return hours.low, hours.mean, hours.high


@pytest.mark.parametrize(
    ("rulings", "lost_hp", "fields", "expected"),
    [
        ({}, 2, {"skill": 10}, (1, 1 / 0.64, None)),
        ({}, 3, {"skill": 18}, (1, 1 + 1 / 36, 2)),
        ({}, 2, {"skill": 10, "attempts": 2}, (1, 1.36, 2)),
        ({}, 2, {"skill": -5, "attempts": 3}, (3, 3, 3)),
        ({"amounts": "flat", "die": "1d20"}, 9, {"skill": 14, "no_tools": True}, (3, 3 / 0.55, None)),
    ],
)
def test_the_estimate_has_the_exact_minimum_mean_and_maximum_hours(rulings, lost_hp, fields, expected):
    scenario = create_single_unit(rulings)
    scenario.hit("B", lost_hp)
    assert estimate_hours(scenario, **fields) == pytest.approx(expected)


def test_the_estimate_counts_systems_and_size_and_lists_cargo_to_replace():
    scenario = create_single_unit({"amounts": "flat"}, size="huge", cargo=[{"name": "crate"}])
    apply_system_hit(scenario, 13)
    apply_system_hit(scenario, 5)
    assert estimate_hours(scenario, skill=18) == pytest.approx((10, 10, 10))
    assert [job.replace for job in scenario["B"].repairs] == ["", "", "crate"]


@pytest.mark.parametrize(
    ("dice", "outcome"), [([11], "failure"), ([12, 9], "partial"), ([12, 10], "success")]
)
def test_a_repair_reports_its_outcome(dice, outcome):
    scenario = create_single_unit()
    scenario.hit("B", 10)
    run_repair(scenario, *dice, attempts=1)
    events = scenario.encounter.get_entries(last=1)[0].events
    assert [event.outcome for event in events if isinstance(event, RepairBilled)] == [outcome]
