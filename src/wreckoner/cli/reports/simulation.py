"""Formats the results of a simulation, a comparison or a balance search."""

from collections.abc import Iterator, Sequence

from wreckoner.analysis.reports import (
    NOTABLE_FIGHT_TITLES,
    Balance,
    Comparison,
    Interval,
    Simulation,
    format_percent,
)
from wreckoner.cli import output
from wreckoner.cli.output import style_text
from wreckoner.cli.reports.histogram import format_histogram
from wreckoner.engine.clock import format_count

BAR_WIDTH = 30
DURATION_ROW_COUNT = 10
FALL_HEX_COUNT = 5
SIDE_FILL_CHARACTERS = "█░▓▒"
SIDE_TONES = ("good", "bad", "critical", "plain")


def _format_columns(rows: Sequence[Sequence[str]], text_column_count: int) -> list[str]:
    """Left-align the first `text_column_count` columns and right-align the rest. `rows[0]` is bold."""
    widths = [max(len(row[index]) for row in rows) for index in range(len(rows[0]))]
    aligned_rows = [
        "  ".join(
            cell.ljust(widths[i]) if i < text_column_count else cell.rjust(widths[i])
            for i, cell in enumerate(row)
        )
        for row in rows
    ]
    return [style_text(row, bold=not index) for index, row in enumerate(aligned_rows)]


def _format_interval(interval: Interval) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"


def _format_footer(result: Simulation) -> Iterator[str]:
    yield ""
    yield style_text("Assumed:", "quiet")
    yield from (style_text(f"  {line}", "quiet") for line in result.assumptions)
    yield style_text(f"Repeat this run with --seed {result.seed}.", "quiet")


def _format_simulation(result: Simulation) -> Iterator[str]:
    fractions = [(side, fraction, result.intervals[side]) for side, fraction in result.wins.items()]
    if result.unresolved:
        fractions.append(("(unresolved)", result.unresolved, result.unresolved_interval))
    rows = [
        [name, format_percent(fraction), _format_interval(interval)] for name, fraction, interval in fractions
    ]
    header, *body = _format_columns(
        [[format_count(result.fights, "fight"), "Wins", "95% interval"], *rows], 1
    )
    yield header
    for line, (_, fraction, _) in zip(body, fractions, strict=True):
        yield f"{line}  {style_text(output.format_bar(fraction, BAR_WIDTH), 'good')}"
    if result.no_survivors:
        yield style_text(f"In {format_percent(result.no_survivors)} of all fights, nobody is left.", "quiet")
    if not result.attacks:
        yield style_text("Nobody made an attack: no weapon can reach or harm an enemy.", "bad")
    yield ""
    yield style_text(f"Length: {format_count(round(result.mean_rounds, 1), 'round')} on average", bold=True)
    yield from (f"  {line}" for line in format_histogram(result.rounds, DURATION_ROW_COUNT))
    yield ""
    unit_rows = [
        [
            "Unit",
            "Side",
            "Disabled or worse",
            "Destroyed",
            "Pilot lost",
            "Withdrew",
            "Repair hours",
            "Credits",
        ]
    ]
    for name, unit in sorted(result.units.items(), key=lambda item: list(result.wins).index(item[1].side)):
        percentages = map(format_percent, (unit.disabled, unit.destroyed, unit.pilot_lost, unit.withdrew))
        unit_rows.append(
            [name, unit.side, *percentages, f"{unit.repair_hours:,.1f}", f"{unit.repair_credits or 0:,.0f}"]
        )
    # Omit a column that is zero for every unit, such as credits in a game with no prices.
    visible_columns = [
        i for i in range(len(unit_rows[0])) if i < 3 or any(row[i].strip("0.%") for row in unit_rows[1:])
    ]
    yield from _format_columns([[row[i] for i in visible_columns] for row in unit_rows], 2)
    yield from _format_loss_locations(result)
    yield ""
    yield style_text(
        f"To replay a fight, add to this command: --seed {result.seed} --replay NUMBER", bold=True
    )
    for kind, fight in result.notable.items():
        yield style_text(
            f"  {NOTABLE_FIGHT_TITLES[kind]} is number {fight.number}: {fight.describe_result()}."
        )
    yield from _format_footer(result)


def _format_loss_locations(result: Simulation) -> Iterator[str]:
    if result.falls:
        yield ""
        yield style_text("Where units fall most, as a share of the side's losses", bold=True)
    for side, falls in result.falls.items():
        total = sum(falls.values())
        hexes = sorted(falls, key=falls.__getitem__, reverse=True)[:FALL_HEX_COUNT]
        yield style_text(f"  {side}: " + "  ".join(f"{name} ({falls[name] / total:.0%})" for name in hexes))


def _format_stacked_bar(fractions: Sequence[float]) -> str:
    """Return a bar with one segment for each of `fractions`, padded with dots for unresolved fights."""
    boundaries = [round(sum(fractions[:count]) * BAR_WIDTH) for count in range(len(fractions) + 1)]
    segments = [
        style_text(SIDE_FILL_CHARACTERS[i % 4] * (boundaries[i + 1] - boundaries[i]), SIDE_TONES[i % 4])
        for i in range(len(fractions))
    ]
    return "".join(segments) + style_text("·" * (BAR_WIDTH - boundaries[-1]), "quiet")


def _format_comparison(report: Comparison) -> Iterator[str]:
    results = [trial.result for trial in report.trials]
    sides = list(dict.fromkeys(side for result in results for side in result.wins))
    extra_columns = ["Unresolved"] if any(result.unresolved for result in results) else []
    rows = [[report.varied, *sides, *extra_columns, "Rounds"]]
    for trial, result in zip(report.trials, results, strict=True):
        fractions = [
            *(result.wins.get(side, 0) for side in sides),
            *([result.unresolved] if extra_columns else []),
        ]
        rows.append([trial.value, *map(format_percent, fractions), f"{result.mean_rounds:.1f}"])
    header, *body = _format_columns(rows, 1)
    yield f"{header}  " + " ".join(
        style_text(f"{SIDE_FILL_CHARACTERS[i % 4]} {side}", SIDE_TONES[i % 4]) for i, side in enumerate(sides)
    )
    for line, result in zip(body, results, strict=True):
        yield f"{line}  {_format_stacked_bar([result.wins.get(side, 0) for side in sides])}"
    margin = max(result.get_margin() for result in results)
    fight_counts = sorted(result.fights for result in results)
    fights_text = format_count(fight_counts[-1], "fight")
    if fight_counts[0] < fight_counts[-1]:
        fights_text = f"{fight_counts[0]:,} to {fights_text}"
    yield style_text(f"Shares of {fights_text} each, good to ±{margin:.1%} 19 times in 20.", "quiet")
    yield from _format_footer(results[-1])


def format_report(report: Simulation | Comparison) -> Iterator[str]:
    if isinstance(report, Balance):
        yield style_text(report.verdict, bold=True)
        yield ""
    yield from _format_simulation(report) if isinstance(report, Simulation) else _format_comparison(report)
