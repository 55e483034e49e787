"""The players' log. Its entries have no numbers, because a gap would disclose an omitted entry."""

from collections.abc import Mapping
from itertools import islice
from math import inf

import msgspec

from wreckoner.encounter import log, summaries
from wreckoner.encounter.audiences import Audience
from wreckoner.encounter.encounter import Encounter
from wreckoner.encounter.status import Status
from wreckoner.encounter.storage.records import JournalEntry, UnitVisibility
from wreckoner.encounter.views.event_redaction import EventRedactor, RedactedLine
from wreckoner.encounter.views.visibility import Viewer, Visibility, get_unit_visibilities
from wreckoner.engine.clock import format_round
from wreckoner.engine.events import OccupantEscaped, UnitJoined
from wreckoner.engine.sightings import LastSeenMarker
from wreckoner.validation.name_matching import normalize_name


class PlayerLogEntry(msgspec.Struct):
    round: int
    summary: str
    lines: list[log.LogLine]
    time_label: str = ""  # `round` as in `PlayerStatus.time_label`
    clauses: list[str] = []  # if it has several attackers or targets, the summary of each attack


class VisibilityHistory:
    """Computes a unit's visibility to `viewer` in an entry: the minimum over that and all later entries.

    Hiding a unit therefore removes its earlier entries from the log, and showing or revealing it does not
    restore them. Fog hides only the entries during which the unit was out of sight.
    """

    def __init__(self, encounter: Encounter, viewer: Viewer, status: Status | None = None) -> None:
        status = status or encounter.status()
        self._game, self._party = encounter.game, status.party
        self._viewer = viewer.bind_to_unit(viewer.find_own_unit(status.units.values()))
        self._last_numbers_by_audience = encounter.get_audiences()
        # By unit id and visibility: the number of the last entry in which the unit had that visibility.
        self._last_numbers: dict[tuple[str, Visibility], float] = {}
        for audience, number in self._last_numbers_by_audience.items():
            if audience.role is not None:
                self._record_visibility(audience.role, number)
        for unit_visibility in get_unit_visibilities(status).values():
            self._record_visibility(unit_visibility, inf)

    def _record_visibility(self, unit_visibility: UnitVisibility, number: float) -> None:
        key = (unit_visibility.id, self._viewer.get_visibility(unit_visibility))
        self._last_numbers[key] = max(number, self._last_numbers.get(key, 0))

    def get_visibility(self, unit_visibility: UnitVisibility, number: float = inf) -> Visibility:
        """Return the visibility of the unit with `unit_visibility` at entry `number` (default: now)."""
        if not any(self._get_sight(unit_visibility)):
            return Visibility.HIDDEN
        later_visibilities = [
            visibility
            for visibility in (Visibility.HIDDEN, Visibility.PARTIAL)
            if self._last_numbers.get((unit_visibility.id, visibility), 0) >= number
        ]
        return min([self._viewer.get_visibility(unit_visibility), *later_visibilities])

    def _get_sight(self, unit_visibility: UnitVisibility) -> tuple[bool, bool]:
        """Return whether the unit with `unit_visibility` was in sight before and after the entry."""
        observers = unit_visibility.observers
        return (
            self._viewer.is_observer(unit_visibility.previous_observers or observers, self._party),
            self._viewer.is_observer(observers, self._party),
        )

    def create_redactor(self, cast: Mapping[str, UnitVisibility], number: float = inf) -> EventRedactor:
        """Return an `EventRedactor` for the units in `cast` at entry `number` (default: pending entry)."""
        visibilities = {name: self.get_visibility(role, number) for name, role in cast.items()}
        sights = {name: self._get_sight(role) for name, role in cast.items() if visibilities[name]}
        sight_changes = {name: after for name, (before, after) in sights.items() if before != after}
        return EventRedactor(self._game, visibilities, sight_changes)

    def list_markers(self, status: Status) -> list[LastSeenMarker]:
        """Return the viewer's markers, in an order that does not depend on the turn order."""
        markers = (self._viewer.get_marker(sighting, self._party) for sighting in status.sightings.values())
        return sorted(filter(None, markers), key=msgspec.structs.astuple)

    def was_ever_hidden(self, unit_id: str) -> bool:
        return (unit_id, Visibility.HIDDEN) in self._last_numbers

    def list_audiences(self) -> list[Audience]:
        """Return the audiences that have an entry that the viewer may read."""
        return [
            audience
            for audience, number in self._last_numbers_by_audience.items()
            if audience.role is None
            or self.get_visibility(audience.role, number)
            >= (Visibility.FULL if audience.requires_full_visibility else Visibility.PARTIAL)
        ]


