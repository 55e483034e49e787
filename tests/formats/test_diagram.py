import re
from xml.etree import ElementTree

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.encounter_factories import (
    BODY,
    SHAPES,
    create_diagram_unit,
    create_parts,
    create_played_encounter,
)

from wreckoner import Encounter, rules
from wreckoner.encounter.views import Viewer, build_player_view
from wreckoner.engine.status import Part
from wreckoner.formats.diagram import describe, diagram_svg, geometry
from wreckoner.formats.diagram.layout import compute_layout

KINDS = ("head", "cockpit", "arm", "hand", "leg", "engine", "equipment", "tail")
CONDITIONS = ("intact", "damaged", "disabled", "destroyed")


def get_attribute_values(svg, attribute):
    return sorted(e.get(attribute) for e in ElementTree.fromstring(svg).iter() if attribute in e.attrib)


def render_outlines(unit, aimed=""):
    """Return the SVG without colors or text."""
    return tuple(re.findall(r' d="([^"]*)"', diagram_svg(unit, aimed)))


@st.composite
def generate_units(draw):
    parts = [BODY]
    for n in range(draw(st.integers(0, 24))):
        word = draw(st.sampled_from(["left", "right", "wing", "track", "jet", "turret", "odd"]))
        damage_fields = draw(st.floats(0, 1)), draw(st.sampled_from(CONDITIONS))
        attachment_fields = draw(st.sampled_from(parts)).name, draw(st.booleans())
        parts.append(
            Part(
                f"{word} {n}",
                draw(st.sampled_from(KINDS)),
                *damage_fields,
                draw(st.booleans()),
                *attachment_fields,
            )
        )
    carriers = st.sampled_from(["", *(part.name for part in parts)])
    mounts = draw(st.lists(st.tuples(st.sampled_from(CONDITIONS), carriers), max_size=9))
    weapons = {f"gun {n}": mount for n, mount in enumerate(mounts)}
    return create_diagram_unit(*parts, shape=draw(st.sampled_from(SHAPES)), weapons=weapons)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(generate_units())
def test_every_part_and_weapon_is_drawn_once_and_only_aimable_parts_are_targets(unit):
    svg = diagram_svg(unit)
    assert get_attribute_values(svg, "data-part") == sorted(part.name for part in unit.parts if part.aim)
    assert len(get_attribute_values(svg, "data-grade")) == len(unit.parts)
    assert get_attribute_values(svg, "data-weapon") == sorted(unit.weapons)


@pytest.mark.parametrize("game", rules.list_game_ids())
def test_both_views_of_a_real_fight_are_drawn_with_their_text_equivalent(game):
    encounter = create_played_encounter(game)
    for unit in [
        *encounter.status().units.values(),
        *build_player_view(encounter, Viewer()).status.units.values(),
    ]:
        svg = diagram_svg(unit)
        assert ElementTree.fromstring(svg).get("aria-label") == describe(unit)
        assert not re.search(r" id=|url\(|<style|style=", svg)


@pytest.mark.parametrize("kind", ["arm", "leg", "head", "cockpit", "equipment"])
@pytest.mark.parametrize("shape", SHAPES)
def test_damage_levels_are_distinguishable_without_color(shape, kind):
    damage_levels = [(1, "intact"), (0.9, "damaged"), (0.5, "damaged"), (0.1, "damaged"), (1, "disabled")]
    parts = [Part("it", kind, *damage_level) for damage_level in [*damage_levels, (0, "destroyed")]]
    parts.append(Part("it", kind, 0, "destroyed", severed=True))
    assert len({render_outlines(create_diagram_unit(BODY, part, shape=shape)) for part in parts}) == len(
        parts
    )


def test_weapons_hazards_and_states_differ_without_colour():
    units = [create_diagram_unit(weapons={"gun": (condition, "body")}) for condition in CONDITIONS]
    units += [
        create_diagram_unit(hazards=h) for h in ({}, {"fire": 1}, {"fire": 3}, {"flood": 0.1}, {"flood": 0.9})
    ]
    units += [create_diagram_unit(state=state) for state in ("disabled", "destroyed")]
    assert len(set(map(render_outlines, units))) == len(units)


def test_only_the_targeted_part_is_marked():
    unit = create_diagram_unit(BODY, *create_parts("arm", 2))
    assert re.findall(r'data-part="([^"]*)"[^>]*data-aimed', diagram_svg(unit, "arm 2")) == ["arm 2"]
    assert render_outlines(unit, "arm 1") != render_outlines(unit, "arm 2")
    assert diagram_svg(unit, "no such part") == diagram_svg(unit)


@pytest.mark.parametrize(("shape", "is_on_left"), [("humanoid", True), ("walker", True), ("flier", False)])
def test_a_right_arm_is_drawn_on_the_units_right_side(shape, is_on_left):
    unit = create_diagram_unit(BODY, Part("Left arm", "arm", 1), Part("Right arm", "arm", 1), shape=shape)
    arm = next(
        placed_shape.shape
        for placed_shape in compute_layout(unit).placed_shapes
        if placed_shape.part.name == "Right arm"
    )
    assert (geometry.compute_bounds(arm.get_plates())[2] < 0) == is_on_left


def test_a_person_is_not_drawn_as_a_mech():
    with Encounter.new("ddp") as encounter:
        encounter.add("Sapper")
        unit = encounter.status().units["Sapper"]
    person, mech = (msgspec.structs.replace(unit, shape=shape) for shape in ("person", "humanoid"))
    assert not compute_layout(person).unplaced_parts
    assert render_outlines(person) != render_outlines(mech)


def test_numbered_copies_render_identically():
    parts = BODY, *create_parts("arm", 2), *create_parts("head", 1)
    assert len({render_outlines(create_diagram_unit(*parts, name=f"Raider {n}")) for n in range(12)}) == 1


@pytest.mark.parametrize("name", ["<img src=x onerror=alert(1)>", '"><script>', "' on='x", "&amp; ]]>"])
def test_names_are_escaped(name):
    unit = create_diagram_unit(
        BODY, Part(name, "equipment", 1, aim=True), name=name, weapons={name: ("intact", "body")}
    )
    svg = diagram_svg(unit, name)
    tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(svg).iter()}
    assert tags <= {"svg", "g", "path", "title", "text", "circle"}
    assert name in get_attribute_values(svg, "data-part")
    assert get_attribute_values(svg, "data-weapon") == [name]


def test_the_description_lists_the_most_severe_damage_first():
    assert describe(create_diagram_unit()) == "Test, humanoid, operational. No damage."
    unit = create_diagram_unit(
        Part("body", "body", 0.2, "damaged"),
        Part("left arm", "arm", 0, "destroyed", severed=True),
        state="disabled",
        weapons={"laser": ("destroyed", "left arm"), "axe": ("intact", "body")},
        hazards={"fire": 2, "flood": 0.5},
    )
    assert describe(unit) == (
        "Test, humanoid, disabled. On fire in 2 places. Taking on water. "
        "Torn off: left arm. Destroyed: laser. Badly damaged: body."
    )
