"""Tests of the simulation page."""

import time
from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from support.browser import (
    HTML_INJECTION_TEXT,
    assert_no_injected_html,
    click_button,
    click_button_after_delay,
    create_demo_encounter,
    disconnect_socket,
    download_file,
    get_notification,
)

from wreckoner import analysis
from wreckoner.analysis.reports import build_report_rows, format_percent
from wreckoner.encounter import Encounter
from wreckoner.engine.resources import load_samples
from wreckoner.formats.csv_export import write_csv


def get_input(page, name):
    return page.get_by_label(name, exact=True).filter(visible=True)


def expect_state(page, expected):
    expect(page.locator(".outcome")).to_have_attribute("data-state", expected, timeout=60_000)


def test_the_page_matches_library_results_and_escapes_names(
    start_server, open_page, check_accessibility, tmp_path
):
    with Encounter.new("swn", path := tmp_path / "duel.wreck") as encounter:
        encounter.add(replace(load_samples(encounter.game)["Halberd"], name=HTML_INJECTION_TEXT))
        server = start_server("-e", str(path))
        page = open_page(server.get_link(f"/lab/{server.id}"))
        get_input(page, "Fights").fill("2500")
        get_input(page, "Seed").fill("7")
        click_button(page, "Fight it out")
        expect(get_notification(page)).to_contain_text("a fight takes two sides")
        assert "--" not in get_notification(page).text_content()
        with disconnect_socket(page):  # as on a busy computer; the seed must outlast it
            encounter.add("Raider", side="Raiders", count=2)
            expected = analysis.simulate(encounter, fights=2500, seed=7, workers=1)

        click_button_after_delay(page, "Fight it out")
        expect_state(page, "done")
        expect(page.locator(".assumptions")).to_contain_text("Seed 7 repeats")
        expect(page.locator(".scores b")).to_have_text(
            [format_percent(win_rate) for win_rate in expected.wins.values()]
        )
        expect(page.locator(".assumptions")).to_contain_text(expected.assumptions[0])
        assert download_file(page, "Download CSV")[1] == write_csv(build_report_rows(expected))
        page.locator(".nicegui-echart").first.hover()
        expect(page.locator(".nicegui-echart").first).to_contain_text(HTML_INJECTION_TEXT)
        assert_no_injected_html(page)
        check_accessibility(page)
        encounter.hit("Raider 1", 1)
        expect_state(page, "stale")

    click_button(page, "Compare")
    click_button(page, "Sheet field")
    get_input(page, "Field").fill("Raider.armor")
    get_input(page, "Values").fill("0..20..10")
    get_input(page, "Fights").fill("200")
    page.locator("[data-action=run]").click()
    expect_state(page, "done")
    expect(page.locator(".result-table tbody th")).to_have_text(["0", "10", "20"])
    page.locator(".nicegui-echart").hover()
    expect(page.locator(".nicegui-echart")).to_contain_text(HTML_INJECTION_TEXT)
    assert_no_injected_html(page)

    click_button(page, "How many?")
    get_input(page, "Enemy").select_option("Raider")
    get_input(page, "Fights").fill("200")
    click_button(page, "Work it out")
    expect(page.locator(".result-table")).to_contain_text("nearest")
    expect(page.locator(".outcome")).to_contain_text("× Raider")
    check_accessibility(page)


def list_worker_pids(pid):
    """Return the PIDs of the process's worker subprocesses (Linux only)."""
    children = [c for path in Path(f"/proc/{pid}/task").glob("*/children") for c in path.read_text().split()]
    return [c for c in children if b"popen_loky" in Path(f"/proc/{c}/cmdline").read_bytes()]


@pytest.mark.skipif(
    not Path("/proc/thread-self/children").exists(), reason="It counts processes through /proc."
)
def test_a_long_simulation_does_not_block_play_and_stops_on_cancel_or_page_close(start_server, open_page):
    server = start_server("--demo", "--rules", "d20")
    page = open_page(server.get_link(f"/lab/{server.id}"))
    get_input(page, "Fights").fill("1000000000")
    click_button(page, "Fight it out")
    expect_state(page, "running")
    assert list_worker_pids(server.process.pid)
    assert server.api.get("/api/status").json()["round"] == 1
    click_button(page, "Cancel")
    expect_state(page, "stopped")
    expect(page.locator(".result-table tbody tr")).to_have_count(5)
    assert not list_worker_pids(server.process.pid)

    click_button_after_delay(page, "Fight it out")
    expect_state(page, "running")
    page.close()
    deadline = time.monotonic() + 30
    while list_worker_pids(server.process.pid):
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_the_calculators_start_from_an_example_and_take_real_dice(
    start_server, open_page, check_accessibility, tmp_path
):
    create_demo_encounter("ddp", path := tmp_path / "crash.wreck").close()
    server = start_server("-e", str(path))
    page = open_page(server.get_link(f"/lab/{server.id}"))
    click_button(page, "Calculators")
    for name in (
        page.get_by_role("group", name="Calculator", exact=True).get_by_role("button").all_inner_texts()
    ):
        click_button(page, name)
        expect(page.locator(".answer")).to_have_count(0)
        click_button(page, "Work it out")
        expect(page.locator(".answer .tree")).to_be_visible()
    check_accessibility(page)
    click_button(page, "Drop · ddp")
    get_input(page, "Real dice").fill("99999")
    click_button(page, "Work it out")
    expect(get_notification(page)).to_contain_text("99")
    expect(get_input(page, "Real dice")).to_have_value("99999")


def test_a_sides_color_is_independent_of_turn_order(start_server, open_page, tmp_path):
    with create_demo_encounter("swn", path := tmp_path / "fight.wreck") as encounter:
        encounter.do("initiative", scores={"Raider 1": 100})
    server = start_server("-e", str(path))
    page = open_page(server.get_link(f"/fight/{server.id}"))
    color_script = "node => getComputedStyle(node).getPropertyValue('--side')"
    fight_page_color = page.locator(".unit-side", has_text="Wardens").first.evaluate(color_script)
    page.goto(f"{server.url}/lab/{server.id}")
    assert page.locator(".lineup-side", has_text="Wardens").evaluate(color_script) == fight_page_color != ""
