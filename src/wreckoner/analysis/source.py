"""Resolves the initial state of an analysis from its source."""

from msgspec.json import decode

from wreckoner import rules
from wreckoner.encounter import Encounter
from wreckoner.encounter.storage import snapshot
from wreckoner.engine.state import EncounterState

# An encounter, or its snapshot, which can be stored or sent to another process.
AnalysisSource = Encounter | snapshot.Snapshot


def get_snapshot(source: AnalysisSource) -> snapshot.Snapshot:
    return source.get_snapshot() if isinstance(source, Encounter) else source


def restore_source_state(source: AnalysisSource) -> EncounterState:
    """Return a copy of the state. A snapshot's game is read from the prefix of a ruling's id."""
    if isinstance(source, Encounter):
        return source.world()
    ruling = next(iter(decode(source["setup"], type=snapshot.SetupRecord).rulings))
    return snapshot.restore_state(rules.load_game(ruling.partition(".")[0]), source)
