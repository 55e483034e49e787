"""People and vehicles (H1), escape and boarding (H2), and healing (H3)."""

import pytest
from rules.swn.factories import BLADE, LIGHT, PILOT, SUIT, apply_critical, create_duel, create_pilot_fields
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal
from wreckoner.engine.people import find_controlled_unit

RIFLE = {"name": "rifle", "damage": "1d12"}
LAUNCHER = {"name": "launcher", "damage": "3d10", "heavy": True}
PERSON = {"class": "person", "hp": 12, "ac": 7, "weapons": [RIFLE, LAUNCHER, BLADE]}
BO = create_pilot_fields(name="Bo")


def create_skirmish(**changes):
    return ScriptedEncounter("swn", P=PERSON | changes, Q=PERSON, M=LIGHT)


def test_h1_a_person_has_one_pool_of_hp_and_moves_5_hexes():
    scenario = create_skirmish()
    scenario.hit("P", 5)
    person = scenario["P"]
    assert (person.is_person, person.shape, person.move_hexes, person.run_hexes) == (True, "person", 5, 10)
    assert (person.hp, person.pilot.hp, len(person.gauges)) == (7, 7, 1)


def test_h1_a_persons_weapon_is_small_arms_unless_heavy_and_does_not_cool():
    scenario = create_skirmish()
    scenario.attack("P", "M", [19, 12])
    assert scenario["M"].hp == 60
    scenario.attack("P", "M", [19, 20], weapon="launcher")
    assert (scenario["M"].hp, scenario["P"].weapons["launcher"].usable) == (48, True)


def test_h1_a_person_takes_no_critical_and_no_save_at_0_hp():
    scenario = create_skirmish()
    assert not scenario.attack("P", "Q", [20, 4]).critical
    scenario.hit("Q", 99, critical=True)
    assert (scenario["Q"].state, scenario["Q"].can_act, scenario["Q"].effects) == ("disabled", False, [])


def test_h1_a_person_adds_strength_to_melee_damage_and_no_exosuit_to_ac():
    scenario = create_skirmish(pilot={"str_mod": 1, "skills": {"exosuit": 2}})
    scenario.attack("P", "Q", [15, 4], weapon="blade")
    assert (scenario["Q"].hp, scenario["P"].ac) == (7, 7)


def test_h1_a_vehicle_is_a_light_mech_with_the_books_hp_and_a_drive():
    scenario = create_duel(b_changes={"class": "vehicle"})
    scenario.hit("B", 20, small_arms=True)
    apply_critical(scenario, 3)
    vehicle = scenario["B"]
    assert (vehicle.hp, vehicle.speed, vehicle.shape) == (29, 3, "vehicle")
    assert vehicle.effects[0].label == "Drive damaged"


def test_h2_a_pilot_escapes_with_the_same_wounds_side_and_id():
    scenario = create_duel()
    apply_critical(scenario, 6, 3, 4)
    pilot_id = scenario["B"].pilot_id
    scenario.do("escape", target="B")
    person = scenario["Ash"]
    assert (person.hp, person.max_hp, person.side, person.ac) == (16, 20, "B", 9)
    assert (person.id, person.origin_id) == (pilot_id, scenario["B"].id)
    assert scenario.get_effect_kinds("Ash") == ["suit-torn"]
    assert (scenario["B"].can_act, scenario["B"].pilot_id) == (False, "")


def test_h2_an_empty_machine_fails_its_saves_and_has_no_pilot_to_harm():
    scenario = create_duel()
    scenario.do("escape", target="B")
    scenario.hit("B", 99, [6, 4], critical=True)
    assert (scenario["B"].state, scenario["Ash"].hp) == ("disabled", 20)
    with pytest.raises(Refusal, match="Ash is out of B"):
        scenario.hit("B", 1, who="pilot")


def test_h2_boarding_reverses_an_escape():
    scenario = create_duel()
    pilot_id = scenario["A"].pilot_id
    scenario.do("escape", target="A")
    scenario.hit("Ash", 6)
    scenario.do("board", person="Ash", target="A")
    assert list(scenario.encounter.status().units) == ["A", "B"]
    assert (scenario["A"].pilot.hp, scenario["A"].can_act, scenario["A"].pilot_id) == (14, True, pilot_id)


def test_h2_a_person_captures_an_empty_machine_and_keeps_their_own_weapons():
    scenario = create_skirmish(weapons=[RIFLE | {"ammo": 5}])
    person_id = scenario["P"].id
    scenario.attack("P", "Q", [1])
    scenario.do("escape", target="M")
    scenario.do("board", person="P", target="M")
    assert (scenario["M"].side, scenario["M"].pilot.name, scenario["M"].pilot.max_hp) == ("P", "P", 12)
    scenario.do("escape", target="M")
    assert (scenario["P"].id, scenario["P"].ac, scenario["P"].weapons["rifle"].ammo) == (person_id, 7, 4)


