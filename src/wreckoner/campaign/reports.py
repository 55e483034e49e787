"""The results and the status of a campaign, for any front end. Times are in hours."""

from typing import Literal

import msgspec

from wreckoner.campaign.records import Fight, LedgerCategory, ServiceRecord
from wreckoner.encounter import log
from wreckoner.engine.events import Roll
from wreckoner.engine.game import Estimate
from wreckoner.engine.status import UnitStatus

Availability = Literal["ready", "deployed", "no pilot", "disabled", "destroyed"]


class JobStatus(msgspec.Struct, kw_only=True):
    """The status of a queued job. For an unbounded estimate, `high` is about the 95th percentile."""

    number: int
    unit: str
    unit_id: str
    technician: str
    label: str
    hours: Estimate  # of remaining work
    credits: Estimate | None  # the remaining cost; None in a campaign without money
    ready_in: (
        Estimate | None
    )  # includes the jobs ahead of it; None if it cannot be finished in the current state
    waiting: str = ""  # why it cannot start or cannot be finished
    waiting_code: str = ""
    unpriced_items: list[str] = []  # what it takes free of charge because no price is set
    text: str = ""  # the time and the cost


class PlanReport(msgspec.Struct, kw_only=True):
    """The result of `plan`. Each strength is a fraction of the party's fully repaired strength."""

    deadline_hours: float
    strength_before: float
    strength_after: float  # expected at the deadline


class DebriefReport(msgspec.Struct, kw_only=True):
    """The names that a debrief accepts in `salvage` and `keep`, other than those already chosen."""

    salvage_options: list[str] = []
    keep_options: list[str] = []


class CampaignResult(msgspec.Struct, kw_only=True):
    summary: str
    lines: list[log.LogLine] = []
    version: int = 0
    revision: str = ""  # pass a preview's as `based_on`, to apply exactly what was shown
    number: int = 0  # the number of its log entry, or 0 if it has none
    time_label: str = ""
    changed: bool = False  # for a preview, whether it would change anything
    is_preview: bool = False
    repeated: bool = False  # a command with this id had run already, and nothing was done
    credits: int | None = None  # the funds afterwards
    rolls: list[Roll] = []
    jobs: list[JobStatus] = []  # the jobs that it queued
    fight: Fight | None = None  # the fight that it deployed or debriefed
    debrief: DebriefReport | None = None
    plan: PlanReport | None = None
    notes: list[str] = []

    def __str__(self) -> str:
        return "\n".join([log.format_log_lines(self.lines), *(f"Note: {note}" for note in self.notes)])


class RosterEntry(msgspec.Struct, kw_only=True):
    id: str
    availability: Availability
    fight: str = ""  # the name of the fight in which it is deployed
    fight_id: str = ""
    damage: list[str] = []  # one phrase for each loss, effect and empty magazine
    service: ServiceRecord
    pilot: str = ""  # empty for a person or a machine without one
    pilot_service: ServiceRecord | None = None


class Casualty(msgspec.Struct, kw_only=True):
    """A person at 0 HP, or a unit that has left the roster."""

    id: str
    name: str
    fate: str  # dead, sold, stripped, removed or defeated
    service: ServiceRecord


class TechnicianStatus(msgspec.Struct, kw_only=True):
    name: str
    skill: int
    wage: int
    owed: int  # unpaid wages; they do not work until these are paid
    job_numbers: list[int]


class LedgerRow(msgspec.Struct, kw_only=True):
    time: float
    time_label: str
    category: LedgerCategory
    description: str
    amount: int  # negative for a payment
    balance: int


class CampaignStatus(msgspec.Struct, kw_only=True):
    id: str
    name: str
    rules: str
    version: int
    time: float
    time_label: str
    credits: int | None  # None in a campaign without money
    units: dict[str, UnitStatus]  # the party's machines and living people
    enemies: dict[str, UnitStatus]  # kept for a return
    roster: dict[str, RosterEntry]  # for each of `units` and `enemies`
    casualties: list[Casualty]
    facility: str  # empty for a suitable one
    facilities: list[str]  # the game's
    technicians: list[TechnicianStatus]
    jobs: list[JobStatus]
    stores: dict[str, int]
    prices: dict[str, int]
    ledger: list[LedgerRow]
    fights: list[Fight]
    rulings: dict[str, str]
    undo: str | None = None  # summaries of what `undo` and `redo` would change
    redo: str | None = None


class PlayerCampaignStatus(msgspec.Struct, kw_only=True):
    """The campaign status redacted for one player. It omits paths, enemy names and fight names."""

    name: str
    rules: str
    version: int
    time_label: str
    credits: int | None
    unit: UnitStatus | None = None  # None for a spectator, or if the player's unit is gone
    availability: Availability | None = None
    damage: list[str] = []
    service: ServiceRecord | None = None
    jobs: list[JobStatus] = []
    fight_id: str = ""  # the id of the encounter in which the unit is deployed
