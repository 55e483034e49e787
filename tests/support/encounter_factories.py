"""Encounter factories for the odds and simulator tests."""

from itertools import islice

from wreckoner.encounter import Encounter, demo
from wreckoner.encounter.views.unit_redaction import RedactedUnit, RedactedWeapon
from wreckoner.engine.status import Part

GAME_IDS = ("swn", "d20", "ddp")
SAMPLE_NAME_BY_GAME = {"swn": "Raider", "d20": "Jackal", "ddp": "Rampart"}


def create_encounter_with_sides(game_id, *sides, **settings):
    """Return an encounter with sides A, B and C in order, each given as a list of samples or sheets."""
    encounter = Encounter.new(game_id, **settings)
    for name, side in zip("ABC", sides, strict=False):
        encounter.add(*side, side=name)
    return encounter


def create_mech_sheet(name, *weapons, **fields):
    """Return the sheet of an `swn` mech that is hit on an attack roll of 10 or more."""
    return {"name": name, "class": "light", "hp": 30, "ac": 10, "weapons": list(weapons), **fields}


def create_attack_command(attacker, target, *weapons, **fields):
    return {"command": "attack", "attacker": attacker, "target": target, "weapon": list(weapons), **fields}


def create_hit_command(target, damage, **fields):
    return {"command": "hit", "target": target, "damage": damage, **fields}


SHAPES = ("humanoid", "walker", "vehicle", "flier", "boat")
BODY = Part("body", "body", 1, aim=True)


def create_parts(kind, count):
    return [Part(f"{kind} {n + 1}", kind, 1, aim=True) for n in range(count)]


def create_diagram_unit(
    *parts, shape="humanoid", name="Test", state="operational", weapons=None, hazards=None
):
    """Return a `RedactedUnit`. `weapons` maps each weapon name to its condition and carrier."""
    return RedactedUnit(
        id=name,
        name=name,
        side="",
        shape=shape,
        state=state,
        condition="",
        left=1,
        parts=list(parts) or [BODY],
        weapons={key: RedactedWeapon(*value) for key, value in (weapons or {}).items()},
        effects=[],
        hazards=hazards or {},
    )


def create_played_encounter(game_id, command_count=30):
    encounter = Encounter.new(game_id, seed=4)
    demo.add_demo_units(encounter)
    list(islice(demo.run_demo_fight(encounter), command_count))
    return encounter
