"""The exact odds of the D32 and A2 shortcuts equal an enumeration that takes no shortcut."""

import pytest
from rules.d20.factories import BO, PILOT, create_single_unit

from wreckoner import odds
from wreckoner.engine.context import RuleContext
from wreckoner.engine.enumeration.enumerating_context import EnumeratingContext

GYRO = {"name": "gyro", "mods": {"manoeuvre": 6, "saves": 3}}
WALL = {"command": "collide", "first": "B", "wall": True}
CRITICAL_HIT = {"command": "hit", "target": "B", "damage": "3", "critical": True}


@pytest.mark.parametrize(
    ("changes", "command"),
    [
        ({"speed": "street", "pilot": PILOT | {"hp": 12, "piloting": 0}, "crew": [BO]}, CRITICAL_HIT),
        ({"speed": "street", "pilot": PILOT | {"hp": 5, "piloting": 0}}, CRITICAL_HIT),
        ({"speed": "highway", "size": "tiny", "hp": 2, "pilot": PILOT | {"hp": 6}, "crew": [BO]}, WALL),
        (
            {
                "speed": "highway",
                "size": "tiny",
                "hp": 15,
                "cover": "half",
                "abilities": [GYRO],
                "pilot": PILOT | {"hp": 3, "piloting": 8},
            },
            WALL,
        ),
    ],
)
def test_shortcuts_do_not_change_the_odds(changes, command, monkeypatch):
    encounter = create_single_unit(**changes).encounter
    actual = odds(encounter, command)
    for name in ("roll_amount", "roll_final_check", "roll_unbranched_check"):
        monkeypatch.setattr(EnumeratingContext, name, getattr(RuleContext, name))
    expected = odds(encounter, command, choose={"waive": "no"})  # any preset choice disables row pruning
    assert (actual.method, expected.method) == ("exact", "exact")
    assert expected.pilot_killed > 0
    for name in ("pilot_hurt", "pilot_killed", "disabled", "destroyed", "mean_damage"):
        assert getattr(actual, name) == pytest.approx(getattr(expected, name), abs=1e-11), name
