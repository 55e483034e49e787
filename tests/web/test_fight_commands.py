"""The fight screen's forms, keys and layout, in Chromium."""

import msgspec
import pytest
from playwright.sync_api import expect
from support.fight_page import add_demo_units_with_real_dice

from wreckoner import rules
from wreckoner.encounter import Encounter, demo

HTML_INJECTION_TEXT = "<img src=x onerror=alert(1)>"


def add_damaged_units(encounter):
    demo.add_demo_units(encounter)
    for name in encounter.status().units:
        encounter.hit(name, 18, critical=True)
        encounter.do("effect-add", target=name, name="Mud", **{"for": "3 rounds"})


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_every_command_in_the_menu_opens_a_form(open_fight_page, game_id):
    fight_page = open_fight_page(game_id, prepare=add_damaged_units)
    fight_page.page.keyboard.press("c")
    expect(fight_page.dialog).to_contain_text("Refit")
    titles = fight_page.dialog.locator(".menu button b").all_text_contents()
    fight_page.page.keyboard.press("Escape")
    assert {"Attack", "Damage", "Repair", "Correct", "Skip time", "Rulings", "Remove"} < set(titles)
    for title in titles:
        fight_page.open_command_form(title)
        expect(fight_page.dialog.locator(".form-end button")).to_have_text(title)
        fight_page.page.keyboard.press("Escape")


def test_a_form_validates_on_input_and_keeps_refused_values(open_fight_page):
    fight_page = open_fight_page("ddp")
    fight_page.open_command_form("Drop")
    fight_page.dialog.get_by_label("Lbs").fill("heavy")
    expect(fight_page.dialog.locator(".field-error")).to_contain_text("whole number")
    fight_page.dialog.get_by_label("Lbs").fill("4000")
    fight_page.dialog.get_by_label("Feet").fill("60")
    fight_page.dialog.get_by_label("At", exact=True).select_option("turret")
    fight_page.submit_form()
    assert (
        fight_page.get_last_entry().command.items()
        >= {"target": "Strider", "lbs": 4000, "at": "turret"}.items()
    )

    fight_page.open_command_form("Skip time")
    fight_page.page.keyboard.type("a while\n")
    expect(fight_page.dialog.get_by_role("alert")).to_contain_text("a while")
    expect(fight_page.dialog.get_by_label("Time")).to_have_value("a while")


def test_forms_fill_lists_and_nested_fields(open_fight_page):
    fight_page = open_fight_page("ddp")
    fight_page.open_command_form("Collide")
    expect(fight_page.dialog.locator("label").first).to_have_text("First")
    fight_page.dialog.locator(".form-end button").click()
    expect(fight_page.dialog.get_by_role("alert")).to_contain_text("“Mph”")
    fight_page.wait_double_click_interval()
    fight_page.dialog.get_by_label("Mph 1").fill("40")
    fight_page.dialog.get_by_label("Mph 2").fill("10")
    fight_page.submit_form()
    assert (
        fight_page.get_last_entry().command.items()
        >= {"first": "Rampart", "target": "Strider", "mph": [40, 10]}.items()
    )

    fight_page = open_fight_page("swn")
    fight_page.open_command_form("Refit")
    pilot = fight_page.dialog.get_by_role("group", name="Pilot", exact=True)
    pilot.get_by_label("Name").fill("Ash")
    for row, skill in enumerate(("juggling", "gunnery"), 1):
        pilot.get_by_role("button", name="Add to Skills").click()
        entry = pilot.get_by_role("group", name=f"Skills {row}")
        expect(entry.get_by_label("Name")).to_be_focused()
        fight_page.page.keyboard.type(skill)
        entry.get_by_label("Value").fill(str(row))
    pilot.get_by_role("button", name="Remove Skills 1").click()
    expect(pilot.get_by_role("group", name="Skills 1").get_by_label("Name")).to_have_value("gunnery")
    fight_page.submit_form()
    assert fight_page.get_last_entry().command["pilot"] == {"name": "Ash", "skills": {"gunnery": 2}}


