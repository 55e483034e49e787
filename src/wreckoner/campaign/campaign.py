"""The `Campaign` class, which every front end and script uses."""

import sqlite3
from collections.abc import Mapping, Sequence
from copy import deepcopy
from os import PathLike, fspath
from pathlib import Path
from random import Random
from typing import Any, Self

import msgspec

from wreckoner import rules as games
from wreckoner.campaign import deployment, executor, field_values, status, units
from wreckoner.campaign.commands import MAX_CREDITS, AddMembersCommand, AdvanceCommand, PlanCommand
from wreckoner.campaign.context import CampaignContext
from wreckoner.campaign.formatting import format_time, get_day
from wreckoner.campaign.records import ENEMY_SIDE, PARTY_SIDE, CampaignEntry, CampaignSettings, Fight
from wreckoner.campaign.reports import CampaignResult, CampaignStatus, PlayerCampaignStatus
from wreckoner.campaign.state import CampaignJournal, CampaignState, create_initial_snapshot
from wreckoner.campaign.workshop import ANY_FACILITY, list_workshop_units, resolve_facility
from wreckoner.encounter import Encounter, InputOptions
from wreckoner.encounter.commands import RedoCommand, SetFieldsCommand, UndoCommand
from wreckoner.encounter.handlers import settings, unit_edits
from wreckoner.encounter.input_resolver import InputResolver
from wreckoner.encounter.log import LogLine
from wreckoner.encounter.storage.database import CorruptFileError, FileFormat, StorageError
from wreckoner.encounter.storage.journal_file import JournalFile
from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_specs import HouseRules
from wreckoner.errors import Refusal
from wreckoner.validation import scalars
from wreckoner.validation.fields import MAX_NAME_LENGTH
lazy from wreckoner.formats.csv_export import write_csv

FORECAST_SAMPLE_COUNT = 9
FORECAST_FIGHT_COUNT = 1000  # the default for a front end that simulates a forecast
REVISION_SEPARATOR = "+"  # between the revisions of the campaign and of a debriefed encounter

type EncounterSource = Encounter | str | PathLike[str]


class CampaignNotFoundError(StorageError):
    """No file exists at the campaign's path."""


def _reject_older_format(connection: sqlite3.Connection) -> None:
    raise CorruptFileError  # campaigns begin with the present format


def _create_message_result(text: str) -> CampaignResult:
    return CampaignResult(summary=text, lines=[LogLine(0, text)])


def _build_result(entry: CampaignEntry) -> CampaignResult:
    time_label = format_time(entry.time)
    return CampaignResult(
        summary=entry.summary, lines=entry.lines, number=entry.number, time_label=time_label, changed=True
    )


