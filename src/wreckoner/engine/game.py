"""The definition that a rule set supplies to the engine.

`EncounterState` and `RuleContext` import this module, so the callbacks refer to them as type parameters.
A rule set supplies every parameter. The defaults are the engine's view of any game.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Final, Protocol, cast

import msgspec

from wreckoner.engine.clock import Duration
from wreckoner.engine.commands import Command
from wreckoner.engine.effects import COMMON_EFFECT_TYPES, Effect, EffectType
from wreckoner.engine.events import MessageTemplate
from wreckoner.engine.import_vocabulary import ImportVocabulary
from wreckoner.engine.map_rules import MapRules
from wreckoner.engine.message_templates import COMMON_TEMPLATES
from wreckoner.engine.point_pool import PointPool
from wreckoner.engine.policy.rules import PolicyRules
from wreckoner.engine.record_sheet import RecordDetails
from wreckoner.engine.rulings import Ruling, get_blast_ruling, get_rest_ruling
from wreckoner.engine.sheet import Sheet, UnitState
from wreckoner.engine.status import UnitStatus
from wreckoner.engine.tables import Row
from wreckoner.engine.unit import Unit
from wreckoner.engine.workshop import WorkshopRules
from wreckoner.validation.structs import FieldError, FieldPath

# The impact scope of a table effect. The odds skip applying a row that cannot change what they report.
IMPACT_NONE: Final = 0  # it changes no points, pilot HP, state, condition or roll against the unit
IMPACT_LATER_ATTACKS: Final = 1  # the same, except that it can affect the next weapon of a volley
IMPACT_ALL: Final = 2


class EffectContext(Protocol):
    """The part of the rule context that the `condition` table effect of every game calls."""

    def roll_duration(self, text: str, unit: Unit | None) -> Duration | None: ...

    def apply_effect(
        self,
        unit: Unit,
        effect_type: EffectType,
        *,
        mods: dict[str, int] | None,
        duration: Duration | None,
        label: str,
    ) -> Effect: ...


class TableEffect[ContextT, UnitT, DamageT](msgspec.Struct, frozen=True):
    """A table row's action. `apply(context, unit, row, damage_spec)` returns True if the action applied."""

    apply: Callable[[ContextT, UnitT, Row, DamageT], bool]
    help: str
    required_arguments: tuple[str, ...] = ()
    optional_arguments: tuple[str, ...] = ()
    allowed_parts: tuple[str, ...] = ()  # the values that `part` can have
    impact_scope: int = IMPACT_ALL
    can_disable_part: bool = False  # if True, its scope is IMPACT_ALL for a unit with `has_modifying_parts`


class Plan[ContextT](msgspec.Struct, frozen=True):
    """A validated command with resolved targets. Enumeration reruns it, restoring the units between runs."""

    run: Callable[[ContextT], object]
    target: Unit
    steps: tuple[Callable[[ContextT], object], ...] = ()  # see `create_sequence_plan`
    independent_plans: tuple[Plan[ContextT], ...] = ()  # see `create_collision_plan`
    bystanders: tuple[Unit, ...] = ()  # other units that it can change, such as the victims of a blast
    min_impact_scope: int = IMPACT_LATER_ATTACKS  # the lowest scope that can change a later step


def create_sequence_plan[ContextT](
    steps: Sequence[Callable[[ContextT], object]], target: Unit, bystanders: Sequence[Unit] = ()
) -> Plan[ContextT]:
    """Return a plan of `steps` that share only the units, so the odds can merge states between them."""

    def run_steps(context: ContextT) -> None:
        for step in steps:
            step(context)

    return Plan(run_steps, target, tuple(steps), bystanders=tuple(bystanders))


def create_collision_plan[ContextT, U: Unit](
    run_steps: Callable[[list[U], ContextT], object], parties: list[U]
) -> Plan[ContextT]:
    """Return a plan in which `run` damages the `parties` passed to it. The last party is the target.

    The parties' outcomes are independent, so the odds can enumerate each separately.
    """
    independent_plans = [Plan(partial(run_steps, [party]), party) for party in reversed(parties)]
    return Plan(partial(run_steps, parties), parties[-1], independent_plans=tuple(independent_plans))


