"""The commands that are the same in every game."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import msgspec

from wreckoner.engine.commands import Command, Target
from wreckoner.engine.table_specs import HouseRules
from wreckoner.validation.fields import Bonus, Count, Name, describe_field
from wreckoner.validation.structs import FieldError, ValidatedStruct

MAX_UNIT_COUNT = 10_000
Value = Annotated[str, msgspec.Meta(max_length=200)]
SheetSources = Annotated[
    list[Any],
    describe_field(
        "Sheets, or names of samples.", role="sheet", positional=True, min_length=1, max_length=MAX_UNIT_COUNT
    ),
]


class UnitSpec(ValidatedStruct, frozen=True, kw_only=True):
    """An item of `AddUnitsCommand.sheets` that has options of its own."""

    sheet: Annotated[Any, describe_field("A sheet, or the name of a sample.")]
    name: Annotated[str, describe_field("The unit's name, in place of the sheet's.", max_length=80)] = ""
    side: Annotated[str, describe_field("Its side, in place of the command's.", max_length=80)] = ""
    count: Annotated[
        int, describe_field("Copies, multiplied by the command's count.", ge=1, le=MAX_UNIT_COUNT)
    ] = 1
    hidden: Annotated[bool, describe_field("The players do not know that it is there.")] = False
    values: Annotated[dict[Value, Value], describe_field("Starting corrections, as for `set`.")] = {}


class AddUnitsCommand(Command, frozen=True, kw_only=True, tag="add"):
    """Add units from sheets, rosters or the bundled samples. Copies are numbered.

    wreckoner add vesper.yaml --side Players
    wreckoner add Raider --count 3 --side Raiders
    wreckoner add Raider --count 4 --side Raiders --group
    wreckoner add Halberd --name "Old Faithful"
    """

    sheets: SheetSources
    name: Annotated[str, describe_field("The unit's name, in place of the sheet's.", max_length=80)] = ""
    side: Annotated[
        str, describe_field("The side that they fight on; by default their own.", max_length=80)
    ] = ""
    count: Annotated[int, describe_field("Copies of each.", ge=1, le=MAX_UNIT_COUNT)] = 1
    hidden: Annotated[bool, describe_field("The players do not know that they are there.")] = False
    group: Annotated[
        bool,
        describe_field("The copies of each sheet share one initiative and one turn."),
    ] = False
    initiative: Annotated[
        Bonus | None, describe_field("Their score in an existing turn order; rolled by default.")
    ] = None


class BringUnitsCommand(Command, frozen=True, kw_only=True, tag="bring"):
    """Bring units, with their damage, from another encounter's stored snapshot."""

    pieces: dict[str, Any]
    with_rules: Annotated[
        bool, describe_field("Its rulings and house rules replace those that are at their defaults here.")
    ] = False


class RemoveUnitCommand(Command, frozen=True, kw_only=True, tag="remove"):
    """Remove a unit from the encounter.

    wreckoner remove "Raider 2"
    """

    target: Target


class RenameUnitCommand(Command, frozen=True, kw_only=True, tag="rename"):
    """Change a unit's name. Its damage, house rules and player links stay with it.

    wreckoner rename "Raider 2" "Red Baron"
    """

    target: Target
    name: Annotated[Name, describe_field("The new name.", positional=True)]


class SetPartyCommand(Command, frozen=True, kw_only=True, tag="party"):
    """Set which side the players are on. The default is the side named Players, else the first added.

    wreckoner party Mercenaries
    """

    side: Annotated[Name, describe_field("The players' side.", role="side", positional=True)]


class SetFieldsCommand(Command, frozen=True, kw_only=True, tag="set"):
    """Correct a unit by hand. Setting a derived stat adds an effect, which can be cleared.

    wreckoner set Vesper hp=40 pilot.hp=12
    wreckoner set Vesper rockets.ammo=4 hp+=5
    wreckoner set Raider side=Players hidden=no revealed=yes
    """

    target: Target
    values: Annotated[
        dict[Value, Value],
        describe_field("The fields to change. With none, they are listed.", role="dials", positional=True),
    ] = {}


class AddEffectCommand(Command, frozen=True, kw_only=True, tag="effect-add"):
    """Give a unit one of the game's effects, or a condition of your own.

    wreckoner effect add Vesper "Knee-deep in mud" --mod speed=-2 --for "3 rounds"
    wreckoner effect add Vesper weapon-disabled --on laser
    """

    target: Target
    name: Annotated[
        Name, describe_field("The effect's id, or any name for a condition.", role="kind", positional=True)
    ]
    mod: Annotated[dict[Value, Bonus], describe_field("A stat and its modifier.", role="figures")] = {}
    lasts: Annotated[str, describe_field("How long it lasts, such as '3 rounds' or '1d6 minutes'.")] = (
        msgspec.field(name="for", default="")
    )
    on: Annotated[str, describe_field("The weapon or part that it affects.", role="site")] = ""
    amount: Annotated[
        Count | None, describe_field("Its penalty, percentage, or count of fires or lost actions.")
    ] = None
    force: Annotated[
        bool, describe_field("Add a condition although its name resembles a built-in effect.")
    ] = False


