"""Formats errors for the command line, with field names rendered as flags or arguments."""

import re
from collections.abc import Sequence
from typing import Any

import click

from wreckoner import rules
from wreckoner.cli.output import sanitize_text
from wreckoner.encounter import executor
from wreckoner.errors import MessageFormatter, Refusal
from wreckoner.validation.fields import get_fields


class CommandLineFormatter(MessageFormatter):
    """Formats field names as flags or arguments, preferring the running command's `parameters`."""

    def __init__(self, parameters: Sequence[click.Parameter] = ()) -> None:
        self._parameters = parameters

    def format_field_name(self, name: str) -> str:
        default_flag = "--" + name.replace("_", "-")
        for parameter in self._parameters:
            if name == parameter.name or default_flag in parameter.opts:
                is_positional = isinstance(parameter, click.Argument)
                return name.upper() if is_positional else max(parameter.opts, key=len)
        spellings = [
            name.upper() if field.positional else field.flag
            for game_id in rules.list_game_ids()
            for command_type in executor.get_command_types(rules.load_game(game_id)).values()
            for field in get_fields(command_type)
            if name in (field.key, field.name)
        ]
        return min(spellings, key=str.isupper, default=default_flag)  # a flag, if any command has one

    def format_command_name(self, name: str) -> str:
        return f"`wreckoner {re.sub('^(campaign|effect|map)-', r'\1 ', name)}`"


def format_refusal(refusal: Refusal, ctx: click.Context) -> str:
    return sanitize_text(CommandLineFormatter(ctx.command.params).format_message(refusal))


class RefusalReportingCommand(click.Command):
    """A command that reports a `Refusal` on standard error and exits with status 1."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(format_refusal(refusal, ctx)) from None
