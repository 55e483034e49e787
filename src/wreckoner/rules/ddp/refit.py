"""The `refit` command: replacement of the pilot, or of a damaged section or weapon."""

from msgspec.structs import replace

from wreckoner.engine import people
from wreckoner.engine.actions import require_not_destroyed
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import FieldChanged, PointsRestored
from wreckoner.errors import Refusal
from wreckoner.rules.ddp.commands import RefitCommand
from wreckoner.rules.ddp.repair import EFFECT_TYPES, get_effect_location
from wreckoner.rules.ddp.section_tree import SectionNode
from wreckoner.rules.ddp.unit import Machine
from wreckoner.validation.name_matching import resolve_name


def refit_unit(context: RuleContext, command: RefitCommand) -> None:
    machine = context.state.find_unit(command.target, Machine)
    if not (command.replace or command.pilot):
        raise Refusal(
            "nothing_to_refit", "There is nothing to refit. Give {pilot:field}, or a part to {replace:field}."
        )
    if command.replace:
        replace_part(
            context,
            machine,
            resolve_name(command.replace, machine.get_part_names("part"), "part", f" on {machine.name}"),
        )
    if command.pilot:
        context.emit_event(
            FieldChanged("pilot", machine.sheet.pilot.name, command.pilot.name, unit=machine.name)
        )
        machine.reserve_name(machine.sheet.pilot.name, [command.pilot.name])
        if machine.is_person:  # the body keeps its points, which are a person's hit points
            machine.replace_pilot(replace(command.pilot, hp=machine.get_pilot().hp))
        else:
            people.register_new_occupant(context, machine, 0, command.pilot.name)
            machine.replace_pilot(command.pilot)
            machine.pilot_hp = command.pilot.hp


def replace_part(context: RuleContext, machine: Machine, name: str) -> None:
    require_not_destroyed(machine, "refitted")
    section = machine.section_tree.sections_by_name.get(name)
    sections: list[SectionNode] = [] if section is None else section.get_subtree()
    parent_section = (
        machine.section_tree.weapon_sections[machine.get_part_names("weapon").index(name)]
        if section is None
        else section.parent
    )
    if parent_section is not None and not machine.section_points[parent_section.index]:
        raise Refusal(
            "parent_section_destroyed",
            "{unit}'s {part} is on its {section}, which is destroyed. Replace that section.",
            unit=machine.name,
            part=name,
            section=parent_section.name,
        )
    weapons = [weapon for node in sections for weapon in node.weapons]
    if name in machine.get_part_names("weapon"):
        weapons.append(name)
    locations = {*((False, node.name) for node in sections), *((True, weapon) for weapon in weapons)}
    part_effects = [
        candidate
        for candidate in machine.effects
        if candidate.kind in EFFECT_TYPES and get_effect_location(candidate) in locations
    ]
    damaged_sections = [node for node in sections if machine.section_points[node.index] < node.max_points]
    if not part_effects and not damaged_sections:
        raise Refusal(
            "part_not_damaged",
            "{unit}'s {part} is not damaged. Name a damaged part.",
            unit=machine.name,
            part=name,
        )
    for node in damaged_sections:
        context.emit_event(
            PointsRestored(
                node.max_points - machine.section_points[node.index],
                node.max_points,
                node.name,
                unit=machine.name,
            )
        )
        machine.section_points[node.index] = node.max_points
    for effect in part_effects:
        context.remove_effect(machine, effect, "replaced")
