"""Computes the expected damage dealt and taken by a unit at each reachable hex."""

from collections.abc import Iterator
from typing import Any, Literal, cast

import msgspec
from msgspec.structs import replace

from wreckoner.analysis.source import AnalysisSource, restore_source_state
from wreckoner.encounter.executor import get_command_type
from wreckoner.encounter.map_models import build_reach_view
from wreckoner.engine import movement
from wreckoner.engine.blast import NO_VICTIM_WORDS
from wreckoner.engine.clock import DEFAULT_TURN_STATE
from wreckoner.engine.commands import BaseAttackCommand
from wreckoner.engine.context import RuleContext
from wreckoner.engine.enumeration.estimates import AttackEstimator
from wreckoner.engine.map_rules import Move
from wreckoner.engine.occupancy import Occupancy
from wreckoner.engine.state import EncounterState
from wreckoner.engine.targeting import AttackLine
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import format_hex, get_distance, parse_facing, parse_hex

DamageDirection = Literal["dealt", "taken"]


class PositionRatings(msgspec.Struct, frozen=True):
    damage: dict[str, float]  # the expected damage by hex, including the unit's own
    enemies: dict[str, str]  # by hex: the enemy with the greatest share, if there is any damage
    best_hex: str  # the cheapest to reach of the hexes with the best value


def rate_positions(source: AnalysisSource, name: str, direction: DamageDirection) -> PositionRatings:
    """Rate each hex that the unit `name` can reach, with the speed and facing that the move gives it.

    `dealt` is its best attack on any one enemy, and 0 after a run, which takes the action. `taken` is the sum
    of one attack by each enemy next round, from where it stands or from an adjacent hex that it can reach
    without running. Hidden enemies are left out, because the ratings would give their positions away.
    """
    state = restore_source_state(source)
    unit = state.find_unit(name, Unit)
    enemies = [
        other
        for other in state.units
        if other.position and other.side != unit.side and not (other.hidden or other.is_incapacitated())
    ]
    rater = _AttackRater(state, enemies)
    damage, enemy_names, costs = {}, {}, {}
    for cost, is_run in _visit_reachable_hexes(state, unit, rater):
        if direction == "taken":
            shares = [rater.rate_threat(enemy, unit) for enemy in enemies]
        else:
            shares = [] if is_run else [rater.rate_attack(unit, enemy, unit.position) for enemy in enemies]
        hex_name, greatest_share = format_hex(unit.position), max(shares, default=0.0)
        damage[hex_name] = round(sum(shares) if direction == "taken" else greatest_share, 2)
        costs[hex_name] = (is_run, cost)
        if greatest_share:
            enemy_names[hex_name] = enemies[shares.index(greatest_share)].name
    sign = 1 if direction == "taken" else -1
    return PositionRatings(damage, enemy_names, min(damage, key=lambda key: (sign * damage[key], costs[key])))


def _visit_reachable_hexes(
    state: EncounterState, unit: Unit, rater: _AttackRater
) -> Iterator[tuple[int, bool]]:
    """Set `unit` to its current hex, then to each reachable hex. Yield (move cost, is run) for each."""
    reach, initial_state = build_reach_view(state, unit), unit.dump_state()
    mobilities = {mobility.name: mobility for mobility in movement.list_mobilities(state, unit)}
    rater.update_signature(unit)
    yield 0, False
    paths: list[list[int]] = []
    for hex_name, parent in reach.nodes:
        paths.append([*(paths[parent] if parent >= 0 else ()), parse_hex(hex_name)])
    moves_by_length: dict[tuple[str, bool, int], list[Move]] = {}
    for option in reach.hexes.values():
        path, facing = paths[option.node], parse_facing(option.facing)
        move = Move(mobilities[option.mode], path, option.cost, facing, is_run=option.is_run)
        moves_by_length.setdefault((option.mode, option.is_run, len(path)), []).append(move)
    for moves in moves_by_length.values():  # moves of one length give one speed
        unit.load_state(initial_state)
        movement.apply_move(RuleContext(state), unit, moves[0])
        rater.update_signature(unit)
        for move in moves:
            unit.position, unit.facing = move.hexes[-1], move.facing
            yield move.cost, move.is_run


