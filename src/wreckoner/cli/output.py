"""Formats and prints text for a terminal or a pipe."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence

import click
import msgspec

from wreckoner.encounter import Question, Result, log

COLORS_BY_TONE = {"good": "green", "bad": "red", "critical": "yellow"}
_PARTIAL_BLOCKS = " ▏▎▍▌▋▊▉"


def sanitize_text(text: str) -> str:
    """Replace control characters and bidirectional overrides in `text` with `?`."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "?", text)


def style_text(text: str, tone: str = "plain", bold: bool = False) -> str:
    if os.environ.get("NO_COLOR") or not text or (tone == "plain" and not bold):
        return sanitize_text(text)
    return click.style(
        sanitize_text(text), fg=COLORS_BY_TONE.get(tone), bold=bold or None, dim=tone == "quiet" or None
    )


def format_bar(fraction: float, width: int) -> str:
    """Return a bar of `fraction * width` characters, rounded to an eighth of a character."""
    full_blocks, eighths = divmod(round(min(max(fraction, 0), 1) * width * 8), 8)
    return ("█" * full_blocks + _PARTIAL_BLOCKS[eighths]).rstrip()


def print_output(as_json: bool, data: object, format_lines: Callable[[], Iterable[str]]) -> None:
    """Print `data` as JSON, or the result of `format_lines`, which must already be sanitized."""
    if as_json:
        sys.stdout.buffer.write(msgspec.json.encode(data) + b"\n")
        sys.stdout.buffer.flush()
    else:
        click.echo("\n".join(format_lines()))


def format_tree(lines: Sequence[log.LogLine]) -> list[str]:
    has_children = any(line.depth for line in lines)
    return [
        style_text(branch, "quiet")
        + style_text(line.text, line.tone, has_children and not line.depth)
        + style_text(log.format_line_suffix(line), "quiet")
        for branch, line in zip(log.build_tree_prefixes(lines), lines, strict=True)
    ]


def format_question(question: Question) -> list[str]:
    """Return one line for each of the question's options, then the prompt."""
    options = [
        style_text(f"  {option.roll:>6}  {option.value}".replace(" " * 10, "  "), "quiet")
        for option in question.options
    ]
    unit_prefix = f"{question.unit}: " if question.unit else ""
    if question.dice:
        instruction = f"roll {question.dice}" + (f", {question.needs}" if question.needs else "")
    else:
        instruction = (
            "any of these, with commas"
            if question.many
            else "one of these"
            if options
            else f"0 to {question.high}"
        )
        instruction += f"; the default is {question.default or 'nobody'}"
    return [*options, style_text(f"{unit_prefix}{question.label} ({instruction})", bold=True)]


def format_result(result: Result) -> list[str]:
    if result.question is None:
        return format_tree(result.lines)
    pending_hint = (
        "Waiting. Go on with `wreckoner answer VALUE` (or `answer roll`), or drop it with `cancel`."
    )
    return [*format_tree(result.lines), *format_question(result.question), style_text(pending_hint, "quiet")]


def print_notes(notes: Sequence[str]) -> None:
    """Print `notes` to standard error, so that redirected output omits them."""
    for note in notes:
        click.echo(style_text(f"Note: {note}", "quiet"), err=True)
