"""Every name that a release stored or published still exists. New names are allowed."""

import json
import shutil

import msgspec
import pytest
from golden import contracts
from golden.record import summarize_state
from support.server_process import ServerProcess

from wreckoner import Encounter

GAME_IDS = list(contracts.SAMPLES)
ENCOUNTER_PATHS = sorted(contracts.DATA_DIRECTORY.glob("*.wreck"))
RELEASED_EVENT_TAG_COUNT = 18


def read_recording(path):
    return json.loads(path.with_suffix(".json").read_text())


def select_recorded_keys(actual, recorded):
    """Return `actual` without the keys that were added after `recorded` was made."""
    if isinstance(actual, dict) and isinstance(recorded, dict):
        return {key: select_recorded_keys(actual.get(key), item) for key, item in recorded.items()}
    if isinstance(actual, list | tuple) and isinstance(recorded, list) and len(actual) == len(recorded):
        return list(map(select_recorded_keys, actual, recorded, strict=True))
    return actual


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_stored_tags_keys_and_fields_are_kept(game_id):
    assert not contracts.find_missing_names(f"{game_id}-stored", contracts.describe_stored_names(game_id))


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_json_keys_of_commands_and_the_export_are_kept(game_id, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WRECKONER_ENCOUNTER", raising=False)
    assert not contracts.find_missing_names(f"{game_id}-output", contracts.describe_command_output(game_id))


def test_openapi_operations_and_properties_are_kept(tmp_path):
    with ServerProcess(tmp_path) as server:
        document = server.api.get("/api/openapi.json").json()
    assert not contracts.find_missing_names("openapi", contracts.describe_openapi(document))


def test_recorded_encounters_hold_every_released_event_type():
    entries = [events for path in ENCOUNTER_PATHS for events in read_recording(path)["events"]]
    assert len({event["event"] for events in entries for event in events}) == RELEASED_EVENT_TAG_COUNT


@pytest.mark.parametrize("path", ENCOUNTER_PATHS, ids=lambda path: path.stem)
def test_released_encounter_keeps_its_events_and_every_undo_step(path, tmp_path):
    recording = read_recording(path)
    with Encounter.open(shutil.copy(path, tmp_path)) as encounter:
        events = [msgspec.to_builtins(entry.events) for entry in encounter.get_entries()]
        assert select_recorded_keys(events, recording["events"]) == recording["events"]
        assert all(result.summary and str(result) for result in encounter.log())
        for expected in recording["states"]:
            assert summarize_state(encounter) == expected
            encounter.undo()
        assert not encounter.status().units
        for expected in reversed(recording["states"]):
            encounter.redo()
            assert summarize_state(encounter) == expected
