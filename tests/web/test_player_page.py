"""Browser tests of a GM page with concurrent player pages."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support.sentinel_units import SENTINEL_NAME, SENTINEL_SIDE, create_sentinel_sheet, find_sentinels

from wreckoner import Encounter, rules

PHONE_OPTIONS = {"width": 360, "height": 740, "is_mobile": True, "has_touch": True}
expect.set_options(timeout=20_000)


def get_headline(page):
    return page.locator(".banner h1")


def enter_roll(page, label, value):
    expect(page.locator(".prompt h2")).to_contain_text(label)
    page.locator(".prompt input").fill(str(value))
    page.locator(".prompt input").press("Enter")


def has_no_overflow(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE_OPTIONS["width"]


def test_a_gm_and_two_phones_play_a_round(start_demo_without_map, open_page):
    server = start_demo_without_map()
    gm_page = open_page(server.get_link(f"/seats/{server.id}"))
    phones = []
    for name in ("Halberd", "Wasp"):
        gm_page.get_by_label(f"Give {name} a link").click()
        card = gm_page.get_by_label(f"{name}'s link")
        phones.append(open_page(card.locator(".seat-link").input_value(), **PHONE_OPTIONS))
        card.get_by_label("Rolls all its own dice").check()
        expect(gm_page.locator("[data-action=dice][checked]")).to_have_count(len(phones))
    halberd, wasp = phones
    assert "secret" not in halberd.url
    gm_page.goto(f"{server.url}/fight/{server.id}")

    # One player rolls their own dice, and mistypes one.
    expect(get_headline(wasp)).to_have_text("Halberd's turn")
    expect(wasp.locator(".attack-button")).to_have_count(0)
    halberd.locator(".targets").get_by_text("Raider 2").tap()
    halberd.get_by_role("button", name="Attack Raider 2").tap()
    enter_roll(halberd, "To hit", 21)
    expect(halberd.locator(".prompt .field-error")).to_contain_text("cannot roll 21")
    expect(get_headline(wasp)).to_have_text("Waiting for Halberd")
    enter_roll(halberd, "To hit", 15)
    enter_roll(halberd, "Damage", 30)
    expect(wasp.locator(".unit-tile", has_text="Raider 2")).to_contain_text("badly damaged")
    assert server.get_status()["units"]["Raider 2"]["hp"] == 17
    halberd.get_by_role("button", name="End turn").tap()

    # The GM answers for the other.
    expect(get_headline(wasp)).to_have_text("Your turn")
    assert has_no_overflow(wasp)
    wasp.get_by_role("button", name="Attack Raider 1").tap()
    expect(get_headline(wasp)).to_have_text("Your roll")
    assert has_no_overflow(wasp)
    enter_roll(gm_page, "To hit", 1)
    expect(wasp.locator(".latest-result")).to_have_text("Wasp attacks Raider 1 with needle laser: miss")
    wasp.get_by_role("button", name="End turn").tap()

    # An enemy's critical brings the pilot's save to their phone.
    expect(get_headline(halberd)).to_have_text("Raider 1's turn")
    server.send_command("real-dice", who=[])
    server.send_command("attack", attacker="Raider 1", target="Halberd", dice=[20, 20], ask="table")
    enter_roll(halberd, "save", 20)
    expect(halberd.locator(".latest-result")).to_contain_text("critical hit")
    hp = server.get_status()["units"]["Halberd"]["hp"]
    expect(halberd.locator(".own-unit .gauge-value").first).to_have_text(f"{hp}/64")

    gm_page.goto(f"{server.url}/seats/{server.id}")
    gm_page.get_by_label("Wasp's link").get_by_text("Revoke").click()
    expect(wasp.get_by_text("This link no longer works")).to_be_visible()
    expect(get_headline(halberd)).to_be_visible()


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_no_response_to_a_player_leaks_a_hidden_unit(start_server, open_page, game_id):
    server, game = start_server("--demo", "--rules", game_id), rules.load_game(game_id)
    player_name, *_, enemy_name = server.get_status()["units"]
    server.send_command("add", sheets=[create_sentinel_sheet(game)], side=SENTINEL_SIDE, hidden=True)
    server.send_command(
        "add", sheets=[create_sentinel_sheet(game, "Masked", has_sentinel_weapons=False)], side="Others"
    )
    server.send_command("attack", attacker=SENTINEL_NAME, target=player_name, mod=100)
    seat = server.create_seat(player_name)

    phone, responses, frames = open_page(**PHONE_OPTIONS), [], []
    phone.on("response", lambda response: responses.append(response))
    phone.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(str(frame))))
    phone.goto(seat["link"])
    phone.wait_for_function("() => window.did_handshake")
    with server.create_client(seat["secret"]) as api, api.stream("GET", "/api/events") as stream:
        server.send_command("real-dice", who=[SENTINEL_NAME])
        server.send_command(
            "attack", attacker=SENTINEL_NAME, target=player_name, force=True, dice=[20], ask="table"
        )
        payloads = [api.get("/api/status").text, api.post("/api/commands/next").text]
        server.send_command("answer", value="rest", based_on=server.get_status()["version"])
        server.send_command("attack", attacker=enemy_name, target=SENTINEL_NAME, mod=100)
        server.send_command("hit", target=SENTINEL_NAME, damage=40, critical=True)
        server.send_command("hit", target="Masked", damage=40, critical=True)
        server.send_command("initiative", scores={SENTINEL_NAME: 100, player_name: 99})
        payloads.append(api.get("/api/status").text)
        server.send_command("next")
        for path in ("commands/attack", "odds/attack"):
            payloads += [
                api.post(f"/api/{path}", json={"target": name}).text for name in ("Z", "ghost", "Masked")
            ]
        payloads += [
            api.get(f"/api/{path}").text for path in ("status", "log", "docs", "openapi.json", "seats")
        ]
        server.send_command(
            "add", sheets=[create_sentinel_sheet(game, "Finale", has_sentinel_weapons=False)], side="Others"
        )
        for line in stream.iter_lines():
            payloads.append(line)
            if line.startswith('data: {"rules"') and "Finale" in line:
                break
    expect(phone.locator(".unit-tile", has_text="Finale")).to_be_visible()
    assert any("Finale" in frame for frame in frames) and has_no_overflow(phone)
    pages = [r.text() + str(r.all_headers()) for r in responses if r.ok and "/static/" not in r.url]
    assert any(player_name in page for page in pages)
    assert not find_sentinels("\n".join([*payloads, *frames, *pages]))
    assert find_sentinels(server.api.get("/api/log").text)


def test_a_player_page_reconnects_after_a_server_restart(start_server, open_page, tmp_path):
    with Encounter.new("ddp", tmp_path / "fight.wreck") as encounter:
        encounter.add("Rampart", "Strider")
        first_server = start_server("-e", str(encounter.path))
        phone = open_page(first_server.create_seat("Rampart")["link"], **PHONE_OPTIONS)
        expect(get_headline(phone)).to_have_text("Your turn")
        first_server.stop()
        encounter.do("next")
        start_server("-e", str(encounter.path), "--port", str(urlsplit(first_server.url).port))
        expect(get_headline(phone)).to_have_text("Strider's turn")

        # The page also recovers from a brief disconnection, without a reload.
        phone.wait_for_function("() => window.did_handshake")
        phone.evaluate("window.wasNotReloaded = true; window.socket.disconnect(); null")
        encounter.do("next")
        phone.evaluate("dispatchEvent(new Event('online'))")
        expect(get_headline(phone)).to_have_text("Your turn")
        assert phone.evaluate("window.wasNotReloaded")

        phone.locator(".more-options summary").tap()
        phone.locator(".more-options select").select_option("cockpit")
        phone.get_by_role("button", name="Attack Strider's cockpit").tap()
        expect(phone.locator(".log-panel")).to_contain_text("Rampart attacks Strider's cockpit")


def test_player_and_seat_pages_have_no_serious_axe_violations(start_server, open_page, check_accessibility):
    server = start_server("--demo", "--rules", "d20")
    server.send_command("set", target="Jackal 1", values={"revealed": "yes"})
    server.send_command("hit", target="Bastion", damage=30, critical=True, dice=[10])
    server.send_command("real-dice", who=["Bastion"])
    phone = open_page(server.create_seat("Bastion")["link"], **PHONE_OPTIONS)
    phone.locator(".targets").get_by_text("Jackal 1").tap()  # the default target is the nearest
    expect(phone.locator(".attack-odds")).to_contain_text("to hit")
    check_accessibility(phone)
    phone.locator(".attack-button").tap()
    expect(get_headline(phone)).to_have_text("Your roll")
    check_accessibility(phone)
    check_accessibility(open_page(server.create_seat()["link"]))
    gm_page = open_page(server.get_link(f"/seats/{server.id}"))
    check_accessibility(gm_page)
    gm_page.goto(f"{server.url}/api/docs")
    check_accessibility(gm_page)


def test_names_are_escaped_and_the_spectator_page_tracks_visibility(start_server, open_page):
    server, name = start_server("--demo"), "<img src=x onerror=alert(1)>"
    server.send_command(
        "add", sheets=[{**create_sentinel_sheet(rules.load_game("swn"), name), "base_hp": 10}], hidden=True
    )
    gm_page = open_page(server.get_link(f"/seats/{server.id}"))
    gm_page.get_by_role("button", name="Spectator link").click()
    spectator_page = open_page(gm_page.locator(".seat-link").input_value(), 1920, 1080)
    expect(spectator_page.locator(".unit-tile")).to_have_count(4)
    switch = gm_page.get_by_label(f"How {name} is seen")
    switch.get_by_text("Seen").click()
    expect(spectator_page.locator(".unit-tile", has_text=name)).to_contain_text("unscathed")
    switch.get_by_text("Revealed").click()
    expect(spectator_page.locator(".unit-tile", has_text=name).locator("summary")).to_contain_text("HP")
    phone = open_page(server.create_seat(name)["link"], **PHONE_OPTIONS)
    expect(phone.locator(".own-unit h2")).to_have_text(name)
    assert [page.locator("img").count() for page in (gm_page, spectator_page, phone)] == [0, 0, 0]
    assert spectator_page.evaluate("document.documentElement.scrollHeight <= innerHeight")
