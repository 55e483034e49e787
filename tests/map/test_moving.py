"""Tests of the movement rules M8 and M9, and of movement into hidden units (M16)."""

import pytest
from support.map_encounters import CORRIDOR, FIELD, QUARRY, create_map_fight

from wreckoner import Refusal
from wreckoner.encounter.map_models import build_reach_view
from wreckoner.engine.map_rules import Mobility
from wreckoner.engine.movement import MovePlanner, trace_straight_path
from wreckoner.engine.occupancy import Occupancy
from wreckoner.geometry.hexes import format_hex, parse_facing, parse_hex
from wreckoner.geometry.movement import FLIER, GROUND_VEHICLE, VESSEL, WALKER


def move_unit(fight, to="", **fields):
    """Move unit A, and return its position, facing and remaining movement."""
    fight.do("move", target="A", to=to, **fields)
    return fight["A"].position, fight["A"].facing, fight["A"].movement_left


def get_refusal_code(fight, to="", **fields):
    with pytest.raises(Refusal) as error:
        move_unit(fight, to, **fields)
    return error.value.code


def create_planner(fight, mobility):
    state = fight.encounter.world()
    return MovePlanner(Occupancy(state, state.units[0]), state.units[0], mobility, False)


def list_destinations(fight, mobility):
    return {
        format_hex(index): cost for index, cost in create_planner(fight, mobility).get_destinations().items()
    }


def test_m8_a_step_costs_its_terrain_plus_the_levels_climbed_and_a_cliff_is_impassable():
    fight = create_map_fight(QUARRY, A="3,1")
    hexes = fight.encounter.list_moves("A").hexes
    assert [hexes.get(name) for name in ("3,3", "2,4", "7,1", "8,7", "3,2", "1,7")] == [
        3,
        6,
        6,
        9,
        None,
        None,
    ]
    assert get_refusal_code(fight, "1,7", force=True) == "no_path"
    assert get_refusal_code(fight, "3,2") == "impassable_hex"


def test_m8_movement_is_spent_over_several_moves_and_returns_with_the_next_turn():
    fight = create_map_fight(QUARRY, A="3,1", B="")
    assert move_unit(fight, "2,4", facing="s") == ("2,4", "s", 4)
    assert get_refusal_code(fight, "8,7") == "move_needs_run"
    fight.attack("A", "B", [1])
    assert move_unit(fight, "2,6") == ("2,6", "s", 2)
    assert get_refusal_code(fight, "8,7") == "move_too_far"
    fight.do("next")
    assert fight["A"].movement_left == 10


def test_m8_a_move_follows_its_waypoints_and_ends_facing_its_last_step():
    fight = create_map_fight(FIELD, A="5,5")
    assert move_unit(fight, "5,9 5,7") == ("5,7", "n", 4)


def test_m8_a_facing_change_costs_no_movement():
    assert move_unit(create_map_fight(FIELD, A="5,5"), facing="sw") == ("5,5", "sw", 10)


def test_m8_an_operational_enemy_blocks_the_path():
    assert get_refusal_code(create_map_fight(CORRIDOR, A="1,1", B="1,3"), "1,5") == "no_path"


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("set", {"values": {"side": "A"}}),
        ("set", {"values": {"hp": "0"}}),
        ("withdraw", {"surrendered": True}),
    ],
)
def test_m8_a_path_can_cross_but_not_end_in_an_ally_or_wreck_hex(command, fields):
    fight = create_map_fight(CORRIDOR, A="1,1", B="1,3")
    fight.do(command, target="B", **fields)
    assert get_refusal_code(fight, "1,3") == "hex_occupied"
    assert move_unit(fight, "1,3 1,5") == ("1,5", "s", 6)


def test_m8_a_unit_that_has_not_moved_can_always_take_one_step():
    fight = create_map_fight({"terrain": ["T"] * 4, "scale": "20 m"}, A="1,1")
    assert fight.encounter.list_moves("A").hexes == {"1,2": 3}
    assert move_unit(fight, "1,2") == ("1,2", "s", 0)
    assert fight.encounter.list_moves("A").hexes == {}
    assert get_refusal_code(fight, "1,3") == "move_too_far"


def test_a_run_spends_the_action_once_and_its_allowance_lasts_the_turn():
    fight = create_map_fight(CORRIDOR, A="1,1")
    assert move_unit(fight, "1,13", run=True) == ("1,13", "s", 8)
    assert move_unit(fight, "1,16") == ("1,16", "s", 5)
    assert move_unit(fight, "1,21", run=True) == ("1,21", "s", 0)
    assert fight["A"].actions_spent == 1


def test_a_run_needs_the_action():
    fight = create_map_fight(CORRIDOR, A="1,1", B="")
    fight.attack("A", "B", [1])
    assert get_refusal_code(fight, "1,13", run=True) == "run_without_action"


def test_force_overrides_the_allowance_and_the_condition():
    fight = create_map_fight(CORRIDOR, A="1,1")
    fight.set("A", hp=0)
    assert get_refusal_code(fight, "1,2") == "move_blocked"
    assert fight.encounter.list_moves("A").blocker == "it is disabled"
    assert move_unit(fight, "1,30", force=True) == ("1,30", "s", 0)


