"""Formats the GM's or the players' log as text, Markdown, Discord messages or BBCode."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Protocol

from wreckoner.encounter import Encounter, log
from wreckoner.encounter.log import LogLine
from wreckoner.encounter.views import build_player_log
from wreckoner.errors import Refusal
from wreckoner.formats.audience import resolve_viewer
from wreckoner.formats.markup_escaping import MARKDOWN, PHPBB, XENFORO, Markup

LOG_FORMATS = ("text", "markdown", "discord", "xenforo", "phpbb")
MAX_DISCORD_MESSAGE_LENGTH = 2000  # in UTF-16 units
MAX_LINE_DEPTH = 8  # deeper lines are drawn at this depth
# Matches one chunk of an overlong line. It never splits an escape, and prefers a word boundary.
_CHUNK_PATTERN = re.compile(r"{0}(?: |$)|{0}".format(r"(?:\\.|[^\\\u200b]\u200b?+){1,450}"))


class LogEntryView(Protocol):
    @property
    def round(self) -> int: ...
    @property
    def time_label(self) -> str: ...
    @property
    def summary(self) -> str: ...
    @property
    def lines(self) -> Sequence[LogLine]: ...


def entries_for(
    encounter: Encounter,
    view: str = "players",
    sides: Sequence[str] = (),
    *,
    round: int | None = None,
    last: int | None = None,
) -> Sequence[LogEntryView]:
    """Return the log entries for one of `audience.VIEWS`. The default party view omits GM-only data."""
    with encounter.read_transaction():
        viewer = resolve_viewer(encounter, view, sides)
        if viewer is None:
            return encounter.log(round=round, last=last)
        return build_player_log(encounter, viewer, round=round, last=last)


def write_log(entries: Iterable[LogEntryView], format: str = "text", brief: bool = False) -> str:
    """Return `entries` in `format`, one line each if `brief`. Discord messages have numbered separators."""
    if format not in LOG_FORMATS:
        raise Refusal(
            "unknown_format",
            "The log cannot be written as {format:quote}. Choose from: {log_formats:list}.",
            format=format,
            log_formats=LOG_FORMATS,
        )
    if format == "discord":
        messages = discord_messages(entries, brief)
        separator = f"──── message {{}} of {len(messages)} ────\n" if len(messages) > 1 else ""
        blocks = [separator.format(number) + message for number, message in enumerate(messages, 1)]
    else:
        blocks = [_format_round(title, trees, format) for title, trees in _group_by_round(entries, brief)]
    return "\n".join(f"{block}\n" for block in blocks)


def discord_messages(entries: Iterable[LogEntryView], brief: bool = False) -> list[str]:
    """Return messages within the Discord limit. An entry is split only if it exceeds the limit alone."""
    blocks: list[str] = []
    for title, trees in _group_by_round(entries, brief):
        heading = [MARKDOWN.heading.format(title)]
        for tree in trees:
            blocks += _pack_messages([*heading, *_format_discord_lines(tree)])
            heading = []
    return list(_pack_messages(blocks))


def get_visible_lines(entry: LogEntryView, brief: bool) -> Sequence[LogLine]:
    return [LogLine(0, entry.summary)] if brief else entry.lines


def _group_by_round(
    entries: Iterable[LogEntryView], brief: bool
) -> Iterator[tuple[str, list[list[LogLine]]]]:
    for title, round_entries in groupby(entries, lambda entry: entry.time_label or f"Round {entry.round}"):
        yield title, [_normalize_depths(get_visible_lines(entry, brief)) for entry in round_entries]


def _normalize_depths(lines: Sequence[LogLine]) -> list[LogLine]:
    """Return `lines` with depth increasing by at most 1 per line, since redaction can remove a level."""
    normalized: list[LogLine] = []
    ancestor_depths: list[int] = []
    for line in lines:
        ancestor_depths = [depth for depth in ancestor_depths if depth < line.depth]
        normalized.append(
            LogLine(min(len(ancestor_depths), MAX_LINE_DEPTH), line.text, line.detail, line.tone, line.ruling)
        )
        ancestor_depths.append(line.depth)
    return normalized


def _format_round(title: str, trees: list[list[LogLine]], format: str) -> str:
    if format == "text":
        return "\n".join([f"── {title} ──", *map(log.format_log_lines, trees)])
    markup = {"markdown": MARKDOWN, "xenforo": XENFORO, "phpbb": PHPBB}[format]
    formatted_lines = [
        (line.depth, text)
        for tree in trees
        for line, text in zip(tree, _apply_markup(tree, markup), strict=True)
    ]
    if markup is MARKDOWN:
        rows = ["", *(f"{'    ' * depth}- {text}" for depth, text in formatted_lines)]
    else:
        rows = list(_format_forum_list(formatted_lines))
    return "\n".join([markup.heading.format(title), *rows])


def _format_suffix(line: LogLine) -> str:
    notes = "; ".join(filter(None, (line.detail, line.ruling and f"ruling {line.ruling}")))
    return notes and f"({notes})"


def _apply_markup(tree: list[LogLine], markup: Markup) -> Iterator[str]:
    for line, next_line in zip(tree, [*tree[1:], LogLine(0, "")], strict=False):
        text, suffix = markup.escape(line.text), markup.escape(_format_suffix(line))
        if text and (line.tone == "critical" or line.depth == 0 < next_line.depth):
            text = markup.bold.format(text)
        yield f"{text} {markup.italic.format(suffix)}" if suffix else text


def _format_forum_list(formatted_lines: list[tuple[int, str]]) -> Iterator[str]:
    open_list_count = 0
    for depth, text in formatted_lines:
        yield from ["[list]"] * (depth + 1 - open_list_count) + ["[/list]"] * (open_list_count - depth - 1)
        yield f"[*]{text}"
        open_list_count = depth + 1
    yield from ["[/list]"] * open_list_count


def _count_utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _format_discord_lines(tree: list[LogLine]) -> Iterator[str]:
    """Yield `tree` with tree prefixes and no nested list, so that a message can start at any line."""
    branches, texts = log.build_tree_prefixes(tree), _apply_markup(tree, MARKDOWN)
    for branch, line, text in zip(branches, tree, texts, strict=True):
        # The prefix prevents Discord from parsing a leading slash as a command.
        prefix = branch.replace("   ", "\u2003 ") or ("" if text.startswith("**") else "▸ ")
        if _count_utf16_units(prefix + text) <= MAX_DISCORD_MESSAGE_LENGTH:
            yield prefix + text
            continue
        # Omit styles, because a chunk boundary could separate their delimiters.
        unstyled_text = MARKDOWN.escape(f"{line.text} {_format_suffix(line)}")
        for chunk in _CHUNK_PATTERN.findall(unstyled_text):
            yield (prefix or "▸ ") + chunk.rstrip()


def _pack_messages(chunks: Iterable[str]) -> Iterator[str]:
    buffer: list[str] = []
    size = -1
    for chunk in chunks:
        if buffer and size + 1 + _count_utf16_units(chunk) > MAX_DISCORD_MESSAGE_LENGTH:
            yield "\n".join(buffer)
            buffer, size = [], -1
        buffer.append(chunk)
        size += 1 + _count_utf16_units(chunk)
    if buffer:
        yield "\n".join(buffer)
