"""The status view of a d20 unit."""

import msgspec

from wreckoner.engine.ammunition import UNLIMITED_AMMO
from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import Gauge, Part, PersonStatus, Shape, StatDisplay, UnitStatus, WeaponStatus
from wreckoner.rules.d20 import attack, effect_types, end_of_round, repair, unpowered_movement
from wreckoner.rules.d20.categories import SPEED_MODIFIER, SPEEDS
from wreckoner.rules.d20.flooding import get_flooding_limit
from wreckoner.rules.d20.stats import WeaponStats
from wreckoner.rules.d20.unit import PILOT, Mecha

SHAPE_BY_TERRAIN: dict[str, Shape] = {"ground": "vehicle", "air": "flier", "space": "flier"}
TERRAIN_LABELS = {"ground": "on the ground", "water": "on the water", "space": "in space"}


class Occupant(PersonStatus):
    vitality: int | None = None
    trapped: bool = False
    drowning: bool = False
    aboard: bool = True


class CargoStatus(msgspec.Struct):
    hp: int | None  # None for bulk cargo
    craft: bool
    works: bool
    launched: bool = False


class MechaStatus(UnitStatus, kw_only=True):
    pilot: Occupant
    hp: int
    max_hp: int
    armor: int
    defence: int
    speed: str
    terrain: str
    altitude_ft: int
    depth_ft: int
    diving: bool
    form: str
    manoeuvre: int
    fires: int
    flooding: int
    sinking: bool
    prone: bool
    crew: dict[str, Occupant]
    passengers: dict[str, Occupant]
    cargo: dict[str, CargoStatus]
    abilities: dict[str, str]  # working, weakened, knocked out or shut down


def build_status(state: EncounterState, mecha: Mecha) -> MechaStatus:
    sheet, stats = mecha.sheet, mecha.stats
    occupant_statuses = [
        _build_occupant_status(mecha, occupant_index) for occupant_index in range(len(mecha.occupants))
    ]
    flood_fraction = (
        1.0 if stats.is_sinking else min(1.0, mecha.flooding / max(1, get_flooding_limit(state, mecha)))
    )
    gauges = [
        Gauge("HP", mecha.hp, mecha.max_hp),
        Gauge("Pilot", occupant_statuses[PILOT].hp, sheet.pilot.hp, mecha.is_pilot_outside()),
    ]
    if mecha.is_person:
        del gauges[1]
    elif sheet.pilot.vitality:
        gauges.append(Gauge("Vitality", mecha.vitality, sheet.pilot.vitality, mecha.is_pilot_outside()))
    return MechaStatus(
        hp=mecha.hp,
        max_hp=mecha.max_hp,
        armor=stats.armor,
        defence=mecha.get_defence(),
        speed=SPEEDS[mecha.speed],
        terrain=mecha.terrain,
        altitude_ft=mecha.altitude_ft,
        depth_ft=mecha.depth_ft,
        diving=mecha.diving,
        form=mecha.form,
        manoeuvre=sum_modifiers(mecha.stats.manoeuvre_modifiers),
        fires=stats.fire_count,
        flooding=mecha.flooding,
        sinking=stats.is_sinking,
        prone=stats.is_prone,
        pilot=occupant_statuses[PILOT],
        crew={person.name: person for person in occupant_statuses[1 : 1 + len(sheet.crew)]},
        passengers={person.name: person for person in occupant_statuses[1 + len(sheet.crew) :]},
        cargo={item.name: _build_cargo_status(mecha, index) for index, item in enumerate(sheet.cargo)},
        abilities={name: _get_ability_state(mecha, name) for name in mecha.get_part_names("ability")},
        weapons={
            weapon_stats.name: _build_weapon_status(mecha, weapon_stats) for weapon_stats in stats.weapons
        },
        summary=f"{'volatile ' * sheet.volatile}{mecha.size} {sheet.kind}",
        shape=SHAPE_BY_TERRAIN.get(sheet.terrain, "boat") if sheet.kind == "vehicle" else "humanoid",
        parts=_build_parts(mecha),
        gauges=gauges,
        figures=_build_stat_displays(state, mecha) + _build_manifest(mecha),
        forecasts=end_of_round.list_forecasts(state, mecha),
        hazards={
            name: level for name, level in (("fire", stats.fire_count), ("flood", flood_fraction)) if level
        },
        repairs=repair.list_repair_jobs(state, mecha),
    )


