"""Creates encounter variants that differ in one parameter: a ruling, a sheet field or the enemy count."""

from itertools import cycle
from statistics import fmean
from typing import Any

import msgspec

from wreckoner.analysis.source import restore_source_state
from wreckoner.encounter.commands import AddUnitsCommand
from wreckoner.encounter.handlers import roster, settings
from wreckoner.encounter.storage import snapshot
from wreckoner.encounter.storage.snapshot import Snapshot
from wreckoner.engine import deployment, resources
from wreckoner.engine.context import RuleContext
from wreckoner.engine.rulings import Ruling, find_ruling
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.state import EncounterState
from wreckoner.engine.timers import reindex_timers
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import get_column, get_row
from wreckoner.validation import scalars
from wreckoner.validation.fields import unwrap_type
from wreckoner.validation.name_matching import normalize_name, resolve_name, suggest_name
from wreckoner.validation.structs import get_fields_by_key, parse_struct


def find_snapshot_ruling(base_snapshot: Snapshot, input_text: str) -> Ruling:
    return find_ruling(restore_source_state(base_snapshot).game.rulings, input_text)


def create_ruling_variant(base_snapshot: Snapshot, ruling: str, value: object) -> Snapshot:
    state = restore_source_state(base_snapshot)
    settings.apply_house_rules(RuleContext(state), state.house, {ruling: value})
    return snapshot.create_snapshot(state)


def _find_units(state: EncounterState, input_text: str) -> list[Unit]:
    """Return all units with the sheet name `input_text`, or else the single unit with that name."""
    sheet_names = dict.fromkeys(unit.base_sheet.name for unit in state.units)
    if copies := [
        name for name in sheet_names if normalize_name(name).startswith(normalize_name(input_text))
    ]:
        name = resolve_name(input_text, copies, "unit")
        return [unit for unit in state.units if unit.base_sheet.name == name]
    return [state.find_unit(input_text, Unit)]


def create_field_variant(base_snapshot: Snapshot, path: str, value: object) -> Snapshot:
    """Return a snapshot with `value` at `path`, such as `Raider.armor` or `Raider.weapons.laser.damage`."""
    state = restore_source_state(base_snapshot)
    names = [name for unit in state.units for name in (unit.name, unit.base_sheet.name)]
    prefix_matches = [name for name in names if path.casefold().startswith(f"{name.casefold()}.")]
    unit_name = max(prefix_matches, key=len) if prefix_matches else path.partition(".")[0]
    if not unit_name or not path[len(unit_name) + 1 :]:
        raise Refusal(
            "invalid_field_path",
            "{path:quote} is not UNIT.FIELD. Join them with a dot, as in Raider.armor.",
            path=path,
        )
    for old_unit in _find_units(state, unit_name):
        raw = _replace_at_path(
            msgspec.to_builtins(old_unit.base_sheet),
            state.game.sheet_type,
            path[len(unit_name) + 1 :].split("."),
            value,
        )
        new_unit = state.game.create_unit(old_unit.name, parse_struct(state.game.sheet_type, raw))
        unit_states = [
            unit.dump_state()
            for unit in (old_unit, state.game.create_unit(old_unit.name, old_unit.base_sheet), new_unit)
        ]
        new_unit.load_state(
            type(unit_states[0])(**_transfer_damage(*map(msgspec.structs.asdict, unit_states)))
        )
        new_unit.id = old_unit.id
        if not old_unit.is_incapacitated():  # extra hit points must not reactivate a wreck
            state.units[state.units.index(old_unit)] = new_unit
    return snapshot.create_snapshot(state)


def _replace_at_path(raw: Any, struct: type | None, segments: list[str], value: object) -> Any:
    """Return `raw` with `value` at the path `segments`. A list item is addressed by its name."""
    if not segments:
        return value
    segment, *remaining_segments = segments
    if isinstance(raw, list):
        names = [item.get("name", "") if isinstance(item, dict) else "" for item in raw]
        item_index = names.index(resolve_name(segment, [name for name in names if name], "part"))
        return [
            _replace_at_path(item, struct, remaining_segments, value) if i == item_index else item
            for i, item in enumerate(raw)
        ]
    if not isinstance(raw, dict):
        raise Refusal(
            "field_path_too_long",
            "There is no field {name:quote} inside a plain value. End the path before it.",
            name=segment,
        )
    if struct is None:
        key = next(
            (key for key in raw if scalars.normalize_key(key) == scalars.normalize_key(segment)), segment
        )
        return {**raw, key: _replace_at_path(raw.get(key, {}), None, remaining_segments, value)}
    field = get_fields_by_key(struct).get(scalars.normalize_key(segment))
    if field is None:
        keys = dict.fromkeys(candidate.key for candidate in get_fields_by_key(struct).values())
        raise Refusal(
            "unknown_sheet_field",
            "The sheet has no field {name:quote} there. {suggestion}",
            name=segment,
            suggestion=suggest_name(segment, keys),
        )
    nested_struct = getattr(unwrap_type(getattr(field.type, "item_type", field.type)), "cls", None)
    return {
        **raw,
        field.key: _replace_at_path(
            raw.get(field.key, msgspec.to_builtins(field.default)), nested_struct, remaining_segments, value
        ),
    }


