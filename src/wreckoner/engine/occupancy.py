"""The hexes occupied by the other units that are known to a moving unit (M8, M16)."""

from typing import Final

from wreckoner.engine.map_rules import Move
from wreckoner.engine.sight import list_unseen_units
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.grid import Grid
from wreckoner.geometry.hexes import get_direction
from wreckoner.geometry.movement import FLIER, can_end_move, get_step_cost


def require_position(state: EncounterState, unit: Unit) -> int:
    state.require_map()
    if not unit.position:
        raise Refusal(
            "not_on_map",
            "{unit} is not on the map. Use {place:command} or {deploy:command} first.",
            unit=unit.name,
        )
    return unit.position


def index_units_by_hex(state: EncounterState) -> dict[int, Unit]:
    return {unit.position: unit for unit in state.units if unit.position}


def _blocks_passage(unit: Unit, mover: Unit) -> bool:
    return unit.side != mover.side and not unit.is_incapacitated()


class Occupancy:
    """The hexes of units known to `mover`: active enemies in `blocked`, all other units in `pass_through`."""

    def __init__(self, state: EncounterState, mover: Unit) -> None:
        self.grid: Final[Grid] = state.require_map().grid
        self.blocked: Final[list[int]] = []
        self.pass_through: Final[list[int]] = []
        self._mover: Final = mover
        self._unseen_units: Final = {unit.position: unit for unit in list_unseen_units(state, mover)}
        for unit in state.units:
            if unit.position and unit is not mover and unit.position not in self._unseen_units:
                (self.blocked if _blocks_passage(unit, mover) else self.pass_through).append(unit.position)

    def can_end_at(self, index: int) -> bool:
        return can_end_move(self.grid, index, self.blocked, self.pass_through)

    def interrupt_move(self, move: Move) -> Move:
        """Return `move` truncated at the last free hex before the first unseen unit on its path (M16)."""
        if not self._unseen_units:
            return move
        for step, index in enumerate(move.hexes):
            unit = self._unseen_units.get(index)
            if unit is not None and (
                (step == len(move.hexes) - 1 and not move.leaves_map)
                or (move.mobility.mode != FLIER and _blocks_passage(unit, self._mover))
            ):
                return self._truncate_move(move, move.hexes[:step], unit)
        return move

    def _truncate_move(self, move: Move, hexes: list[int], obstacle: Unit) -> Move:
        while len(hexes) > 1 and (hexes[-1] in self._unseen_units or not self.can_end_at(hexes[-1])):
            hexes.pop()
        cost, facing, straight_run = 0, self._mover.facing, self._mover.straight_run
        for step in range(1, len(hexes)):
            cost += get_step_cost(self.grid, hexes[step - 1], hexes[step], move.mobility.mode)
            direction = get_direction(hexes[step - 1], hexes[step])
            facing, straight_run = direction, straight_run + 1 if direction == facing else 1
        straight_run = min(straight_run, move.mobility.turn_interval)
        return Move(move.mobility, hexes, cost, facing, straight_run, move.is_run, False, obstacle)
