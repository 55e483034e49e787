"""The inputs to the plan of one unit's turn: its known enemies, and its legal attacks on each."""

from typing import Final

from wreckoner.engine.blast import is_within_radius
from wreckoner.engine.policy.matchups import NO_VOLLEY, OFF_MAP, GamePolicy, Matchup, MatchupCache, Volley
from wreckoner.engine.policy.rules import ANY_TURN, THIS_TURN, WeaponUse
from wreckoner.engine.sight import list_unseen_units
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.geometry.hexes import FRONT, get_arc, get_distance
from wreckoner.geometry.line_of_sight import NO_SIGHT, get_visible_cover


class Opponent:
    """A known enemy. `hex_count` is its distance, and `altitude_difference` its relative altitude."""

    def __init__(
        self, unit: Unit, matchup: Matchup, hex_count: int, altitude_difference: int, is_airborne: bool
    ) -> None:
        self.unit: Final = unit
        self.matchup: Final = matchup
        self.hex_count: Final = hex_count
        self.altitude_difference: Final = altitude_difference
        self.is_airborne: Final = is_airborne
        self.ready_mask = 0  # the weapons that can attack it now without a blast on an ally
        self.best_volley = NO_VOLLEY  # from the best hex, with every functional weapon


def _get_hex_count(opponent: Opponent) -> int:
    return opponent.hex_count


class TurnAssessment:
    """Planning inputs: the known `opponents` of `unit`, nearest first, and the `targets` it can damage."""

    def __init__(self, cache: MatchupCache, unit: Unit) -> None:
        state, rules = cache.state, cache.rules
        self.cache: Final = cache
        self.state: Final[EncounterState] = state
        self.rules: Final[GamePolicy] = rules
        self.unit: Final = unit
        self.weapon_set: Final = cache.get_weapon_set(unit)
        self.functional_mask: Final = rules.get_weapon_mask(state, unit, ANY_TURN)
        self.ready_mask: Final = 0 if unit.is_stalled else rules.get_weapon_mask(state, unit, THIS_TURN)
        self.is_airborne: Final[bool] = unit.position != 0 and state.game.map_rules.is_airborne(unit)
        self.opponents: Final[list[Opponent]] = []
        self.targets: Final[list[Opponent]] = []
        self.unseen_units: Final = list_unseen_units(state, unit) if state.battle_map is not None else []
        self._allies: Final[list[Unit]] = []
        self._classify_units()

    def _classify_units(self) -> None:
        unit, map_rules = self.unit, self.state.game.map_rules
        unseen_units = set(self.unseen_units)
        altitude = map_rules.get_altitude(unit)
        for other_unit in self.state.units:
            if other_unit is unit or other_unit in unseen_units or other_unit.withdrawn:
                continue
            if other_unit.side == unit.side:
                if other_unit.position:
                    self._allies.append(other_unit)
            elif not (other_unit.hidden or other_unit.is_incapacitated()):
                hex_count, altitude_difference, is_airborne = OFF_MAP, 0, False
                if unit.position and other_unit.position:
                    hex_count = get_distance(unit.position, other_unit.position)
                    altitude_difference, is_airborne = (
                        map_rules.get_altitude(other_unit) - altitude,
                        map_rules.is_airborne(other_unit),
                    )
                matchup = self.cache.get_matchup(self.weapon_set, other_unit, altitude_difference)
                self.opponents.append(
                    Opponent(other_unit, matchup, hex_count, altitude_difference, is_airborne)
                )
        if unit.position:
            self.opponents.sort(key=_get_hex_count)
        for opponent in self.opponents:
            opponent.best_volley = opponent.matchup.get_volley(
                unit, opponent.unit, self.functional_mask, min(1, opponent.hex_count), 0, FRONT
            )
            if opponent.best_volley.damage > 0:
                opponent.ready_mask = self.ready_mask
                if self.weapon_set.has_blast and opponent.unit.position:
                    opponent.ready_mask &= ~self._get_blast_mask(opponent.unit, self._allies)
                self.targets.append(opponent)

    def _get_blast_mask(self, target: Unit, allies: list[Unit]) -> int:
        """Return a bit mask of the weapons whose blast on `target` would reach a unit in `allies`."""
        mask = 0
        for index, weapon in enumerate(self.weapon_set.weapons):
            for ally in allies if weapon.blast_radius else []:
                if is_within_radius(self.state, target.position, target, weapon.blast_radius, ally):
                    mask |= 1 << index
                    break
        return mask

    def _get_own_blast_mask(self, opponent: Opponent, hex_count: int) -> int:
        """Return a mask of weapons whose blast on `opponent` could reach the attacker at `hex_count`."""
        battle_map, mask = self.state.require_map(), 0
        for index, weapon in enumerate(self.weapon_set.weapons):
            if weapon.blast_radius:
                radius = battle_map.round_to_hexes(weapon.blast_radius)
                if (
                    hex_count <= radius
                    and abs(opponent.altitude_difference) < (radius + 1) * battle_map.scale
                ):
                    mask |= 1 << index
        return mask

    def get_cover(self, opponent: Opponent, origin: int) -> int:
        """Return the cover of `opponent` from the hex `origin`, or `NO_SIGHT`."""
        if opponent.hex_count == OFF_MAP:
            return 0
        grid = self.state.require_map().grid
        return get_visible_cover(grid, origin, opponent.unit.position, self.is_airborne, opponent.is_airborne)

    def get_volley(self, opponent: Opponent, origin: int, speed_cover: int = 0, mask: int = -1) -> Volley:
        """Return the best legal attack on `opponent` from the hex `origin`, with the weapons in `mask`."""
        target, mask = opponent.unit, mask & opponent.ready_mask
        if not mask:
            return NO_VOLLEY
        if opponent.hex_count == OFF_MAP:
            return opponent.matchup.get_volley(self.unit, target, mask, OFF_MAP, 0, FRONT)
        hex_count = get_distance(origin, target.position)
        if hex_count > 1 and not mask & ~self.weapon_set.melee_mask:
            return NO_VOLLEY
        cover = self.get_cover(opponent, origin)
        if cover == NO_SIGHT:
            return NO_VOLLEY
        if self.weapon_set.has_blast:
            mask &= ~self._get_own_blast_mask(opponent, hex_count)
        arc = get_arc(target.position, target.facing, origin) if hex_count == 1 else FRONT
        return opponent.matchup.get_volley(self.unit, target, mask, hex_count, cover + speed_cover, arc)

    def list_uses(self, opponent: Opponent, origin: int, volley: Volley) -> list[WeaponUse]:
        """Return the attacks of `volley` with the range, cover and arc that M7 gives from `origin`."""
        target, hex_count, arc = opponent.unit, OFF_MAP, FRONT
        if opponent.hex_count != OFF_MAP:
            hex_count = get_distance(origin, target.position)
            arc = get_arc(target.position, target.facing, origin)
        cover = self.get_cover(opponent, origin)
        return [opponent.matchup.create_use(index, hex_count, cover, arc) for index in volley.indexes]
