"""The interface that each rule set implements for automatic play."""

from typing import Final

from wreckoner.engine.commands import Command
from wreckoner.engine.unit import Unit

# The values of `horizon`: when a weapon must be usable. A weapon mask has one bit for each weapon index.
THIS_TURN: Final = 0
NEXT_TURN: Final = 1
ANY_TURN: Final = 2


class WeaponTraits:
    """The weapon properties that automatic play reads. Lengths are in the game's own measure.

    `range_limits` are the greatest distances of its range bands, each of which has constant modifiers.
    `use_rate` is the number of times that it can attack in a round, on average.
    """

    def __init__(
        self, name: str, is_melee: bool, blast_radius: int, range_limits: list[int], use_rate: float
    ) -> None:
        self.name: Final = name
        self.is_melee: Final = is_melee
        self.blast_radius: Final = blast_radius
        self.range_limits: Final = range_limits
        self.use_rate: Final = use_rate


class WeaponUse:
    """One weapon's attack. `distance` is None if the attack has no range, as for melee on a map."""

    def __init__(self, index: int, distance: int | None, cover: int, arc: str) -> None:
        self.index: Final = index
        self.distance: Final = distance
        self.cover: Final = cover
        self.arc: Final = arc


class PolicyRules[StateT, ContextT, UnitT: Unit]:
    """The base class of each game's policy rules. Damage and durability use one scale within a game."""

    def list_weapons(self, unit: UnitT) -> list[WeaponTraits]:
        raise NotImplementedError

    def get_weapon_mask(self, state: StateT, unit: UnitT, horizon: int) -> int:
        """Return a bit mask of the weapons usable at `horizon`.

        `THIS_TURN` also requires an unspent action.
        """
        raise NotImplementedError

    def get_attacker_key(self, unit: UnitT) -> object:
        """Return a cache key for the state of `unit` that `list_weapons` and its `estimate_damage` read."""
        raise NotImplementedError

    def get_target_key(self, unit: UnitT) -> str:
        """Return a cache key for the state of the target `unit` that `estimate_damage` reads."""
        raise NotImplementedError

    def estimate_damage(self, state: StateT, unit: UnitT, use: WeaponUse, target: UnitT) -> float:
        """Return the expected damage of `use`, or 0 if it cannot reach or damage `target`."""
        raise NotImplementedError

    def combine_weapons(self, unit: UnitT, damages: list[float]) -> list[int]:
        """Return the indexes of the weapons for one turn, given each weapon's expected damage."""
        raise NotImplementedError

    def get_health_fraction(self, unit: UnitT) -> float:
        """Return the ratio of current to maximum points of `unit`, for the withdrawal threshold."""
        raise NotImplementedError

    def estimate_durability(self, state: StateT, unit: UnitT) -> float:
        """Return the damage that would incapacitate `unit`."""
        return float(unit.get_hit_points())

    def resolve_attacks(
        self, context: ContextT, unit: UnitT, uses: list[WeaponUse], target: UnitT, section: str
    ) -> int:
        """Resolve `uses` and return the attack count.

        Spend their actions unless a charge already spent them.
        """
        raise NotImplementedError

    def choose_section(self, state: StateT, unit: UnitT, use: WeaponUse, target: UnitT) -> str:
        """Return the section for a called shot, or an empty string for an ordinary attack."""
        return ""

    def can_charge(self, unit: UnitT) -> bool:
        """Return whether `unit` may end a run with a melee attack."""
        return False

    def declare_charge(self, context: ContextT, unit: UnitT, target: UnitT) -> None:
        """Log a charge, before its move."""

    def get_speed_cover(self, state: StateT, unit: UnitT, step_count: int) -> int:
        """Return the change in the penalty to attacks by and on `unit` if it moves `step_count` hexes."""
        return 0

    def can_hover(self, unit: UnitT) -> bool:
        """Return False if `unit` should move in every turn, such as an aircraft with a stall speed."""
        return True

    def find_support_command(self, unit: UnitT, is_skirmish: bool, is_idle: bool) -> Command | None:
        """Return the next support command to run before the move and attack, or after both if `is_idle`.

        The caller repeats the call until the result is None, so each command must consume a resource.
        """
        return None
