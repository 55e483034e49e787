"""Maps each header of a roster to the field that it names."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from wreckoner.engine.game import Game
from wreckoner.engine.input_fields import (
    KeyPath,
    find_resembled_key,
    is_metadata_key,
    is_secondary_alias,
    list_key_readings,
    normalize_input_key,
    resolve_key_unit,
)
from wreckoner.errors import Message, Refusal
from wreckoner.formats.parsing.text_input import MAX_COLUMN_COUNT
from wreckoner.formats.roster_import.columns import ColumnSpec, get_column_specs, singularize
from wreckoner.validation.name_matching import normalize_name

# A spec, and whether the header names its whole path: `pilot hp` does, and `hp` does not.
type Candidate = tuple[ColumnSpec, bool]


class Column(NamedTuple):
    position: int
    spec: ColumnSpec
    item_number: int  # which of the row's list items it describes, such as weapon 2
    unit: str = ""  # the unit of measurement in the header
    item_name: str = ""  # set if the header names the item, as `Left arm` does


class _HeaderMatch(NamedTuple):
    candidates: Sequence[Candidate] = ()
    item_number: int | None = None
    suffix: str = ""


def _iterate_spellings(spec: ColumnSpec) -> Iterator[tuple[str, bool]]:
    field, parents = spec.field, spec.path[:-1]
    leaves = {field.key, field.name, *field.aliases, *([""] if parents and field.key == "name" else [])}
    for steps in product(*({step, singularize(step), ""} for step in parents)):
        for leaf in leaves:
            if leaf or steps[-1]:
                is_full = not steps or bool(steps[0])
                yield normalize_input_key("".join((*steps, leaf))), is_full
                yield normalize_input_key("".join((*steps[:-1], leaf, *steps[-1:]))), is_full


@cache
def _index_specs(game: Game, for_input: bool) -> dict[str, dict[KeyPath, Candidate]]:
    index: dict[str, dict[KeyPath, Candidate]] = {}
    for spec in get_column_specs(game, for_input):
        for word, is_full in sorted(_iterate_spellings(spec)):
            index.setdefault(word, {})[spec.path] = spec, is_full
    return index


@lru_cache(maxsize=4096)
def _match_header(game: Game, header: str) -> _HeaderMatch:
    index = _index_specs(game, True)
    if header.startswith("#"):
        return _HeaderMatch()
    for word, suffix in list_key_readings(header):
        if word in index:
            return _HeaderMatch(list(index[word].values()), None, suffix)
        numbers = re.findall("[0-9]+", word)
        unnumbered = index.get(word.replace(numbers[0], ""), {}) if len(numbers) == 1 else {}
        if candidates := [candidate for candidate in unnumbered.values() if candidate[0].group]:
            return _HeaderMatch(candidates, int(numbers[0]), suffix)
    words = re.findall(r"[^\W_]+", normalize_name(header[:100]))
    for spec in filter(lambda spec: spec.is_open, get_column_specs(game)):
        steps = {form for step in spec.path for form in (step, singularize(step))}
        key = " ".join(word for word in words if word not in steps)
        if key and not key.isdigit() and singularize(spec.field.key) in map(singularize, words):
            return _HeaderMatch([(spec.create_entry_spec(key), True)])
    return _HeaderMatch()


def is_known_header(game: Game, header: str) -> bool:
    return bool(header and (_match_header(game, header).candidates or game.vocabulary.parse_part_key(header)))


def _is_parent_or_child(first: ColumnSpec, second: ColumnSpec) -> bool:
    return first.path[:-1] == second.path or second.path[:-1] == first.path


class HeaderRow:
    """A header row, parsed left to right: `Damage` maps to the weapon whose columns precede it."""

    def __init__(self, game: Game, headers: Sequence[str]) -> None:
        self.game, self.headers = game, headers
        self.columns: list[Column] = []
        self.unknown_positions: list[int] = []
        self.guessed_positions: set[int] = set()
        self.errors: dict[int, Message] = {}
        self._assigned: set[tuple[KeyPath, int]] = set()
        self._item_numbers: dict[KeyPath, int] = {}
        self._primary_paths = {
            spec.path
            for header in headers
            for spec, is_full in _match_header(game, header).candidates
            if is_full and not is_secondary_alias(spec.field, header)
        }
        for position, header in enumerate(headers):
            try:
                if header and normalize_input_key(header) != "rules":
                    self._read_header(position, header)
            except Refusal as refusal:
                self.errors[position] = refusal.message
        self._report_misspellings()
        # Under a plural header, such as `Systems`, one cell may name several items.
        self.plural_positions = {
            column.position
            for column in self.columns
            if column.spec.group and normalize_input_key(headers[column.position]) == column.spec.group[-1]
        }

    def _read_header(self, position: int, header: str) -> None:
        candidates, item_number, suffix = _match_header(self.game, header)
        candidates = [candidate for candidate in candidates if not self._is_superseded(candidate[0], header)]
        if not candidates:
            if part := self.game.vocabulary.parse_part_key(header):
                spec = next(spec for spec in get_column_specs(self.game) if spec.path == tuple(part))
                # A negative item number cannot collide with that of a numbered column.
                self.columns.append(Column(position, spec, position - MAX_COLUMN_COUNT, item_name=header))
            else:
                self.unknown_positions.append(position)
            return
        spec, *alternatives = self._select_specs(header, candidates)
        if alternatives:
            titles = " or ".join(option.title for option in (spec, *alternatives))
            raise Refusal(
                "ambiguous_column",
                "{header:quote} could be {titles}. Rename the column to one of these.",
                header=header,
                titles=titles,
            )
        if item_number is None:
            item_number = self._item_numbers.get(spec.group, 1)
            while spec.group and (spec.path, item_number) in self._assigned:
                item_number += 1
        is_nested = any(_is_parent_or_child(spec, column.spec) for column in self.columns)
        if is_nested or (spec.path, item_number) in self._assigned:
            raise Refusal(
                "duplicate_column",
                "{header:quote} gives {title} a second time. Keep one column.",
                header=header,
                title=spec.title,
            )
        self._assigned.add((spec.path, item_number))
        self._item_numbers[spec.group] = item_number
        skips_adjacent = not self._is_adjacent(spec) and any(self._is_adjacent(s) for s, _ in candidates)
        is_ambiguous = len(candidates) > 1 and ((spec, False) in candidates or skips_adjacent)
        unit = resolve_key_unit(self.game, spec.path, suffix)
        if is_ambiguous or suffix != unit or not self._is_literal(spec, header):
            self.guessed_positions.add(position)
        self.columns.append(Column(position, spec, item_number, unit))

    def _is_literal(self, spec: ColumnSpec, header: str) -> bool:
        """Return whether `header` contains the field's own key, and not an alias."""
        is_item_name = spec.field.key == "name" and len(spec.path) > 1
        return is_item_name or normalize_input_key(spec.field.key) in normalize_input_key(header)

    def _is_superseded(self, spec: ColumnSpec, header: str) -> bool:
        is_provided = spec.path in self._primary_paths or (spec.path, 1) in self._assigned
        return len(spec.path) == 1 and is_provided and is_secondary_alias(spec.field, header)

    def _is_adjacent(self, spec: ColumnSpec) -> bool:
        previous_path = self.columns[-1].spec.path if self.columns else ()
        return len(previous_path) > 1 and spec.path[0] == previous_path[0]

    def _select_specs(self, header: str, candidates: list[Candidate]) -> list[ColumnSpec]:
        """Return the best-matching spec for `header` in `candidates`, or several in case of a tie."""
        available = [
            (s, is_full) for s, is_full in candidates if s.group or (s.path, 1) not in self._assigned
        ]
        if full_matches := [spec for spec, is_full in available if is_full]:
            return [min(full_matches, key=lambda spec: len(spec.path))]
        if adjacent := [spec for spec, _ in available if self._is_adjacent(spec)]:
            return adjacent
        if repeated := [spec for spec, is_full in candidates if is_full]:
            return repeated[:1]
        # A bare `HP` is as likely to be meant for `base_hp` as for the pilot.
        word = normalize_input_key(header)
        similar_specs = [
            s for s in get_column_specs(self.game) if len(s.path) == 1 and word in s.path[0].split("_")
        ]
        started = [spec for spec, _ in available if spec.group and spec.group in self._item_numbers]
        return similar_specs + (started or [spec for spec, _ in available or candidates])

    def _report_misspellings(self) -> None:
        """Report each unknown header that resembles a missing column, which would otherwise use defaults."""
        provided_paths = {path for path, _ in self._assigned}
        index = _index_specs(self.game, False) | {"hidden": _index_specs(self.game, True)["hidden"]}
        for position in self.unknown_positions:
            header = self.headers[position]
            if is_metadata_key(header) or _match_header(self.game, header).candidates:
                continue
            word = find_resembled_key(re.sub("[0-9]+", "", normalize_name(header)), index)
            specs = [spec for spec, _ in index.get(word or "", {}).values()]
            is_numbered = any(spec.group for spec in specs) and re.search("[0-9]", header)
            if specs and (is_numbered or not any(spec.path in provided_paths for spec in specs)):
                self.errors[position] = Message(
                    "unknown_column",
                    "there is no column {header:quote}. Did you mean '{title}'? To have it ignored, start its"
                    " header with #.",
                    header=header,
                    title=specs[0].title,
                )
