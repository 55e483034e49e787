"""`wreckoner campaign`. Its subcommands are generated from the campaign's command structs."""

import re
import shlex
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import click
import msgspec

from wreckoner import rules
from wreckoner.campaign import Campaign, CampaignResult, executor
from wreckoner.campaign.campaign import FORECAST_FIGHT_COUNT
from wreckoner.cli import context, file_output, options, output
from wreckoner.cli.error_formatting import RefusalReportingCommand
from wreckoner.cli.output import style_text
from wreckoner.cli.reports import campaign as reports
from wreckoner.engine.commands import Command, get_command_help
from wreckoner.errors import quote_input
from wreckoner.validation.name_matching import resolve_name, suggest_name
lazy from wreckoner.analysis import simulate
lazy from wreckoner.campaign.demo import create_demo_campaign
lazy from wreckoner.cli.commands.setup import resolve_new_rules
lazy from wreckoner.cli.reports.simulation import format_report

HELP_SECTIONS = {
    "Start": ("new", "demo", "add", "adopt", "status"),
    "Fights": ("deploy", "debrief", "recall"),
    "Workshop": ("repair", "advance", "plan", "refit", "rearm", "cancel", "hire", "dismiss", "facility"),
    "Money and stores": ("earn", "spend", "price", "buy", "sell", "strip", "ledger"),
    "Roster": ("assign", "escape", "heal", "rename", "set", "effect-add", "effect-clear", "remove"),
    "Rules and history": ("rule", "house", "log", "undo", "redo"),
}
COMMANDS_WITH_DICE = ("advance", "heal", "effect-add")


def _open_campaign(ctx: click.Context) -> Campaign:
    return ctx.with_resource(Campaign.open(context.get_campaign_path(ctx)))


def _define_command(*examples: str, name: str) -> Callable[[Callable[..., None]], click.Command]:
    def decorate_function(function: Callable[..., None]) -> click.Command:
        command = context.define_command(*examples, name=name)(function)
        command.params = [
            *(p for p in command.params if p.name != "encounter"),
            context.create_campaign_option(),
        ]
        return command

    return decorate_function


def _format_hint(text: str) -> list[str]:
    return [style_text(text, "quiet")]


