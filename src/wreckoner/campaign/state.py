"""The state of a campaign within one transaction, and its stored form."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Raw
from msgspec.json import decode, encode

from wreckoner.campaign.records import (
    CampaignEntry,
    CampaignSettings,
    Company,
    Fight,
    FightDetails,
    LedgerLine,
    Member,
    Technician,
)
from wreckoner.encounter.storage import snapshot
from wreckoner.encounter.storage.database import CorruptFileError
from wreckoner.encounter.storage.journal import BaseJournal
from wreckoner.engine.game import Game
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.validation.name_matching import resolve_name


class CampaignJournal(BaseJournal[CampaignEntry]):
    entry_type = CampaignEntry


def restore_unit(game: Game, member: Member) -> Unit:
    unit = snapshot.decode_unit(game, member.name, bytes(member.sheet), bytes(member.state))
    unit.id = member.id
    return unit


def create_member(unit: Unit, is_enemy: bool = False) -> Member:
    sheet, state = Raw(encode(unit.base_sheet)), Raw(encode(unit.dump_state()))
    return Member(id=unit.id, name=unit.name, sheet=sheet, state=state, is_enemy=is_enemy)


def create_initial_snapshot(settings: CampaignSettings, credits: int | None) -> snapshot.Snapshot:
    values = {"settings": encode(settings), "company": encode(Company(credits=credits))}
    if credits:
        values["ledger-opening"] = encode([LedgerLine(0, "income", "Starting funds", credits, credits)])
    return values


class CampaignState:
    """The state in one transaction. The ledger and fights load lazily, so most commands ignore their size."""

    def __init__(self, game: Game, journal: CampaignJournal) -> None:
        self.game = game
        self._journal = journal
        self._stored_values = journal.read_values("member/")
        self.settings = decode(self._read_required_value("settings"), type=CampaignSettings)
        self.company = decode(self._read_required_value("company"), type=Company)
        self.members = {
            id: decode(self._read_required_value(f"member/{id}"), type=Member)
            for id in self.company.member_ids
        }
        self.new_ledger_lines: list[LedgerLine] = []
        self._written_values: snapshot.Snapshot = {}

    def _read_value(self, key: str) -> bytes | None:
        if key not in self._stored_values and (value := self._journal.read_value(key)) is not None:
            self._stored_values[key] = value
        return self._stored_values.get(key)

    def _read_required_value(self, key: str) -> bytes:
        if (value := self._read_value(key)) is None:
            raise CorruptFileError
        return value

    def _write_value(self, key: str, value: object) -> None:
        self._read_value(key)
        self._written_values[key] = encode(value)

    def get_changes(self) -> tuple[snapshot.Snapshot, snapshot.Snapshot]:
        """Return the loaded snapshot values before and after the command. Call this only once."""
        company = self.company
        company.member_ids = list(self.members)
        if self.new_ledger_lines:
            company.ledger_page_count += 1
            self._write_value(f"ledger/{company.ledger_page_count:09}", self.new_ledger_lines)
        after = {key: value for key, value in self._stored_values.items() if not key.startswith("member/")}
        after |= self._written_values | {"settings": encode(self.settings), "company": encode(company)}
        return self._stored_values, after | {f"member/{id}": encode(m) for id, m in self.members.items()}

    # History.

    @cached_property
    def fights(self) -> dict[str, Fight]:
        """The fights by id, oldest first. Use `store_fight` to persist a change."""
        fights = [decode(value, type=Fight) for value in self._journal.read_values("fight/").values()]
        return {fight.id: fight for fight in sorted(fights, key=lambda fight: fight.number)}

    def read_fight_details(self, fight_id: str) -> FightDetails:
        return decode(self._read_value(f"details/{fight_id}") or b"{}", type=FightDetails)

    def store_fight(self, fight: Fight, details: FightDetails) -> None:
        self.fights[fight.id] = fight
        self._write_value(f"fight/{fight.id}", fight)
        self._write_value(f"details/{fight.id}", details)

    def read_ledger(self) -> list[LedgerLine]:
        pages = self._journal.read_values("ledger").values()  # `ledger-opening` sorts before `ledger/`
        return [line for page in pages for line in decode(page, type=list[LedgerLine])]

    # Units.

    def create_encounter_state(self, units: Iterable[Unit] = ()) -> EncounterState:
        """Return an `EncounterState` with `units` and the campaign's rules, for use by rule functions."""
        state = EncounterState(self.game, self.settings.rulings, self.settings.house)
        state.units = list(units)
        state.update_next_expiry()
        return state

    def restore_unit(self, unit_id: str) -> Unit:
        """Return a deep copy of the unit `unit_id`. Use `store_unit` to persist a change."""
        return restore_unit(self.game, self.members[unit_id])

    def restore_units(self) -> list[Unit]:
        return [self.restore_unit(id) for id in self.members]

    def store_unit(self, unit: Unit) -> None:
        member = self.members.get(unit.id)
        self.members[unit.id] = create_member(unit, member is not None and member.is_enemy)

    def delete_member(self, unit_id: str) -> None:
        del self.members[unit_id]
        self.company.jobs = [job for job in self.company.jobs if job.unit_id != unit_id]

    def find_members(self, names: Sequence[str]) -> list[Member]:
        if not self.members:
            raise Refusal("no_units", "The campaign has no units yet. Use {campaign-add:command}.")
        members_by_name = {member.name: member for member in self.members.values()}
        former_names = [former.name for former in self.company.former_members.values()]
        resolved_names = (resolve_name(name, members_by_name, "unit", "", former_names) for name in names)
        return [members_by_name[name] for name in dict.fromkeys(resolved_names)]

    def find_party_member(self, name: str) -> Member:
        (member,) = self.find_members([name])
        if member.is_enemy:
            raise Refusal("unit_is_enemy", "{unit} is an enemy. Name one of the party's.", unit=member.name)
        return member

    def require_undeployed(self, unit_id: str) -> None:
        if fight_id := self.company.deployments.get(unit_id):
            raise Refusal(
                "unit_deployed",
                "{unit} is deployed in {fight}. Use {campaign-debrief:command} on that fight first, "
                "or {campaign-recall:command}.",
                unit=self.members[unit_id].name,
                fight=self.fights[fight_id].name,
            )

    def find_technician(self, name: str) -> Technician:
        if not self.company.technicians:
            raise Refusal("no_technicians", "There are no technicians yet. Use {campaign-hire:command}.")
        technicians_by_name = {technician.name: technician for technician in self.company.technicians}
        return technicians_by_name[resolve_name(name, technicians_by_name, "technician")]