def _build_occupant_status(mecha: Mecha, occupant_index: int) -> Occupant:
    person = mecha.occupants[occupant_index]
    return Occupant(
        person.name,
        mecha.occupant_hp[occupant_index],
        person.hp,
        mecha.vitality if occupant_index == PILOT and person.vitality is not None else person.vitality,
        mecha.has_effect(effect_types.TRAPPED, person.name),
        mecha.has_effect(effect_types.DROWNING, person.name),
        person.name not in mecha.stats.escaped_names,
    )


def _build_cargo_status(mecha: Mecha, index: int) -> CargoStatus:
    item, hp = mecha.sheet.cargo[index], mecha.cargo_hp[index]
    has_launched = mecha.has_effect(effect_types.CRAFT_LAUNCHED, item.name)
    return CargoStatus(None if item.bulk else hp, item.craft, mecha.is_cargo_working(index), has_launched)


def _get_ability_state(mecha: Mecha, name: str) -> str:
    if not mecha.is_ability_working(name):
        return "knocked out" if mecha.has_effect(effect_types.ABILITY_OUT, name) else "shut down"
    return "weakened" if mecha.has_effect(effect_types.ABILITY_WEAKENED, name) else "working"


def _build_weapon_status(mecha: Mecha, weapon_stats: WeaponStats) -> WeaponStatus:
    weapon, blocker = weapon_stats.weapon, mecha.get_weapon_blocker(weapon_stats.index)
    modifiers = [*weapon_stats.to_hit, attack.get_speed_penalty(mecha)]
    traits = {
        weapon.type: weapon.type != "other",
        f"threat {weapon.threat}-20": weapon.threat < 20,
        f"{weapon.range or 0:,} ft": weapon.range,
        "melee": weapon.melee,
        f"blast {weapon.blast:,} ft": weapon.blast,
        f"fired by {mecha.occupants[weapon_stats.operator_index].name}": weapon_stats.operator_index != PILOT,
    }
    arms = () if mecha.sheet.kind == "vehicle" else ("right arm", "left arm")
    return WeaponStatus(
        condition="disabled" if weapon_stats.is_disabled else "intact",
        usable=not blocker,
        damage=weapon_stats.dice.text,
        ammo=None if mecha.ammo[weapon_stats.index] == UNLIMITED_AMMO else mecha.ammo[weapon_stats.index],
        why_not=blocker,
        blast=weapon.blast,
        to_hit=sum_modifiers(modifiers),
        terms=modifiers,
        traits=[trait for trait, applies in traits.items() if applies],
        at=arms[weapon_stats.index] if weapon_stats.index < len(arms) else "body",
    )


def _build_stat_displays(state: EncounterState, mecha: Mecha) -> list[StatDisplay]:
    stats, speed, manoeuvre_modifiers = mecha.stats, SPEEDS[mecha.speed], mecha.stats.manoeuvre_modifiers
    height = f"{mecha.altitude_ft:,} ft up" if mecha.terrain == "air" else f"{mecha.depth_ft:,} ft down"
    displays = [
        StatDisplay("Armour", str(stats.armor), stats.armor_modifiers),
        StatDisplay(
            "Defence",
            str(mecha.get_defence()),
            [*stats.defence_modifiers, (speed, SPEED_MODIFIER[mecha.speed])],
        ),
        StatDisplay("Speed", f"{speed}, {TERRAIN_LABELS.get(mecha.terrain, height)}"),
    ]
    if mecha.speed and unpowered_movement.is_uncontrolled(mecha):
        displays.append(StatDisplay("Manoeuvres", _describe_steering(mecha), manoeuvre_modifiers))
    elif manoeuvre_modifiers:
        displays.append(
            StatDisplay("Manoeuvres", f"{sum_modifiers(manoeuvre_modifiers):+}", manoeuvre_modifiers)
        )
    if mecha.form:
        displays.append(StatDisplay("Form", mecha.form + (" (stuck)" if mecha.is_stuck() else "")))
    if stats.fire_count:
        displays.append(StatDisplay("Fires", str(stats.fire_count)))
    if mecha.flooding and not stats.is_sinking:
        displays.append(
            StatDisplay("Flooding", f"{mecha.flooding:,} of {get_flooding_limit(state, mecha):,}")
        )
    return displays


