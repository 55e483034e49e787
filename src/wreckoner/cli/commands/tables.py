"""`wreckoner table` and `wreckoner export table`."""

from collections.abc import Iterator

import click
import msgspec

from wreckoner import rules
from wreckoner.cli import context
from wreckoner.cli.file_output import output_option, write_output
from wreckoner.cli.output import print_notes, print_output, style_text
from wreckoner.engine.table_merging import TableSet
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal, format_name_list
lazy from wreckoner.formats.rolltables import find_reachable_tables
lazy from wreckoner.formats.table_export import write_table
lazy from wreckoner.formats.table_rolls import TableSelection, find_table, is_file_name, roll_table

_table_argument = click.argument("words", nargs=-1, required=True, metavar="NAME|FILE...")
_unit_option = click.option("--unit", metavar="NAME", help="Use this unit's version of the table.")


def _resolve_table(
    ctx: click.Context, arguments: tuple[str, ...], game_id: str | None, unit: str | None
) -> TableSelection:
    if unit and (game_id or any(map(is_file_name, arguments))):
        raise Refusal(
            "conflicting_table_source",
            "--unit takes a table from the encounter. Leave out --rules and any files.",
        )

    def get_encounter_tables() -> TableSet | None:
        if not (unit or context.get_explicit_path(ctx) or context.get_encounter_path(ctx).exists()):
            return None
        state = context.open_encounter(ctx).world()
        return state.get_tables(state.find_unit(unit, Unit) if unit else None)

    return find_table(arguments, game_id and rules.load_game(game_id).id, get_encounter_tables)


@context.define_command(
    "wreckoner table critical --rules swn",
    "wreckoner table reactor our-rules.yaml --dice 7",
    "wreckoner table surface-hit.json internal-hit.json",
    params=[context.create_dice_option()],
    name="table",
)
@_table_argument
@context.rules_option
@_unit_option
def run_table_roll(
    ctx: click.Context,
    words: tuple[str, ...],
    game_id: str | None,
    unit: str | None,
    dice_values: tuple[str, ...],
    as_json: bool,
) -> None:
    """Roll on a table. It changes no unit.

    NAME is a table of the encounter, of --rules, or of the files. With no name the first table in the first
    file is rolled, and the other files are there for its links. A file holds house rules or Foundry tables.
    """
    roll_tables, key, notes = _resolve_table(ctx, words, game_id, unit)
    result = roll_table(roll_tables, key, context.parse_input_options(dice_values).dice)

    def format_lines() -> Iterator[str]:
        for step in result.steps:
            roll_text = style_text(
                f"{'  ' * min(step.depth, 20)}{step.table}, {step.dice} = {step.total}: ", "quiet"
            )
            yield roll_text + style_text(step.text, bold=True)

    print_output(as_json, {**msgspec.structs.asdict(result), "notes": notes}, format_lines)
    print_notes([] if as_json else notes)


@context.define_command(
    "wreckoner export table critical --rules swn -o critical.json",
    "wreckoner export table reactor our-rules.yaml --format roll20",
    name="table",
)
@_table_argument
@click.option("--format", type=click.Choice(["foundry", "roll20"]), default="foundry", show_default=True)
@context.rules_option
@_unit_option
@output_option
def export_table(
    ctx: click.Context,
    words: tuple[str, ...],
    format: str,
    game_id: str | None,
    unit: str | None,
    output: str | None,
    as_json: bool,
) -> None:
    """Write a table for Foundry VTT or Roll20, with the same odds. Name it as for `wreckoner table`."""
    roll_tables, key, notes = _resolve_table(ctx, words, game_id, unit)
    if format == "foundry" and (linked_keys := find_reachable_tables(roll_tables, key)[1:]):
        names = format_name_list(linked_keys)
        notes = [*notes, f"a Foundry file holds one table. Export those that it leads to as well: {names}."]
    write_output(write_table(roll_tables, key, format).encode(), output, as_json, notes)
