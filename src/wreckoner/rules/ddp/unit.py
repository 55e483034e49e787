"""The mutable state of a machine or a creature in an encounter."""

from functools import partial
from typing import Any, Final

from msgspec.structs import replace

from wreckoner.dice import Dice, create_dice
from wreckoner.engine.ammunition import UNLIMITED_AMMO, create_ammo_field
from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.effects import ESCAPED
from wreckoner.engine.sheet_fields import create_sheet_fields
from wreckoner.engine.stats_cache import StatsCache
from wreckoner.engine.status import Shape
from wreckoner.engine.unit import DESTROYED, DISABLED, OPERATIONAL, EditableField, Unit
from wreckoner.errors import Refusal
from wreckoner.rules.ddp import effect_types
from wreckoner.rules.ddp.section_tree import SectionNode, SectionTree
from wreckoner.rules.ddp.sheet import MAX_MPH, MachineSheet, MachineState, Pilot
from wreckoner.rules.ddp.stats import FULL_PERCENT, DerivedStats
from wreckoner.validation.name_matching import normalize_name, resolve_name

D20: Final = create_dice(1, 20)
LIMB_TYPES: Final = ("arm", "hand", "leg")
ENGINE_EXPLODED_ID: Final[str] = effect_types.ENGINE_EXPLODED.id
KILLED_ID: Final[str] = effect_types.KILLED.id
CONTROLS_DESTROYED_ID: Final[str] = effect_types.CONTROLS_DESTROYED.id
SHUT_DOWN_ID: Final[str] = effect_types.SHUT_DOWN.id
ESCAPED_ID: Final[str] = ESCAPED.id
OUTPUT_LOST_ID: Final[str] = effect_types.OUTPUT_LOST.id
STATE_EFFECT_IDS: Final = frozenset(
    [ENGINE_EXPLODED_ID, KILLED_ID, CONTROLS_DESTROYED_ID, SHUT_DOWN_ID, ESCAPED_ID, OUTPUT_LOST_ID]
)


def replace_sheet_pilot(sheet: MachineSheet, pilot: Pilot) -> MachineSheet:
    """Return `sheet` with `pilot`. For a person, `pilot.hp` also becomes the points of the body."""
    sections = [
        replace(section, points=pilot.hp) if sheet.is_person and section.kind == "body" else section
        for section in sheet.sections
    ]
    return replace(sheet, pilot=pilot, sections=sections)


