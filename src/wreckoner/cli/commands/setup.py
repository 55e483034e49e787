"""`wreckoner new`, `bring`, `samples` and `rulings`."""

import textwrap
from collections.abc import Iterator

import click
import msgspec

from wreckoner import rules
from wreckoner.cli import context, output
from wreckoner.cli.output import style_text
from wreckoner.encounter import Encounter
from wreckoner.engine import resources
from wreckoner.engine.table_specs import HouseRules
from wreckoner.errors import format_name_list
from wreckoner.validation.name_matching import resolve_name
lazy from wreckoner.formats.houses import review_house_file
lazy from wreckoner.formats.roster_export import write_roster

WRAP_WIDTH = 100


def resolve_new_rules(
    ctx: click.Context, game_id: str | None, house: str | None
) -> tuple[str, HouseRules | None]:
    """Return the game and the house rules that `--rules` and `--house` select."""
    house_rules = None
    if house:
        house_rules, notes, _ = review_house_file(house, game_id and rules.load_game(game_id).id)
        output.print_notes(notes)
    if not (game_id := game_id or (house_rules.rules if house_rules else None)):
        ctx.fail(f"Select a rule set with --rules: {format_name_list(rules.list_game_ids())}.")
    return game_id, house_rules


@context.define_command(
    "wreckoner new --rules swn",
    "wreckoner new --rules d20 --ruling d20.die=1d20 -e friday.wreck",
    "wreckoner new --house our-rules.yaml --seed 7",
    name="new",
)
@context.rules_option
@context.ruling_option
@click.option("--seed", type=int, metavar="N", help="Make the app's dice repeatable.")
@click.option("--house", type=click.Path(readable=False), metavar="FILE", help="House rules to play by.")
def create_encounter(
    ctx: click.Context,
    game_id: str | None,
    ruling: tuple[str, ...],
    seed: int | None,
    house: str | None,
    as_json: bool,
) -> None:
    """Start an encounter. It never overwrites one."""
    game_id, house_rules = resolve_new_rules(ctx, game_id, house)
    path = context.get_encounter_path(ctx)
    with Encounter.new(
        game_id, path, rulings=context.parse_key_values(ruling), seed=seed, house=house_rules
    ) as encounter:
        game, rulings = encounter.game, encounter.world().rulings
    hint = "Add units with `wreckoner add FILE`, or by a name from `wreckoner samples`."
    data = {"path": str(path), "rules": game.id, "rulings": rulings}
    output.print_output(
        as_json, data, lambda: [style_text(f"Started {path}: {game.title}."), style_text(hint, "quiet")]
    )


@context.define_command(
    "wreckoner bring last-week.wreck", "wreckoner bring last-week.wreck Vesper Wasp", name="bring"
)
@click.argument("origin", type=click.Path(readable=False))
@click.argument("units", nargs=-1)
@click.option("--no-rules", is_flag=True, help="Do not bring its rulings and house rules.")
def bring_units(
    ctx: click.Context, origin: str, units: tuple[str, ...], no_rules: bool, as_json: bool
) -> None:
    """Bring survivors, with their damage and the table's rules, from another encounter."""
    with Encounter.open(origin) as origin_encounter:
        result = context.open_encounter(ctx).bring(origin_encounter, units, with_rules=not no_rules)
    output.print_output(as_json, result, lambda: output.format_result(result))
    output.print_notes([] if as_json else result.notes)


@context.define_command(
    "wreckoner samples --rules swn", "wreckoner samples Halberd > mine.yaml", name="samples"
)
@click.argument("name", required=False)
@context.rules_option
def show_samples(ctx: click.Context, name: str | None, game_id: str | None, as_json: bool) -> None:
    """List the bundled samples, or print one's sheet to start your own from."""
    games = context.resolve_games(ctx, game_id)
    if name:
        samples_by_name = {
            name: sheet for game in games for name, sheet in resources.load_samples(game).items()
        }
        sheet = samples_by_name[resolve_name(name, samples_by_name, "sample")]
        output.print_output(as_json, sheet, lambda: [write_roster([sheet], "yaml").decode().rstrip()])
        return

    def format_lines() -> Iterator[str]:
        for game in games:
            yield style_text(f"{game.id}: {game.title}", bold=True)
            for sheet in resources.load_samples(game).values():
                yield f"  {sheet.name:<16} {style_text(sheet.notes, 'quiet')}"

    output.print_output(as_json, {game.id: resources.load_samples(game) for game in games}, format_lines)


@context.define_command("wreckoner rulings", "wreckoner rulings --rules ddp", name="rulings")
@context.rules_option
def show_rulings(ctx: click.Context, game_id: str | None, as_json: bool) -> None:
    """List the switchable rule interpretations, with the reason for each."""
    encounter = context.try_open_encounter(ctx)
    active_values = encounter.world().rulings if encounter else {}
    all_rulings = [ruling for game in context.resolve_games(ctx, game_id) for ruling in game.rulings]

    def format_lines() -> Iterator[str]:
        for ruling in all_rulings:
            value = active_values.get(ruling.id, ruling.default)
            values = "{} to {}".format(*ruling.bounds) if ruling.bounds else " | ".join(ruling.values)
            yield style_text(f"{ruling.id} = {value}", bold=True) + style_text(
                f"  ({values}; default {ruling.default})", "quiet"
            )
            yield textwrap.fill(ruling.reason, WRAP_WIDTH, initial_indent="  ", subsequent_indent="  ")

    records = [
        {**msgspec.to_builtins(game_ruling), "value": active_values.get(game_ruling.id, game_ruling.default)}
        for game_ruling in all_rulings
    ]
    output.print_output(as_json, {"rulings": records}, format_lines)
