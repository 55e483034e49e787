"""Tests of the start page."""

from playwright.sync_api import expect
from support.browser import (
    HTML_INJECTION_TEXT,
    assert_no_injected_html,
    click_button,
    click_button_after_delay,
    create_demo_encounter,
    download_file,
    get_notification,
    upload_files,
    wait_for_page,
)

from wreckoner import rules


def test_each_demo_is_one_click_and_a_new_encounter_keeps_its_rulings(
    start_server, open_page, check_accessibility
):
    server = start_server()
    page = open_page(server.get_link("/"))
    click_button(page, "New encounter of swn")
    expect(page.get_by_role("dialog")).to_contain_text(rules.load_game("swn").rulings[0].reason)
    page.get_by_label("Name").fill("Friday")
    click_button(page, "always")
    page.get_by_label("cargo loss, from 0 to 100").fill("140")
    click_button(page, "Start")
    expect(get_notification(page)).to_contain_text("too high")
    expect(page.get_by_label("Name")).to_have_value("Friday")
    check_accessibility(page)
    page.get_by_label("cargo loss, from 0 to 100").fill("40")
    click_button_after_delay(page, "Start")
    wait_for_page(page, "/hangar/*")
    with server.open_encounter() as saved_encounter:
        assert saved_encounter.status().rulings == {
            **{ruling.id: ruling.default for ruling in saved_encounter.game.rulings},
            "swn.armor": "always",
            "swn.cargo-loss": "40",
        }

    for game_id in rules.list_game_ids():
        page.goto(server.get_link("/"))
        wait_for_page(page, "/")
        click_button(page, f"Play the demo of {game_id}")
        wait_for_page(page, "/fight/*")
        expect(page.locator("body")).to_contain_text(rules.load_game(game_id).demo_units[0].sample)


def test_encounters_upload_and_download_and_deletion_requires_confirmation(
    start_server, open_page, check_accessibility
):
    server = start_server()
    with create_demo_encounter("ddp") as encounter:
        encounter_bytes = encounter.to_bytes()
    (server.data_directory / "encounters").mkdir(parents=True, exist_ok=True)
    (server.data_directory / "encounters" / "cut.wreck").write_bytes(encounter_bytes[:5000])
    page = open_page(server.get_link("/"))
    expect(page.locator(".is-unreadable")).to_contain_text("damaged or cut short")

    upload_files(page, Raid_wreck=encounter_bytes, notes_txt=b"not an encounter at all")
    expect(get_notification(page)).to_contain_text("Added Raid.")
    expect(get_notification(page)).to_contain_text("notes.txt is not a Wreckoner encounter")
    check_accessibility(page)

    click_button(page, "Rename Raid")
    page.get_by_label("Name", exact=True).fill(HTML_INJECTION_TEXT)
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name=HTML_INJECTION_TEXT, exact=True)).to_be_visible()
    assert_no_injected_html(page)
    name, data = download_file(page, f"Download {HTML_INJECTION_TEXT}")
    assert (name, data) == ("img-src-x-onerror-alert-1.wreck", encounter_bytes)

    click_button(page, f"Delete {HTML_INJECTION_TEXT}")
    click_button(page, "Keep it")
    click_button(page, "Delete cut")
    click_button(page, "Delete")
    expect(get_notification(page)).to_contain_text("cut is in the trash")
    expect(page.locator(".stack > .saves > li")).to_have_count(1)
    expect(page.locator(".trash h3")).to_have_text(["cut"])
    assert [path.name for path in server.data_directory.glob("trash/*")] == ["cut.wreck"]

    page.goto(server.get_link("/hangar/nothing"))
    expect(page.locator(".page")).to_contain_text("There is no such encounter")
