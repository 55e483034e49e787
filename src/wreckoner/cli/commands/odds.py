"""`wreckoner odds`."""

from functools import partial
from typing import Any

import click

from wreckoner import rules
from wreckoner.cli import command_factory, context, options, output
from wreckoner.cli.output import style_text
from wreckoner.cli.reports.histogram import format_histogram
from wreckoner.encounter import executor
from wreckoner.engine.commands import get_command_help, get_command_name
lazy from wreckoner.analysis.probability import calculator
lazy from wreckoner.cli.reports.odds import format_odds
lazy from wreckoner.dice.odds import odds


@context.define_command("wreckoner odds dice 3d8+2", "wreckoner odds dice 2D6x10", name="dice")
@click.argument("expression", nargs=-1, required=True)
def show_dice_odds(ctx: click.Context, expression: tuple[str, ...], as_json: bool) -> None:
    """Show the exact probability of every total."""
    report = odds(" ".join(expression))
    title = style_text(
        f"{report.dice}: {report.min:,} to {report.max:,}, mean {round(report.mean, 3):,.12g}", bold=True
    )
    output.print_output(as_json, report, lambda: [title, *format_histogram(report.distribution)])


def _list_plannable_commands() -> list[str]:
    return list(
        dict.fromkeys(
            get_command_name(plan) for id in rules.list_game_ids() for plan in rules.load_game(id).plans
        )
    )


def _run_odds(
    name: str,
    ctx: click.Context,
    /,
    as_json: bool,
    choose: tuple[str, ...],
    budget: str | None,
    **values: Any,
) -> None:
    encounter = context.open_encounter(ctx)
    command = options.parse_command(
        encounter.game, executor.get_command_type(encounter.game, name), values, []
    )
    limit: Any = calculator.DEFAULT_BUDGET if budget is None else budget
    report = calculator.odds(encounter, command, choose=context.parse_key_values(choose), budget=limit)
    output.print_output(as_json, report, lambda: format_odds(report, name == "attack"))


class OddsGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_list_plannable_commands(), *self.commands]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name in self.commands or name not in _list_plannable_commands():
            return self.commands.get(name)
        variants = command_factory.find_command_variants(ctx, name)
        help = "The maximum number of rule evaluations for exact odds. Above it, the odds are sampled."
        budget_option = click.Option(["--budget"], metavar="N", help=help)
        command = command_factory.build_click_command(
            name, variants, partial(_run_odds, name), [context.create_choose_option(), budget_option]
        )
        command.help = f"The odds of `{name}`, which changes nothing.\n\n{command.help}"
        examples = [
            line
            for command_type in variants.values()
            for line in get_command_help(command_type)[1]
            if "--dice" not in line
        ]
        command.epilog = context.format_examples(
            dict.fromkeys(line.replace("wreckoner", "wreckoner odds", 1) for line in examples)
        )
        return command


odds_group = OddsGroup(
    "odds", [show_dice_odds], help="Show the odds before the roll, without changing anything."
)
