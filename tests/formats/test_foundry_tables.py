"""Importing Foundry tables, and exporting tables for Foundry and Roll20."""

import json
import re

import pytest

from wreckoner import rules
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal
from wreckoner.formats.foundry_tables import read_foundry_tables
from wreckoner.formats.houses import review_house
from wreckoner.formats.rolltables import shelf_of
from wreckoner.formats.table_export import write_table
from wreckoner.formats.table_rolls import roll_table


def create_row(low, high, text="", **extra_fields):
    return {"type": 0, "text": text, "range": [low, high], "weight": 1, **extra_fields}


def create_table_file(name, formula, *rows, **extra_fields):
    return f"{name}.json", json.dumps(
        {"name": name, "formula": formula, "results": rows, **extra_fields}, indent=1
    ).encode()


def roll_first_table(dice, *files):
    roll_tables, _ = read_foundry_tables(files)
    return roll_table(roll_tables, next(iter(roll_tables)), dice).results


INNER_TABLE_FILE = create_table_file(
    "Inner", "2D6", create_row(8, 12, "High"), create_row(2, 7, "Low"), _id="abc"
)
LINKS = {
    "v9": {"type": 1, "text": "Inner", "collection": "RollTable", "resultId": "stale"},
    "v10": {"type": 1, "text": "Inner", "documentCollection": "RollTable", "documentId": "abc"},
    "v11 pack": {"type": 2, "text": "Inner", "documentCollection": "world.charts", "documentId": "abc"},
    "v12": {"type": "document", "text": "Inner", "documentCollection": "RollTable", "documentId": "abc"},
    "v13": {
        "type": "document",
        "name": "Inner",
        "description": "",
        "documentUuid": "Compendium.a.b.RollTable.abc",
    },
}


@pytest.mark.parametrize("version", LINKS)
def test_a_link_of_any_version_is_followed(version):
    outer = create_table_file(
        "Outer", "1d4", create_row(1, 3, "Nothing"), {"range": [4, 4], **LINKS[version]}
    )
    assert roll_first_table([4, 8], outer, INNER_TABLE_FILE) == ["Inner", "High"]


def test_a_link_resolves_by_id_before_name():
    outer = create_table_file("Outer", "1d1", create_row(1, 1, **{**LINKS["v10"], "text": "Decoy"}))
    assert roll_first_table(
        [1, 2], outer, create_table_file("Decoy", "1d2", create_row(1, 2, "Wrong")), INNER_TABLE_FILE
    ) == ["Decoy", "Low"]


def test_a_missing_table_is_named_and_a_link_to_an_actor_is_only_text():
    actor = create_row(2, 2, "Inner", type="pack", documentCollection="game.monsters", documentId="x")
    outer = create_table_file("Outer", "1d2", create_row(1, 1, **LINKS["v9"]), actor)
    (note,) = read_foundry_tables([outer]).notes
    assert "the linked table 'Inner' is missing" in note
    assert roll_first_table([2], outer, INNER_TABLE_FILE) == ["Inner"]


def test_overlapping_rows_all_apply_and_a_gap_is_rerolled():
    irregular_table = create_table_file(
        "Odd", "1d6", create_row(1, 3, "A"), create_row(3, 4, "B"), create_row(9, 9, "Never")
    )
    assert roll_first_table([6, 5, 3], irregular_table) == ["A", "B"]
    notes = "\n".join(read_foundry_tables([irregular_table]).notes)
    for expected_text in ("never rolls 9", "a gap at 5-6", "overlap at 3"):
        assert expected_text in notes


