"""The explosion of a volatile mecha (D22, D37)."""

from typing import Final

from wreckoner.dice import create_dice
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Cause
from wreckoner.engine.events import Blast
from wreckoner.rules.d20 import damage, message_templates, occupants, rulings, state_transitions
from wreckoner.rules.d20.stats import DamageSpec
from wreckoner.rules.d20.unit import Mecha

EXPLOSION_DICE: Final = create_dice(10, 6)
EXPLOSION_DAMAGE: Final = DamageSpec("fire")
OCCUPANT_SAVE_DC: Final = 20


def resolve_explosion(context: RuleContext, mecha: Mecha) -> None:
    """Damage the occupants, destroy `mecha` (D22), and damage the units that the GM selects (D37)."""
    context.log_message(message_templates.EXPLODES, mecha)
    context.begin_event_group()
    radius_ft = int(context.state.get_ruling(rulings.EXPLOSION_RADIUS))
    occupant_indexes = mecha.get_active_occupants()
    total = context.roll("Explosion", EXPLOSION_DICE, mecha) if occupant_indexes or radius_ft else 0
    for occupant_index in occupant_indexes:
        occupants.damage_occupant_with_save(context, mecha, occupant_index, total, OCCUPANT_SAVE_DC)
    state_transitions.destroy_unit(context, mecha)
    if radius_ft:
        context.cite_ruling(rulings.EXPLOSION_RADIUS)
        context.emit_event(Blast(total, radius_ft, unit=mecha.name))
        context.cause = Cause("explosion", mecha.name)
        damage.apply_blast_damage(
            context, _choose_victims(context, mecha, radius_ft), total, EXPLOSION_DAMAGE
        )
    context.end_event_group()


def _choose_victims(context: RuleContext, mecha: Mecha, radius_ft: int) -> list[Mecha]:
    units_by_name = {
        unit.name: unit
        for unit in context.state.units
        if isinstance(unit, Mecha) and unit is not mecha and not unit.withdrawn
    }
    names = occupants.choose_bystanders(
        context, mecha, f"Who is within {radius_ft:,} ft", list(units_by_name), radius_ft
    )
    return [units_by_name[name] for name in names]
