"""Tests of the simulator's target selection, and that its optimizations preserve results."""

import pytest
from support.encounter_factories import create_encounter_with_sides, create_mech_sheet

from wreckoner import simulate
from wreckoner.analysis import sampling_context
from wreckoner.analysis.simulation.fight_loop import FightRunner
from wreckoner.analysis.simulation.options import FightOptions
from wreckoner.analysis.source import get_snapshot, restore_source_state


def create_runner(encounter):
    return FightRunner(restore_source_state(get_snapshot(encounter)), FightOptions())


def create_unarmed_sheet(name, hp):
    return {**create_mech_sheet(name, hp=hp), "weapons": []}


def test_focus_fire_eliminates_enemies_in_ascending_order_of_hit_points():
    blade = {"name": "blade", "damage": "100", "melee": True}
    enemies = [create_unarmed_sheet(name, hp) for name, hp in (("x", 30), ("y", 10), ("z", 20))]
    encounter = create_encounter_with_sides("swn", [create_mech_sheet("Hunter", blade)], enemies)
    units = simulate(encounter, fights=200, seed=1, max_rounds=2, workers=1).units
    assert units["y"].out > units["z"].out > units["x"].out == 0


def test_focus_fire_breaks_a_tie_uniformly():
    blade = {"name": "blade", "damage": "100", "melee": True}
    enemies = [create_unarmed_sheet(name, 10) for name in "xyz"]
    encounter = create_encounter_with_sides("swn", [create_mech_sheet("Hunter", blade)], enemies)
    units = simulate(encounter, fights=3000, seed=1, max_rounds=1, workers=1).units
    assert [units[name].out for name in "xyz"] == pytest.approx([0.55 / 3] * 3, abs=0.03)


def test_the_target_queue_updates_when_hit_points_change():
    enemies = [create_unarmed_sheet(name, hp) for name, hp in (("x", 30), ("y", 10))]
    runner = create_runner(create_encounter_with_sides("swn", ["Raider"], enemies))
    attacker, stronger_enemy, _ = runner.combatants
    attacker.targets.reset_targets("focus")
    stronger_enemy.unit.hp = 5
    stronger_enemy.update_priority()
    context = sampling_context.SamplingContext(runner.state, (1,))
    assert attacker.targets.choose_target(context, "focus") is stronger_enemy


@pytest.mark.parametrize("hostile", ["no", "yes"])
def test_omitting_the_lost_parts_of_wrecks_changes_no_total(hostile):
    def run_fights(reports_wrecks):
        runner = create_runner(encounter)
        context = sampling_context.SamplingContext(runner.state, (1,))
        context.reports_wrecks = reports_wrecks
        for _ in range(100):
            runner.reset_fight(context)
            runner.run_fight(context)
            for combatant in runner.combatants:
                combatant.record_result()
        return [combatant.flush_totals() for combatant in runner.combatants]

    encounter = create_encounter_with_sides("ddp", ["Rampart"] * 3, ["Strider", "Strider", "Kestrel"])
    encounter.do("scene", values={"hostile": hostile})
    assert run_fights(False) == run_fights(True)
