"""`wreckoner simulate`, `compare` and `balance`."""

import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any

import click
lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from wreckoner import analysis
from wreckoner.analysis import executors
from wreckoner.analysis.reports import (
    NOTABLE_FIGHT_TITLES,
    build_report_rows,
    get_progress,
)
from wreckoner.analysis.simulation import replays, sweeps
from wreckoner.analysis.simulation.options import FightOptions
from wreckoner.cli import context, options, output
from wreckoner.cli.file_output import write_output
from wreckoner.cli.reports.simulation import format_report
from wreckoner.encounter import Encounter
from wreckoner.engine.sheet import Sheet
from wreckoner.errors import Refusal
from wreckoner.formats import logs
from wreckoner.formats.csv_export import write_csv
from wreckoner.validation import scalars
from wreckoner.validation.fields import get_fields

INTERRUPTED_EXIT_CODE = 130


def _create_shared_options() -> list[click.Parameter]:
    fields = {field.name: field for field in get_fields(FightOptions)}
    return [
        click.Option(
            ["--fights"],
            metavar="N",
            help="How many fights; by default, until the answer is good to one point.",
        ),
        click.Option(["--seed"], metavar="N", help="The same seed gives the same result."),
        click.Option(["--behavior"], multiple=True, metavar="SIDE=NAME", help=fields.pop("behavior").help),
        *map(options.build_parameter, fields.values()),
        click.Option(["--workers"], metavar="N", help="How many processes; one a core by default."),
        click.Option(["--scheduler"], metavar="ADDRESS", help="Fight on a Dask cluster."),
        click.Option(["--csv", "as_csv"], is_flag=True, help="Print a table for a spreadsheet."),
    ]


def _create_replay_options() -> list[click.Parameter]:
    fight_help = (
        f"Replay one fight of the run with this --seed: a number, or {', '.join(NOTABLE_FIGHT_TITLES)}."
    )
    return [
        click.Option(["--replay"], metavar="FIGHT", help=fight_help),
        click.Option(
            ["-o", "--output"],
            type=click.Path(readable=False),
            metavar="FILE",
            help="Save the replay as a new encounter.",
        ),
        click.Option(
            ["--rewind"], is_flag=True, help="Save it at its start, so that each `redo` plays a turn."
        ),
    ]


def _show_replay(replay: Encounter, values: dict[str, Any]) -> None:
    with replay:
        if values["output"]:
            if values["rewind"]:
                replays.rewind_replay(replay)
            write_output(replay.to_bytes(), values["output"], values["as_json"])
            return
        entries = logs.entries_for(replay, "gm", ())
        trees = (output.format_tree(entry.lines) for entry in entries)
        output.print_output(
            values["as_json"], {"entries": entries}, lambda: [line for tree in trees for line in tree]
        )