def _transfer_damage(current: Any, old_baseline: Any, new_baseline: Any) -> Any:
    """Return `new_baseline` reduced by the difference between `old_baseline` and `current`."""
    if current == old_baseline:
        return new_baseline
    if old_baseline == new_baseline:
        return current
    if isinstance(current, dict):
        return {key: _transfer_damage(current[key], old_baseline[key], new_baseline[key]) for key in current}
    if isinstance(current, list):
        return (
            list(map(_transfer_damage, current, old_baseline, new_baseline, strict=False))
            if len(old_baseline) == len(new_baseline)
            else new_baseline
        )
    if type(current) is int and type(old_baseline) is int:
        return (
            new_baseline
            if new_baseline < 0 or old_baseline < 0
            else max(min(current, 0), new_baseline - (old_baseline - current))
        )
    return current


def _choose_default_side(state: EncounterState, sheet_name: str, allow_party: bool) -> str:
    """Return the enemy side that has units with `sheet_name`, otherwise the only enemy side."""
    copies = [unit for unit in state.units if unit.base_sheet.name == sheet_name]
    enemies = [unit for unit in state.units if unit.side != state.party]
    enemy_copies = [unit for unit in copies if unit.side != state.party]
    if allow_party and copies and not enemy_copies:
        return copies[0].side
    candidates = enemy_copies or [unit for unit in enemies if not unit.is_incapacitated()] or enemies
    sides = list(dict.fromkeys(unit.side for unit in candidates))
    if len(sides) > 1:
        raise Refusal(
            "ambiguous_side",
            "{sheet} could be on several sides: {sides:list}. Name one with {side:field}.",
            sheet=sheet_name,
            sides=sides,
        )
    if sides:
        return sides[0]
    return next(
        side
        for side in (sheet_name, "Enemies", "Opponents")
        if normalize_name(side) != normalize_name(state.party)
    )


def _place_new_units(state: EncounterState, new_units: list[Unit], original_units: list[Unit]) -> None:
    """Position `new_units` next to same-side `original_units` round-robin, or else on the far map edge."""
    placed_units = [unit for unit in original_units if unit.position]
    if state.battle_map is None or not placed_units:
        return
    context, grid = RuleContext(state), state.battle_map.grid
    friends = [unit for unit in placed_units if unit.side == new_units[0].side]
    if anchors := [unit for unit in friends if not unit.is_incapacitated()] or friends:
        for unit, anchor in zip(new_units, cycle(anchors)):
            deployment.place_unit_near_hex(context, unit, anchor.position, anchor.facing)
        return
    column = fmean(get_column(unit.position) for unit in placed_units)
    row = fmean(get_row(unit.position) for unit in placed_units)
    distances: dict[deployment.Edge, float] = {
        "north": row - 1,
        "east": grid.column_count - column,
        "south": grid.row_count - row,
        "west": column - 1,
    }
    deployment.deploy_units(context, new_units, max(distances, key=distances.__getitem__))


class EnemyVariants:
    """Variants with different numbers of `enemy`: a unit in the encounter, a sample or a sheet.

    With `allow_party`, a sheet that only the party has is varied on the party's side.
    """

    def __init__(
        self, base_snapshot: Snapshot, enemy: Sheet | str, side: str = "", allow_party: bool = True
    ) -> None:
        state = restore_source_state(base_snapshot)
        self.base_snapshot, self.party = base_snapshot, state.party
        if isinstance(enemy, str):
            sheets_by_name = dict(resources.load_samples(state.game))
            sheets_by_name |= {
                name: unit.base_sheet for unit in state.units for name in (unit.name, unit.base_sheet.name)
            }
            sheet_names = [name for name, sheet in sheets_by_name.items() if name == sheet.name]
            is_sheet_name = any(
                normalize_name(name).startswith(normalize_name(enemy)) for name in sheet_names
            )
            enemy = sheets_by_name[
                resolve_name(enemy, sheet_names if is_sheet_name else sheets_by_name, "unit or sample")
            ]
        self.sheet = roster.resolve_sheet(state.game, enemy)
        if not allow_party and all(
            unit.is_incapacitated() for unit in state.units if unit.side == self.party
        ):
            raise Refusal(
                "party_inactive", "The party has no unit that can fight. Add one, or change the party."
            )
        side = side or _choose_default_side(state, self.sheet.name, allow_party)
        self.side = next(
            (unit.side for unit in state.units if normalize_name(unit.side) == normalize_name(side)), side
        )
        if self.side == self.party and not allow_party:
            raise Refusal(
                "enemy_on_party_side",
                "{name} is the party's side. Name another side, or change the party.",
                name=self.side,
            )

    def create_count_variant(self, count: int) -> Snapshot:
        """Return a snapshot with exactly `count` copies on the side, keeping existing copies first."""
        state = restore_source_state(self.base_snapshot)
        copies = [
            unit for unit in state.units if (unit.base_sheet.name, unit.side) == (self.sheet.name, self.side)
        ]
        copies.sort(key=lambda unit: unit.is_incapacitated())
        retained_units = [
            unit for unit in copies if not unit.is_incapacitated() and unit.base_sheet == self.sheet
        ][:count]
        previous_order = state.units
        state.units = [unit for unit in state.units if unit not in copies or unit in retained_units]
        reindex_timers(state, previous_order)
        for unit in state.units:
            unit.initiative = None  # every count rolls its own turn order
        state.turn = 0
        if count > len(retained_units):
            add_fields = {"sheets": [self.sheet], "side": self.side, "count": count - len(retained_units)}
            roster.add_units(RuleContext(state), parse_struct(AddUnitsCommand, add_fields))
            _place_new_units(
                state, [unit for unit in state.units if unit not in previous_order], previous_order
            )
        return snapshot.create_snapshot(state)
