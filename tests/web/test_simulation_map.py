"""The heat map and the replays on the simulator's page."""

from playwright.sync_api import expect
from support.browser import click_button
from support.map_fights import create_demo_fight

from wreckoner import analysis
from wreckoner.analysis.reports import format_percent


def test_the_page_shows_where_units_fall_and_opens_a_replay(
    start_server, open_page, check_accessibility, tmp_path
):
    with create_demo_fight("swn", path := tmp_path / "demo.wreck") as encounter:
        options = {"seed": 7, "behavior": {"Raiders": "advance"}}
        expected = analysis.simulate(encounter, fights=30, workers=1, **options)
        fight = expected.notable["closest"]
        expected_log = analysis.replay(encounter, fight.number, **options).log()
    server = start_server("-e", str(path))
    page = open_page(server.get_link(f"/lab/{server.id}"))
    for name, text in (("Fights", "30"), ("Seed", "7")):
        page.get_by_label(name, exact=True).filter(visible=True).fill(text)
    page.get_by_label("Raiders", exact=True).select_option("advance")
    click_button(page, "Fight it out")
    expect(page.locator(".outcome")).to_have_attribute("data-state", "done", timeout=60_000)
    expect(page.locator(".scores b")).to_have_text([format_percent(rate) for rate in expected.wins.values()])
    cells = page.locator(".heat-layers path[class^=side-]")
    expect(cells).to_have_count(len({name for falls in expected.falls.values() for name in falls}))
    page.locator(".heat").get_by_role("button", name="Raiders").click()
    expect(cells).to_have_count(len(expected.falls["Raiders"]))
    check_accessibility(page)

    with page.context.expect_page() as new_tab:
        click_button(page, "Read the log: The closest fight")
    expect(new_tab.value.locator("body")).to_contain_text(expected_log[-1].lines[-1].text, timeout=30_000)
