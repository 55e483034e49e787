"""Applies a unit's change in an encounter to a unit that the campaign has also changed: a three-way merge."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from wreckoner.campaign import units
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Effect
from wreckoner.engine.sheet import UnitState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal


def _merge_value(base: Any, new: Any, current: Any) -> Any:
    """Three-way merge: add `new - base` to `current` for counts; otherwise return `new` if it changed."""
    if new == base:
        return current
    if type(new) is int and type(base) is int and type(current) is int:
        return current + new - base
    if isinstance(new, list) and len(base) == len(new) == len(current):
        return [max(min(0, n), c + n - b) for b, n, c in zip(base, new, current, strict=True)]
    return new


def _get_effect_key(effect: Effect) -> tuple[Any, ...]:
    return effect.kind, effect.part, effect.label, effect.amount, *sorted(effect.mods.items())


def _merge_effects(base: UnitState, new: UnitState, current: UnitState) -> tuple[Effect, ...]:
    """Three-way merge the effects by value, because ids may collide. Added effects are assigned new ids."""
    base_counts, new_counts = (Counter(map(_get_effect_key, state.effects)) for state in (base, new))
    removed_counts, added_counts = base_counts - new_counts, new_counts - base_counts
    effects = []
    for effect in current.effects:
        if removed_counts[key := _get_effect_key(effect)]:
            removed_counts[key] -= 1
        else:
            effects.append(effect)
    for effect in new.effects:
        if added_counts[key := _get_effect_key(effect)]:
            added_counts[key] -= 1
            current.last_effect += 1
            effects.append(replace(effect, id=current.last_effect))
    return tuple(effects)


def merge_units(context: RuleContext, base: Unit, new: Unit, current: Unit) -> Unit:
    """Return `current` with the changes from `base` to `new`.

    `current` takes precedence in a sheet conflict.
    """
    game = context.state.game
    base_crew, new_crew, current_crew = (units.get_occupants(game, unit) for unit in (base, new, current))
    if current_crew.keys() != base_crew.keys() and new_crew != base_crew:
        raise Refusal(
            "crew_conflict",
            "The crew of {unit} has changed in both the campaign and the encounter since the debrief. "
            "Undo one of the two changes.",
            unit=current.name,
        )
    base_sheet, new_sheet, sheet = base.base_sheet, new.base_sheet, current.base_sheet
    unchanged_fields = [f for f in sheet.__struct_fields__ if getattr(sheet, f) == getattr(base_sheet, f)]
    sheet = replace(sheet, **{field: getattr(new_sheet, field) for field in unchanged_fields})
    base_state, new_state, state = (units.convert_state(game, unit, sheet) for unit in (base, new, current))
    effects = _merge_effects(base_state, new_state, state)
    occupants = _merge_value(*(unit_state.links.occupants for unit_state in (base_state, new_state, state)))
    for field in state.__struct_fields__:
        if field not in units.PERSISTENT_FIELDS:
            setattr(state, field, _merge_value(*(getattr(s, field) for s in (base_state, new_state, state))))
    state.links, state.side = (
        replace(state.links, occupants=occupants),
        _merge_value(base.side, new.side, current.side),
    )
    merged = units.create_unit_with_identity(game, current, sheet, state)
    merged.set_effects(tuple(effect for effect in effects if units.can_have_effect(game, merged, effect)))
    for id, person in new_crew.items():
        if id not in base_crew:
            game.people.set_hit_points(context, merged, person.index_on_sheet, person.hp)
    for editable in merged.get_editable_fields():
        if (
            editable.setter
            and type(editable.value) is int
            and not editable.low <= editable.value <= editable.high
        ):
            editable.setter(min(editable.high, max(editable.low, editable.value)))
    if game.on_unit_edited is not None:
        game.on_unit_edited(context, merged)
    return units.reset_unit(context, merged)
