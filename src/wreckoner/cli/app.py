"""The root command. Subcommands are imported lazily, to keep start-up time low."""

import gc
import io
import sys
from collections.abc import Callable
lazy from importlib.metadata import version

import click

from wreckoner.cli import command_factory, context
from wreckoner.cli.error_formatting import RefusalReportingCommand
from wreckoner.errors import quote_input
from wreckoner.validation.name_matching import suggest_name
lazy from wreckoner.cli.commands.calc import calc_group
lazy from wreckoner.cli.commands.campaign import campaign_group
lazy from wreckoner.cli.commands.check import run_check
lazy from wreckoner.cli.commands.completion import print_completion_script
lazy from wreckoner.cli.commands.demo import run_demo
lazy from wreckoner.cli.commands.dice import roll_dice
lazy from wreckoner.cli.commands.export import export_group, export_schema, export_template
lazy from wreckoner.cli.commands.log import show_log
lazy from wreckoner.cli.commands.map import map_group
lazy from wreckoner.cli.commands.measure import show_measurement, show_moves
lazy from wreckoner.cli.commands.odds import odds_group
lazy from wreckoner.cli.commands.printing import print_group
lazy from wreckoner.cli.commands.serve import run_server
lazy from wreckoner.cli.commands.setup import bring_units, create_encounter, show_rulings, show_samples
lazy from wreckoner.cli.commands.simulate import run_balance_search, run_comparison, run_simulation
lazy from wreckoner.cli.commands.status import show_status
lazy from wreckoner.cli.commands.tables import run_table_roll
lazy from wreckoner.engine import unit

# Commands that are not generated from a command struct. Calling a getter imports its module.
LAZY_COMMANDS: dict[str, Callable[[], click.Command]] = {
    "serve": lambda: run_server,
    "new": lambda: create_encounter,
    "campaign": lambda: campaign_group,
    "bring": lambda: bring_units,
    "samples": lambda: show_samples,
    "rulings": lambda: show_rulings,
    "demo": lambda: run_demo,
    "status": lambda: show_status,
    "log": lambda: show_log,
    "map": lambda: map_group,
    "moves": lambda: show_moves,
    "measure": lambda: show_measurement,
    "roll": lambda: roll_dice,
    "calc": lambda: calc_group,
    "odds": lambda: odds_group,
    "simulate": lambda: run_simulation,
    "compare": lambda: run_comparison,
    "balance": lambda: run_balance_search,
    "effect": lambda: command_factory.effect_group,
    "completion": lambda: print_completion_script,
    "table": lambda: run_table_roll,
    "check": lambda: run_check,
    "template": lambda: export_template,
    "schema": lambda: export_schema,
    "export": lambda: export_group,
    "print": lambda: print_group,
}
HELP_SECTIONS = {
    "Start": ("serve", "demo", "new", "add", "samples", "bring", "remove", "rename", "party"),
    "Fight": (),  # every command that no other section lists
    "Map": ("map", "deploy", "place", "unplace", "move", "moves", "measure"),
    "Automatic play": ("auto", "behavior"),
    "Turns and time": ("initiative", "next", "delay", "withdraw", "return", "wait"),
    "Recover": ("repair", "refit", "heal", "campaign"),
    "Correct": ("undo", "redo", "amend", "set", "effect", "answer", "cancel"),
    "Inspect": ("status", "log", "odds", "simulate", "compare", "balance"),
    "Your table's rules": ("rulings", "rule", "house", "scene", "real-dice"),
    "Files and tools": (
        "roll",
        "table",
        "calc",
        "check",
        "export",
        "print",
        "template",
        "schema",
        "completion",
    ),
}


class RootGroup(RefusalReportingCommand, command_factory.PrefixGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        generated_names = [
            name for name in command_factory.list_command_names() if not name.startswith(("effect-", "map-"))
        ]
        return list(dict.fromkeys([*LAZY_COMMANDS, *generated_names]))

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name in LAZY_COMMANDS:
            return LAZY_COMMANDS[name]()
        return command_factory.get_click_command(ctx, name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        context.preparse_encounter_path(ctx, args)
        if (
            not ctx.resilient_parsing
            and args[0] not in LAZY_COMMANDS
            and not command_factory.find_command_variants(ctx, args[0])
        ):
            suggestion = suggest_name(args[0], self.list_commands(ctx))
            ctx.fail(f"There is no command {quote_input(args[0])}. {suggestion}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        context.write_help_sections(self, ctx, formatter, HELP_SECTIONS)


def print_version(ctx: click.Context, _option: click.Parameter, is_requested: bool) -> None:
    if not is_requested or ctx.resilient_parsing:
        return
    build = "pure Python" if unit.__file__.endswith(".py") else "compiled"
    click.echo(f"wreckoner, version {version('wreckoner')} ({build})")
    ctx.exit()


@click.group(
    cls=RootGroup,
    params=[context.create_encounter_option(), context.create_campaign_option()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Every command has --help with examples, and --json for scripts.",
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=print_version,
    help="Show the version and the build (compiled or pure Python), and exit.",
)
def app() -> None:
    """Mecha damage for game masters: resolves a hit, explains it, remembers it, and tells the odds.

    \b
      wreckoner new --rules swn
      wreckoner add Halberd Raider
      wreckoner attack Halberd Raider
      wreckoner status
    """


def main() -> None:
    gc.freeze()  # imported objects live until exit, so the garbage collector need not scan them
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    app(prog_name="wreckoner")
