import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.encounter_factories import create_played_encounter

from wreckoner import rules
from wreckoner.encounter.log import LogLine
from wreckoner.encounter.views import PlayerLogEntry
from wreckoner.errors import Refusal
from wreckoner.formats import logs

ZERO_WIDTH_SPACE = "\u200b"
SPECIAL_TEXTS = [
    *(
        "@everyone",
        "<@123>",
        "**b**",
        "_i_",
        "`c`",
        "||s||",
        "~~x~~",
        "[a](http://b.example)",
        "<b>",
        "&amp;",
    ),
    *("\\", "# h", "> q", "- l", "1. n", "2) n", "---", "[/PLAIN][b]", "[/list]", "😀", ":smile:", "a", " "),
]
texts = st.lists(st.sampled_from(SPECIAL_TEXTS), min_size=1, max_size=6).map("".join).filter(str.strip)
hypothesis_settings = settings(max_examples=150, derandomize=True, deadline=None)


def create_entry(*lines, round=1):
    return PlayerLogEntry(
        round, "In short", [LogLine(0, item) if isinstance(item, str) else item for item in lines]
    )


def count_utf16_units(message):
    return len(message.encode("utf-16-le")) // 2


def unescape_message(message):
    return re.sub(r"\\(.)", r"\1", message).replace(ZERO_WIDTH_SPACE, "")


@hypothesis_settings
@given(texts)
def test_markdown_renders_any_text_as_itself(text):
    output = logs.write_log([create_entry(text, LogLine(1, text))], "markdown")
    tokens = MarkdownIt().enable("strikethrough").parse(output)
    inline = [child for token in tokens for child in token.children or ()]
    assert [t.content.replace(ZERO_WIDTH_SPACE, "") for t in inline if t.content] == [
        "Round 1",
        *[" ".join(text.split())] * 2,
    ]
    assert [t.type for t in inline if t.type != "text"] == ["strong_open", "strong_close"]
    assert sum(token.type.endswith("list_open") for token in tokens) == 2


@hypothesis_settings
@given(texts, st.sampled_from(["xenforo", "phpbb"]))
def test_text_adds_no_tag_to_forum_code(text, format):
    def extract_tags(content):
        output = logs.write_log([create_entry(content, LogLine(1, content, content))], format)
        return re.findall(r"\[/?[a-zA-Z*][^]]*]", output.replace("[PLAIN][[/PLAIN]", ""))

    assert extract_tags(text) == extract_tags("plain")


@pytest.mark.parametrize("format", logs.LOG_FORMATS[1:])
def test_exported_text_creates_no_mentions_or_links(format):
    output = logs.write_log(
        [create_entry("@everyone <@&1> https://a.example discord.gg/x :100: at 0:00:06")], format
    )
    assert not re.search(rf"@(?!{ZERO_WIDTH_SPACE})|://|a\.example|discord\.gg|:100:", output)
    assert "at 0:00:06" in output


@pytest.mark.parametrize("word", ["😀", "*", "@", "\\", "word ", "x"])
@pytest.mark.parametrize("repeat_count", [399, 995, 1000, 1999, 5000])
def test_a_line_of_any_length_is_split_losslessly(word, repeat_count):
    messages = logs.discord_messages([create_entry(word * repeat_count)])
    assert all(0 < count_utf16_units(message) <= 2000 for message in messages)
    fragments = [unescape_message(line) for message in messages for line in message.splitlines()]
    assert "".join(fragments[1:]).replace("▸", "").replace(" ", "") == word.strip() * repeat_count


def test_a_message_is_filled_to_the_limit_and_no_further():
    remaining_length = 2000 - len("## Round 1\n▸ a\n▸ ")
    assert [
        count_utf16_units(m)
        for m in logs.discord_messages([create_entry("a"), create_entry("b" * remaining_length)])
    ] == [2000]
    assert (
        len(logs.discord_messages([create_entry("a"), create_entry("b" * (remaining_length - 1) + "😀")]))
        == 2
    )


@pytest.mark.parametrize("game", rules.list_game_ids())
def test_a_fight_log_is_split_between_entries_and_keeps_its_text(game):
    entries = create_played_encounter(game, 60).log()
    messages = logs.discord_messages(entries)
    assert len(messages) > 1
    assert all(count_utf16_units(message) <= 2000 and message[0] in "#*▸" for message in messages)
    rows = [row for message in messages for row in unescape_message(message).splitlines() if row[0] != "#"]
    lines = [line for item in entries for line in item.lines]
    assert all(line.text in row for line, row in zip(lines, rows, strict=True))


def test_forum_lists_nest_and_close_even_where_a_level_is_missing():
    output = logs.write_log([create_entry("a", LogLine(3, "b"), LogLine(3, "c")), create_entry("d")], "phpbb")
    assert output.replace("\n", "").endswith("[list][*][b]a[/b][list][*]b[*]c[/list][*]d[/list]")


def test_brief_gives_one_line_for_each_entry_under_its_round():
    output = logs.write_log(
        [create_entry("a", LogLine(1, "b")), create_entry("c", round=2)], "markdown", brief=True
    )
    assert output == "## Round 1\n\n- In short\n\n## Round 2\n\n- In short\n"


def test_an_empty_log_has_no_messages_and_an_unknown_format_is_refused():
    assert logs.discord_messages([]) == []
    with pytest.raises(Refusal, match="Choose from: text, markdown"):
        logs.write_log([], "html")
