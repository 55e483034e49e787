"""Tests of game-specific actions and secondary blast targets on the player page."""

import pytest
from playwright.sync_api import expect
from support.browser import DOUBLE_CLICK_MS, get_button
from support.encounter_factories import GAME_IDS
from support.walled_encounter import create_walled_encounter

from wreckoner import Encounter
from wreckoner.engine import resources

PHONE_OPTIONS = {"width": 360, "height": 740, "is_mobile": True, "has_touch": True}


@pytest.fixture
def open_phone(start_server, open_page):
    def open_hero_page(encounter):
        encounter.close()
        server = start_server("-e", str(encounter.path))
        return server, open_page(server.create_seat("Hero")["link"], **PHONE_OPTIONS)

    return open_hero_page


def tap_button(phone, name):
    phone.wait_for_timeout(DOUBLE_CLICK_MS)
    get_button(phone, name).tap()


def test_a_d20_player_fights_a_fire(open_phone, tmp_path):
    encounter = create_walled_encounter("d20", tmp_path / "fire.wreck")
    encounter.do("effect-add", target="Hero", name="fire")
    server, phone = open_phone(encounter)
    server.send_command("real-dice", who=["Hero"])
    tap_button(phone, "Fight fire")
    tap_button(phone, "Confirm: Fight fire")
    phone.locator(".prompt input").fill("20")
    phone.locator(".prompt input").press("Enter")
    expect(phone.locator(".turn-spending")).to_have_text("1 action spent")
    assert server.get_status()["units"]["Hero"]["fires"] == 0


@pytest.mark.parametrize("game_id", ["d20", "ddp"])
def test_a_player_rams(open_phone, tmp_path, game_id):
    encounter = create_walled_encounter(game_id, tmp_path / "ram.wreck")
    encounter.do("place", target="Foe", hex="2,4")
    server, phone = open_phone(encounter)
    tap_button(phone, "Ram")
    tap_button(phone, "Confirm: Ram")
    expect(phone.locator(".latest")).to_be_visible()
    while question := (status := server.get_status())["question"]:
        server.send_command("answer", value="rest", based_on=status["version"])
    assert (question, status["units"]["Hero"]["position"]) == (None, "2,3")


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_a_blast_takes_its_victims_from_the_map_or_else_from_the_player(open_phone, tmp_path, game_id):
    encounter = create_walled_encounter(game_id, tmp_path / "blast.wreck", is_lurker_hidden=False)
    samples = resources.load_samples(encounter.game).values()
    sheet, weapon = next((sheet, weapon) for sheet in samples for weapon in sheet.weapons if weapon.blast)
    encounter.do("remove", target="Hero")
    encounter.add(sheet, name="Hero", side="Players")
    encounter.do("map-edit", scale=f"{weapon.blast} {encounter.game.map_rules.length_unit}")
    encounter.do("place", target="Hero", hex="4,1")
    encounter.do("place", target="Lurker", hex="4,6")
    encounter.do("initiative", scores={"Hero": 30, "Foe": 2, "Lurker": 1})
    server, phone = open_phone(encounter)
    phone.locator(f"[data-action=weapon][data-name='{weapon.name}']").tap()
    expect(phone.locator(".attack-options")).to_have_text("The blast also reaches Lurker")
    expect(phone.locator(".map-area")).to_be_attached()

    server.send_command("map-remove")
    server.send_command("real-dice", who=["Hero"])
    expect(phone.locator(".map-panel")).to_be_hidden()
    phone.locator(".more-options summary").tap()
    phone.locator(".more-options").get_by_label("Lurker").check()
    expect(phone.locator(".attack-options")).to_contain_text("Lurker")
    tap_button(phone, "Attack Foe")
    phone.locator(".prompt input").fill("19")
    phone.locator(".prompt input").press("Enter")
    expect(get_button(phone, "Cancel")).to_have_count(0)
    server.send_command("answer", value="rest", based_on=server.get_status()["version"])
    assert server.api.get("/api/log").json()["entries"][-1]["summary"].startswith("Hero attacks Foe")
    with Encounter.open(encounter.path) as stored:
        assert stored.get_entries()[-1].command["also"] == ["Lurker"]
