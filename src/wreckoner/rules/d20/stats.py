"""The current stats of a unit, computed from its sheet and its effects."""

from sys import intern
from typing import Final

from msgspec.structs import replace

from wreckoner.dice import Dice, parse
from wreckoner.engine.checks import CRITICAL, SUCCESS, Check, sum_modifiers
from wreckoner.engine.context import CompositeCheck, RuleContext
from wreckoner.engine.effects import ESCAPED, Cause, Modifier
from wreckoner.engine.part_mods import list_part_modifiers
from wreckoner.engine.stats_cache import AttackCache
from wreckoner.engine.unit import Unit
from wreckoner.rules.d20 import effect_types
from wreckoner.rules.d20.categories import SPEEDS
from wreckoner.rules.d20.sheet import DAMAGE_TYPE_ALIASES, Ability, Form, MechaSheet
from wreckoner.validation.name_matching import normalize_name

ABILITY_DAMAGE_TYPE_IDS: Final = (effect_types.ABILITY_OUT.id, effect_types.ABILITY_WEAKENED.id)
# D6: the unresisted fraction of each damage type, in quarters.
QUARTERS_BY_DAMAGE_TYPE: Final = {"subdual": 0, "cold": 1, "acid": 2, "fire": 2, "lightning": 2}


class DamageSpec:
    """The properties of a hit. `transfer` is the damage transferred to the pilot (D7), or None to prompt."""

    def __init__(self, type: str = "other", ap: int = 0, transfer: int | None = None) -> None:
        self.type: str = DAMAGE_TYPE_ALIASES.get(type, type)
        self.ap = ap
        self.transfer = transfer
        self.quarters: int = QUARTERS_BY_DAMAGE_TYPE.get(self.type, 4)
        self.can_ignite: bool = self.type in ("fire", "explosion")


class ModifierSource:
    """The modifier sources of `unit`: its effects, its functioning abilities and its current form (A2)."""

    def __init__(self, unit: Unit, sheet: MechaSheet, form_name: str, is_shut_down: bool) -> None:
        self.unit = unit
        self.working_parts: list[Ability | Form] = [
            form for form in sheet.get_forms() if form.name == form_name
        ]
        for ability in [] if is_shut_down else sheet.get_abilities():
            if ability.mods and not unit.has_effect(effect_types.ABILITY_OUT, ability.name):
                self.working_parts.append(_scale_ability(unit, ability))

    def list_modifiers(self, stat: str, part: str = "") -> list[Modifier]:
        return list_part_modifiers(self.working_parts, stat) + self.unit.get_modifiers(stat, part)


def _scale_ability(unit: Unit, ability: Ability) -> Ability:
    """Return `ability` with its mods reduced, toward zero, by the ABILITY_WEAKENED effects of `unit`."""
    lost_percent = sum(
        [effect.amount for effect in unit.get_effects(effect_types.ABILITY_WEAKENED, ability.name)]
    )
    percent = max(0, 100 - lost_percent)
    return replace(ability, mods={stat: int(value * percent / 100) for stat, value in ability.mods.items()})


class WeaponStats:
    """The current stats of the weapon at `index`, including the modifiers from `source`."""

    def __init__(self, source: ModifierSource, sheet: MechaSheet, index: int, form_name: str) -> None:
        weapon, unit = sheet.weapons[index], source.unit
        self.index = index
        self.weapon = weapon
        self.name: str = weapon.name
        self.cause = Cause(weapon.name, unit.name)
        self.is_disabled: bool = unit.has_effect(effect_types.WEAPON_DISABLED, weapon.name)
        required_forms = [
            form.name
            for form in sheet.get_forms()
            if normalize_name(weapon.name) in [normalize_name(name) for name in form.weapons]
        ]
        self.is_stowed: bool = bool(required_forms) and form_name not in required_forms
        self.dice: Dice = parse(weapon.damage)
        self.damage_spec = DamageSpec(weapon.type)
        self.is_melee: bool = weapon.melee
        self.operator_index: int = sheet.find_operator_index(weapon) or 0
        operator = sheet.crew[self.operator_index - 1] if self.operator_index else sheet.pilot
        self.to_hit: list[Modifier] = [
            (f"{operator.name}'s attack" if self.operator_index else "attack", operator.attack),
            *source.list_modifiers("to_hit", weapon.name),
            *(source.list_modifiers("melee_to_hit", weapon.name) if weapon.melee else []),
        ]
        self.bonus: int = sum_modifiers(source.list_modifiers("damage", weapon.name))


