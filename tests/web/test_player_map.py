"""Tests of the map in the API, the player page and the spectator page."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect
from support.browser import get_button
from support.encounter_factories import GAME_IDS
from support.walled_encounter import WALLED_MAP, create_walled_encounter

from wreckoner.formats import map_svg
from wreckoner.geometry.hexes import parse_hex

PHONE_OPTIONS = {"width": 360, "height": 740, "is_mobile": True, "has_touch": True}
READ_PATHS = (
    "status",
    "log",
    "map",
    "moves?run=true",
    "moves?unit=Lurker",
    "measure?start=Hero&end=2,3",
    "measure?start=Hero&end=9,1",
    "measure?start=Hero&end=Lurker",
    "blast?center=3,3&radius=900",
    "blast?center=9,2&radius=900",
)


@pytest.fixture
def serve_encounter(start_server, tmp_path):
    def serve(game_id="swn", **options):
        create_walled_encounter(game_id, tmp_path / "map.wreck", **options).close()
        return start_server("-e", str(tmp_path / "map.wreck"))

    return serve


def tap_hex(phone, hex_name):
    surface = phone.locator(".map-scene")
    box, view_width = surface.bounding_box(), float(surface.get_attribute("viewBox").split()[2])
    x, y = (value * box["width"] / view_width for value in map_svg.get_center(parse_hex(hex_name)))
    phone.touchscreen.tap(box["x"] + x, box["y"] + y)


def test_the_map_is_complete_for_the_gm_and_redacted_for_a_player(serve_encounter):
    server = serve_encounter()
    assert [token["name"] for token in server.api.get("/api/map").json()["tokens"]] == [
        "Hero",
        "Foe",
        "Lurker",
    ]
    assert server.api.get("/api/moves?unit=Lurker").json()["hexes"]["10,3"] == 1
    assert server.api.get("/api/measure?start=Hero&end=Lurker").json()["line_of_sight"] is False
    assert server.api.get("/api/blast?center=9,2&radius=2").json()["victims"] == ["Lurker"]
    assert server.api.get("/api/moves").json()["code"] == "unit_required"
    with server.create_client(server.create_seat("Hero")["secret"]) as api:
        response = api.get("/api/map")
        assert [token["name"] for token in response.json()["tokens"]] == ["Hero", "Foe"]
        assert WALLED_MAP["name"] not in response.text
        assert api.get("/api/moves").json()["hexes"]["2,3"] == 1
        assert api.get("/api/moves?unit=Foe").status_code == 403
        assert api.get("/api/blast?center=9,2&radius=2").json()["victims"] == []
        assert api.get("/api/blast?center=9,2&radius=nan").status_code == 422
        server.send_command("map-remove")
        assert api.get("/api/map").json()["code"] == "no_map"


def test_a_player_reads_only_the_current_maps_picture(start_server, tmp_path):
    picture = io.BytesIO()
    Image.new("RGB", (4, 4)).save(picture, "PNG")
    with create_walled_encounter(path=tmp_path / "map.wreck") as encounter:
        image_id = encounter.store_image(picture.getvalue(), "image/png")
    server = start_server("-e", str(tmp_path / "map.wreck"))
    with server.create_client(server.create_seat()["secret"]) as api:
        assert server.api.get(f"/api/images/{image_id}").content == picture.getvalue()
        assert api.get(f"/api/images/{image_id}").status_code == 404
        background = {"image": image_id, "x": 0, "y": 0, "width": 10, "height": 7}
        server.send_command("map-load", map={**WALLED_MAP, "background": background})
        assert api.get(f"/api/images/{image_id}").content == picture.getvalue()


@pytest.mark.parametrize("has_fog", [False, True], ids=["hidden", "fogged"])
def test_moving_an_unseen_unit_changes_no_byte_of_the_api_stream_or_page(serve_encounter, open_page, has_fog):
    server = serve_encounter(has_fog=has_fog, is_lurker_hidden=not has_fog)
    server.send_command("set", target="Foe", values={"revealed": "yes"})
    seats, frames = [server.create_seat("Hero"), server.create_seat()], []
    pages = [open_page(**PHONE_OPTIONS), open_page()]
    for page, seat in zip(pages, seats, strict=True):
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
        page.goto(seat["link"])
        page.wait_for_function("() => window.did_handshake")
    expect(pages[0].locator(".attack-odds")).to_be_visible()

    with server.create_client(seats[0]["secret"]) as api, api.stream("GET", "/api/events") as stream:

        def collect_responses():
            html = api.get(f"/play/{seats[0]['id']}").text
            return [
                *(api.get(f"/api/{path}").content for path in READ_PATHS),
                api.post("/api/odds/attack", json={"target": "Foe"}).content,
                api.post("/api/commands/move", json={"to": ["9,1"]}).content,
                re.sub(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "", html),  # random for each request
            ]

        expected = collect_responses()
        frames.clear()
        for hex_name in ["9,1"] if has_fog else ["9,1", "2,3"]:
            server.send_command("place", target="Lurker", hex=hex_name)
            assert collect_responses() == expected
        pages[0].wait_for_timeout(300)
        assert [frame for frame in frames if frame != "2"] == []  # "2" is the socket's ping
        server.send_command("rename", target="Foe", name="Finale")
        lines = (line for line in stream.iter_lines() if line.startswith("data:"))
        assert next(lines).encode() == b"data: " + expected[0] and "Finale" in next(lines)


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_a_player_moves_and_attacks_in_four_taps(serve_encounter, open_page, game_id):
    server = serve_encounter(game_id)
    phone = open_page(server.create_seat("Hero")["link"], **PHONE_OPTIONS)
    expect(phone.locator(".map-walk")).to_be_visible()
    tap_hex(phone, "2,3")
    tap_hex(phone, "2,3")
    expect(phone.locator("[data-unit=Hero]")).to_have_attribute("data-hex", "2,3")
    tap_hex(phone, "4,5")
    expect(phone.get_by_label("Attack", exact=True).get_by_label("Range")).to_have_count(0)
    expect(get_button(phone, "Attack Foe")).to_be_in_viewport()
    get_button(phone, "Attack Foe").tap()
    expect(phone.locator(".latest")).to_contain_text("Hero attacks Foe")
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE_OPTIONS["width"]


def test_a_player_turns_and_is_blocked_and_the_spectator_page_retains_a_marker(
    serve_encounter, open_page, check_accessibility
):
    server = serve_encounter(has_fog=True)
    server.send_command("place", target="Lurker", hex="2,4")
    phone = open_page(server.create_seat("Hero")["link"], **PHONE_OPTIONS)
    tv = open_page(server.create_seat()["link"], width=1920, height=1080)
    tap_hex(phone, "2,4")
    tap_hex(phone, "2,4")
    expect(phone.locator(".notice")).to_contain_text("Something stopped Hero before it reached 2,4.")
    get_button(phone, "Turn left").tap()
    expect(tv.locator(".log")).to_contain_text("Hero turns")
    assert server.get_status()["units"]["Hero"]["facing"] == "se"
    check_accessibility(phone)
    server.send_command("place", target="Foe", hex="9,2")
    expect(tv.locator(".map-unit:not([data-unit])")).to_contain_text("Foe")
    expect(tv.locator("[data-unit]")).to_have_count(1)
    assert tv.locator(".hex-map").bounding_box()["width"] > 1400
