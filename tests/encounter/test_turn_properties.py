"""T2 and T3 under random reordering, joining, leaving and undo, against a model that counts turns."""

from copy import deepcopy
from dataclasses import dataclass, field
from random import Random

import pytest
from encounter.test_turn_order import MECH, create_machine

from wreckoner import Encounter, Refusal

STEP_COUNT = 70


@dataclass
class Model:
    """A reference model of turns and timers, updated only from the commands and the acting units."""

    time: tuple = (1, 0)  # round and pass
    action_counts: dict = field(default_factory=dict)  # per round, by unit name
    finished: set = field(default_factory=set)  # the units whose turn in this pass has ended
    exempt: set = field(default_factory=set)  # the units that may have no turn in this pass
    joined: set = field(default_factory=set)  # the units that joined during the current turn
    withdrawn: set = field(default_factory=set)
    timers: dict = field(default_factory=dict)  # label -> (target, owner, time at which it ends)


def run_random_command(encounter, rng, model, step):
    status = encounter.status()
    name, other = rng.choice(list(status.units)), rng.choice(list(status.units))
    match rng.choice(["next"] * 5 + ["score", "score", "reroll", "delay", "add", "remove", "leave", "timer"]):
        case "next":
            encounter.do("next")
            model.finished.update(status.acting)
            model.joined.clear()
        case "score":
            encounter.do("initiative", scores={name: rng.choice([None, rng.randint(0, 12)])})
            if name not in status.acting:
                exempt_late_arrivals(encounter, model)
            assert encounter.status().turn == status.turn
        case "reroll":
            encounter.do("initiative")
        case "delay":
            encounter.do("delay", after=other)
        case "add":
            add_units(encounter, rng, model, f"U{step}x")
            assert encounter.status().turn == status.turn
        case "remove" if len(status.units) > 3 and name != "Anchor":
            encounter.do("remove", target=name)
            del model.action_counts[name]
        case "leave" if name != "Anchor":
            encounter.do("return" if name in model.withdrawn else "withdraw", target=name)
            model.withdrawn ^= {name}
            model.exempt.add(name)
        case _:
            label, (round_number, pass_index) = f"Timer {step}", model.time
            encounter.do("effect-add", target=name, name=label, force=True, **{"for": "1 round"})
            model.timers[label] = (name, status.turn, (round_number + 1, pass_index))


def add_units(encounter, rng, model, name):
    action_count = rng.randint(1, 3) if encounter.game.id == "ddp" else 1
    sheet = create_machine(action_count) if encounter.game.id == "ddp" else MECH
    encounter.add({**sheet, "name": name}, count=1 if name == "Anchor" else rng.randint(1, 2), group=True)
    for new_name in encounter.status().units.keys() - model.action_counts.keys():
        model.action_counts[new_name] = action_count
        model.joined.add(new_name)
    exempt_late_arrivals(encounter, model)


def exempt_late_arrivals(encounter, model):
    status = encounter.status()
    names = list(status.units)
    model.exempt |= model.joined.intersection(names[: names.index(status.turn)])


def check_invariants(encounter, model):
    state, status = encounter.world(), encounter.status()
    time = (state.round, state.pass_index)
    if time != model.time:
        expected = {name for name, count in model.action_counts.items() if count > model.time[1]}
        assert expected - model.exempt <= model.finished, "a unit lost its turn"
        model.time, model.finished, model.exempt = time, set(), set(model.withdrawn)
    assert model.finished.isdisjoint(status.acting), "a unit has a second turn"
    assert all(model.action_counts[name] > state.pass_index for name in status.acting), "an extra action"
    scores = [unit.initiative for unit in status.units.values()]
    assert scores == sorted(scores, reverse=True)
    for label, (target, owner, end_time) in list(model.timers.items()):
        if target not in status.units:
            continue
        is_running = label in [effect.label for effect in status.units[target].effects]
        if time != end_time:
            assert is_running == (time < end_time)
        elif owner in status.acting:
            assert not is_running, "a timer outlasted the start of its owner's turn"
        elif owner in status.units and owner not in model.exempt:
            assert is_running == (owner not in model.finished), "a timer did not end on its owner's turn"
        if not is_running:
            del model.timers[label]


@pytest.mark.parametrize("game_id", ["swn", "ddp"])
@pytest.mark.parametrize("seed", range(6))
def test_t2_and_t3_hold_under_random_changes(game_id, seed):
    rng, model, history = Random(seed), Model(), []
    with Encounter.new(game_id, seed=seed) as encounter:
        for name in ("Anchor", "B", "C"):
            add_units(encounter, rng, model, name)
        encounter.do("initiative")
        model.exempt.clear()
        model.joined.clear()
        for step in range(STEP_COUNT):
            if history and rng.random() < 0.1:
                model, expected_snapshot = history.pop()
                encounter.undo()
                assert encounter.get_snapshot() == expected_snapshot
                continue
            checkpoint = deepcopy(model), encounter.get_snapshot()
            try:
                run_random_command(encounter, rng, model, step)
            except Refusal as refusal:
                assert refusal.code in ("no_later_turn", "invalid_delay_target", "no_turn_to_delay")
                continue
            history.append(checkpoint)
            check_invariants(encounter, model)
        assert encounter.status().round > 1
