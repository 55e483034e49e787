import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import jsonschema
import msgspec
import pytest
from support.server_process import ServerProcess

from wreckoner import Encounter, rules
from wreckoner.encounter import demo, executor
from wreckoner.web.api.event_stream import find_new_entries


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("api")) as server_process:
        assert server_process.api.get("/api/status").status_code == 404
        (server_process.data_directory / "encounters").mkdir(parents=True)
        yield server_process
    assert "Traceback" not in server_process.read_stderr(), server_process.read_stderr()


def open_demo(server, game_id, name):
    with Encounter.new(game_id, server.data_directory / "encounters" / f"{name}.wreck", seed=5) as encounter:
        demo.add_demo_units(encounter)
    summaries = server.api.get("/api/encounters").json()["encounters"]
    server.id, server.path = (
        next(summary["id"] for summary in summaries if summary["name"] == name),
        encounter.path,
    )
    assert server.api.put("/api/current", json={"encounter": server.id}).status_code == 200
    return server


@pytest.fixture
def demo_server(server):
    """Create a demo encounter and make it current."""
    return open_demo(server, "swn", os.urandom(4).hex())


@pytest.fixture
def player_client(demo_server):
    with demo_server.create_client(demo_server.create_seat("Halberd")["secret"]) as client:
        yield client


def iter_events(response):
    lines = response.iter_lines()
    for line in lines:
        if line.startswith("event: "):
            yield line.removeprefix("event: "), json.loads(next(lines).removeprefix("data: "))


def test_status_matches_the_library_after_an_external_write(demo_server):
    with Encounter.open(demo_server.path) as encounter:
        encounter.hit("Raider 1", 20)
        assert demo_server.get_status() == json.loads(msgspec.json.encode(encounter.status()))


def test_a_command_takes_real_dice_and_runs_once_for_each_id(demo_server):
    attack = {"attacker": "hal", "target": "Raider 1", "dice": [15, 20], "id": "one"}
    assert demo_server.send_command("attack", **attack)["damage"] == {"Raider 1": 19}
    assert demo_server.send_command("attack", **attack)["repeated"]
    assert demo_server.get_status()["units"]["Raider 1"]["hp"] == 27
    assert [e["number"] for e in demo_server.api.get("/api/log?after=3").json()["entries"]] == [4]


@pytest.mark.parametrize(
    ("path", "body", "status", "expected_message"),
    [
        ("commands/hit", b"{", 400, "not a JSON object"),
        ("commands/hit", b"[" * 5000, 400, "not a JSON object"),
        ("commands/hit", b'{"target": "Wosp", "damage": 1}', 422, "Did you mean 'Wasp'"),
        ("commands/hit", b'{"target": "Wasp", "damage": 1, "dice": "x"}', 422, "dice"),
        ("commands/next", b'{"based_on": 1}', 409, "changed"),
        ("commands/answer", b'{"value": "3"}', 422, "based_on"),
        ("commands/extinguish", b'{"target": "Wasp"}', 422, "not a command in swn"),
        ("commands/dance", b"", 404, "/api/docs"),
        ("commands/next?encounter=../x", b"", 404, "no such encounter"),
    ],
)
def test_a_refusal_reports_its_cause_and_changes_nothing(demo_server, path, body, status, expected_message):
    before = demo_server.get_status()
    response = demo_server.api.post(f"/api/{path}", content=body)
    assert response.status_code == status and expected_message in response.json()["error"]
    assert re.fullmatch("[a-z_]+", response.json()["code"]) and response.json()["code"] != "uncoded"
    assert demo_server.get_status() == before


def test_a_seat_is_limited_to_its_permissions(demo_server, player_client):
    before = demo_server.get_status()
    for method, path, body in [
        ("POST", "commands/undo", {}),
        ("POST", "commands/attack", {"target": "Raider 1", "dice": [20]}),
        ("POST", "commands/attack", {"target": "Raider 1", "choose": {"critical": "1"}}),
        ("POST", "commands/attack", {"target": "Raider 1", "attacker": "Wasp"}),
        ("POST", "odds/attack", {"target": "Raider 1"}),
        ("POST", "odds/hit", {"target": "Wasp", "damage": "100d100"}),
        ("GET", "status?encounter=0", None),
        ("PUT", "current", {"encounter": demo_server.id}),
        ("POST", "seats", {"unit": "Raider 1"}),
        ("DELETE", "seats/0", None),
    ]:
        assert player_client.request(method, f"/api/{path}", json=body).status_code == 403, path
    assert demo_server.get_status() == before
    assert player_client.post("/api/commands/attack", json={"target": "Raider 1"}).status_code == 200


