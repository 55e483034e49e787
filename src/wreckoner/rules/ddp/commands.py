"""This game's commands, from which the CLI options, the web forms and the API are generated."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec

from wreckoner.engine.commands import (
    BaseAttackCommand,
    BaseHitCommand,
    BaseRamCommand,
    BaseRepairCommand,
    Command,
    Target,
)
from wreckoner.errors import Message
from wreckoner.rules.ddp import scale_input
from wreckoner.rules.ddp.sheet import MAX_MPH, Pilot, Pounds, Scale, Tons
from wreckoner.validation.fields import PAIR, Count, describe_field
from wreckoner.validation.structs import FieldError

Mph = Annotated[float, describe_field("Miles an hour.", ge=0, le=MAX_MPH)]
ClosingSpeed = Annotated[Mph | None, describe_field("A closing speed in mph, in place of the two added.")]
FirstDice = Annotated[
    str, describe_field("Dice for the first to deal, whatever its weight.", role="dice", accepts_scale=True)
]
SecondDice = Annotated[
    str, describe_field("Dice for the second, or the wall, to deal.", role="dice", accepts_scale=True)
]
SectionName = Annotated[
    str,
    describe_field(
        "The section that is hit; the body by default.",
        role="section",
        player_input=True,
        caption="called shot",
    ),
]


class AttackCommand(BaseAttackCommand, frozen=True, kw_only=True, tag="attack"):
    """Attack the body, which is hit on a total of 5, or call a shot at another section, hit on 12.

    wreckoner attack Rampart Strider
    wreckoner attack Rampart Strider --weapon railgun --at cockpit --defend dodge
    wreckoner attack Rampart Strider --weapon railgun --dice 14,7
    """

    at: SectionName = ""
    range: Annotated[
        Count | None,
        describe_field(
            "The distance in feet; by default the map's, or within reach.", player_input=True, persistent=True
        ),
    ] = None
    cover: Annotated[
        Annotated[int, msgspec.Meta(ge=0, le=20)] | None,
        describe_field(
            "The penalty for cover; by default the map's. Melee ignores it.",
            player_input=True,
            persistent=True,
        ),
    ] = None
    defend: Annotated[
        Literal["parry", "dodge", "none"] | None, describe_field("The target's defence; a parry if it can.")
    ] = None


class HitCommand(BaseHitCommand, frozen=True, kw_only=True, tag="hit"):
    """Deal damage from any source.

    wreckoner hit Strider 60
    wreckoner hit Strider 2d6x10 --at head --critical
    wreckoner hit Strider 300 --scale dap
    """

    damage: Annotated[
        str,
        describe_field("A number or dice, with a scale if needed: 300 DAP.", role="dice", positional=True),
    ]
    at: SectionName = ""
    scale: Annotated[Scale | None, describe_field("The damage's scale; the target's own by default.")] = None

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        return scale_input.extract_damage_scale(values)

    def validate(self) -> Iterable[FieldError]:
        yield from super().validate()
        if self.who and self.at:
            yield FieldError(
                ("who",),
                Message("occupant_with_section", "a hit on a person reaches no section. Omit {at:field}."),
            )


class BaseCollision(Command, frozen=True, kw_only=True):
    """The fields shared by the collision command and the collision calculator."""

    mph: Annotated[Annotated[list[Mph], PAIR] | None, describe_field("The speed of each.")] = None
    closing: ClosingSpeed = None
    wall: Annotated[
        bool,
        describe_field("The first hits a wall or the ground, and takes its own dice."),
    ] = False
    first_dice: FirstDice = ""
    second_dice: SecondDice = ""


class CollideCommand(BaseCollision, frozen=True, kw_only=True, tag="collide"):
    """Crash two units together, or one into a wall. Each deals dice for its weight to the other's body.

    wreckoner collide Hauler Rampart --mph 80 50
    wreckoner collide Hauler Rampart --mph 80 50 --closing 30
    wreckoner collide Hauler --wall --mph 60 0
    """

    first: Annotated[
        str, describe_field("The unit whose dice are rolled first.", role="actor", positional=True)
    ]
    target: Annotated[str, describe_field("The unit that it hits.", role="target", positional=True)] = ""
    angle: Annotated[
        Literal["side", "head-on", "behind", "sideswipe"],
        describe_field("This game adds the speeds at any angle."),
    ] = "side"

    def validate(self) -> Iterable[FieldError]:
        if self.wall == bool(self.target):
            yield FieldError(
                ("target",),
                Message("collision_target_required", "name either a second unit or a wall ({wall:field})."),
            )


class RamCommand(BaseRamCommand, frozen=True, kw_only=True, tag="ram"):
    """Move beside a target on the map and collide with it, at the speed that the distance gives.

    wreckoner ram Hauler Rampart
    wreckoner ram Hauler Rampart --closing 30
    """

    closing: ClosingSpeed = None
    first_dice: FirstDice = ""
    second_dice: SecondDice = ""


class CalculateCollisionCommand(BaseCollision, frozen=True, kw_only=True, tag="collide"):
    """Calculate a collision from weights and speeds alone. Against a wall, the second weight is not used.

    wreckoner calc collide --rules ddp --tons 16 1 --mph 80 50
    wreckoner calc collide --rules ddp --lbs 9000 350 --mph 40 0 --scale ddp dap
    """

    tons: Annotated[Annotated[list[Tons], PAIR] | None, describe_field("The weight of each.")] = None
    lbs: Annotated[Annotated[list[Pounds], PAIR] | None, describe_field("The weights in pounds.")] = None
    scale: Annotated[
        Annotated[list[Scale], PAIR] | None, describe_field("The scale of each; DAP by default.")
    ] = None

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        scale_input.normalize_scale_field(values)
        return ()

    def validate(self) -> Iterable[FieldError]:
        if (self.tons is None) == (self.lbs is None):
            yield FieldError(
                ("tons",),
                Message("weights_required", "give the two weights, in either {tons:field} or {lbs:field}."),
            )


class BaseDrop(Command, frozen=True, kw_only=True):
    """The fields shared by the drop command and the drop calculator."""

    lbs: Annotated[int, describe_field("The weight of the object, in pounds.", ge=1, le=1_000_000)]
    feet: Annotated[Count, describe_field("How far it falls.")]
    scale: Annotated[Scale, describe_field("The scale of the object.")] = "dap"

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        scale_input.normalize_scale_field(values)
        return ()


class DropCommand(BaseDrop, frozen=True, kw_only=True, tag="drop"):
    """Drop something on a unit.

    wreckoner drop Hauler --lbs 300 --feet 30
    wreckoner drop Rampart --lbs 4000 --feet 60 --scale ddp --at head
    """

    target: Target
    at: SectionName = ""


class CalculateDropCommand(BaseDrop, frozen=True, kw_only=True, tag="drop"):
    """Calculate the damage of a dropped object to a target of either scale.

    wreckoner calc drop --rules ddp --lbs 300 --feet 30
    """


class RepairCommand(BaseRepairCommand, frozen=True, kw_only=True, tag="repair"):
    """Try to repair a unit. Each attempt takes an hour, and clears one effect or restores 2d6 points.

    wreckoner repair Rampart --skill 60
    wreckoner repair Rampart --skill 60 --effect 3 --attempts 4
    wreckoner repair Rampart --skill 60 --at "right arm" --attempts 20
    """

    skill: Annotated[int, describe_field("The mechanic's skill, in percent.", ge=0, le=1000)]
    attempts: Annotated[int, describe_field("The most attempts to make.", ge=1, le=1000)] = 1
    only: Annotated[
        Literal["hp", "criticals"] | None,
        describe_field(
            "Repair only points, or only criticals. By default criticals come first.", role="repair_job"
        ),
    ] = None
    at: Annotated[
        str, describe_field("Restore only this section's points.", role="section", caption="section")
    ] = ""

    def validate(self) -> Iterable[FieldError]:
        if self.at and (self.effect is not None or self.only == "criticals"):
            yield FieldError(
                ("at",),
                Message(
                    "section_with_effect", "this selects points, not criticals. Give only one of the two."
                ),
            )
        if self.effect is not None and self.only == "hp":
            yield FieldError(
                ("only",),
                Message("points_with_effect", "this excludes {effect:field}. Give only one of the two."),
            )


class RefitCommand(Command, frozen=True, kw_only=True, tag="refit"):
    """Change the pilot, or replace a section or a destroyed weapon with a new one.

    wreckoner refit Rampart --replace "right arm"
    wreckoner refit Rampart --pilot "{name: Ash, hp: 40, actions: 4, strike: 3}"
    """

    target: Target
    replace: Annotated[
        str, describe_field("A section, with all that is on it, or a weapon.", role="part")
    ] = ""
    pilot: Annotated[Pilot | None, describe_field("The new pilot.")] = None
