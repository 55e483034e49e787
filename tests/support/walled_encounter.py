"""An encounter on a map divided by a wall, for tests of player visibility."""

from support.encounter_factories import SAMPLE_NAME_BY_GAME

from wreckoner import Encounter

# Column 6 is a wall, with a gap in row 7. From 2,2, no hex east of it in rows 1 to 4 is in sight.
WALLED_MAP = {"name": "Zqxplot", "terrain": [".....#......"] * 6 + ["............"]}
FOGGED_HEXES = [f"{column},{row}" for column in range(7, 13) for row in range(1, 5)]


def create_walled_encounter(game_id="swn", path=None, *, has_fog=False, is_lurker_hidden=True):
    """Return an encounter in which Hero is acting, Foe is in line of sight, and a wall occludes Lurker."""
    encounter, sample = Encounter.new(game_id, path, seed=1), SAMPLE_NAME_BY_GAME[game_id]
    encounter.do("map-load", map=WALLED_MAP)
    encounter.do("scene", values={"fog": "yes" if has_fog else "no"})
    for name, side, hex_name in (("Hero", "Players", "2,2"), ("Foe", "Foes", "4,5")):
        encounter.add(sample, name=name, side=side)
        encounter.do("place", target=name, hex=hex_name, facing="s")
    encounter.add(sample, name="Lurker", side="Foes", hidden=True)
    encounter.do("place", target="Lurker", hex="10,2")
    encounter.do("set", target="Lurker", values={"hidden": "yes" if is_lurker_hidden else "no"})
    return encounter
