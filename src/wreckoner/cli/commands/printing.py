"""`wreckoner print`."""

from pathlib import Path

import click

from wreckoner import rules
from wreckoner.cli import context
from wreckoner.cli.commands.map import side_option, view_option
from wreckoner.cli.file_output import output_option, write_output
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal
lazy from wreckoner.formats.map_export import export_map
lazy from wreckoner.formats.printing import screen_html, sheets_html


def _require_html_suffix(output: str | None) -> None:
    if output and Path(output).suffix.casefold() not in (".html", ".htm"):
        raise Refusal(
            "html_extension_required",
            "This is a web page, so end its name with .html. A browser prints it, or saves a PDF.",
        )


@context.define_command(
    "wreckoner print sheets -o lance.html",
    "wreckoner print sheets --view gm --side Raiders -o foes.html",
    name="sheets",
)
@click.argument("units", nargs=-1, metavar="[UNIT]...")
@click.option("--side", default="", metavar="S", help="The units on this side; by default the party.")
@click.option(
    "--view",
    type=click.Choice(["players", "gm"], case_sensitive=False),
    default="players",
    show_default=True,
    help="gm includes hidden units, and by default every side.",
)
@output_option
def print_sheets(
    ctx: click.Context, units: tuple[str, ...], side: str, view: str, output: str | None, as_json: bool
) -> None:
    """Write a one-page record sheet for each unit of the party, with its current damage."""
    _require_html_suffix(output)
    encounter = context.open_encounter(ctx)
    html = sheets_html(encounter, units, side, view)
    notes = []
    if view == "players" and not (units or side):
        party = encounter.world(()).party
        notes.append(f"these are the sheets of the party, {party}. For every unit, give --view gm.")
    write_output(html.encode(), output, as_json, notes)


@context.define_command(
    "wreckoner print screen -o screen.html", "wreckoner print screen --rules ddp -o ddp.html", name="screen"
)
@context.rules_option
@output_option
def print_screen(ctx: click.Context, game_id: str | None, output: str | None, as_json: bool) -> None:
    """Write the tables with their odds, and the rulings. With --rules, the game without house rules."""
    _require_html_suffix(output)
    state = EncounterState(rules.load_game(game_id)) if game_id else context.open_encounter(ctx).world()
    write_output(screen_html(state).encode(), output, as_json)


@context.define_command("wreckoner print map -o map.html", name="map")
@view_option
@side_option
@output_option
def print_map(
    ctx: click.Context, view: str, side: tuple[str, ...], output: str | None, as_json: bool
) -> None:
    """Write the map on one page, with a legend and the units that the party sees."""
    _require_html_suffix(output)
    write_output(export_map(context.open_encounter(ctx), "html", view, side).encode(), output, as_json)


print_group = click.Group(
    "print",
    [print_sheets, print_screen, print_map],
    help="Make record sheets, a GM screen or the map, as pages to print.",
)
