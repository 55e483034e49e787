"""Handlers of the commands that add, rename and remove units."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from wreckoner.encounter import party
from wreckoner.encounter.commands import (
    MAX_UNIT_COUNT,
    AddUnitsCommand,
    BringUnitsCommand,
    RemoveUnitCommand,
    RenameUnitCommand,
    SetFieldsCommand,
    UnitSpec,
)
from wreckoner.encounter.handlers import settings, unit_edits
from wreckoner.encounter.handlers.turns import emit_initiative, emit_turn_began
from wreckoner.encounter.storage import snapshot
from wreckoner.encounter.storage.database import CorruptFileError
from wreckoner.encounter.storage.records import generate_id
from wreckoner.engine import message_templates, resources, turn_order, turns
from wreckoner.engine.clock import DEFAULT_TURN_STATE
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import UnitJoined, UnitRemoved
from wreckoner.engine.game import Game
from wreckoner.engine.sheet import Placement, Sheet
from wreckoner.engine.sheet_input import parse_sheet
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.validation.name_matching import normalize_name, resolve_name
from wreckoner.validation.structs import parse_struct


class NameAllocator:
    """Allocates unique names, continuing the numbering of existing copies."""

    def __init__(self, names: Iterable[str]) -> None:
        self._used_keys: set[str] = set()
        self._highest_suffixes: dict[str, int] = {}
        for name in names:
            self._register_name(name)

    def _register_name(self, name: str) -> str:
        self._used_keys.add(key := normalize_name(name))
        self._highest_suffixes[key] = self._highest_suffixes.get(key, 1)
        if suffix_match := re.fullmatch(r"(.+) ([0-9]{1,6})", key):
            self._highest_suffixes[suffix_match[1]] = max(
                self._highest_suffixes.get(suffix_match[1], 0), int(suffix_match[2])
            )
        return name

    def is_name_used(self, name: str) -> bool:
        return normalize_name(name) in self._used_keys

    def allocate_name(self, requested_name: str, is_numbered: bool) -> str:
        if is_numbered or normalize_name(requested_name) in self._used_keys:
            requested_name = (
                f"{requested_name} {self._highest_suffixes.get(normalize_name(requested_name), 0) + 1}"
            )
        return (
            self._register_name(requested_name)
            if normalize_name(requested_name) not in self._used_keys
            else self.allocate_name(requested_name, True)
        )


def parse_unit_spec(item: Any) -> UnitSpec:
    """Return an item of `AddUnitsCommand.sheets` as a `UnitSpec`, whose `sheet` is not validated yet."""
    item = asdict(item) if isinstance(item, UnitSpec) else item
    if isinstance(item, Mapping) and "sheet" in item:
        return parse_struct(UnitSpec, item)
    return UnitSpec(sheet=item)


def resolve_sheet(game: Game, source: Any, notes: list[str] | None = None) -> Sheet:
    """Return a validated sheet from `source`: a sheet, its raw data, a sample's name or a `UnitSpec`."""
    source = parse_unit_spec(source).sheet
    if isinstance(source, str):
        samples = resources.load_samples(game)
        return samples[resolve_name(source, samples, "file or sample", f" in {game.id}")]
    raw = msgspec.to_builtins(source) if isinstance(source, Sheet) else source
    if isinstance(raw, Mapping) and normalize_name(str(raw.get("rules", game.id))) != game.id:
        raise Refusal(
            "sheet_game_mismatch",
            "That sheet is for {rules:quote}. This encounter needs sheets for {game}.",
            rules=raw["rules"],
            game=game.id,
        )
    if isinstance(source, Sheet):
        return parse_struct(game.sheet_type, raw).with_placement(source.placement)
    return parse_sheet(game, raw, notes)


def list_sheet_notes(game: Game, command: AddUnitsCommand) -> list[str]:
    """Return notes on the inferred values and ignored keys of the mappings in `command.sheets`."""
    notes: list[str] = []
    for item in command.sheets:
        if isinstance(parse_unit_spec(item).sheet, Mapping):
            resolve_sheet(game, item, notes)
    return notes


