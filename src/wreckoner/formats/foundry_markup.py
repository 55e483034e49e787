"""Converts Foundry VTT's HTML and chat notation to plain text, and escapes text for Foundry."""

import html
import re

lazy from bs4 import BeautifulSoup

MAX_HTML_LENGTH = 20_000
ZERO_WIDTH_SPACE = "\u200b"  # separates two characters that would otherwise form markup
_BLOCK_BOUNDARY = re.compile(r"(?i)(?=</?(?:p|br|div|li|tr|td|th|hr|h[1-6])\b)")


def strip_unprintable(text: str) -> str:
    text = re.sub(r"\x1b\[[0-9;]*m", "", text)
    return "".join(
        character
        for character in " ".join(text.split())
        if character.isprintable() or character in "\u200c\u200d"
    ).strip()


def convert_html_to_text(markup: str) -> str:
    # A bracket that opens no whole tag or comment is text, as in "2 < 3".
    markup = re.sub(r"<(?!(?:/?[a-zA-Z]|!--)[^<>]*>)", "&lt;", markup)
    # The wrapper element prevents BeautifulSoup's warning about text that resembles a URL or a path.
    text = BeautifulSoup(f"<div>{_BLOCK_BOUNDARY.sub(' ', markup)}</div>", "html.parser").get_text()
    # [[/r 1d6 # why]]{label}, then @UUID[Actor.id]{label}
    text = re.sub(
        r"\[\[(?:/\w{1,20} ?)?([^#\]]{0,200}+)[^\]]{0,200}+\]{2,3}(?:\{([^}]{0,200})\})?",
        _get_match_label,
        text,
    )
    return strip_unprintable(
        re.sub(r"[@&]\w{1,20}\[([^\]]{0,200})\](?:\{([^}]{0,200})\})?", _get_match_label, text)
    )


def _get_match_label(match: re.Match[str]) -> str:
    return match[2] or match[1].strip()


def escape_foundry_html(text: str) -> str:
    """Escape `text` so that Foundry parses no tag, inline roll or link in it."""
    return html.escape(re.sub(r"\[(?=\[)|[@&](?=\w+\[)", rf"\g<0>{ZERO_WIDTH_SPACE}", text), quote=False)
