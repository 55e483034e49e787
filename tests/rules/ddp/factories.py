"""Sheet fixtures and scenario helpers for the ddp tests."""

from support.scripted_encounter import ScriptedEncounter

PILOT = {"name": "Ash", "hp": 400, "actions": 4, "strike": 3, "parry": 2, "dodge": 1, "critical": 19}
MECH = {
    "tons": 16,
    "top_speed_mph": 80,
    "power_output": 200,
    "pilot": PILOT,
    "sections": [
        {"name": "body", "kind": "body", "points": 400},
        {"name": "head", "kind": "head", "points": 100},
        {"name": "cockpit", "kind": "cockpit", "points": 240},
        {"name": "arm", "kind": "arm", "points": 120},
        {"name": "hand", "kind": "hand", "points": 40, "part_of": "arm"},
        {"name": "leg", "kind": "leg", "points": 200},
        {"name": "pod", "kind": "equipment", "points": 60},
    ],
    "weapons": [
        {"name": "gun", "damage": "2d6x10", "at": "arm"},
        {"name": "beam", "damage": "3d10", "energy": True},
        {"name": "eye", "damage": "1d6", "at": "head"},
        {"name": "sword", "damage": "4d10", "at": "hand", "melee": True},
        {"name": "boot", "damage": "4d10", "at": "leg", "kick": True},
        {"name": "rocket", "damage": "4d10", "at": "pod", "range": 1000},
    ],
}


PERSON = {
    "scale": "dap",
    "self_controlled": True,
    "feels_pain": True,
    "top_speed_mph": 12,
    "pilot": {"actions": 3, "dodge": 2},
    "sections": [
        {"name": "body", "kind": "body", "points": 40},
        {"name": "head", "kind": "head", "points": 20},
        {"name": "arm", "kind": "arm", "points": 20},
    ],
    "weapons": [{"name": "pistol", "damage": "3d6", "at": "arm"}],
}


def create_duel(rulings=None, **changes):
    """Return a scenario with units A and B, with `changes` applied to the sheet of B."""
    return ScriptedEncounter("ddp", rulings, A=MECH, B={**MECH, **changes})


def create_truck_sheet(tons=16, points=1000, scale="dap"):
    return {"scale": scale, "tons": tons, "sections": [{"name": "body", "kind": "body", "points": points}]}


def apply_critical(scenario, at, *dice, damage=1, **fields):
    return scenario.hit("B", damage, dice, at=at, critical=True, **fields)


def apply_power_surge(scenario, *dice, **fields):
    return apply_critical(scenario, "body", 4, 7, *dice, **fields)


def get_section_points(scenario, name="B", section="body"):
    return scenario[name].sections[section].points


def measure_damage(scenario, weapon, roll, natural=15):
    """Return the damage to unit A from an undefended attack by unit B with `weapon`."""
    points_before = get_section_points(scenario, "A")
    scenario.attack("B", "A", [natural, roll], weapon=weapon, defend="none")
    return points_before - get_section_points(scenario, "A")


def set_scene(scenario, **values):
    scenario.do("scene", values=values)


def add_equipment(**fields):
    """Return the sections of `MECH`, plus an equipment entry with `fields`."""
    return [*MECH["sections"], {"kind": "equipment", "points": 50, **fields}]
