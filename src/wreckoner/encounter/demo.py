"""The demo encounter of each game, and its automatic play."""

from collections.abc import Iterator

from wreckoner.encounter.encounter import Encounter
from wreckoner.encounter.result import Result
from wreckoner.engine import resources

MAX_DEMO_ROUNDS = 100


def add_demo_units(encounter: Encounter) -> list[Result]:
    """Add the game's demo units."""
    return [
        encounter.add(group.sample, side=group.side, count=group.count) for group in encounter.game.demo_units
    ]


def set_up_demo(encounter: Encounter) -> None:
    """Add the game's demo units, and place them on the demo's map."""
    add_demo_units(encounter)
    layout = resources.load_demo_layout(encounter.game)
    encounter.do("map-load", map=layout.map)
    for name, placement in layout.units.items():
        if placement.values:
            encounter.do("set", target=name, values=placement.values)
        encounter.do("place", target=name, hex=placement.hex, facing=placement.facing)


def list_active_sides(encounter: Encounter) -> list[str]:
    return list(dict.fromkeys(unit.side for unit in encounter.world().units if not unit.is_incapacitated()))


def run_demo_fight(encounter: Encounter) -> Iterator[Result]:
    """Yield each command's result while every unit is played automatically, until the fight is over."""
    yield encounter.do("initiative")
    while len(list_active_sides(encounter)) > 1 and encounter.world(()).round <= MAX_DEMO_ROUNDS:
        yield encounter.do("auto")
