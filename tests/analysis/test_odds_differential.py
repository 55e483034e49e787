"""Compare exact odds with brute-force enumeration of live play, with sampled odds, and with icepool."""

import runpy
from collections import Counter
from math import fsum, sqrt
from pathlib import Path
from random import Random

import msgspec
import pytest
from support.encounter_factories import (
    SAMPLE_NAME_BY_GAME,
    create_attack_command,
    create_encounter_with_sides,
    create_hit_command,
    create_mech_sheet,
)
from support.random_commands import create_all_samples_encounter

from wreckoner import odds, rules
from wreckoner.dice import parse
from wreckoner.encounter import InputOptions, executor
from wreckoner.encounter.storage import snapshot
from wreckoner.encounter.storage.records import PendingCommand
from wreckoner.engine.resources import load_samples
from wreckoner.engine.unit import Unit

PROBABILITY_FIELDS = ("hit", "critical", "disabled", "destroyed", "pilot_hurt", "pilot_killed")


def flatten_odds(result):
    return {
        **{name: getattr(result, name) for name in PROBABILITY_FIELDS if getattr(result, name)},
        **result.damage,
        **result.troubles,
        **result.outcomes,
    }


def enumerate_answers(question):
    """Return (total, probability) pairs: 2 for a pass/fail roll, 1 for an amount, else 1 per total."""
    outcomes = parse(question.dice).get_outcomes()
    number, _, direction = question.needs.partition(" or ")
    if question.label.startswith(("How many", "Penalty", "Percent lost")):
        return [(question.low, 1)]
    if direction == "less" or (direction and "save" in question.label):
        threshold = int(number) + (direction == "less")
        partitions = ([o for o in outcomes if o[0] < threshold], [o for o in outcomes if o[0] >= threshold])
        return [
            (partition[0][0], fsum(probability for _, probability in partition))
            for partition in partitions
            if partition
        ]
    return outcomes


def compute_brute_force_odds(encounter, raw_command, unit_name=None):
    unit_name = unit_name or raw_command["target"]
    game, initial_snapshot, probabilities = encounter.game, encounter.get_snapshot(), Counter()
    command, before = (
        executor.parse_command(game, raw_command),
        encounter.world().find_unit(unit_name, Unit),
    )
    pending_paths = [([], 1.0)]
    while pending_paths:
        entered_dice, probability = pending_paths.pop()
        state = snapshot.restore_state(game, initial_snapshot)
        execution = executor.execute_command(state, command, InputOptions(dice=entered_dice), Random(0))
        assert not isinstance(execution, PendingCommand)
        if len([answer for answer in execution.answers if answer.dice]) > len(entered_dice):
            question = get_next_question(
                snapshot.restore_state(game, initial_snapshot), command, entered_dice, execution
            )
            pending_paths += [
                ([*entered_dice, total], probability * p) for total, p in enumerate_answers(question)
            ]
            continue
        unit = state.find_unit(unit_name, Unit)
        rows = [e for e in execution.events if getattr(e, "table", "") and e.unit == unit.name]
        outcome_flags = {
            "hit": execution.hit,
            "critical": execution.critical,
            unit.get_operational_state(): unit.get_operational_state() != "operational",
            "pilot_hurt": unit.get_pilot_hit_points() < before.get_pilot_hit_points(),
            "pilot_killed": unit.get_pilot_hit_points() <= 0,
            before.get_hit_points() - unit.get_hit_points(): True,
            **dict.fromkeys([*unit.get_conditions(), *(f"{e.label}: {e.verdict}" for e in rows)], True),
        }
        probabilities.update({outcome: probability for outcome, is_true in outcome_flags.items() if is_true})
    return dict(probabilities)


def get_next_question(state, command, entered_dice, execution):
    choices = [answer for answer in execution.answers if not answer.dice]
    return executor.execute_command(
        state, command, InputOptions(dice=entered_dice, ask="all", given=choices), Random(0)
    ).question


def create_damaged_encounter(game, sample, **values):
    encounter = create_encounter_with_sides(game, [sample])
    if values:
        encounter.do("set", target=sample, values=values)
    return encounter


GUNS = [{"name": "first", "damage": "8", "type": "energy"}, {"name": "second", "damage": "9"}]
SMALL_TABLE = {
    "critical": {
        "die": "1d3",
        "rows": [
            {"roll": 1, "label": "Armour", "effect": "armor", "dice": "1d2"},
            {"roll": 2, "label": "Tear", "effect": "suit-tear", "dice": "1d2"},
            {"roll": 3, "label": "Comms", "effect": "comms"},
        ],
    }
}
LOW_HP_FIELDS = {
    "pilot": {"hp": 3, "saves": {"tech": 30, "luck": 30}},
    "hp": 8,
    "armor": 5,
    "tables": SMALL_TABLE,
}