class SideResolver:
    """Resolves the side of each new unit, reusing the spelling of an existing side name."""

    def __init__(self, state: EncounterState) -> None:
        self._spellings = {normalize_name(unit.side): unit.side for unit in state.units}
        self._sizes = Counter(normalize_name(unit.side) for unit in state.units)
        self._name_allocator = NameAllocator(self._spellings.values())

    def join_side(self, name: str, unit_count: int = 1) -> str:
        if not self._name_allocator.is_name_used(name):
            self._name_allocator.allocate_name(name, is_numbered=False)
        self._sizes[normalize_name(name)] += unit_count
        return self._spellings.setdefault(normalize_name(name), name)

    def join_default_side(self, name: str, unit_count: int = 1) -> str:
        """Return a new side name, or the existing multi-unit side `name` if `unit_count` exceeds 1."""
        is_reinforcement = unit_count > 1 and self._sizes[normalize_name(name)] > 1
        return self.join_side(
            name if is_reinforcement else self._name_allocator.allocate_name(name, False), unit_count
        )


def _apply_placement(spec: UnitSpec, sheet: Sheet, command_side: str) -> UnitSpec:
    """Merge `sheet.placement` into `spec`. A side specified by the caller overrides the sheet's side."""
    placement = sheet.placement
    return replace(
        spec,
        sheet=sheet.with_placement(Placement()),
        side=spec.side or command_side or placement.side,
        count=spec.count * placement.copy_count,
        hidden=spec.hidden or placement.hidden,
        values={**placement.corrections, **spec.values},
    )


def add_units(context: RuleContext, command: AddUnitsCommand) -> None:
    state = context.state
    specs = [parse_unit_spec(item) for item in command.sheets]
    if command.name and len(specs) > 1:
        raise Refusal(
            "name_for_several_sheets",
            "A name applies to one sheet, and {count:,} were given. Add them separately.",
            count=len(specs),
        )
    sheets = [resolve_sheet(state.game, spec.sheet, []) for spec in specs]
    specs = [_apply_placement(spec, sheet, command.side) for spec, sheet in zip(specs, sheets, strict=True)]
    _require_capacity(state, sum(spec.count for spec in specs) * command.count)
    name_allocator, sides = NameAllocator(unit.name for unit in state.units), SideResolver(state)
    if command.initiative is not None and not turns.has_turn_order(state):
        raise Refusal(
            "no_turn_order",
            "There is no turn order to join yet. Leave out {initiative:field}, "
            "and give the score to {initiative:command} when all the units are added.",
        )
    previous_order = state.units.copy()
    for spec in specs:
        sheet = spec.sheet
        count, base_name = spec.count * command.count, command.name or spec.name or sheet.name
        if count == 1 and (command.name or spec.name) and name_allocator.is_name_used(base_name):
            raise Refusal(
                "name_taken",
                "The name {name:quote} belongs to another unit. Choose another name.",
                name=base_name,
            )
        names = [name_allocator.allocate_name(base_name, count > 1) for _ in range(count)]
        if spec.side:
            side = sides.join_side(spec.side, count)
        else:
            side = sides.join_default_side(base_name if count > 1 else names[0], count)
        group = generate_id() if command.group and count > 1 else ""
        for name in names:
            unit = state.game.create_unit(name, sheet)
            unit.side, unit.hidden = side, spec.hidden or command.hidden
            turns.update_turn_state(unit, group=group)
            _append_unit(context, unit)
            if spec.values:
                context.begin_event_group()
                unit_edits.set_values(context, SetFieldsCommand(target=name, values=spec.values))
                context.end_event_group()
    _detach_causes(previous_order, {unit.name for unit in state.units[len(previous_order) :]})
    _place_new_units(context, previous_order, command.initiative)


