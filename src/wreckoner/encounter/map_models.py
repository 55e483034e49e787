"""Read models of the map, built from a full `EncounterState` or from one redacted for a player."""

from functools import lru_cache

import msgspec

from wreckoner.engine import blast, movement
from wreckoner.engine.battle_map import BattleMap
from wreckoner.engine.map_spec import Background
from wreckoner.engine.occupancy import Occupancy, index_units_by_hex, require_position
from wreckoner.engine.state import EncounterState
from wreckoner.engine.targeting import AttackLine
from wreckoner.engine.unit import Unit
from wreckoner.geometry.hexes import FACING_NAMES, format_hex, get_direction, is_hex_name, parse_hex
from wreckoner.geometry.line_of_sight import find_blocking_hex, has_line_of_sight


class MapView(msgspec.Struct, frozen=True, kw_only=True):
    key: str  # changes whenever the map does
    name: str
    scale: float  # in `length_unit`
    length_unit: str
    column_count: int
    row_count: int
    terrain: list[str]  # a character for each hex of each row
    elevation: list[list[int]]  # empty if every level is 0
    background: Background | None


class ProjectedWreckPath(msgspec.Struct, frozen=True):
    """The projected path of a wreck at the end of the round (M13). `hexes` excludes its current hex."""

    hexes: list[str]
    obstacle_hex: str | None
    leaves_map: bool


