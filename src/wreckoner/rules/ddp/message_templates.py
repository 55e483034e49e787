"""The log message templates of this game."""

from wreckoner.engine.events import MessageTemplate

DAMAGE_CALCULATION = MessageTemplate("working", "{sum} = {damage}", tone="quiet")
SECTION_ALREADY_DESTROYED = MessageTemplate(
    "nothing-left", "{unit}'s {section} is already destroyed", tone="quiet"
)
EXPOSED = MessageTemplate("exposed", "With the {section} gone, the pilot takes the hit", tone="critical")
DODGE_COST = MessageTemplate(
    "dodge-cost", "The dodge costs {unit} an action: {left} left this melee", tone="quiet"
)
HEAD_SHOCK = MessageTemplate("head-shock", "The blow took {percent}% of the {section}, so {unit} must save")
EQUIPMENT_TRIGGERED = MessageTemplate(
    "goes-off",
    "{unit}'s {section} goes off by itself. The GM decides what it does",
    "{unit}'s {section} goes off by itself",
    "critical",
)
CAUGHT_IN_BLAST = MessageTemplate("caught", "{unit} is caught in the blast", "{unit} is caught in the blast")
COLLIDES = MessageTemplate(
    "collides", "{unit} collides with {other} at {mph} mph", "{unit} collides with {other}"
)
CRASHES = MessageTemplate("crashes", "{unit} hits a wall at {mph} mph", "{unit} hits a wall")
ANY_ANGLE = MessageTemplate(
    "any-angle", "This game adds the speeds at any angle. Give a closing speed for less", tone="quiet"
)
FALLS_ON = MessageTemplate(
    "falls-on", "{lbs} lb falls {feet} ft onto {unit}'s {section}", "Something falls on {unit}"
)
CALCULATED_DAMAGE = MessageTemplate("would-take", "{who} takes {damage} {scale}", tone="bad")
RAMMER_CAP = MessageTemplate(
    "rammer-cap", "The rammer takes no more than destroys the target's body", tone="quiet"
)
REPAIR_INCOMPLETE = MessageTemplate("still-broken", "Still to repair: {effects}", tone="quiet")
NO_CRITICAL = MessageTemplate(
    "no-critical", "The blow does no damage, so it causes no critical", tone="quiet"
)
NO_LIFE_SUPPORT = MessageTemplate("no-life-support", "{unit}'s pilot has no life support", tone="bad")
SHOTS_LEFT = MessageTemplate("shots-left", "{weapon}: {shots} left", tone="quiet")
WEAPON_TRIGGERED = MessageTemplate(
    "weapon-goes-off", "{unit}'s {weapon} fires by itself", "{unit}'s {weapon} fires by itself", "critical"
)
NO_PILOT = MessageTemplate("no-pilot", "Nobody is aboard {unit} to take the damage", tone="quiet")
