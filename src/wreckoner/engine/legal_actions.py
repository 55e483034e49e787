"""The legal actions of a unit in the current state (T4). Players are limited to this list; the GM is not."""

from wreckoner.engine.movement import can_move
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import LegalAction
from wreckoner.engine.turn_order import list_delay_anchors
from wreckoner.engine.turns import list_acting_units
from wreckoner.engine.unit import Unit


def list_legal_actions(state: EncounterState, unit: Unit) -> list[LegalAction]:
    """Return the commands that are legal for `unit`, given the acting unit and the remaining turn budget."""
    is_acting = unit in list_acting_units(state)
    # Hidden units do not count, because players see this list.
    can_delay = is_acting and any(not anchor.hidden for anchor in list_delay_anchors(state))
    return _list_actions(state, unit, is_acting, can_delay)


def list_turn_actions(state: EncounterState, can_delay: bool) -> dict[Unit, list[LegalAction]]:
    """Return `list_legal_actions` for each acting unit, in time linear in the group's size.

    `state` needs to contain only the acting units. `can_delay` is whether another visible unit is pending.
    """
    acting_units = list_acting_units(state)
    units = acting_units or state.units[state.turn : state.turn + 1]
    return {unit: _list_actions(state, unit, bool(acting_units), can_delay) for unit in units}


def _list_actions(state: EncounterState, unit: Unit, is_acting: bool, can_delay: bool) -> list[LegalAction]:
    actions = list_out_of_turn_actions(unit)
    if not is_acting and unit is not state.units[state.turn]:
        return actions
    if is_acting:
        unspent_names = [] if unit.get_action_blocker() else unit.list_unspent_weapons(state.rulings)
        weapons = state.game.build_status(state, unit).weapons if unspent_names else {}
        if names := [name for name in unspent_names if weapons[name].usable]:
            actions.append(LegalAction("attack", names, unit.get_weapons_per_action()))
        if unit.get_turn_budget(state.rulings).actions:
            actions += [LegalAction(command) for command in unit.list_special_actions()]
        if can_move(state, unit):
            actions.append(LegalAction("move"))
        actions += [LegalAction(command) for command in unit.list_movement_actions()]
        actions += [LegalAction("delay")] * can_delay + [LegalAction("withdraw")]
    return [*actions, LegalAction("next")]


def list_out_of_turn_actions(unit: Unit) -> list[LegalAction]:
    """Return `escape` for an occupied wreck, because the `next` command skips the turns of wrecks."""
    is_wreck = unit.is_incapacitated() and not unit.withdrawn
    return [LegalAction("escape")] if is_wreck and "escape" in unit.list_special_actions() else []
