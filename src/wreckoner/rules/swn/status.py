"""Builds a unit's status."""

from functools import partial

from wreckoner.engine.ammunition import UNLIMITED_AMMO
from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import (
    Condition,
    Gauge,
    Part,
    PersonStatus,
    Shape,
    StatDisplay,
    UnitStatus,
    WeaponStatus,
)
from wreckoner.rules.swn import effect_types, life_support, movement, occupants, repair
from wreckoner.rules.swn.sheet import CARGO_TONS
from wreckoner.rules.swn.stats import WeaponStats, count_damage_steps
from wreckoner.rules.swn.unit import Mech

CONDITIONS: tuple[Condition, ...] = ("intact", "damaged", "disabled", "destroyed")
SHAPE_BY_CLASS: dict[str, Shape] = {"heavy": "walker", "vehicle": "vehicle", "person": "person"}
MOUNT_NAMES = ("right arm", "left arm", "body")
ELECTRONICS = (
    effect_types.SENSORS_DAMAGED,
    effect_types.TARGETING_DAMAGED,
    effect_types.COMMS_DOWN,
    effect_types.ECM_DOWN,
)


class MechStatus(UnitStatus, kw_only=True):
    hp: int
    max_hp: int
    armor: int
    ac: int
    speed: int
    move_hexes: int
    run_hexes: int
    power: int
    mass: int
    power_used: int
    mass_used: int
    cargo_tons: int
    locomotion: dict[str, dict[str, str | float]]
    cargo: list[str]


def build_status(state: EncounterState, mech: Mech) -> MechStatus:
    sheet, stats = mech.sheet, mech.stats
    pods = {pod.name: movement.get_pod_speed(mech, pod) for pod in sheet.locomotion}
    get_hexes = partial(movement.get_move_hexes, state, mech)
    budgets = sheet.get_budgets()
    pilot = PersonStatus(mech.get_part_names("person")[0], *occupants.get_hit_points(mech, 0))
    pilot_gauges = [] if mech.is_person or stats.is_abandoned else [Gauge("Pilot", pilot.hp, pilot.max_hp)]
    return MechStatus(
        hp=mech.hp,
        max_hp=sheet.max_hp,
        armor=stats.armor,
        ac=stats.ac,
        speed=stats.speed,
        move_hexes=get_hexes(stats.speed),
        run_hexes=get_hexes(stats.speed, 2),
        power=sheet.power + sheet.noble_bonus,
        mass=sheet.mass + sheet.noble_bonus,
        power_used=budgets["Power"].used if "Power" in budgets else 0,
        mass_used=budgets["Mass"].used if "Mass" in budgets else 0,
        cargo_tons=CARGO_TONS[sheet.mech_class],
        locomotion={
            name: {
                "condition": _get_pod_condition(mech, name),
                "speed": speed,
                "move_hexes": get_hexes(speed),
            }
            for name, speed in pods.items()
        },
        cargo=stats.cargo,
        pilot=pilot,
        weapons={
            weapon_stats.name: _build_weapon_status(state, mech, weapon_stats)
            for weapon_stats in stats.weapons
        },
        summary=f"{'noble ' * sheet.noble}{sheet.class_label}",
        shape=SHAPE_BY_CLASS.get(sheet.mech_class, "humanoid"),
        parts=_build_parts(mech),
        gauges=[Gauge("HP", mech.hp, sheet.max_hp), *pilot_gauges],
        figures=[
            StatDisplay("Armour", str(stats.armor), stats.armor_modifiers),
            StatDisplay("AC", str(stats.ac), stats.ac_modifiers),
            StatDisplay("Speed", str(stats.speed), stats.speed_modifiers),
            *_build_move_figures(state, mech, {"Move": stats.speed, **pods}),
            *(StatDisplay(label, str(budget)) for label, budget in budgets.items()),
        ],
        forecasts=life_support.list_forecasts(state, mech),
        repairs=repair.list_repair_jobs(mech),
    )


