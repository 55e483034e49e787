"""Builds the status of a machine for the front ends."""

from math import gcd

import msgspec

from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.clock import format_count, format_duration
from wreckoner.engine.effects import Modifier
from wreckoner.engine.event_formatting import format_signed
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import (
    Condition,
    Gauge,
    Part,
    PersonStatus,
    StatDisplay,
    UnitStatus,
    WeaponStatus,
)
from wreckoner.engine.unit import DESTROYED
from wreckoner.rules.ddp import effect_types, life_support, repair, rulings, senses
from wreckoner.rules.ddp.section_tree import SectionNode
from wreckoner.rules.ddp.stats import FULL_PERCENT, WeaponStats, get_section_effects
from wreckoner.rules.ddp.unit import Machine

RECOVERY_DESCRIPTIONS = {
    effect_types.LIFE_SUPPORT_OFFLINE.id: "life support back",
    effect_types.SHUT_DOWN.id: "restarts",
    effect_types.IMMOBILIZED.id: "moves again",
    effect_types.PRONE.id: "stands up",
    effect_types.BLINDED.id: "sees again",
    effect_types.OFFLINE.id: "{part} back",
}
DISABLING_EFFECT_TYPES = (effect_types.OFFLINE, effect_types.LEG_FROZEN, effect_types.HAND_FROZEN)


class SectionStatus(msgspec.Struct):
    kind: str
    points: int
    max_points: int
    condition: Condition


class MachineStatus(UnitStatus, kw_only=True):
    scale: str
    sections: dict[str, SectionStatus]
    actions_left: int
    top_speed_mph: int
    speed: int
    power_output: int | None
    strike: int
    parry: int
    dodge: int
    form: str
    forms: list[str]


def build_status(state: EncounterState, machine: Machine) -> MachineStatus:
    sheet, stats, sections = machine.sheet, machine.stats, machine.section_tree.sections
    parts = [_build_part(machine, section) for section in sections]
    gauges = [
        Gauge(node.name, machine.section_points[node.index], node.max_points)
        for node in sorted(sections, key=lambda node: node.kind != "body")
    ]
    has_cockpit = bool(machine.section_tree.get_sections_of_type("cockpit"))
    if machine.has_pilot_hp and (has_cockpit or not sheet.self_controlled) and not machine.is_vacant:
        gauges.append(Gauge("Pilot", machine.pilot_hp, sheet.pilot.hp))
    bonuses = _collect_bonus_modifiers(state, machine)
    return MachineStatus(
        scale=machine.scale,
        sections={
            node.name: SectionStatus(
                node.kind, machine.section_points[node.index], node.max_points, parts[node.index].condition
            )
            for node in sections
        },
        actions_left=machine.actions_left,
        top_speed_mph=machine.get_top_speed(),
        speed=machine.speed,
        power_output=machine.get_power_output(),
        strike=sum_modifiers(bonuses["strike"]),
        parry=sum_modifiers(bonuses["parry"]),
        dodge=sum_modifiers(bonuses["dodge"]),
        form=machine.form,
        forms=machine.get_available_forms(),
        pilot=_build_pilot_status(machine),
        weapons={
            weapon_stats.name: _build_weapon_status(state, machine, weapon_stats)
            for weapon_stats in stats.weapons
        },
        summary=_format_summary(machine),
        shape=machine.get_shape(),
        parts=parts,
        gauges=gauges,
        figures=_build_stat_displays(machine, bonuses),
        forecasts=_list_forecasts(state, machine),
        repairs=repair.list_repair_jobs(state, machine),
    )


def _build_pilot_status(machine: Machine) -> PersonStatus:
    if machine.has_pilot_hp:
        return PersonStatus(machine.sheet.pilot.name, machine.pilot_hp, machine.sheet.pilot.hp)
    return PersonStatus(machine.name, machine.get_pilot_hit_points(), machine.get_pilot().hp)


def _format_summary(machine: Machine) -> str:
    sheet = machine.sheet
    weight = format_count(sheet.tons, "ton") if sheet.tons else f"{sheet.lbs:,} lb" if sheet.lbs else ""
    category = "person" if machine.is_person else "self-controlled" if sheet.self_controlled else ""
    words = (machine.scale.upper(), weight, category)
    return ", ".join(word for word in words if word)


def _collect_bonus_modifiers(state: EncounterState, machine: Machine) -> dict[str, list[Modifier]]:
    stats, penalties = machine.stats, senses.list_sight_modifiers(state, machine)
    return {
        "strike": stats.strike + penalties,
        "parry": stats.parry + penalties,
        "dodge": stats.dodge + penalties,
    }