def test_h2_a_link_is_bound_to_the_pilot_and_never_transfers_to_a_captor():
    scenario = create_duel(b_changes=BO)
    machine_id = scenario["A"].id

    def get_linked_name():
        unit = find_controlled_unit(scenario.encounter.status().units.values(), machine_id)
        return unit and unit.name

    scenario.do("escape", target="A")
    assert get_linked_name() == "Ash"
    scenario.do("escape", target="B")
    scenario.do("board", person="Ash", target="B")
    scenario.do("board", person="Bo", target="A")
    assert get_linked_name() == "B"
    scenario.do("remove", target="B")
    assert get_linked_name() is None


def test_h2_two_pilots_of_one_name_get_distinct_units():
    scenario = create_duel()
    scenario.do("escape", target="A")
    scenario.do("escape", target="B")
    assert scenario["B Ash"].id != scenario["Ash"].id


def test_s2_only_its_own_pilot_boards_a_suit():
    scenario = create_duel(SUIT, BO)
    scenario.do("escape", target="A")
    scenario.do("escape", target="B")
    with pytest.raises(Refusal, match="fitted to one pilot"):
        scenario.do("board", person="Bo", target="A")
    scenario.do("board", person="Ash", target="A")
    assert scenario["A"].can_act


@pytest.mark.parametrize(
    ("command", "fields", "code"),
    [
        ("escape", {"target": "A"}, "not_aboard"),
        ("escape", {"target": "A", "who": ["Ash"]}, "not_aboard"),
        ("escape", {"target": "Ash"}, "on_foot"),
        ("board", {"person": "B", "target": "A"}, "not_a_person"),
        ("board", {"person": "Ash", "target": "B"}, "hostile_machine"),
        ("effect-clear", {"target": "A", "effect": "escaped"}, "person_is_unit"),
        ("heal", {"target": "Ash", "amount": 1}, "not_wounded"),
        ("repair", {"target": "Ash", "skill": 1}, "person_not_repairable"),
    ],
)
def test_h2_an_impossible_command_after_an_escape_is_refused(command, fields, code):
    scenario = create_duel(b_changes=BO)
    scenario.do("escape", target="A")
    with pytest.raises(Refusal) as refusal:
        scenario.do(command, **fields)
    assert refusal.value.code == code


def test_h2_a_new_pilot_in_an_empty_machine_is_another_person():
    scenario = create_duel()
    scenario.do("escape", target="A")
    scenario.do("refit", target="A", pilot=PILOT)
    assert scenario["A"].can_act and scenario["A"].pilot_id != scenario["Ash"].id


def test_h3_heal_finds_a_pilot_by_name_and_stops_at_full_hp():
    scenario = create_duel(b_changes=BO)
    scenario.set("B", pilot__hp=0)
    scenario.do("heal", [3], target="Bo", amount="1d6+2")
    assert (scenario["B"].pilot.hp, scenario["B"].can_act) == (5, True)
    scenario.do("heal", target="B", amount=99)
    assert scenario["B"].pilot.hp == 20


def test_h3_each_whole_day_of_rest_heals_a_tenth_and_at_least_1():
    scenario = create_skirmish(hp=5)
    scenario.set("M", pilot__hp=3)
    scenario.set("P", hp=1)
    scenario.set("Q", hp=0)
    scenario.wait("23 hours")
    assert scenario["M"].pilot.hp == 3
    scenario.wait("25 hours")
    assert (scenario["M"].pilot.hp, scenario["P"].hp, scenario["Q"].hp) == (7, 3, 0)


def test_h3_a_new_wound_restarts_the_day_of_rest():
    scenario = create_skirmish()
    scenario.hit("P", 2)
    scenario.wait("23 hours")
    scenario.hit("P", 2)
    scenario.wait("2 hours")
    assert scenario["P"].hp == 8


def test_h3_corrected_stats_change_attacks_and_survive_an_escape():
    scenario = create_duel()
    scenario.set("A", pilot__attack=4, gunnery=3, pilot__max_hp=30, pilot__hp=25, evasion=10)
    assert scenario["A"].weapons["laser"].to_hit == 8
    scenario.do("escape", target="A")
    assert (scenario["Ash"].hp, scenario["Ash"].max_hp) == (25, 30)
    scenario.set("Ash", max_hp=9)
    assert (scenario["Ash"].hp, scenario["Ash"].max_hp) == (9, 9)
