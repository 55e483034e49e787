"""A machine's derived stats, computed from its sheet and its active effects."""

from typing import Final

from wreckoner.dice import Dice, parse
from wreckoner.engine.checks import Check, sum_modifiers
from wreckoner.engine.effects import Cause, Effect, EffectType, Modifier
from wreckoner.engine.part_mods import ModifyingPart, list_part_modifiers
from wreckoner.engine.stats_cache import AttackCache
from wreckoner.engine.unit import Unit
from wreckoner.rules.ddp import effect_types
from wreckoner.rules.ddp.section_tree import SectionNode, SectionTree
from wreckoner.rules.ddp.sheet import Form, MachineSheet
from wreckoner.validation.name_matching import normalize_name

FULL_PERCENT: Final = 100
MIN_CRITICAL_THRESHOLD: Final = 17
TARGETING_FAILURE_IDS: Final = (effect_types.TARGETING_OFFLINE.id, effect_types.TARGETING_LOST.id)
LIFE_SUPPORT_FAILURE_IDS: Final = (
    effect_types.LIFE_SUPPORT_OFFLINE.id,
    effect_types.LIFE_SUPPORT_DESTROYED.id,
)
WEAPON_BLOCKERS: Final = (
    (effect_types.WEAPON_DESTROYED, "destroyed"),
    (effect_types.WEAPON_DISABLED, "disabled"),
    (effect_types.DROPPED, "dropped"),
)


def get_section_effects(unit: Unit, sections: list[SectionNode]) -> list[Effect]:
    return [effect for section in sections for effect in unit.effects if effect.part == section.name]


def collect_modifiers(effects: list[Effect], stat: str) -> list[Modifier]:
    return [(effect.label, effect.mods[stat]) for effect in effects if stat in effect.mods]


def count_effects(effects: list[Effect], effect_type: EffectType) -> int:
    return len([effect for effect in effects if effect.kind == effect_type.id])


def get_lowest_percent(effects: list[Effect], percent_by_effect: dict[str, int]) -> int:
    percent = FULL_PERCENT
    for effect in effects:
        percent = min(percent, percent_by_effect.get(effect.kind, FULL_PERCENT))
    return percent


def get_limb_percent(effects: list[Effect], percent_by_effect: dict[str, int]) -> int:
    """P15, P17: return the minimum of the fixed percentages and 100 minus the sum of the rolled losses."""
    drained_percent = sum([effect.amount for effect in effects if effect.kind == effect_types.LEG_DRAINED.id])
    return max(0, min(FULL_PERCENT - drained_percent, get_lowest_percent(effects, percent_by_effect)))


def get_leg_speed_percent(unit: Unit, leg: SectionNode) -> int:
    return get_limb_percent(get_section_effects(unit, [leg]), effect_types.SPEED_PERCENT_BY_EFFECT)


def get_equipment_percent(unit: Unit, equipment: SectionNode) -> int:
    """P18: return the effectiveness of `equipment`, which is 0 while it is offline or destroyed."""
    effects = get_section_effects(unit, equipment.get_path_to_root())
    if count_effects(effects, effect_types.SECTION_LOST) or count_effects(effects, effect_types.OFFLINE):
        return 0
    return FULL_PERCENT >> count_effects(effects, effect_types.HALVED)


class WorkingPart:
    """A2: a section whose `mods` are scaled to `percent`, rounding toward 0."""

    def __init__(self, section: SectionNode, percent: int) -> None:
        self.name: str = section.name
        self.mods: dict[str, int] = {
            stat: int(value * percent / FULL_PERCENT) for stat, value in section.mods.items()
        }


def list_working_parts(unit: Unit, section_tree: SectionTree, form: Form | None) -> list[ModifyingPart]:
    """A2: return the current `form` and each working section that has mods."""
    parts: list[ModifyingPart] = [form] if form is not None and form.mods else []
    for section in section_tree.modifying_sections:
        if percent := get_equipment_percent(unit, section):
            parts.append(WorkingPart(section, percent))
    return parts


def is_weapon_in_form(sheet: MachineSheet, form: Form, weapon_name: str) -> bool:
    """A2: return whether `form` enables `weapon_name`. A weapon that no form lists is always enabled."""
    key = normalize_name(weapon_name)
    required_forms = [
        other for other in sheet.get_forms() if key in [normalize_name(name) for name in other.weapons]
    ]
    return not required_forms or form in required_forms


