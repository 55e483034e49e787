import pytest
from rules.swn.factories import (
    BLADE,
    LASER,
    RIFLE,
    ROCKETS,
    SUIT,
    apply_critical,
    create_duel,
    create_pilot_fields,
)

from wreckoner import Refusal


def test_s15_a_critical_that_deals_no_damage_removes_one_armor():
    scenario = create_duel()
    scenario.attack("A", "B", [20, 4])
    assert (scenario["B"].hp, scenario["B"].armor) == (60, 7)


def test_s15_a_critical_has_no_effect_on_an_immune_target():
    scenario = create_duel()
    scenario.hit("B", 30, small_arms=True, critical=True)
    assert scenario.get_effect_kinds("B") == []


@pytest.mark.parametrize(
    ("type", "save"), [("projectile", 12), ("psitech", 15), ("explosive", 14), ("energy", 16), ("other", 13)]
)
def test_s16_the_damage_type_picks_the_save(type, save):
    scenario = create_duel()
    scenario.hit("B", 9, [save], critical=True, type=type)
    assert scenario.get_effect_kinds("B") == []
    scenario.hit("B", 9, [save - 1, 5, 3], critical=True, type=type)
    assert scenario.get_effect_kinds("B") == ["comms-down"]


def test_s17_each_armour_result_after_the_first_worsens_ac():
    scenario = create_duel()
    scenario.hit("B", 1, critical=True)
    armor_and_ac = []
    for armor_loss in (3, 2, 4):
        apply_critical(scenario, 1, armor_loss)
        armor_and_ac.append((scenario["B"].armor, scenario["B"].ac))
    assert armor_and_ac == [(4, 4), (2, 5), (0, 6)]


def test_s18_a_weapon_is_damaged_then_disabled_then_destroyed_then_skipped():
    scenario = create_duel()
    apply_critical(scenario, 2, 1)
    assert not scenario.attack("B", "A", [13], force=True).hit
    assert scenario.attack("B", "A", [14, 15], weapon="laser", force=True).damage == {"A": 8}
    for condition in ("disabled", "destroyed"):
        apply_critical(scenario, 2, 1)
        assert scenario["B"].weapons["laser"].condition == condition
    apply_critical(scenario, 2)
    assert scenario["B"].weapons["blade"].condition == "damaged"


def test_s19_legs_lose_a_point_of_speed_down_to_1():
    scenario = create_duel(b_changes={"speed": 2})
    apply_critical(scenario, 3)
    assert "No effect" in str(apply_critical(scenario, 3))
    assert (scenario["B"].speed, scenario["B"].move_hexes) == (1, 2)


def test_s19_a_pod_is_halved_then_disabled_then_destroyed():
    scenario = create_duel(b_changes={"locomotion": [{"name": "pods", "speed": 7}]})
    for state in [("damaged", 3.5, 8), ("disabled", 0, 0), ("destroyed", 0, 0)]:
        apply_critical(scenario, 3, 2)
        assert tuple(scenario["B"].locomotion["pods"].values()) == state
    apply_critical(scenario, 3)
    assert scenario["B"].speed == 3


def test_s20_lost_actions_accumulate_and_each_turn_consumes_one():
    scenario = create_duel()
    apply_critical(scenario, 4, 1)
    apply_critical(scenario, 4, 1)
    with pytest.raises(Refusal, match="lost this action"):
        scenario.attack("B", "A")
    for remaining_count in (2, 1, 1, 0):
        scenario.do("next")
        assert scenario["B"].lost_actions == remaining_count


def test_s20_inert_ammunition_is_cut_to_one_shot():
    scenario = create_duel(
        b_changes={"weapons": [LASER, {"name": "cannon", "damage": "2d8", "type": "projectile"}]}
    )
    apply_critical(scenario, 4, 2)
    assert (scenario["B"].weapons["cannon"].ammo, scenario["B"].weapons["laser"].ammo, scenario["B"].hp) == (
        1,
        None,
        59,
    )


@pytest.mark.parametrize(("ammo", "expected_remaining"), [(4, 1), (None, 1), (1, 0)])
def test_s20_explosive_ammunition_hits_its_own_mech(ammo, expected_remaining):
    scenario = create_duel(b_changes={"weapons": [ROCKETS | {"ammo": ammo}]})
    apply_critical(scenario, 4, 2, 20)
    assert (scenario["B"].hp, scenario["B"].weapons["rockets"].ammo) == (42, expected_remaining)


def test_s20_mounted_energy_weapons_drop_a_die_size_down_to_d4():
    scenario = create_duel(b_changes=SUIT | {"weapons": [LASER | {"damage": "3d8+1"}, RIFLE, BLADE]})
    for dice in ("3d6+1", "3d4+1", "3d4+1"):
        apply_critical(scenario, 4, 3)
        assert [weapon.damage for weapon in scenario["B"].weapons.values()] == [dice, "1d10", "2d6"]
    assert scenario.get_effect_kinds("B") == ["power-drain"] * 2