class Campaign(JournalFile[CampaignJournal]):
    """A campaign in a thread-safe and process-safe journal file. Construct it with `new` or `open`."""

    journal_type = CampaignJournal
    file_format = FileFormat(
        noun="campaign",
        application_id=0x57524B43,
        wrong_format_code="not_a_campaign",
        new_command="campaign-new",
        not_found_error=CampaignNotFoundError,
        upgrade=_reject_older_format,
        verify=lambda connection: CampaignJournal(connection).verify_history(),
    )

    @classmethod
    def new(
        cls,
        rules: str,
        path: str | PathLike[str] | None = None,
        *,
        credits: int | str | None = None,
        name: str = "",
        facility: str = ANY_FACILITY,
        rulings: Mapping[str, object] | None = None,
        seed: int | None = None,
        house: HouseRules | None = None,
    ) -> Self:
        """Create a campaign at `path`, or in memory if `path` is None.

        Setting `credits` enables the ledger.
        """
        state = EncounterState(games.load_game(rules))
        settings.apply_house_rules(RuleContext(state), house or state.house, rulings or {})
        try:
            credits = None if credits is None else scalars.parse_integer(credits, 0, MAX_CREDITS)
        except Refusal as refusal:
            raise Refusal("invalid_credits", "{credits:field}: {error}", error=refusal) from None
        campaign_settings = CampaignSettings(
            name=scalars.parse_text(
                name or (Path(path).stem if path else "Campaign")[:MAX_NAME_LENGTH], 0, MAX_NAME_LENGTH
            ),
            rulings=state.rulings,
            house=state.house,
            facility=resolve_facility(state.game, facility),
        )
        return cls._create(state.game.id, path, seed, create_initial_snapshot(campaign_settings, credits))

    # Commands.

    def run(
        self,
        command: Command | Mapping[str, Any],
        input_options: InputOptions | None = None,
        *,
        id: str | None = None,
        based_on: int | str | None = None,
        preview: bool = False,
        encounter: Encounter | None = None,
    ) -> CampaignResult:
        """Run `command` atomically and durably, or raise `Refusal` with the state unchanged.

        `id` and `based_on` are as in `Encounter.run`. If `preview` is true, return the result without storing
        it. `debrief` and `adopt` read `encounter`, if given, instead of `command.file`. Their result's
        `revision` includes the encounter's revision, so passing it as `based_on` detects a change to either
        file.
        """
        required_encounter_revision = encounter_revision = ""
        if isinstance(based_on, str):
            based_on, _, required_encounter_revision = based_on.partition(REVISION_SEPARATOR)
        raw = msgspec.to_builtins(command) if isinstance(command, Command) else command
        if isinstance(command, AddMembersCommand):
            raw = {**raw, "sheets": command.sheets}  # a `Sheet` would lose its placement as a dict
        command = executor.parse_command(raw)
        preview = preview or (isinstance(command, PlanCommand) and not command.apply)
        with self._open_journal(write=not preview) as journal:
            metadata = journal.metadata
            if id is not None and (number := journal.find_entry_number(id)) is not None:
                entry = journal.read_entry(number) if number <= metadata.cursor else None
                result = (
                    _build_result(entry)
                    if entry
                    else _create_message_result("That command has been run already.")
                )
                result.repeated, result.changed = True, False
            else:
                self._require_version(metadata, based_on)
                if isinstance(command, UndoCommand | RedoCommand):
                    result = self._undo_or_redo(journal, isinstance(command, UndoCommand), preview)
                else:
                    resolver = InputResolver(
                        InputOptions(dice=input_options.dice if input_options else []), journal.create_rng()
                    )
                    context = self._create_context(journal, resolver)
                    context.encounter = encounter
                    context.required_encounter_revision = required_encounter_revision
                    result = self._execute_command(journal, context, command, preview)
                    encounter_revision = context.encounter_revision
                if not preview and (result.changed or id is not None):
                    journal.finish_command(id, result.number)
            result.version, result.revision, result.is_preview = metadata.version, metadata.revision, preview
            if encounter_revision:
                result.revision += REVISION_SEPARATOR + encounter_revision
        return result

    def _create_context(self, journal: CampaignJournal, resolver: InputResolver) -> CampaignContext:
        context = CampaignContext(CampaignState(self.game, journal), resolver)
        context.campaign_id, context.is_seeded = journal.metadata.id, journal.metadata.seed is not None
        context.directory = self.path.parent if self.path else Path()
        return context

    def _execute_command(
        self, journal: CampaignJournal, context: CampaignContext, command: Command, preview: bool
    ) -> CampaignResult:
        state, result = context.state, context.result
        if isinstance(command, SetFieldsCommand) and not command.values:
            unit = state.restore_unit(state.find_members([command.target])[0].id)
            return _create_message_result(unit_edits.describe_editable_fields(unit))
        executor.execute_command(context, command)
        before, after = state.get_changes()
        time = state.company.time
        result.changed, result.credits, result.time_label = (
            before != after,
            state.company.credits,
            format_time(time),
        )
        if result.changed and not preview:
            entry = CampaignEntry(
                round=get_day(time),
                time=time,
                command=msgspec.to_builtins(command),
                summary=result.summary,
                lines=result.lines,
            )
            journal.append_entry(entry, before, after)
            result.number = entry.number
            for write_file in context.file_writes:
                write_file()
        return result

    def _undo_or_redo(self, journal: CampaignJournal, is_undo: bool, preview: bool) -> CampaignResult:
        direction = "undo" if is_undo else "redo"
        if (entry := journal.read_entry(journal.metadata.cursor + (not is_undo))) is None:
            raise Refusal("no_history", "There is nothing to {direction}.", direction=direction)
        if not preview:
            (journal.undo if is_undo else journal.redo)()
        result = _create_message_result(f"{direction.capitalize()}ne: {entry.summary}")
        result.changed = True
        return result

    def do(
        self, name: str, /, *, dice: Sequence[int] = (), preview: bool = False, **fields: Any
    ) -> CampaignResult:
        """Run any command by name: `do("buy", item="laser", cost=4000)`."""
        return self.run({**fields, "command": name}, InputOptions(dice=list(dice)), preview=preview)

    def add(self, *sheets: Sheet | Mapping[str, Any] | str, **options: Any) -> CampaignResult:
        return self.do("add", sheets=list(sheets), **options)

    def deploy(self, path: str | PathLike[str] = "", *units: str) -> Encounter:
        """Deploy `units` to a new encounter file at `path`, and return the open `Encounter`."""
        fight = self.do("deploy", file=fspath(path), units=list(units)).fight
        assert fight is not None
        return Encounter.open(self.get_fight_path(fight))

    def _read_encounter(
        self, name: str, source: EncounterSource, preview: bool, **fields: Any
    ) -> CampaignResult:
        if isinstance(source, Encounter):
            return self.run(
                {**fields, "command": name, "file": str(source.path or "memory")},
                preview=preview,
                encounter=source,
            )
        return self.do(name, file=fspath(source), preview=preview, **fields)

    def debrief(
        self, source: EncounterSource = "", *, preview: bool = False, **options: Any
    ) -> CampaignResult:
        return self._read_encounter("debrief", source, preview, **options)

    def adopt(self, source: EncounterSource, *, preview: bool = False, **options: Any) -> CampaignResult:
        return self._read_encounter("adopt", source, preview, **options)

    def hire(self, name: str, **options: Any) -> CampaignResult:
        return self.do("hire", name=name, **options)

    def repair(self, *units: str, **options: Any) -> CampaignResult:
        return self.do("repair", units=list(units), **options)

    def advance(self, time: str = "", **options: Any) -> CampaignResult:
        return self.do("advance", time=time, **options)

    def undo(self) -> CampaignResult:
        return self.do("undo")

    def redo(self) -> CampaignResult:
        return self.do("redo")

    # Reading.

    def get_fight_path(self, fight: Fight) -> Path:
        """Return the last known path of a fight's encounter."""
        return (self.path.parent if self.path else Path()) / fight.path

    def status(self) -> CampaignStatus:
        with self._open_journal() as journal:
            result = status.build_status(CampaignState(self.game, journal), journal.metadata)
            cursor = journal.metadata.cursor
            result.undo, result.redo = (
                entry.summary if (entry := journal.read_entry(number)) else None
                for number in (cursor, cursor + 1)
            )
        return result

    def get_player_status(self, unit_id: str = "", pilot_id: str = "") -> PlayerCampaignStatus:
        """Return the status for the player of `unit_id` and `pilot_id`, or a spectator if both are empty."""
        with self._open_journal() as journal:
            return status.build_player_status(
                CampaignState(self.game, journal), journal.metadata, unit_id, pilot_id
            )

    def get_roster_state(self) -> EncounterState:
        """Return an independent copy of every unit on the roster, under the campaign's rules."""
        with self._open_journal() as journal:
            state = CampaignState(self.game, journal)
            return state.create_encounter_state(state.restore_units())

    def list_field_values(self, role: str, target: str = "") -> list[str]:
        """Return the values that a field with `role` can take, in a command on the unit `target`."""
        with self._open_journal() as journal:
            return field_values.list_field_values(CampaignState(self.game, journal), role, target)

    def log(self, *, after: int = 0, last: int | None = None) -> list[CampaignResult]:
        with self._open_journal() as journal:
            return [_build_result(entry) for entry in journal.read_entries(after, last, None)]

    def export_ledger(self) -> bytes:
        """Return the ledger as CSV."""
        with self._open_journal() as journal:
            ledger = status.build_ledger(CampaignState(self.game, journal))
        rows = ((row.time_label, row.category, row.description, row.amount, row.balance) for row in ledger)
        return write_csv([("Time", "Category", "Description", "Amount", "Balance"), *rows])

    def forecast_encounter(
        self,
        deadline: str,
        *,
        use_plan: bool = True,
        enemies: Sequence[str] = (),
        sheets: Sequence[Sheet | str] = (),
        count: int | str = 1,
    ) -> Encounter:
        """Return an in-memory encounter with the party's projected state at `deadline`.

        The opponents are the roster enemies named in `enemies`, and `count` copies of each of `sheets`.
        Repairs use the proposed plan if `use_plan` is true, or else the current queues. The result is the
        sample with the median strength among `FORECAST_SAMPLE_COUNT` simulations. The campaign is not
        modified.
        """
        samples: list[tuple[float, CampaignState]] = []
        with self._open_journal() as journal:
            planned_context = self._create_context(journal, InputResolver(InputOptions(), Random()))
            if use_plan:
                executor.execute_command(planned_context, PlanCommand(deadline=deadline))
            for seed in range(FORECAST_SAMPLE_COUNT):
                context = self._create_context(journal, InputResolver(InputOptions(), Random(seed)))
                context.company = context.state.company = deepcopy(planned_context.company)
                executor.execute_command(context, AdvanceCommand(time=deadline))
                rule_state = context.state.create_encounter_state()
                strength = sum(
                    units.rate_strength(rule_state, unit) for unit in list_workshop_units(context.state)
                )
                samples.append((strength, context.state))
            _, state = sorted(samples, key=lambda sample: sample[0])[FORECAST_SAMPLE_COUNT // 2]
            selected_units = deployment.select_units(state, enemies)
            encounter = deployment.create_encounter(state, selected_units, None)
        if sheets:
            side = next((unit.side for unit in selected_units if unit.side != PARTY_SIDE), ENEMY_SIDE)
            encounter.add(*sheets, side=side, count=count)
        return encounter