class WeaponStats:
    """The derived stats of the weapon at `index` in `sheet.weapons`."""

    def __init__(
        self,
        unit: Unit,
        sheet: MachineSheet,
        section_tree: SectionTree,
        index: int,
        output_percent: int,
        parts: list[ModifyingPart],
    ) -> None:
        weapon = sheet.weapons[index]
        self.index = index
        self.name: str = weapon.name
        self.section = section_tree.weapon_sections[index]
        self.cause = Cause(weapon.name, unit.name)
        self.is_melee: bool = weapon.melee or weapon.kick
        self.scale: str = weapon.scale or sheet.scale
        self.blast_radius: int = weapon.blast
        self.dice: Dice = parse(weapon.damage)

        limb = self.section.get_path_to_root()
        if weapon.kick and section_tree.legs and not any(section.kind == "leg" for section in limb):
            limb = [*limb, max(section_tree.legs, key=lambda leg: get_leg_speed_percent(unit, leg))]
        limb_effects = get_section_effects(unit, limb)
        self.is_stowed = False  # whether the current form lacks it; set by `DerivedStats`
        self.blocker = self._get_blocker(unit, limb_effects)
        if weapon.kick and not self.blocker and count_effects(limb_effects, effect_types.LEG_FROZEN):  # P24
            self.blocker = "on a frozen leg"
        # A weapon may share its section's name, and an effect on that name must count once.
        weapon_effects = [
            effect for effect in unit.effects if effect.part in ("", self.name) or effect in limb_effects
        ]
        self.strike: list[Modifier] = [
            ("strike", sheet.pilot.strike),
            *collect_modifiers(weapon_effects, "strike"),
        ]
        if weapon.kick:
            self.strike += collect_modifiers(weapon_effects, "kick") + list_part_modifiers(parts, "kick")
        self.bonus = sum_modifiers(collect_modifiers(weapon_effects, "damage"))
        if parts:
            self.strike += list_part_modifiers(parts, "strike")
            self.bonus += sum_modifiers(list_part_modifiers(parts, "damage"))

        self.halving_count = count_effects(limb_effects, effect_types.HALVED)
        self.range: int | None = None if weapon.range is None else weapon.range >> self.halving_count
        self.power_percent = FULL_PERCENT
        if self.is_melee:
            self.power_percent = min(
                output_percent, get_limb_percent(limb_effects, effect_types.STRENGTH_PERCENT_BY_EFFECT)
            )
        elif weapon.energy and sheet.power_output is None:
            self.power_percent = output_percent
        self.kick_percent = (
            get_lowest_percent(limb_effects, effect_types.KICK_PERCENT_BY_EFFECT)
            if weapon.kick
            else FULL_PERCENT
        )
        # P13: the damage cap, as a percentage of the maximum roll.
        is_capped = sheet.power_output is not None and not self.is_melee
        self.max_damage_percent = output_percent if is_capped else FULL_PERCENT
        self.damage_divisor: int = (FULL_PERCENT * FULL_PERCENT) << self.halving_count

    def _get_blocker(self, unit: Unit, limb_effects: list[Effect]) -> str:
        for effect_type, blocker in WEAPON_BLOCKERS:
            if unit.has_effect(effect_type, self.name):
                return blocker
        if count_effects(limb_effects, effect_types.SECTION_LOST):
            return "on a destroyed section"
        return "offline" if count_effects(limb_effects, effect_types.OFFLINE) else ""

    def compute_scaled_damage(self, damage_roll: int) -> int:
        """Return the damage of `damage_roll` times `damage_divisor`, so that the caller rounds once."""
        total = damage_roll + self.bonus
        scaled_damage = total * self.power_percent * self.kick_percent if total > 0 else 0
        if self.max_damage_percent == FULL_PERCENT:
            return scaled_damage
        return min(scaled_damage, max(0, self.dice.high) * self.max_damage_percent * FULL_PERCENT)


class PreparedAttack:
    def __init__(self, weapon_stats: WeaponStats, check: Check) -> None:
        self.weapon_stats = weapon_stats
        self.check = check


