"""The d20 sheet and the stored state of a unit."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeGuard, cast

import msgspec
from msgspec.structs import force_setattr, replace

from wreckoner.engine.part_mods import Mods, validate_mods
from wreckoner.engine.sheet import Sheet, UnitState
from wreckoner.errors import Message
from wreckoner.rules.d20.effect_types import STAT_LABELS
from wreckoner.validation.fields import MAX_NAME_LENGTH, Bonus, Count, Name, Positive, describe_field
from wreckoner.validation.name_matching import normalize_name, suggest_name
from wreckoner.validation.structs import FieldError, ValidatedStruct, find_duplicate_names, try_parse_struct

MAX_HP = 100_000
MAX_ALTITUDE_FT = 1_000_000
MAX_DEPTH_FT = 100_000
MAX_OCCUPANT_COUNT = 200  # for each of `crew` and `passengers`
MAX_CRAFT_SHEET_LENGTH = 20_000
# The fields that describe a machine, which a sheet of kind person must leave at their defaults.
MACHINE_FIELDS = ("crew", "passengers", "cargo", "forms", "volatile", "vulnerable")

Size = Literal["fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"]
Speed = Literal["stationary", "alley", "street", "highway", "all-out"]
Terrain = Literal["ground", "air", "water", "underwater", "space"]
HullCover = Literal["none", "quarter", "half", "three-quarters", "full"]
# A closed set, so that a misspelled type is refused instead of bypassing the D6 resistances.
DamageType = Literal[
    "other",
    "fire",
    "explosion",
    "acid",
    "lightning",
    "cold",
    "subdual",
    "ballistic",
    "bludgeoning",
    "collision",
    "concussion",
    "electricity",
    "energy",
    "explosive",
    "force",
    "kinetic",
    "laser",
    "nonlethal",
    "physical",
    "piercing",
    "plasma",
    "projectile",
    "radiation",
    "slashing",
    "sonic",
]
DAMAGE_TYPE_ALIASES = {"electricity": "lightning", "explosive": "explosion", "nonlethal": "subdual"}


def _is_json_object(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and value.lstrip().startswith("{")


class Person(ValidatedStruct, frozen=True):
    name: Name = "Pilot"
    hp: Annotated[int, describe_field("Maximum hit points.", ge=1, le=MAX_HP)] = 10
    con: Annotated[
        Count,
        describe_field("Constitution score: the HP floor for transference, and the rounds of held breath."),
    ] = 10
    vitality: Annotated[Count | None, describe_field("Vitality points, which pay for transference.")] = None
    attack: Annotated[Bonus, describe_field("Attack bonus.")] = 0
    reflex: Annotated[Bonus, describe_field("Reflex save bonus.")] = 0
    piloting: Annotated[Bonus, describe_field("Bonus on control checks.")] = 0
    swim: Annotated[Bonus, describe_field("Swim bonus, without Strength.")] = 0
    str_mod: Annotated[Bonus, describe_field("Strength modifier.")] = 0
    initiative: Annotated[Bonus, describe_field("A pilot's initiative bonus, added to the mecha's.")] = 0


class Weapon(ValidatedStruct, frozen=True):
    name: Name
    damage: Annotated[str, describe_field("Its damage dice.", role="dice")]
    threat: Annotated[
        int, describe_field("The lowest natural roll that threatens a critical.", ge=2, le=20)
    ] = 20
    type: Annotated[DamageType, describe_field("The damage type.")] = "other"
    range: Annotated[Positive | None, describe_field("Its range increment in feet.")] = None
    ammo: Annotated[Count | None, describe_field("Number of shots; unlimited if omitted.")] = None
    blast: Annotated[Count, describe_field("Its blast radius in feet.")] = 0
    melee: Annotated[bool, describe_field("It is a melee weapon.")] = False
    gunner: Annotated[
        str, describe_field("The crew member who fires it. Default: the pilot.", max_length=MAX_NAME_LENGTH)
    ] = ""


class Ability(ValidatedStruct, frozen=True):
    name: Name
    mods: Mods = {}

    def validate(self) -> Iterable[FieldError]:
        return validate_mods(self.mods, STAT_LABELS)


class Form(ValidatedStruct, frozen=True):
    name: Name
    mods: Mods = {}
    speed: Annotated[Speed | None, describe_field("Its top speed category in this form.")] = None
    weapons: Annotated[
        list[Name], describe_field("Weapons that work only in the forms that list them.", max_length=50)
    ] = []

    def validate(self) -> Iterable[FieldError]:
        return validate_mods(self.mods, STAT_LABELS)


class Cargo(ValidatedStruct, frozen=True):
    name: Name
    hp: Annotated[int, describe_field("Its hit points.", ge=1, le=MAX_HP)] = 1
    bulk: Annotated[bool, describe_field("Grain, ore or the like, which ignores hits.")] = False
    craft: Annotated[bool, describe_field("A life pod, fighter or other carried craft.")] = False
    # Text, because a sheet type that contains itself would make the generated forms and columns infinite.
    sheet: Annotated[
        str,
        describe_field(
            "What the craft launches as: the name of a sample or a unit, or a whole sheet.",
            max_length=MAX_CRAFT_SHEET_LENGTH,
        ),
    ] = ""

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        """Mark a cargo entry that has a `sheet` as a craft. Validate a nested sheet, and store it as JSON."""
        if (raw_sheet := values.get("sheet")) is None:
            return ()
        values.setdefault("craft", True)
        if _is_json_object(raw_sheet):
            try:
                raw_sheet = msgspec.json.decode(raw_sheet)
            except msgspec.DecodeError:
                message = Message("invalid_craft_sheet", "this is not valid JSON. Give a name or a sheet.")
                return [FieldError(("sheet",), message)]
        if not isinstance(raw_sheet, Mapping):
            return ()
        errors: list[FieldError] = []
        raw_sheet = {"name": values.get("name", "craft"), "hp": values.get("hp"), **raw_sheet}
        sheet = try_parse_struct(MechaSheet, raw_sheet, errors, ("sheet",))
        del values["sheet"]
        if sheet is not None:
            values["sheet"] = msgspec.json.encode(sheet).decode()
            values.setdefault("hp", sheet.hp)
        return errors

    def decode_sheet(self) -> MechaSheet | None:
        """Return the nested sheet of this cargo entry, or None if `sheet` is a name or is empty."""
        return msgspec.json.decode(self.sheet, type=MechaSheet) if _is_json_object(self.sheet) else None

    def validate(self) -> Iterable[FieldError]:
        if self.bulk and self.craft:
            yield FieldError(
                ("bulk",), Message("bulk_craft", "a craft is not bulk cargo. Set only one of bulk and craft.")
            )


class MechaSheet(Sheet, frozen=True, kw_only=True, tag="d20"):
    kind: Annotated[
        Literal["vehicle", "robot", "suit", "person"], describe_field("vehicle, robot, suit or person.")
    ] = "vehicle"
    size: Annotated[Size | None, describe_field("Default: large, or medium for a suit or a person.")] = None
    hp: Annotated[int, describe_field("Its full hit points.", ge=1, le=MAX_HP, aliases=("toughness",))]
    armor: Annotated[Count, describe_field("Subtracted from each hit's damage.")] = 0
    defence: Annotated[Bonus, describe_field("Defence before the speed bonus.")] = 10
    initiative: Annotated[Bonus, describe_field("Initiative bonus.")] = 0
    length_ft: Annotated[Count, describe_field("Its longest dimension.")] = 0
    terrain: Annotated[Terrain, describe_field("Initial terrain.")] = "ground"
    speed: Annotated[Speed, describe_field("The speed category at which it starts.")] = "stationary"
    stall_speed: Annotated[Speed, describe_field("Without power, it falls when slower than this.")] = (
        "stationary"
    )
    altitude_ft: Annotated[
        int, describe_field("The height at which it starts.", ge=0, le=MAX_ALTITUDE_FT)
    ] = 0
    depth_ft: Annotated[int, describe_field("The depth at which it starts.", ge=0, le=MAX_DEPTH_FT)] = 0
    crush_depth_ft: Annotated[
        int, describe_field("Sinking this deep destroys it.", ge=0, le=MAX_DEPTH_FT)
    ] = 0
    cover: Annotated[HullCover, describe_field("The cover that the hull gives occupants in a collision.")] = (
        "three-quarters"
    )
    volatile: Annotated[bool, describe_field("It has no save against fire, and may explode.")] = False
    vulnerable: Annotated[list[DamageType], describe_field("Damage types that it does not resist.")] = []
    # Format 1 stores each ability and form as a bare name, which `__post_init__` converts.
    abilities: Annotated[
        list[Ability | str], describe_field("Sensors, force field and the like.", max_length=100)
    ] = []
    forms: Annotated[
        list[Form | str], describe_field("A transformer's forms; it starts in the first.", max_length=20)
    ] = []
    pilot: Person = Person()
    crew: Annotated[
        list[Person], describe_field("Key crew besides the pilot.", max_length=MAX_OCCUPANT_COUNT)
    ] = []
    passengers: Annotated[
        list[Person], describe_field("Everyone else aboard.", max_length=MAX_OCCUPANT_COUNT)
    ] = []
    cargo: Annotated[list[Cargo], describe_field("Goods and carried craft.", max_length=100)] = []
    weapons: Annotated[list[Weapon], describe_field("Its weapons, the main one first.", max_length=50)] = []

    def __post_init__(self) -> None:
        force_setattr(
            self,
            "abilities",
            [Ability(name=item) if isinstance(item, str) else item for item in self.abilities],
        )
        force_setattr(
            self, "forms", [Form(name=item) if isinstance(item, str) else item for item in self.forms]
        )

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        """Default `hp` to `pilot.hp` on a person's sheet that specifies only `pilot.hp`."""
        pilot = values.get("pilot")
        if (
            normalize_name(str(values.get("kind"))) == "person"
            and isinstance(pilot, Mapping)
            and "hp" in pilot
        ):
            values.setdefault("hp", pilot["hp"])
        return ()

    def get_abilities(self) -> list[Ability]:
        return cast("list[Ability]", self.abilities)

    def get_forms(self) -> list[Form]:
        return cast("list[Form]", self.forms)

    def list_occupants(self) -> list[Person]:
        """Return the pilot, the crew and the passengers. A person unit has one occupant: the person."""
        if self.kind != "person":
            return [self.pilot, *self.crew, *self.passengers]
        name = self.name if self.pilot.name == Person().name else self.pilot.name
        return [replace(self.pilot, name=name, hp=self.hp)]

    def replace_occupant(self, occupant_index: int, person: Person) -> MechaSheet:
        """Return a copy with `person` at `occupant_index`, assigned to the previous occupant's weapons."""
        occupants, crew_end = self.list_occupants(), 1 + len(self.crew)
        occupants[occupant_index] = person
        weapons = [
            replace(weapon, gunner=person.name)
            if weapon.gunner and self.find_operator_index(weapon) == occupant_index
            else weapon
            for weapon in self.weapons
        ]
        return replace(
            self,
            hp=person.hp if self.kind == "person" else self.hp,
            pilot=occupants[0],
            crew=occupants[1:crew_end],
            passengers=occupants[crew_end:],
            weapons=weapons,
        )

    def validate(self) -> Iterable[FieldError]:
        for field_name in MACHINE_FIELDS if self.kind == "person" else ():
            if getattr(self, field_name):
                message = Message("machine_field", "a person cannot have this. Omit it, or change the kind.")
                yield FieldError((field_name,), message)
        yield from self._validate_form_weapons()
        for field_name in ("weapons", "cargo", "abilities", "forms"):
            yield from find_duplicate_names(field_name, (item.name for item in getattr(self, field_name)))
        occupant_keys = {normalize_name(self.pilot.name)}
        for field_name in ("crew", "passengers"):
            for index, person in enumerate(getattr(self, field_name)):
                if normalize_name(person.name) in occupant_keys:
                    message = Message(
                        "duplicate_occupant",
                        "{name:quote} is aboard twice. Give each person a unique name.",
                        name=person.name,
                    )
                    yield FieldError((field_name, index, "name"), message)
                occupant_keys.add(normalize_name(person.name))
        for index, weapon in enumerate(self.weapons):
            if self.find_operator_index(weapon) is None:
                message = Message(
                    "unknown_gunner",
                    "{name:quote} is not in the crew. Add that person to crew, or omit gunner.",
                    name=weapon.gunner,
                )
                yield FieldError(("weapons", index, "gunner"), message)

    def _validate_form_weapons(self) -> Iterable[FieldError]:
        weapon_names = [weapon.name for weapon in self.weapons]
        weapon_keys = {normalize_name(name) for name in weapon_names}
        for index, form in enumerate(self.get_forms()):
            for name in form.weapons:
                if normalize_name(name) not in weapon_keys:
                    message = Message(
                        "unknown_form_weapon",
                        "the sheet has no weapon {name:quote}. {suggestion}",
                        name=name,
                        suggestion=suggest_name(name, weapon_names),
                    )
                    yield FieldError(("forms", index, "weapons"), message)

    def find_operator_index(self, weapon: Weapon) -> int | None:
        """Return the occupant index of the operator of `weapon`, or None if its gunner is not in the crew."""
        if not weapon.gunner:
            return 0
        keys = [normalize_name(person.name) for person in (self.pilot, *self.crew)]
        return keys.index(key) if (key := normalize_name(weapon.gunner)) in keys else None


class MechaState(UnitState, kw_only=True):
    hp: int
    people_hp: list[int]  # the pilot, the crew, then the passengers
    cargo_hp: list[int]
    ammo: list[int]  # by weapon; negative for unlimited
    terrain: str
    speed: int = 0  # an index into SPEEDS
    vitality: int = 0
    altitude_ft: int = 0
    depth_ft: int = 0
    crush_depth_ft: int = 0
    flooding: int = 0
    diving: bool = False
    form: str = ""
    shut_down: bool = False  # whether the effects of being disabled have been applied
    firefighters: tuple[int, ...] = ()  # indexes of the occupants who fought a fire in round `fought_in`
    fought_in: int = 0
    moved_in: int = 0  # the last round in which it moved on a map under its own power
    start_speed: int = 0  # its speed before that turn's first move