def test_the_gm_corrects_numbers_and_adds_and_clears_effects(open_fight_page):
    fight_page = open_fight_page("swn")
    fight_page.page.keyboard.press("x")
    expect(fight_page.dialog.get_by_label("HP", exact=True)).to_be_focused()
    expect(fight_page.dialog).not_to_contain_text("=")
    expect(fight_page.dialog.get_by_label("Autocannon ammo", exact=True)).to_have_attribute(
        "placeholder", "plenty"
    )
    fight_page.page.keyboard.type("7")
    fight_page.submit_form()
    assert fight_page.get_unit_status("Raider 1").hp == 7

    fight_page.page.keyboard.press("f")
    fight_page.dialog.get_by_label("Name").fill("Mud")
    fight_page.dialog.get_by_label("Speed").fill("-2")
    fight_page.dialog.get_by_label("For", exact=True).fill("3 rounds")
    fight_page.submit_form()
    expect(fight_page.target.locator(".effects")).to_contain_text("from the GM · ends in")
    assert fight_page.get_unit_status("Raider 1").effects[0].mods == {"speed": -2}
    for button in ("Clear Mud", "Hide", "Reveal"):
        with fight_page.wait_for_update():
            fight_page.target.get_by_role("button", name=button).click()
    unit = fight_page.get_unit_status("Raider 1")
    assert (unit.effects, unit.hidden, unit.revealed) == ([], True, True)


def test_a_burning_unit_fights_its_own_fire_on_its_turn(open_fight_page):
    def prepare_encounter(encounter):
        demo.add_demo_units(encounter)
        for name in ("Bastion", "Jackal 1"):
            encounter.do("set", target=name, values={"fires": "1"})

    fight_page = open_fight_page("d20", prepare=prepare_encounter)
    fight_page.select_target("Jackal 1")
    for opener, name in (
        (fight_page.attacker.get_by_role("button", name="Fight fire").click, "Bastion"),
        (fight_page.target.get_by_role("button", name="Fight fire").click, "Jackal 1"),
        (lambda: fight_page.open_command_form("Fight fire"), "Bastion"),
    ):
        opener()
        expect(fight_page.dialog.get_by_label("Target")).to_have_value(name)
        fight_page.page.keyboard.press("Escape")


def test_a_long_form_keeps_its_submit_button_visible(open_fight_page):
    fight_page = open_fight_page("ddp", height=600)
    fight_page.page.keyboard.press("x")
    expect(fight_page.dialog.locator(".form-end button")).to_be_in_viewport(ratio=1)
    assert fight_page.dialog.evaluate("dialog => dialog.scrollHeight > dialog.clientHeight")


def test_the_first_attack_in_an_empty_encounter_takes_two_clicks(open_fight_page):
    fight_page = open_fight_page("ddp", prepare=lambda encounter: None)
    fight_page.click_control(fight_page.page.get_by_role("button", name="Use the sample line-up"))
    expect(fight_page.roster).to_contain_text("Deacon")
    expect(fight_page.log).to_contain_text("Land a first hit")
    fight_page.fire_weapon("railgun")
    assert (fight_page.input_count, fight_page.get_last_entry().command["command"]) == (2, "attack")


def test_the_first_enemy_to_arrive_becomes_the_target_unless_one_was_picked(open_fight_page):
    fight_page = open_fight_page("ddp", prepare=lambda encounter: None)
    for demo_unit in fight_page.encounter.game.demo_units[:3]:
        with fight_page.wait_for_update():
            fight_page.encounter.add(demo_unit.sample, side=demo_unit.side)
    expect(fight_page.target.get_by_role("heading")).to_contain_text("Strider")

    fight_page.select_target("Kestrel")
    with fight_page.wait_for_update():
        fight_page.encounter.add("deacon", side="Raiders")
    assert "Kestrel" in fight_page.target.get_by_role("heading").text_content()


def test_keys_move_the_target_and_the_theme_is_remembered(open_fight_page):
    fight_page = open_fight_page("swn", color_scheme="dark")
    fight_page.page.keyboard.press("j")
    expect(fight_page.target.get_by_role("heading")).to_contain_text("Raider 2")
    fight_page.page.keyboard.press("s")
    expect(fight_page.attacker.get_by_role("heading")).to_contain_text("Raider 2")
    fight_page.page.get_by_role("button", name="dark and light").click()
    fight_page.page.reload()
    expect(fight_page.page.locator("html")).to_have_attribute("data-theme", "light")


