"""The d20 rulings and scene settings."""

from typing import Final

from wreckoner.dice import Dice, create_dice, parse
from wreckoner.engine.context import RuleContext
from wreckoner.engine.game import Setting
from wreckoner.engine.rulings import Ruling
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit

DIE = Ruling(
    "d20.die",
    "2d10",
    ("2d10", "1d20"),
    "The die for attacks, saves, checks and system damage. The source is a 2d10 edition of a 1d20 game, "
    "and its table still has a row for a roll of 1.",
)
AMOUNTS = Ruling(
    "d20.amounts",
    "dice",
    ("dice", "flat"),
    "The source prints +2 and +4 in places where it clearly means a roll. With dice, a fire does 1d10, "
    "a repair 2d6, and burns and flooding 1d6. With flat they are 4, 4, 2 and 2, and fires never spread.",
)
TRANSFERENCE = Ruling(
    "d20.transference",
    "on",
    ("on", "off"),
    "Whether a pilot may take some of the mecha's damage. The source offers it as an option; it is on "
    "because nothing is transferred unless the pilot asks.",
)
ROW_9 = Ruling(
    "d20.row-9",
    "engine",
    ("engine", "passenger", "nothing"),
    "The source's system damage table skips 9, which 2d10 rolls 8% of the time. Giving it to the engine "
    "makes that row as wide as the weapon's; it can also join the passenger's row, or do nothing.",
)
BURNING = Ruling(
    "d20.burning",
    "whole",
    ("whole", "halved"),
    "The source gives a fire's damage as what the mecha suffers, so it is taken whole. With halved, "
    "the mecha resists it as it does any other fire damage.",
)
SINKING = Ruling(
    "d20.sinking",
    "example",
    ("example", "formula"),
    "The source disagrees with itself: its example sinks a boat of 120 HP at -17 when flooding reaches 103, "
    "and its formula, which starts from twice the full HP, gives 223.",
)
CRASH_INJURIES = Ruling(
    "d20.crash-injuries",
    "on",
    ("on", "off"),
    "The source does not say what a collision or a roll-over does to occupants. With on, they take a "
    "fraction of a collision that depends on their cover, and 2d4 times the turn number in a roll-over.",
)
DROWNING = Ruling(
    "d20.drowning",
    "on",
    ("on", "off"),
    "The source says that occupants drown, but gives no numbers. With on, they hold their breath for Con "
    "rounds and then make Con checks from DC 10. With off, drowning is only marked, for the GM to resolve.",
)
SPIN_SPEED_LOSS = Ruling(
    "d20.spin",
    "1",
    ("1", "0"),
    "The speed categories that a spin costs. The source gives no effect for a loss of control.",
    bounds=(0, 4),
)
PRONE_PENALTY = Ruling(
    "d20.prone",
    "4",
    ("4", "0"),
    "The penalty to the melee attacks and the melee defence of a fallen robot or suit. The source has none, "
    "so it is the parent game's. With 0, nothing becomes prone.",
    bounds=(0, 20),
)
EXPLOSION_RADIUS = Ruling(
    "d20.explosion-radius",
    "30",
    ("30", "0"),
    "The radius in feet within which an exploding mecha deals half of its damage. The source has none, so "
    "it is the parent game's. With 0, only the occupants are hurt.",
    bounds=(0, 10_000),
)
WEAKENED_PERCENT = Ruling(
    "d20.weakened",
    "50",
    ("50", "0"),
    "The percentage of its modifiers that a weakened ability loses. The source says only that an ability "
    "can be reduced in level.",
    bounds=(0, 100),
)
SAVE_DC = Ruling(
    "d20.save-dc",
    "15",
    ("15", "20"),
    "The DC of the Reflex save that halves a crash injury or the damage from a nearby blast. The source has "
    "no such save, so it is the parent game's.",
    bounds=(0, 100),
)
REACH = Ruling(
    "d20.reach",
    "5",
    ("5", "10"),
    "The melee reach in feet of a unit of medium size or less. It is doubled for large, and multiplied by 3, "
    "4 and 6 for the larger sizes, as in the parent game.",
    bounds=(1, 1000),
)
RULINGS = (
    DIE,
    AMOUNTS,
    TRANSFERENCE,
    ROW_9,
    BURNING,
    SINKING,
    CRASH_INJURIES,
    DROWNING,
    SPIN_SPEED_LOSS,
    PRONE_PENALTY,
    EXPLOSION_RADIUS,
    WEAKENED_PERCENT,
    SAVE_DC,
    REACH,
)

AMOUNTS_ID: Final[str] = AMOUNTS.id

DEPTH = Setting("depth", 0, "Feet of water, where a sinking mecha comes to rest; 0 for the open sea.")


def get_check_dice(state: EncounterState) -> Dice:
    return parse(state.get_ruling(DIE))


def get_save_dc(state: EncounterState) -> int:
    return int(state.get_ruling(SAVE_DC))


class RulingAmount:
    """An amount that is `dice` or `flat_amount`, depending on the `d20.amounts` ruling."""

    def __init__(self, label: str, dice: Dice, flat_amount: int) -> None:
        self.label = label
        self.rolled_dice = dice
        self.flat_dice = parse(str(flat_amount))

    def get_dice(self, state: EncounterState) -> Dice:
        return self.rolled_dice if state.rulings[AMOUNTS_ID] == "dice" else self.flat_dice

    def roll(self, context: RuleContext, unit: Unit, owner_name: str = "") -> int:
        dice = self.get_dice(context.state)
        if dice.is_flat:
            context.cite_ruling(AMOUNTS)
            return dice.low
        if owner_name and context.records_events:
            return context.roll(f"{owner_name}'s {self.label.lower()}", dice, unit)
        return context.roll(self.label, dice, unit)


FIRE: Final = RulingAmount("Fire", create_dice(1, 10), 4)
BURN: Final = RulingAmount("Burns", create_dice(1, 6), 2)
FLOOD: Final = RulingAmount("Flooding", create_dice(1, 6), 2)
REPAIR: Final = RulingAmount("Hit points restored", create_dice(2, 6), 4)
