"""Tests that pages, the API and event streams detect a replaced, deleted or restored encounter file."""

import json

from playwright.sync_api import expect
from support.browser import click_button, create_demo_encounter

from wreckoner import Encounter
from wreckoner.service.errors import ENCOUNTER_GONE_MESSAGE


def read_event(lines, name):
    """Return the data of the next server-sent event called `name`."""
    next(line for line in lines if line == f"event: {name}")
    return json.loads(next(lines).removeprefix("data: "))


def test_the_api_and_streams_track_file_replacement_deletion_and_restoration(start_server, tmp_path):
    create_demo_encounter("swn", path := tmp_path / "fight.wreck").close()
    backup = path.read_bytes()
    server = start_server("-e", str(path))
    stale_version = server.send_command("next")["version"]
    with (
        server.create_client(server.create_seat("Wasp")["secret"]) as player,
        player.stream("GET", "/api/events") as player_stream,
        server.api.stream("GET", "/api/events") as gm_stream,
    ):
        streams = [player_stream.iter_lines(), gm_stream.iter_lines()]
        assert [read_event(lines, "status")["turn"] for lines in streams] == ["Wasp"] * 2
        path.write_bytes(backup)
        assert [read_event(lines, "status")["turn"] for lines in streams] == ["Halberd"] * 2

        path.unlink()
        expected = {"error": ENCOUNTER_GONE_MESSAGE, "code": "encounter_gone", "parameters": {}}
        assert read_event(streams[0], "error") == expected
        assert str(path) in read_event(streams[1], "error")["error"]
        responses = [player.get(f"/api/{route}") for route in ("status", "log", "events")]
        responses += [player.post(f"/api/{route}") for route in ("commands/next", "odds/attack")]
        assert [(response.status_code, response.json()) for response in responses] == [(404, expected)] * 5

        path.write_bytes(backup)
        assert [read_event(lines, "status")["turn"] for lines in streams] == ["Halberd"] * 2
    server.send_command("next", based_on=server.get_status()["version"])
    assert server.api.post("/api/commands/next", json={"based_on": stale_version}).status_code == 409


def test_the_player_page_detects_a_deletion_and_recovers_after_a_restore(
    start_server, open_page, check_accessibility
):
    server = start_server("--demo")
    name = server.api.get("/api/encounters").json()["encounters"][0]["name"]
    phone = open_page(server.create_seat("Halberd")["link"], width=360, height=740)
    expect(phone.locator("h1").first).to_have_text("Your turn")
    start_page = open_page(server.get_link("/"))
    click_button(start_page, f"Delete {name}")
    click_button(start_page, "Delete")
    expect(phone.locator("main")).to_contain_text(ENCOUNTER_GONE_MESSAGE)
    assert server.api.get("/api/encounters").json() == {"current": None, "encounters": []}

    start_page.get_by_text("Trash (1)").click()
    check_accessibility(start_page)
    click_button(start_page, f"Restore {name}")
    expect(start_page.get_by_role("link", name=name, exact=True)).to_be_visible()
    expect(phone.locator("h1").first).to_have_text("Your turn", timeout=15_000)
    server.send_command("rename", target="Halberd", name="Pike")
    expect(phone).to_have_title("Pike · Wreckoner")


def test_the_gm_page_detects_file_deletion_restoration_and_replacement(start_server, open_page, tmp_path):
    create_demo_encounter("swn", path := tmp_path / "fight.wreck").close()
    backup = path.read_bytes()
    server = start_server("-e", str(path))
    server.send_command("rename", target="Wasp", name="Hornet")
    page = open_page(server.link)
    roster = page.locator(".roster-rows").first
    expect(roster).to_contain_text("Hornet")
    path.unlink()
    notification = page.get_by_text("has been deleted or cannot be read")
    expect(notification).to_be_visible()
    path.write_bytes(backup)
    expect(roster).to_contain_text("Wasp")
    expect(notification).to_have_count(0)

    with Encounter.new("swn") as other:
        other.add("Anvil", name="Newcomer")
        path.write_bytes(other.to_bytes())
        page.wait_for_url(f"**/fight/{other.id}")
    expect(roster).to_contain_text("Newcomer")