@contextmanager
def _open_simulation_options(values: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the library's keyword arguments for `values`, with a cluster connection if one is named."""
    if values["as_json"] and values["as_csv"]:
        raise click.UsageError("Give either --json or --csv.")
    if values.get("output") and values["replay"] is None:
        raise click.UsageError("-o saves a replay. Name the fight with --replay.")
    if values.get("rewind") and not values["output"]:
        raise click.UsageError("--rewind applies to a saved replay. Give --replay and -o.")
    if values.get("replay") is not None and values["as_csv"]:
        raise click.UsageError("A replay is a log, not a table. Give either --replay or --csv.")
    keys = ("fights", "seed", "workers", *FightOptions.__struct_fields__)
    simulation_options = {key: values[key] for key in keys if values[key] is not None}
    simulation_options["behavior"] = context.parse_key_values(
        [*values["behavior"], *values.get("behaviors", ())]
    )
    with ExitStack() as stack:
        if values["scheduler"] is not None:
            simulation_options["executor"], thread_count = stack.enter_context(
                executors.connect_cluster(values["scheduler"])
            )
            simulation_options.setdefault("workers", thread_count)
        yield simulation_options


def _run_with_progress[R: (analysis.Simulation, analysis.Comparison, analysis.Balance)](
    reports: Generator[R], values: dict[str, Any]
) -> None:
    """Show a progress bar while consuming `reports`, then print the last one, even after Ctrl-C."""
    report: R | None = None
    is_complete = False
    columns = (BarColumn(), TimeRemainingColumn(), TextColumn("{task.description}", markup=False))
    console = Console(stderr=True)
    try:
        with (
            closing(reports),
            Progress(
                *columns, console=console, transient=True, disable=not console.is_terminal
            ) as progress_bar,
        ):
            task = progress_bar.add_task("", total=None)
            for report in reports:
                completed_count, total, text = get_progress(report)
                progress_bar.update(
                    task, completed=completed_count, total=total, description=output.sanitize_text(text)
                )
            is_complete = True
    except KeyboardInterrupt:
        if report is None:
            raise
    assert report is not None
    if values["as_csv"]:
        sys.stdout.buffer.write(write_csv(build_report_rows(report)))
    else:
        output.print_output(values["as_json"], report, partial(format_report, report))
    if not is_complete:
        click.echo("Stopped early. These figures are for the fights so far.", err=True)
        sys.exit(INTERRUPTED_EXIT_CODE)


@context.define_command(
    "wreckoner simulate",
    "wreckoner simulate --behavior Wardens=skirmish Raiders=advance",
    "wreckoner simulate --seed 7 --replay worst_loss -o loss.wreck",
    "wreckoner simulate --fights 50000 --tactic spread --range 600",
    "wreckoner simulate --seed 7 --csv > fight.csv",
    params=[*_create_shared_options(), *_create_replay_options()],
    name="simulate",
)
@click.argument("behaviors", nargs=-1, metavar="[SIDE=NAME]...")
def run_simulation(ctx: click.Context, **values: Any) -> None:
    """Estimate who wins. Simulates the fight from its current state, and changes nothing."""
    encounter = context.open_encounter(ctx)
    with _open_simulation_options(values) as simulation_options:
        if values["replay"] is None:
            _run_with_progress(analysis.simulating(encounter, **simulation_options), values)
        else:
            _show_replay(analysis.replay(encounter, values["replay"], **simulation_options), values)


def _resolve_enemy(encounter: Encounter, input_text: str) -> Sheet | str:
    if any(input_text in (unit.name, unit.base_sheet.name) for unit in encounter.world().units):
        return input_text
    sheets: list[Sheet | str] = options.load_sheet_arguments(encounter.game, [input_text], [])
    if len(sheets) != 1:
        raise Refusal(
            "several_sheets",
            "{input_text:quote} holds {count} sheets. Add them, and then name one unit.",
            input_text=input_text,
            count=len(sheets),
        )
    return sheets[0]


side_option = click.option(
    "--side", default="", metavar="NAME", help="The side of the copies; by default, the enemies' side."
)


@context.define_command(
    "wreckoner compare --count Raider=1..5",
    "wreckoner compare --field Raider.armor=4..12..2",
    "wreckoner compare --field Halberd.weapons.laser.damage=3d8,3d10,4d10",
    "wreckoner compare --ruling armor",
    params=[*_create_shared_options(), *_create_replay_options()],
    name="compare",
)
@click.option("--ruling", multiple=True, metavar="ID[=V,V...]", help="A ruling; all its values by default.")
@click.option(
    "--field", multiple=True, metavar="UNIT.FIELD=V,V...", help="A field of a sheet, in every copy."
)
@click.option("--count", multiple=True, metavar="UNIT=N,N...", help="How many of a unit, sample or sheet.")
@side_option
def run_comparison(ctx: click.Context, side: str, **values: Any) -> None:
    """Simulate the fight for each value of one setting. Write 2..5 for a range of numbers."""
    sweep_types: tuple[sweeps.SweepType, ...] = ("ruling", "field", "count")
    requested = [(sweep_type, input_text) for sweep_type in sweep_types for input_text in values[sweep_type]]
    if len(requested) != 1:
        raise click.UsageError(
            "Give one option to vary: --ruling, --field or --count, as in --count Raider=1..5"
        )
    encounter, (sweep_type, input_text) = context.open_encounter(ctx), requested[0]
    name, _, values_text = input_text.partition("=")
    subject = _resolve_enemy(encounter, name.strip()) if sweep_type == "count" else name.strip()
    sweep_values = sweeps.parse_sweep_values(values_text)
    with _open_simulation_options(values) as simulation_options:
        simulation_options["side"] = side
        if values["replay"] is None:
            reports = analysis.comparing(encounter, sweep_type, subject, sweep_values, **simulation_options)
            _run_with_progress(reports, values)
        elif len(sweep_values) == 1:
            replay = analysis.replay_trial(
                encounter, sweep_type, subject, sweep_values[0], values["replay"], **simulation_options
            )
            _show_replay(replay, values)
        else:
            raise click.UsageError("A replay is of one value. Give just that one, as in --count Raider=3")


@context.define_command(
    "wreckoner balance Raider",
    "wreckoner balance boss.yaml --side Raiders --win 80",
    params=_create_shared_options(),
    name="balance",
)
@click.argument("enemy")
@side_option
@click.option("--win", default="50", metavar="PERCENT", help="How often the party should win; 50 by default.")
def run_balance_search(ctx: click.Context, enemy: str, side: str, win: str, **values: Any) -> None:
    """Find how many copies of an enemy make an even fight.

    ENEMY: A unit in the encounter, a sample, or a sheet's file.
    """
    encounter = context.open_encounter(ctx)
    try:
        goal = scalars.parse_number(win.removesuffix("%"), 1, 99) / 100
    except Refusal as refusal:
        raise Refusal("invalid_win_rate", "--win is a percentage: {error}", error=refusal) from None
    with _open_simulation_options(values) as simulation_options:
        _run_with_progress(
            analysis.balancing(
                encounter, _resolve_enemy(encounter, enemy), side=side, goal=goal, **simulation_options
            ),
            values,
        )
