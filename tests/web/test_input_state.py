"""Options, selections and repeated input on the GM's screen and on phones."""

import pytest
from playwright.sync_api import expect
from support.fight_page import add_demo_units_with_real_dice

from wreckoner.encounter import demo

PHONE = {"width": 360, "height": 740, "is_mobile": True, "has_touch": True}


def list_commands(fight_page, after):
    fight_page.wait_double_click_interval()
    return [entry.command["command"] for entry in fight_page.encounter.get_entries(after=after)]


def test_an_aim_does_not_pass_to_the_next_attacker(open_fight_page):
    def prepare_encounter(encounter):
        encounter.add("Rampart", side="Players", count=2)
        encounter.add("Strider", side="Enemies")

    fight_page = open_fight_page("ddp", prepare=prepare_encounter)
    fight_page.target.locator("button.gauge", has_text="turret").click()
    expect(fight_page.target).to_contain_text("Aiming at turret")
    fight_page.press_key("n")
    fight_page.fire_weapon("railgun")
    assert (
        fight_page.get_last_entry().command.items() >= {"attacker": "Rampart 2", "target": "Strider"}.items()
    )
    assert "at" not in fight_page.get_last_entry().command


def test_a_modifier_applies_to_one_attack_and_cover_to_one_target(open_fight_page):
    fight_page = open_fight_page("swn")
    cover, modifier = fight_page.attacker.get_by_label("Cover"), fight_page.attacker.get_by_label("Mod")
    cover.fill("2")
    modifier.fill("-9")
    fight_page.fire_weapon("laser")
    assert (fight_page.get_last_entry().command["cover"], fight_page.get_last_entry().command["mod"]) == (
        2,
        -9,
    )
    expect(modifier).to_have_value("")
    expect(cover).to_have_value("2")
    fight_page.target.get_by_label("Critical").check()
    fight_page.select_target("Raider 2")
    expect(cover).to_have_value("")
    expect(fight_page.target.get_by_label("Critical")).not_to_be_checked()


def test_the_gm_renames_the_target_and_changes_the_party(open_fight_page):
    fight_page = open_fight_page("swn")
    fight_page.select_target("Raider 2")
    fight_page.attacker.get_by_label("Cover").fill("2")
    fight_page.open_unit_form(fight_page.target, "Rename")
    fight_page.dialog.get_by_label("Name").fill("Boss")
    fight_page.submit_form()
    fight_page.fire_weapon("laser")
    assert (fight_page.get_last_entry().command["target"], fight_page.get_last_entry().command["cover"]) == (
        "Boss",
        2,
    )
    fight_page.open_command_form("Party")
    fight_page.dialog.get_by_label("Side").select_option("Raiders")
    fight_page.submit_form()
    expect(fight_page.target).to_contain_text("Raiders (party)")


def test_a_refused_roll_does_not_prefix_the_next(open_fight_page):
    fight_page = open_fight_page("swn", prepare=add_demo_units_with_real_dice)
    fight_page.fire_weapon("laser")
    fight_page.enter_answer(15)
    fight_page.page.keyboard.type("1\n")
    expect(fight_page.prompt).to_contain_text("cannot roll 1")
    fight_page.enter_answer(7)
    assert [answer.value for answer in fight_page.encounter.get_pending_command().entry.answers][:2] == [
        15,
        7,
    ]


@pytest.mark.parametrize(("label", "commands"), [("Next turn", ["next"] * 3), ("Undo", ["next"])])
def test_a_double_click_that_spans_a_redraw_runs_once(open_fight_page, label, commands):
    fight_page = open_fight_page("swn")
    start = fight_page.get_last_entry().number
    fight_page.press_key("n")
    fight_page.press_key("n")
    with fight_page.wait_for_update():
        fight_page.page.get_by_role("button", name=label).first.click()
    fight_page.page.mouse.down(click_count=2)
    fight_page.page.mouse.up(click_count=2)
    assert list_commands(fight_page, start) == commands


