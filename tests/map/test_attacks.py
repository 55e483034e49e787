"""Tests of the map rules M2 to M7 and M15 in measurements, attacks and odds."""

import pytest
from support.map_encounters import CORRIDOR, FIELD, QUARRY, create_map_fight

from wreckoner import Refusal, odds
from wreckoner.encounter.map_models import build_blast_view
from wreckoner.engine import events as ev


def get_hit_chance(fight, **fields):
    return odds(fight.encounter, {"command": "attack", "attacker": "A", "target": "B", **fields}).hit


def list_blast_victims(fight, weapon="mortar", **fields):
    fight.encounter.attack("A", "B", weapon=weapon, mod=100, dice=[10], **fields)
    events = fight.encounter.get_entries(last=1)[0].events
    return [event.unit for event in events if isinstance(event, ev.CaughtInBlast)]


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("1,1", "8,7", {"hexes": 10, "distance": 20, "line_of_sight": False}),
        ("2,1", "4,1", {"hexes": 2, "line_of_sight": True, "cover": 0, "blocking_hex": None}),
        ("6,5", "8,5", {"line_of_sight": False}),
        ("3,1", "3,3", {"line_of_sight": False, "blocking_hex": "3,2"}),
        ("5,1", "5,5", {"line_of_sight": True, "cover": 2, "arc": None}),
        ("5,3", "5,6", {"cover": 0}),
        ("7,1", "7,7", {"line_of_sight": True}),
        ("2,2", "2,2", {"hexes": 0, "line_of_sight": True}),
    ],
)
def test_m2_to_m5_a_measurement_gives_distance_sight_and_cover(start, end, expected):
    measurement = create_map_fight(QUARRY).encounter.measure_line(start, end)
    assert {key: getattr(measurement, key) for key in expected} == expected


@pytest.mark.parametrize(("start", "arc"), [("5,3", "front"), ("4,4", "flank"), ("3,5", "behind")])
def test_m6_a_line_between_two_arcs_favours_the_target(start, arc):
    assert create_map_fight(QUARRY, B="3,3 n").encounter.measure_line(start, "B").arc == arc


def test_m7_an_attack_uses_and_logs_the_cover_from_the_map():
    fight = create_map_fight(QUARRY, A="5,1", B="5,5")
    assert "From the map: range 8 m, cover 2, arc front" in str(fight.attack("A", "B", [13], weapon="laser"))
    fight.attack("B", "A", [14, 15], weapon="laser")
    assert (fight["A"].hp, fight["B"].hp) == (50, 60)


def test_m7_the_odds_use_the_map_unless_the_gm_gives_a_value():
    fight = create_map_fight(QUARRY, A="5,1", B="5,5")
    assert [get_hit_chance(fight), get_hit_chance(fight, cover=0), get_hit_chance(fight, cover=4)] == [
        0.35,
        0.45,
        0.25,
    ]
    assert "cover 2" not in str(fight.attack("A", "B", [2], cover=0))


def test_m7_range_is_computed_from_the_map():
    fight = create_map_fight({**CORRIDOR, "scale": "100 m"}, A="1,1", B="1,7")
    assert get_hit_chance(fight) < get_hit_chance(fight, range=500) == 0.45
    fight.do("place", target="B", hex="1,12")
    with pytest.raises(Refusal, match="reaches only 1,000 m"):
        fight.attack("A", "B", weapon="laser")


def test_m7_an_attack_without_sight_is_refused_unless_forced():
    fight = create_map_fight(QUARRY, A="3,1", B="3,3")
    with pytest.raises(Refusal, match="no line of sight"):
        fight.attack("A", "B")
    with pytest.raises(Refusal, match="no line of sight"):
        get_hit_chance(fight)
    assert "although A has no line of sight" in str(fight.attack("A", "B", [2], force=True))


def test_m7_melee_needs_an_adjacent_hex_at_any_scale_and_ignores_cover():
    fight = create_map_fight({"terrain": list(".T."), "scale": "50 m"}, A="1,1", B="1,2 n")
    assert get_hit_chance(fight, weapon="blade") == 0.5
    fight.do("place", target="B", hex="1,3")
    with pytest.raises(Refusal, match="adjacent"):
        fight.attack("A", "B", weapon="blade")


def test_m7_a_unit_off_the_map_attacks_and_is_attacked_as_with_no_map():
    fight = create_map_fight(QUARRY, A="", B="2,4")
    assert get_hit_chance(fight) == 0.45
    assert "map" not in str(fight.attack("A", "B", [2])) + str(fight.attack("B", "A", [2], weapon="blade"))


def test_m15_a_blast_reaches_everyone_in_its_radius_including_the_attacker():
    fight = create_map_fight(FIELD, A="5,3", B="5,5", C="5,7", D="5,8", E="")
    assert list_blast_victims(fight) == ["A", "C"]


@pytest.mark.parametrize(("scale", "expected"), [("9 m", []), ("8 m", ["C"]), ("2.6 m", ["C", "D"])])
def test_m15_the_radius_is_rounded_to_the_nearest_hex(scale, expected):
    fight = create_map_fight({**FIELD, "scale": scale}, A="5,20", B="5,5", C="5,6", D="5,7")
    assert list_blast_victims(fight) == expected


def test_m15_a_blast_does_not_reach_a_hex_that_its_centre_cannot_see():
    fight = create_map_fight(QUARRY, A="3,7", B="3,3", C="3,1", D="4,3")
    view = build_blast_view(fight.encounter.world(), "B", 4)
    assert "3,1" not in view.hexes and "3,5" in view.hexes
    assert view.victims == list_blast_victims(fight) == ["D"]


@pytest.mark.parametrize(("also", "expected"), [("D", ["D"]), ("none", [])])
def test_m15_the_gm_can_replace_the_list(also, expected):
    fight = create_map_fight(FIELD, A="5,20", B="5,5", C="5,6", D="9,9")
    assert list_blast_victims(fight, also=also) == expected


def test_m15_each_weapon_of_a_volley_has_its_own_radius():
    fight = create_map_fight(FIELD, A="5,20", B="5,5", C="5,6", D="5,7")
    assert list_blast_victims(fight, ["grenade", "mortar"]) == ["C", "C", "D"]


def test_m15_the_odds_report_the_victims_from_the_map():
    fight = create_map_fight(FIELD, A="5,20", B="5,5", C="5,6")
    report = odds(fight.encounter, {"command": "attack", "attacker": "A", "target": "B", "weapon": "mortar"})
    assert [other.unit for other in report.others] == ["C"]
