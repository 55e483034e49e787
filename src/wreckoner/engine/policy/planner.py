"""The behaviours `stand` and `advance`, and the parts of a turn that every behaviour shares."""

from typing import Final

from wreckoner.engine.map_rules import Mobility, Move
from wreckoner.engine.movement import MovePlanner, get_move_blocker, list_mobilities
from wreckoner.engine.occupancy import Occupancy
from wreckoner.engine.policy.assessment import Opponent, TurnAssessment
from wreckoner.engine.policy.matchups import OFF_MAP
from wreckoner.engine.policy.plan import PlanReason, TurnPlan
from wreckoner.engine.policy.routes import UNREACHABLE, Destination, Navigator
from wreckoner.engine.policy.vehicle_routes import VehicleNavigator
from wreckoner.engine.sight import has_fog
from wreckoner.geometry.hexes import (
    FRONT,
    encode_hex,
    get_arc,
    get_column,
    get_direction,
    get_distance,
    get_row,
    parse_hex,
)
from wreckoner.geometry.line_of_sight import NO_SIGHT
from wreckoner.geometry.movement import FLIER
from wreckoner.geometry.pathfinding import find_reachable

MAX_FIRING_SEARCH_COST: Final = 100
MARKER_LIFETIME_ROUNDS: Final = 6
# The waypoints of a unit with no visible enemy, in sixths of the map's width and height.
SEARCH_WAYPOINTS: Final = [(3, 3), (1, 1), (5, 1), (3, 3), (5, 5), (1, 5), (3, 1), (3, 5), (1, 3), (5, 3)]


def create_navigator(assessment: TurnAssessment) -> Navigator | None:
    """Return the navigator of the unit's fastest mobility, or None if it cannot move on a map."""
    state, unit = assessment.state, assessment.unit
    if not unit.position:
        return None
    best_mobility: Mobility | None = None
    best_score = -1
    for mobility in list_mobilities(state, unit):
        score = mobility.allowance * (2 if mobility.mode == FLIER else 1)  # a flier ignores terrain
        if score > best_score and not get_move_blocker(unit, mobility):
            best_mobility, best_score = mobility, score
    if best_mobility is None:
        return None
    occupancy = Occupancy(state, unit)
    if best_mobility.turn_interval:
        return VehicleNavigator(state, unit, occupancy, best_mobility)
    return Navigator(state, unit, occupancy, best_mobility)


