"""Seeded fights: every automatic move and attack is legal, fights end, and unseen units change no plan."""

from random import Random

import pytest
from support.encounter_factories import GAME_IDS, SAMPLE_NAME_BY_GAME
from support.walled_encounter import create_walled_encounter

from wreckoner import Encounter
from wreckoner.encounter import executor
from wreckoner.engine import events as ev
from wreckoner.engine import resources
from wreckoner.engine.context import RuleContext
from wreckoner.engine.move_validation import plan_move
from wreckoner.engine.movement import apply_move, list_mobilities
from wreckoner.engine.turns import list_acting_units
from wreckoner.engine.unit import Unit
from wreckoner.geometry.grid import WALL
from wreckoner.geometry.hexes import parse_facing, parse_hex

LINEUPS = {
    "swn": ["Wasp", "Bombard", "Jackal", "Raider"],
    "d20": ["Mantis", "Jackal", "Dune Flea", "Tick"],
    "ddp": ["Deacon", "Bombard", "Kestrel", "Sapper"],
}
MAX_ROUNDS = 60


def create_random_fight(game_id, seed, has_fog=False):
    rng = Random(seed)
    terrain = ["".join([".", *rng.choices(".rtT~#", [30, 2, 3, 2, 1, 3], k=14), "."]) for _ in range(12)]
    encounter = Encounter.new(game_id, seed=seed)
    encounter.do("map-load", map={"terrain": terrain})
    encounter.do("scene", values={"fog": "yes" if has_fog else "no"})
    for side, edge in (("A", "west"), ("B", "east")):
        encounter.add(*rng.sample(LINEUPS[game_id], 3), side=side)
        encounter.do("deploy", side=side, edge=edge)
    encounter.do("initiative")
    return encounter


def validate_turn(state, events):
    """Send the turn's moves and attacks through the validation of the `move` and `attack` commands."""
    (unit,) = list_acting_units(state)
    weapons = []
    for event in events:
        if isinstance(event, ev.UnitMoved) and event.unit == unit.name and not event.depth:
            waypoints = [parse_hex(name) for name in event.path[1:]]
            # A flier can cross a wall, but a wall cannot be a waypoint.
            grid = state.battle_map.grid
            waypoints = [i for i in waypoints[:-1] if grid.get_cell(i).terrain is not WALL] + waypoints[-1:]
            mode = list_mobilities(state, unit)[-1].name  # these samples' pods are faster than their legs
            move = plan_move(state, unit, waypoints, parse_facing(event.facing), event.is_run, mode)
            assert move.cost <= event.cost
            assert move.hexes[-1] == parse_hex(event.path[-1])
            apply_move(RuleContext(state), unit, move)
        elif isinstance(event, ev.AttackDeclared) and not event.depth:
            assert event.weapon in unit.list_unspent_weapons(state.rulings) or unit.turn_state.has_run
            weapons.append(event.weapon)
            raw = {"command": "attack", "attacker": unit.name, "target": event.target, "weapon": weapons}
            command = executor.parse_command(state.game, raw)
            state.game.plans[type(command)](state, command)
            assert state.find_unit(event.target, Unit).side != unit.side


@pytest.mark.parametrize("game_id", GAME_IDS)
@pytest.mark.parametrize(
    ("seed", "behaviors", "has_fog"),
    [
        (1, ("skirmish", "skirmish"), False),
        (2, ("advance", "skirmish"), True),
        (3, ("advance", "stand"), False),
    ],
)
def test_every_turn_is_legal_and_the_fight_ends(game_id, seed, behaviors, has_fog):
    encounter = create_random_fight(game_id, seed, has_fog)
    for side, behavior in zip("AB", behaviors, strict=True):
        encounter.do("behavior", side=side, behavior=behavior)
    while True:
        state = encounter.world()
        assert state.round <= MAX_ROUNDS
        events = encounter.do("auto").events
        validate_turn(state, events)
        if any(isinstance(event, ev.FightEnded) for event in events):
            break


@pytest.mark.parametrize("game_id", GAME_IDS)
@pytest.mark.parametrize("behavior", ["stand", "advance", "skirmish"])
@pytest.mark.parametrize("has_fog", [False, True])
def test_an_unseen_enemy_changes_no_plan(game_id, behavior, has_fog):
    encounter = create_walled_encounter(game_id, has_fog=has_fog, is_lurker_hidden=not has_fog)
    turns = encounter.preview_auto(behavior=behavior).turns
    encounter.do("remove", target="Lurker")
    assert encounter.preview_auto(behavior=behavior).turns == turns
    assert turns[0].target == "Foe"


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_a_hidden_enemy_is_not_attacked_without_a_map(game_id):
    encounter = Encounter.new(game_id, seed=1)
    encounter.add(SAMPLE_NAME_BY_GAME[game_id], name="Hero", side="A")
    encounter.add(SAMPLE_NAME_BY_GAME[game_id], name="Lurker", side="B", hidden=True)
    assert encounter.preview_auto().turns[0].text == "Hero (skirmish) holds: it knows of no enemy"


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_stand_without_a_map_fires_the_simulators_weapons(game_id):
    encounter = Encounter.new(game_id)
    names = list(resources.load_samples(encounter.game))
    encounter.add(SAMPLE_NAME_BY_GAME[game_id], name="Target", side="B")
    for index, sample in enumerate(names):
        encounter.add(sample, name=f"Unit {index}", side="A")
    state = encounter.world()
    for unit in state.units[1:]:
        expected = state.game.select_best_weapons(state, unit, state.units[0], None)
        assert encounter.preview_auto(target=unit.name, behavior="stand").turns[0].weapons == expected


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_real_dice_replay_the_same_turns(game_id):
    rolled, typed = create_random_fight(game_id, 4), create_random_fight(game_id, 4)
    roll_count = 0
    while roll_count < 6:
        expected = rolled.do("auto")
        totals = [roll.total for roll in expected.rolls]
        roll_count += len(totals)
        result = typed.do("auto", ask="all")
        while result.question is not None:
            result = typed.answer(totals.pop(0) if result.question.dice else "default")
        assert not totals
        assert [unit.dump_state() for unit in typed.world().units] == [
            unit.dump_state() for unit in rolled.world().units
        ]
