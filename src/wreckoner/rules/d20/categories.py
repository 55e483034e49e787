"""Constants for each speed category and each size (D2, D3, D20, D30, M11)."""

from bisect import bisect_left
from typing import Final

from wreckoner.dice import Dice, create_dice

STATIONARY: Final = 0
ALLEY: Final = 1
HIGHWAY: Final = 3
ALL_OUT: Final = 4
SPEEDS: Final = ("stationary", "alley", "street", "highway", "all-out")
SPEED_MODIFIER: Final = (0, 0, 1, 2, 4)
COLLISION_SIDES: Final = (0, 2, 4, 8, 12)
TURN_NUMBER: Final = (0, 1, 2, 4, 8)
MAX_MPH_BY_SPEED: Final = (0, 11, 35, 80)
MAX_FT_BY_SPEED: Final = (0, 100, 250, 750, 1500)  # in one round (M11)

SIZES: Final = ("fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal")
COLLISION_DICE: Final = (0, 0, 1, 2, 4, 8, 12, 16, 20)
MAX_LBS_BY_SIZE: Final = [0.125, 1.0, 8.0, 60.0, 500.0, 4000.0, 32_000.0, 250_000.0]
BURN_DC: Final = {"large": 20, "huge": 18, "gargantuan": 16, "colossal": 12}
REACH_MULTIPLIERS: Final = {"large": 2, "huge": 3, "gargantuan": 4, "colossal": 6}
REPAIR_HOURS: Final = {"huge": 2, "gargantuan": 4, "colossal": 8}


def get_speed_category(mph: float) -> int:
    return bisect_left(MAX_MPH_BY_SPEED, mph)


def get_size_category(lbs: float) -> str:
    return SIZES[bisect_left(MAX_LBS_BY_SIZE, lbs)]


def get_collision_dice(speed: int, sizes: list[str]) -> Dice:
    """Return the D3 dice: `speed` sets the die, and the smallest of `sizes` sets the count."""
    count = COLLISION_DICE[min([SIZES.index(size) for size in sizes])]
    return create_dice(count, COLLISION_SIDES[speed]) if speed else create_dice(0, 2)
