"""Shared sheets. Between two stationary TANKs the cannon hits on 8; Reflex is +4 and piloting +8."""

from support.scripted_encounter import ScriptedEncounter

PILOT = {"name": "Ash", "hp": 50, "con": 11, "attack": 6, "reflex": 4, "piloting": 8}
CANNON = {"name": "cannon", "damage": "4d6", "threat": 19}
TANK = {"size": "large", "hp": 60, "armor": 0, "defence": 14, "pilot": PILOT, "weapons": [CANNON]}
SUIT = {"kind": "suit", "size": "medium"}
BO, CY = {"name": "Bo", "hp": 20, "reflex": 2}, {"name": "Cy", "hp": 20}
WAIVED = {"choose": {"waive": "yes"}}


PERSON = {
    "kind": "person",
    "hp": 20,
    "defence": 14,
    "pilot": {"attack": 6, "reflex": 4},
    "weapons": [{"name": "rifle", "damage": "2d8"}],
}


def create_single_unit(rulings=None, **changes):
    """Return an encounter with one unit, B: TANK overridden by `changes`."""
    return ScriptedEncounter("d20", rulings, B=TANK | changes)


def create_duel(a_changes=None, b_changes=None, rulings=None):
    return ScriptedEncounter("d20", rulings, A=TANK | (a_changes or {}), B=TANK | (b_changes or {}))


def apply_system_hit(scenario, *dice, **fields):
    """Apply a 7-point critical hit to unit B, with `dice` as the scripted roll results."""
    return scenario.hit("B", 7, dice, critical=True, **fields)


def disable_unit(scenario, dice=(), damage=60, **choose):
    """Deal `damage` to B, by default to 0 HP, and waive the system damage."""
    return scenario.hit("B", damage, dice, choose={"waive": "yes", **choose})


def get_rolled_dice(result):
    return [roll.dice for roll in result.rolls]


def get_legal_weapons(scenario, name):
    return [weapon for action in scenario[name].legal_actions for weapon in action.weapons]


def get_legal_commands(scenario, name):
    return [action.command for action in scenario[name].legal_actions]
