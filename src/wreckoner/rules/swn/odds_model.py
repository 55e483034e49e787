"""The `PointPool` that represents a target's HP as a distribution in the exact odds calculation."""

from typing import Final

from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.point_pool import PointPool, build_effects_key
from wreckoner.engine.state import EncounterState
from wreckoner.rules.swn import damage
from wreckoner.rules.swn.stats import DamageSpec
from wreckoner.rules.swn.unit import Mech

LOSS_BOUNDARIES: Final = (1,)  # S15: a critical depends on whether any damage was dealt


class HitPointPool(PointPool):
    def __init__(self, mech: Mech) -> None:
        super().__init__(mech, (0,), True)
        self.mech = mech

    def get_points(self) -> int:
        return self.mech.hp

    def set_points(self, points: int) -> None:
        self.mech.hp = points

    def build_state_key(self) -> object:
        mech = self.mech
        return mech.pilot_hp, tuple(mech.ammo), build_effects_key(mech)


def create_point_pool(state: EncounterState, target: Mech, command: Command) -> PointPool | None:
    """Return the pool of `target`, unless it is a person, whose HP is also reported as the pilot's."""
    return None if target.is_person else HitPointPool(target)


def roll_pooled_damage(context: RuleContext, target: Mech, damage_spec: DamageSpec) -> int:
    """Roll the dice of `damage_spec` against `target`, whose HP is `context.pool`."""
    is_immune = damage.is_immune(context.state, target, damage_spec)
    margin = damage_spec.bonus - damage.get_effective_armor(context.state, target, damage_spec)
    return context.roll_loss(
        damage_spec.dice, lambda total: 0 if is_immune else max(0, total + margin), LOSS_BOUNDARIES
    )
