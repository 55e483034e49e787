"""Changes to a unit's sheet: the removal, addition and move of a weapon or system."""

from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from wreckoner.campaign import stores, units
from wreckoner.campaign.records import Company, Part, Refit
from wreckoner.encounter.handlers.roster import NameAllocator
from wreckoner.engine.actions import require_not_destroyed
from wreckoner.engine.game import Game
from wreckoner.engine.input_fields import get_struct_type
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.sheet_input import SheetParser
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.validation.fields import get_fields
from wreckoner.validation.name_matching import normalize_name, resolve_name
from wreckoner.validation.structs import parse_struct, validate_change
lazy from wreckoner.formats.parsing import yaml_documents


class RefitOutcome(NamedTuple):
    unit: Unit
    removed_part: Part | None


def _get_part_type(game: Game, category: str) -> tuple[Any, Any]:
    """Return the sheet's field for `category`, and the struct of its items."""
    field = next(f for f in get_fields(game.sheet_type) if f.name == game.workshop.part_fields[category])
    return field, get_struct_type(field)


def parse_part(game: Game, input_text: str) -> Part:
    """Parse the YAML flow mapping `input_text` as a weapon (if it has `damage`), a pod or a system."""
    documents = yaml_documents.read_documents("the part", input_text.encode(errors="replace"), [])
    raw = documents[0].data if len(documents) == 1 else None
    if not isinstance(raw, dict):
        raise Refusal("invalid_part", "Give one part, such as {{name: railgun, damage: 4d10}}.")
    keys = {normalize_name(str(key)) for key in raw}

    def count_required_fields(category: str) -> tuple[int, bool]:
        required_keys = {
            field.key for field in get_fields(_get_part_type(game, category)[1]) if field.required
        }
        return len(required_keys & keys), category == "system"

    category = max(game.workshop.part_fields, key=count_required_fields)
    field, struct = _get_part_type(game, category)
    part = parse_struct(struct, SheetParser(game).convert_part(field, struct, raw, category))
    if not game.workshop.is_removable(part):
        raise Refusal("part_not_removable", "{name:quote} is not a weapon or equipment.", name=part.name)
    return Part(category, msgspec.to_builtins(part))


def find_part(game: Game, unit: Unit, input_text: str) -> Part:
    parts = {part.name: part for part in reversed(list(stores.iterate_parts(game, unit)))}
    return parts[resolve_name(input_text, parts, "weapon or system", f" on {unit.name}")]


def is_part_intact(state: EncounterState, unit: Unit, part: Part) -> bool:
    status = state.game.build_status(state, unit)
    if part.category == "weapon":
        return status.weapons[part.name].condition == "intact"
    is_worn = any(item.name == part.name and item.left < 1 for item in status.parts if item.aim)
    return not is_worn and all(effect.part != part.name for effect in unit.effects)


def stock_part(company: Company, state: EncounterState, unit: Unit, part: Part) -> str:
    """Add `part` of `unit` and its ammunition to the stores. Return the item name, or "" if it is damaged."""
    if not is_part_intact(state, unit, part):
        return ""
    for magazine in units.list_magazines(state.game, unit):
        if part.category == "weapon" and magazine.weapon == part.name and magazine.shots:
            stores.add_stock(company, magazine.item_name, magazine.shots)
    return stores.add_stock(company, part.name, 1, part)


def _replace_parts(game: Game, sheet: Sheet, category: str, parts: list[Any]) -> Sheet:
    return replace(sheet, **{game.workshop.part_fields[category]: parts})


def _remove_part(game: Game, unit: Unit, part: Part) -> Unit:
    parts = units.get_sheet_parts(game, unit.base_sheet, part.category)
    sheet = _replace_parts(game, unit.base_sheet, part.category, [p for p in parts if p.name != part.name])
    if part.category == "weapon":
        sheet = game.workshop.remove_weapon_references(sheet, part.name)
    validate_change(unit.base_sheet, sheet)
    state, new_unit = units.convert_state(game, unit, sheet), game.create_unit(unit.name, sheet)
    state.effects = tuple(effect for effect in state.effects if units.can_have_effect(game, new_unit, effect))
    return units.create_unit_with_identity(game, unit, sheet, state)


def _place_part(game: Game, unit: Unit, category: str, part: Any, section: str, index: int | None) -> Unit:
    """Return `unit` with `part` replacing the part at `index`, or appended if `index` is None."""
    parts = units.get_sheet_parts(game, unit.base_sheet, category)
    parts[slice(len(parts), None) if index is None else slice(index, index + 1)] = [
        game.workshop.attach_part(unit, part, section)
    ]
    sheet = _replace_parts(game, unit.base_sheet, category, parts)
    validate_change(unit.base_sheet, sheet)
    if len(parts) > _get_part_type(game, category)[0].type.max_length:
        raise Refusal("too_many_parts", "{unit} has the maximum of such parts. Remove one.", unit=unit.name)
    return units.create_unit_with_identity(game, unit, sheet, units.convert_state(game, unit, sheet))


def _require_within_budgets(unit: Unit, sheet: Sheet) -> None:
    """Raise `Refusal` if a budget of `sheet` exceeds both its capacity and the current usage of `unit`."""
    previous_budgets = unit.base_sheet.get_budgets()
    for label, budget in sheet.get_budgets().items():
        previous_use = previous_budgets[label].used if label in previous_budgets else 0
        if budget.capacity and budget.used > max(budget.capacity, previous_use):
            raise Refusal(
                "budget_exceeded",
                "{label} on {unit} would be {budget}. Remove another part, or use {force:field}.",
                label=label,
                unit=unit.name,
                budget=str(budget),
            )


def apply_refit(game: Game, unit: Unit, refit: Refit) -> RefitOutcome:
    """Return a copy of `unit` with `refit` applied, or raise `Refusal`. A new weapon has no ammunition."""
    require_not_destroyed(unit, "refitted")
    refitted, removed_part = unit, None
    if refit.remove:
        removed_part = find_part(game, unit, refit.remove)
        refitted = _remove_part(game, unit, removed_part)
    if refit.move:
        category = find_part(game, unit, refit.move).category
        parts = units.get_sheet_parts(game, unit.base_sheet, category)
        index = [part.name for part in parts].index(refit.move)
        refitted = _place_part(game, unit, category, parts[index], refit.section, index)
    if refit.add:
        category = refit.add.category
        part = msgspec.convert(refit.add.fields, _get_part_type(game, category)[1])
        names = [other.name for other in units.get_sheet_parts(game, refitted.base_sheet, category)]
        part = replace(part, name=NameAllocator(names).allocate_name(part.name, False))
        refitted = _place_part(game, refitted, category, part, refit.section, None)
        for magazine in units.list_magazines(game, refitted):
            if category == "weapon" and magazine.weapon == part.name:
                game.workshop.get_ammo(refitted)[magazine.weapon_index] = 0
    if not refit.force:
        _require_within_budgets(unit, refitted.base_sheet)
    return RefitOutcome(refitted, removed_part)
