"""Exports an encounter as one JSON document."""

import msgspec

from wreckoner.encounter import Encounter
from wreckoner.encounter.result import build_result

FORMAT_VERSION = 1


def encounter_json(encounter: Encounter) -> str:
    """Return `encounter` as JSON in the GM's view, including hidden units."""
    with encounter.read_transaction():
        state, status = encounter.world(), encounter.status()
        entries, pending = encounter.get_entries(), encounter.get_pending_command()
    results = (build_result(encounter.game, entry) for entry in entries)
    document = {
        "format": "wreckoner-encounter",
        "format_version": FORMAT_VERSION,
        **msgspec.structs.asdict(status),
        "house": state.house,
        "sheets": {unit.name: unit.base_sheet for unit in state.units},
        "states": {unit.name: unit.dump_state() for unit in state.units},
        "log": [
            {**msgspec.structs.asdict(entry), "summary": result.summary, "lines": result.lines}
            for entry, result in zip(entries, results, strict=True)
        ],
        "pending": pending,
    }
    return msgspec.json.format(msgspec.json.encode(document), indent=2).decode() + "\n"
