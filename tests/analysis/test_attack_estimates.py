import pytest
from support.encounter_factories import create_attack_command, create_encounter_with_sides, create_mech_sheet

from wreckoner import Refusal, odds, rules
from wreckoner.encounter import executor
from wreckoner.engine.enumeration.estimates import AttackEstimator
from wreckoner.engine.resources import load_samples


def estimate_attack(estimator, command):
    return estimator.estimate_attack(executor.parse_command(estimator.state.game, command))


@pytest.mark.parametrize(
    ("game", "attacker", "target", "weapon", "options"),
    [
        ("swn", "Halberd", "Raider", "laser", {"range": 700, "cover": 2}),
        ("swn", "Halberd", "Raider", "glaive", {"from": "behind"}),
        ("d20", "Bastion", "Lamprey", "siege cannon", {"range": 700}),
        ("ddp", "Rampart", "Deacon", "maul", {}),
        ("ddp", "Rampart", "Strider", "railgun", {"at": "turret"}),
    ],
)
def test_an_estimate_is_the_odds_less_the_small_damage_from_tables(game, attacker, target, weapon, options):
    encounter = create_encounter_with_sides(game, [attacker], [target])
    state, command = encounter.world(), create_attack_command(attacker, target, weapon, **options)
    states_before = [unit.dump_state() for unit in state.units]
    estimate, expected = estimate_attack(AttackEstimator(state), command), odds(encounter, command)
    assert estimate.hit == pytest.approx(expected.hit)
    assert expected.mean_damage * 0.98 < estimate.mean_damage <= expected.mean_damage + 1e-9
    assert [unit.dump_state() for unit in state.units] == states_before


def test_distances_in_one_range_band_share_an_estimate():
    estimator = AttackEstimator(create_encounter_with_sides("swn", ["Halberd"], ["Raider"]).world())
    near, middle, far = (
        estimate_attack(estimator, create_attack_command("Halberd", "Raider", "laser", range=metres))
        for metres in (10, 600, 601)
    )
    assert near is middle
    assert (near.hit, far.hit) == pytest.approx((0.65, 0.55))
    with pytest.raises(Refusal, match="reaches only"):
        estimate_attack(estimator, create_attack_command("Halberd", "Raider", "laser", range=5000))


def test_an_estimate_depends_on_the_targets_hit_points():
    state = create_encounter_with_sides("swn", ["Halberd"], ["Raider"]).world()
    estimator, command = AttackEstimator(state), create_attack_command("Halberd", "Raider", "laser")
    estimate_attack(estimator, command)
    next(unit for unit in state.units if unit.name == "Raider").hp = 1
    assert estimate_attack(estimator, command).mean_damage == pytest.approx(0.65)


def test_a_volley_adds_the_damage_of_its_weapons():
    guns = [{"name": name, "damage": "10"} for name in "xy"]
    encounter = create_encounter_with_sides("swn", [create_mech_sheet("A", *guns)], [create_mech_sheet("B")])
    estimate = estimate_attack(AttackEstimator(encounter.world()), create_attack_command("A", "B", *"xy"))
    assert (estimate.hit, estimate.mean_damage) == pytest.approx((1 - 0.45**2, 11))


def test_dice_too_large_to_enumerate_count_as_their_midpoint():
    gun = {"name": "gun", "damage": "100d100kh50"}
    sheets = [create_mech_sheet("A", gun)], [create_mech_sheet("B", hp=9000)]
    estimator = AttackEstimator(create_encounter_with_sides("swn", *sheets).world())
    assert estimate_attack(estimator, create_attack_command("A", "B")).mean_damage == pytest.approx(
        0.55 * 2525
    )


@pytest.mark.parametrize("game", rules.list_game_ids())
def test_a_shared_cache_gives_the_same_estimates_as_a_new_one(game):
    names = [name for name, sheet in load_samples(rules.load_game(game)).items() if sheet.weapons][:3]
    state = create_encounter_with_sides(game, names).world()
    estimator = AttackEstimator(state)
    for attacker, target in zip(names, [*names[1:], names[0]], strict=True):
        for options in ({}, {"cover": 2}, {"range": 90}, {"mod": -2}, {"mod": 30}):
            command = create_attack_command(attacker, target, force=True, **options)
            cached, uncached = (
                estimate_attack(attack_estimator, command)
                for attack_estimator in (estimator, AttackEstimator(state))
            )
            assert (cached.hit, cached.mean_damage) == (uncached.hit, uncached.mean_damage)
