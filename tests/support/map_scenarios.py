"""Helper functions that place and move the units of a `ScriptedEncounter` on a map."""

from wreckoner.encounter.map_models import list_tokens


def place_units(scenario, terrain=None, scale="", **placements):
    """Load a map and return `scenario`. Each placement is `"COLUMN,ROW"` or `"COLUMN,ROW FACING"`.

    `terrain` is the one column of the map, from north to south. By default the map is 9 by 40 and clear.
    """
    rows = ["." * 9] * 40 if terrain is None else list(terrain)
    scenario.do("map-load", map={"terrain": rows, "scale": scale})
    for name, placement in placements.items():
        hex_name, _, facing = placement.partition(" ")
        scenario.do("place", target=name, hex=hex_name, facing=facing or "s")
    return scenario


def move_unit(scenario, name, *waypoints, **fields):
    return scenario.do("move", target=name, to=list(waypoints), **fields)


def get_destinations(scenario, name, **fields):
    return scenario.encounter.list_moves(name, **fields).hexes


def get_coming_path(scenario, name):
    return next(token.coming_path for token in list_tokens(scenario.encounter.world()) if token.name == name)
