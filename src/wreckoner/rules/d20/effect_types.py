"""The d20 effect types."""

from wreckoner.engine.effects import EffectType

STAT_LABELS = {
    "to_hit": "to hit",
    "damage": "damage",
    "armor": "armour",
    "defence": "defence",
    "melee_to_hit": "melee attacks",
    "melee_defence": "defence against melee",
    "manoeuvre": "manoeuvres",
    "saves": "saves",
}

PROPULSION_DAMAGED = EffectType(
    "propulsion-damaged", "Propulsion damaged", mods={"manoeuvre": -4}, is_visible=True
)
ENGINE_OUT = EffectType("engine-out", "Engine out", is_visible=True)
WEAPON_DISABLED = EffectType("weapon-disabled", "{part} disabled", "weapon", is_visible=True)
ABILITY_OUT = EffectType("ability-out", "{part} knocked out", "ability")
# Its amount is the percentage of the ability's modifiers that is lost.
ABILITY_WEAKENED = EffectType("ability-weakened", "{part} weakened", "ability", amount=50, max_amount=100)
STUCK = EffectType("stuck", "Stuck in its form")
FUEL_LEAK = EffectType("fuel-leak", "Leaking fuel", is_visible=True)
OUT_OF_FUEL = EffectType("out-of-fuel", "Out of fuel")
CRAFT_DISABLED = EffectType("craft-dead", "{part} will not launch", "craft", end_condition="replaced")
CRAFT_LAUNCHED = EffectType(
    "craft-launched", "{part} has launched", "craft", end_condition="replaced", is_visible=True
)

# Its amount is the number of fires.
FIRE = EffectType("fire", "On fire", amount=1, end_condition="put out", is_visible=True, max_amount=1000)
EXPLODING = EffectType("exploding", "About to explode", end_condition="repaired above 0 HP")
SLOWING = EffectType("slowing", "Slowing to a stop", end_condition="repaired above 0 HP", is_visible=True)
ORBIT_DECAYING = EffectType("orbit-decaying", "Orbit decaying", end_condition="repaired above 0 HP")
SINKING = EffectType("sinking", "Sinking", end_condition="raised", is_visible=True)

PRONE = EffectType(
    "prone",
    "Prone",
    mods={"melee_to_hit": -4, "melee_defence": -4},
    end_condition="it stands up",
    is_visible=True,
)

TRAPPED = EffectType("trapped", "{part} is trapped in the suit", "person", end_condition="freed")
# Its amount is the number of rounds spent without air.
DROWNING = EffectType(
    "drowning", "{part} is drowning", "person", end_condition="they escape", max_amount=1000
)

CLEARED_WHEN_OPERATIONAL = (EXPLODING.id, SLOWING.id, ORBIT_DECAYING.id, SINKING.id, TRAPPED.id, DROWNING.id)
