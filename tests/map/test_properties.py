"""Properties of random play on seeded random maps, in every game."""

from contextlib import suppress
from itertools import pairwise
from random import Random

import pytest
from support.grids import create_random_grid, get_naive_step_cost
from support.map_encounters import create_map_fight, get_positions
from support.random_commands import create_all_samples_encounter, generate_random_command

from wreckoner import Refusal, rules
from wreckoner.encounter.map_models import build_reach_view
from wreckoner.engine import deployment, movement
from wreckoner.engine.map_rules import Mobility
from wreckoner.engine.move_validation import plan_move
from wreckoner.engine.occupancy import Occupancy
from wreckoner.geometry.grid import WALL
from wreckoner.geometry.hexes import FACING_NAMES, format_hex, get_distance, parse_hex
from wreckoner.geometry.movement import FLIER, GROUND_VEHICLE, WALKER

SETUPS = [(game_id, seed) for game_id in rules.list_game_ids() for seed in range(4)]


def create_map_spec(grid):
    return {"terrain": list(grid.terrain_rows), "elevation": list(grid.elevation_rows)}


def create_random_battle(game_id, rng):
    encounter, grid = create_all_samples_encounter(game_id), create_random_grid(rng, max_size=12)
    encounter.do("map-load", map=create_map_spec(grid))
    for name in list(encounter.status().units) * 2:
        with suppress(Refusal):
            hex = format_hex(rng.choice(grid.get_hexes()))
            encounter.do("place", target=name, hex=hex, facing=rng.choice(FACING_NAMES))
    return encounter


def generate_map_command(state, rng):
    unit, hexes = rng.choice(state.units), state.battle_map.grid.get_hexes()
    waypoints = [format_hex(index) for index in rng.sample(hexes, rng.choice([1, 1, 2]))]
    flags = {flag: rng.random() < 0.2 for flag in ("run", "leave", "force")}
    return rng.choice(
        [
            *[("move", {"target": unit.name, "to": waypoints, **flags})] * 6,
            ("move", {"target": unit.name, "facing": rng.choice(FACING_NAMES)}),
            ("place", {"target": unit.name, "hex": waypoints[0]}),
            ("deploy", {"side": unit.side, "edge": rng.choice(["north", "east"])}),
            ("map-edit", {"hexes": waypoints, "terrain": rng.choice("#~T.")}),
            ("set", {"target": unit.name, "values": {"hidden": "yes"}}),
            (rng.choice(["withdraw", "return", "return"]), {"target": unit.name}),
        ]
    )


@pytest.mark.parametrize(("game_id", "seed"), SETUPS)
def test_units_never_share_a_hex_and_undo_restores_every_position(game_id, seed):
    rng = Random(seed)
    encounter = create_random_battle(game_id, rng)
    history = [get_positions(encounter)]
    for _ in range(120):
        name, fields = rng.choice([generate_map_command, generate_random_command])(encounter.world(), rng)
        with suppress(Refusal):
            if encounter.do(name, **fields).number:
                history.append(get_positions(encounter))
        state = encounter.world()
        hexes = [unit.position for unit in state.units if unit.position]
        assert len(set(hexes)) == len(hexes)
        assert all(state.battle_map.grid.get_cell(index).terrain is not WALL for index in hexes)
    assert len({str(positions) for positions in history}) > 5
    for expected in reversed(history[:-1]):
        encounter.undo()
        assert get_positions(encounter) == expected


@pytest.mark.parametrize(("game_id", "seed"), SETUPS)
def test_a_move_is_accepted_exactly_where_the_preview_shows_it_and_takes_that_path(game_id, seed):
    encounter = create_random_battle(game_id, Random(seed))
    state = encounter.world()
    for unit in [unit for unit in state.units if unit.position][:5]:
        view, costs = build_reach_view(state, unit), encounter.list_moves(unit.name).hexes
        assert costs == {name: hex.cost for name, hex in view.hexes.items() if not hex.is_run}
        for index in set(state.battle_map.grid.get_hexes()) - {unit.position}:
            hex = view.hexes.get(format_hex(index))
            if hex is None or hex.is_run:
                with pytest.raises(Refusal):
                    plan_move(state, unit, [index])
            if hex is not None:
                move, path, node = plan_move(state, unit, [index], None, hex.is_run, hex.mode), [], hex.node
                while node >= 0:
                    name, node = view.nodes[node]
                    path.insert(0, parse_hex(name))
                assert (move.hexes, move.cost, FACING_NAMES[move.facing]) == (path, hex.cost, hex.facing)


@pytest.mark.parametrize(
    "mobility",
    [
        Mobility("walk", WALKER, 12),
        Mobility("fly", FLIER, 12),
        Mobility("drive", GROUND_VEHICLE, 12, turn_interval=1),
    ],
)
def test_an_approach_ends_beside_its_target_and_never_paths_past_it(mobility):
    rng, approach_count = Random(1), 0
    for _ in range(40):
        grid = create_random_grid(rng)
        state = create_map_fight(create_map_spec(grid), A="", B="").encounter.world()
        hexes = [index for index in grid.get_hexes() if deployment.can_stand(grid, index, {GROUND_VEHICLE})]
        attacker, target = state.units
        attacker.position, target.position = rng.sample(hexes, 2)
        planner = movement.MovePlanner(Occupancy(state, attacker), attacker, mobility, run=False)
        if move := planner.find_approach(target.position):
            approach_count += 1
            distances = [get_distance(index, target.position) for index in move.hexes]
            assert distances[-1] == min(distances) == 1
            assert mobility.turn_interval or distances.count(1) == 1 or mobility.mode == FLIER
            step_costs = [get_naive_step_cost(grid, *step, mobility.mode) for step in pairwise(move.hexes)]
            assert move.cost == sum(step_costs) <= mobility.allowance
    assert approach_count > 10
