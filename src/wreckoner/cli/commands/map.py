"""`wreckoner map`, and its subcommands that are not generated from a command struct."""

import click
from msgspec.structs import replace

from wreckoner.cli import context
from wreckoner.cli.command_factory import PrefixGroup
from wreckoner.cli.error_formatting import RefusalReportingCommand
from wreckoner.cli.file_output import output_option, resolve_format, write_output
from wreckoner.cli.output import print_output, style_text
from wreckoner.engine import resources
from wreckoner.formats.audience import VIEWS
from wreckoner.geometry.hexes import is_hex_name, parse_hex
from wreckoner.validation.name_matching import resolve_name
lazy from wreckoner.cli.reports.map import format_map
lazy from wreckoner.encounter.map_models import build_map_view
lazy from wreckoner.formats import map_export
lazy from wreckoner.formats.map_svg.styles import Theme

_VIEW_CHOICE = click.Choice(VIEWS, case_sensitive=False)
side_option = click.option("--side", multiple=True, metavar="S", help="Show what this side sees.")
view_option = click.option(
    "--view", type=_VIEW_CHOICE, default="players", show_default=True, help="gm includes hidden units."
)


@context.define_command(
    "wreckoner map export -o quarry.yaml",
    "wreckoner map export --view gm --theme dark -o quarry.svg",
    "wreckoner map export -o quarry.html",
    name="export",
)
@click.option(
    "--format",
    type=click.Choice(["yaml", "svg", "html"], case_sensitive=False),
    help="By default the extension of -o, or yaml.",
)
@view_option
@side_option
@click.option(
    "--theme",
    type=click.Choice(["light", "dark", "print"], case_sensitive=False),
    default="light",
    show_default=True,
    help="The colours of an SVG.",
)
@output_option
def export_map(
    ctx: click.Context,
    format: str | None,
    view: str,
    side: tuple[str, ...],
    theme: Theme,
    output: str | None,
    as_json: bool,
) -> None:
    """Write the map as YAML, or with the units that the party sees as SVG or a page to print."""
    format = resolve_format(format, output, map_export.MAP_FORMATS)
    text = map_export.export_map(context.open_encounter(ctx), format, view, side, theme)
    write_output(text.encode(), output, as_json)


@context.define_command("wreckoner map samples", "wreckoner map samples --rules d20", name="samples")
@context.rules_option
def show_sample_maps(ctx: click.Context, game_id: str | None, as_json: bool) -> None:
    """List the bundled maps, which `map load` takes by name."""
    maps_by_game = {game.id: resources.load_maps(game) for game in context.resolve_games(ctx, game_id)}
    lines = []
    for id, maps in maps_by_game.items():
        lines.append(style_text(id, bold=True))
        for spec in maps.values():
            grid = spec.create_grid()
            size = f"{grid.column_count} by {grid.row_count}, {spec.scale}"
            lines.append(f"  {spec.name:<20} {size:<18} {style_text(spec.description, 'quiet')}")
    print_output(as_json, maps_by_game, lambda: lines)


class MapGroup(RefusalReportingCommand, PrefixGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*super().list_commands(ctx), *self.commands]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return self.commands.get(name) or super().get_command(ctx, name)


@click.group(
    "map",
    cls=MapGroup,
    commands=[export_map, show_sample_maps],
    invoke_without_command=True,
    params=context.create_common_options(),
    epilog=context.format_examples(
        ["wreckoner map", "wreckoner map --around Vesper", "wreckoner map --view players"]
    ),
)
@click.option("--view", type=_VIEW_CHOICE, help="By default gm, which includes hidden units.")
@side_option
@click.option("--around", metavar="UNIT|C,R", help="Draw only the hexes near this one.")
@click.pass_context
def map_group(
    ctx: click.Context, view: str | None, side: tuple[str, ...], around: str | None, as_json: bool
) -> None:
    """Draw the map, or add, edit, export or remove it."""
    if ctx.invoked_subcommand:
        if view or side or around or as_json:
            ctx.fail(f"Put the options after `{ctx.invoked_subcommand}`.")
        return
    encounter = context.open_encounter(ctx)
    with encounter.read_transaction():
        visible_map = map_export.build_visible_map(encounter, view or ("players" if side else "gm"), side)
        map_view = build_map_view(encounter.world(()))
    map_view = map_view and replace(map_view, name=visible_map.name)
    center = None
    if around:
        positions = {token.appearance.name: token.position for token in visible_map.tokens}
        center = parse_hex(
            around
            if is_hex_name(around)
            else positions[resolve_name(around, positions, "unit", " on the map")]
        )
        visible_map.battle_map.grid.get_cell(center)  # refuses a hex outside the map
    tokens = [
        {
            "position": token.position,
            "side": token.side,
            "altitude": token.altitude,
            **token.appearance._asdict(),
        }
        for token in visible_map.tokens
    ]
    print_output(as_json, {"map": map_view, "tokens": tokens}, lambda: format_map(visible_map, center))
