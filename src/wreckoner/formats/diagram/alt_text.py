"""The diagram's text equivalent."""

from math import ceil

from wreckoner.engine.status import Part
from wreckoner.formats.diagram.protocols import DiagramUnit, get_damage_level

DAMAGE_LABELS = {  # worst first
    "lost": "torn off",
    "destroyed": "destroyed",
    "disabled": "disabled",
    "critical": "badly damaged",
    "damaged": "damaged",
    "scarred": "lightly damaged",
}


def describe_part(part: Part) -> str:
    # Omit percentages, because the players' view rounds `part.left`.
    return f"{part.name}: {DAMAGE_LABELS.get(get_damage_level(part), get_damage_level(part))}"


def describe(unit: DiagramUnit) -> str:
    """Return the unit's state, hazards and damaged parts as sentences."""
    fire_count, flood = ceil(unit.hazards.get("fire", 0)), unit.hazards.get("flood", 0)
    names_by_label: dict[str, list[str]] = {label: [] for label in DAMAGE_LABELS.values()}
    states = [(part.name, get_damage_level(part)) for part in unit.parts]
    for name, state in [*states, *((name, weapon.condition) for name, weapon in unit.weapons.items())]:
        if state != "intact":
            names_by_label[DAMAGE_LABELS[state]].append(name)
    sentences = [f"{unit.name}, {unit.shape}, {unit.state}"]
    if fire_count:
        sentences.append("On fire" if fire_count == 1 else f"On fire in {fire_count:,} places")
    if flood:
        sentences.append("Full of water" if flood >= 1 else "Taking on water")
    sentences += [
        f"{label.capitalize()}: {', '.join(names)}" for label, names in names_by_label.items() if names
    ]
    if len(sentences) == 1 and unit.state == "operational":
        sentences.append("No damage")
    return ". ".join(sentences) + "."
