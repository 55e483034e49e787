"""The records of a campaign. They are stored, so a new field needs a default. Times are in hours."""

from typing import Any, Literal

import msgspec

from wreckoner.encounter.log import LogLine
from wreckoner.engine.table_specs import HouseRules

PARTY_SIDE = "Players"
ENEMY_SIDE = "Enemies"  # for an enemy that has no side of its own
WorkScope = Literal["ammo", "hp", "criticals", "parts"]
LedgerCategory = Literal["income", "expense", "wages", "repairs", "purchase", "sale"]


class CampaignSettings(msgspec.Struct, kw_only=True):
    name: str = ""
    rulings: dict[str, str] = {}
    house: HouseRules = HouseRules()
    facility: str = ""  # empty for a suitable one
    prices: dict[str, int] = {}  # by item name or general price


class Member(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A unit on the roster. The timers in `state` count from round 1."""

    id: str
    name: str
    sheet: msgspec.Raw
    state: msgspec.Raw
    is_enemy: bool = False  # kept for a return


class ServiceRecord(msgspec.Struct, frozen=True, omit_defaults=False):
    fights: int = 0
    kills: int = 0


class FormerMember(msgspec.Struct, frozen=True):
    name: str
    fate: Literal["dead", "sold", "stripped", "removed", "defeated"]
    time: float
    is_enemy: bool = False


class Technician(msgspec.Struct, kw_only=True):
    id: str
    name: str
    skill: int
    wage: int = 0  # for each day
    paid_until: float = 0


class Part(msgspec.Struct, frozen=True):
    category: str  # a key of `WorkshopRules.part_fields`
    fields: dict[str, Any]  # as on a sheet

    @property
    def name(self) -> str:
        return str(self.fields["name"])


class StockItem(msgspec.Struct, kw_only=True, omit_defaults=True):
    name: str
    count: int
    part: Part | None = None  # the definition of a salvaged part


class Refit(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    remove: str = ""
    add: Part | None = None
    item_name: str = ""  # the stock item for `add`
    needs_stock: bool = False  # if True, `add` is never bought
    move: str = ""
    section: str = ""  # the destination of `add` or `move`
    hours: float | None = None  # the GM's values, in place of the defaults
    cost: int | None = None
    force: bool = False


class Job(msgspec.Struct, kw_only=True, omit_defaults=True):
    number: int
    unit_id: str
    technician_id: str
    label: str
    scopes: list[WorkScope]
    refit: Refit | None = None  # done before `scopes`
    max_hours: float | None = None
    progress: float = 0  # the hours worked on the next step
    hours_spent: float = 0  # on completed steps
    credits_spent: int = 0


class Fight(msgspec.Struct, kw_only=True, omit_defaults=True):
    """An encounter that the campaign deployed or debriefed."""

    id: str  # the encounter's
    number: int
    name: str
    path: str
    time: float
    is_debriefed: bool = False
    winner: str = ""


class FightDetails(msgspec.Struct, kw_only=True, omit_defaults=True):
    """The changes already applied from a fight, which the next debrief uses to compute a difference."""

    party_ids: list[str] = []  # the units that entered from the roster, or were adopted
    enemy_ids: list[str] = []  # the kept enemies that were deployed
    salvaged_ids: list[str] = []
    kept_ids: list[str] = []
    outcome: dict[str, Member] = {}
    service: dict[str, ServiceRecord] = {}
    billed_credits: int = 0  # for repairs made inside the encounter


class LedgerLine(msgspec.Struct, frozen=True):
    time: float
    category: LedgerCategory
    description: str
    amount: int  # negative for a payment
    balance: int


class Company(msgspec.Struct, kw_only=True):
    """The mutable values of a campaign, other than its units, its settings and its history."""

    time: float = 0
    credits: int | None = None  # None in a campaign without money
    member_ids: list[str] = []
    deployments: dict[str, str] = {}  # the id of its fight, by unit id
    service: dict[str, ServiceRecord] = {}  # by the id of a machine or a person
    former_members: dict[str, FormerMember] = {}
    technicians: list[Technician] = []
    jobs: list[Job] = []  # each technician's queue is in this order
    stores: list[StockItem] = []
    job_count: int = 0
    fight_count: int = 0
    ledger_page_count: int = 0


class CampaignEntry(msgspec.Struct, kw_only=True):
    number: int = 0
    round: int  # the day, under the name of the journal's column
    time: float
    command: dict[str, Any]
    summary: str
    lines: list[LogLine]
