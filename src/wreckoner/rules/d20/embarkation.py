"""The d20 rules for exiting and boarding a unit (H2), and for launching a carried craft (D36)."""

from collections.abc import Callable

from msgspec.structs import replace

from wreckoner.engine import people, resources
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import FieldChanged
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal
from wreckoner.rules.d20 import effect_types, flooding, occupants
from wreckoner.rules.d20.categories import STATIONARY
from wreckoner.rules.d20.sheet import MAX_OCCUPANT_COUNT, Cargo, MechaSheet, Person
from wreckoner.rules.d20.unit import PILOT, Mecha
from wreckoner.validation.name_matching import normalize_name, resolve_name
from wreckoner.validation.structs import validate_change


def get_occupant_hit_points(mecha: Mecha, occupant_index: int) -> tuple[int, int]:
    return mecha.occupant_hp[occupant_index], mecha.occupants[occupant_index].hp


def set_occupant_hit_points(context: RuleContext, mecha: Mecha, occupant_index: int, hp: int) -> None:
    mecha.set_occupant_hp(occupant_index, hp)


def create_person_sheet(machine: Mecha, occupant_index: int, previous_sheet: MechaSheet | None) -> MechaSheet:
    """Return the sheet of a dismounted occupant, with the equipment from `previous_sheet`."""
    person = machine.occupants[occupant_index]
    sheet = previous_sheet or MechaSheet(name=person.name, kind="person", hp=person.hp)
    return replace(sheet, hp=person.hp, pilot=person)


def leave_machine(context: RuleContext, machine: Mecha, occupant_index: int, person: Mecha) -> None:
    """Release an occupant from `machine`, unless `machine` is airborne and its ejection seat is disabled."""
    if seat_name := machine.find_failed_ejection_seat():
        raise Refusal(
            "ejection_seat_out",
            "{unit} is in flight, and its {seat} is knocked out. Land it, or clear that effect.",
            unit=machine.name,
            seat=seat_name,
        )
    occupants.release_occupant(context, machine, machine.occupants[occupant_index].name)
    person.terrain = (
        "water" if flooding.is_afloat(machine) else "space" if machine.terrain == "space" else "ground"
    )
    person.speed = STATIONARY
    if occupant_index == PILOT:
        person.vitality = machine.vitality


def enter_machine(context: RuleContext, machine: Mecha, person: Mecha) -> int:
    """Add `person` to the sheet of `machine`, and return the occupant index.

    A former occupant is assigned their previous index. Any other person becomes the pilot if the current
    pilot is incapacitated or not aboard, and otherwise a passenger.
    """
    if machine.stats.is_sinking:
        raise Refusal("board_sunken", "{unit} has sunk. Use {raise:command} first.", unit=machine.name)
    occupants.release_occupant(context, person, person.occupants[PILOT].name)
    occupant = replace(person.occupants[PILOT], name=person.name)
    occupant_ids = [record.id for record in people.list_occupant_records(machine)]
    if person.id in occupant_ids:
        occupant_index = occupant_ids.index(person.id)
        machine.set_occupant(occupant_index, replace(occupant, name=machine.occupants[occupant_index].name))
    elif machine.is_suit and not machine.stats.is_abandoned:
        raise Refusal(
            "suit_occupied",
            "{wearer} is wearing {unit}. Take them out with {escape:command} first.",
            wearer=machine.sheet.pilot.name,
            unit=machine.name,
        )
    elif machine.has_pilot():
        occupant_index = _add_passenger(machine, occupant, person.hp)
    else:
        occupant_index = PILOT
        displaced_pilot, is_aboard = machine.sheet.pilot, not machine.stats.is_abandoned
        replace_pilot(context, machine, occupant)
        if is_aboard:
            _add_passenger(machine, displaced_pilot, 0)
    if occupant_index == PILOT:
        machine.vitality = person.vitality
    return occupant_index


def _add_passenger(machine: Mecha, passenger: Person, hp: int) -> int:
    """Append `passenger` to the sheet of `machine`, and return their occupant index."""
    if len(machine.sheet.passengers) >= MAX_OCCUPANT_COUNT:
        raise Refusal(
            "too_many_passengers",
            "{unit} has the maximum of {maximum} passengers. Board another unit.",
            unit=machine.name,
            maximum=MAX_OCCUPANT_COUNT,
        )
    sheet = replace(machine.sheet, passengers=[*machine.sheet.passengers, passenger])
    validate_change(machine.sheet, sheet)
    machine.occupant_hp.append(hp)
    machine.replace_sheet(sheet)
    return len(machine.occupants) - 1


def replace_pilot(context: RuleContext, machine: Mecha, pilot: Person) -> None:
    """Replace the pilot on the sheet of `machine` with `pilot`. The caller must set the pilot's HP."""
    sheet, previous_name = machine.sheet.replace_occupant(PILOT, pilot), machine.sheet.pilot.name
    validate_change(machine.sheet, sheet)
    context.emit_event(FieldChanged("pilot", previous_name, pilot.name, unit=machine.name))
    occupants.release_occupant(context, machine, previous_name)
    machine.replace_sheet(sheet)
    machine.reserve_name(previous_name, machine.get_part_names("person"))


def release_craft(
    context: RuleContext, carrier: Mecha, input_text: str, create_unit: Callable[[MechaSheet], Mecha]
) -> None:
    """Create a unit from the craft `input_text` of `carrier`, preserving its cargo damage (D36)."""
    name = resolve_name(input_text, carrier.get_part_names("craft"), "craft", f" on {carrier.name}")
    index = carrier.get_part_names("cargo").index(name)
    item = carrier.sheet.cargo[index]
    if not carrier.is_cargo_working(index):
        has_launched = carrier.has_effect(effect_types.CRAFT_LAUNCHED, name)
        raise Refusal(
            "craft_unavailable",
            "{unit}'s {craft} {reason}. Launch another craft, or replace it with {refit:command}.",
            unit=carrier.name,
            craft=name,
            reason="has launched already" if has_launched else "does not work",
        )
    sheet = item.decode_sheet() or _find_named_sheet(context.state, carrier, item)
    context.apply_effect(carrier, effect_types.CRAFT_LAUNCHED, name)
    craft = create_unit(sheet)
    craft.hp = max(1, sheet.hp - (item.hp - carrier.cargo_hp[index]))
    if craft.is_person:
        craft.set_occupant_hp(PILOT, craft.hp)
    if carrier.terrain == "space":
        craft.terrain, craft.altitude_ft = "space", 0


def _find_named_sheet(state: EncounterState, carrier: Mecha, item: Cargo) -> MechaSheet:
    """Return the sheet of the unit or sample whose name is `item.sheet`, falling back to `item.name`."""
    sheets = {**resources.load_samples(state.game), **{unit.name: unit.base_sheet for unit in state.units}}
    sheets_by_key = {normalize_name(name): sheet for name, sheet in sheets.items()}
    sheet = sheets_by_key.get(normalize_name(item.sheet or item.name))
    if not isinstance(sheet, MechaSheet):
        raise Refusal(
            "craft_without_sheet",
            "No sample or unit is called {name:quote}, so {unit}'s {craft} has no sheet to launch with. "
            "Give its cargo entry a sheet, or add the craft with {add:command}.",
            name=item.sheet or item.name,
            unit=carrier.name,
            craft=item.name,
        )
    return replace(sheet, name=item.name)
