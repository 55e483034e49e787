"""The rulings for points on which the source is incomplete or inconsistent, and the scene settings."""

from wreckoner.engine.game import Setting
from wreckoner.engine.rulings import Ruling

RATIO = Ruling(
    "ddp.ratio",
    "20",
    ("20", "100"),
    "How many DAP make one DDP, outside collisions and drops. The source never says, but its collision "
    "factors work out at 20. The Palladium games use 100.",
    bounds=(1, 10_000),
)
STATIONARY = Ruling(
    "ddp.stationary",
    "tenth",
    ("tenth", "summed"),
    "In a collision, a unit that stands still deals a tenth of its roll, as an aside in the source has it. "
    "With summed, its roll is multiplied for the closing speed like the other's.",
)
RAMMING = Ruling(
    "ddp.ramming",
    "off",
    ("off", "realistic"),
    "The source's optional rule. With realistic, units of like weight share one collision roll, so "
    "ramming hurts the rammer as much as the target.",
)
CRITICAL_DAMAGE = Ruling(
    "ddp.critical-damage",
    "double",
    ("double", "normal"),
    "A natural critical doubles an attack's damage, as in the Palladium games. The source gives only "
    "the tables; with normal, they are all that a critical adds.",
)
SURGE_DIE = Ruling(
    "ddp.surge-die",
    "1d12",
    ("1d12", "1d8"),
    "The power surge table has twelve rows, but the source rolls 1d8 on it. With 1d8 the last four, "
    "the exploding engine among them, never come up.",
)
SHOCK = Ruling(
    "ddp.shock",
    "critical",
    ("critical", "every-hit"),
    "Head saves and cockpit explosions stand among the source's criticals, so they follow a critical or "
    "the blow that destroys the section. With every-hit, any damage there brings them.",
)
EXPLOSION = Ruling(
    "ddp.explosion",
    "percent",
    ("percent", "fraction"),
    "For the two worst cockpit explosions the source gives the pilot both 25% and 50% of the damage, "
    "and 1/7.5 and 1/5 of it. Its own gloss, half, sides with the percentages.",
)
HARMLESS_CRITICAL = Ruling(
    "ddp.harmless-critical",
    "none",
    ("none", "rolled"),
    "A blow that does no damage, such as a few DAP against DDP, causes no critical. With rolled, "
    "a natural critical rolls on its table even then.",
)
BLIND_PENALTY = Ruling(
    "ddp.blind-penalty",
    "10",
    ("10", "0"),
    "What a blind unit loses from strike, parry and dodge. The source gives no number; the Palladium "
    "games use 10.",
    bounds=(0, 100),
)
TARGETING = Ruling(
    "ddp.targeting",
    "no-bonus",
    ("no-bonus", "off"),
    "Without targeting, ranged attacks lose the pilot's strike bonus. The source names no consequence; "
    "with off there is none.",
)
OPTICS_PENALTY = Ruling(
    "ddp.optics-penalty",
    "3",
    ("3", "0"),
    "What a unit without optics loses from ranged attacks. The source gives no number.",
    bounds=(0, 100),
)
DARK_PENALTY = Ruling(
    "ddp.dark-penalty",
    "5",
    ("5", "0"),
    "What a unit without thermal vision or optics loses from strike, parry and dodge in a dark scene. "
    "The source gives no number.",
    bounds=(0, 100),
)
HEAD_LOSS = Ruling(
    "ddp.head-loss",
    "fatal",
    ("fatal", "survivable"),
    "A creature that feels pain dies when its head is destroyed. With survivable it only loses its "
    "senses, as a machine does.",
)
LIFE_SUPPORT = Ruling(
    "ddp.life-support",
    "1d6",
    ("1d6", "2d6", "off"),
    "The DAP that a pilot without life support takes each melee in a hostile scene. The source gives "
    "only the length of the failure.",
)
DODGE_SPEED = Ruling(
    "ddp.dodge-speed",
    "5",
    ("5", "0"),
    "A unit with this percentage of its top speed, or less, cannot dodge. At 5 that includes a frozen "
    "or lost leg; at 0, only a unit that cannot move.",
    bounds=(0, 99),
)
REPAIR_POINTS = Ruling(
    "ddp.repair-points",
    "2d6",
    ("2d6", "2d6x10", "off"),
    "The points that a successful repair attempt restores to one section. The source has no rule for "
    "it; with off, only the GM restores points.",
)
REACH = Ruling(
    "ddp.reach",
    "15",
    ("15", "5"),
    "The distance, in feet, that a melee weapon without a range can reach. The source gives none.",
    bounds=(0, 10_000),
)
RULINGS = (
    RATIO,
    STATIONARY,
    RAMMING,
    CRITICAL_DAMAGE,
    SURGE_DIE,
    SHOCK,
    EXPLOSION,
    HARMLESS_CRITICAL,
    BLIND_PENALTY,
    TARGETING,
    OPTICS_PENALTY,
    DARK_PENALTY,
    HEAD_LOSS,
    LIFE_SUPPORT,
    DODGE_SPEED,
    REPAIR_POINTS,
    REACH,
)

DARK = Setting("dark", False, "Night or smoke: a unit without thermal vision or optics takes a penalty.")
HOSTILE = Setting("hostile", False, "Vacuum, deep water or bad air: failed life support damages the pilot.")
SETTINGS = (DARK, HOSTILE)
