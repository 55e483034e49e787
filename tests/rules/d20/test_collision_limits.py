"""D3: speed categories in mph, and the collision angle against a stationary obstacle."""

import pytest
from rules.d20.factories import create_duel

from wreckoner.rules.d20.categories import SPEEDS, get_speed_category


@pytest.mark.parametrize(
    ("mph", "expected"), [(35, "street"), (36, "highway"), (80, "highway"), (81, "all-out")]
)
def test_d3_street_is_up_to_35_mph_and_highway_up_to_80(mph, expected):
    assert SPEEDS[get_speed_category(mph)] == expected


@pytest.mark.parametrize("angle", ["head-on", "behind", "sideswipe"])
@pytest.mark.parametrize("obstacle", [{"wall": True}, {"target": "B"}])
def test_d3_a_wall_or_a_stationary_party_counts_as_side_on(angle, obstacle):
    scenario = create_duel(a_changes={"speed": "street"})
    scenario.do("collide", [20], first="A", angle=angle, **obstacle)
    assert scenario["A"].hp == 40