class _AttackRater:
    """Caches the expected damage of a unit's best attack, keyed by map modifiers and unit signatures."""

    def __init__(self, state: EncounterState, enemies: list[Unit]) -> None:
        self._state, self._estimator = state, AttackEstimator(state)
        self._attack_type = cast("type[BaseAttackCommand]", get_command_type(state.game, "attack"))
        self._damage_cache: dict[tuple[Any, ...], float] = {}
        self._signatures: dict[Unit, tuple[int, bytes]] = {}
        self._destinations: dict[Unit, dict[int, int]] = {}
        self._allowances: dict[Unit, int] = {}
        for enemy in enemies:
            enemy.set_turn_state(DEFAULT_TURN_STATE)
            self.update_signature(enemy)
            self._allowances[enemy] = max(
                mobility.allowance for mobility in movement.list_mobilities(state, enemy)
            )

    def update_signature(self, unit: Unit) -> None:
        """Record the state of `unit` that can affect an attack. Undamaged copies share a signature."""
        unit_state = replace(
            unit.dump_state(),
            position=0,
            facing=0,
            straight_run=0,
            initiative=None,
            turn_state=DEFAULT_TURN_STATE,
        )
        self._signatures[unit] = (id(unit.base_sheet), msgspec.msgpack.encode(unit_state))

    def rate_attack(self, attacker: Unit, target: Unit, origin: int) -> float:
        """Return the expected damage of the best attack of `attacker` from the hex `origin`."""
        line = AttackLine(self._state, origin, target.position, attacker, target)
        if not line.has_sight:
            return 0.0
        signatures = self._signatures
        # Only melee reads the arc.
        key = (
            signatures[attacker],
            signatures[target],
            line.distance,
            line.cover,
            line.is_adjacent and line.arc,
        )
        if key not in self._damage_cache:
            position, attacker.position = attacker.position, origin
            self._damage_cache[key] = self._estimate_best_attack(attacker, target, line)
            attacker.position = position
        return self._damage_cache[key]

    def rate_threat(self, enemy: Unit, unit: Unit) -> float:
        """Return the expected damage to `unit` from `enemy`, which may first move to an adjacent hex."""
        origins = [enemy.position]
        if get_distance(enemy.position, unit.position) <= self._allowances[enemy] + 2:
            neighbors = self._state.require_map().grid.get_neighbors(unit.position)
            origins += self._get_destinations(enemy, unit).keys() & neighbors
        self._state.round += 1
        damage = max(self.rate_attack(enemy, unit, origin) for origin in origins)
        self._state.round -= 1
        return damage

    def _get_destinations(self, enemy: Unit, unit: Unit) -> dict[int, int]:
        """Return the hexes that `enemy` can reach, ignoring `unit` so that the result can be cached."""
        if enemy not in self._destinations:
            position, unit.position = unit.position, 0
            occupancy = Occupancy(self._state, enemy)
            unit.position = position
            destinations = self._destinations[enemy] = {}
            for mobility in movement.list_mobilities(self._state, enemy):
                if not movement.get_move_blocker(enemy, mobility):
                    destinations |= movement.MovePlanner(occupancy, enemy, mobility, False).get_destinations()
        return self._destinations[enemy]

    def _estimate_best_attack(self, attacker: Unit, target: Unit, line: AttackLine) -> float:
        state = self._state
        best_weapons = state.game.select_best_weapons(state, attacker, target, line.distance)
        damage = self._estimate_volley(attacker, target, best_weapons) if best_weapons else 0.0
        if line.is_adjacent or not damage:  # the game chose by distance, which does not decide melee on a map
            for name in attacker.get_part_names("weapon"):
                damage = max(damage, self._estimate_volley(attacker, target, [name]))
        return damage

    def _estimate_volley(self, attacker: Unit, target: Unit, weapons: list[str]) -> float:
        command = self._attack_type(
            attacker=attacker.name, target=target.name, weapon=weapons, also=[NO_VICTIM_WORDS[0]]
        )
        try:
            return self._estimator.estimate_attack(command).mean_damage
        except Refusal:
            return 0.0
