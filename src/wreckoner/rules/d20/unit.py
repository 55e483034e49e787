"""The mutable state of a d20 unit in an encounter."""

from functools import partial
from typing import Any, Final, get_args

from msgspec.structs import replace

from wreckoner.dice import Dice, parse
from wreckoner.engine.ammunition import UNLIMITED_AMMO, create_ammo_field
from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.effects import Cause, Effect
from wreckoner.engine.sheet_fields import create_sheet_fields
from wreckoner.engine.stats_cache import StatsCache
from wreckoner.engine.unit import DESTROYED, DISABLED, OPERATIONAL, EditableField, Unit
from wreckoner.errors import Refusal
from wreckoner.rules.d20 import effect_types
from wreckoner.rules.d20.categories import ALL_OUT, REACH_MULTIPLIERS, SPEED_MODIFIER, SPEEDS
from wreckoner.rules.d20.rulings import DIE, REACH
from wreckoner.rules.d20.sheet import (
    DAMAGE_TYPE_ALIASES,
    MAX_ALTITUDE_FT,
    MAX_DEPTH_FT,
    MAX_HP,
    MechaSheet,
    MechaState,
    Person,
    Terrain,
)
from wreckoner.rules.d20.stats import DerivedStats
from wreckoner.validation.fields import MAX_NUMBER
from wreckoner.validation.name_matching import normalize_name

ON_FIRE: Final = "on fire"
PILOT: Final = 0  # the pilot's occupant index; the crew and then the passengers follow
FIRE_ID: Final[str] = effect_types.FIRE.id
DIE_ID: Final[str] = DIE.id


