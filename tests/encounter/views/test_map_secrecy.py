"""Hidden units (M16) and fog (M17) on the players' map."""

import shutil
from contextlib import suppress
from random import Random

import msgspec
import pytest
from support.encounter_factories import GAME_IDS
from support.walled_encounter import FOGGED_HEXES, create_walled_encounter
from viewers import get_viewer

from wreckoner import Encounter, Refusal, analysis
from wreckoner.encounter import map_models, views
from wreckoner.engine import resources, sight
from wreckoner.formats import logs

PLAYERS = views.Viewer(frozenset(["Players"]))


def get_status(encounter, viewer=PLAYERS):
    return views.build_player_view(encounter, viewer).status


def get_markers(encounter, viewer=PLAYERS):
    return {marker.name: marker.position for marker in get_status(encounter, viewer).last_seen}


def list_summaries(encounter):
    return [entry.summary for entry in views.build_player_log(encounter, PLAYERS)]


def send(encounter, command, **fields):
    return views.run_player_command(encounter, get_viewer(encounter, "Hero"), {"command": command, **fields})


def collect_player_bytes(encounter):
    """Return all data that Hero's player can read, and the error responses to several commands."""
    viewer = get_viewer(encounter, "Hero")
    view = views.build_player_view(encounter, viewer)
    state = views.restore_player_state(encounter, view.status.units)
    responses = [
        view,
        views.build_player_view(encounter, views.Viewer()),
        views.build_player_map(encounter, view.status),
        views.list_player_moves(encounter, view.status, run=True),
        map_models.build_reach_view(state, state.units[0]),
        map_models.build_blast_view(state, "3,3", 1000),
        [map_models.measure_line(state, "Hero", name) for name in ("Foe", "2,3", "10,2")],
        logs.write_log(logs.entries_for(encounter)),
        views.redact_snapshot(encounter.get_snapshot(), view.status.units),  # the input of the odds
    ]
    for command, fields in [
        ("move", {"to": ["4,5"]}),
        ("move", {"to": ["6,1"]}),
        ("move", {"to": ["10,2", "2,3", "10,2", "2,3", "10,2"]}),
        ("attack", {"target": "Lurker"}),
        ("attack", {"target": "Foe", "cover": 0}),
    ]:
        with pytest.raises(Refusal) as error_info:
            send(encounter, command, **fields)
        responses.append(str(error_info.value))
    return msgspec.json.encode(responses)


@pytest.mark.parametrize("game_id", GAME_IDS)
@pytest.mark.parametrize("has_fog", [False, True], ids=["hidden", "fogged"])
def test_moving_an_unseen_unit_changes_no_byte_for_a_player(game_id, has_fog):
    encounter = create_walled_encounter(game_id, has_fog=has_fog, is_lurker_hidden=not has_fog)
    expected, rng = collect_player_bytes(encounter), Random(1)
    for hex_name in rng.sample(FOGGED_HEXES, 3) + ([] if has_fog else ["2,3", "3,3", "4,4", "6,7"]):
        encounter.do("place", target="Lurker", hex=hex_name, facing=rng.choice(["n", "se"]))
        assert collect_player_bytes(encounter) == expected
    encounter.do("place", target="Lurker", hex="9,1")
    encounter.do("move", target="Lurker", to=["11,3"], force=True)
    assert collect_player_bytes(encounter) == expected


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_a_hidden_unit_in_a_blast_changes_neither_the_result_nor_the_odds(game_id, tmp_path):
    encounter = create_walled_encounter(game_id)
    sample, weapon = next(
        (sheet, weapon)
        for sheet in resources.load_samples(encounter.game).values()
        for weapon in sheet.weapons
        if weapon.blast
    )
    encounter.do("remove", target="Hero")
    encounter.add(sample, name="Hero", side="Players")
    encounter.do("place", target="Hero", hex="4,1")
    encounter.do("map-edit", scale=f"{weapon.blast} {encounter.game.map_rules.length_unit}")
    encounter.do("set", target="Foe", values={"revealed": "yes"})
    encounter.do("initiative", scores={"Hero": 30, "Foe": 2, "Lurker": 1})
    (tmp_path / "base").write_bytes(encounter.to_bytes())
    responses, is_lurker_caught = [], []
    for index, hex_name in enumerate(["10,2", "4,6"]):
        with Encounter.open(shutil.copy(tmp_path / "base", tmp_path / str(index))) as copy:
            copy.do("place", target="Lurker", hex=hex_name)
            command = {"command": "attack", "attacker": "Hero", "target": "Foe", "weapon": [weapon.name]}
            odds = analysis.odds(views.redact_snapshot(copy.get_snapshot(), get_status(copy).units), command)
            result = copy.attack("Hero", "Foe", weapon=[weapon.name], mod=50, dice=[15])
            is_lurker_caught.append("Lurker" in str(result))
            responses.append(msgspec.json.encode([odds, views.build_player_view(copy, PLAYERS)]))
    assert is_lurker_caught == [False, True] and responses[0] == responses[1]


