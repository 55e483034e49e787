"""The base class of commands, and the commands and fields that the games share."""

from collections.abc import Iterable
from inspect import cleandoc
from typing import Annotated, ClassVar

from wreckoner.errors import Message
from wreckoner.validation.fields import Bonus, describe_field
from wreckoner.validation.structs import FieldError, ValidatedStruct


class Command(ValidatedStruct, frozen=True, kw_only=True, tag_field="command"):
    """A subclass's tag is its name. Its docstring is its help text, followed by one example per line."""

    title: ClassVar[str] = ""  # the label in a menu; derived from the tag if empty
    hazard: ClassVar[str] = ""  # the key in `UnitStatus.hazards` that the command counters, if any


def get_command_name(command_type: type[Command]) -> str:
    return str(command_type.__struct_config__.tag)


def get_command_help(command_type: type[Command]) -> tuple[str, list[str]]:
    """Return the help text and the examples in the docstring of `command_type`."""
    lines = cleandoc(command_type.__doc__ or "").splitlines()
    examples = [line for line in lines if line.startswith("wreckoner ")]
    return "\n".join(line for line in lines if line not in examples).strip(), examples


Target = Annotated[str, describe_field("The affected unit.", role="target", positional=True)]


class BaseAttackCommand(Command, frozen=True, kw_only=True):
    attacker: Annotated[str, describe_field("The unit that attacks.", role="actor", positional=True)]
    target: Target
    weapon: Annotated[
        list[str], describe_field("A weapon; by default the first usable one.", role="weapon", max_length=50)
    ] = []
    also: Annotated[
        list[str],
        describe_field(
            "Another unit that a blast weapon reaches, or none. It replaces the map's list.",
            role="unit",
            max_length=200,
        ),
    ] = []
    mod: Annotated[Bonus, describe_field("Any other bonus or penalty to hit.")] = 0
    force: Annotated[bool, describe_field("Attack although the unit or weapon cannot act.")] = False


class BaseHitCommand(Command, frozen=True, kw_only=True):
    target: Target
    damage: Annotated[
        str, describe_field("Damage before armour: a number or dice.", role="dice", positional=True)
    ]
    critical: Annotated[bool, describe_field("It is a critical hit. The damage is not multiplied.")] = False
    who: Annotated[
        str, describe_field("An occupant who takes the damage instead of the unit.", role="person")
    ] = ""

    def validate(self) -> Iterable[FieldError]:
        if self.who and self.critical:
            yield FieldError(
                ("who",),
                Message(
                    "critical_on_person", "a hit on a person rolls on no table. Leave out {critical:field}."
                ),
            )


class BaseRamCommand(Command, frozen=True, kw_only=True):
    attacker: Annotated[str, describe_field("The unit that rams.", role="actor", positional=True)]
    target: Annotated[str, describe_field("The unit that it rams.", role="target", positional=True)]
    force: Annotated[bool, describe_field("Ram although the unit cannot move that far.")] = False


class EscapeCommand(Command, frozen=True, kw_only=True, tag="escape"):
    """Eject, bail out or climb out. Each person becomes a unit on the same side, with the same wounds.

    wreckoner escape Vesper
    wreckoner escape Mule --who Gunner
    """

    target: Target
    who: Annotated[list[str], describe_field("Who gets out; by default everyone.", role="person")] = []


class BoardCommand(Command, frozen=True, kw_only=True, tag="board"):
    """Put a person into a machine, with the same wounds. An empty machine joins the person's side.

    wreckoner board Ash Vesper
    """

    person: Annotated[str, describe_field("The person who boards.", role="actor", positional=True)]
    target: Annotated[str, describe_field("The machine.", role="target", positional=True)]


class HealCommand(Command, frozen=True, kw_only=True, tag="heal"):
    """Give first aid to a person, on foot or aboard a machine.

    wreckoner heal Ash 1d6+2
    wreckoner heal Mule 5 --who Gunner
    """

    target: Annotated[str, describe_field("The person, or their machine.", role="target", positional=True)]
    amount: Annotated[str, describe_field("Hit points: a number or dice.", role="dice", positional=True)]
    who: Annotated[str, describe_field("Who in the machine; by default the pilot.", role="person")] = ""


class LaunchCommand(Command, frozen=True, kw_only=True, tag="launch"):
    """Launch a carried craft, which becomes a unit on the same side.

    wreckoner launch Leviathan skiff
    """

    target: Annotated[str, describe_field("The carrier.", role="target", positional=True)]
    craft: Annotated[str, describe_field("The craft to launch.", role="craft", positional=True)]


class BaseRepairCommand(Command, frozen=True, kw_only=True):
    target: Target
    skill: Annotated[Bonus, describe_field("The technician's skill.")]
    effect: Annotated[
        int | None,
        describe_field("Repair just the effect with this id.", role="effect"),
    ] = None
    force: Annotated[
        bool, describe_field("Let the time pass although a unit burns, floods or falls meanwhile.")
    ] = False