class Setting(msgspec.Struct, frozen=True):
    """An environment property, which the GM changes with the `scene` command."""

    name: str
    default: Any  # a bool or an int; under `bool | int`, compiled code would read False as 0
    help: str


FOG = Setting("fog", False, "On a map, a side sees an enemy only while one of its units has sight of it.")


class ConversionResult(msgspec.Struct):
    """Unvalidated sheet data converted from an external record. Error paths refer to the source record."""

    raw: dict[str, Any] = {}
    origins: dict[FieldPath, FieldPath] = {}  # where in the record each part of `raw` came from
    notes: list[str] = []
    errors: list[FieldError] = []


class Estimate(msgspec.Struct, frozen=True):
    """An estimate of a possibly random quantity. `high` is None if there is no upper bound."""

    low: float
    mean: float
    high: float | None


class RepairCost(msgspec.Struct, frozen=True):
    hours: Estimate
    credits: Estimate | None = None  # None in a game without prices


class PeopleRules[ContextT, UnitT, SheetT](msgspec.Struct, frozen=True, kw_only=True):
    """A game's callbacks for H2 and H3. An `int` argument indexes `unit.get_part_names("person")`.

    A person unit is its own occupant 0. Any function may raise `Refusal`.
    """

    get_hit_points: Callable[[UnitT, int], tuple[int, int]]  # current and maximum
    set_hit_points: Callable[[ContextT, UnitT, int, int], None]  # (context, unit, index, hp); logs no damage
    # (machine, index, the sheet that they boarded with, if any): the sheet of the occupant on foot.
    create_person_sheet: Callable[[UnitT, int, SheetT | None], SheetT]
    # (context, machine, index, person): refuse an escape, or move effects from the machine to the person.
    leave_machine: Callable[[ContextT, UnitT, int, UnitT], None]
    # (context, machine, person): write the person into the machine's sheet, and return their index.
    enter_machine: Callable[[ContextT, UnitT, UnitT], int]
    # (context, carrier, craft name as typed, add_unit): take the craft off the carrier, and pass its sheet
    # to `add_unit`, which returns the new unit.
    release_craft: Callable[[ContextT, UnitT, str, Callable[[SheetT], UnitT]], None] | None = None


class DemoUnitGroup(msgspec.Struct, frozen=True):
    """Copies of a bundled sample on one side of the demo."""

    sample: str
    side: str
    count: int = 1


def _apply_condition(context: EffectContext, unit: Unit, row: Row, damage_spec: object) -> bool:
    context.apply_effect(
        unit,
        COMMON_EFFECT_TYPES[0],
        label=row.label,
        mods=row.mods,
        duration=context.roll_duration(row.duration_text, unit),
    )
    return True


type CommandHandlers[FirstT, ResultT] = dict[type[Command], Callable[[FirstT, Command], ResultT]]


def bind_command[CommandT: Command, FirstT, ResultT](
    command_type: type[CommandT], handler: Callable[[FirstT, CommandT], ResultT]
) -> CommandHandlers[FirstT, ResultT]:
    """Return a one-entry handler mapping, type-checked so that `handler` accepts a `command_type`."""
    return {command_type: cast("Callable[[FirstT, Command], ResultT]", handler)}


