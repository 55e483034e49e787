"""The `Encounter` class, which every front end and script uses."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, Self

import msgspec

from wreckoner import rules as games
from wreckoner.encounter import carryover, executor, map_models
from wreckoner.encounter.audiences import Audience
from wreckoner.encounter.auto_commands import AutoCommand
from wreckoner.encounter.commands import AddUnitsCommand, SetFieldsCommand
from wreckoner.encounter.dispatcher import CommandDispatcher
from wreckoner.encounter.handlers import auto, settings, unit_edits
from wreckoner.encounter.handlers.roster import create_bring_command, list_sheet_notes
from wreckoner.encounter.handlers.settings import list_rule_differences
from wreckoner.encounter.map_commands import LoadMapCommand
from wreckoner.encounter.result import Result, build_result, create_message_result
from wreckoner.encounter.status import Status, UnitStatusCache, build_status
from wreckoner.encounter.storage import images, migration, snapshot
from wreckoner.encounter.storage.database import EncounterNotFoundError, FileFormat
from wreckoner.encounter.storage.journal import Journal
from wreckoner.encounter.storage.journal_file import JournalFile
from wreckoner.encounter.storage.records import (
    InputOptions,
    JournalEntry,
    PendingCommand,
    PromptMode,
)
from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.people import list_occupant_ids
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_specs import HouseRules
from wreckoner.engine.unit import DESTROYED, Unit
from wreckoner.errors import Refusal
from wreckoner.validation.structs import parse_struct


class Encounter(JournalFile[Journal]):
    """An encounter stored in a journal file. Construct it with `new` or `open`.

    The file is thread-safe and process-safe. If the file at `path` is replaced, the next call reads the new
    file.
    """

    journal_type = Journal
    file_format = FileFormat(
        noun="encounter",
        application_id=0x57524B52,
        wrong_format_code="not_an_encounter",
        new_command="new",
        not_found_error=EncounterNotFoundError,
        upgrade=migration.upgrade_database,
        verify=lambda connection: Journal(connection).verify_history(),
    )

    @classmethod
    def new(
        cls,
        rules: str,
        path: str | PathLike[str] | None = None,
        *,
        rulings: Mapping[str, object] | None = None,
        seed: int | None = None,
        house: HouseRules | None = None,
    ) -> Self:
        """Create an encounter in a new file at `path`, or in memory if `path` is None."""
        state = EncounterState(games.load_game(rules))
        if house or rulings:
            settings.apply_house_rules(RuleContext(state), house or state.house, rulings or {})
        return cls._create(state.game.id, path, seed, snapshot.create_snapshot(state))

    # Commands.

    def run(
        self,
        command: Command | Mapping[str, Any],
        input_options: InputOptions | None = None,
        *,
        id: str | None = None,
        based_on: int | str | None = None,
    ) -> Result:
        """Run `command` atomically and durably, or refuse it and change nothing.

        A repeated `id` is ignored. Raise `VersionConflictError` if `based_on` is given and is neither the
        current `version` nor the current `revision`.
        """
        raw = msgspec.to_builtins(command) if isinstance(command, Command) else command
        if isinstance(command, AddUnitsCommand):
            raw = {**raw, "sheets": command.sheets}  # a `Sheet` would lose its placement as a dict
        with self._open_journal(write=True) as journal:
            parsed_command = executor.parse_command(self.game, raw)
            metadata = journal.metadata
            if id is not None and (number := journal.find_entry_number(id)) is not None:
                entry = journal.read_entry(number) if number <= metadata.cursor else None
                result = (
                    build_result(self.game, entry)
                    if entry
                    else create_message_result("That command has been run already.")
                )
                result.repeated = True
                result.question = metadata.pending.question if metadata.pending else None
            elif isinstance(parsed_command, SetFieldsCommand) and not parsed_command.values:
                unit = self.world().find_unit(parsed_command.target, Unit)
                result = create_message_result(unit_edits.describe_editable_fields(unit))
            else:
                self._require_version(metadata, based_on)
                result = CommandDispatcher(self.game, journal).dispatch_command(
                    parsed_command, input_options or InputOptions()
                )
                if isinstance(parsed_command, LoadMapCommand):
                    self._check_background()
                journal.finish_command(id, result.number)
            result.version = metadata.version
        if isinstance(parsed_command, AddUnitsCommand) and not result.repeated:
            result.notes = list_sheet_notes(self.game, parsed_command)
        return result

    def _check_background(self) -> None:
        background = self.world(()).require_map().spec.background
        if background is not None:
            self.read_image(background.image)

    def store_image(self, data: bytes, media_type: str) -> str:
        """Store the validated image `data`, and return its id for `Background.image`. Undo retains it."""
        with self._database.transaction(write=True) as connection:
            return images.store_image(connection, data, media_type)

    def do(
        self,
        name: str,
        /,
        *,
        dice: Sequence[int] = (),
        choose: Mapping[str, str] | None = None,
        ask: PromptMode = "none",
        **fields: Any,
    ) -> Result:
        """Run any command by name: `do("hit", target="Raider", damage="3d6", dice=[11])`."""
        input_options = InputOptions(
            dice=list(dice), choose={id: str(value) for id, value in (choose or {}).items()}, ask=ask
        )
        return self.run({**fields, "command": name}, input_options)

    def add(self, *sheets: Sheet | Mapping[str, Any] | str, **options: Any) -> Result:
        """Add units from `sheets`: `Sheet` objects, dicts or sample names.

        `Result.notes` lists the inferred values and ignored keys of the dicts.
        """
        return self.do("add", sheets=list(sheets), **options)

    def attack(self, attacker: str, target: str, **options: Any) -> Result:
        return self.do("attack", attacker=attacker, target=target, **options)

    def hit(self, target: str, damage: int | str, **options: Any) -> Result:
        return self.do("hit", target=target, damage=damage, **options)

    def answer(self, value: int | str) -> Result:
        return self.do("answer", value=value)

    def undo(self) -> Result:
        return self.do("undo")

    def redo(self) -> Result:
        return self.do("redo")

    def rename(self, target: str, name: str) -> Result:
        return self.do("rename", target=target, name=name)

    def bring(self, origin: Encounter, names: Sequence[str] = (), *, with_rules: bool = True) -> Result:
        """Import the units in `names` from `origin`, with their damage.

        If `names` is empty, import the surviving party units of `origin` that are not in this encounter. The
        surviving crew of a wreck become separate units. If `with_rules` is true, the rulings and house rules
        of `origin` replace this encounter's defaults. `Result.notes` lists the rules that still differ.
        """
        state = origin.world()
        present_ids = {id for unit in self.world().units for id in (unit.id, *list_occupant_ids(unit))}
        if origin.game is not self.game:
            raise Refusal(
                "game_mismatch",
                "That encounter is {origin} and this is {game}. Choose another.",
                origin=origin.game.id,
                game=self.game.id,
            )
        if names:
            state.units = list(dict.fromkeys(state.find_unit(name, Unit) for name in names))
        else:
            state.battle_map = None
            for wreck in state.units.copy():
                wreck.position = 0
                if wreck.side == state.party and wreck.get_operational_state() == DESTROYED:
                    carryover.release_survivors(state, wreck)
            survivors = [
                candidate
                for candidate in state.units
                if candidate.side == state.party and candidate.get_operational_state() != DESTROYED
            ]
            if not survivors:
                raise Refusal(
                    "no_survivors", "That encounter has no survivors in its party. Name the units to bring."
                )
            state.units = [unit for unit in survivors if unit.id not in present_ids]
            if not state.units:
                raise Refusal(
                    "survivors_present",
                    "The survivors of {party} are here already. Name other units to bring.",
                    party=state.party,
                )
        state.battle_map = None
        result = self.run(create_bring_command(state, with_rules))
        result.notes = list_rule_differences(state, self.world(()))
        return result

    # Reading.

    def get_snapshot(self) -> snapshot.Snapshot:
        """Return the serialized current state, which can be compared and pickled."""
        with self._open_journal() as journal:
            return journal.read_snapshot()

    def world(self, unit_names: Container[str] | None = None) -> EncounterState:
        """Return a deep copy of the current state, filtered to `unit_names` unless that is None."""
        with self._open_journal() as journal:
            state = snapshot.restore_state(self.game, journal.read_snapshot(), unit_names)
            state.departed_names = journal.metadata.departed_names
        return state

    def read_image(self, id: str) -> tuple[bytes, str]:
        """Return the bytes and the media type of the image that `store_image` stored under `id`."""
        with self._database.transaction() as connection:
            return images.read_image(connection, id)

    def list_moves(self, unit: str, *, run: bool = False, mode: str = "") -> map_models.Moves:
        """Return the cost of each other hex in which `unit` can end a move."""
        return map_models.list_moves(self.world(), unit, run, mode)

    def measure_line(self, start: str, end: str) -> map_models.Measurement:
        """Return the distance, sight, cover and arc from `start` to `end`, each a unit or a hex."""
        return map_models.measure_line(self.world(), start, end)

    def preview_auto(self, **fields: Any) -> auto.AutoPreview:
        """Return the plan of `do("auto", **fields)` without modifying the encounter."""
        command = parse_struct(AutoCommand, fields)
        with self._open_journal() as journal:
            state, version = self.world(), journal.metadata.version
        return msgspec.structs.replace(auto.build_preview(state, command), version=version)

    def read_history(self) -> carryover.EncounterHistory:
        with self._open_journal() as journal:
            return carryover.read_history(self.game, journal)

    def get_pending_command(self) -> PendingCommand | None:
        with self._open_journal() as journal:
            return journal.metadata.pending

    def status(self, cache: UnitStatusCache | None = None) -> Status:
        """Return the status. Pass the same initially empty `cache` to avoid recomputing unchanged units."""
        with self._open_journal() as journal:
            status = build_status(self.game, journal.read_snapshot(), {} if cache is None else cache)
            dispatcher = CommandDispatcher(self.game, journal)
            status.undo, status.redo = dispatcher.describe_undo(), dispatcher.describe_redo()
        metadata = journal.metadata
        status.version = metadata.version
        status.question = metadata.pending.question if metadata.pending else None
        return status

    def get_entries(
        self, *, after: int = 0, last: int | None = None, round: int | None = None
    ) -> list[JournalEntry]:
        """Return journal entries, oldest first, filtered by entry number (`after`), count and `round`."""
        with self._open_journal() as journal:
            return journal.read_entries(after, last, round)

    def get_audiences(self) -> dict[Audience, int]:
        """Return a mapping from each indexed `Audience` to the number of its latest entry."""
        with self._open_journal() as journal:
            return journal.get_audiences()

    @contextmanager
    def read_entries_for(self, audiences: Sequence[Audience]) -> Iterator[Iterator[JournalEntry]]:
        """Yield a lazy iterator over the entries indexed under any of `audiences`, newest first."""
        with self._open_journal() as journal:
            yield journal.iterate_entries_for(audiences)

    def log(self, *, after: int = 0, last: int | None = None, round: int | None = None) -> list[Result]:
        return [
            build_result(self.game, entry) for entry in self.get_entries(after=after, last=last, round=round)
        ]
