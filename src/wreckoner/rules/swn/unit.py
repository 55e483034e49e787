"""A mech, vehicle or person in an encounter."""

from functools import partial
from typing import Any, Final

from msgspec.structs import replace

from wreckoner.dice import Dice, create_dice
from wreckoner.engine.ammunition import UNLIMITED_AMMO, create_ammo_field
from wreckoner.engine.clock import format_count
from wreckoner.engine.effects import Modifier
from wreckoner.engine.sheet_fields import create_sheet_fields
from wreckoner.engine.stats_cache import StatsCache
from wreckoner.engine.unit import DISABLED, OPERATIONAL, EditableField, Unit
from wreckoner.rules.swn.rulings import COMMS, STRIDE
from wreckoner.rules.swn.sheet import BUILT_IN_SKILLS, WEARABLE_SUITS, MechSheet, MechState, Pilot, Weapon
from wreckoner.rules.swn.stats import HEX_METRES, DerivedStats, WeaponStats, list_modifiers
from wreckoner.validation.scalars import normalize_key

D8: Final = create_dice(1, 8)


def get_ammo_capacity(weapon: Weapon) -> int:
    return UNLIMITED_AMMO if weapon.ammo is None else weapon.ammo


class Mech(Unit):
    __slots__ = (
        "_stats_cache", "ammo", "exposed_rounds", "hp", "is_hardened", "is_suit", "max_hp", "pilot_hp",
        "ready_rounds", "sheet", "stats",
    )  # fmt: skip

    def __init__(self, name: str, sheet: MechSheet) -> None:
        super().__init__(name, sheet)
        self.sheet = sheet
        self.is_suit: bool = sheet.mech_class == "suit"
        self.is_person = sheet.mech_class == "person"
        self.is_hardened: bool = not self.is_suit and not self.is_person  # S11: immune to small arms
        self.max_hp: int = sheet.max_hp
        self.hp = self.max_hp
        self.pilot_hp: int = sheet.pilot.hp  # constant for a person, whose only pool is `hp`
        self.exposed_rounds = 0
        self.ammo = [get_ammo_capacity(weapon) for weapon in sheet.weapons]
        self.ready_rounds = [0] * len(sheet.weapons)
        self._stats_cache: StatsCache[DerivedStats] = StatsCache(self, self._compute_stats)
        self.stats = self._stats_cache.base_stats
        self.has_modifying_parts = bool(self.stats.modifying_parts) or self.stats.has_ecm

    def _compute_stats(self, unit: Unit, base_stats: DerivedStats | None) -> DerivedStats:
        return DerivedStats(unit, self.sheet, base_stats)

    def update_stats(self) -> None:
        self.stats = self._stats_cache.get_or_compute(self)

    def share_caches(self, other: Any) -> None:
        self._stats_cache = other._stats_cache
        self._stats_cache.add_capacity()
        self.update_stats()

    def replace_sheet(self, sheet: MechSheet) -> None:
        """Replace the sheet with `sheet`, preserving the ammunition and cool-down of retained weapons."""
        old_indexes = [
            self.sheet.weapons.index(weapon) if weapon in self.sheet.weapons else -1
            for weapon in sheet.weapons
        ]
        self.ammo = [
            get_ammo_capacity(sheet.weapons[i]) if old_index < 0 else self.ammo[old_index]
            for i, old_index in enumerate(old_indexes)
        ]
        self.ready_rounds = [
            0 if old_index < 0 else self.ready_rounds[old_index] for old_index in old_indexes
        ]
        self.sheet = sheet
        self.base_sheet = sheet
        self.max_hp = sheet.max_hp
        self._stats_cache = StatsCache(self, self._compute_stats)
        self.update_stats()

    def dump_state(self) -> MechState:
        state = MechState(
            hp=self.hp, pilot_hp=self.pilot_hp, ammo=self.ammo.copy(), ready=self.ready_rounds.copy()
        )
        state.exposed_rounds = self.exposed_rounds
        self.copy_base_state(state)
        return state

    def load_state(self, state: Any) -> None:
        Unit.load_state(self, state)
        self.hp, self.pilot_hp = state.hp, state.pilot_hp
        self.exposed_rounds = state.exposed_rounds
        self.ammo, self.ready_rounds = state.ammo.copy(), state.ready.copy()

    def shift_timers(self, rounds: int) -> None:
        super().shift_timers(rounds)
        self.ready_rounds = [0] * len(self.ready_rounds)

    def get_operational_state(self) -> str:
        return OPERATIONAL if self.hp > 0 else DISABLED

    def is_incapacitated(self) -> bool:
        if self.hp <= 0 or self.pilot_hp <= 0 or self.withdrawn:
            return True
        return self.stats.is_abandoned

    def get_hit_points(self) -> int:
        return self.hp

    def get_pilot_hit_points(self) -> int:
        return self.hp if self.is_person else self.pilot_hp

    def set_pilot_hit_points(self, hp: int) -> None:
        if self.is_person:
            self.hp = hp
        else:
            self.pilot_hp = hp

    def list_stat_modifiers(self, stat: str, weapon: str = "") -> list[Modifier]:
        """Return the modifiers to `stat` from working parts and from effects."""
        return list_modifiers(self, self.stats.modifying_parts, stat, weapon)

    def convert_speed_to_metres(self, rulings: dict[str, str], speed: float, move_count: int) -> float:
        """Apply S27 to `move_count` moves (2 for a run or a charge)."""
        stride = 20 if self.is_hardened and rulings[STRIDE.id] == "by-class" else 10
        return speed * stride * move_count / 2

    def convert_speed_to_hexes(self, rulings: dict[str, str], speed: float, move_count: int = 1) -> int:
        """Return the distance of `move_count` moves in hexes of HEX_METRES, rounding down last."""
        return int(self.convert_speed_to_metres(rulings, speed, move_count) / HEX_METRES)

    def get_move_hexes(self, rulings: dict[str, str]) -> int | None:
        return self.convert_speed_to_hexes(rulings, self.stats.speed)

    def get_weapons_per_action(self) -> int:
        return max(1, len([weapon_stats for weapon_stats in self.stats.weapons if weapon_stats.is_gun]))

    def get_initiative_roll(self, rulings: dict[str, str]) -> tuple[Dice, int]:
        penalty = int(rulings[COMMS.id]) if self.stats.are_comms_down else 0
        return D8, self.stats.initiative_bonus - penalty

    def is_ready(self, weapon_stats: WeaponStats, round: int) -> bool:
        return (
            self.ready_rounds[weapon_stats.index] <= round
            and self.ammo[weapon_stats.index] != 0
            and not weapon_stats.blocker
        )

    def get_weapon_blocker(self, round: int, index: int) -> str:
        """Return why weapon `index` is unusable, as the suffix of "it is ...", or an empty string."""
        weapon_stats = self.stats.weapons[index]
        if self.hp <= 0:
            return weapon_stats.blocker or ("out of action" if self.is_person else "dead with its mech")
        if self.is_ready(weapon_stats, round):
            return ""
        if weapon_stats.blocker or self.ammo[index] == 0:
            return weapon_stats.blocker or "empty"
        return f"cooling for {format_count(self.ready_rounds[index] - round, 'more round')}"

    def get_part_names(self, part_type: str) -> list[str]:
        sheet = self.sheet
        if part_type == "person":
            return [self.name if self.is_person else sheet.pilot.name]
        parts_by_type: dict[str, list[Any]] = {
            "weapon": sheet.weapons,
            "pod": sheet.locomotion,
            "system": sheet.systems,
            "equipment": sheet.equipment,
            "cargo": sheet.cargo,
        }
        if part_type == "part":
            return [item.name for items in parts_by_type.values() for item in items]
        return [item.name for item in parts_by_type.get(part_type, [])]

    def get_editable_fields(self) -> list[EditableField]:
        sheet, stats = self.sheet, self.stats
        max_pilot_hp = self.max_hp if self.is_person else sheet.pilot.hp
        pilot_hp_field = EditableField(
            "pilot.hp", self.get_pilot_hit_points(), self.set_pilot_hit_points, high=max_pilot_hp
        )
        return [
            EditableField("hp", self.hp, partial(setattr, self, "hp"), high=sheet.max_hp),
            *([] if stats.is_abandoned else [pilot_hp_field]),
            EditableField("armor", stats.armor, modifiers=stats.armor_modifiers),
            EditableField("ac", stats.ac, low=-1000, high=1000),
            EditableField("speed", stats.speed, modifiers=stats.speed_modifiers),
            *[
                create_ammo_field(weapon.name, weapon.ammo, self.ammo, index)
                for index, weapon in enumerate(sheet.weapons)
                if not weapon.melee or weapon.ammo
            ],
            *([] if stats.is_abandoned else self._list_pilot_fields(max_pilot_hp)),
        ]

    def _list_pilot_fields(self, max_pilot_hp: int) -> list[EditableField]:
        """Return the editable fields for the pilot's stats (H3)."""
        pilot = replace(self.sheet.pilot, hp=max_pilot_hp)
        weapon_skills = [weapon.skill for weapon in self.sheet.weapons if weapon.skill]
        skills_by_key = {
            normalize_key(name): name for name in (*weapon_skills, *BUILT_IN_SKILLS, *pilot.skills)
        }

        def store_skill(name: str, level: int) -> None:
            self._store_pilot(replace(pilot, skills={**pilot.skills, name: level}))

        def store_suit(suit: str) -> None:
            self._store_pilot(replace(pilot, wears=suit))

        return [
            *create_sheet_fields("pilot.", pilot, self._store_pilot),
            *[
                EditableField(
                    f"pilot.skills.{name}",
                    pilot.get_skill_level(name),
                    partial(store_skill, name),
                    -1000,
                    1000,
                )
                for name in skills_by_key.values()
            ],
            EditableField(
                "pilot.wears", pilot.wears, store_suit, options=() if self.is_person else WEARABLE_SUITS
            ),
        ]

    def _store_pilot(self, pilot: Pilot) -> None:
        sheet = replace(self.sheet, pilot=pilot)
        self.replace_sheet(replace(sheet, hp=pilot.hp, base_hp=None) if self.is_person else sheet)
        self.set_pilot_hit_points(min(self.get_pilot_hit_points(), pilot.hp))
