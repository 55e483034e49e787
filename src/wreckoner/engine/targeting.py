"""Derives the range, cover and arc of an attack from the map (M2, M5 to M7)."""

from typing import Final

from wreckoner.engine import message_templates
from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.geometry.hexes import FRONT, get_arc, get_distance, get_slant_distance
from wreckoner.geometry.line_of_sight import get_cover, has_line_of_sight


class AttackLine:
    """The distance, sight, cover and arc from `start` to `end`, the hexes of `attacker` and `target`."""

    def __init__(
        self, state: EncounterState, start: int, end: int, attacker: Unit | None, target: Unit | None
    ) -> None:
        battle_map, rules = state.require_map(), state.game.map_rules
        height = 0
        is_attacker_airborne = is_target_airborne = False
        if attacker is not None:
            height, is_attacker_airborne = rules.get_altitude(attacker), rules.is_airborne(attacker)
        if target is not None:
            height, is_target_airborne = height - rules.get_altitude(target), rules.is_airborne(target)
        grid, hex_count = battle_map.grid, get_distance(start, end)
        self.hex_count: Final = hex_count
        self.length_unit: Final = battle_map.length_unit
        self.distance: Final = get_slant_distance(round(hex_count * battle_map.scale, 6), height)
        self.is_adjacent: Final = hex_count <= 1 and abs(height) <= battle_map.scale
        self.has_sight: Final = has_line_of_sight(
            grid, start, end, is_attacker_airborne or is_target_airborne
        )
        self.cover: Final = get_cover(grid, start, end, is_attacker_airborne, is_target_airborne)
        self.arc: Final = FRONT if target is None else get_arc(end, target.facing, start)


class AttackGeometry:
    """The range, cover and arc of one attack: the GM's values if given, otherwise derived from `line`."""

    def __init__(
        self,
        attacker: Unit,
        target: Unit,
        line: AttackLine | None,
        distance: int | None,
        cover: int | None,
        arc: str | None,
    ) -> None:
        self._attacker: Final = attacker
        self._target: Final = target
        self._line: Final = line
        self._given_distance: Final = distance
        self._has_given_cover: Final = cover is not None
        self._has_given_arc: Final = arc is not None
        self.is_mapped: Final = line is not None
        self.cover: Final = cover if cover is not None else 0 if line is None else line.cover
        self.arc: Final = arc or (FRONT if line is None else line.arc)

    def get_distance(self, is_melee: bool) -> int | None:
        """Return the range.

        No range is derived for melee, which requires an adjacent hex at any map scale.
        """
        if self._given_distance is not None or self._line is None or is_melee:
            return self._given_distance
        return self._line.distance

    def get_cover(self, is_melee: bool) -> int:
        """Return the cover. No cover is derived from the map for a melee attack (M5)."""
        return 0 if is_melee and not self._has_given_cover else self.cover

    def get_blocker(self, is_melee: bool) -> str:
        """Return why the map forbids the attack, for `require_force`, or an empty string."""
        line, attacker, target = self._line, self._attacker, self._target
        if line is None:
            return ""
        if is_melee and self._given_distance is None and not line.is_adjacent:
            return (
                f"Melee needs an adjacent hex, and {target.name} is "
                f"{line.distance:,} {line.length_unit} from {attacker.name}"
            )
        return "" if line.has_sight else f"{attacker.name} has no line of sight to {target.name}"

    def log_values(self, context: RuleContext) -> None:
        """Log the values that were derived from the map."""
        line = self._line
        if line is None or not context.records_events:
            return
        values = []
        if self._given_distance is None:
            values.append(f"range {line.distance:,} {line.length_unit}")
        if not self._has_given_cover:
            values.append(f"cover {line.cover}" if line.cover else "no cover")
        if not self._has_given_arc:
            values.append(f"arc {line.arc}")
        if values:
            context.log_message(
                message_templates.MAP_VALUES, self._attacker, self._target, values=", ".join(values)
            )


def resolve_attack_geometry(
    state: EncounterState,
    attacker: Unit,
    target: Unit,
    distance: int | None = None,
    cover: int | None = None,
    arc: str | None = None,
    origin: int = 0,
) -> AttackGeometry:
    """Return the `AttackGeometry` under M7. For a charge, `origin` is the attacker's destination hex."""
    line = None
    if attacker.position and target.position:
        line = AttackLine(state, origin or attacker.position, target.position, attacker, target)
    return AttackGeometry(attacker, target, line, distance, cover, arc)