def _describe_steering(mecha: Mecha) -> str:
    """Return the manoeuvres available to a disabled `mecha` (D23 to D26, D29)."""
    if mecha.can_fall() or mecha.terrain == "space" or mecha.is_destroyed() or not mecha.has_pilot():
        return "none"
    return "only a 45° turn or a dive" if mecha.terrain == "air" else "only a 45° turn"


def _build_manifest(mecha: Mecha) -> list[StatDisplay]:
    sheet = mecha.sheet
    people = [
        f"{person.name} (outside)"
        if person.name in mecha.stats.escaped_names
        else f"{person.name} {hp}/{person.hp}"
        for person, hp in zip(mecha.occupants, mecha.occupant_hp, strict=True)
    ]
    cargo = [
        (item, hp)
        for item, hp in zip(sheet.cargo, mecha.cargo_hp, strict=True)
        if not mecha.has_effect(effect_types.CRAFT_LAUNCHED, item.name)
    ]
    entries_by_label = {
        "Crew": people[1 : 1 + len(sheet.crew)],
        "Passengers": people[1 + len(sheet.crew) :],
        "Cargo": [item.name if item.bulk else f"{item.name} {hp}/{item.hp}" for item, hp in cargo],
        "Abilities": [
            name if state == "working" else f"{name} ({state})"
            for name in mecha.get_part_names("ability")
            if (state := _get_ability_state(mecha, name)) != "shut down"
        ],
    }
    return [StatDisplay(label, ", ".join(entries)) for label, entries in entries_by_label.items() if entries]


def _build_parts(mecha: Mecha) -> list[Part]:
    """Return the diagram parts. d20 has no hit locations, so each part shows the related damage."""
    sheet = mecha.sheet

    def create_part(name: str, kind: str, fraction: float) -> Part:
        if mecha.is_destroyed():
            return Part(name, kind, 0, "destroyed")
        return Part(
            name, kind, fraction, "intact" if fraction >= 1 else "damaged" if fraction > 0 else "disabled"
        )

    hull_fraction = max(0, mecha.hp) / mecha.max_hp
    drive_fraction = 0.5 if mecha.has_effect(effect_types.PROPULSION_DAMAGED) else 1
    limbs = [create_part(f"{side} arm", "arm", hull_fraction) for side in ("right", "left")]
    limbs += [create_part(f"{side} leg", "leg", drive_fraction) for side in ("right", "left")]
    if mecha.is_person:
        parts = [("body", "body"), ("head", "head"), *[(limb.name, limb.kind) for limb in limbs]]
        return [create_part(name, kind, hull_fraction) for name, kind in parts]
    fraction_by_state = {"working": 1, "weakened": 0.5}
    return [
        create_part("body", "body", hull_fraction),
        create_part("cockpit", "cockpit", mecha.occupant_hp[PILOT] / sheet.pilot.hp),
        create_part("engine", "engine", 0 if mecha.stats.is_engine_out else 1),
        *(
            [create_part("propulsion", "leg", drive_fraction)]
            if sheet.kind == "vehicle"
            else [create_part("head", "head", hull_fraction), *limbs]
        ),
        *(
            create_part(name, "equipment", fraction_by_state.get(_get_ability_state(mecha, name), 0))
            for name in mecha.get_part_names("ability")
        ),
    ]