def insert_unit_after(context: RuleContext, unit: Unit, after: Unit) -> None:
    """Add `unit`, which exited the unit `after`, with the initiative of `after` and no extra turn."""
    state = context.state
    _require_capacity(state, 1)
    _detach_causes(state.units, {unit.name})
    unit.id = unit.id or generate_id()
    turn_order.add_after_unit(state, unit, after)
    _emit_unit_joined(context, unit)


def create_bring_command(origin: EncounterState, with_rules: bool) -> BringUnitsCommand:
    pieces = {key: value.decode() for key, value in snapshot.create_snapshot(origin).items()}
    return BringUnitsCommand(pieces=pieces, with_rules=with_rules)


def bring_units(context: RuleContext, command: BringUnitsCommand) -> None:
    state = context.state
    origin_snapshot = {key: str(value).encode() for key, value in command.pieces.items()}
    try:
        origin = snapshot.restore_state(state.game, origin_snapshot)
    except CorruptFileError, msgspec.DecodeError:
        raise Refusal(
            "invalid_snapshot",
            "Those are not units stored by a {game} encounter. Name one that is.",
            game=state.game.id,
        ) from None
    _require_capacity(state, len(origin.units))
    if command.with_rules:
        settings.inherit_rules(context, origin)
    name_allocator, sides = NameAllocator(unit.name for unit in state.units), SideResolver(state)
    previous_order = state.units.copy()
    names_by_id = {unit.id: unit.name for unit in state.units}
    origin_names = {
        survivor.name: name_allocator.allocate_name(survivor.name, False) for survivor in origin.units
    }
    # A cause names a unit of its own encounter, which is not the unit of that name in the other.
    origin_ids = snapshot.read_roster(origin_snapshot).unit_ids
    _detach_causes(origin.units, {*names_by_id.values(), *origin_names.values()} - origin_ids.keys())
    _detach_causes(state.units, set(origin_names.values()))
    _rename_causes(origin.units, origin_names)
    side_sizes = Counter(survivor.side for survivor in origin.units)
    for survivor in origin.units:
        if survivor.id in names_by_id:
            raise Refusal(
                "unit_present",
                "{unit} is here already, as {name}. Remove it first to bring it again.",
                unit=survivor.name,
                name=names_by_id[survivor.id],
            )
        unit = state.game.create_unit(origin_names[survivor.name], survivor.base_sheet)
        unit.load_state(survivor.dump_state())
        has_default_side = survivor.side == survivor.name and side_sizes[survivor.side] == 1
        unit.side = sides.join_default_side(unit.name) if has_default_side else sides.join_side(unit.side)
        unit.id, unit.initiative, unit.position = survivor.id, None, 0
        unit.set_turn_state(DEFAULT_TURN_STATE)
        unit.shift_timers(state.round - origin.round)
        _append_unit(context, unit)
        names_by_id[unit.id] = unit.name
        if survivor.side == origin.party:
            state.sides = party.inherit_party(state.sides, origin.sides, unit.side)
    _place_new_units(context, previous_order, None)


def rename_unit(context: RuleContext, command: RenameUnitCommand) -> None:
    state = context.state
    unit = state.find_unit(command.target, Unit)
    previous_name, name = unit.name, command.name
    if name == previous_name:
        raise Refusal(
            "name_unchanged", "{unit} has that name already. Choose another name.", unit=previous_name
        )
    if any(other is not unit and normalize_name(other.name) == normalize_name(name) for other in state.units):
        raise Refusal(
            "name_taken", "The name {name:quote} belongs to another unit. Choose another name.", name=name
        )
    unit.name = name
    _detach_causes(state.units, {name})
    _rename_causes(state.units, {previous_name: name})
    _rename_house_rules(state, unit, previous_name)
    if previous_name in state.real_dice:
        is_side = previous_name in state.sides.names
        dice_owners = [
            dice_owner
            for dice_owner in state.real_dice
            if dice_owner != name and (dice_owner != previous_name or is_side)
        ]
        state.real_dice = dice_owners if unit.side in dice_owners else [*dice_owners, name]
    context.log_message(message_templates.RENAMED, unit, previous=previous_name)


