"""The campaign's commands, from which command line options, web forms and the API are generated.

Roles besides an encounter's: `technician`, `job`, `fight`, `item` (of the stores), `facility`, `period`,
`part_definition` (a name, or YAML in braces), `encounter_unit` (a unit of the debriefed encounter) and
`encounter_path`. An `encounter_path` is a path on this computer: never take it from a network request.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import msgspec

from wreckoner.campaign.records import WorkScope
from wreckoner.encounter.commands import MAX_UNIT_COUNT, SheetSources
from wreckoner.engine.commands import Command, Target
from wreckoner.errors import Message
from wreckoner.validation.fields import MAX_NAME_LENGTH, Bonus, Count, Name, describe_field
from wreckoner.validation.structs import FieldError

MAX_CREDITS = 10**15
MAX_ITEM_NAME_LENGTH = MAX_NAME_LENGTH + 20
Credits = Annotated[int, msgspec.Meta(ge=0, le=MAX_CREDITS)]
Amount = Annotated[int, describe_field("The credits.", positional=True, ge=1, le=MAX_CREDITS)]
Reason = Annotated[
    str, describe_field("The text for the ledger.", role="words", positional=True, max_length=200)
]
ItemCount = Annotated[int, describe_field("How many.", ge=1, le=1_000_000)]
Hours = Annotated[float, msgspec.Meta(ge=0, le=100_000)]
Assignee = Annotated[
    str, describe_field("The technician; by default the one who would finish first.", role="technician")
]
UnitNames = Annotated[list[str], msgspec.Meta(max_length=MAX_UNIT_COUNT)]
Salvage = Annotated[
    UnitNames, describe_field("An enemy machine to take, disabled or surrendered.", role="encounter_unit")
]
Keep = Annotated[
    UnitNames,
    describe_field("An enemy to keep for a return, or an ally who joins the roster.", role="encounter_unit"),
]


class AddMembersCommand(Command, frozen=True, kw_only=True, tag="add"):
    """Add machines or people to the roster, from sheets, rosters or the bundled samples.

    wreckoner campaign add vesper.yaml Halberd
    wreckoner campaign add Raider --count 2 --cost 40000
    """

    sheets: SheetSources
    name: Annotated[str, describe_field("The unit's name, in place of the sheet's.", max_length=80)] = ""
    count: Annotated[int, describe_field("Copies of each.", ge=1, le=MAX_UNIT_COUNT)] = 1
    cost: Annotated[Credits, describe_field("The price of each unit.")] = 0
    enemy: Annotated[str, describe_field("Keep them as enemies, on this side.", max_length=80)] = ""


class RemoveMemberCommand(Command, frozen=True, kw_only=True, tag="remove"):
    """Take a unit off the roster, with everyone aboard.

    wreckoner campaign remove Wasp
    """

    target: Target


class AssignCommand(Command, frozen=True, kw_only=True, tag="assign"):
    """Make a person the pilot of a machine. Its present pilot gets out.

    wreckoner campaign assign Ash Raider
    """

    person: Annotated[
        str, describe_field("The person, on foot or aboard a machine.", role="occupant", positional=True)
    ]
    target: Annotated[str, describe_field("The machine.", role="target", positional=True)]


class DeployCommand(Command, frozen=True, kw_only=True, tag="deploy"):
    """Make an encounter with the party's units and the campaign's rules.

    wreckoner campaign deploy
    wreckoner campaign deploy ambush.wreck Halberd Wasp
    """

    file: Annotated[
        str,
        describe_field(
            "The new encounter; by default fight-N.wreck beside the campaign.",
            role="encounter_path",
            positional=True,
        ),
    ] = ""
    units: Annotated[
        UnitNames,
        describe_field(
            "The units, and any kept enemies; by default all of the party that can fight.",
            role="unit",
            positional=True,
        ),
    ] = []


class DebriefCommand(Command, frozen=True, kw_only=True, tag="debrief"):
    """Apply the results of a fight. A repeat applies only what has changed in the encounter since.

    wreckoner campaign debrief
    wreckoner campaign debrief ambush.wreck --salvage "Raider 1" --keep "Raider 2"
    """

    file: Annotated[
        str,
        describe_field(
            "The encounter; by default the one deployed last.", role="encounter_path", positional=True
        ),
    ] = ""
    salvage: Salvage = []
    keep: Keep = []


class AdoptCommand(Command, frozen=True, kw_only=True, tag="adopt"):
    """Add the party of an existing encounter, with its damage and kills. The first also gives its rules.

    wreckoner campaign adopt last-week.wreck
    """

    file: Annotated[str, describe_field("The encounter.", role="encounter_path", positional=True)]
    salvage: Salvage = []
    keep: Keep = []


class RecallCommand(Command, frozen=True, kw_only=True, tag="recall"):
    """Return the units of a fight as they were deployed, for a fight that was cancelled or lost its file.

    wreckoner campaign recall ambush
    """

    fight: Annotated[
        str, describe_field("The fight; by default the one deployed last.", role="fight", positional=True)
    ] = ""


class HireCommand(Command, frozen=True, kw_only=True, tag="hire"):
    """Hire a technician, or change one's skill or wage.

    wreckoner campaign hire Odile --skill 2 --wage 150
    """

    name: Annotated[Name, describe_field("The technician's name.", positional=True)]
    skill: Annotated[Bonus | None, describe_field("Their repair skill; by default a typical one.")] = None
    wage: Annotated[Count | None, describe_field("Credits for each day; by default 0.")] = None


class DismissCommand(Command, frozen=True, kw_only=True, tag="dismiss"):
    """Dismiss a technician. The others take over their jobs.

    wreckoner campaign dismiss Odile
    """

    name: Annotated[str, describe_field("The technician.", role="technician", positional=True)]


class SetFacilityCommand(Command, frozen=True, kw_only=True, tag="facility"):
    """Set the facility that the technicians work in.

    wreckoner campaign facility toolkit
    wreckoner campaign facility any
    """

    name: Annotated[
        str,
        describe_field("One of the game's, or `any` for a suitable one.", role="facility", positional=True),
    ]


class QueueRepairCommand(Command, frozen=True, kw_only=True, tag="repair"):
    """Queue the rearming, repair and replacement parts of units, and show the time and the cost.

    wreckoner campaign repair
    wreckoner campaign repair Halberd --by Odile --only hp --first
    """

    units: Annotated[
        UnitNames,
        describe_field("By default every damaged unit that has no job.", role="unit", positional=True),
    ] = []
    by: Assignee = ""
    only: Annotated[WorkScope | None, describe_field("Do only this part of the work.")] = None
    hours: Annotated[Hours | None, describe_field("Stop after this many hours of work.")] = None
    first: Annotated[bool, describe_field("Put it at the front of the queue.")] = False


class RearmCommand(Command, frozen=True, kw_only=True, tag="rearm"):
    """Reload weapons now, from the stores first. It takes no time and no technician.

    wreckoner campaign rearm
    """

    units: Annotated[
        UnitNames, describe_field("By default the whole party.", role="unit", positional=True)
    ] = []


class QueueRefitCommand(Command, frozen=True, kw_only=True, tag="refit"):
    """Queue the addition, removal, move or exchange of a weapon or system.

    wreckoner campaign refit Halberd --remove rockets --add autocannon
    wreckoner campaign refit Halberd --add "{name: railgun, damage: 4d10}" --cost 20000
    wreckoner campaign refit Rampart --move "rail gun" --to "left arm"
    """

    target: Target
    add: Annotated[
        str,
        describe_field(
            "The name of a part in the stores, on the roster or on a sample, or its fields in braces.",
            role="part_definition",
            max_length=4000,
        ),
    ] = ""
    remove: Annotated[str, describe_field("A part to put in the stores.", role="part")] = ""
    move: Annotated[str, describe_field("A part to move.", role="part")] = ""
    to: Annotated[
        str, describe_field("The section that takes the part, or for a move, another unit.", role="section")
    ] = ""
    by: Assignee = ""
    hours: Annotated[Hours | None, describe_field("The time; by default the game's fitting time.")] = None
    cost: Annotated[Credits | None, describe_field("The whole cost; by default from the prices.")] = None
    force: Annotated[bool, describe_field("Fit it although it exceeds the unit's power or mass.")] = False

    @classmethod
    def normalize_input(cls, values: dict[str, Any]) -> Iterable[FieldError]:
        if isinstance(values.get("add"), Mapping | msgspec.Struct):
            values["add"] = msgspec.json.encode(values["add"]).decode()
        return ()

    def validate(self) -> Iterable[FieldError]:
        if not (self.add or self.remove or self.move):
            yield FieldError((), Message("empty_refit", "Give {add:field}, {remove:field} or {move:field}."))
        if self.move and (self.add or self.remove):
            yield FieldError(("move",), Message("move_with_others", "give a move as a refit of its own."))
        if self.move and not self.to:
            yield FieldError(("move",), Message("move_without_destination", "give {to:field} as well."))
        if self.to and not (self.add or self.move):
            yield FieldError(
                ("to",), Message("nothing_to_place", "give {add:field} or {move:field} as well.")
            )


class CancelJobCommand(Command, frozen=True, kw_only=True, tag="cancel"):
    """Cancel a job, or all the jobs of a unit. Finished steps stay done.

    wreckoner campaign cancel 3
    wreckoner campaign cancel Halberd
    """

    job: Annotated[str, describe_field("A job's number, or a unit.", role="job", positional=True)]


class PlanCommand(Command, frozen=True, kw_only=True, tag="plan"):
    """Propose the order of repairs that has the most fighting strength ready by a deadline.

    wreckoner campaign plan 12 hours
    wreckoner campaign plan 2 days --against Raider --count 3
    wreckoner campaign plan 2 days --apply
    """

    deadline: Annotated[
        str, describe_field("The time available, such as '2 days'.", role="period", positional=True)
    ]
    apply: Annotated[bool, describe_field("Replace the queued repairs with the proposal.")] = False


class AdvanceCommand(Command, frozen=True, kw_only=True, tag="advance"):
    """Let time pass: technicians work, people heal and wages are paid.

    wreckoner campaign advance 3 days
    wreckoner campaign advance
    """

    time: Annotated[
        str,
        describe_field(
            "Hours, days or weeks; by default until the work is finished.", role="period", positional=True
        ),
    ] = ""


class EarnCommand(Command, frozen=True, kw_only=True, tag="earn"):
    """Record income.

    wreckoner campaign earn 50000 Convoy contract
    """

    amount: Amount
    reason: Reason = ""


class SpendCommand(Command, frozen=True, kw_only=True, tag="spend"):
    """Record an expense.

    wreckoner campaign spend 1200 Docking fees
    """

    amount: Amount
    reason: Reason = ""


class SetPriceCommand(Command, frozen=True, kw_only=True, tag="price"):
    """Set the price of an item, or a general one: `parts`, `ammo` (a shot) or `labor` (an hour).

    wreckoner campaign price parts 5000
    wreckoner campaign price "rockets ammo" 250
    """

    item: Annotated[
        str,
        describe_field(
            "An item, `parts`, `ammo` or `labor`.",
            role="item",
            positional=True,
            max_length=MAX_ITEM_NAME_LENGTH,
        ),
    ]
    price: Annotated[Count, describe_field("Credits for each.", positional=True)]


class BuyCommand(Command, frozen=True, kw_only=True, tag="buy"):
    """Add spare parts or ammunition to the stores.

    wreckoner campaign buy "rockets ammo" --count 12 --cost 250
    wreckoner campaign buy laser
    """

    item: Annotated[
        str,
        describe_field(
            "A part's name, or a weapon's name followed by `ammo`.",
            role="item",
            positional=True,
            max_length=MAX_ITEM_NAME_LENGTH,
        ),
    ]
    count: ItemCount = 1
    cost: Annotated[Count | None, describe_field("Credits for each; by default its price.")] = None


class SellCommand(Command, frozen=True, kw_only=True, tag="sell"):
    """Sell items from the stores, or a machine. Its crew stay on the roster.

    wreckoner campaign sell "Raider 1" --price 30000
    wreckoner campaign sell "rockets ammo" --count 4
    """

    item: Annotated[str, describe_field("An item or a machine.", role="item", positional=True)]
    count: ItemCount = 1
    price: Annotated[Credits | None, describe_field("Credits for each; by default an item's price.")] = None


class StripCommand(Command, frozen=True, kw_only=True, tag="strip"):
    """Scrap a machine, and put its intact weapons, systems and ammunition in the stores.

    wreckoner campaign strip "Raider 1"
    """

    target: Target
