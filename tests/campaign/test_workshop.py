import csv
from statistics import mean

import pytest
from campaign.helpers import add_effect, assert_refused, get_unit, set_fields

from wreckoner import Campaign, simulate
from wreckoner.campaign import calendar
from wreckoner.engine.game import Estimate

MECHA = {
    "name": "M",
    "kind": "robot",
    "size": "huge",
    "hp": 40,
    "weapons": [{"name": "gun", "damage": "2d6"}],
}


def get_hit_points(campaign):
    return [unit.hp for unit in campaign.status().units.values()]


def damage_units(campaign, hp=50):
    for name in "AB":
        set_fields(campaign, name, hp=hp)


def test_two_technicians_work_concurrently_and_one_works_sequentially(campaign):
    damage_units(campaign)
    campaign.hire("First")
    assert [job.ready_in.mean for job in campaign.repair().jobs] == [5, 10]
    campaign.advance("7 hours")
    assert (get_hit_points(campaign), campaign.status().credits) == ([60, 54], 86_000)
    campaign.undo()
    campaign.undo()
    campaign.hire("Second")
    assert [(job.technician, job.ready_in.mean) for job in campaign.repair().jobs] == [
        ("First", 5),
        ("Second", 5),
    ]
    campaign.advance()
    assert (get_hit_points(campaign), campaign.status().time, campaign.status().credits) == (
        [60, 60],
        5,
        80_000,
    )


def test_a_critical_costs_1d4_hit_points_and_keeps_its_progress_between_advances(campaign):
    add_effect(campaign, "A", "sensors-damaged")
    campaign.hire("Expert", skill=7)
    assert campaign.repair().jobs[0].credits == Estimate(1000, 2500, 4000)
    for _ in range(2):
        campaign.advance("50 minutes")
        assert get_unit(campaign, "A").effects
    campaign.advance("3 minutes", dice=[3])
    assert (get_unit(campaign, "A").effects, campaign.status().credits) == ([], 97_000)


def test_the_first_option_prioritizes_a_job_and_the_hours_option_limits_it(campaign):
    damage_units(campaign)
    campaign.repair("A")
    campaign.repair("B", first=True, hours=2)
    campaign.advance("3 hours")
    assert get_hit_points(campaign) == [52, 54]


def test_work_that_cannot_be_paid_for_waits_until_there_is_income(campaign):
    campaign.do("spend", amount=97_000)
    set_fields(campaign, "A", hp=50)
    assert "7,000 credits short" in campaign.repair().jobs[0].waiting
    assert "needs 1,000 credits, and the funds are 0" in str(campaign.advance("1 day"))
    assert get_unit(campaign, "A").hp == 53 and campaign.status().jobs[0].waiting_code == "insufficient_funds"
    campaign.do("earn", amount=7000)
    campaign.advance()
    assert (get_unit(campaign, "A").hp, campaign.status().credits, campaign.status().jobs) == (60, 0, [])


def test_a_campaign_without_money_tracks_only_hours():
    campaign = Campaign.new("swn")
    campaign.add("Halberd", cost=5)
    campaign.hire("Odile", wage=100)
    set_fields(campaign, "Halberd", hp=1)
    assert campaign.repair().jobs[0].credits is None
    campaign.advance("30 days")
    status = campaign.status()
    assert (status.credits, status.ledger, status.roster["Halberd"].damage) == (None, [], [])


def test_a_job_blocked_by_the_facility_is_skipped_for_the_next_job(campaign):
    campaign.add("Wasp")
    campaign.do("facility", name="toolkit")
    for name in ("A", "Wasp"):
        set_fields(campaign, name, hp=30)
    campaign.repair()
    campaign.advance()
    status = campaign.status()
    assert [(job.unit, job.waiting_code, job.ready_in) for job in status.jobs] == [
        ("A", "facility_too_small", None)
    ]
    assert status.roster["Wasp"].damage == []


def test_the_work_on_a_deployed_unit_waits(campaign):
    set_fields(campaign, "A", hp=50)
    campaign.repair()
    campaign.deploy().close()
    campaign.advance("1 day")
    assert get_unit(campaign, "A").hp == 50
    campaign.debrief()
    campaign.advance()
    assert get_unit(campaign, "A").hp == 60


