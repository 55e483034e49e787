"""Factories for map encounters in the simulator tests."""

from wreckoner.encounter import Encounter, demo


def create_map_fight(game_id, terrain_rows, *placements):
    """Return an encounter from (sheet, hex) placements: the first unit on side A, the others on side B."""
    encounter = Encounter.new(game_id)
    encounter.do("map-load", map={"name": "Test", "terrain": terrain_rows})
    for index, (sheet, hex_name) in enumerate(placements):
        encounter.add(sheet, side="B" if index else "A")
        name = sheet if isinstance(sheet, str) else sheet["name"]
        encounter.do("place", target=name, hex=hex_name, facing="nw" if index else "se")
    return encounter


def create_demo_fight(game_id, path=None, has_fog=False):
    encounter = Encounter.new(game_id, path)
    demo.set_up_demo(encounter)
    if has_fog:
        encounter.do("scene", values={"fog": "yes"})
    return encounter
