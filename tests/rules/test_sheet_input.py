"""A sheet's unknown keys are reported or refused, in the same way for a dict and a file."""

import json

import pytest

from wreckoner import Encounter, Refusal, load_sheets, rules
from wreckoner.engine.sheet_input import parse_sheet

SHEET = {"name": "a", "hp": 5}


def test_an_ignored_key_is_reported_by_every_method_that_adds_a_sheet():
    sheet, expected = SHEET | {"paint": "red"}, ["a: ignored the unknown field 'paint'."]
    assert Encounter.new("d20").add(sheet).notes == expected
    assert Encounter.new("d20").do("add", sheets=[{"sheet": sheet, "count": 2}]).notes == expected


def test_an_unknown_key_is_refused_if_the_caller_cannot_report_it():
    with pytest.raises(Refusal, match="paint: there is no such field"):
        parse_sheet(rules.load_game("d20"), SHEET | {"paint": "red"})


@pytest.mark.parametrize("fields", [{"armr": "x"}, {"hardnes": "x"}, {"pilot": {"refex": 2}}, {"plating": 8}])
def test_a_misspelt_key_is_refused_in_a_dict_and_in_a_file(fields, tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps(SHEET | fields))
    with pytest.raises(Refusal) as dict_refusal:
        Encounter.new("d20").add(SHEET | fields)
    with pytest.raises(Refusal) as file_refusal:
        load_sheets(path, "d20")
    assert str(dict_refusal.value) in str(file_refusal.value)


@pytest.mark.parametrize(
    ("pilot", "cause"),
    [({"paint": "red"}, "pilot.paint: there is no such"), ({"hp": "4/9"}, "only the maximum")],
)
def test_refit_refuses_fields_that_it_would_ignore(pilot, cause):
    encounter = Encounter.new("d20")
    encounter.add(SHEET)
    with pytest.raises(Refusal, match=cause):
        encounter.do("refit", target="a", pilot=pilot)
