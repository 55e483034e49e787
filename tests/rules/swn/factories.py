"""Factories for swn tests. LIGHT against LIGHT: laser hits on 12 (damage -5), blade on 11 (damage -6)."""

from support.scripted_encounter import ScriptedEncounter

SAVES = {"physical": 12, "mental": 15, "evasion": 14, "tech": 16, "luck": 13}
SKILLS = {"gunnery": 1, "melee": 2, "exosuit": 1}
PILOT = {"name": "Ash", "hp": 20, "attack": 2, "int_mod": 1, "str_mod": 1, "skills": SKILLS, "saves": SAVES}
LASER = {"name": "laser", "damage": "3d8", "type": "energy", "ap": 2, "range": 500, "max_range": 1000}
BLADE = {"name": "blade", "damage": "2d6", "melee": True}
ROCKETS = {"name": "rockets", "damage": "3d10", "type": "explosive", "ap": 5, "ammo": 4}
RIFLE = {"name": "rifle", "damage": "1d10", "type": "energy", "sidearm": True}
LIGHT = {"class": "light", "base_hp": 30, "armor": 8, "ac": 5, "speed": 4, "power": 20, "mass": 10}
LIGHT |= {"pilot": PILOT, "weapons": [LASER, BLADE]}
SUIT, HEAVY = {"class": "suit"}, {"class": "heavy"}


def create_duel(a_changes=None, b_changes=None, rulings=None):
    """Return an encounter of light mechs A and B, with `a_changes` and `b_changes` on their sheets."""
    return ScriptedEncounter("swn", rulings, A=LIGHT | (a_changes or {}), B=LIGHT | (b_changes or {}))


def create_pilot_fields(**changes):
    return {"pilot": PILOT | changes}


def apply_critical(scenario, *dice, **fields):
    """Deal B a 1-point critical with a failed save, then answer the table rolls with `dice`."""
    return scenario.hit("B", 1, [1, *dice], critical=True, ap=99, **fields)
