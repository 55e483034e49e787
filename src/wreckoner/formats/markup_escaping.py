"""Escapes text for chat and forums, so that it creates no formatting, link or mention."""

import re
from collections.abc import Callable
from typing import NamedTuple

from wreckoner.formats.foundry_markup import ZERO_WIDTH_SPACE, strip_unprintable

# Matches a character that can start a mention, an emoji, an emoticon or a link.
_AUTOLINK_PATTERN = re.compile(r"@|:(?=[^\s\d]|\d+:(?!\d))|;(?=-?[()DPp])|(?<=\w)\.(?=[^\W\d]{2})")
_MARKDOWN_SPECIAL_PATTERN = re.compile(r"[\\*_~`|\[\]<>#&$^]|^[-+=]")


def _break_autolinks(text: str) -> str:
    return _AUTOLINK_PATTERN.sub(rf"\g<0>{ZERO_WIDTH_SPACE}", strip_unprintable(text))


def escape_markdown(text: str) -> str:
    """Escape `text` for CommonMark and Discord."""
    return re.sub(
        r"^(\d+)([.)])", r"\1\\\2", _MARKDOWN_SPECIAL_PATTERN.sub(r"\\\g<0>", _break_autolinks(text))
    )


def escape_xenforo(text: str) -> str:
    # Each bracket is wrapped alone, so that the text cannot close the tag around it.
    return _break_autolinks(text).replace("[", "[PLAIN][[/PLAIN]")


def escape_phpbb(text: str) -> str:
    return _break_autolinks(text).replace("[", f"[{ZERO_WIDTH_SPACE}")


class Markup(NamedTuple):
    escape: Callable[[str], str]
    heading: str
    bold: str
    italic: str


MARKDOWN = Markup(escape_markdown, "## {}", "**{}**", "*{}*")
XENFORO = Markup(escape_xenforo, "[SIZE=5][B]{}[/B][/SIZE]", "[B]{}[/B]", "[I]{}[/I]")
PHPBB = Markup(escape_phpbb, "[size=150][b]{}[/b][/size]", "[b]{}[/b]", "[i]{}[/i]")