def test_m16_a_hidden_unit_interrupts_a_move_and_only_the_gm_is_notified():
    encounter = create_walled_encounter()
    encounter.do("place", target="Lurker", hex="2,4")
    result = send(encounter, "move", to=["2,5"])
    assert result.summary == "Hero moves from 2,2 to 2,3, facing s, and is stopped there"
    assert b"Lurker" not in msgspec.json.encode(result) and "Lurker" in str(encounter.log()[-1])


@pytest.mark.parametrize("field", [{"range": 2}, {"cover": 0}, {"from": "behind"}, {"also": ["Hero"]}])
def test_a_player_cannot_override_the_map(field):
    encounter = create_walled_encounter()
    with pytest.raises(views.ForbiddenError, match="only the GM can override"):
        send(encounter, "attack", target="Foe", **field)
    assert not set(field) & set(get_status(encounter, get_viewer(encounter, "Hero")).actions[0].fields)


def test_a_player_gives_the_range_of_a_target_that_is_not_on_the_map():
    encounter = create_walled_encounter()
    encounter.do("unplace", target="Foe")
    assert send(encounter, "attack", target="Foe", range=10).summary.startswith("Hero attacks Foe")


def test_a_player_moves_only_their_unit_in_its_turn_and_within_its_allowance():
    encounter = create_walled_encounter()
    for fields in ({"target": "Foe"}, {"force": True}):
        with pytest.raises(views.ForbiddenError):
            send(encounter, "move", to=["2,3"], **fields)
    with pytest.raises(Refusal, match="Go less far"):
        send(encounter, "move", to=["12,1", "2,3"], run=True)
    encounter.do("next")
    with pytest.raises(views.ForbiddenError, match="not Hero's turn"):
        send(encounter, "move", to=["2,3"])


def test_the_range_from_a_hidden_attacker_is_not_logged():
    encounter = create_walled_encounter()
    encounter.do("place", target="Lurker", hex="2,6")
    for attacker, has_range in (("Lurker", False), ("Foe", True)):
        encounter.attack(attacker, "Hero", dice=[2])
        lines = views.build_player_log(encounter, PLAYERS)[-1].lines
        assert any("range" in line.text for line in lines) == has_range


@pytest.fixture
def fogged():
    return create_walled_encounter(has_fog=True, is_lurker_hidden=False)


def test_m17_losing_sight_of_an_enemy_creates_a_marker_and_undo_restores_it(fogged):
    assert list(get_status(fogged).units) == ["Hero", "Foe"] and not get_markers(fogged)
    before = views.build_player_view(fogged, PLAYERS)
    fogged.do("move", target="Foe", to=["8,3"], force=True)
    fogged.do("move", target="Foe", to=["9,1"], force=True)
    assert list(get_status(fogged).units) == ["Hero"] and get_markers(fogged) == {"Foe": "4,5"}
    assert list_summaries(fogged) == [*(entry.summary for entry in before.log), "Foe goes out of sight"]
    fogged.do("move", target="Foe", to=["3,4"], force=True)
    assert not get_markers(fogged) and list_summaries(fogged)[-1] == "Foe comes into view"
    fogged.undo()
    assert get_markers(fogged) == {"Foe": "4,5"}
    fogged.undo()
    fogged.undo()
    assert views.build_player_view(fogged, PLAYERS) == before


