"""Replacement of the pilot, which also salvages a suit (D8), and of cargo."""

from wreckoner.engine import people
from wreckoner.engine.actions import require_not_destroyed
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import PointsRestored
from wreckoner.errors import Refusal
from wreckoner.rules.d20 import effect_types, embarkation, occupants, piloting
from wreckoner.rules.d20.commands import RefitCommand
from wreckoner.rules.d20.sheet import Person
from wreckoner.rules.d20.unit import PILOT, Mecha
from wreckoner.validation.name_matching import normalize_name, resolve_name


def refit_unit(context: RuleContext, command: RefitCommand) -> None:
    mecha = context.state.find_unit(command.target, Mecha)
    occupants.require_machine(mecha, "refit")
    require_not_destroyed(mecha, "refitted")
    if not (command.replace or command.pilot):
        raise Refusal("empty_refit", "There is nothing to refit. Give {pilot:field} or {replace:field}.")
    if command.replace:
        replace_cargo(context, mecha, command.replace)
    if command.pilot:
        _change_pilot(context, mecha, command.pilot)


def replace_cargo(context: RuleContext, mecha: Mecha, input_text: str) -> None:
    names = mecha.get_part_names("cargo")
    index = names.index(resolve_name(input_text, names, "cargo", f" on {mecha.name}"))
    item = mecha.sheet.cargo[index]
    lost_hp = item.hp - mecha.cargo_hp[index]
    craft_effects = mecha.get_effects(effect_types.CRAFT_DISABLED, item.name) + mecha.get_effects(
        effect_types.CRAFT_LAUNCHED, item.name
    )
    if not lost_hp and not craft_effects:
        raise Refusal(
            "cargo_undamaged",
            "{unit}'s {item} is undamaged. Name the cargo that needs replacing.",
            unit=mecha.name,
            item=item.name,
        )
    for effect in craft_effects:
        context.remove_effect(mecha, effect, "replaced")
    if lost_hp:
        mecha.cargo_hp[index] = item.hp
        context.emit_event(PointsRestored(lost_hp, item.hp, item.name, unit=mecha.name))


def _change_pilot(context: RuleContext, mecha: Mecha, pilot: Person) -> None:
    """Replace the pilot with `pilot`, or swap occupants if `pilot` is only an active crew member's name."""
    for occupant_index in mecha.get_active_crew():
        is_named = normalize_name(mecha.occupants[occupant_index].name) == normalize_name(pilot.name)
        if is_named and pilot == Person(name=pilot.name):
            piloting.swap_pilot(context, mecha, occupant_index)
            return
    people.register_new_occupant(context, mecha, PILOT, pilot.name)
    embarkation.replace_pilot(context, mecha, pilot)
    mecha.occupant_hp[PILOT], mecha.vitality = pilot.hp, pilot.vitality or 0
