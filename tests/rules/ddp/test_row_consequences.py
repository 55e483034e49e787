"""Every row of every table changes the result of a later command."""

from functools import partial

import pytest
from rules.ddp.factories import MECH, create_duel, get_section_points, set_scene

from wreckoner import Refusal, rules
from wreckoner.engine.state import EncounterState

REFUSED = "refused"
WEAPONS = [*MECH["weapons"][:-1], {**MECH["weapons"][-1], "ammo": 1}]
# For each table: the section that is hit, the damage, and the dice that lead to the table.
HIT_BY_TABLE_NAME = {
    **{name: (name, 1, []) for name in ("head", "body", "cockpit", "arm", "hand", "leg")},
    "person": ("body", 1, []),
    "equipment": ("pod", 1, []),
    "controls": ("body", 1, [3]),
    "control-damage": ("body", 1, [3, 6]),
    "engine": ("body", 1, [4]),
    "power-surge": ("body", 1, [4, 7]),
    "life-support": ("cockpit", 1, [6]),
    "arm-lost": ("arm", 120, []),
    "leg-lost": ("leg", 200, []),
    "cockpit-explosion": ("cockpit", 120, [4, 1]),
}


def measure_attack(weapon, scenario, natural_roll=2, damage_roll=4, delay=""):
    """Return the damage to unit A from `weapon`. An undamaged unit B hits on a `natural_roll` of 2."""
    if delay:
        scenario.wait(delay)
    fields = {"attacker": "B", "target": "A", "weapon": weapon, "defend": "none"}
    is_hit = natural_roll + scenario["B"].weapons[weapon].to_hit >= 5
    scenario.do("attack", [natural_roll, damage_roll] if is_hit else [natural_roll], **fields)
    return 400 - get_section_points(scenario, "A")


def measure_attack_in_darkness(scenario):
    set_scene(scenario, dark="yes")
    return measure_attack("gun", scenario)


def measure_speed(scenario):
    scenario.do("set", target="B", values={"speed+": 100})
    return scenario["B"].speed


def is_pilot_hurt_in_vacuum(scenario):
    """Return whether the pilot loses hit points during one melee round in a hostile environment."""
    set_scene(scenario, hostile="yes")
    scenario.encounter.do("wait", time="1 round")
    return scenario["B"].pilot.hp < 400


def measure_escaped_pilot(scenario):
    scenario.do("escape", target="B")
    return get_section_points(scenario, "Ash")


def measure_attack_after_hand_opens(scenario):
    scenario.hit("B", 1, [1], at="hand", critical=True)
    return measure_attack("sword", scenario)


def create_probe(weapon, **arguments):
    return partial(measure_attack, weapon, **arguments)


