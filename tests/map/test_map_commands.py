"""Tests of map creation, editing and persistence, and of unit placement."""

import pickle

import pytest
from support.map_encounters import CORRIDOR, FIELD, MECH, QUARRY, create_map_fight, get_positions
from support.random_commands import create_all_samples_encounter
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Encounter, Refusal, rules
from wreckoner.encounter.map_models import build_map_view, list_tokens
from wreckoner.engine import resources
from wreckoner.geometry.hexes import parse_hex


def get_map_view(fight):
    return build_map_view(fight.encounter.world())


def test_a_new_map_is_clear_with_the_default_scale():
    fight = ScriptedEncounter("swn")
    fight.do("map-new", columns=3, rows=2)
    view = get_map_view(fight)
    assert (view.terrain, view.elevation, view.scale, view.length_unit) == (["...", "..."], [], 2, "m")


def test_a_scale_in_feet_is_converted_to_the_games_measure():
    fight = ScriptedEncounter("swn")
    fight.do("map-new", columns=1, rows=11, scale="50 ft")
    assert fight.encounter.measure_line("1,1", "1,11").distance == 152


@pytest.mark.parametrize(
    ("map_spec", "message"),
    [
        ({"terrain": "...\n.x."}, "row 2, column 2"),
        ({"terrain": "...\n.."}, "row 2, column 3"),
        ({"terrain": "..", "elevation": "0 high"}, "elevation row 1, column 2"),
        ({"terrain": ["." * 201]}, "200 by 200"),
        ({"terrain": ".", "scale": "2"}, "not a scale"),
        ({"terrain": ".", "scale": "0 m"}, "not a scale"),
        ({"terrain": ".", "scale": "2 kg"}, "not a length"),
        ({"terrain": ".", "background": {"image": "abc", "width": 1, "height": 1}}, "no picture"),
        ({"name": "Empty"}, "terrain"),
        ("Atlantis", "Atlantis"),
        (7, "expected fields"),
    ],
)
def test_an_invalid_map_is_refused_and_changes_nothing(map_spec, message):
    fight = create_map_fight(QUARRY, A="1,1")
    before = fight.encounter.get_snapshot(), fight.encounter.version
    with pytest.raises(Refusal, match=message):
        fight.do("map-load", map=map_spec)
    assert (fight.encounter.get_snapshot(), fight.encounter.version) == before


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("place", {"target": "A", "hex": "1,1"}),
        ("move", {"target": "A", "to": "1,1"}),
        ("deploy", {"side": "A", "edge": "west"}),
        ("map-edit", {"name": "Quarry"}),
        ("map-remove", {}),
    ],
)
def test_a_map_command_without_a_map_is_refused(command, fields):
    with pytest.raises(Refusal) as error:
        ScriptedEncounter("swn", A=MECH).do(command, **fields)
    assert error.value.code == "no_map"


@pytest.mark.parametrize(
    ("hex", "code"),
    [("3,2", "impassable_hex"), ("2,2", "hex_occupied"), ("9,1", "hex_outside_map"), ("c4", "invalid_hex")],
)
def test_m1_a_unit_is_placed_only_where_it_could_stand(hex, code):
    with pytest.raises(Refusal) as error:
        create_map_fight(QUARRY, A="1,1", B="2,2").do("place", target="A", hex=hex)
    assert error.value.code == code


def test_placement_costs_no_movement_and_preserves_the_facing():
    fight = create_map_fight(QUARRY, A="1,1 se", B="")
    fight.do("place", target="A", hex="1,7")
    assert get_positions(fight.encounter) == {"A": ("1,7", "se"), "B": (None, None)}
    assert fight["A"].movement_left == 10
    assert [(token.name, token.position) for token in list_tokens(fight.encounter.world())] == [("A", "1,7")]


def test_an_edit_takes_off_only_the_units_that_can_no_longer_stand():
    fight = create_map_fight(QUARRY, A="1,1", B="2,2", C="8,7")
    fight.do("map-edit", hexes="1,1 2,1", terrain="wall", elevation=1, columns=4, rows=8)
    view = get_map_view(fight)
    assert (view.terrain[0], view.terrain[7], view.elevation[0]) == ("##..", "....", [1, 1, 0, 0])
    assert [position for position, _ in get_positions(fight.encounter).values()] == [None, "2,2", None]


def test_removing_the_map_restores_the_state_from_before_it_and_can_be_undone():
    fight = ScriptedEncounter("swn", A=MECH, B=MECH)
    before = fight.encounter.get_snapshot()
    fight.do("map-load", map=QUARRY)
    fight.do("place", target="A", hex="2,2", facing="s")
    fight.do("map-remove")
    assert fight.encounter.get_snapshot() == before
    fight.do("undo")
    assert (fight["A"].position, get_map_view(fight).name) == ("2,2", "Quarry")


def test_a_map_change_invalidates_the_cached_status():
    fight, cache = create_map_fight(FIELD, A="1,1", B="5,5"), {}
    assert fight.encounter.status(cache).units["B"].movement_left == 10
    fight.do("map-edit", scale="4 m")
    assert fight.encounter.status(cache).units["B"].movement_left == 5


