"""The context of a command handler: the state, the dice, the funds and the report."""

from collections.abc import Callable, Iterable
from pathlib import Path

from wreckoner.campaign.formatting import format_credits
from wreckoner.campaign.records import LedgerCategory, LedgerLine
from wreckoner.campaign.reports import CampaignResult
from wreckoner.campaign.state import CampaignState
from wreckoner.encounter import Encounter
from wreckoner.encounter.input_resolver import InputResolver
from wreckoner.encounter.log import LogLine
from wreckoner.encounter.recording_context import RecordingContext
from wreckoner.engine.events import Tone
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal


def require_funds(credits: int | None, amount: int, purpose: str) -> None:
    if credits is not None and amount > max(0, credits):
        raise Refusal(
            "insufficient_funds",
            "{purpose} needs {amount}, and the funds are {credits:,}.",
            purpose=purpose,
            amount=format_credits(amount),
            credits=credits,
        )


class CampaignContext:
    def __init__(self, state: CampaignState, input_resolver: InputResolver) -> None:
        self.state = state
        self.game = state.game
        self.company = state.company
        self.input_resolver = input_resolver
        self.result = CampaignResult(summary="")
        self._amounts: dict[tuple[LedgerCategory, str], int] = {}
        self.campaign_id = ""
        self.directory = Path()  # of the campaign's file
        self.is_seeded = False
        self.encounter: Encounter | None = None  # if set, a debrief reads it in place of a file
        self.required_encounter_revision = ""  # if set, a debrief refuses any other revision
        self.encounter_revision = ""  # of the encounter that a debrief has read
        self.file_writes: list[Callable[[], None]] = []  # run just before the commit, and never in a preview

    def report(self, text: str, depth: int = 1, tone: Tone = "plain") -> None:
        self.result.lines.append(LogLine(depth, text, tone=tone))

    def set_summary(self, text: str) -> None:
        self.result.summary = text
        self.result.lines.insert(0, LogLine(0, text))

    def get_stored_path(self, path: Path | None) -> str:
        """Return `path` as absolute, or relative if under `self.directory`, to keep that relocatable."""
        if path is None:
            return ""
        path, directory = path.absolute(), self.directory.absolute()
        return str(path.relative_to(directory) if path.is_relative_to(directory) else path)

    def has_transactions(self) -> bool:
        return bool(self._amounts)

    def create_rule_context(self, units: Iterable[Unit]) -> RecordingContext:
        return RecordingContext(self.state.create_encounter_state(units), self.input_resolver)

    def record_transaction(self, category: LedgerCategory, description: str, amount: int) -> None:
        """Add `amount` to `company.credits`, unless that is None.

        Amounts in one command with the same `category` and `description` are summed into one ledger line.
        """
        if self.company.credits is not None and amount:
            self.company.credits += amount
            key = category, description
            self._amounts[key] = self._amounts.get(key, 0) + amount

    def pay(self, category: LedgerCategory, description: str, amount: int) -> None:
        """Debit `amount`, or raise `Refusal` if it exceeds `company.credits`."""
        require_funds(self.company.credits, amount, description)
        self.record_transaction(category, description, -amount)

    def write_ledger(self) -> None:
        """Convert the command's transactions to ledger lines, and add them to the result."""
        if self.company.credits is None or not self._amounts:
            return
        balance = self.company.credits - sum(self._amounts.values())
        for (category, description), amount in self._amounts.items():
            balance += amount
            self.state.new_ledger_lines.append(
                LedgerLine(self.company.time, category, description, amount, balance)
            )
            self.report(f"{description}: {amount:+,}", tone="quiet")
        self.report(f"Funds: {format_credits(balance)}", tone="bad" if balance < 0 else "plain")
