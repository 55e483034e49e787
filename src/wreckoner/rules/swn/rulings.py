"""This game's rulings and scene settings."""

from wreckoner.engine.game import Setting
from wreckoner.engine.rulings import Ruling

ARMOR = Ruling(
    "swn.armor",
    "by-class",
    ("by-class", "always"),
    "By class, a suit's armour stops only small arms, and small arms cannot hurt a light or heavy mech: "
    "the source's own campaign plays it so. With always, armour simply comes off every hit.",
)
CARGO_LOSS = Ruling(
    "swn.cargo-loss",
    "75",
    ("0", "50", "75", "100"),
    "The percent chance that each item of outside cargo is lost to a hit. The source calls it very likely "
    "and gives no figure.",
    bounds=(0, 100),
)
STRIDE = Ruling(
    "swn.stride",
    "10",
    ("10", "by-class"),
    "Metres for each point of Speed, before halving. The source works only a suit, at 10; "
    "by class, light and heavy mechs have the parent game's 20.",
)
SUIT_HOURS = Ruling(
    "swn.suit-hours",
    "6",
    ("0", "6", "24"),
    "The hours of air in an intact pilot suit once life support has failed. The source gives no figure.",
    bounds=(0, 48),
)
EXPOSURE = Ruling(
    "swn.exposure",
    "1d6",
    ("1d6", "1d4", "2d6", "none"),
    "The damage each round to a pilot without air in hostile surroundings. The source gives no figure.",
)
ECM = Ruling(
    "swn.ecm",
    "2",
    ("0", "2", "4"),
    "The penalty that working ECM gives to attacks by weapons that need targeting. The source gives none.",
    bounds=(0, 20),
)
COMMS = Ruling(
    "swn.comms",
    "2",
    ("0", "2"),
    "The penalty to initiative rolls while comms are down. The source gives the result no effect in numbers.",
    bounds=(0, 20),
)
SWAP_GOAL = Ruling(
    "swn.swap-goal",
    "8",
    ("6", "8", "10"),
    "What 2d6 + Dex must reach to swap a sidearm in a fight. The source asks for a check and names none.",
    bounds=(0, 20),
)
REACH = Ruling(
    "swn.reach",
    "2",
    ("2", "4"),
    "The distance in metres that a melee attack reaches: one hex. A charge adds its run.",
    bounds=(0, 1000),
)
FOOT_AC = Ruling(
    "swn.foot-ac",
    "9",
    ("7", "9"),
    "The AC of a pilot who escapes: that of an unarmoured person. An armored undersuit is 2 better.",
    bounds=(-20, 20),
)
RULINGS = (ARMOR, CARGO_LOSS, STRIDE, SUIT_HOURS, EXPOSURE, ECM, COMMS, SWAP_GOAL, REACH, FOOT_AC)

HOSTILE = Setting("hostile", False, "Vacuum, deep water or bad air: damaged life support runs down.")
