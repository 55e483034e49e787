"""Tests of the share page."""

import json
import re

from msgspec.structs import replace
from playwright.sync_api import expect
from support.browser import (
    HTML_INJECTION_TEXT,
    assert_no_injected_html,
    click_button,
    create_demo_encounter,
    download_file,
    get_button,
)

from wreckoner.encounter import Encounter
from wreckoner.engine.resources import load_samples
from wreckoner.formats import logs
from wreckoner.formats.roster_export import write_encounter_roster

# What a browser offers a page that came over plain HTTP from another computer.
DISABLE_CLIPBOARD_SCRIPT = "Object.defineProperty(navigator, 'clipboard', {value: undefined})"
ADD_TEXTAREA_SCRIPT = "document.body.insertAdjacentHTML('beforeend', '<textarea id=pasted></textarea>')"


def read_pasted_text(page):
    page.evaluate(ADD_TEXTAREA_SCRIPT)
    page.locator("#pasted").press("ControlOrMeta+v")
    text = page.locator("#pasted").input_value()
    page.evaluate("document.getElementById('pasted').remove()")
    return text


def test_the_share_page_copies_the_log_and_exports_pages_and_files(
    start_server, open_page, check_accessibility, tmp_path
):
    with create_demo_encounter("swn", path := tmp_path / "Ore dock.wreck") as encounter:
        encounter.add(
            replace(load_samples(encounter.game)["Anvil"], name=HTML_INJECTION_TEXT), side="Raiders"
        )
        encounter.add("Seer", side="Raiders", hidden=True)
        encounter.do("wait", time="1 round")
        for _ in range(14):
            encounter.attack("Wasp", HTML_INJECTION_TEXT, force=True)
        messages = logs.discord_messages(encounter.log())
        roster = write_encounter_roster(encounter, "csv")
    server = start_server("-e", str(path))
    page = open_page(server.get_link(f"/share/{server.id}"))
    page.evaluate(DISABLE_CLIPBOARD_SCRIPT)
    expect(page.locator(".log-chunk pre")).to_contain_text(HTML_INJECTION_TEXT)
    assert "Seer" not in page.content()
    sheets_url = f"/share/{server.id}/sheets"
    assert re.findall("<h1>(.*)</h1>", server.api.get(sheets_url).text) == ["Halberd", "Wasp"]
    assert "Seer" not in server.api.get(f"{sheets_url}?side=Raiders").text
    assert "Seer" in server.api.get(f"{sheets_url}?view=gm").text

    click_button(page, "GM's view")
    expect(page.locator(".log-chunk pre")).to_contain_text("Seer")
    expect(page.locator(".log-chunk pre")).to_contain_text(HTML_INJECTION_TEXT)
    assert_no_injected_html(page)

    click_button(page, "Discord")
    assert len(messages) > 1
    expect(get_button(page, "Copy")).to_have_count(len(messages))
    get_button(page, "Copy").nth(1).click()
    expect(get_button(page, "Copied")).to_have_count(1)
    assert read_pasted_text(page) == messages[1]
    check_accessibility(page)

    click_button(page, "Markdown")
    click_button(page, "Players' view")
    page.get_by_label("Round", exact=True).fill("1")
    expect(page.locator(".log-chunk pre")).to_have_count(1)
    expect(page.locator(".log-chunk pre")).not_to_contain_text("attacks")
    expect(page.locator(".log-chunk pre")).not_to_contain_text("Seer")
    name, data = download_file(page, "Download")
    assert (name, data.decode()) == ("Ore-dock-players-log.md", page.locator(".log-chunk pre").text_content())

    assert download_file(page, "Roster as csv")[1] == roster
    assert HTML_INJECTION_TEXT in json.loads(download_file(page, "Encounter as JSON")[1])["units"]
    (copy := tmp_path / "copy.wreck").write_bytes(download_file(page, "Encounter as a .wreck file")[1])
    with Encounter.open(copy) as backup:
        assert logs.discord_messages(backup.log()) == messages

    page.get_by_label("Whose record sheets").select_option(label=HTML_INJECTION_TEXT)
    link = page.get_by_role("link", name="Record sheets")
    expect(page.locator("a[href*='unit=']")).to_be_visible()
    with page.expect_popup() as popup:
        link.click()
    expect(popup.value.locator("body")).to_contain_text(HTML_INJECTION_TEXT)
    expect(popup.value.locator(".diagram")).to_have_count(1)
    assert_no_injected_html(popup.value)
    assert "Critical hit" in server.api.get(f"/share/{server.id}/screen").text
    assert server.api.get(f"/share/{server.id}/sheets?unit=nobody").status_code == 404
    assert server.create_client().get(f"/share/{server.id}/sheets").status_code == 401