@pytest.mark.parametrize(
    ("create_encounter", "command"),
    [
        (
            lambda: create_damaged_encounter("swn", "Heron", hp=20),
            create_hit_command("Heron", "12", critical=True),
        ),
        (
            lambda: create_damaged_encounter("swn", "Wasp", hp=5),
            create_hit_command("Wasp", "1d2+3", critical=True),
        ),
        (
            lambda: create_encounter_with_sides(
                "swn", [create_mech_sheet("A", *GUNS)], [create_mech_sheet("B", **LOW_HP_FIELDS)]
            ),
            create_attack_command("A", "B", "first", "second"),
        ),
        (
            lambda: create_damaged_encounter("d20", "Jackal", hp=30),
            create_hit_command("Jackal", "60", type="fire"),
        ),
        (lambda: create_damaged_encounter("d20", "Tick"), create_hit_command("Tick", "25")),
        (lambda: create_damaged_encounter("d20", "Heron"), create_hit_command("Heron", "100")),
        (lambda: create_damaged_encounter("ddp", "Kestrel"), create_hit_command("Kestrel", "100")),
        (lambda: create_damaged_encounter("ddp", "Deacon"), create_hit_command("Deacon", "30", at="head")),
        (lambda: create_damaged_encounter("ddp", "Hauler"), create_hit_command("Hauler", "140", at="cab")),
        (
            lambda: create_damaged_encounter("ddp", "Rampart"),
            create_hit_command("Rampart", "1d2x100", at="right arm"),
        ),
    ],
)
def test_exact_odds_equal_brute_force_enumeration(create_encounter, command):
    encounter = create_encounter()
    assert flatten_odds(odds(encounter, command)) == pytest.approx(
        compute_brute_force_odds(encounter, command), abs=1e-11
    )


def generate_attack_cases():
    """Yield one seeded attack by each armed sample, and a volley, a collision and a drop."""
    rng = Random(5)
    for game in rules.list_game_ids():
        samples = load_samples(rules.load_game(game))
        for name, sheet in samples.items():
            if sheet.weapons:
                target = rng.choice([other for other in samples if other not in (name, "Comet", "Mule")])
                yield (
                    game,
                    [name, target],
                    create_attack_command(name, target, rng.choice(sheet.weapons).name),
                )
    yield "swn", ["Heron", "Wasp"], create_attack_command("Heron", "Wasp", "beam rifle", "seekers", cover=4)
    yield "ddp", ["Rampart", "Deacon"], create_attack_command("Rampart", "Deacon", "maul", defend="dodge")
    yield "d20", ["Tick", "Lamprey"], {"command": "collide", "first": "Tick", "target": "Lamprey"}
    yield "ddp", ["Hauler"], {"command": "drop", "target": "Hauler", "lbs": 300, "feet": 100}


@pytest.mark.parametrize(("game", "units", "command"), list(generate_attack_cases()), ids=str)
def test_sampled_odds_agree_with_exact_odds(game, units, command):
    encounter = create_encounter_with_sides(game, units)
    exact, sampled = odds(encounter, command), odds(encounter, command, budget=0)
    assert (exact.method, sampled.method) == ("exact", "sampled")
    assert fsum(exact.damage.values()) == pytest.approx(1, abs=1e-10) == fsum(sampled.damage.values())
    expected, actual = flatten_odds(exact), flatten_odds(sampled)
    assert set(actual) <= set(expected)
    for name, probability in expected.items():
        tolerance = 5 * sqrt(probability * (1 - probability) / sampled.runs) + 4 / sampled.runs
        assert actual.get(name, 0) == pytest.approx(probability, abs=tolerance), name


@pytest.mark.parametrize(
    ("game", "units", "command"),
    [s for s in generate_attack_cases() if len(s[2].get("weapon", "")) < 2],
    ids=str,
)
def test_pruning_rows_without_impact_does_not_change_the_odds(game, units, command, monkeypatch):
    encounter = create_encounter_with_sides(game, units)
    monkeypatch.setattr(encounter.game, "choice_ids", (*encounter.game.choice_ids, "unasked"))
    unpruned = odds(encounter, command, choose={"unasked": "1"})  # with a choice made, every row is applied
    assert flatten_odds(odds(encounter, command)) == pytest.approx(flatten_odds(unpruned), abs=1e-11)


@pytest.mark.parametrize("hp", [46, 15])
def test_exact_odds_equal_icepools(hp):
    peer = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "peers" / "icepool_attack.py"))
    encounter = create_encounter_with_sides("swn", ["Halberd"], ["Raider"])
    encounter.do("set", target="Raider", values={"hp": hp})
    actual, expected = (
        odds(encounter, create_attack_command("Halberd", "Raider", "laser")),
        peer["compute_odds"](hp),
    )
    actual.outcomes = {name: actual.outcomes[name] for name in expected["outcomes"]}
    for name, value in expected.items():
        assert getattr(actual, name) == pytest.approx(value, abs=1e-11), name


def create_blast_encounter(game):
    """Return an encounter in which the unit A has a blast weapon, and B and C are small targets."""
    samples = load_samples(rules.load_game(game))
    sheet = msgspec.to_builtins(samples[SAMPLE_NAME_BY_GAME[game]])
    sheet |= {"name": "A", "weapons": [{"name": "shell", "damage": "14", "blast": 10}]}
    if game == "swn":
        return create_encounter_with_sides(
            game, [sheet], [create_mech_sheet(n, **LOW_HP_FIELDS) for n in "BC"]
        )
    person = next(
        name for name, unit in create_all_samples_encounter(game).status().units.items() if unit.is_person
    )
    return create_encounter_with_sides(game, [sheet], [{"sheet": person, "name": name} for name in "BC"])


@pytest.mark.parametrize("game", rules.list_game_ids())
def test_the_odds_of_each_victim_of_a_blast_equal_brute_force_enumeration(game):
    encounter, command = create_blast_encounter(game), create_attack_command("A", "B", also=["C"])
    result = odds(encounter, command)
    (victim,) = result.others
    assert result.method == "exact" and victim.unit == "C" and victim.mean_damage > 0
    victim_result = msgspec.structs.replace(result, **msgspec.structs.asdict(victim))
    for name, actual in (("B", result), ("C", victim_result)):
        assert flatten_odds(actual) == pytest.approx(
            compute_brute_force_odds(encounter, command, name), abs=1e-11
        )
    sampled_victim = odds(encounter, command, budget=0).others[0]
    assert sampled_victim.damage == pytest.approx(victim.damage, abs=0.05)
