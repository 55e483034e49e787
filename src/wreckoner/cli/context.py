"""Resolves the encounter file, and defines the options that commands share."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from wreckoner import rules
from wreckoner.cli.error_formatting import RefusalReportingCommand
from wreckoner.encounter import Encounter, InputOptions
from wreckoner.engine.game import Game
from wreckoner.errors import Refusal, format_name_list

ENCOUNTER_ENV_VAR = "WRECKONER_ENCOUNTER"
DEFAULT_FILE = "encounter.wreck"
CAMPAIGN_ENV_VAR = "WRECKONER_CAMPAIGN"
DEFAULT_CAMPAIGN_FILE = "campaign.wreckamp"


def _store_path(ctx: click.Context, param: click.Parameter, value: str | None) -> None:
    if value is not None:
        ctx.meta["path" if param.name == "encounter" else "campaign path"] = value


def _create_path_option(names: list[str], help: str) -> click.Option:
    path_type = click.Path(readable=False)
    return click.Option(
        names, type=path_type, metavar="FILE", expose_value=False, callback=_store_path, help=help
    )


def create_encounter_option() -> click.Option:
    help = f"The encounter's file.  [default: ${ENCOUNTER_ENV_VAR}, or {DEFAULT_FILE}]"
    return _create_path_option(["-e", "--encounter"], help)


def create_campaign_option() -> click.Option:
    help = f"The campaign's file.  [default: ${CAMPAIGN_ENV_VAR}, or {DEFAULT_CAMPAIGN_FILE}]"
    return _create_path_option(["-c", "--campaign"], help)


def get_explicit_campaign_path(ctx: click.Context) -> str | None:
    return ctx.meta.get("campaign path") or os.environ.get(CAMPAIGN_ENV_VAR) or None


def get_campaign_path(ctx: click.Context) -> Path:
    return Path(get_explicit_campaign_path(ctx) or DEFAULT_CAMPAIGN_FILE)


def preparse_encounter_path(ctx: click.Context, args: Sequence[str]) -> None:
    """Store the encounter's path before `args` is parsed, because its game determines the options."""
    for token, next_token in zip(args, [*args[1:], None], strict=True):
        if token in ("-e", "--encounter") and next_token:
            ctx.meta["path"] = next_token
        elif inline_match := re.fullmatch(r"(?:--encounter=|-e)(.+)", token):
            ctx.meta["path"] = inline_match[1]


def get_explicit_path(ctx: click.Context) -> Path | None:
    """Return the path given by `--encounter` or `ENCOUNTER_ENV_VAR`, or None."""
    path_text = ctx.meta.get("path") or os.environ.get(ENCOUNTER_ENV_VAR)
    return Path(path_text) if path_text else None


def get_encounter_path(ctx: click.Context) -> Path:
    return get_explicit_path(ctx) or Path(DEFAULT_FILE)


def open_encounter(ctx: click.Context) -> Encounter:
    key = f"encounter {get_encounter_path(ctx)}"
    if key not in ctx.meta:
        ctx.meta[key] = Encounter.open(get_encounter_path(ctx))
        ctx.find_root().call_on_close(lambda: ctx.meta.pop(key).close())
    encounter: Encounter = ctx.meta[key]
    return encounter


def try_open_encounter(ctx: click.Context) -> Encounter | None:
    try:
        return open_encounter(ctx)
    except Refusal:
        return None


def resolve_games(ctx: click.Context, id: str | None) -> list[Game]:
    """Return the game `id` if given, otherwise the encounter's game, otherwise every game."""
    if id:
        return [rules.load_game(id)]
    encounter = try_open_encounter(ctx)
    return [encounter.game] if encounter else [rules.load_game(game_id) for game_id in rules.list_game_ids()]


def require_game_id(ctx: click.Context, game_id: str | None) -> str:
    """Return `game_id` if given, otherwise the id of the encounter's game."""
    games = resolve_games(ctx, game_id)
    if len(games) > 1:
        ctx.fail(f"Select a rule set with --rules: {format_name_list(rules.list_game_ids())}.")
    return games[0].id


def format_examples(examples: Iterable[str]) -> str | None:
    lines = [f"  {example}" for example in examples]
    return "\n".join(["\b", "Examples:", *lines]) if lines else None


def write_help_sections(
    group: click.Group,
    ctx: click.Context,
    formatter: click.HelpFormatter,
    sections: Mapping[str, Sequence[str]],
) -> None:
    """Write the commands of `group` by section. An empty section lists the uncategorized commands."""
    all_names = group.list_commands(ctx)
    categorized_names = {name for names in sections.values() for name in names}
    for title, names in sections.items():
        section_names = [name for name in names if name in all_names] or [
            name for name in all_names if name not in categorized_names
        ]
        commands = [(name, group.get_command(ctx, name)) for name in section_names]
        with formatter.section(title):
            width = formatter.width - 16
            formatter.write_dl(
                [(name, command.get_short_help_str(width)) for name, command in commands if command]
            )


def create_json_option() -> click.Option:
    return click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object and nothing else.")


def create_common_options() -> list[click.Parameter]:
    return [create_encounter_option(), create_json_option()]


def define_command(*examples: str, **settings: Any) -> Callable[[Callable[..., None]], click.Command]:
    """Return a decorator for a function that takes the click context and `as_json`."""

    def decorate_function(function: Callable[..., None]) -> click.Command:
        decorator = click.command(cls=RefusalReportingCommand, epilog=format_examples(examples), **settings)
        click_command: click.Command = decorator(click.pass_context(function))
        click_command.params += create_common_options()
        return click_command

    return decorate_function


rules_option = click.option(
    "--rules", "game_id", metavar="|".join(rules.list_game_ids()), help="The rule set."
)
ruling_option = click.option("--ruling", multiple=True, metavar="ID=VALUE", help="Switch a ruling.")


def create_dice_option() -> click.Option:
    help = "Real dice, in the order rolled: each group's sum before any bonus. The app rolls the rest."
    return click.Option(["--dice", "dice_values"], multiple=True, metavar="N,N...", help=help)


def create_choose_option() -> click.Option:
    help = "Answer a choice ahead, or pick a table's row."
    return click.Option(["--choose"], multiple=True, metavar="ID=VALUE", help=help)


def parse_key_values(tokens: Iterable[str]) -> dict[str, str]:
    """Parse `NAME=VALUE` tokens into a dictionary."""
    values_by_name: dict[str, str] = {}
    for token in tokens:
        name, separator, value = token.partition("=")
        if not separator or not name.strip():
            raise Refusal(
                "invalid_assignment",
                "{token:quote} is not NAME=VALUE. Join them with = and no spaces, or use quotes.",
                token=token,
            )
        if name.strip() in values_by_name:
            raise Refusal("duplicate_name", "{name:quote} is given twice. Give it once.", name=name)
        values_by_name[name.strip()] = value.strip()
    return values_by_name


def parse_input_options(
    dice_values: Iterable[str], choose: Iterable[str] = (), ask: bool = False
) -> InputOptions:
    tokens = [token for input_text in dice_values for token in re.split(r"[,\s]+", input_text) if token]
    if invalid_tokens := [token for token in tokens if not re.fullmatch(r"-?[0-9]{1,9}", token)]:
        raise Refusal(
            "invalid_dice_total",
            "--dice: {value:quote} is not a whole number. Type sums such as --dice 20,14,3.",
            value=invalid_tokens[0],
        )
    totals = [100 if token == "00" else int(token) for token in tokens]
    return InputOptions(dice=totals, choose=parse_key_values(choose), ask="all" if ask else "none")