def test_a_large_roster_can_be_searched(open_fight_page):
    def prepare_encounter(encounter):
        encounter.add("Raider", side="Raiders", count=150)
        encounter.add("Wasp")

    fight_page = open_fight_page("swn", prepare=prepare_encounter)
    expect(fight_page.roster).to_contain_text("100 of 151")
    fight_page.page.keyboard.press("/")
    fight_page.page.keyboard.type("der 149")
    fight_page.select_target("Raider 149")


def test_a_name_containing_html_is_escaped(open_fight_page):
    def prepare_encounter(encounter):
        with Encounter.new("ddp") as source_encounter:
            source_encounter.add("Rampart")
            sheet = msgspec.to_builtins(source_encounter.world().units[0].base_sheet)
        sheet["sections"].append({"name": HTML_INJECTION_TEXT, "kind": "equipment", "points": 5})
        sheet.update(
            weapons=[{"name": HTML_INJECTION_TEXT, "damage": "1d6"}], pilot={"name": HTML_INJECTION_TEXT}
        )
        encounter.add({**sheet, "name": HTML_INJECTION_TEXT}, side=HTML_INJECTION_TEXT)
        encounter.add({**sheet, "name": f"\"'`${{x}}</script>{HTML_INJECTION_TEXT}"})
        encounter.do("effect-add", target=HTML_INJECTION_TEXT, name=HTML_INJECTION_TEXT)
        encounter.do("real-dice", who=[HTML_INJECTION_TEXT])

    fight_page = open_fight_page("ddp", prepare=prepare_encounter)
    fight_page.target.locator("button.gauge", has_text=HTML_INJECTION_TEXT).click()
    expect(fight_page.target).to_contain_text(f"Aiming at {HTML_INJECTION_TEXT}")
    fight_page.fire_weapon(HTML_INJECTION_TEXT)
    for region in (
        fight_page.roster,
        fight_page.attacker,
        fight_page.target,
        fight_page.prompt,
        fight_page.log,
    ):
        expect(region).to_contain_text(HTML_INJECTION_TEXT)
    assert not fight_page.page.locator("img").count()
    fight_page.enter_answer("rest")
    fight_page.open_command_form("Attack")
    expect(fight_page.dialog).to_contain_text(HTML_INJECTION_TEXT)
    assert not fight_page.page.locator("img").count()


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_the_page_fits_the_viewport_and_has_no_serious_axe_violations(
    open_fight_page, check_accessibility, game_id
):
    fight_page = open_fight_page(game_id, prepare=add_damaged_units)
    expect(fight_page.attacker.locator(".weapon-odds b").first).to_be_visible()
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert fight_page.page.evaluate(size) == [1366, 768]
    check_accessibility(fight_page.page)
    for width, height in ((1024, 768), (768, 1024)):
        fight_page.page.set_viewport_size({"width": width, "height": height})
        assert fight_page.page.evaluate(size)[0] == width
        expect(fight_page.attacker.locator(".gauge-value, .stat-tiles dd").last).to_be_in_viewport(ratio=1)


def test_the_prompt_and_dialogs_have_no_serious_axe_violations(open_fight_page, check_accessibility):
    def prepare_encounter(encounter):
        add_demo_units_with_real_dice(encounter)
        encounter.attack("Halberd", "Raider 1", dice=[20, 16, 1, 1], ask="table")

    fight_page = open_fight_page("swn", prepare=prepare_encounter)
    check_accessibility(fight_page.page)
    fight_page.enter_answer("rest")
    for key in "?cbf":
        fight_page.page.keyboard.press(key)
        expect(fight_page.dialog).to_be_visible()
        check_accessibility(fight_page.page)
        fight_page.page.keyboard.press("Escape")
    fight_page.attacker.get_by_role("button", name="Odds for glaive").click()
    expect(fight_page.dialog).to_contain_text("exact")
    check_accessibility(fight_page.page)
