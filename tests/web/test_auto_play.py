"""Browser tests of automatic play on the fight screen, and of a single-player fight on the player page."""

from playwright.sync_api import expect
from support.browser import get_button

from wreckoner.encounter import demo


def test_a_plan_changes_nothing_until_it_is_accepted(open_fight_page, check_accessibility):
    fight = open_fight_page("swn", prepare=demo.set_up_demo)
    page, version = fight.page, fight.encounter.version
    plan, (planned_turn,) = page.get_by_role("region", name="Plan"), fight.encounter.preview_auto().turns
    page.keyboard.press(";")
    expect(get_button(page, "Show the plan first")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("h")
    expect(plan).to_contain_text(planned_turn.text)
    expect(page.locator(".map-shot")).to_have_count(1)
    check_accessibility(page)
    page.keyboard.press("Escape")
    expect(fight.attacker).to_be_visible()
    page.keyboard.press("h")
    expect(plan.get_by_role("button", name="Accept")).to_be_focused()
    assert fight.encounter.version == version
    fight.press_key("Enter")
    expect(plan).to_be_hidden()
    expect(fight.log).to_contain_text(planned_turn.text)


def test_the_dialog_stores_a_behavior_and_a_key_plays_the_enemies(open_fight_page):
    fight = open_fight_page("swn")
    enemy_side = fight.encounter.game.demo_units[-1].side
    get_button(fight.page, "Automatic play settings").click()
    fight.dialog.get_by_label(f"Behaviour of {enemy_side}").select_option("stand")
    threshold = fight.dialog.get_by_label(f"Withdrawal threshold of {enemy_side}")
    threshold.fill("150")
    get_button(fight.dialog, "Save").click()
    expect(fight.dialog.get_by_role("alert")).to_contain_text("99")
    threshold.fill("25")
    fight.submit_form()
    policy = fight.encounter.status().behaviors[enemy_side]
    assert (policy.behavior, policy.withdraw_at, policy.automatic) == ("stand", 25, False)
    expect(fight.dialog).to_be_hidden()
    fight.press_key("Shift+H")
    assert fight.get_last_entry().command["enemies"]
    expect(fight.log).to_contain_text("(stand)")


def test_a_player_continues_without_the_gm_and_receives_no_plan(start_server, open_page):
    server = start_server("--demo", "--rules", "swn")
    server.send_command("behavior", side="Raiders", behavior="stand", automatic=True)
    seat = server.create_seat("Halberd")
    server.send_command("next")
    ally_seat = server.create_seat("Wasp")
    with server.create_client(seat["secret"]) as api:
        assert api.get("/api/auto").status_code == 403
        assert api.post("/api/commands/auto", json={}).status_code == 403
        assert server.api.delete(f"/api/seats/{ally_seat['id']}").is_success
        assert api.get("/api/status").json()["can_play_on"]
    phone = open_page(seat["link"], width=360, height=740)
    get_button(phone, "Play this turn").click()
    expect(phone.locator(".latest")).to_contain_text("Raider")
    assert "(stand)" not in phone.content()
