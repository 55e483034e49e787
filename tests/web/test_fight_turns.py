"""Turn order, people, blasts and the end of the fight on the fight screen, in Chromium."""

import pytest
from playwright.sync_api import expect

from wreckoner import rules
from wreckoner.encounter import demo


def add_ordered_units(encounter):
    demo.add_demo_units(encounter)
    encounter.do("initiative", scores={"Halberd": 9, "Wasp": 7, "Raider 1": 5, "Raider 2": 3})


def test_a_wrecked_target_is_deselected_and_the_last_wreck_ends_the_fight(
    open_fight_page, check_accessibility
):
    fight_page = open_fight_page("swn", prepare=add_ordered_units)
    heading = fight_page.target.get_by_role("heading")
    expect(fight_page.roster.get_by_role("listitem").first).to_contain_text("Wardens")
    fight_page.encounter.do("set", target="Raider 1", values={"hp": "0"})
    expect(heading).to_contain_text("Raider 2")
    fight_page.press_key("z")
    expect(heading).to_contain_text("Raider 1")
    fight_page.press_key("y")
    fight_page.select_target("Raider 1")
    with fight_page.wait_for_update():
        fight_page.encounter.do("withdraw", target="Raider 2", surrendered=True)

    expect(fight_page.summary.get_by_role("heading").first).to_have_text("Winner: Wardens")
    expect(fight_page.summary.locator("li .eyebrow")).to_contain_text(
        ["operational", "operational", "disabled", "surrendered"]
    )
    check_accessibility(fight_page.page)
    entry_number = fight_page.get_last_entry().number
    fight_page.page.keyboard.press("q")  # the weapon buttons are hidden
    fight_page.summary.get_by_role("button", name="Play on").click()
    expect(heading).to_contain_text("Raider 1")
    assert fight_page.get_last_entry().number == entry_number

    fight_page.select_target("Raider 2")
    fight_page.target.get_by_role("button", name="Return").click()
    fight_page.submit_form()
    expect(fight_page.page.get_by_role("button", name="Winner")).to_be_hidden()


def test_a_spent_action_is_shown_and_survives_a_delay(open_fight_page):
    fight_page = open_fight_page("swn", prepare=add_ordered_units)
    expect(fight_page.attacker).not_to_contain_text("action spent")
    fight_page.fire_weapon("laser")
    expect(fight_page.attacker).to_contain_text("action spent")
    fight_page.page.get_by_role("button", name="Delay").click()
    fight_page.dialog.get_by_label("After").select_option("Wasp")
    fight_page.submit_form()
    expect(fight_page.roster.locator(".unit-name")).to_have_text(["Wasp", "Halberd", "Raider 1", "Raider 2"])
    fight_page.press_key("n")
    expect(fight_page.attacker.get_by_role("heading")).to_contain_text("Halberd")
    expect(fight_page.attacker).to_contain_text("action spent")


def test_a_late_group_takes_its_score_and_attacks_member_by_member(open_fight_page):
    fight_page = open_fight_page("swn", prepare=add_ordered_units)
    fight_page.roster.get_by_role("button", name="Add reinforcements").click()
    fight_page.dialog.get_by_label("Raider", exact=True).check()
    for label, text in {"Name": "Scout", "Side": "Raiders", "Count": "2", "Initiative": "8"}.items():
        fight_page.dialog.get_by_label(label).fill(text)
    fight_page.dialog.get_by_label("Group").check()
    fight_page.submit_form()
    fight_page.press_key("n")
    for name in ("Scout 1", "Scout 2"):
        expect(fight_page.attacker.get_by_role("heading")).to_contain_text(name)
        expect(fight_page.attacker).to_contain_text("its turn")
        fight_page.press_key("q")
    fight_page.press_key("n")
    assert fight_page.encounter.status().turn == "Wasp"