GUN, SWORD, KICK, ROCKET = (create_probe(weapon) for weapon in ("gun", "sword", "boot", "rocket"))
# For each row: the table, its lowest roll, the dice after it, a later command, and that command's result.
CASES = [
    ("head", 1, [], GUN, 0),
    ("head", 2, [], measure_attack_in_darkness, 0),
    ("head", 3, [], create_probe("eye"), REFUSED),
    ("head", 4, [], SWORD, 0),
    ("body", 1, [], create_probe("beam"), REFUSED),
    ("body", 3, [11], GUN, REFUSED),
    ("body", 4, [1, 1], measure_speed, 0),
    ("person", 1, [], create_probe("beam"), REFUSED),
    ("person", 3, [], measure_speed, 0),
    ("controls", 1, [], GUN, REFUSED),
    ("controls", 6, [1, 1], GUN, 0),
    ("controls", 11, [], measure_speed, 0),
    ("control-damage", 1, [1], GUN, 0),
    ("control-damage", 9, [12], create_probe("gun", natural_roll=13), 0),
    ("control-damage", 10, [18], create_probe("gun", natural_roll=18), 0),
    ("engine", 1, [1], measure_speed, 0),
    ("engine", 5, [2], create_probe("gun", delay="1 round"), REFUSED),
    ("engine", 7, [9], measure_speed, 40),
    ("power-surge", 1, [1], GUN, REFUSED),
    ("power-surge", 4, [4], GUN, 0),
    ("power-surge", 5, [1], SWORD, 1),
    ("power-surge", 6, [8], KICK, REFUSED),
    ("power-surge", 7, [4], GUN, 0),
    ("power-surge", 8, [], measure_speed, 60),
    ("power-surge", 9, [], measure_speed, 40),
    ("power-surge", 10, [], measure_speed, 20),
    ("power-surge", 11, [3], GUN, 30),
    ("power-surge", 12, [2], GUN, REFUSED),
    ("cockpit", 1, [], GUN, 0),
    ("cockpit", 2, [1], GUN, REFUSED),
    ("cockpit", 4, [], GUN, 0),
    ("cockpit", 5, [11], GUN, REFUSED),
    ("cockpit", 6, [6], is_pilot_hurt_in_vacuum, True),
    *[
        ("life-support", roll, dice, is_pilot_hurt_in_vacuum, True)
        for roll, dice in enumerate(([], [1], [1], [2], [1], []), 1)
    ],
    *[
        ("cockpit-explosion", roll, [4], measure_escaped_pilot, hp)
        for roll, hp in enumerate((376, 352, 304, 160, 0, 0), 1)
    ],
    ("arm", 1, [], SWORD, 1),
    ("arm", 3, [2], GUN, 0),
    ("arm", 5, [], GUN, REFUSED),
    *[("arm-lost", roll, [], SWORD, REFUSED) for roll in (1, 3, 5)],
    ("hand", 1, [], SWORD, REFUSED),
    ("hand", 2, [2], SWORD, 0),
    ("hand", 4, [], measure_attack_after_hand_opens, 4),
    ("leg", 1, [2], create_probe("boot", natural_roll=4), 2),
    ("leg", 3, [], KICK, REFUSED),
    ("leg", 5, [], KICK, 2),
    ("leg", 6, [25], KICK, 3),
    ("leg", 7, [2], create_probe("boot", natural_roll=4), 1),
    ("leg", 8, [], KICK, REFUSED),
    *[("leg-lost", roll, [], measure_speed, 4) for roll in (1, 3, 5)],
    ("equipment", 1, [], ROCKET, 2),
    ("equipment", 3, [], ROCKET, REFUSED),
    ("equipment", 4, [2], create_probe("rocket", delay="1 round"), REFUSED),
    ("equipment", 6, [2], create_probe("rocket", delay="1 minute"), REFUSED),
    ("equipment", 7, [2], create_probe("rocket", delay="9 minutes"), REFUSED),
    ("equipment", 8, [12], create_probe("rocket", delay="59 minutes"), REFUSED),
]


def create_scenario(table_name):
    if table_name == "person":
        return create_duel(weapons=WEAPONS, power_output=None, self_controlled=True, feels_pain=True)
    return create_duel(weapons=WEAPONS)


def run_probe(probe, scenario):
    try:
        return probe(scenario)
    except Refusal:
        return REFUSED


@pytest.mark.parametrize(
    ("table_name", "roll", "dice", "probe", "expected"), CASES, ids=[f"{case[0]}-{case[1]}" for case in CASES]
)
def test_a_row_changes_a_later_command(table_name, roll, dice, probe, expected):
    scenario = create_scenario(table_name)
    section_name, damage, leading_dice = HIT_BY_TABLE_NAME[table_name]
    scenario.hit("B", damage, [*leading_dice, roll, *dice], at=section_name, critical=True)
    assert run_probe(probe, scenario) == expected
    assert run_probe(probe, create_scenario(table_name)) != expected


def test_the_cases_cover_every_row():
    tables = EncounterState(rules.load_game("ddp")).get_tables()
    expected = [(name, row.low) for name, table in tables.items() for row in table.rows]
    assert sorted(case[:2] for case in CASES) == sorted(expected)
