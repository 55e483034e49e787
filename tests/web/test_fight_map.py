"""The map on the fight screen."""

from playwright.sync_api import expect

from wreckoner.formats.map_svg import get_center
from wreckoner.geometry.hexes import parse_hex

TO_SCREEN_SCRIPT = """([x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(document.querySelector(".map-hover").getScreenCTM());
    return [point.x, point.y];
}"""


def place_units(encounter):
    encounter.do(
        "map-load", map={"terrain": ["." * 14, "...#" + "." * 10, "." * 14, "......t" + "." * 7] * 2}
    )
    units = (("Halberd", "A", "3,2"), ("Bombard", "A", "1,7"), ("Raider", "B", "5,2"), ("Wasp", "B", "7,4"))
    for name, side, hex_name in units:
        encounter.add(name, side=side)
        encounter.do("place", target=name, hex=hex_name)


def get_point(fight, hex_name):
    return fight.page.evaluate(TO_SCREEN_SCRIPT, get_center(parse_hex(hex_name)))


def drag_pointer(fight, start, end):
    mouse = fight.page.mouse
    mouse.move(*start)
    mouse.down()
    mouse.move(*end, steps=3)
    mouse.up()


def test_three_clicks_move_and_attack_with_the_maps_values(open_fight_page, check_accessibility):
    fight = open_fight_page("swn", prepare=place_units, height=650)
    page, label = fight.page, fight.page.locator(".map-label.is-cursor")
    page.mouse.move(*get_point(fight, "3,4"))
    expect(label).to_have_text("Move: cost 2")
    with fight.wait_for_update():
        page.mouse.click(*get_point(fight, "3,4"))
    page.mouse.click(*get_point(fight, "7,4"))
    expect(fight.attacker).to_contain_text("8 m · cover 2")
    fight.fire_weapon("laser")
    assert fight.get_last_entry().command["target"] == "Wasp"
    expect(fight.log).to_contain_text("range 8 m, cover 2")

    handle = page.locator(".map-handle").bounding_box()
    with fight.wait_for_update():
        drag_pointer(fight, (handle["x"] + 7, handle["y"] + 7), get_point(fight, "3,1"))
    assert fight.get_unit_status("Halberd").facing == "n"
    with fight.wait_for_update():
        drag_pointer(fight, get_point(fight, "5,2"), get_point(fight, "8,4"))
    assert fight.get_last_entry().command["command"] == "place"

    page.mouse.click(*get_point(fight, "1,7"))
    expect(fight.attacker.get_by_role("heading")).to_contain_text("Bombard")
    page.mouse.move(*get_point(fight, "7,4"))
    expect(label).to_contain_text("The blast also catches Raider")
    check_accessibility(page)


def test_the_keyboard_moves_turns_and_follows_the_overlay(open_fight_page):
    fight = open_fight_page("swn", prepare=place_units)
    fight.page.keyboard.press("ArrowDown")
    fight.press_key("Enter")
    fight.press_key(".")
    unit = fight.get_unit_status("Halberd")
    assert (unit.position, unit.facing) == ("3,3", "sw")
    fight.page.keyboard.press("p")
    expect(fight.page.locator(".map-legend")).to_contain_text("damage taken")
    fight.press_key("g")
    assert fight.get_unit_status("Halberd").position != "3,3"
    fight.press_key("z")
    fight.press_key("v")
    assert fight.get_last_entry().command["charge"]


def test_a_map_is_added_deployed_and_removed_by_touch(open_fight_page):
    fight = open_fight_page("ddp", width=1024, has_touch=True)
    page = fight.page
    page.get_by_role("button", name="Add map").tap()
    with fight.wait_for_update():
        fight.dialog.locator(".map-choices button").first.tap()
    attacker = fight.encounter.status().units[fight.encounter.status().turn]
    with fight.wait_for_update():
        page.get_by_role("group", name=f"Deploy {attacker.side}").get_by_role("button", name="west").tap()
    destination = max(moves := fight.encounter.list_moves(attacker.name).hexes, key=moves.get)
    page.touchscreen.tap(*get_point(fight, destination))
    expect(page.locator(".map-label.is-cursor")).to_contain_text("tap again")
    with fight.wait_for_update():
        page.touchscreen.tap(*get_point(fight, destination))
    assert fight.get_unit_status(attacker.name).position == destination
    page.get_by_role("button", name="Map", exact=True).tap()
    fight.click_and_wait(fight.dialog, "Remove the map")
    expect(page.get_by_role("region", name="Map", exact=True)).to_be_hidden()
