"""Operations on one unit that several commands share."""

import math
from typing import Any, NamedTuple

from msgspec.structs import replace

from wreckoner.campaign.reports import Availability
from wreckoner.encounter.carryover import has_seats
from wreckoner.engine import people
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import ESCAPED, LOST_ACTION, Effect
from wreckoner.engine.game import Game
from wreckoner.engine.sheet import Sheet, UnitState
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import Gauge, UnitStatus
from wreckoner.engine.unit import DESTROYED, OPERATIONAL, Unit

# The fields of `UnitState` that outlast a fight. The others, such as the position, return to their defaults.
PERSISTENT_FIELDS = ("side", "hidden", "revealed", "effects", "last_effect", "links", "former_names")
AMMO_SUFFIX = " ammo"
DEFECT_STRENGTH_FACTOR = 0.95  # for each lasting effect and each empty magazine


class Occupant(NamedTuple):
    index_on_sheet: int
    name: str
    hp: int
    max_hp: int


class Magazine(NamedTuple):
    weapon_index: int
    weapon: str
    shots: int
    capacity: int
    item_name: str  # of its ammunition in the stores


def get_occupants(game: Game, unit: Unit) -> dict[str, Occupant]:
    """Return the occupants of `unit` by id. If `unit` is a person, that person is the only occupant."""
    return {
        record.id: Occupant(
            index, unit.name if unit.is_person else record.name, *game.people.get_hit_points(unit, index)
        )
        for index, record in enumerate(people.list_occupant_records(unit))
        if people.is_aboard(unit, record.name)
    }


def is_dead(unit: Unit) -> bool:
    return unit.is_person and unit.get_pilot_hit_points() <= 0


def get_base_name(unit: Unit, part_name: str) -> str:
    """Return `laser` for `laser 2` if `unit` has both, since a copy uses the same spares and ammunition."""
    base_name, _, number = part_name.rpartition(" ")
    return base_name if number.isdecimal() and base_name in unit.get_part_names("part") else part_name


def list_magazines(game: Game, unit: Unit) -> list[Magazine]:
    """Return the weapons that have limited ammunition."""
    counts, weapons = game.workshop.get_ammo(unit), get_sheet_parts(game, unit.base_sheet, "weapon")
    return [
        Magazine(
            index, weapon.name, counts[index], weapon.ammo, get_base_name(unit, weapon.name) + AMMO_SUFFIX
        )
        for index, weapon in enumerate(weapons)
        if weapon.ammo is not None and counts[index] >= 0
    ]


def get_sheet_parts(game: Game, sheet: Sheet, category: str) -> list[Any]:
    return list(getattr(sheet, game.workshop.part_fields[category]))


def get_availability(unit: Unit) -> Availability:
    state = unit.get_operational_state()
    if state != OPERATIONAL:
        return "destroyed" if state == DESTROYED else "disabled"
    return "no pilot" if unit.is_incapacitated() else "ready"


def rate_strength(state: EncounterState, unit: Unit) -> float:
    """Return the unit's fighting strength by Lanchester's square law, under which strengths add."""
    if unit.is_incapacitated():
        return 0
    rating = max(0, state.game.workshop.rate_strength(state, unit))
    spent_magazines = sum(1 - m.shots / m.capacity for m in list_magazines(state.game, unit) if m.capacity)
    defect_count = spent_magazines + sum(effect.kind != ESCAPED.id for effect in unit.effects)
    return math.sqrt(rating) * math.pow(DEFECT_STRENGTH_FACTOR, defect_count)


def convert_state(game: Game, unit: Unit, sheet: Sheet) -> UnitState:
    """Return the state of `unit` converted to `sheet`. Parts are matched by name; new parts are intact."""
    state, new_unit = unit.dump_state(), game.create_unit(unit.name, sheet)
    new_state = new_unit.dump_state()
    for field, part_type in game.workshop.indexed_fields.items():
        # A game may store an empty list while every value is the default.
        values = dict(zip(unit.get_part_names(part_type), getattr(state, field), strict=False))
        defaults = zip(new_unit.get_part_names(part_type), getattr(new_state, field), strict=False)
        setattr(state, field, [values.get(name, default) for name, default in defaults])
    return state


def create_unit_with_identity(game: Game, unit: Unit, sheet: Sheet, state: UnitState) -> Unit:
    """Return a unit built from `sheet` and `state`, with the id and the name of `unit`."""
    copy = game.create_unit(unit.name, sheet)
    copy.load_state(state)
    copy.id = unit.id
    return copy


def reset_unit(context: RuleContext, unit: Unit) -> Unit:
    """Return a copy of `unit` without encounter-scoped state, such as position, turn state and fire."""
    game, state, default_state = context.state.game, unit.dump_state(), UnitState()
    for field in UnitState.__struct_fields__:
        if field not in PERSISTENT_FIELDS:
            setattr(state, field, getattr(default_state, field))
    state.effects = tuple(e for e in state.effects if not e.actions and e.kind != LOST_ACTION.id)
    occupants = tuple(
        replace(record, round=1) if record.state else record for record in state.links.occupants
    )
    state.links = replace(state.links, origin_id="", occupants=occupants)
    copy = create_unit_with_identity(game, unit, unit.base_sheet, state)
    copy.shift_timers(0)  # also ends cool-downs
    game.workshop.reset_unit(context, copy)
    return copy


def list_gauges(game: Game, unit: Unit, status: UnitStatus) -> list[Gauge]:
    """Return the visible gauges in `status`, plus a gauge for each non-pilot occupant and each magazine."""
    crew = [person for person in get_occupants(game, unit).values() if person.index_on_sheet]
    return [
        *status.list_visible_gauges(),
        *(Gauge(person.name, person.hp, person.max_hp) for person in crew),
        *(Gauge(m.weapon + AMMO_SUFFIX, m.shots, m.capacity) for m in list_magazines(game, unit)),
    ]


def list_damage(game: Game, unit: Unit, status: UnitStatus) -> list[str]:
    """Return a label for each gauge of `unit` below its maximum, and for each effect."""
    return [
        *(f"{g.label} {g.value:,}/{g.full:,}" for g in list_gauges(game, unit, status) if g.value < g.full),
        *(effect.label for effect in unit.effects if effect.kind != ESCAPED.id),
    ]


def get_pilot_id(game: Game, unit: Unit) -> str:
    """Return the id of the person in the pilot's seat, or an empty string if there is no such person."""
    if unit.is_pilot_outside() or not has_seats(game, unit):
        return ""
    return people.list_occupant_records(unit)[0].id


def can_have_effect(game: Game, unit: Unit, effect: Effect) -> bool:
    """Return whether `effect.part` is empty or names a part of `unit`."""
    effect_type = game.effect_types.get(effect.kind)
    part_type = (effect_type.part_type if effect_type else "") or "part"
    return not effect.part or effect.part in unit.get_part_names(part_type)