@pytest.mark.parametrize("key", ["n", "Enter"])
def test_a_held_key_runs_once_and_each_separate_press_runs(open_fight_page, key):
    fight_page = open_fight_page("swn")
    start = fight_page.get_last_entry().number
    fight_page.page.get_by_role("button", name="Next turn").focus()
    with fight_page.wait_for_update():
        fight_page.page.keyboard.down(key)
    fight_page.page.keyboard.down(key)  # Playwright sends this as a key repeat.
    fight_page.page.keyboard.up(key)
    assert list_commands(fight_page, start) == ["next"]
    for _ in range(4):
        fight_page.page.keyboard.press(key)
    expect(fight_page.log.locator(".headline")).to_have_count(start + 5)


def test_correct_treats_a_signed_number_as_a_change(open_fight_page):
    def prepare_encounter(encounter):
        demo.add_demo_units(encounter)
        encounter.do("set", target="Raider 1", values={"hp": "10"})

    fight_page = open_fight_page("swn", prepare=prepare_encounter)
    for text, expected in (("+5", 15), ("-3", 12), ("5", 5)):
        fight_page.target.get_by_role("button", name="Correct").click()
        fight_page.dialog.get_by_label("HP", exact=True).fill(text)
        fight_page.submit_form()
        assert fight_page.get_unit_status("Raider 1").hp == expected


def test_add_effect_uses_its_amount(open_fight_page):
    fight_page = open_fight_page("ddp")
    fight_page.target.get_by_role("button", name="Add effect").click()
    fight_page.dialog.get_by_label("Name").fill("slowed")
    fight_page.dialog.get_by_label("Amount").fill("30")
    fight_page.submit_form()
    expect(fight_page.target.locator(".effects")).to_contain_text("Top speed down to 30%")


def test_a_phone_keeps_its_target_and_drops_unused_options(start_demo_without_map, open_page):
    server = start_demo_without_map("--rules", "swn")
    phone = open_page(server.create_seat("Halberd")["link"], **PHONE)
    attack, cover = phone.locator(".attack-panel .btn.primary"), phone.get_by_label("Cover")
    phone.locator(".targets").get_by_text("Raider 2").tap()
    phone.locator(".more-options summary").tap()
    cover.fill("4")
    expect(phone.locator(".attack-options")).to_have_text("cover 4")
    server.send_command("set", target="Raider 2", values={"hp": "0"})
    server.send_command("rename", target="Raider 2", name="Boss")
    expect(attack).to_have_text("Attack Boss")
    expect(cover).to_have_value("4")
    server.send_command("remove", target="Boss")
    expect(attack).to_have_text("Choose a target")
    phone.locator(".targets").get_by_text("Raider 1").tap()
    expect(cover).to_have_value("")

    cover.fill("2")
    expect(phone.locator(".attack-options")).to_have_text("cover 2")
    phone.get_by_role("button", name="End turn").tap()
    expect(attack).to_be_hidden()
    for _ in range(len(server.get_status()["units"]) - 1):
        server.send_command("next")
    expect(attack).to_have_text("Attack Raider 1")
    expect(cover).to_have_value("")


def test_a_malformed_event_is_ignored(open_fight_page):
    fight_page = open_fight_page("swn")
    start = fight_page.get_last_entry().number
    next_turn = fight_page.page.get_by_role("button", name="Next turn")
    next_turn.evaluate("(button) => { button.dataset.index = 'first'; button.click(); }")
    assert list_commands(fight_page, start) == []


def test_how_many_preselects_an_enemy_and_follows_the_party(start_server, open_page):
    server = start_server("--demo", "--rules", "swn")
    server.send_command("add", sheets=["Seer"], side="Wardens")
    page = open_page(server.get_link(f"/lab/{server.id}"))
    page.get_by_role("button", name="How many?").click()
    enemy = page.get_by_label("Enemy", exact=True).filter(visible=True)
    expect(enemy).to_have_value("Raider")
    server.send_command("party", side="Raiders")
    expect(enemy).to_have_value("Seer")
