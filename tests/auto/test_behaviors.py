"""Tests of the turn plan that each behavior generates."""

import pytest
from support.encounter_factories import create_mech_sheet

from wreckoner import Encounter
from wreckoner.engine import events as ev
from wreckoner.geometry.hexes import get_distance, parse_hex

GUN = {"name": "gun", "damage": "3d6"}
BLADE = {"name": "blade", "damage": "3d6", "melee": True}
OPEN_TERRAIN = ["." * 9] * 40


def create_fight(game_id, terrain, **units):
    """Create a fight from (sheet, placement) pairs. The first unit acts; names `Foe*` are on side B."""
    encounter = Encounter.new(game_id, seed=1)
    if terrain:
        encounter.do("map-load", map={"terrain": terrain})
    for name, (sheet, placement) in units.items():
        encounter.add(sheet, name=name, side="B" if name.startswith("Foe") else "A")
        if placement:
            hex_name, _, facing = placement.partition(" ")
            encounter.do("place", target=name, hex=hex_name, facing=facing or "s")
    return encounter


def create_mech(*weapons, **fields):
    return create_mech_sheet("Mech", *weapons, **{"speed": 2, **fields})


def get_plan(encounter, behavior=None):
    return encounter.preview_auto(behavior=behavior).turns[0]


def get_end_hex(plan):
    return (plan.path_after or plan.path)[-1]


def test_stand_fires_on_the_enemy_with_the_fewest_points_without_moving():
    encounter = create_fight(
        "swn",
        OPEN_TERRAIN,
        Hero=(create_mech(GUN), "5,1"),
        Foe=(create_mech(GUN), "5,5"),
        Foe2=(create_mech(hp=10), "5,30"),
    )
    plan = get_plan(encounter, "stand")
    assert (plan.target, plan.path, plan.path_after) == ("Foe2", [], [])


def test_advance_closes_and_fires():
    encounter = create_fight("swn", OPEN_TERRAIN, Hero=(create_mech(GUN), "5,1"), Foe=(create_mech(), "5,30"))
    plan = get_plan(encounter, "advance")
    assert (plan.path[-1], plan.target, plan.weapons) == ("5,6", "Foe", ["gun"])


@pytest.mark.parametrize("behavior", ["advance", "skirmish"])
def test_a_unit_with_no_shot_runs_at_the_enemy(behavior):
    encounter = create_fight(
        "swn", OPEN_TERRAIN, Hero=(create_mech(BLADE), "5,1"), Foe=(create_mech(), "5,30")
    )
    assert get_plan(encounter, behavior).text.startswith(f"Hero ({behavior}) runs to 5,11")


@pytest.mark.parametrize("behavior", ["advance", "skirmish"])
def test_a_skilled_pilot_charges(behavior):
    hero = create_mech(BLADE, pilot={"skills": {"melee": 1}})
    encounter = create_fight("swn", OPEN_TERRAIN, Hero=(hero, "5,1"), Foe=(create_mech(), "5,10"))
    assert "charges Foe with blade" in get_plan(encounter, behavior).text


def test_skirmish_attacks_the_dangerous_enemy_before_the_weak_one():
    encounter = create_fight(
        "swn", None, Hero=(create_mech(GUN), ""), Foe=(create_mech(hp=10), ""), Foe2=(create_mech(GUN), "")
    )
    assert get_plan(encounter).target == "Foe2"


def test_skirmish_ends_in_cover():
    terrain = ["....."] * 2 + ["...T."] + ["....."] * 30
    encounter = create_fight("swn", terrain, Hero=(create_mech(GUN), "3,3"), Foe=(create_mech(GUN), "3,30 n"))
    plan = get_plan(encounter)
    assert plan.target == "Foe"
    assert encounter.measure_line("Foe", get_end_hex(plan)).cover == 4


def test_skirmish_hides_while_its_guns_cool():
    terrain = ["......."] * 3 + ["....###"] + ["......."] * 30
    encounter = create_fight("swn", terrain, Hero=(create_mech(GUN), "3,5"), Foe=(create_mech(GUN), "6,30 n"))
    encounter.attack("Hero", "Foe", dice=[1])
    encounter.do("wait", time="1 round")
    plan = get_plan(encounter)
    assert "cooling" in plan.text
    assert not encounter.measure_line("Foe", get_end_hex(plan)).line_of_sight


def test_skirmish_closes_to_its_short_range():
    hero = create_mech({**GUN, "range": 10})
    encounter = create_fight("swn", OPEN_TERRAIN, Hero=(hero, "5,1"), Foe=(create_mech(), "5,10"))
    assert encounter.measure_line(get_plan(encounter).path[-1], "Foe").distance <= 10


def test_skirmish_ends_outside_a_melee_enemys_reach():
    encounter = create_fight(
        "swn", OPEN_TERRAIN, Hero=(create_mech(GUN), "5,10"), Foe=(create_mech(BLADE), "5,14")
    )
    assert get_distance(parse_hex(get_end_hex(get_plan(encounter))), parse_hex("5,14")) > 6


