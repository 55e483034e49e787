"""Collisions and control checks (D3, D4)."""

from typing import Final

from wreckoner.dice import create_dice
from wreckoner.engine.checks import Check
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Cause, Modifier
from wreckoner.geometry.hexes import BEHIND, FACING_NAMES, FLANK, FRONT
from wreckoner.rules.d20 import (
    attack,
    categories,
    crash_injuries,
    damage,
    message_templates,
    odds_model,
    rulings,
    state_transitions,
)
from wreckoner.rules.d20.categories import SIZES, SPEEDS, STATIONARY, TURN_NUMBER
from wreckoner.rules.d20.commands import CalculateCollisionCommand
from wreckoner.rules.d20.stats import DamageSpec
from wreckoner.rules.d20.unit import Mecha

CONTROL_DC: Final = 15
ROLL_OVER_MARGIN: Final = 10
MARGIN_THRESHOLDS: Final = (1 - ROLL_OVER_MARGIN, 0)  # the lowest margins of a spin and a success
ROLL_OVER_DICE: Final = create_dice(2, 6)
ROLL_OVER_CAUSE: Final = Cause("a roll-over")
IMPACT_CAUSE: Final = Cause("a collision")
SPEED_LOST: Final = 2
COLLISION_DAMAGE: Final = DamageSpec("collision")
# The damage multiplier of each angle, in quarters.
QUARTERS_BY_ANGLE: Final = {"side": 4, "head-on": 8, "behind": 2, "sideswipe": 1}
ANGLE_BY_ARC: Final = {FRONT: "head-on", FLANK: "side", BEHIND: "behind"}  # by the arc that is hit
FACING_DIE: Final = create_dice(1, len(FACING_NAMES))
ANGLE_LABELS: Final = {
    "side": "side-on",
    "head-on": "head-on (doubled)",
    "behind": "from behind (halved)",
    "sideswipe": "a sideswipe (quartered)",
}


def get_effective_angle(angle: str, speeds: list[int]) -> str:
    """Return "side" for a wall (absent from `speeds`) or a stationary party, else `angle` (D3)."""
    return "side" if len(speeds) == 1 or STATIONARY in speeds else angle


def describe_collision(speed: int, sizes: list[str], angle: str) -> str:
    smallest_size = SIZES[min([SIZES.index(size) for size in sizes])]
    return f"{ANGLE_LABELS[angle]}, at {SPEEDS[speed]} speed, with dice for {smallest_size} size"


def roll_collision_damage(
    context: RuleContext, speed: int, sizes: list[str], angle: str, rolling_unit: Mecha | None
) -> int:
    """Return the D3 damage to each party, before armour."""
    dice = categories.get_collision_dice(speed, sizes)
    return (
        0 if dice.is_flat else context.roll("Collision", dice, rolling_unit) * QUARTERS_BY_ANGLE[angle] // 4
    )


def run_collision(
    parties: list[Mecha], speeds: list[int], angle: str, affected_units: list[Mecha], context: RuleContext
) -> None:
    """Log and roll a collision of `parties` at `speeds`, and apply the damage to `affected_units`.

    If `parties` has one element, the collision is with a wall.
    """
    first, sizes = parties[0], [party.size for party in parties]
    angle = get_effective_angle(angle, speeds)
    for party in affected_units:
        state_transitions.set_speed(context, party, speeds[parties.index(party)])
    if context.records_events:
        description = describe_collision(max(speeds), sizes, angle)
        if len(parties) == 1:
            context.log_message(message_templates.HITS_WALL, first, how=description)
        else:
            context.log_message(message_templates.COLLIDES, first, parties[1], how=description)
    context.begin_event_group()
    if max(speeds) == STATIONARY:
        context.log_message(message_templates.AT_REST, first)
    else:
        resolve_collision(
            context, affected_units, roll_collision_damage(context, max(speeds), sizes, angle, first)
        )
    context.end_event_group()


def resolve_collision(context: RuleContext, parties: list[Mecha], damage_dealt: int) -> None:
    """Apply D3 to `parties`. If `parties` has one element, the collision is with a wall or the ground."""
    context.hit = True
    for party in parties:
        context.cause = IMPACT_CAUSE
        loss = damage.apply_damage(context, party, damage_dealt, COLLISION_DAMAGE)
        crash_injuries.apply_collision_injuries(context, party, damage_dealt, loss)
    for party in parties:
        state_transitions.set_speed(context, party, party.speed - SPEED_LOST)
    context.cause = Cause("a loss of control")
    for party in parties:
        roll_control_check(context, party)