def _build_move_figures(state: EncounterState, mech: Mech, speeds: dict[str, float]) -> list[StatDisplay]:
    if not mech.hp:
        on_foot = StatDisplay(
            "Pilot on foot", f"{movement.ON_FOOT_HEXES} hexes, run {2 * movement.ON_FOOT_HEXES}"
        )
        return [] if mech.is_person or mech.stats.is_abandoned else [on_foot]
    get_hexes = partial(movement.get_move_hexes, state, mech)
    return [
        StatDisplay(label, f"{get_hexes(speed)} hexes, run {get_hexes(speed, 2)}")
        for label, speed in speeds.items()
    ]


def _get_pod_condition(mech: Mech, name: str) -> Condition:
    return CONDITIONS[count_damage_steps(mech, effect_types.POD_STEPS, name)]


def _build_weapon_status(state: EncounterState, mech: Mech, weapon_stats: WeaponStats) -> WeaponStatus:
    weapon, blocker = weapon_stats.weapon, mech.get_weapon_blocker(state.round, weapon_stats.index)
    range_text = "/".join(f"{metres:,}" for metres in (weapon.range, weapon.max_range) if metres is not None)
    traits = {
        weapon.type: weapon.type != "other",
        "melee": weapon.melee,
        "sidearm": weapon.sidearm,
        "small arms": weapon_stats.damage_spec.small_arms and not weapon.sidearm,
        "heavy": weapon.heavy,
        f"blast {weapon.blast:,} m": weapon.blast,
        f"AP {weapon.ap}": weapon.ap,
        f"{range_text} m": range_text,
        "slow": weapon.slow,
    }
    return WeaponStatus(
        condition=CONDITIONS[weapon_stats.damage_steps],
        usable=not blocker,
        damage=weapon_stats.damage_spec.dice.text,
        ammo=None if mech.ammo[weapon_stats.index] == UNLIMITED_AMMO else mech.ammo[weapon_stats.index],
        why_not=blocker,
        to_hit=sum_modifiers(weapon_stats.to_hit),
        terms=weapon_stats.to_hit,
        traits=[trait for trait, applies in traits.items() if applies],
        blast=weapon.blast,
        at="body" if mech.sheet.mech_class == "vehicle" else MOUNT_NAMES[min(weapon_stats.index, 2)],
    )


def _build_parts(mech: Mech) -> list[Part]:
    """Return the diagram parts. swn has no hit locations, so each part shows a related stat."""
    sheet = mech.sheet

    def create_part(name: str, kind: str, fraction: float) -> Part:
        return Part(
            name, kind, fraction, "intact" if fraction >= 1 else "damaged" if fraction > 0 else "disabled"
        )

    hull_fraction = mech.hp / sheet.max_hp
    leg_fraction = min(1, mech.stats.speed / sheet.speed) if sheet.speed else 1
    arms = [create_part(f"{side} arm", "arm", hull_fraction) for side in ("right", "left")]
    if mech.is_person:
        legs = [create_part(f"{side} leg", "leg", hull_fraction) for side in ("right", "left")]
        return [
            create_part("body", "body", hull_fraction),
            create_part("head", "head", hull_fraction),
            *arms,
            *legs,
        ]
    if sheet.mech_class == "vehicle":
        limbs = [create_part("drive", "leg", leg_fraction)]
    else:
        limbs = [*arms, *(create_part(f"{side} leg", "leg", leg_fraction) for side in ("right", "left"))]
    sensor_fraction = 1 - sum(map(mech.has_effect, ELECTRONICS)) / len(ELECTRONICS)
    return [
        create_part("body", "body", hull_fraction),
        create_part("sensors", "head", sensor_fraction),
        create_part("cockpit", "cockpit", mech.pilot_hp / sheet.pilot.hp),
        *limbs,
        *(
            Part(
                pod.name,
                "engine",
                movement.get_pod_speed(mech, pod) / pod.speed,
                _get_pod_condition(mech, pod.name),
            )
            for pod in sheet.locomotion
        ),
    ]
