"""The events that the journal stores. `event_formatting` formats them as text."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Literal

import msgspec

from wreckoner.engine.effects import Effect, Modifier

Source = Literal["app", "typed"]
RepairOutcome = Literal["success", "partial", "failure"]
Tone = Literal["plain", "quiet", "good", "bad", "critical"]


class RollCategory(StrEnum):
    """The purpose of a roll. Callers branch on this value, never on the roll's label."""

    OTHER = "other"
    INITIATIVE = "initiative"
    TIE_BREAK = "tie_break"  # between equal initiative scores
    ATTACK = "attack"
    CONFIRMATION = "confirmation"  # of a critical threat
    PARRY = "parry"
    DODGE = "dodge"


class Verdict(StrEnum):
    """The result of a check or percentile roll. Callers branch on this value, never on its display text."""

    MISS = "miss"
    HIT = "hit"
    THREAT = "threat"  # a hit that is critical if it is confirmed
    CRITICAL_HIT = "critical_hit"
    NOT_CONFIRMED = "not_confirmed"
    CONFIRMED = "confirmed"
    FAILURE = "failure"
    SUCCESS = "success"
    NO = "no"
    YES = "yes"


VERDICT_TEXTS = {
    Verdict.MISS: "miss",
    Verdict.HIT: "hit",
    Verdict.THREAT: "hit, and a threat",
    Verdict.CRITICAL_HIT: "critical hit",
    Verdict.NOT_CONFIRMED: "not confirmed",
    Verdict.CONFIRMED: "confirmed",
    Verdict.FAILURE: "failed",
    Verdict.SUCCESS: "made",
    Verdict.NO: "no",
    Verdict.YES: "yes",
}


class Event(msgspec.Struct, kw_only=True, omit_defaults=True, tag_field="event"):
    unit: str = ""  # the name of the affected unit, or of the unit that rolled
    depth: int = 0  # its level in the tree of consequences
    ruling: str = ""  # the ruling that decided it, as id=value


class Roll(msgspec.Struct):
    """One group of dice, with its total before any bonus."""

    label: str
    dice: str
    total: int
    source: Source
    faces: list[int] = []


class AttackDeclared(Event, tag="attacked"):
    target: str
    weapon: str
    at: str = ""


class DiceRolled(Event, tag="rolled"):
    label: str
    dice: str
    total: int
    rolls: list[Roll]
    needs: str = ""  # such as "12 or more"
    goal: int = 0  # the minimum for `total` plus `terms`
    terms: list[Modifier] = []
    verdict: str = ""  # such as "hit", "failed", or the label of a table's row
    table: str = ""
    category: RollCategory = RollCategory.OTHER
    verdict_id: Verdict | None = None  # None unless it is a check or a percentile roll


class ChoiceResolved(Event, tag="chose"):
    choice: str
    label: str
    value: str
    default: bool = False
    table: str = ""


class DamageTaken(Event, tag="harmed"):
    """Damage to `part`: a section, a person or an item, or the unit's own hit points if `part` is empty."""

    amount: int
    left: int
    part: str = ""
    terms: list[Modifier] = []
    person: bool = False


class PointsRestored(Event, tag="restored"):
    amount: int
    left: int
    part: str = ""


class EffectApplied(Event, tag="afflicted"):
    effect: Effect
    lasts: str = ""


class EffectRemoved(Event, tag="cleared"):
    effect: Effect
    why: str


class StateChanged(Event, tag="became"):
    state: str


class FieldChanged(Event, tag="changed"):
    field: str
    before: str
    after: str


class UnitJoined(Event, tag="joined"):
    side: str


class UnitRemoved(Event, tag="left"):
    pass


class InitiativeAssigned(Event, tag="placed"):
    """Records a unit's 1-based position in the turn order and its `initiative` score."""

    place: int
    initiative: int
    individual: bool = False  # True unless the entry lists the whole order


class UnitWithdrew(Event, tag="withdrew"):
    surrendered: bool = False


class UnitRejoined(Event, tag="returned"):
    """Records that the withdrawn `unit` rejoined the fight."""


class TurnDelayed(Event, tag="delayed"):
    """Records that `unit` delayed its turn until immediately after `other` in the turn order."""

    other: str


class FightEnded(Event, tag="fightended"):
    """Records the end of a fight.

    `winner` is the only active side, or empty if no side is active. `survivors` are its active units.
    """

    winner: str
    survivors: list[str] = []


class FightResumed(Event, tag="fightresumed"):
    """Records that an ended fight resumed because two sides have active units again."""


class OccupantEscaped(Event, tag="escaped"):
    """Records that the person `unit` escaped from the machine `other`."""

    other: str


class OccupantBoarded(Event, tag="boarded"):
    """Records that the person `unit` boarded the machine `other`."""

    other: str


class CaughtInBlast(Event, tag="caughtinblast"):
    """Records that a blast aimed at another unit reached `unit`. The save and damage are child events."""


class UnitMoved(Event, tag="moved"):
    """Records a move. `path` lists the start hex and each hex entered; a rotation has only the start hex."""

    path: list[str]
    facing: str
    cost: int = 0
    is_run: bool = False
    is_interrupted: bool = False  # an unseen unit stopped it early (M16)


class UnitPositioned(Event, tag="positioned"):
    """Records that `unit` was positioned at `hex` at no cost, or removed from the map if `hex` is empty."""

    hex: str = ""
    facing: str = ""


class TurnBegan(Event, tag="turnbegan"):
    round: int


class RoundEnded(Event, tag="roundended"):
    round: int


class ClockAdvanced(Event, tag="timepassed"):
    time: str


class RepairBilled(Event, tag="billed"):
    hours: float
    credits: int | None = None
    outcome: RepairOutcome = "success"


class Blast(Event, tag="blast"):
    damage: int
    radius_ft: int


class MessageLogged(Event, tag="noted"):
    """A game-specific event. Its text is the game's `MessageTemplate` that has this `key`."""

    key: str
    other: str = ""
    values: dict[str, str | int] = {}


class MessageTemplate(msgspec.Struct, frozen=True):
    """The text of a `MessageLogged` event, with the placeholders {unit}, {other} and its `values`.

    Only {unit} and {other} may hold a unit's name. Players who do not see the unit in full read
    `public_text`, or nothing if that is empty.
    """

    key: str
    text: str
    public_text: str = ""
    tone: Tone = "plain"


AnyEvent = (
    AttackDeclared
    | DiceRolled
    | ChoiceResolved
    | DamageTaken
    | PointsRestored
    | EffectApplied
    | EffectRemoved
    | StateChanged
    | FieldChanged
    | UnitJoined
    | UnitRemoved
    | InitiativeAssigned
    | TurnBegan
    | RoundEnded
    | ClockAdvanced
    | RepairBilled
    | Blast
    | MessageLogged
    | UnitWithdrew
    | UnitRejoined
    | TurnDelayed
    | FightEnded
    | FightResumed
    | OccupantEscaped
    | OccupantBoarded
    | CaughtInBlast
    | UnitMoved
    | UnitPositioned
)


def iterate_unit_names(event: Event) -> Iterator[str]:
    """Yield every unit name that `event` references, including empty strings."""
    yield event.unit
    match event:
        case AttackDeclared():
            yield event.target
        case MessageLogged() | TurnDelayed() | OccupantEscaped() | OccupantBoarded():
            yield event.other
        case EffectApplied() | EffectRemoved():
            yield event.effect.cause.by
        case FightEnded():
            yield from event.survivors
