"""Tests of the campaign routes, and of seat links that stay bound to a unit across encounters."""

import time

import pytest
from support.browser import create_demo_encounter

from wreckoner import Campaign, Encounter


def create_campaign(server):
    response = server.api.post("/api/campaigns", json={"rules": "swn", "name": "Ours", "credits": 90_000})
    route = f"/api/campaigns/{response.json()['id']}"
    send_command(server, route, "add", sheets=["Halberd", "Raider"])
    return route


def send_command(server, route, command, /, **fields):
    response = server.api.post(f"{route}/commands/{command}", json=fields)
    assert response.status_code == 200, response.text
    return response.json()


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_link_remains_bound_to_its_unit_across_deploy_and_debrief(shared_server):
    server, route = shared_server, create_campaign(shared_server)
    seat = server.api.post(f"{route}/seats", json={"unit": "Halberd"}).json()
    player = server.create_client(seat["secret"])
    for number in (1, 2):
        assert player.get("/api/status").status_code == 404
        fight = {"encounter": send_command(server, route, "deploy", name="Secret ambush")["fight"]["id"]}
        assert player.get("/api/status").json()["you"] == "Halberd"
        assert server.api.post("/api/seats", params=fight, json={"unit": "Halberd"}).json() == seat
        assert server.api.get("/api/status", params=fight).json()["real_dice"] == ["Halberd"] * (number - 1)
        server.api.post("/api/commands/real-dice", params=fight, json={"who": ["Halberd"]})
        server.api.post(
            "/api/commands/set", params=fight, json={"target": "Halberd", "values": {"hp": "-=3"}}
        )
        assert "ambush" not in player.get("/api/campaign").text.lower()
        send_command(server, route, "debrief")
        status = player.get("/api/campaign").json()
        gauge = status["unit"]["gauges"][0]
        assert (gauge["full"] - gauge["value"], status["credits"]) == (3 * number, 90_000)
    server.api.put("/api/current", json=fight)
    assert player.get("/api/status").status_code == 404


def test_a_link_made_in_a_fight_joins_the_campaign_unless_it_is_an_enemys(shared_server):
    server, route = shared_server, create_campaign(shared_server)
    fight = {"encounter": send_command(server, route, "deploy")["fight"]["id"]}
    server.api.post("/api/commands/add", params=fight, json={"sheets": ["Wasp"], "side": "Enemies"})
    for request in ({"unit": "Halberd"}, {"unit": "Wasp"}, {"side": "Enemies"}, {}):
        assert server.api.post("/api/seats", params=fight, json=request).status_code == 200
    send_command(server, route, "debrief", **fight)
    seats = server.api.get(f"{route}/seats").json()["seats"]
    assert [(seat["unit"], seat["side"]) for seat in seats] == [("Halberd", ""), ("", "")]


def test_a_player_can_use_no_route_of_the_gm(shared_server):
    server, route = shared_server, create_campaign(shared_server)
    player = server.create_client(
        server.api.post(f"{route}/seats", json={"unit": "Halberd"}).json()["secret"]
    )
    paths = server.api.get("/api/openapi.json").json()["paths"]
    operations = [(method, path) for path in paths if path.startswith("/campaigns") for method in paths[path]]
    assert ("post", "/campaigns/{id}/commands/debrief") in operations
    for method, path in operations:
        url = f"/api{path}".replace("/api/campaigns/{id}", route)
        assert player.request(method, url, json={}).status_code == 403, url
    for section in ("campaign", "campaign-rules", "campaign-seats"):
        assert player.get(f"/{section}/{route.rpartition('/')[2]}").status_code == 403


@pytest.mark.parametrize("command", ["deploy", "debrief", "adopt"])
def test_no_command_accepts_a_path(shared_server, tmp_path, command):
    route, path = create_campaign(shared_server), tmp_path / "fight.wreck"
    if command != "deploy":
        create_demo_encounter("swn", path).close()
    for key in ("file", "encounter"):
        response = shared_server.api.post(f"{route}/commands/{command}", json={key: str(path)})
        assert response.status_code in (404, 422)
    assert path.exists() == (command != "deploy")


def test_a_previewed_debrief_is_refused_if_the_encounter_has_changed(shared_server):
    server, route = shared_server, create_campaign(shared_server)
    encounter_id = send_command(server, route, "deploy")["fight"]["id"]
    stale_revision = send_command(server, route, "debrief", preview=True)["revision"]
    body = {"target": "Halberd", "values": {"hp": "7"}}
    assert server.api.post("/api/commands/set", params={"encounter": encounter_id}, json=body).is_success
    response = server.api.post(f"{route}/commands/debrief", json={"based_on": stale_revision})
    assert (response.status_code, response.json()["code"]) == (409, "encounter_changed")
    revision = send_command(server, route, "debrief", preview=True)["revision"]
    send_command(server, route, "debrief", based_on=revision)
    assert server.api.get(route).json()["units"]["Halberd"]["hp"] == 7


def test_a_preview_changes_nothing_and_a_command_applies_once(shared_server):
    server, route = shared_server, create_campaign(shared_server)
    encounter_count = len(server.api.get("/api/encounters").json()["encounters"])
    version = send_command(server, route, "deploy", preview=True)["version"]
    assert len(server.api.get("/api/encounters").json()["encounters"]) == encounter_count
    for _ in range(2):
        send_command(server, route, "earn", amount=5, reason="Bounty", id="once", based_on=version)
    assert server.api.post(f"{route}/commands/undo", json={"based_on": version}).status_code == 409
    assert server.api.get(route).json()["credits"] == 90_005
    assert "Bounty,5,90005" in server.api.get(f"{route}/ledger").text


def test_a_served_file_is_followed_and_so_is_a_fight_deployed_beside_it(start_server, tmp_path):
    with Campaign.new("swn", tmp_path / "ours.wreckamp") as campaign:
        campaign.add("Halberd")
        server = start_server("-c", str(campaign.path))
        route = f"/api/campaigns/{campaign.id}"
        assert f"/campaign/{campaign.id}?" in server.link
        seat = server.api.post(f"{route}/seats", json={"unit": "Halberd"}).json()
        campaign.deploy().close()
        player = server.create_client(seat["secret"])
        wait_until(lambda: player.get("/api/status").status_code == 200)
        with Encounter.open(tmp_path / "fight-1.wreck") as encounter:
            encounter.do("rename", target="Halberd", name="Glaive")
        server.stop()
        server = start_server("-c", str(campaign.path))
        player = server.create_client(seat["secret"])
        wait_until(lambda: player.get("/api/status").json().get("you") == "Glaive")
        send_command(server, route, "debrief")
        assert list(campaign.status().units) == ["Glaive"]
        campaign.path.rename(tmp_path / "moved")
        response = player.get("/api/campaign")
        assert response.status_code == 404 and "ours" not in response.text