class Machine(Unit):
    __slots__ = (
        "_body_index", "_state", "_stats", "_stats_cache", "ammo", "form", "has_pilot_hp", "is_shut_down",
        "is_vacant", "pilot_hp", "scale", "section_points", "section_tree", "sheet", "speed",
    )  # fmt: skip

    def __init__(self, name: str, sheet: MachineSheet) -> None:
        super().__init__(name, sheet)
        self.sheet = sheet
        self.section_tree = SectionTree(sheet)
        self.has_modifying_parts = bool(self.section_tree.modifying_sections)
        self._body_index = self.section_tree.body.index
        self.scale: str = sheet.scale
        self.section_points = [section.max_points for section in self.section_tree.sections]
        self.pilot_hp: int = sheet.pilot.hp
        self.is_person = sheet.is_person
        # A person's hit points are the body's points. Only a format 1 file gives a person `pilot_hp` too.
        self.has_pilot_hp: bool = not sheet.is_person
        self.is_vacant = False  # whether the pilot has escaped
        self.form: str = sheet.get_forms()[0].name if sheet.forms else ""
        self.speed = 0
        self.ammo: list[int] = []  # by weapon index; empty if every weapon has unlimited ammunition
        if any(weapon.ammo is not None for weapon in sheet.weapons):
            self.ammo = [UNLIMITED_AMMO if weapon.ammo is None else weapon.ammo for weapon in sheet.weapons]
        self.actions_per_round = self.actions_left = sheet.pilot.actions
        self.is_shut_down = False
        self._state = OPERATIONAL
        self._stats_cache: StatsCache[DerivedStats] | None = None  # both are created on first use
        self._stats: DerivedStats | None = None

    def _compute_stats(self, unit: Unit, base_stats: DerivedStats | None) -> DerivedStats:
        forms = [form for form in self.sheet.get_forms() if form.name == self.form]
        return DerivedStats(unit, self.sheet, self.section_tree, forms[0] if forms else None)

    def _get_stats_cache(self) -> StatsCache[DerivedStats]:
        if self._stats_cache is None:
            self._stats_cache = StatsCache(self, self._compute_stats)
        return self._stats_cache

    def _reset_stats_cache(self) -> None:
        self._stats_cache = None
        self.update_stats()

    @property
    def stats(self) -> DerivedStats:
        stats = self._stats
        if stats is None:
            stats = self._stats = self._get_stats_cache().get_or_compute(self)
        return stats

    def share_caches(self, other: Any) -> None:
        if self.form == other.form:
            self.section_tree, self._stats_cache = other.section_tree, other._get_stats_cache()
            self._get_stats_cache().add_capacity()
            self.update_stats()

    def update_stats(self) -> None:
        self._stats = None
        self.is_shut_down = self.is_vacant = False
        is_destroyed, is_uncontrolled, output = False, False, FULL_PERCENT
        for effect in self.effects:
            type_id: str = effect.kind
            if type_id not in STATE_EFFECT_IDS:
                continue
            if type_id in (ENGINE_EXPLODED_ID, KILLED_ID):
                is_destroyed = True
            elif type_id == CONTROLS_DESTROYED_ID:
                is_uncontrolled = True
            elif type_id == SHUT_DOWN_ID:
                self.is_shut_down = self.is_stalled = True
            elif type_id == OUTPUT_LOST_ID:
                output -= effect.amount
            elif type_id == ESCAPED_ID:
                self.is_vacant = True
        self._state = (
            DESTROYED if is_destroyed else DISABLED if is_uncontrolled or output <= 0 else OPERATIONAL
        )
        if self.speed:
            self.limit_speed()

    def limit_speed(self) -> None:
        """P24: reduce `speed` to the current top speed."""
        if self.speed:
            self.speed = min(self.speed, self.get_max_speed())

    def get_max_speed(self) -> int:
        """Return the top speed, or `MAX_MPH` if the unit can move and its sheet lists no top speed."""
        top_speed = self.get_top_speed()
        is_unlisted = not (top_speed or self.stats.is_speed_listed) and self.stats.speed_percent > 0
        return MAX_MPH if is_unlisted and self.can_move() else top_speed

    def replace_sheet(self, sheet: MachineSheet) -> None:
        """Replace the sheet with `sheet`, which must have the same sections and weapons."""
        self.sheet = sheet
        self.base_sheet = sheet
        self.section_tree = SectionTree(sheet)
        self.actions_per_round = sheet.pilot.actions
        self.actions_left = min(self.actions_left, self.actions_per_round)
        self._reset_stats_cache()

    def replace_pilot(self, pilot: Pilot) -> None:
        """Store `pilot` on the sheet, and limit the current hit points to `pilot.hp`."""
        self.replace_sheet(replace_sheet_pilot(self.sheet, pilot))
        self.pilot_hp = min(self.pilot_hp, pilot.hp) if not self.is_person else pilot.hp
        self.section_points[self._body_index] = min(self.get_body_points(), self.section_tree.body.max_points)

    def get_pilot(self) -> Pilot:
        """Return the pilot's editable stats. For a person, `hp` is the maximum points of the body."""
        pilot = self.sheet.pilot
        return replace(pilot, hp=self.section_tree.body.max_points) if self.is_person else pilot

    def dump_state(self) -> MachineState:
        state = MachineState(
            points=self.section_points.copy(),
            pilot_hp=self.pilot_hp if self.has_pilot_hp else None,
            form=self.form,
            speed=self.speed,
        )
        if self.ammo:
            state.ammo = self.ammo.copy()
        self.copy_base_state(state)
        return state

    def load_state(self, state: Any) -> None:
        self.speed = 0  # so that the effects being restored do not limit it
        Unit.load_state(self, state)
        self.section_points = state.points.copy()
        pilot_hp: int | None = state.pilot_hp
        if pilot_hp is not None:
            self.has_pilot_hp, self.pilot_hp = True, pilot_hp
        if self.form != state.form:
            self.form = state.form
            self._reset_stats_cache()
        self.speed = state.speed
        if state.ammo:
            self.ammo = state.ammo.copy()

    def get_operational_state(self) -> str:
        return self._state if self.section_points[self._body_index] > 0 else DESTROYED

    def is_incapacitated(self) -> bool:
        if self.section_points[self._body_index] <= 0 or self.pilot_hp <= 0 or self._state != OPERATIONAL:
            return True
        return self.is_vacant or self.withdrawn

    def get_action_blocker(self) -> str:
        return (
            "it is shut down"
            if self.is_shut_down and not self.is_incapacitated()
            else super().get_action_blocker()
        )

    def is_inert(self) -> bool:
        return self.is_shut_down or self.is_incapacitated()

    def get_hit_points(self) -> int:
        return sum(self.section_points)

    def get_body_points(self) -> int:
        return self.section_points[self._body_index]

    def get_pilot_hit_points(self) -> int:
        if self.is_person:
            return 0 if self.pilot_hp <= 0 or self._state == DESTROYED else self.get_body_points()
        return self.pilot_hp

    def list_special_actions(self) -> list[str]:
        commands = [] if self.sheet.self_controlled and not self.is_person else super().list_special_actions()
        can_ram = self.position and not self.is_person and self.sheet.pounds and self.get_top_speed()
        return [*commands, "ram"] if can_ram else commands

    def get_initiative_roll(self, rulings: dict[str, str]) -> tuple[Dice, int]:
        return D20, self.sheet.initiative + self.sheet.pilot.initiative

    def get_conditions(self) -> list[str]:
        if not self.effects and all(self.section_points):
            return []
        lost_section_types = {
            section.kind for section in self.section_tree.sections if not self.section_points[section.index]
        }
        conditions = {
            "limb lost": not lost_section_types.isdisjoint(LIMB_TYPES),
            "head lost": "head" in lost_section_types,
            "pilot exposed": "cockpit" in lost_section_types,
            "shut down": self.is_shut_down,
            "immobilized": self.has_effect(effect_types.IMMOBILIZED),
        }
        return [condition for condition, is_active in conditions.items() if is_active]

    def get_top_speed(self) -> int:
        return max(0, sum_modifiers(self.stats.speed_modifiers)) if self.can_move() else 0

    def can_move(self) -> bool:
        return (
            not (self.is_shut_down or self.stats.is_immobile) and self.get_operational_state() == OPERATIONAL
        )

    def get_shape(self) -> Shape:
        """Return the current form's shape, defaulting to the sheet's shape, then one inferred from limbs."""
        for form in self.sheet.get_forms():
            if form.name == self.form and form.shape:
                return form.shape
        leg_count, arm_count = len(self.section_tree.legs), len(self.section_tree.arms)
        return self.sheet.shape or (
            "humanoid" if arm_count and leg_count <= 2 else "walker" if leg_count else "vehicle"
        )

    def get_power_output(self) -> int | None:
        return None if self.sheet.power_output is None else max(0, sum_modifiers(self.stats.output_modifiers))

    def get_available_forms(self) -> list[str]:
        """Return the names of the forms that are not lost, including the current form."""
        if self.has_effect(effect_types.STUCK):
            return [form for form in self.get_part_names("form") if form == self.form]
        return [
            form
            for form in self.get_part_names("form")
            if form == self.form or not self.has_effect(effect_types.FORM_LOST, form)
        ]

    def find_section(self, input_text: str) -> SectionNode:
        """Return the section with the name or unique kind `input_text`, or the body if it is empty."""
        sections_by_name, key = self.section_tree.sections_by_name, normalize_name(input_text)
        matching_sections = [section for section in self.section_tree.sections if section.kind == key]
        is_name_prefix = any(normalize_name(name).startswith(key) for name in sections_by_name)
        if len(matching_sections) == 1 and not is_name_prefix:
            return matching_sections[0]
        return (
            sections_by_name[resolve_name(input_text, sections_by_name, "section", f" on {self.name}")]
            if input_text
            else self.section_tree.body
        )

    def is_exposed(self, section: SectionNode) -> bool:
        """P8: return whether `section` is a destroyed cockpit, so that hits on it damage the pilot."""
        return not self.section_points[section.index] and section.kind == "cockpit"

    def get_section_scale(self, section: SectionNode) -> str:
        return "dap" if section.kind == "cockpit" and self.is_exposed(section) else self.scale

    def get_weapon_blocker(self, index: int) -> str:
        """Return why weapon `index` is unusable, as the suffix of "it is ...", or an empty string."""
        if blocker := self.stats.weapons[index].blocker:
            return blocker
        if self.get_operational_state() != OPERATIONAL:
            return "out with its unit"
        return "" if self.has_ammo(index) else "empty"

    def has_ammo(self, weapon_index: int) -> bool:
        return not self.ammo or self.ammo[weapon_index] != 0

    def is_in_frozen_hand(self, weapon_name: str) -> bool:
        return any(
            weapon_name in self.section_tree.sections_by_name[effect.part].weapons
            for effect in self.get_effects(effect_types.HAND_FROZEN)
        )

    def check_effect_edit(self, type_id: str, part: str) -> None:
        """P24: raise `Refusal` if the edit drops or recovers the weapon `part` and the hand is frozen."""
        if type_id == effect_types.DROPPED.id and self.is_in_frozen_hand(part):
            raise Refusal(
                "hand_frozen",
                "{unit}'s hand is frozen, so it cannot pick up or drop its {weapon}. Repair the hand first.",
                unit=self.name,
                weapon=part,
            )

    def get_part_names(self, part_type: str) -> list[str]:
        if part_type == "weapon":
            return [weapon.name for weapon in self.sheet.weapons]
        if part_type == "person":
            return [self.sheet.pilot.name]
        if part_type == "form":
            return [form.name for form in self.sheet.get_forms()]
        if part_type == "part":
            return list(dict.fromkeys(self.get_part_names("section") + self.get_part_names("weapon")))
        return [
            section.name for section in self.section_tree.sections if part_type in ("section", section.kind)
        ]

    def get_editable_fields(self) -> list[EditableField]:
        sheet, stats, output = self.sheet, self.stats, self.get_power_output()
        bonuses = {"strike": stats.strike, "parry": stats.parry, "dodge": stats.dodge}

        fields = [
            *[self._create_points_field(section) for section in self.section_tree.sections],
            self._create_pilot_hp_field(),
            *create_sheet_fields("pilot.", self.get_pilot(), self.replace_pilot),
            EditableField("speed", self.speed, partial(setattr, self, "speed"), high=self.get_max_speed()),
            EditableField(
                "top_speed_mph", self.get_top_speed(), high=MAX_MPH, modifiers=stats.speed_modifiers
            ),
            *[
                EditableField(name, sum_modifiers(modifiers), low=-1000, high=1000)
                for name, modifiers in bonuses.items()
            ],
            EditableField(
                "actions_left",
                self.actions_left,
                partial(setattr, self, "actions_left"),
                high=self.actions_per_round,
            ),
        ]
        for index, weapon in enumerate(sheet.weapons):
            if weapon.ammo is not None:
                fields.append(create_ammo_field(weapon.name, weapon.ammo, self.ammo, index))
        if output is not None:
            fields.append(EditableField("power_output", output, modifiers=stats.output_modifiers))
        if len(sheet.forms) > 1:
            fields.append(
                EditableField("form", self.form, self._set_form, options=self.get_part_names("form"))
            )
        return fields

    def _create_pilot_hp_field(self) -> EditableField:
        if self.has_pilot_hp:
            setter = partial(setattr, self, "pilot_hp")
            return EditableField("pilot.hp", self.pilot_hp, setter, high=self.sheet.pilot.hp, scale="dap")
        field = self._create_points_field(self.section_tree.body)
        field.name = "pilot.hp"
        return field

    def _create_points_field(self, section: SectionNode) -> EditableField:
        def set_points(points: int) -> None:
            self.section_points[section.index] = points
            if points:
                loss_effects = self.get_effects(effect_types.SECTION_LOST, section.name)
                self.set_effects(tuple([effect for effect in self.effects if effect not in loss_effects]))

        return EditableField(
            f"sections.{section.name}.points",
            self.section_points[section.index],
            set_points,
            high=section.max_points,
            scale=self.scale,
        )

    def _set_form(self, form: str) -> None:
        if form not in self.get_available_forms():
            raise Refusal(
                "form_lost",
                "{unit} has lost its {form} form. Repair or clear that effect first.",
                unit=self.name,
                form=form,
            )
        self.form = form
        self._reset_stats_cache()
