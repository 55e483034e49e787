"""Terms and notations of Palladium-style stat blocks, which list damage capacity by location."""

import re
from functools import lru_cache
from typing import NamedTuple

from wreckoner.dice import parse_scale, split_scale
from wreckoner.engine.import_vocabulary import ImportVocabulary, PartKey, Values
from wreckoner.engine.measurements import append_unit
from wreckoner.errors import quote_input
from wreckoner.validation.name_matching import normalize_name

_SECTION_NOUNS = {
    "body": "body torso fuselage",
    "head": "head",
    "cockpit": "cockpit compartment",
    "arm": "arm forearm",
    "hand": "hand",
    "leg": "leg",
    "equipment": "equipment wing tail thruster turret wheel tire tread shield antenna pod rotor foot",
}
_KINDS = {noun: kind for kind, nouns in _SECTION_NOUNS.items() for noun in nouns.split()}
_SCALE_BY_SECTIONS_KEY = {
    "mdc by location": "ddp",
    "ddp by location": "ddp",
    "dd by location": "ddp",
    "sdc by location": "dap",
    "dap by location": "dap",
}
_PAIRED_KINDS = ("arm", "hand", "leg")
_COUNT = re.compile(
    r"(?i)[(\[] ?[x×]?([1-9][0-9]?)[x×]? ?(?:,? ?each)?[)\]]|[x×] ?([1-9][0-9]?)$|^([2-9])[x×]? "
)


class _SectionLabel(NamedTuple):
    name: str
    kind: str  # empty if the label has no known noun
    copy_count: int
    scale: str


@lru_cache(maxsize=1024)
def _parse_section_label(label: str) -> _SectionLabel:
    count = _COUNT.search(label[:100])
    text = _COUNT.sub(" ", label[:100]).replace("_", " ")
    scale = next(filter(None, map(parse_scale, re.findall(r"[\w.]+", text))), "")
    words = re.sub(r"\([^()]*\)", " ", text).split()
    words = [
        word
        for word in words
        if not parse_scale(word) and normalize_name(word) not in ("points", "hp", "each")
    ]
    index = max((index for index, word in enumerate(words) if not word.isdigit()), default=None)
    noun = "" if index is None else normalize_name(words[index])
    singular = "foot" if noun == "feet" else noun.removesuffix("s")
    kind = _KINDS.get(singular, "")
    is_pair = singular != noun and kind in _PAIRED_KINDS
    copy_count = int(count[count.lastindex or 0]) if count else 1 + is_pair
    if index is not None and copy_count > 1:
        words[index] = singular
    return _SectionLabel(" ".join(words), kind, copy_count, scale)


def parse_part_key(key: str) -> PartKey | None:
    label = _parse_section_label(key)
    is_section = label.kind or (label.name and label.scale) or (label.name and _COUNT.search(key[:100]))
    return PartKey("sections", "points") if is_section and not key.startswith("#") else None


def expand_section(section: Values, guesses: list[str]) -> list[Values]:
    """Infer a section's kind if it is omitted, and expand `Arms (2)` into a left and a right arm."""
    text = section.get("name")
    if not isinstance(text, str) or "kind" in section or not parse_part_key(text):
        return [section]
    label = _parse_section_label(text)
    if isinstance(section.get("points"), str | int):
        points = re.sub(r"(?i) ?(each|ea\.?)$", "", str(section["points"]))
        section["points"] = append_unit(points, label.scale)
    names = [label.name]
    if label.copy_count == 2:
        names = [f"{side} {label.name.lower()}" for side in ("left", "right")]
    elif label.copy_count > 2:
        names = [f"{label.name.lower()} {number + 1}" for number in range(label.copy_count)]
    if len(names) > 1:
        guesses.append(f"read {quote_input(text)} as {', '.join(names)}, each with the points given.")
    sections = [{**section, "name": name, "kind": label.kind or "equipment"} for name in names]
    for hand in sections if label.kind == "hand" else ():
        hand.setdefault("part_of", re.sub("(?i)hand", "arm", hand["name"]))
    return sections


def normalize_sheet(values: Values, guesses: list[str]) -> None:
    """Set `scale` from the first section whose points specify a scale, so it is not reported as a default."""
    sections, implied_scale = values.get("sections"), values.pop("sections_scale", "")
    for section in sections if isinstance(sections, list) else ():
        if isinstance(section, dict) and "points" in section:
            section["points"] = append_unit(section["points"], implied_scale)
            if scale := split_scale(str(section["points"]))[1]:
                values.setdefault("scale", scale)


VOCABULARY = ImportVocabulary(
    aliases={
        "tons": ("weight", "tonnage", "mass"),
        "lbs": ("pounds",),
        "top_speed_mph": ("speed", "top speed", "max speed", "running speed", "mph"),
        "power_output": ("output",),
        "initiative": ("init",),
        "pilot.actions": ("attacks", "attacks per melee", "actions per melee"),
        "pilot.strike": ("to hit", "to strike", "strike bonus", "to hit bonus", "attack bonus"),
        "pilot.parry": ("to parry", "parry bonus"),
        "pilot.dodge": ("to dodge", "dodge bonus"),
        "sections": ("locations", *_SCALE_BY_SECTIONS_KEY),
        "sections.points": ("mdc", "ddp"),
        "weapons.damage": ("dam", "mega damage"),
        "weapons.blast": ("blast radius",),
        "weapons.ammo": ("shots", "payload", "magazine"),
        "weapons.range": ("rng", "effective range", "max range", "max effective range"),
    },
    implied_values={key: {"sections_scale": scale} for key, scale in _SCALE_BY_SECTIONS_KEY.items()},
    measurement_units={
        "tons": "tons",
        "lbs": "lb",
        "top_speed_mph": "mph",
        "weapons.range": "ft",
        "weapons.blast": "ft",
    },
    depletable_fields=("pilot.hp", "sections.points", "weapons.ammo"),
    main_fields=("weapons",),
    normalize_sheet=normalize_sheet,
    item_expanders={"sections": expand_section},
    parse_part_key=parse_part_key,
)
