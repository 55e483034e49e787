"""The data that persists after a fight: the history of each unit, and the occupants of wrecks."""

from random import Random
from typing import NamedTuple

from wreckoner.encounter.handlers.people import handle_escape
from wreckoner.encounter.input_resolver import InputResolver
from wreckoner.encounter.recording_context import RecordingContext
from wreckoner.encounter.storage import snapshot
from wreckoner.encounter.storage.journal import Journal
from wreckoner.encounter.storage.records import InputOptions, JournalEntry
from wreckoner.engine import people
from wreckoner.engine.commands import EscapeCommand
from wreckoner.engine.game import Game
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal


class EncounterHistory(NamedTuple):
    """The journal entries, and the added and removed units by id, with timers relative to round 1."""

    entries: list[JournalEntry]
    arrivals: dict[str, Unit]  # each unit as it first entered the encounter
    departures: dict[str, Unit]  # each unit that has left the encounter, as it was then


def read_history(game: Game, journal: Journal) -> EncounterHistory:
    history = EncounterHistory([], {}, {})

    def decode_units(values: snapshot.Changes, names: list[str], round_number: int) -> dict[str, Unit]:
        stored = {key: value for key, value in values.items() if value is not None}
        units = {}
        for name in names:
            unit = snapshot.decode_unit(game, name, stored[f"sheet/{name}"], stored[f"unit/{name}"])
            unit.id = snapshot.read_roster(stored).unit_ids[name]
            unit.shift_timers(1 - round_number)
            units[unit.id] = unit
        return units

    replayed: snapshot.Changes = {}
    for entry, backward, forward in journal.iterate_records():
        if entry.number > journal.metadata.cursor:
            break
        history.entries.append(entry)
        if "roster" not in forward:
            replayed |= forward
            continue
        ids_before, ids_after = (
            {
                id: name
                for name, id in snapshot.read_roster({"roster": values["roster"] or b"{}"}).unit_ids.items()
            }
            for values in (backward, forward)
        )
        departed_names = [name for id, name in ids_before.items() if id not in ids_after]
        history.departures.update(decode_units(replayed, departed_names, entry.round))
        replayed |= forward
        arrived_names = [name for id, name in ids_after.items() if id not in history.arrivals]
        history.arrivals.update(decode_units(replayed, arrived_names, entry.round))
        for id in ids_after:
            history.departures.pop(id, None)
    return history


def has_seats(game: Game, machine: Unit) -> bool:
    """Return whether `machine` has occupants that can exit. False for a person or a robot."""
    if machine.is_person:
        return False
    try:
        game.people.create_person_sheet(machine, 0, None)
    except Refusal:
        return False
    return True


def release_survivors(state: EncounterState, machine: Unit) -> list[Unit]:
    """Add each occupant of `machine` who is above 0 HP to `state` as a unit, and return those units."""
    game = state.game
    names = [
        name
        for index, name in enumerate(machine.get_part_names("person"))
        if people.is_aboard(machine, name) and game.people.get_hit_points(machine, index)[0] > 0
    ]
    if not names or not has_seats(game, machine):
        return []
    context, previous_units = RecordingContext(state, InputResolver(InputOptions(), Random())), {*state.units}
    game.workshop.reset_unit(context, machine)  # a wreck in flight would otherwise need its ejection seat
    handle_escape(context, EscapeCommand(target=machine.name, who=names))
    return [unit for unit in state.units if unit not in previous_units]
