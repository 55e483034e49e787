"""Tests of the hangar's rendered output, without a browser."""

from support.encounter_factories import create_mech_sheet

from wreckoner import Encounter
from wreckoner.formats.printing.record_sheet import sheets_html
from wreckoner.web.components.unit_card import build_preview
from wreckoner.web.ui.templates import render_template


def test_s31_the_hangar_and_the_record_sheet_show_power_and_mass():
    encounter = Encounter.new("swn")
    encounter.add(create_mech_sheet("A", power=5, mass=4, systems=[{"name": "radar", "power": 3, "mass": 6}]))
    preview = build_preview(encounter.game, encounter.world().units[0].sheet)
    cards = render_template(
        "pages/hangar/cards.html",
        cards_by_source={"saved": ([preview], 0)},
        error_message="",
        search_query="",
        add_label="Add",
    )
    for html in (cards, sheets_html(encounter)):
        assert "3 of 5 used" in html
        assert "6 of 4 used, 2 over" in html
