"""The behaviour `skirmish`. It scores candidate hexes by the damage that the unit would deal and take there.

Damage is weighted by its recipient: the damage that the recipient deals in a round, divided by its
durability. An enemy with a high ratio is attacked first, and a damaged unit weights its exposure more.
"""

from typing import Final

from wreckoner.engine.movement import list_mobilities
from wreckoner.engine.policy.assessment import Opponent, TurnAssessment
from wreckoner.engine.policy.matchups import NO_VOLLEY, OFF_MAP, Volley
from wreckoner.engine.policy.plan import PlanReason, TurnPlan
from wreckoner.engine.policy.planner import Planner
from wreckoner.engine.policy.routes import Destination, Navigator
from wreckoner.engine.policy.rules import ANY_TURN, NEXT_TURN
from wreckoner.geometry.hexes import FRONT, get_distance
from wreckoner.geometry.line_of_sight import NO_SIGHT, get_visible_cover

MAX_THREAT_COUNT: Final = 6  # the nearest enemies, on a map
FIRING_HEX_COUNT: Final = 3  # the hexes from which a second move is searched
EXPOSURE_WEIGHT: Final = 0.5
OVERKILL_WEIGHT: Final = 0.5  # the part of the last attack on a unit that is wasted
HIDDEN_EXPOSURE: Final = 0.15  # out of sight, and far from the enemy
MIN_OFFENCE_FRACTION: Final = 0.6  # of this turn's best attack; an option below it is discarded
WEAK_OFFENCE_FRACTION: Final = 0.3  # of the attack from the best hex; below it the unit closes
PROGRESS_WEIGHT: Final = 0.3  # of a whole move towards the enemy, in attacks
MOVE_PENALTY: Final = 0.002  # for each point of cost, in attacks
MIN_ROUND_DAMAGE: Final = 0.01
NO_LIMIT: Final = 1e12


def _get_damage_fraction(damage: float, durability: float) -> float:
    return min(1.0, damage / (durability + OVERKILL_WEIGHT * damage))


class Threat:
    """An opponent as an attacker. `round_damage` is its mean damage, and `move_hexes` its allowance."""

    def __init__(self, assessment: TurnAssessment, opponent: Opponent) -> None:
        state, rules, cache, enemy = assessment.state, assessment.rules, assessment.cache, opponent.unit
        self.opponent: Final = opponent
        self.matchup: Final = cache.get_matchup(
            cache.get_weapon_set(enemy), assessment.unit, -opponent.altitude_difference
        )
        self.durability: Final = rules.estimate_durability(state, enemy)
        mask = rules.get_weapon_mask(state, enemy, ANY_TURN)
        volley = self.matchup.get_volley(enemy, assessment.unit, mask, min(1, opponent.hex_count), 0, FRONT)
        self.round_damage: Final = max(MIN_ROUND_DAMAGE, volley.round_damage)
        self.weapon_mask = self.move_hexes = self.melee_move_hexes = 0
        if opponent.hex_count != OFF_MAP and volley.damage > 0:
            self.weapon_mask = rules.get_weapon_mask(state, enemy, NEXT_TURN)
            for mobility in list_mobilities(state, enemy):
                if not mobility.blocker:
                    self.move_hexes = max(self.move_hexes, mobility.allowance, 1)
            self.melee_move_hexes = self.move_hexes * (2 if rules.can_charge(enemy) else 1)

    def score_volley(self, volley: Volley) -> float:
        return self.round_damage * _get_damage_fraction(volley.damage, self.durability)


class TurnOption:
    """A candidate turn: an optional attack from `destination` and an optional second move, `continuation`."""

    def __init__(self, destination: Destination) -> None:
        self.destination: Final = destination
        self.continuation: Destination | None = None
        self.opponent: Opponent | None = None
        self.volley = NO_VOLLEY
        self.offence = 0.0
        self.score = 0.0


def _get_score(option: TurnOption) -> float:
    return option.score