class DerivedStats:
    def __init__(self, unit: Unit, sheet: MachineSheet, section_tree: SectionTree, form: Form | None) -> None:
        pilot = sheet.pilot
        self.working_parts = list_working_parts(unit, section_tree, form)
        self.output_percent = max(
            0, FULL_PERCENT - sum([effect.amount for effect in unit.get_effects(effect_types.OUTPUT_LOST)])
        )
        self.weapons = [
            WeaponStats(unit, sheet, section_tree, index, self.output_percent, self.working_parts)
            for index in range(len(sheet.weapons))
        ]
        if form is not None and any(other.weapons for other in sheet.get_forms()):
            for weapon_stats in self.weapons:
                if not weapon_stats.blocker and not is_weapon_in_form(sheet, form, weapon_stats.name):
                    weapon_stats.is_stowed, weapon_stats.blocker = True, f"stowed in its {form.name} form"
        self.critical_threshold: int = max(MIN_CRITICAL_THRESHOLD, pilot.critical)
        self.strike: list[Modifier] = [("pilot", pilot.strike), *self.list_modifiers(unit, "strike")]
        self.parry: list[Modifier] = [("pilot", pilot.parry), *self.list_modifiers(unit, "parry")]
        self.dodge: list[Modifier] = [("pilot", pilot.dodge), *self.list_modifiers(unit, "dodge")]
        self.best_parry = self._select_best_parry(unit, section_tree) if sheet.parries else None

        # The odds and the simulator compute stats often, so the effects are scanned once for these flags.
        type_ids = {effect.kind for effect in unit.effects}
        lost_section_types = {
            section_tree.sections_by_name[effect.part].kind
            for effect in unit.get_effects(effect_types.SECTION_LOST)
        }
        has_head = "head" not in lost_section_types
        self.is_prone: bool = effect_types.PRONE.id in type_ids
        self.is_immobile: bool = self.is_prone or effect_types.IMMOBILIZED.id in type_ids
        self.is_blind: bool = effect_types.BLINDED.id in type_ids
        self.has_targeting: bool = has_head and type_ids.isdisjoint(TARGETING_FAILURE_IDS)
        self.has_optics: bool = has_head and effect_types.OPTICS_LOST.id not in type_ids
        self.has_thermal_vision: bool = (
            has_head and effect_types.THERMAL_OFFLINE.id not in type_ids and sheet.has_thermal_vision
        )
        is_cockpit_sealed = "cockpit" not in lost_section_types
        self.has_life_support: bool = is_cockpit_sealed and type_ids.isdisjoint(LIFE_SUPPORT_FAILURE_IDS)

        speed_limits = [effect.amount for effect in unit.get_effects(effect_types.SLOWED)]
        self.speed_percent: int = min(
            [
                self.output_percent,
                *speed_limits,
                *[get_leg_speed_percent(unit, leg) for leg in section_tree.legs],
                *[get_equipment_percent(unit, drive) for drive in section_tree.drives],
            ]
        )
        form_speed = None if form is None else form.top_speed_mph
        self.is_speed_listed: bool = form_speed is not None or sheet.top_speed_mph > 0
        self.speed_modifiers = self._list_scaled_modifiers(
            unit,
            "top_speed_mph",
            sheet.top_speed_mph if form_speed is None else form_speed,
            self.speed_percent,
        )
        self.output_modifiers = self._list_scaled_modifiers(
            unit, "power_output", sheet.power_output or 0, self.output_percent
        )

        # Checks, keyed by attack total, and prepared attacks. They are valid as long as these stats are.
        self.parry_checks: dict[int, Check] = {}
        self.dodge_checks: dict[int, Check] = {}
        self.attack_cache: AttackCache[PreparedAttack] = {}

    def list_modifiers(self, unit: Unit, stat: str) -> list[Modifier]:
        """Return the modifiers to `stat` from the working parts and the effects of `unit`."""
        if not self.working_parts:
            return unit.get_modifiers(stat)
        return list_part_modifiers(self.working_parts, stat) + unit.get_modifiers(stat)

    def _list_scaled_modifiers(self, unit: Unit, stat: str, base_value: int, percent: int) -> list[Modifier]:
        """Return the terms of `stat`: `base_value` and part mods scaled to `percent`, and then effects."""
        modifiers: list[Modifier] = [("sheet", base_value), *list_part_modifiers(self.working_parts, stat)]
        if percent < FULL_PERCENT:
            full_value = sum_modifiers(modifiers)
            modifiers.append((f"down to {percent}%", full_value * percent // FULL_PERCENT - full_value))
        return modifiers + unit.get_modifiers(stat)

    def _select_best_parry(self, unit: Unit, section_tree: SectionTree) -> list[Modifier] | None:
        """Return the parry modifiers of the best arm and its held weapon, or None if all arms are lost."""
        parry_options: list[list[Modifier]] = []
        for arm in section_tree.arms:
            if not unit.has_effect(effect_types.SECTION_LOST, arm.name):
                armed_sections = [
                    weapon_stats.section
                    for weapon_stats in self.weapons
                    if weapon_stats.is_melee and not weapon_stats.blocker
                ]
                hands = [part for part in arm.children if part in armed_sections]
                parry_options.append(
                    self.parry + collect_modifiers(get_section_effects(unit, [arm, *hands[:1]]), "parry")
                )
        if not parry_options:
            return None if section_tree.arms else self.parry
        return max(parry_options, key=sum_modifiers)
