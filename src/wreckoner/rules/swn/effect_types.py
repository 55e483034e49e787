"""The effect types of swn."""

from wreckoner.engine.effects import EffectType
from wreckoner.validation.fields import MAX_NUMBER

STAT_LABELS = {
    "to_hit": "to hit",
    "long_range": "to hit beyond range",
    "damage": "damage",
    "armor": "armour",
    "ac": "AC",
    "speed": "Speed",
    "saves": "saves",
    "initiative": "initiative",
}

ARMOR_SCORED = EffectType("armor-scored", "Armour scored", mods={"armor": -1}, is_visible=True)
ARMOR_DAMAGE = EffectType("armor-damage", "Armour torn away", mods={"armor": -1}, is_visible=True)
WEAPON_DAMAGED = EffectType("weapon-damaged", "{part} damaged", "weapon", {"to_hit": -2, "damage": -2})
WEAPON_DISABLED = EffectType("weapon-disabled", "{part} disabled", "weapon", is_visible=True)
WEAPON_DESTROYED = EffectType(
    "weapon-destroyed", "{part} destroyed", "weapon", end_condition="replaced", is_visible=True
)
LEGS_DAMAGED = EffectType("legs-damaged", "Legs damaged", mods={"speed": -1}, is_visible=True)
POD_DAMAGED = EffectType("pod-damaged", "{part} at half speed", "pod", is_visible=True)
POD_DISABLED = EffectType("pod-disabled", "{part} disabled", "pod", is_visible=True)
POD_DESTROYED = EffectType(
    "pod-destroyed", "{part} destroyed", "pod", end_condition="replaced", is_visible=True
)
POWER_DRAIN = EffectType("power-drain", "Power drain: energy weapons a die size down")
POWER_SEVERED = EffectType("power-severed", "{part} without power", "system")
SENSORS_DAMAGED = EffectType("sensors-damaged", "Visual sensors damaged", mods={"to_hit": -2})
TARGETING_DAMAGED = EffectType("targeting-damaged", "Targeting damaged", mods={"long_range": -2})
COMMS_DOWN = EffectType("comms-down", "Comms down")
ECM_DOWN = EffectType("ecm-down", "ECM and ECCM down")
EQUIPMENT_DESTROYED = EffectType(
    "equipment-destroyed", "{part} destroyed", "equipment", end_condition="replaced"
)
CARGO_DESTROYED = EffectType(
    "cargo-destroyed", "{part} destroyed", "cargo", end_condition="replaced", is_visible=True
)
# Its amount is the number of rounds in hostile surroundings until it fails.
LIFE_SUPPORT_FAILING = EffectType(
    "life-support-failing", "Life support failing", amount=100, max_amount=MAX_NUMBER
)
LIFE_SUPPORT_FAILED = EffectType("life-support-failed", "Life support has failed")
SUIT_TORN = EffectType("suit-torn", "Pilot suit torn")

WEAPON_STEPS = (WEAPON_DAMAGED, WEAPON_DISABLED, WEAPON_DESTROYED)
POD_STEPS = (POD_DAMAGED, POD_DISABLED, POD_DESTROYED)
