"""The log message templates of this game."""

from wreckoner.engine.events import MessageTemplate

CHARGES = MessageTemplate("charges", "{unit} charges up to {hexes} hexes", "{unit} charges")
CHARGES_AT = MessageTemplate("charges-at", "{unit} charges {other}", "{unit} charges {other}")
IMMUNE = MessageTemplate("immune", "Small arms cannot hurt {unit}", "Small arms cannot hurt {unit}", "quiet")
COOLING = MessageTemplate("cooling", "{weapon} is ready again in {round:round}", tone="quiet")
SHOTS_LEFT = MessageTemplate("shots-left", "{weapon}: {shots} left", tone="quiet")
AMMO_LOST = MessageTemplate("ammo-lost", "{unit}'s {weapon} loses its ammunition: {shots} left", tone="bad")
COOKS_OFF = MessageTemplate(
    "cooks-off", "{unit}'s {weapon} cooks off: {shots} left", "Ammunition explodes in {unit}", "critical"
)
NO_POWER_TO_CUT = MessageTemplate(
    "no-power-to-cut", "No working system draws enough power to be cut", tone="quiet"
)
SUIT_AIR_EXHAUSTED = MessageTemplate("suit-air-exhausted", "{unit}: the suit's air runs out", tone="bad")
SWAPPING = MessageTemplate("swapping", "{unit} tries to swap its sidearm", "{unit} tries to swap its sidearm")
SWAP_FAILED = MessageTemplate("swap-failed", "{unit} fails to swap its sidearm", tone="bad")
COUNTDOWN = MessageTemplate("countdown", "It holds for {time} of hostile surroundings", tone="bad")
