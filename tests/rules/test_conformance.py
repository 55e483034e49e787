"""Invariants of every game, under every value of every ruling. A new game inherits these tests."""

import shutil
from random import Random

import msgspec
import pytest
from support.random_commands import SETUP_IDS, SETUPS, create_all_samples_encounter, run_random_commands

from wreckoner import Encounter, Refusal, rules
from wreckoner.encounter.demo import add_demo_units, list_active_sides, run_demo_fight
from wreckoner.encounter.storage import snapshot
from wreckoner.engine import resources
from wreckoner.engine.commands import get_command_help

parametrize_setups = pytest.mark.parametrize(("game_id", "rulings"), SETUPS, ids=SETUP_IDS)
parametrize_games = pytest.mark.parametrize("game_id", rules.list_game_ids())


def check_invariants(status):
    assert status.turn in status.units
    for unit in status.units.values():
        assert unit.state in ("operational", "disabled", "destroyed")
        assert 0 <= unit.pilot.hp <= unit.pilot.max_hp
        assert all(gauge.value <= gauge.full for gauge in unit.gauges[:1])
        assert all(0 <= part.left <= 1 for part in unit.parts)
        assert len({effect.id for effect in unit.effects}) == len(unit.effects)
        assert all(effect.label and effect.ends and str(effect.cause) for effect in unit.effects)
        assert not (unit.can_act and (unit.state != "operational" or unit.lost_actions))
        assert not (unit.can_act and not unit.pilot.hp and len(unit.occupant_ids) <= 1 and unit.pilot_id)
        assert unit.occupant_ids or not unit.can_act
        for weapon in unit.weapons.values():
            assert weapon.usable == (not weapon.why_not)
            assert weapon.ammo is None or weapon.ammo >= 0
            if weapon.usable:
                assert unit.state == "operational" and weapon.ammo != 0
                assert weapon.condition in ("intact", "damaged")


@parametrize_games
def test_a_hit_on_the_pilot_does_not_damage_the_unit(game_id):
    encounter = Encounter.new(game_id)
    add_demo_units(encounter)
    name, before = next(iter(encounter.status().units.items()))
    encounter.hit(name, "1d4+1", who="Pilot", dice=[2])
    after = encounter.status().units[name]
    assert (after.pilot.hp, after.gauges[0]) == (before.pilot.hp - 3, before.gauges[0])
    with pytest.raises(Refusal, match="no person 'Nobody'"):
        encounter.hit(name, 1, who="Nobody")


@parametrize_setups
def test_random_play_keeps_the_invariants(game_id, rulings):
    encounter, command_count, round, cache = create_all_samples_encounter(game_id, rulings), 0, 1, {}
    for result in run_random_commands(encounter, Random(str(rulings)), 150):
        status = encounter.status()
        check_invariants(status)
        assert encounter.status(cache) == status
        assert status.round >= round
        assert all(line.text and "{" not in line.text for line in result.lines)
        command_count, round = command_count + 1, status.round
    assert command_count > 40


@parametrize_setups
def test_undo_and_redo_restore_each_state_exactly(game_id, rulings):
    encounter = create_all_samples_encounter(game_id, rulings, seed=2)
    states = [encounter.get_snapshot()] + [
        encounter.get_snapshot() for _ in run_random_commands(encounter, Random(2), 50)
    ]
    for earlier in reversed(states[:-1]):
        encounter.undo()
        assert encounter.get_snapshot() == earlier
    for later in states[1:]:
        encounter.redo()
        assert encounter.get_snapshot() == later


@parametrize_setups
def test_a_reopened_copy_of_the_file_equals_the_live_encounter(game_id, rulings, tmp_path):
    with create_all_samples_encounter(game_id, rulings, tmp_path / "live.wreck", seed=3) as live_encounter:
        results = list(run_random_commands(live_encounter, Random(3), 30))
        with Encounter.open(shutil.copy(live_encounter.path, tmp_path / "copy.wreck")) as copy:
            assert copy.status() == live_encounter.status()
            assert [str(result) for result in copy.log()[2:]] == [str(result) for result in results]
            assert snapshot.create_snapshot(copy.world()) == live_encounter.get_snapshot()


@parametrize_games
def test_answering_prompts_gives_the_same_state_as_supplying_the_dice(game_id, tmp_path):
    prompted_encounter, question_count = create_all_samples_encounter(game_id), 0
    (tmp_path / "copy.wreck").write_bytes(prompted_encounter.to_bytes())
    scripted_encounter = Encounter.open(tmp_path / "copy.wreck")
    for result in run_random_commands(prompted_encounter, Random(4), 90, ask="all"):
        before = prompted_encounter.get_snapshot()
        while result.question:
            assert prompted_encounter.get_snapshot() == before
            result, question_count = prompted_encounter.answer("roll"), question_count + 1
            if len(result.rolls) > 40 and result.question:
                result = prompted_encounter.answer("rest")
        command = prompted_encounter.get_entries(last=1)[0].command
        scripted_encounter.do(command.pop("command"), **command, dice=[roll.total for roll in result.rolls])
        assert scripted_encounter.get_snapshot() == prompted_encounter.get_snapshot()
    assert question_count > 20


@parametrize_games
def test_the_same_seed_plays_the_same_fight(game_id):
    first, second = (
        [str(result) for result in run_random_commands(create_all_samples_encounter(game_id), Random(5), 30)]
        for _ in range(2)
    )
    assert first == second


@parametrize_games
def test_the_demo_runs_to_completion(game_id):
    encounter = Encounter.new(game_id, seed=6)
    add_demo_units(encounter)
    assert any(result.hit for result in list(run_demo_fight(encounter)))
    assert len(list_active_sides(encounter)) <= 1


@parametrize_games
def test_survivors_keep_their_damage_in_the_next_encounter(game_id):
    previous_encounter, next_encounter = create_all_samples_encounter(game_id), Encounter.new(game_id)
    list(run_random_commands(previous_encounter, Random(7), 40))
    next_encounter.bring(previous_encounter)
    for name, unit in next_encounter.status().units.items():
        previous_unit = previous_encounter.status().units[name]
        assert (unit.gauges, [e.label for e in unit.effects]) == (
            previous_unit.gauges,
            [e.label for e in previous_unit.effects],
        )


@parametrize_games
def test_a_game_defines_valid_rulings_command_help_and_samples(game_id):
    game = rules.load_game(game_id)
    assert len(resources.load_samples(game)) >= 6
    assert all(ruling.reason and ruling.default in ruling.values for ruling in game.rulings)
    assert all(get_command_help(command)[1] for command in (*game.plans, *game.commands))
    for sheet in resources.load_samples(game).values():
        assert msgspec.json.decode(msgspec.json.encode(sheet), type=game.sheet_type) == sheet
