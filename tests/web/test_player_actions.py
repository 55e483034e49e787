"""Tests that the player page shows legal actions, spent actions and the fight's outcome."""

import pytest
from playwright.sync_api import expect
from support.browser import get_button

PHONE_OPTIONS = {"width": 360, "height": 740, "is_mobile": True, "has_touch": True}
DOUBLE_TAP_MILLISECONDS = 450


def tap_button(phone, name):
    phone.wait_for_timeout(DOUBLE_TAP_MILLISECONDS)  # or a tap near the previous one is a double tap
    get_button(phone, name).tap()


def enter_answer(phone, label, value):
    expect(phone.locator(".prompt h2")).to_contain_text(label)
    phone.locator(".prompt input").fill(value)
    phone.locator(".prompt input").press("Enter")


@pytest.fixture
def server(start_demo_without_map):
    return start_demo_without_map()


@pytest.fixture
def phone(server, open_page):
    return open_page(server.create_seat("Halberd")["link"], **PHONE_OPTIONS)


def test_a_player_cancels_a_roll_enters_faces_and_is_notified_of_an_answer_conflict(server, phone):
    server.send_command("real-dice", who=["Halberd"])
    tap_button(phone, "Attack Raider 1")
    tap_button(phone, "Cancel")
    expect(phone.locator(".turn-spending")).to_have_text("No action spent")
    assert server.get_status()["question"] is None
    expect(phone.locator(".notice")).to_have_count(0)

    tap_button(phone, "Attack Raider 1")
    expect(phone.locator(".prompt h2")).to_contain_text("To hit")
    server.send_command("answer", value="15", based_on=server.get_status()["version"])
    expect(phone.locator(".notice")).to_contain_text("Someone else answered or cancelled “To hit” first.")
    expect(get_button(phone, "Cancel")).to_have_count(0)
    expect(phone.locator(".prompt input")).to_have_attribute("inputmode", "decimal")
    die_count = int(server.get_status()["question"]["dice"].partition("d")[0])
    enter_answer(phone, "Damage", ".".join("2" * die_count))
    expect(phone.locator(".turn-spending")).to_have_text("1 action spent")
    expect(phone.locator(".attack-panel")).to_be_hidden()
    expect(phone.locator(".notice")).to_have_count(0)
    rolls = server.api.get("/api/log").json()["entries"][-1]["rolls"]
    assert [roll["total"] for roll in rolls[:2]] == [15, 2 * die_count]


def test_a_player_link_remains_valid_through_delay_escape_and_boarding(server, phone, check_accessibility):
    pilot_name = server.get_status()["units"]["Halberd"]["pilot"]["name"]
    secret = server.create_seat("Halberd")["secret"]
    tap_button(phone, "Delay")
    phone.get_by_label("After").select_option("Wasp")
    check_accessibility(phone)
    tap_button(phone, "Confirm: Delay")
    expect(phone.locator(".banner h1")).to_have_text("Wasp's turn")
    expect(phone.get_by_label("Other actions")).to_be_hidden()
    server.send_command("next")

    tap_button(phone, "Escape")
    tap_button(phone, "Confirm: Escape")
    expect(phone).to_have_title(f"{pilot_name} · Wreckoner")
    expect(phone.locator(".own-unit h2")).to_have_text(pilot_name)
    assert server.create_seat(pilot_name)["secret"] == secret
    while (status := server.get_status())["turn"] != pilot_name or status["round"] == 1:
        server.send_command("next")
    phone.wait_for_function("() => window.did_handshake")
    tap_button(phone, "Board")
    phone.get_by_label("Other actions").get_by_label("Target").select_option("Halberd")
    tap_button(phone, "Confirm: Board")
    expect(phone.locator(".own-unit h2")).to_have_text("Halberd")


def test_player_and_spectator_pages_show_the_winner_until_the_fight_resumes(server, phone, open_page):
    spectator_page = open_page(server.create_seat()["link"])
    server.send_command("hit", target="Raider 1", damage=500)
    server.send_command("withdraw", target="Raider 2", surrendered=True)
    for page in (phone, spectator_page):
        expect(page.locator(".outcome-line")).to_have_text("Winner: Wardens")
        expect(page.locator(".unit-tile", has_text="Raider 2")).to_contain_text("surrendered")
    expect(phone.locator(".targets")).not_to_contain_text("Raider 2")
    server.send_command("undo")
    expect(spectator_page.locator(".outcome-line")).to_have_count(0)
