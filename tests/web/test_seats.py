"""Tests of the Players page, and of the GM's pages in a mobile viewport."""

from playwright.sync_api import expect
from support.browser import click_button, create_demo_encounter

from wreckoner import Encounter
from wreckoner.service.application import Application


def test_a_sides_links_are_created_together_and_transfer_to_the_next_encounter(
    start_server, open_page, check_accessibility
):
    server = start_server("--demo")
    gm_page = open_page(server.get_link(f"/seats/{server.id}"))
    click_button(gm_page, "Give all of Wardens their links")
    expect(gm_page.locator(".seat h2")).to_have_text(["Halberd", "Wasp"])
    seat = server.create_seat("Wasp")
    server.create_seat()
    phone = open_page(seat["link"], width=360, height=740)

    next_encounter = Encounter.new("swn")
    with server.open_encounter() as previous:
        next_encounter.bring(previous, ["Wasp"])
    next_encounter.add("Anvil", side="Raiders")
    expected_units = next_encounter.status().units
    next_session = Application(server.data_directory).encounters.save_file("Next", next_encounter)
    gm_page.goto(f"{server.url}/seats/{next_session.id}")
    gm_page.wait_for_function("() => window.did_handshake")
    expect(gm_page.locator(".notice.info b")).to_have_text(["Wasp", "Spectator"])
    check_accessibility(gm_page)
    with server.create_client(seat["secret"]) as api, api.stream("GET", "/api/events") as stream:
        click_button(gm_page, "Move them here")
        stream.read()  # The stream ends, because its seat has left that encounter.
        assert list(api.get("/api/status").json()["units"]) == list(expected_units)
    expect(phone.get_by_role("button", name="Attack Anvil")).to_be_visible()
    expect(gm_page.locator(".seat h2")).to_have_text(["Wasp", "Spectator"])
    expect(gm_page.locator(".notice.info")).to_have_count(0)


def test_the_gms_pages_fit_a_phone(start_server, open_page, tmp_path):
    create_demo_encounter("ddp", path := tmp_path / "fight.wreck").close()
    server = start_server("-e", str(path))
    page = open_page(server.link, width=360, height=740)
    selectors = {
        "fight": ".roster-rows",
        "house": ".table-editor h2",
        "seats": "th[scope=row]",
        "share": ".print-preview",
    }
    for section, selector in selectors.items():
        page.goto(f"{server.url}/{section}/{server.id}")
        expect(page.locator(selector).first).to_be_visible()
        box = page.locator(selector).first.bounding_box()
        assert box["x"] >= 0 and box["width"] > 100, section
        assert page.evaluate("document.documentElement.scrollWidth") == 360, section


def test_a_spectator_link_transfers_individually_and_its_page_updates(start_server, open_page):
    server = start_server("--demo")
    seat = server.create_seat()
    spectator_page = open_page(seat["link"])
    next_session = Application(server.data_directory).encounters.get_or_create_demo("d20")
    gm_page = open_page(server.get_link(f"/seats/{next_session.id}"))
    expect(gm_page.get_by_label("Link to move")).to_contain_text("Spectator, in ")
    click_button(gm_page, "Move link here")
    expect(spectator_page.get_by_label("Turn order")).to_contain_text("Bastion")
    assert server.api.post(f"/api/seats/{seat['id']}/move?encounter={server.id}").status_code == 200
    expect(spectator_page.get_by_label("Turn order")).to_contain_text("Halberd")


def test_the_real_dice_checkbox_resets_after_a_refusal(start_server, open_page):
    server = start_server("--demo")
    server.create_seat("Halberd")
    server.send_command("attack", attacker="Wasp", target="Raider 1", ask="all")
    gm_page = open_page(server.get_link(f"/seats/{server.id}"))
    checkbox = gm_page.get_by_label("Rolls all its own dice")
    checkbox.click()
    expect(gm_page.locator(".notice.bad")).to_be_visible()
    expect(checkbox).not_to_be_checked()
