"""`wreckoner demo`."""

import sys
import time

import click

from wreckoner.cli import context, output
from wreckoner.cli.commands.status import format_outcome, format_status
from wreckoner.cli.output import style_text
from wreckoner.cli.reports.map import format_map
from wreckoner.encounter import Encounter
from wreckoner.encounter.demo import run_demo_fight, set_up_demo
from wreckoner.engine.events import TurnBegan
from wreckoner.formats.map_export import build_visible_map

PAUSE_SECONDS = 0.35


@context.define_command("wreckoner demo", "wreckoner demo --rules ddp --seed 4", name="demo")
@context.rules_option
@click.option("--seed", type=int, metavar="N", help="Play the same fight again.")
def run_demo(ctx: click.Context, game_id: str | None, seed: int | None, as_json: bool) -> None:
    """Watch a sample fight to its end. Nothing is saved."""
    with Encounter.new(game_id or "swn", seed=seed) as encounter:
        set_up_demo(encounter)
        if not as_json:
            title = style_text(encounter.game.title, bold=True)
            map_lines = format_map(build_visible_map(encounter, "gm"))
            click.echo("\n".join([title, *format_status(encounter.status()), "", *map_lines, ""]))
        round = 0
        for result in run_demo_fight(encounter):
            lines = [
                line
                for line, event in zip(result.lines, result.events, strict=True)
                if not isinstance(event, TurnBegan)
            ]
            if lines and not as_json:
                heading = (
                    [style_text(f"── Round {result.round} ──", "quiet")] if result.round != round else []
                )
                click.echo("\n".join([*heading, *output.format_tree(lines), ""]))
                round = result.round
                time.sleep(PAUSE_SECONDS * sys.stdout.isatty())
        status = encounter.status()
        data = {"winner": status.winner, "entries": encounter.log(), "status": status}
        unresolved_lines = [] if status.is_over else ["", format_outcome(status)]
        output.print_output(as_json, data, lambda: [*format_status(status), *unresolved_lines])