def test_skirmish_strikes_from_behind():
    encounter = create_fight(
        "swn", OPEN_TERRAIN, Hero=(create_mech(BLADE), "5,8"), Foe=(create_mech(), "5,10 n")
    )
    assert encounter.measure_line(get_plan(encounter).path[-1], "Foe").arc == "behind"


@pytest.mark.parametrize(("ally_hex", "expected"), [("5,19", ["gun"]), ("5,3", ["gun", "mortar"])])
def test_a_blast_weapon_is_not_fired_with_an_ally_in_its_radius(ally_hex, expected):
    hero = create_mech(GUN, {"name": "mortar", "damage": "5d8", "blast": 6})
    encounter = create_fight(
        "swn",
        OPEN_TERRAIN,
        Hero=(hero, "5,1"),
        Ally=(create_mech(), ally_hex),
        Foe=(create_mech(), "5,20"),
    )
    assert get_plan(encounter).weapons == expected


def test_advance_stops_outside_its_own_blast():
    hero = create_mech({"name": "mortar", "damage": "5d8", "blast": 6})
    encounter = create_fight("swn", OPEN_TERRAIN, Hero=(hero, "5,10"), Foe=(create_mech(), "5,12"))
    plan = get_plan(encounter, "advance")
    assert plan.weapons == ["mortar"]
    assert encounter.measure_line(plan.path[-1], "Foe").hexes > 3


@pytest.mark.parametrize("terrain", [None, OPEN_TERRAIN])
@pytest.mark.parametrize(("hp", "expected"), [(15, True), (16, False)])
def test_skirmish_withdraws_at_the_threshold(terrain, hp, expected):
    encounter = create_fight(
        "swn",
        terrain,
        Hero=(create_mech(GUN), terrain and "5,10"),
        Foe=(create_mech(GUN), terrain and "5,30"),
    )
    encounter.do("behavior", side="A", withdraw_at=50)
    encounter.do("set", target="Hero", values={"hp": hp})
    encounter.do("auto")
    assert encounter.status().units["Hero"].withdrawn is expected


def test_a_unit_that_can_damage_no_enemy_withdraws():
    encounter = create_fight("swn", None, Hero=("Trooper", ""), Foe=("Halberd", ""))
    assert get_plan(encounter).withdraws


def test_skirmish_calls_a_shot_at_a_weak_cockpit_in_ddp():
    encounter = create_fight("ddp", None, Hero=("Rampart", ""), Foe=("Deacon", ""))
    assert get_plan(encounter).at == ""
    encounter = create_fight("ddp", None, Hero=("Rampart", ""), Foe=("Strider", ""))
    encounter.hit("Foe", 40, at="cockpit")
    assert (get_plan(encounter).at, get_plan(encounter, "advance").at) == ("cockpit", "")


@pytest.mark.parametrize(("behavior", "expected"), [("skirmish", True), ("advance", False), (None, False)])
def test_a_side_with_skirmish_stored_dodges_in_ddp(behavior, expected):
    encounter = create_fight("ddp", None, Hero=("Strider", ""), Foe=("Kestrel", ""))
    if behavior:
        encounter.do("behavior", side="B", behavior=behavior)
    assert ("Dodge" in [roll.label for roll in encounter.attack("Hero", "Foe", dice=[10]).rolls]) is expected


def test_the_crew_fight_a_fire_while_the_pilot_attacks_in_d20():
    encounter = create_fight("d20", None, Hero=("Jackal", ""), Foe=("Bastion", ""))
    encounter.do("set", target="Hero", values={"fires": 1})
    result = encounter.do("auto", dice=[20])
    assert "Loader" in result.lines[0].text
    assert any(isinstance(event, ev.AttackDeclared) for event in result.events)
    assert not encounter.world().units[0].stats.fire_count


@pytest.mark.parametrize("behavior", ["advance", "skirmish"])
def test_a_vehicle_steers_round_a_wall_in_d20(behavior):
    terrain = ["." * 15] * 8 + ["..." + "#" * 12] + ["." * 15] * 8
    encounter = create_fight("d20", terrain, Hero=("Jackal", "10,3 s"), Foe=("Bastion", "12,12"))
    for _ in range(6):
        events = encounter.do("auto", target="Hero", behavior=behavior).events
        if any(isinstance(event, ev.AttackDeclared) for event in events):
            return
        encounter.do("next")
    pytest.fail("the vehicle did not get a shot in 6 rounds")


def test_a_vehicle_that_starts_facing_a_wall_turns_away_in_d20():
    terrain = ["." * 12] * 5 + ["..." + "#" * 9] + ["." * 12] * 5
    encounter = create_fight("d20", terrain, Hero=("Jackal", "10,5 s"), Foe=("Bastion", "10,8"))
    for _ in range(6):
        encounter.do("auto")
        encounter.do("next")
    assert encounter.status().units["Hero"].position != "10,5"
