"""The sheet of a mech, vehicle or person (S1 to S8, H1), and its stored state."""

from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec

from wreckoner.engine.part_mods import Mods, validate_mods
from wreckoner.engine.sheet import ConstructionBudget, Sheet, UnitState
from wreckoner.errors import Message
from wreckoner.rules.swn.effect_types import STAT_LABELS
from wreckoner.validation import scalars
from wreckoner.validation.fields import Bonus, Count, Name, Positive, describe_field
from wreckoner.validation.name_matching import find_near_miss
from wreckoner.validation.structs import FieldError, FieldPath, ValidatedStruct, find_duplicate_names

MechClass = Literal["suit", "light", "heavy", "vehicle", "person"]
DamageType = Literal["projectile", "energy", "explosive", "psitech", "other"]
Save = Annotated[int, describe_field("What 1d20 must reach.", ge=1, le=30)]
Power = Annotated[Count, describe_field("The power that it draws.")]
Mass = Annotated[Count, describe_field("The free mass that it takes.")]

NOBLE_BONUS = {"suit": 1, "light": 3, "heavy": 5, "vehicle": 3, "person": 0}
CARGO_TONS = {"suit": 2, "light": 10, "heavy": 50, "vehicle": 10, "person": 0}
COCKPIT_CAPACITY = {"suit": 5, "light": 10, "heavy": 15, "vehicle": 10}
WEARABLE_SUITS = ("none", "pilot suit", "armored undersuit")
SIDEARM_TECH_LEVEL = 4
MAX_WEAPON_COUNT = 50
BUILT_IN_SKILLS = ("gunnery", "melee", "exosuit")


def _check_skill_name(name: str, known_skills: Iterable[str], field_path: FieldPath) -> Iterable[FieldError]:
    """Yield an error if `name` misspells one of `known_skills`, since that skill would default to 0."""
    skills_by_key = {scalars.normalize_key(skill): skill for skill in known_skills}
    if near_miss := find_near_miss(scalars.normalize_key(name), skills_by_key):
        yield FieldError(
            field_path,
            Message(
                "misspelt_skill",
                "there is no skill {name:quote}. Did you mean {intended:quote}?",
                name=name,
                intended=skills_by_key[near_miss],
            ),
        )


class Saves(ValidatedStruct, frozen=True):
    physical: Save = 15
    mental: Save = 15
    evasion: Save = 15
    tech: Save = 15
    luck: Save = 15


class Pilot(ValidatedStruct, frozen=True):
    name: Name = "Pilot"
    hp: Annotated[Positive, describe_field("The pilot's own hit points.")] = 10
    attack: Annotated[Bonus, describe_field("Attack bonus.")] = 0
    str_mod: Annotated[Bonus, describe_field("Strength modifier.")] = 0
    dex_mod: Annotated[Bonus, describe_field("Dexterity modifier.")] = 0
    con_mod: Annotated[Bonus, describe_field("Constitution modifier.")] = 0
    int_mod: Annotated[Bonus, describe_field("Intelligence modifier.")] = 0
    wis_mod: Annotated[Bonus, describe_field("Wisdom modifier.")] = 0
    skills: Annotated[
        dict[Name, Bonus], describe_field("Such as gunnery, melee and exosuit; 0 if left out.")
    ] = {}
    saves: Saves = Saves()
    wears: Annotated[str, describe_field("none, pilot suit or armored undersuit.")] = "pilot suit"

    def get_skill_level(self, name: str) -> int:
        requested_key = scalars.normalize_key(name)
        return next(
            (level for key, level in self.skills.items() if scalars.normalize_key(key) == requested_key), 0
        )

    def is_wearing(self, suit: str) -> bool:
        return scalars.normalize_key(self.wears) == scalars.normalize_key(suit)

    def validate(self) -> Iterable[FieldError]:
        for name in self.skills:
            yield from _check_skill_name(name, BUILT_IN_SKILLS, ("skills", name))


