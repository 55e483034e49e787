"""The repair dialog and forced commands, in Chromium."""

from playwright.sync_api import expect

from wreckoner.encounter import demo


def open_repair_dialog(open_fight_page, game_id, skill, *commands):
    def prepare_encounter(encounter):
        demo.add_demo_units(encounter)
        for name, fields in commands:
            encounter.do(name, **fields)

    fight_page = open_fight_page(game_id, prepare=prepare_encounter)
    fight_page.page.keyboard.press("b")
    fight_page.dialog.get_by_label("Skill").fill(str(skill))
    return fight_page


def test_hours_follow_the_entered_skill_and_match_the_bill(open_fight_page):
    damage = ("set", {"target": "Halberd", "values": {"hp-": "30"}})
    fight_page = open_repair_dialog(open_fight_page, "swn", 0, damage)
    row = fight_page.dialog.get_by_role("row").last
    expect(row).to_contain_text("1 day 6 hours")
    fight_page.dialog.get_by_label("Skill").fill("3")
    expect(row).to_contain_text("7 hours 30 minutes")
    cost_text = row.get_by_role("cell").nth(2).text_content()
    fight_page.click_and_wait(row, "Repair 30 hit points on Halberd")
    (result,) = fight_page.encounter.log(last=1)
    assert (result.hours, f"{result.credits:,} credits") == (7.5, cost_text)
    expect(fight_page.dialog).to_contain_text("Nothing is broken")
    expect(fight_page.page.locator(".clock")).to_contain_text("Time 7:30:00")


def test_a_failed_attempt_is_shown_as_a_failure_and_a_destroyed_weapon_can_be_replaced(open_fight_page):
    effect = ("effect-add", {"target": "Rampart", "name": "weapon-disabled", "on": "railgun"})
    damage = ("set", {"target": "Strider", "values": {"body-": "100"}})
    loss = ("effect-add", {"target": "Rampart", "name": "weapon-destroyed", "on": "missiles"})
    fight_page = open_repair_dialog(open_fight_page, "ddp", 1, effect, damage, loss)
    expect(fight_page.dialog).to_contain_text("body at 360 of 460")
    fight_page.click_and_wait(fight_page.dialog, "Repair railgun disabled on Rampart")
    expect(fight_page.dialog.locator(".notice.bad")).to_contain_text("The repair failed")
    fight_page.click_and_wait(fight_page.dialog, "Replace missiles on Rampart")
    assert fight_page.get_unit_status("Rampart").weapons["missiles"].usable


def test_a_repair_refused_for_a_fire_can_be_forced(open_fight_page):
    damage = ("set", {"target": "Bastion", "values": {"hp-": "2"}})
    fire = ("set", {"target": "Jackal 1", "values": {"fires": "1"}})
    fight_page = open_repair_dialog(open_fight_page, "d20", 30, damage, fire)
    force_button = fight_page.dialog.get_by_role("button", name="Force")
    expect(force_button).to_be_hidden()
    fight_page.dialog.get_by_role("button", name="Repair 2 hit points on Bastion").click()
    fight_page.click_and_wait(fight_page.dialog, "Force")
    assert fight_page.get_last_entry().command.items() >= {"command": "repair", "force": True}.items()
    expect(force_button).to_be_hidden()


def test_a_condition_refused_for_its_name_can_be_forced(open_fight_page):
    fight_page = open_fight_page("swn")
    fight_page.page.keyboard.press("f")
    fight_page.dialog.get_by_label("Name").fill("comms dwn")
    fight_page.page.keyboard.press("Enter")
    expect(fight_page.dialog.get_by_role("alert")).to_contain_text("Did you mean")
    fight_page.click_and_wait(fight_page.dialog, "Force")
    assert [effect.label for effect in fight_page.get_unit_status("Raider 1").effects] == ["comms dwn"]