def test_a_seat_gets_the_gms_summary_odds_once_the_target_is_revealed(demo_server, player_client):
    demo_server.send_command("set", target="Raider 1", values={"revealed": "yes"})
    attack = {"attacker": "Halberd", "target": "Raider 1"}
    player_odds, gm_odds = (
        client.post("/api/odds/attack", json=attack).json() for client in (player_client, demo_server.api)
    )
    assert player_odds["hit"] == 0.65 and player_odds.items() < gm_odds.items()


def test_concurrent_answers_to_one_prompt_produce_one_result(demo_server, player_client):
    demo_server.send_command("real-dice", who=["Halberd"])
    for _ in range(5):
        player_version = player_client.post("/api/commands/attack", json={"target": "Raider 1"}).json()[
            "version"
        ]
        barrier = Barrier(2)

        def submit_answer(client, value, version, barrier=barrier):
            barrier.wait()
            # Both values are also valid for the damage roll, which is asked next.
            return client.post("/api/commands/answer", json={"value": value, "based_on": version}).status_code

        with ThreadPoolExecutor() as pool:
            statuses = pool.map(
                submit_answer,
                (player_client, demo_server.api),
                (15, 16),
                (player_version, demo_server.get_status()["version"]),
            )
        assert sorted(statuses) == [200, 409]
        assert demo_server.get_status()["question"]["label"] == "Damage"
        demo_server.send_command("cancel")


def test_a_seat_stream_sends_each_entry_and_omits_hidden_units(demo_server, player_client):
    demo_server.send_command("add", sheets=["Seer"], hidden=True)
    with player_client.stream("GET", "/api/events") as response:
        event_stream = iter_events(response)
        assert next(event_stream)[0] == "status"
        demo_server.send_command("hit", target="Seer", damage=20)
        with Encounter.open(demo_server.path) as encounter:
            encounter.hit("Raider 1", 20)
        name, entry = next(event_stream)
        assert (name, entry["summary"]) == ("entry", "Raider 1 is hit: damage done")
        assert next(event_stream)[1]["units"]["Raider 1"]["condition"] == "damaged"


@pytest.mark.parametrize(
    ("previous", "current", "expected"),
    [
        ("abc", "bcde", "de"),
        ("bcd", "abc", ""),
        ("abc", "abx", "x"),
        ("abc", "ac", ""),
        ("", "a", "a"),
        ("a", "aa", "a"),
    ],
)
def test_only_new_log_entries_are_streamed(previous, current, expected):
    assert "".join(find_new_entries(previous, current)) == expected


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_the_openapi_document_lists_every_command_and_matches_responses(server, game_id):
    demo_server = open_demo(server, game_id, game_id)
    document = demo_server.api.get("/api/openapi.json").json()
    assert {f"/commands/{name}" for name in executor.get_command_types(rules.load_game(game_id))} <= set(
        document["paths"]
    )
    first, *_, last = demo_server.get_status()["units"]
    with demo_server.create_client(demo_server.create_seat(first)["secret"]) as player_client:
        for client in (player_client, demo_server.api):
            attack = {
                "attacker": first,
                "target": last,
                **({} if client is player_client else {"force": True}),
            }
            for method, path in (("post", "/commands/attack"), ("get", "/status"), ("get", "/log")):
                response = client.request(method, f"/api{path}", json=attack if method == "post" else None)
                schema = document["paths"][path][method]["responses"]["200"]["content"]["application/json"]
                full_schema = {**schema["schema"], "components": document["components"]}
                jsonschema.Draft202012Validator(full_schema).validate(response.json())


def test_the_docs_page_has_no_external_dependencies(demo_server):
    page = demo_server.api.get("/api/docs").text
    assert "/api/commands/attack" in page and "small_arms" in page
    assert not re.search(r"https?://|<script src|<link", page)


def test_the_manuals_bot_plays_its_turn(demo_server):
    (bot,) = re.findall(
        r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8"), re.S
    )
    assert len(bot.splitlines()) <= 10
    demo_server.send_command("real-dice", who=["Halberd"])
    with demo_server.api.stream("GET", "/api/events") as response:
        event_stream = iter_events(response)
        next(event_stream)
        arguments = [sys.executable, "-c", bot, demo_server.url, demo_server.create_seat("Halberd")["secret"]]
        with subprocess.Popen(arguments, env={**os.environ, "NO_PROXY": "127.0.0.1"}) as process:
            try:
                entries = (data["summary"] for name, data in event_stream if name == "entry")
                assert next(entries).startswith("Halberd attacks Raider 1")
                assert next(entries) == "Round 1: Wasp's turn"
            finally:
                process.terminate()
