"""The entry point for commands, with the journal, undo and status."""

from wreckoner.encounter.encounter import Encounter
from wreckoner.encounter.result import Result
from wreckoner.encounter.status import Status
from wreckoner.encounter.storage.records import InputOptions, Question

__all__ = ["Encounter", "InputOptions", "Question", "Result", "Status"]