class ClearEffectCommand(Command, frozen=True, kw_only=True, tag="effect-clear"):
    """End an effect at once, at no cost.

    wreckoner effect clear Vesper 3
    """

    target: Target
    effect: Annotated[
        Value, describe_field("Its id, as in `status`, or its name.", role="effect", positional=True)
    ]


class InitiativeCommand(Command, frozen=True, kw_only=True, tag="initiative"):
    """Roll the turn order. A unit that is given a score does not roll.

    Once there is an order, only the units named change, and nobody gains or loses a turn.

    wreckoner initiative
    wreckoner initiative Vesper=7 "Raider 1=3"
    wreckoner initiative Vesper
    """

    scores: Annotated[
        dict[Value, Bonus | None],
        describe_field("Units and their scores. A unit with no score rolls.", role="units", positional=True),
    ] = {}
    roll: Annotated[
        list[Value], describe_field("Units that roll a new score.", role="unit", max_length=MAX_UNIT_COUNT)
    ] = []

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        """Move each name in `scores` that has no score to `roll`."""
        scores, names = values.get("scores"), values.get("roll", [])
        if isinstance(scores, Mapping):
            unscored_names = [name for name, score in scores.items() if score in (None, "")]
            values["scores"] = {name: score for name, score in scores.items() if score not in (None, "")}
            values["roll"] = [*(names if isinstance(names, list | tuple) else [names]), *unscored_names]
        return ()


class DelayCommand(Command, frozen=True, kw_only=True, tag="delay"):
    """Move the acting unit later in the turn order. It keeps what it has not spent.

    wreckoner delay --after "Raider 1"
    """

    after: Annotated[
        str, describe_field("The unit to act after; by default the last.", role="unit", max_length=200)
    ] = ""


class WithdrawCommand(Command, frozen=True, kw_only=True, tag="withdraw"):
    """Take a unit out of the fight. It stays in the encounter with its damage, and can return.

    wreckoner withdraw "Raider 2"
    wreckoner withdraw "Raider 2" --surrendered
    """

    target: Target
    surrendered: Annotated[
        bool,
        describe_field("It surrenders instead of leaving.", player_input=True),
    ] = False


class ReturnCommand(Command, frozen=True, kw_only=True, tag="return"):
    """Bring a withdrawn unit back into the fight, at its position in the turn order.

    wreckoner return "Raider 2"
    """

    target: Target


class NextTurnCommand(Command, frozen=True, kw_only=True, tag="next"):
    """End the current turn, skipping units that are out. Ongoing harm is rolled as each round ends.

    wreckoner next
    """


class WaitCommand(Command, frozen=True, kw_only=True, tag="wait"):
    """Let time pass, with everything that happens in it.

    wreckoner wait 2 rounds
    wreckoner wait 3 hours
    """

    time: Annotated[
        str, describe_field("A number and rounds, minutes, hours or days.", role="time", positional=True)
    ]


class SetSceneCommand(Command, frozen=True, kw_only=True, tag="scene"):
    """Set the surroundings. `status` lists this game's settings.

    wreckoner scene hostile=yes
    """

    values: Annotated[
        dict[Value, Value], describe_field("The settings to change.", role="settings", positional=True)
    ] = {}


class SetRulingCommand(Command, frozen=True, kw_only=True, tag="rule"):
    """Change a ruling for all later commands. `rulings` lists them.

    wreckoner rule swn.armor=always
    """

    values: Annotated[
        dict[Value, Value], describe_field("The rulings to change.", role="rulings", positional=True)
    ]


class SetHouseRulesCommand(Command, frozen=True, kw_only=True, tag="house"):
    """Apply a house rules file, replacing the tables of any earlier one.

    wreckoner house our-rules.yaml
    """

    house: Annotated[HouseRules, describe_field("The house rules.", role="house", positional=True)]


class SetRealDiceCommand(Command, frozen=True, kw_only=True, tag="real-dice"):
    """Set who rolls real dice at the web table. The app rolls for everyone else.

    wreckoner real-dice Players GM
    """

    who: Annotated[
        list[str],
        describe_field(
            "Sides, units, or GM for rolls that are no unit's.", positional=True, max_length=MAX_UNIT_COUNT
        ),
    ] = []


class UndoCommand(Command, frozen=True, kw_only=True, tag="undo"):
    """Revert the last command, with all its consequences.

    wreckoner undo
    """


class RedoCommand(Command, frozen=True, kw_only=True, tag="redo"):
    """Restore what was undone, with the same dice.

    wreckoner redo
    """


class AnswerCommand(Command, frozen=True, kw_only=True, tag="answer"):
    """Answer the question that a command waits on.

    wreckoner answer 14
    wreckoner answer 3 5 6
    wreckoner answer roll
    """

    value: Annotated[
        str,
        describe_field(
            "A total, the faces or an option; `roll` leaves it to the app, and `rest` all of them.",
            role="words",
            positional=True,
        ),
    ]


class CancelCommand(Command, frozen=True, kw_only=True, tag="cancel"):
    """Cancel the command that waits on a question.

    wreckoner cancel
    """


class AmendCommand(Command, frozen=True, kw_only=True, tag="amend"):
    """Change one die of the last command. The others keep their values, where they still apply.

    wreckoner amend 2 17
    """

    roll: Annotated[int, describe_field("Which of its rolls, counting from 1.", positional=True, ge=1)]
    value: Annotated[str, describe_field("What it should have been.", role="words", positional=True)]