def _rename_causes(units: Iterable[Unit], new_names: Mapping[str, str]) -> None:
    for unit in units:
        if any(effect.cause.by in new_names for effect in unit.effects):
            causes = [
                replace(old_effect.cause, by=new_names.get(old_effect.cause.by, old_effect.cause.by))
                for old_effect in unit.effects
            ]
            unit.set_effects(
                tuple(
                    replace(old_effect, cause=cause)
                    for old_effect, cause in zip(unit.effects, causes, strict=True)
                )
            )


def _detach_causes(units: Iterable[Unit], reused_names: Iterable[str]) -> None:
    """Rename effect causes in `reused_names`, so that they are not attributed to new units of those names."""
    _rename_causes(units, {name: f"the former {name}" for name in reused_names})


def _rename_house_rules(state: EncounterState, unit: Unit, previous_name: str) -> None:
    """Move the house tables of `previous_name` to `unit.name`; copy them if a sheet has `previous_name`."""
    tables_by_name = dict(state.house.units)
    sheet_names = {normalize_name(other.base_sheet.name) for other in state.units}
    key = next((key for key in tables_by_name if normalize_name(key) == normalize_name(previous_name)), None)
    if key is not None and normalize_name(key) not in (
        normalize_name(unit.base_sheet.name),
        normalize_name(unit.name),
    ):
        tables = tables_by_name[key] if normalize_name(key) in sheet_names else tables_by_name.pop(key)
        new_key = next(
            (key for key in tables_by_name if normalize_name(key) == normalize_name(unit.name)), unit.name
        )
        if normalize_name(new_key) in sheet_names:
            raise Refusal(
                "house_rules_name_conflict",
                "{unit} has house rules of its own, and under the name {name:quote} they would "
                "apply to every unit of that sheet. Choose another name.",
                unit=previous_name,
                name=unit.name,
            )
        tables_by_name[new_key] = tables_by_name.get(new_key, {}) | tables
        state.house = replace(state.house, units=tables_by_name)
    state.table_cache.clear()
    state.get_tables(unit)  # validates the tables that apply under the new name


def _require_capacity(state: EncounterState, added_count: int) -> None:
    if len(state.units) + added_count > MAX_UNIT_COUNT:
        raise Refusal(
            "too_many_units",
            "An encounter holds at most {maximum:,} units. Add fewer.",
            maximum=MAX_UNIT_COUNT,
        )


def _append_unit(context: RuleContext, unit: Unit) -> None:
    unit.id = unit.id or generate_id()
    unit.actions_left = unit.actions_per_round
    context.state.units.append(unit)
    _emit_unit_joined(context, unit)


def _emit_unit_joined(context: RuleContext, unit: Unit) -> None:
    if unit.base_sheet.tables or context.state.house.units:
        context.state.get_tables(unit)  # validates the unit's own tables
    context.emit_event(UnitJoined(unit.side, unit=unit.name))


def _place_new_units(context: RuleContext, previous_order: list[Unit], score: int | None) -> None:
    """Move the units that were appended after `previous_order` to their positions in the turn order."""
    state = context.state
    new_units, state.units = state.units[len(previous_order) :], previous_order
    context.begin_event_group()
    turn_order.add_to_turn_order(context, new_units, score)
    if turns.has_turn_order(state):
        emit_initiative(context, new_units)
    context.end_event_group()


def remove_unit(context: RuleContext, command: RemoveUnitCommand) -> None:
    unit = context.state.find_unit(command.target, Unit)
    context.emit_event(UnitRemoved(unit=unit.name))
    has_turn = unit is context.state.units[context.state.turn]
    turn_order.remove_from_turn_order(context, unit)
    if has_turn:
        emit_turn_began(context)