class Token(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    name: str
    side: str
    position: str
    facing: str
    altitude: int  # a depth is negative
    hidden: bool
    state: str
    in_fight: bool
    is_person: bool
    coming_path: ProjectedWreckPath | None


class ReachableHex(msgspec.Struct, frozen=True):
    cost: int
    node: int  # the end of its path, as an index into `ReachView.nodes`
    is_run: bool
    mode: str
    facing: str  # the final facing if the mover gives none
    facings: list[str] = []  # the final facings that it may give; empty if all are allowed


class ReachView(msgspec.Struct, kw_only=True):
    """The hexes that a unit can currently reach, with the path to each."""

    hexes: dict[str, ReachableHex] = {}
    nodes: list[tuple[str, int]] = []  # a hex, and the index of the node before it, or -1 at the start
    facings: list[str] = []  # those that it can take without moving
    movement_left: int = 0
    blocker: str = ""  # why it cannot move at all


class Moves(msgspec.Struct, frozen=True):
    unit: str
    position: str
    hexes: dict[str, int]  # the cost of each other hex in which it can end a move
    blocker: str = ""


class Measurement(msgspec.Struct, frozen=True, kw_only=True):
    start: str
    end: str
    hexes: int
    distance: int  # in `length_unit`
    length_unit: str
    line_of_sight: bool
    cover: int
    arc: str | None  # the arc of the unit at `end` that contains `start`; None if `end` is empty
    blocking_hex: str | None


class BlastView(msgspec.Struct, frozen=True):
    center: str
    hexes: list[str]
    victims: list[str]  # without the unit at `center`


def build_map_view(state: EncounterState) -> MapView | None:
    return None if state.battle_map is None else _build_map_view(state.battle_map)


@lru_cache(maxsize=8)
def _build_map_view(battle_map: BattleMap) -> MapView:
    spec = battle_map.spec
    return MapView(
        key=battle_map.key,
        name=spec.name,
        scale=battle_map.scale,
        length_unit=battle_map.length_unit,
        column_count=battle_map.grid.column_count,
        row_count=battle_map.grid.row_count,
        terrain=spec.terrain,
        elevation=[list(map(int, row.split())) for row in spec.elevation],
        background=spec.background,
    )


def _build_projected_wreck_path(state: EncounterState, unit: Unit) -> ProjectedWreckPath | None:
    path = state.game.map_rules.get_coming_path(state, unit)
    if path is None:
        return None
    obstacle_hex = format_hex(path.obstacle_hex) if path.obstacle_hex else None
    return ProjectedWreckPath(list(map(format_hex, path.hexes)), obstacle_hex, path.leaves_map)


def list_tokens(state: EncounterState) -> list[Token]:
    return [
        Token(
            id=unit.id,
            name=unit.name,
            side=unit.side,
            position=format_hex(unit.position),
            facing=FACING_NAMES[unit.facing],
            altitude=state.game.map_rules.get_altitude(unit),
            hidden=unit.hidden,
            state=unit.get_operational_state(),
            in_fight=not unit.is_incapacitated(),
            is_person=unit.is_person,
            coming_path=_build_projected_wreck_path(state, unit),
        )
        for unit in state.units
        if unit.position
    ]


def _list_planners(state: EncounterState, unit: Unit, run: bool, mode: str) -> list[movement.MovePlanner]:
    """Return a planner for each usable mobility, plus a running planner where supported if `run` is true."""
    require_position(state, unit)
    occupancy = Occupancy(state, unit)
    mobilities = [
        mobility
        for mobility in movement.list_mobilities(state, unit, mode)
        if not movement.get_move_blocker(unit, mobility)
    ]
    return [
        movement.MovePlanner(occupancy, unit, mobility, is_run)
        for is_run in (False, True)
        for mobility in mobilities
        if not is_run or (run and not unit.turn_state.has_run and movement.can_run(state, unit, mobility))
    ]


def _get_blocker(state: EncounterState, unit: Unit, mode: str = "") -> str:
    return movement.get_move_blocker(unit, movement.list_mobilities(state, unit, mode)[0])


def list_moves(state: EncounterState, name: str, run: bool = False, mode: str = "") -> Moves:
    unit = state.find_unit(name, Unit)
    planners = _list_planners(state, unit, run, mode)
    costs: dict[int, int] = {}
    for planner in planners:
        for index, cost in planner.get_destinations().items():
            costs[index] = min(cost, costs.get(index, cost))
    return Moves(
        unit.name,
        format_hex(unit.position),
        {format_hex(index): costs[index] for index in sorted(costs)},
        "" if planners else _get_blocker(state, unit, mode),
    )


def build_reach_view(state: EncounterState, unit: Unit) -> ReachView:
    planners = _list_planners(state, unit, True, "")
    view = ReachView(
        nodes=[(format_hex(unit.position), -1)],
        movement_left=movement.get_movement_left(state, unit),
        blocker="" if planners else _get_blocker(state, unit),
    )
    facings = {facing for planner in planners for facing in planner.list_turn_facings()}
    view.facings = [FACING_NAMES[facing] for facing in sorted(facings)]
    for planner in planners:
        (_add_free_paths if planner.turns_freely else _add_vehicle_paths)(view, planner)
    return view


def _is_preferred(view: ReachView, name: str, cost: int, is_run: bool) -> bool:
    """Return whether hex `name` is absent from `view` or `(is_run, cost)` is less than its stored pair."""
    known = view.hexes.get(name)
    return known is None or (is_run, cost) < (known.is_run, known.cost)


def _add_free_paths(view: ReachView, planner: movement.MovePlanner) -> None:
    move = planner.empty_move
    reachable = planner.search_freely(move)
    node_indexes = {reachable.start: 0}
    destinations = reachable.get_destinations(planner.min_step_count)
    for index in reachable.sort_hexes_by_cost():
        previous, name = reachable.get_predecessor(index), format_hex(index)
        node_indexes[index] = node = len(view.nodes)
        view.nodes.append((name, node_indexes[previous]))
        if index in destinations and _is_preferred(view, name, reachable.costs[index], move.is_run):
            facing = FACING_NAMES[get_direction(previous, index)]
            view.hexes[name] = ReachableHex(
                reachable.costs[index], node, move.is_run, move.mobility.name, facing
            )


def _add_vehicle_paths(view: ReachView, planner: movement.MovePlanner) -> None:
    move = planner.empty_move
    reachable = planner.search_vehicle(move)
    node_indexes: dict[tuple[int, int], int] = {}  # by parent node and hex
    for destination in reachable.get_destinations():
        path, name = reachable.get_path(destination), format_hex(destination)
        if (
            path is None
            or destination == move.hexes[0]
            or not _is_preferred(view, name, path.cost, move.is_run)
        ):
            continue
        node = 0
        for index in path.hexes[1:]:
            if (node, index) not in node_indexes:
                node_indexes[node, index] = len(view.nodes)
                view.nodes.append((format_hex(index), node))
            node = node_indexes[node, index]
        facings = [FACING_NAMES[facing] for facing in reachable.get_final_facings(destination)]
        view.hexes[name] = ReachableHex(
            path.cost, node, move.is_run, move.mobility.name, FACING_NAMES[path.facing], facings
        )


def _resolve_location(state: EncounterState, text: str) -> tuple[int, Unit | None]:
    """Resolve `text`, a hex name or a unit name, to a hex index and the unit in that hex, if any."""
    grid = state.require_map().grid
    if not is_hex_name(text):
        unit = state.find_unit(text, Unit)
        return require_position(state, unit), unit
    index = parse_hex(text)
    grid.get_cell(index)
    return index, index_units_by_hex(state).get(index)


def measure_line(state: EncounterState, start: str, end: str) -> Measurement:
    """Measure from `start` to `end`, each the name of a unit or of a hex."""
    (start_hex, attacker), (end_hex, target) = _resolve_location(state, start), _resolve_location(state, end)
    line = AttackLine(state, start_hex, end_hex, attacker, target)
    blocking_hex = None if line.has_sight else find_blocking_hex(state.require_map().grid, start_hex, end_hex)
    return Measurement(
        start=format_hex(start_hex),
        end=format_hex(end_hex),
        hexes=line.hex_count,
        distance=line.distance,
        length_unit=line.length_unit,
        line_of_sight=line.has_sight,
        cover=line.cover,
        arc=None if target is None else line.arc,
        blocking_hex=None if blocking_hex is None else format_hex(blocking_hex),
    )


def build_blast_view(state: EncounterState, center: str, radius: float) -> BlastView:
    """Return the area of a blast of `radius`, in game length units, at the unit or hex `center` (M15)."""
    index, source = _resolve_location(state, center)
    battle_map = state.require_map()
    grid, is_airborne = battle_map.grid, source is not None and state.game.map_rules.is_airborne(source)
    disc = grid.get_disc(index, battle_map.round_to_hexes(radius))
    return BlastView(
        format_hex(index),
        [format_hex(other) for other in disc if has_line_of_sight(grid, index, other, is_airborne)],
        [unit.name for unit in blast.list_units_in_radius(state, index, source, radius)],
    )
