"""Injuries to occupants from collisions and roll-overs (D32)."""

from typing import Final

from wreckoner.dice import create_dice
from wreckoner.engine.context import RuleContext
from wreckoner.engine.state import EncounterState
from wreckoner.rules.d20 import message_templates, occupants, rulings
from wreckoner.rules.d20.unit import PILOT, Mecha

ROLL_OVER_DICE: Final = create_dice(2, 4)
# The fraction of the hull's loss that each occupant takes, in quarters.
QUARTERS_BY_COVER: Final = {"none": 4, "quarter": 2, "half": 1, "three-quarters": 0, "full": 0}
COVER_LABELS: Final = {"none": "no cover", "quarter": "one-quarter cover", "half": "half cover"}


def list_collision_victims(state: EncounterState, mecha: Mecha) -> list[int]:
    """Return the indexes of the occupants that a collision can injure, excluding a suit's wearer (D8)."""
    if mecha.is_person or state.get_ruling(rulings.CRASH_INJURIES) == "off":
        return []
    return [index for index in mecha.get_active_occupants() if index != PILOT or not mecha.is_suit]


def apply_collision_injuries(context: RuleContext, mecha: Mecha, rolled_damage: int, loss: int) -> None:
    """Damage occupants by the cover's fraction of `loss`, or by `rolled_damage` if `mecha` is destroyed."""
    is_destroyed, cover = mecha.is_destroyed(), mecha.sheet.cover
    amount = rolled_damage if is_destroyed else loss * QUARTERS_BY_COVER[cover] // 4
    if amount:
        reason = "the hull is destroyed" if is_destroyed else f"they have {COVER_LABELS[cover]}"
        victim_indexes = list_collision_victims(context.state, mecha)
        _injure_occupants(context, mecha, victim_indexes, amount, reason, is_destroyed)


def apply_roll_over_injuries(context: RuleContext, mecha: Mecha, turn_number: int, is_final: bool) -> None:
    """Apply one roll of 2d4 times `turn_number` to each occupant.

    `is_final` is false for a roll-over during a collision's impact, which further injuries can follow.
    """
    victim_indexes = mecha.get_active_occupants()
    if not victim_indexes or context.state.get_ruling(rulings.CRASH_INJURIES) == "off":
        return
    label, pilot_hp = f"Roll-over injuries, ×{turn_number}", mecha.occupant_hp[PILOT]
    if is_final:  # the odds branch only at the totals that are lethal without a save and with one
        lethal_totals = (-(-pilot_hp // turn_number), -(-2 * pilot_hp // turn_number))
        total = context.roll_amount(label, ROLL_OVER_DICE, mecha, lethal_totals)
    else:
        total = context.roll(label, ROLL_OVER_DICE, mecha)
    _injure_occupants(context, mecha, victim_indexes, total * turn_number, "it rolled over", is_final)


def _injure_occupants(
    context: RuleContext, mecha: Mecha, victim_indexes: list[int], amount: int, reason: str, is_final: bool
) -> None:
    if not victim_indexes:
        return
    context.cite_ruling(rulings.CRASH_INJURIES)
    context.log_message(message_templates.OCCUPANTS_HURT, mecha, damage=amount, reason=reason)
    context.begin_event_group()
    dc = rulings.get_save_dc(context.state)
    for occupant_index in victim_indexes:
        occupants.damage_occupant_with_save(context, mecha, occupant_index, amount, dc, is_final)
    context.end_event_group()
