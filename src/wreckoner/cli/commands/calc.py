"""`wreckoner calc`, which runs a game's calculators without an encounter."""

from functools import partial
from typing import Any

import click

from wreckoner import rules
from wreckoner.cli import command_factory, context, options, output
from wreckoner.encounter.calculator import run_calculator
from wreckoner.engine.commands import Command, get_command_name
from wreckoner.errors import Refusal
from wreckoner.validation.fields import get_fields


def _find_calculators(name: str) -> dict[str, type[Command]]:
    return {
        id: calculator
        for id in rules.list_game_ids()
        for calculator in rules.load_game(id).calculators
        if get_command_name(calculator) == name
    }


class CalculatorGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(
            {
                get_command_name(calculator)
                for id in rules.list_game_ids()
                for calculator in rules.load_game(id).calculators
            }
        )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        tokens = [part for argument in args for part in argument.split("=", 1)]
        ctx.meta["rules"] = tokens[tokens.index("--rules") + 1] if "--rules" in tokens[:-1] else None
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if not (all_variants := _find_calculators(name)):
            return None
        selected_variants = {
            game.id: all_variants[game.id]
            for game in context.resolve_games(ctx, ctx.meta.get("rules"))
            if game.id in all_variants
        }
        variants = selected_variants or all_variants
        click_command = command_factory.build_click_command(
            name,
            variants,
            partial(_run_calculator, variants),
            [context.create_dice_option(), context.create_choose_option()],
        )
        return context.rules_option(context.ruling_option(click_command))


def _run_calculator(
    variants: dict[str, type[Command]],
    ctx: click.Context,
    /,
    as_json: bool,
    game_id: str | None,
    ruling: tuple[str, ...],
    dice_values: tuple[str, ...],
    choose: tuple[str, ...],
    **values: Any,
) -> None:
    provided_names = {name for name, value in values.items() if value not in (None, ())}
    matching_game_ids = [
        id
        for id, command in variants.items()
        if provided_names <= {field.name for field in get_fields(command)}
    ]
    if len(matching_game_ids) != 1 or (game_id and rules.load_game(game_id).id not in matching_game_ids):
        raise Refusal(
            "ambiguous_calculator",
            "Select a rule set with --rules. These have this calculator: {variants:list}.",
            variants=variants,
        )
    game = rules.load_game(matching_game_ids[0])
    command = options.parse_command(game, variants[game.id], values, [])
    result = run_calculator(
        game, command, context.parse_input_options(dice_values, choose), context.parse_key_values(ruling)
    )
    output.print_output(as_json, result, lambda: output.format_result(result))


calc_group = CalculatorGroup("calc", help="Work out a collision or a drop, with no encounter.")