@pytest.mark.parametrize(
    ("edge", "expected"),
    [
        ("north", {("15,1", "s"), ("13,1", "s"), ("17,1", "s")}),
        ("south", {("15,30", "n"), ("13,30", "n"), ("17,30", "n")}),
        ("west", {("1,15", "ne"), ("1,13", "se"), ("1,17", "ne")}),
        ("east", {("30,15", "nw"), ("30,13", "sw"), ("30,17", "nw")}),
    ],
)
def test_a_side_deploys_spaced_along_the_middle_of_an_edge_and_faces_inwards(edge, expected):
    fight = create_map_fight(FIELD)
    fight.encounter.add({**MECH, "name": "A"}, count=3, side="Red")
    fight.do("deploy", side="red", edge=edge)
    assert set(get_positions(fight.encounter).values()) == expected


def test_reinforcements_deploy_without_moving_the_others():
    fight = create_map_fight(CORRIDOR, A="1,1")
    fight.encounter.add({**MECH, "name": "B"}, side="A")
    fight.do("deploy", side="A", edge="north", unplaced=True)
    assert get_positions(fight.encounter) == {"A": ("1,1", "n"), "B": ("1,2", "s")}


def test_placement_of_a_side_that_does_not_fit_is_refused_atomically():
    fight = create_map_fight({"terrain": ".#"})
    fight.encounter.add({**MECH, "name": "A"}, count=2)
    with pytest.raises(Refusal, match="no free hex"):
        fight.do("deploy", side="A", edge="west")
    assert not list_tokens(fight.encounter.world())


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_every_bundled_map_loads_by_name(game_id):
    encounter = Encounter.new(game_id)
    for name in resources.load_maps(encounter.game):
        encounter.do("map-load", map=name.upper())
        assert build_map_view(encounter.world()).name == name


def test_h2_an_escaped_occupant_is_placed_in_the_nearest_free_hex_behind_the_machine():
    fight = create_map_fight(FIELD, A="5,5 n")
    fight.do("escape", target="A")
    assert (fight["Ash"].position, fight["Ash"].facing) == ("5,6", "n")
    occupied_scenario = create_map_fight(CORRIDOR, A="1,1", B="1,2")
    occupied_scenario.do("escape", target="A")
    assert occupied_scenario["Ash"].position == "1,3"


def test_h2_boarding_needs_an_adjacent_hex_and_frees_the_persons_hex():
    fight = create_map_fight(FIELD, A="5,5")
    fight.do("escape", target="A")
    fight.do("place", target="Ash", hex="9,9")
    with pytest.raises(Refusal, match="not beside"):
        fight.do("board", person="Ash", target="A")
    fight.do("place", target="Ash", hex="5,4")
    fight.do("board", person="Ash", target="A")
    fight.do("unplace", target="A")
    fight.do("escape", target="A")
    assert not list_tokens(fight.encounter.world())


def test_a_launched_craft_starts_beside_its_carrier():
    encounter = create_all_samples_encounter("d20")
    carrier = next(unit for unit in encounter.world().units if unit.get_part_names("craft"))
    encounter.do("map-load", map={"terrain": ["~~~"] * 3})
    encounter.do("place", target=carrier.name, hex="2,2")
    encounter.do("launch", target=carrier.name, craft=carrier.get_part_names("craft")[0])
    assert [token.position for token in list_tokens(encounter.world())] == ["2,2", "2,3"]


def test_t5_a_withdrawn_unit_frees_its_hex_and_returns_to_the_nearest_free_one():
    fight = create_map_fight(CORRIDOR, A="1,5 s", B="1,9")
    fight.do("withdraw", target="A")
    assert fight["A"].position is None
    fight.do("place", target="B", hex="1,5")
    fight.do("return", target="A")
    assert (fight["A"].position, fight["A"].facing) == ("1,4", "s")


def test_t5_a_unit_whose_hex_was_removed_returns_unplaced():
    fight = create_map_fight(CORRIDOR, A="1,20")
    fight.do("withdraw", target="A")
    fight.do("map-edit", rows=5)
    fight.do("return", target="A")
    assert fight["A"].position is None


def test_bring_discards_the_units_position():
    encounter = Encounter.new("swn")
    encounter.bring(create_map_fight(QUARRY, A="2,2").encounter, ["A"])
    assert get_positions(encounter) == {"A": (None, None)}
    assert "map" not in encounter.get_snapshot()


def test_saved_units_keep_their_hex_indexes():
    assert [parse_hex(name) for name in ("1,1", "2,1", "200,200")] == [1536, 2560, 205412]


def test_a_map_can_be_sent_to_a_worker():
    battle_map = create_map_fight(QUARRY).encounter.world().battle_map
    assert pickle.loads(pickle.dumps(battle_map)).spec == battle_map.spec


def test_an_image_is_stored_once_and_a_move_stores_under_2_kb(tmp_path):
    path, image_data = tmp_path / "fight.wreck", bytes(range(256)) * 4000
    with Encounter.new("swn", path) as encounter:
        encounter.add({**MECH, "name": "A"}, count=40)
        for x in (0, 1, 2):
            background = {
                "image": encounter.store_image(image_data, "image/png"),
                "width": 9,
                "height": 9,
                "x": x,
            }
            encounter.do("map-load", map={"terrain": ["." * 200] * 200, "background": background})
        encounter.do("deploy", side="A", edge="north")
        start_size = path.stat().st_size
        for index in range(40):
            encounter.do("move", target="A 1", to=f"100,{11 if index % 2 else 2}", force=True)
        assert start_size < 1.2 * len(image_data)
        assert path.stat().st_size - start_size < 40 * 2000
    with Encounter.open(path) as encounter:
        background = build_map_view(encounter.world()).background
        assert (background.x, encounter.read_image(background.image)) == (2, (image_data, "image/png"))
