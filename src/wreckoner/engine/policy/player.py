"""Plays a unit's turn: plans it by a behaviour, logs the reasons, and executes it."""

from typing import Final

from wreckoner.dice import Dice
from wreckoner.engine import message_templates
from wreckoner.engine.context import RuleContext
from wreckoner.engine.map_rules import Move
from wreckoner.engine.movement import apply_move, get_move_blocker, list_mobilities, withdraw_unit
from wreckoner.engine.occupancy import Occupancy
from wreckoner.engine.policy.assessment import TurnAssessment
from wreckoner.engine.policy.matchups import MatchupCache
from wreckoner.engine.policy.plan import PlanReason, TurnPlan
from wreckoner.engine.policy.planner import Planner, create_navigator
from wreckoner.engine.policy.routes import Navigator
from wreckoner.engine.policy.skirmish import SkirmishPlanner
from wreckoner.engine.sight import has_fog
from wreckoner.engine.state import EncounterState
from wreckoner.engine.targeting import resolve_attack_geometry
from wreckoner.engine.unit import Unit


class PreviewContext(RuleContext):
    """A context in which every roll returns its mean and no attack is resolved. Use it on a state copy."""

    def roll(self, label: str, dice: Dice, unit: Unit | None) -> int:
        return (dice.low + dice.high) // 2


class AutoPlayer:
    """A deterministic policy: planning uses no random numbers and no state from earlier turns.

    Its caches are valid while the rulings, the scene and the map of `state` are unchanged.
    `distance` is the range of the attacks that no map measures.
    """

    def __init__(self, state: EncounterState, distance: int | None = None) -> None:
        self.state: Final = state
        self._cache: Final = MatchupCache(state, distance)

    def play_turn(self, context: RuleContext, unit: Unit, behavior: str = "") -> TurnPlan:
        """Spend the turn budget of `unit` without ending the turn.

        `behavior` overrides the side's behaviour.
        """
        policy = self.state.sides.get_policy(unit.side)
        behavior = behavior or policy.behavior
        self._run_support_commands(context, unit, behavior, False)
        assessment = TurnAssessment(self._cache, unit)
        plan = self._plan_turn(assessment, behavior, policy.withdraw_at)
        self._declare_plan(context, assessment, behavior, plan)
        if plan.withdraws:
            withdraw_unit(context, unit, False)
            return plan
        if plan.is_charge and plan.target is not None:
            self._cache.rules.declare_charge(context, unit, plan.target)
        is_interrupted = plan.move is not None and self._apply_move(context, assessment, plan.move)
        if unit.withdrawn:
            return plan
        if is_interrupted or (plan.move is not None and plan.target is None and has_fog(self.state)):
            self._replan_attack(context, unit, behavior, plan)
        else:
            self._resolve_attack(context, assessment, plan)
            if plan.final_move is not None and self._can_still_move(unit):
                self._apply_move(context, assessment, plan.final_move)
        self._run_support_commands(context, unit, behavior, True)
        return plan

    def _plan_turn(self, assessment: TurnAssessment, behavior: str, withdraw_at: int) -> TurnPlan:
        unit = assessment.unit
        if behavior == "stand":
            return Planner(assessment, None).plan_turn()
        navigator = create_navigator(assessment)
        if not unit.is_stalled:
            if behavior == "skirmish" and 100 * assessment.rules.get_health_fraction(unit) <= withdraw_at:
                return Planner(assessment, navigator).plan_withdrawal(PlanReason.DAMAGED)
            if assessment.opponents and not assessment.targets and not _has_timed_effect(unit):
                return Planner(assessment, navigator).plan_withdrawal(PlanReason.NO_WEAPON)
        return _create_planner(assessment, behavior, navigator).plan_turn()

    def _replan_attack(self, context: RuleContext, unit: Unit, behavior: str, plan: TurnPlan) -> None:
        """Plan the attack again, because the move was interrupted or may have revealed an enemy."""
        assessment = TurnAssessment(self._cache, unit)
        attack = _create_planner(assessment, behavior, None).plan_stationary_turn()
        plan.final_move, plan.target = None, None
        if attack.opponent is not None and not _is_withdrawing(plan):
            self._declare_plan(context, assessment, behavior, attack)
            self._resolve_attack(context, assessment, attack)
            plan.target, plan.attack_count = attack.target, attack.attack_count

    def _run_support_commands(self, context: RuleContext, unit: Unit, behavior: str, is_idle: bool) -> None:
        while (
            command := self._cache.rules.find_support_command(unit, behavior == "skirmish", is_idle)
        ) is not None:
            self.state.game.commands[type(command)](context, command)

    def _declare_plan(
        self, context: RuleContext, assessment: TurnAssessment, behavior: str, plan: TurnPlan
    ) -> None:
        if plan.opponent is not None:
            plan.target = plan.opponent.unit
            plan.weapon_names = [assessment.weapon_set.weapons[index].name for index in plan.volley.indexes]
        if context.records_events:
            values = plan.format_values()
            context.log_message(
                message_templates.AUTO_TURN, assessment.unit, plan.target, behavior=behavior, **values
            )

    def _can_still_move(self, unit: Unit) -> bool:
        """Return whether `unit` can move after its attack, which may have caused an explosion that hit it."""
        return any(not get_move_blocker(unit, mobility) for mobility in list_mobilities(self.state, unit))

    def _apply_move(self, context: RuleContext, assessment: TurnAssessment, move: Move) -> bool:
        """Apply `move`, and return whether an unseen unit interrupted it (M16)."""
        if assessment.unseen_units:
            move = Occupancy(self.state, assessment.unit).interrupt_move(move)
        apply_move(context, assessment.unit, move)
        return move.obstacle is not None

    def _resolve_attack(self, context: RuleContext, assessment: TurnAssessment, plan: TurnPlan) -> None:
        unit, opponent = assessment.unit, plan.opponent
        if opponent is None or isinstance(context, PreviewContext):
            return
        if context.records_events:
            resolve_attack_geometry(self.state, unit, opponent.unit).log_values(context)
        uses = assessment.list_uses(opponent, unit.position, plan.volley)
        plan.attack_count = assessment.rules.resolve_attacks(context, unit, uses, opponent.unit, plan.section)


def _create_planner(assessment: TurnAssessment, behavior: str, navigator: Navigator | None) -> Planner:
    return (
        SkirmishPlanner(assessment, navigator) if behavior == "skirmish" else Planner(assessment, navigator)
    )


def _has_timed_effect(unit: Unit) -> bool:
    """Return whether an effect of `unit` will expire, which may make a weapon usable again."""
    return any(effect.ends is not None or effect.actions for effect in unit.effects)


def _is_withdrawing(plan: TurnPlan) -> bool:
    return plan.reasons[0] is PlanReason.DAMAGED
