"""`wreckoner moves` and `wreckoner measure`."""

from itertools import groupby
from textwrap import wrap

import click

from wreckoner.cli import context
from wreckoner.cli.output import print_output, style_text
from wreckoner.encounter.map_models import Measurement, Moves
from wreckoner.geometry.hexes import format_hex_count

LINE_WIDTH = 100


def _format_moves(moves: Moves) -> list[str]:
    if moves.blocker:
        return [style_text(f"{moves.unit} cannot move: {moves.blocker}")]
    heading = f"{moves.unit}, at {moves.position}, can move to {format_hex_count(len(moves.hexes))}"
    lines = [style_text(heading, bold=True)]
    for cost, names in groupby(sorted(moves.hexes, key=moves.hexes.__getitem__), moves.hexes.__getitem__):
        lines += wrap(
            " ".join(names), LINE_WIDTH, initial_indent=f"cost {cost:>3}: ", subsequent_indent=" " * 10
        )
    return lines


def _format_measurement(line: Measurement) -> list[str]:
    parts = [f"{format_hex_count(line.hexes)} ({line.distance:,} {line.length_unit})"]
    if line.line_of_sight:
        parts += ["line of sight", f"cover {line.cover}" if line.cover else "no cover"]
    else:
        parts.append(f"no line of sight (blocked at {line.blocking_hex})")
    if line.arc:
        parts.append(f"arc {line.arc}")
    return [f"From {line.start} to {line.end}: {', '.join(parts)}"]


@context.define_command("wreckoner moves Vesper", "wreckoner moves Vesper --run", name="moves")
@click.argument("unit")
@click.option("--run", is_flag=True, help="Include the hexes that need a run.")
@click.option("--mode", default="", metavar="NAME", help="Only this way of moving, such as fly.")
def show_moves(ctx: click.Context, unit: str, run: bool, mode: str, as_json: bool) -> None:
    """List the hexes to which a unit can move, with the cost of each."""
    moves = context.open_encounter(ctx).list_moves(unit, run=run, mode=mode)
    print_output(as_json, moves, lambda: _format_moves(moves))


@context.define_command("wreckoner measure Vesper Raider", "wreckoner measure 3,4 Raider", name="measure")
@click.argument("start")
@click.argument("end")
def show_measurement(ctx: click.Context, start: str, end: str, as_json: bool) -> None:
    """Show the distance, sight, cover and arc from START to END, each a unit or a hex."""
    line = context.open_encounter(ctx).measure_line(start, end)
    print_output(as_json, line, lambda: _format_measurement(line))