def test_t4_moving_is_a_legal_action_only_on_the_map_and_in_turn():
    fight = create_map_fight(FIELD, A="1,1", B="5,5", C="")

    def list_movers():
        return [name for name in "ABC" if "move" in [action.command for action in fight[name].legal_actions]]

    assert [list_movers(), fight.do("next") and list_movers(), fight.do("next") and list_movers()] == [
        ["A"],
        ["B"],
        [],
    ]


def test_m9_a_flier_pays_one_a_hex_and_passes_over_walls_and_enemies():
    fight = create_map_fight({"terrain": list(".#T.."), "elevation": "0\n0\n9\n0\n0"}, A="1,1", B="1,4")
    assert list_destinations(fight, Mobility("fly", FLIER, 4)) == {"1,3": 2, "1,5": 4}


def test_m9_a_ground_vehicle_avoids_water_and_heavy_cover_and_a_vessel_needs_water():
    fight = create_map_fight({"terrain": list("~~.tT.")}, A="1,3")
    assert list_destinations(fight, Mobility("drive", GROUND_VEHICLE, 20)) == {"1,4": 2}
    assert list_destinations(fight, Mobility("sail", VESSEL, 20)) == {"1,2": 2, "1,1": 4}


def test_m9_a_unit_that_leaves_the_map_is_withdrawn_and_returns_facing_inwards():
    fight = create_map_fight(FIELD, A="15,10", B="15,15")
    fight.do("move", target="A", leave=True)
    assert (fight["A"].position, fight["A"].withdrawn, fight["A"].movement_spent) == (None, True, 10)
    fight.do("return", target="A")
    assert fight["A"].position.endswith(",1") and fight["A"].facing.startswith("s")


def test_m9_leaving_needs_the_movement_for_the_step_off_the_map():
    fight = create_map_fight(FIELD, A="15,11")
    assert get_refusal_code(fight, leave=True) == "move_needs_run"
    assert get_refusal_code(fight, "15,31") == "hex_outside_map"


def test_m9_a_vehicle_leaves_straight_ahead_if_it_cannot_turn():
    fight = create_map_fight({"terrain": ["..."] * 4}, A="2,1 s")
    move = create_planner(fight, Mobility("drive", GROUND_VEHICLE, 9, turn_interval=9)).find_move(
        [], None, True
    )
    assert (format_hex(move.hexes[-1]), move.cost, move.leaves_map) == ("2,4", 4, True)


def test_a_minimum_distance_excludes_nearer_hexes_unless_waypoints_lengthen_the_path():
    fight, mobility = create_map_fight(CORRIDOR, A="1,1"), Mobility("walk", WALKER, 4, min_step_count=3)
    assert list_destinations(fight, mobility) == {"1,4": 3, "1,5": 4}
    assert create_planner(fight, mobility).find_move([parse_hex("1,2")], None) is None
    assert create_planner(fight, mobility).find_move([parse_hex("1,3"), parse_hex("1,2")], None).cost == 3


def test_a_large_minimum_distance_still_allows_every_hex_straight_ahead():
    mobility = Mobility("drive", GROUND_VEHICLE, 25, turn_interval=5, min_step_count=20)
    destinations = list_destinations(create_map_fight(FIELD, A="15,1 s"), mobility)
    assert [destinations.get(f"15,{row}") for row in range(21, 28)] == [20, 21, 22, 23, 24, 25, None]
    assert min(destinations.values()) == 20


@pytest.mark.parametrize(
    ("other_hex", "hex_count", "expected"),
    [("1,4", 9, (2, "1,4", False)), ("1,1", 2, (2, None, False)), ("1,1", 9, (2, "1,5", False))],
)
def test_m13_a_straight_path_ends_before_the_first_unit_or_wall(other_hex, hex_count, expected):
    start = "1,1" if other_hex == "1,4" else "1,2"
    state = create_map_fight({"terrain": list("....#.")}, A=start, B=other_hex).encounter.world()
    path = trace_straight_path(state, state.units[0], parse_facing("s"), hex_count)
    assert (
        len(path.hexes),
        (path.obstacle_hex and format_hex(path.obstacle_hex)) or None,
        path.leaves_map,
    ) == expected


@pytest.mark.parametrize("destination", ["1,5", "1,8"])
def test_m16_a_move_ends_in_the_last_free_hex_before_a_hidden_enemy_and_notifies_the_gm(destination):
    fight = create_map_fight(CORRIDOR, A="1,1", B="1,5", C="1,4")
    fight.set("B", hidden="yes")
    fight.set("C", side="A")
    assert "A is stopped by B, unseen at 1,5" in str(fight.do("move", target="A", to=destination))
    assert (fight["A"].position, fight["A"].movement_left) == ("1,3", 8)


def test_m16_a_hidden_unit_changes_no_reachable_hex_or_path():
    fight = create_map_fight(FIELD, A="5,5", B="")
    fight.set("B", hidden="yes")
    views = []
    for hex in ("5,6", "7,5", "30,30"):
        fight.do("place", target="B", hex=hex)
        state = fight.encounter.world()
        views.append((build_reach_view(state, state.units[0]), fight.encounter.list_moves("A", run=True)))
    assert views[0] == views[1] == views[2]
