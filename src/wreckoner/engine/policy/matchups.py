"""The best weapons of one unit against another, cached by usable weapons, range band, cover and arc."""

from bisect import bisect_left
from typing import Final

from wreckoner.engine.context import RuleContext
from wreckoner.engine.policy.rules import PolicyRules, WeaponTraits, WeaponUse
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.geometry.hexes import FLANK, FRONT, get_slant_distance

type GamePolicy = PolicyRules[EncounterState, RuleContext, Unit]

OFF_MAP: Final = -1  # the hex count of an attack that the map does not measure
MAX_WEAPON_SET_COUNT: Final = 2000
_COVER_BIAS: Final = 8  # a lower speed counts as negative cover


class Volley:
    """The weapons of one turn's attack. `damage` is for that turn, and `round_damage` for a mean round."""

    def __init__(self, indexes: list[int], damage: float, round_damage: float, is_melee: bool) -> None:
        self.indexes: Final = indexes
        self.damage: Final = damage
        self.round_damage: Final = round_damage
        self.is_melee: Final = is_melee


NO_VOLLEY: Final = Volley([], 0.0, 0.0, False)


class WeaponSet:
    """The `weapons` of an attacker, and its matchups by target key and altitude difference."""

    def __init__(self, weapons: list[WeaponTraits]) -> None:
        self.weapons: Final = weapons
        self.melee_mask: Final[int] = sum([1 << i for i, weapon in enumerate(weapons) if weapon.is_melee])
        self.has_blast: Final[bool] = any(weapon.blast_radius for weapon in weapons)
        self.range_limits: Final = sorted({limit for weapon in weapons for limit in weapon.range_limits})
        self.matchups: Final[dict[object, Matchup]] = {}


class Matchup:
    """The cached volleys of `weapon_set` against the targets that share one target key."""

    def __init__(self, cache: MatchupCache, weapon_set: WeaponSet, altitude_difference: int) -> None:
        self.weapon_set: Final = weapon_set
        self._cache: Final = cache
        self._altitude_difference: Final = altitude_difference
        battle_map = cache.state.battle_map
        self._scale: Final[float] = 0.0 if battle_map is None else battle_map.scale
        self._is_within_melee_altitude: Final[bool] = abs(altitude_difference) <= self._scale
        self._range_bands: Final[dict[int, int]] = {OFF_MAP: 0}
        self._volleys: Final[dict[int, Volley]] = {}

    def _get_distance(self, hex_count: int) -> int | None:
        if hex_count == OFF_MAP:
            return self._cache.distance
        return get_slant_distance(round(hex_count * self._scale, 6), self._altitude_difference)

    def get_volley(self, unit: Unit, target: Unit, mask: int, hex_count: int, cover: int, arc: str) -> Volley:
        """Return the best attack of `unit` with the weapons in `mask`, given sight of `target`."""
        if hex_count > 1 or not (self._is_within_melee_altitude or hex_count == OFF_MAP):
            mask &= ~self.weapon_set.melee_mask
        if not mask:
            return NO_VOLLEY
        band = self._range_bands.get(hex_count)
        if band is None:
            distance = self._get_distance(hex_count) or 0
            band = self._range_bands[hex_count] = 1 + bisect_left(self.weapon_set.range_limits, distance)
        arc_index = 0 if arc == FRONT else 1 if arc == FLANK else 2
        key = mask << 20 | band << 7 | (cover + _COVER_BIAS) << 2 | arc_index
        volley = self._volleys.get(key)
        if volley is None:
            volley = self._volleys[key] = self._select_volley(unit, target, mask, hex_count, cover, arc)
        return volley

    def create_use(self, index: int, hex_count: int, cover: int, arc: str) -> WeaponUse:
        if self.weapon_set.weapons[index].is_melee and hex_count != OFF_MAP:
            return WeaponUse(index, None, 0, arc)
        return WeaponUse(index, self._get_distance(hex_count), cover, arc)

    def _select_volley(
        self, unit: Unit, target: Unit, mask: int, hex_count: int, cover: int, arc: str
    ) -> Volley:
        state, rules, weapons = self._cache.state, self._cache.rules, self.weapon_set.weapons
        damages = [
            rules.estimate_damage(state, unit, self.create_use(index, hex_count, cover, arc), target)
            if mask >> index & 1
            else 0.0
            for index in range(len(weapons))
        ]
        indexes = rules.combine_weapons(unit, damages)
        damage = round_damage = 0.0
        is_melee = False
        for index in indexes:
            damage += damages[index]
            round_damage += damages[index] * weapons[index].use_rate
            is_melee = is_melee or weapons[index].is_melee
        return Volley(indexes, damage, round_damage, is_melee)


class MatchupCache:
    """Weapon sets and their matchups, valid while the rulings, scene and map of `state` are unchanged.

    `distance` is the range of the attacks that the map does not measure, or None for no range.
    """

    def __init__(self, state: EncounterState, distance: int | None) -> None:
        self.state: Final = state
        self.rules: Final[GamePolicy] = state.game.policy
        self.distance: Final = distance
        self._weapon_sets: Final[dict[object, WeaponSet]] = {}

    def get_weapon_set(self, unit: Unit) -> WeaponSet:
        key = self.rules.get_attacker_key(unit)
        weapon_set = self._weapon_sets.get(key)
        if weapon_set is None:
            if len(self._weapon_sets) >= MAX_WEAPON_SET_COUNT:
                self._weapon_sets.clear()
            weapon_set = self._weapon_sets[key] = WeaponSet(self.rules.list_weapons(unit))
        return weapon_set

    def get_matchup(self, weapon_set: WeaponSet, target: Unit, altitude_difference: int) -> Matchup:
        target_key = self.rules.get_target_key(target)
        key: object = (target_key, altitude_difference) if altitude_difference else target_key
        matchup = weapon_set.matchups.get(key)
        if matchup is None:
            matchup = weapon_set.matchups[key] = Matchup(self, weapon_set, altitude_difference)
        return matchup
