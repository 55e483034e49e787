"""The result of an import: its sheets, and how the file was interpreted."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import inspect

from wreckoner.engine.sheet import Sheet
from wreckoner.engine.sheet_input import SheetParser
from wreckoner.errors import Message, format_name_list
from wreckoner.validation.fields import get_fields

# By worksheet title ("" for delimited text) and column position: the header to use, or "" to ignore it.
type ColumnOverrides = Mapping[tuple[str, int], str]
MAX_GUESS_LINE_COUNT = 40


class ColumnMapping(NamedTuple):
    worksheet: str
    position: int
    header: str  # as the file has it
    field: str  # the title of its `ColumnSpec`, or "" if the column is not read
    is_guess: bool
    example: str  # its first value


class ImportInference(NamedTuple):
    location: str  # of the first occurrence
    message: str
    occurrence_count: int = 1

    def __str__(self) -> str:
        others = f" and {self.occurrence_count - 1:,} more" if self.occurrence_count > 1 else ""
        return f"{self.location}{others}: {self.message}"


class DefaultUsage(NamedTuple):
    file: str
    field: str  # a dotted path
    value: int | float | str | None  # None for a group of fields, such as the pilot
    defaulted_count: int
    total_count: int
    is_main_field: bool

    def __str__(self) -> str:
        label = self.field if self.value is None else f"{self.field}={self.value}"
        is_partial = self.defaulted_count < self.total_count
        return f"{label} ({self.defaulted_count:,} of {self.total_count:,})" if is_partial else label


class SheetImportResult(list[Sheet]):
    """The imported sheets, each with its `placement`, and the inferred, ignored and defaulted values."""

    def __init__(self, sheets: Iterable[Sheet] = ()) -> None:
        super().__init__(sheets)
        self.columns: list[ColumnMapping] = []
        self.guesses: list[ImportInference] = []
        self.warning_lines: list[str] = []  # ignored input, and other warnings
        self.defaults: list[DefaultUsage] = []
        self.errors: list[Message] = []

    def merge(self, other: SheetImportResult) -> None:
        self.extend(other)
        for name, values in vars(other).items():
            getattr(self, name).extend(values)

    def add_ignored(self, location: str, description: str, labels: Iterable[str]) -> None:
        if names := list(labels):
            name_list = ", ".join(names) if len(names) < 100 else format_name_list(names)
            self.warning_lines.append(f"{location}: ignored {description}: {name_list}.")

    @property
    def warnings(self) -> list[str]:
        """One line per inferred value, followed by the ignored input and the defaulted main fields."""
        lines = [str(guess) for guess in self.guesses[:MAX_GUESS_LINE_COUNT]]
        omitted_count = len(self.guesses) - len(lines)
        lines += [f"And {omitted_count:,} more guesses."] if omitted_count else []
        return [*lines, *self.warning_lines, *self._format_defaults(is_main_field=True)]

    @property
    def routine_defaults(self) -> list[str]:
        return self._format_defaults(is_main_field=False)

    @property
    def notes(self) -> list[str]:
        return [*self.warnings, *self.routine_defaults]

    def _format_defaults(self, is_main_field: bool) -> list[str]:
        labels: dict[str, list[str]] = {}
        for usage in self.defaults:
            if usage.is_main_field == is_main_field:
                labels.setdefault(usage.file, []).append(str(usage))
        return [f"{file}: not given, so left at the default: {', '.join(v)}." for file, v in labels.items()]


def summarize_defaults(file: str, parser: SheetParser) -> Iterator[DefaultUsage]:
    """Yield each defaulted number, choice or group of fields. Absent flags and lists are omitted."""
    total_counts: Counter[tuple[str, int | float | str | None]] = Counter()
    defaulted_counts = total_counts.copy()
    for (struct, path, provided_keys), count in parser.given_key_counts.items():
        for field in get_fields(struct):
            is_group = isinstance(field.type, inspect.StructType) and not field.required
            if is_group or (field.default != "" and type(field.default) in (int, float, str)):
                key = ".".join((*path, field.key)), None if is_group else field.default
                total_counts[key] += count
                defaulted_counts[key] += count * (field.key not in provided_keys)
    for (name, value), count in (+defaulted_counts).items():
        is_main_field = name in parser.vocabulary.main_fields
        yield DefaultUsage(file, name, value, count, total_counts[name, value], is_main_field)
