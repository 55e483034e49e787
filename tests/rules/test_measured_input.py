"""Tests of sheet speeds and scales with a unit of measure, and of `delay` as a legal action."""

import pytest
from support.scripted_encounter import ScriptedEncounter

from wreckoner.engine.sheet_input import SheetParser
from wreckoner.rules.ddp import GAME as DDP


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"Speed": "80 km/h"}, "highway"),
        ({"Speed (mph)": 30}, "street"),
        ({"speed": "0 mph"}, "stationary"),
        ({"speed": "alley"}, "alley"),
    ],
)
def test_a_measured_d20_speed_becomes_its_category(fields, expected):
    assert ScriptedEncounter("d20", A={"hp": 10, **fields})["A"].speed == expected


def test_ddp_reads_mdc_by_location_as_sections():
    scenario = ScriptedEncounter("ddp", A={"M.D.C. by Location": {"Main Body": 300, "Arms (2)": 50}})
    assert [section.points for section in scenario["A"].sections.values()] == [300, 50, 50]


def test_a_scale_written_with_the_points_is_not_a_default():
    parser = SheetParser(DDP)
    parser.parse({"name": "A", "Main Body": "300 M.D.C."})
    assert ["scale" in keys for _, path, keys in parser.given_key_counts if not path] == [True]


def test_delay_is_legal_only_while_a_visible_unit_awaits_its_turn():
    sheet = {"hp": 10}
    scenario = ScriptedEncounter("d20", A=sheet, B=sheet, C=sheet | {"hidden": True})
    assert "delay" in [action.command for action in scenario["A"].legal_actions]
    scenario.do("next")
    assert [action.command for action in scenario["B"].legal_actions] == ["escape", "withdraw", "next"]