def list_piloting_modifiers(mecha: Mecha) -> list[Modifier]:
    """Return the modifiers of a piloting check: the pilot's skill, if there is a pilot, D2 and D10."""
    skill = ("piloting", mecha.sheet.pilot.piloting if mecha.has_pilot() else 0)
    return [skill, attack.get_speed_penalty(mecha), *mecha.stats.manoeuvre_modifiers]


def _get_control_check(context: RuleContext, mecha: Mecha) -> Check:
    key = (mecha.speed, mecha.has_pilot())
    check = mecha.stats.control_checks.get(key)
    if check is None:
        dice = rulings.get_check_dice(context.state)
        check = Check("Control check", dice, CONTROL_DC, list_piloting_modifiers(mecha))
        mecha.stats.control_checks[key] = check
    return check


def roll_control_check(context: RuleContext, mecha: Mecha) -> None:
    """Roll the D4 control check for `mecha`, and apply a spin or a roll-over on failure."""
    if mecha.speed == STATIONARY or mecha.is_person or mecha.is_destroyed():
        return
    margin = context.roll_margin(_get_control_check(context, mecha), mecha, MARGIN_THRESHOLDS)
    if margin >= 0:
        return
    context.begin_event_group()
    if margin > -ROLL_OVER_MARGIN:
        _resolve_spin(context, mecha)
    else:
        _resolve_roll_over(context, mecha)
    context.end_event_group()


def _resolve_spin(context: RuleContext, mecha: Mecha) -> None:
    """Reduce the speed of `mecha` by the `d20.spin` ruling, and on a map roll its facing (D35)."""
    context.log_message(message_templates.SPINS, mecha)
    if speed_loss := int(context.state.get_ruling(rulings.SPIN_SPEED_LOSS)):
        context.cite_ruling(rulings.SPIN_SPEED_LOSS)
        state_transitions.set_speed(context, mecha, mecha.speed - speed_loss)
    if mecha.position:
        facing = context.roll_amount("New facing, clockwise from north", FACING_DIE, mecha) - 1
        mecha.facing, mecha.straight_run = facing, 0
        context.log_message(message_templates.SPUN_TO, mecha, facing=FACING_NAMES[facing])


def _resolve_roll_over(context: RuleContext, mecha: Mecha) -> None:
    """Damage the hull (D4) and the occupants (D32), and make a robot or suit prone (D35)."""
    context.log_message(message_templates.ROLLS_OVER, mecha)
    turn_number = TURN_NUMBER[mecha.speed]
    previous_cause, context.cause = context.cause, ROLL_OVER_CAUSE
    total = (
        context.roll(f"Roll-over damage, ×{turn_number}", ROLL_OVER_DICE, mecha)
        if context.pool is None
        else odds_model.roll_pooled_damage(context, mecha, ROLL_OVER_DICE, 0, turn_number, COLLISION_DAMAGE)
    )
    damage.apply_damage(context, mecha, total * turn_number, COLLISION_DAMAGE)
    # A roll-over that another one causes is part of the same crash, which injures the occupants once.
    if previous_cause is not ROLL_OVER_CAUSE:
        is_final = previous_cause is not IMPACT_CAUSE
        crash_injuries.apply_roll_over_injuries(context, mecha, turn_number, is_final)
    state_transitions.apply_prone(context, mecha)
    context.cause = previous_cause


def calculate_collision(context: RuleContext, command: CalculateCollisionCommand) -> None:
    """Log the D3 result for the sizes and speeds in `command`, without units."""
    sizes: list[str] = [
        *(command.size or []),
        *[categories.get_size_category(lbs) for lbs in command.lbs or []],
    ]
    speeds = [SPEEDS.index(speed) for speed in command.speed or []]
    speeds += [categories.get_speed_category(mph) for mph in command.mph or []]
    angle = get_effective_angle(command.angle, speeds)
    context.log_message(message_templates.CALCULATED, None, how=describe_collision(max(speeds), sizes, angle))
    context.begin_event_group()
    context.log_message(
        message_templates.CALCULATED_DAMAGE,
        None,
        damage=roll_collision_damage(context, max(speeds), sizes, angle, None),
    )
    for party, speed in zip(("The first", "The second"), speeds, strict=True):
        new_speed = max(STATIONARY, speed - SPEED_LOST)
        check_text = f", and checks for control at DC {CONTROL_DC}" if new_speed else ""
        if speed:
            context.log_message(
                message_templates.SPEED_AFTER_COLLISION,
                None,
                party=party,
                before=SPEEDS[speed],
                after=SPEEDS[new_speed],
                check=check_text,
            )
    context.end_event_group()
