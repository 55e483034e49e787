"""Tables are validated when they are merged."""

import pytest
from rules.swn.factories import LIGHT, apply_critical
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal, rules
from wreckoner.engine import table_merging
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_specs import HouseRules
from wreckoner.validation.structs import parse_struct


def create_house_rules(**tables):
    return parse_struct(HouseRules, {"tables": tables})


def create_row(roll, **fields):
    return {"roll": roll, "label": f"Row {roll}", **fields}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"die": "1d6", "rows": [create_row("1-2"), create_row("5-6")]}, "a gap: 1d6 can roll 3, 4"),
        ({"die": "1d6", "rows": [create_row("1-4"), create_row("4-6")]}, "4-6 overlaps 1-4"),
        ({"die": "1d2", "rows": [create_row("1-2", table="critical"), create_row("3")]}, "endless loop"),
        ({"rows": [create_row("1", table="sistems")]}, "Did you mean 'systems'"),
        ({"rows": [create_row("1", effect="armor")]}, "needs it"),
        ({"rows": [create_row("1", mods={"sped": -1})]}, "Did you mean 'speed'"),
    ],
)
def test_an_invalid_table_is_refused(table, message):
    with pytest.raises(Refusal, match=message):
        ScriptedEncounter("swn", house=create_house_rules(critical=table))


def test_a_row_override_preserves_other_rows_and_can_apply_a_timed_effect():
    scenario = ScriptedEncounter(
        "swn",
        house=create_house_rules(critical={"rows": [create_row("1", mods={"ac": 2}, lasts="1d4 rounds")]}),
        B=LIGHT,
    )
    apply_critical(scenario, 1, 2)
    apply_critical(scenario, 3)
    assert (scenario["B"].ac, scenario["B"].speed) == (6, 3)
    scenario.wait("2 rounds")
    assert scenario["B"].ac == 4


def test_a_unit_table_applies_only_to_that_unit():
    unit_tables = {"tables": {"critical": {"die": "1d2", "rows": [create_row("1-2", effect="comms")]}}}
    scenario = ScriptedEncounter("swn", A=LIGHT | unit_tables, B=LIGHT)
    scenario.hit("A", 9, [1, 1], critical=True)
    apply_critical(scenario, 1, 2)
    assert (scenario.get_effect_kinds("A"), scenario.get_effect_kinds("B")) == (
        ["comms-down"],
        ["armor-damage"],
    )


def test_an_unreachable_row_is_reported():
    state = EncounterState(rules.load_game("swn"), house=create_house_rules(critical={"die": "1d4"}))
    assert [
        str(field_error.message) for field_error in table_merging.find_unreachable_rows(state.get_tables())
    ] == [
        "1d4 never rolls 5 ('Electronics').",
        "1d4 never rolls 6 ('Pilot').",
    ]
