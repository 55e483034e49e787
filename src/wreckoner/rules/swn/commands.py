"""This game's commands, from which command line options, web forms and the API are generated."""

from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec

from wreckoner.engine.commands import BaseAttackCommand, BaseHitCommand, BaseRepairCommand, Command, Target
from wreckoner.errors import Message
from wreckoner.rules.swn.sheet import DamageType, Pilot, Weapon
from wreckoner.validation.fields import Count, describe_field
from wreckoner.validation.structs import FieldError

Facility = Literal["toolkit", "frigate", "cruiser"]


class AttackCommand(BaseAttackCommand, frozen=True, kw_only=True, tag="attack"):
    """Attack with any number of guns, or with one melee weapon or sidearm.

    wreckoner attack Vesper Raider
    wreckoner attack Vesper Raider --weapon laser --weapon rockets --range 600 --cover 2
    wreckoner attack Vesper Raider --weapon blade --from flank --dice 18,10
    """

    range: Annotated[
        Count | None,
        describe_field(
            "The distance in metres; by default the map's, or short range.",
            player_input=True,
            persistent=True,
        ),
    ] = None
    cover: Annotated[
        Annotated[int, msgspec.Meta(ge=-4, le=4)] | None,
        describe_field(
            "The target's cover: 0, 2 or 4; by default the map's.", player_input=True, persistent=True
        ),
    ] = None
    approach: Annotated[
        Literal["front", "flank", "behind"] | None,
        describe_field(
            "Where a melee attack comes from; by default the map's arc, or the front.",
            player_input=True,
            persistent=True,
            caption="approach",
        ),
    ] = msgspec.field(name="from", default=None)
    charge: Annotated[bool, describe_field("A double move and a melee attack.", player_input=True)] = False

    def validate(self) -> Iterable[FieldError]:
        if self.cover and self.cover % 2:
            yield FieldError(
                ("cover",), Message("invalid_cover", "cover is 2 or 4. Use {mod:field} for anything else.")
            )


class HitCommand(BaseHitCommand, frozen=True, kw_only=True, tag="hit"):
    """Deal damage from any source.

    wreckoner hit Raider 14
    wreckoner hit Raider 3d10 --type explosive --ap 5 --critical
    """

    type: Annotated[DamageType, describe_field("The kind of damage.")] = "other"
    ap: Annotated[Count, describe_field("Armour that it ignores.")] = 0
    small_arms: Annotated[bool, describe_field("It comes from a personal weapon.")] = False


class RepairCommand(BaseRepairCommand, frozen=True, kw_only=True, tag="repair"):
    """Repair hit points and critical damage, and give the time and the bill.

    wreckoner repair Vesper --skill 2
    wreckoner repair Vesper --skill 1 --only criticals --facility frigate
    """

    only: Annotated[
        Literal["hp", "criticals"] | None, describe_field("Repair only this.", role="repair_job")
    ] = None
    facility: Annotated[Facility | None, describe_field("The workshop; by default a suitable one.")] = None
    no_tools: Annotated[bool, describe_field("There is not even a toolkit.")] = False


class RefitCommand(Command, frozen=True, kw_only=True, tag="refit"):
    """Change the pilot or the sidearm, or replace a destroyed part.

    wreckoner refit Vesper --replace laser
    wreckoner refit Vesper --pilot "{name: Ash, hp: 14, skills: {gunnery: 1}}"
    wreckoner refit Wasp --sidearm "{name: rifle, damage: 1d10}" --when downtime
    """

    target: Target
    replace: Annotated[
        str, describe_field("A destroyed weapon, pod, item or cargo to replace.", role="part")
    ] = ""
    pilot: Annotated[Pilot | None, describe_field("The new pilot.")] = None
    sidearm: Annotated[Weapon | None, describe_field("A suit's new sidearm.")] = None
    when: Annotated[
        Literal["downtime", "check-passed"] | None,
        describe_field("Swap the sidearm without the check: in downtime, or spending the action."),
    ] = None
