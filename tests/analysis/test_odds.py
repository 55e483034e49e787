import pytest
from support.encounter_factories import (
    create_attack_command,
    create_encounter_with_sides,
    create_hit_command,
    create_mech_sheet,
)

from wreckoner import Refusal, odds
from wreckoner.analysis.reports import compute_wilson_interval, format_percent

GUN = {"name": "gun", "damage": "10"}


def test_an_attack_that_needs_ten_hits_with_probability_55_percent():
    result = odds(
        create_encounter_with_sides("swn", [create_mech_sheet("A", GUN)], [create_mech_sheet("B", armor=4)]),
        create_attack_command("A", "B"),
    )
    assert (result.method, result.hit, result.critical) == ("exact", 0.55, 0.05)
    assert (result.damage, result.mean_damage) == ({0: 0.45, 6: 0.55}, 3.3)


def test_odds_accept_a_snapshot_and_do_not_modify_the_encounter():
    encounter = create_encounter_with_sides("swn", ["Halberd"], ["Raider"])
    encounter_snapshot, version = encounter.get_snapshot(), encounter.version
    assert odds(encounter, create_attack_command("Halberd", "Raider")) == odds(
        encounter_snapshot, create_attack_command("Halberd", "Raider")
    )
    assert (encounter.get_snapshot(), encounter.version) == (encounter_snapshot, version)


def test_a_volley_reports_the_probability_of_at_least_one_occurrence():
    guns = [{**GUN, "name": name} for name in "xyz"]
    result = odds(
        create_encounter_with_sides("swn", [create_mech_sheet("A", *guns)], [create_mech_sheet("B")]),
        create_attack_command("A", "B", *"xyz"),
    )
    assert result.method == "exact"
    assert result.hit == pytest.approx(1 - 0.45**3)
    assert result.critical == pytest.approx(1 - 0.95**3)
    assert result.outcomes["Critical hit: Locomotion"] == pytest.approx(1 - (1 - 0.05 * 0.7 / 6) ** 3)


def test_cargo_at_risk_is_reported():
    result = odds(create_encounter_with_sides("swn", ["Raider"]), create_hit_command("Raider", "10"))
    assert result.outcomes == {"Losing the loot sack": 0.75}


def test_a_preselected_row_has_probability_one_even_in_a_nested_table():
    choose = {"critical": "pilot", "pilot": "direct"}
    encounter = create_encounter_with_sides(
        "swn", [create_mech_sheet("B", pilot={"hp": 6, "saves": {"luck": 30}})]
    )
    for budget in (1000, 0):
        result = odds(encounter, create_hit_command("B", "1", critical=True), choose=choose, budget=budget)
        assert result.outcomes == {"Critical hit: Pilot": 1, "Pilot: Direct hit": 1}
        assert result.pilot_killed == pytest.approx(1 / 6, abs=result.margin + 1e-12)


def test_choices_are_named_and_can_be_made():
    encounter = create_encounter_with_sides("ddp", ["Rampart"], ["Deacon"])
    attack_command = create_attack_command("Rampart", "Deacon", "railgun")
    undefended, dodging = (
        odds(encounter, attack_command),
        odds(encounter, attack_command, choose={"defend": "dodge", "leg-lost": "1"}),
    )
    assert "Defence: none (choice `defend`)." in undefended.assumptions
    assert "Defence: dodge (choice `defend`)." in dodging.assumptions
    assert any("'leg-lost' cannot come up" in line for line in dodging.assumptions)
    assert dodging.hit == odds(encounter, {**attack_command, "defend": "dodge"}).hit < undefended.hit
    with pytest.raises(Refusal, match="no option 'duck'"):
        odds(encounter, attack_command, choose={"defend": "duck"})


def test_a_transfer_is_clamped_to_the_rolled_damage():
    result = odds(
        create_encounter_with_sides("d20", ["Bastion"]),
        create_hit_command("Bastion", "1d4+10"),
        choose={"transfer": "2"},
    )
    assert (result.damage, result.pilot_hurt) == ({0: 0.5, 1: 0.25, 2: 0.25}, 1)


