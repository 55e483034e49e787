"""Formats the odds of one action."""

from collections.abc import Iterator

from wreckoner.analysis.reports import Odds, UnitOdds, format_percent
from wreckoner.cli import output
from wreckoner.cli.output import style_text
from wreckoner.cli.reports.histogram import format_histogram

BAR_WIDTH = 24
DAMAGE_ROW_COUNT = 10


def _format_probability_rows(probabilities: dict[str, float], tone: str) -> Iterator[str]:
    width = max(map(len, probabilities), default=0)
    for label, probability in probabilities.items():
        yield style_text(f"  {label:<{width}} {format_percent(probability):>7} ") + style_text(
            output.format_bar(probability, BAR_WIDTH), tone
        )


def _format_unit_odds(unit_odds: UnitOdds, leading_rows: dict[str, float]) -> Iterator[str]:
    optional_rows = {
        "Destroyed": unit_odds.destroyed,
        **{name.capitalize(): probability for name, probability in unit_odds.troubles.items()},
        "Pilot hurt": unit_odds.pilot_hurt,
        "Pilot killed": unit_odds.pilot_killed,
    }
    yield style_text(f"Odds for {unit_odds.unit}", bold=True)
    yield from _format_probability_rows(
        {
            **leading_rows,
            "Disabled": unit_odds.disabled,
            **{label: value for label, value in optional_rows.items() if value},
        },
        "critical",
    )
    yield ""
    losses = {damage: probability for damage, probability in unit_odds.damage.items() if damage}
    if not losses:
        yield style_text("It loses no points", bold=True)
    else:
        no_damage_text = (
            f"; none {format_percent(unit_odds.damage[0])} of the time" if 0 in unit_odds.damage else ""
        )
        yield style_text(
            f"Points lost: {unit_odds.mean_damage:,.1f} on average, {max(losses):,} at most{no_damage_text}",
            bold=True,
        )
    if len(losses) > 1:
        yield from (f"  {line}" for line in format_histogram(losses, DAMAGE_ROW_COUNT))
    if unit_odds.outcomes:
        yield ""
        yield style_text("Results that can come up", bold=True)
        yield from _format_probability_rows(unit_odds.outcomes, "bad")
    yield ""


def format_odds(report: Odds, can_miss: bool) -> Iterator[str]:
    yield from _format_unit_odds(
        report, {**({"Hit": report.hit} if can_miss else {}), "Critical": report.critical}
    )
    for other in report.others:
        yield from _format_unit_odds(other, {})
    if report.assumptions:
        yield style_text("Assumed, unless you say otherwise with --choose ID=VALUE:", "quiet")
        yield from (style_text(f"  {line}", "quiet") for line in report.assumptions)
    if report.method == "exact":
        yield style_text("These odds are exact.", "quiet")
    else:
        yield style_text(
            f"Sampled {report.runs:,} times, because the exact odds pass the work budget (--budget). "
            f"Each chance is within {report.margin:.1%}, 19 times in 20.",
            "critical",
        )