@_define_command(
    "wreckoner campaign new --rules swn --credits 100000",
    "wreckoner campaign new --rules ddp --ruling ddp.ratio=100",
    name="new",
)
@context.rules_option
@click.option("--credits", metavar="N", help="The starting funds. Without it, work costs only time.")
@click.option("--name", default="", help="The name that the players see.")
@click.option("--facility", default="any", metavar="NAME", help="The workshop; by default a suitable one.")
@context.ruling_option
@click.option("--seed", type=int, metavar="N", help="Make the app's dice repeatable.")
@click.option("--house", type=click.Path(readable=False), metavar="FILE", help="House rules to play by.")
def create_campaign(
    ctx: click.Context,
    game_id: str | None,
    ruling: tuple[str, ...],
    house: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Start a campaign. It never overwrites one."""
    game_id, house_rules = resolve_new_rules(ctx, game_id, house)
    path, rulings = context.get_campaign_path(ctx), context.parse_key_values(ruling)
    with Campaign.new(game_id, path, rulings=rulings, house=house_rules, **settings) as campaign:
        game, status = campaign.game, campaign.status()
    hint = "Add units with `wreckoner campaign add`, then start a fight with `wreckoner campaign deploy`."
    data = {"path": str(path), "rules": game.id, "credits": status.credits, "rulings": status.rulings}
    output.print_output(
        as_json, data, lambda: [style_text(f"Started {path}: {game.title}."), *_format_hint(hint)]
    )


@_define_command("wreckoner campaign demo --rules d20", name="demo")
@context.rules_option
def create_demo(ctx: click.Context, game_id: str | None, as_json: bool) -> None:
    """Start a sample campaign, just after its first fight."""
    with create_demo_campaign(
        rules.load_game(game_id or "swn").id, context.get_campaign_path(ctx)
    ) as campaign:
        status = campaign.status()
    hint = "Try `wreckoner campaign advance 1 day`, then `wreckoner campaign deploy`."
    output.print_output(as_json, status, lambda: [*reports.format_status(status), "", *_format_hint(hint)])


@_define_command("wreckoner campaign status", "wreckoner campaign status Halberd", name="status")
@click.argument("unit", required=False)
def show_status(ctx: click.Context, unit: str | None, as_json: bool) -> None:
    """Show the roster, the workshop and the funds, or one unit in full."""
    status = _open_campaign(ctx).status()
    if unit is None:
        output.print_output(as_json, status, lambda: reports.format_status(status))
        return
    name = resolve_name(unit, status.roster, "unit")
    status.units, status.enemies = (
        {k: v for k, v in group.items() if k == name} for group in (status.units, status.enemies)
    )
    output.print_output(as_json, status, lambda: reports.format_unit_status(status, name))


@_define_command("wreckoner campaign ledger", "wreckoner campaign ledger -o ledger.csv", name="ledger")
@click.option(
    "--format", "requested_format", type=click.Choice(["text", "csv"]), help="By default from -o, or text."
)
@file_output.output_option
def show_ledger(ctx: click.Context, requested_format: str | None, as_json: bool, **settings: Any) -> None:
    """Show the ledger, or export it as CSV."""
    campaign, path = _open_campaign(ctx), settings["output"]
    if requested_format == "csv" or path:
        file_output.resolve_format(requested_format, path, ["csv"])
        file_output.write_output(campaign.export_ledger(), path, as_json)
        return
    status = campaign.status()
    data = {"credits": status.credits, "ledger": status.ledger}
    output.print_output(as_json, data, lambda: reports.format_ledger(status.ledger))


@_define_command("wreckoner campaign log --last 5", name="log")
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N entries.")
def show_log(ctx: click.Context, last: int | None, as_json: bool) -> None:
    """Show what has happened in the campaign."""
    entries = _open_campaign(ctx).log(last=last)
    output.print_output(as_json, {"entries": entries}, lambda: reports.format_log(entries))


WRITTEN_COMMANDS = {
    command.name: command for command in (create_campaign, create_demo, show_status, show_ledger, show_log)
}


def _create_extra_options(name: str) -> list[click.Parameter]:
    parameters: list[click.Parameter] = [context.create_dice_option()] if name in COMMANDS_WITH_DICE else []
    if name == "plan":
        help = "Simulate a fight at the deadline against a sheet, a sample or a kept enemy."
        parameters.append(click.Option(["--against"], multiple=True, metavar="SHEET", help=help))
        parameters.append(click.Option(["--count"], default="1", metavar="N", help="Copies of each sheet."))
    elif name not in ("undo", "redo"):
        parameters.append(
            click.Option(["--preview"], is_flag=True, help="Show the result, and change nothing.")
        )
    if name == "debrief":
        parameters.append(
            click.Option(["-y", "--yes"], is_flag=True, help="At a terminal, do not ask first.")
        )
    return parameters


def _build_command(name: str, command_type: type[Command]) -> click.Command:
    help, examples = get_command_help(command_type)
    prefix = re.compile(r"^wreckoner (?!campaign )(effect )?")
    return RefusalReportingCommand(
        name,
        callback=click.pass_context(partial(_run_command, name)),
        params=[
            *options.build_parameters({"": command_type}),
            *_create_extra_options(name),
            context.create_campaign_option(),
            context.create_json_option(),
        ],
        help=help + options.format_arguments_help(command_type),
        epilog=context.format_examples(
            prefix.sub(lambda match: "wreckoner campaign " + ("effect-" if match[1] else ""), example)
            for example in examples
        ),
    )


def _simulate_forecast(campaign: Campaign, deadline: str, opponents: tuple[str, ...], count: str) -> Any:
    enemy_names = [name for name in opponents if name in campaign.status().enemies]
    arguments = [name for name in opponents if name not in enemy_names]
    sheets = options.load_sheet_arguments(campaign.game, arguments, [], campaign.get_roster_state)
    with campaign.forecast_encounter(deadline, enemies=enemy_names, sheets=sheets, count=count) as encounter:
        return simulate(encounter, fights=FORECAST_FIGHT_COUNT)


def is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _run_command(name: str, ctx: click.Context, /, as_json: bool, **values: Any) -> None:
    campaign, notes = _open_campaign(ctx), list[str]()
    command = options.parse_command(
        campaign.game, executor.COMMAND_TYPES[name], values, notes, campaign.get_roster_state
    )
    run = partial(campaign.run, command, context.parse_input_options(values.get("dice_values", ())))
    if name == "debrief" and is_terminal() and not (as_json or values["yes"] or values["preview"]):
        preview = run(preview=True)
        click.echo("\n".join(output.format_tree(preview.lines)))
        if preview.changed and click.confirm("Apply this?", default=True):
            run(based_on=preview.revision)
            click.echo("Applied.")
        output.print_notes(preview.notes)
        return
    simulation = None
    if values.get("against"):  # before the plan is applied, so that a refusal changes nothing
        simulation = _simulate_forecast(
            campaign, " ".join(values["deadline"]), values["against"], values["count"]
        )
    result = run(preview=values.get("preview", False))
    result.notes = notes + result.notes
    data = result if simulation is None else msgspec.to_builtins(result) | {"simulation": simulation}
    output.print_output(
        as_json,
        data,
        lambda: [
            *output.format_tree(result.lines),
            *(["", *format_report(simulation)] if simulation else []),
            *_list_hints(campaign, name, result),
        ],
    )
    output.print_notes([] if as_json else result.notes)


def _list_hints(campaign: Campaign, name: str, result: CampaignResult) -> list[str]:
    if result.is_preview:
        return _format_hint(
            "Nothing has changed. " + ("Add --apply to queue it." if name == "plan" else "This is a preview.")
        )
    if name == "deploy" and result.fight:
        path = shlex.quote(str(campaign.get_fight_path(result.fight)))
        return _format_hint(
            f"Play it with `wreckoner serve -e {path}` or `wreckoner -e {path} ...`, "
            "then run `wreckoner campaign debrief`."
        )
    if result.jobs:
        return _format_hint("The work is done and paid for as time passes: `wreckoner campaign advance`.")
    return []


class CampaignGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [str(name) for name in (*WRITTEN_COMMANDS, *executor.COMMAND_TYPES)]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name in executor.COMMAND_TYPES:
            return _build_command(name, executor.COMMAND_TYPES[name])
        return WRITTEN_COMMANDS.get(name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] == "effect" and len(args) > 1:
            args = [f"effect-{args[1]}", *args[2:]]
        if not ctx.resilient_parsing and args[0] not in self.list_commands(ctx):
            suggestion = suggest_name(args[0], self.list_commands(ctx))
            ctx.fail(f"There is no command {quote_input(args[0])}. {suggestion}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        context.write_help_sections(self, ctx, formatter, HELP_SECTIONS)


campaign_group = CampaignGroup(
    "campaign",
    params=[context.create_campaign_option()],
    help="""Keep the roster, the repairs and the money between fights.

    \b
      wreckoner campaign new --rules swn --credits 100000
      wreckoner campaign add Halberd Wasp
      wreckoner campaign deploy        # makes an encounter to play
      wreckoner campaign debrief       # applies its results
      wreckoner campaign repair        # queues all repairs
      wreckoner campaign advance       # lets time pass until they are done
    """,
)
