"""Pilot hit points, and the rules for exiting and boarding a machine (H2, H3, S2)."""

from typing import Final

from msgspec.structs import replace

from wreckoner.engine import people
from wreckoner.engine.context import RuleContext
from wreckoner.engine.game import PeopleRules
from wreckoner.errors import Refusal
from wreckoner.rules.swn import effect_types, rulings
from wreckoner.rules.swn.sheet import MechSheet, Pilot, Weapon
from wreckoner.rules.swn.unit import Mech
from wreckoner.validation.fields import MAX_NAME_LENGTH
from wreckoner.validation.structs import validate_change

UNARMED_ATTACK: Final = Weapon("unarmed", "1d2", melee=True)
UNDERSUIT_AC_BONUS: Final = -2


def get_hit_points(mech: Mech, index: int) -> tuple[int, int]:
    return mech.get_pilot_hit_points(), mech.max_hp if mech.is_person else mech.sheet.pilot.hp


def set_hit_points(context: RuleContext, mech: Mech, index: int, hp: int) -> None:
    previous_state = mech.get_operational_state()
    mech.set_pilot_hit_points(hp)
    if mech.get_operational_state() != previous_state:
        context.emit_state_change(mech)


def create_person_sheet(machine: Mech, index: int, previous_sheet: MechSheet | None) -> MechSheet:
    """Return the dismounted pilot's sheet. Without a `previous_sheet`, `leave_machine` sets its AC."""
    pilot = machine.sheet.pilot
    sheet = previous_sheet or MechSheet(name=pilot.name, mech_class="person", ac=0, weapons=[UNARMED_ATTACK])
    return replace(sheet, hp=pilot.hp, base_hp=None, pilot=pilot)


def _transfer_suit(context: RuleContext, source: Mech, destination: Mech) -> None:
    """Transfer the pilot suit's SUIT_TORN effect and `exposed_rounds` from `source` to `destination`."""
    is_torn = source.has_effect(effect_types.SUIT_TORN)
    for unit in (source, destination):
        if unit.has_effect(effect_types.SUIT_TORN):
            unit.set_effects(tuple([e for e in unit.effects if e.kind != effect_types.SUIT_TORN.id]))
    if is_torn:
        context.apply_effect(destination, effect_types.SUIT_TORN)
    destination.exposed_rounds, source.exposed_rounds = source.exposed_rounds, 0


def leave_machine(context: RuleContext, machine: Mech, index: int, person: Mech) -> None:
    if not people.list_occupant_records(machine)[0].sheet:
        undersuit_bonus = UNDERSUIT_AC_BONUS if person.sheet.pilot.is_wearing("armored undersuit") else 0
        ac = int(context.state.get_ruling(rulings.FOOT_AC)) + undersuit_bonus
        person.replace_sheet(replace(person.sheet, ac=ac))
    _transfer_suit(context, machine, person)


def require_changeable_pilot(machine: Mech, name: str) -> None:
    """Apply S2: raise `Refusal` if the person `name` would replace the pilot of a custom-fitted suit."""
    if machine.is_suit:
        raise Refusal(
            "suit_fitted",
            "{unit} is a suit, fitted to one pilot (S2). Put {person} in a larger mech.",
            unit=machine.name,
            person=name,
        )


def install_pilot(machine: Mech, pilot: Pilot) -> None:
    """Store `pilot` on the sheet of `machine` at full HP. Raise `Refusal` for incompatible clothing (S5)."""
    sheet = replace(machine.sheet, pilot=pilot)
    validate_change(machine.sheet, sheet)
    machine.reserve_name(machine.sheet.pilot.name, [pilot.name])
    machine.replace_sheet(sheet)
    machine.pilot_hp, machine.exposed_rounds = pilot.hp, 0


def enter_machine(context: RuleContext, machine: Mech, person: Mech) -> int:
    record = people.list_occupant_records(machine)[0]
    if record.id != person.id:
        require_changeable_pilot(machine, person.name)
    if not machine.stats.is_abandoned:
        raise Refusal(
            "cockpit_occupied",
            "{pilot} is in the cockpit of {unit}. Use {escape:command} on {unit} first.",
            pilot=record.name,
            unit=machine.name,
        )
    name = record.name if record.id == person.id else person.name[:MAX_NAME_LENGTH]
    install_pilot(machine, replace(person.sheet.pilot, name=name, hp=person.max_hp))
    _transfer_suit(context, person, machine)
    return 0


PEOPLE_RULES: Final[PeopleRules[RuleContext, Mech, MechSheet]] = PeopleRules(
    get_hit_points=get_hit_points,
    set_hit_points=set_hit_points,
    create_person_sheet=create_person_sheet,
    leave_machine=leave_machine,
    enter_machine=enter_machine,
)
