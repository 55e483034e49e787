"""Automatic play through the API."""

from support.walled_encounter import create_walled_encounter


def test_only_the_gm_can_preview_and_accept_a_plan(start_server, tmp_path):
    create_walled_encounter("swn", tmp_path / "map.wreck").close()
    server = start_server("-e", str(tmp_path / "map.wreck"))
    with server.create_client(server.create_seat("Hero")["secret"]) as api:
        assert api.get("/api/auto").json()["code"] == "gm_only"
    assert server.api.get("/api/auto?behavior=unknown").is_client_error
    preview = server.api.get("/api/auto?behavior=advance").json()
    body = {"behavior": "advance", "based_on": preview["version"]}
    result = server.api.post("/api/commands/auto", json=body).json()
    assert result["lines"][0]["text"] == preview["turns"][0]["text"]
