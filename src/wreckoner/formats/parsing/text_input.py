"""Reads and decodes input files, and defines the limits documented in docs/importing.md."""

import codecs
import re
from pathlib import Path
from typing import Final

lazy import chardet

from wreckoner.errors import Message, Refusal, quote_input

MAX_FILE_BYTES: Final = 16_000_000
MAX_UNPACKED_BYTES: Final = 100_000_000
MAX_NESTING_DEPTH: Final = 40
MAX_VALUE_COUNT: Final = 2_000_000
MAX_KEY_COUNT: Final = 2_000
MAX_ALIASED_VALUE_COUNT: Final = 500_000
MAX_TABLE_COUNT: Final = 300
MAX_UNIT_COUNT: Final = 20_000
MAX_ROW_COUNT: Final = 100_000
MAX_COLUMN_COUNT: Final = 500
MAX_ERROR_COUNT: Final = 1_000
HEADER_SEARCH_ROW_COUNT: Final = 50

ZIP_SIGNATURE: Final = b"PK\x03\x04"
OLE_SIGNATURE: Final = b"\xd0\xcf\x11\xe0"
_BINARY_SIGNATURES: Final = {
    ZIP_SIGNATURE: "a zip archive or an office document",
    OLE_SIGNATURE: "an office document",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "a gzip archive",
    b"SQLite format": "a database, such as an encounter",
}
_BYTE_ORDER_MARKS: Final = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
_WESTERN: Final = "Windows-1252"
_CODE_PAGES: Final = (
    *(f"cp125{digit}" for digit in range(8)),
    "cp850",
    "koi8_r",
    "cp932",
    "gb18030",
    "cp949",
    "big5",
)
_WESTERN_WEIGHT: Final = 2  # the prior for the most common code page
_MIN_CONFIDENCE_RATIO: Final = 1.5  # of the best reading to any different one
# A single letter of another script beside a Latin one, which is a sign of a wrong code page.
_MIXED_SCRIPTS: Final = re.compile(r"[A-Za-z][^\W\0-\u036f](?:\b|[A-Za-z])|\b[^\W\0-\u036f][A-Za-z]")


def sanitize_name(name: object) -> str:
    """Return `name` with each unprintable character replaced."""
    return "".join(character if character.isprintable() else "?" for character in str(name))


def locate_error(location: str, error: Message | Refusal) -> Message:
    """Return `error` prefixed with `location`, which names a file and possibly a line or cell."""
    return Message("located_error", "{location}: {error}", location=location, error=error)


def locate_line_error(file_name: str, line: int, error: Message | Refusal) -> Message:
    return Message("line_error", "{name}, line {line}: {error}", name=file_name, line=line, error=error)


def read_bytes(path: str | Path, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """Read at most `max_bytes` + 1 bytes, which is enough to detect a file that is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal(
            "unreadable_file",
            "{name}: cannot be read ({cause}). Check the path.",
            name=sanitize_name(path),
            cause=cause,
        ) from None


def require_size(name: str, data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise Refusal(
            "file_too_large",
            "{name}: the file is over {megabytes} MB. Split it into smaller ones.",
            name=name,
            megabytes=MAX_FILE_BYTES // 1000000,
        )


def require_unit_count(name: str, unit_count: int) -> None:
    if unit_count > MAX_UNIT_COUNT:
        raise Refusal(
            "too_many_units",
            "{name}: it has over {max_unit_count:,} units. Split it into smaller files.",
            name=name,
            max_unit_count=MAX_UNIT_COUNT,
        )


def read_text(name: str, data: bytes, notes: list[str]) -> str:
    """Decode `data`. If it is not Unicode, append the detected code page to `notes`."""
    require_size(name, data)
    for signature, description in _BINARY_SIGNATURES.items():
        if data.startswith(signature):
            raise Refusal(
                "binary_file",
                "{name}: this is {description}. Save it as plain text, or a roster as CSV or xlsx.",
                name=name,
                description=description,
            )
    encoding = next(
        (codec for codec, byte_order_marks in _BYTE_ORDER_MARKS.items() if data.startswith(byte_order_marks)),
        "utf-8",
    )
    if encoding == "utf-8" and b"\0" in data:
        raise Refusal(
            "not_text",
            "{name}: this is not text, or is UTF-16 with no byte order mark. Save it as UTF-8.",
            name=name,
        )
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = _decode_code_page(name, data, notes)
    # Concatenated files contain byte order marks, and DOS tools end a file with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(r"(?m)^```\w*$", "", text) if "```" in text else text  # a Markdown code fence


def _list_plausible_code_pages(data: bytes) -> list[str]:
    # Only the non-ASCII words are scored, because a roster's ASCII text gives every code page the same score.
    words = [word for word in re.findall(rb"[@-\xff]{2,}", data[:1_000_000]) if not word.isascii()]
    if not words:  # lone symbols, such as a degree sign, are Western; a lone letter is undetermined
        return [] if re.search(rb"[\xc0-\xd6\xd8-\xff]", data) else [_WESTERN]
    sample = b" %b " % b" ".join(words)
    scores = {
        page: match["confidence"] * (_WESTERN_WEIGHT if page == _WESTERN else 1)
        for match in chardet.detect_all(sample, ignore_threshold=True, include_encodings=_CODE_PAGES)
        if (page := match["encoding"]) and not _MIXED_SCRIPTS.search(sample.decode(page, "replace"))
    }
    return [page for page in scores if scores[page] * _MIN_CONFIDENCE_RATIO >= max(scores.values())]


def _decode_code_page(name: str, data: bytes, notes: list[str]) -> str:
    """Decode `data`. Raise `Refusal` if the candidate code pages decode it to different strings."""
    pages = _list_plausible_code_pages(data)
    texts = {data.decode(page, "replace") for page in pages}
    if len(texts) != 1 or "\ufffd" in (text := texts.pop()) or b"\0" in data:
        raise Refusal(
            "ambiguous_encoding",
            "{name}: the text is not UTF-8, and its code page cannot be determined. Save it as UTF-8 "
            "(in Excel, as 'CSV UTF-8' or xlsx).",
            name=name,
        )
    example = next((word for word in re.split(r"[\s,;]", text[:1_000_000]) if not word.isascii()), "")
    encoding = (_WESTERN if _WESTERN in pages else pages[0]).lower()
    notes.append(
        f"{name}: read as {encoding}. If {quote_input(example)} looks wrong, save the file as UTF-8."
    )
    return text
