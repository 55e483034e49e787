import re
from random import Random
from xml.etree import ElementTree

import pytest

from wreckoner import Encounter, rules
from wreckoner.encounter import demo
from wreckoner.formats.map_export import export_map
from wreckoner.formats.map_svg import format_outline, render_terrain
from wreckoner.geometry.grid import parse_grid


@pytest.fixture
def encounter():
    with Encounter.new("swn") as encounter:
        encounter.add("Halberd", side="Wardens")
        encounter.add("Raider", side="Raiders")
        encounter.do("map-load", map={"name": "Ambush", "terrain": ["..#..."] * 5})
        encounter.do("place", target="Halberd", hex="1,3")
        yield encounter


@pytest.mark.parametrize("format", ["svg", "html"])
@pytest.mark.parametrize("has_fog", [False, True])
def test_an_unseen_unit_changes_no_byte_of_the_default_export(encounter, format, has_fog):
    if has_fog:
        encounter.do("scene", values={"fog": "yes"})
    else:
        encounter.do("set", target="Raider", values={"hidden": "yes"})
    exports = set()
    for hex_name in ("5,2", "6,4"):
        encounter.do("place", target="Raider", hex=hex_name)
        exports.add(export_map(encounter, format))
    (party_export,) = exports
    gm_export = export_map(encounter, format, "gm")
    for name, expected_presence in (("Halberd", True), ("Raider", False), ("Ambush", False)):
        assert (name in party_export, name in gm_export) == (expected_presence, True)


def test_the_svg_is_well_formed_with_literal_colors_and_escaped_names(encounter):
    encounter.add({"name": "<a>&", "class": "light", "hp": 30, "ac": 10}, side="Wardens")
    encounter.do("place", target="<a>&", hex="2,2")
    svg = export_map(encounter, "svg", theme="dark")
    assert "<a>&" in [element.text for element in ElementTree.fromstring(svg).iter()]
    assert "var(" not in svg
    assert set(re.findall(r'(?:url\(|href=")#([\w-]+)', svg)) <= set(re.findall(r'id="([\w-]+)"', svg))


@pytest.mark.parametrize("seed", range(5))
def test_an_outline_has_one_segment_for_each_boundary_side(seed):
    grid, random = parse_grid(("." * 9 + "\n") * 9), Random(seed)
    region = {index for index in grid.get_hexes() if random.random() < 0.6}
    inner_side_count = sum(other in region for index in region for other in grid.get_neighbors(index))
    assert len(re.findall("[hlz]", format_outline(region))) == 6 * len(region) - inner_side_count


def test_the_largest_map_has_no_element_for_each_hex():
    svg = render_terrain(parse_grid(("t~#r" * 50 + "\n") * 200, ("0 1 " * 100 + "\n") * 200))
    assert svg.count("<") - svg.count("</") < 2000


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_each_demo_unit_starts_on_the_map_in_sight_of_every_enemy(game_id):
    with Encounter.new(game_id) as encounter:
        demo.set_up_demo(encounter)
        units = encounter.world().units
        pairs = [(first, second) for first in units for second in units if first.side != second.side]
        assert {encounter.measure_line(a.name, b.name).line_of_sight for a, b in pairs} == {True}
