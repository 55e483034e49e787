"""A unit's derived stats, computed from its sheet and its effects."""

from sys import intern
from typing import Final

from wreckoner.dice import Dice, parse
from wreckoner.engine.checks import Check, sum_modifiers
from wreckoner.engine.effects import ESCAPED, LOST_ACTION, Cause, Effect, EffectType, Modifier
from wreckoner.engine.part_mods import ModifyingPart, list_part_modifiers
from wreckoner.engine.stats_cache import AttackCache
from wreckoner.engine.unit import Unit
from wreckoner.rules.swn import effect_types
from wreckoner.rules.swn.sheet import MechSheet, Pilot, Weapon

DIE_SIZES: Final = (12, 10, 8, 6, 4)
MELEE_DAMAGE_BONUS: Final = 2
HEX_METRES: Final = 2
ON_FOOT_SPEED: Final = 2  # 5 hexes (S28)
WEAPON_NEUTRAL_EFFECT_IDS: Final = [
    kind.id
    for kind in (
        effect_types.ARMOR_SCORED,
        effect_types.ARMOR_DAMAGE,
        effect_types.CARGO_DESTROYED,
        LOST_ACTION,
    )
]


class DamageSpec:
    """The dice, modifiers and type of an attack's damage, before armour."""

    def __init__(self, dice: Dice, modifiers: list[Modifier], type: str, ap: int, small_arms: bool) -> None:
        self.dice = dice
        self.modifiers = modifiers
        self.bonus = sum_modifiers(modifiers)
        self.type = type
        self.ap = ap
        self.small_arms = small_arms


def count_damage_steps(unit: Unit, steps: tuple[EffectType, ...], part: str) -> int:
    """Return the damage step of `part`: 0 intact, 1 damaged, 2 disabled, 3 destroyed."""
    step_count = 0
    for index, step in enumerate(steps):
        if unit.has_effect(step, part):
            step_count = index + 1
    return step_count


def reduce_die_size(sides: int) -> int:
    for size in DIE_SIZES:
        if size < sides:
            return size
    return sides


def get_attribute_modifier(weapon: Weapon, pilot: Pilot) -> Modifier:
    """Return the higher of the two attribute modifiers of `pilot` that apply to `weapon` (S9, S10)."""
    if weapon.melee:
        first, second = ("Str", pilot.str_mod), ("Dex", pilot.dex_mod)
    elif weapon.type == "psitech":
        first, second = ("Wis", pilot.wis_mod), ("Con", pilot.con_mod)
    else:
        first, second = ("Int", pilot.int_mod), ("Dex", pilot.dex_mod)
    return first if first[1] >= second[1] else second


def list_modifiers(unit: Unit, parts: list[ModifyingPart], stat: str, weapon: str = "") -> list[Modifier]:
    """Return the modifiers to `stat` from the working `parts` (A2) and from the effects on `unit`."""
    modifiers = unit.get_modifiers(stat, weapon)
    return list_part_modifiers(parts, stat) + modifiers if parts else modifiers


class WeaponStats:
    """A weapon's current stats, including the pilot's bonuses."""

    def __init__(
        self,
        unit: Unit,
        sheet: MechSheet,
        index: int,
        parts: list[ModifyingPart],
        sensor_modifiers: list[Modifier],
    ) -> None:
        weapon, pilot = sheet.weapons[index], sheet.pilot
        self.index = index
        self.weapon = weapon
        self.name: str = weapon.name
        self.cause = Cause(weapon.name, unit.name)
        is_carried = sheet.mech_class == "person"
        is_personal = weapon.sidearm or weapon.small_arms or is_carried
        self.is_gun: bool = not weapon.melee and not is_personal
        self.is_slow: bool = weapon.slow
        self.has_cooldown: bool = self.is_gun or (is_carried and weapon.slow and not weapon.melee)
        self.has_blast: bool = weapon.blast > 0
        self.damage_steps = count_damage_steps(unit, effect_types.WEAPON_STEPS, weapon.name)
        self.blocker = ("", "", "disabled", "destroyed")[self.damage_steps]
        if not self.blocker and weapon.needs_targeting and unit.has_effect(effect_types.TARGETING_DAMAGED):
            self.blocker = "useless without targeting"

        skill_name = weapon.skill or ("melee" if weapon.melee else "gunnery")
        self.skill: Modifier = (skill_name, pilot.get_skill_level(skill_name))
        attribute_modifier = get_attribute_modifier(weapon, pilot)
        self.to_hit: list[Modifier] = [("attack", pilot.attack), self.skill, attribute_modifier]
        self.to_hit += list_modifiers(unit, parts, "to_hit", weapon.name) + sensor_modifiers
        self.critical_threshold: int = 20 - self.skill[1] if weapon.melee else 20  # S14

        self.is_drainable: bool = weapon.type == "energy" and not is_personal
        dice = parse(weapon.damage)
        if self.is_drainable:
            for _ in unit.get_effects(effect_types.POWER_DRAIN):
                dice = dice.resize_dice(reduce_die_size)
        damage_modifiers = [
            ("mech strength", MELEE_DAMAGE_BONUS) if weapon.melee and not is_carried else attribute_modifier,
            *list_modifiers(unit, parts, "damage", weapon.name),
        ]
        self.damage_spec = DamageSpec(
            dice, damage_modifiers, weapon.type, weapon.ap, is_personal and not weapon.heavy
        )


