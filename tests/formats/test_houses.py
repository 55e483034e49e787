"""House files, the worked examples, and the schemas."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from wreckoner import Encounter, rules
from wreckoner.errors import Refusal, ValidationError
from wreckoner.formats.checking import check_files
from wreckoner.formats.houses import load_house, read_house, review_house, review_house_file
from wreckoner.formats.roster_export import write_template
from wreckoner.formats.schemas import house_schema, sheet_schema

EXAMPLES = Path(__file__).parents[2] / "src/wreckoner/examples"


def get_validation_errors(text):
    with pytest.raises(ValidationError) as error_info:
        read_house("h.yaml", text.encode(), "swn")
    return [str(error).removeprefix("h.yaml, line ") for error in error_info.value.errors]


def test_short_ruling_names_are_stored_as_full_ids():
    house = read_house("h.yaml", b"Rules: SWN\nRulings: {Armor: Always, cargo-loss: 50%}")
    assert (house.rules, house.rulings) == ("swn", {"swn.armor": "always", "swn.cargo-loss": "50"})


def test_validation_errors_are_reported_by_line_in_file_order():
    errors = get_validation_errors("""\
rulings:
  armor: never
tables:
  systems:
    die: 1d6
    rows:
      - {roll: 1-3, label: A}
      - {roll: 3-4, label: B, effect: melt}
      - {roll: 5, label: C, table: nowhere, when: {stride: by-clas}}
  ping: {die: 1d2, rows: [{roll: 1-2, label: P, table: pong}]}
  pong: {die: 1d2, rows: [{roll: 1-2, label: Q, table: ping}]}
units:
  Raider:
    pilot: {rows: [{roll: 1, label: R, mods: {luck: 1}}]}
