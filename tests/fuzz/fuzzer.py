"""Fuzzes the dice parser and file readers with mutated input. Any exception except a Refusal is a failure.

Run: python tests/fuzz/fuzzer.py [dice|sheets|houses|tables]... --seconds 600 [--seed N]
"""

import argparse
import io
import json
import re
import sys
import time
import traceback
import zipfile
from functools import cache
from pathlib import Path
from random import Random

from wreckoner import rules
from wreckoner.dice import parse
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal
from wreckoner.formats.foundry_tables import read_foundry_tables
from wreckoner.formats.houses import review_house
from wreckoner.formats.rolltables import shelf_of
from wreckoner.formats.roster_export import ROSTER_FORMATS, write_roster, write_template
from wreckoner.formats.sheets import read_sheets
from wreckoner.formats.table_export import TABLE_FORMATS, write_table
from wreckoner.formats.table_rolls import roll_table

CASE_TIMEOUT_SECONDS = 5
EXAMPLES = Path(__file__).parents[2] / "src/wreckoner/examples"
DICE = ["3d8+2", "2D6x10 M.D.", "4d6kh3", "floor((1d4+1)/2)", "d%-1d6x1,000", "-2d20dl"]
MUTATION_TOKENS = [
    *"[]{}(),;:|\"'#&*!-+=<>/\\%@ \t\n\r\0\x1b\u202e\ufeffdx0é😀²٣_",
    *[
        "",
        "null",
        "[]",
        "{}",
        "[1]",
        "{a: 1}",
        "[[a]]",
        '""',
        "true",
        "-1",
        "00",
        "1e999",
        "9" * 30,
        "1.5",
        "nan",
    ],
    *["&a ", "*a", "<<: ", "---\n", "? ", '"\\ud800"', '"\\e[2J"', "<![x", "<b>", "[[/r 1d6]]", "a" * 600],
    *["name", "rules", "units", "tables", "foundry", "results", "table: critical", "when: {a: b}", "die: 1"],
    *[
        "1d6",
        "100d100",
        "9999d9999",
        "1d9999",
        "0d0",
        "1d6/0",
        "1-999999999",
        "-5--1",
        "1d4 rounds",
        "skills",
    ],
]
ACTOR = {
    "name": "Gantry",
    "type": "mech",
    "system": {"health": {"value": 9, "max": 20}, "ac": 17, "armor": {"max": 6}, "mechClass": "heavy"},
    "items": [
        {
            "name": "Gun",
            "type": "weapon",
            "system": {"damage": "2d8", "qualities": "AP 5", "ammo": {"type": "ammo", "max": 3}},
        },
        {"name": "Veil", "type": "shipFitting", "system": {"power": 4}},
    ],
}
LINKED_TABLES = [
    {
        "name": "A",
        "formula": "2d6",
        "results": [
            {"type": "text", "description": "<p>Hit [[1d4]]</p>", "range": [2, 8]},
            {"type": "document", "name": "B", "documentUuid": "RollTable.b", "range": [8, 11]},
        ],
    },
    {
        "name": "B",
        "_id": "b",
        "formula": "",
        "results": [
            {"type": 0, "text": "End", "weight": 3},
            {"type": 1, "text": "A", "collection": "RollTable", "weight": 1},
        ],
    },
]


def mutate_text(text, rng):
    """Return the text with a few random word, character or line mutations."""
    for _ in range(rng.choice([1, 1, 1, 2, 3, 6])):
        tokens = re.findall(
            rng.choice([r'"[^"\n]*"|\w+|\W', r'"[^"\n]*"|\w+|\W', r"(?s).", r".*\n|.+"]), text
        ) or [""]
        word_indexes = [i for i, token in enumerate(tokens) if len(token) > 1 or token.isalnum()]
        index = (
            rng.choice(word_indexes) if word_indexes and rng.random() < 0.7 else rng.randrange(len(tokens))
        )
        replacement = rng.choice(MUTATION_TOKENS if rng.random() < 0.7 else tokens)
        tokens[index] = rng.choice(
            [replacement, replacement, replacement + tokens[index], tokens[index] * 2, ""]
        )
        text = "".join(tokens)
    return text


def mutate_file(data, rng):
    if not data.startswith(b"PK"):
        mutated = mutate_text(data.decode(), rng).encode(
            rng.choice(["utf-8"] * 8 + ["utf-16", "cp1252"]), "replace"
        )
        return mutated[: rng.randrange(len(mutated) + 1)] if rng.random() < 0.05 else mutated
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source_archive,
        zipfile.ZipFile(buffer := io.BytesIO(), "w") as output_archive,
    ):
        mutated_member = rng.choice(
            [name for name in source_archive.namelist() if "sheet" in name or "Strings" in name]
        )
        for name in source_archive.namelist():
            output_archive.writestr(
                name,
                mutate_text(source_archive.read(name).decode(), rng)
                if name == mutated_member
                else source_archive.read(name),
            )
    return buffer.getvalue()


