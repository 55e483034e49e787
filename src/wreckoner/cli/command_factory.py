"""Generates a click command from each command struct."""

import re
import sys
from functools import partial
from typing import Any

import click
from msgspec.structs import asdict

from wreckoner import rules
from wreckoner.cli import context, options, output
from wreckoner.cli.error_formatting import RefusalReportingCommand, format_refusal
from wreckoner.encounter import Encounter, Result, executor
from wreckoner.engine.commands import Command, get_command_help
from wreckoner.errors import Refusal, VersionConflictError


def list_command_names() -> list[str]:
    return [name for id in rules.list_game_ids() for name in executor.get_command_types(rules.load_game(id))]


def find_command_variants(ctx: click.Context, name: str) -> dict[str, type[Command]]:
    """Return the command types for `name` by game id: for the open encounter's game, else for all games."""
    encounter = context.try_open_encounter(ctx)
    if encounter is not None and name in executor.get_command_types(encounter.game):
        return {encounter.game.id: executor.get_command_types(encounter.game)[name]}
    commands_by_game = {id: executor.get_command_types(rules.load_game(id)) for id in rules.list_game_ids()}
    return {id: commands[name] for id, commands in commands_by_game.items() if name in commands}


class GeneratedCommand(RefusalReportingCommand):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Insert a second speed of 0 after `--mph N` if `--wall` is given."""
        if "--wall" in args and "--mph" in args[:-1]:
            second_speed_index = args.index("--mph") + 2
            if not re.fullmatch(r"-?[0-9.,]+", "".join(args[second_speed_index : second_speed_index + 1])):
                args.insert(second_speed_index, "0")
        list_flags = {
            flag
            for parameter in self.params
            if isinstance(parameter, click.Option) and parameter.metavar == options.UNIT_LIST_METAVAR
            for flag in parameter.opts
        }
        return super().parse_args(ctx, _repeat_list_flags(args, list_flags))


def _repeat_list_flags(args: list[str], list_flags: set[str]) -> list[str]:
    """Rewrite `--also C D` as `--also C --also D`, since click options take a fixed number of values."""
    rewritten: list[str] = []
    flag = ""
    for token in args:
        if token.startswith("-"):
            flag = token
        elif flag in list_flags and rewritten[-1] != flag:
            rewritten.append(flag)
        rewritten.append(token)
    return rewritten


def build_click_command(
    name: str, variants: dict[str, type[Command]], callback: Any, extra_parameters: list[click.Parameter]
) -> click.Command:
    first_variant = next(iter(variants.values()))
    examples = dict.fromkeys(
        example for command in variants.values() for example in get_command_help(command)[1]
    )
    return GeneratedCommand(
        name,
        callback=click.pass_context(callback),
        params=[*options.build_parameters(variants), *extra_parameters, *context.create_common_options()],
        help=get_command_help(first_variant)[0] + options.format_arguments_help(first_variant),
        epilog=context.format_examples(examples),
    )


def get_click_command(ctx: click.Context, name: str) -> click.Command | None:
    variants = find_command_variants(ctx, name)
    if not variants:
        return None
    ask_option = click.Option(["--ask"], is_flag=True, help="Ask for each roll and choice.")
    is_journal_command = next(iter(variants.values())) in executor.JOURNAL_COMMANDS
    extra_parameters: list[click.Parameter] = (
        []
        if is_journal_command
        else [context.create_dice_option(), context.create_choose_option(), ask_option]
    )
    if name == "auto":
        extra_parameters.append(
            click.Option(["--preview"], is_flag=True, help="Show the plan, and change nothing.")
        )
    return build_click_command(name, variants, partial(_run_command, name), extra_parameters)


def _run_command(
    name: str,
    ctx: click.Context,
    /,
    as_json: bool,
    dice_values: tuple[str, ...] = (),
    choose: tuple[str, ...] = (),
    ask: bool = False,
    preview: bool = False,
    **values: Any,
) -> None:
    encounter = context.open_encounter(ctx)
    notes: list[str] = []
    command = options.parse_command(
        encounter.game, executor.get_command_type(encounter.game, name), values, notes
    )
    if preview:
        plan = encounter.preview_auto(**asdict(command))
        output.print_output(as_json, plan, lambda: [output.style_text(turn.text) for turn in plan.turns])
        return
    result = encounter.run(command, context.parse_input_options(dice_values, choose, ask))
    if ask and not as_json:
        result = _prompt_for_answers(encounter, result)
    result.notes = notes
    output.print_output(
        as_json, result, lambda: [*map(output.style_text, notes), *output.format_result(result)]
    )


def _prompt_for_answers(encounter: Encounter, result: Result) -> Result:
    """Prompt until `result.question` is None. At end of input, the question remains pending."""
    while result.question is not None:
        *choices, prompt = output.format_question(result.question)
        click.echo("\n".join([*choices, f"{prompt} [Enter: the app's]: "]), nl=False)
        input_text = sys.stdin.readline()
        if not input_text or not sys.stdin.isatty():
            click.echo(output.sanitize_text(input_text.strip()))
        if not input_text:
            break
        try:
            result = encounter.run(
                {"command": "answer", "value": input_text.strip() or "roll"}, based_on=result.version
            )
        except VersionConflictError:
            raise
        except Refusal as refusal:
            click.echo(format_refusal(refusal, click.get_current_context()), err=True)
    return result


class PrefixGroup(click.Group):
    """A group whose subcommand `GROUP MEMBER` is generated from the command struct `GROUP-MEMBER`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        prefix = f"{self.name}-"
        names = dict.fromkeys(list_command_names())
        return [name.removeprefix(prefix) for name in names if name.startswith(prefix)]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return get_click_command(ctx, f"{self.name}-{name}")


effect_group = PrefixGroup("effect", help="Add or clear a lasting effect.")
