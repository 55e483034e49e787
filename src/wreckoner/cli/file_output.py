"""Writes a command's output to a new file or to standard output."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from wreckoner.cli.output import print_notes, print_output, style_text
from wreckoner.errors import Refusal
from wreckoner.filesystem import create_file

output_option = click.option(
    "-o", "--output", type=click.Path(readable=False), metavar="FILE", help="Write to this new file."
)


def resolve_format(requested_format: str | None, output: str | None, formats: Sequence[str]) -> str:
    """Return `requested_format`, otherwise the extension of `output`, otherwise `formats[0]`."""
    extension = Path(output or "").suffix.casefold().lstrip(".").replace("yml", "yaml")
    if requested_format and extension in formats and extension != requested_format:
        raise Refusal(
            "format_conflict",
            "--format {requested_format} does not match a .{extension} file. Change one of the two.",
            requested_format=requested_format,
            extension=extension,
        )
    if extension and not requested_format and extension not in formats:
        raise Refusal(
            "unknown_format",
            "There is no format .{extension} here. End the name with one of: {formats:list}.",
            extension=extension,
            formats=formats,
        )
    return requested_format or extension or formats[0]


def write_output(data: bytes, output: str | None, as_json: bool, notes: Sequence[str] = ()) -> None:
    if output:
        if Path(output).exists():
            raise Refusal(
                "file_exists",
                "{output} exists already, and is never overwritten. Choose another name (-o).",
                output=output,
            )
        create_file(Path(output), data)
        print_output(as_json, {"path": output, "notes": notes}, lambda: [style_text(f"Wrote {output}.")])
    elif b"\0" in data:
        raise Refusal("binary_output", "That format is not text. Name a file for it, with -o.")
    elif as_json:
        print_output(True, {"text": data.decode("utf-8-sig"), "notes": notes}, list)
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    print_notes([] if as_json else notes)
