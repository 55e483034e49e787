"""Browser tests of the Campaign page, its start page entry points, and a concurrent player page."""

from playwright.sync_api import expect
from support.browser import (
    DOUBLE_CLICK_MS,
    HTML_INJECTION_TEXT,
    assert_no_injected_html,
    download_file,
    get_notification,
    upload_files,
    wait_for_page,
)
from support.browser import click_button_after_delay as click_button

from wreckoner import Encounter


def submit_dialog(page, preview_text):
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".command-preview").first).to_contain_text(preview_text)
    page.wait_for_timeout(DOUBLE_CLICK_MS)
    dialog.locator(".form-end button").click()
    expect(dialog).to_have_count(0)


def test_a_new_campaign_completes_a_fight_and_its_repairs(start_server, open_page, check_accessibility):
    server = start_server()
    page = open_page(server.get_link("/"))
    click_button(page, "New campaign of swn")
    page.get_by_label("Name").fill(HTML_INJECTION_TEXT)
    page.get_by_label("Starting credits").fill("900,000")
    click_button(page, "Start")
    wait_for_page(page, "/campaign/*")
    click_button(page, "Add units")
    page.get_by_label("Halberd", exact=True).check()
    submit_dialog(page, "Halberd")
    page.get_by_role("link", name="Players").click()
    click_button(page, "Give Halberd a link")
    phone = open_page(page.get_by_label("Link", exact=True).input_value(), width=360, height=740)
    expect(phone.get_by_text("900,000 credits")).to_be_visible()

    page.get_by_role("link", name="Campaign").click()
    click_button(page, "Deploy")
    page.get_by_label("Name", exact=True).fill("Secret ambush")
    submit_dialog(page, "Deployed Halberd to secret-ambush")
    wait_for_page(page, "/hangar/*")
    click_button(page, "Add to Enemies: Raider")
    expect(phone.get_by_text("Raider").first).to_be_visible()
    with Encounter.open(next(server.data_directory.glob("encounters/*.wreck"))) as encounter:
        encounter.do("set", target="Halberd", values={"hp": "-=9"})
        encounter.do("withdraw", target="Raider", surrendered=True)
    page.get_by_role("link", name="To the fight").click()
    page.get_by_role("link", name="Debrief").click()
    page.get_by_role("group", name="Salvage").get_by_label("Raider").check()
    submit_dialog(page, "Raider is salvaged")
    expect(page.get_by_role("listitem", name="Raider")).to_be_visible()
    expect(phone.get_by_text("Between fights")).to_be_visible()

    click_button(page, "Repair: Halberd")
    submit_dialog(page, "credits")
    expect(phone.get_by_role("region", name="Repairs")).to_contain_text("Ready in")
    check_accessibility(page)
    check_accessibility(phone)
    click_button(page, "Advance until the work is done")
    expect(phone.get_by_role("region", name="Repairs")).to_contain_text("No damage")
    assert b"Halberd" in download_file(page, "Download the ledger as CSV")[1]
    click_button(page, "Undo")
    expect(phone.get_by_role("region", name="Repairs")).to_contain_text("Ready in")
    for screen in (page, phone):
        assert_no_injected_html(screen)
    assert "ambush" not in phone.content()


def test_an_encounter_is_adopted_and_its_campaign_is_restored_from_the_trash(start_server, open_page):
    server = start_server("--demo")
    server.send_command("rule", values={"swn.armor": "always"})
    (summary,) = server.api.get("/api/encounters").json()["encounters"]
    page = open_page(server.get_link("/"))
    click_button(page, f"Continue {summary['name']} as a campaign")
    click_button(page, "Start")
    wait_for_page(page, "/campaign/*")
    campaign_url = page.url
    expect(page.get_by_role("listitem", name="Halberd")).to_be_visible()
    upload_files(page, vesper_yaml=b"{name: Vesper, class: light, hp: 40, ac: 5, armor: 3}")
    submit_dialog(page, "Added Vesper")
    expect(page.get_by_role("listitem", name="Vesper")).to_contain_text("40/40")
    page.get_by_role("link", name="House rules").click()
    click_button(page, "Rulings")
    expect(page.get_by_role("button", name="always")).to_have_attribute("aria-pressed", "true")

    page.get_by_role("link", name="Wreckoner").click()
    page.wait_for_function("() => window.did_handshake")
    name, contents = download_file(page, "Download Our campaign")
    assert name == "Our-campaign.wreckamp"
    click_button(page, "Delete Our campaign")
    click_button(page, "Delete")
    expect(get_notification(page)).to_contain_text("in the trash")
    upload_files(page, backup_wreckamp=contents)
    page.get_by_role("link", name="Our campaign", exact=True).click()
    page.wait_for_url(campaign_url)
