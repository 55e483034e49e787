"""Handlers of encounter-wide settings: rulings, house rules, the scene and real dice."""

from collections.abc import Mapping

from wreckoner.encounter import spelling
from wreckoner.encounter.commands import (
    SetHouseRulesCommand,
    SetRealDiceCommand,
    SetRulingCommand,
    SetSceneCommand,
)
from wreckoner.encounter.recording_context import GM
from wreckoner.engine import message_templates
from wreckoner.engine.context import RuleContext
from wreckoner.engine.event_formatting import format_value
from wreckoner.engine.events import FieldChanged
from wreckoner.engine.rulings import parse_rulings
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_specs import HouseRules
from wreckoner.errors import Refusal, format_name_list
from wreckoner.validation import scalars
from wreckoner.validation.name_matching import normalize_name, resolve_name


def apply_house_rules(context: RuleContext, house: HouseRules, rulings: Mapping[str, object]) -> None:
    """Apply `house` and then `rulings`, which override the rulings in `house`."""
    state = context.state
    if normalize_name(house.rules) not in ("", state.game.id):
        raise Refusal(
            "house_game_mismatch",
            "Those house rules are for {rules:quote}. This encounter is {game}.",
            rules=house.rules,
            game=state.game.id,
        )
    is_new_house = house is not state.house
    house_rulings = parse_rulings(state.game.rulings, house.rulings) if is_new_house else {}
    for id, value in {**house_rulings, **parse_rulings(state.game.rulings, rulings)}.items():
        context.emit_event(FieldChanged(f"ruling {id}", state.rulings[id], value))
        state.rulings[id] = value
    state.house = house
    _check_tables(state)
    if is_new_house:
        spelling.check_house_rules(state)


def inherit_rules(context: RuleContext, origin: EncounterState) -> None:
    """Copy the house rules and each ruling from `origin`, unless `context.state` has a non-default value."""
    state = context.state
    rulings = {
        ruling.id: origin.get_ruling(ruling)
        for ruling in state.game.rulings
        if state.get_ruling(ruling) == ruling.default != origin.get_ruling(ruling)
    }
    if state.house == HouseRules() != origin.house:
        context.log_message(message_templates.HOUSE_RULES, None, name=origin.house.name or "the table's own")
        state.house = origin.house
    apply_house_rules(context, state.house, rulings)


def list_rule_differences(other: EncounterState, state: EncounterState) -> list[str]:
    """Return a message for each ruling or house rule of `other` that differs in `state`."""
    differences = [
        f"The ruling {id} is {value} here, and {other.rulings[id]} in that encounter."
        for id, value in state.rulings.items()
        if other.rulings[id] != value
    ]
    if other.house not in (state.house, HouseRules()):
        differences.append("That encounter has house rules that are not in force here.")
    return differences


def _check_tables(state: EncounterState) -> None:
    state.table_cache.clear()
    for unit in [None, *state.units]:
        state.get_tables(unit)
    for unit in state.units:
        unit.update_stats()


def set_rulings(context: RuleContext, command: SetRulingCommand) -> None:
    if not command.values:
        raise Refusal(
            "rulings_required",
            "Give a ruling and its value. The rulings are: {names:list}.",
            names=list(context.state.rulings),
        )
    apply_house_rules(context, context.state.house, command.values)


def set_house_rules(context: RuleContext, command: SetHouseRulesCommand) -> None:
    context.log_message(message_templates.HOUSE_RULES, None, name=command.house.name or "the table's own")
    apply_house_rules(context, command.house, {})


def set_scene(context: RuleContext, command: SetSceneCommand) -> None:
    state = context.state
    if not command.values:
        raise Refusal(
            "settings_required",
            "Give a setting and its value. This game's surroundings are: {names:list}.",
            names=list(state.scene) or ["none"],
        )
    for key, input_text in command.values.items():
        name = resolve_name(key, state.scene, "setting", f" in {state.game.id}")
        try:
            if input_text.startswith("+"):
                raise Refusal(
                    "relative_setting",
                    "{text:quote} is a change. Give the new value, without a sign.",
                    text=input_text,
                )
            value = (
                scalars.parse_boolean(input_text)
                if isinstance(state.scene[name], bool)
                else scalars.parse_integer(input_text, 0)
            )
        except Refusal as refusal:
            raise Refusal("invalid_setting", "{name}: {error}", name=name, error=refusal) from None
        context.emit_event(FieldChanged(name, format_value(state.scene[name]), format_value(value)))
        state.scene[name] = value


def set_real_dice(context: RuleContext, command: SetRealDiceCommand) -> None:
    state = context.state
    known_names = dict.fromkeys([GM, *(name for unit in state.units for name in (unit.side, unit.name))])
    dice_owners = list(
        dict.fromkeys(
            resolve_name(input_text, known_names, "side or unit", "", state.departed_names)
            for input_text in command.who
        )
    )
    context.emit_event(
        FieldChanged(
            "real dice",
            format_name_list(state.real_dice) or "nobody",
            format_name_list(dice_owners) or "nobody",
        )
    )
    state.real_dice = dice_owners
