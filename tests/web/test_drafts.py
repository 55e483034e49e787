"""Unsaved house rules and sheets outlast the page and the server."""

from playwright.sync_api import expect
from support.browser import click_button, get_button

from wreckoner.encounter import Encounter
from wreckoner.service.draft_repository import DraftRepository


def test_an_unreadable_draft_is_skipped(tmp_path):
    drafts = DraftRepository(tmp_path, "numbers", list[int])
    drafts.save_draft("a", [1])
    (tmp_path / "drafts" / "numbers" / "b.json").write_bytes(b"[1,")
    assert drafts.load_drafts() == {"a": [1]}


def test_house_rules_survive_a_restart_until_they_are_discarded(start_server, open_page, tmp_path):
    Encounter.new("swn", path := tmp_path / "duel.wreck").close()
    first_server = start_server("-e", str(path))
    page = open_page(first_server.get_link(f"/house/{first_server.id}"))
    click_button(page, "YAML")
    page.get_by_label("House rules as YAML").fill("tables: {unfinished")
    expect(page.get_by_text("Unsaved draft")).to_be_visible()
    first_server.stop()

    second_server = start_server("-e", str(path))
    page = open_page(second_server.get_link(f"/house/{second_server.id}"))
    expect(page.get_by_label("House rules as YAML")).to_have_value("tables: {unfinished")
    click_button(page, "Discard")
    expect(page.get_by_text("Unsaved draft")).to_be_hidden()
    page.reload()
    expect(page.get_by_text("in force", exact=True)).to_be_visible()


def test_an_inherited_row_that_is_only_opened_stores_no_draft(start_server, open_page):
    server = start_server("--demo", "--rules", "swn")
    page = open_page(server.get_link(f"/house/{server.id}"))
    page.locator("[data-action=override-row]").first.click()
    expect(page.locator(".row-form")).to_be_visible()
    assert not list(server.data_directory.glob("drafts/*/*"))


def test_an_incomplete_sheet_survives_a_reload_until_discarded(start_server, open_page, check_accessibility):
    server = start_server("--demo", "--rules", "swn")
    link = server.get_link(f"/hangar/{server.id}")
    page = open_page(link)
    click_button(page, "Build a machine")
    page.get_by_label("Name").first.fill("Prototype")
    page.get_by_label("Base HP").fill("lots")
    expect(page.locator(".verdict")).to_contain_text("lots")

    page = open_page(link)
    expect(page.get_by_label("Base HP")).to_have_value("lots")
    expect(page.get_by_text("Unsaved draft")).to_be_visible()
    click_button(page, "Finish later")
    expect(get_button(page, "Continue")).to_be_visible()

    page = open_page(link)
    expect(page.get_by_role("group", name="Draft of Prototype")).to_be_visible()
    check_accessibility(page)
    click_button(page, "Continue")
    expect(page.get_by_label("Base HP")).to_have_value("lots")
    click_button(page, "Cancel")
    click_button(page, "Drop them")
    expect(get_button(page, "Build a machine")).to_be_visible()
    assert not list(server.data_directory.glob("drafts/*/*"))
