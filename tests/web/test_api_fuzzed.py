"""Schemathesis sends valid and invalid requests generated from the OpenAPI document."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

EXAMPLE_COUNT = int(os.environ.get("WRECKONER_FUZZ_EXAMPLES", "6"))
UNIT_FIELDS = ("attacker", "first", "target", "unit")


@pytest.mark.parametrize("game_id", ["swn", "d20", "ddp"])
def test_no_request_is_a_server_error(start_server, game_id):
    server = start_server("--demo", "--rules", game_id)
    names = list(server.get_status()["units"])
    campaign_id = server.api.post("/api/campaigns", json={"rules": game_id, "credits": 10**6}).json()["id"]
    server.api.post(f"/api/campaigns/{campaign_id}/commands/adopt", json={"encounter": server.id})
    schema = schemathesis.openapi.from_dict(server.api.get("/api/openapi.json").json())
    tested_operations = set()
    for operation in (operation_result.ok() for operation_result in schema.get_all_operations()):
        if operation.path == "/events":
            continue  # The stream has no end.
        cases = operation.as_strategy() | operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)

        @settings(
            max_examples=EXAMPLE_COUNT,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(cases, st.permutations(names), st.integers(0, 3))
        def send_request(player_secret, case, units, variant):
            if variant != 3:
                # Existing unit names and no random version or encounter id pass the first validation.
                case.query = {k: v for k, v in dict(case.query or {}).items() if k != "encounter"}
                if case.operation.path.startswith("/campaigns/"):
                    case.path_parameters = {"id": campaign_id}
                if isinstance(case.body, dict):
                    body = {k: v for k, v in case.body.items() if k != "based_on"}
                    case.body = body | {k: u for k, u in zip(UNIT_FIELDS, units, strict=False) if k in body}
            secret = player_secret if variant == 2 else server.secret
            response = case.call(base_url=f"{server.url}/api", headers={"Authorization": f"Bearer {secret}"})
            assert response.status_code < 500, server.read_stderr()
            if response.status_code == 200:
                tested_operations.add(case.operation.path)

        status = server.get_status()
        if status["question"]:
            server.send_command("cancel")
        seat = server.create_seat(status["turn"] or "")
        send_request(seat["secret"])
        server.api.delete(f"/api/seats/{seat['id']}")
    assert {
        "/status",
        "/commands/attack",
        "/commands/next",
        "/campaigns/{id}/commands/hire",
    } <= tested_operations