""")
    expected = [
        "2:never",
        "4:a gap",
        "8:overlaps",
        "8:'melt'",
        "9:by-clas",
        "9:nowhere",
        "10:loop",
        "11:loop",
        "14:'luck'",
    ]
    assert len(errors) == len(expected)
    for error, (line, _, expected_text) in zip(
        errors, (expected_error.partition(":") for expected_error in expected), strict=True
    ):
        assert error.startswith(f"{line}:")
        assert expected_text in error


def test_a_new_die_that_leaves_a_bundled_table_with_a_gap_is_refused():
    assert get_validation_errors("tables:\n  pilot:\n    die: 1d6")[0].startswith(
        "2: tables.pilot: a gap: 1d6 can roll 5, 6"
    )


def test_unreachable_rows_and_tables_are_warnings():
    text = "tables:\n  pilot:\n    rows:\n    - {roll: 9, label: Far}"
    text += "\n  spare: {die: 1d2, rows: [{roll: 1-2, label: S}]}\n  systems: {die: 1d3}"
    unreachable_note, unused_note, truncation_note = review_house("h.yaml", text.encode(), "swn").notes
    assert "line 4" in unreachable_note and "never rolls 9" in unreachable_note
    assert "line 5" in unused_note and "nothing leads to this table" in unused_note
    assert "line 6" in truncation_note and "1d3 never rolls 4" in truncation_note


def test_a_row_can_depend_on_a_short_ruling_name():
    text = "rulings: {armor: always}\ntables: {pilot: {rows: [{roll: 1, label: New, when: {armor: Always}}]}}"
    assert review_house("h.yaml", text.encode(), "swn").tables["pilot"].get_row(1).label == "New"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("name: a\n---\nname: b", "line 3: a second document"),
        ("ruling: {}", "Did you mean 'rulings'"),
    ],
)
def test_an_invalid_house_file_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_house("h.yaml", text.encode(), "swn")


def create_foundry_json(name, *rows):
    results = [
        {"range": [low, high], "text": text, **dict(*extra_fields)} for low, high, text, *extra_fields in rows
    ]
    return json.dumps({"name": name, "formula": "1d6", "results": results})


def test_a_foundry_table_can_be_a_house_table_with_effect_overrides(tmp_path):
    link = {"type": 1, "collection": "RollTable"}
    (tmp_path / "a.json").write_text(
        create_foundry_json("Woes", (1, 3, "Smoke"), (3, 3, "Sparks"), (6, 6, "Worse", link))
    )
    (tmp_path / "b.json").write_text(create_foundry_json("Worse", (1, 6, "Boom")))
    text = "rules: swn\ntables:\n  systems:\n    foundry: [a.json, b.json]"
    text += "\n    rows: [{roll: 1, label: Stall, effect: comms}]"
    (tmp_path / "h.yaml").write_text(text)
    tables = review_house_file(tmp_path / "h.yaml").tables
    assert [(row.range_text, row.label, row.effect or row.table) for row in tables["systems"].rows] == [
        ("1", "Stall", "comms"),
        ("2", "Smoke", ""),
        ("3", "Smoke; Sparks", ""),
        ("4-5", "Roll again", "systems"),
        ("6", "Worse", "worse"),
    ]
    assert tables["worse"].get_row(4).label == "Boom"


def test_rules_given_as_bytes_never_open_a_file(tmp_path):
    (tmp_path / "a.json").write_text(create_foundry_json("Woes", (1, 6, "Smoke")))
    text = json.dumps({"tables": {"systems": {"foundry": str(tmp_path / "a.json")}}})
    assert "is not attached to these rules" in get_validation_errors(text)[0]


def test_a_foundry_file_alone_replaces_the_table_of_its_name():
    review = review_house("t.json", create_foundry_json("Critical", (1, 6, "Dent")).encode(), "swn")
    assert (review.tables["critical"].get_row(6).label, review.notes) == ("Dent", [])


@pytest.mark.parametrize("game", rules.list_game_ids())
def test_each_games_example_has_no_warnings_and_matches_its_schema(game):
    path = EXAMPLES / f"{game}-house.yaml"
    (verdict,) = check_files([path])
    assert (verdict.faults, verdict.notes) == ([], [])
    assert verdict.holds.startswith(f"{game} house rules")
    jsonschema.validate(yaml.safe_load(path.read_bytes()), house_schema(game))


def test_the_d20_example_changes_play():
    with Encounter.new("d20", house=load_house(EXAMPLES / "d20-house.yaml")) as encounter:
        encounter.add({"name": "A", "hp": 60})
        encounter.hit("A", 10, critical=True, dice=[10, 2, 3])
        (effect,) = encounter.world().units[0].effects
        assert (effect.label, effect.mods) == ("Brownout", {"to_hit": -2, "manoeuvre": -2})


def test_the_ddp_example_changes_play():
    with Encounter.new("ddp", house=load_house(EXAMPLES / "ddp-house.yaml")) as encounter:
        encounter.add({"name": "A", "sections": [{"name": "body", "kind": "body", "points": 400}]})
        encounter.hit("A", 10, critical=True, dice=[2, 1, 3])
        (effect,) = encounter.world().units[0].effects
        assert (effect.label, effect.mods) == ("Staggering", {"strike": -2, "dodge": -3})


def test_the_swn_example_changes_play():
    with Encounter.new("swn", house=load_house(EXAMPLES / "swn-house.yaml")) as encounter:
        encounter.add({"name": "A", "class": "light", "hp": 60, "ac": 5, "speed": 4})
        # The failed save, Systems, Reactor, the coolant leak, and its rounds.
        encounter.hit("A", 10, critical=True, dice=[1, 4, 5, 6, 2])
        (effect,) = encounter.world().units[0].effects
        assert (effect.label, effect.mods) == ("Coolant leak", {"to_hit": -1, "speed": -1})


@pytest.mark.parametrize("game", rules.list_game_ids())
def test_schemas_accept_valid_documents_and_reject_invalid_ones(game):
    sheets, house = (
        jsonschema.Draft202012Validator(build_schema(game)) for build_schema in (sheet_schema, house_schema)
    )
    for validator in (sheets, house):
        validator.check_schema(validator.schema)
    sheets.validate(yaml.safe_load((rules.load_game(game).resource_directory / "samples.yaml").read_bytes()))
    sheets.validate(roster := yaml.safe_load(write_template(game, "yaml")))
    house.validate(
        {"tables": yaml.safe_load((rules.load_game(game).resource_directory / "tables.yaml").read_bytes())}
    )
    assert not sheets.is_valid({**roster["units"][0], "colour": "red"})
    assert not house.is_valid({"rulings": {"no-such": "on"}})
    assert not house.is_valid({"tables": {"t": {"rows": [{"roll": 1, "label": "x", "effect": "no-such"}]}}})


def test_check_detects_each_file_type(tmp_path):
    files = {
        "roster.yaml": "rules: swn\nunits: [{name: A, class: suit, hp: 1, ac: 1}]",
        "sheet.yaml": "{name: A, class: suit, hp: 1, ac: 1, tables: {pilot: {title: Crew}}}",
        "house.yaml": "rules: swn\nunits: {A: {pilot: {title: Crew}}}",
        "table.json": create_foundry_json("Woes", (1, 6, "Smoke")),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert [verdict.holds for verdict in check_files([tmp_path / name for name in files])] == [
        "1 swn sheet: A",
        "1 swn sheet: A",
        "swn house rules: 0 rulings, 1 table",
        "1 Foundry table: Woes",
    ]