class Weapon(ValidatedStruct, frozen=True):
    name: Name
    damage: Annotated[str, describe_field("Its damage dice.", role="dice")]
    type: Annotated[DamageType, describe_field("Decides the save against its criticals.")] = "other"
    ap: Annotated[Count, describe_field("Armour that it ignores.")] = 0
    range: Annotated[Count | None, describe_field("Metres beyond which it is at -2.")] = None
    max_range: Annotated[Count | None, describe_field("Metres beyond which it cannot reach.")] = None
    ammo: Annotated[Count | None, describe_field("Shots; plenty if left out.")] = None
    slow: Annotated[bool, describe_field("It may need an extra round to cool.")] = False
    needs_targeting: Annotated[bool, describe_field("It cannot fire with targeting down.")] = False
    melee: Annotated[bool, describe_field("A close-combat weapon.")] = False
    sidearm: Annotated[bool, describe_field("A suit's one personal weapon.")] = False
    small_arms: Annotated[
        bool, describe_field("A carried personal weapon: small arms, with no cool-down.")
    ] = False
    tech_level: Annotated[int, describe_field("A sidearm's is 4 at most.", ge=0, le=6, aliases=("tl",))] = 4
    skill: Annotated[str, describe_field("The skill that it uses, if not gunnery or melee.")] = ""
    blast: Annotated[Count, describe_field("The radius in metres in which it also damages others.")] = 0
    heavy: Annotated[bool, describe_field("A person's weapon that is not small arms.")] = False
    power: Power = 0
    mass: Mass = 0

    def validate(self) -> Iterable[FieldError]:
        if self.heavy and (self.small_arms or self.sidearm):
            message = Message(
                "heavy_small_arms", "small arms and sidearms are not heavy. Keep one of the two."
            )
            yield FieldError(("heavy",), message)
        if self.range is not None and self.max_range is not None and self.max_range < self.range:
            yield FieldError(
                ("max_range",),
                Message(
                    "max_range_too_low",
                    "it is less than range, {range}. Raise it, or lower range.",
                    range=self.range,
                ),
            )


class Pod(ValidatedStruct, frozen=True):
    name: Name
    speed: Annotated[Positive, describe_field("The Speed that it gives.")]
    power: Power = 0
    mass: Mass = 0


class System(ValidatedStruct, frozen=True):
    name: Name
    power: Power = 0
    sensor: Annotated[bool, describe_field("It is a second set of sensors.")] = False
    mass: Mass = 0
    ecm: Annotated[bool, describe_field("It hinders weapons that need targeting.")] = False
    mods: Mods = {}

    def validate(self) -> Iterable[FieldError]:
        return validate_mods(self.mods, STAT_LABELS)


class Equipment(ValidatedStruct, frozen=True):
    name: Name
    encumbrance: Annotated[Count, describe_field("The room that it takes.")] = 0
    armor: Annotated[bool, describe_field("It is unworn armour.")] = False
    mods: Mods = {}

    def validate(self) -> Iterable[FieldError]:
        return validate_mods(self.mods, STAT_LABELS)


class Cargo(ValidatedStruct, frozen=True):
    name: Name


