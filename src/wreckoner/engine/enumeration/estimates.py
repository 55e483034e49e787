"""The hit probability and expected damage of an attack, cached for comparing many positions or targets."""

from collections.abc import Callable
from functools import lru_cache
from typing import Final

from msgspec.msgpack import encode

from wreckoner.dice import Dice
from wreckoner.engine.checks import Check
from wreckoner.engine.commands import BaseAttackCommand
from wreckoner.engine.context import RuleContext
from wreckoner.engine.enumeration.branches import Branches
from wreckoner.engine.enumeration.choices import DefaultChoices
from wreckoner.engine.enumeration.enumerating_context import EnumeratingContext
from wreckoner.engine.sheet import Sheet, UnitState
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal

MAX_CACHE_SIZE: Final = 20_000
MAX_DAMAGE_BRANCHES: Final = 1_000
# The fields of an attack command that change only its attack roll, or whether it is legal.
CHECK_ONLY_FIELDS: Final = ("attacker", "target", "range", "cover", "approach", "charge", "mod", "force")


class AttackEstimate:
    """`hit` is the probability of at least one hit. `mean_damage` is the target's expected loss of points."""

    def __init__(self, hit: float, mean_damage: float) -> None:
        self.hit = hit
        self.mean_damage = mean_damage


class _CheckRecordingContext(RuleContext):
    """A context that fails every check that can fail, and records the numeric parameters of each check."""

    def __init__(self, state: EncounterState) -> None:
        super().__init__(state)
        self.accepts_choices = False
        self.checks: list[tuple[int, int, int]] = []

    def roll(self, label: str, dice: Dice, unit: Unit | None) -> int:
        return dice.low

    def roll_natural(self, check: Check, unit: Unit | None) -> int:
        self.checks.append((check.goal, check.bonus, check.critical_threshold))
        return check.dice.low

    def roll_on_table(self, name: str, unit: Unit, damage_spec: object) -> None:
        pass


@lru_cache(maxsize=1024)
def _get_limited_outcomes(dice: Dice) -> Branches:
    """Return the outcomes of `dice`, or only the midpoint if there are over `MAX_DAMAGE_BRANCHES`."""
    midpoint = (((dice.low + dice.high) // 2, 1.0),)
    try:
        outcomes = dice.get_outcomes()
    except Refusal:
        return midpoint
    return outcomes if len(outcomes) <= MAX_DAMAGE_BRANCHES else midpoint


class _DirectDamageContext(EnumeratingContext):
    """Enumerates an attack without its table rolls. Dice with too many totals count as their midpoint."""

    def roll(self, label: str, dice: Dice, unit: Unit | None) -> int:
        if self.cursor < self.path_length:
            return super().roll(label, dice, unit)
        total: int = self._push_branches(_get_limited_outcomes(dice))
        return total

    def roll_on_table(self, name: str, unit: Unit, damage_spec: object) -> None:
        pass


class AttackEstimator:
    """Estimates attacks in `state`. Units may move and take damage; create a new one if a ruling changes.

    An estimate enumerates the rules of live play, omitting table rolls, and resolves each weapon against the
    target's current state. For one weapon it therefore equals the exact odds less the damage from tables.
    """

    def __init__(self, state: EncounterState) -> None:
        self.state = state
        self._estimates: dict[object, AttackEstimate] = {}
        self._sheets: dict[int, Sheet] = {}  # keeps each sheet alive, so that its id stays unique

    def estimate_attack(self, command: BaseAttackCommand) -> AttackEstimate:
        """Return the estimate for `command` without mutating any unit. Raise `Refusal` if it is illegal.

        The cache key holds the attack rolls' numbers in place of the distance, cover and arc.
        """
        state = self.state
        plan = state.game.plans[type(command)](state, command)
        attacker = state.find_unit(command.attacker, Unit)
        units = list(dict.fromkeys([plan.target, attacker, *plan.bystanders]))
        unit_states = [unit.dump_state() for unit in units]
        next_expiry_round = state.next_expiry_round
        try:
            recorder = _CheckRecordingContext(state)
            plan.run(recorder)
            options = [
                getattr(command, name) for name in command.__struct_fields__ if name not in CHECK_ONLY_FIELDS
            ]
            key = (
                self._get_sheet_id(attacker),
                self._get_sheet_id(plan.target),
                encode([options, recorder.checks, *[_list_rule_inputs(saved) for saved in unit_states]]),
            )
            estimate = self._estimates.get(key)
            if estimate is None:
                if len(self._estimates) >= MAX_CACHE_SIZE:
                    self._estimates.clear()
                hit, mean_damage = 0.0, 0.0
                for step in plan.steps:
                    step_estimate = self._enumerate_step(step, units, unit_states)
                    hit += (1 - hit) * step_estimate.hit
                    mean_damage += step_estimate.mean_damage
                estimate = self._estimates[key] = AttackEstimate(hit, mean_damage)
            return estimate
        finally:
            _restore_units(units, unit_states)
            state.next_expiry_round = next_expiry_round

    def _get_sheet_id(self, unit: Unit) -> int:
        self._sheets[id(unit.base_sheet)] = unit.base_sheet
        return id(unit.base_sheet)

    def _enumerate_step(
        self, step: Callable[[RuleContext], object], units: list[Unit], unit_states: list[UnitState]
    ) -> AttackEstimate:
        """Enumerate `step` from `unit_states`. The target is `units[0]`."""
        context = _DirectDamageContext(self.state, DefaultChoices())
        hit, mean_damage, has_next_path = 0.0, 0.0, True
        while has_next_path:
            _restore_units(units, unit_states)
            points_before = units[0].get_hit_points()
            context.reset_run()
            step(context)
            probability = context.probabilities[-1]
            hit += probability if context.hit else 0.0
            mean_damage += probability * (points_before - units[0].get_hit_points())
            has_next_path = context.advance_path()
        return AttackEstimate(hit, mean_damage)


def _restore_units(units: list[Unit], unit_states: list[UnitState]) -> None:
    for index, unit in enumerate(units):
        unit.load_state(unit_states[index])


def _list_rule_inputs(unit_state: UnitState) -> list[object]:
    """Return the game-specific fields, effects and actions of `unit_state`, excluding its position."""
    return [
        [
            getattr(unit_state, name)
            for name in unit_state.__struct_fields__
            if name not in UnitState.__struct_fields__
        ],
        [(effect.kind, effect.part, effect.amount, effect.mods) for effect in unit_state.effects],
        unit_state.actions_left,
    ]
