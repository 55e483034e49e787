"""Handlers for the system damage table (D10 to D16). Each handler returns whether its row was applicable."""

from typing import Final

from wreckoner.engine.checks import Choice
from wreckoner.engine.clock import Duration
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import EffectType
from wreckoner.engine.events import DamageTaken
from wreckoner.engine.game import IMPACT_NONE, TableEffect
from wreckoner.engine.tables import Row
from wreckoner.rules.d20 import collision, effect_types, message_templates, occupants, odds_model, rulings
from wreckoner.rules.d20.categories import STATIONARY
from wreckoner.rules.d20.unit import Mecha

INJURY_DC: Final = 15
RANDOM_OPTION: Final = "random"
LEAK_MINUTES_CHOICE: Final = Choice("minutes", "Minutes until the fuel is gone", "5", maximum=1440)


def _apply_effect_if_absent(context: RuleContext, mecha: Mecha, effect_type: EffectType) -> bool:
    if mecha.has_effect(effect_type):
        return False
    context.apply_effect(mecha, effect_type)
    return True


def hit_propulsion(context: RuleContext, mecha: Mecha, row: Row, loss: int) -> bool:
    is_new = _apply_effect_if_absent(context, mecha, effect_types.PROPULSION_DAMAGED)
    collision.roll_control_check(context, mecha)
    return is_new or mecha.speed != STATIONARY


def hit_cargo(context: RuleContext, mecha: Mecha, row: Row, loss: int) -> bool:
    cargo = mecha.sheet.cargo
    intact_indexes = [index for index in range(len(cargo)) if mecha.is_cargo_aboard(index)]
    if not intact_indexes:
        return False
    index = intact_indexes[
        context.pick_random_index("Which cargo", [cargo[index].name for index in intact_indexes], mecha)
    ]
    name = cargo[index].name
    if cargo[index].bulk:
        context.log_message(message_templates.BULK, mecha, item=name)
        return True
    hp = mecha.cargo_hp[index] = max(0, mecha.cargo_hp[index] - loss)
    if context.records_events:
        context.emit_event(DamageTaken(loss, hp, name, unit=mecha.name))
    if hp == 0:
        context.log_message(message_templates.CARGO_WRECKED, mecha, item=name)
    return True


def injure_passenger(context: RuleContext, mecha: Mecha, row: Row, loss: int) -> bool:
    crew_count = len(mecha.sheet.crew)
    indexes = [index for index in mecha.get_active_occupants() if index > crew_count]
    return _injure_random_occupant(context, mecha, row, loss, indexes)


def injure_crew(context: RuleContext, mecha: Mecha, row: Row, loss: int) -> bool:
    crew_count = len(mecha.sheet.crew)
    indexes = [index for index in mecha.get_active_occupants() if index <= crew_count]
    return _injure_random_occupant(context, mecha, row, loss, indexes)


def _injure_random_occupant(
    context: RuleContext, mecha: Mecha, row: Row, loss: int, occupant_indexes: list[int]
) -> bool:
    if mecha.is_suit:
        context.log_message(message_templates.CONVERTED_TO_SPECIAL_DAMAGE, mecha)
        return hit_special(context, mecha, row, loss)
    if not occupant_indexes:
        return False
    occupant_index = occupant_indexes[
        context.pick_random_index(
            "Who is hit", [mecha.occupants[occupant_index].name for occupant_index in occupant_indexes], mecha
        )
    ]
    if context.pool is not None:
        loss = odds_model.resolve_injury_loss(context, mecha, occupant_index, loss)
    occupants.damage_occupant_with_save(context, mecha, occupant_index, loss, INJURY_DC)
    return True


def hit_engine(context: RuleContext, mecha: Mecha, row: Row, loss: int) -> bool:
    return _apply_effect_if_absent(context, mecha, effect_types.ENGINE_OUT)


def hit_weapon(context: RuleContext, mecha: Mecha, row: Row, loss: int) -> bool:
    working_names = [
        weapon_stats.name for weapon_stats in mecha.stats.weapons if not weapon_stats.is_disabled
    ]
    if working_names:
        context.apply_effect(
            mecha,
            effect_types.WEAPON_DISABLED,
            working_names[context.pick_random_index("Which weapon", working_names, mecha)],
        )
    return bool(working_names)


def hit_special(context: RuleContext, mecha: Mecha, row: Row, loss: int) -> bool:
    damage_options = ["knock-out", "weaken", "leak", *(["stuck"] if mecha.sheet.forms else [])]
    selected_option = context.resolve_choice(
        Choice("special", "What the special damage does", damage_options[0], damage_options, is_minor=True),
        mecha,
    )
    if selected_option == "stuck":
        return _apply_effect_if_absent(context, mecha, effect_types.STUCK)
    if selected_option == "leak":
        context.apply_effect(
            mecha,
            effect_types.FUEL_LEAK,
            duration=Duration(max(1, int(context.resolve_choice(LEAK_MINUTES_CHOICE, mecha))), "minute"),
        )
        return True
    abilities = mecha.get_part_names("ability")
    working_names = [name for name in abilities if not mecha.has_effect(effect_types.ABILITY_OUT, name)]
    if not working_names:
        return False
    options = [RANDOM_OPTION, *working_names]
    choice = Choice(
        "ability", "Which ability", RANDOM_OPTION, options, is_minor=True, reserved_names=abilities
    )
    name = context.resolve_choice(choice, mecha)
    if name == RANDOM_OPTION:
        name = working_names[context.pick_random_index("Which ability", working_names, mecha)]
    if selected_option == "weaken":
        context.cite_ruling(rulings.WEAKENED_PERCENT)
        lost_percent = int(context.state.get_ruling(rulings.WEAKENED_PERCENT))
        context.apply_effect(mecha, effect_types.ABILITY_WEAKENED, name, lost_percent)
    else:
        context.apply_effect(mecha, effect_types.ABILITY_OUT, name)
    return True


TABLE_EFFECTS: Final[dict[str, TableEffect[RuleContext, Mecha, int]]] = {
    "propulsion": TableEffect(hit_propulsion, "-4 on manoeuvres, and a control check at once."),
    "cargo": TableEffect(
        hit_cargo, "A random item of cargo takes the loss, unless it is bulk.", impact_scope=IMPACT_NONE
    ),
    "passenger": TableEffect(
        injure_passenger,
        "A random passenger takes the loss; a Reflex save halves it.",
        impact_scope=IMPACT_NONE,
        can_disable_part=True,  # in a suit it is special damage
    ),
    "engine": TableEffect(hit_engine, "The engine stops."),
    "weapon": TableEffect(hit_weapon, "A random working weapon is disabled.", impact_scope=IMPACT_NONE),
    "special": TableEffect(
        hit_special,
        "A random working ability is knocked out.",
        impact_scope=IMPACT_NONE,
        can_disable_part=True,
    ),
    "crew": TableEffect(injure_crew, "The pilot or one of the crew takes the loss; a Reflex save halves it."),
}
