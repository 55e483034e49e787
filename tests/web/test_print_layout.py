"""Browser tests of printed page counts, and of whether each diagram part receives clicks."""

import re

import pytest
from support.encounter_factories import (
    BODY,
    SHAPES,
    create_diagram_unit,
    create_parts,
    create_played_encounter,
)

from wreckoner import rules
from wreckoner.encounter import Encounter
from wreckoner.engine import resources
from wreckoner.engine.status import Part
from wreckoner.formats.diagram import diagram_svg
from wreckoner.formats.printing import screen_html, sheets_html

SCREEN_PAGE_COUNTS = {"swn": 1, "d20": 1, "ddp": 2}
REACHABLE_PARTS_SCRIPT = """() => {
    const found = new Set();
    for (let x = 0; x < 300; x += 4) for (let y = 0; y < 300; y += 4)
        found.add(document.elementFromPoint(x, y).closest('[data-part]')?.dataset.part);
    return [...found].filter(Boolean);
}"""


def count_pdf_pages(page, html):
    """Return the page counts on A4 and on Letter paper."""
    page.set_content(html)
    return [len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")]


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_each_sample_prints_on_one_page_and_the_gm_screen_within_its_limit(open_page, game_id):
    encounter, page = create_played_encounter(game_id), open_page()
    encounter.add(*resources.load_samples(encounter.game))
    assert count_pdf_pages(page, sheets_html(encounter, view="gm")) == [len(encounter.status().units)] * 2
    assert count_pdf_pages(page, screen_html(encounter.world())) == [SCREEN_PAGE_COUNTS[game_id]] * 2


def test_large_sheets_scale_to_one_page(open_page):
    encounter = Encounter.new("ddp")
    for sections, weapons, effects, length in [
        (14, 8, 9, 9),
        (15, 20, 0, 60),
        (60, 12, 12, 20),
        (100, 50, 9, 20),
    ]:
        name = f"{sections} {'Long Name ' * 7}"
        parts = [{"name": "body", "kind": "body", "points": 1_000_000}]
        padding = ("of the many " * 9)[:length]
        parts += [{"name": f"{n} {padding}", "kind": "leg", "points": 400} for n in range(sections - 1)]
        guns = [{"name": f"{n} {padding}", "damage": "2d6x10", "range": 4000} for n in range(weapons)]
        encounter.add({"name": name, "sections": parts, "weapons": guns})
        for n in range(effects):
            encounter.do("effect-add", target=name, name=f"{n} {padding}", mod={"strike": -1, "dodge": -1})
    assert count_pdf_pages(open_page(), sheets_html(encounter, view="gm")) == [4, 4]


@pytest.mark.parametrize("shape", SHAPES)
def test_no_part_is_hidden_behind_another(open_page, shape):
    page = open_page(width=300, height=300)
    for arms, legs, heads in [(2, 2, 1), (3, 4, 2), (0, 6, 0), (8, 9, 4)]:
        parts = [BODY, *create_parts("arm", arms), *create_parts("leg", legs), *create_parts("head", heads)]
        parts += [Part(f"hand {n}", "hand", 1, aim=True, part_of=f"arm {n + 1}") for n in range(arms)]
        parts += [Part(name, "equipment", 1, aim=True) for name in ("turret", "rack", "wings", "jets", "ecm")]
        parts += [*create_parts("cockpit", 1), *create_parts("engine", 1)]
        page.set_content(f'<body style="margin: 0">{diagram_svg(create_diagram_unit(*parts, shape=shape))}')
        assert {part.name for part in parts} - set(page.evaluate(REACHABLE_PARTS_SCRIPT)) == set(), (
            arms,
            legs,
            heads,
        )