class MechSheet(Sheet, frozen=True, kw_only=True, tag="swn"):
    mech_class: Annotated[MechClass, describe_field("suit, light, heavy, vehicle or person.")] = (
        msgspec.field(name="class")
    )
    base_hp: Annotated[Positive | None, describe_field("The book's hit points, doubled for a mech.")] = None
    hp: Annotated[
        Positive | None,
        describe_field("Hit points taken as they are, in place of base_hp."),
    ] = None
    armor: Annotated[Count, describe_field("Comes off each hit's damage.")] = 0
    ac: Annotated[Bonus, describe_field("Descending armour class, before the pilot's skill.")]
    speed: Annotated[Count, describe_field("Speed on its legs.")] = 4
    power: Annotated[Count, describe_field("Power, before noble grade.")] = 0
    mass: Annotated[Count, describe_field("Free mass, before noble grade.")] = 0
    noble: Annotated[bool, describe_field("Noble grade: more power and mass.")] = False
    pilot: Pilot = Pilot()
    weapons: Annotated[
        list[Weapon], describe_field("Guns, blades and a suit's sidearm.", max_length=MAX_WEAPON_COUNT)
    ] = []
    locomotion: Annotated[list[Pod], describe_field("Ways to move besides its legs.", max_length=50)] = []
    systems: Annotated[list[System], describe_field("Fittings.", max_length=100)] = []
    equipment: Annotated[list[Equipment], describe_field("Carried in the cockpit.", max_length=100)] = []
    cargo: Annotated[list[Cargo], describe_field("Carried outside.", max_length=100)] = []

    @property
    def max_hp(self) -> int:
        multiplier = 1 if self.mech_class in ("vehicle", "person") else 2  # S1
        return self.hp or multiplier * (self.base_hp or self.pilot.hp)

    @property
    def class_label(self) -> str:
        return self.mech_class if self.mech_class in ("vehicle", "person") else f"{self.mech_class} mech"

    @property
    def noble_bonus(self) -> int:
        return NOBLE_BONUS[self.mech_class] if self.noble else 0

    def get_budgets(self) -> dict[str, ConstructionBudget]:
        """Return the S31 budgets, except those for which the sheet specifies no capacity and no usage."""
        parts: list[Weapon | Pod | System] = [*self.weapons, *self.locomotion, *self.systems]
        budgets = {
            "Power": ConstructionBudget(sum(part.power for part in parts), self.power + self.noble_bonus),
            "Mass": ConstructionBudget(sum(part.mass for part in parts), self.mass + self.noble_bonus),
        }
        return {label: budget for label, budget in budgets.items() if any(budget)}

    def validate(self) -> Iterable[FieldError]:
        is_person = self.mech_class == "person"
        if (self.hp and self.base_hp) or not (self.hp or self.base_hp or is_person):
            yield FieldError(
                ("base_hp",),
                Message(
                    "hp_required", "give exactly one of base_hp (it is doubled) and hp (taken as it is)."
                ),
            )
        for field_name in ("weapons", "locomotion", "systems", "equipment", "cargo"):
            yield from find_duplicate_names(field_name, (item.name for item in getattr(self, field_name)))
        skills = [*BUILT_IN_SKILLS, *self.pilot.skills]
        for index, weapon in enumerate(self.weapons):
            yield from _check_skill_name(weapon.skill, skills, ("weapons", index, "skill"))
        if not is_person:
            yield from self._validate_cockpit()
            yield from self._validate_sidearms()

    def _validate_cockpit(self) -> Iterable[FieldError]:
        if scalars.normalize_key(self.pilot.wears) not in map(scalars.normalize_key, WEARABLE_SUITS):
            message = Message(
                "unwearable_suit",
                "{suit:quote} does not fit in a cockpit (S5). Choose from: {options:list}.",
                suit=self.pilot.wears,
                options=WEARABLE_SUITS,
            )
            yield FieldError(("pilot", "wears"), message)
        encumbrance = sum(item.encumbrance for item in self.equipment)
        if encumbrance > COCKPIT_CAPACITY[self.mech_class]:
            message = Message(
                "cockpit_overloaded",
                "it comes to {encumbrance} encumbrance, and a {description} holds {capacity} (S6). "
                "Take some out, or carry it as cargo.",
                encumbrance=encumbrance,
                description=self.class_label,
                capacity=COCKPIT_CAPACITY[self.mech_class],
            )
            yield FieldError(("equipment",), message)
        for index, item in enumerate(self.equipment):
            if item.armor and self.mech_class == "suit":
                yield FieldError(
                    ("equipment", index),
                    Message("armor_in_suit", "a suit has no room for unworn armour (S6). Make it cargo."),
                )

    def _validate_sidearms(self) -> Iterable[FieldError]:
        sidearms = [(index, weapon) for index, weapon in enumerate(self.weapons) if weapon.sidearm]
        for count, (index, weapon) in enumerate(sidearms):
            if self.mech_class != "suit":
                message = Message("sidearm_not_allowed", "only a suit has a sidearm (S8). Remove it.")
                yield FieldError(("weapons", index, "sidearm"), message)
            elif count:
                message = Message("second_sidearm", "a suit has only one sidearm (S8). Keep one.")
                yield FieldError(("weapons", index, "sidearm"), message)
            if weapon.tech_level > SIDEARM_TECH_LEVEL:
                message = Message(
                    "sidearm_tech_level", "a sidearm is of tech level 4 at most (S8). Choose another weapon."
                )
                yield FieldError(("weapons", index, "tech_level"), message)


class MechState(UnitState, kw_only=True):
    hp: int
    pilot_hp: int
    ammo: list[int]  # by weapon; negative if unlimited
    ready: list[int]  # by weapon, the round in which it has cooled
    exposed_rounds: int = 0  # the rounds of suit air used (S29)
