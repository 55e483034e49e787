"""`wreckoner export`, `template` and `schema`, which write data files for other programs."""

import json

import click

from wreckoner import rules
from wreckoner.cli import context
from wreckoner.cli.commands import tables
from wreckoner.cli.file_output import output_option, resolve_format, write_output
from wreckoner.errors import Refusal
lazy from wreckoner.formats.encounter_export import encounter_json
lazy from wreckoner.formats.roster_export import write_encounter_roster, write_roster, write_template
lazy from wreckoner.formats.schemas import house_schema, sheet_schema
lazy from wreckoner.formats.sheets import SheetImportResult, load_sheets

_ROSTER_FORMATS = ("csv", "tsv", "xlsx", "yaml")
_format_option = click.option(
    "--format", type=click.Choice(_ROSTER_FORMATS), help="By default the extension of -o, or csv."
)


@context.define_command(
    "wreckoner template --rules swn -o roster.xlsx",
    "wreckoner template --rules ddp --format yaml",
    name="template",
)
@context.rules_option
@_format_option
@output_option
def export_template(
    ctx: click.Context, game_id: str | None, format: str | None, output: str | None, as_json: bool
) -> None:
    """Write a roster to fill in, with every column and two sample units."""
    write_output(
        write_template(
            context.require_game_id(ctx, game_id), resolve_format(format, output, _ROSTER_FORMATS)
        ),
        output,
        as_json,
    )


@context.define_command(
    "wreckoner schema house --rules swn -o house.schema.json",
    "wreckoner schema sheet --rules d20",
    name="schema",
)
@click.argument("kind", type=click.Choice(["sheet", "house"]), default="sheet")
@context.rules_option
@output_option
def export_schema(
    ctx: click.Context, kind: str, game_id: str | None, output: str | None, as_json: bool
) -> None:
    """Write the JSON Schema of sheets or house files, for an editor."""
    json_schema = (sheet_schema if kind == "sheet" else house_schema)(context.require_game_id(ctx, game_id))
    write_output(f"{json.dumps(json_schema, indent=2)}\n".encode(), output, as_json and bool(output))


@context.define_command(
    "wreckoner export roster -o lance.csv",
    "wreckoner export roster foundry-mech.json --format yaml",
    name="roster",
)
@click.argument("files", nargs=-1, type=click.Path(readable=False), metavar="[FILE]...")
@context.rules_option
@_format_option
@output_option
def export_roster(
    ctx: click.Context,
    files: tuple[str, ...],
    game_id: str | None,
    format: str | None,
    output: str | None,
    as_json: bool,
) -> None:
    """Write the encounter's units with their sides and no damage, or convert the sheets in FILE."""
    game_id = game_id and rules.load_game(game_id).id
    format = resolve_format(format, output, _ROSTER_FORMATS)
    sheets = SheetImportResult()
    if files:
        for file in files:
            sheets.merge(load_sheets(file, game_id))
        roster = write_roster(sheets, format)
    else:
        encounter = context.open_encounter(ctx)
        if game_id not in (None, encounter.game.id):
            raise Refusal(
                "game_mismatch",
                "The encounter is {game_id}, and sheets do not convert. Leave out --rules.",
                game_id=encounter.game.id,
            )
        roster = write_encounter_roster(encounter, format)
    write_output(roster, output, as_json, sheets.warnings)


@context.define_command("wreckoner export encounter -o ambush.json", name="encounter")
@output_option
def export_encounter(ctx: click.Context, output: str | None, as_json: bool) -> None:
    """Write the whole encounter as JSON: units, sheets, rules and log."""
    resolve_format(None, output, ["json"])
    write_output(encounter_json(context.open_encounter(ctx)).encode(), output, as_json and bool(output))


export_group = click.Group(
    "export",
    [export_roster, tables.export_table, export_encounter],
    help="Export a roster, a table or the encounter for other programs.",
)
