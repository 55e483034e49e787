"""Parsing of hand-written YAML and JSON, in each encoding."""

import json

import pytest

from wreckoner.errors import Refusal
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.yaml_documents import read_documents


def parse_text(text, notes=None):
    data = text if isinstance(text, bytes) else text.encode()
    return read_documents("f.yaml", data, [] if notes is None else notes)


def test_scalars_are_preserved_as_strings():
    input_text = ["no", "010", "1:30", "1e3", "2024-01-02", "0x1F", "1_000", "Null"]
    assert parse_text(f"[{', '.join(input_text)}]")[0].data == input_text


def test_only_an_unquoted_null_parses_as_none():
    assert parse_text("{a: null, b: ~, c: , d: 'null'}")[0].data == {
        "a": None,
        "b": None,
        "c": None,
        "d": "null",
    }


def test_an_explicit_key_overrides_a_merged_key_in_any_spelling():
    data = parse_text("a: &a {armor: 1, ac: 2}\nb: &b {ac: 3, hp: 4}\nc: {Armour: 9, <<: [*a, *b]}")[0].data
    assert data["c"] == {"Armour": "9", "ac": "2", "hp": "4"}


def test_empty_documents_are_skipped():
    assert [document.data for document in parse_text("---\na: 1\n---\n---\nb: 2\n")] == [
        {"a": "1"},
        {"b": "2"},
    ]


def test_a_field_path_resolves_to_its_line_or_its_parents_line():
    document = parse_text("name: A\nWeapons:\n  - name: x\n\n  - name: y\n    damage: 1\n")[0]
    assert document.format_location(("weapons", 1, "damage")) == "f.yaml, line 6"
    assert document.format_location(("weapons", 1, "ap")) == "f.yaml, line 5"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_all_encodings_and_line_endings_parse_identically(encoding, newline):
    notes = []
    data = parse_text(f"name: Zoë’s{newline}ac: 4{newline}".encode(encoding), notes)[0].data
    assert data == {"name": "Zoë’s", "ac": "4"}
    assert ("windows-1252" in "".join(notes)) == (encoding == "cp1252")


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_json_parses_to_the_same_value_as_the_json_module(indent):
    value = {"name": '😀 "a" \\ud83d\\ude00 / # : é', "list": [{"a": "b"}, []], "none": None}
    assert parse_text(json.dumps(value, indent=indent))[0].data == value


@pytest.mark.parametrize(
    "text",
    [
        "a:\n\tb: 1\n",
        "a:\n\xa0\xa0b: 1\n",
        "```yaml\na: {b: 1}\n```\n",
        '{\n  // why\n  "a": {"b": 1,},\n}',
    ],
)
def test_typed_and_pasted_syntax_variants_parse_identically(text):
    assert parse_text(text)[0].data == {"a": {"b": "1"}}


def test_json_lines_are_documents_on_their_own_lines():
    assert [(d.data, d.line) for d in parse_text('{"a": 1}\n\n{"a": 2}\n')] == [
        ({"a": "1"}, 1),
        ({"a": "2"}, 3),
    ]


def test_a_comment_that_truncates_a_name_is_reported():
    notes = []
    assert parse_text("name: Raider #2\nac: 4 # why\n", notes)[0].data["name"] == "Raider"
    assert len(notes) == 1
    assert "line 1: '#2' was read as a comment" in notes[0]


def create_alias_bomb():
    lines = [f"{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(["0: &a0 [x]", *lines])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: 'a' is also on line 1"),
        ("a: [1\nb: 2", "not valid YAML or JSON"),
        ("a: *b", "no finished &b"),
        ("a: &a [*a]", "no finished &a"),
        ("a: !!python/name:os.getcwd x", "tag"),
        ("<<: 3", "<< takes a group of fields"),
        ("[a]: 1", "not text"),
        ("a: 1\nb: \x07", r"line 2: a control character \(U\+0007\)"),
        ("a: 1".encode("utf-16-le"), "Save it as UTF-8"),
        (b"a: \x81", "code page cannot be determined"),
        pytest.param("\n".join(f"k{n}: 1" for n in range(2001)), "over 2,000 fields", id="wide"),
        (b"%PDF-1.7", "this is a PDF"),
        pytest.param("[" * 100_000, "nested over 40 deep", id="deep"),
        pytest.param(
            f"- &a {'[' * 30}{']' * 30}\n- {'[' * 30}*a{']' * 30}", "nested over 40", id="deep alias"
        ),
        pytest.param(create_alias_bomb(), "aliases copy over 500,000", id="aliases"),
        pytest.param(b" " * (text_input.MAX_FILE_BYTES + 1), "over 16 MB", id="large"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_text(text)
