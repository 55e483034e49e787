"""The commands of automatic play."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

import msgspec

from wreckoner.engine.commands import Command
from wreckoner.engine.sides import Behavior
from wreckoner.errors import Message
from wreckoner.validation.fields import describe_field
from wreckoner.validation.structs import FieldError


class AutoCommand(Command, frozen=True, kw_only=True, tag="auto"):
    """Play a turn automatically, and end it. It moves, attacks, and says why.

    wreckoner auto
    wreckoner auto "Raider 2" --behavior advance
    wreckoner auto --side Raiders
    wreckoner auto --enemies --preview
    """

    title: ClassVar[str] = "Play automatically"

    target: Annotated[
        str,
        describe_field("The unit; by default the one whose turn it is.", role="unit", positional=True),
    ] = ""
    side: Annotated[str, describe_field("Play turns for as long as they are this side's.", role="side")] = ""
    enemies: Annotated[bool, describe_field("Play turns for as long as they are not the party's.")] = False
    behavior: Annotated[Behavior | None, describe_field("By default, the side's stored behaviour.")] = None

    def validate(self) -> Iterable[FieldError]:
        if bool(self.target) + bool(self.side) + self.enemies > 1:
            yield FieldError(
                (),
                Message(
                    "conflicting_selection", "Give only one of a unit, {side:field} and {enemies:field}."
                ),
            )


class SetBehaviorCommand(Command, frozen=True, kw_only=True, tag="behavior"):
    """Store how a side plays automatically: stand, advance or skirmish.

    wreckoner behavior Raiders advance
    wreckoner behavior Raiders --withdraw-at 25
    wreckoner behavior Raiders --automatic
    wreckoner behavior Raiders --no-automatic
    """

    title: ClassVar[str] = "Set a side's behaviour"

    side: Annotated[str, describe_field("The side.", role="side", positional=True)]
    behavior: Annotated[
        Behavior | None, describe_field("stand, advance or skirmish, the default.", positional=True)
    ] = None
    withdraw_at: Annotated[
        Annotated[int, msgspec.Meta(ge=0, le=99)] | None,
        describe_field("A skirmishing unit withdraws at this percentage of its points or less; 0 is never."),
    ] = None
    automatic: Annotated[bool | None, describe_field("Play the side's turns as they come up.")] = None

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        """Accept `withdraw_at` with a percent sign."""
        if isinstance(values.get("withdraw_at"), str):
            values["withdraw_at"] = values["withdraw_at"].strip().removesuffix("%")
        return ()
