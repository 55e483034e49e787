"""`wreckoner check`."""

from collections.abc import Iterator

import click

from wreckoner import rules
from wreckoner.cli import context
from wreckoner.cli.error_formatting import CommandLineFormatter
from wreckoner.cli.output import print_output, style_text
from wreckoner.errors import ValidationError
lazy from wreckoner.formats.checking import check_files


@context.define_command(
    "wreckoner check our-rules.yaml", "wreckoner check raiders.csv --rules swn", name="check"
)
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False), metavar="FILE...")
@context.rules_option
@click.option("--defaults", "show_defaults", is_flag=True, help="Also list every field left at its default.")
def run_check(
    ctx: click.Context, files: tuple[str, ...], game_id: str | None, show_defaults: bool, as_json: bool
) -> None:
    """Check sheets, rosters, maps, house rules and Foundry tables.

    Each error gives its file and line. A note, such as a row that can never be rolled, is not an error.
    """
    encounter = context.try_open_encounter(ctx)
    results = check_files(
        files, game_id and rules.load_game(game_id).id, encounter.world() if encounter else None
    )
    errors = [error for result in results for error in result.errors]

    def format_lines() -> Iterator[str]:
        for result in results:
            if not result.errors:
                yield style_text("ok", "good") + style_text(f"  {result.file}: {result.holds}")
                yield from (style_text(f"    Note: {note}") for note in result.notes)
                yield from (
                    style_text(f"    Note: {line}", "quiet") for line in result.defaults if show_defaults
                )

    if as_json or not all(result.errors for result in results):
        formatter = CommandLineFormatter(ctx.command.params)
        records = [
            {
                "file": result.file,
                "holds": result.holds,
                "notes": result.notes,
                "faults": [formatter.format_message(error) for error in result.errors],
                "defaults": result.defaults,
            }
            for result in results
        ]
        print_output(as_json, {"ok": not errors, "files": records}, format_lines)
    if errors:
        raise ValidationError(errors)
