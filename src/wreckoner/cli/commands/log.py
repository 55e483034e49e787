"""`wreckoner log`."""

from pathlib import Path

import click

from wreckoner.cli import context
from wreckoner.cli.file_output import output_option, write_output
from wreckoner.cli.output import format_tree, print_notes, print_output
from wreckoner.formats import audience, logs


@context.define_command(
    "wreckoner log --round 3",
    "wreckoner log --format discord",
    "wreckoner log --view gm --brief -o recap.md",
    name="log",
)
@click.option("--round", type=click.IntRange(1, 10**12), metavar="N", help="Just this round.")
@click.option("--last", type=click.IntRange(1, 10**12), metavar="N", help="Just the last few entries.")
@click.option(
    "--format",
    type=click.Choice(logs.LOG_FORMATS, case_sensitive=False),
    help="By default text, or markdown for a .md file.",
)
@click.option(
    "--view",
    type=click.Choice(audience.VIEWS, case_sensitive=False),
    help="By default players for a file, chat or a forum, and gm for text in the terminal.",
)
@click.option("--side", multiple=True, metavar="S", help="The side seen in full; by default the party.")
@click.option("--brief", is_flag=True, help="One line for each entry.")
@output_option
def show_log(
    ctx: click.Context,
    round: int | None,
    last: int | None,
    format: str | None,
    view: str | None,
    side: tuple[str, ...],
    brief: bool,
    output: str | None,
    as_json: bool,
) -> None:
    """Show what has happened, or write it for chat or a forum."""
    format = format or ("markdown" if Path(output or "").suffix.casefold() == ".md" else "text")
    is_for_party = not (view or side) and (bool(output) or format != "text")
    view = view or ("players" if side or is_for_party else "gm")
    encounter = context.open_encounter(ctx)
    entries = logs.entries_for(encounter, view, side, round=round, last=last)
    if output:
        write_output(logs.write_log(entries, format, brief).encode(), output, as_json)
    elif format == "text":
        trees = (format_tree(logs.get_visible_lines(entry, brief)) for entry in entries)
        print_output(as_json, {"entries": entries}, lambda: [line for tree in trees for line in tree])
    elif format == "discord" and as_json:
        print_output(True, {"messages": logs.discord_messages(entries, brief)}, list)
    else:
        write_output(logs.write_log(entries, format, brief).encode(), None, as_json)
    if is_for_party and not as_json and (party := encounter.world(()).party):
        print_notes([f"this is the log as the party, {party}, sees it. For the whole log, give --view gm."])
