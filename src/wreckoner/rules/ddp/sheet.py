"""The sheet schema of a machine or a creature, and its stored state."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec.structs import force_setattr

from wreckoner.engine.part_mods import Mods, validate_mods
from wreckoner.engine.sheet import Sheet, UnitState
from wreckoner.engine.status import Shape
from wreckoner.errors import Message
from wreckoner.rules.ddp import scale_input
from wreckoner.rules.ddp.effect_types import STAT_LABELS
from wreckoner.validation.fields import Bonus, Count, Name, Positive, describe_field
from wreckoner.validation.name_matching import normalize_name, suggest_name
from wreckoner.validation.structs import FieldError, ValidatedStruct, find_duplicate_names

POUNDS_PER_TON = 2000
MAX_TONS = 40_000  # keeps the collision dice within the dice count limit of one roll
MAX_MPH = 100_000

Scale = Literal["dap", "ddp"]
SectionKind = Literal["body", "head", "cockpit", "arm", "hand", "leg", "equipment"]
Tons = Annotated[float, describe_field("Weight, in tons of 2,000 lb.", ge=0.0005, le=MAX_TONS)]
Pounds = Annotated[
    int, describe_field("Weight in pounds, in place of tons.", ge=1, le=MAX_TONS * POUNDS_PER_TON)
]
Mph = Annotated[int, describe_field("Miles an hour.", ge=0, le=MAX_MPH)]


class Pilot(ValidatedStruct, frozen=True):
    name: Name = "Pilot"
    hp: Annotated[Positive, describe_field("The pilot's own hit points, in DAP.")] = 20
    actions: Annotated[int, describe_field("Actions in each melee.", ge=1, le=30, aliases=("apm",))] = 2
    strike: Annotated[Bonus, describe_field("Bonus to hit.")] = 0
    parry: Annotated[Bonus, describe_field("Bonus to parry.")] = 0
    dodge: Annotated[Bonus, describe_field("Bonus to dodge.")] = 0
    critical: Annotated[int, describe_field("The lowest natural critical; never below 17.", ge=1, le=20)] = 20
    initiative: Annotated[Bonus, describe_field("Bonus to initiative.")] = 0
    dx: Annotated[Bonus, describe_field("Bonus to the save against falling.")] = 0
    me: Annotated[Bonus, describe_field("Bonus to the save against disorientation.")] = 0
    pe: Annotated[Bonus, describe_field("Bonus to the save against pain.")] = 0
    sidearm: Annotated[
        str,
        describe_field("The DAP dice of a gun that they carry on foot.", role="dice"),
    ] = ""

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        return scale_input.extract_scale(values, "hp", {"scale": "dap"}, ("hp",))


class Section(ValidatedStruct, frozen=True):
    name: Name
    kind: Annotated[SectionKind, describe_field("body, head, cockpit, arm, hand, leg or equipment.")]
    points: Annotated[Positive, describe_field("The damage that destroys it, in the unit's scale.")]
    part_of: Annotated[str, describe_field("The section that it is lost with, such as a hand's arm.")] = ""
    external: Annotated[bool, describe_field("Equipment that an exploding engine spares.")] = False
    drive: Annotated[bool, describe_field("Equipment that moves the unit, such as wheels or wings.")] = False
    mods: Mods = {}

    def validate(self) -> Iterable[FieldError]:
        yield from validate_mods(self.mods, STAT_LABELS)
        if self.drive and self.kind != "equipment":
            yield FieldError(
                ("drive",),
                Message(
                    "drive_not_equipment", "only equipment can be a drive. Change the kind, or remove this."
                ),
            )


class Weapon(ValidatedStruct, frozen=True):
    name: Name
    damage: Annotated[str, describe_field("Its damage dice, with a scale if needed: 4D6 S.D.C.", role="dice")]
    at: Annotated[str, describe_field("The section that carries it; the body if left out.")] = ""
    energy: Annotated[bool, describe_field("An energy weapon.")] = False
    melee: Annotated[bool, describe_field("It can be parried, and strength scales its damage.")] = False
    kick: Annotated[bool, describe_field("A melee attack with a leg.")] = False
    scale: Annotated[Scale | None, describe_field("dap or ddp; its unit's if left out.")] = None
    range: Annotated[Count | None, describe_field("Feet beyond which it cannot reach.")] = None
    ammo: Annotated[Count | None, describe_field("Shots; unlimited if left out.")] = None
    blast: Annotated[Count, describe_field("The radius of its blast, in feet.")] = 0

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        return scale_input.extract_damage_scale(values)


class Form(ValidatedStruct, frozen=True):
    name: Name
    top_speed_mph: Annotated[
        Mph | None, describe_field("Its top speed in this form; the sheet's if left out.", aliases=("speed",))
    ] = None
    weapons: Annotated[
        list[Name],
        describe_field("Weapons that work only in the forms that list them.", max_length=50),
    ] = []
    mods: Mods = {}
    shape: Annotated[
        Shape | None, describe_field("How it is drawn and moves in this form; the sheet's if left out.")
    ] = None

    def validate(self) -> Iterable[FieldError]:
        return validate_mods(self.mods, STAT_LABELS)


class MachineSheet(Sheet, frozen=True, kw_only=True, tag="ddp"):
    scale: Annotated[Scale, describe_field("dap for ordinary things, ddp for armoured machines.")] = "ddp"
    tons: Tons | None = None
    lbs: Pounds | None = None
    top_speed_mph: Annotated[Mph, describe_field("Its top speed, undamaged.")] = 0
    power_output: Annotated[Positive | None, describe_field("The engine's output, if it is known.")] = None
    # Format 1 files store a form as its name, which `__post_init__` converts.
    forms: Annotated[
        list[Form | str], describe_field("A form-shifter's forms; it starts in the first.", max_length=20)
    ] = []
    self_controlled: Annotated[bool, describe_field("A thinking robot or a living target.")] = False
    feels_pain: Annotated[bool, describe_field("A hit on its head can also stun it.")] = False
    thermal_vision: Annotated[
        bool | None, describe_field("It sees in the dark. If left out, machines do and people do not.")
    ] = None
    parries: Annotated[bool, describe_field("It can parry. Turn it off for a car or a bunker.")] = True
    initiative: Annotated[Bonus, describe_field("Bonus to initiative, added to the pilot's.")] = 0
    shape: Annotated[
        Shape | None, describe_field("How it is drawn and moves; judged by its limbs if left out.")
    ] = None
    pilot: Pilot = Pilot()
    sections: Annotated[
        list[Section], describe_field("One body, and any others.", min_length=1, max_length=100)
    ]
    weapons: Annotated[list[Weapon], describe_field("Guns, blades, punches and kicks.", max_length=50)] = []

    def __post_init__(self) -> None:
        force_setattr(self, "forms", self.get_forms())

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        return scale_input.extract_section_scales(values)

    @property
    def pounds(self) -> float | None:
        return self.lbs if self.tons is None else self.tons * POUNDS_PER_TON

    @property
    def is_person(self) -> bool:
        """H1: whether this is a self-controlled unit that feels pain."""
        return self.self_controlled and self.feels_pain

    @property
    def has_thermal_vision(self) -> bool:
        return not self.is_person if self.thermal_vision is None else self.thermal_vision

    def get_forms(self) -> list[Form]:
        return [Form(form) if isinstance(form, str) else form for form in self.forms]

    def get_section_indexes(self) -> dict[str, int]:
        """Return the index of each section, keyed by normalized name."""
        return {normalize_name(section.name): index for index, section in enumerate(self.sections)}

    def validate(self) -> Iterable[FieldError]:
        if self.tons is not None and self.lbs is not None:
            yield FieldError(
                ("lbs",), Message("duplicate_weight", "the weight is given twice. Keep either tons or lbs.")
            )
        yield from find_duplicate_names("sections", (section.name for section in self.sections))
        yield from find_duplicate_names("weapons", (weapon.name for weapon in self.weapons))
        yield from self._validate_forms()
        body_indexes = [index for index, section in enumerate(self.sections) if section.kind == "body"]
        if not body_indexes:
            yield FieldError(
                ("sections",), Message("missing_body", "there is no body. Give one section the kind 'body'.")
            )
        for index in body_indexes[1:]:
            yield FieldError(
                ("sections", index, "kind"),
                Message("duplicate_body", "a unit has only one body. Change this kind to 'equipment'."),
            )
        section_indexes = self.get_section_indexes()
        for index, section in enumerate(self.sections):
            if message := self._get_parent_error(section, section_indexes):
                yield FieldError(("sections", index, "part_of"), message)
        for index, weapon in enumerate(self.weapons):
            if weapon.at and normalize_name(weapon.at) not in section_indexes:
                yield FieldError(("weapons", index, "at"), self._create_unknown_section_error(weapon.at))

    def _validate_forms(self) -> Iterable[FieldError]:
        yield from find_duplicate_names("forms", (form.name for form in self.get_forms()))
        weapon_names = {normalize_name(weapon.name): weapon.name for weapon in self.weapons}
        for index, form in enumerate(self.get_forms()):
            for name in form.weapons:
                if normalize_name(name) not in weapon_names:
                    suggestion = suggest_name(name, weapon_names.values())
                    template = "there is no weapon {name:quote}. {suggestion}"
                    yield FieldError(
                        ("forms", index, "weapons"),
                        Message("unknown_weapon", template, name=name, suggestion=suggestion),
                    )

    def _create_unknown_section_error(self, name: str) -> Message:
        suggestion = suggest_name(name, (section.name for section in self.sections))
        return Message(
            "unknown_section",
            "there is no section {name:quote}. {suggestion}",
            name=name,
            suggestion=suggestion,
        )

    def _get_parent_error(self, section: Section, section_indexes: dict[str, int]) -> Message | None:
        parent_index = section_indexes.get(normalize_name(section.part_of))
        if section.part_of and parent_index is None:
            return self._create_unknown_section_error(section.part_of)
        if section.kind == "hand" and (parent_index is None or self.sections[parent_index].kind != "arm"):
            return Message(
                "hand_without_arm",
                "the hand {name:quote} is on no arm. Name its arm here.",
                name=section.name,
            )
        if section.kind == "body" and section.part_of:
            return Message(
                "body_with_parent", "the body cannot be part of another section. Remove this field."
            )
        for _ in self.sections:
            if parent_index is None:
                return None
            parent_index = section_indexes.get(normalize_name(self.sections[parent_index].part_of))
        return Message(
            "section_cycle",
            "the part_of fields of {name:quote} and its parents form a loop. Remove one of them.",
            name=section.name,
        )


class MachineState(UnitState, kw_only=True):
    points: list[int]  # by section index
    pilot_hp: int | None  # None for a person, whose hit points are those of the body
    form: str = ""
    speed: int = 0
    ammo: list[int] = []  # by weapon index; empty if every weapon has unlimited ammunition