class Mecha(Unit):
    __slots__ = (
        "_has_legs", "_has_stat_variants", "_stats_cache", "_stats_caches", "altitude_ft", "ammo", "cargo_hp",
        "crush_depth_ft", "depth_ft", "diving", "firefighters", "firefighting_round", "flooding", "form",
        "gunner_indexes", "hp", "is_shut_down", "is_suit", "max_hp", "move_round", "occupant_hp", "occupants",
        "sheet", "size", "speed", "start_speed", "stats", "terrain", "vitality", "vulnerable",
    )  # fmt: skip

    def __init__(self, name: str, sheet: MechaSheet) -> None:
        super().__init__(name, sheet)
        self.sheet = sheet
        self.is_suit: bool = sheet.kind == "suit"
        self.is_person = sheet.kind == "person"
        self._has_legs: bool = sheet.kind in ("robot", "suit")
        self.has_modifying_parts = any(ability.mods for ability in sheet.get_abilities())
        self.size: str = sheet.size or ("medium" if self.is_suit or self.is_person else "large")
        self.max_hp: int = sheet.hp
        self.vulnerable: list[str] = [
            DAMAGE_TYPE_ALIASES.get(damage_type, damage_type) for damage_type in sheet.vulnerable
        ]
        self.occupants: list[Person] = sheet.list_occupants()
        self.gunner_indexes: list[int] = _list_gunner_indexes(sheet)
        self.hp: int = sheet.hp
        self.occupant_hp: list[int] = [person.hp for person in self.occupants]
        self.vitality: int = sheet.pilot.vitality or 0
        self.cargo_hp: list[int] = [item.hp for item in sheet.cargo]
        self.ammo: list[int] = [
            UNLIMITED_AMMO if weapon.ammo is None else weapon.ammo for weapon in sheet.weapons
        ]
        self.terrain: str = sheet.terrain
        self.speed: int = SPEEDS.index(sheet.speed)
        self.altitude_ft: int = sheet.altitude_ft
        self.depth_ft: int = sheet.depth_ft
        self.crush_depth_ft: int = sheet.crush_depth_ft
        self.form: str = sheet.get_forms()[0].name if sheet.forms else ""
        self.flooding = 0
        self.diving = False
        self.is_shut_down = False
        self.firefighters: tuple[int, ...] = ()
        self.firefighting_round = 0
        self.move_round = 0
        self.start_speed = 0
        self.speed = min(self.speed, self.get_top_speed())
        has_form_stats = any(form.mods or form.weapons for form in sheet.get_forms())
        self._has_stat_variants: bool = self.has_modifying_parts or has_form_stats
        self._stats_caches: dict[tuple[str, bool], StatsCache[DerivedStats]] = {}
        self._stats_cache = self._get_stats_cache()
        self.stats = self._stats_cache.base_stats

    def _get_stats_cache(self) -> StatsCache[DerivedStats]:
        """Return the cache for the current form and power state, which the effects do not encode."""
        key = (self.form, self.is_shut_down and self._has_stat_variants)
        cache = self._stats_caches.get(key)
        if cache is None:
            compute = partial(DerivedStats, self.sheet, key[0], key[1])
            cache = self._stats_caches[key] = StatsCache(self, compute)
        return cache

    def set_shut_down(self, is_shut_down: bool) -> None:
        self.is_shut_down = is_shut_down
        if self._has_stat_variants:
            self.update_stats()

    def update_stats(self) -> None:
        if self._has_stat_variants:
            self._stats_cache = self._get_stats_cache()
        self.stats = self._stats_cache.get_or_compute(self)

    def share_caches(self, other: Any) -> None:
        self._stats_caches = other._stats_caches
        self._stats_cache = self._get_stats_cache()
        self._stats_cache.add_capacity()
        self.update_stats()

    def replace_sheet(self, sheet: MechaSheet) -> None:
        """Replace the sheet with `sheet`, which may differ only in its occupants' identities and stats."""
        self.sheet = sheet
        self.base_sheet = sheet
        self.occupants = sheet.list_occupants()
        self.gunner_indexes = _list_gunner_indexes(sheet)
        self.max_hp = sheet.hp
        self._stats_caches = {}
        self._stats_cache = self._get_stats_cache()
        self.update_stats()

    def set_occupant_hp(self, occupant_index: int, hp: int) -> None:
        """Set an occupant's HP. For a person unit, `hp` and `occupant_hp[PILOT]` are kept equal."""
        self.occupant_hp[occupant_index] = hp
        if self.is_person:
            self.hp = hp

    def set_occupant(self, occupant_index: int, person: Person) -> None:
        """Store `person` on the sheet at `occupant_index`, and clamp the current HP to the new maximum."""
        self.replace_sheet(self.sheet.replace_occupant(occupant_index, person))
        self.set_occupant_hp(occupant_index, min(person.hp, self.occupant_hp[occupant_index]))
        if occupant_index == PILOT:
            self.vitality = min(self.vitality, person.vitality or 0)

    def dump_state(self) -> MechaState:
        state = MechaState(
            hp=self.hp,
            people_hp=self.occupant_hp.copy(),
            cargo_hp=self.cargo_hp.copy(),
            ammo=self.ammo.copy(),
            terrain=self.terrain,
            speed=self.speed,
            vitality=self.vitality,
            altitude_ft=self.altitude_ft,
            depth_ft=self.depth_ft,
            crush_depth_ft=self.crush_depth_ft,
            flooding=self.flooding,
            diving=self.diving,
            form=self.form,
            shut_down=self.is_shut_down,
            firefighters=self.firefighters,
            fought_in=self.firefighting_round,
        )
        if self.move_round:
            state.moved_in, state.start_speed = self.move_round, self.start_speed
        self.copy_base_state(state)
        return state

    def load_state(self, state: Any) -> None:
        Unit.load_state(self, state)
        is_new_variant = self._has_stat_variants and (
            self.is_shut_down != state.shut_down or self.form != state.form
        )
        self.hp, self.vitality, self.flooding = state.hp, state.vitality, state.flooding
        self.occupant_hp, self.cargo_hp = state.people_hp.copy(), state.cargo_hp.copy()
        self.ammo, self.form, self.is_shut_down = state.ammo.copy(), state.form, state.shut_down
        self.terrain, self.speed, self.diving = state.terrain, state.speed, state.diving
        self.altitude_ft, self.depth_ft = state.altitude_ft, state.depth_ft
        self.crush_depth_ft = state.crush_depth_ft
        self.firefighters, self.firefighting_round = state.firefighters, state.fought_in
        if self.move_round or state.moved_in:
            self.move_round, self.start_speed = state.moved_in, state.start_speed
        if is_new_variant:
            self.update_stats()

    def shift_timers(self, rounds: int) -> None:
        super().shift_timers(rounds)
        self.firefighters, self.firefighting_round, self.move_round = (), 0, 0

    def get_operational_state(self) -> str:
        """Return the D18 state for the current `hp`."""
        if self.hp > 0:
            return OPERATIONAL
        return DISABLED if self.hp > -self.max_hp else DESTROYED

    def is_destroyed(self) -> bool:
        return self.hp <= -self.max_hp

    def has_pilot(self) -> bool:
        """Return whether the pilot is aboard and above 0 HP."""
        return self.occupant_hp[PILOT] > 0 and not self.stats.is_abandoned

    def can_fall(self) -> bool:
        """Return whether the unit is a robot or suit on the ground (D24)."""
        return self._has_legs and self.terrain == "ground"

    def is_occupant_active(self, occupant_index: int) -> bool:
        return self.occupant_hp[occupant_index] > 0 and occupant_index in self.stats.aboard_indexes

    def is_incapacitated(self) -> bool:
        """Return whether the unit is unable to fight. A unit with an active gunner needs no pilot (D34)."""
        if self.hp <= 0 or self.withdrawn:
            return True
        if self.occupant_hp[PILOT] > 0 and not self.stats.is_abandoned:
            return False
        return not (self.gunner_indexes and any(self.is_occupant_active(i) for i in self.gunner_indexes))

    def spend_action(self, occupant_index: int) -> None:
        """Record an action by the occupant at `occupant_index`. Each occupant has one per turn (T4, D34)."""
        if occupant_index == PILOT:
            self.spend_turn_budget(actions=1)
        elif (name := self.occupants[occupant_index].name) not in self.turn_state.spent_operators:
            spent_operators = (*self.turn_state.spent_operators, name)
            self.set_turn_state(replace(self.turn_state, spent_operators=spent_operators))

    def has_unspent_action(self, occupant_index: int) -> bool:
        if self.lost_actions or self.occupants[occupant_index].name in self.turn_state.spent_operators:
            return False
        return occupant_index != PILOT or not self.turn_state.actions_spent

    def list_unspent_weapons(self, rulings: dict[str, str]) -> list[str]:
        return [stats.name for stats in self.stats.weapons if self.has_unspent_action(stats.operator_index)]

    def list_special_actions(self) -> list[str]:
        is_trapped = self.has_effect(effect_types.TRAPPED) or bool(self.find_failed_ejection_seat())
        commands = [] if is_trapped else super().list_special_actions()
        if self.stats.fire_count and self.has_pilot():
            commands.append("extinguish")
        if self.hp > 0 and not self.has_pilot() and self.get_active_crew():
            commands.append("takeover")
        is_driven = self.hp > 0 and self.has_pilot() and not (self.stats.is_engine_out or self.stats.is_prone)
        if self.position and is_driven and not self.is_person:
            commands.append("ram")
        return commands

    def list_movement_actions(self) -> list[str]:
        can_move = self.has_pilot() and not self.turn_state.movement_spent and not self.get_action_blocker()
        return ["stand"] if self.stats.is_prone and can_move else []

    def find_failed_ejection_seat(self) -> str:
        """Return the name of the ejection seat if the unit is in flight and no seat works (H2)."""
        if self.terrain != "space" and not (self.terrain == "air" and self.altitude_ft):
            return ""
        names = [name for name in self.get_part_names("ability") if _is_ejection_seat(name)]
        return "" if not names or any(self.is_ability_working(name) for name in names) else names[0]

    def get_top_speed(self) -> int:
        """Return the highest speed category of the current form (A2)."""
        for form in self.sheet.get_forms():
            if form.name == self.form and form.speed is not None:
                return SPEEDS.index(form.speed)
        return ALL_OUT

    def get_reach(self, rulings: dict[str, str]) -> int:
        """Return the melee reach in feet."""
        return int(rulings[REACH.id]) * REACH_MULTIPLIERS.get(self.size, 1)

    def is_cargo_aboard(self, index: int) -> bool:
        """Return whether cargo item `index` is neither wrecked nor launched."""
        return self.cargo_hp[index] > 0 and not self.has_effect(
            effect_types.CRAFT_LAUNCHED, self.sheet.cargo[index].name
        )

    def is_cargo_working(self, index: int) -> bool:
        return self.is_cargo_aboard(index) and not self.has_effect(
            effect_types.CRAFT_DISABLED, self.sheet.cargo[index].name
        )

    def get_hit_points(self) -> int:
        return self.hp

    def get_pilot_hit_points(self) -> int:
        return self.occupant_hp[PILOT]

    def get_conditions(self) -> list[str]:
        stats = self.stats
        if not (stats.fire_count or stats.is_engine_out or stats.is_sinking):
            return []
        states = (
            (ON_FIRE, stats.fire_count > 0),
            ("engine out", stats.is_engine_out),
            ("sinking", stats.is_sinking),
        )
        return [name for name, is_active in states if is_active]

    def get_initiative_roll(self, rulings: dict[str, str]) -> tuple[Dice, int]:
        return parse(rulings[DIE_ID]), self.stats.initiative_bonus

    def get_defence(self, is_melee: bool = False) -> int:
        return (self.stats.melee_defence if is_melee else self.stats.defence) + SPEED_MODIFIER[self.speed]

    def get_weapon_blocker(self, index: int) -> str:
        """Return why weapon `index` is unusable, as the suffix of "it is ...", or an empty string."""
        if self.stats.weapons[index].is_disabled:
            return "disabled"
        if self.hp <= 0:
            return "dropped" if self.is_person else "shut down"
        if self.stats.weapons[index].is_stowed:
            return f"stowed in its {self.form} form"
        operator_index = self.stats.weapons[index].operator_index
        if self.gunner_indexes and not self.is_occupant_active(operator_index):
            return f"unmanned without {self.occupants[operator_index].name}"
        return "empty" if self.ammo[index] == 0 else ""

    def is_ability_working(self, name: str) -> bool:
        """Return whether ability `name` is neither disabled by system damage (D16) nor shut down (D22)."""
        return not self.has_effect(effect_types.ABILITY_OUT, name) and (
            self.hp > 0 or _is_ejection_seat(name)
        )

    def is_stuck(self) -> bool:
        """Return whether the unit is unable to change its form (D16, D22)."""
        lost_abilities = [
            normalize_name(effect.part) for effect in self.get_effects(effect_types.ABILITY_OUT)
        ]
        return (
            self.hp <= 0
            or self.has_effect(effect_types.STUCK)
            or any("transform" in name for name in lost_abilities)
        )

    def get_active_occupants(self) -> list[int]:
        """Return the indexes of the occupants who are aboard and above 0 HP."""
        return [
            occupant_index
            for occupant_index in self.stats.aboard_indexes
            if self.occupant_hp[occupant_index] > 0
        ]

    def get_active_crew(self) -> list[int]:
        """Return the indexes of the active crew members, excluding the pilot."""
        return [index for index in self.get_active_occupants() if PILOT < index <= len(self.sheet.crew)]

    def set_fires(self, count: int) -> None:
        """Store `count` as the amount of a single FIRE effect, preserving the cause of the first fire."""
        effects: list[Effect] = []
        first_fire: Effect | None = None
        for effect in self.effects:
            if effect.kind != FIRE_ID:
                effects.append(effect)
            elif first_fire is None:
                first_fire = effect
        if count and first_fire is not None:
            effects.append(replace(first_fire, amount=count))
        elif count:
            self.last_effect_id += 1
            effects.append(Effect(self.last_effect_id, FIRE_ID, effect_types.FIRE.label, Cause(), "", count))
        self.set_effects(tuple(effects))

    def get_part_names(self, part_type: str) -> list[str]:
        sheet = self.sheet
        parts_by_type: dict[str, list[Any]] = {
            "ability": sheet.abilities,
            "weapon": sheet.weapons,
            "person": self.occupants,
            "cargo": sheet.cargo,
            "craft": [item for item in sheet.cargo if item.craft],
        }
        return [item.name for item in parts_by_type.get(part_type, [])]

    def get_editable_fields(self) -> list[EditableField]:
        stats = self.stats
        fields = [
            EditableField("armor", stats.armor, modifiers=stats.armor_modifiers),
            EditableField("defence", self.get_defence(), low=-1000, high=1000),
            EditableField("speed", SPEEDS[self.speed], self._set_speed, options=SPEEDS),
            EditableField(
                "terrain", self.terrain, partial(setattr, self, "terrain"), options=get_args(Terrain)
            ),
        ]
        for index, weapon in enumerate(self.sheet.weapons):
            fields.append(create_ammo_field(weapon.name, weapon.ammo, self.ammo, index))
        if self.is_person:
            return self._create_occupant_fields("", PILOT) + fields
        hp_field = EditableField("hp", self.hp, partial(setattr, self, "hp"), -MAX_NUMBER, self.max_hp)
        fields = [hp_field, *fields, *self._create_machine_fields()]
        for index, person in enumerate(self.occupants):
            group = "crew" if index <= len(self.sheet.crew) else "passengers"
            if index in stats.aboard_indexes:
                fields += self._create_occupant_fields(
                    f"{group}.{person.name}." if index else "pilot.", index
                )
        return fields

    def _create_machine_fields(self) -> list[EditableField]:
        fields = [
            EditableField("manoeuvre", sum_modifiers(self.stats.manoeuvre_modifiers), low=-1000, high=1000),
            EditableField("diving", self.diving, partial(setattr, self, "diving")),
            EditableField("fires", self.stats.fire_count, self.set_fires, high=effect_types.FIRE.max_amount),
            self._create_number_field("altitude_ft", MAX_ALTITUDE_FT),
            self._create_number_field("depth_ft", MAX_DEPTH_FT),
            self._create_number_field("crush_depth_ft", MAX_DEPTH_FT, "none"),
            self._create_number_field("flooding", 3 * MAX_HP),
        ]
        if form_names := [form.name for form in self.sheet.get_forms()]:
            fields.append(EditableField("form", self.form, self._set_form, options=form_names))
        for index, item in enumerate(self.sheet.cargo):
            if not item.bulk:
                setter = partial(self.cargo_hp.__setitem__, index)
                fields.append(
                    EditableField(f"cargo.{item.name}.hp", self.cargo_hp[index], setter, high=item.hp)
                )
        return fields

    def _create_occupant_fields(self, prefix: str, index: int) -> list[EditableField]:
        """Return the fields for the current HP and every stat of the occupant at `index` (H3)."""
        person, set_hp = self.occupants[index], partial(self.set_occupant_hp, index)
        fields = [EditableField(f"{prefix}hp", self.occupant_hp[index], set_hp, high=person.hp)]
        fields += create_sheet_fields(prefix, person, partial(self.set_occupant, index), ("vitality",))
        if index == PILOT and person.vitality is not None:
            set_vitality = partial(setattr, self, "vitality")
            fields.append(
                EditableField(f"{prefix}vitality", self.vitality, set_vitality, high=person.vitality)
            )
            fields.append(EditableField(f"{prefix}max_vitality", person.vitality, self._set_max_vitality))
        return fields

    def _set_max_vitality(self, vitality: int) -> None:
        self.set_occupant(PILOT, replace(self.occupants[PILOT], vitality=vitality))

    def _create_number_field(self, name: str, high: int, low_alias: str = "") -> EditableField:
        return EditableField(
            name, getattr(self, name), partial(setattr, self, name), high=high, low_alias=low_alias
        )

    def _set_speed(self, speed: str) -> None:
        if SPEEDS.index(speed) > self.get_top_speed():
            raise Refusal(
                "over_form_speed",
                "The top speed of {unit} in its {form} form is {speed}. Set a lower speed, or another form.",
                unit=self.name,
                form=self.form,
                speed=SPEEDS[self.get_top_speed()],
            )
        self.speed = SPEEDS.index(speed)

    def _set_form(self, form: str) -> None:
        if form != self.form and self.is_stuck():
            raise Refusal(
                "form_stuck",
                "{unit} is stuck in its {form} form. Repair it, or clear the effect.",
                unit=self.name,
                form=self.form,
            )
        self.form = form
        self.speed = min(self.speed, self.get_top_speed())
        self.update_stats()


def _is_ejection_seat(ability_name: str) -> bool:
    return "eject" in normalize_name(ability_name)


def _list_gunner_indexes(sheet: MechaSheet) -> list[int]:
    """Return the occupant indexes of the crew members who have a weapon."""
    return sorted({sheet.find_operator_index(weapon) or PILOT for weapon in sheet.weapons} - {PILOT})