def _duplicates_summary_part(redacted: RedactedLine) -> bool:
    """Return whether `redacted.summary_part` is essential and has the same text as `redacted.line`."""
    part = redacted.summary_part
    return part is not None and part.is_essential and part.text == redacted.line.text


def redact_entry(redactor: EventRedactor, entry: JournalEntry) -> PlayerLogEntry | None:
    lines = redactor.redact_events(entry.events)
    if not lines:
        return None
    clauses = summaries.split_by_combatants(
        _omit_completed_turn_starts(lines),
        lambda line: line.summary_part.combatants if line.summary_part else None,
    )
    texts = [_summarize_lines(entry, clause) for clause in clauses]
    time_label = format_round(entry.round, redactor.game.round_seconds)
    return PlayerLogEntry(
        entry.round,
        summaries.join_clauses(texts),
        [redacted.line for redacted in lines],
        time_label,
        texts if len(texts) > 1 else [],
    )


def _omit_completed_turn_starts(lines: list[RedactedLine]) -> list[RedactedLine]:
    """Return `lines` without the turn-start lines that precede an attack or another turn."""
    last_index = max(
        (
            index
            for index, line in enumerate(lines)
            if line.starts_turn or (line.summary_part and line.summary_part.starts_attack)
        ),
        default=0,
    )
    return [line for index, line in enumerate(lines) if index >= last_index or not line.starts_turn]


def _summarize_lines(entry: JournalEntry, lines: list[RedactedLine]) -> str:
    attack_lines = (line for line in lines if line.summary_part and line.summary_part.starts_attack)
    first_line = next(attack_lines, lines[0])
    other_lines = [line for line in lines if line is not first_line]
    if isinstance(entry.events[0], UnitJoined) and any(line.summary_part for line in other_lines):
        parts = [redacted.summary_part for redacted in lines if not redacted.line.depth]
        summary = summaries.join_summary("Joining the fight", "", parts)
    elif _duplicates_summary_part(first_line) and (
        isinstance(entry.events[0], OccupantEscaped) or all(map(_duplicates_summary_part, lines))
    ):
        summary = summaries.join_summary("", "", [redacted.summary_part for redacted in lines])
    else:
        parts = [redacted.summary_part for redacted in other_lines]
        summary = summaries.join_summary(first_line.line.text, first_line.subject, parts)
    return summary


def has_seen_departed_name(encounter: Encounter, viewer: Viewer, name: str) -> bool:
    """Return whether a unit in the viewer's log had `name`, and has since been removed or renamed."""
    key = normalize_name(name)
    with encounter.read_transaction():
        if key not in map(normalize_name, encounter.world(unit_names=()).departed_names):
            return False
        history = VisibilityHistory(encounter, viewer)
        with encounter.read_entries_for(history.list_audiences()) as entries:
            return any(
                history.get_visibility(unit_visibility, entry.number)
                for entry in entries
                for unit_name, unit_visibility in entry.cast.items()
                if normalize_name(unit_name) == key
            )


def build_player_log(
    encounter: Encounter,
    viewer: Viewer,
    *,
    last: int | None = None,
    round: int | None = None,
    history: VisibilityHistory | None = None,
) -> list[PlayerLogEntry]:
    """Return the entries visible to `viewer`, oldest first, limited to a count of `last` or to `round`.

    Pass `Viewer(frozenset(["Players"]))` for one side's log. `history` is an optional cache.
    """
    with encounter.read_transaction():
        history = history or VisibilityHistory(encounter, viewer)
        with encounter.read_entries_for(history.list_audiences()) as candidates:
            entries = candidates if round is None else reversed(encounter.get_entries(round=round))
            redacted = (
                redact_entry(history.create_redactor(entry.cast, entry.number), entry) for entry in entries
            )
            return list(islice(filter(None, redacted), last))[::-1]