def test_wages_are_paid_for_whole_days_and_an_unpaid_technician_stops(campaign):
    campaign.hire("Odile", wage=40_000)
    campaign.advance("47 hours")
    assert campaign.status().credits == 60_000
    campaign.advance("26 hours")
    set_fields(campaign, "A", hp=59)
    assert campaign.repair().jobs[0].waiting == "Odile is owed 40,000 credits."
    campaign.do("earn", amount=21_000)
    campaign.advance()
    assert (get_unit(campaign, "A").hp, campaign.status().credits) == (60, 0)


def test_people_heal_a_tenth_each_day_however_the_time_is_divided(campaign):
    set_fields(campaign, "A", pilot_hp=5, hp=1)
    campaign.repair()
    for _ in range(5):
        campaign.advance("10 hours")
    assert get_unit(campaign, "A").pilot.hp == 9


def test_a_timed_effect_runs_on_the_calendar(campaign):
    campaign.do("effect-add", target="A", name="Mud", **{"for": "2 hours"})
    campaign.advance("119 minutes")
    assert get_unit(campaign, "A").effects
    campaign.advance("1 minute")
    assert not get_unit(campaign, "A").effects


def test_a_year_plans_no_more_steps_than_a_day_with_the_same_work(campaign, monkeypatch):
    damage_units(campaign)
    campaign.hire("Odile", wage=1)
    campaign.repair()
    calls, plan_task = [], calendar.plan_assigned_task
    monkeypatch.setattr(calendar, "plan_assigned_task", lambda *args: calls.append(1) or plan_task(*args))
    campaign.advance("1 day", preview=True)
    day_call_count = len(calls)
    campaign.advance("1 year")
    assert len(calls) == 2 * day_call_count and campaign.status().credits == 80_000 - 365


def test_stored_ammunition_and_parts_are_consumed_before_any_purchase(campaign):
    for item, price in (("ammo", 100), ("parts", 9000), ("laser", 5000)):
        campaign.do("price", item=item, price=price)
    campaign.do("buy", item="rockets ammo", count=3, cost=0)
    campaign.do("buy", item="laser", cost=0)
    set_fields(campaign, "A", rockets_ammo=0)
    for name in "AB":
        add_effect(campaign, name, "weapon-destroyed", "laser")
    assert [job.credits.mean for job in campaign.repair().jobs] == [100, 5000]
    campaign.advance()
    status = campaign.status()
    assert (status.credits, status.stores, status.time) == (94_900, {}, 24)
    assert [entry.damage for entry in status.roster.values()] == [[], []]


def test_a_d20_attempt_takes_its_sizes_hours_and_needs_20():
    campaign = Campaign.new("d20", credits=1000)
    campaign.add(MECHA)
    campaign.do("price", item="labor", price=10)
    set_fields(campaign, "M", hp=30)
    campaign.repair()
    campaign.advance("5 hours", dice=[9, 10, 7])
    assert (get_unit(campaign, "M").hp, campaign.status().credits) == (37, 960)


def test_a_ddp_attempt_takes_an_hour_and_rolls_under_the_skill():
    campaign = Campaign.new("ddp")
    campaign.add("Rampart")
    add_effect(campaign, "Rampart", "blinded")
    campaign.repair()
    campaign.advance(dice=[61, 60])
    assert (get_unit(campaign, "Rampart").effects, campaign.status().time) == ([], 2)


@pytest.mark.parametrize(
    ("game_id", "sample", "field"), [("d20", "Bastion", "hp"), ("ddp", "Rampart", "body")]
)
def test_the_estimate_has_the_mean_and_the_range_of_the_rolled_times(game_id, sample, field):
    campaign = Campaign.new(game_id, seed=1)
    campaign.add(sample)
    campaign.do("set", target=sample, values={f"{field}-": "30"})
    estimate, times = campaign.repair().jobs[0].ready_in, []
    for _ in range(150):
        campaign.advance()
        times.append(campaign.status().time)
        campaign.undo()
    assert mean(times) == pytest.approx(estimate.mean, rel=0.08) and min(times) >= estimate.low
    assert 0.9 <= mean(time <= estimate.high for time in times) < 1


def test_a_refit_exchanges_parts_through_the_stores_with_time_and_cost(campaign):
    railgun = {"name": "railgun", "damage": "4d10", "ammo": 2}
    campaign.do("refit", target="A", remove="rockets", add=railgun, cost=7000)
    campaign.advance("11 hours")
    assert "rockets" in get_unit(campaign, "A").weapons
    campaign.advance("1 hour")
    status = campaign.status()
    assert {name: weapon.ammo for name, weapon in status.units["A"].weapons.items()} == {
        "laser": None,
        "railgun": 2,
    }
    assert (status.stores, status.credits) == ({"rockets ammo": 4, "rockets": 1}, 93_000)


