"""Collision and drop damage (P3 to P7), shared by the commands and the calculators."""

from typing import Final

from wreckoner.dice import Dice, create_dice, parse
from wreckoner.engine.context import RuleContext
from wreckoner.engine.rulings import Ruling
from wreckoner.engine.unit import Unit
from wreckoner.rules.ddp import rulings, scales
from wreckoner.rules.ddp.sheet import POUNDS_PER_TON

DIE_SIZES: Final = (12, 10, 8, 6, 4)
MAX_FALL_MULTIPLIER: Final = 10
# Multipliers are fixed-point integers with this denominator, which avoids floating-point error.
MULTIPLIER_DENOMINATOR: Final = 10_000


class CollisionParty:
    """A participant in a collision. `body_points` is the remaining points of its body section, if known.

    `dice_scale` is the scale of the damage that the participant deals, if different from `scale`.
    """

    def __init__(
        self,
        name: str,
        pounds: float,
        scale: str,
        is_moving: bool,
        dice: Dice,
        unit: Unit | None = None,
        body_points: int | None = None,
        dice_scale: str | None = None,
    ) -> None:
        self.name = name
        self.pounds = pounds
        self.scale = scale
        self.is_moving = is_moving
        self.dice = dice
        self.unit = unit
        self.body_points = body_points
        self.dice_scale: str = dice_scale or scale


class ImpactDamage:
    """P5: `damage_roll` times the fixed-point `multiplier`, in `target_scale`. `reason` is for the log."""

    def __init__(
        self, damage_roll: int, multiplier: int, reason: str, source_scale: str, target_scale: str
    ) -> None:
        factor = scales.IMPACT_FACTORS[source_scale, target_scale]
        self.damage_roll = max(0, damage_roll)
        self.damage = self.damage_roll * multiplier * factor // (20 * MULTIPLIER_DENOMINATOR)
        multiplier_text = (
            ""
            if multiplier == MULTIPLIER_DENOMINATOR
            else f"× {multiplier / MULTIPLIER_DENOMINATOR:,.10g} ({reason})"
        )
        self.steps = [multiplier_text, scales.IMPACT_STEPS[factor]]
        self.ruling: Ruling | None = None

    def log_calculation(self, context: RuleContext) -> None:
        if context.records_events:
            if self.ruling is not None:
                context.cite_ruling(self.ruling)
            scales.log_damage_calculation(context, self.damage_roll, self.steps, self.damage)


def get_collision_dice(pounds: float) -> Dice:
    """P3: return the collision dice for a weight of `pounds`."""
    if pounds < 400:
        return create_dice(1, 6)
    if pounds < 1.5 * POUNDS_PER_TON:
        return create_dice(1, 8)
    tons = max(10, int(pounds / POUNDS_PER_TON + 0.5))
    for sides in DIE_SIZES:
        if tons % sides == 0:
            return create_dice(tons // sides, sides)
    return parse(f"{tons // 10}d10+1d{tons % 10}")


def get_speed_multiplier(mph: float) -> int:
    """P4: return the fixed-point multiplier for a closing speed of `mph`."""
    return (
        int(mph // 10) * MULTIPLIER_DENOMINATOR
        if mph >= 10
        else round(max(1.0, mph) * MULTIPLIER_DENOMINATOR / 10)
    )


def roll_party_damage(context: RuleContext, party: CollisionParty) -> int:
    dice = party.dice
    label = "Damage dealt" if party.unit else f"Damage dealt by the {party.name}"
    return dice.low if dice.is_flat else context.roll(label, dice, party.unit)


def compute_speed_impact(
    damage_roll: int, mph: float, source_party: CollisionParty, target_party: CollisionParty
) -> ImpactDamage:
    return ImpactDamage(
        damage_roll, get_speed_multiplier(mph), f"{mph:,g} mph", source_party.dice_scale, target_party.scale
    )


def roll_wall_impact(context: RuleContext, party: CollisionParty, mph: float) -> ImpactDamage:
    """P3: return the impact of a wall on `party`, which is rolled with `party.dice`."""
    return compute_speed_impact(roll_party_damage(context, party), mph, party, party)


def roll_collision_impacts(
    context: RuleContext, first: CollisionParty, second: CollisionParty, mph: float
) -> tuple[ImpactDamage, ImpactDamage]:
    """Return the impact of `first` on `second`, and that of `second` on `first`."""
    shared_roller = (
        select_shared_roller(first, second)
        if context.state.get_ruling(rulings.RAMMING) == "realistic"
        else None
    )
    if shared_roller is None:
        dealt_impact = _roll_separate_impact(context, first, second, mph)
        return dealt_impact, _roll_separate_impact(context, second, first, mph)
    damage_roll = roll_party_damage(context, shared_roller)
    dealt_impact = _compute_shared_impact(damage_roll, first, second, mph)
    return dealt_impact, _compute_shared_impact(damage_roll, second, first, mph)


def _roll_separate_impact(
    context: RuleContext, source_party: CollisionParty, target_party: CollisionParty, mph: float
) -> ImpactDamage:
    """P3, P4: roll the dice of `source_party` and return its impact on `target_party`."""
    damage_roll = roll_party_damage(context, source_party)
    if source_party.is_moving or context.state.get_ruling(rulings.STATIONARY) == "summed":
        impact = compute_speed_impact(damage_roll, mph, source_party, target_party)
    else:
        impact = ImpactDamage(
            damage_roll,
            MULTIPLIER_DENOMINATOR // 10,
            "standing still",
            source_party.dice_scale,
            target_party.scale,
        )
    impact.ruling = None if source_party.is_moving else rulings.STATIONARY
    return impact


def select_shared_roller(first: CollisionParty, second: CollisionParty) -> CollisionParty | None:
    """P6: return the party whose roll applies to both parties, or None if the parties roll separately."""
    if first.is_moving and second.is_moving:
        is_first_leader = first.pounds >= second.pounds
    elif first.is_moving or second.is_moving:
        is_first_leader = first.is_moving
    else:
        return None
    leader, other = (first, second) if is_first_leader else (second, first)
    return leader if other.pounds * 2 >= leader.pounds else None


def _compute_shared_impact(
    damage_roll: int, source_party: CollisionParty, target_party: CollisionParty, mph: float
) -> ImpactDamage:
    """P6: return the impact of a shared roll, capped by `body_points` if `source_party` is stationary."""
    impact = compute_speed_impact(damage_roll, mph, source_party, target_party)
    impact.ruling = rulings.RAMMING
    if not source_party.is_moving and source_party.body_points is not None:
        return_factor = scales.IMPACT_FACTORS[source_party.scale, target_party.scale]
        forward_factor = scales.IMPACT_FACTORS[target_party.scale, source_party.scale]
        if (max_damage := source_party.body_points * return_factor // forward_factor) < impact.damage:
            impact.damage = max_damage
            impact.steps.append("capped at the damage that destroyed the target")
    return impact


def roll_drop_damage(context: RuleContext, lbs: int) -> int:
    """P7: roll 1d10 for each whole 100 pounds of `lbs`, with a minimum of one die."""
    return context.roll("Falling damage", create_dice(max(1, lbs // 100), 10), None)


def compute_drop_impact(damage_roll: int, feet: int, source_scale: str, target_scale: str) -> ImpactDamage:
    """P7: return the impact of `damage_roll` after a fall of `feet`."""
    return ImpactDamage(
        damage_roll,
        MULTIPLIER_DENOMINATOR * min(MAX_FALL_MULTIPLIER, 1 + feet // 10),
        f"{feet:,} ft",
        source_scale,
        target_scale,
    )
