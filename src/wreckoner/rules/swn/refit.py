"""The `refit` command: a new pilot (S2), a new sidearm (S8, S32) or a replacement part (S25)."""

from msgspec.structs import replace

from wreckoner.dice import create_dice
from wreckoner.engine import people
from wreckoner.engine.checks import Check
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import FieldChanged
from wreckoner.errors import Refusal, ValidationError
from wreckoner.rules.swn import effect_types, message_templates, occupants, rulings
from wreckoner.rules.swn.commands import RefitCommand
from wreckoner.rules.swn.repair import REPLACEABLE_TYPES
from wreckoner.rules.swn.sheet import MAX_WEAPON_COUNT, Pilot, Weapon
from wreckoner.rules.swn.unit import Mech, get_ammo_capacity
from wreckoner.validation.name_matching import resolve_name
from wreckoner.validation.structs import validate_change

SWAP_DICE = create_dice(2, 6)


def refit_unit(context: RuleContext, command: RefitCommand) -> None:
    mech = context.state.find_unit(command.target, Mech)
    if not (command.replace or command.pilot or command.sidearm):
        raise Refusal(
            "nothing_to_refit", "There is nothing to refit. Give a pilot, a sidearm, or a part to replace."
        )
    if command.replace:
        replace_part(context, mech, command.replace)
    if command.pilot:
        _change_pilot(context, mech, command.pilot)
    if command.sidearm:
        _change_sidearm(context, mech, replace(command.sidearm, sidearm=True), command.when)


def _remove_part_effects(context: RuleContext, mech: Mech, part_type: str, part: str) -> None:
    for effect in mech.effects:
        effect_type = context.state.game.effect_types.get(effect.kind)
        if effect.part == part and effect_type is not None and effect_type.part_type in (part_type, ""):
            context.remove_effect(mech, effect, "replaced")


def replace_part(context: RuleContext, mech: Mech, input_text: str) -> None:
    destroyed_parts = {
        effect.part: REPLACEABLE_TYPES[effect.kind].part_type
        for effect in mech.effects
        if effect.kind in REPLACEABLE_TYPES
    }
    part = resolve_name(
        input_text,
        destroyed_parts,
        "destroyed part",
        f" on {mech.name}",
        [*mech.get_part_names("part"), *mech.former_names],
    )
    _remove_part_effects(context, mech, destroyed_parts[part], part)
    if destroyed_parts[part] == "weapon":
        index = mech.get_part_names("weapon").index(part)
        mech.ammo[index], mech.ready_rounds[index] = get_ammo_capacity(mech.sheet.weapons[index]), 0


def _change_pilot(context: RuleContext, mech: Mech, pilot: Pilot) -> None:
    if mech.is_person:
        raise Refusal(
            "person_has_no_pilot",
            "{unit} is a person. Correct their stats with {set:command}.",
            unit=mech.name,
        )
    occupants.require_changeable_pilot(mech, pilot.name)
    context.emit_event(FieldChanged("pilot", mech.sheet.pilot.name, pilot.name, unit=mech.name))
    people.register_new_occupant(context, mech, 0, pilot.name)
    occupants.install_pilot(mech, pilot)
    for effect in mech.get_effects(effect_types.SUIT_TORN):
        context.remove_effect(mech, effect, "gone with its wearer")


def _roll_swap_check(context: RuleContext, mech: Mech) -> bool:
    """Roll the S32 check, and return whether it succeeded."""
    if blocker := mech.get_action_blocker():
        raise Refusal(
            "cannot_act",
            "{unit} cannot act: {reason}. To swap the sidearm anyway, give {when:field}.",
            unit=mech.name,
            reason=blocker,
        )
    goal = int(context.state.get_ruling(rulings.SWAP_GOAL))
    check = Check("Sidearm swap", SWAP_DICE, goal, [("Dex", mech.sheet.pilot.dex_mod)])
    context.log_message(message_templates.SWAPPING, mech)
    context.begin_event_group()
    context.cite_ruling(rulings.SWAP_GOAL)
    has_succeeded = context.roll_check(check, mech)
    if not has_succeeded:
        context.log_message(message_templates.SWAP_FAILED, mech)
    context.end_event_group()
    return has_succeeded


def _change_sidearm(context: RuleContext, mech: Mech, sidearm: Weapon, when: str | None) -> None:
    old_name = next((weapon.name for weapon in mech.sheet.weapons if weapon.sidearm), "")
    weapons = [weapon for weapon in mech.sheet.weapons if weapon.name != old_name]
    sheet = replace(mech.sheet, weapons=[*weapons, sidearm])
    validate_change(mech.sheet, sheet)
    if errors := [error.to_message() for error in sidearm.validate()]:
        raise ValidationError(errors)
    if len(sheet.weapons) > MAX_WEAPON_COUNT:
        raise Refusal(
            "too_many_weapons",
            "{unit} has {count} weapons, the maximum, so a sidearm cannot be added.",
            unit=mech.name,
            count=MAX_WEAPON_COUNT,
        )
    has_swapped = when is not None or _roll_swap_check(context, mech)
    if when != "downtime":
        mech.spend_turn_budget(actions=1)
    if has_swapped:
        context.emit_event(FieldChanged("sidearm", old_name or "none", sidearm.name, unit=mech.name))
        if old_name:
            _remove_part_effects(context, mech, "weapon", old_name)
        mech.replace_sheet(sheet)
        mech.reserve_name(old_name, mech.get_part_names("weapon"))