def test_m17_a_move_brings_an_enemy_into_view_without_its_past(fogged):
    fogged.hit("Lurker", 20)
    fogged.do("place", target="Hero", hex="8,7")
    assert "Lurker comes into view" in list_summaries(fogged)[-1]
    assert sum("Lurker" in summary for summary in list_summaries(fogged)) == 1


def test_m17_only_a_working_and_visible_unit_gives_sight(fogged):
    fogged.add("Wasp", side="Players")
    fogged.do("place", target="Wasp", hex="8,2")
    assert "Lurker" in get_status(fogged).units
    fogged.do("set", target="Wasp", values={"hidden": "yes"})
    assert "Lurker" not in get_status(fogged).units
    assert "Lurker" in get_status(fogged, get_viewer(fogged, "Wasp")).units
    fogged.do("set", target="Wasp", values={"hidden": "no", "hp": "0"})
    assert "Lurker" not in get_status(fogged).units and get_markers(fogged) == {"Lurker": "10,2"}


def test_m17_a_unit_whose_comms_are_down_shares_no_sight(fogged):
    fogged.add("Wasp", side="Players")
    fogged.do("place", target="Wasp", hex="8,2")
    fogged.do("effect-add", target="Wasp", name="comms-down")
    wasp = get_viewer(fogged, "Wasp")
    assert list(get_status(fogged).units) == ["Hero", "Foe", "Wasp"]
    assert list(get_status(fogged, wasp).units) == ["Hero", "Lurker", "Wasp"]
    assert (get_markers(fogged), get_markers(fogged, wasp)) == ({"Lurker": "10,2"}, {"Foe": "4,5"})


def test_enabling_fog_redacts_the_positions_of_unseen_enemies():
    encounter = create_walled_encounter(is_lurker_hidden=False)
    encounter.do("move", target="Lurker", to=["10,3"])
    encounter.do("scene", values={"fog": "yes"})
    assert b"10," not in msgspec.json.encode(views.build_player_view(encounter, PLAYERS).log)
    assert "Lurker" not in get_status(encounter).units and not get_markers(encounter)


def test_a_headline_lists_the_units_that_go_out_of_sight(fogged):
    fogged.do("place", target="Lurker", hex="1,5")
    fogged.do("unplace", target="Hero")
    assert list_summaries(fogged)[-1].endswith("Foe goes out of sight, Lurker goes out of sight")


def test_an_enemy_that_withdraws_out_of_sight_stays_unseen(fogged):
    before = views.build_player_view(fogged, PLAYERS)
    fogged.do("withdraw", target="Lurker")
    assert views.build_player_view(fogged, PLAYERS) == before


def test_a_spectator_sees_only_what_every_seated_side_sees(fogged):
    fogged.do("place", target="Foe", hex="9,3")
    assert list(get_status(fogged, views.Viewer()).units) == ["Hero"]
    assert not get_status(fogged, views.Viewer(audience_sides=frozenset(["Players", "Foes"]))).units


@pytest.mark.parametrize("seed", range(3))
def test_a_player_view_and_the_move_planner_include_the_same_units(fogged, seed):
    rng = Random(seed)
    fogged.add("Wasp", side="Players")
    for _ in range(40):
        name = rng.choice(["Hero", "Wasp", "Foe", "Lurker"])
        command, fields = rng.choice(
            [("place", {"hex": f"{rng.randint(1, 12)},{rng.randint(1, 7)}"})] * 5
            + [("set", {"values": {"hidden": rng.choice(["yes", "no", "no"])}})] * 2
            + [("effect-add", {"name": "comms-down"})]
        )
        with suppress(Refusal):
            fogged.do(command, target=name, **fields)
        state = fogged.world()
        state.is_player_command = True
        for unit in state.units:
            expected = {other.name for other in state.units if other.position} - {
                other.name for other in sight.list_unseen_units(state, unit)
            }
            assert {
                token.name for token in get_status(fogged, get_viewer(fogged, unit.name)).tokens
            } == expected
