"""The `PointPool` that represents a unit's HP as a distribution in the exact odds calculation."""

from functools import lru_cache
from typing import Final

from wreckoner.dice import Dice
from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.point_pool import PointPool, build_effects_key
from wreckoner.engine.state import EncounterState
from wreckoner.rules.d20 import collision, damage, effect_types, fire, flooding, rulings
from wreckoner.rules.d20.commands import CollideCommand, HitCommand, RamCommand
from wreckoner.rules.d20.stats import DamageSpec
from wreckoner.rules.d20.unit import ON_FIRE, PILOT, Mecha

# No attack reads these effects, and the odds do not report them.
IGNORED_EFFECT_IDS: Final = (
    effect_types.CRAFT_DISABLED.id,
    effect_types.DROWNING.id,
    effect_types.FIRE.id,  # the key has only whether any fire burns
    effect_types.TRAPPED.id,
)
UNREAD_EFFECT_IDS: Final = (effect_types.ENGINE_OUT.id, effect_types.FIRE.id)
DEFENSIVE_STATS: Final = ("armor", "defence", "manoeuvre", "melee_defence", "saves")


class HitPointPool(PointPool):
    def __init__(self, state: EncounterState, mecha: Mecha, is_collision: bool) -> None:
        swamping_hp = mecha.flooding - flooding.get_flooding_limit(state, mecha) + min(0, mecha.hp)
        thresholds = (0, -mecha.max_hp, *([swamping_hp] if flooding.is_afloat(mecha) else []))
        super().__init__(mecha, thresholds, False)
        self.mecha = mecha
        self.is_collision = is_collision  # a control check follows the impact, and can reach the table again
        self.crew_count = len(mecha.sheet.crew)

    def get_points(self) -> int:
        return self.mecha.hp

    def set_points(self, points: int) -> None:
        self.mecha.hp = points

    def has_relevant_parts(self) -> bool:
        """Return whether an ability modifies a later roll. Within one attack, only saves are rolled later."""
        stats = DEFENSIVE_STATS if self.remaining_step_count or self.is_collision else ("saves",)
        return any(stat in ability.mods for ability in self.mecha.sheet.get_abilities() for stat in stats)

    def get_unread_effect_type_ids(self) -> tuple[str, ...]:
        return UNREAD_EFFECT_IDS

    def list_ended_conditions(self) -> tuple[str, ...]:
        return (ON_FIRE,) if self.mecha.is_destroyed() or self.mecha.stats.is_sinking else ()

    def build_state_key(self) -> object:
        """Return the state key. It omits passengers, and includes crew only as alternative victims (D16)."""
        mecha = self.mecha
        pilot_hp = mecha.occupant_hp[PILOT]
        crew_hp = [(index, mecha.occupant_hp[index]) for index in mecha.get_active_crew() if pilot_hp]
        return (
            pilot_hp,
            len(crew_hp) if self.remaining_step_count == 1 else tuple(crew_hp),
            mecha.speed,
            mecha.stats.fire_count > 0,
            build_effects_key(mecha, IGNORED_EFFECT_IDS),
        )


def create_point_pool(state: EncounterState, target: Mecha, command: Command) -> PointPool | None:
    """Return the pool of `target`, unless the pilot's HP is involved or a table row can fall through.

    A person's HP is also the pilot's, and a row that falls through depends on every passenger and item.
    """
    has_transfer = isinstance(command, HitCommand) and command.transfer
    if (
        target.is_person
        or has_transfer
        or any(table.falls_through for table in state.get_tables(target).values())
    ):
        return None
    return HitPointPool(state, target, isinstance(command, CollideCommand | RamCommand))


@lru_cache(maxsize=256)
def _list_loss_boundaries(max_hp: int, fire_save_dice: Dice | None) -> tuple[int, ...]:
    """Return the HP loss thresholds: any loss, over half of `max_hp` (D9), and each fire DC (D17)."""
    boundaries = {1, max_hp // 2 + 1}
    if fire_save_dice is not None:  # the DC rises with the loss, until only the highest roll saves
        max_save_loss = max(fire.MIN_IGNITION_LOSS, fire_save_dice.high - fire.BASE_SAVE_DC)
        boundaries.update(range(fire.MIN_IGNITION_LOSS, max_save_loss + 1))
    return tuple(sorted(boundaries))


def roll_pooled_damage(
    context: RuleContext,
    target: Mecha,
    dice: Dice,
    bonus: int,
    multiplier: int,
    damage_spec: DamageSpec,
    critical: bool = False,
) -> int:
    """Roll `dice` against `target`, whose HP is `context.pool`. `bonus` is added before `multiplier`."""
    save_dice = rulings.get_check_dice(context.state) if damage_spec.can_ignite else None
    return context.roll_loss(
        dice,
        lambda total: damage.compute_penetrating_damage(target, (total + bonus) * multiplier, damage_spec),
        _list_loss_boundaries(0 if critical else target.max_hp, save_dice),
    )


def is_occupant_relevant(context: RuleContext, mecha: Mecha, occupant_index: int) -> bool:
    """Return whether an injury to the occupant can change the odds, in a command with `context.pool`."""
    pool = context.pool
    assert isinstance(pool, HitPointPool)
    if occupant_index == PILOT:
        return True
    has_later_roll = pool.remaining_step_count > 0 or pool.is_collision
    return has_later_roll and occupant_index <= pool.crew_count and mecha.occupant_hp[PILOT] > 0


def resolve_wearer_loss(context: RuleContext, suit: Mecha, loss: int) -> int:
    """Resolve `loss`, the last HP loss of `suit`, to the precision required for the wearer's damage (D8)."""
    pool, hp = context.pool, suit.occupant_hp[PILOT]
    assert pool is not None
    has_later_injury = pool.remaining_step_count > 0 or _can_roll_over(context, suit)
    return context.resolve_loss(loss, range(hp + 1) if has_later_injury else (hp,))


def _can_roll_over(context: RuleContext, mecha: Mecha) -> bool:
    """Return whether a propulsion hit (D10) could end in a roll-over (D4) while the pilot is conscious."""
    damaged = effect_types.PROPULSION_DAMAGED
    penalty = 0 if mecha.has_effect(damaged) else damaged.mods["manoeuvre"]
    bonus = sum_modifiers(collision.list_piloting_modifiers(mecha)) + penalty
    lowest_margin = rulings.get_check_dice(context.state).low + bonus - collision.CONTROL_DC
    return lowest_margin <= -collision.ROLL_OVER_MARGIN


def resolve_injury_loss(context: RuleContext, mecha: Mecha, occupant_index: int, loss: int) -> int:
    """Resolve `loss`, the last hull HP loss, to the precision required for an injury halved on a save."""
    pool, hp = context.pool, mecha.occupant_hp[occupant_index]
    assert pool is not None
    if not is_occupant_relevant(context, mecha, occupant_index):
        return loss
    is_last_injury = context.cause is not collision.ROLL_OVER_CAUSE  # of this attack
    if is_last_injury and pool.remaining_step_count == (0 if occupant_index == PILOT else 1):
        return context.resolve_loss(loss, tuple(sorted({2, hp, 2 * hp})))
    return context.resolve_loss(loss, range(2 * hp + 1))