class PreparedAttack(CompositeCheck):
    def __init__(self, weapon_stats: WeaponStats, check: Check, confirmation_check: Check) -> None:
        self.weapon_stats = weapon_stats
        self.check = check
        self.confirmation_check = confirmation_check

    def roll_result(self, context: RuleContext, unit: Unit) -> int:
        """Roll the attack, and return CRITICAL only if `confirmation_check` also succeeds (D1)."""
        result = context.roll_check_result(self.check, unit)
        return (
            SUCCESS
            if result == CRITICAL and not context.roll_check(self.confirmation_check, unit)
            else result
        )


class DerivedStats:
    def __init__(
        self,
        sheet: MechaSheet,
        form_name: str,
        is_shut_down: bool,
        unit: Unit,
        base_stats: DerivedStats | None,
    ) -> None:
        source = ModifierSource(unit, sheet, form_name, is_shut_down)
        self.manoeuvre_modifiers: list[Modifier] = source.list_modifiers("manoeuvre")
        self.part_save_modifiers: list[Modifier] = list_part_modifiers(source.working_parts, "saves")
        self.armor_modifiers: list[Modifier] = [("sheet", sheet.armor), *source.list_modifiers("armor")]
        self.armor: int = max(0, sum_modifiers(self.armor_modifiers))
        self.defence_modifiers: list[Modifier] = [("sheet", sheet.defence), *source.list_modifiers("defence")]
        self.defence: int = sum_modifiers(self.defence_modifiers)
        self.melee_defence: int = self.defence + sum_modifiers(source.list_modifiers("melee_defence"))
        self.initiative_bonus: int = sheet.initiative + sheet.pilot.initiative
        is_person = sheet.kind == "person"
        # Cache keys, by this unit's speed: every property of a target that an attacker's choice depends on.
        profile = f"{self.defence} {self.melee_defence} {self.armor} {sheet.vulnerable} {is_person}"
        self.profiles: list[str] = [intern(f"{profile} {speed}") for speed in SPEEDS]
        self.fire_count = 0
        self.is_engine_out = False
        self.is_sinking = False
        self.is_prone = False
        self.has_drowning_occupants = False
        self.escaped_names: list[str] = []
        has_unmodified_weapons = True
        modifying_names = [ability.name for ability in sheet.get_abilities() if ability.mods]
        for effect in unit.effects:
            if effect.kind == effect_types.FIRE.id:
                self.fire_count += max(1, effect.amount)
            elif effect.kind in (effect_types.ENGINE_OUT.id, effect_types.OUT_OF_FUEL.id):
                self.is_engine_out = True
            elif effect.kind == effect_types.SINKING.id:
                self.is_sinking = True
            elif effect.kind == effect_types.PRONE.id:
                self.is_prone = True
            elif effect.kind == effect_types.DROWNING.id:
                self.has_drowning_occupants = True
            elif effect.kind == ESCAPED.id:
                self.escaped_names.append(effect.part)
            if (
                effect.kind == effect_types.WEAPON_DISABLED.id
                or (effect.kind in ABILITY_DAMAGE_TYPE_IDS and effect.part in modifying_names)
                or "to_hit" in effect.mods
                or "melee_to_hit" in effect.mods
                or "damage" in effect.mods
            ):
                has_unmodified_weapons = False
        people = sheet.list_occupants()
        self.aboard_indexes: list[int] = [
            occupant_index
            for occupant_index, person in enumerate(people)
            if person.name not in self.escaped_names
        ]
        self.is_abandoned: bool = sheet.pilot.name in self.escaped_names
        self.saves: list[dict[int, Check]] = [{} for _ in people]  # cached by occupant index and DC
        self.control_checks: dict[tuple[int, bool], Check] = {}  # cached by speed and pilot presence
        self.fire_saves: dict[int, Check] = {} if base_stats is None else base_stats.fire_saves  # by DC
        if base_stats is not None and has_unmodified_weapons:
            self.weapons: list[WeaponStats] = base_stats.weapons
            self.attack_caches: list[AttackCache[PreparedAttack]] = base_stats.attack_caches
        else:
            self.attack_caches = [{} for _ in SPEEDS]  # by this unit's speed
            self.weapons = [
                WeaponStats(source, sheet, index, form_name) for index in range(len(sheet.weapons))
            ]
