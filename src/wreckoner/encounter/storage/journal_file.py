"""The base class of `Encounter` and `Campaign`: a database file that contains one journal."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

from wreckoner import rules
from wreckoner.encounter.storage.database import Database, FileFormat
from wreckoner.encounter.storage.journal import BaseJournal
from wreckoner.encounter.storage.records import JournalMetadata, generate_id
from wreckoner.encounter.storage.snapshot import Snapshot
from wreckoner.errors import VersionConflictError
from wreckoner.filesystem import create_file
from wreckoner.validation import scalars

MAX_SEED = 2**63 - 1


class JournalFile[JournalT: BaseJournal[Any]]:
    """A thread-safe and process-safe journal file. If it is replaced, the next call reads the new file."""

    file_format: ClassVar[FileFormat]
    journal_type: type[JournalT]

    def __init__(self, database: Database) -> None:
        self._database = database
        self.path = database.path
        try:
            with self._open_journal() as journal:
                self.game = rules.load_game(journal.metadata.rules)
                journal.verify_cursor()
        except BaseException:
            database.close()
            raise

    @classmethod
    def _create(
        cls, game_id: str, path: str | PathLike[str] | None, seed: int | None, snapshot: Snapshot
    ) -> Self:
        """Create a journal from `snapshot`, in a new file at `path`, or in memory if `path` is None."""
        if seed is not None:
            seed = scalars.parse_integer(seed, -MAX_SEED, MAX_SEED)
        database = Database(None, cls.file_format)
        with database.transaction(write=True) as connection:
            metadata = JournalMetadata(rules=game_id, id=generate_id(), revision=generate_id(), seed=seed)
            BaseJournal.initialize(connection, metadata, snapshot)
        if path is None:
            return cls(database)
        contents = database.to_bytes()
        database.close()
        create_file(Path(path), contents)
        return cls.open(path)

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        return cls(Database(Path(path), cls.file_format))

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def _open_journal(self, write: bool = False) -> Iterator[JournalT]:
        with self._database.transaction(write) as connection:
            journal = self.journal_type(connection)
            self.game = rules.load_game(journal.metadata.rules)
            yield journal

    def _require_version(self, metadata: JournalMetadata, based_on: int | str | None) -> None:
        if based_on not in (None, metadata.version, metadata.revision):
            raise VersionConflictError(
                "version_conflict",
                "The {noun} has changed since you last saw it. Check its state, then repeat the command.",
                noun=self.file_format.noun,
            )

    @contextmanager
    def read_transaction(self) -> Iterator[None]:
        """Open a transaction in which every read returns the same version."""
        with self._open_journal():
            yield

    @property
    def version(self) -> int:
        """A counter that increases with every change, by any process."""
        with self._open_journal() as journal:
            return journal.metadata.version

    @property
    def id(self) -> str:
        """The id stored in the file, which is unchanged when the file is moved or copied."""
        with self._open_journal() as journal:
            return journal.metadata.id

    @property
    def revision(self) -> str:
        """A token that identifies the current contents.

        Unlike `version`, it also identifies them after a backup is restored.
        """
        with self._open_journal() as journal:
            return journal.metadata.revision

    def has_run(self, id: str) -> bool:
        with self._open_journal() as journal:
            return journal.find_entry_number(id) is not None

    def to_bytes(self) -> bytes:
        """Return the contents of the database file."""
        return self._database.to_bytes()