def test_s20_the_gm_selects_the_system_to_disable_or_an_action_is_lost():
    systems = [
        {"name": name, "power": power} for name, power in [("lamp", 1), ("ecm", 2), ("field", 5), ("mast", 3)]
    ]
    scenario = create_duel(b_changes={"systems": systems})
    with pytest.raises(Refusal, match="no option 'lamp'"):
        apply_critical(scenario, 4, 4, choose={"system": "lamp"})
    apply_critical(scenario, 4, 4, choose={"system": "ecm"})
    for _ in range(3):
        apply_critical(scenario, 4, 4)
    assert [effect.part or effect.kind for effect in scenario["B"].effects] == [
        "ecm",
        "field",
        "mast",
        "lost-action",
    ]


def test_s21_lost_sight_is_minus_2_once_unless_other_sensors_work():
    scenario = create_duel(b_changes={"systems": [{"name": "radar", "power": 2, "sensor": True}]})
    apply_critical(scenario, 5, 1)
    apply_critical(scenario, 5, 1)
    assert scenario["B"].weapons["blade"].to_hit == 5
    apply_critical(scenario, 4, 4)
    assert scenario["B"].weapons["blade"].to_hit == 3


def test_s21_lost_targeting_penalizes_long_range_and_blocks_guided_weapons():
    scenario = create_duel(b_changes={"weapons": [LASER, ROCKETS | {"needs_targeting": True}]})
    apply_critical(scenario, 5, 2)
    assert not scenario["B"].weapons["rockets"].usable
    assert not scenario.attack("B", "A", [15], range=600).hit
    assert scenario.attack("B", "A", [12, 10], weapon="laser", force=True).hit


def test_s21_criticals_disable_comms_and_ecm():
    scenario = create_duel()
    apply_critical(scenario, 5, 3)
    apply_critical(scenario, 5, 4)
    assert scenario.get_effect_kinds("B") == ["comms-down", "ecm-down"]


def test_s22_a_random_piece_of_equipment_is_destroyed():
    scenario = create_duel(b_changes={"equipment": ["medkit", "radio"]})
    for dice in ([2], [], []):
        apply_critical(scenario, 6, 1, *dice)
    assert [effect.part for effect in scenario["B"].effects] == ["radio", "medkit"]


def test_s22_life_support_depletes_only_in_a_hostile_environment():
    scenario = create_duel()
    apply_critical(scenario, 6, 2, 3)
    scenario.wait("1 hour")
    assert scenario["B"].forecasts == ["life support fails in 3 minutes of hostile surroundings"]
    scenario.do("scene", values={"hostile": "yes"})
    scenario.wait("29 rounds")
    assert scenario["B"].forecasts == ["life support fails in 1 round"]
    scenario.wait("1 round")
    assert scenario.get_effect_kinds("B") == ["life-support-failed"]


def test_s22_a_tear_damages_the_pilot_and_applies_suit_torn():
    scenario = create_duel()
    apply_critical(scenario, 6, 3, 4)
    assert (scenario["B"].pilot.hp, scenario.get_effect_kinds("B")) == (16, ["suit-torn"])


def test_s22_the_pilot_takes_a_d6_for_each_damage_die():
    assert create_duel().attack("A", "B", [20, 15, 3, 6, 4, 17]).rolls[-1].dice == "3d6"
    scenario = create_duel()
    assert apply_critical(scenario, 6, 4, 6).rolls[-1].dice == "1d6"
    assert (scenario["B"].pilot.hp, scenario["B"].hp) == (14, 59)


@pytest.mark.parametrize(("save", "expected_remaining"), [(12, 5), (11, 0)])
def test_s23_the_pilot_of_a_disabled_mech_keeps_a_quarter_of_hp_or_zero(save, expected_remaining):
    scenario = create_duel(b_changes=create_pilot_fields(hp=17))
    scenario.hit("B", 100, [save])
    scenario.hit("B", 100)
    assert (scenario["B"].hp, scenario["B"].state, scenario["B"].pilot.hp) == (
        0,
        "disabled",
        expected_remaining,
    )
    assert not any(weapon.usable for weapon in scenario["B"].weapons.values())


def test_s23_the_critical_is_resolved_before_the_pilots_save():
    scenario = create_duel()
    scenario.hit("B", 100, [1, 6, 3, 4, 20], critical=True)
    assert scenario["B"].pilot.hp == 4


def test_s23_a_pilot_at_0_cannot_act():
    scenario = create_duel(b_changes=create_pilot_fields(hp=3))
    apply_critical(scenario, 6, 4, 6)
    assert (scenario["B"].pilot.hp, scenario["B"].state, scenario["B"].can_act) == (0, "operational", False)
