"""The effect types of this game. Default `mods` are the mean of the penalty that the table rolls."""

from wreckoner.engine.effects import EffectType

STAT_LABELS = {
    "strike": "strike",
    "parry": "parry",
    "dodge": "dodge",
    "kick": "to kick",
    "damage": "damage",
    "saves": "saves",
    "top_speed_mph": "top speed",
    "power_output": "power output",
}

# P8. `amount` is 1 if the section is severed.
SECTION_LOST = EffectType(
    "section-lost", "{part} destroyed", "section", end_condition="replaced", is_visible=True, max_amount=1
)
WEAPON_DISABLED = EffectType("weapon-disabled", "{part} disabled", "weapon", is_visible=True)
WEAPON_DESTROYED = EffectType(
    "weapon-destroyed", "{part} destroyed", "weapon", end_condition="replaced", is_visible=True
)

KILLED = EffectType("killed", "Killed by the loss of its head", end_condition="", is_visible=True)  # P23
PRONE = EffectType("prone", "Prone", end_condition="cleared", is_visible=True)  # P24

# P11. `amount` is the repair penalty, in percent.
TARGETING_OFFLINE = EffectType("targeting-offline", "Targeting offline", max_amount=100)
THERMAL_OFFLINE = EffectType("thermal-offline", "Infrared and thermal vision offline")
BLINDED = EffectType("blinded", "Blinded")

# P12, P13
CONTROLS_DAMAGED = EffectType(
    "controls-damaged", "Controls damaged", mods={"strike": -3, "parry": -3, "dodge": -3}
)
CONTROLS_DESTROYED = EffectType("controls-destroyed", "Controls destroyed")
IMMOBILIZED = EffectType("immobilized", "Immobilized", is_visible=True)
SHUT_DOWN = EffectType("shut-down", "Shut down", is_visible=True)
SLOWED = EffectType("slowed", "Top speed down to {amount}%", amount=50, is_visible=True, max_amount=100)
STUCK = EffectType("stuck", "Cannot change form")
FORM_LOST = EffectType("form-lost", "Cannot take its {part} form", "form")
OUTPUT_LOST = EffectType("output-lost", "Power output down by {amount}%", amount=25, max_amount=100)
ENGINE_EXPLODED = EffectType("engine-exploded", "Engine exploded", end_condition="", is_visible=True)

# P14
TARGETING_LOST = EffectType("targeting-lost", "All targeting lost")
OPTICS_LOST = EffectType("optics-lost", "Optics lost, except targeting and windows")
LIFE_SUPPORT_OFFLINE = EffectType("life-support-offline", "Life support offline")
LIFE_SUPPORT_DESTROYED = EffectType("life-support-destroyed", "Life support destroyed")

# P15, P16
ARM_WEAKENED = EffectType("arm-weakened", "{part} at a quarter of its strength", "arm")
ARM_DAMAGED = EffectType("arm-damaged", "{part} damaged", "arm", {"strike": -5, "parry": -5}, is_visible=True)
DROPPED = EffectType("dropped", "{part} dropped", "weapon", end_condition="picked up", is_visible=True)
HAND_DAMAGED = EffectType(
    "hand-damaged", "{part} damaged", "hand", {"strike": -5, "parry": -5}, is_visible=True
)
HAND_FROZEN = EffectType("hand-frozen", "{part} frozen as it is", "hand", is_visible=True)

# P17
LEG_WEAKENED = EffectType(
    "leg-weakened", "{part} at half strength and speed", "leg", {"kick": -5}, is_visible=True
)
FOOT_FROZEN = EffectType(
    "foot-frozen", "{part} frozen at the foot: speed 75%, half kicks", "leg", is_visible=True
)
LEG_DRAINED = EffectType(
    "leg-drained", "{part} loses {amount}% of its speed and strength", "leg", amount=50, max_amount=100
)
KNEE_FROZEN = EffectType(
    "knee-frozen", "{part} frozen at the knee: speed 25%, quarter kicks", "leg", {"kick": -7}, is_visible=True
)
LEG_FROZEN = EffectType("leg-frozen", "{part} frozen: speed 5%", "leg", is_visible=True)

# P18
HALVED = EffectType("halved", "{part} half as effective", "equipment")
OFFLINE = EffectType("offline", "{part} offline", "equipment")

# The remaining percentage of each stat under a limb effect, keyed by effect type id.
SPEED_PERCENT_BY_EFFECT = {
    LEG_WEAKENED.id: 50,
    FOOT_FROZEN.id: 75,
    KNEE_FROZEN.id: 25,
    LEG_FROZEN.id: 5,
    SECTION_LOST.id: 5,
}
STRENGTH_PERCENT_BY_EFFECT = {ARM_WEAKENED.id: 25, LEG_WEAKENED.id: 50}
KICK_PERCENT_BY_EFFECT = {FOOT_FROZEN.id: 50, KNEE_FROZEN.id: 25}