def _build_stat_displays(machine: Machine, bonuses: dict[str, list[Modifier]]) -> list[StatDisplay]:
    stats, speed, output = machine.stats, machine.get_top_speed(), machine.get_power_output()

    displays = [
        StatDisplay("Actions", f"{machine.actions_left} of {machine.actions_per_round}"),
        *(
            StatDisplay(name.capitalize(), format_signed(sum_modifiers(modifiers)), modifiers)
            for name, modifiers in bonuses.items()
        ),
        StatDisplay(
            "Top speed",
            f"{speed:,} mph",
            stats.speed_modifiers if speed == sum_modifiers(stats.speed_modifiers) else [],
        ),
    ]
    if machine.speed:
        displays.append(StatDisplay("Moving at", f"{machine.speed:,} mph"))
    if output is not None:
        displays.append(StatDisplay("Output", f"{output:,}", stats.output_modifiers))
    if len(machine.sheet.forms) > 1:
        displays.append(StatDisplay("Form", machine.form))
    return displays


def _list_forecasts(state: EncounterState, machine: Machine) -> list[str]:
    forecasts = []
    if life_support.is_pilot_suffocating(state, machine):
        forecasts.append(f"pilot takes {state.get_ruling(rulings.LIFE_SUPPORT)} DAP each melee")
    if machine.get_operational_state() == DESTROYED:
        return forecasts
    for effect in machine.effects:
        is_life_support_outage = effect.kind == effect_types.LIFE_SUPPORT_OFFLINE.id
        if is_life_support_outage and machine.has_effect(effect_types.LIFE_SUPPORT_DESTROYED):
            continue
        if effect.kind in RECOVERY_DESCRIPTIONS and (effect.ends or effect.actions):
            rounds = max(1, effect.ends.round - state.round) if effect.ends else 0
            time = (
                format_duration(rounds, state.game.round_seconds)
                if rounds
                else format_count(effect.actions, "action")
            )
            forecasts.append(f"{RECOVERY_DESCRIPTIONS[effect.kind].format(part=effect.part)} in {time}")
    return forecasts


def _build_part(machine: Machine, section: SectionNode) -> Part:
    remaining_points = machine.section_points[section.index]
    condition: Condition = "intact"
    if not remaining_points:
        condition = "destroyed"
    elif any(machine.has_effect(effect_type, section.name) for effect_type in DISABLING_EFFECT_TYPES):
        condition = "disabled"
    elif remaining_points < section.max_points or get_section_effects(machine, [section]):
        condition = "damaged"
    is_severed = any(
        effect.kind == effect_types.SECTION_LOST.id and effect.amount
        for effect in get_section_effects(machine, section.get_path_to_root())
    )
    parent = section.parent.name if section.parent else ""
    return Part(
        section.name, section.kind, remaining_points / section.max_points, condition, True, parent, is_severed
    )


def _format_current_dice(weapon_stats: WeaponStats) -> str:
    multiplier, divisor = weapon_stats.power_percent * weapon_stats.kick_percent, weapon_stats.damage_divisor
    common_factor = gcd(multiplier, divisor)
    scaling = "".join(
        f"{sign}{factor // common_factor}"
        for sign, factor in (("x", multiplier), ("/", divisor))
        if factor != common_factor
    )
    text = weapon_stats.dice.text
    return f"({text}){scaling}" if scaling and ("+" in text or "-" in text) else text + scaling


def _build_weapon_status(state: EncounterState, machine: Machine, weapon_stats: WeaponStats) -> WeaponStatus:
    index, strike_modifiers = weapon_stats.index, senses.list_strike_modifiers(state, machine, weapon_stats)
    weapon, blocker = machine.sheet.weapons[index], machine.get_weapon_blocker(index)
    condition: Condition = "damaged" if weapon_stats.halving_count else "intact"
    if weapon_stats.blocker and not weapon_stats.is_stowed:
        condition = "destroyed" if weapon_stats.blocker == "destroyed" else "disabled"
    max_damage = weapon_stats.compute_scaled_damage(weapon_stats.dice.high) // weapon_stats.damage_divisor
    traits = {
        weapon_stats.scale.upper(): weapon_stats.scale != machine.scale,
        "energy": weapon.energy,
        "kick" if weapon.kick else "melee": weapon_stats.is_melee,
        f"{weapon_stats.range or 0:,} ft": weapon_stats.range is not None,
        f"blast {weapon.blast:,} ft": weapon.blast > 0,
        f"at most {max_damage:,}": weapon_stats.max_damage_percent < FULL_PERCENT,
    }
    return WeaponStatus(
        condition=condition,
        usable=not blocker,
        damage=_format_current_dice(weapon_stats),
        why_not=blocker,
        ammo=None if weapon.ammo is None else machine.ammo[index],
        to_hit=sum_modifiers(strike_modifiers),
        terms=strike_modifiers,
        traits=[trait for trait, applies in traits.items() if applies],
        at=weapon_stats.section.name,
        blast=weapon.blast,
    )
