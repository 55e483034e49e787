"""Terms and notations of the d20 games."""

import re

from wreckoner.engine.import_vocabulary import ImportVocabulary, Values
from wreckoner.rules.d20.categories import SPEEDS, get_speed_category

SPEED_KEYS = ("speed", "stall_speed")


def normalize_sheet(values: Values, guesses: list[str]) -> None:
    """Parse `10/-`, damage reduction that nothing bypasses, and convert measured speeds to categories."""
    if reduction := re.fullmatch(r"([0-9]+) ?/ ?[-–—]", str(values.get("armor", ""))):
        values["armor"] = reduction[1]
    for key in SPEED_KEYS:
        if isinstance(mph := values.get(key), float) and mph >= 0:  # converted from a value with a unit
            values[key] = SPEEDS[get_speed_category(mph)]
            guesses.append(f"read {key} {mph:,.0f} mph as {values[key]}.")


def expand_weapon(weapon: Values, guesses: list[str]) -> list[Values]:
    """Parse a threat range such as `19-20` as its lower bound."""
    if threat := re.fullmatch(r"([0-9]+) ?[-–—] ?20", str(weapon.get("threat", ""))):
        weapon["threat"] = threat[1]
    return [weapon]


VOCABULARY = ImportVocabulary(
    aliases={
        "hp": ("health", "hull points", "hull hp", "structure"),
        "armor": ("hardness", "dr", "ar", "damage reduction", "armor rating", "soak"),
        "defence": ("ac", "def"),
        "initiative": ("init",),
        "length_ft": ("length",),
        "altitude_ft": ("altitude",),
        "depth_ft": ("depth",),
        "crush_depth_ft": ("crush depth",),
        "pilot.attack": ("to hit", "to hit bonus", "hit bonus", "attack bonus", "bab", "base attack", "atk"),
        "pilot.reflex": ("ref", "reflex save", "ref save"),
        "pilot.con": ("constitution",),
        "weapons.damage": ("dam",),
        "weapons.threat": ("crit", "critical", "threat range", "crit range"),
        "weapons.range": ("rng", "range increment", "increment"),
        "weapons.blast": ("blast radius", "burst", "burst radius", "radius"),
        "weapons.ammo": ("shots", "magazine", "mag", "rounds"),
    },
    measurement_units=dict.fromkeys(
        ("length_ft", "altitude_ft", "depth_ft", "crush_depth_ft", "weapons.range", "weapons.blast"), "ft"
    )
    | dict.fromkeys(SPEED_KEYS, "mph"),
    depletable_fields=("hp", "pilot.hp", "weapons.ammo"),
    main_fields=("armor", "defence", "weapons"),
    normalize_sheet=normalize_sheet,
    item_expanders={"weapons": expand_weapon},
)