class PreparedAttack:
    def __init__(self, weapon_stats: WeaponStats, check: Check) -> None:
        self.weapon_stats = weapon_stats
        self.check = check


class AttackOption:
    """An attack available to automatic play, with its expected damage."""

    def __init__(self, prepared_attack: PreparedAttack, expected_damage: float) -> None:
        self.prepared_attack = prepared_attack
        self.index = prepared_attack.weapon_stats.index
        self.is_gun = prepared_attack.weapon_stats.is_gun
        self.expected_damage = expected_damage


def _is_weapon_neutral(effect: Effect) -> bool:
    return effect.kind in WEAPON_NEUTRAL_EFFECT_IDS and all(name in ("armor", "ac") for name in effect.mods)


class DerivedStats:
    def __init__(self, unit: Unit, sheet: MechSheet, base_stats: DerivedStats | None = None) -> None:
        is_person = sheet.mech_class == "person"
        self.is_abandoned = unit.has_effect(ESCAPED)
        self.systems = [
            system for system in sheet.systems if not unit.has_effect(effect_types.POWER_SEVERED, system.name)
        ]
        parts: list[ModifyingPart] = [system for system in self.systems if system.mods]
        for item in sheet.equipment:
            if item.mods and not unit.has_effect(effect_types.EQUIPMENT_DESTROYED, item.name):
                parts.append(item)
        self.modifying_parts = parts
        self.armor_modifiers: list[Modifier] = [("sheet", sheet.armor), *list_modifiers(unit, parts, "armor")]
        self.armor = max(0, sum_modifiers(self.armor_modifiers))
        exosuit = (
            0 if is_person or self.is_abandoned else max(0, sheet.pilot.get_skill_level("exosuit"))
        )  # S7
        self.ac_modifiers: list[Modifier] = [
            ("sheet", sheet.ac),
            ("exosuit", -exosuit),
            *list_modifiers(unit, parts, "ac"),
        ]
        self.ac = sum_modifiers(self.ac_modifiers)
        self.speed_modifiers: list[Modifier] = [
            ("on foot", ON_FOOT_SPEED) if is_person else ("sheet", sheet.speed),
            *list_modifiers(unit, parts, "speed"),
        ]
        self.speed = max(0, sum_modifiers(self.speed_modifiers))
        self.cargo = [
            item.name for item in sheet.cargo if not unit.has_effect(effect_types.CARGO_DESTROYED, item.name)
        ]
        has_ecm_system = any(system.ecm for system in self.systems)
        self.has_ecm = has_ecm_system and not unit.has_effect(effect_types.ECM_DOWN)
        self.are_comms_down = unit.has_effect(effect_types.COMMS_DOWN)
        self.initiative_bonus: int = sheet.pilot.dex_mod + sum_modifiers(
            list_modifiers(unit, parts, "initiative")
        )
        self.is_life_support_failing = unit.has_effect(effect_types.LIFE_SUPPORT_FAILING)
        self.has_life_support_failed = unit.has_effect(effect_types.LIFE_SUPPORT_FAILED)
        # Whether hostile surroundings can affect it.
        self.is_at_risk: bool = is_person or self.is_life_support_failing or self.has_life_support_failed
        # Every property of a target that a prepared attack or a choice of weapon depends on.
        self.profile: str = intern(f"{sheet.mech_class} {self.ac} {self.armor} {self.has_ecm}")
        self.critical_level_count = -1  # cached by `estimate_repair_cost`; -1 until then
        self.saves: dict[str, Check] = {}  # a cache, by save name
        if base_stats is not None and all(_is_weapon_neutral(effect) for effect in unit.effects):
            self.weapons: list[WeaponStats] = base_stats.weapons
            self.attack_cache: AttackCache[AttackOption] = base_stats.attack_cache
        else:
            self.attack_cache = {}
            sensor_modifiers = self._get_backup_sensor_modifiers(unit)
            self.weapons = [
                WeaponStats(unit, sheet, index, parts, sensor_modifiers)
                for index in range(len(sheet.weapons))
            ]

    def _get_backup_sensor_modifiers(self, unit: Unit) -> list[Modifier]:
        """Return the modifier by which an operational backup sensor system cancels the S21 penalty."""
        sensor_penalty = sum(
            [effect.mods.get("to_hit", 0) for effect in unit.get_effects(effect_types.SENSORS_DAMAGED)]
        )
        return (
            [(system.name, -sensor_penalty) for system in self.systems if system.sensor][:1]
            if sensor_penalty
            else []
        )