def test_weights_count_only_when_the_formula_is_blank():
    rows = create_row(1, 1, "A", weight=3), create_row(2, 2, "B")
    assert roll_first_table([3], create_table_file("T", "", *rows)) == ["A"]
    assert roll_first_table([2], create_table_file("T", "1d2", *rows)) == ["B"]


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        (
            {"text": "<p>Fire &amp; <b>s</b>moke</p><p>now<br>here</p><script>x()</script>"},
            "Fire & smoke now here",
        ),
        ({"text": "Take [[/r 2d6 # heat]] or [[1d4]]{a little}, if 2 < 3"}, "Take 2d6 or a little, if 2 < 3"),
        ({"text": "See @UUID[Actor.x]{the tank}\x1b[31m"}, "See the tank"),
        ({"name": "Fire", "description": "<p>It burns.</p>"}, "Fire: It burns."),
    ],
)
def test_markup_is_converted_to_plain_text(fields, text):
    assert roll_first_table([1], create_table_file("T", "1d1", create_row(1, 1, **fields))) == [text]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (create_table_file("T", "2d6x10", create_row(1, 200)), "line 3: formula: .*explodes"),
        (create_table_file("T", "1d6/2", create_row(0, 3)), "does not round"),
        (create_table_file("T", "1d6", create_row(7, 8)), "reaches none of the rows"),
        (create_table_file("T", "1d6", create_row(6, 1)), "line 8: the range 6 to 1 is in descending order"),
        (create_table_file("T", "1d6"), "0 results"),
        (create_table_file("Inner", "1d6", create_row(1, 6, **LINKS["v9"])), "endless loop"),
        (("a.json", b'{"name": "Tank"}'), "not a Foundry table"),
    ],
)
def test_a_table_that_cannot_be_rolled_is_refused(file, cause):
    with pytest.raises(Refusal, match=cause):
        read_foundry_tables([file])


def test_exponential_table_recursion_is_stopped():
    recursive_row = create_row(1, 99, **LINKS["v9"])
    with pytest.raises(Refusal, match="No result after"):
        roll_first_table(
            [1] * 50,
            create_table_file(
                "Inner", "1d100", recursive_row, recursive_row, recursive_row, create_row(100, 100, "End")
            ),
        )


@pytest.mark.parametrize(("dice", "cause"), [([13], "cannot roll 13"), ([5, 5], "left over")])
def test_entered_dice_must_match_the_table(dice, cause):
    with pytest.raises(Refusal, match=cause):
        roll_first_table(dice, INNER_TABLE_FILE)


def export_table(file, format):
    roll_tables, _ = read_foundry_tables([file])
    return write_table(roll_tables, next(iter(roll_tables)), format)


def test_roll20_weights_equal_each_rows_outcome_count():
    file = create_table_file(
        "Hit place",
        "2d10",
        create_row(2, 12, "Body"),
        create_row(13, 16, "Arm [left] -- off"),
        create_row(17, 25, "Head"),
    )
    commands, prefix_count = re.subn("--Wreckoner-[0-9a-f]{6}-", "--", export_table(file, "roll20"))
    assert prefix_count == 4
    assert commands.splitlines() == [
        "!import-table --Hit-place --show",
        "!import-table-item --Hit-place --Body --64 --",
        "!import-table-item --Hit-place --Arm <%%91%%>left<%%93%%> <%%-%%> off --26 --",
        "!import-table-item --Hit-place --Head --10 --",
    ]


def test_exported_text_is_escaped_and_multiplication_is_not_exploding_dice():
    house = (
        "tables: {t: {die: 1d2x10, rows: [{roll: 10-20, label: '<b> [[1d6]] @UUID[x] @{hp} ?{q} #macro'}]}}"
    )
    roll_tables = shelf_of(review_house("h.yaml", house.encode(), "swn").tables)
    foundry = json.loads(write_table(roll_tables, "t", "foundry"))
    assert foundry["formula"] == "1d2*10"
    assert not re.search(r"<b>|\[\[|@UUID", foundry["results"][0]["text"])
    assert not re.search(r"\[\[|@\{|\?\{|#macro", write_table(roll_tables, "t", "roll20"))


@pytest.mark.parametrize("game", rules.list_game_ids())
def test_every_bundled_table_keeps_its_odds_and_effects_through_an_export(game):
    tables = EncounterState(rules.load_game(game)).get_tables()
    roll_tables = shelf_of(tables)
    files = {f"{key}.json": write_table(roll_tables, key, "foundry").encode() for key in tables}

    def summarize_table(table):
        return [
            (r.label, r.effect, r.table, r.dice, r.duration_text, r.mods, p)
            for r, p in table.compute_row_probabilities()
            if p
        ]

    for key, before in tables.items():
        house = {"tables": {key: {"foundry": [f"{key}.json", *(files.keys() - {f"{key}.json"})]}}}
        after = review_house("h.json", json.dumps(house).encode(), game, files).tables[key]
        assert (summarize_table(after), after.falls_through) == (
            summarize_table(before),
            before.falls_through,
        )
        table_commands = write_table(roll_tables, key, "roll20").split("!import-table --")[1]
        weights = [int(weight) for weight in re.findall(r"--([0-9]+) --$", table_commands, re.MULTILINE)]
        assert [w / sum(weights) for w in weights] == pytest.approx(
            [row[-1] for row in summarize_table(before)]
        )