class SkirmishPlanner(Planner):
    def __init__(self, assessment: TurnAssessment, navigator: Navigator | None) -> None:
        super().__init__(assessment, navigator)
        opponents = assessment.opponents
        if navigator is not None and len(opponents) > MAX_THREAT_COUNT:
            opponents = opponents[:MAX_THREAT_COUNT]
            for opponent in assessment.targets:
                if opponent.hex_count != OFF_MAP:
                    opponents += [] if opponent in opponents else [opponent]
                    break
        self._threats: Final = [Threat(assessment, opponent) for opponent in opponents]
        self._durability: Final = assessment.rules.estimate_durability(assessment.state, self.unit)
        self._exposures: Final[dict[int, float]] = {}
        self._round_damage = MIN_ROUND_DAMAGE
        self._max_offence = 0.0  # of its best attack from the best hex
        for threat in self._threats:
            volley = threat.opponent.best_volley
            self._round_damage += volley.round_damage / len(opponents)
            self._max_offence = max(self._max_offence, threat.score_volley(volley))

    def _evaluate_attack(self, destination: Destination) -> TurnOption:
        option, speed_cover = TurnOption(destination), self.get_speed_cover(destination.step_count)
        for threat in [] if destination.is_run else self._threats:
            volley = self.assessment.get_volley(threat.opponent, destination.index, speed_cover)
            if volley.damage > 0:
                offence = threat.score_volley(volley)
                if offence > option.offence:
                    option.opponent, option.volley, option.offence = threat.opponent, volley, offence
        return option

    def _get_weighted_damage(self, damage: float) -> float:
        return EXPOSURE_WEIGHT * self._round_damage * damage / (self._durability + OVERKILL_WEIGHT * damage)

    def _get_exposure(
        self, navigator: Navigator, index: int, step_count: int, limit: float = NO_LIMIT
    ) -> float:
        """Return the weighted damage that enemies could deal to the hex `index` after their own moves.

        It may return `NO_LIMIT` for any value of at least `limit`.
        """
        speed_cover = self.get_speed_cover(step_count)
        key = index * 32 + speed_cover
        exposure = self._exposures.get(key, -1.0)
        if exposure >= 0:
            return exposure
        grid, unit, is_airborne = navigator.grid, self.unit, self.assessment.is_airborne
        hex_cover = 0 if is_airborne else grid.get_cell(index).terrain.cover
        damage = 0.0
        for threat in self._threats:
            if not threat.weapon_mask:
                continue
            opponent, move_hexes = threat.opponent, threat.move_hexes
            enemy = opponent.unit
            hex_count = get_distance(enemy.position, index)
            cover = get_visible_cover(grid, enemy.position, index, opponent.is_airborne, is_airborne)
            probability = 1.0
            if cover == NO_SIGHT:
                probability = min(1.0, HIDDEN_EXPOSURE + 0.7 * move_hexes / (hex_count + 1))
            if cover == NO_SIGHT or 2 * move_hexes >= hex_count:  # the enemy can bypass the intervening cover
                cover = hex_cover
            hex_count_after_move = (
                1 if hex_count <= threat.melee_move_hexes + 1 else max(2, hex_count - move_hexes)
            )
            volley = threat.matchup.get_volley(
                enemy, unit, threat.weapon_mask, hex_count_after_move, cover + speed_cover, FRONT
            )
            damage += probability * volley.damage
            if self._get_weighted_damage(damage) >= limit:
                return NO_LIMIT
        exposure = self._get_weighted_damage(damage)
        self._exposures[key] = exposure
        return exposure

    def _score_end_hex(self, navigator: Navigator, index: int, cost: int, step_count: int) -> float:
        return -self._get_exposure(navigator, index, step_count) - MOVE_PENALTY * self._max_offence * cost

    def plan_stationary_turn(self) -> TurnPlan:
        return self._create_plan(
            None, self._evaluate_attack(Destination(self.unit.position, 0, 0, False, None))
        )

    def plan_moving_turn(self, navigator: Navigator) -> TurnPlan:
        destinations = navigator.list_destinations(self.list_melee_hexes(navigator))
        destinations += navigator.list_direct_destinations(self.get_nearest_target().unit.position)
        options = [self._evaluate_attack(destination) for destination in [navigator.origin, *destinations]]
        best_offence = 0.0
        for option in options:
            best_offence = max(best_offence, option.offence)
        is_waiting = self.is_cooling() or not self.assessment.ready_mask
        if not is_waiting and best_offence < WEAK_OFFENCE_FRACTION * self._max_offence:
            return self._plan_approach(navigator, options)
        best_option = self._select_option(
            navigator, options, MIN_OFFENCE_FRACTION * best_offence, destinations
        )
        if is_waiting and best_offence > 0:
            no_attack_option = self._select_option(
                navigator, [TurnOption(navigator.origin)], 0.0, destinations
            )
            best_option = no_attack_option if no_attack_option.score > best_option.score else best_option
        return self._plan_better_charge(navigator, best_option) or self._create_plan(navigator, best_option)

    def _select_option(
        self,
        navigator: Navigator,
        options: list[TurnOption],
        min_offence: float,
        destinations: list[Destination],
    ) -> TurnOption:
        """Return the highest-scoring entry of `options`, with its best second move.

        `options[0]` has no move.
        """
        stationary_option = options[0]
        moving_options = [
            option for option in options[1:] if option.offence >= min_offence and option.offence > 0
        ]
        for option in moving_options:
            destination = option.destination
            option.score = option.offence + self._score_end_hex(
                navigator, destination.index, destination.cost, destination.step_count
            )
        moving_options.sort(key=_get_score, reverse=True)
        candidates = moving_options[:1]
        if moving_options and not navigator.mobility.turn_interval:
            # A destination with a low cost leaves more allowance for the continuation.
            candidates += [
                option for option in moving_options[1:] if 2 * option.destination.cost <= navigator.max_cost
            ]
            candidates = candidates[:FIRING_HEX_COUNT]
        for option in candidates:
            self._choose_continuation(navigator, option, navigator.list_continuations(option.destination))
        if stationary_option.offence >= min_offence:
            can_stay = not destinations or self.assessment.rules.can_hover(self.unit)
            stationary_option.score = stationary_option.offence + self._score_end_hex(
                navigator, self.unit.position, 0, 0
            )
            stationary_option.score -= 0.0 if can_stay else NO_LIMIT / 2
            self._choose_continuation(navigator, stationary_option, destinations)
            candidates.insert(0, stationary_option)
        return max(candidates, key=_get_score)

    def _choose_continuation(
        self, navigator: Navigator, option: TurnOption, continuations: list[Destination]
    ) -> None:
        destination = option.destination
        for end in continuations:
            cost, step_count = destination.cost + end.cost, destination.step_count + end.step_count
            score = option.offence - MOVE_PENALTY * self._max_offence * cost
            if score > option.score:
                score -= self._get_exposure(navigator, end.index, step_count, score - option.score)
            if score > option.score:
                option.continuation, option.score = end, score

    def _plan_approach(self, navigator: Navigator, options: list[TurnOption]) -> TurnPlan:
        """Approach the nearest enemy. Of the options that reduce the path cost, select the best score."""
        field = self.get_approach_field(navigator, self.get_nearest_target())
        path = navigator.follow_distance_field(field, True)
        options = options + [self._evaluate_attack(destination) for destination in path[::-2]]
        start_cost = navigator.estimate_cost(navigator.origin, field)
        step_score = PROGRESS_WEIGHT * self._max_offence / max(1, navigator.max_cost)
        best_option = options[0]
        for option in options[1:]:
            destination = option.destination
            progress = start_cost - navigator.estimate_cost(destination, field)
            if progress > 0:
                offence = max(option.offence, 0.0 if destination.is_run else options[0].offence)
                option.score = offence + step_score * progress
                option.score -= self._get_exposure(navigator, destination.index, destination.step_count)
                if best_option is options[0] or option.score > best_option.score:
                    best_option = option
        if best_option.offence < options[0].offence and not best_option.destination.is_run:
            options[0].continuation, best_option = best_option.destination, options[0]
        charge = self.plan_charge(navigator, self.get_nearest_target(), best_option.volley.damage)
        plan = charge or self._create_plan(navigator, best_option, False)
        if charge is None and (plan.move is not None or plan.final_move is not None):
            plan.reasons.append(PlanReason.CLOSING if best_option.opponent is None else PlanReason.WEAK_SHOT)
        return plan

    def _plan_better_charge(self, navigator: Navigator, best_option: TurnOption) -> TurnPlan | None:
        if (
            not navigator.max_run_cost
            or not self.assessment.ready_mask & self.assessment.weapon_set.melee_mask
        ):
            return None
        for threat in self._threats:
            opponent = threat.opponent
            if opponent.hex_count <= navigator.max_cost:
                continue  # an ordinary move has been considered
            volley = opponent.matchup.get_volley(
                self.unit,
                opponent.unit,
                opponent.ready_mask & self.assessment.weapon_set.melee_mask,
                1,
                0,
                FRONT,
            )
            end_score = self._score_end_hex(navigator, opponent.unit.position, opponent.hex_count, 0)
            if volley.damage > 0 and threat.score_volley(volley) + end_score > best_option.score:
                plan = self.plan_charge(navigator, opponent, 0.0)
                if plan is not None:
                    return plan
        return None

    def _create_plan(
        self, navigator: Navigator | None, option: TurnOption, explains_move: bool = True
    ) -> TurnPlan:
        assessment, opponent, destination = self.assessment, option.opponent, option.destination
        plan = TurnPlan(self.explain_no_attack() if opponent is None else PlanReason.PRIORITY_TARGET)
        if opponent is not None:
            plan.opponent, plan.volley = opponent, option.volley
            target = opponent.unit
            use = assessment.list_uses(opponent, destination.index, option.volley)[0]
            plan.section = assessment.rules.choose_section(assessment.state, self.unit, use, target)
            if plan.section:
                plan.reasons.append(PlanReason.CALLED_SHOT)
            if opponent.ready_mask != assessment.ready_mask:
                plan.reasons.append(PlanReason.ALLY_IN_BLAST)
            if option.volley.is_melee and use.arc != FRONT and self._gains_from_arc(opponent, option):
                plan.reasons.append(PlanReason.FLANK)
        if navigator is None:
            return plan
        plan.move = self.create_move(navigator, destination)
        if option.continuation is not None and (plan.move is not None or destination is navigator.origin):
            plan.final_move = navigator.create_move(option.continuation, plan.move)
        last_move = plan.final_move or plan.move
        if explains_move and last_move is not None:
            plan.reasons.append(
                self._explain_move(navigator, last_move.hexes[-1], plan.final_move is not None)
            )
        return plan

    def _gains_from_arc(self, opponent: Opponent, option: TurnOption) -> bool:
        frontal_volley = opponent.matchup.get_volley(
            self.unit, opponent.unit, opponent.ready_mask, 1, 0, FRONT
        )
        return option.volley.damage > frontal_volley.damage

    def _explain_move(self, navigator: Navigator, end: int, is_after_attack: bool) -> PlanReason:
        is_airborne, is_seen, has_cover = self.assessment.is_airborne, False, True
        for threat in self._threats:
            opponent = threat.opponent
            if opponent.hex_count != OFF_MAP:
                origin = opponent.unit.position
                cover = get_visible_cover(navigator.grid, origin, end, opponent.is_airborne, is_airborne)
                is_seen, has_cover = is_seen or cover != NO_SIGHT, has_cover and cover != 0
        if has_cover:
            return PlanReason.IN_COVER if is_seen else PlanReason.OUT_OF_SIGHT
        return PlanReason.LESS_EXPOSED if is_after_attack else PlanReason.BETTER_SHOT
