"""A unit's current status, in a game-independent form that any front end can display."""

from typing import Literal

import msgspec

from wreckoner.engine.effects import Cause, Modifier

Shape = Literal["humanoid", "walker", "vehicle", "flier", "boat", "person"]
Condition = Literal["intact", "damaged", "disabled", "destroyed"]


class Gauge(msgspec.Struct, omit_defaults=True):
    label: str
    value: int
    full: int
    is_vacant: bool = False  # it belongs to a pilot who has got out, so no front end shows it


class StatDisplay(msgspec.Struct):
    label: str
    value: str
    terms: list[Modifier] = []


class PersonStatus(msgspec.Struct):
    name: str
    hp: int
    max_hp: int


class WeaponStatus(msgspec.Struct, kw_only=True):
    condition: Condition
    usable: bool
    damage: str
    ammo: int | None = None
    why_not: str = ""
    to_hit: int = 0
    terms: list[Modifier] = []
    traits: list[str] = []
    blast: int = 0  # the radius, in the game's own measure
    at: str = ""  # the name of the `Part` that carries it


class EffectStatus(msgspec.Struct, kw_only=True):
    id: int
    kind: str
    label: str
    part: str
    mods: dict[str, int]
    changes: str  # `mods` as text
    cause: Cause
    ends: str
    visible: bool


class Part(msgspec.Struct):
    """One component of the damage diagram."""

    name: str
    kind: str  # body, head, cockpit, arm, hand, leg, engine or equipment
    left: float  # the remaining fraction, 0 to 1
    condition: Condition = "intact"
    aim: bool = False  # whether an attack's `at` accepts its name
    part_of: str = ""
    severed: bool = False


class RepairJob(msgspec.Struct):
    """One row of the repair dialog."""

    label: str
    hours: str
    cost: str = ""
    options: dict[str, str | int] = {}  # the fields of the `repair` command that do just this job
    possible: bool = True
    replace: str = ""  # the `replace` field of the `refit` command, for a part that is past repair


class LegalAction(msgspec.Struct, frozen=True, omit_defaults=True):
    """A command that a unit may run now. The other fields apply to `attack`."""

    command: str
    weapons: list[str] = []  # the usable weapons
    max_weapon_count: int = 0


class UnitStatus(msgspec.Struct, kw_only=True):
    """The base class of each game's unit status. `build_unit_status` sets `id` and all later fields."""

    pilot: PersonStatus
    weapons: dict[str, WeaponStatus]
    summary: str  # such as "light mech"
    shape: Shape
    parts: list[Part]
    gauges: list[Gauge]  # the first determines the operational state
    figures: list[StatDisplay]
    forecasts: list[str] = []
    hazards: dict[str, float] = {}  # `fire`: a count; `flood`: the fraction of the sinking threshold
    repairs: list[RepairJob] = []
    id: str = ""
    name: str = ""
    side: str = ""
    state: str = ""
    can_act: bool = False
    why_not: str = ""
    lost_actions: int = 0
    initiative: int | None = None
    hidden: bool = False
    revealed: bool = False
    effects: list[EffectStatus] = []
    is_person: bool = False
    origin_id: str = ""  # the id of the machine that it escaped or was launched from
    pilot_id: str = ""  # the id of the person at its controls, which is their unit's id on foot
    has_boarded_pilot: bool = False  # whether its pilot came by `board`
    occupant_ids: list[str] = []  # the ids of everyone aboard; a person's own id
    withdrawn: bool = False
    surrendered: bool = False  # implies `withdrawn`
    in_fight: bool = True  # false if `next` skips it
    group: str = ""  # an id shared by the units that take one turn together
    actions_spent: int = 0  # in this turn
    movement_spent: int = 0  # in this turn, in hexes
    position: str | None = None  # COLUMN,ROW; None if it is not on a map
    facing: str | None = None
    movement_left: int | None = None  # in hexes, without running
    legal_actions: list[LegalAction] = []  # empty unless it has the turn

    def list_visible_gauges(self) -> list[Gauge]:
        return [gauge for gauge in self.gauges if not gauge.is_vacant]
