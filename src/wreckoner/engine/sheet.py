"""The base classes of every game's sheet and stored unit state."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple, Self

import msgspec

from wreckoner.engine.clock import DEFAULT_TURN_STATE, TurnState
from wreckoner.engine.effects import Effect
from wreckoner.engine.table_specs import Tables
from wreckoner.validation.fields import Name, describe_field
from wreckoner.validation.structs import ValidatedStruct


class Placement(NamedTuple):
    """The options with which an imported sheet is added to an encounter."""

    side: str = ""
    copy_count: int = 1
    hidden: bool = False
    corrections: Mapping[str, str] = {}  # starting values, such as the current HP, as `set` takes them


class ConstructionBudget(NamedTuple):
    """A construction resource, such as power."""

    used: int
    capacity: int

    def __str__(self) -> str:
        excess = f", {self.used - self.capacity:,} over" if self.used > self.capacity else ""
        return f"{self.used:,} of {self.capacity:,} used{excess}"


class Sheet(ValidatedStruct, frozen=True, kw_only=True, tag_field="rules", dict=True):
    """A validated, immutable unit definition that its copies share. A subclass's tag is its game id."""

    name: Name
    notes: Annotated[
        str, describe_field("Anything worth remembering. No rule reads it.", max_length=2000)
    ] = ""
    tables: Annotated[Tables, describe_field("Tables of its own, in place of the game's.")] = {}

    @property
    def placement(self) -> Placement:
        """Return the `Placement`, which is neither compared nor serialized.

        A unit's sheet has the default.
        """
        placement: Placement = self.__dict__.get("placement", Placement())
        return placement

    def get_budgets(self) -> dict[str, ConstructionBudget]:
        """Return the construction resources that this sheet lists, by label."""
        return {}

    def with_placement(self, placement: Placement) -> Self:
        copy = msgspec.structs.replace(self)
        copy.__dict__["placement"] = placement
        return copy


class OccupantRecord(msgspec.Struct, frozen=True, omit_defaults=True):
    """The identity of a machine's occupant.

    The fields after `id` are set only for an occupant who boarded.
    """

    name: str  # as on the machine's sheet
    id: str  # the id of their unit whenever they are on foot
    unit_name: str = ""
    sheet: str = ""  # their own sheet, as JSON
    state: str = ""  # their `UnitState`, as JSON
    round: int = 0  # when they boarded


class UnitLinks(msgspec.Struct, frozen=True, omit_defaults=True):
    """A unit's occupant records, origin and rest progress, maintained by `engine.people`."""

    origin_id: str = ""  # the machine that it escaped or was launched from
    occupants: tuple[OccupantRecord, ...] = ()
    rest_rounds: int = 0  # rounds of rest since the last whole day
    rest_hp: int = 0  # the total HP of its resting occupants when `rest_rounds` was stored


NO_LINKS = UnitLinks()


class UnitState(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A unit's mutable state, as stored. A new field needs a default, so that older files load."""

    side: str = ""
    hidden: bool = False
    revealed: bool = False
    initiative: int | None = None
    actions_left: int = 0
    effects: tuple[Effect, ...] = ()
    last_effect: int = 0
    links: UnitLinks = NO_LINKS
    former_names: tuple[str, ...] = ()  # see `Unit.reserve_name`
    turn_state: TurnState = DEFAULT_TURN_STATE
    position: int = 0  # these three are described in `Unit`
    facing: int = 0
    straight_run: int = 0
