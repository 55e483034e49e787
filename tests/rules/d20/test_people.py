"""H1 to H3 in d20: person units, escaping, boarding and healing."""

import pytest
from rules.d20.factories import (
    BO,
    PERSON,
    PILOT,
    SUIT,
    TANK,
    apply_system_hit,
    create_duel,
    create_single_unit,
)
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal


def create_mixed_encounter(**changes):
    """Return an encounter with a person, A, and a tank with `changes`, B, on one side."""
    scenario = ScriptedEncounter("d20", A=PERSON, B=TANK | changes)
    scenario.set("A", side="B")
    return scenario


@pytest.mark.parametrize("damage_type", ["fire", "cold", "subdual", "explosion"])
def test_h1_a_person_takes_damage_less_armour_and_no_rule_for_machines(damage_type):
    scenario = ScriptedEncounter("d20", A=PERSON | {"armor": 2})
    scenario.hit("A", 17, type=damage_type, critical=True)
    unit = scenario["A"]
    assert (unit.hp, unit.pilot.hp, unit.effects, unit.shape) == (5, 5, [], "person")


def test_h1_a_person_is_down_at_zero_hit_points():
    scenario = ScriptedEncounter("d20", A=PERSON | {"terrain": "water", "speed": "alley"})
    scenario.hit("A", 500)
    scenario.wait("1 minute")
    assert (scenario["A"].hp, scenario["A"].state, scenario["A"].can_act, scenario["A"].flooding) == (
        0,
        "disabled",
        False,
        0,
    )


def test_h1_a_person_attacks_and_takes_doubled_critical_damage():
    scenario = create_mixed_encounter()
    scenario.attack("A", "B", [8, 9])
    scenario.attack("B", "A", [19, 8, 6])
    assert (scenario["A"].hp, scenario["B"].hp) == (8, 51)


def test_h1_a_vehicle_can_run_a_person_over():
    scenario = create_mixed_encounter(speed="street")
    scenario.do("collide", [13], first="B", target="A")
    assert (scenario["A"].hp, scenario["B"].hp) == (7, 47)


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("repair", {"skill": 9}),
        ("refit", {"pilot": BO}),
        ("manoeuvre", {}),
        ("hit", {"damage": 5, "transfer": 1}),
    ],
)
def test_h1_a_command_for_machines_is_refused(command, fields):
    with pytest.raises(Refusal, match="A is a person"):
        create_mixed_encounter().do(command, target="A", **fields)


def test_h1_a_person_cannot_have_a_crew():
    with pytest.raises(Refusal, match="crew: a person cannot have this"):
        ScriptedEncounter("d20", A=PERSON | {"crew": [BO]})


def test_h2_everyone_escapes_with_their_wounds_and_can_return():
    scenario = create_single_unit(crew=[BO])
    scenario.set("B", pilot__hp=7)
    scenario.do("escape", target="B")
    assert (scenario["Ash"].hp, scenario["Ash"].side, scenario["Bo"].hp, scenario["B"].can_act) == (
        7,
        "B",
        20,
        False,
    )
    scenario.hit("Bo", 5)
    for name in ("Bo", "Ash"):
        scenario.do("board", person=name, target="B")
    unit = scenario["B"]
    assert (unit.pilot.hp, unit.crew["Bo"].hp, unit.can_act, unit.effects) == (7, 15, True, [])


def test_h2_a_boarding_person_becomes_a_passenger_and_retains_their_weapons():
    scenario = create_mixed_encounter()
    scenario.hit("A", 3)
    scenario.do("board", person="A", target="B")
    assert scenario["B"].passengers["A"].hp == 17
    scenario.do("escape", target="B", who=["A"])
    assert (scenario["A"].hp, list(scenario["A"].weapons)) == (17, ["rifle"])


def test_h2_a_boarding_person_replaces_an_incapacitated_pilot():
    scenario = create_mixed_encounter(pilot=PILOT | {"attack": 1})
    scenario.set("B", pilot__hp=0)
    scenario.do("board", person="A", target="B")
    unit = scenario["B"]
    assert (unit.pilot.name, unit.pilot.hp, unit.passengers["Ash"].hp, unit.weapons["cannon"].to_hit) == (
        "A",
        20,
        0,
        6,
    )


def test_h2_d8_a_suit_must_be_empty_before_someone_else_wears_it():
    scenario = create_mixed_encounter(**SUIT)
    scenario.set("B", pilot__hp=0)
    with pytest.raises(Refusal, match="Ash is wearing B"):
        scenario.do("board", person="A", target="B")
    scenario.do("escape", target="B")
    scenario.do("board", person="A", target="B")
    scenario.hit("B", 5)
    assert (scenario["B"].pilot.hp, scenario["B"].can_act, scenario["Ash"].hp) == (15, True, 0)


def test_h2_a_knocked_out_ejection_seat_prevents_escape_in_flight():
    scenario = create_single_unit(terrain="air", speed="street", altitude_ft=900, abilities=["ejection seat"])
    apply_system_hit(scenario, 17)
    with pytest.raises(Refusal, match="ejection seat is knocked out"):
        scenario.do("escape", target="B")
    scenario.set("B", terrain="ground", altitude_ft=0)
    scenario.do("escape", target="B")
    assert scenario["Ash"].hp == 50


def test_h3_any_stat_of_an_occupant_can_be_corrected():
    scenario = create_duel({"crew": [BO]})
    scenario.set("A", pilot__attack=9, pilot__max_hp=40, crew__Bo__max_hp=30, crew__Bo__hp=25)
    unit = scenario["A"]
    assert (unit.weapons["cannon"].to_hit, unit.pilot.hp, unit.pilot.max_hp, unit.crew["Bo"].hp) == (
        9,
        40,
        40,
        25,
    )


def test_h3_a_person_keeps_a_correction_after_boarding():
    scenario = create_single_unit()
    scenario.do("escape", target="B")
    scenario.set("Ash", attack=9, max_hp=60, hp=55)
    assert (scenario["Ash"].hp, scenario["Ash"].max_hp) == (55, 60)
    scenario.do("board", person="Ash", target="B")
    assert (scenario["B"].weapons["cannon"].to_hit, scenario["B"].pilot.hp) == (9, 55)


def test_h3_first_aid_revives_and_each_day_of_rest_heals_a_tenth():
    scenario = create_mixed_encounter()
    scenario.hit("A", 30)
    scenario.set("B", pilot__hp=10)
    scenario.do("heal", [3], target="A", amount="1d6")
    assert scenario["A"].can_act
    scenario.wait("2 days")
    assert (scenario["A"].hp, scenario["B"].pilot.hp) == (7, 20)