def test_the_initiative_dialog_changes_only_the_edited_unit(open_fight_page):
    fight_page = open_fight_page("swn", prepare=add_ordered_units)
    fight_page.page.keyboard.press("i")
    fight_page.dialog.get_by_label("Score of Raider 2").fill("high")
    fight_page.page.keyboard.press("Enter")
    expect(fight_page.dialog.get_by_role("alert")).to_contain_text("whole number")
    fight_page.dialog.get_by_label("Score of Raider 2").fill("8")
    fight_page.press_key("Enter")
    scores = {name: unit.initiative for name, unit in fight_page.encounter.status().units.items()}
    assert scores == {"Halberd": 9, "Raider 2": 8, "Wasp": 7, "Raider 1": 5}
    expect(fight_page.dialog).to_be_hidden()
    fight_page.page.keyboard.press("i")
    fight_page.click_and_wait(fight_page.dialog, "Roll for Wasp")
    assert fight_page.get_last_entry().command["roll"] == ["Wasp"]


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_a_wounded_pilot_escapes_is_healed_and_boards_again(open_fight_page, game_id):
    fight_page = open_fight_page(game_id)
    machine = next(iter(fight_page.encounter.status().units.values()))
    with fight_page.wait_for_update():
        fight_page.encounter.do("set", target=machine.name, values={"pilot.hp-": "5"})
    fight_page.attacker.get_by_role("button", name="Escape").click()
    fight_page.submit_form()
    person = next(
        unit for unit in fight_page.encounter.status().units.values() if unit.id == machine.pilot_id
    )
    fight_page.select_target(person.name)
    fight_page.target.get_by_role("button", name="Heal").click()
    expect(fight_page.dialog.get_by_label("Amount")).to_be_focused()
    fight_page.enter_answer(3)
    fight_page.open_unit_form(fight_page.target, "Board")
    fight_page.submit_form()
    status = fight_page.get_unit_status(machine.name)
    assert (status.in_fight, status.pilot.hp) == (True, machine.pilot.hp - 2)


def test_blast_victims_apply_to_the_blast_weapon_only(open_fight_page):
    def prepare_encounter(encounter):
        weapons = [{"name": "mortar", "damage": "1d6", "blast": 10}, {"name": "gun", "damage": "1d6"}]
        encounter.add({"name": "Battery", "class": "light", "hp": 30, "ac": 5, "weapons": weapons})
        encounter.add("Raider", side="Raiders", count=3)

    fight_page = open_fight_page("swn", prepare=prepare_encounter)
    fight_page.attacker.get_by_role("group", name="Also in the blast").get_by_text("Raider 3").click()
    fight_page.fire_weapon("mortar")
    assert fight_page.get_last_entry().command["also"] == ["Raider 3"]
    fight_page.fire_weapon("gun")
    assert "also" not in fight_page.get_last_entry().command


def test_a_new_result_scrolls_the_log_to_the_top(open_fight_page):
    def prepare_encounter(encounter):
        demo.add_demo_units(encounter)
        for _ in range(40):
            encounter.do("next")

    fight_page = open_fight_page("ddp", prepare=prepare_encounter, height=650)
    fight_page.log.get_by_role("button", name="Earlier").click()
    newest_entry = fight_page.log.locator(".headline").first
    expect(fight_page.log.locator(".headline")).to_have_count(fight_page.get_last_entry().number)
    for key in "qz":
        fight_page.log.locator(".headline").last.scroll_into_view_if_needed()
        expect(newest_entry).not_to_be_in_viewport()
        fight_page.press_key(key)
        expect(newest_entry).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_every_gauge_and_button_is_visible_at_1366_by_650(open_fight_page, game_id):
    fight_page = open_fight_page(game_id, height=650)
    for _ in ("the attacker", "the target"):
        for element in fight_page.page.locator(".gauge, .toolbar .btn, .target-actions .btn").all():
            expect(element).to_be_in_viewport(ratio=0.99)
        fight_page.press_key("n")
