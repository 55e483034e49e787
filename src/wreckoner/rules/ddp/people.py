"""This game's callbacks for escaping, boarding and healing (H2, H3). A unit has one occupant, at index 0."""

from msgspec.structs import replace

from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import PointsRestored
from wreckoner.engine.game import PeopleRules
from wreckoner.engine.unit import OPERATIONAL
from wreckoner.errors import Refusal
from wreckoner.rules.ddp import effect_types
from wreckoner.rules.ddp.sheet import MachineSheet, Section, Weapon
from wreckoner.rules.ddp.stats import get_equipment_percent
from wreckoner.rules.ddp.unit import Machine, replace_sheet_pilot
from wreckoner.validation.name_matching import normalize_name

PERSON_POUNDS = 170
PERSON_TOP_SPEED_MPH = 12
EJECTION_SEAT_NAMES = ("ejection seat", "ejector seat")


def get_hit_points(unit: Machine, index: int) -> tuple[int, int]:
    return unit.get_pilot_hit_points(), unit.get_pilot().hp


def set_hit_points(context: RuleContext, unit: Machine, index: int, hp: int) -> None:
    if not unit.is_person:
        unit.pilot_hp = hp
        return
    _require_alive(unit)
    body = unit.section_tree.body
    if (healed_points := hp - unit.get_body_points()) > 0:
        _heal_limbs(context, unit, healed_points, body.max_points - unit.get_body_points())
    unit.section_points[body.index] = hp
    unit.pilot_hp = unit.sheet.pilot.hp


def _require_alive(person: Machine) -> None:
    if person.has_effect(effect_types.KILLED):
        raise Refusal(
            "person_dead",
            "{unit} is dead. If that is wrong, restore the head's points with {set:command}.",
            unit=person.name,
        )


def _heal_limbs(context: RuleContext, person: Machine, healed_points: int, missing_points: int) -> None:
    """Heal `healed_points / missing_points` of the damage to each remaining section other than the body."""
    for section in person.section_tree.sections:
        points = person.section_points[section.index]
        amount = (section.max_points - points) * healed_points // missing_points
        if points and amount and section.kind not in ("body", "equipment"):
            person.section_points[section.index] = points + amount
            context.emit_event(PointsRestored(amount, points + amount, section.name, unit=person.name))


def create_person_sheet(machine: Machine, index: int, previous_sheet: MachineSheet | None) -> MachineSheet:
    _require_pilot_seat(machine)
    pilot = machine.sheet.pilot
    if previous_sheet is not None:
        return replace_sheet_pilot(previous_sheet, pilot)
    return MachineSheet(
        name=pilot.name,
        scale="dap",
        lbs=PERSON_POUNDS,
        top_speed_mph=PERSON_TOP_SPEED_MPH,
        self_controlled=True,
        feels_pain=True,
        pilot=pilot,
        sections=[Section("body", "body", pilot.hp)],
        weapons=[Weapon("sidearm", pilot.sidearm)] if pilot.sidearm else [],
    )


def _require_pilot_seat(machine: Machine) -> None:
    if machine.sheet.self_controlled:
        raise Refusal(
            "no_pilot_seat",
            "{unit} is self-controlled and has no pilot's seat. Name a piloted machine.",
            unit=machine.name,
        )


def leave_machine(context: RuleContext, machine: Machine, index: int, person: Machine) -> None:
    """H2: refuse if `machine` is operational and its ejection seat is offline or destroyed."""
    for section in machine.section_tree.sections:
        is_seat = normalize_name(section.name) in EJECTION_SEAT_NAMES
        is_inoperable = is_seat and not get_equipment_percent(machine, section)
        if is_inoperable and machine.get_operational_state() == OPERATIONAL:
            raise Refusal(
                "ejection_seat_broken",
                "{unit}'s {seat} does not work. Restore it with {repair:command} or {refit:command}.",
                unit=machine.name,
                seat=section.name,
            )
    person.actions_left = min(person.actions_left, machine.actions_left)
    machine.speed = 0


def enter_machine(context: RuleContext, machine: Machine, person: Machine) -> int:
    _require_pilot_seat(machine)
    _require_alive(person)
    if not machine.is_vacant:
        raise Refusal(
            "seat_taken",
            "{pilot} is in {unit}'s only seat. Use {escape:command} first.",
            pilot=machine.sheet.pilot.name,
            unit=machine.name,
        )
    machine.replace_pilot(replace(person.get_pilot(), name=person.name))
    machine.actions_left = min(machine.actions_left, person.actions_left)
    return 0


PEOPLE_RULES: PeopleRules[RuleContext, Machine, MachineSheet] = PeopleRules(
    get_hit_points=get_hit_points,
    set_hit_points=set_hit_points,
    create_person_sheet=create_person_sheet,
    leave_machine=leave_machine,
    enter_machine=enter_machine,
)
