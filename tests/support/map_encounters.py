"""Sheets and encounters for the tests of the map."""

from support.scripted_encounter import ScriptedEncounter

PILOT = {
    "name": "Ash",
    "hp": 20,
    "attack": 2,
    "int_mod": 1,
    "str_mod": 1,
    "skills": {"gunnery": 1, "melee": 2, "exosuit": 1},
}
# It walks 10 hexes. Between two of these the laser hits on 12, and the blade on 11.
MECH = {
    "class": "light",
    "base_hp": 30,
    "armor": 8,
    "ac": 5,
    "speed": 4,
    "pilot": PILOT,
    "weapons": [
        {"name": "laser", "damage": "3d8", "type": "energy", "ap": 2, "range": 500, "max_range": 1000},
        {"name": "blade", "damage": "2d6", "melee": True},
        {"name": "mortar", "damage": "20", "range": 500, "blast": 4},
        {"name": "grenade", "damage": "20", "range": 500, "blast": 2},
    ],
}
QUARRY = {
    "name": "Quarry",
    "terrain": "........\n..#.....\n....t...\n.T......\n......#.\n.....r#.\n........",
    "elevation": "0 0 0 0 0 0 2 0\n0 0 0 0 0 0 1 0\n" + "0 0 0 0 0 0 0 0\n" * 4 + "3 0 0 0 0 0 0 0",
}
FIELD = {"terrain": ["." * 30] * 30}
CORRIDOR = {"terrain": ["."] * 30}


def create_map_fight(map_spec, **positions):
    """Return a swn fight with a mech on its own side at each of `positions`, such as `A="3,1 s"`."""
    fight = ScriptedEncounter("swn", **dict.fromkeys(positions, MECH))
    fight.do("map-load", map=map_spec)
    for name, position in positions.items():
        if position:
            hex, _, facing = position.partition(" ")
            fight.do("place", target=name, hex=hex, facing=facing)
    return fight


def get_positions(encounter):
    return {name: (unit.position, unit.facing) for name, unit in encounter.status().units.items()}
