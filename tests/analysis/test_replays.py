"""Tests that a replay reproduces the simulated fight exactly."""

import pytest
from support.encounter_factories import GAME_IDS, create_encounter_with_sides, create_mech_sheet
from support.map_fights import create_demo_fight

from wreckoner import Refusal, analysis, compare, simulate
from wreckoner.analysis.simulation.replays import rewind_replay

OPTIONS = {"seed": 5, "workers": 1, "max_rounds": 15}
MODES = {
    "map": {},
    "fog": {},
    "behavior without a map": {"range": 100, "behavior": {"": "skirmish"}},
    "no map": {"ignore_map": True},
    "random targets": {"tactic": "random"},
    "paired": {"ignore_map": True, "paired": True},
}


def assert_matches_report(replays, report):
    states = [replay.world() for replay in replays]
    for name, unit_report in report.units.items():
        units = [unit for state in states for unit in state.units if unit.name == name]
        assert sum(unit.is_incapacitated() for unit in units) / len(units) == unit_report.out
        assert sum(unit.withdrawn for unit in units) / len(units) == unit_report.withdrew


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("game", GAME_IDS)
def test_the_replays_of_a_run_add_up_to_its_report(game, mode):
    encounter, options = create_demo_fight(game, has_fog=mode == "fog"), OPTIONS | MODES[mode]
    if "behavior" in options:
        options["behavior"] = {encounter.world().party: "skirmish"}
    report = simulate(encounter, fights=3, **options)
    replays = [analysis.replay(encounter, number, **options) for number in (1, 2, 3)]
    assert_matches_report(replays, report)
    for fight in report.notable.values():
        assert replays[fight.number - 1].status().winner == fight.winner


@pytest.mark.parametrize("game", GAME_IDS)
def test_a_map_replay_matches_the_auto_command_with_the_same_dice(game):
    encounter = create_demo_fight(game, has_fog=True)
    encounter.do("behavior", side=encounter.world().sides.names[1], withdraw_at=30)
    replay = analysis.replay(encounter, 77, **OPTIONS)
    entries, final_snapshot = replay.get_entries(), replay.get_snapshot()
    rewind_replay(replay)
    for entry in entries:
        dice = [answer.value for answer in entry.answers if answer.dice]
        replay.do(entry.command["command"], dice=dice)
    assert [entry.events for entry in replay.get_entries()] == [entry.events for entry in entries]
    assert replay.get_snapshot() == final_snapshot


def test_notable_fights_are_the_extremes_of_the_run():
    gun = {"name": "gun", "damage": "1d8+1d6x2"}
    encounter = create_encounter_with_sides("swn", *([create_mech_sheet(name, gun)] for name in "xy"))
    report = simulate(encounter, fights=30, **OPTIONS)
    points = {"A": [], "B": []}
    for number in range(1, 31):
        for unit in analysis.replay(encounter, number, **OPTIONS).world().units:
            if not unit.is_incapacitated():
                points[unit.side].append(unit.get_hit_points() / 30)
    assert {kind: report.notable[kind].points_left for kind in ("worst_loss", "best_win", "closest")} == {
        "worst_loss": max(points["B"]),
        "best_win": max(points["A"]),
        "closest": min(points["A"] + points["B"]),
    }
    assert report.notable["longest"].rounds == max(report.rounds)


def test_a_notable_fight_from_a_later_batch_is_replayed_by_name():
    encounter = create_demo_fight("swn")
    options = OPTIONS | {"ignore_map": True, "fights": 4000}
    notable = simulate(encounter, **options).notable
    kind = max(notable.keys() - {"unresolved"}, key=lambda kind: notable[kind].number)
    status = analysis.replay(encounter, kind, **options).status()
    assert notable[kind].number > 1000
    assert (status.winner, status.round) == (notable[kind].winner, notable[kind].rounds)


def test_a_fight_of_a_comparison_is_replayed():
    encounter = create_demo_fight("swn")
    trial = compare(encounter, "count", "Raider", [1, 4], fights=2, **OPTIONS).trials[1]
    replays = [analysis.replay_trial(encounter, "count", "Raider", 4, n, **OPTIONS) for n in (1, 2)]
    assert_matches_report(replays, trial.result)


def test_a_rewound_replay_is_stepped_through_with_redo():
    encounter = create_demo_fight("swn")
    replay = analysis.replay(encounter, 1, **OPTIONS)
    entry_count, final_snapshot = len(replay.log()), replay.get_snapshot()
    rewind_replay(replay)
    assert replay.status().units == encounter.status().units
    for _ in range(entry_count):
        replay.redo()
    assert replay.get_snapshot() == final_snapshot


@pytest.mark.parametrize(
    ("fight", "options", "message"),
    [
        (1, {}, "needs the seed"),
        (0, {"seed": 1}, "too low"),
        (11, {"seed": 1, "fights": 10}, "too high"),
        ("worst_loss", {"seed": 1, "fights": 10}, "These 10 fights include no worst_loss"),
        ("funniest", {"seed": 1}, "worst_loss"),
    ],
)
def test_an_unknown_fight_is_refused(fight, options, message):
    encounter = create_encounter_with_sides("swn", ["Halberd"] * 3, [create_mech_sheet("x")])
    with pytest.raises(Refusal, match=message):
        analysis.replay(encounter, fight, **options)