def test_the_refit_power_limit_includes_queued_refits(campaign):
    campaign.do("refit", target="A", add="laser")
    with assert_refused(campaign, "budget_exceeded"):
        campaign.do("refit", target="A", add="{name: shield, power: 1}")
    campaign.do("refit", target="A", add="{name: shield, power: 1}", force=True)
    campaign.advance()
    assert list(get_unit(campaign, "A").weapons) == ["laser", "rockets", "laser 2"]
    assert [system.name for system in campaign.get_roster_state().units[0].sheet.systems] == ["shield"]


def test_a_refit_discards_a_damaged_part_instead_of_stocking_it(campaign):
    add_effect(campaign, "A", "weapon-damaged", "laser")
    campaign.do("refit", target="A", remove="laser")
    campaign.advance()
    assert (campaign.status().stores, get_unit(campaign, "A").effects) == ({}, [])


def test_a_weapon_moves_to_another_machine_without_a_purchase(campaign):
    campaign.do("price", item="parts", price=9000)
    campaign.do("price", item="ammo", price=100)
    jobs = campaign.do("refit", target="A", move="rockets", to="B").jobs
    assert [(job.waiting, job.ready_in.mean) for job in jobs] == [("", 12), ("", 24)]
    campaign.advance()
    status = campaign.status()
    assert [list(unit.weapons) for unit in status.units.values()] == [
        ["laser"],
        ["laser", "rockets", "rockets 2"],
    ]
    assert (status.units["B"].weapons["rockets 2"].ammo, status.stores, status.credits) == (4, {}, 100_000)


def test_a_ddp_weapon_moves_to_another_section():
    campaign = Campaign.new("ddp")
    campaign.add("Rampart")
    weapon = next(iter(get_unit(campaign, "Rampart").weapons))
    campaign.do("refit", target="Rampart", move=weapon, to="left leg")
    campaign.advance()
    assert get_unit(campaign, "Rampart").weapons[weapon].at == "left leg"


def test_stripping_and_selling_keep_the_crew(campaign):
    add_effect(campaign, "A", "weapon-destroyed", "laser")
    campaign.do("strip", target="A")
    with assert_refused(campaign, "price_required"):
        campaign.do("sell", item="B")
    campaign.do("sell", item="B", price=30_000)
    campaign.do("sell", item="rockets ammo", count=3, price=10)
    status = campaign.status()
    assert (list(status.units), status.credits) == (["Ash", "Bo"], 130_030)
    assert status.stores == {"rockets ammo": 1, "rockets": 1}


def test_the_ledger_exports_as_csv_with_escaped_text(campaign):
    campaign.do("spend", amount=250, reason="=SUM(A1)")
    rows = list(csv.reader(campaign.export_ledger().decode("utf-8-sig").splitlines()))
    assert [row[2:] for row in rows[1:]] == [
        ["Starting funds", "100000", "100000"],
        ["'=SUM(A1)", "-250", "99750"],
    ]


def test_the_plan_repairs_a_disabled_machine_before_an_operational_one(campaign):
    set_fields(campaign, "A", hp=45)
    set_fields(campaign, "B", hp=0)
    campaign.repair()
    status = campaign.status()
    proposal = campaign.do("plan", deadline="6 hours")
    assert campaign.status() == status and proposal.plan.strength_after > proposal.plan.strength_before + 0.2
    planned, queued = (campaign.forecast_encounter("6 hours", use_plan=flag) for flag in (True, False))
    assert {name: unit.hp for name, unit in planned.status().units.items()} == {"A": 45, "B": 12}
    assert {name: unit.hp for name, unit in queued.status().units.items()} == {"A": 57}
    planned.add("Raider", side="Foes")
    assert simulate(planned, fights=20, seed=1).fights == 20
    campaign.do("plan", deadline="6 hours", apply=True)
    campaign.advance("6 hours")
    assert get_hit_points(campaign) == [45, 12]
    campaign.advance()
    assert get_hit_points(campaign) == [60, 60]


def test_the_plan_stays_within_the_funds(campaign):
    damage_units(campaign, 10)
    campaign.do("spend", amount=88_000)
    campaign.do("plan", deadline="10 days", apply=True)
    campaign.advance("10 days")
    assert (get_hit_points(campaign), campaign.status().credits) == ([16, 16], 0)
