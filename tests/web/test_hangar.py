"""Tests of the hangar page and the GM's sheet repository."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from support.browser import (
    HTML_INJECTION_TEXT,
    assert_no_injected_html,
    click_button,
    click_button_after_delay,
    create_demo_encounter,
    download_file,
    get_button,
    get_notification,
    upload_files,
)

from wreckoner import rules
from wreckoner.encounter import Encounter
from wreckoner.engine.resources import load_samples
from wreckoner.errors import Refusal
from wreckoner.formats.sheets import load_sheets, read_sheets
from wreckoner.service.sheet_repository import MAX_SHEET_COUNT, SheetRepository


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_saved_sheets_round_trip_through_the_repository_and_as_a_roster(tmp_path, game_id):
    samples = load_samples(rules.load_game(game_id))
    SheetRepository(tmp_path, rules.load_game(game_id)).save_sheets(list(samples.values()))
    repository = SheetRepository(tmp_path, rules.load_game(game_id))
    assert repository.load_sheets() == samples
    assert {sheet.name: sheet for sheet in load_sheets(repository.path)} == samples


def test_the_repository_keeps_its_data_on_a_conflict_overflow_or_corrupt_file(tmp_path):
    repository, wasp = (
        SheetRepository(tmp_path, rules.load_game("swn")),
        load_samples(rules.load_game("swn"))["Wasp"],
    )
    other = replace(wasp, name="WASP", armor=1)
    repository.save_sheets([wasp, wasp])
    sheets_by_message = {
        "already has 'Wasp'": [replace(wasp, name="Fine"), other],
        "Two different sheets": [replace(wasp, name="Twin"), replace(other, name="twin")],
        "holds 1,000": [replace(wasp, name=f"No. {n}") for n in range(MAX_SHEET_COUNT)],
    }
    for message, sheets in sheets_by_message.items():
        with pytest.raises(Refusal, match=message):
            repository.save_sheets(sheets)
        assert repository.load_sheets() == {"Wasp": wasp}
    repository.save_sheets([other], replacing=["Wasp"])
    assert repository.load_sheets() == {"WASP": other}

    repository.path.write_bytes(corrupt_data := repository.path.read_bytes()[:-9])
    with pytest.raises(Refusal, match="cannot be read"):
        repository.save_sheets([wasp])
    assert repository.path.read_bytes() == corrupt_data


def test_a_mech_is_built_within_the_limits_added_in_copies_and_edited(
    start_server, open_page, check_accessibility
):
    server = start_server("--demo", "--rules", "swn")
    page = open_page(server.get_link(f"/hangar/{server.id}"))
    page.get_by_label("Side", exact=True).fill("Ambush")
    page.get_by_label("Copies").fill("3")
    page.get_by_label("Hidden from the players").check()

    click_button(page, "Build a machine")
    expect(page.locator(".verdict")).to_have_text("Still needed: Name, Class, AC.")
    page.get_by_label("Name").first.fill(HTML_INJECTION_TEXT)
    page.keyboard.press("Tab")
    expect(page.get_by_label("Class")).to_be_focused()
    page.get_by_label("Class").select_option("suit")
    page.get_by_label("Base HP").fill("21")
    page.get_by_role("textbox", name="AC", exact=True).fill("4")
    expect(page.locator(".workshop .gauge").first).to_contain_text("42/42")
    click_button(page, "Add to Equipment")
    page.get_by_role("group", name="Equipment 1").get_by_label("Name").fill("anvil")
    page.get_by_label("Encumbrance").fill("6")
    expect(page.locator(".verdict")).to_contain_text("a suit mech holds 5")
    click_button(page, "Save")
    expect(get_notification(page)).to_contain_text("a suit mech holds 5")
    check_accessibility(page)
    page.get_by_label("Encumbrance").fill("5")
    click_button(page, "Save and add 3 hidden to Ambush")
    expect(get_notification(page)).to_contain_text(f"Added 3 units: {HTML_INJECTION_TEXT} 1")
    assert_no_injected_html(page)
    check_accessibility(page)
    with server.open_encounter() as encounter:
        added_units = [
            (u.name, u.hidden, u.hp) for u in encounter.status().units.values() if u.side == "Ambush"
        ]
    assert added_units == [(f"{HTML_INJECTION_TEXT} {n}", True, 42) for n in (1, 2, 3)]

    click_button(page, f"Edit {HTML_INJECTION_TEXT}")
    page.get_by_label("Name").first.fill("Moth")
    click_button(page, "Save")
    expect(get_notification(page)).to_contain_text("Moth is in your hangar")
    repository = SheetRepository(server.data_directory, rules.load_game("swn"))
    assert list(repository.load_sheets()) == ["Moth"]
    assert read_sheets(*download_file(page, "Download Moth")) == list(repository.load_sheets().values())

    page.get_by_label("Copies").fill("0")
    click_button(page, "Add 0 hidden to Ambush: Moth")
    expect(get_notification(page)).to_contain_text("too low")
    click_button(page, "Delete Moth")
    click_button(page, "Delete")
    expect(get_button(page, "Edit Moth")).to_have_count(0)
    assert repository.load_sheets() == {}


def test_an_import_reports_all_errors_and_ignored_fields(start_server, open_page, check_accessibility):
    server = start_server("--demo", "--rules", "d20")
    page = open_page(server.get_link(f"/hangar/{server.id}"))
    upload_files(page, good_csv=b"name,hp\nFine,9\n", bad_csv=b"name,hp,armour\nOne,lots,2\nTwo,5,-1\n")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text(
        ["row 2, column B", "row 3, column C"]
    )
    page.keyboard.press("Escape")

    upload_files(page, lance_csv="Name;HP;Paint\nMöwe;30;red\nTern;20;blue\n".encode("cp1252"))
    expect(page.get_by_role("dialog")).to_contain_text("Paint")
    check_accessibility(page)
    click_button(page, "Save in my hangar")
    expect(get_button(page, "Edit Möwe")).to_be_visible()
    assert list(SheetRepository(server.data_directory, rules.load_game("d20")).load_sheets()) == [
        "Möwe",
        "Tern",
    ]

    upload_files(page, mine_xlsx=download_file(page, "Roster template as xlsx")[1])
    page.get_by_role("dialog").get_by_role("button", name="Add to").click()
    expect(get_notification(page)).to_contain_text("Added 2 units")


def test_the_import_preview_remaps_a_column_and_places_each_selected_unit(
    start_server, open_page, check_accessibility, tmp_path
):
    Encounter.new("d20", path := tmp_path / "next.wreck").close()
    server = start_server("-e", str(path))
    page = open_page(server.get_link(f"/hangar/{server.id}"))
    rows = "Alpha,Players,1,,12/60,18,7\nGrunt,Enemy,2,,20,12,3\nSniper,Enemy,1,yes,20,14,1\nSpare,,1,,9,9,0"
    upload_files(page, lance_csv=f"Name,Side,Qty,Hidden,HP,AC,Shell\n{rows}".encode())
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("'Shell' holds figures")
    dialog.get_by_label("Shell").select_option("armor")
    dialog.get_by_label("Side of Grunt").fill("Militia")
    dialog.get_by_role("checkbox", name="Spare", exact=True).uncheck()
    check_accessibility(page)
    click_button(page, "Add to the encounter")
    expect(get_notification(page)).to_contain_text("Added 4 units")
    click_button(page, "Move Grunt 2 to another side")
    page.get_by_role("dialog").get_by_role("button", name="Enemy").click()
    expect(get_notification(page)).to_contain_text("Moved Grunt 2 to Enemy")
    with Encounter.open(path) as encounter:
        units = encounter.status().units
    assert {name: (unit.side, unit.hidden, unit.hp, unit.armor) for name, unit in units.items()} == {
        "Alpha": ("Players", False, 12, 7),
        "Grunt 1": ("Militia", False, 20, 3),
        "Grunt 2": ("Enemy", False, 20, 3),
        "Sniper": ("Enemy", True, 20, 1),
    }


def test_imported_survivors_keep_their_damage(start_server, open_page, check_accessibility, tmp_path):
    Encounter.new("ddp", path := tmp_path / "next.wreck").close()
    server = start_server("-e", str(path))
    page = open_page(server.get_link(f"/hangar/{server.id}"))
    click_button(page, "Bring survivors")
    expect(get_notification(page)).to_contain_text("No other ddp encounter")

    (server.data_directory / "encounters").mkdir(parents=True, exist_ok=True)
    with create_demo_encounter("ddp", server.data_directory / "encounters" / "before.wreck") as before:
        before.hit("Rampart", 100)
        before.hit("Deacon", 9999)
        gauges = before.status().units["Rampart"].gauges
    click_button_after_delay(page, "Bring survivors")
    expect(page.get_by_role("dialog").get_by_role("checkbox")).to_have_count(3)
    check_accessibility(page)
    expect(page.get_by_role("checkbox", name="Strider")).not_to_be_checked()
    click_button(page, "Bring them")
    expect(get_notification(page)).to_contain_text("Brought from before: Rampart, Kestrel.")
    click_button(page, "Remove Kestrel")
    expect(get_notification(page)).to_contain_text("Removed Kestrel")
    with Encounter.open(path) as encounter:
        assert {name: unit.gauges for name, unit in encounter.status().units.items()} == {"Rampart": gauges}
    assert gauges[0].full - gauges[0].value == 100