@cache
def get_seed_corpus(target):
    """Return valid files as (name, bytes, game) tuples."""
    corpus = [
        ("a.json", json.dumps(ACTOR if target == "sheets" else LINKED_TABLES, indent=1).encode(), "swn")
    ]
    for game_id in rules.list_game_ids():
        if target == "sheets":
            corpus += [(f"r.{format}", write_template(game_id, format), game_id) for format in ROSTER_FORMATS]
        else:
            roll_tables = shelf_of(EncounterState(rules.load_game(game_id)).get_tables())
            corpus.append(
                ("t.json", write_table(roll_tables, next(iter(roll_tables)), "foundry").encode(), game_id)
            )
    if target == "houses":
        corpus += 3 * [
            (p.name, p.read_bytes(), p.name.split("-")[0]) for p in sorted(EXAMPLES.glob("*-house.yaml"))
        ]
        corpus.append(
            ("h.yaml", b"tables:\n  systems:\n    foundry: [a.json]\n    rows: [{roll: 2, label: x}]", "swn")
        )
    return corpus


def check_dice(name, data, game_id, rng):
    dice = parse(data.decode())
    assert parse(dice.text).text == dice.text
    assert (
        dice.low
        <= dice.evaluate([group.sum_kept_faces(group.roll(rng)) for group in dice.groups])
        <= dice.high
    )


def check_sheets(name, data, game_id, rng):
    sheets = read_sheets(name, data, game_id if rng.random() < 0.9 else None)
    game_id, format = sheets[0].__struct_config__.tag, rng.choice(["csv", "tsv", "yaml"])
    for sheet in sheets:
        rules.load_game(game_id).create_unit(sheet.name, sheet)
    roster_data = write_roster(sheets, format)
    try:
        assert read_sheets(f"r.{format}", roster_data, game_id) == sheets
    except Refusal as refusal:
        raise AssertionError(f"what was written does not read back: {refusal}") from None
    return sheets.notes


def check_house_rules(name, data, game_id, rng):
    review = review_house(name, data, game_id, {"a.json": json.dumps(LINKED_TABLES).encode()})
    for table in review.tables.values():
        for total in (table.dice.low, table.dice.high):
            assert table.get_row(total).low <= total <= table.get_row(total).high
    roll_and_export_table(shelf_of(review.tables), rng)
    return review.notes


def check_tables(name, data, game_id, rng):
    roll_tables, notes = read_foundry_tables([(name, data)])
    roll_and_export_table(roll_tables, rng)
    return notes


def roll_and_export_table(roll_tables, rng):
    key = rng.choice(list(roll_tables))
    assert roll_table(roll_tables, key, rng=rng).results
    for format in TABLE_FORMATS:
        write_table(roll_tables, key, format).encode()


TARGETS = {"dice": check_dice, "sheets": check_sheets, "houses": check_house_rules, "tables": check_tables}


def create_case(target, rng):
    if target == "dice":
        return "", mutate_text(rng.choice(DICE), rng).encode(), ""
    name, data, game_id = rng.choice(get_seed_corpus(target))
    return name, mutate_file(data, rng), game_id


def run_case(target, seed):
    """Return whether the case for `seed` is accepted. Assert that its messages are printable."""
    rng = Random(seed)
    try:
        messages, accepted = TARGETS[target](*create_case(target, rng), rng) or [], True
    except Refusal as refusal:
        messages, accepted = str(refusal).split("\n"), False
    assert all(line and line.isprintable() for line in messages), messages
    return accepted


def fuzz_target(target, first_seed, seconds):
    seed, accepted, failures = first_seed, 0, {}
    deadline = time.monotonic() + seconds
    while (start_time := time.monotonic()) < deadline:
        try:
            accepted += run_case(target, seed)
            assert time.monotonic() - start_time < CASE_TIMEOUT_SECONDS, "too slow"
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            failures.setdefault((frame.filename, frame.lineno), (seed, traceback.format_exc(-3)))
        seed += 1
    for failed_seed, trace in failures.values():
        print(f"{trace[-1500:]}To see its input: {sys.argv[0]} {target} --show {failed_seed}\n")
    print(
        f"{target}: {seed - first_seed:,} cases from seed {first_seed}, "
        f"{accepted:,} accepted, {len(failures)} failures"
    )
    return not failures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("targets", nargs="*", help=f"any of {', '.join(TARGETS)}; all unless said")
    parser.add_argument("--seconds", type=float, default=60, help="for each target")
    parser.add_argument("--seed", type=int, default=Random().randrange(10**9))
    parser.add_argument("--show", type=int, metavar="SEED", help="write one case's input, and stop")
    options = parser.parse_args()
    if unknown := set(options.targets) - TARGETS.keys():
        parser.error(f"no such target: {', '.join(unknown)}")
    targets = options.targets or list(TARGETS)
    if options.show is not None:
        sys.stdout.buffer.write(create_case(targets[0], Random(options.show))[1])
        return 0
    passed = [fuzz_target(target, options.seed, options.seconds) for target in targets]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
