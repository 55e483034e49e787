import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from wreckoner.formats.map_files import read_map


def open_editor(server, open_page):
    page = open_page(server.get_link(f"/map/{server.id}"))
    expect(page.locator(".map-canvas .map-terrain")).to_be_attached()
    return page


def drag_between(page, *fractions):
    """Drag through points that are given as fractions of the map's width and height."""
    bounds = page.locator(".map-canvas .map-content").bounding_box()
    points = [(bounds["x"] + x * bounds["width"], bounds["y"] + y * bounds["height"]) for x, y in fractions]
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=4)
    page.mouse.up()


def click_named_button(page, name):
    page.get_by_role("button", name=name).first.click()


def download_spec(page):
    with page.expect_download() as download:
        click_named_button(page, "YAML")
    return read_map("map.yaml", download.value.path().read_bytes(), []).spec


def read_applied_spec(server):
    with server.open_encounter() as encounter:
        return encounter.world().require_map().spec


@pytest.fixture
def server(start_server):
    return start_server("--demo")


def test_a_painted_draft_survives_a_reload_and_is_applied_and_saved(server, open_page, check_accessibility):
    page = open_editor(server, open_page)
    expect(page.get_by_role("status")).to_have_text("In use")
    click_named_button(page, "Choose a map")
    page.get_by_role("dialog").get_by_label("Columns").fill("10")
    page.get_by_role("dialog").get_by_label("Rows").fill("6")
    click_named_button(page, "Start blank")
    expect(page.locator("#map-properties [name=columns]")).to_have_value("10")
    click_named_button(page, "water")
    expect(page.locator(".map-brush[aria-pressed=true]")).to_contain_text("water")
    drag_between(page, (0.06, 0.1), (0.06, 0.85))
    expect(page.locator(".map-canvas [id$=water-region]")).to_be_attached()
    click_named_button(page, "+3")
    drag_between(page, (0.94, 0.15))
    expect(page.locator(".map-canvas .map-cliffs")).to_be_attached()
    page.keyboard.press("Control+z")
    expect(page.locator(".map-canvas .map-cliffs")).to_have_count(0)
    page.keyboard.press("Control+y")
    expect(page.locator(".map-canvas .map-cliffs")).to_be_attached()
    assert read_applied_spec(server).name == "Flooded Quarry"

    page = open_editor(server, open_page)
    expect(page.get_by_role("status")).to_have_text("Draft, not applied")
    page.get_by_label("Name").fill("Shore <b>")
    click_named_button(page, "Save for reuse")
    expect(page.locator(".toast")).to_contain_text("Saved Shore <b>")
    click_named_button(page, "Apply to encounter")
    expect(page.locator(".toast")).to_contain_text("Halberd")
    spec = read_applied_spec(server)
    assert (spec.name, spec.terrain) == ("Shore <b>", ["~........."] * 6)
    assert spec.elevation[0] == "0 0 0 0 0 0 0 0 0 3"
    assert download_spec(page).create_grid().terrain_rows == tuple(spec.terrain)
    check_accessibility(page)
    click_named_button(page, "Choose a map")
    expect(page.locator(".map-saved")).to_contain_text("Shore <b>")


def test_a_background_image_is_aligned_by_dragging_and_requires_authentication(server, open_page):
    page, buffer = open_editor(server, open_page), io.BytesIO()
    Image.effect_mandelbrot((400, 300), (-2, -1.2, 1, 1.2), 30).save(buffer, "PNG")
    file_input = page.locator(".map-sidebar input[type=file]")
    file_input.set_input_files({"name": "notes.png", "mimeType": "image/png", "buffer": b"text"})
    expect(page.locator(".toast")).to_contain_text("notes.png: this is not a complete PNG")
    file_input.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": buffer.getvalue()})
    picture = page.locator("image.map-background")
    expect(picture).to_be_attached()
    initial_x, initial_background = picture.get_attribute("x"), download_spec(page).background
    drag_between(page, (0.4, 0.5), (0.5, 0.5))
    expect(picture).not_to_have_attribute("x", initial_x)
    click_named_button(page, "Apply to encounter")
    expect(page.get_by_role("status")).to_have_text("In use")
    background = read_applied_spec(server).background
    assert (background.x - initial_background.x, background.y) == pytest.approx(
        (2.8, initial_background.y), abs=0.1
    )
    url = picture.get_attribute("href")
    assert server.api.get(url).content == buffer.getvalue()
    for secret, expected_status in ((None, 401), (server.create_seat("Halberd")["secret"], 403)):
        with server.create_client(secret) as client:
            assert client.get(url).status_code == expected_status
    page.goto(server.get_link(f"/map/{server.id}/print"))
    expect(page.locator(".units li")).to_have_count(4)
