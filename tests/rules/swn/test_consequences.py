"""Blasts (A1), part mods (A2), reach, S29 to S32, and the effect of every table row on a later command."""

import pytest
from rules.swn.factories import (
    BLADE,
    LASER,
    LIGHT,
    RIFLE,
    ROCKETS,
    SUIT,
    apply_critical,
    create_duel,
    create_pilot_fields,
)
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal
from wreckoner.engine.game import Estimate
from wreckoner.engine.repair_estimate import estimate_repairs

MORTAR = {"name": "mortar", "damage": "6d8", "type": "explosive", "ammo": 4, "blast": 6}
SEEKER = {"name": "seeker", "damage": "3d8", "needs_targeting": True}
JAMMER = {"name": "jammer", "power": 2, "ecm": True}
FIELD = {"name": "field", "power": 3, "mods": {"armor": 5}}
SCOPE = {"name": "scope", "mods": {"to_hit": 1}}
PISTOL = {"name": "pistol", "damage": "1d6"}


def create_barrage(rulings=None):
    return ScriptedEncounter(
        "swn", rulings, A=LIGHT | {"weapons": [LASER, MORTAR]}, B=LIGHT, C=LIGHT, D=LIGHT
    )


def test_a1_secondary_targets_take_half_damage_before_armor_or_zero_on_an_evasion_save():
    scenario = create_barrage()
    scenario.attack("A", "B", [12, 39, 13, 14], also=["C", "D"])
    assert ([scenario[name].hp for name in "BCD"], scenario["A"].weapons["mortar"].ammo) == ([28, 48, 60], 3)


def test_a1_only_the_target_takes_the_critical():
    scenario = create_barrage({"splash": 100})
    scenario.attack("A", "B", [20, 19, 1, 5, 3, 1], also=["C"])
    assert (scenario.get_effect_kinds("B"), scenario["C"].effects, scenario["C"].hp) == (
        ["comms-down"],
        [],
        48,
    )


def test_a1_a_miss_damages_no_unit():
    assert create_barrage().attack("A", "B", [2], also=["C"]).damage == {}


@pytest.mark.parametrize(
    ("fields", "code"), [({"weapon": "laser", "also": "C"}, "no_blast"), ({"also": "B"}, "target_in_blast")]
)
def test_a1_victims_need_a_blast_weapon_and_exclude_the_target(fields, code):
    with pytest.raises(Refusal) as refusal:
        create_barrage().attack("A", "B", **fields)
    assert refusal.value.code == code


def test_a2_an_unknown_mod_is_refused():
    with pytest.raises(Refusal, match="no stat 'armr'"):
        create_duel({"systems": [{"name": "field", "mods": {"armr": 1}}]})


def test_melee_reaches_one_hex_or_the_end_of_a_charge():
    scenario = create_duel({"weapons": [BLADE, LASER]})
    scenario.attack("A", "B", [1], weapon="blade", range=2)
    scenario.attack("A", "B", [1], charge=True, range=42)
    for fields in ({"range": 3}, {"range": 43, "charge": True}):
        with pytest.raises(Refusal, match="reaches only"):
            scenario.attack("A", "B", weapon="blade", **fields)
    scenario.attack("A", "B", [1], range=300)
    assert not scenario["A"].weapons["laser"].usable


def create_failed_life_support(rulings=None, **pilot_changes):
    scenario = create_duel(b_changes=create_pilot_fields(**pilot_changes), rulings=rulings)
    scenario.do("scene", values={"hostile": "yes"})
    apply_critical(scenario, 6, 2, 1)
    scenario.wait("1 minute")
    return scenario


def test_s29_an_intact_suit_lasts_6_hours_and_then_the_pilot_takes_1d6_a_round():
    scenario = create_failed_life_support()
    scenario.wait("6 hours")
    scenario.wait("2 rounds", [3, 4])
    assert scenario["B"].pilot.hp == 13


def test_s29_a_torn_suit_gives_no_air_even_after_an_escape():
    scenario = create_failed_life_support()
    apply_critical(scenario, 6, 3, 1)
    scenario.wait("1 round", [4])
    scenario.do("escape", target="B")
    scenario.wait("1 round", [5])
    assert scenario["Ash"].hp == 10


def test_s29_harm_stops_outside_hostile_surroundings_or_by_ruling():
    scenario = create_failed_life_support(wears="none")
    scenario.do("scene", values={"hostile": "no"})
    assert scenario.wait("1 hour").rolls == []
    assert create_failed_life_support({"exposure": "none"}, wears="none").wait("1 hour").rolls == []


def test_s30_ecm_gives_minus_2_only_to_weapons_that_need_targeting():
    scenario = create_duel({"weapons": [SEEKER, LASER]}, {"systems": [JAMMER]})
    assert not scenario.attack("A", "B", [13], weapon="seeker").hit
    assert scenario.attack("A", "B", [12, 3], weapon="laser").hit


def test_s31_status_shows_power_and_mass_used():
    mech = create_duel({"systems": [FIELD | {"mass": 11}], "weapons": [LASER | {"power": 4}]})["A"]
    assert [figure.value for figure in mech.figures[-2:]] == ["7 of 20 used", "11 of 10 used, 1 over"]