def test_a_bystander_in_a_blast_changes_nothing_for_the_target():
    encounter = create_encounter_with_sides("ddp", ["Kestrel"], ["Runabout"])
    without_bystander, with_bystander = (
        odds(encounter, create_hit_command("Kestrel", "200"), choose=c) for c in ({}, {"bystanders": "run"})
    )
    assert with_bystander.damage == pytest.approx(without_bystander.damage)


def test_a_collision_reports_both_parties():
    result = odds(
        create_encounter_with_sides("d20", ["Tick"], ["Lamprey"]),
        {"command": "collide", "first": "Tick", "target": "Lamprey"},
    )
    assert [result.unit, *(other.unit for other in result.others)] == ["Lamprey", "Tick"]


@pytest.mark.parametrize("budget", [300_000, 0])
@pytest.mark.parametrize("choose", [{}, {"system": "engine"}])
def test_collision_critical_odds_count_only_the_target(budget, choose):
    low_hp_sheet, high_hp_sheet = (
        {"name": n, "size": "large", "hp": hp, "speed": "all-out"} for n, hp in (("A", 90), ("B", 9000))
    )
    collision = {"command": "collide", "first": "A", "target": "B"}
    result = odds(
        create_encounter_with_sides("d20", [low_hp_sheet], [high_hp_sheet]),
        collision,
        budget=budget,
        choose=choose,
    )
    assert result.critical == 0 < result.others[0].outcomes["System damage: Engine"]


def test_a_collision_of_two_large_crewed_units_is_exact():
    collision = {"command": "collide", "first": "Bastion", "target": "Bastion 2", "mph": [60, 60]}
    assert odds(create_encounter_with_sides("d20", ["Bastion", "Bastion"]), collision).method == "exact"


def test_odds_over_budget_are_sampled_and_report_their_error():
    encounter, attack_command = (
        create_encounter_with_sides("swn", ["Halberd"], ["Raider"]),
        create_attack_command("Halberd", "Raider"),
    )
    result = odds(encounter, attack_command, budget=5)
    assert (result.method, result.runs) == ("sampled", 2000)
    assert result.intervals["hit"][0] < result.hit < result.intervals["hit"][1] < result.hit + result.margin
    assert result == odds(encounter, attack_command, budget=5)


def test_dice_too_large_for_exact_odds_are_sampled():
    result = odds(
        create_encounter_with_sides("swn", [create_mech_sheet("B")]),
        create_hit_command("B", "100d100kh50"),
        budget=2000,
    )
    assert (result.method, result.disabled) == ("sampled", 1)


def test_a_recursive_table_is_sampled():
    rows = [
        {"roll": 1, "label": "Again", "table": "critical"},
        {"roll": 2, "label": "Out", "effect": "comms"},
    ]
    unit = create_mech_sheet(
        "B", tables={"critical": {"die": "1d2", "rows": rows}}, pilot={"saves": {"luck": 30}}
    )
    result = odds(
        create_encounter_with_sides("swn", [unit]), create_hit_command("B", "1", critical=True), budget=2000
    )
    assert (result.method, result.outcomes["Critical hit: Out"]) == ("sampled", 1)


@pytest.mark.parametrize(
    ("command", "message"),
    [({"command": "next"}, "has no odds"), (create_attack_command("Raider", "Raider"), "itself")],
)
def test_a_command_without_odds_is_refused(command, message):
    with pytest.raises(Refusal, match=message):
        odds(create_encounter_with_sides("swn", ["Raider"]), command)


def test_the_confidence_interval_is_the_wilson_interval():
    assert compute_wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert compute_wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_only_exact_0_and_1_are_formatted_as_0_and_100_percent():
    assert [format_percent(p) for p in (0, 1e-9, 0.004, 0.45, 0.9999, 1)] == [
        "0%",
        "<0.01%",
        "0.40%",
        "45.0%",
        ">99.9%",
        "100%",
    ]