class Planner:
    """Implements `stand` if `navigator` is None, and otherwise `advance`."""

    def __init__(self, assessment: TurnAssessment, navigator: Navigator | None) -> None:
        self.assessment: Final = assessment
        self.navigator: Final = navigator
        self.unit: Final = assessment.unit

    def plan_turn(self) -> TurnPlan:
        """Plan against the known enemies. Retry if `navigator` excludes a selected hex that has no path."""
        assessment, navigator = self.assessment, self.navigator
        if navigator is None or not assessment.targets or assessment.targets[-1].hex_count == OFF_MAP:
            if navigator is not None and not assessment.opponents and has_fog(assessment.state):
                return self._plan_search(navigator)
            return self.plan_stationary_turn()
        while True:
            excluded_hex_count = len(navigator.excluded_hexes)
            plan = self.plan_moving_turn(navigator)
            if len(navigator.excluded_hexes) == excluded_hex_count:
                if plan.opponent is None and plan.move is None and plan.final_move is None:
                    plan.move = navigator.create_recovery_move()
                self._face_enemy(navigator, plan)
                return plan

    def plan_stationary_turn(self) -> TurnPlan:
        return self.plan_attack(self.unit.position, 0) or TurnPlan(self.explain_no_attack())

    def explain_no_attack(self) -> PlanReason:
        assessment = self.assessment
        if not assessment.targets:
            return PlanReason.NO_WEAPON if assessment.opponents else PlanReason.NO_ENEMY
        if not self.unit.list_unspent_weapons(assessment.state.rulings) or self.unit.is_stalled:
            return PlanReason.NO_ACTION
        if self.is_cooling():
            return PlanReason.COOLING
        for opponent in assessment.targets:
            if opponent.ready_mask != assessment.ready_mask:
                return PlanReason.ALLY_IN_BLAST
        return PlanReason.NO_SHOT

    def is_cooling(self) -> bool:
        return self.assessment.ready_mask != self.assessment.functional_mask

    def plan_attack(self, origin: int, speed_cover: int) -> TurnPlan | None:
        """Return the attack from the hex `origin` on the enemy with the fewest points, if there is one."""
        plan: TurnPlan | None = None
        min_points = 0
        for opponent in self.assessment.targets:
            points = opponent.unit.get_hit_points()
            if plan is None or points < min_points:
                volley = self.assessment.get_volley(opponent, origin, speed_cover)
                if volley.damage > 0:
                    plan, min_points = TurnPlan(PlanReason.WEAKEST_TARGET), points
                    plan.opponent, plan.volley = opponent, volley
        return plan

    def get_speed_cover(self, step_count: int) -> int:
        assessment = self.assessment
        return assessment.rules.get_speed_cover(assessment.state, self.unit, step_count) if step_count else 0

    def plan_moving_turn(self, navigator: Navigator) -> TurnPlan:
        """Plan a move toward the nearest enemy, attacking before or after the move to maximize damage."""
        nearest = self.get_nearest_target()
        field = self.get_approach_field(navigator, nearest)
        destination = self._find_closest_destination(
            navigator, field, False, self.list_melee_hexes(navigator)
        )
        stationary_plan = self.plan_attack(self.unit.position, 0)
        if stationary_plan is None and self.assessment.weapon_set.has_blast:
            destination = self._avoid_own_blast(navigator, field, destination)
        plan = self.plan_attack(destination.index, self.get_speed_cover(destination.step_count))
        if stationary_plan is not None and (
            plan is None or stationary_plan.volley.damage > plan.volley.damage
        ):
            plan = stationary_plan
            plan.final_move = self.create_move(navigator, destination)
        elif plan is not None:
            plan.move = self.create_move(navigator, destination)
        charge = self.plan_charge(navigator, nearest, 0.0 if plan is None else plan.volley.damage)
        if charge is not None:
            return charge
        if plan is None:
            plan = TurnPlan(self.explain_no_attack())
            plan.move = self.create_move(
                navigator, self._find_closest_destination(navigator, field, True, [])
            )
        if plan.move is not None or plan.final_move is not None:
            plan.reasons.append(PlanReason.CLOSING)
        return plan

    def _avoid_own_blast(
        self, navigator: Navigator, field: dict[int, int], closest: Destination
    ) -> Destination:
        """Return the lowest-cost destination in `field` with a legal attack, defaulting to `closest`.

        `closest` has no legal attack if it is within the radius of the unit's own blast.
        """
        best, min_cost = closest, UNREACHABLE
        for destination in [closest, *navigator.list_destinations([])]:
            cost = navigator.estimate_cost(destination, field)
            if cost < min_cost and self.plan_attack(destination.index, 0) is not None:
                best, min_cost = destination, cost
        return best

    def get_nearest_target(self) -> Opponent:
        return next(opponent for opponent in self.assessment.targets if opponent.hex_count != OFF_MAP)

    def list_melee_hexes(self, navigator: Navigator) -> list[int]:
        """Return the hexes of the enemies that a melee attack after one move might reach."""
        assessment = self.assessment
        if not assessment.ready_mask & assessment.weapon_set.melee_mask:
            return []
        return [
            opponent.unit.position
            for opponent in assessment.targets
            if 0 < opponent.hex_count <= max(1, navigator.max_cost) + 1
        ]

    def create_move(self, navigator: Navigator, destination: Destination) -> Move | None:
        return None if destination is navigator.origin else navigator.create_move(destination)

    def _find_closest_destination(
        self, navigator: Navigator, field: dict[int, int], run: bool, enemy_hexes: list[int]
    ) -> Destination:
        closest = navigator.origin
        min_cost = navigator.estimate_cost(closest, field)
        for destination in navigator.follow_distance_field(field, run) + navigator.list_destinations(
            enemy_hexes
        ):
            cost = navigator.estimate_cost(destination, field)
            if cost < min_cost:
                closest, min_cost = destination, cost
        return closest

    def get_approach_field(self, navigator: Navigator, opponent: Opponent) -> dict[int, int]:
        """Return the distance field to `opponent`, or if unreachable, to a hex with line of sight to it."""
        goal = opponent.unit.position
        field = navigator.get_distance_field(goal)
        if self.unit.position in field:
            return field
        return navigator.get_distance_field(self._find_nearest_reachable_hex(navigator, goal, opponent))

    def _find_nearest_reachable_hex(self, navigator: Navigator, goal: int, opponent: Opponent | None) -> int:
        start = self.unit.position
        best_index, best_score = start, UNREACHABLE
        for index in find_reachable(navigator.grid, start, navigator.mode, MAX_FIRING_SEARCH_COST).costs:
            score = get_distance(index, goal)
            if score <= best_score and opponent is not None:
                score += UNREACHABLE // 2 * (self.assessment.get_cover(opponent, index) == NO_SIGHT)
            if score < best_score or (score == best_score and index < best_index):
                best_index, best_score = index, score
        return best_index

    def plan_charge(self, navigator: Navigator, opponent: Opponent, min_damage: float) -> TurnPlan | None:
        """Return a charge at `opponent`, if one is legal and its expected damage exceeds `min_damage`."""
        assessment, unit, target = self.assessment, self.unit, opponent.unit
        melee_mask = assessment.weapon_set.melee_mask & opponent.ready_mask
        if (
            not 1 < opponent.hex_count <= navigator.max_run_cost + 1
            or not assessment.rules.can_charge(unit)
            or opponent.matchup.get_volley(unit, target, melee_mask, 1, 0, FRONT).damage <= min_damage
        ):
            return None
        move = MovePlanner(navigator.occupancy, unit, navigator.mobility, True).find_approach(target.position)
        if move is None:
            return None
        plan = TurnPlan(PlanReason.CHARGE)
        plan.move, plan.opponent, plan.is_charge = move, opponent, True
        plan.volley = assessment.get_volley(opponent, move.hexes[-1], 0, melee_mask)
        return plan if plan.volley.damage > 0 else None

    def _face_enemy(self, navigator: Navigator, plan: TurnPlan) -> None:
        """End the turn with the nearest enemy in the front arc, if the unit turns freely."""
        unit, move = self.unit, plan.final_move or plan.move
        if navigator.mobility.turn_interval or plan.is_charge:
            return
        end, enemy_hex = unit.position if move is None else move.hexes[-1], 0
        for opponent in self.assessment.opponents:
            index = opponent.unit.position
            if index and (not enemy_hex or get_distance(end, index) < get_distance(end, enemy_hex)):
                enemy_hex = index
        facing = get_direction(end, enemy_hex)
        if move is None:
            if get_arc(end, unit.facing, enemy_hex) != FRONT:
                plan.move = Move(navigator.mobility, [end], 0, facing)
        elif move is plan.final_move:
            plan.final_move = Move(move.mobility, move.hexes, move.cost, facing)
        else:
            plan.move = Move(move.mobility, move.hexes, move.cost, facing, 0, move.is_run)

    def _plan_travel(self, navigator: Navigator, goal: int, run: bool, reason: PlanReason) -> TurnPlan:
        field = navigator.get_distance_field(goal)
        if self.unit.position not in field:
            field = navigator.get_distance_field(self._find_nearest_reachable_hex(navigator, goal, None))
        plan = TurnPlan(reason)
        while plan.move is None:
            destination = self._find_closest_destination(navigator, field, run, [])
            if destination is navigator.origin:
                plan.move = navigator.create_recovery_move()
                break
            plan.move = navigator.create_move(destination)
        return plan

    def _plan_search(self, navigator: Navigator) -> TurnPlan:
        """Move without running to the latest enemy marker, or else to a `SEARCH_WAYPOINTS` entry (M17)."""
        state, unit, grid = self.assessment.state, self.unit, navigator.grid
        goal, latest_round = 0, state.round - MARKER_LIFETIME_ROUNDS
        for sighting in state.sightings.values():
            marker = sighting.get_marker([unit.side], unit.id)
            if marker is not None and marker.side != unit.side and marker.round >= latest_round:
                index = parse_hex(marker.position)
                if get_distance(unit.position, index) > 1 and (marker.round > latest_round or index > goal):
                    goal, latest_round = index, marker.round
        if not goal:
            rounds_per_waypoint = 2 + max(grid.column_count, grid.row_count) // max(
                2, navigator.mobility.allowance
            )
            x, y = SEARCH_WAYPOINTS[(state.round - 1) // rounds_per_waypoint % len(SEARCH_WAYPOINTS)]
            goal = encode_hex(1 + grid.column_count * x // 6, 1 + grid.row_count * y // 6)
        return self._plan_travel(navigator, goal, False, PlanReason.SEARCHING)

    def plan_withdrawal(self, reason: PlanReason) -> TurnPlan:
        """Run to the nearest map edge. If no move reduces the distance, withdraw from the current hex."""
        navigator, unit, plan = self.navigator, self.unit, TurnPlan(reason)
        if navigator is not None:
            grid, column, row = navigator.grid, get_column(unit.position), get_row(unit.position)
            edge_hexes = [
                encode_hex(1, row),
                encode_hex(grid.column_count, row),
                encode_hex(column, 1),
                encode_hex(column, grid.row_count),
            ]
            goal = min(edge_hexes, key=lambda index: get_distance(unit.position, index))
            distance = get_distance(unit.position, goal)
            if distance <= max(1, navigator.max_cost, navigator.max_run_cost):
                run = navigator.max_run_cost > 0
                plan.move = MovePlanner(navigator.occupancy, unit, navigator.mobility, run).find_move(
                    [], None, True
                )
            if plan.move is None:
                move = self._plan_travel(navigator, goal, True, reason).move
                if move is not None and get_distance(move.hexes[-1], goal) < distance:
                    plan.move = move
        plan.withdraws = plan.move is None
        return plan