class Game[
    UnitT: Unit = Unit,
    SheetT: Sheet = Sheet,
    DamageT = object,
    StateT = Any,
    ContextT: EffectContext = Any,
](msgspec.Struct, kw_only=True, eq=False):
    """A rule set. `DamageT` is the type of the `damage_spec` that its table effects receive."""

    id: str
    title: str
    resource_directory: Path  # holds tables.yaml and samples.yaml
    round_seconds: int
    sheet_type: type[SheetT]
    unit_state_type: type[UnitState]
    create_unit: Callable[[str, SheetT], UnitT]
    build_status: Callable[[StateT, UnitT], UnitStatus]
    build_record_details: Callable[[StateT, UnitT], RecordDetails]
    rulings: tuple[Ruling, ...]
    settings: tuple[Setting, ...] = ()
    stat_labels: dict[str, str]  # the label of each stat that mods can change
    effect_types: dict[str, EffectType]
    table_effects: dict[str, TableEffect[ContextT, UnitT, DamageT]]
    choice_ids: tuple[str, ...]  # the id of every `Choice` that its rules can ask
    message_templates: dict[str, MessageTemplate]
    plans: CommandHandlers[StateT, Plan[ContextT]]  # the commands that have odds
    commands: CommandHandlers[ContextT, None]
    calculators: CommandHandlers[ContextT, None] = {}  # these need no encounter
    demo_units: tuple[DemoUnitGroup, ...]
    # Automatic play: the best weapons against a target, an attack with them, and the repair cost.
    select_best_weapons: Callable[[StateT, UnitT, UnitT, int | None], list[str]]
    attack_automatically: Callable[[ContextT, UnitT, UnitT, int | None], int]
    policy: PolicyRules[StateT, ContextT, UnitT]
    estimate_repair_cost: Callable[[UnitT], tuple[float, float | None]]  # expected hours and credits
    # What a `repair` command would cost. It raises the refusals of that command, and changes nothing.
    estimate_repair: Callable[[StateT, Any], RepairCost]
    people: PeopleRules[ContextT, UnitT, SheetT]
    workshop: WorkshopRules[StateT, ContextT, UnitT]
    map_rules: MapRules[StateT, ContextT, UnitT] = MapRules()
    # Time: whether a unit has ongoing harm, that harm for one round, and the handler of an expired timer.
    has_ongoing_effects: Callable[[StateT, UnitT], bool] | None = None
    harm_setting: str | None = None  # a scene setting without which no unit has ongoing harm
    end_round: Callable[[ContextT, UnitT], None] | None = None
    on_effect_expired: Callable[[ContextT, UnitT, Effect], None] | None = None
    # What would harm a unit within a number of rounds, each as a clause to follow its name.
    list_hazards: Callable[[StateT, UnitT, int], list[str]] | None = None
    # The points of a command's target that the exact odds can treat as a distribution, if there are any.
    create_point_pool: Callable[[StateT, UnitT, Command], PointPool | None] | None = None
    # Converts an amount from one damage scale to another, in a game that has scales.
    convert_scale: Callable[[ContextT, int, str, str], int] | None = None
    # Called after the GM corrects a unit to make its derived state consistent. It rolls nothing.
    on_unit_edited: Callable[[ContextT, UnitT], None] | None = None
    vocabulary: ImportVocabulary = ImportVocabulary()
    # Turns a Foundry VTT actor, with every value as text, into unvalidated sheet data.
    convert_foundry_actor: Callable[[dict[str, Any]], ConversionResult] | None = None

    def __post_init__(self) -> None:
        self.rulings = (*self.rulings, get_rest_ruling(self.id), get_blast_ruling(self.id))
        self.effect_types = {
            **{effect_type.id: effect_type for effect_type in COMMON_EFFECT_TYPES},
            **self.effect_types,
        }
        self.message_templates = {
            **{template.key: template for template in COMMON_TEMPLATES},
            **self.message_templates,
        }
        condition: TableEffect[ContextT, UnitT, DamageT] = TableEffect(
            _apply_condition, "A condition named by the row's label.", optional_arguments=("mods", "lasts")
        )
        self.table_effects = {**self.table_effects, "condition": condition}


def collect_effect_types(module: object) -> dict[str, EffectType]:
    return {value.id: value for value in vars(module).values() if isinstance(value, EffectType)}


def collect_message_templates(module: object) -> dict[str, MessageTemplate]:
    return {value.key: value for value in vars(module).values() if isinstance(value, MessageTemplate)}
