"""A game's callbacks for the work between fights: single repair steps, their estimates, and refits."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from wreckoner.dice import Dice
from wreckoner.validation.name_matching import normalize_name

RepairScope = Literal["hp", "criticals"]
SECONDARY_WEAPON_WEIGHT = 0.25


class RandomQuantity(msgspec.Struct, frozen=True):
    """The bounds and moments of a possibly random quantity. `high` may be infinite."""

    low: float = 0
    mean: float = 0
    high: float = 0
    variance: float = 0

    @classmethod
    def from_constant(cls, value: float) -> RandomQuantity:
        return cls(value, value, value)

    def __add__(self, other: RandomQuantity) -> RandomQuantity:
        """Return the sum of two independent quantities."""
        return RandomQuantity(
            self.low + other.low,
            self.mean + other.mean,
            self.high + other.high,
            self.variance + other.variance,
        )

    def __mul__(self, factor: float) -> RandomQuantity:
        if not factor:  # avoids 0 times infinity
            return RandomQuantity()
        return RandomQuantity(
            self.low * factor, self.mean * factor, self.high * factor, self.variance * factor**2
        )


class RepairOrder(msgspec.Struct, frozen=True):
    scope: RepairScope
    skill: int
    facility: str = ""  # empty for a suitable one
    budget: int | None = None  # the credits available; a game may shorten a step to fit it


class RepairStep[ContextT](msgspec.Struct, frozen=True, kw_only=True):
    """The smallest indivisible repair. Its callbacks do not advance the clock."""

    hours: float
    apply: Callable[[ContextT], int | None]  # makes the repair, and returns its cost if the game has prices
    roll_check: Callable[[ContextT], bool] | None = None  # `apply` is called only if this succeeds
    success_rate: float = 1
    max_credits: int = 0


class WorkEstimate(msgspec.Struct, frozen=True):
    hours: RandomQuantity = RandomQuantity()
    credits: RandomQuantity = RandomQuantity()

    def __add__(self, other: WorkEstimate) -> WorkEstimate:
        return WorkEstimate(self.hours + other.hours, self.credits + other.credits)


def _get_unchanged_part(unit: Any, part: Any, section: str = "") -> Any:
    return part


def remove_form_weapon(sheet: Any, weapon_name: str) -> Any:
    """Return `sheet` with `weapon_name` removed from every form. The game must support forms."""
    key = normalize_name(weapon_name)
    forms = [
        replace(form, weapons=[name for name in form.weapons if normalize_name(name) != key])
        for form in sheet.get_forms()
    ]
    return replace(sheet, forms=forms)


class WorkshopRules[StateT, ContextT, UnitT](msgspec.Struct, frozen=True, kw_only=True):
    """A game's repair and refit callbacks.

    A callback raises `Refusal` if the given skill cannot do the job.
    """

    default_skill: int
    skill_range: tuple[int, int] = (-1000, 1000)
    facilities: tuple[str, ...] = ()
    # The next step of an order, or None if the unit has no such damage; and the estimate of all its steps.
    plan_step: Callable[[StateT, UnitT, RepairOrder], RepairStep[ContextT] | None]
    estimate_work: Callable[[StateT, UnitT, RepairOrder], WorkEstimate]
    list_lost_parts: Callable[[StateT, UnitT], list[str]]
    replace_part: Callable[[ContextT, UnitT, str], None]
    get_fitting_hours: Callable[[UnitT, int, str], float]  # (unit, skill, facility): the time for one part
    get_ammo: Callable[[UnitT], list[int]]  # the unit's own mutable counts, by weapon index
    # Ends what lasts only for one fight, such as fire, speed and being prone.
    reset_unit: Callable[[ContextT, UnitT], None]
    # The product of hit points and damage per round, in one scale for all units.
    rate_strength: Callable[[StateT, UnitT], float]
    # Refits. `part_fields` maps each category of removable part to its list on the sheet.
    part_fields: dict[str, str]
    # Maps each list in the stored unit state to the part type that indexes it.
    indexed_fields: dict[str, str]
    has_sections: bool = False  # whether `attach_part` takes a section
    is_removable: Callable[[Any], bool] = bool
    detach_part: Callable[[UnitT, Any], Any] = _get_unchanged_part  # drops a part's references to its unit
    attach_part: Callable[[UnitT, Any, str], Any] = _get_unchanged_part  # (unit, part, section)
    remove_weapon_references: Callable[[Any, str], Any] = lambda sheet, weapon_name: sheet


def compute_variance(dice: Dice) -> float:
    mean = dice.mean()
    return math.fsum(probability * (total - mean) ** 2 for total, probability in dice.get_outcomes())


def estimate_attempts(success_rate: float, points: int = 0, dice: Dice | None = None) -> RandomQuantity:
    """Estimate the attempts until one succeeds, or with `dice`, until the successes have restored `points`.

    The number of successes uses the renewal approximation.
    """
    successes = RandomQuantity.from_constant(1)
    if dice is not None:
        low, high = math.ceil(points / dice.high), math.ceil(points / dice.low)
        roll_mean, roll_variance = dice.mean(), compute_variance(dice)
        mean = (points - 0.5) / roll_mean + (roll_variance + roll_mean**2) / (2 * roll_mean**2)
        variance = points * roll_variance / roll_mean**3 + 1 / 12
        successes = RandomQuantity(low, min(high, max(low, mean)), high, variance if low < high else 0)
    if success_rate >= 1:
        return successes
    variance = (successes.mean * (1 - success_rate) + successes.variance) / success_rate**2
    return RandomQuantity(successes.low, successes.mean / success_rate, math.inf, variance)


def rate_alternative_weapons(mean_damages: Iterable[float]) -> float:
    """Return the firepower of mutually exclusive weapons: the maximum plus a fraction of all others."""
    damages = list(mean_damages)
    best_damage = max(damages, default=0)
    return best_damage + SECONDARY_WEAPON_WEIGHT * (sum(damages) - best_damage)
