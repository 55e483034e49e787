"""Each row of the system damage table changes the result of a later command."""

import pytest
from rules.d20.factories import BO, CANNON, WAIVED, create_duel

from wreckoner import Refusal

FULLY_EQUIPPED = {
    "speed": "street",
    "abilities": [{"name": "sensors", "mods": {"to_hit": 2}}],
    "cargo": [{"name": "pod", "sheet": {"hp": 9}}],
    "passengers": [BO],
    "weapons": [CANNON],
}
# Each entry: the dice after the table roll, and a later command that the row must change.
CASES_BY_ROLL = {
    1: ([20], {"command": "manoeuvre", "target": "B", "dice": [8]}),
    5: ([], {"command": "launch", "target": "B", "craft": "pod"}),
    7: ([2], {"command": "extinguish", "target": "B", "by": "Bo", "dice": [20]}),
    9: ([], {"command": "wait", "time": "1 round", "dice": [1, 20, 20]}),
    10: ([], {"command": "wait", "time": "1 round", "dice": [1, 20, 20]}),
    13: ([], {"command": "attack", "attacker": "B", "target": "A", "dice": [7]}),
    17: ([], {"command": "attack", "attacker": "B", "target": "A", "dice": [7]}),
    19: ([2], {"command": "attack", "attacker": "B", "target": "A", "dice": [7]}),
}
EXPECTED_TEXT_BY_ROLL = {
    1: "fails the manoeuvre",
    5: "pod does not work",
    7: "Bo is down",
    9: "alley",
    10: "alley",
    13: "cannon is disabled",
    17: "miss",
    19: "its pilot is down",
}


def run_after_hit(command, **hit_fields):
    """Return the log or the refusal of `command`, run on a burning unit after a critical hit."""
    scenario = create_duel(b_changes=FULLY_EQUIPPED | {"hp": 200}, rulings={"die": "1d20"})
    scenario.hit("B", 50, critical=True, **hit_fields)
    scenario.set("B", fires=1)
    fields = dict(command)
    try:
        return str(scenario.encounter.do(fields.pop("command"), **fields))
    except Refusal as refusal:
        return str(refusal)


@pytest.mark.parametrize("roll", CASES_BY_ROLL)
def test_a_row_changes_a_later_command(roll):
    dice, command = CASES_BY_ROLL[roll]
    assert EXPECTED_TEXT_BY_ROLL[roll] in run_after_hit(command, dice=[roll, *dice])
    assert EXPECTED_TEXT_BY_ROLL[roll] not in run_after_hit(command, **WAIVED)
