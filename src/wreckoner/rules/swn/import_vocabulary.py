"""Terms and notations of both editions of Stars Without Number."""

import re

from wreckoner.engine.import_vocabulary import ImportVocabulary, Values
from wreckoner.engine.measurements import append_unit
from wreckoner.errors import Refusal, quote_input
from wreckoner.rules.swn.sheet import MechSheet
from wreckoner.validation import scalars
from wreckoner.validation.name_matching import normalize_name

AC_SUM = 20  # an ascending AC plus the equivalent descending AC
MAX_DESCENDING_AC = 10


def _parse_ac(value: object, direction: str, guesses: list[str]) -> object:
    """Return the descending AC for `17`, `12 descending` or `3 [17]`; other text is returned unchanged."""
    text = str(value).strip().casefold()
    if (pair_match := re.fullmatch(r"(-?[0-9]{1,3}) ?[\[(/] ?(-?[0-9]{1,3})[\])]?", text)) and not direction:
        low, high = sorted(map(int, pair_match.groups()))
        return low if low + high in (AC_SUM - 1, AC_SUM) else value
    if direction_match := re.fullmatch(r"(\S+) \(?(ascending|descending)\)?", text):
        text, direction = direction_match.groups()
    try:
        ac = scalars.parse_integer(text)
    except Refusal:
        return value
    if not direction and ac > MAX_DESCENDING_AC:
        guesses.append(f"read AC {ac} as ascending, which is descending AC {AC_SUM - ac}.")
        return AC_SUM - ac
    return AC_SUM - ac if direction == "ascending" else ac


def normalize_sheet(values: Values, guesses: list[str]) -> None:
    directions = {"ac": "", "ascending_ac": "ascending", "descending_ac": "descending"}
    armor_classes = [_parse_ac(values.pop(k), name, guesses) for k, name in directions.items() if k in values]
    if any(ac != armor_classes[0] for ac in armor_classes):
        value_list = " and ".join(map(quote_input, armor_classes))
        raise Refusal(
            "conflicting_ac",
            "the AC values disagree: as descending AC they are {values}. Keep one.",
            values=value_list,
        )
    if armor_classes:
        values["ac"] = armor_classes[0]
    base_hp = str(values.get("base_hp", ""))
    is_doubled = normalize_name(str(values.get("class"))) not in ("vehicle", "person")
    if is_doubled and base_hp.isdecimal() and str(values.get("hp")) == str(2 * int(base_hp[:10])):
        del values["hp"]
    pilot = values.get("pilot")
    if normalize_name(str(values.get("class"))) == "person":
        has_two_pools = isinstance(pilot, dict) and "hp" in pilot and values.keys() & {"hp", "base_hp"}
        guesses += ["ignored pilot.hp, because a person has only hp."] if has_two_pools else []
        guesses += ["ignored speed, because a person moves 5 hexes."] if "speed" in values else []


def expand_weapon(weapon: Values, guesses: list[str]) -> list[Values]:
    """Parse the range notations `500/1,000` and `melee`."""
    text = str(weapon.get("range", ""))
    ranges = re.fullmatch(r"([0-9][^/]*?) ?/ ?([0-9][0-9.,]*) ?([^/]*)", text[:100])
    if ranges and "max_range" not in weapon:
        weapon["range"], weapon["max_range"] = (append_unit(ranges[n], ranges[3]) for n in (1, 2))
    elif normalize_name(text) == "melee":
        del weapon["range"]
        weapon.setdefault("melee", True)
    return [weapon]


def format_literal_values(sheet: MechSheet) -> dict[str, str]:
    return {"ac": f"{sheet.ac} descending"} if sheet.ac > MAX_DESCENDING_AC else {}


VOCABULARY = ImportVocabulary(
    aliases={
        "class": ("hull class", "weight class", "size"),
        "hp": ("health", "hull points", "hull hp"),
        "armor": ("dr", "ar", "damage reduction", "armor rating", "hardness", "soak"),
        "ac": ("defence",),
        "speed": ("spd", "move", "movement"),
        "power": ("free power",),
        "mass": ("free mass",),
        "pilot.attack": ("to hit", "to hit bonus", "hit bonus", "attack bonus", "ab", "bab", "atk"),
        "weapons.damage": ("dam",),
        "weapons.ap": ("armor piercing", "penetration"),
        "weapons.range": ("rng", "normal range", "short range"),
        "weapons.max_range": ("long range", "range max"),
        "weapons.blast": ("blast radius", "radius", "burst radius"),
        "weapons.ammo": ("shots", "magazine", "mag", "rounds"),
    },
    extra_fields={"ascending_ac": ("aac", "ac ascending"), "descending_ac": ("dac", "ac descending")},
    measurement_units={"weapons.range": "m", "weapons.max_range": "m", "weapons.blast": "m"},
    depletable_fields=("hp", "pilot.hp", "weapons.ammo"),
    main_fields=("armor", "weapons"),
    normalize_sheet=normalize_sheet,
    item_expanders={"weapons": expand_weapon},
    format_literal_values=format_literal_values,
)