@pytest.mark.parametrize(("roll", "expected_name"), [(6, "rifle"), (7, "pistol")])
def test_s32_a_sidearm_swap_spends_the_action_and_needs_8_on_2d6_plus_dex(roll, expected_name):
    scenario = create_duel(SUIT | {"weapons": [RIFLE]} | create_pilot_fields(dex_mod=1))
    scenario.do("refit", [roll], target="A", sidearm=PISTOL)
    assert (list(scenario["A"].weapons), scenario["A"].actions_spent) == ([expected_name], 1)


def test_refit_checks_damage_notation_as_a_sheet_does():
    with pytest.raises(Refusal, match="is a range"):
        create_duel(SUIT).do("refit", target="A", sidearm=PISTOL | {"damage": "12-2"}, when="downtime")


def test_a_repair_estimate_bounds_the_cost_and_lists_parts_to_replace():
    scenario = create_duel(b_changes={"equipment": [SCOPE]})
    apply_critical(scenario, 5, 3)
    apply_critical(scenario, 6, 1)
    state = scenario.encounter.world()
    estimate = estimate_repairs(state, state.units[1], {"skill": 1})
    assert (estimate.total.hours, estimate.total.credits) == (
        Estimate(13, 13, 13),
        Estimate(3000, 4500, 6000),
    )
    assert [job.replace for job in estimate.jobs] == ["", "", "scope"]
    refused = estimate_repairs(state, state.units[1], {"skill": 1, "facility": "toolkit"})
    assert refused.total.refusal.code == "facility_too_small"
    result = scenario.do("repair", [4], target="B", skill=1)
    assert (result.hours, result.credits, result.outcome) == (13, 6000, "success")


def probe_attack(attacker, target, dice, **fields):
    """Return a probe function that returns an attack's damage, or "refused" if the attack is refused."""

    def run_attack_probe(scenario):
        try:
            return scenario.encounter.attack(attacker, target, dice=dice, **fields).damage.get(target, 0)
        except Refusal as refusal:
            assert refusal.code in ("attacker_blocked", "attack_blocked")
            return "refused"

    return run_attack_probe


def probe_hit(attacker, target, roll, **fields):
    return lambda scenario: scenario.encounter.attack(attacker, target, dice=[roll], **fields).hit


def probe_initiative(scenario):
    scenario.do("initiative", [8, 4])
    return scenario["B"].initiative


def probe_second_shot(scenario):
    scenario.attack("B", "A", [1], weapon="rockets")
    scenario.wait("2 rounds")
    return probe_attack("B", "A", [1], weapon="rockets")(scenario)


def probe_vacuum(scenario):
    scenario.do("scene", values={"hostile": "yes"})
    scenario.encounter.do("wait", time="7 hours")
    return scenario["B"].can_act


def probe_pilot_hit(scenario):
    scenario.hit("B", 17, who="pilot")
    return scenario["B"].can_act


ROWS = {
    "armour": ([1, 3], {}, probe_attack("A", "B", [12, 20]), 15, 18),
    "weapon": ([2, 1], {}, probe_attack("B", "A", [14, 20]), 15, 13),
    "locomotion": ([3], {}, probe_attack("B", "A", [1], charge=True, range=42), 0, "refused"),
    "power fluctuates": ([4, 1], {}, probe_attack("B", "A", [1]), 0, "refused"),
    "ammunition": ([4, 2, 3], {"weapons": [ROCKETS]}, probe_second_shot, 0, "refused"),
    "power drains": (
        [4, 3],
        {},
        lambda scenario: scenario.attack("B", "A", [12, 9]).rolls[1].dice,
        "3d8",
        "3d6",
    ),
    "power severed": ([4, 4], {"systems": [FIELD]}, probe_attack("A", "B", [12, 20]), 10, 15),
    "sensors": ([5, 1], {}, probe_hit("B", "A", 12), True, False),
    "targeting": ([5, 2], {"weapons": [SEEKER]}, probe_attack("B", "A", [1]), 0, "refused"),
    "comms": ([5, 3], {}, probe_initiative, 4, 2),
    "ecm": ([5, 4], {"systems": [JAMMER]}, probe_hit("A", "B", 12, weapon="seeker"), False, True),
    "equipment": ([6, 1], {"equipment": [SCOPE]}, probe_hit("B", "A", 11), True, False),
    "life support": ([6, 2, 1], {}, probe_vacuum, True, False),
    "suit tear": ([6, 3, 3], {}, probe_pilot_hit, True, False),
    "direct hit": ([6, 4, 3], {}, probe_pilot_hit, True, False),
}


@pytest.mark.parametrize(("dice", "changes", "probe", "before", "after"), ROWS.values(), ids=ROWS)
def test_each_table_row_changes_a_later_command(dice, changes, probe, before, after):
    intact, damaged = (create_duel({"weapons": [LASER, SEEKER]}, changes) for _ in range(2))
    apply_critical(damaged, *dice)
    assert (probe(intact), probe(damaged)) == (before, after)
