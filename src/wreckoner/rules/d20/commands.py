"""The d20 commands, from which the CLI options, web forms and API schemas are generated."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal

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
from wreckoner.rules.d20.sheet import DamageType, Person, Size, Speed
from wreckoner.validation.fields import PAIR, Bonus, Count, describe_field
from wreckoner.validation.structs import FieldError

MAX_ATTEMPTS = 1000
CountPair = Annotated[list[Count], PAIR]
Attempts = Annotated[int, msgspec.Meta(ge=1, le=MAX_ATTEMPTS)]
AngleName = Literal["side", "head-on", "behind", "sideswipe"]
Angle = Annotated[
    AngleName,
    describe_field("The collision angle. With a wall or a stationary party it is always side."),
]
Mph = Annotated[CountPair | None, describe_field("The two speeds in miles an hour.")]


class AttackCommand(BaseAttackCommand, frozen=True, kw_only=True, tag="attack"):
    """Attack with one weapon, or with several in turn.

    wreckoner attack Kestrel Mule
    wreckoner attack Kestrel Mule --weapon missile --range 900 --cover 4
    wreckoner attack Kestrel Mule --dice 19,12,14 --choose transfer=5
    """

    range: Annotated[
        Count | None,
        describe_field(
            "The distance in feet. Default: the map's, or no range penalty.",
            player_input=True,
            persistent=True,
        ),
    ] = None
    cover: Annotated[
        Annotated[int, msgspec.Meta(ge=0, le=20)] | None,
        describe_field(
            "What cover adds to the target's defence. Default: the map's.", player_input=True, persistent=True
        ),
    ] = None


class HitCommand(BaseHitCommand, frozen=True, kw_only=True, tag="hit"):
    """Deal damage from any source.

    wreckoner hit Mule 14
    wreckoner hit Mule 8d6 --type explosion --critical
    wreckoner hit Kestrel 55 --transfer 20
    """

    type: Annotated[DamageType, describe_field("The damage type.")] = "other"
    ap: Annotated[Count, describe_field("Armour that it ignores.")] = 0
    transfer: Annotated[Count | None, describe_field("How much of the loss the pilot takes instead.")] = None

    def validate(self) -> Iterable[FieldError]:
        yield from super().validate()
        if self.who and self.transfer:
            yield FieldError(
                ("who",),
                Message("transfer_on_person", "a hit on a person has no transfer. Omit {transfer:field}."),
            )


class CollideCommand(Command, frozen=True, kw_only=True, tag="collide"):
    """A collision between two units, or one and a wall, at the speeds that they have now.

    wreckoner collide Mule Bastion
    wreckoner collide Mule Bastion --angle head-on --mph 60 20
    wreckoner collide Mule --wall
    """

    first: Annotated[str, describe_field("The unit that runs into the other.", role="actor", positional=True)]
    target: Annotated[str, describe_field("The unit that it runs into.", role="target", positional=True)] = ""
    wall: Annotated[bool, describe_field("It runs into a wall.")] = False
    angle: Angle = "side"
    mph: Mph = None

    def validate(self) -> Iterable[FieldError]:
        if bool(self.target) == self.wall:
            yield FieldError(
                ("target",),
                Message(
                    "collision_obstacle",
                    "a collision is with a second unit or with a wall ({wall:field}). Give one.",
                ),
            )
        if self.wall and self.mph and self.mph[1]:
            yield FieldError(
                ("mph",), Message("moving_wall", "a wall does not move. Give 0 as the second speed.")
            )


class RamCommand(BaseRamCommand, frozen=True, kw_only=True, tag="ram"):
    """Move beside a target on the map and collide with it, at the speed that the distance gives.

    wreckoner ram Mule Bastion
    wreckoner ram Mule Bastion --angle sideswipe
    """

    angle: Annotated[AngleName | None, describe_field("The collision angle. Default: the map's.")] = None


class CalculateCollisionCommand(Command, frozen=True, kw_only=True, tag="collide"):
    """Calculate a collision from sizes or weights, and speeds. For a wall, give a colossal one at rest.

    wreckoner calc collide --rules d20 --size huge large --speed highway stationary
    wreckoner calc collide --rules d20 --lbs 30000 3000 --mph 60 20 --angle head-on
    """

    size: Annotated[Annotated[list[Size], PAIR] | None, describe_field("The two sizes.")] = None
    lbs: Annotated[CountPair | None, describe_field("The two weights in pounds.")] = None
    speed: Annotated[Annotated[list[Speed], PAIR] | None, describe_field("The two speed categories.")] = None
    mph: Mph = None
    angle: Angle = "side"

    def validate(self) -> Iterable[FieldError]:
        if bool(self.size) == bool(self.lbs):
            yield FieldError(
                ("size",),
                Message(
                    "collision_sizes", "give either two sizes ({size:field}) or two weights ({lbs:field})."
                ),
            )
        if bool(self.speed) == bool(self.mph):
            yield FieldError(
                ("speed",),
                Message(
                    "collision_speeds",
                    "give either two categories ({speed:field}) or two speeds ({mph:field}).",
                ),
            )


class ExtinguishCommand(Command, frozen=True, kw_only=True, tag="extinguish"):
    """Fight a fire: a Reflex save puts one out, and forfeits the save against this round's burns.

    wreckoner extinguish Mule
    wreckoner extinguish Mule --by Gunner
    """

    title: ClassVar[str] = "Fight fire"
    hazard: ClassVar[str] = "fire"

    target: Target
    by: Annotated[
        str, describe_field("The occupant who fights the fire. Default: the pilot.", role="person")
    ] = ""


class ManoeuvreCommand(Command, frozen=True, kw_only=True, tag="manoeuvre"):
    """Attempt a manoeuvre: a piloting check, followed by a control check if it fails.

    wreckoner manoeuvre Jackal --dc 15
    wreckoner manoeuvre Kestrel --dc 20 --mod 2 --dice 9,14
    """

    target: Target
    dc: Annotated[Bonus, describe_field("The difficulty class of the piloting check.", caption="DC")] = 15
    mod: Annotated[Bonus, describe_field("Any other bonus or penalty to that check.")] = 0
    force: Annotated[bool, describe_field("Attempt it although the unit cannot manoeuvre.")] = False


class StandCommand(Command, frozen=True, kw_only=True, tag="stand"):
    """Spend the turn's movement to end the prone condition of a robot or suit.

    wreckoner stand Bastion
    """

    title: ClassVar[str] = "Stand up"

    target: Target


class TakeoverCommand(Command, frozen=True, kw_only=True, tag="takeover"):
    """Make one of the crew the pilot, in place of a pilot who is down or has left.

    wreckoner takeover Bastion
    wreckoner takeover Leviathan --by Navigator
    """

    title: ClassVar[str] = "Take the controls"

    target: Target
    by: Annotated[str, describe_field("The crew member. Default: the first who is able.", role="person")] = ""


class RaiseCommand(Command, frozen=True, kw_only=True, tag="raise"):
    """Bring a sunken unit ashore, where it can be repaired, or pull out a drowning swimmer.

    wreckoner raise Heron
    """

    title: ClassVar[str] = "Raise from the water"

    target: Target


class RepairCommand(BaseRepairCommand, frozen=True, kw_only=True, tag="repair"):
    """Repair hit points and then systems, one check at a time, and give the hours.

    wreckoner repair Mule --skill 8
    wreckoner repair Mule --skill 8 --only hp --attempts 2 --no-tools
    """

    only: Annotated[
        Literal["hp", "criticals"] | None,
        describe_field("Repair only hit points, or only systems.", role="repair_job"),
    ] = None
    attempts: Annotated[
        Attempts | None, describe_field("The maximum number of attempts. Default: until fully repaired.")
    ] = None
    facility: Annotated[
        Literal["workshop", "garage", "frigate", "cruiser", "toolkit"] | None,
        describe_field("The repair facility. Default: a suitable one."),
    ] = None
    no_tools: Annotated[bool, describe_field("There are no tools: -4.")] = False

    def validate(self) -> Iterable[FieldError]:
        if self.effect is not None and self.only == "hp":
            yield FieldError(
                ("effect",),
                Message(
                    "effect_with_only_hp",
                    "{effect:field} conflicts with {only:field}. Omit one of them.",
                ),
            )


class RefitCommand(Command, frozen=True, kw_only=True, tag="refit"):
    """Change the pilot, salvage a suit, or replace damaged cargo or a dead craft.

    wreckoner refit Kestrel --pilot "{name: Ash, hp: 30, attack: 5, piloting: 7}"
    wreckoner refit Leviathan --replace launch
    """

    target: Target
    pilot: Annotated[Person | None, describe_field("The new pilot or wearer.")] = None
    replace: Annotated[str, describe_field("The cargo or craft to replace.", role="cargo")] = ""
